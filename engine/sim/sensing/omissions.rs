//! What one agent has forgotten, or not been told, for want of room. It is kept only for `why`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Number, Time};
use crate::logic::{Deed, Fact};
use crate::model::{EntityId, RelationId, Value};
use crate::sim::mind::About;

#[derive(Clone, Debug, PartialEq)]
pub enum Omission {
    /// The agent believed this, and had room for only so many beliefs.
    Forgotten { about: About, value: Value, room: usize },
    /// The agent knew who had seen or been told this, and had room for only so many such things.
    WhoKnows { fact: Fact, value: Value, room: usize },
    /// Someone had this news too, and told only so many pieces that mattered more.
    Untold { fact: Fact, value: Value, teller: EntityId, told: usize },
    /// The agent remembered this, and had no room left for so faint a memory.
    Faded(Arc<Deed>),
    /// A new tie has taken the place of this one.
    Untied(HeldTie),
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeldTie {
    pub relation: RelationId,
    pub other: EntityId,
    pub value: Number,
}

pub struct Omissions {
    pub agent: EntityId,
    /// Since they were last taken.
    pub recent: Vec<Omission>,
    /// When each belief was last forgotten.
    pub forgotten: FxHashMap<About, (Time, Omission)>,
}

impl Omissions {
    pub fn new(agent: EntityId) -> Self {
        Self { agent, recent: Vec::new(), forgotten: FxHashMap::default() }
    }

    pub(super) fn note(&mut self, omission: Omission, now: Time) {
        if let Omission::Forgotten { about, .. } = &omission {
            self.forgotten.insert(about.clone(), (now, omission.clone()));
        }
        self.recent.push(omission);
    }
}
