//! A project's text may come from anyone, so none of it reaches a terminal as a command.

use std::borrow::Cow;
use std::io::{self, Write};

/// Spells out control characters, other than tabs and line ends. JSON keeps its meaning, since the
/// spelling is JSON's own.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let steers = |own: char| own.is_control() && own != '\n' && own != '\t';
    if !text.contains(steers) {
        return text.into();
    }
    let spelt = |own| if steers(own) { format!("\\u{:04x}", own as u32) } else { own.into() };
    text.chars().map(spelt).collect::<String>().into()
}

/// A line on stderr. Unlike `eprintln!`, this does not panic if that is closed.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}
