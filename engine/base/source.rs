//! The text of every loaded file, and places in it.

use unicode_normalization::UnicodeNormalization;

super::index_type!(FileId(u32));

/// What stands before the path of a file of the library.
pub const BUILT_IN: &str = "(built in)";

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, start: usize, end: usize) -> Self {
        Self { file, start: start as u32, end: end as u32 }
    }

    /// From the start of `self` to the end of `other`.
    pub fn to(self, other: Span) -> Span {
        Span { end: other.end, ..self }
    }
}

#[derive(Clone, Debug)]
struct File {
    path: String,
    text: String,
    line_starts: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<File>,
}

impl Sources {
    pub fn add(&mut self, path: String, text: String) -> FileId {
        self.files.push(File { path, text: String::new(), line_starts: Vec::new() });
        let id = FileId::new(self.files.len() - 1);
        self.replace(id, text);
        id
    }

    pub fn replace(&mut self, id: FileId, text: String) {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let file = &mut self.files[id.index()];
        file.line_starts = std::iter::once(0).chain(breaks).collect();
        file.text = text;
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.files[file.index()].path
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.index()].text
    }

    /// The line and column, both from 1, and the offset at which that line starts.
    pub(super) fn locate(&self, span: Span) -> (usize, usize, usize) {
        let file = &self.files[span.file.index()];
        let at = file.text.floor_char_boundary(span.start as usize);
        let line = file.line_starts.partition_point(|&start| start <= at);
        let start = file.line_starts[line - 1];
        (line, file.text[start..at].chars().count() + 1, start)
    }

    pub fn is_built_in(&self, file: FileId) -> bool {
        self.path(file).starts_with(BUILT_IN)
    }

    /// Of two places that clash, the one to report and then the other. Only the user's can be mended.
    pub fn blame(&self, earlier: Span, later: Span) -> (Span, Span) {
        let is_built_in = |span: Span| self.is_built_in(span.file);
        if is_built_in(later) && !is_built_in(earlier) {
            (earlier, later)
        } else {
            (later, earlier)
        }
    }

    /// `path:line:column`
    pub fn position(&self, span: Span) -> String {
        let (line, column, _) = self.locate(span);
        format!("{}:{line}:{column}", self.path(span.file))
    }

    /// The span of `length` characters from a line and column, both counted from 1.
    pub fn span_at(&self, id: FileId, line: usize, column: usize, length: usize) -> Span {
        let file = &self.files[id.index()];
        let advance = |from: usize, by: usize| {
            let mut rest = file.text[from..].char_indices();
            rest.nth(by).map_or(file.text.len(), |(at, _)| from + at)
        };
        let line_start = file.line_starts.get(line.saturating_sub(1));
        let start = advance(line_start.map_or(file.text.len(), |&at| at), column.saturating_sub(1));
        Span::new(id, start, advance(start, length))
    }
}

/// Text with its accents composed, so that names that look the same are the same.
pub fn composed(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfc().collect() }
}

/// Each character, with a plain space for any other kind that is not between double quotes.
pub fn with_plain_spaces(text: &str) -> impl Iterator<Item = char> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.chars().map(move |letter| {
        is_quoted = letter != '\n' && is_quoted != (letter == '"' && !is_escaped);
        is_escaped = letter == '\\' && !is_escaped;
        if letter.is_whitespace() && !letter.is_control() && !is_quoted { ' ' } else { letter }
    })
}
