//! Marks a play: the norms that the player kept and broke, the objectives met and the phrases heard.

mod debrief;
mod marks;

pub use debrief::{Conduct, Debrief, Objective, PhraseMet};
pub use marks::{Mark, Marks};
