//! The JSON form of each public type, which is the same from `serve` and from a command's `--json`.
//! These are the ones whose form differs from what their own `Serialize` gives. Fields are written
//! in the order in which they are declared, and times are in milliseconds.

mod minds;
mod play;
mod society;
mod space;
mod story;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::api;
pub use minds::{Ascription, Belief, Decision, Entry, Explanation};
pub use play::{Answered, Choice, Debrief, Prompt};
pub use society::{Diary, Tale, Tie};
pub use space::{Figure, Furniture, Map, Missile, Pose};
pub use story::{Happening, Phrase, Storyline};
#[cfg(feature = "page")]
pub use {
    play::{Objective, Question},
    story::Speech,
};

const NEVER_FAILS: &str = "every key is a string, and no field refuses to be written";

/// With no line break, at the end or within.
pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect(NEVER_FAILS)
}

pub fn indented(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect(NEVER_FAILS)
}

/// The JSON form of each.
pub fn list<T>(all: impl IntoIterator<Item: Into<T>>) -> Vec<T> {
    all.into_iter().map(Into::into).collect()
}

/// An object whose keys keep their order. A repeated key keeps its first place and its last value.
pub struct Object<T>(Vec<(String, T)>);

impl<T> FromIterator<(String, T)> for Object<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(pairs: I) -> Self {
        let (mut members, mut places) = (Vec::new(), FxHashMap::default());
        for (key, value) in pairs {
            let place = *places.entry(key.clone()).or_insert(members.len());
            match members.get_mut(place) {
                Some(member) => *member = (key, value),
                None => members.push((key, value)),
            }
        }
        Self(members)
    }
}

impl<T: Serialize> Serialize for Object<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A place in a file. All three are null if there is none.
#[derive(Default, Serialize)]
pub struct Location {
    pub path: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

impl From<Option<(&str, usize, usize)>> for Location {
    fn from(location: Option<(&str, usize, usize)>) -> Self {
        let Some((path, line, column)) = location else { return Self::default() };
        Self { path: Some(path.to_owned()), line: Some(line), column: Some(column) }
    }
}

#[derive(Serialize)]
pub struct Diagnostic(api::Diagnostic);

impl From<&api::Diagnostic> for Diagnostic {
    fn from(diagnostic: &api::Diagnostic) -> Self {
        Self(diagnostic.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_keeps_its_order_and_has_each_key_once() {
        let pairs = [("ko", 1), ("en", 2), ("ko", 3)].map(|(key, value)| (key.to_owned(), value));
        assert_eq!(line(&Object::from_iter(pairs)), r#"{"ko":3,"en":2}"#);
    }
}
