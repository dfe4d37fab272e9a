//! Reads the `import` lines at the top of a script. Rhai never sees them, so it needs no way to
//! reach a file.

use std::ops::Range;

use crate::base::{FileId, Problems, Sources, Span};

/// Each line that begins with the word, above the first function and outside comments.
fn lines(text: &str) -> Vec<Range<usize>> {
    let (comments, mut start) = (super::comments(text), 0);
    let ranges = text.split_inclusive('\n').map(|line| {
        let first = start + line.len() - line.trim_start().len();
        start += line.len();
        let end =
            comments.iter().map(|comment| comment.start).find(|at| (first..start).contains(at));
        first..end.unwrap_or(start).max(first)
    });
    let code = ranges.filter(|line| !comments.iter().any(|comment| comment.contains(&line.start)));
    code.take_while(|line| !text[line.clone()].starts_with("fn"))
        .filter(|line| text[line.clone()].starts_with("import"))
        .collect()
}

/// The name in each `import "name.rhai";`, and where it stands.
pub fn imports(file: FileId, sources: &Sources, problems: &mut Problems) -> Vec<(String, Span)> {
    let text = sources.text(file);
    let import = |line: Range<usize>| {
        let written = text[line.clone()].trim_end();
        let span = Span::new(file, line.start, line.start + written.len());
        let quoted = written["import".len()..].trim_end_matches(';').trim();
        let name = quoted
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .filter(|name| !name.contains('"'));
        name.map(|name| (name.to_owned(), span)).or_else(|| {
            let hint = "write `import \"helpers.rhai\";` on a line of its own, with no `as`, and call its functions by their own names";
            problems.fail(span, "this does not say which script to import", hint)
        })
    };
    lines(text).into_iter().filter_map(import).collect()
}

/// The text with those lines blank.
pub(super) fn without_imports(text: &str) -> String {
    let mut rest = text.to_owned();
    for line in lines(text).into_iter().rev() {
        let length = text[line.clone()].trim_end().len();
        rest.replace_range(line.start..line.start + length, "");
    }
    rest
}
