//! The clock, its buttons, the layers with their legend, and the help.

use std::time::Duration;

use bevy_egui::egui::{self, Color32, RichText, Ui};

use super::input::STEP;
use super::legend_entry;
use crate::api::palette;
use crate::show::playback::SPEEDS;
use crate::view::Viewer;

const HELP: [(&str, &str); 18] = [
    ("drag, arrow keys", "pan"),
    ("right-drag", "turn and tilt"),
    ("scroll", "zoom; roofs lift as you come close"),
    ("click", "inspect a person, a thing or a place"),
    ("double-click, F", "follow that person"),
    ("Esc", "let go"),
    ("Space", "pause"),
    (".", "step a tenth of a second; with Shift, a minute"),
    ("1 to 5", "speed"),
    ("N", "skip to the next notable happening"),
    ("L", "show the next layer"),
    ("R, Tab", "lift all roofs; open or close the panel"),
    ("D", "let the camera follow the talk"),
    ("T, G", "show the next tie; show the widest rumour"),
    ("W", "ask why the selected person is doing that"),
    ("E", "edit the scene: tag things and paint layers"),
    ("Ctrl-Z, Ctrl-S", "undo an edit; save the scene"),
    ("H", "this help"),
];

const PLAY_HELP: [(&str, &str); 6] = [
    ("click a choice, 1 to 9", "do that; the clock waits until you have chosen"),
    ("Enter", "wait"),
    ("drag, right-drag, scroll", "pan, turn, zoom"),
    ("Space", "pause"),
    ("R", "lift all roofs"),
    ("H", "this help"),
];

impl Viewer {
    pub(super) fn has_notices(&self) -> bool {
        !(self.show.playback.errors.is_empty()
            && self.missing_fonts.is_empty()
            && self.editor.notices.is_empty())
    }

    /// All that is shown while the panel is closed. Gives the room that it takes.
    pub(super) fn clock(&mut self, context: &egui::Context, town: egui::Rect) -> egui::Rect {
        let (simulation, area) = (&self.show.playback.simulation, egui::Area::new("clock".into()));
        let now = format!("{} {}", simulation.weekday(simulation.now()), simulation.now());
        let frame = egui::Frame::new()
            .fill(Color32::from_black_alpha(150))
            .corner_radius(6.0)
            .inner_margin(6.0);
        let shown =
            area.fixed_pos(town.min + egui::vec2(10.0, 10.0)).fade_in(false).show(context, |ui| {
                frame.show(ui, |ui| {
                    ui.visuals_mut().override_text_color = Some(Color32::WHITE);
                    ui.horizontal(|ui| {
                        ui.toggle_value(&mut self.panels.is_open, "Panel");
                        ui.toggle_value(&mut self.show.playback.is_paused, "Pause");
                        ui.toggle_value(&mut self.panels.shows_help, "Help");
                        ui.add(egui::Label::new(RichText::new(now).size(15.0)).extend());
                    })
                })
            });
        shown.response.rect
    }

