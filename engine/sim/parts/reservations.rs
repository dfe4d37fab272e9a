//! Who has taken a venue, for goals that only so many may pursue at one.

use rustc_hash::FxHashMap;

use super::Minds;
use crate::model::{GoalId, Value};
use crate::save;
use crate::sim::mind::EntryId;
use crate::sim::saving::{Capture, Translation, by_key, restore_all};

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

    /// How many entries besides this one pursue the goal at the venue.
    pub fn others(&self, minds: &Minds, goal: GoalId, venue: Value, entry: EntryId) -> usize {
        let takers = self.0.get(&(goal, venue)).into_iter().flatten();
        takers.filter(|&&other| other != entry && is_using(minds, other, venue)).count()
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
