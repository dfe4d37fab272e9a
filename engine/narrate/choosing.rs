//! Chooses one of an author's lines, or for a gloss, the twin of the line that was chosen.

use super::{Filler, Narrator};
use crate::base::{Dice, ENGLISH, choose_language};
use crate::model::*;

/// One voice's lines in one language.
struct Lines<'s> {
    says: &'s Says,
    voice: Voice,
    language: &'s str,
}

impl<'s> Lines<'s> {
    /// In a language, or else in English, or else in the first that there is.
    fn of(says: &'s Says, voice: Voice, wanted: &str) -> Option<Self> {
        let tags = says.lines.iter().filter(|line| line.voice == voice).map(|line| &*line.language);
        let language = choose_language(wanted, tags.clone())
            .or_else(|| choose_language(ENGLISH, tags.clone()))
            .or_else(|| tags.clone().next())?;
        Some(Self { says, voice, language })
    }

    fn all(&self) -> impl Iterator<Item = &'s Line> + use<'s> {
        let Self { says, voice, language } = *self;
        says.lines.iter().filter(move |line| line.voice == voice && line.language == language)
    }

    fn variants(&self, condition: Option<usize>) -> Vec<&'s Line> {
        self.all().filter(|line| line.condition == condition).collect()
    }

    /// The first that holds.
    fn condition(&self, blank: &dyn Fn(usize) -> Filler) -> Option<usize> {
        let holds = |&index: &usize| matches!(blank(index), Filler::Value(Value::YES, _));
        self.all().filter_map(|line| line.condition).find(holds)
    }

    /// Whether a condition of these lines is one that those of another language need not have.
    fn is_only_a_manner(&self, model: &Model, condition: Option<usize>, other: &Lines) -> bool {
        condition.is_some_and(|index| {
            other.variants(condition).is_empty()
                && model.is_manner_of_speaking(self.language, &self.says.blanks[index])
        })
    }

    /// The variants that say what those of the original do. There may be none.
    fn twins(
        &self,
        model: &Model,
        original: &Lines,
        blank: &dyn Fn(usize) -> Filler,
    ) -> Vec<&'s Line> {
        let (said, usual) = (original.condition(blank), self.condition(blank));
        let differ_in_manner = original.is_only_a_manner(model, said, self)
            || self.is_only_a_manner(model, usual, original);
        let twins = self.variants(if differ_in_manner { usual } else { said });
        if twins.len() == original.variants(said).len() { twins } else { Vec::new() }
    }
}

impl Narrator<'_> {
    /// `key` picks among variants. `None` if the voice has no lines, and `Some(None)` if none applies.
    pub(super) fn choose_line<'s>(
        &self,
        says: &'s Says,
        voice: Voice,
        key: u64,
        blank: &dyn Fn(usize) -> Filler,
    ) -> Option<Option<&'s Line>> {
        let lines = Lines::of(says, voice, self.language)?;
        let variants = match self.glossed {
            Some(glossed) => lines.twins(self.model, &Lines::of(says, voice, glossed)?, blank),
            None => lines.variants(lines.condition(blank)),
        };
        let drawn = Dice::new(&[self.scenario.seed, key]).below(variants.len() as u64);
        Some(variants.get(drawn as usize).copied())
    }

    /// Whether it is glossing a line that has no twin in its language.
    pub fn lacks_twin(&self, says: &Says, blanks: &[Value]) -> bool {
        let original = self.glossed.map(|language| Narrator { language, glossed: None, ..*self });
        original.and_then(|original| original.caption(says, blanks)).is_some()
            && self.caption(says, blanks).is_none()
    }

    /// The paths of a line's recordings and pictures. A picture of its twin's serves it too.
    pub fn media(&self, says: &Says, voice: Voice, blanks: &[Value], key: u64) -> Vec<String> {
        if says.lines.iter().all(|line| line.media.is_empty()) {
            return Vec::new();
        }
        let blank = |index: usize| Filler::Value(blanks[index], says.blanks[index].ty);
        let Some(line) = self.choose_line(says, voice, key, &blank).flatten() else {
            return Vec::new();
        };
        let is_picture =
            |file: &&crate::syntax::tree::Name| Medium::of(&file.text) == Some(Medium::Picture);
        let twins = says.lines.iter().filter_map(|other| {
            let glosser =
                Narrator { language: &other.language, glossed: Some(&line.language), ..*self };
            glosser.choose_line(says, voice, key, &blank).flatten()
        });
        let picture = [line]
            .into_iter()
            .chain(twins)
            .find(|line| line.media.iter().any(|file| is_picture(&file)));
        let pictures = picture.into_iter().flat_map(|line| &line.media).filter(is_picture);
        let files = pictures.chain(line.media.iter().filter(|file| !is_picture(file)));
        files.filter_map(|file| self.model.media.get(&file.span).cloned()).collect()
    }
}
