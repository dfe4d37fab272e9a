//! Places as editors count them: lines from 0, and columns from 0 in UTF-16 units.

use crate::base::Diagnostic;

pub fn width(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}

/// A column past the end of its line is that end.
pub fn offset(text: &str, line: u32, column: u32) -> usize {
    let start: usize = text.split_inclusive('\n').take(line as usize).map(str::len).sum();
    let (rest, mut units) = (text[start..].lines().next().unwrap_or_default(), 0);
    let past = rest.char_indices().find(|(_, letter)| {
        units += letter.len_utf16();
        units > column as usize
    });
    start + past.map_or(rest.len(), |(at, _)| at)
}

/// The line that a diagnostic marks, and from which column to which.
pub fn marked_columns(diagnostic: &Diagnostic) -> Option<(u32, [u32; 2])> {
    let ((_, line, _), (text, marked)) = (diagnostic.location()?, diagnostic.marked()?);
    Some((line as u32 - 1, [marked.start, marked.end].map(|at| width(&text[..at]))))
}
