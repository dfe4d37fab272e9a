//! What the player learns afterwards.

use std::fmt::{self, Write};

use crate::story::{Moment, Phrase};

/// How a play has gone, were it to end now. It displays as a page of text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Debrief {
    /// Those of the scene's `player`.
    pub objectives: Vec<Objective>,
    /// Each time that the player kept or broke a norm, in order.
    pub conduct: Vec<Conduct>,
    /// Each sentence that the player has met, once.
    pub phrases: Vec<PhraseMet>,
    /// What others have said or done in front of the player that `really means` something else.
    /// It is withheld while a question can still be answered.
    #[cfg_attr(feature = "serde", serde(default))]
    pub meanings: Vec<Meaning>,
    /// Each norm that the player is held to, with how it stands.
    pub customs: Vec<Custom>,
    /// Each question that has been asked, and each that always is at the end.
    pub questions: Vec<Answered>,
    /// In per cent of the `worth` of all objectives, customs and questions, if they have any.
    pub score: Option<u32>,
    pub(super) page: String,
}

/// How the player stands with one norm.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Custom {
    /// The KB's name for the norm.
    pub norm: String,
    /// What it is `called`, or else its name in words.
    pub title: Phrase,
    /// Whether it was kept.
    pub standing: Standing,
    /// It was broken, and amends were made each time.
    pub is_mended: bool,
    /// Its `explain`.
    pub explanation: Option<Phrase>,
    /// What would have been better, unless it was kept.
    pub advice: Option<Phrase>,
    /// Its `source`.
    pub source: Option<String>,
}

/// The mark for a custom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Standing {
    /// The player did something to keep it, or passed up a real chance to break it, and never broke it.
    Kept,
    /// At least once.
    Broken,
    /// Neither.
    NotTried,
}

impl Standing {
    /// `kept`, `broken` or `not tried`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Broken => "broken",
            Self::NotTried => "not tried",
        }
    }
}

/// What came of a question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Answered {
    /// The KB's name for it.
    pub name: String,
    /// Its words.
    pub asks: Phrase,
    /// The player's answer, if there was one.
    pub given: Option<Phrase>,
    /// Whether that was right.
    pub is_right: bool,
    /// The answers that were right. This and what follows are withheld while it can still be answered.
    pub right_answers: Vec<Phrase>,
    /// Its `explain`.
    pub explanation: Option<Phrase>,
    /// Its `source`.
    pub source: Option<String>,
}

/// Something that the scene asks of its player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Objective {
    /// In words.
    pub says: Phrase,
    /// Whether it holds now.
    pub is_met: bool,
}

/// One keeping or breaking of a norm.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Conduct {
    /// When.
    pub time: Moment,
    /// The KB's name for the norm.
    pub norm: String,
    /// Whether it was kept.
    pub is_kept: bool,
    /// How the story tells the breach.
    pub breach: Option<Phrase>,
    /// The norm's `explain`.
    pub explanation: Option<Phrase>,
    /// The norm's `source`.
    pub source: Option<String>,
    /// What the story calls those who took offence.
    pub offended: Vec<String>,
    /// How each of those took it.
    pub reactions: Vec<Phrase>,
    /// For a breach, the last thing that the player had seen or heard before choosing.
    pub cue: Option<Phrase>,
    /// What the player chose then.
    pub choice: Option<Phrase>,
    /// That moment, for `Simulation::retried`.
    pub moment: Option<usize>,
    /// The norm's `advice`, or else the step that it requires.
    pub advice: Option<Phrase>,
    /// The breach was to leave something undone.
    pub is_omission: bool,
    /// Amends have been made for it.
    pub is_mended: bool,
}

/// Something that was put indirectly.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Meaning {
    /// What the player heard or saw.
    pub said: Phrase,
    /// What it `really means`.
    pub meant: Phrase,
}

/// A sentence from a play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PhraseMet {
    /// Where no gloss was asked for, one that is not in English is glossed in English.
    pub phrase: Phrase,
    /// Whether someone said it, and not the narrator.
    pub is_spoken: bool,
}

impl Debrief {
    /// The phrases as a tab-separated file that Anki imports: front, back and a tag.
    pub fn flashcards(&self) -> String {
        let quoted = |text: &str| match text.contains('"') || text.starts_with('#') {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.to_owned(),
        };
        let mut file = "#separator:tab\n#html:false\n#tags column:3\n".to_owned();
        for PhraseMet { phrase, is_spoken } in &self.phrases {
            let (back, tag) = (
                phrase.gloss.as_deref().unwrap_or_default(),
                if *is_spoken { "spoken" } else { "narration" },
            );
            _ = writeln!(file, "{}\t{}\tfolkways::{tag}", quoted(&phrase.text), quoted(back));
        }
        file
    }
}

impl fmt::Display for Debrief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.page)
    }
}
