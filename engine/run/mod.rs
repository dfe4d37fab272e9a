//! One run of a scene: its town, what has yet to be told, and all that was done to it from outside.

mod agents;
mod autopilot;
mod commands;
mod hosting;
mod ids;
mod journal;
mod lineage;
mod names;
mod playing;
mod refusals;
mod saving;
mod starting;
mod stepping;

pub use autopilot::{Autopilot, Style};
pub use commands::{Command, Input, LoggedInput};
pub use ids::{AgentId, OrderId, PlaceId, ThingId};
pub use journal::{Journal, LoggedCommand, capture_command, restore_command};
pub use names::LiveNames;
pub use refusals::{compile_line, nobody_is_played, refusal, unknown};
pub use saving::SaveFile;
pub use starting::{Changes, listed_languages, restore_town};
pub use stepping::{Filter, Step, Stepping, Stop};

use std::collections::VecDeque;
use std::sync::Arc;

use crate::base::{Diagnostic, Time, canonical_tag, choose_language};
use crate::narrate::Narrator;
use crate::project::Loaded;
use crate::sim::{Record, Town};
use crate::story::{Anthology, Happening, Languages};
use lineage::Lineage;

pub struct Run {
    /// The files that it is under.
    pub loaded: Arc<Loaded>,
    pub town: Town,
    pub languages: Languages,
    /// Kept from when someone begins to play.
    pub journal: Option<Journal>,
    /// Since the run was started or resumed.
    pub anthology: Anthology,
    /// In order, for replay.
    pub inputs: Vec<LoggedInput>,
    pub host: hosting::Host,
    subscription: stepping::Subscription,
    lineage: Lineage,
    /// Asked before each step. While it says yes, none is taken and the clock stands still.
    pub is_interrupted: fn() -> bool,
    /// What has happened and has not been handed out.
    untold: VecDeque<Record>,
    /// The same from before a reload or a save, which had to be put into words then.
    worded: VecDeque<Happening>,
    diagnostics: Vec<Diagnostic>,
}

impl Run {
    /// Takes one step if there is one before `end`. If not, the clock goes to `end`.
    pub fn step(&mut self, end: Time) -> bool {
        let has_stepped = !(self.is_interrupted)() && self.town.step(end);
        if has_stepped {
            self.collect();
        }
        has_stepped
    }

    /// Takes what has happened from the town.
    pub fn collect(&mut self) {
        self.keep_account();
        self.untold.extend(self.town.chronicle.take());
    }

    /// Shows what has just happened to the anthology, and to the marking of a play.
    fn keep_account(&mut self) {
        let model = &self.town.model;
        if !model.stories.is_empty() || !model.names.memorable.is_empty() {
            for record in self.town.chronicle.untaken() {
                self.anthology.note(record, &self.town, &self.languages);
            }
        }
        let Some(journal) = &mut self.journal else { return };
        for record in self.town.chronicle.untaken() {
            journal.marks.note(record, &self.town, &self.languages);
        }
    }

    /// Runs on to `end`, or until `is_done`, and tells nothing that has happened by then.
    pub fn skip_until(&mut self, end: Time, is_done: impl Fn(&Town) -> bool) {
        self.untold.clear();
        self.worded.clear();
        while !is_done(&self.town) && !(self.is_interrupted)() && self.town.step(end) {
            self.keep_account();
            self.town.chronicle.discard();
        }
    }

    /// The next happening from before a reload or a save. Those come before any record.
    pub fn next_worded(&mut self) -> Option<Happening> {
        self.worded.pop_front()
    }

    /// The next record that is waiting to be told. The town does not go on.
    pub fn next_untold(&mut self) -> Option<Record> {
        self.untold.pop_front()
    }

    /// All the records that are waiting to be told.
    pub fn take_untold(&mut self) -> VecDeque<Record> {
        std::mem::take(&mut self.untold)
    }

    /// Has these records told next, in place of any that are waiting.
    pub fn set_untold(&mut self, records: Vec<Record>) {
        self.untold = records.into();
    }

    /// Runs on as far as the next record before `end`.
    pub fn next_record(&mut self, end: Time) -> Option<Record> {
        while self.untold.is_empty() && self.step(end) {}
        self.next_untold()
    }

    pub fn next_happening(&mut self, end: Time) -> Option<Happening> {
        self.next_worded().or_else(|| self.next_record(end).map(|record| self.happening(&record)))
    }

    pub fn happening(&self, record: &Record) -> Happening {
        Happening::new(record, &self.town.scenario, &self.languages)
    }

    pub fn narrator(&self) -> Narrator<'_> {
        self.languages.narrator(&self.town.scenario)
    }

    pub fn set_languages(
        &mut self,
        main: &str,
        gloss: Option<&str>,
        speech: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let (main, gloss, speech) =
            (canonical_tag(main), gloss.map(canonical_tag), speech.map(canonical_tag));
        let lines = self.town.model.wordings().flat_map(|wording| &wording.lines);
        let known: Vec<&str> =
            lines.map(|line| &*line.language).chain(listed_languages(&self.loaded)).collect();
        let is_unknown = |tag: &&String| choose_language(tag, known.iter().copied()).is_none();
        if let Some(tag) = std::iter::once(&main).chain(&gloss).chain(&speech).find(is_unknown) {
            return Err(unknown("language", tag, known, "write lines in it"));
        }
        self.languages = Languages { main, gloss, speech, acquaintances: None };
        if let Some(journal) = &mut self.journal {
            journal.languages = self.languages.clone();
        }
        Ok(())
    }

    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let problems = self.town.take_problems();
        let sources = &self.loaded.sources;
        self.diagnostics.extend(problems.iter().map(|problem| problem.resolve(sources)));
        std::mem::take(&mut self.diagnostics)
    }

    pub fn is_halted(&self) -> bool {
        self.town.is_halted()
    }

    /// How many happenings there have been.
    pub fn happening_count(&self) -> u64 {
        self.town.chronicle.last_id()
    }
}
