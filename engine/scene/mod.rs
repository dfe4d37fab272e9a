//! Scenes: YAML in, a starting world out. The only layer that knows YAML.
//!
//! `yaml` gives a tree with spans, `blueprint` checks it against a model, and `build` makes the
//! world from the blueprint and a seed.

mod blueprint;
mod build;
mod buildings;
mod cut_text;
mod decor;
#[cfg(any(feature = "view", test))]
mod editing;
mod entries;
mod lots;
mod map;
mod mentions;
mod numbers;
mod ordering;
mod originals;
mod patterns;
mod plain_spaces;
mod player;
mod populate;
mod reading;
mod size_limits;
mod sizing;
#[cfg(any(feature = "view", test))]
mod splicing;
mod streets;
pub mod test_cases;
mod test_patterns;
mod things;
mod timeline;
mod values;
mod words;
mod written;
mod yaml;

pub use blueprint::{Blueprint, Document};
pub use build::build;
#[cfg(any(feature = "view", test))]
pub use editing::Edit;
pub use mentions::index;
pub use ordering::Precedent;
pub use originals::Originals;
pub use patterns::Patterns;
pub use values::parse_moment;
pub use written::{WrittenText, written_texts};
pub use yaml::comments;
