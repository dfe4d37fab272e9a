//! What a scene says of its player: a briefing, objectives, and when play is over.

use super::Habit;
use crate::base::Translated;
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::Town;

/// The part that a scene has for a player.
#[derive(Debug)]
pub struct Part {
    pub agent: EntityId,
    pub briefing: Translated,
    pub objectives: Vec<(Expr, Translated)>,
    /// What the player is always shown, and its label.
    pub status: Vec<(Expr, Translated)>,
    pub ends: Option<Expr>,
    pub styles: Vec<(String, Vec<Habit>)>,
}

impl Town {
    /// The scene's part for a player, if that is who is being played.
    pub fn part(&self) -> Option<&Part> {
        self.scenario.part.as_deref().filter(|own| self.is_played(own.agent))
    }

    pub fn is_so(&self, condition: &Expr) -> bool {
        self.with_truth(|truth| truth.holds(condition, &mut Bindings::new()))
    }

    /// It has met the scene's `ends`, or the player is gone.
    pub fn is_play_over(&self) -> bool {
        self.players_mind().is_none()
            || self.halted
            || self.part().and_then(|own| own.ends.as_ref()).is_some_and(|own| self.is_so(own))
    }
}
