//! Runs a stretch of the past again.

use super::{Checkpoints, History};
use crate::base::Time;
use crate::run::Run;

pub(super) struct Stretch {
    /// It starts at a checkpoint no later than this.
    pub start_by: Time,
    /// The inputs up to this time are given again.
    pub last_input: Time,
    /// It stops short of this.
    pub end: Time,
}

impl History<'_> {
    /// The run as it was at some time, with what happened at that instant still to be told.
    pub fn rewound(self, to: Time) -> (Run, Checkpoints) {
        let to = to.clamp(self.checkpoints.first_time(), self.run.town.now);
        let mut of_that_instant = Vec::new();
        let mut past = self.rerun(Stretch { start_by: to, last_input: to, end: to }, |run| {
            of_that_instant.extend(run.take_untold().into_iter().filter(|record| record.time == to))
        });
        // The run may have stopped part of the way through its present instant.
        while to == self.run.town.now && past.town.steps < self.run.town.steps && past.step(to + 1)
        {
            of_that_instant.extend(past.take_untold());
        }
        past.set_untold(of_that_instant);
        past.inherit_saves(self.run);
        (past, self.checkpoints.up_to(to))
    }

    /// `watch` is called at the start, and after each step and each input.
    pub(super) fn rerun(self, stretch: Stretch, mut watch: impl FnMut(&mut Run)) -> Run {
        let checkpoint = self.checkpoints.latest_by(stretch.start_by);
        let mut run = checkpoint.resume(self.run.town.scenario.seed);
        run.languages = self.run.languages.clone();
        watch(&mut run);
        let due = self.run.inputs.partition_point(|logged| logged.time <= stretch.last_input);
        let inputs = &self.run.inputs[..due.max(checkpoint.inputs_before)];
        for logged in &inputs[checkpoint.inputs_before..] {
            while run.town.steps < logged.steps && run.step(logged.time + 1) {
                watch(&mut run);
            }
            run.town.now = logged.time;
            run.repeat(&logged.input);
            run.collect();
            watch(&mut run);
        }
        while run.step(stretch.end) {
            watch(&mut run);
        }
        run.inputs = inputs.to_vec();
        // They were reported the first time.
        run.take_diagnostics();
        run
    }
}
