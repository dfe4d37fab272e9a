//! Whoever is looking in on a run. Nothing here changes it, so none of it is saved.

use super::Trace;
use crate::model::EntityId;
use crate::planner::Budget;
use crate::sim::deliberation::ShownDecision;

pub struct Observers {
    /// Kept only while a run is replayed to explain it.
    trace: Option<Box<Trace>>,
    /// The agent whose next decision is to be shown.
    awaited: Option<EntityId>,
    shown: Option<ShownDecision>,
    spare_budget: Budget,
}

impl Default for Observers {
    fn default() -> Self {
        Self { trace: None, awaited: None, shown: None, spare_budget: Budget::THOROUGH }
    }
}

impl Observers {
    pub fn start_trace(&mut self, agent: EntityId) {
        self.trace = Some(Trace::new(agent));
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.trace.as_deref()
    }

    pub fn trace_mut(&mut self) -> Option<&mut Trace> {
        self.trace.as_deref_mut()
    }

    pub fn is_traced(&self, agent: EntityId) -> bool {
        self.trace.as_ref().is_some_and(|trace| trace.agent == agent)
    }

    /// Asks to be shown an agent's next decision.
    pub fn await_decision(&mut self, agent: EntityId) {
        (self.awaited, self.shown) = (Some(agent), None);
    }

    pub fn awaits_decision_of(&self, agent: EntityId) -> bool {
        self.awaited == Some(agent)
    }

    pub fn show(&mut self, decision: ShownDecision) {
        (self.awaited, self.shown) = (None, Some(decision));
    }

    /// Stops waiting, and gives the decision if there has been one.
    pub fn take_decision(&mut self) -> Option<ShownDecision> {
        self.awaited = None;
        self.shown.take()
    }

    /// For a decision that is to be shown, if the resident's own budget is not enough.
    pub fn spare_budget(&self) -> Budget {
        self.spare_budget
    }

    pub fn set_spare_budget(&mut self, budget: Budget) {
        self.spare_budget = budget;
    }
}
