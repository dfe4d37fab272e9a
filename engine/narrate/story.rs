//! One sentence for each happening worth telling.

use super::nouns::spaced;
use super::{Filler, Narrator, capitalised};
use crate::base::{ENGLISH, capitalised_in};
use crate::model::{EntityId, Says, SceneChange, Value};
use crate::sim::{Record, RecordKind, SetbackCause};

/// What ends a sentence, in the scripts that the library punctuates.
pub(super) const FULL_STOPS: [char; 6] = ['.', '。', '।', '۔', '։', '።'];

/// Gives a text a capital letter, and turns its control characters into spaces.
pub fn as_sentence(sentence: &str) -> String {
    capitalised(sentence).replace(char::is_control, " ")
}

impl Narrator<'_> {
    fn with_reason(&self, sentence: String, reason: Option<String>) -> String {
        match reason.filter(|reason| !sentence.is_empty() && !reason.is_empty()) {
            Some(reason) => {
                let opening = sentence.trim_end_matches(FULL_STOPS);
                self.with_full_stop(self.stock("labelled", &[opening.into(), reason.into()]))
            }
            None => sentence,
        }
    }

    /// Words such as those of `explain`, as a sentence of their own.
    pub fn statement(&self, says: &Says, blanks: &[Value]) -> Option<String> {
        let (text, language) = (self.fill(says, blanks, 0)?, self.language_of(says));
        let text = as_sentence(&capitalised_in(language, &text));
        let has_stop = text
            .trim_end_matches([')', '"', '”', '»', '」'])
            .ends_with(|last| FULL_STOPS.contains(&last) || "!?…！？؟".contains(last));
        let narrator = Narrator { language, ..*self };
        (!text.is_empty()).then(|| if has_stop { text } else { narrator.with_full_stop(text) })
    }

    /// The same for words that get no full stop, such as a title.
    pub fn caption(&self, says: &Says, blanks: &[Value]) -> Option<String> {
        let text = self.fill(says, blanks, 0).filter(|text| !text.is_empty())?;
        Some(as_sentence(&capitalised_in(self.language_of(says), &text)))
    }

    fn with_full_stop(&self, words: String) -> String {
        self.stock("sentence", &[words.into()])
    }

    /// The narrator's, unless the narration is missing in that.
    fn language_of<'s>(&'s self, says: &Says) -> &'s str {
        if says.lines.is_empty() || self.has_line_in_language(says) {
            self.language
        } else {
            ENGLISH
        }
    }

    /// Picks among a line's variants. It is the same in every language, so that a translation shown
    /// beside a line is the matching variant.
    pub(super) fn variant_key(&self, record: &Record) -> u64 {
        record.time.0 as u64
            ^ record.agent.map_or(0, |agent| self.scenario.roster.key(self.model, agent))
    }

    /// `None` for a happening that the story passes over.
    pub fn sentence(&self, record: &Record) -> Option<String> {
        let says = record.kind.says(self.model);
        let said = says.and_then(|says| self.fill(says, &record.blanks, self.variant_key(record)));
        let signature = record.kind.signature(self.model);
        let rule = || signature.map(|signature| spaced(&signature.name)).unwrap_or_default();
        let performer = record.args.first().and_then(|first| first.entity());
        let of_rule =
            |line, who: Option<EntityId>| self.stock(line, &[who.into(), Filler::Words(rule())]);
        let of_two =
            |line, other: Option<EntityId>| self.stock(line, &[record.agent.into(), other.into()]);
        let sentence = match &record.kind {
            RecordKind::Goal(_)
            | RecordKind::Achieved(_)
            | RecordKind::Done(_)
            | RecordKind::Asked(_)
            | RecordKind::Over(_) => said?,
            RecordKind::Story(..) | RecordKind::Said(_) => return None,
            RecordKind::Retold(told) if told.is_quoted && told.is_muddled => {
                self.optional_stock("muddles", &[record.agent.into()])?
            }
            RecordKind::Retold(told) if told.is_quoted && !told.is_believed => {
                self.optional_stock("disbelieves", &[record.to.into()])?
            }
            RecordKind::Retold(_) | RecordKind::Lied(_, false) => return None,
            RecordKind::Lied(..) => {
                self.optional_stock("lies", &[record.agent.into(), record.to.into()])?
            }
            RecordKind::FoundOut(_) => of_two("sees_through", record.to),
            // The story has just said that it is a lie.
            RecordKind::Breach(norm) if self.model[*norm].lying.is_some() => said?,
            RecordKind::Setback(_, SetbackCause::NotDone(other)) => {
                of_two("unanswered", Some(*other))
            }
            RecordKind::Action(action) if self.model[*action].is_turn => said?,
            RecordKind::Action(action)
                if says.is_none() && self.model[*action].conversation.is_some() =>
            {
                return None;
            }
            RecordKind::Interrupted(action) if self.model[*action].conversation.is_some() => {
                said.unwrap_or_else(|| of_two("paused", None))
            }
            RecordKind::Continued(action) if self.model[*action].conversation.is_some() => said?,
            RecordKind::Event(_)
            | RecordKind::Resumed(_)
            | RecordKind::Dropped(_)
            | RecordKind::Agreed(_)
            | RecordKind::Kept(_)
            | RecordKind::Mended(_)
            | RecordKind::Answered(..)
            | RecordKind::Chose(_) => return None,
            RecordKind::Told(_, _, false)
            | RecordKind::Setback(
                _,
                SetbackCause::Unlucky | SetbackCause::Refused | SetbackCause::Withdrawn,
            ) => {
                return None;
            }
            RecordKind::Told(fact, value, true) => {
                let said = Filler::Words(self.fact_phrase(fact, *value));
                self.stock("tells", &[record.agent.into(), record.to.into(), said])
            }
            // If it has only spoken lines, no outline is added to them.
            RecordKind::Action(_) | RecordKind::Mishap(_) | RecordKind::Occasion(_)
                if says.is_some() =>
            {
                said?
            }
            RecordKind::Action(_) => self.outline(record),
            RecordKind::Mishap(_) | RecordKind::Occasion(_) => {
                format!("{}{}.", rule(), self.objects(&record.args))
            }
            RecordKind::Switched(layer, is_on) => self.stock(
                if *is_on { "switched_on" } else { "switched_off" },
                &[Filler::Words(spaced(&self.model[*layer].name))],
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
            RecordKind::Refused(_, reason) => self.with_reason(
                said.unwrap_or_else(|| of_two("refused", record.to)),
                reason.as_ref().and_then(|reason| self.because(reason)),
            ),
            RecordKind::Setback(_, SetbackCause::Lost(other)) => {
                said.unwrap_or_else(|| of_two("lost", Some(*other)))
            }
            RecordKind::Setback(_, SetbackCause::Missing(other)) => {
                self.optional_stock("searching", &[record.agent.into(), Some(*other).into()])?
            }
            RecordKind::Setback(_, SetbackCause::Outrun(other)) => {
                said.unwrap_or_else(|| of_two("outrun", Some(*other)))
            }
            RecordKind::Setback(_, SetbackCause::Unanswered(other)) => {
                said.unwrap_or_else(|| of_two("unanswered", Some(*other)))
            }
            RecordKind::Setback(_, why) => self
                .with_reason(said.unwrap_or_else(|| of_rule("failed", performer)), self.why(why)),
            RecordKind::Stuck(_, reason) => self.with_reason(
                said.unwrap_or_else(|| of_rule("stuck", record.agent)),
                reason.as_ref().and_then(|reason| self.because(reason)),
            ),
            RecordKind::Reload(differences) => {
                format!("(The files have changed: {}.)", differences.summary().replace('`', "\""))
            }
            RecordKind::Cue(cue) => match (cue.says.get(self.language), &cue.change) {
                (Some(said), _) => said.clone(),
                (None, SceneChange::Effect(effect)) if self.is_english() => {
                    format!("({}.)", capitalised(&self.effect_phrase(effect)))
                }
                (None, _) => return None,
            },
        };
        // An author keeps a happening out of the story with `says en ""`.
        let language = says.map_or(self.language, |says| self.language_of(says));
        (!sentence.is_empty()).then(|| as_sentence(&capitalised_in(language, &sentence)))
    }

    /// The line that sums a story up.
    pub fn headline(&self, record: &Record) -> String {
        let said = record
            .kind
            .says(self.model)
            .and_then(|says| self.fill(says, &record.blanks, self.variant_key(record)));
        let name =
            record.kind.signature(self.model).map(|story| spaced(&story.name)).unwrap_or_default();
        as_sentence(
            &said
                .filter(|said| !said.is_empty())
                .unwrap_or_else(|| format!("{name}{}.", self.objects(&record.args))),
        )
    }

    /// An action that has no words of its own.
    pub fn outline(&self, record: &Record) -> String {
        let rule = record
            .kind
            .signature(self.model)
            .map(|signature| spaced(&signature.name))
            .unwrap_or_default();
        let performer = record.args[0].entity().map(|agent| self.noun(agent)).unwrap_or_default();
        format!("{performer}: {rule}{}.", self.objects(&record.args[1..]))
    }

    /// " (a loaf, the bakery)"
    pub fn objects(&self, args: &[Value]) -> String {
        let things = args.iter().filter_map(|arg| arg.entity());
        let nouns: Vec<String> = things.map(|thing| self.noun(thing)).collect();
        if nouns.is_empty() { String::new() } else { format!(" ({})", nouns.join(", ")) }
    }

    fn why(&self, why: &SetbackCause) -> Option<String> {
        match why {
            SetbackCause::Unmet(reason) => self.because(reason),
            SetbackCause::Gone(thing) => Some(self.stock("gone", &[Some(*thing).into()])),
            SetbackCause::Busy(thing) => Some(self.stock("busy", &[Some(*thing).into()])),
            SetbackCause::Unanswered(_)
            | SetbackCause::NotDone(_)
            | SetbackCause::Lost(_)
            | SetbackCause::Outrun(_)
            | SetbackCause::Missing(_)
            | SetbackCause::Unlucky
            | SetbackCause::Refused
            | SetbackCause::Withdrawn
            | SetbackCause::Unknown => None,
        }
    }
}
