//! The player, and the journal from which a debrief is written.

use serde::{Deserialize, Serialize};

use super::values::*;

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub agent: ThingId,
    /// When it is next asked to choose.
    pub due: Time,
    /// It is not asked in the middle of what someone is saying to it.
    pub listens_until: Time,
    /// It has chosen to see what happens next.
    pub is_waiting: bool,
    /// The names of the norms that it could have broken at its last choice, and did not.
    pub tempted: Vec<String>,
    /// The latest walks that it has seen begin.
    pub departures: Vec<HappeningId>,
}

/// It is all names and words, so that no edit to the files can spoil it.
#[derive(Serialize, Deserialize)]
pub struct Journal {
    #[serde(rename = "telling")]
    pub languages: Languages,
    #[serde(rename = "moves")]
    pub commands: Vec<Command>,
    pub conduct: Vec<Conduct>,
    pub phrases: Vec<Phrase>,
}

#[derive(Serialize, Deserialize)]
pub struct Languages {
    pub language: String,
    pub gloss: Option<String>,
}

/// A command, and exactly where in the run it came.
#[derive(Serialize, Deserialize)]
pub struct Command {
    pub time: Time,
    pub steps: u64,
    pub happenings: u64,
    /// One of "play", "choose", "on", "off" and "change".
    pub verb: String,
    pub text: String,
}

/// Words and their gloss.
pub type Words = (String, Option<String>);

/// A norm that the player has kept or broken.
#[derive(Serialize, Deserialize)]
pub struct Conduct {
    /// The happening of the breach, or 0.
    pub id: HappeningId,
    pub time: Time,
    pub norm: String,
    pub is_kept: bool,
    pub breach: Option<Words>,
    pub explanation: Option<Words>,
    pub source: Option<String>,
    pub offended: Vec<String>,
}

/// Words that the player has read or heard.
#[derive(Serialize, Deserialize)]
pub struct Phrase {
    pub words: Words,
    pub is_spoken: bool,
}
