//! A project's text may come from anyone, so none of it reaches a terminal or a CI runner as a command.

use std::borrow::Cow;
use std::io::{self, Write};

/// Whether a character takes up no room, so that a reader cannot know that it is there.
pub fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
    )
}

/// How far the output has got into one of the commands that CI runners look for in it: a line that
/// starts with `::`, or anywhere `##[` with or without a word before the bracket.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    BlankLine,
    Colon,
    Hash,
    Hashes,
    None,
}

/// Spells out what could act as a command. JSON keeps its meaning, since the spelling is JSON's own.
pub struct Guard(Opening);

impl Guard {
    pub const AT_A_LINE_START: Guard = Guard(Opening::BlankLine);

    fn completes_a_command(&mut self, letter: char) -> bool {
        let before = self.0;
        self.0 = match (before, letter) {
            (_, '\n') => Opening::BlankLine,
            (Opening::Hash | Opening::Hashes, '#') => Opening::Hashes,
            (_, '#') => Opening::Hash,
            (Opening::None, _) => Opening::None,
            _ if is_invisible(letter) => before,
            (Opening::BlankLine, ':') => Opening::Colon,
            (Opening::BlankLine, _) if letter.is_whitespace() => before,
            (Opening::Hashes, _) if letter.is_ascii_alphabetic() => before,
            _ => Opening::None,
        };
        matches!((before, letter), (Opening::Colon, ':') | (Opening::Hashes, '['))
    }

    fn spell<'t>(&mut self, text: &'t str, is_unsafe: impl Fn(char) -> bool) -> Cow<'t, str> {
        let (mut spelt, mut copied) = (String::new(), 0);
        for (at, letter) in text.char_indices() {
            if self.completes_a_command(letter) || is_unsafe(letter) {
                spelt.extend([&text[copied..at], &format!("\\u{:04x}", letter as u32)]);
                copied = at + letter.len_utf8();
            }
        }
        if copied == 0 { text.into() } else { (spelt + &text[copied..]).into() }
    }

    /// For the next piece of some output. Of the control characters, only tabs and line ends stay.
    pub fn harmless<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        self.spell(text, |letter| letter.is_control() && letter != '\n' && letter != '\t')
    }
}

/// For a text that starts a line.
pub fn harmless(text: &str) -> Cow<'_, str> {
    { Guard::AT_A_LINE_START }.harmless(text)
}

/// The same for a text whose control characters are our own colours.
pub fn without_commands(text: &str) -> Cow<'_, str> {
    { Guard::AT_A_LINE_START }.spell(text, |_| false)
}

/// A line on stderr. Unlike `eprintln!`, this does not panic if that is closed.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runners_command_is_broken_wherever_the_output_is_cut() {
        for (text, wanted) in [
            ("a\n \u{200b}::error::x", "a\n \u{200b}:\\u003aerror::x"),
            ("a ##[error] ###vso[task]", "a ##\\u005berror] ###vso\\u005btask]"),
            ("folkways::spoken #[1] ## [2]", "folkways::spoken #[1] ## [2]"),
        ] {
            for (cut, _) in text.char_indices() {
                let mut guard = Guard::AT_A_LINE_START;
                let pieces = [&text[..cut], &text[cut..]].map(|piece| guard.harmless(piece));
                assert_eq!(pieces.concat(), wanted);
            }
        }
    }
}
