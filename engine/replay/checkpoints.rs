//! The states from which a replay can start.

use std::sync::Arc;

use crate::base::Time;
use crate::project::Loaded;
use crate::run::{Input, Journal, LoggedInput, Run, restore_town};
use crate::sim::Snapshot;

const MAX_CHECKPOINTS: usize = 48;
/// A run remembers at least this many commands, and at most twice as many.
const COMMANDS_REMEMBERED: usize = 20_000;
/// The same for edits, each of which holds a whole set of files.
const EDITS_REMEMBERED: usize = 8;
/// The same for the positions and other things that a host gives, at 16 bytes each.
const POSITIONS_REMEMBERED: usize = 1_000_000;

/// An input's share of the memory, in positions.
fn weight(input: &Input) -> usize {
    match input {
        Input::Reload(_) => POSITIONS_REMEMBERED / EDITS_REMEMBERED,
        Input::Host(input) => size_of::<LoggedInput>() / 16 + 1 + input.size(),
        _ => POSITIONS_REMEMBERED / COMMANDS_REMEMBERED,
    }
}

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

pub struct Checkpoints {
    /// In order of time. The first is as far back as the run remembers.
    all: Vec<Checkpoint>,
    /// What will be the first, once the inputs since then fill the memory again.
    next_first: Option<Checkpoint>,
    /// Of those inputs, in positions.
    weight: usize,
}

impl Checkpoints {
    fn new(all: Vec<Checkpoint>) -> Self {
        Self { all, next_first: None, weight: 0 }
    }

    /// For a run that has just started.
    pub fn from_start(run: &Run) -> Self {
        Self::new(vec![Checkpoint::of(run, None)])
    }

    /// For a run that has just been restored from `snapshot`.
    pub fn from_save(run: &Run, snapshot: Arc<Snapshot>) -> Self {
        Self::new(vec![Checkpoint::of(run, Some(snapshot))])
    }

    /// Call it after giving inputs, with how many were logged before. It forgets the distant past,
    /// so that memory stays level.
    pub fn note_inputs(&mut self, run: &mut Run, logged: usize) {
        self.weight += run.inputs[logged..].iter().map(|it| weight(&it.input)).sum::<usize>();
        if self.weight < POSITIONS_REMEMBERED {
            return;
        }
        if let Some(first) = self.next_first.take() {
            let forgotten = run.inputs.drain(..first.inputs_before).count();
            self.all.retain(|checkpoint| checkpoint.inputs_before >= forgotten);
            self.all.insert(0, first);
            self.all.iter_mut().for_each(|checkpoint| checkpoint.inputs_before -= forgotten);
        }
        self.next_first = Some(Checkpoint::of(run, Some(Arc::new(run.town.snapshot()))));
        self.weight = 0;
    }

    pub fn first_time(&self) -> Time {
        self.all[0].time
    }

    pub fn add(&mut self, run: &Run) {
        let all = &mut self.all;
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
        &self.all[self.count_by(time) - 1]
    }

    pub(super) fn up_to(&self, time: Time) -> Self {
        Self::new(self.all[..self.count_by(time)].to_vec())
    }

    fn count_by(&self, time: Time) -> usize {
        self.all.partition_point(|checkpoint| checkpoint.time <= time).max(1)
    }
}
