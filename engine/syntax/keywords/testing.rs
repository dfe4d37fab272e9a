//! Each example of the table, as a whole file.

use super::{KEYWORDS, Keyword, Place};

pub struct Example {
    pub(super) row: &'static Keyword,
    pub place: Place,
    /// The word that hints and completion should suggest for it here.
    pub suggested_word: Option<&'static str>,
    /// The text that leads up to the line.
    pub before: String,
    /// A file that ends with the line, but for closing braces.
    pub with_line: String,
    /// The same file without it.
    pub without_line: String,
}

/// The text before and after a line that stands last in a place.
fn surroundings(place: Place) -> (String, String) {
    let opens_it = |row: &&Keyword| row.block.is_some_and(|block| block.inside == place);
    let Some(opener) = KEYWORDS.iter().find(opens_it) else { return Default::default() };
    let (before, after) = surroundings(*opener.places.first().unwrap_or(&Place::Conversation));
    let start = opener.example.strip_suffix('}').expect("a block's example ends with its brace");
    (format!("{before}{start}"), format!("}}\n{after}"))
}

/// Every line of the table, in every place where it may stand.
pub fn examples() -> impl Iterator<Item = Example> {
    KEYWORDS.iter().flat_map(|row| {
        row.places.iter().map(move |&place| {
            let (before, after) = surroundings(place);
            let with_line = format!("{before}{}\n{after}", row.example);
            let without_line = format!("{before}{after}");
            let suggested_word = row.word.filter(|_| row.not_suggested_in != Some(place));
            Example { row, place, suggested_word, before, with_line, without_line }
        })
    })
}
