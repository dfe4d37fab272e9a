//! The languages that a run is told in. They change nothing that happens.

use std::fmt;

use crate::base::{ENGLISH, Translated, capitalised_in, covers};
use crate::model::EntityId;
use crate::narrate::{Narrator, Utterance, as_sentence};
use crate::sim::{Record, Scenario};

#[derive(Clone, Default)]
pub struct Languages {
    pub main: String,
    /// A second language, in which each line is given as well.
    pub gloss: Option<String>,
    /// What everyone speaks. Otherwise the scene's `speakers` say, and the rest speak `main`.
    pub speech: Option<String>,
    /// Whose names may be used, if it is told to a player among strangers.
    pub acquaintances: Option<Vec<EntityId>>,
}

/// Words in a run's language, and the same in that of its gloss.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Phrase {
    /// The words.
    pub text: String,
    /// Their translation, if one was asked for.
    pub gloss: Option<String>,
}

/// A line that someone says aloud.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    /// The language of the words, if it is not that of the narration.
    pub language: Option<String>,
    /// The paths of its pictures and recordings.
    pub media: Vec<String>,
}

impl Phrase {
    /// Words are never glossed with themselves.
    pub(crate) fn new(text: String, gloss: Option<String>) -> Self {
        Self { gloss: gloss.filter(|gloss| *gloss != text), text }
    }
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
        Narrator::new(scenario).speaking(&self.main).knowing(self.acquaintances.as_deref())
    }

    fn glosser<'a>(&'a self, scenario: &'a Scenario, of: &'a str) -> Option<Narrator<'a>> {
        Some(self.narrator(scenario).speaking(self.gloss.as_deref()?).glossing(of))
    }

    /// Whether anyone speaks a language other than the narration's.
    pub fn is_mixed(&self, scenario: &Scenario) -> bool {
        self.speech.as_ref().map_or(!scenario.speakers.is_empty(), |speech| *speech != self.main)
    }

    /// The same, with a gloss in the learner's language if none was asked for. That is the
    /// narration's if people speak another, and otherwise English.
    pub fn with_some_gloss(&self, scenario: &Scenario) -> Self {
        let learners = if self.is_mixed(scenario) { &self.main } else { ENGLISH };
        let gloss = self.gloss.clone().unwrap_or_else(|| learners.to_owned());
        Self { gloss: Some(gloss), ..self.clone() }
    }

    /// Whether some line could have a gloss that differs from it.
    pub fn has_gloss(&self, scenario: &Scenario) -> bool {
        let differs = |gloss: &str| !covers(gloss, &self.main);
        self.gloss.as_deref().is_some_and(|gloss| differs(gloss) || self.is_mixed(scenario))
    }

    /// Calls `say` once for each language.
    pub fn phrase(
        &self,
        scenario: &Scenario,
        say: impl Fn(Narrator) -> Option<String>,
    ) -> Option<Phrase> {
        let text = say(self.narrator(scenario))?;
        Some(Phrase::new(text, self.glosser(scenario, &self.main).and_then(say)))
    }

    /// Picks from a text that the scene gives in several languages.
    pub fn translated(&self, text: &Translated) -> Option<Phrase> {
        let get = |language: &str| {
            let casing = if text.exactly(language).is_some() { language } else { ENGLISH };
            text.get(language).map(|text| as_sentence(&capitalised_in(casing, text)))
        };
        Some(Phrase::new(get(&self.main)?, self.gloss.as_deref().and_then(get)))
    }

    /// Each line that is spoken in a happening, with its speaker.
    pub fn spoken(&self, record: &Record, scenario: &Scenario) -> Vec<(Option<EntityId>, Speech)> {
        let narrator = self.narrator(scenario);
        let line = |(voice, speaker): (_, Option<EntityId>)| {
            let usual =
                speaker.and_then(|agent| scenario.speakers.get(&scenario.world.model, agent));
            let tongue = self.speech.as_ref().or(usual).unwrap_or(&self.main);
            let Utterance { text, language } =
                narrator.speaking(tongue).utterance(record, voice)?;
            let gloss =
                self.glosser(scenario, tongue).and_then(|glosser| glosser.utterance(record, voice));
            let Phrase { text, gloss } = Phrase::new(text, gloss.map(|gloss| gloss.text));
            let speech = Speech {
                speaker: speaker.map(|agent| narrator.id(agent)),
                name: speaker.map(|agent| as_sentence(&narrator.noun(agent))),
                text,
                gloss,
                language: Some(language).filter(|language| *language != self.main),
                media: narrator.speaking(tongue).media_of(record, voice),
            };
            Some((speaker, speech))
        };
        narrator.voices(record).into_iter().filter_map(line).collect()
    }

    pub fn speech(&self, record: &Record, scenario: &Scenario) -> Vec<Speech> {
        self.spoken(record, scenario).into_iter().map(|(_, line)| line).collect()
    }

    /// A line between its own language's quotation marks.
    pub fn quoted(&self, line: &Speech, scenario: &Scenario) -> String {
        let language = line.language.as_ref().unwrap_or(&self.main);
        self.narrator(scenario).speaking(language).quoted(&line.text)
    }

    /// The same after its speaker's name, if that is known.
    pub fn attributed(&self, line: &Speech, scenario: &Scenario) -> String {
        let quoted = self.quoted(line, scenario);
        match &line.name {
            Some(name) => {
                self.narrator(scenario).stock("labelled", &[name.as_str().into(), quoted.into()])
            }
            None => quoted,
        }
    }

    /// A sentence and what is said with it. The speaker is named only if there is no sentence.
    pub fn in_one_line(
        &self,
        told: Option<Phrase>,
        speech: &[Speech],
        scenario: &Scenario,
    ) -> Phrase {
        let said = speech.iter().enumerate().map(|(position, line)| match (&told, position) {
            (Some(_), 0) => self.quoted(line, scenario),
            _ => self.attributed(line, scenario),
        });
        let texts: Vec<String> = told.iter().map(|told| told.text.clone()).chain(said).collect();
        let glosser = self.glosser(scenario, &self.main);
        let said = speech.iter().filter_map(|line| Some(glosser?.quoted(line.gloss.as_ref()?)));
        let glosses: Vec<String> =
            told.iter().filter_map(|told| told.gloss.clone()).chain(said).collect();
        Phrase::new(texts.join(" "), (!glosses.is_empty()).then(|| glosses.join(" ")))
    }
}
