//! Chooses one of an author's lines, and fills its blanks so that they agree.

use super::{Narrator, capitalised, korean};
use crate::base::{Dice, ENGLISH, Number, choose_language, plural_category};
use crate::model::*;

/// What goes into a blank.
#[derive(Clone)]
pub enum Filler {
    Value(Value, Type),
    Words(String),
}

impl From<Option<EntityId>> for Filler {
    fn from(thing: Option<EntityId>) -> Self {
        Self::Value(thing.into(), Type::Nothing)
    }
}

impl From<Number> for Filler {
    fn from(number: Number) -> Self {
        Self::Value(number.into(), Type::Number)
    }
}

fn is_sentence_start(before: &str) -> bool {
    let before = before.trim_end_matches(['¿', '¡']);
    before
        .strip_suffix(' ')
        .is_some_and(|sentence| sentence.ends_with(['.', '?', '!']) && !sentence.ends_with(".."))
}

/// Replaces whole words only: `a el` in "va a el banco", and not in "la elige".
fn contracted(text: &str, apart: &str, joined: &str) -> String {
    let (mut out, mut from) = (String::new(), 0);
    for (at, _) in text.match_indices(apart) {
        let end = at + apart.len();
        if !text[..at].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric)
        {
            out.extend([&text[from..at], joined]);
            from = end;
        }
    }
    out + &text[from..]
}

impl<'a> Narrator<'a> {
    /// The narration, with a variant chosen by `key`. It is empty if no line's condition holds.
    pub fn fill(&self, says: &Says, blanks: &[Value], key: u64) -> Option<String> {
        self.fill_voice(says, Voice::Narrator, blanks, key)
    }

    fn fill_voice(&self, says: &Says, voice: Voice, blanks: &[Value], key: u64) -> Option<String> {
        self.choose_and_fill(says, voice, key, &|index| {
            Filler::Value(blanks[index], says.blanks[index].ty)
        })
    }

    /// Each speaker's line, in the order in which they are first written. `agent` speaks the lines
    /// that name no speaker.
    pub fn speech(
        &self,
        says: &Says,
        blanks: &[Value],
        key: u64,
        agent: Option<EntityId>,
    ) -> Vec<(Voice, Option<EntityId>, String)> {
        let mut spoken: Vec<Voice> = Vec::new();
        for line in says.lines.iter().filter(|line| line.voice != Voice::Narrator) {
            spoken.extend((!spoken.contains(&line.voice)).then_some(line.voice));
        }
        let line = |voice| {
            let speaker =
                if let Voice::Blank(index) = voice { blanks[index].entity() } else { agent };
            let text = self.fill_voice(says, voice, blanks, key).filter(|text| !text.is_empty())?;
            Some((voice, speaker, super::story::as_sentence(&text)))
        };
        spoken.into_iter().filter_map(line).collect()
    }

    /// Fills blanks with words in place of values. With no values to test, only a line with no
    /// condition can be chosen.
    pub(super) fn fill_with(
        &self,
        says: &Says,
        key: u64,
        blank: impl Fn(usize) -> String,
    ) -> Option<String> {
        self.choose_and_fill(says, Voice::Narrator, key, &|index| Filler::Words(blank(index)))
            .filter(|text| !text.is_empty())
    }

    /// One of [`STOCK_LINES`].
    pub fn stock(&self, name: &str, fillers: &[Filler]) -> String {
        let find = |tag| {
            self.model.in_language(tag, |grammar| {
                grammar.lines.iter().rfind(|(line_name, _)| *line_name == name)
            })
        };
        let line = find(self.language).or_else(|| find(ENGLISH)).and_then(|(_, says)| {
            self.choose_and_fill(says, Voice::Narrator, 0, &|index| {
                fillers[says.blanks[index].slot().unwrap_or_default()].clone()
            })
        });
        line.unwrap_or_default()
    }

    /// `None` if the story's language does not give this line.
    pub(super) fn optional_stock(&self, name: &str, fillers: &[Filler]) -> Option<String> {
        let given = self.model.in_language(self.language, |grammar| {
            grammar.lines.iter().find(|(line_name, _)| *line_name == name)
        });
        given.map(|_| self.stock(name, fillers))
    }

    pub(super) fn has_line_in_language(&self, says: &Says) -> bool {
        choose_language(self.language, says.lines.iter().map(|line| &*line.language)).is_some()
    }

    pub(super) fn choose_and_fill(
        &self,
        says: &Says,
        voice: Voice,
        key: u64,
        blank: &dyn Fn(usize) -> Filler,
    ) -> Option<String> {
        let lines = says.lines.iter().filter(|line| line.voice == voice);
        let tags = lines.clone().map(|line| &*line.language);
        let wanted = choose_language(self.language, tags.clone());
        let language = wanted.or(choose_language(ENGLISH, tags.clone())).or(tags.clone().next())?;
        let lines = lines.filter(|line| line.language == language);
        let holds = |&index: &usize| matches!(blank(index), Filler::Value(Value::YES, _));
        let condition = lines.clone().filter_map(|line| line.condition).find(holds);
        let variants: Vec<&Line> = lines.filter(|line| line.condition == condition).collect();
        let drawn = Dice::new(&[self.scenario.seed, key]).below(variants.len() as u64);
        let narrator =
            Narrator { language: if wanted.is_some() { self.language } else { language }, ..*self };
        Some(
            variants
                .get(drawn as usize)
                .map(|line| narrator.render(line, blank))
                .unwrap_or_default(),
        )
    }

    fn render(&self, line: &Line, blank: &dyn Fn(usize) -> Filler) -> String {
        let mut text = String::new();
        for piece in &line.pieces {
            match piece {
                Piece::Text(words) => text += words,
                Piece::Blank(index, inflection) => {
                    let words = self.inflected(&blank(*index), inflection);
                    text += &if is_sentence_start(&text) { capitalised(&words) } else { words };
                }
            }
        }
        let joins = self.model.in_language(self.language, |grammar| {
            Some(&grammar.joins).filter(|joins| !joins.is_empty())
        });
        joins.into_iter().flatten().fold(text, |text, (apart, joined)| {
            contracted(&contracted(&text, apart, joined), &capitalised(apart), &capitalised(joined))
        })
    }

    fn inflected(&self, filler: &Filler, inflection: &Inflection) -> String {
        let (value, thing) = match *filler {
            Filler::Value(value, Type::Thing(_) | Type::Nothing) => (value, value.entity()),
            Filler::Value(value, _) => (value, None),
            Filler::Words(_) => (Value::NOTHING, None),
        };
        let plain = || match filler {
            Filler::Value(value, ty) => self.value(*value, *ty, Self::noun),
            Filler::Words(words) => words.clone(),
        };
        let number = value.number().map(Number::rounded);
        let fits = |key: &Key| match *key {
            Key::Other => true,
            Key::Exactly(exact) => number == Some(exact),
            Key::Category(category) => number.is_some_and(|number| {
                plural_category(self.language, &number.to_string()) == category
            }),
            Key::Value(literal) => literal == value,
            Key::Features(wanted) => {
                thing.is_some_and(|thing| self.features(thing).include(wanted))
            }
        };
        match inflection {
            Inflection::Plain => plain(),
            Inflection::Form(form) => thing.map_or_else(plain, |thing| self.noun_in(thing, form)),
            Inflection::Particle(pair) => [plain(), korean::particle(&plain(), pair)].concat(),
            Inflection::Select(arms) => arms
                .iter()
                .find(|(key, _)| fits(key))
                .map(|(_, words)| words.clone())
                .unwrap_or_default(),
        }
    }
}
