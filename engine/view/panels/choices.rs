//! The player's objectives and choices, and afterwards the debrief.

use bevy_egui::egui::{self, Color32, RichText, Ui, text::LayoutJob};

use super::direction::laid_out;
use super::media::Pictures;
use super::text_format;
use crate::api::{ChoiceGroup, Debrief, Interface, Phrase, Prompt, Simulation};
use crate::view::Viewer;

const GLOSS: Color32 = Color32::from_rgb(150, 175, 205);

/// Words, with their gloss below in a quieter colour.
pub fn glossed(ui: &Ui, text: &str, gloss: Option<&str>, size: f32, colour: Color32) -> LayoutJob {
    let (mut job, width) = (LayoutJob::default(), ui.available_width());
    job.append(&laid_out(text, size, width), 0.0, text_format(size, colour));
    if let Some(gloss) = gloss {
        job.append(
            &format!("\n{}", laid_out(gloss, size, width)),
            0.0,
            text_format(size - 2.0, GLOSS),
        );
    }
    job
}

fn text(ui: &Ui, words: &str, size: f32) -> RichText {
    RichText::new(laid_out(words, size, ui.available_width())).size(size)
}

fn show_phrase(ui: &mut Ui, mark: &str, phrase: &Phrase) {
    let marked = format!("{mark}{}", phrase.text);
    ui.label(glossed(ui, &marked, phrase.gloss.as_deref(), 13.5, Color32::from_gray(225)));
}

/// Shows a prompt and its choices. Returns the index of the one that is clicked.
fn show_prompt(
    ui: &mut Ui,
    simulation: &Simulation,
    pictures: &mut Pictures,
    prompt: &Prompt,
) -> Option<usize> {
    let words = simulation.interface();
    ui.label(text(ui, &prompt.place.to_string(), 13.0).strong());
    for line in prompt.lines(words, Prompt::NAMED_IN_A_LINE) {
        ui.label(text(ui, &line, if prompt.question.is_some() { 15.0 } else { 13.0 }));
    }
    prompt.question.iter().for_each(|question| pictures.show(ui, simulation, &question.media));
    let (mut chosen, mut group) = (None, prompt.is_talk().then_some(ChoiceGroup::Answer));
    for (index, choice) in prompt.choices.iter().enumerate() {
        let is_first = group.replace(choice.group) != Some(choice.group);
        if let Some(heading) = choice.group.heading().filter(|_| is_first) {
            ui.label(text(ui, &words.line(heading), 13.0).weak());
        }
        let label = format!("{}. {}", index + 1, choice.shown.text);
        let button = egui::Button::new(glossed(
            ui,
            &label,
            choice.shown.gloss.as_deref(),
            14.5,
            Color32::WHITE,
        ));
        let response = ui.add(button.wrap().min_size(egui::vec2(ui.available_width(), 0.0)));
        chosen = response.clicked().then_some(index).or(chosen);
        pictures.show(ui, simulation, &choice.media);
    }
    chosen
}

/// Returns the moment that the player wants to try again.
fn show_debrief(ui: &mut Ui, debrief: &Debrief, words: Interface) -> Option<usize> {
    let mut chosen = None;
    for (passage, moment) in debrief.passages(words) {
        ui.label(text(ui, &passage, 14.0));
        if let Some(moment) = moment {
            ui.horizontal(|ui| {
                ui.add_space(40.0);
                chosen = ui
                    .button(text(ui, &words.line("try_this_again"), 14.0))
                    .clicked()
                    .then_some(moment)
                    .or(chosen);
            });
        }
    }
    chosen
}

impl Viewer {
    pub(super) fn choices(&mut self, root: &mut Ui) {
        let Some(play) = &self.show.play else { return };
        let (simulation, pictures) = (&self.show.playback.simulation, &mut self.panels.pictures);
        let (mut chosen, mut again, mut is_leaving, words) =
            (None, None, false, simulation.interface());
        // No choice has been made.
        let is_first = simulation.progress().1 <= 1;
        let width = if play.debrief.is_some() { 560.0 } else { 360.0 };
        egui::Panel::left("choices").exact_size(width).resizable(false).show(root, |ui| {
            ui.add_space(6.0);
            if let Some(debrief) = &play.debrief {
                ui.heading(text(ui, &words.line("debrief"), 18.0));
                let area = egui::ScrollArea::vertical().id_salt("debrief").auto_shrink(false);
                again = area.show(ui, |ui| show_debrief(ui, debrief, words)).inner;
                return;
            }
            ui.horizontal_wrapped(|ui| {
                ui.heading(text(ui, &words.with("you_are", simulation.players_name()), 18.0));
                is_leaving =
                    ui.button(laid_out(&words.line("end_the_play"), 13.0, width)).clicked();
            });
            egui::ScrollArea::vertical().id_salt("choices").auto_shrink(false).show(ui, |ui| {
                if let Some(briefing) = simulation.briefing() {
                    egui::CollapsingHeader::new(text(ui, &words.line("briefing"), 13.0))
                        .id_salt(is_first)
                        .default_open(is_first)
                        .show(ui, |ui| show_phrase(ui, "", &briefing));
                }
                play.objectives.iter().for_each(|objective| {
                    show_phrase(ui, if objective.is_met { "☑ " } else { "☐ " }, &objective.says)
                });
                ui.separator();
                if !play.feedback.is_empty() {
                    ui.label(
                        text(ui, &play.feedback.join("\n"), 14.0)
                            .color(Color32::from_rgb(255, 214, 120)),
                    );
                    ui.separator();
                }
                match &play.prompt {
                    Some(prompt) => chosen = show_prompt(ui, simulation, pictures, prompt),
                    None => _ = ui.label(text(ui, &words.line("time_passes"), 13.0).weak()),
                }
            });
        });
        if is_leaving {
            self.show.end_play();
        } else if let Some(index) = chosen {
            self.show.choose(index);
        } else if let Some(moment) = again {
            self.try_again(moment);
        }
    }

    /// The digits choose, and Enter waits. Returns false for a key that keeps its usual meaning.
    pub(super) fn press_in_play(&mut self, key: egui::Key) -> bool {
        use egui::Key::*;
        let prompt = self.show.play.as_ref().and_then(|play| play.prompt.as_ref());
        let wait = prompt.and_then(|prompt| {
            prompt.choices.iter().position(|choice| choice.group == ChoiceGroup::Wait)
        });
        let digit = [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
            .iter()
            .position(|&digit| digit == key);
        if let Some(index) = digit.or(wait.filter(|_| key == Enter)) {
            self.show.choose(index);
        }
        !matches!(key, Space | F | R | H | F1 | Escape)
    }
}
