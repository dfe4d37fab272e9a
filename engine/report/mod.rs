//! Tallies a run by group, and writes that up as a page or a table.

mod maps;
mod page;
mod survey;
mod table;

pub use page::html;
pub use survey::Survey;
pub use table::csv;

/// Makes a user's text safe between tags and inside quotes.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
