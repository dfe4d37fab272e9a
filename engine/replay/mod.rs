//! A run's past. A run is a function of its files, seed and inputs, so any moment can be reached
//! again from a checkpoint before it. The run itself is only read.

mod checkpoints;
mod rerunning;
mod result;
mod saved_play;
mod why;

pub use checkpoints::Checkpoints;
pub use result::PlayResult;
pub use saved_play::{SavedPlay, repeat, retried};
pub use why::{Explanation, Reason};

use crate::run::Run;

/// A run, with the checkpoints that were made of it.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub run: &'a Run,
    pub checkpoints: &'a Checkpoints,
}
