//! A project's text may come from anyone, so none of it reaches a terminal as a command.

use std::borrow::Cow;
use std::io::{self, Write};

/// Spells out control characters, other than tabs and line ends. JSON keeps its meaning, since the
/// spelling is JSON's own.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_escaped = |letter: char| letter.is_control() && letter != '\n' && letter != '\t';
    if !text.contains(is_escaped) {
        return text.into();
    }
    let spelt = |letter| {
        if is_escaped(letter) { format!("\\u{:04x}", letter as u32) } else { letter.into() }
    };
    text.chars().map(spelt).collect::<String>().into()
}

/// A line on stderr. Unlike `eprintln!`, this does not panic if that is closed.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}
