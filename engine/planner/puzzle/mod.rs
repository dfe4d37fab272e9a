//! Complete searches for an aim that turns only on facts from a finite set: relations, and
//! attributes that are not amounts. A state is then a set of bits, which is many times cheaper than
//! a `Hypothesis`. Walking, amounts that change, and making or removing things are left to `forward`.

mod greedy;
mod grounding;
mod hierarchy;
mod matching;
mod prospects;
mod relaxation;
mod rules;
mod table;
mod translating;
mod unfolding;

use std::cell::Cell;

use super::{Aim, Budget, Situation, Step, Verdict};
use rules::Rules;
use table::Table;

/// So much effort takes about as long as one node of the other searches.
const EFFORT_PER_NODE: u64 = 256;
/// About as much as the searches of one puzzle may keep.
const MAX_BYTES: usize = 2 << 30;

/// Counts effort, in facts looked at.
struct Meter {
    spent: Cell<u64>,
    limit: Cell<u64>,
    budget: Budget,
}

impl Meter {
    /// False once there is none left. Whatever is worked out from then on may be incomplete.
    fn spend(&self, effort: usize) -> bool {
        self.spent.set(self.spent.get() + effort as u64);
        !self.is_empty()
    }

    fn is_empty(&self) -> bool {
        self.spent.get() >= self.limit.get() || self.budget.is_cancelled()
    }

    fn give_up(&self) {
        self.limit.set(0);
    }
}

struct Puzzle<'a> {
    situation: Situation<'a>,
    rules: &'a Rules<'a>,
    table: Table,
    meter: Meter,
}

/// Gives the steps or a verdict, and the number of nodes. `None` if the aim is no puzzle.
pub fn search(
    situation: Situation,
    aim: Aim,
    budget: Budget,
) -> Option<(Result<Vec<Step>, Verdict>, usize)> {
    let rules = &translating::translate(situation, aim)?;
    let meter = Meter { spent: Cell::new(0), limit: Cell::new(budget.effort), budget };
    let (table, start) = Table::new(situation, rules, &meter);
    let mut puzzle = Puzzle { situation, rules, table, meter };
    let found = match aim.steps {
        [] => greedy::search(&mut puzzle, &start),
        _ => hierarchy::search(&mut puzzle, &start),
    };
    let Puzzle { meter, .. } = puzzle;
    let verdict = if meter.is_empty() { Verdict::OutOfBudget } else { Verdict::Impossible };
    Some((found.ok_or(verdict), meter.spent.get().div_ceil(EFFORT_PER_NODE) as usize))
}
