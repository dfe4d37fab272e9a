//! Decisions that someone has asked to see, whether an agent made them or only would.

use super::View;
use super::scheming::plan_with_others;
use crate::base::Time;
use crate::model::*;
use crate::planner::{Aim, Budget, Failure, Obstacle, Plan, UnmetNeed, Verdict, Wits};
use crate::sim::mind::{Mind, Rebuff};
use crate::sim::parts::Reason;

pub struct ShownDecision {
    pub time: Time,
    pub goal: GoalId,
    pub given: Values,
    /// `None` if the goal seeks a venue and none is open.
    pub outcome: Option<Result<Plan, Failure>>,
    /// For each obstacle, each link of its chain.
    pub reasons: Vec<Vec<Reason>>,
    /// The resident itself gave up sooner than the search that this comes from.
    pub beyond_everyday: bool,
    pub rebuffs: Vec<Rebuff>,
}

/// A search from which the agent learns nothing.
pub fn search(
    view: &View,
    mind: &Mind,
    (goal, given): (GoalId, &[Value]),
    budget: Budget,
) -> Result<Plan, Failure> {
    let aim = Aim::of(&view.model[goal], given);
    let budget = (budget, budget.nodes.max(Wits::EVERYDAY_NODES));
    view.with_situation(mind, |situation| plan_with_others(situation, mind, aim, budget))
}

/// If the agent's own search ran out of budget, it is made again with `spare_budget`.
pub fn show_decision(
    view: &View,
    mind: &Mind,
    (goal, given): (GoalId, &[Value]),
    mut outcome: Option<Result<Plan, Failure>>,
    spare_budget: Budget,
) -> ShownDecision {
    let beyond_everyday =
        matches!(outcome, Some(Err(Failure { verdict: Verdict::OutOfBudget, .. })));
    if beyond_everyday {
        outcome = Some(search(view, mind, (goal, given), spare_budget));
    }
    let beliefs = view.present().beliefs(mind);
    let reason =
        |unmet: &UnmetNeed| Reason::new(beliefs.evaluator(), &unmet.need, unmet.bindings.clone());
    let chain = |obstacle: &Obstacle| obstacle.chain.iter().map(reason).collect();
    let reasons = match &outcome {
        Some(Err(failure)) => failure.obstacles.iter().map(chain).collect(),
        Some(Ok(_)) | None => Vec::new(),
    };
    ShownDecision {
        time: view.now,
        goal,
        given: Values::from_slice(given),
        outcome,
        reasons,
        beyond_everyday,
        rebuffs: mind.agenda.rebuffs(view.now).collect(),
    }
}
