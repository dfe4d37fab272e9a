//! What the player perceives and is offered, in words. It only reads the town.

mod perceiving;
mod prompt;

pub use perceiving::as_perceived;
pub use prompt::{Choice, Prompt, choice_id, prompt};

use crate::model::EntityId;
use crate::sim::Town;

/// The agent that is being played.
pub fn player(town: &Town) -> Option<EntityId> {
    town.player().map(|player| player.agent())
}
