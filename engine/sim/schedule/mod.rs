//! Who wakes when, and who is waiting for what to change. Nothing polls.

mod saving;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::space::Cell;
use super::wakes::Wakes;
use crate::base::Time;
use crate::model::{ActionId, AffordanceId, AttributeId, EntityId, KindId, RelationId};

/// Something that can change, and be waited for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    Attribute(EntityId, AttributeId),
    Referrers(AttributeId, EntityId, KindId),
    Relation(RelationId, Option<EntityId>),
    Affordance(AffordanceId),
    /// A thing of this kind is created or removed.
    Kind(KindId),
    /// A claim on this thing is released.
    Claim(EntityId),
    /// This thing sets off, stops or turns.
    Moves(EntityId),
    /// A thing of this kind sets off on a way through this cell.
    Passes(KindId, Cell),
}

/// Something that falls due and is no agent's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    /// An occasion is due by this line of its calendar.
    Calendar(ActionId, usize),
    Mishap(ActionId, Option<EntityId>),
    /// A request's time is up, unless it has been given more.
    Deadline(u64),
    /// The occasion that began with this happening is over.
    Close(u64),
    /// The time is up for something that this agent may owe.
    Obligation(EntityId),
}

impl Topic {
    /// Nearly everyone watches the same few town-wide topics, so those lists are long and slow to
    /// search. Each has two bits with which to note that: for any goal, and for a stuck one.
    pub fn bits(self) -> [u128; 2] {
        let index = match self {
            Topic::Affordance(sign) => 2 * sign.index(),
            Topic::Relation(relation, None) => 2 * relation.index() + 1,
            _ => return [0; 2],
        };
        [0, 1].map(|stuck| 1u128.checked_shl((2 * index + stuck) as u32).unwrap_or(0))
    }

    /// The thing that this is news about.
    pub fn subject(self) -> Option<EntityId> {
        match self {
            Topic::Attribute(entity, _) | Topic::Referrers(_, entity, _) => Some(entity),
            Topic::Relation(_, entity) => entity,
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Schedule {
    /// An entry is stale unless its agent's mind names the same time.
    pub wakes: Wakes,
    agenda: BinaryHeap<Reverse<(Time, Due)>>,
    /// With each agent, whether the change might free a goal that is stuck.
    watchers: FxHashMap<Topic, FxHashSet<(EntityId, bool)>>,
}

impl Schedule {
    pub fn next_time(&self) -> Time {
        self.wakes.peek().map_or(Time::NEVER, |next| next.0)
    }

    pub fn put_on_agenda(&mut self, time: Time, due: Due) {
        self.agenda.push(Reverse((time, due)));
    }

    pub fn next_due(&self) -> Time {
        self.agenda.peek().map_or(Time::NEVER, |next| next.0.0)
    }

    pub fn is_calendar_next(&self) -> bool {
        self.agenda.peek().is_some_and(|next| matches!(next.0.1, Due::Calendar(..)))
    }

    pub fn pop_due(&mut self) -> Option<Due> {
        self.agenda.pop().map(|next| next.0.1)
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
