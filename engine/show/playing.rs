//! A play on show: whose turn it is, and how the time between turns passes.

use std::time::Duration;

use super::{Heirs, Show};
use crate::api::{Command, Debrief, Moment, Objective, Prompt, Simulation};

/// When the story has had no new line for this long, the clock speeds up to `HURRIED_SPEED`.
const QUIET_BEFORE_HURRYING: Duration = Duration::from_secs(4);
const HURRIED_SPEED: f32 = 40.0;

/// When a play's files are written.
pub enum Milestone {
    Turn,
    End,
    /// The player has gone back to an earlier moment.
    AnotherTry,
}

/// Writes a play's files. It returns false if they could not be written.
pub type PlayWriter = Box<dyn Fn(&Simulation, Milestone) -> bool + Send + Sync>;

pub struct Play {
    pub prompt: Option<Prompt>,
    pub objectives: Vec<Objective>,
    /// What came of the last choice, if that answered a question.
    pub feedback: Vec<String>,
    /// Set once the play is over.
    pub debrief: Option<Debrief>,
    pub end: Moment,
    writer: PlayWriter,
    /// The real time since the story last had a new line.
    quiet_for: Duration,
    /// How many lines the story had then.
    lines_told: u64,
}

impl Play {
    pub fn new(end: Moment, writer: PlayWriter) -> Self {
        Self {
            prompt: None,
            objectives: Vec::new(),
            feedback: Vec::new(),
            debrief: None,
            end,
            writer,
            quiet_for: Duration::ZERO,
            lines_told: 0,
        }
    }
}

impl Show {
    /// Lets time pass, unless the player has a choice to make or the play is over.
    pub fn advance_play(&mut self, real_time: Duration) {
        let Some(play @ Play { prompt: None, debrief: None, .. }) = &mut self.play else { return };
        let playback = &mut self.playback;
        let is_quiet = play.lines_told == playback.lines_told;
        play.quiet_for = if is_quiet { play.quiet_for + real_time } else { Duration::ZERO };
        play.lines_told = playback.lines_told;
        let speed = if play.quiet_for > QUIET_BEFORE_HURRYING {
            playback.speed.max(HURRIED_SPEED)
        } else {
            playback.speed
        };
        if !playback.is_paused {
            playback.run_until(play.end.min(playback.simulation.now() + real_time.mul_f32(speed)));
        }
        self.prompt_or_end_play();
    }

    /// Goes on at once to the player's turn, or to the end.
    #[cfg(feature = "page")]
    pub fn skip_to_turn(&mut self) {
        if let Some(Play { prompt: None, debrief: None, end, .. }) = self.play {
            self.playback.run_until(end);
            self.prompt_or_end_play();
        }
    }

    /// Ends the play if it is over, or else prompts the player if their turn has come.
    pub fn prompt_or_end_play(&mut self) {
        let Some(play) = &mut self.play else { return };
        let simulation = &self.playback.simulation;
        let prompt = simulation.prompt();
        let is_asked = prompt.as_ref().is_some_and(|prompt| prompt.question.is_some());
        let is_over = simulation.is_play_over() || simulation.is_halted();
        if !is_asked && (simulation.now() >= play.end || is_over) {
            return self.end_play();
        }
        let Some(prompt) = prompt else { return };
        play.prompt = Some(prompt);
        let Some(debrief) = simulation.debrief() else { return };
        play.objectives = debrief.objectives;
        self.following = simulation.played();
        self.write_play(Milestone::Turn);
    }

    fn write_play(&mut self, milestone: Milestone) {
        let Some(play) = &self.play else { return };
        let is_written = (play.writer)(&self.playback.simulation, milestone);
        let failure = "The play's files could not be written; the terminal says why.";
        self.playback.errors.retain(|error| error != failure);
        if !is_written {
            self.playback.errors.push(failure.to_owned());
        }
    }

    pub fn end_play(&mut self) {
        let Some(play @ Play { debrief: None, .. }) = &mut self.play else { return };
        (play.prompt, play.debrief) = (None, self.playback.simulation.debrief());
        self.write_play(Milestone::End);
    }

    /// Makes the choice at `index` in the prompt, if there is one.
    pub fn choose(&mut self, index: usize) {
        let Some(play) = &mut self.play else { return };
        let choice = play.prompt.as_ref().and_then(|prompt| prompt.choices.get(index));
        let Some(id) = choice.map(|choice| choice.id.clone()) else { return };
        let is_an_answer = play.prompt.take().is_some_and(|prompt| prompt.question.is_some());
        (play.quiet_for, self.playback.is_paused) = (Duration::ZERO, false);
        let simulation = &mut self.playback.simulation;
        // If the choice is refused, the player is prompted again.
        _ = simulation.command(Command::Choose(id));
        play.feedback = if is_an_answer { simulation.feedback() } else { Vec::new() };
    }

    /// Goes back from the debrief to one of its moments.
    pub fn try_again(&mut self, moment: usize) -> Option<Heirs> {
        let (play, simulation) = (self.play.as_mut()?, &self.playback.simulation);
        let (directory, earlier) = (simulation.directory(), simulation.retried(moment));
        let earlier =
            earlier.map_err(|error| self.playback.errors.push(error.message().to_owned()));
        self.playback.go_back_to(earlier.ok()?);
        (play.debrief, play.feedback) = Default::default();
        let heirs = self.refresh(&directory);
        self.write_play(Milestone::AnotherTry);
        self.prompt_or_end_play();
        Some(heirs)
    }
}
