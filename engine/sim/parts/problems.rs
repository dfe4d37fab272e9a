//! What has gone wrong in a run.

use rustc_hash::FxHashSet;

use crate::base::{DAY, HOUR, Problem, Span, Time};
use crate::logic::{Allowance, Effort, Fault, FaultLog, MAX_COMBINATIONS, RUNAWAY_HINT};
use crate::model::{Model, Site};
use crate::save;

/// A larger town may try this many more combinations for each thing in its scene.
const COMBINATIONS_PER_THING: u64 = 200;

/// How often something has been done in one stretch of time.
#[derive(Clone, Copy, Default)]
struct Tally {
    stretch: i64,
    count: u64,
}

impl Tally {
    /// Gives the count so far, which begins again with each stretch.
    fn add(&mut self, stretch: i64, more: u64) -> u64 {
        let before = if self.stretch == stretch { self.count } else { 0 };
        *self = Tally { stretch, count: before.saturating_add(more) };
        self.count
    }
}

pub struct RunProblems {
    untaken: Vec<Problem>,
    reported: FxHashSet<Span>,
    /// Of the step that is being taken.
    faults: FaultLog,
    /// Of the steps that have been taken.
    looks: u64,
    /// By the hour.
    combinations: Tally,
    max_combinations: u64,
    /// By the millisecond: the happenings that have made things which act or breed.
    births: Tally,
    /// By the day: how many agents there were when a descendant first made another.
    agents_at_first: Tally,
    is_halted: bool,
}

/// The error for a search that was stopped, in a rule that is named if it is one of the model's.
pub fn runaway(model: &Model, Site(span): Site, now: Time) -> Problem {
    let rule = span.and_then(|span| model.rule_at(span));
    let rule = rule.map_or("this".to_owned(), |name| format!("`{name}`"));
    let message = format!("at {now}, {rule} tries too many combinations of things");
    Problem { span, ..Problem::unplaced(message, RUNAWAY_HINT) }
}

impl RunProblems {
    pub fn new(things_in_scene: usize) -> Self {
        let max_combinations = MAX_COMBINATIONS + COMBINATIONS_PER_THING * things_in_scene as u64;
        Self {
            untaken: Vec::new(),
            reported: FxHashSet::default(),
            faults: FaultLog::allowing(Allowance::EachSearch(max_combinations)),
            looks: 0,
            combinations: Tally::default(),
            max_combinations,
            births: Tally::default(),
            agents_at_first: Tally::default(),
            is_halted: false,
        }
    }

    pub fn capture(&self) -> save::Tallies {
        let [combinations, births, agents_at_first] =
            [self.combinations, self.births, self.agents_at_first]
                .map(|Tally { stretch, count }| (stretch, count));
        save::Tallies { combinations, births, agents_at_first }
    }

    /// Goes on from a save, which keeps no problems.
    pub fn restore(&mut self, saved: &save::Snapshot) {
        let save::Tallies { combinations, births, agents_at_first } = saved.tallies;
        [self.combinations, self.births, self.agents_at_first] =
            [combinations, births, agents_at_first]
                .map(|(stretch, count)| Tally { stretch, count });
        self.is_halted = saved.halted;
    }

    pub fn faults(&self) -> &FaultLog {
        &self.faults
    }

    pub fn looks(&self) -> u64 {
        self.looks
    }

    /// An empty log for what is asked about a run, and is no part of it.
    pub fn log_for_question(&self) -> FaultLog {
        FaultLog::allowing(Allowance::EachSearch(self.max_combinations))
    }

    /// What went wrong between two steps was the fault of a question, and not of the run.
    pub fn begin_step(&mut self, now: Time) {
        let left = self.max_combinations.saturating_sub(self.combinations.add(now.0 / HOUR, 0));
        self.faults = FaultLog::allowing(Allowance::AllSearches(left));
    }

    pub fn end_step(&mut self, model: &Model, now: Time) {
        if let Some(fault) = self.faults.take() {
            self.report(fault, now);
        }
        let Effort { looks, combinations, runaway: site } = self.faults.effort();
        self.looks += looks;
        self.combinations.add(now.0 / HOUR, combinations);
        self.faults = self.log_for_question();
        if let Some(site) = site.filter(|_| !self.is_halted) {
            self.halt(runaway(model, site, now));
        }
    }

    /// Counts a happening that makes things which act or breed. Gives how many this instant has had.
    pub fn count_birth(&mut self, now: Time) -> u64 {
        self.births.add(now.0, 1)
    }

    /// By how many the agents have grown since this was first asked today.
    pub fn growth_today(&mut self, agents: usize, now: Time) -> usize {
        let is_first = self.agents_at_first.add(now.0 / DAY, 0) == 0;
        let at_first =
            self.agents_at_first.add(now.0 / DAY, if is_first { agents as u64 } else { 0 });
        agents.saturating_sub(at_first as usize)
    }

    /// Reports a line that could not take effect, the first time that it could not.
    pub fn report(&mut self, fault: Fault, now: Time) {
        // What follows from a runaway is no fault of its own.
        if self.faults.is_exhausted() {
            return;
        }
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
        if std::mem::take(&mut self.is_halted) {
            (self.combinations, self.births, self.agents_at_first) = Default::default();
        }
    }

    pub fn is_halted(&self) -> bool {
        self.is_halted || self.faults.is_exhausted()
    }

    pub fn take(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.untaken)
    }
}
