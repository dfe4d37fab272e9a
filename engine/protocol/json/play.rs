//! What the player is shown.

use serde::Serialize;

use super::list;
use super::story::{Phrase, Speech};
use crate::api;

#[derive(Serialize)]
pub struct Prompt {
    pub place: Phrase,
    pub company: Vec<Phrase>,
    pub carried: Vec<Phrase>,
    pub status: Vec<Phrase>,
    pub wishes: Vec<Phrase>,
    pub choices: Vec<Choice>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unlisted: Vec<String>,
}

impl From<api::Prompt> for Prompt {
    fn from(prompt: api::Prompt) -> Self {
        Self {
            place: prompt.place.into(),
            company: list(prompt.company),
            carried: list(prompt.carried),
            status: list(prompt.status),
            wishes: list(prompt.wishes),
            choices: list(prompt.choices),
            unlisted: prompt.unlisted,
        }
    }
}

#[derive(Serialize)]
pub struct Choice {
    pub id: String,
    pub text: String,
    pub gloss: Option<String>,
    pub speech: Vec<Speech>,
}

impl From<api::Choice> for Choice {
    fn from(choice: api::Choice) -> Self {
        Self { id: choice.id, text: choice.text, gloss: choice.gloss, speech: list(choice.speech) }
    }
}

#[derive(Serialize)]
pub struct Debrief {
    pub objectives: Vec<Objective>,
    pub conduct: Vec<Conduct>,
    pub phrases: Vec<PhraseMet>,
    pub flashcards: String,
}

impl From<api::Debrief> for Debrief {
    fn from(debrief: api::Debrief) -> Self {
        let flashcards = debrief.flashcards();
        Self {
            objectives: list(debrief.objectives),
            conduct: list(debrief.conduct),
            phrases: list(debrief.phrases),
            flashcards,
        }
    }
}

#[derive(Serialize)]
pub struct Objective {
    pub says: Phrase,
    #[serde(rename = "met")]
    pub is_met: bool,
}

impl From<api::Objective> for Objective {
    fn from(objective: api::Objective) -> Self {
        Self { says: objective.says.into(), is_met: objective.is_met }
    }
}

#[derive(Serialize)]
pub struct Conduct {
    pub time: i64,
    pub norm: String,
    #[serde(rename = "kept")]
    pub is_kept: bool,
    pub breach: Option<Phrase>,
    pub explanation: Option<Phrase>,
    pub source: Option<String>,
    pub offended: Vec<String>,
}

impl From<api::Conduct> for Conduct {
    fn from(conduct: api::Conduct) -> Self {
        Self {
            time: conduct.time.millis(),
            norm: conduct.norm,
            is_kept: conduct.is_kept,
            breach: conduct.breach.map(Into::into),
            explanation: conduct.explanation.map(Into::into),
            source: conduct.source,
            offended: conduct.offended,
        }
    }
}

#[derive(Serialize)]
pub struct PhraseMet {
    #[serde(flatten)]
    pub phrase: Phrase,
    #[serde(rename = "spoken")]
    pub is_spoken: bool,
}

impl From<api::PhraseMet> for PhraseMet {
    fn from(met: api::PhraseMet) -> Self {
        Self { phrase: met.phrase.into(), is_spoken: met.is_spoken }
    }
}
