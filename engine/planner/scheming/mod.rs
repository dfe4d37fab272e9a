//! Plans that work through other people, after Ware and Siler's Sabre: an agent may count on another's
//! step only if, by what it thinks that they believe, the step is part of a plan for a goal of theirs.
//!
//! A scheme is a run of *levers*, which the schemer takes to change what someone believes or wants,
//! and of others' *foreseen* steps, with a plain plan at the end. The plain planner finds the way to
//! each lever, each other's plan, and that last one. `search` only decides what to try next.

mod blockers;
mod foreseeing;
mod leverage;
mod levers;
mod outlook;
mod search;
mod writing_up;

pub use leverage::Leverage;

use std::cell::Cell;

use super::hypothesis::Hypothesis;
use super::{Aim, Budget, Failure, Motive, Move, Plan, Situation, Step, Verdict, Work};
use super::{customs, ordering, plan_ignoring_norms};
use crate::model::EntityId;
use blockers::{Blocker, Vetted};

/// What each of the many plain searches inside a scheme may spend.
const INNER: Budget =
    Budget { nodes: 400, effort: 1 << 13, improvement_nodes: 40, ..Budget::EVERYDAY };

/// What an agent brings to scheming.
#[derive(Clone, Copy)]
pub struct Wits<'a> {
    /// How many minds deep it imagines. From 2, it can foresee that another will scheme.
    pub depth: usize,
    /// For all the plain searches together.
    pub nodes: usize,
    /// Whether it has lately waited for this, and so does not count on it again.
    pub has_waited_for: &'a dyn Fn(&Motive) -> bool,
}

impl Wits<'_> {
    /// What a resident may spend on one scheme.
    pub const EVERYDAY_NODES: usize = 20_000;
    /// The same for a goal that is only for the moment.
    pub const FLEETING_NODES: usize = 2_000;
}

/// The work that a scheme has taken so far.
struct Meter {
    spent: Cell<usize>,
    limit: Cell<usize>,
    /// Some bound other than `limit` has left something untried.
    has_cut: Cell<bool>,
    budget: Budget,
}

impl Meter {
    fn new(nodes: usize, budget: Budget) -> Self {
        Self { spent: Cell::new(0), limit: Cell::new(nodes), has_cut: Cell::new(false), budget }
    }

    fn spend(&self, nodes: usize) {
        self.spent.update(|spent| spent + nodes);
    }

    fn note_cut_if(&self, is_cut: bool) {
        self.has_cut.update(|has_cut| has_cut || is_cut);
    }

    fn left(&self) -> usize {
        self.limit.get().saturating_sub(self.spent.get())
    }

    fn is_spent(&self) -> bool {
        self.left() == 0 || self.budget.is_cancelled()
    }

    /// A plain plan that keeps its maker's norms as far as it can.
    fn plan(&self, situation: Situation, aim: Aim) -> Result<Plan, Failure> {
        let budget = Budget { cancel: self.budget.cancel, ..INNER };
        let plan = plan_ignoring_norms(situation, aim, budget);
        let plan = plan.inspect_err(|failure| {
            self.spend(1 + failure.nodes);
            self.note_cut_if(failure.verdict == Verdict::OutOfBudget);
        })?;
        let plan = customs::apply_norms(situation, aim, plan, budget);
        let plan = ordering::avoid_breaches(situation, aim, plan, budget);
        self.spend(1 + plan.nodes);
        Ok(plan)
    }
}

/// A plain plan, if there is one that nobody is expected to refuse and that its maker does not object
/// to. Failing that, a scheme. Failing that too, whatever the plain search came to.
pub fn plan_with_others(
    situation: Situation,
    aim: Aim,
    budget: Budget,
    wits: Wits,
) -> Result<Plan, Failure> {
    go_round(situation, aim, super::plan(situation, aim, budget), budget, wits)
}

/// Only the first of those.
pub fn plan_that_will_do(situation: Situation, aim: Aim, budget: Budget) -> Result<Plan, Failure> {
    let (plain, meter) = (super::plan(situation, aim, budget), Meter::new(budget.nodes, budget));
    match blockers::vet(situation, aim, &plain, &meter) {
        Vetted::WillDo => plain,
        Vetted::Instead(plan) => Ok(plan),
        Vetted::Blocked(_) => plain.and_then(|Plan { nodes, .. }| {
            Err(Failure {
                verdict: Verdict::Impossible,
                obstacles: Vec::new(),
                nodes,
                no_scheme: None,
            })
        }),
    }
}

/// Whether the rest of a scheme would still work, by what its maker now believes.
pub fn still_holds(situation: Situation, moves: &[Move]) -> bool {
    let mut state = Hypothesis::ignoring_offence(situation);
    state.follows_minds = true;
    // What is yet to be made would get another id in this replay.
    let is_of_real_things =
        |step: &&Move| !step.args.iter().filter_map(|arg| arg.entity()).any(EntityId::is_imagined);
    moves.iter().take_while(is_of_real_things).all(|Move { action, args, motive, .. }| {
        let taker = motive.as_ref().and_then(|motive| motive.args[0].entity());
        let step = Step::new(Work::Action(*action), args.clone());
        foreseeing::take_foreseen(&mut state, taker.unwrap_or(situation.agent), &step).is_some()
    })
}

fn go_round(
    situation: Situation,
    aim: Aim,
    mut plain: Result<Plan, Failure>,
    budget: Budget,
    wits: Wits,
) -> Result<Plan, Failure> {
    if wits.nodes == 0 {
        return plain;
    }
    let meter = Meter::new(wits.nodes, budget);
    let inner = Situation { owed: &[], pace: None, ..situation };
    let found = match blockers::vet(situation, aim, &plain, &meter) {
        Vetted::WillDo => return plain,
        Vetted::Instead(plan) => Ok(plan),
        Vetted::Blocked(blockers) => search::search(inner, aim, blockers, wits, &meter),
    };
    let before = plain.as_ref().map_or_else(|failure| failure.nodes, |plan| plan.nodes);
    let nodes = before + meter.spent.get();
    match (found, &mut plain) {
        (Ok(plan), _) => return Ok(Plan { nodes, ..plan }),
        (Err(why), Ok(plan)) => (plan.nodes, plan.left_out.no_scheme) = (nodes, Some(why)),
        (Err(why), Err(failure)) => {
            (failure.nodes, failure.no_scheme) = (nodes, Some(why));
            if meter.is_spent() {
                failure.verdict = Verdict::OutOfBudget;
            }
        }
    }
    plain
}
