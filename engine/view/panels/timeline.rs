//! An agent's queue through time, with a lane for each part of its body.

use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Rect, Stroke, Ui, pos2};

use super::egui_colour;
use crate::api::{Id, Mind, palette};
use crate::view::Viewer;

/// All in points.
const LANE_HEIGHT: f32 = 17.0;
const LANE_NAME_WIDTH: f32 = 78.0;
const PLANNED_STEP_WIDTH: f32 = 74.0;

const MAX_PLANNED_STEPS: usize = 4;

fn caption(painter: &Painter, area: Rect, text: &str, colour: Color32) {
    painter.with_clip_rect(area.intersect(painter.clip_rect())).text(
        area.left_center() + egui::vec2(3.0, 0.0),
        Align2::LEFT_CENTER,
        text,
        FontId::proportional(11.5),
        colour,
    );
}

impl Viewer {
    pub(super) fn timeline(&mut self, ui: &mut Ui, id: Id, mind: &Mind) {
        ui.horizontal(|ui| {
            ui.strong("Queue");
            for (minutes, label) in
                [(1.0, "1 min"), (20.0, "20 min"), (120.0, "2 h"), (720.0, "12 h")]
            {
                ui.selectable_value(&mut self.panels.timeline_minutes, minutes, label);
            }
            ui.weak(
                "A colour is a goal. Pale parts are optional; outlined steps are still to come.",
            );
        });
        let (response, painter) = ui.allocate_painter(
            egui::vec2(ui.available_width(), LANE_HEIGHT * (mind.parts.len() + 1) as f32 + 4.0),
            egui::Sense::hover(),
        );
        let (whole, now) = (response.rect, self.show.playback.simulation.now());
        let (left, present) = (
            whole.left() + LANE_NAME_WIDTH,
            (whole.right() - PLANNED_STEP_WIDTH * MAX_PLANNED_STEPS as f32)
                .max(whole.left() + 2.0 * LANE_NAME_WIDTH),
        );
        let cell = |lane: usize, from: f32, to: f32| {
            Rect::from_min_max(
                pos2(from, whole.top() + LANE_HEIGHT * lane as f32 + 1.0),
                pos2(to, whole.top() + LANE_HEIGHT * (lane + 1) as f32 - 1.0),
            )
        };
        let lanes = |parts: &[String]| -> Vec<usize> {
            (0..mind.parts.len())
                .filter(|&part| parts.contains(&mind.parts[part]))
                .map(|part| part + 1)
                .collect()
        };
        for (lane, name) in
            std::iter::once("goal").chain(mind.parts.iter().map(String::as_str)).enumerate()
        {
            caption(&painter, cell(lane, whole.left(), left), name, Color32::from_gray(200));
            painter.rect_filled(cell(lane, left, whole.right()), 0.0, Color32::from_gray(38));
        }
        let spans = || self.show.playback.spans.get(&id).into_iter().flatten();
        let mut purposes: Vec<&str> = Vec::new();
        spans()
            .map(|span| &*span.doing.purpose)
            .chain(mind.to_come.iter().map(|(purpose, ..)| purpose.as_str()))
            .for_each(|purpose| purposes.extend((!purposes.contains(&purpose)).then_some(purpose)));
        let colour = |purpose: &str| {
            egui_colour(palette(
                purposes.iter().position(|&listed| listed == purpose).unwrap_or_default() % 5,
            ))
        };
        let x_of_time = |time: i64| {
            (present
                - (now.millis() - time) as f32 / 60_000.0 / self.panels.timeline_minutes
                    * (present - left))
                .max(left)
        };
        for span in spans().filter(|span| x_of_time(span.until.unwrap_or(now).millis()) > left) {
            let (doing, from) = (&span.doing, x_of_time(span.from.millis()));
            let to = (x_of_time(span.until.unwrap_or(now).millis()) - 1.0).max(from + 2.0);
            let essential = lanes(&doing.parts).into_iter().map(|lane| (lane, &doing.action, 1.0));
            for (lane, text, strength) in essential
                .chain(lanes(&doing.optional).into_iter().map(|lane| (lane, &doing.action, 0.35)))
                .chain([(0, &doing.purpose, 1.0)])
            {
                painter.rect_filled(
                    cell(lane, from, to),
                    2.0,
                    colour(&doing.purpose).gamma_multiply(strength),
                );
                caption(
                    &painter,
                    cell(lane, from, to),
                    text,
                    if strength < 1.0 { Color32::from_gray(220) } else { Color32::BLACK },
                );
            }
            if response.hover_pos().is_some_and(|pointer| (from..=to).contains(&pointer.x)) {
                response.clone().on_hover_text_at_pointer(format!(
                    "{}  {}, for {}",
                    span.from, doing.action, doing.purpose
                ));
            }
        }
        for (index, (purpose, action, parts)) in
            mind.to_come.iter().take(MAX_PLANNED_STEPS).enumerate()
        {
            let from = present + 4.0 + PLANNED_STEP_WIDTH * index as f32;
            for (lane, text) in
                lanes(parts).into_iter().map(|lane| (lane, action)).chain([(0, purpose)])
            {
                let area = cell(lane, from, from + PLANNED_STEP_WIDTH - 5.0);
                painter.rect_stroke(
                    area,
                    2.0,
                    Stroke::new(1.0, colour(purpose)),
                    egui::StrokeKind::Inside,
                );
                caption(&painter, area, text, Color32::from_gray(220));
            }
        }
        painter.vline(present, whole.y_range(), Stroke::new(1.5, Color32::WHITE));
    }
}
