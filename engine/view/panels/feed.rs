//! The story so far. A click on a line takes the camera there.

use bevy_egui::egui::{self, Color32, Ui};

use crate::view::Viewer;

const LINES_SHOWN: usize = 120;

impl Viewer {
    pub(super) fn feed(&mut self, ui: &mut Ui) {
        let subject = self
            .show
            .selected
            .filter(|id| self.show.playback.spans.contains_key(id))
            .or(self.show.following)
            .filter(|_| self.show.play.is_none());
        if let Some(subject) = subject {
            ui.checkbox(
                &mut self.panels.is_filtered,
                format!("only {}", self.show.playback.simulation.noun(subject)),
            );
        }
        let is_theirs = |agent| subject.is_none() || agent == subject;
        let lines: Vec<_> = self
            .show
            .playback
            .story
            .iter()
            .rev()
            .filter(|line| !self.panels.is_filtered || is_theirs(line.agent))
            .take(LINES_SHOWN)
            .collect();
        let mut chosen = None;
        egui::ScrollArea::vertical().id_salt("feed").auto_shrink(false).stick_to_bottom(true).show(
            ui,
            |ui| {
                for line in lines.into_iter().rev() {
                    let colour = if line.is_notable {
                        Color32::from_rgb(255, 214, 120)
                    } else {
                        Color32::from_gray(if is_theirs(line.agent) { 230 } else { 140 })
                    };
                    let name = line.speech.as_ref().and_then(|speech| speech.name.as_ref());
                    let speaker = name.map(|name| format!("{name}: ")).unwrap_or_default();
                    let text = super::choices::glossed(
                        ui,
                        &format!("{}  {}{}", line.time, speaker, line.text),
                        line.gloss.as_deref(),
                        13.0,
                        colour,
                    );
                    if ui
                        .add(egui::Label::new(text).selectable(false).sense(egui::Sense::click()))
                        .on_hover_cursor(egui::CursorIcon::PointingHand)
                        .clicked()
                    {
                        chosen = Some((line.agent, line.position));
                    }
                    self.panels.pictures.show(ui, &self.show.playback.simulation, &line.media);
                }
            },
        );
        if let Some((agent, position)) = chosen {
            // If the agent has left since, the camera goes to where it happened and follows nobody.
            let now = agent.and_then(|agent| self.show.playback.simulation.position(agent));
            let is_still_there =
                now.zip(position).is_some_and(|(now, then)| now.distance(then) < 30.0);
            self.show.go_to(agent.filter(|_| is_still_there), position);
        }
    }
}
