//! What the player learns afterwards.

use std::fmt::{self, Write};

use crate::narrate::{capitalised, spaced};
use crate::story::{Moment, Phrase};

/// How a play has gone so far. It displays as a page of text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Debrief {
    /// Those of the scene's `player`.
    pub objectives: Vec<Objective>,
    /// Each time that the player kept or broke a norm, in order.
    pub conduct: Vec<Conduct>,
    /// Each sentence that the player has met, once.
    pub phrases: Vec<PhraseMet>,
}

/// Something that the scene asks of its player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objective {
    /// In words.
    pub says: Phrase,
    /// Whether it holds now.
    pub is_met: bool,
}

/// One keeping or breaking of a norm.
#[derive(Clone, Debug, PartialEq, Eq)]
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
}

/// A sentence from a play.
#[derive(Clone, Debug, PartialEq, Eq)]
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

    fn write_norm(&self, f: &mut fmt::Formatter<'_>, first: &Conduct) -> fmt::Result {
        let (kept, broken): (Vec<_>, Vec<_>) = self
            .conduct
            .iter()
            .filter(|conduct| conduct.norm == first.norm)
            .partition(|conduct| conduct.is_kept);
        let verdict = match (kept.len(), broken.len()) {
            (_, 0) => "kept".to_owned(),
            (0, _) => "BROKEN".to_owned(),
            (kept, broken) => format!("BROKEN {broken} of {} times", kept + broken),
        };
        writeln!(f, "  {}: {verdict}", capitalised(&spaced(&first.norm)))?;
        for conduct in &broken {
            let told = conduct.breach.as_ref().map(Phrase::to_string).unwrap_or_default();
            let offended = if conduct.offended.is_empty() {
                "nobody, since nobody who minds saw it".to_owned()
            } else {
                conduct.offended.join(", ")
            };
            writeln!(f, "    {}  {told}\n           Offended: {offended}.", conduct.time)?;
        }
        let explanation =
            broken.iter().chain(&kept).find_map(|conduct| conduct.explanation.as_ref());
        explanation.map_or(Ok(()), |explanation| writeln!(f, "    Why: {explanation}"))?;
        first.source.as_ref().map_or(Ok(()), |source| {
            writeln!(f, "    Source: {}", source.replace(char::is_control, " "))
        })
    }
}

impl fmt::Display for Debrief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.objectives.is_empty() {
            writeln!(
                f,
                "Objectives: {} of {} met",
                self.objectives.iter().filter(|objective| objective.is_met).count(),
                self.objectives.len()
            )?;
            self.objectives.iter().try_for_each(|objective| {
                writeln!(f, "  [{}] {}", if objective.is_met { 'x' } else { ' ' }, objective.says)
            })?;
            writeln!(f)?;
        }
        writeln!(f, "Customs{}", if self.conduct.is_empty() { ": none came up" } else { "" })?;
        for (index, conduct) in self.conduct.iter().enumerate() {
            if self.conduct[..index].iter().all(|earlier| earlier.norm != conduct.norm) {
                self.write_norm(f, conduct)?;
            }
        }
        let spoken: Vec<_> = self.phrases.iter().filter(|met| met.is_spoken).collect();
        writeln!(
            f,
            "\nPhrases met: {} spoken, and {} of narration",
            spoken.len(),
            self.phrases.len() - spoken.len()
        )?;
        spoken.iter().try_for_each(|met| writeln!(f, "  {}", met.phrase))
    }
}
