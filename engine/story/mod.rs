//! A run's records as a host sees them: happenings, with their words in the run's languages.

mod anthology;
mod happening;
mod interface;
mod languages;
mod moment;
mod notables;

pub use anthology::{Anthology, Tale, TaleLine};
pub use happening::{Happening, HappeningKind};
pub use interface::Interface;
pub use languages::{Languages, Phrase, Speech};
pub use moment::Moment;
pub use notables::has_notables;
