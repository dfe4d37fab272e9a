//! Files and places as the protocol names them: URIs, and lines with columns in UTF-16 units.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, Range, Uri};
use url::Url;

use crate::assist::{self, width};
use crate::base::Span;

pub fn position(text: &str, at: usize) -> Position {
    let before = &text[..text.floor_char_boundary(at)];
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    Position { line: before.matches('\n').count() as u32, character: width(last_line) }
}

pub fn range(text: &str, span: Span) -> Range {
    Range { start: position(text, span.start as usize), end: position(text, span.end as usize) }
}

pub fn offset(text: &str, Position { line, character }: Position) -> usize {
    assist::offset(text, line, character)
}

fn spelt_path(uri: &Uri) -> Option<PathBuf> {
    // `to_file_path` does not look at the scheme, and editors also name `git:/a.kb` and the like.
    Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// With links followed, so that one file has one path. `None` for what is not a file.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    spelt_path(uri).map(|path| crate::project::real_path(&path))
}

/// `path` by way of the same link as an open file, if that came by one. To an editor, the two
/// spellings would be two files.
pub fn respelt(path: &Path, open_file: &Path, its_uri: &Uri) -> Option<PathBuf> {
    let spelt = spelt_path(its_uri).filter(|spelt| spelt != open_file)?;
    let mut folders = open_file.ancestors().zip(spelt.ancestors()).skip(1);
    folders.find_map(|(real, spelt)| {
        let other = spelt.join(path.strip_prefix(real).ok()?);
        (crate::project::real_path(&other) == path).then_some(other)
    })
}

/// `None` for a relative path.
pub fn uri_of(path: &Path) -> Option<Uri> {
    Some(Url::from_file_path(path).ok()?.as_str().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf_16_units_and_stop_at_the_end_of_the_line() {
        let text = "a\r\n종🔔b\r\nc";
        let letter = text.find('b').unwrap();
        assert_eq!(position(text, letter), Position::new(1, 3));
        assert_eq!(offset(text, Position::new(1, 3)), letter);
        assert_eq!(offset(text, Position::new(1, 99)), letter + 1);
        assert_eq!(offset(text, Position::new(99, 0)), text.len());
    }

    #[test]
    fn a_path_with_spaces_signs_and_accents_comes_back_from_its_uri() {
        let path = std::env::temp_dir().canonicalize().unwrap().join("no such café #1 100%?.kb");
        let uri = uri_of(&path).unwrap();
        assert!(uri.as_ref().ends_with("/no%20such%20caf%C3%A9%20%231%20100%25%3F.kb"), "{uri}");
        assert_eq!(path_of(&uri), Some(path));
    }

    #[test]
    fn only_a_file_uri_has_a_path() {
        assert_eq!(path_of(&"git:/town/rules.kb".into()), None);
        assert_eq!(path_of(&"untitled:rules.kb".into()), None);
    }
}
