//! A scene's lines as a table for translators and editors, and their edits put back in the files.

mod applying;
mod edits;
mod rows;

pub use applying::{Applied, Failure, apply};
pub use rows::table;
