//! The languages that a run is told in. They change nothing that happens.

use std::fmt;

use crate::base::{ENGLISH, Translated, choose_language};
use crate::narrate::{Narrator, as_sentence};
use crate::sim::{Record, Scenario};

#[derive(Clone)]
pub struct Languages {
    pub main: String,
    /// A second language, in which each line is given as well.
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

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        match &self.gloss {
            Some(gloss) if *gloss != self.text => write!(f, " ({gloss})"),
            _ => Ok(()),
        }
    }
}

impl Languages {
    pub fn narrator<'a>(&'a self, scenario: &'a Scenario) -> Narrator<'a> {
        Narrator::new(scenario).speaking(&self.main)
    }

    fn gloss_narrator<'a>(&'a self, scenario: &'a Scenario) -> Option<Narrator<'a>> {
        self.gloss.as_deref().map(|gloss| Narrator::new(scenario).speaking(gloss))
    }

    /// The same, but glossed in English if it has no gloss and is not in English.
    pub fn with_some_gloss(&self) -> Self {
        let is_english = choose_language(&self.main, [ENGLISH].into_iter()).is_some();
        let gloss = self.gloss.clone().or_else(|| (!is_english).then(|| ENGLISH.to_owned()));
        Self { main: self.main.clone(), gloss }
    }

    /// Calls `say` once for each language.
    pub fn phrase(
        &self,
        scenario: &Scenario,
        say: impl Fn(Narrator) -> Option<String>,
    ) -> Option<Phrase> {
        let text = say(self.narrator(scenario))?;
        Some(Phrase { text, gloss: self.gloss_narrator(scenario).and_then(say) })
    }

    /// Picks from a text that the scene gives in several languages.
    pub fn translated(&self, text: &Translated) -> Option<Phrase> {
        let get = |language: &str| text.get(language).map(|text| as_sentence(text));
        Some(Phrase { text: get(&self.main)?, gloss: self.gloss.as_deref().and_then(get) })
    }

    pub fn speech(&self, record: &Record, scenario: &Scenario) -> Vec<Speech> {
        let (narrator, glosser) = (self.narrator(scenario), self.gloss_narrator(scenario));
        let glosses = glosser.map(|glosser| glosser.spoken(record)).unwrap_or_default();
        let line = |(voice, speaker, text): (_, Option<_>, _)| Speech {
            speaker: speaker.map(|agent| narrator.id(agent)),
            name: speaker.map(|agent| as_sentence(&narrator.noun(agent))),
            text,
            gloss: glosses.iter().find(|line| line.0 == voice).map(|line| line.2.clone()),
        };
        narrator.spoken(record).into_iter().map(line).collect()
    }
}
