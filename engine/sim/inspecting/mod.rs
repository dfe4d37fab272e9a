//! Questions about a town, for whoever shows, explains or tests it.

mod ascribing;
mod audit;
mod gathering;
mod performing;
mod queue;

pub use ascribing::Ascribed;
pub use gathering::Company;
pub use performing::Performance;
pub use queue::{EntryState, EntryView};

use crate::base::{Point, Problem};
use crate::logic::{Bindings, Evaluator, Fact};
use crate::model::*;
use crate::planner::{Budget, Failure, Plan};
use crate::sim::deliberation::{self, ShownDecision, View};
use crate::sim::mind::{Knowledge, Purpose};
use crate::sim::parts::runaway;
use crate::sim::policy::Raiser;
use crate::sim::town::Town;
use crate::sim::turn::weigh;

impl Town {
    /// The stories that have begun, and could still be finished.
    pub fn open_plots(&self) -> impl Iterator<Item = &super::parts::Plot> {
        self.plots.all().filter(|plot| {
            plot.is_open(&self.model, self.now)
                && !self.plots.is_spoilt(&self.model, plot, u64::MAX)
        })
    }

    /// Runs `read` over the truth, in which `believes` looks into real minds.
    pub fn with_truth<T>(&self, read: impl FnOnce(Evaluator) -> T) -> T {
        self.view().with_truth(read)
    }

    /// The same, with every layer to be read. It is an error if a search runs away.
    pub fn question<T>(&self, read: impl FnOnce(Evaluator) -> T) -> Result<T, Problem> {
        let faults = &self.problems.log_for_question();
        let view = View { faults, ..self.view() };
        let answer = view.with_truth(|truth| read(Evaluator { reads_all_layers: true, ..truth }));
        faults.effort().runaway.map_or(Ok(answer), |site| Err(runaway(&self.model, site, self.now)))
    }

    pub fn is_so(&self, condition: &Expr) -> bool {
        self.with_truth(|truth| truth.holds(condition, &mut Bindings::new()))
    }

    /// Reflexes first, then by turn, then by state and age.
    pub fn queue(&self, agent: EntityId) -> Vec<EntryView<'_>> {
        self.minds.get(agent).map(|mind| queue::entries(&self.view(), mind)).unwrap_or_default()
    }

    /// Reflexes first, and then by turn.
    pub fn performances(&self, agent: EntityId) -> performing::Performances<'_> {
        self.minds
            .get(agent)
            .map(|mind| performing::performances(&self.model, mind))
            .unwrap_or_default()
    }

    /// The action of an agent's first entry, running or awaited.
    pub fn doing(&self, agent: EntityId) -> Option<ActionId> {
        self.minds.doing(agent)
    }

    /// What an agent remembers, oldest first.
    pub fn memories(&self, agent: EntityId) -> Vec<(&Fact, Knowledge)> {
        let Some(memory) = self.minds.get(agent).map(|mind| &mind.beliefs) else {
            return Vec::new();
        };
        let known = |(fact, _)| Some((fact, *memory.recall(fact, self.now)?));
        memory.facts(self.now).filter_map(known).collect()
    }

    /// What an agent thinks that others believe, the latest matters first.
    pub fn ascribed(&self, agent: EntityId) -> Vec<Ascribed> {
        let ascribed = |mind| ascribing::ascribed(self.present(), mind, &self.minds);
        self.minds.get(agent).map(ascribed).unwrap_or_default()
    }

    /// The hooks whose text could raise the goal or reflex of some name.
    pub fn raisers(&self, rule: &str) -> Vec<Raiser> {
        self.policy.raisers(rule)
    }

    /// Whether an agent has yet to take the step that a norm requires of it.
    pub fn owes(&self, agent: EntityId, norm: NormId) -> bool {
        let mut debts = self.minds.get(agent).into_iter().flat_map(|mind| mind.obligations.debts());
        debts.any(|debt| debt.norm == norm)
    }

    pub fn in_the_air(&self) -> impl Iterator<Item = (EntityId, Point)> {
        self.missiles.in_the_air(&self.world).map(|(thing, flight)| (thing, flight.point(self.now)))
    }

    /// One line for each invariant that is broken.
    pub fn audit(&self) -> Vec<String> {
        audit::broken_invariants(&self.view())
    }

    /// An everyday search from which the agent learns nothing.
    pub fn search(&self, goal: GoalId, given: &[Value]) -> Option<Result<Plan, Failure>> {
        let mind = self.minds.get(given.first()?.entity()?)?;
        Some(deliberation::search(&self.view(), mind, (goal, given), Budget::EVERYDAY))
    }

    /// What an agent would plan for a goal now, whether or not the goal has arisen.
    pub fn suppose(&mut self, goal: GoalId, args: Values) -> Option<ShownDecision> {
        let agent = args.first()?.entity()?;
        // Scripts weigh a goal as one that the agent has, so it is in the agenda for that long.
        let id =
            self.minds.get_mut(agent)?.agenda.add(Purpose::Goal(goal), args.clone(), self.now).id;
        let weighed = weigh(self, id).ok();
        self.minds.remove_entry(id);
        let venue = weighed.and_then(|weighed| weighed.venue);
        let given: Values = args.into_iter().chain(venue.map(Value::from)).collect();
        let outcome = weighed.and_then(|_| self.search(goal, &given));
        let (mind, budget) = (self.minds.get(agent)?, self.observers.spare_budget());
        Some(deliberation::show_decision(&self.view(), mind, (goal, &given), outcome, budget))
    }

    /// Adds to the trace why each goal that its agent could have, and does not, has not arisen.
    pub fn note_dormant_goals(&mut self, agent: EntityId) {
        self.trace(|tracer| tracer.note_dormant_goals(agent));
    }
}
