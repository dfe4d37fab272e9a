//! What a run has made of its residents: their ties, their days and their stories.

use super::{Diagnostic, Diary, Moment, RememberedDeed, Simulation, Tale, Tie};
use crate::inspect;

impl Simulation {
    /// The KB's `story` patterns that have been found since the run was started or resumed. The best
    /// of each pattern comes first, by [`Tale::score`], then the second best of each, up to 20.
    pub fn stories(&self) -> Vec<Tale> {
        self.run.anthology.ranked()
    }

    /// Those that have begun, and could still be finished. The furthest along comes first.
    pub fn unfinished_stories(&self) -> Vec<Tale> {
        self.run.anthology.unfinished(&self.run.town, &self.run.languages)
    }

    /// The ties that one agent holds, or with `None`, that anyone does.
    ///
    /// # Errors
    ///
    /// If there is no such agent.
    pub fn ties(&self, agent: Option<&str>) -> Result<Vec<Tie>, Diagnostic> {
        Ok(inspect::ties(&self.run, agent.map(|agent| self.run.agent(agent)).transpose()?))
    }

    /// The deeds that an agent remembers now. Asking changes nothing.
    ///
    /// # Errors
    ///
    /// If there is no such agent.
    pub fn memories(&self, agent: &str) -> Result<Vec<RememberedDeed>, Diagnostic> {
        Ok(inspect::memories(&self.run, self.run.agent(agent)?))
    }

    /// Runs on to `end`, and gives an account of one resident meanwhile.
    ///
    /// # Errors
    ///
    /// If there is no such agent.
    pub fn diary(&mut self, agent: &str, end: Moment) -> Result<Diary, Diagnostic> {
        let agent = self.run.agent(agent)?;
        Ok(inspect::diary(&mut self.run, agent, end.0))
    }

    pub(crate) fn widest_rumour(&self) -> Option<inspect::Rumour> {
        inspect::widest_rumour(&self.run)
    }

    pub(crate) fn story_names(&self) -> Vec<&str> {
        self.run.town.model.stories.iter().map(|story| &*story.signature.name).collect()
    }
}
