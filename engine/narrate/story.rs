//! One sentence for each happening worth telling.

use super::nouns::spaced;
use super::{Filler, Narrator, capitalised};
use crate::model::{EntityId, SceneChange, Value, Voice};
use crate::sim::{Reason, Record, RecordKind, Why};

fn explained(sentence: String, reason: Option<String>) -> String {
    reason
        .filter(|own| !sentence.is_empty() && !own.is_empty())
        .map_or(sentence.clone(), |reason| format!("{}: {reason}.", sentence.trim_end_matches('.')))
}

pub fn finished(sentence: &str) -> String {
    capitalised(sentence).replace(char::is_control, " ")
}

impl Narrator<'_> {
    /// It is the same in every language, so that a line's gloss is the variant in the same position.
    fn variant(&self, record: &Record) -> u64 {
        record.time.0 as u64
            ^ record.agent.map_or(0, |agent| self.scenario.roster.key(self.model, agent))
    }

    pub fn spoken(&self, record: &Record) -> Vec<(Voice, Option<EntityId>, String)> {
        let says = record.kind.says(self.model);
        says.map(|own| self.speech(own, &record.blanks, self.variant(record), record.agent))
            .unwrap_or_default()
    }

    /// `None` for a happening that the story passes over.
    pub fn sentence(&self, record: &Record) -> Option<String> {
        let says = record.kind.says(self.model);
        let said = says.and_then(|says| self.fill(says, &record.blanks, self.variant(record)));
        let signature = record.kind.signature(self.model);
        let rule = || signature.map(|signature| spaced(&signature.name)).unwrap_or_default();
        let performer = record.args.first().and_then(|own| own.entity());
        let of_rule =
            |line, who: Option<EntityId>| self.stock(line, &[who.into(), Filler::Words(rule())]);
        let of_two =
            |line, other: Option<EntityId>| self.stock(line, &[record.agent.into(), other.into()]);
        let noun = |thing: Option<EntityId>| thing.map(|own| self.noun(own)).unwrap_or_default();
        let sentence = match &record.kind {
            RecordKind::Goal(_)
            | RecordKind::Achieved(_)
            | RecordKind::Done(_)
            | RecordKind::Asked(_)
            | RecordKind::Over(_) => said?,
            RecordKind::Event(_)
            | RecordKind::Resumed(_)
            | RecordKind::Dropped(_)
            | RecordKind::Agreed(_)
            | RecordKind::Kept(_)
            | RecordKind::Chose(_) => return None,
            RecordKind::Told(_, _, false)
            | RecordKind::Setback(_, Why::Unlucky | Why::Withdrawn) => {
                return None;
            }
            RecordKind::Told(fact, value, true) => {
                format!(
                    "{} tells {} that `{}`.",
                    noun(record.agent),
                    noun(record.to),
                    self.fact(fact, *value)
                )
            }
            // What is spoken says enough.
            RecordKind::Action(_) | RecordKind::Mishap(_) | RecordKind::Occasion(_)
                if says.is_some() =>
            {
                said?
            }
            RecordKind::Action(_) => self.outline(record),
            RecordKind::Mishap(_) | RecordKind::Occasion(_) => {
                format!("{}{}.", rule(), self.objects(&record.args))
            }
            RecordKind::Switched(layer, is_on) => format!(
                "(The layer `{}` is switched {}.)",
                self.model[*layer].name,
                if *is_on { "on" } else { "off" }
            ),
            RecordKind::Breach(_) => said.unwrap_or_else(|| of_rule("breach", record.agent)),
            RecordKind::Offended(_) => said.unwrap_or_else(|| of_two("offended", record.to)),
            RecordKind::Interrupted(action) => said.or_else(|| match &self.model[*action] {
                action if action.resumes => Some(of_two("paused", None)),
                // It is only news if something was to come of it.
                action if action.effects.is_empty() || action.travel.is_some() => None,
                _ => Some(of_two("interrupted", None)),
            })?,
            RecordKind::Continued(_) => said.unwrap_or_else(|| of_rule("resumed", record.agent)),
            RecordKind::Refused(_, reason) => explained(
                said.unwrap_or_else(|| of_two("refused", record.to)),
                reason.as_ref().and_then(|reason| self.because(reason)),
            ),
            RecordKind::Setback(_, Why::Lost(other)) => {
                said.unwrap_or_else(|| of_two("lost", Some(*other)))
            }
            RecordKind::Setback(_, Why::Outrun(other)) => {
                said.unwrap_or_else(|| of_two("outrun", Some(*other)))
            }
            RecordKind::Setback(_, Why::Unanswered(other)) => {
                said.unwrap_or_else(|| of_two("unanswered", Some(*other)))
            }
            RecordKind::Setback(_, why) => {
                explained(said.unwrap_or_else(|| of_rule("failed", performer)), self.why(why))
            }
            RecordKind::Stuck(_, reason) => explained(
                said.unwrap_or_else(|| of_rule("stuck", record.agent)),
                reason.as_ref().and_then(|reason| self.because(reason)),
            ),
            RecordKind::Reload(differences) => {
                format!("(The files have changed: {}.)", differences.summary())
            }
            RecordKind::Cue(cue) => cue.says.get(self.language).cloned().or_else(|| {
                matches!(cue.change, SceneChange::Effect(_)).then(|| format!("({})", cue.text))
            })?,
        };
        // An author keeps a happening out of the story with `says en ""`.
        (!sentence.is_empty()).then(|| finished(&sentence))
    }

    /// An action that has no words of its own.
    pub fn outline(&self, record: &Record) -> String {
        let rule =
            record.kind.signature(self.model).map(|own| spaced(&own.name)).unwrap_or_default();
        let performer = record.args[0].entity().map(|own| self.noun(own)).unwrap_or_default();
        format!("{performer}: {rule}{}.", self.objects(&record.args[1..]))
    }

    /// " (a loaf, the bakery)"
    pub fn objects(&self, args: &[Value]) -> String {
        let things = args.iter().filter_map(|arg| arg.entity());
        let nouns: Vec<String> = things.map(|thing| self.noun(thing)).collect();
        if nouns.is_empty() { String::new() } else { format!(" ({})", nouns.join(", ")) }
    }

    pub(super) fn authors_reason(&self, reason: &Reason) -> Option<String> {
        let words =
            self.fill(&reason.need.otherwise, &reason.blanks, 0).filter(|own| !own.is_empty())?;
        Some(words.trim_end_matches('.').to_owned())
    }

    fn why(&self, why: &Why) -> Option<String> {
        match why {
            Why::Unmet(reason) => self.because(reason),
            Why::Gone(thing) => Some(self.stock("gone", &[Some(*thing).into()])),
            Why::Busy(thing) => Some(self.stock("busy", &[Some(*thing).into()])),
            _ => None,
        }
    }

    /// A sentence does not change language halfway.
    fn because(&self, reason: &Reason) -> Option<String> {
        (self.is_english() || self.has_own_words(&reason.need.otherwise)).then(|| {
            self.authors_reason(reason)
                .unwrap_or_else(|| format!("it needs `{}`", self.shortfall(reason)))
        })
    }
}
