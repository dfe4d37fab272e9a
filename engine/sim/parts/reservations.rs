//! Who has taken a venue or a target: for goals that only so many may pursue at one, and for plans
//! that would keep others waiting for it.

use rustc_hash::FxHashMap;

use super::Minds;
use crate::model::{GoalId, Value};
use crate::save;
use crate::sim::mind::EntryId;
use crate::sim::saving::{Capture, Translation, by_key, restore_all};

/// Nobody tells one queue from another once both are this long.
const LONG_QUEUE: usize = 16;

/// An entry stays listed after it has stopped, until the next takes the venue.
#[derive(Default)]
pub struct Reservations(FxHashMap<(GoalId, Value), Vec<EntryId>>);

fn is_using(minds: &Minds, id: EntryId, venue: Value) -> bool {
    minds.entry(id).is_some_and(|entry| entry.is_using(venue))
}

impl Reservations {
    pub fn reserve(&mut self, minds: &Minds, goal: GoalId, venue: Value, entry: EntryId) {
        let takers = self.0.entry((goal, venue)).or_default();
        takers.retain(|&other| other != entry && is_using(minds, other, venue));
        takers.push(entry);
    }

    /// The same where any number may pursue the goal. Only the latest are kept.
    pub fn join_queue(&mut self, minds: &Minds, goal: GoalId, thing: Value, entry: EntryId) {
        self.reserve(minds, goal, thing, entry);
        if let Some(takers) = self.0.get_mut(&(goal, thing)) {
            takers.drain(..takers.len().saturating_sub(LONG_QUEUE));
        }
    }

    /// The entries that pursue the goal at a venue or a target.
    pub fn takers(
        &self,
        minds: &Minds,
        goal: GoalId,
        thing: Value,
    ) -> impl Iterator<Item = EntryId> {
        let takers = self.0.get(&(goal, thing)).into_iter().flatten().copied();
        takers.filter(move |&taker| is_using(minds, taker, thing))
    }

    /// How many entries besides this one pursue the goal at the venue.
    pub fn others(&self, minds: &Minds, goal: GoalId, venue: Value, entry: EntryId) -> usize {
        self.takers(minds, goal, venue).filter(|&other| other != entry).count()
    }
}

impl Capture for Reservations {
    type Saved = Vec<(save::GoalId, save::Value, Vec<save::EntryId>)>;

    fn capture(&self) -> Self::Saved {
        let all = by_key(&self.0);
        all.map(|((goal, venue), takers)| (goal.capture(), venue.capture(), takers.capture()))
            .collect()
    }
}

impl Reservations {
    pub fn restore(saved: &<Self as Capture>::Saved, by: &Translation) -> Self {
        Self(restore_all(saved, |(goal, venue, takers)| {
            Some(((by.goal(*goal)?, by.reference(*venue)?), EntryId::restore_all(takers, by)))
        }))
    }
}
