//! What has gone wrong in a run.

use rustc_hash::FxHashSet;

use crate::base::{Problem, Span, Time};
use crate::logic::{Fault, FaultLog};

#[derive(Default)]
pub struct RunProblems {
    untaken: Vec<Problem>,
    reported: FxHashSet<Span>,
    /// Of the step that is being taken.
    faults: FaultLog,
    /// Of the steps that have been taken.
    looks: u64,
    is_halted: bool,
}

impl RunProblems {
    /// Goes on from a save, which keeps only whether the town had halted.
    pub fn restore(is_halted: bool) -> Self {
        Self { is_halted, ..Self::default() }
    }

    pub fn faults(&self) -> &FaultLog {
        &self.faults
    }

    pub fn looks(&self) -> u64 {
        self.looks
    }

    /// What went wrong between two steps was the fault of a question, and not of the run.
    pub fn begin_step(&mut self) {
        self.faults.take();
        self.faults.take_looks();
    }

    pub fn end_step(&mut self, now: Time) {
        self.looks += self.faults.take_looks() as u64;
        if let Some(fault) = self.faults.take() {
            self.report(fault, now);
        }
    }

    /// Reports a line that could not take effect, the first time that it could not.
    pub fn report(&mut self, fault: Fault, now: Time) {
        // A failed sum within the line says more than the line's own fault.
        let is_within = |sum: &Fault| {
            sum.span.file == fault.span.file
                && (fault.span.start..fault.span.end).contains(&sum.span.start)
        };
        let Fault { span, why } = self.faults.take().filter(is_within).unwrap_or(fault);
        if self.reported.insert(span) {
            let message = format!("at {now}, this could not take effect");
            self.untaken.push(Problem::new(span, message, why));
        }
    }

    /// The town cannot go on.
    pub fn halt(&mut self, why: Problem) {
        self.untaken.push(why);
        self.is_halted = true;
    }

    /// An edit may have mended what halted the town.
    pub fn lift_halt(&mut self) {
        self.is_halted = false;
    }

    pub fn is_halted(&self) -> bool {
        self.is_halted
    }

    pub fn take(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.untaken)
    }
}