    pub(super) fn controls(&mut self, ui: &mut Ui) {
        let (now, playback) = (self.show.playback.simulation.now(), &mut self.show.playback);
        // A player may not see or change more than their resident could.
        let is_onlooker = self.show.play.is_none();
        let now =
            format!("{} {now}:{:02}", playback.simulation.weekday(now), now.millis() / 1000 % 60);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.toggle_value(&mut self.panels.shows_help, "Help");
            is_onlooker.then(|| ui.toggle_value(&mut self.editor.is_open, "Edit"));
            if ui.button("Close").clicked() {
                (self.panels.is_open, self.editor.is_open, self.editor.notices) =
                    (false, false, Vec::new());
            }
            ui.add(egui::Label::new(&self.title).truncate());
        });
        ui.label(RichText::new(now).size(24.0).color(Color32::WHITE));
        ui.horizontal(|ui| {
            ui.toggle_value(&mut playback.is_paused, "Pause");
            if is_onlooker && ui.button("Step").clicked() {
                playback.step(STEP);
            }
            if is_onlooker
                && ui
                    .button(if playback.search_until.is_some() {
                        "Searching…"
                    } else {
                        "Next notable"
                    })
                    .clicked()
            {
                playback.start_search();
            }
            ui.toggle_value(&mut self.show.roofs.are_all_lifted, "Lift roofs");
        });
        ui.horizontal(|ui| {
            SPEEDS.into_iter().for_each(|speed| {
                _ = ui.selectable_value(&mut playback.speed, speed, format!("{speed}×"))
            })
        });
        is_onlooker.then(|| self.time_slider(ui));
        let messages = self
            .show
            .playback
            .errors
            .iter()
            .chain(&self.missing_fonts)
            .map(|message| (Color32::LIGHT_RED, message));
        let notices = self
            .editor
            .notices
            .iter()
            .take(4)
            .map(|notice| (Color32::from_rgb(255, 214, 120), notice));
        messages.chain(notices).for_each(|(colour, text)| _ = ui.colored_label(colour, text));
        ui.separator();
        if is_onlooker && (!self.layers.is_empty() || !self.groups.is_empty()) {
            egui::ScrollArea::vertical()
                .id_salt("legend")
                .max_height(230.0)
                .show(ui, |ui| self.legend(ui));
            ui.separator();
        }
    }

    /// The run goes to where the handle is let go.
    fn time_slider(&mut self, ui: &mut Ui) {
        let began = self.show.playback.simulation.began();
        let [now, last] =
            [self.show.playback.simulation.now(), self.show.playback.furthest_moment()]
                .map(|time| (time.millis() - began.millis()) as f64 / 1000.0);
        let (mut seconds, moment) = (self.panels.slider_seconds.unwrap_or(now), |seconds| {
            began + Duration::from_secs_f64(seconds)
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = 245.0;
            let slider = ui.add(
                egui::Slider::new(&mut seconds, 0.0..=last.max(0.001))
                    .show_value(false)
                    .trailing_fill(true),
            );
            ui.label(moment(seconds).to_string());
            self.panels.slider_seconds = slider.is_pointer_button_down_on().then_some(seconds);
            let slider = slider.on_hover_text("Go back, and on from there.");
            if slider.drag_stopped() || (slider.changed() && self.panels.slider_seconds.is_none()) {
                self.jump_to(moment(seconds));
            }
        });
    }

    fn legend(&mut self, ui: &mut Ui) {
        for index in 0..self.layers.len() {
            let (mut is_on, is_shown) = (self.layers[index].is_on, self.shown_layer == Some(index));
            ui.horizontal(|ui| {
                if ui
                    .checkbox(&mut is_on, &self.layers[index].term.label)
                    .on_hover_text("Whether people heed this layer. Switching it changes the run.")
                    .changed()
                {
                    self.switch_layer(index, is_on);
                }
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    if ui
                        .selectable_label(is_shown, "show only")
                        .on_hover_text("Colours the ground, and changes nothing.")
                        .clicked()
                    {
                        self.shown_layer = (!is_shown).then_some(index);
                    }
                });
            });
            let layer = &self.layers[index];
            if is_shown {
                ui.horizontal_wrapped(|ui| {
                    layer.painted().for_each(|value| {
                        legend_entry(
                            ui,
                            crate::view::overlay::tint(value),
                            &layer.values[value].label,
                        )
                    })
                });
            }
        }
        egui::CollapsingHeader::new("Groups").show(ui, |ui| {
            ui.weak("Unless the KB dresses them otherwise, a shirt shows the first and trousers the second.");
            ui.horizontal_wrapped(|ui| {
                self.groups
                    .iter()
                    .enumerate()
                    .for_each(|(index, group)| legend_entry(ui, palette(index), &group.label))
            });
        });
    }

    pub(super) fn help(&mut self, context: &egui::Context) {
        let window = egui::Window::new("Help")
            .open(&mut self.panels.shows_help)
            .collapsible(false)
            .resizable(false);
        window.anchor(egui::Align2::CENTER_CENTER, [0.0; 2]).show(context, |ui| {
            egui::Grid::new("keys").striped(true).show(ui, |ui| {
                for (input, effect) in
                    if self.show.play.is_some() { &PLAY_HELP[..] } else { &HELP }.iter().copied()
                {
                    ui.strong(input);
                    ui.label(effect);
                    ui.end_row();
                }
            })
        });
    }
}
