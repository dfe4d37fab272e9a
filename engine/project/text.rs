//! Turns a file's bytes into text, however its editor saved it.

use crate::base::{Problem, Sources, Span};

/// The text, with Unix line ends. Also gives the offset of the first NUL or invalid character.
pub fn decode(bytes: &[u8]) -> (String, Option<usize>) {
    // A byte-order mark selects UTF-16.
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    let flaw = text.find(|c| c == '\0' || (has_errors && c == char::REPLACEMENT_CHARACTER));
    (text, flaw)
}

/// Text in the encoding, and with the line ends, of some earlier bytes.
pub fn encode_like(text: &str, earlier: &[u8]) -> Vec<u8> {
    let has = |ending: &[u8]| earlier.windows(ending.len()).any(|window| window == ending);
    let text =
        if has(b"\r\n") || has(b"\r\0\n") { text.replace('\n', "\r\n") } else { text.to_owned() };
    let wide = |unit: fn(u16) -> [u8; 2]| {
        [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(unit).collect()
    };
    match earlier {
        [0xFF, 0xFE, ..] => wide(u16::to_le_bytes),
        [0xFE, 0xFF, ..] => wide(u16::to_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => format!("\u{FEFF}{text}").into_bytes(),
        _ => text.into_bytes(),
    }
}

/// Adds a file to the sources. The error points at what is not Unicode.
pub fn add(
    sources: &mut Sources,
    path: String,
    bytes: &[u8],
) -> Result<crate::base::FileId, Problem> {
    let (text, flaw) = decode(bytes);
    let file = sources.add(path, text);
    flaw.map_or(Ok(file), |at| {
        let hint = if sources.text(file)[at..].starts_with('\0') {
            "it has a NUL character here; remove it, or save the file as UTF-8"
        } else {
            "it may be Windows-1252 or another old encoding; save it as UTF-8"
        };
        Err(Problem::new(Span::new(file, at, at + 1), "this file is not UTF-8", hint))
    })
}
