//! One sentence for each happening worth telling.

use super::nouns::spaced;
use super::{LANGUAGE, Narrator, capitalised};
use crate::base::Dice;
use crate::model::{Piece, Says, Signature, Value};
use crate::sim::{Reason, Record, What};

impl Narrator<'_> {
    /// `None` for a happening that the story passes over.
    pub fn sentence(&self, record: &Record) -> Option<String> {
        let who = || record.agent.map(|agent| self.noun(agent)).unwrap_or_default();
        let key = record.time.0 as u64
            ^ record.agent.map_or(0, |agent| self.scenario.roster.key(self.model, agent));
        let said =
            record.what.says(self.model).and_then(|says| self.fill(says, &record.blanks, key));
        let signature = record.what.signature(self.model);
        let rule = || signature.map(|signature| spaced(&signature.name)).unwrap_or_default();
        let sentence = match &record.what {
            What::Goal(_) | What::Achieved(_) | What::Done(_) => said?,
            What::Event(_) | What::Resumed(_) | What::Dropped(_) => return None,
            // It is only news if something was to come of it.
            What::Interrupted(action) if self.model[*action].effects.is_empty() => return None,
            What::Action(_) => said.or_else(|| {
                Some(format!("{}: {}{}.", who(), rule(), self.objects(signature?, &record.args)))
            })?,
            What::Interrupted(_) => {
                format!("{} breaks off, and does not {} after all.", who(), rule())
            }
            What::Setback(_, None) => format!("{} cannot {} after all.", who(), rule()),
            What::Setback(_, Some(reason)) => {
                format!("{} cannot {} after all: {}.", who(), rule(), self.because(reason))
            }
            What::Stuck(_, reason) => {
                let stuck = said.unwrap_or_else(|| format!("{} sees no way to {}.", who(), rule()));
                match reason {
                    Some(reason) => {
                        format!("{}: {}.", stuck.trim_end_matches('.'), self.because(reason))
                    }
                    None => stuck,
                }
            }
            What::Cue(index) => {
                let cue = &self.scenario.cues[*index];
                cue.says
                    .clone()
                    .or_else(|| record.agent.is_none().then(|| format!("({})", cue.text)))?
            }
        };
        Some(capitalised(&sentence).replace(char::is_control, " "))
    }

    /// " (a loaf, the bakery)"
    fn objects(&self, signature: &Signature, args: &[Value]) -> String {
        let things = args[1..signature.parameters.len()].iter().filter_map(|arg| arg.entity());
        let nouns: Vec<String> = things.map(|thing| self.noun(thing)).collect();
        if nouns.is_empty() { String::new() } else { format!(" ({})", nouns.join(", ")) }
    }

    pub(super) fn authors_reason(&self, reason: &Reason) -> Option<String> {
        Some(self.fill(&reason.need.otherwise, &reason.blanks, 0)?.trim_end_matches('.').to_owned())
    }

    fn because(&self, reason: &Reason) -> String {
        self.authors_reason(reason)
            .unwrap_or_else(|| format!("it needs `{}`", self.shortfall(reason)))
    }

    /// One of the author's lines, chosen by `key`, with its blanks filled. If none is in the
    /// story's language, another language is better than silence.
    pub(super) fn fill(&self, says: &Says, blanks: &[Value], key: u64) -> Option<String> {
        let language =
            says.lines.iter().find(|line| line.language == LANGUAGE).or(says.lines.first())?;
        let variants: Vec<_> =
            says.lines.iter().filter(|line| line.language == language.language).collect();
        let line =
            variants[Dice::new(&[self.scenario.seed, key]).below(variants.len() as u64) as usize];
        let piece = |piece: &Piece| match *piece {
            Piece::Text(ref text) => text.clone(),
            Piece::Blank(index) => self.value(blanks[index], says.blanks[index].ty, Self::noun),
        };
        Some(line.pieces.iter().map(piece).collect())
    }
}
