//! YAML takes only plain spaces for layout, where editors and web pages leave tabs and
//! non-breaking ones.

use crate::base::with_plain_spaces;

/// A text with plain spaces, and the way back from its offsets to the original's.
pub struct PlainText {
    pub text: String,
    /// An offset here and the matching one in the original, after each replaced character.
    marks: Vec<(usize, usize)>,
}

impl PlainText {
    pub fn new(original: &str) -> Self {
        // If other lines are indented with spaces, a tab's width is unknown, so it is left alone.
        let is_spaced = |line: &str| {
            line.starts_with(' ') && !line.trim().starts_with('#') && line.trim() != ""
        };
        let expands_tabs = original.contains('\t') && !original.lines().any(is_spaced);
        let (mut text, mut marks, mut is_margin) = (String::new(), vec![(0, 0)], true);
        for ((at, old), new) in original.char_indices().zip(with_plain_spaces(original)) {
            match new {
                '\t' if is_margin && expands_tabs => text.push_str("  "),
                _ => text.push(new),
            }
            if old != new || old == '\t' {
                marks.push((text.len(), at + old.len_utf8()));
            }
            is_margin = new == '\n' || (is_margin && new == '\t');
        }
        Self { text, marks }
    }

    pub fn original(&self, at: usize) -> usize {
        let (here, there) = self.marks[self.marks.partition_point(|&(here, _)| here <= at) - 1];
        there + (at - here)
    }
}
