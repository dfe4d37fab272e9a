//! Turns beliefs and a goal into a plan, or into the reasons why there is none. It keeps no state.
//!
//! `strategies` chooses among the three searches: `backward`, `propositional` and `forward`.
//! Whichever finds the steps, `replay` checks them, and `customs` adds those that norms require.
//! If a step is still forbidden, `ordering` looks for a plan in which it is not. Where that gives an
//! agent who imagines minds nothing that will do, `scheming` looks for a way through others.

mod amounts;
mod backward;
mod catalog;
mod customs;
mod dependency;
mod explaining;
mod fingerprint;
mod focus;
mod forward;
mod hypothesis;
mod ordering;
mod outcome;
mod plan;
mod propositional;
mod relevance;
mod replay;
mod scheme;
mod scheming;
mod stakes;
mod strategies;
mod summary;
mod supposing;
mod taking;
#[cfg(test)]
mod tests;
mod timing;
mod trespass;

pub use catalog::Catalog;
pub use customs::Owed;
pub use plan::{
    Failure, Flaw, LeftOut, Link, Obstacle, Plan, Snag, Step, UnmetNeed, Verdict, Work,
};
pub use relevance::actions_for;
pub use replay::{breaks_a_norm, check, cost_of, splice_plan};
pub use scheme::{Awaited, Motive, Move, NoScheme, Scheme};
pub use scheming::{Wits, plan_that_will_do, plan_with_others, still_holds};
pub use strategies::plan_ignoring_norms;
pub use supposing::would_meet_a_want;
pub use timing::{
    Departure, Pace, after_walk_to, ample_time_for, arrival, departure, rough_walking_time,
};

use std::sync::atomic::{AtomicBool, Ordering};

use smallvec::SmallVec;

use crate::base::{Millis, Number, Point, Time, index_type};
use crate::logic::{Evaluator, Facts, FaultLog};
use crate::model::{
    ActionId, Call, EntityId, Expr, Goal, KindRange, Model, Need, NormId, Op, Parameter, Slot,
    Task, Value,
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
    /// Each step from one place into another on the best walk between two places, or points on the
    /// street, if such a step adds `toll` millimetres.
    fn passings(
        &self,
        ends: [(EntityId, Option<Point>); 2],
        toll: &dyn Fn([EntityId; 2]) -> i64,
        faults: &FaultLog,
    ) -> Vec<[EntityId; 2]>;
}

/// Limits are counts, not times, so that a plan never depends on the machine.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Nodes for the backward search, and again for the forward one.
    pub nodes: usize,
    /// Facts that the propositional search may look at.
    pub effort: u64,
    /// Further nodes spent on a cheaper plan once there is one.
    pub improvement_nodes: usize,
    /// How many values are tried for one variable. If those fail, the search is made again with more.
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

    /// The same, with many more values for each variable.
    fn widened(self) -> Self {
        Self { max_candidates: self.max_candidates.saturating_mul(8), ..self }
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed))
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

/// The step for which someone or something is wanted.
#[derive(Clone, Copy)]
pub struct Demand<'a> {
    pub action: ActionId,
    pub args: &'a [Value],
    /// It is to be taken where the agent now stands.
    pub is_here: bool,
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
    /// With it, a need on the clock must also hold when the plan gets to its step.
    pub pace: Option<&'a Pace<'a>>,
    /// How far off a venue seems to this agent, in percent of its real distance.
    pub taste: &'a dyn Fn(EntityId) -> i64,
    /// Whether an action with these arguments has lately failed for a reason that no belief shows,
    /// such as a refusal.
    pub is_futile: &'a dyn Fn(ActionId, &[Value]) -> bool,
    /// How long the agent expects to wait for someone or something: for a step, or else for any use.
    pub wait_for: &'a dyn Fn(EntityId, Option<Demand>) -> Millis,
    /// Where there are more things of some kinds than a number, about that many of them: the nearest,
    /// and an even draw from the rest.
    pub sample: &'a dyn Fn(KindRange, usize) -> Option<Vec<EntityId>>,
    /// Someone who is too far off to be asked to come, so that the agent has to go to them.
    pub goes_to: Option<EntityId>,
    /// What the aim is worth. A plan that gives this much offence is of no use, however quick.
    pub worth: Number,
    /// What norms still require of the agent for things that it has done.
    pub owed: &'a [Owed],
    /// Whether the agent has just done what a norm requires before some action.
    pub has_prepared: &'a dyn Fn(NormId, &[Value]) -> bool,
    /// Where sums that cannot be done are noted.
    pub faults: &'a FaultLog,
}

impl<'a> Situation<'a> {
    pub fn evaluator_over<'f>(&self, facts: &'f dyn Facts) -> Evaluator<'f>
    where
        'a: 'f,
    {
        Evaluator::new(self.model, facts, self.now).seen_by(self.agent).reporting_to(self.faults)
    }

    /// Of equal actions or events, the agent takes the one for which this is lowest.
    fn lot_of(&self, task: Task) -> u64 {
        let name = &self.model.signature(task).name;
        self.evaluator_over(self.beliefs).tie_break_rule(self.agent, name, &[])
    }

    /// Whether the agent leaves a need to someone else who takes part. That covers where the other
    /// is, and any need of another performer that does not mention the agent and can be achieved.
    pub fn leaves_to_others(&self, work: Work, need: &Expr, args: &[Value]) -> bool {
        let me = Value::from(self.agent);
        let is_other = |slot: Slot| match work {
            _ if args[slot] == me => false,
            Work::Action(id) => self.model[id].roles.iter().any(|role| role.slot == slot),
            Work::Method(..) => slot == 0,
        };
        if need.op == Op::At && need.args[0].slot().is_some_and(is_other) {
            let [who, target] = [0, 1].map(|side| need.args[side].slot().map(|slot| args[slot]));
            return (who, target) != (Some(self.goes_to.into()), Some(me));
        }
        args[0] != me
            && need.mentions(0)
            && (0..args.len()).all(|slot| args[slot] != me || !need.mentions(slot))
            && self.catalog.can_achieve(self.model, need, true)
    }
}

pub fn plan(situation: Situation, aim: Aim, budget: Budget) -> Result<Plan, Failure> {
    let plan = plan_ignoring_norms(situation, aim, budget)
        .map_err(|failure| explaining::put_lasting_obstacle_first(situation, aim, failure))?;
    let plan = customs::apply_norms(situation, aim, plan, budget);
    Ok(ordering::avoid_breaches(situation, aim, plan, budget))
}
