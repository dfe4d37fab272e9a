//! The viewer with no window, for the benchmark.

use std::time::Duration;

use bevy_egui::egui;

use super::{ViewOptions, Viewer, window};
use crate::api::Simulation;

#[expect(missing_docs, reason = "it is no part of the API")]
pub struct Headless {
    viewer: Viewer,
    context: egui::Context,
}

#[expect(missing_docs, reason = "it is no part of the API")]
impl Headless {
    pub fn new(simulation: Simulation, agent: &str) -> Self {
        let agent = simulation.agent(Some(agent)).ok();
        let options =
            ViewOptions { follow: agent, inspect: agent, speed: 1.0, ..ViewOptions::default() };
        Self { viewer: Viewer::new(simulation, options), context: egui::Context::default() }
    }

    pub fn look(&mut self, distance: f32, lifts_roofs: bool) {
        (self.viewer.camera.distance, self.viewer.roofs.are_all_lifted) = (distance, lifts_roofs);
    }

    pub fn run(&mut self, real_time: Duration) {
        self.viewer.run(real_time);
    }

    /// All that the viewer does for a frame, up to handing it to Bevy. Gives how many figures have
    /// skeletons, and how many others are drawn.
    pub fn frame(&mut self, real_time: Duration) -> [usize; 2] {
        let changes = self.viewer.draw(real_time);
        std::hint::black_box((window::mesh(changes.crowd), changes.roofs));
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let mut output =
            self.context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |root| {
                self.viewer.show_panels(root)
            });
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, 1.0));
        [self.viewer.stage.actors().len(), self.viewer.stage.extras().len()]
    }
}
