//! Decisions that someone has asked to see, whether an agent made them or only would.

use crate::base::Time;
use crate::model::*;
use crate::planner::{self, Aim, Budget, Failure, Plan, Situation, Verdict};
use crate::sim::mind::{Mind, Purpose};
use crate::sim::{Reason, Town};

/// One decision, kept for someone who asked to see it.
pub struct Deliberation {
    pub time: Time,
    pub goal: GoalId,
    pub given: Values,
    /// `None` if the goal seeks a venue and none is open.
    pub outcome: Option<Result<Plan, Failure>>,
    /// For each obstacle, each link of its chain.
    pub reasons: Vec<Vec<Reason>>,
    /// The resident itself gave up sooner than the search that this comes from.
    pub beyond_everyday: bool,
    /// What the agent will not try with whom, and until when.
    pub rebuffs: Vec<(ActionId, EntityId, Time)>,
}

impl Town {
    pub(super) fn deliberation(
        &self,
        mind: &Mind,
        goal: GoalId,
        given: &[Value],
        mut outcome: Option<Result<Plan, Failure>>,
    ) -> Deliberation {
        let outlook = self.outlook(mind);
        let beyond_everyday =
            matches!(outcome, Some(Err(Failure { verdict: Verdict::OutOfBudget, .. })));
        if beyond_everyday {
            let search = |situation: Situation| {
                planner::plan(situation, Aim::of(&self.model[goal], given), self.spare_budget)
            };
            outcome = Some(self.with_situation(mind, &outlook, search));
        }
        let obstacles = outcome
            .iter()
            .filter_map(|outcome| outcome.as_ref().err())
            .flat_map(|failure| &failure.obstacles);
        let reason = |unmet: &planner::UnmetNeed| {
            Reason::new(outlook.evaluator(), &unmet.need, unmet.bindings.clone())
        };
        let reasons =
            obstacles.map(|obstacle| obstacle.chain.iter().map(reason).collect()).collect();
        Deliberation {
            time: self.now,
            goal,
            given: Values::from_slice(given),
            outcome,
            reasons,
            rebuffs: mind.rebuffs.iter().copied().filter(|rebuff| rebuff.2 > self.now).collect(),
            beyond_everyday,
        }
    }

    /// What an agent would plan for a goal now, whether or not the goal has arisen.
    pub fn suppose(&mut self, goal: GoalId, args: Values) -> Option<Deliberation> {
        let (agent, now) = (args.first()?.entity()?, self.now);
        let job = self.mind_mut(agent)?.add(Purpose::Goal(goal), args.clone(), now).job;
        let weighed = self.weigh(job).ok();
        self.remove_entry(job);
        let given: Values = args
            .into_iter()
            .chain(weighed.and_then(|weighed| weighed.venue).map(Value::from))
            .collect();
        let outcome = weighed.and_then(|_| self.search(goal, &given));
        Some(self.deliberation(self.mind(agent)?, goal, &given, outcome))
    }

    /// An everyday search that leaves no trace.
    pub fn search(&self, goal: GoalId, given: &[Value]) -> Option<Result<Plan, Failure>> {
        let (mind, aim) = (self.mind(given.first()?.entity()?)?, Aim::of(&self.model[goal], given));
        let search = |situation: Situation| planner::plan(situation, aim, Budget::EVERYDAY);
        Some(self.with_situation(mind, &self.outlook(mind), search))
    }
}
