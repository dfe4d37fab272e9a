//! The files that a run was made from, as far as is needed to compare edited ones with them.
//!
//! The hashes here are part of the format too. If one is worked out differently, an old save
//! opens as if its files had been edited.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::World;
use super::values::*;

/// The scene as it was built.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    pub glossary: Glossary,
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
}

#[derive(Serialize, Deserialize)]
pub struct SceneEntry {
    pub id: String,
    /// Each attribute that it sets, and a hash of the setting.
    pub settings: Vec<(AttributeId, u64)>,
}

/// Which of the scene's entries made a thing.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Label {
    #[serde(rename = "stem")]
    pub entry: u32,
    /// From 1 where the entry makes several things, and otherwise 0.
    pub number: u32,
}

/// Hashes of the parts of a scene that are never merged: their latest form always holds.
#[derive(Serialize, Deserialize)]
pub struct Fingerprints {
    pub map: u64,
    pub regions: u64,
    pub timeline: u64,
    pub secrets: u64,
}

/// What the ids stand for, so that a snapshot can be read without the model that it came from.
#[derive(Serialize, Deserialize)]
pub struct Glossary {
    pub kinds: Vec<Kind>,
    pub attributes: Vec<(String, ValueType)>,
    pub affordances: Vec<String>,
    pub words: Vec<String>,
    pub parts: Vec<String>,
    pub relations: Vec<Rule>,
    pub actions: Vec<Rule>,
    pub events: Vec<Rule>,
    pub goals: Vec<Rule>,
    pub norms: Vec<Rule>,
    /// By a title such as "action buy": a hash of those of its tokens that bear on a run.
    #[serde(rename = "gists")]
    pub declarations: BTreeMap<String, u64>,
    /// A name for each span that an agent can give as its reason for being stuck.
    pub complaints: Vec<(String, Span)>,
}

#[derive(Serialize, Deserialize)]
pub struct Kind {
    pub name: String,
    /// One past its last descendant.
    pub end: KindId,
    pub attributes: Vec<AttributeId>,
    /// For each starting value: a hash of its formula, and the value if it is fixed.
    pub starts: Vec<(AttributeId, u64, Option<Value>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    /// A hash of whatever plans and running actions take for granted about the rule.
    pub shape: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ValueType {
    Number,
    Duration,
    Distance,
    Clock,
    Truth,
    Word,
    Thing,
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

impl Glossary {
    /// Where in a kind's row the attribute of some name is, and its id.
    pub fn column(&self, kind: KindId, name: &str) -> Option<(usize, AttributeId)> {
        let has_name = |&(_, attribute): &(usize, AttributeId)| {
            self.attributes.get(attribute as usize).is_some_and(|(found, _)| found == name)
        };
        self.kinds.get(usize::from(kind))?.attributes.iter().copied().enumerate().find(has_name)
    }
}
