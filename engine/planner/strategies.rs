//! The three searches, and the order in which they are tried.
//!
//! | strategy | applies to | a failure proves that there is no plan |
//! |---|---|---|
//! | `backward` | any aim; it finds most plans, and fastest | only if it passed over nothing |
//! | `propositional` | aims that involve no walks, changing amounts or new things | yes |
//! | `forward` | any aim | yes |
//!
//! The backward and forward searches try only the most promising values of a variable. If that fails,
//! they start again with more, until all have been tried.
//!
//! No failure proves anything once the budget has run out.

use super::{
    Aim, Budget, Failure, LeftOut, Obstacle, Plan, Situation, Step, Verdict, backward, forward,
    propositional, replay,
};

/// A backward plan with more steps than this may go back and forth, since it meets wants one by
/// one.
const LONG_PLAN: usize = 12;

/// What a complete search found.
pub struct Conclusion {
    pub steps: Result<Vec<Step>, Verdict>,
    pub nodes: usize,
}

/// Where the backward search ended without a plan.
struct BackwardFailure {
    /// `None` if it passed over something, so that a complete search has to decide.
    verdict: Option<Verdict>,
    obstacles: Vec<Obstacle>,
    hit_candidate_limit: bool,
}

/// One aim, and the nodes that the strategies have spent on it so far.
struct Strategies<'a> {
    situation: Situation<'a>,
    aim: Aim<'a>,
    nodes: usize,
}

/// A plan with none of the steps that norms require.
pub fn plan_ignoring_norms(
    situation: Situation,
    aim: Aim,
    budget: Budget,
) -> Result<Plan, Failure> {
    let mut strategies = Strategies { situation, aim, nodes: 0 };
    let Budget { nodes: everyday_nodes, max_candidates, .. } = Budget::EVERYDAY;
    let everyday = Budget { nodes: everyday_nodes.min(budget.nodes), max_candidates, ..budget };
    let mut failure = match strategies.backward(everyday) {
        Ok(plan) => return Ok(strategies.improve(plan, budget)),
        Err(failure) => failure,
    };
    if failure.verdict != Some(Verdict::Impossible) {
        // The propositional search is complete, but does not know what is near or busy.
        failure = match strategies.widen(everyday, failure) {
            Ok(plan) => return Ok(strategies.improve(plan, budget)),
            Err(failure) => failure,
        };
    }
    if failure.verdict != Some(Verdict::Impossible) {
        if let Some(conclusion) = propositional::search(situation, aim, budget) {
            return strategies.conclude(conclusion, failure.obstacles);
        }
        if budget.nodes > everyday_nodes {
            // The backward search may never end, so it is capped to leave time for the forward one.
            let thorough = Budget { nodes: Budget::THOROUGH.nodes, ..budget };
            let found = strategies.backward(thorough);
            failure = match found.or_else(|failure| strategies.widen(thorough, failure)) {
                Ok(plan) => return Ok(plan),
                Err(failure) => failure,
            };
        }
    }
    let conclusion = match failure.verdict {
        Some(verdict) => Conclusion { steps: Err(verdict), nodes: 0 },
        None => forward::search(situation, aim, budget),
    };
    strategies.conclude(conclusion, failure.obstacles)
}

/// A plan with no step that the agent's norms forbid, and none of those that they require.
pub fn plan_within_norms(situation: Situation, aim: Aim, budget: Budget) -> Conclusion {
    let budget = Budget { nodes: budget.nodes.min(Budget::THOROUGH.nodes), ..budget };
    let found = backward::search_within_norms(situation, aim, budget);
    Conclusion { steps: found.steps.ok_or(Verdict::OutOfBudget), nodes: found.nodes }
}

impl Strategies<'_> {
    fn backward(&mut self, budget: Budget) -> Result<Plan, BackwardFailure> {
        let found = backward::search(self.situation, self.aim, budget);
        self.nodes += found.nodes;
        let backward::SearchResult { steps, verdict, obstacles, hit_candidate_limit, .. } = found;
        let Some(steps) = steps else {
            return Err(BackwardFailure { verdict, obstacles, hit_candidate_limit });
        };
        let trims = found.may_have_needless_steps;
        let plan = replay::finish(self.situation, self.aim, steps, self.nodes, trims)
            .ok_or(BackwardFailure { verdict: None, obstacles, hit_candidate_limit })?;
        Ok(Plan {
            left_out: LeftOut { trimming: plan.left_out.trimming, ..found.left_out },
            ..plan
        })
    }

    /// Makes a failed backward search again with more and more values for each variable, for as long
    /// as some were left out and the budget has nodes.
    fn widen(
        &mut self,
        mut budget: Budget,
        mut failure: BackwardFailure,
    ) -> Result<Plan, BackwardFailure> {
        while failure.hit_candidate_limit
            && self.nodes < budget.nodes
            && !budget.is_cancelled()
            && self.situation.faults.effort().runaway.is_none()
        {
            budget = budget.widened();
            let nodes = budget.nodes - self.nodes;
            let wider = match self.backward(Budget { nodes, ..budget }) {
                Ok(plan) => return Ok(plan),
                Err(wider) => wider,
            };
            let is_cut_short = self.nodes >= budget.nodes;
            failure = if is_cut_short { failure } else { wider };
        }
        Err(failure)
    }

    /// Only the backward search can explain a failure, so the obstacles are its.
    fn conclude(&self, conclusion: Conclusion, obstacles: Vec<Obstacle>) -> Result<Plan, Failure> {
        let nodes = self.nodes + conclusion.nodes;
        let finish = |steps| replay::finish(self.situation, self.aim, steps, nodes, true);
        let plan = conclusion.steps.and_then(|steps| finish(steps).ok_or(Verdict::OutOfBudget));
        plan.map_err(|verdict| Failure { verdict, obstacles, nodes, no_scheme: None })
    }

    /// Gives the propositional search a short try at beating a long backward plan.
    fn improve(&self, plan: Plan, budget: Budget) -> Plan {
        if plan.steps.len() <= LONG_PLAN || !self.aim.steps.is_empty() {
            return plan;
        }
        let budget = Budget { effort: Budget::EVERYDAY.effort, ..budget };
        let Some(conclusion) = propositional::search(self.situation, self.aim, budget) else {
            return plan;
        };
        let nodes = plan.nodes + conclusion.nodes;
        match self.conclude(conclusion, Vec::new()) {
            Ok(rival) if rival.cost < plan.cost => rival,
            _ => Plan { nodes, ..plan },
        }
    }
}
