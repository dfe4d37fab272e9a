//! Plays by a list of habits, with nobody at the keys.

use super::{Run, unknown};
use crate::base::{Diagnostic, Time};
use crate::model::EntityId;
use crate::project::Loaded;
use crate::sim::{Habit, Pilot};

/// Whom to play, and how.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub name: &'a str,
    pub agent: EntityId,
    pub habits: &'a [Habit],
}

impl<'a> Style<'a> {
    /// One of the `styles` of the scene's `player`.
    pub fn named(loaded: &'a Loaded, name: &str) -> Result<Self, Diagnostic> {
        let styles = loaded.scenario.part.iter().flat_map(|part| {
            part.styles
                .iter()
                .map(|(name, habits)| (&**name, Style { name, agent: part.agent, habits }))
        });
        let found = styles.clone().find(|&(known, _)| known == name);
        found.map(|(_, style)| style).ok_or_else(|| {
            let advice = "add it to the `styles` of the scene's `player`";
            unknown("style", name, styles.map(|(known, _)| known), advice)
        })
    }
}

pub struct Autopilot(Pilot);

impl Autopilot {
    /// Takes the agent over, unless someone is being played already.
    pub fn new(run: &mut Run, style: Style) -> Self {
        _ = run.play(&run.narrator().id(style.agent));
        run.journal
            .iter_mut()
            .for_each(|journal| journal.sitting.style = Some(style.name.to_owned()));
        Self(Pilot(style.habits.to_vec()))
    }

    pub fn choose(&mut self, run: &mut Run) {
        if let Some(posed) = run.next_question() {
            let given =
                self.0.answers(&run.town).and_then(|is_right| posed.first_that_is(is_right));
            return run.answer(posed, given);
        }
        let choice = self.0.choose(&run.town);
        run.take_choice(&choice);
    }
}

impl Run {
    /// As [`Self::step`], but at the player's turn the pilot chooses instead. Once the play is
    /// over, the pilot is dropped and the town goes on alone.
    pub fn step_with(&mut self, pilot: &mut Option<Autopilot>, end: Time) -> bool {
        let turn = if pilot.is_some() { self.town.players_turn() } else { Time::NEVER };
        if self.step(end.min(turn)) {
            return true;
        }
        let has_question = pilot.is_some() && self.next_question().is_some();
        if turn >= end && !has_question {
            return false;
        }
        match pilot {
            Some(pilot) if has_question || !self.town.is_play_over() => pilot.choose(self),
            _ => *pilot = None,
        }
        true
    }
}
