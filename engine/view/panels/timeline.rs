//! An agent's queue through time, with a lane for each part of its body.

use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Rect, Stroke, Ui, pos2};

use super::ink;
use crate::api::{Id, Mind, palette};
use crate::view::Viewer;

/// All in points.
const LANE: f32 = 17.0;
const NAMES: f32 = 78.0;
const STEP_TO_COME: f32 = 74.0;
const STEPS_TO_COME: usize = 4;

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
            egui::vec2(ui.available_width(), LANE * (mind.parts.len() + 1) as f32 + 4.0),
            egui::Sense::hover(),
        );
        let (whole, now) = (response.rect, self.playback.simulation.now());
        let (left, present) = (
            whole.left() + NAMES,
            (whole.right() - STEP_TO_COME * STEPS_TO_COME as f32).max(whole.left() + 2.0 * NAMES),
        );
        let cell = |lane: usize, from: f32, to: f32| {
            Rect::from_min_max(
                pos2(from, whole.top() + LANE * lane as f32 + 1.0),
                pos2(to, whole.top() + LANE * (lane + 1) as f32 - 1.0),
            )
        };
        let lanes = |parts: &[String]| -> Vec<usize> {
            (0..mind.parts.len())
                .filter(|&own| parts.contains(&mind.parts[own]))
                .map(|own| own + 1)
                .collect()
        };
        for (lane, name) in
            std::iter::once("goal").chain(mind.parts.iter().map(String::as_str)).enumerate()
        {
            caption(&painter, cell(lane, whole.left(), left), name, Color32::from_gray(200));
            painter.rect_filled(cell(lane, left, whole.right()), 0.0, Color32::from_gray(38));
        }
        let spans = || self.playback.spans.get(&id).into_iter().flatten();
        let mut purposes: Vec<&str> = Vec::new();
        spans()
            .map(|own| &*own.doing.purpose)
            .chain(mind.to_come.iter().map(|own| &*own.0))
            .for_each(|own| purposes.extend((!purposes.contains(&own)).then_some(own)));
        let colour = |purpose: &str| {
            ink(palette(purposes.iter().position(|&own| own == purpose).unwrap_or_default() % 5))
        };
        let place = |time: i64| {
            (present
                - (now.millis() - time) as f32 / 60_000.0 / self.panels.timeline_minutes
                    * (present - left))
                .max(left)
        };
        for span in spans().filter(|own| place(own.until.unwrap_or(now).millis()) > left) {
            let (doing, from) = (&span.doing, place(span.from.millis()));
            let to = (place(span.until.unwrap_or(now).millis()) - 1.0).max(from + 2.0);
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
            if response.hover_pos().is_some_and(|own| (from..=to).contains(&own.x)) {
                response.clone().on_hover_text_at_pointer(format!(
                    "{}  {}, for {}",
                    span.from, doing.action, doing.purpose
                ));
            }
        }
        for (index, (purpose, action, parts)) in mind.to_come.iter().take(STEPS_TO_COME).enumerate()
        {
            let from = present + 4.0 + STEP_TO_COME * index as f32;
            for (lane, text) in
                lanes(parts).into_iter().map(|lane| (lane, action)).chain([(0, purpose)])
            {
                let area = cell(lane, from, from + STEP_TO_COME - 5.0);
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
