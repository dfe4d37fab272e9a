//! The languages that a run is told in. They change nothing that happens.

use super::{Diagnostic, Moment, Project, Simulation};
use crate::base::Number;
use crate::model::EntityId;
use crate::narrate::as_sentence;
use crate::run::listed_languages;

impl Project {
    /// The scene's `languages`, the usual one first. Without that key, it is `en`.
    pub fn languages(&self) -> Vec<&str> {
        listed_languages(&self.0)
    }
}

impl Simulation {
    /// Tells the run in another language from now on, and with `gloss`, in a second one beside it.
    /// A line that the KB lacks in either is given in English.
    ///
    /// # Errors
    ///
    /// If the scene does not list such a language, and no line of the KB is in it.
    pub fn set_language(&mut self, language: &str, gloss: Option<&str>) -> Result<(), Diagnostic> {
        self.run.set_languages(language, gloss)
    }

    /// What is not given stays as the scene or the save has it.
    pub(crate) fn override_language(
        &mut self,
        language: Option<&str>,
        gloss: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let earlier = self.run.languages.clone();
        let gloss = gloss.or(earlier.gloss.as_deref().filter(|_| language.is_none()));
        self.set_language(language.unwrap_or(&earlier.main), gloss)
    }

    pub(crate) fn id(&self, thing: EntityId) -> String {
        self.run.narrator().id(thing)
    }

    pub(crate) fn weekday(&self, moment: Moment) -> String {
        as_sentence(&self.run.narrator().translated(moment.weekday()))
    }

    /// For the story, which names only the first who takes offence at one breach.
    pub(crate) fn more_offended(&self, count: u64) -> String {
        self.run.narrator().stock("more_offended", &[Number::whole(count as i64).into()])
    }
}
