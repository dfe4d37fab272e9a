//! What a play has besides format 1's player and journal.

use serde::{Deserialize, Serialize};

use super::*;

/// Each list of text has the names of norms that forbid something.
#[derive(Default, Serialize, Deserialize)]
pub struct PlayerNotes {
    /// The player has been offered what they forbid.
    pub offered: Vec<String>,
    /// The player has been offered the same action in a way that they allow.
    pub allowed: Vec<String>,
    pub broken: Vec<String>,
    /// Those whose names the player has learnt.
    pub acquaintances: Vec<ThingId>,
}

/// The language of a line, if it is not the narration's, and its pictures and recordings.
pub type Trimmings = (Option<String>, Vec<String>);

#[derive(Default, Serialize, Deserialize)]
pub struct Lesson {
    /// The language that everyone speaks, if one was asked for.
    pub speech: Option<String>,
    pub sitting: Sitting,
    /// For each of the journal's `conduct`.
    pub details: Vec<ConductDetails>,
    pub choices: Vec<ChoiceMade>,
    /// The last thing that the player has seen or heard of another since the last choice.
    pub cue: Option<Words>,
    pub questions: Vec<QuestionPosed>,
    /// What was said, and what it meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meanings: Vec<(Words, Words)>,
}

/// Who has played, and how.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sitting {
    pub learner: Option<String>,
    /// The style that has made some of the choices.
    pub style: Option<String>,
    pub retries: u32,
    /// A checksum of each version of the files that it has been under.
    pub files: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct ConductDetails {
    /// A position in `choices`.
    pub choice: Option<usize>,
    pub reactions: Vec<Words>,
    pub advice: Option<Words>,
    pub is_omission: bool,
    pub is_mended: bool,
}

#[derive(Serialize, Deserialize)]
pub struct ChoiceMade {
    /// A position among the journal's commands.
    pub command: usize,
    /// How many happenings came before it.
    pub happenings: u64,
    pub cue: Option<Words>,
    pub words: Words,
}

#[derive(Serialize, Deserialize)]
pub struct QuestionPosed {
    pub name: String,
    pub asks: Words,
    pub media: Vec<String>,
    /// As they are shown: each one's position in the KB, its words and media, and whether it is right.
    pub answers: Vec<(usize, Words, Vec<String>, bool)>,
    pub explanation: Option<Words>,
    pub source: Option<String>,
    pub is_over: bool,
    /// A position in `answers`.
    pub given: Option<usize>,
}
