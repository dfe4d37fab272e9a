//! YAML takes only plain spaces for layout, where editors and web pages leave tabs and
//! non-breaking ones.

use crate::base::with_plain_spaces;

/// A text with plain spaces, and the way back from its offsets to the original's.
pub struct Plain {
    pub text: String,
    /// Pairs of offsets, here and in the original, from each of which the two run alike.
    marks: Vec<(usize, usize)>,
}

impl Plain {
    pub fn new(original: &str) -> Self {
        // Beside lines that start with spaces, a tab could be of any width.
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
        let (here, there) = self.marks[self.marks.partition_point(|own| own.0 <= at) - 1];
        there + (at - here)
    }
}
