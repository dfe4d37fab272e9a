//! The languages that a run is told in. They change nothing that happens.

use super::{Diagnostic, Interface, Moment, Project, Simulation, Speech};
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
        let speech = self.run.languages.speech.clone();
        self.run.set_languages(language, gloss, speech.as_deref())
    }

    /// Has everyone speak one language from now on, whatever the narration is in. With `None`, the
    /// scene's `speakers` have their own again, and the rest that of the narration.
    ///
    /// # Errors
    ///
    /// As for [`Self::set_language`].
    pub fn set_speech(&mut self, language: Option<&str>) -> Result<(), Diagnostic> {
        let earlier = self.run.languages.clone();
        self.run.set_languages(&earlier.main, earlier.gloss.as_deref(), language)
    }

    pub(crate) fn interface(&self) -> Interface<'_> {
        self.run.languages.interface(&self.run.town.scenario)
    }

    pub(crate) fn speech_language(&self) -> Option<&str> {
        self.run.languages.speech.as_deref()
    }

    /// Of the narration, the gloss, and the engine's own words.
    pub(crate) fn language_tags(&self) -> (&str, Option<&str>, String) {
        let languages = &self.run.languages;
        (
            &languages.main,
            languages.gloss.as_deref(),
            self.interface().narrator().language().to_owned(),
        )
    }

    /// A line in its language's quotation marks.
    #[cfg(feature = "show")]
    pub(crate) fn quoted(&self, line: &Speech) -> String {
        self.run.languages.quoted(line, &self.run.town.scenario)
    }

    /// The same after its speaker's name.
    pub(crate) fn attributed(&self, line: &Speech) -> String {
        self.run.languages.attributed(line, &self.run.town.scenario)
    }

    /// What is not given stays as the scene or the save has it.
    pub(crate) fn override_language(
        &mut self,
        language: Option<&str>,
        gloss: Option<&str>,
        speech: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let earlier = self.run.languages.clone();
        let gloss = gloss.or(earlier.gloss.as_deref().filter(|_| language.is_none()));
        let speech = speech.or(earlier.speech.as_deref().filter(|_| language.is_none()));
        self.run.set_languages(language.unwrap_or(&earlier.main), gloss, speech)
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
