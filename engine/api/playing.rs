//! Playing one resident.

use super::{
    Answered, Choice, Debrief, Diagnostic, Happening, Moment, Phrase, Project, Prompt, Simulation,
};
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
        let noun =
            play::player(&self.run.town).map(|agent| self.interface().narrator().noun(agent));
        noun.map(|noun| as_sentence(&noun)).unwrap_or_default()
    }

    /// What the scene tells its player at the start.
    pub fn briefing(&self) -> Option<Phrase> {
        self.run.languages.translated(&self.run.town.part()?.briefing)
    }

    /// `None` unless it is the player's turn, or a question is left at the end. Asking changes nothing.
    pub fn prompt(&self) -> Option<Prompt> {
        self.run.prompt()
    }

    /// What the player can say to another agent or do with them now, whether or not it is their turn.
    /// Those who are only spoken of may be anywhere. In a conversation, it is what can be said next.
    ///
    /// # Errors
    ///
    /// If nobody is being played, or there is no such agent.
    pub fn choices_with(&self, other: &str) -> Result<Vec<Choice>, Diagnostic> {
        self.run.choices_with(other)
    }

    /// Whether the player's turn has come, and the scene's `ends` holds or the player is gone,
    /// and no question is left.
    pub fn is_play_over(&self) -> bool {
        self.run.is_play_over()
    }

    /// `None` unless someone is being played. Asking changes nothing.
    pub fn debrief(&self) -> Option<Debrief> {
        self.run.debrief()
    }

    /// What came of the question that was last answered or skipped.
    pub fn last_answered(&self) -> Option<Answered> {
        self.run.journal.as_ref()?.marks.last_answered()
    }

    /// This play as it was at the `moment` of some [`Conduct`](super::Conduct), with that choice
    /// still to make. This one is left as it is.
    ///
    /// # Errors
    ///
    /// If there is no such moment, or the files have changed so that the play would not reach it.
    pub fn retried(&self, moment: usize) -> Result<Simulation, Diagnostic> {
        crate::replay::retried(&self.run, moment).map(Simulation::from_start_of)
    }

    /// For words that a player has typed: whether each choice that fits them is open, or why not.
    pub fn why_not_offered(&self, words: &str) -> Vec<String> {
        play::why_not_offered(&self.run.town, &self.run.languages, words)
    }

    /// The id and the name of each place that a player could mean.
    pub(crate) fn places_called(&self, typed: &str) -> Vec<(String, String)> {
        let (places, narrator) =
            (play::places_called(&self.run.town, &self.run.languages, typed), self.run.narrator());
        places
            .into_iter()
            .map(|place| (narrator.id(place), narrator.noun(place).replace(char::is_control, " ")))
            .collect()
    }

    pub(crate) fn feedback(&self) -> Vec<String> {
        let answered = self.last_answered();
        answered
            .map(|answered| crate::marking::feedback(&answered, self.interface()))
            .unwrap_or_default()
    }

    /// How many happenings there have been, and how many commands in the play.
    pub(crate) fn progress(&self) -> (u64, usize) {
        (
            self.run.happening_count(),
            self.run.journal.as_ref().map_or(0, |journal| journal.commands.len()),
        )
    }

    /// The play so far as the text of a result file, which `folkways mark` reads. There is none
    /// once anyone has been hosted.
    pub fn result(&self) -> Option<String> {
        crate::replay::PlayResult::of(&self.run).map(|result| result.to_json())
    }

    /// For the table that `mark` makes.
    pub(crate) fn set_learner(&mut self, name: &str) {
        self.run
            .journal
            .iter_mut()
            .for_each(|journal| journal.sitting.learner = Some(name.to_owned()));
    }

    /// How many times the player has gone back to try a moment again.
    #[cfg(feature = "page")]
    pub(crate) fn set_retries(&mut self, count: u32) {
        self.run.journal.iter_mut().for_each(|journal| journal.sitting.retries = count);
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
