//! The language that a run is told in. It changes nothing that happens.

use super::{Diagnostic, Happening, Project, Simulation, unknown};
use crate::base::{ENGLISH, Number, choose_language};
use crate::narrate::Narrator;
use crate::sim::{Record, Scenario};

#[derive(Clone)]
pub(crate) struct Telling {
    pub language: String,
    pub gloss: Option<String>,
}

/// Words in a run's language, and the same in that of its gloss.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phrase {
    /// The words.
    pub text: String,
    /// Their translation, if one was asked for.
    pub gloss: Option<String>,
}

/// A line that someone says aloud.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Speech {
    /// The scene's name for the speaker, unless that is nobody or is not seen.
    pub speaker: Option<String>,
    /// What the story calls the speaker.
    pub name: Option<String>,
    /// The words.
    pub text: String,
    /// Their translation, if one was asked for.
    pub gloss: Option<String>,
}

impl Telling {
    pub fn usual(project: &Project) -> Self {
        Self { language: project.languages()[0].to_owned(), gloss: None }
    }

    pub fn narrators<'a>(&'a self, scenario: &'a Scenario) -> (Narrator<'a>, Option<Narrator<'a>>) {
        let speaking = |language| Narrator::new(scenario).speaking(language);
        (speaking(&self.language), self.gloss.as_deref().map(speaking))
    }

    pub fn phrase(
        &self,
        scenario: &Scenario,
        say: impl Fn(Narrator) -> Option<String>,
    ) -> Option<Phrase> {
        let (narrator, glosser) = self.narrators(scenario);
        Some(Phrase { text: say(narrator)?, gloss: glosser.and_then(say) })
    }

    pub fn speech(&self, record: &Record, scenario: &Scenario) -> Vec<Speech> {
        let (narrator, glosser) = self.narrators(scenario);
        let glosses = glosser.map(|glosser| glosser.spoken(record)).unwrap_or_default();
        let line = |(voice, speaker, text): (_, Option<_>, _)| Speech {
            speaker: speaker.map(|agent| narrator.id(agent)),
            name: speaker.map(|agent| crate::narrate::finished(&narrator.noun(agent))),
            text,
            gloss: glosses.iter().find(|line| line.0 == voice).map(|line| line.2.clone()),
        };
        narrator.spoken(record).into_iter().map(line).collect()
    }
}

impl Project {
    /// The scene's `languages`, the usual one first. Without that key, it is `en`.
    pub fn languages(&self) -> Vec<&str> {
        let listed: Vec<&str> =
            self.0.blueprint.languages.iter().map(|language| &*language.text).collect();
        if listed.is_empty() { vec![ENGLISH] } else { listed }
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
        let written = self
            .town
            .model
            .wordings()
            .flat_map(|wording| &wording.lines)
            .map(|line| &*line.language);
        let known: Vec<&str> = written.chain(self.project.languages()).collect();
        let is_strange = |tag: &&str| choose_language(tag, known.iter().copied()).is_none();
        if let Some(strange) = std::iter::once(language).chain(gloss).find(is_strange) {
            return Err(unknown("language", strange, known, "write lines in it"));
        }
        self.telling = Telling { language: language.to_owned(), gloss: gloss.map(str::to_owned) };
        self.journal.iter_mut().for_each(|journal| journal.telling = self.telling.clone());
        Ok(())
    }

    /// What is not given stays as the scene or the save has it.
    pub(crate) fn override_language(
        &mut self,
        language: Option<&str>,
        gloss: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let earlier = self.telling.clone();
        let gloss = gloss.or(earlier.gloss.as_deref().filter(|_| language.is_none()));
        self.set_language(language.unwrap_or(&earlier.language), gloss)
    }

    pub(super) fn narrator(&self) -> Narrator<'_> {
        self.telling.narrators(&self.town.scenario).0
    }

    pub(crate) fn id(&self, thing: crate::model::EntityId) -> String {
        self.narrator().id(thing)
    }

    pub(super) fn word(&self, record: &Record) -> Happening {
        Happening::new(record, &self.town.scenario, &self.telling)
    }

    pub(crate) fn weekday(&self, moment: super::Moment) -> String {
        crate::narrate::finished(&self.narrator().translated(moment.weekday()))
    }

    /// For the story, which names only the first who takes offence at one breach.
    pub(crate) fn more_offended(&self, count: u64) -> String {
        self.narrator().stock("more_offended", &[Number::whole(count as i64).into()])
    }
}
