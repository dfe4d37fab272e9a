//! Sets runs side by side: the storylines of many seeds, and where two runs of one seed part.

mod comparison;
mod storylines;

pub use comparison::Comparison;
pub use storylines::{Exploration, KeyStep, Storyline, check_key_name, explore};
