//! Tells a saved play again from its scene's start, by the commands in its journal.

use std::collections::VecDeque;

use crate::base::{Diagnostic, Time};
use crate::run::{LoggedCommand, Run, refusal};
use crate::story::Happening;

pub struct SavedPlay {
    commands: VecDeque<LoggedCommand>,
    end: Time,
}

impl SavedPlay {
    /// Also gives a new run in which to tell it.
    pub fn of(saved: &Run) -> Result<(Self, Run), Diagnostic> {
        let Some(journal) = &saved.journal else {
            let hint = "name a file that `folkways play --save` has written";
            return Err(refusal("nobody was played in this save".to_owned(), hint));
        };
        let mut run = Run::start(&saved.loaded, saved.town.scenario.seed);
        run.languages = saved.languages.clone();
        Ok((Self { commands: journal.commands.clone().into(), end: saved.town.now }, run))
    }

    /// The next thing that the player perceived.
    pub fn advance(&mut self, run: &mut Run) -> Result<Option<Happening>, Diagnostic> {
        loop {
            // With no time to run to, this only gives what is waiting to be told.
            if let Some(happening) = run.next_perceived(run.town.now) {
                return Ok(Some(happening));
            }
            let (steps, end) = match self.commands.front() {
                Some(next) => (next.steps, next.time + 1),
                None => (u64::MAX, self.end),
            };
            if run.town.steps < steps && run.step(end) {
                continue;
            }
            let Some(next) = self.commands.pop_front() else { return Ok(None) };
            run.town.now = next.time;
            let is_as_before =
                run.town.steps == next.steps && run.happening_count() == next.happenings_before;
            if !is_as_before || run.command(next.command).is_err() {
                let message = format!("by {}, this play no longer goes as it did", next.time);
                let hint = "its files have changed since; `--resume` still goes on from its end";
                return Err(refusal(message, hint));
            }
        }
    }
}
