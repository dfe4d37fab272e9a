//! The engine's own words to a player: menus, `help` and the debrief.

use super::Languages;
use crate::model::Medium;
use crate::narrate::{Filler, Narrator};
use crate::sim::Scenario;

#[derive(Clone, Copy)]
pub struct Interface<'a>(Narrator<'a>);

impl Languages {
    /// In the learner's own language, which is the gloss's if there is one. It is in English if no
    /// `language` block words it.
    pub fn interface<'a>(&'a self, scenario: &'a Scenario) -> Interface<'a> {
        let narrator = self.narrator(scenario).speaking(self.gloss.as_ref().unwrap_or(&self.main));
        let is_worded = narrator.optional_stock("debrief", &[]).is_some()
            || narrator.optional_stock("you_see", &["".into()]).is_some();
        Interface(if is_worded { narrator } else { narrator.speaking(crate::base::ENGLISH) })
    }
}

impl<'a> Interface<'a> {
    pub fn narrator(self) -> Narrator<'a> {
        self.0
    }

    pub fn line(self, name: &str) -> String {
        self.0.stock(name, &[])
    }

    pub fn with(self, name: &str, blank: impl Into<Filler>) -> String {
        self.0.stock(name, &[blank.into()])
    }

    pub fn with_both(
        self,
        name: &str,
        first: impl Into<Filler>,
        second: impl Into<Filler>,
    ) -> String {
        self.0.stock(name, &[first.into(), second.into()])
    }

    /// One of the engine's lines, a colon and some words.
    pub fn labelled(self, name: &str, words: impl ToString) -> String {
        self.with_both("labelled", self.line(name), words.to_string())
    }

    pub fn listed(self, items: impl IntoIterator<Item = String>) -> String {
        // Worded once, since a list may be a whole crowd.
        let between = self.with_both("listed", "", "");
        items.into_iter().collect::<Vec<_>>().join(&between)
    }

    /// Where there is no way to show a picture or to play a recording.
    pub fn medium(self, path: &str) -> String {
        let is_picture = Medium::of(path) == Some(Medium::Picture);
        self.with(if is_picture { "picture" } else { "recording" }, path)
    }
}
