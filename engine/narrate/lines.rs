//! Fills the blanks of a line so that they agree.

use super::{Narrator, capitalised, korean};
use crate::base::{ENGLISH, Number, capitalised_in, choose_language, covers, plural_category};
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

impl From<String> for Filler {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl From<&str> for Filler {
    fn from(words: &str) -> Self {
        Self::Words(words.to_owned())
    }
}

impl From<usize> for Filler {
    fn from(count: usize) -> Self {
        Number::whole(count as i64).into()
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

/// Replaces whole words: `a el` in "va a el banco", and not in "la elige". Scripts with no capitals
/// write small words onto others, so there it also replaces across a `seam`, where a blank begins or ends.
fn contract(text: &mut String, seams: &mut [usize], apart: &str, joined: &str) {
    let has_capitals =
        apart.contains(|letter: char| letter.is_lowercase() || letter.is_uppercase());
    let mut from = 0;
    while let Some(at) =
        text[from..].find(apart).map(|skipped| from + skipped).filter(|_| !apart.is_empty())
    {
        let end = at + apart.len();
        let is_whole = !text[..at].ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric);
        if is_whole || (!has_capitals && seams.iter().any(|&seam| at < seam && seam < end)) {
            text.replace_range(at..end, joined);
            for seam in seams.iter_mut().filter(|seam| **seam > at) {
                *seam = if *seam < end { at } else { *seam - apart.len() + joined.len() };
            }
            from = at + joined.len();
        } else {
            from = at + text[at..].chars().next().map_or(1, char::len_utf8);
        }
    }
}

impl<'a> Narrator<'a> {
    /// The narration, with a variant chosen by `key`. It is empty if no line's condition holds.
    pub fn fill(&self, says: &Says, blanks: &[Value], key: u64) -> Option<String> {
        self.choose_and_fill(says, Voice::Narrator, key, &|index| {
            Filler::Value(blanks[index], says.blanks[index].ty)
        })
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

    /// One of the [`stock_lines`].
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
    pub fn optional_stock(&self, name: &str, fillers: &[Filler]) -> Option<String> {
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
        let line = self.choose_line(says, voice, key, blank)?;
        Some(line.map(|line| self.render(line, blank)).unwrap_or_default())
    }

    /// The narrator's, unless the line stands in for one that is missing in that.
    pub(super) fn language_of_line<'s>(&'s self, line: &'s Line) -> &'s str {
        if covers(&line.language, self.language) { self.language } else { &line.language }
    }

    pub(super) fn render(&self, line: &Line, blank: &dyn Fn(usize) -> Filler) -> String {
        let language = self.language_of_line(line);
        let (narrator, mut text, mut seams) =
            (Narrator { language, ..*self }, String::new(), Vec::new());
        for piece in &line.pieces {
            let words = match piece {
                Piece::Text(words) => {
                    text += words;
                    continue;
                }
                Piece::Blank(index, inflection) => narrator.inflected(&blank(*index), inflection),
                Piece::Agreement(things, arms) => {
                    narrator.agreeing(things.iter().map(|&index| blank(index)), arms)
                }
            };
            let start = text.len();
            text +=
                &if is_sentence_start(&text) { capitalised_in(language, &words) } else { words };
            seams.extend([start, text.len()]);
        }
        let joins = self.model.in_language(language, |grammar| {
            Some(&grammar.joins).filter(|joins| !joins.is_empty())
        });
        for (apart, joined) in joins.into_iter().flatten() {
            contract(&mut text, &mut seams, apart, joined);
            contract(&mut text, &mut seams, &capitalised(apart), &capitalised(joined));
        }
        text
    }

    /// Several things are plural, and have a gender only if they all have the same.
    fn agreeing(&self, things: impl Iterator<Item = Filler>, arms: &[(Key, String)]) -> String {
        let gender = |filler| match filler {
            Filler::Value(value, _) => self.features(value.entity()?).gender,
            Filler::Words(_) => None,
        };
        let gender = things.map(gender).reduce(|one, next| one.filter(|_| one == next)).flatten();
        let features = Features { gender, is_plural: true };
        let fits = |key: &Key| match *key {
            Key::Features(wanted) => features.include(wanted),
            _ => *key == Key::Other,
        };
        arms.iter().find(|(key, _)| fits(key)).map(|(_, words)| words.clone()).unwrap_or_default()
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
            Key::Category(counting, category) => number.is_some_and(|number| {
                plural_category(self.language, counting, &number.to_string()) == category
            }),
            Key::Value(literal) => literal == value,
            Key::Features(wanted) => {
                thing.is_some_and(|thing| self.features(thing).include(wanted))
            }
        };
        match inflection {
            Inflection::Plain => plain(),
            Inflection::Form(form) => thing.map_or_else(plain, |thing| self.noun_in(thing, form)),
            Inflection::Ordinal => {
                self.optional_stock("ordinal", std::slice::from_ref(filler)).unwrap_or_else(plain)
            }
            Inflection::Particle(pair) => korean::with_particle(&plain(), pair),
            Inflection::Select(arms) => arms
                .iter()
                .find(|(key, _)| fits(key))
                .map(|(_, words)| words.clone())
                .unwrap_or_default(),
        }
    }
}
