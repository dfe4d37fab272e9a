//! What is said aloud in a happening.

use super::{Filler, Narrator, as_sentence};
use crate::base::capitalised_in;
use crate::model::{EntityId, Voice};
use crate::sim::{Record, RecordKind};

pub struct Utterance {
    pub text: String,
    /// The narrator's own, unless the line is missing in that.
    pub language: String,
}

impl Narrator<'_> {
    /// Who may speak, in the order in which their lines are first written.
    pub fn voices(&self, record: &Record) -> Vec<(Voice, Option<EntityId>)> {
        if matches!(record.kind, RecordKind::Retold(_) | RecordKind::Said(_)) {
            return vec![(Voice::Agent, record.agent)];
        }
        let mut voices: Vec<(Voice, Option<EntityId>)> = Vec::new();
        for line in record.kind.says(self.model).iter().flat_map(|says| &says.lines) {
            let speaker = match line.voice {
                Voice::Narrator => continue,
                Voice::Agent => record.agent,
                Voice::Blank(index) => record.blanks[index].entity(),
            };
            if !record.is_silent(line.voice) && voices.iter().all(|voice| voice.0 != line.voice) {
                voices.push((line.voice, speaker));
            }
        }
        voices
    }

    /// Speakers use the names that they know, whether or not the player does.
    pub fn utterance(&self, record: &Record, voice: Voice) -> Option<Utterance> {
        let speaker = self.knowing(None);
        let (text, language) = match &record.kind {
            RecordKind::Retold(told) => (speaker.retelling(record, told)?, self.language),
            RecordKind::Said(pieces) => {
                let things = record.args[1..].iter().filter_map(|arg| arg.entity());
                let nouns = things.map(|thing| speaker.noun(thing)).chain([String::new()]);
                let words = pieces.iter().zip(nouns).map(|(words, noun)| format!("{words}{noun}"));
                (words.collect(), self.language)
            }
            kind => {
                let says = kind.says(self.model)?;
                let blank =
                    |index: usize| Filler::Value(record.blanks[index], says.blanks[index].ty);
                let line = self.choose_line(says, voice, self.variant_key(record), &blank)??;
                (speaker.render(line, &blank), self.language_of_line(line))
            }
        };
        let text = as_sentence(&capitalised_in(language, &text));
        (!text.is_empty()).then(|| Utterance { text, language: language.to_owned() })
    }

    pub fn media_of(&self, record: &Record, voice: Voice) -> Vec<String> {
        let says = record.kind.says(self.model).filter(|_| !self.model.media.is_empty());
        let media = |says| self.media(says, voice, &record.blanks, self.variant_key(record));
        says.map(media).unwrap_or_default()
    }

    /// Words between the quotation marks of the narrator's language.
    pub fn quoted(&self, words: &str) -> String {
        self.stock("quoted", &[words.into()])
    }
}
