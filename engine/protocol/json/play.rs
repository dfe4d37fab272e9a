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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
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
            question: prompt.question.map(Into::into),
            choices: list(prompt.choices),
            unlisted: prompt.unlisted,
        }
    }
}

#[derive(Serialize)]
pub struct Question {
    pub name: String,
    pub asks: Phrase,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<String>,
}

impl From<api::Question> for Question {
    fn from(question: api::Question) -> Self {
        Self { name: question.name, asks: question.asks.into(), media: question.media }
    }
}

#[derive(Serialize)]
pub struct Choice {
    pub id: String,
    pub action: Option<String>,
    pub args: Vec<String>,
    pub text: String,
    pub gloss: Option<String>,
    pub speech: Vec<Speech>,
    pub group: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<String>,
}

impl From<api::Choice> for Choice {
    fn from(choice: api::Choice) -> Self {
        Self {
            id: choice.id,
            action: choice.action,
            args: choice.args,
            text: choice.text,
            gloss: choice.gloss,
            speech: list(choice.speech),
            group: choice.group.as_str(),
            media: choice.media,
        }
    }
}

#[derive(Serialize)]
pub struct Debrief {
    pub objectives: Vec<Objective>,
    pub conduct: Vec<Conduct>,
    pub phrases: Vec<PhraseMet>,
    pub flashcards: String,
    pub meanings: Vec<Meaning>,
    pub customs: Vec<Custom>,
    pub questions: Vec<Answered>,
    pub score: Option<u32>,
}

#[derive(Serialize)]
pub struct Custom {
    pub norm: String,
    pub title: Phrase,
    pub standing: &'static str,
    #[serde(rename = "mended")]
    pub is_mended: bool,
    pub explanation: Option<Phrase>,
    pub advice: Option<Phrase>,
    pub source: Option<String>,
}

impl From<api::Custom> for Custom {
    fn from(custom: api::Custom) -> Self {
        Self {
            norm: custom.norm,
            title: custom.title.into(),
            standing: custom.standing.as_str(),
            is_mended: custom.is_mended,
            explanation: custom.explanation.map(Into::into),
            advice: custom.advice.map(Into::into),
            source: custom.source,
        }
    }
}

#[derive(Serialize)]
pub struct Answered {
    pub name: String,
    pub asks: Phrase,
    pub given: Option<Phrase>,
    #[serde(rename = "right")]
    pub is_right: bool,
    pub right_answers: Vec<Phrase>,
    pub explanation: Option<Phrase>,
    pub source: Option<String>,
}

impl From<api::Answered> for Answered {
    fn from(answered: api::Answered) -> Self {
        Self {
            name: answered.name,
            asks: answered.asks.into(),
            given: answered.given.map(Into::into),
            is_right: answered.is_right,
            right_answers: list(answered.right_answers),
            explanation: answered.explanation.map(Into::into),
            source: answered.source,
        }
    }
}

#[derive(Serialize)]
pub struct Meaning {
    pub said: Phrase,
    pub meant: Phrase,
}

impl From<api::Meaning> for Meaning {
    fn from(meaning: api::Meaning) -> Self {
        Self { said: meaning.said.into(), meant: meaning.meant.into() }
    }
}

impl From<api::Debrief> for Debrief {
    fn from(debrief: api::Debrief) -> Self {
        let flashcards = debrief.flashcards();
        Self {
            objectives: list(debrief.objectives),
            conduct: list(debrief.conduct),
            phrases: list(debrief.phrases),
            flashcards,
            meanings: list(debrief.meanings),
            customs: list(debrief.customs),
            questions: list(debrief.questions),
            score: debrief.score,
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
    pub reactions: Vec<Phrase>,
    pub cue: Option<Phrase>,
    pub choice: Option<Phrase>,
    pub moment: Option<usize>,
    pub advice: Option<Phrase>,
    #[serde(rename = "omission")]
    pub is_omission: bool,
    #[serde(rename = "mended")]
    pub is_mended: bool,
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
            reactions: list(conduct.reactions),
            cue: conduct.cue.map(Into::into),
            choice: conduct.choice.map(Into::into),
            moment: conduct.moment,
            advice: conduct.advice.map(Into::into),
            is_omission: conduct.is_omission,
            is_mended: conduct.is_mended,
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
