//! Puts happenings, plans and reasons into words.

mod notation;
mod nouns;
mod phrasing;
mod plan_tree;
mod story;
mod why;

pub use nouns::spaced;
pub use why::{Inquiry, Point};

use crate::model::Model;
use crate::sim::Scenario;

/// The language of the story, and of the engine's own few sentences.
const LANGUAGE: &str = "en";

#[derive(Clone, Copy)]
pub struct Narrator<'a> {
    model: &'a Model,
    scenario: &'a Scenario,
}

impl<'a> Narrator<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { model: &scenario.world.model, scenario }
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
