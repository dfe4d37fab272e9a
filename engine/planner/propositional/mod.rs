//! The propositional strategy: complete searches for an aim that depends only on a finite set of
//! facts, namely relations and attributes that are not amounts. A state is then a set of bits,
//! which is many times cheaper than a `Hypothesis`. Walks, amounts that change, and making or
//! removing things are left to `forward`.
//!
//! An aim with only wants goes to `greedy`, and one that lists steps to `hierarchy`.

mod earley;
mod greedy;
mod grounding;
mod hierarchy;
mod matching;
mod relaxation;
mod rules;
mod table;
mod targets;
mod translating;

use std::cell::Cell;

use super::strategies::Conclusion;
use super::{Aim, Budget, Situation, Verdict};
use crate::model::EntityId;
use rules::Rules;
use table::FactTable;

/// This much effort takes about as long as one node of the other searches.
const EFFORT_PER_NODE: u64 = 256;
/// Roughly the most memory that the searches for one aim may use.
const MAX_BYTES: usize = 2 << 30;

/// Counts effort, in facts looked at.
struct EffortMeter {
    spent: Cell<u64>,
    limit: Cell<u64>,
    budget: Budget,
}

impl EffortMeter {
    /// False once there is none left. Whatever is worked out from then on may be incomplete.
    fn spend(&self, effort: usize) -> bool {
        self.spent.set(self.spent.get() + effort as u64);
        !self.is_exhausted()
    }

    fn is_exhausted(&self) -> bool {
        self.spent.get() >= self.limit.get() || self.budget.is_cancelled()
    }

    /// A resident does. A longer search is for a hard problem that someone has set, and the order in
    /// which that was written is often a help.
    fn breaks_ties_by_lot(&self) -> bool {
        self.budget.effort <= Budget::EVERYDAY.effort
    }

    fn give_up(&self) {
        self.limit.set(0);
    }
}

fn lot_of(situation: &Situation, thing: EntityId) -> u64 {
    situation.evaluator_over(situation.beliefs).tie_break(situation.agent, thing)
}

struct PlanningProblem<'a> {
    situation: Situation<'a>,
    rules: &'a Rules<'a>,
    table: FactTable,
    meter: EffortMeter,
}

/// `None` if the aim is not propositional.
pub fn search(situation: Situation, aim: Aim, budget: Budget) -> Option<Conclusion> {
    let rules = &translating::translate(situation, aim).ok()?;
    let meter = EffortMeter { spent: Cell::new(0), limit: Cell::new(budget.effort), budget };
    let (table, start) = FactTable::new(situation, rules, &meter);
    let mut problem = PlanningProblem { situation, rules, table, meter };
    let found = match aim.steps {
        [] => greedy::search(&mut problem, &start),
        _ => hierarchy::search(&mut problem, &start),
    };
    let PlanningProblem { meter, .. } = problem;
    let verdict = if meter.is_exhausted() { Verdict::OutOfBudget } else { Verdict::Impossible };
    let nodes = meter.spent.get().div_ceil(EFFORT_PER_NODE) as usize;
    Some(Conclusion { steps: found.ok_or(verdict), nodes })
}
