//! One sentence for each happening worth telling.

use super::nouns::spaced;
use super::{LANGUAGE, Narrator, capitalised};
use crate::base::Dice;
use crate::model::{Piece, Says, SceneChange, Value};
use crate::sim::{Reason, Record, What, Why};

fn explained(sentence: String, reason: Option<String>) -> String {
    reason
        .filter(|_| !sentence.is_empty())
        .map_or(sentence.clone(), |reason| format!("{}: {reason}.", sentence.trim_end_matches('.')))
}

impl Narrator<'_> {
    /// `None` for a happening that the story passes over.
    pub fn sentence(&self, record: &Record) -> Option<String> {
        let who = || record.agent.map(|agent| self.noun(agent)).unwrap_or_default();
        let performer = || record.args[0].entity().map(|own| self.noun(own)).unwrap_or_default();
        let to = || record.to.map(|other| self.noun(other)).unwrap_or_default();
        let key = record.time.0 as u64
            ^ record.agent.map_or(0, |agent| self.scenario.roster.key(self.model, agent));
        let said =
            record.what.says(self.model).and_then(|says| self.fill(says, &record.blanks, key));
        let signature = record.what.signature(self.model);
        let rule = || signature.map(|signature| spaced(&signature.name)).unwrap_or_default();
        let sentence = match &record.what {
            What::Goal(_) | What::Achieved(_) | What::Done(_) | What::Asked(_) => said?,
            What::Event(_) | What::Resumed(_) | What::Dropped(_) | What::Agreed(_) => return None,
            What::Told(_, _, false) | What::Setback(_, Why::Unlucky | Why::Withdrawn) => {
                return None;
            }
            What::Told(fact, value, true) => {
                format!("{} tells {} that `{}`.", who(), to(), self.fact(fact, *value))
            }
            What::Action(_) => said.or_else(|| {
                Some(format!("{}: {}{}.", performer(), rule(), self.objects(&record.args[1..])))
            })?,
            What::Over(_) => said?,
            What::Switched(layer, is_on) => format!(
                "(The layer `{}` is switched {}.)",
                self.model[*layer].name,
                if *is_on { "on" } else { "off" }
            ),
            What::Breach(_) => {
                said.unwrap_or_else(|| format!("{} breaks the norm \"{}\".", who(), rule()))
            }
            What::Offended(_) => {
                said.unwrap_or_else(|| format!("{} takes offence at {}.", who(), to()))
            }
            What::Mishap(_) | What::Occasion(_) => {
                said.unwrap_or_else(|| format!("{}{}.", rule(), self.objects(&record.args)))
            }
            What::Interrupted(action) => said.or_else(|| match &self.model[*action] {
                action if action.resumes => Some(format!("{} breaks off for now.", who())),
                // It is only news if something was to come of it.
                action if action.effects.is_empty() || action.travel.is_some() => None,
                _ => Some(format!("{} breaks off.", who())),
            })?,
            What::Continued(_) => {
                said.unwrap_or_else(|| format!("{} goes on to {}.", who(), rule()))
            }
            What::Refused(_, reason) => {
                let refusal = said.unwrap_or_else(|| format!("{} turns {} down.", who(), to()));
                explained(refusal, reason.as_ref().map(|reason| self.because(reason)))
            }
            What::Setback(_, Why::Lost(quarry)) => {
                said.unwrap_or_else(|| format!("{} loses sight of {}.", who(), self.noun(*quarry)))
            }
            What::Setback(_, Why::Outrun(quarry)) => said.unwrap_or_else(|| {
                format!("{} cannot catch up with {}.", who(), self.noun(*quarry))
            }),
            What::Setback(_, Why::Unanswered(other)) => said.unwrap_or_else(|| {
                format!("{} gives up waiting for {}.", who(), self.noun(*other))
            }),
            What::Setback(_, why) => explained(
                said.unwrap_or_else(|| format!("{} cannot {} after all.", performer(), rule())),
                self.why(why),
            ),
            What::Stuck(_, reason) => {
                let stuck = said.unwrap_or_else(|| format!("{} sees no way to {}.", who(), rule()));
                explained(stuck, reason.as_ref().map(|reason| self.because(reason)))
            }
            What::Reload(differences) => {
                format!("(The files have changed: {}.)", differences.summary())
            }
            What::Cue(cue) => cue.says.clone().or_else(|| {
                matches!(cue.change, SceneChange::Effect(_)).then(|| format!("({})", cue.text))
            })?,
        };
        // An author keeps a happening out of the story with `says en ""`.
        (!sentence.is_empty()).then(|| capitalised(&sentence).replace(char::is_control, " "))
    }

    /// " (a loaf, the bakery)"
    pub(super) fn objects(&self, args: &[Value]) -> String {
        let things = args.iter().filter_map(|arg| arg.entity());
        let nouns: Vec<String> = things.map(|thing| self.noun(thing)).collect();
        if nouns.is_empty() { String::new() } else { format!(" ({})", nouns.join(", ")) }
    }

    pub(super) fn authors_reason(&self, reason: &Reason) -> Option<String> {
        Some(self.fill(&reason.need.otherwise, &reason.blanks, 0)?.trim_end_matches('.').to_owned())
    }

    fn why(&self, why: &Why) -> Option<String> {
        Some(match why {
            Why::Unmet(reason) => self.because(reason),
            Why::Gone(thing) => format!("{} is gone", self.noun(*thing)),
            Why::Busy(thing) => format!("{} is still in use", self.noun(*thing)),

            _ => return None,
        })
    }

    fn because(&self, reason: &Reason) -> String {
        self.authors_reason(reason)
            .unwrap_or_else(|| format!("it needs `{}`", self.shortfall(reason)))
    }

    /// One of the author's lines, chosen by `key`, with its blanks filled. If none is in the
    /// story's language, another language is better than silence.
    pub fn fill(&self, says: &Says, blanks: &[Value], key: u64) -> Option<String> {
        self.fill_with(says, key, |index| {
            self.value(blanks[index], says.blanks[index].ty, Self::noun)
        })
    }

    pub(super) fn fill_with(
        &self,
        says: &Says,
        key: u64,
        blank: impl Fn(usize) -> String,
    ) -> Option<String> {
        let language =
            says.lines.iter().find(|line| line.language == LANGUAGE).or(says.lines.first())?;
        let variants: Vec<_> =
            says.lines.iter().filter(|line| line.language == language.language).collect();
        let line =
            variants[Dice::new(&[self.scenario.seed, key]).below(variants.len() as u64) as usize];
        let piece = |piece: &Piece| match *piece {
            Piece::Text(ref text) => text.clone(),
            Piece::Blank(index) => blank(index),
        };
        Some(line.pieces.iter().map(piece).collect())
    }
}
