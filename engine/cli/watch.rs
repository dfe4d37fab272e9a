//! `folkways run --watch`

use std::time::Duration;

use super::opening::report_losses;
use super::output::{self, Stop};
use crate::api::{LiveFiles, Simulation};

const TICK: Duration = Duration::from_millis(50);
const USUAL_SPEED: f32 = 60.0;

pub struct Watch {
    files: LiveFiles,
    stride: Duration,
}

impl Watch {
    pub fn new(simulation: &Simulation, speed: Option<f32>) -> Result<Self, Stop> {
        let files = LiveFiles::new(simulation.project());
        output::note("Watching the files. Save one to see the change, and press Ctrl-C to stop.");
        Ok(Self { files, stride: TICK.mul_f32(speed.unwrap_or(USUAL_SPEED)) })
    }

    /// Waits a moment for an edit, and gives how far the run should then go on.
    pub fn tick(&mut self, simulation: &mut Simulation) -> Duration {
        match self.files.follow(simulation, TICK, Vec::new) {
            None => return self.stride,
            Some(Ok(changes)) => {
                output::report(simulation.project().warnings());
                report_losses(&changes);
                changes
                    .changed
                    .is_empty()
                    .then(|| output::note("Reloaded. Nothing has changed that bears on the run."));
            }
            Some(Err(errors)) => {
                output::report(&errors);
                output::note("The town goes on by the files as they were.");
            }
        }
        Duration::ZERO
    }
}
