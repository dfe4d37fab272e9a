//! Marks a class: plays each learner's choices again under the teacher's files.

mod papers;
mod replaying;
mod table;

pub use papers::{Paper, lesson_of};
pub use replaying::{Marked, mark};
pub use table::Class;
