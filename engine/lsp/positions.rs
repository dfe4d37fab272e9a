//! Files and places as the protocol names them: URIs, and lines with columns in UTF-16 units.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::base::Span;

pub fn width(text: &str) -> usize {
    text.encode_utf16().count()
}

pub fn position(text: &str, at: usize) -> Value {
    let before = &text[..text.floor_char_boundary(at)];
    json!({ "line": before.matches('\n').count(), "character": width(before.rsplit('\n').next().unwrap_or_default()) })
}

pub fn range(text: &str, span: Span) -> Value {
    json!({ "start": position(text, span.start as usize), "end": position(text, span.end as usize) })
}

/// A column past the end of its line is that end.
pub fn offset(text: &str, position: &Value) -> Option<usize> {
    let [line, column] =
        ["line", "character"].map(|key| position[key].as_u64().map(|number| number as usize));
    let start: usize = text.split_inclusive('\n').take(line?).map(str::len).sum();
    let (rest, column, mut units) = (text[start..].lines().next().unwrap_or_default(), column?, 0);
    let past = rest.char_indices().find(|(_, letter)| {
        units += letter.len_utf16();
        units > column
    });
    Some(start + past.map_or(rest.len(), |found| found.0))
}

/// With links followed, so that one file has one path.
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let mut pieces = uri.strip_prefix("file://")?.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        bytes.push(u8::from_str_radix(piece.get(..2)?, 16).ok()?);
        bytes.extend(&piece.as_bytes()[2..]);
    }
    let text = String::from_utf8(bytes).ok()?;
    let path = PathBuf::from(if cfg!(windows) { text.trim_start_matches('/') } else { &text });
    Some(path.canonicalize().unwrap_or(path))
}

pub fn uri_of(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if cfg!(windows) {
        format!("/{}", text.trim_start_matches(r"\\?\").replace('\\', "/"))
    } else {
        text.into_owned()
    };
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file://{}", text.bytes().map(encode).collect::<String>())
}
