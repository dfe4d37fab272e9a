//! The answer to "why?", and the errors of files that are not in force.

use bevy_egui::egui::{self, Color32, RichText, Ui};

use super::font;
use super::inspector::WRONG;
use crate::api::{Id, Reason};
use crate::view::Viewer;

fn reason_row(ui: &mut Ui, reason: &Reason) {
    ui.monospace(format!("{:5}", reason.time.map(|own| own.to_string()).unwrap_or_default()));
    ui.add_space(14.0 * reason.depth as f32);
    let colour = if reason.topic == "truth" { WRONG } else { Color32::from_gray(225) };
    let position = reason.position.as_deref().unwrap_or_default();
    let file_and_line = position
        .rsplit(['/', '\\'])
        .next()
        .and_then(|own| own.rsplit_once(':'))
        .map_or("", |own| own.0);
    let mut text = egui::text::LayoutJob::default();
    text.append(&reason.text, 0.0, font(13.0, colour));
    text.append(file_and_line, 8.0, font(11.0, Color32::from_gray(140)));
    ui.add(egui::Label::new(text).wrap()).on_hover_text(position);
}

impl Viewer {
    /// About the last millisecond, since the clock stands just before what happens at its own time.
    pub(super) fn ask_why(&mut self, agent: Id, not: Option<&str>) {
        let simulation = &self.playback.simulation;
        let (agent, at) = (simulation.id(agent), simulation.just_now());
        let answer = not.map_or_else(
            || simulation.why(&agent, at),
            |rule| simulation.why_not(&agent, rule, at),
        );
        (self.panels.answer, self.playback.is_paused) = (answer.ok(), true);
    }

    pub(super) fn questions(&mut self, ui: &mut Ui, agent: Id) {
        if ui.button("Why?").clicked() {
            self.ask_why(agent, None);
        }
        let mut chosen = None;
        egui::ComboBox::from_id_salt("why not").selected_text("Why not…").height(420.0).show_ui(
            ui,
            |ui| {
                for (heading, rules) in
                    ["Goals", "Actions"].into_iter().zip(self.playback.simulation.rules_for(agent))
                {
                    ui.strong(heading);
                    chosen = rules
                        .into_iter()
                        .filter(|&own| ui.selectable_label(false, own).clicked())
                        .last()
                        .map(str::to_owned)
                        .or(chosen.take());
                }
            },
        );
        chosen.into_iter().for_each(|rule| self.ask_why(agent, Some(&rule)));
    }

    pub(super) fn answers(&mut self, context: &egui::Context, town: egui::Rect) {
        let window = |title: &str| {
            egui::Window::new(title)
                .collapsible(false)
                .default_pos(town.min + egui::vec2(10.0, 10.0))
                .default_size([town.width() - 40.0, 420.0])
        };
        let mut is_open = true;
        if let Some(answer) = &self.panels.answer {
            window("Why").open(&mut is_open).show(context, |ui| {
                ui.label(RichText::new(&answer.summary).size(15.0).color(Color32::WHITE));
                ui.separator();
                egui::ScrollArea::vertical().show(ui, |ui| {
                    for reason in &answer.reasons {
                        ui.horizontal_top(|ui| reason_row(ui, reason));
                    }
                });
            });
        }
        self.panels.answer.take_if(|_| !is_open);
        if let Some(errors) = &self.editor.errors {
            window("The files have errors, so the town goes on by the old ones").show(
                context,
                |ui| {
                    egui::ScrollArea::both().show(ui, |ui| {
                        ui.add(
                            egui::Label::new(
                                RichText::new(errors.trim_end())
                                    .monospace()
                                    .color(Color32::LIGHT_RED),
                            )
                            .extend(),
                        )
                    });
                },
            );
        }
    }
}
