//! What happens, and the words for it.

use serde::Serialize;

use super::list;
use crate::api;

#[derive(Serialize)]
pub struct Happening {
    pub id: u64,
    pub time: i64,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub name: String,
    pub agent: Option<String>,
    pub to: Option<String>,
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partners: Vec<String>,
    pub parts: Vec<String>,
    pub place: Option<String>,
    pub causes: Vec<u64>,
    pub text: Option<String>,
    pub gloss: Option<String>,
    pub speech: Vec<Speech>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<String>,
}

impl From<api::Happening> for Happening {
    fn from(happening: api::Happening) -> Self {
        Self {
            id: happening.id,
            time: happening.time.millis(),
            kind: happening.kind.as_str(),
            name: happening.name,
            agent: happening.agent,
            to: happening.to,
            args: happening.args,
            partners: happening.partners,
            parts: happening.parts,
            place: happening.place,
            causes: happening.causes,
            text: happening.text,
            gloss: happening.gloss,
            speech: list(happening.speech),
            media: happening.media,
        }
    }
}

#[derive(Serialize)]
pub struct Speech {
    pub speaker: Option<String>,
    pub name: Option<String>,
    pub text: String,
    pub gloss: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub media: Vec<String>,
}

impl From<api::Speech> for Speech {
    fn from(speech: api::Speech) -> Self {
        let api::Speech { speaker, name, text, gloss, language, media } = speech;
        Self { speaker, name, text, gloss, language, media }
    }
}

#[derive(Serialize)]
pub struct Phrase {
    pub text: String,
    pub gloss: Option<String>,
}

impl From<api::Phrase> for Phrase {
    fn from(phrase: api::Phrase) -> Self {
        Self { text: phrase.text, gloss: phrase.gloss }
    }
}

#[derive(Serialize)]
pub struct Storyline {
    pub count: u64,
    pub seed: u64,
    pub steps: Vec<KeyStep>,
}

impl From<api::Storyline> for Storyline {
    fn from(storyline: api::Storyline) -> Self {
        Self { count: storyline.count, seed: storyline.seed, steps: list(storyline.steps) }
    }
}

#[derive(Serialize)]
pub struct KeyStep {
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub name: String,
    pub roles: Vec<String>,
    pub text: Option<String>,
}

impl From<api::KeyStep> for KeyStep {
    fn from(step: api::KeyStep) -> Self {
        Self { kind: step.kind.as_str(), name: step.name, roles: step.roles, text: step.text }
    }
}
