//! What the player learns afterwards.

use std::fmt::{self, Write};

use super::journal::{Deed, Words};
use crate::api::{Moment, Phrase, Simulation};
use crate::narrate::{capitalised, spaced};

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

fn phrase((text, gloss): Words) -> Phrase {
    Phrase { text, gloss }
}

impl Simulation {
    /// `None` unless someone is being played. Asking changes nothing.
    pub fn debrief(&self) -> Option<Debrief> {
        let (town, journal) = (&self.town, self.journal.as_ref()?);
        let objective = |(wants, says): &(_, _)| {
            Some(Objective { says: self.translated(says)?, is_met: town.is_so(wants) })
        };
        // A chance to break a norm that is still there, and has not been taken, counts for it.
        let resisted = town.player.iter().flat_map(|player| {
            let is_resisted = |name: &String| {
                player.tempted.contains(name)
                    && journal.conduct.iter().all(|deed| deed.norm != *name)
            };
            let norms = town
                .model
                .norms
                .iter()
                .enumerate()
                .filter(move |numbered| is_resisted(&numbered.1.signature.name));
            norms.map(|numbered| {
                self.deed(crate::model::NormId::new(numbered.0), &[player.agent.into()], None)
            })
        });
        let conduct = |deed: Deed| Conduct {
            time: Moment(deed.time),
            norm: deed.norm,
            is_kept: deed.is_kept,
            breach: deed.breach.map(phrase),
            explanation: deed.explanation.map(phrase),
            source: deed.source,
            offended: deed.offended,
        };
        Some(Debrief {
            objectives: town
                .part()
                .iter()
                .flat_map(|part| &part.objectives)
                .filter_map(objective)
                .collect(),
            conduct: journal.conduct.iter().cloned().chain(resisted).map(conduct).collect(),
            phrases: journal
                .phrases
                .iter()
                .map(|met| PhraseMet {
                    phrase: phrase(met.words.clone()),
                    is_spoken: met.is_spoken,
                })
                .collect(),
        })
    }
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

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        self.gloss
            .as_ref()
            .filter(|gloss| **gloss != self.text)
            .map_or(Ok(()), |gloss| write!(f, " ({gloss})"))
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
