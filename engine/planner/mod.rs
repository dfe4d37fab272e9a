//! Beliefs and a goal in; a plan, or the reasons why there is none, out. Pure.
//!
//! The backward search (`backward/`) finds nearly every plan. When it fails in a way that does not
//! prove that there is none, a complete search takes over: `puzzle/` where it can, or else `forward`.
//! Whichever finds a plan, `replay` runs it forward before it is handed out.

mod backward;
mod catalog;
mod customs;
mod forward;
mod hypothesis;
mod outcome;
mod plan;
mod puzzle;
mod relevance;
mod replay;
mod summary;
mod taking;

pub use catalog::Catalog;
pub use plan::{Failure, Flaw, Link, Obstacle, Plan, Step, UnmetNeed, Verdict, Work};
pub use relevance::actions_for;
pub use replay::{check, splice_plan};

use std::sync::atomic::{AtomicBool, Ordering};

use smallvec::SmallVec;

use crate::base::{Time, index_type};
use crate::logic::{Evaluator, Facts};
use crate::model::{
    ActionId, Call, EntityId, Expr, Goal, Model, Need, NormId, Op, Parameter, Slot, Value, Values,
};

index_type!(
    /// Places between which one can simply walk.
    Zone(u32)
);

/// A way that takes an action to cross, and the side from which it is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gate {
    pub way: EntityId,
    pub near: EntityId,
}

/// What a planner needs to know of the map.
pub trait Terrain {
    /// Where someone who goes to a place ends up: in a building with rooms, its first room.
    fn arrival(&self, place: EntityId) -> EntityId;
    fn zone(&self, place: EntityId) -> Option<Zone>;
    /// The gates into `zone`, less any that plainly cannot be reached from `from`.
    fn gates_into(&self, zone: Zone, from: Zone) -> SmallVec<[Gate; 4]>;
}

/// Limits are counts, not times, so that a plan never depends on the machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Nodes for the backward search, and again for the forward one.
    pub nodes: usize,
    /// Facts that the search of a puzzle may look at.
    pub effort: u64,
    /// Further nodes spent on a cheaper plan once there is one.
    pub improvement_nodes: usize,
    /// How many values are considered for one variable.
    pub max_candidates: usize,
    /// Whoever is waiting for the plan raises this to stop the search.
    pub cancel: Option<&'static AtomicBool>,
}

impl Budget {
    /// What a resident spends on one decision.
    pub const EVERYDAY: Budget = Budget {
        nodes: 4_000,
        effort: 1 << 20,
        improvement_nodes: 200,
        max_candidates: 6,
        cancel: None,
    };
    /// For a person who asks for one plan and will wait for it.
    pub const THOROUGH: Budget =
        Budget { nodes: 400_000, effort: 1 << 31, max_candidates: 2_000, ..Self::EVERYDAY };

    /// As much as there is memory for, until `cancel` is raised.
    pub fn until_cancelled(cancel: &'static AtomicBool) -> Self {
        Self { nodes: 8_000_000, effort: u64::MAX, cancel: Some(cancel), ..Self::THOROUGH }
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|own| own.load(Ordering::Relaxed))
    }
}

/// What is to be brought about: the steps in order, and then the wants all at once.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub variables: &'a [Parameter],
    /// The values of the first variables.
    pub given: &'a [Value],
    pub steps: &'a [Call],
    pub wants: &'a [Need],
}

impl<'a> Aim<'a> {
    pub fn of(goal: &'a Goal, given: &'a [Value]) -> Self {
        Self { variables: &goal.variables, given, steps: &goal.steps, wants: &goal.wants }
    }
}

/// Who plans, and from what.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub model: &'a Model,
    pub catalog: &'a Catalog,
    pub terrain: &'a dyn Terrain,
    pub beliefs: &'a dyn Facts,
    pub agent: EntityId,
    pub now: Time,
    /// How far off a venue seems to this agent, in percent of its real distance.
    pub taste: &'a dyn Fn(EntityId) -> i64,
    /// Whether an action with these arguments has lately come to nothing for a reason that no
    /// belief shows, such as a refusal.
    pub is_futile: &'a dyn Fn(ActionId, &[Value]) -> bool,
    /// What norms still require of the agent for things that it has done.
    pub owed: &'a [(NormId, Values)],
    /// Whether the agent has just done what a norm requires before some action.
    pub has_prepared: &'a dyn Fn(NormId, &[Value]) -> bool,
}

