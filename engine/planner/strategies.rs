//! The three searches, and the order in which they are tried.
//!
//! | strategy | applies to | a failure proves that there is no plan |
//! |---|---|---|
//! | `backward` | any aim; it finds most plans, and fastest | only if it passed over nothing |
//! | `propositional` | aims that involve no walks, changing amounts or new things | yes |
//! | `forward` | any aim | yes |
//!
//! No failure proves anything once the budget has run out.

use super::{
    Aim, Budget, Failure, Obstacle, Plan, Situation, Step, Verdict, backward, forward,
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
    let mut failure =
        match strategies.backward(Budget { nodes: everyday_nodes, max_candidates, ..budget }) {
            Ok(plan) => return Ok(strategies.improve(plan, budget)),
            Err(failure) => failure,
        };
    if failure.verdict != Some(Verdict::Impossible) {
        if let Some(conclusion) = propositional::search(situation, aim, budget) {
            return strategies.conclude(conclusion, failure.obstacles);
        }
        if budget.nodes > everyday_nodes {
            // The backward search may never end, so it is capped to leave time for the forward one.
            failure = match strategies.backward(Budget { nodes: Budget::THOROUGH.nodes, ..budget })
            {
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

impl Strategies<'_> {
    fn backward(&mut self, budget: Budget) -> Result<Plan, BackwardFailure> {
        let backward::SearchResult { steps, verdict, may_have_needless_steps, obstacles, nodes } =
            backward::search(self.situation, self.aim, budget);
        self.nodes += nodes;
        let Some(steps) = steps else { return Err(BackwardFailure { verdict, obstacles }) };
        replay::finish(self.situation, self.aim, steps, self.nodes, may_have_needless_steps)
            .ok_or(BackwardFailure { verdict: None, obstacles })
    }

    /// Only the backward search can explain a failure, so the obstacles are its.
    fn conclude(&self, conclusion: Conclusion, obstacles: Vec<Obstacle>) -> Result<Plan, Failure> {
        let nodes = self.nodes + conclusion.nodes;
        let finish = |steps| replay::finish(self.situation, self.aim, steps, nodes, true);
        let plan = conclusion.steps.and_then(|steps| finish(steps).ok_or(Verdict::OutOfBudget));
        plan.map_err(|verdict| Failure { verdict, obstacles, nodes })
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
