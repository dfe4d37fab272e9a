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
        if saved.town.world.has_had_host() {
            let message = "a game has moved the bodies in this play, so its choices alone cannot give it again";
            return Err(refusal(message.to_owned(), "go back by loading a save"));
        }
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
            repeat(run, &next)?;
        }
    }
}

fn has_strayed(time: Time) -> Diagnostic {
    let message = format!("by {time}, this play no longer goes as it did");
    refusal(message, "its files have changed since; `--resume` still goes on from its end")
}

/// Runs on, telling nothing, to exactly where a command came.
fn catch_up(run: &mut Run, next: &LoggedCommand) -> Result<(), Diagnostic> {
    if run.town.steps < next.steps {
        run.skip_until(next.time + 1, |town| town.steps >= next.steps);
    }
    let is_as_before = run.town.steps == next.steps
        && run.happening_count() == next.happenings_before
        && run.town.now <= next.time;
    if is_as_before {
        run.town.now = next.time;
        return Ok(());
    }
    Err(has_strayed(next.time))
}

pub fn repeat(run: &mut Run, next: &LoggedCommand) -> Result<(), Diagnostic> {
    catch_up(run, next)?;
    run.command(next.command.clone()).map_err(|_| has_strayed(next.time))
}

/// A play as it was when one of its choices was about to be made.
pub fn retried(played: &Run, moment: usize) -> Result<Run, Diagnostic> {
    let (SavedPlay { commands, .. }, mut run) = SavedPlay::of(played)?;
    let journal = played.journal.as_ref();
    let position = journal.and_then(|journal| journal.marks.command_at(moment));
    let Some((position, choice)) = position.and_then(|at| Some((at, commands.get(at)?))) else {
        return Err(refusal(
            format!("this play has no moment {moment}"),
            "take one from its debrief",
        ));
    };
    commands.iter().take(position).try_for_each(|next| repeat(&mut run, next))?;
    catch_up(&mut run, choice)?;
    run.take_untold();
    if let Some((again, earlier)) = run.journal.as_mut().zip(journal) {
        again.sitting = earlier.sitting.clone();
        again.sitting.retries = earlier.sitting.retries.saturating_add(1);
    }
    Ok(run)
}
