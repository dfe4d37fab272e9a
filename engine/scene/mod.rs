//! Scenes: YAML in, a starting world out. The only layer that knows YAML.
//!
//! `yaml` gives a tree with spans, `blueprint` checks it against a model, and `build` makes the
//! world from the blueprint and a seed.

mod blueprint;
mod build;
mod buildings;
mod cast;
mod entries;
mod lots;
mod populate;
mod timeline;
mod values;
mod yaml;

pub use blueprint::{Blueprint, Document};
pub use build::build;
pub use values::parse_moment;
