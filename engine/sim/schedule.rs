//! Who wakes when, and who is waiting for what to change. Nothing polls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Time;
use crate::model::{AffordanceId, AttributeId, EntityId, KindId, RelationId};

/// Something that can change, and be waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Attribute(EntityId, AttributeId),
    Referrers(AttributeId, EntityId, KindId),
    Relation(RelationId, Option<EntityId>),
    Affordance(AffordanceId),
    /// A thing of this kind is created or removed.
    Kind(KindId),
    /// A claim on this thing is released.
    Claim(EntityId),
}

impl Topic {
    /// The thing that this is news about.
    pub fn subject(self) -> Option<EntityId> {
        match self {
            Topic::Attribute(entity, _) | Topic::Referrers(_, entity, _) => Some(entity),
            Topic::Relation(_, entity) => entity,
            Topic::Affordance(_) | Topic::Kind(_) | Topic::Claim(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Schedule {
    /// Ties go to the lower id. An entry is stale unless its agent's mind names the same time.
    wakes: BinaryHeap<Reverse<(Time, EntityId)>>,
    /// With each agent, whether the change might free a goal that is stuck.
    watchers: FxHashMap<Topic, FxHashSet<(EntityId, bool)>>,
}

impl Schedule {
    pub fn add(&mut self, time: Time, agent: EntityId) {
        self.wakes.push(Reverse((time, agent)));
    }

    pub fn next_time(&self) -> Time {
        self.wakes.peek().map_or(Time::NEVER, |next| next.0.0)
    }

    pub fn pop(&mut self) -> Option<(Time, EntityId)> {
        self.wakes.pop().map(|next| next.0)
    }

    pub fn watch(&mut self, topic: Topic, agent: EntityId, is_stuck: bool) {
        self.watchers.entry(topic).or_default().insert((agent, is_stuck));
    }

    /// A watch fires once. The order is arbitrary, which is harmless: they only set wake times.
    pub fn take_watchers(
        &mut self,
        topic: Topic,
    ) -> impl Iterator<Item = (EntityId, bool)> + use<> {
        self.watchers.remove(&topic).into_iter().flatten()
    }
}
