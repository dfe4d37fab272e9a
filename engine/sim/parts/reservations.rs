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

/// So few lists are not worth a sweep.
const FIRST_SWEEP: usize = 256;

/// An entry stays listed after it has stopped, until the next takes the venue or a sweep comes.
#[derive(Default)]
pub struct Reservations {
    lists: FxHashMap<(GoalId, Value), Vec<EntryId>>,
    lists_after_sweep: usize,
}

type Saved = Vec<(save::GoalId, save::Value, Vec<save::EntryId>)>;

fn has_a_live_entry(minds: &Minds, takers: &[EntryId]) -> bool {
    takers.iter().any(|&taker| minds.entry(taker).is_some())
}

fn is_using(minds: &Minds, id: EntryId, venue: Value) -> bool {
    minds.entry(id).is_some_and(|entry| entry.is_using(venue))
}

impl Reservations {
    pub fn reserve(&mut self, minds: &Minds, goal: GoalId, venue: Value, entry: EntryId) {
        self.sweep(minds);
        let takers = self.lists.entry((goal, venue)).or_default();
        takers.retain(|&other| other != entry && is_using(minds, other, venue));
        takers.push(entry);
    }

    /// The same where any number may pursue the goal. Only the latest are kept.
    pub fn join_queue(&mut self, minds: &Minds, goal: GoalId, thing: Value, entry: EntryId) {
        self.reserve(minds, goal, thing, entry);
        if let Some(takers) = self.lists.get_mut(&(goal, thing)) {
            takers.drain(..takers.len().saturating_sub(LONG_QUEUE));
        }
    }

    /// Frees the lists whose entries have all ended, whenever the number of all has doubled.
    fn sweep(&mut self, minds: &Minds) {
        if self.lists.len() >= FIRST_SWEEP + 2 * self.lists_after_sweep {
            self.lists.retain(|_, takers| has_a_live_entry(minds, takers));
            self.lists_after_sweep = self.lists.len();
        }
    }

    /// The entries that pursue the goal at a venue or a target.
    pub fn takers(
        &self,
        minds: &Minds,
        goal: GoalId,
        thing: Value,
    ) -> impl Iterator<Item = EntryId> {
        let takers = self.lists.get(&(goal, thing)).into_iter().flatten().copied();
        takers.filter(move |&taker| is_using(minds, taker, thing))
    }

    /// How many entries besides this one pursue the goal at the venue.
    pub fn others(&self, minds: &Minds, goal: GoalId, venue: Value, entry: EntryId) -> usize {
        self.takers(minds, goal, venue).filter(|&other| other != entry).count()
    }

    /// Those that a sweep would leave.
    pub fn capture(&self, minds: &Minds) -> Saved {
        let all = by_key(&self.lists).filter(|(_, takers)| has_a_live_entry(minds, takers));
        all.map(|((goal, venue), takers)| (goal.capture(), venue.capture(), takers.capture()))
            .collect()
    }

    pub fn restore(saved: &Saved, by: &Translation) -> Self {
        let lists = restore_all(saved, |(goal, venue, takers)| {
            Some(((by.goal(*goal)?, by.reference(*venue)?), EntryId::restore_all(takers, by)))
        });
        Self { lists, lists_after_sweep: 0 }
    }
}
