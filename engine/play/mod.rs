//! What the player perceives and is offered, in words. It only reads the town.

mod asking_why;
mod choices;
mod perceiving;
mod prompt;

pub use asking_why::{places_called, why_not_offered};
pub use choices::{Choice, ChoiceGroup, choice_id, deed_in_words, describe_choice};
pub use perceiving::as_perceived;
pub use prompt::{Prompt, Question, choices_with, is_players_turn, prompt};

use crate::model::EntityId;
use crate::sim::Town;
use crate::story::Languages;

/// The agent that is being played.
pub fn player(town: &Town) -> Option<EntityId> {
    town.player().map(|player| player.agent())
}

/// The run's languages, with only the names that the player has learnt.
pub fn players_languages(town: &Town, languages: &Languages) -> Languages {
    let player = town.player().filter(|_| !town.scenario.strangers.is_empty());
    Languages {
        acquaintances: player.map(|player| player.acquaintances().to_vec()),
        ..languages.clone()
    }
}
