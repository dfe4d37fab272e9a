//! The viewer with no window, for the benchmark.

use std::time::Duration;

use bevy_egui::egui;

use super::{Show, Viewer, window};
use crate::api::Simulation;

#[expect(missing_docs, reason = "it is no part of the API")]
pub struct Headless(Viewer, egui::Context);

#[expect(missing_docs, reason = "it is no part of the API")]
impl Headless {
    pub fn new(simulation: Simulation, agent: &str) -> Self {
        let agent = simulation.agent(Some(agent)).ok();
        Self(
            Viewer::new(
                simulation,
                Show { follow: agent, inspect: agent, speed: 1.0, ..Show::default() },
            ),
            egui::Context::default(),
        )
    }

    pub fn look(&mut self, distance: f32, lifts_roofs: bool) {
        (self.0.camera.distance, self.0.roofs.are_all_lifted) = (distance, lifts_roofs);
    }

    pub fn run(&mut self, real: Duration) {
        self.0.run(real);
    }

    /// All that the viewer does for a frame, up to handing it to Bevy. Gives how many figures have
    /// skeletons, and how many others are drawn.
    pub fn frame(&mut self, real: Duration) -> [usize; 2] {
        let changes = self.0.draw(real);
        std::hint::black_box((window::mesh(changes.crowd), changes.lids));
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let mut output =
            self.1.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |root| {
                self.0.show_panels(root)
            });
        output.textures_delta.clear();
        std::hint::black_box(self.1.tessellate(output.shapes, 1.0));
        [self.0.stage.actors().len(), self.0.stage.extras().len()]
    }
}
