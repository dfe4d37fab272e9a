//! Loops inside loops. A *search* is an outermost quantifier, `for every` or match, with all that
//! is evaluated inside it. Each value that one of its inner loops tries is a *combination*. Those
//! grow as a power of the town's size, so they are counted, and a search that runs away is stopped.

use std::cell::{Cell, RefCell};

use super::{Bindings, Evaluator};
use crate::base::{Span, Time};
use crate::model::*;

/// So many combinations are not counted, in each search and for each value of its outermost loop.
const FREE_IN_SEARCH: i64 = 10_000;
const FREE_PER_VALUE: i64 = 50;
/// Beliefs are about this much slower to read than the truth.
const WEIGHT_IN_THOUGHT: u64 = 20;
/// A change to the truth takes about this much more than trying a value does.
const WEIGHT_OF_CHANGE: i64 = 4;
/// Combinations are counted in batches, to keep the loops light.
const BATCH: i64 = 256;

pub const RUNAWAY_HINT: &str = "tie each variable to something known, as in `likes(me, a)`, \
    `a.home is me.home` or `a at me.place`, so that it need not be tried with every thing of its kind";

pub struct Search {
    site: Cell<Site>,
    /// The variable of the innermost loop that is running, or none.
    innermost: Cell<Slots>,
    /// How many more combinations are free or already counted.
    credit: Cell<i64>,
    counted: Cell<u64>,
    is_stopped: Cell<bool>,
    answers: RefCell<Vec<Answer>>,
}

/// What an inner quantifier last gave.
struct Answer {
    /// Only ever compared.
    quantifier: *const Expr,
    /// The time, and the values of its free variables.
    given: (Time, Values),
    value: Value,
}

impl Search {
    fn new(site: Site) -> Self {
        Self {
            site: Cell::new(site),
            innermost: Cell::new(0),
            credit: Cell::new(FREE_IN_SEARCH),
            counted: Cell::new(0),
            is_stopped: Cell::new(false),
            answers: RefCell::default(),
        }
    }
}

impl Evaluator<'_> {
    /// Runs `search` as one search, or as part of the one that is running. If it runs away, the
    /// error points to `rule`.
    pub fn searching_for<T>(&self, rule: Span, search: impl FnOnce(&Evaluator) -> T) -> T {
        self.searching(Site(Some(rule)), search)
    }

    #[inline]
    pub(super) fn searching<T>(&self, site: Site, search: impl FnOnce(&Evaluator) -> T) -> T {
        let fresh;
        let running = match self.search {
            Some(running) => running,
            None => {
                fresh = Search::new(site);
                &fresh
            }
        };
        running.site.update(|known| Site(known.0.or(site.0)));
        search(&Evaluator { search: Some(running), ..*self })
    }

    /// Whether the search has run away, so that what it gives is worthless.
    pub fn has_run_away(&self) -> bool {
        self.search.is_some_and(|search| search.is_stopped.get())
    }

    /// Notes that a loop over some variables is now the innermost. Gives the one around it.
    #[inline]
    pub(super) fn enter_loop(&self, variables: Slots) -> Slots {
        self.search.map_or(0, |search| search.innermost.replace(variables))
    }

    /// Whether a loop may try another value. `outer` is what `enter_loop` gave.
    #[inline]
    pub(super) fn may_try(&self, outer: Slots) -> bool {
        self.may_spend(if outer == 0 { -FREE_PER_VALUE } else { 1 })
    }

    /// Whether a search may change or make so many more things.
    pub fn may_change(&self, things: i64) -> bool {
        self.may_spend(if self.viewer.is_some() { things } else { things * WEIGHT_OF_CHANGE })
    }

    #[inline]
    fn may_spend(&self, combinations: i64) -> bool {
        self.search.is_none_or(|search| {
            search.credit.update(|credit| credit - combinations);
            search.credit.get() >= 0 || self.count_batch(search)
        })
    }

    #[cold]
    fn count_batch(&self, search: &Search) -> bool {
        if search.is_stopped.get() {
            return false;
        }
        let weight = if self.viewer.is_some() { WEIGHT_IN_THOUGHT } else { 1 };
        let more = (BATCH - search.credit.replace(BATCH)) as u64 * weight;
        search.counted.update(|counted| counted + more);
        if let Some(log) = self.faults.filter(|log| !log.allows(more, search.counted.get())) {
            log.note_runaway(search.site.get());
            search.is_stopped.set(true);
            search.credit.set(i64::MIN / 2);
        }
        !search.is_stopped.get()
    }

    /// A quantifier that does not read the variable of the loop around it is worked out once.
    #[inline]
    pub(super) fn once_per_loop(
        &self,
        quantifier: &Expr,
        bindings: &mut Bindings,
        work_out: impl FnOnce(&mut Bindings) -> Value,
    ) -> Value {
        let is_invariant = |search: &&Search| {
            let innermost = search.innermost.get();
            innermost != 0 && quantifier.free & innermost == 0
        };
        let Some(search) = self.search.filter(is_invariant) else { return work_out(bindings) };
        let slots = (0..bindings.len()).filter(|&slot| quantifier.mentions(slot));
        let given = (self.now, slots.map(|slot| bindings[slot]).collect());
        let is_its_answer = |answer: &Answer| std::ptr::eq(answer.quantifier, quantifier);
        let is_current = |answer: &&Answer| is_its_answer(answer) && answer.given == given;
        if let Some(answer) = search.answers.borrow().iter().find(is_current) {
            return answer.value;
        }
        let value = work_out(bindings);
        let mut answers = search.answers.borrow_mut();
        answers.retain(|answer| !is_its_answer(answer));
        answers.push(Answer { quantifier, given, value });
        value
    }
}
