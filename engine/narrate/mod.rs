//! Puts happenings, plans and reasons into words.

mod choosing;
mod korean;
mod lines;
mod notation;
mod nouns;
mod phrasing;
mod plan_tree;
mod reasons;
mod retelling;
mod schemes;
mod speech;
mod story;
#[cfg(test)]
mod tests;
mod why;

pub use lines::Filler;
pub use nouns::spaced;
pub use speech::Utterance;
pub use story::as_sentence;
pub use why::{Inquiry, Point};

use crate::base::{ENGLISH, capitalised_in, covers};
use crate::model::{EntityId, Model};
use crate::sim::Scenario;

#[derive(Clone, Copy)]
pub struct Narrator<'a> {
    model: &'a Model,
    scenario: &'a Scenario,
    language: &'a str,
    /// The language whose lines it glosses. It then gives only their twins.
    glossed: Option<&'a str>,
    /// Whose names it may use, if it speaks for a player among strangers.
    acquaintances: Option<&'a [EntityId]>,
}

impl<'a> Narrator<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            model: &scenario.world.model,
            scenario,
            language: ENGLISH,
            glossed: None,
            acquaintances: None,
        }
    }

    pub fn speaking(self, language: &'a str) -> Self {
        Self { language, ..self }
    }

    pub fn glossing(self, language: &'a str) -> Self {
        Self { glossed: Some(language), ..self }
    }

    pub fn knowing(self, acquaintances: Option<&'a [EntityId]>) -> Self {
        Self { acquaintances, ..self }
    }

    /// The KB's own words, untranslated, as hosts and scripts have them.
    pub fn literal(self) -> Self {
        Self { language: "", ..self }
    }

    pub fn language(&self) -> &'a str {
        self.language
    }

    fn is_english(&self) -> bool {
        covers(ENGLISH, self.language)
    }
}

/// Raises the first letter, by no language's own rules.
pub fn capitalised(text: &str) -> String {
    capitalised_in("", text)
}
