//! `folkways run --watch` in a build that has no watcher.

use std::time::Duration;

use super::output::{self, Stop};
use crate::api::Simulation;

/// None can be made.
pub enum Watch {}

impl Watch {
    pub fn new(_simulation: &Simulation, _speed: Option<f32>) -> Result<Self, Stop> {
        output::note(
            "error: this build of folkways cannot watch files\n\n\
             Build it again with its default features, or add `--features watch`.",
        );
        Err(Stop::WrongUsage)
    }

    pub fn tick(&mut self, _simulation: &mut Simulation) -> Duration {
        match *self {}
    }
}
