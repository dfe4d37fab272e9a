//! The states from which a replay can start.

use std::sync::Arc;

use crate::base::Time;
use crate::project::Loaded;
use crate::run::{Journal, Run, restore_town};
use crate::sim::Snapshot;

const MAX_CHECKPOINTS: usize = 48;

#[derive(Clone)]
pub(super) struct Checkpoint {
    loaded: Arc<Loaded>,
    time: Time,
    /// Without one, it is the scene's start.
    snapshot: Option<Arc<Snapshot>>,
    journal: Option<Journal>,
    pub inputs_before: usize,
}

impl Checkpoint {
    fn of(run: &Run, snapshot: Option<Arc<Snapshot>>) -> Self {
        Self {
            loaded: run.loaded.clone(),
            time: run.town.now,
            snapshot,
            journal: run.journal.clone(),
            inputs_before: run.inputs.len(),
        }
    }

    pub fn resume(&self, seed: u64) -> Run {
        let mut run = match &self.snapshot {
            Some(snapshot) => Run::new(&self.loaded, restore_town(&self.loaded, snapshot).0),
            None => Run::start(&self.loaded, seed),
        };
        run.journal = self.journal.clone();
        run
    }
}

/// In order of time. The first is where the run began, and is never dropped.
pub struct Checkpoints(Vec<Checkpoint>);

impl Checkpoints {
    /// For a run that has just started.
    pub fn from_start(run: &Run) -> Self {
        Self(vec![Checkpoint::of(run, None)])
    }

    /// For a run that has just been restored from `snapshot`.
    pub fn from_save(run: &Run, snapshot: Arc<Snapshot>) -> Self {
        Self(vec![Checkpoint::of(run, Some(snapshot))])
    }

    pub fn first_time(&self) -> Time {
        self.0[0].time
    }

    pub fn add(&mut self, run: &Run) {
        let all = &mut self.0;
        all.push(Checkpoint::of(run, Some(Arc::new(run.town.snapshot()))));
        // Drop the checkpoint whose loss leaves the smallest gap, relative to its age.
        let relative_gap = |&index: &usize| {
            let (before, after) = (all[index - 1].time, all[index + 1].time);
            1000 * (after - before) / (run.town.now - before).max(1)
        };
        if all.len() > MAX_CHECKPOINTS
            && let Some(spare) = (1..all.len() - 1).min_by_key(relative_gap)
        {
            all.remove(spare);
        }
    }

    /// The last that is no later than `time`, or else the first.
    pub(super) fn latest_by(&self, time: Time) -> &Checkpoint {
        &self.0[self.count_by(time) - 1]
    }

    pub(super) fn up_to(&self, time: Time) -> Self {
        Self(self.0[..self.count_by(time)].to_vec())
    }

    fn count_by(&self, time: Time) -> usize {
        self.0.partition_point(|checkpoint| checkpoint.time <= time).max(1)
    }
}
