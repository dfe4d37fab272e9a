//! YAML takes only plain spaces for layout, where editors, web pages and East Asian keyboards leave
//! tabs, non-breaking spaces and wide ones. Inside a text, those are the author's own.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle};

const NO_BREAK: char = '\u{a0}';

fn is_special_space(letter: char) -> bool {
    letter.is_whitespace() && !letter.is_control() && letter != ' '
}

/// As in `Gate #3`, where a plain space would make a comment of the rest.
fn ties_a_hash_to_a_word(before: &str, after: &str) -> bool {
    let is_in_a_word = |letter: char| !letter.is_whitespace();
    before.ends_with(|last| is_in_a_word(last) && !"\"']}:,-".contains(last))
        && after.strip_prefix('#').is_some_and(|rest| rest.starts_with(is_in_a_word))
}

/// A text with plain spaces for its layout, and the way back from its offsets to the original's.
pub struct PlainText {
    pub text: String,
    /// An offset here and the matching one in the original, after each replaced character.
    marks: Vec<(usize, usize)>,
}

impl PlainText {
    pub fn new(original: &str) -> Self {
        let layout = Self::keeping(original, &[]);
        if !original.contains(is_special_space) {
            return layout;
        }
        let events = Parser::new_from_str(&layout.text).map_while(Result::ok);
        let scalars = events.filter_map(|(event, place)| {
            let (Event::Scalar { style, .. }, Some(bytes)) = (event, place.byte_range()) else {
                return None;
            };
            let is_plain = matches!(style, ScalarStyle::Plain { .. });
            Some((layout.original(bytes.start)..layout.original(bytes.end), is_plain))
        });
        Self::keeping(original, &scalars.collect::<Vec<_>>())
    }

    /// `scalars` are in order, each with whether it has no quotes. In one that has none, a
    /// non-breaking space is taken to have been pasted by accident.
    fn keeping(original: &str, scalars: &[(Range<usize>, bool)]) -> Self {
        // If other lines are indented with spaces, a tab's width is unknown, so it is left alone.
        let is_spaced = |line: &str| {
            line.starts_with(' ') && !line.trim().starts_with('#') && line.trim() != ""
        };
        let expands_tabs = original.contains('\t') && !original.lines().any(is_spaced);
        let is_text = |at: usize, space: char| {
            let scalar = scalars.get(scalars.partition_point(|(range, _)| range.end <= at));
            scalar.is_some_and(|(range, is_plain)| {
                range.contains(&at) && !(*is_plain && space == NO_BREAK)
            }) || ties_a_hash_to_a_word(&original[..at], &original[at + space.len_utf8()..])
        };
        let (mut text, mut marks, mut is_margin) = (String::new(), vec![(0, 0)], true);
        for (at, letter) in original.char_indices() {
            let replacement = match letter {
                '\t' if is_margin && expands_tabs => Some("  "),
                _ if is_special_space(letter) && (is_margin || !is_text(at, letter)) => Some(" "),
                _ => None,
            };
            match replacement {
                Some(spaces) => {
                    text.push_str(spaces);
                    marks.push((text.len(), at + letter.len_utf8()));
                }
                None => text.push(letter),
            }
            is_margin = letter == '\n' || (is_margin && letter.is_whitespace());
        }
        Self { text, marks }
    }

    pub fn original(&self, at: usize) -> usize {
        let (here, there) = self.marks[self.marks.partition_point(|&(here, _)| here <= at) - 1];
        there + (at - here)
    }
}
