//! Puts a remembered deed into words, as its teller would say it.

use super::nouns::spaced;
use super::{Filler, Narrator, as_sentence};
use crate::base::Number;
use crate::logic::Deed;
use crate::model::*;
use crate::sim::{Footing, Record, RecordKind, Retelling};

impl Narrator<'_> {
    /// "Jo took the ring". `speakers` are the teller and the listener, who are "I" and "you" if
    /// the language has such words.
    pub fn recalled(&self, deed: &Deed, speakers: [Option<EntityId>; 2]) -> String {
        let says = self.model.remembrance(deed.name).map(|remembrance| &remembrance.recalled);
        let worded = says.and_then(|says| {
            let fill = |index| self.recalled_blank(deed, says, index, speakers);
            self.choose_and_fill(says, Voice::Narrator, deed.happening, &fill)
        });
        worded.filter(|words| !words.is_empty()).unwrap_or_else(|| {
            format!(
                "{}{}",
                spaced(&self.model.deed_signature(deed.name).name),
                self.objects(&deed.args)
            )
        })
    }

    fn recalled_blank(
        &self,
        deed: &Deed,
        says: &Says,
        index: usize,
        [teller, listener]: [Option<EntityId>; 2],
    ) -> Filler {
        let blank = &says.blanks[index];
        let value = blank.parameter().map_or(Value::NOTHING, |slot| deed.args[slot]);
        if let Some(amount) = value.entity().and_then(|thing| self.model.amount(thing)) {
            return Number::whole(amount).into();
        }
        let lines = says.lines.iter().filter(|line| line.language == self.language);
        let mut openings = lines.filter_map(|line| line.pieces.first());
        let is_first = openings.any(|piece| matches!(*piece, Piece::Blank(at, _) if at == index));
        let word = match value.entity().filter(|_| blank.ty.kind().is_some()) {
            None => None,
            thing if thing == teller && is_first => Some("speaker_first"),
            thing if thing == teller => Some("speaker"),
            thing if thing == listener => Some("listener"),
            Some(_) => None,
        };
        let pronoun = word.and_then(|word| self.optional_stock(word, &[]));
        pronoun.map_or(Filler::Value(value, blank.ty), Filler::Words)
    }

    /// What the teller says aloud.
    pub(super) fn retelling(&self, record: &Record, told: &Retelling) -> Option<String> {
        let line = match told.footing {
            _ if !told.is_quoted || record.agent.is_none() => return None,
            Footing::Fact => "states",
            Footing::Seen => "saw",
            Footing::Hearsay => "heard_tell",
            Footing::Correction => "corrects",
            Footing::Denial => "denies",
        };
        let what = self.recalled(&told.deed, [record.agent, record.to]);
        let framed = self.optional_stock(line, &[Filler::Words(what.clone())]);
        Some(as_sentence(&framed.unwrap_or_else(|| format!("{what}."))))
    }

    /// A happening as it is looked back on, in a tale or in an account of someone's days.
    pub fn in_hindsight(&self, record: &Record) -> Option<String> {
        let has_words = |deed: &Deed| {
            self.model
                .remembrance(deed.name)
                .is_some_and(|remembrance| !remembrance.recalled.lines.is_empty())
        };
        let words = match (&record.kind, &record.deed) {
            (RecordKind::Retold(told), _) => {
                let what = Filler::Words(self.recalled(&told.deed, [None, None]));
                let line = match (record.agent, told.footing) {
                    (None, _) => "found_out",
                    (_, Footing::Denial) => "denied",
                    _ if told.is_believed => "told",
                    _ => "told_in_vain",
                };
                let mut words = self.stock(line, &[record.agent.into(), record.to.into(), what]);
                if !told.is_true && told.footing != Footing::Denial {
                    words = format!("{words} {}", self.stock("untrue", &[]));
                }
                words
            }
            (_, Some(deed)) if has_words(deed) => format!("{}.", self.recalled(deed, [None, None])),
            _ => {
                let spoken = || {
                    self.voices(record).into_iter().find_map(|(voice, speaker)| {
                        let words = self.quoted(&self.utterance(record, voice)?.text);
                        Some(self.stock("labelled", &[self.noun(speaker?).into(), words.into()]))
                    })
                };
                self.sentence(record).or_else(spoken)?
            }
        };
        Some(as_sentence(&words))
    }

    /// For an explanation: "that Jo took something", with words for the deed's arguments.
    pub fn deed_in_words(&self, deed: DeedName, things: &[String]) -> String {
        let says = self.model.remembrance(deed).map(|remembrance| &remembrance.recalled);
        let worded = says.and_then(|says| {
            self.fill_with(says, 0, |index| {
                says.blanks[index].parameter().map(|slot| things[slot].clone()).unwrap_or_default()
            })
        });
        let name = spaced(&self.model.deed_signature(deed).name);
        worded.map_or_else(
            || format!("any \"{name}\" ({})", things.join(", ")),
            |words| format!("that {words}"),
        )
    }
}
