//! Sets runs side by side: the storylines of many seeds, the faults of a lesson, and where two runs of one seed part.

mod branches;
mod comparison;
mod lesson;
mod storylines;
mod wandering;

pub use branches::{Node as Branch, NodeKind as BranchKind, branches};
pub use comparison::Comparison;
pub use lesson::{LessonReport, Named, examine_lesson};
pub use storylines::{Exploration, KeyStep, Storyline, check_key_name, explore};
