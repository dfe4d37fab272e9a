//! A play in the window: whose turn it is, and how the time between turns passes.

use std::time::Duration;

use super::Viewer;
use crate::api::{Command, Debrief, Moment, Objective, Prompt, Simulation};

/// When nothing has been told for this long, the clock hurries on at this speed.
const LULL: Duration = Duration::from_secs(4);
const HURRY: f32 = 40.0;

/// Keeps a play's files at each turn, and for the last time. It gives false if it could not.
pub type Keeper = Box<dyn Fn(&Simulation, bool) -> bool + Send + Sync>;

pub struct Play {
    pub prompt: Option<Prompt>,
    pub objectives: Vec<Objective>,
    /// Once it is over.
    pub debrief: Option<Debrief>,
    pub end: Moment,
    keeper: Keeper,
    /// The real time since the story last had a new line, and how many it had then.
    quiet: (Duration, u64),
}

impl Play {
    pub fn new(end: Moment, keeper: Keeper) -> Self {
        Self {
            prompt: None,
            objectives: Vec::new(),
            debrief: None,
            end,
            keeper,
            quiet: Default::default(),
        }
    }
}

impl Viewer {
    pub(super) fn play_on(&mut self, real: Duration) -> Option<()> {
        let (play, playback) = (
            self.play.as_mut().filter(|own| own.prompt.is_none() && own.debrief.is_none())?,
            &mut self.playback,
        );
        play.quiet = (
            if play.quiet.1 == playback.lines_told { play.quiet.0 + real } else { Duration::ZERO },
            playback.lines_told,
        );
        let speed = if play.quiet.0 > LULL { playback.speed.max(HURRY) } else { playback.speed };
        if !playback.is_paused {
            playback.run_until(play.end.min(playback.simulation.now() + real.mul_f32(speed)));
        }
        self.take_turn()
    }

    /// Sees whether the player's turn has come, or the end.
    pub(super) fn take_turn(&mut self) -> Option<()> {
        let (play, simulation) = (self.play.as_mut()?, &self.playback.simulation);
        if simulation.now() >= play.end || simulation.is_play_over() {
            return self.end_play();
        }
        play.prompt = Some(simulation.prompt()?);
        play.objectives = simulation.debrief()?.objectives;
        self.following = simulation.played();
        self.keep_play(false)
    }

    fn keep_play(&mut self, is_last: bool) -> Option<()> {
        let is_kept = (self.play.as_ref()?.keeper)(&self.playback.simulation, is_last);
        let trouble = "The play's files could not be written; the terminal says why.".to_owned();
        self.playback.trouble.retain(|own| *own != trouble);
        self.playback.trouble.extend((!is_kept).then_some(trouble));
        Some(())
    }

    pub(super) fn end_play(&mut self) -> Option<()> {
        let play = self.play.as_mut().filter(|own| own.debrief.is_none())?;
        (play.prompt, play.debrief) = (None, self.playback.simulation.debrief());
        self.keep_play(true)
    }

    /// By its position in the prompt.
    pub(super) fn choose(&mut self, index: usize) -> Option<()> {
        let play = self.play.as_mut()?;
        let id = play.prompt.as_ref()?.choices.get(index)?.id.clone();
        (play.prompt, play.quiet.0, self.playback.is_paused) = (None, Duration::ZERO, false);
        self.playback.simulation.command(Command::Choose(id)).ok()
    }
}
