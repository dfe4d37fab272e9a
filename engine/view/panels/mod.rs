//! All that is drawn over the town, and what the user does with it.

mod answers;
mod choices;
mod controls;
mod direction;
mod feed;
mod input;
mod inspector;
mod labels;
mod links;
mod media;
mod placement;
mod tagger;
mod timeline;

pub use links::{Links, Subject};

use bevy_egui::egui::{self, Color32, Ui};
use glam::Vec2;

use super::{ViewOptions, Viewer};
use placement::Placement;

pub struct Panels {
    /// The controls and the story are shown beside the town.
    is_open: bool,
    /// There is no clock, and nothing is named.
    is_bare: bool,
    /// Nor is anything said or told.
    is_wordless: bool,
    /// Where the last frame's labels and faces were.
    pub(super) placement: Placement,
    shows_help: bool,
    /// The feed has only the lines of whoever is selected or followed.
    is_filtered: bool,
    /// How much of the past the timeline shows.
    timeline_minutes: f32,
    answer: Option<crate::api::Explanation>,
    /// Where the time slider is being held, in seconds from the run's beginning.
    slider_seconds: Option<f64>,
    pub(super) pictures: media::Pictures,
}

impl Panels {
    pub fn new(options: &ViewOptions) -> Self {
        Self {
            // A player follows the story in it.
            is_open: options.has_panels || options.play.is_some(),
            is_bare: options.is_bare || options.is_wordless,
            is_wordless: options.is_wordless,
            placement: Placement::new(egui::Rect::NOTHING),
            shows_help: false,
            is_filtered: false,
            timeline_minutes: 20.0,
            answer: None,
            slider_seconds: None,
            pictures: Default::default(),
        }
    }
}

fn egui_colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

fn text_format(size: f32, colour: Color32) -> egui::TextFormat {
    egui::TextFormat::simple(egui::FontId::proportional(size), colour)
}

/// A swatch and its label, kept on one line.
fn legend_entry(ui: &mut Ui, colour: [u8; 3], label: &str) {
    let mut text = egui::text::LayoutJob::default();
    text.append("■", 0.0, text_format(12.5, egui_colour(colour)));
    text.append(label, 3.0, text_format(12.5, ui.visuals().text_color()));
    ui.add(egui::Label::new(text).extend());
}

impl Viewer {
    pub(super) fn show_panels(&mut self, root: &mut Ui) {
        let window = root.max_rect();
        root.visuals_mut().override_text_color = Some(Color32::from_gray(215));
        if let Some(fonts) = self.fonts.take() {
            root.ctx().set_fonts(fonts);
        }
        if !self.panels.is_bare {
            if self.panels.is_open || self.editor.is_open || self.has_notices() {
                egui::Panel::right("story").exact_size(310.0).resizable(false).show(root, |ui| {
                    self.controls(ui);
                    self.feed(ui);
                });
            }
            let dossier = self
                .show
                .selected
                .filter(|_| self.show.play.is_none())
                .and_then(|id| self.show.playback.simulation.dossier(id));
            self.choices(root);
            if self.editor.is_open {
                egui::Panel::left("tagger")
                    .exact_size(300.0)
                    .resizable(false)
                    .show(root, |ui| self.tagger(ui));
            } else if let Some((id, dossier)) = self.show.selected.zip(dossier) {
                if let Some(mind) = &dossier.mind {
                    egui::Panel::bottom("timeline")
                        .resizable(false)
                        .show(root, |ui| self.timeline(ui, id, mind));
                }
                egui::Panel::left("inspector")
                    .exact_size(300.0)
                    .resizable(false)
                    .show(root, |ui| self.inspector(ui, id, &dossier));
            }
        }
        let town = root.available_rect_before_wrap();
        let (painter, mut placement) = (root.painter_at(town), Placement::new(town));
        if !self.panels.is_bare && town.right() == window.right() {
            placement.labels.push(self.clock(root.ctx(), town));
        }
        self.draw_links(&painter, &mut placement);
        self.labels(&painter, &mut placement);
        self.panels.placement = placement;
        self.help(root.ctx());
        self.answers(root.ctx(), town);
        self.take_input(root, town);
        (self.show.camera.size, self.show.camera.middle) = (
            Vec2::new(window.width(), window.height()).max(Vec2::ONE),
            Vec2::new(town.center().x, town.center().y),
        );
    }
}
