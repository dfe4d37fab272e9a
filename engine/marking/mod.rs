//! Marks a play: the norms that the player kept and broke, the questions answered, the objectives
//! met and the phrases heard.

mod debrief;
mod marks;
mod page;
mod quiz;
mod saving;
mod scoring;
mod wording;

pub use debrief::{Answered, Conduct, Custom, Debrief, Meaning, Objective, PhraseMet, Standing};
pub use marks::Marks;
pub use page::feedback;
pub use quiz::Posed;
#[cfg(feature = "page")]
pub use wording::Headings;
