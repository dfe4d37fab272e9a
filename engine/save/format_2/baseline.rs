//! The files that a run was made from, as far as is needed to compare edited ones with them.
//!
//! The hashes here are part of the format too. If one is worked out differently, an old save
//! opens as if its files had been edited.

use serde::{Deserialize, Serialize};

use super::*;

/// The scene as it was built.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    pub glossary: Glossary,
    /// By event. Format 1 kept only one hash of all of an event's methods.
    #[serde(default)]
    pub methods: Vec<Vec<Rule>>,
    pub start: Time,
    pub world: World,
    pub entries: Vec<SceneEntry>,
    /// The entries, by index, in the order in which they were laid out. If empty, it is their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layout_order: Vec<u32>,
    pub labels: Vec<(ThingId, Label)>,
    /// Each attribute that one of the scene's facts sets, and a hash of that fact.
    pub stated: Vec<(ThingId, AttributeId, u64)>,
    /// Each node of the map, and the place that it is in.
    pub nodes: Vec<(Point, ThingId)>,
    pub fingerprints: Fingerprints,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<Tie>,
    /// Their names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stories: Vec<String>,
}

impl Baseline {
    /// The names of the entries, in the order in which they were laid out.
    pub fn names_as_laid_out(&self) -> Vec<&str> {
        let name = |&index: &u32| Some(self.entries.get(index as usize)?.id.as_str());
        match self.layout_order.is_empty() {
            true => self.entries.iter().map(|entry| entry.id.as_str()).collect(),
            false => self.layout_order.iter().filter_map(name).collect(),
        }
    }
}
