//! What evaluating leaves behind, in a log that whoever runs it has lent: why a sum could not be
//! done, which gives `nothing`, and how much work it all took.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Fault;
use crate::model::{FailedSum, Operator, Site};

/// How many [combinations](super::searching) may be tried in any town, however small.
pub const MAX_COMBINATIONS: u64 = 20_000_000;

/// How many combinations may be tried before a search is stopped as a runaway.
#[derive(Clone, Copy, Debug)]
pub enum Allowance {
    /// For questions, of which any number may be asked.
    EachSearch(u64),
    /// For a step of a run.
    AllSearches(u64),
}

impl Default for Allowance {
    fn default() -> Self {
        Allowance::EachSearch(MAX_COMBINATIONS)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Things, facts and entries gone through.
    pub looks: u64,
    pub combinations: u64,
    /// Where the search that was stopped is written.
    pub runaway: Option<Site>,
}

/// A log whose counts matter has one writer, so they need no lock.
#[derive(Debug, Default)]
pub struct FaultLog {
    /// Later faults often follow from the first, so only that is kept.
    first: OnceLock<Fault>,
    looks: AtomicU64,
    combinations: AtomicU64,
    allowance: Allowance,
    runaway: OnceLock<Site>,
}

#[inline]
fn increase(count: &AtomicU64, amount: u64) -> u64 {
    let sum = count.load(Relaxed) + amount;
    count.store(sum, Relaxed);
    sum
}

impl FaultLog {
    pub fn allowing(allowance: Allowance) -> Self {
        Self { allowance, ..Self::default() }
    }

    /// An empty log, with what is left of this one's allowance.
    #[inline]
    pub fn branch(&self) -> Self {
        Self::allowing(match self.allowance {
            Allowance::EachSearch(_) => self.allowance,
            Allowance::AllSearches(all) => {
                Allowance::AllSearches(all.saturating_sub(self.combinations.load(Relaxed)))
            }
        })
    }

    pub fn note(&self, fault: Fault) {
        self.first.get_or_init(|| fault);
    }

    pub fn take(&mut self) -> Option<Fault> {
        self.first.take()
    }

    /// Counts things, facts or entries that a loop has gone through.
    #[inline]
    pub fn count_looks(&self, looks: usize) {
        increase(&self.looks, looks as u64);
    }

    #[inline]
    pub fn effort(&self) -> Effort {
        let [looks, combinations] = [&self.looks, &self.combinations].map(|n| n.load(Relaxed));
        Effort { looks, combinations, runaway: self.runaway.get().copied() }
    }

    #[inline]
    pub fn add_effort(&self, Effort { looks, combinations, runaway }: Effort) {
        increase(&self.looks, looks);
        increase(&self.combinations, combinations);
        if let Some(site) = runaway {
            self.note_runaway(site);
        }
    }

    /// Whether a runaway has left nothing for other searches.
    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.runaway.get().is_some() && matches!(self.allowance, Allowance::AllSearches(_))
    }

    /// Whether a search may try `more` combinations, which bring its own to `in_all`.
    pub(super) fn allows(&self, more: u64, in_all: u64) -> bool {
        match self.allowance {
            Allowance::EachSearch(each) => in_all <= each,
            Allowance::AllSearches(all) => increase(&self.combinations, more) <= all,
        }
    }

    pub(super) fn note_runaway(&self, site: Site) {
        self.runaway.get_or_init(|| site);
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