impl<'a> Situation<'a> {
    fn over<'f>(&self, facts: &'f dyn Facts) -> Evaluator<'f>
    where
        'a: 'f,
    {
        Evaluator::new(self.model, facts, self.now).seen_by(self.agent)
    }

    /// Whether a need is for someone whom the agent asks to see to: where that other is, and
    /// whatever else a performer could put right unaided.
    pub fn leaves_to_others(&self, work: Work, need: &Expr, args: &[Value]) -> bool {
        let me = Value::from(self.agent);
        let is_other = |slot: Slot| match work {
            _ if args[slot] == me => false,
            Work::Action(id) => self.model[id].roles.iter().any(|role| role.slot == slot),
            Work::Method(..) => slot == 0,
        };
        if need.op == Op::At && need.args[0].slot().is_some_and(is_other) {
            return true;
        }
        args[0] != me
            && need.mentions(0)
            && (0..args.len()).all(|slot| args[slot] != me || !need.mentions(slot))
            && self.catalog.can_achieve(self.model, need, true)
    }
}

pub fn plan(situation: Situation, aim: Aim, budget: Budget) -> Result<Plan, Failure> {
    plan_ignoring_norms(situation, aim, budget)
        .map(|plan| customs::observe(situation, aim, plan, budget))
}

/// A plan with none of the steps that norms require.
pub fn plan_ignoring_norms(
    situation: Situation,
    aim: Aim,
    budget: Budget,
) -> Result<Plan, Failure> {
    let Budget { nodes: usual, max_candidates, .. } = Budget::EVERYDAY;
    let mut nodes = 0;
    let mut back = |budget| {
        let mut own = backward::search(situation, aim, budget);
        nodes += own.nodes;
        let plan = own.steps.take().and_then(|steps| {
            own.verdict = None;
            replay::finish(situation, aim, steps, nodes, own.may_have_waste)
        });
        plan.ok_or(own)
    };
    let mut first = match back(Budget { nodes: usual, max_candidates, ..budget }) {
        Ok(plan) => return Ok(bettered(situation, aim, plan, budget)),
        Err(outcome) => outcome,
    };
    let is_open = first.verdict != Some(Verdict::Impossible);
    let solved = is_open.then(|| puzzle::search(situation, aim, budget)).flatten();
    if is_open && solved.is_none() && budget.nodes > usual {
        // It may never end, so it must leave time for the search that does.
        first = match back(Budget { nodes: Budget::THOROUGH.nodes, ..budget }) {
            Ok(plan) => return Ok(plan),
            Err(outcome) => outcome,
        };
    }
    let (found, spent) = solved.unwrap_or_else(|| match first.verdict {
        Some(verdict) => (Err(verdict), 0),
        None => forward::search(situation, aim, budget),
    });
    let nodes = nodes + spent;
    let finish = |steps| replay::finish(situation, aim, steps, nodes, true);
    let plan = found.and_then(|steps| finish(steps).ok_or(Verdict::OutOfBudget));
    plan.map_err(|verdict| Failure { verdict, obstacles: first.obstacles, nodes })
}

/// The backward search meets wants one by one, so a long plan of its may go back and forth.
fn bettered(situation: Situation, aim: Aim, plan: Plan, budget: Budget) -> Plan {
    const LONG: usize = 12;
    let budget = Budget { effort: Budget::EVERYDAY.effort, ..budget };
    let is_doubtful = plan.steps.len() > LONG && aim.steps.is_empty();
    let Some((found, spent)) =
        is_doubtful.then(|| puzzle::search(situation, aim, budget)).flatten()
    else {
        return plan;
    };
    let nodes = plan.nodes + spent;
    let rival = found.ok().and_then(|steps| replay::finish(situation, aim, steps, nodes, true));
    rival.filter(|own| own.cost < plan.cost).unwrap_or(Plan { nodes, ..plan })
}
