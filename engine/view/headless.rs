//! The viewer with no window, for the benchmark and for tests.

use std::time::Duration;

use bevy_egui::egui;

use super::{ViewOptions, Viewer, window};
use crate::api::Simulation;
use crate::show::Opening;
use crate::show::playing::Play;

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

    /// As `view SCENE --direct` opens it.
    pub fn directed(simulation: Simulation) -> Self {
        let options = ViewOptions { is_directed: true, speed: 1.0, ..ViewOptions::default() };
        Self { viewer: Viewer::new(simulation, options), context: egui::Context::default() }
    }

    /// As `view SCENE --camera` opens it.
    pub fn framed(simulation: Simulation, camera: &[f32]) -> Self {
        let options = ViewOptions { camera: camera.into(), speed: 1.0, ..ViewOptions::default() };
        Self { viewer: Viewer::new(simulation, options), context: egui::Context::default() }
    }

    /// As `view SCENE --play` opens it.
    pub fn played(simulation: Simulation, agent: &str) -> Self {
        let play = Some((agent.to_owned(), Box::new(|_: &Simulation, _| true) as _));
        let options = ViewOptions { play, speed: 1.0, ..ViewOptions::default() };
        Self { viewer: Viewer::new(simulation, options), context: egui::Context::default() }
    }

    /// Makes the choice at `index`, and runs on to the next turn.
    pub fn choose(&mut self, index: usize) {
        self.viewer.show.choose(index);
        let is_passing = |play: &Play| play.prompt.is_none() && play.debrief.is_none();
        while self.viewer.show.play.as_ref().is_some_and(is_passing) {
            self.run(Duration::from_secs(1));
        }
    }

    pub fn try_again(&mut self, moment: usize) {
        self.viewer.try_again(moment);
    }

    pub fn story(&self) -> Vec<String> {
        self.viewer.show.playback.story.iter().map(|line| line.text.clone()).collect()
    }

    /// Goes on to a later moment, and takes the first view of it.
    pub fn skip(&mut self, by: Duration) {
        let at = self.viewer.show.playback.simulation.now() + by;
        self.viewer.show.run_to_start(at, at, Some(&Opening::USUAL));
    }

    /// The last frame's labels, and its faces, each as left, top, right and bottom.
    pub fn labels_and_faces(&self) -> [Vec<[f32; 4]>; 2] {
        let placement = &self.viewer.panels.placement;
        let sides = |rect: &egui::Rect| [rect.left(), rect.top(), rect.right(), rect.bottom()];
        [&placement.labels, &placement.faces].map(|rects| rects.iter().map(sides).collect())
    }

    pub fn look(&mut self, distance: f32, lifts_roofs: bool) {
        (self.viewer.show.camera.distance, self.viewer.show.roofs.are_all_lifted) =
            (distance, lifts_roofs);
    }

    pub fn run(&mut self, real_time: Duration) {
        self.viewer.run(real_time);
    }

    /// All that the viewer does for a frame, up to handing it to Bevy. Gives how many figures have
    /// skeletons, and how many others are drawn.
    pub fn frame(&mut self, real_time: Duration) -> [usize; 2] {
        let (changes, _) = self.viewer.draw(real_time);
        std::hint::black_box((window::mesh(changes.crowd.shapes), changes.roofs));
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let mut output =
            self.context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |root| {
                self.viewer.show_panels(root)
            });
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, 1.0));
        [self.viewer.show.stage.actors().len(), self.viewer.show.stage.extras().len()]
    }
}
