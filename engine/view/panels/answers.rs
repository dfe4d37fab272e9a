//! The answer to "why?", and the errors of files that could not be reloaded.

use bevy_egui::egui::{self, Color32, RichText, Ui};

use super::inspector::FALSE_BELIEF_COLOUR;
use super::text_format;
use crate::api::{Id, Reason};
use crate::view::Viewer;

fn reason_row(ui: &mut Ui, reason: &Reason) {
    ui.monospace(format!("{:5}", reason.time.map(|time| time.to_string()).unwrap_or_default()));
    ui.add_space(14.0 * reason.depth as f32);
    let colour =
        if reason.topic == "truth" { FALSE_BELIEF_COLOUR } else { Color32::from_gray(225) };
    let position = reason.position.as_deref().unwrap_or_default();
    let file_and_line = position
        .rsplit(['/', '\\'])
        .next()
        .and_then(|last_part| last_part.rsplit_once(':'))
        .map_or("", |(file_and_line, _column)| file_and_line);
    let mut text = egui::text::LayoutJob::default();
    text.append(&reason.text, 0.0, text_format(13.0, colour));
    text.append(file_and_line, 8.0, text_format(11.0, Color32::from_gray(140)));
    ui.add(egui::Label::new(text).wrap()).on_hover_text(position);
}

impl Viewer {
    /// Asks about the millisecond before now, since what is due now has not happened yet.
    pub(super) fn ask_why(&mut self, agent: Id, why_not: Option<&str>) {
        let simulation = &self.show.playback.simulation;
        let (agent, at) = (simulation.id(agent), simulation.just_now());
        let answer = why_not.map_or_else(
            || simulation.why(&agent, at),
            |rule| simulation.why_not(&agent, rule, at),
        );
        (self.panels.answer, self.show.playback.is_paused) = (answer.ok(), true);
    }

    pub(super) fn question_buttons(&mut self, ui: &mut Ui, agent: Id) {
        if ui.button("Why?").clicked() {
            self.ask_why(agent, None);
        }
        let mut chosen = None;
        egui::ComboBox::from_id_salt("why not").selected_text("Why not…").height(420.0).show_ui(
            ui,
            |ui| {
                for (heading, rules) in ["Goals", "Actions"]
                    .into_iter()
                    .zip(self.show.playback.simulation.rules_for(agent))
                {
                    ui.strong(heading);
                    chosen = rules
                        .into_iter()
                        .filter(|&rule| ui.selectable_label(false, rule).clicked())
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
