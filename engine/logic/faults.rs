//! What evaluating leaves behind, in a log that whoever runs it has lent: why a sum could not be
//! done, which gives `nothing`, and how much was gone through.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Fault;
use crate::model::{FailedSum, Operator};

#[derive(Debug, Default)]
pub struct FaultLog {
    /// Later faults often follow from the first, so only that is kept.
    first: OnceLock<Fault>,
    looks: AtomicU64,
}

impl FaultLog {
    pub fn note(&self, fault: Fault) {
        self.first.get_or_init(|| fault);
    }

    pub fn take(&mut self) -> Option<Fault> {
        self.first.take()
    }

    /// Counts things, facts or entries that a loop has gone through.
    #[inline]
    pub fn count_looks(&self, looks: usize) {
        // A log that counts has one writer, so this needs no lock.
        self.looks.store(self.looks.load(Relaxed) + looks as u64, Relaxed);
    }

    pub fn take_looks(&mut self) -> usize {
        std::mem::take(self.looks.get_mut()) as usize
    }

    #[cold]
    pub(super) fn note_failed_sum(&self, (operator, site, is_by_zero): FailedSum) {
        let why = match (operator, is_by_zero) {
            (Operator::Divide, true) => "it divides by zero; guard it with `if ... then ... else`",
            _ => "its result is too large; a number has 12 digits before the point",
        };
        if let Some(span) = site.0 {
            self.note(Fault { span, why });
        }
    }
}
