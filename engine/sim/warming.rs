//! In a large town, each turn begins by waiting for one piece of memory after another. Fetching
//! them for several turns at once lets those waits overlap. It changes nothing.

use std::hint::black_box;

use super::Town;
use super::mind::Mind;
use crate::base::Time;
use crate::model::EntityId;

const BATCH: usize = 8;

impl Town {
    pub(super) fn next_to_wake(&mut self) -> Option<(Time, EntityId)> {
        let before = self.schedule.wakes.coming().len();
        let next = self.schedule.wakes.pop();
        let coming = self.schedule.wakes.coming();
        if let Some(batch) = coming.last_chunk::<BATCH>()
            && coming.len() != before
            && coming.len().is_multiple_of(BATCH)
        {
            self.warm(batch.map(|own| own.1));
        }
        next
    }

    /// Each pass reads only what the one before has shown the way to.
    fn warm(&self, agents: [EntityId; BATCH]) {
        let minds = agents.map(|own| self.minds.get(own).map(|own| &**own));
        let minds = || minds.iter().flatten().copied();
        agents.into_iter().for_each(|own| self.world.warm(own));
        minds().for_each(Mind::warm);
        let entries = || minds().flat_map(|own| &own.queue);
        for own in entries() {
            black_box((own.job.serial, own.turn.is_some(), own.args.len(), own.not_before));
            black_box((own.course.is_some(), own.awaits.1, own.is_stuck, own.goal()));
        }
        for own in entries() {
            black_box(
                own.activity.as_ref().map(|own| (own.due(), own.args.len(), own.claimed.len())),
            );
            black_box(
                own.course.as_ref().map(|own| (own.next, own.plan.steps.len(), own.given.len())),
            );
        }
        for step in entries().flat_map(|own| &own.course).flat_map(|own| own.to_come()) {
            black_box((step.work, step.args.len()));
        }
    }
}

impl Mind {
    fn warm(&self) {
        black_box((self.agent, self.wakes, self.queue.len(), self.resting.len(), self.inbox.len()));
        black_box((self.owed.len(), self.lookout.len(), self.signs, self.burst, self.lulls));
    }
}
