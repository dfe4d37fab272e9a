//! The player's objectives and choices, and afterwards the debrief.

use bevy_egui::egui::{self, Color32, RichText, Ui, text::LayoutJob};

use super::text_format;
use crate::api::{Phrase, Prompt};
use crate::view::Viewer;

const GLOSS: Color32 = Color32::from_rgb(150, 175, 205);

/// Words, with their gloss below in a quieter colour.
pub fn glossed(text: &str, gloss: Option<&str>, size: f32, colour: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    job.append(text, 0.0, text_format(size, colour));
    if let Some(gloss) = gloss {
        job.append(&format!("\n{gloss}"), 0.0, text_format(size - 2.0, GLOSS));
    }
    job
}

fn show_phrase(ui: &mut Ui, mark: &str, phrase: &Phrase) {
    ui.label(glossed(
        &format!("{mark}{}", phrase.text),
        phrase.gloss.as_deref(),
        13.5,
        Color32::from_gray(225),
    ));
}

/// Shows a prompt and its choices. Returns the index of the one that is clicked.
fn show_prompt(ui: &mut Ui, prompt: &Prompt) -> Option<usize> {
    ui.strong(prompt.place.to_string());
    prompt.lines(Prompt::NAMED_IN_A_LINE).for_each(|line| _ = ui.label(line));
    let mut chosen = None;
    for (index, choice) in prompt.choices.iter().enumerate() {
        let label = choice.label();
        let (text, gloss) =
            label.split_once('\n').map_or((&*label, None), |(text, gloss)| (text, Some(gloss)));
        let button = egui::Button::new(glossed(
            &format!("{}. {text}", index + 1),
            gloss,
            14.5,
            Color32::WHITE,
        ));
        chosen = ui
            .add(button.wrap().min_size(egui::vec2(ui.available_width(), 0.0)))
            .clicked()
            .then_some(index)
            .or(chosen);
    }
    chosen
}

impl Viewer {
    pub(super) fn choices(&mut self, root: &mut Ui) {
        let Some(play) = &self.play else { return };
        let simulation = &self.playback.simulation;
        let (mut chosen, mut is_leaving) = (None, false);
        let is_first =
            self.playback.lines_told == 0 && simulation.began() == simulation.scene_start();
        let width = if play.debrief.is_some() { 560.0 } else { 360.0 };
        egui::Panel::left("choices").exact_size(width).resizable(false).show(root, |ui| {
            ui.add_space(6.0);
            if let Some(debrief) = &play.debrief {
                ui.heading("Debrief");
                egui::ScrollArea::vertical()
                    .id_salt("debrief")
                    .auto_shrink(false)
                    .show(ui, |ui| ui.label(RichText::new(debrief.to_string()).size(14.0)));
                return;
            }
            ui.horizontal(|ui| {
                ui.heading(format!("You are {}", simulation.players_name()));
                is_leaving = ui.button("End the play").clicked();
            });
            egui::ScrollArea::vertical().id_salt("choices").auto_shrink(false).show(ui, |ui| {
                if let Some(briefing) = simulation.briefing() {
                    egui::CollapsingHeader::new("Briefing")
                        .id_salt(is_first)
                        .default_open(is_first)
                        .show(ui, |ui| show_phrase(ui, "", &briefing));
                }
                play.objectives.iter().for_each(|objective| {
                    show_phrase(ui, if objective.is_met { "☑ " } else { "☐ " }, &objective.says)
                });
                ui.separator();
                match &play.prompt {
                    Some(prompt) => chosen = show_prompt(ui, prompt),
                    None => _ = ui.weak("Time passes…"),
                }
            });
        });
        if is_leaving {
            self.end_play();
        } else if let Some(index) = chosen {
            self.choose(index);
        }
    }

    /// The digits choose, and Enter waits. Returns false for a key that keeps its usual meaning.
    pub(super) fn press_in_play(&mut self, key: egui::Key) -> bool {
        use egui::Key::*;
        let count = self
            .play
            .as_ref()
            .and_then(|play| play.prompt.as_ref())
            .map_or(0, |prompt| prompt.choices.len());
        let digit = [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9]
            .iter()
            .position(|&digit| digit == key);
        if let Some(index) = digit.or(count.checked_sub(1).filter(|_| key == Enter)) {
            self.choose(index);
        }
        !matches!(key, Space | F | R | H | F1 | Escape)
    }
}
