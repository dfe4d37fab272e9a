//! The viewer's state, and the work that it does in each frame.

use std::time::Duration;

use bevy_egui::egui::FontDefinitions;

use super::editing::Editor;
use super::panels::{Links, Panels};
use super::{ViewOptions, overlay};
use crate::api::{Layer, Simulation, Term};
use crate::show::camera::CLOSE_UP_DISTANCE;
use crate::show::director::Director;
use crate::show::{Drawing, Opening, Show};

/// The layers are read again once in this many frames, since a run can repaint them.
const FRAMES_BETWEEN_LAYER_READS: u32 = 30;

pub struct Viewer {
    pub(super) title: String,
    pub(super) show: Show,
    pub(super) panels: Panels,
    pub(super) layers: Vec<Layer>,
    pub(super) groups: Vec<Term>,
    pub(super) shown_layer: Option<usize>,
    pub(super) editor: Editor,
    pub(super) links: Links,
    /// The layer that the overlay was last painted from.
    pub(super) painted_layer: Option<Layer>,
    /// Fonts that have yet to be handed to the panels.
    pub(super) fonts: Option<FontDefinitions>,
    pub(super) missing_fonts: Vec<String>,
    letters: Vec<(String, std::collections::BTreeSet<char>)>,
    frames: u32,
}

impl Viewer {
    pub fn new(simulation: Simulation, options: ViewOptions) -> Self {
        let start = simulation.now();
        let mut viewer = Self {
            panels: Panels::new(&options),
            title: options.title,
            layers: simulation.layers(),
            groups: simulation.groups(),
            show: Show::new(simulation, options.listener),
            shown_layer: options.layer,
            editor: Editor::default(),
            links: Links::default(),
            painted_layer: None,
            fonts: None,
            missing_fonts: Vec::new(),
            letters: Vec::new(),
            frames: 0,
        };
        (viewer.show.following, viewer.show.selected) = (options.follow, options.inspect);
        viewer.find_fonts();
        if let Some([width, height]) = options.size {
            viewer.show.camera.resize(glam::Vec2::new(width as f32, height as f32));
        }
        let is_close = options.follow.is_some() || options.play.is_some();
        if is_close {
            (viewer.show.camera.distance, viewer.show.camera.pitch) = (CLOSE_UP_DISTANCE, 0.55);
        }
        // A layer or an overlay is about the whole town.
        let is_overview =
            options.place.is_none() && (options.layer.is_some() || options.links.is_some());
        let opening = Opening {
            place: options.place,
            is_framed: !is_close && !is_overview,
            camera: &options.camera,
        };
        viewer.links.subject = options.links;
        let at = options.at.unwrap_or(start);
        if let Some(tale) = &options.story {
            viewer.show.director = Some(Director::of_story(tale));
            viewer.show.begin_shot();
        } else {
            viewer.show.director = options.is_directed.then(Director::default);
            // A millisecond on, so that what happens at that very moment is shown.
            viewer.show.run_to_start(
                at,
                at + Duration::from_millis(options.play.is_none().into()),
                Some(&opening),
            );
        }
        (viewer.show.playback.speed, viewer.show.playback.is_paused, viewer.show.playback.end) =
            (options.speed, options.is_paused, options.duration.map(|duration| at + duration));
        options.play.into_iter().for_each(|(agent, writer)| {
            viewer.show.begin_play(agent, options.learner.as_deref(), writer)
        });
        viewer
    }

    pub(super) fn find_fonts(&mut self) {
        let letters = self.show.playback.simulation.letters();
        if letters != self.letters {
            let (fonts, missing) = super::fonts::for_letters(letters.clone());
            missing.iter().for_each(|warning| crate::api::note(&format!("warning: {warning}")));
            (self.fonts, self.missing_fonts, self.letters) = (Some(fonts), missing, letters);
        }
    }

    /// Moves the run on by so much real time.
    pub fn run(&mut self, real_time: Duration) {
        self.follow_files();
        self.show.run(real_time);
    }

    /// Also gives the overlay's pixels, if they have changed.
    pub(super) fn draw(&mut self, real_time: Duration) -> (Drawing, Option<Vec<u8>>) {
        self.show.update_stage(real_time.as_secs_f32());
        self.frames += 1;
        if self.frames.is_multiple_of(FRAMES_BETWEEN_LAYER_READS) {
            self.layers = self.show.playback.simulation.layers();
        }
        let repainted = self.shown_layer.map(|index| &self.layers[index]).filter(|layer| {
            self.painted_layer.as_ref().is_none_or(|painted| {
                (&painted.term, &painted.patches) != (&layer.term, &layer.patches)
            })
        });
        let overlay = repainted.map(|layer| overlay::paint(layer, self.show.scenery.extent));
        self.painted_layer = repainted.cloned().or(self.painted_layer.take());
        let chunks = self.show.roofs.stale_near(self.show.camera.focus, f32::MAX);
        let mut drawing = self.show.draw(chunks);
        self.draw_selection(&mut drawing.crowd.shapes);
        (drawing, overlay)
    }

    /// Sets whether people heed a layer, and shows or hides it to match.
    pub(super) fn switch_layer(&mut self, index: usize, is_on: bool) {
        if self.show.playback.simulation.switch_layer(&self.layers[index].term.name, is_on).is_ok()
        {
            self.layers[index].is_on = is_on;
            self.shown_layer =
                if is_on { Some(index) } else { self.shown_layer.filter(|&shown| shown != index) };
            self.show.playback.run_until(self.show.playback.simulation.now());
        }
    }

    pub(super) fn window_title(&self) -> String {
        let selected =
            self.show.selected.map(|id| format!(" - {}", self.show.playback.simulation.noun(id)));
        let unsaved = if self.editor.draft.len() > 0 { "*" } else { "" };
        format!("Folkways: {}{unsaved}{}", self.title, selected.unwrap_or_default())
    }
}
