//! Tallies a run by group, and writes that up as a page or a table.

pub mod branches;
mod class;
mod maps;
mod page;
mod society;
mod survey;
mod table;

pub use class::page as class_page;
pub use page::html;
pub use society::sections as society;
pub use survey::Survey;
pub use table::csv;

/// Makes a user's text safe between tags and inside quotes. XML has no way to write some characters.
pub fn escaped(text: &str) -> String {
    let is_barred = |letter: char| {
        matches!(letter, '\u{fffe}' | '\u{ffff}') || (letter < ' ' && !"\t\n\r".contains(letter))
    };
    text.replace(is_barred, "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
