//! Questions about a run as it stands.

use std::sync::atomic::AtomicBool;
use std::sync::{MutexGuard, PoisonError};

use super::{
    Ascription, Belief, Decision, Diagnostic, Entry, Frame, Furniture, Layer, Map, Simulation, Term,
};
use crate::inspect::{self, Stay};
use crate::model::EntityId;
use crate::narrate::Narrator;
use crate::stage::Floors;

impl Simulation {
    /// The streets and places.
    pub fn map(&self) -> Map {
        inspect::map(&self.run)
    }

    /// Where everyone is now. Asking changes nothing.
    pub fn frame(&self) -> Frame {
        inspect::frame(&self.run, &mut self.floors())
    }

    /// What stands in a place now, with its spots. A building's is in its rooms, if it has any.
    ///
    /// # Errors
    ///
    /// If there is no such place.
    pub fn furniture(&self, place: &str) -> Result<Vec<Furniture>, Diagnostic> {
        Ok(inspect::furniture(&self.run, &mut self.floors(), self.run.place(place)?))
    }

    pub(super) fn floors(&self) -> MutexGuard<'_, Floors> {
        let mut floors = self.floors.lock().unwrap_or_else(PoisonError::into_inner);
        floors.prepare(&self.run.town);
        floors
    }

    /// An agent's queue now, with what comes first at the front. Asking changes nothing.
    ///
    /// # Errors
    ///
    /// If there is no such agent.
    pub fn queue(&self, agent: &str) -> Result<Vec<Entry>, Diagnostic> {
        Ok(inspect::queue(&self.run, self.run.agent(agent)?))
    }

    /// What an agent remembers now, in the order in which it learnt it. Asking changes nothing.
    ///
    /// # Errors
    ///
    /// If there is no such agent.
    pub fn beliefs(&self, agent: &str) -> Result<Vec<Belief>, Diagnostic> {
        Ok(inspect::beliefs(&self.run, self.run.agent(agent)?))
    }

    /// What an agent thinks now that others believe, the latest matters first. It is empty unless the
    /// agent's kind `imagines minds`. Asking changes nothing.
    ///
    /// # Errors
    ///
    /// If there is no such agent.
    pub fn ascriptions(&self, agent: &str) -> Result<Vec<Ascription>, Diagnostic> {
        Ok(inspect::ascriptions(&self.run, self.run.agent(agent)?))
    }

    /// Runs on until an agent next plans, and gives that decision. What happens on the way is not
    /// told. With no agent, it is the one to whom the timeline next gives a goal at this instant,
    /// or else the scene's first.
    ///
    /// # Errors
    ///
    /// If there is no such agent, or it plans nothing for a week.
    pub fn next_decision(&mut self, agent: Option<&str>) -> Result<Decision, Diagnostic> {
        inspect::next_decision(&mut self.run, agent)
    }

    /// What an agent would plan for a goal now, whether or not the goal has arisen. The goal's
    /// other parameters are the first distinct things that its `when` allows, unless they are
    /// written out, as in `lend(ann, atlas, ben)`.
    ///
    /// # Errors
    ///
    /// If there is no such agent or goal, or the goal is not one for that agent.
    pub fn suppose(&mut self, agent: Option<&str>, goal: &str) -> Result<Decision, Diagnostic> {
        inspect::suppose(&mut self.run, agent, goal)
    }

    /// One whole search of the first agent's for each call, which gives the length of its plan.
    /// It is for benchmarks, and no part of the API.
    #[doc(hidden)]
    pub fn bare_planner(&self, goal: &str) -> Result<impl Fn() -> usize, Diagnostic> {
        inspect::bare_planner(&self.run, goal)
    }

    /// Lets the search for a decision go on until the alarm is raised, and no longer.
    pub(crate) fn search_until(&mut self, alarm: &'static AtomicBool) {
        inspect::search_until(&mut self.run, alarm);
    }

    /// With no name, the one that [`Self::next_decision`] takes.
    pub(crate) fn agent(&self, name: Option<&str>) -> Result<EntityId, Diagnostic> {
        self.run.agent_or_usual(name)
    }

    /// Checks a name that a user gave for an agent.
    pub(crate) fn agent_id(&self, name: &str) -> Result<String, Diagnostic> {
        Ok(Narrator::new(&self.run.town.scenario).id(self.run.agent(name)?))
    }

    #[cfg(feature = "page")]
    pub(crate) fn surmises(&self, agent: EntityId) -> Vec<inspect::Surmise> {
        inspect::surmises(&self.run, agent)
    }

    /// In order of precedence.
    pub(crate) fn groups(&self) -> Vec<Term> {
        inspect::groups(&self.run)
    }

    pub(crate) fn layers(&self) -> Vec<Layer> {
        inspect::layers(&self.run)
    }

    pub(crate) fn census(&self) -> impl Iterator<Item = Vec<usize>> {
        inspect::census(&self.run)
    }

    /// Visits all the stays since this was last called, and must be called again by `next`.
    pub(crate) fn take_stays(&mut self, next: super::Moment, visit: impl FnMut(Stay)) {
        inspect::take_stays(&mut self.run, next.0, visit);
    }
}
