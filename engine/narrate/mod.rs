//! Puts happenings, plans and reasons into words.

mod korean;
mod lines;
mod notation;
mod nouns;
mod phrasing;
mod plan_tree;
mod reasons;
mod retelling;
mod story;
#[cfg(test)]
mod tests;
mod why;

pub use lines::Filler;
pub use nouns::spaced;
pub use story::as_sentence;
pub use why::{Inquiry, Point};

use crate::base::{ENGLISH, choose_language};
use crate::model::Model;
use crate::sim::Scenario;

#[derive(Clone, Copy)]
pub struct Narrator<'a> {
    model: &'a Model,
    scenario: &'a Scenario,
    language: &'a str,
}

impl<'a> Narrator<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { model: &scenario.world.model, scenario, language: ENGLISH }
    }

    pub fn speaking(self, language: &'a str) -> Self {
        Self { language, ..self }
    }

    /// The KB's own words, untranslated, as hosts and scripts have them.
    pub fn literal(self) -> Self {
        Self { language: "", ..self }
    }

    pub fn language(&self) -> &'a str {
        self.language
    }

    fn is_english(&self) -> bool {
        choose_language(self.language, [ENGLISH].into_iter()).is_some()
    }
}

/// Raises the first letter, which in Spanish may follow `¿` or `¡`.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.trim_start_matches(['¿', '¡']).chars();
    let marks = &text[..text.len() - letters.as_str().len()];
    marks
        .chars()
        .chain(letters.next().into_iter().flat_map(char::to_uppercase))
        .chain(letters)
        .collect()
}
