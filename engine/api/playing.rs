//! Playing one resident.

use super::{Debrief, Diagnostic, Happening, Moment, Phrase, Project, Prompt, Simulation};
use crate::narrate::{Narrator, as_sentence};
use crate::play;
use crate::replay::SavedPlay;
use crate::run::{Autopilot, Style};

impl Project {
    /// The agent that the scene's `player` names.
    pub fn player(&self) -> Option<String> {
        let scenario = &self.0.scenario;
        scenario.part.as_ref().map(|part| Narrator::new(scenario).id(part.agent))
    }

    pub(crate) fn style(&self, name: &str) -> Result<Style<'_>, Diagnostic> {
        Style::named(&self.0, name)
    }
}

impl Simulation {
    /// As [`Self::run_until`], but it gives only what the player perceives, and the clock stops
    /// early when the player has a choice to make. It stays there until [`Command::Choose`](super::Command::Choose).
    ///
    /// ```
    /// use folkways::{Command, Project};
    ///
    /// let project = Project::load("dinner")?;
    /// let mut visit = project.start(1);
    /// let end = visit.now() + project.duration();
    /// visit.set_language("ko", Some("en"))?;
    /// visit.command(Command::Play("alex".into()))?;
    /// visit.play_until(end).for_each(|happening| println!("{:?}", happening.text));
    /// let prompt = visit.prompt().expect("it is the player's turn");
    /// visit.command(Command::Choose(prompt.choices[0].id.clone()))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play_until(&mut self, end: Moment) -> impl Iterator<Item = Happening> {
        std::iter::from_fn(move || self.run.next_perceived(end.0))
    }

    /// The agent that is being played.
    pub fn player(&self) -> Option<String> {
        self.run.player_id()
    }

    pub(crate) fn players_name(&self) -> String {
        let noun = play::player(&self.run.town).map(|agent| self.run.narrator().noun(agent));
        noun.map(|noun| as_sentence(&noun)).unwrap_or_default()
    }

    /// What the scene tells its player at the start.
    pub fn briefing(&self) -> Option<Phrase> {
        self.run.languages.translated(&self.run.town.part()?.briefing)
    }

    /// `None` unless it is the player's turn. Asking changes nothing.
    pub fn prompt(&self) -> Option<Prompt> {
        play::prompt(&self.run.town, &self.run.languages)
    }

    /// Whether the player's turn has come, and the scene's `ends` holds or the player is gone.
    pub fn is_play_over(&self) -> bool {
        self.run.is_play_over()
    }

    /// `None` unless someone is being played. Asking changes nothing.
    pub fn debrief(&self) -> Option<Debrief> {
        Some(self.run.journal.as_ref()?.marks.debrief(&self.run.town, &self.run.languages))
    }

    pub(crate) fn autopilot(&mut self, style: Style) -> Autopilot {
        Autopilot::new(&mut self.run, style)
    }

    pub(crate) fn choose_by(&mut self, pilot: &mut Autopilot) {
        pilot.choose(&mut self.run);
    }
}

/// An earlier play, told again from its scene's start.
pub(crate) struct Replay {
    pub simulation: Simulation,
    play: SavedPlay,
}

impl Replay {
    pub fn of(saved: &Simulation) -> Result<Self, Diagnostic> {
        let (play, run) = SavedPlay::of(&saved.run)?;
        Ok(Self { simulation: Simulation::from_start(run), play })
    }

    /// The next thing that the player perceived.
    pub fn advance(&mut self) -> Result<Option<Happening>, Diagnostic> {
        self.play.advance(&mut self.simulation.run)
    }
}
