//! The names over places and people, and the bubbles of what has just happened.

use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Rect, Stroke, pos2, vec2};
use glam::Vec3;

use crate::api::{Id, PlotKind};
use crate::view::Viewer;
use crate::view::buildings::covers;
use crate::view::camera::Projector;
use crate::view::scenery::Place;

const MAX_BUBBLES: usize = 4;
const MAX_NAMES: usize = 24;
const MAX_SIGNS: usize = 70;
/// In real seconds.
const BUBBLE_SECONDS: f32 = 5.0;
/// In metres from the eye.
const NAME_DISTANCE: f32 = 60.0;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Bubble,
    Name,
    Sign,
}

/// The labels of one frame, which must not overlap.
struct LabelLayout<'a> {
    painter: &'a Painter,
    projector: Projector,
    taken: Vec<Rect>,
}

impl LabelLayout<'_> {
    fn on_screen(&self, point: Vec3) -> Option<egui::Pos2> {
        self.projector
            .project(point)
            .map(|spot| pos2(spot.x, spot.y))
            .filter(|&spot| self.painter.clip_rect().contains(spot))
    }

    /// Draws a label over a point, or higher up if another is in the way. Returns where it went,
    /// or `None` if there is no room for it on the screen.
    fn add(&mut self, point: Vec3, text: String, style: Style) -> Option<Rect> {
        let spot = self.on_screen(point)?;
        let (size, text_colour, background, margin, tries) = match style {
            Style::Bubble => (13.5, Color32::BLACK, Color32::WHITE, vec2(7.0, 4.0), 4),
            Style::Name => {
                (11.5, Color32::BLACK, Color32::from_white_alpha(190), vec2(3.0, 1.0), 2)
            }
            Style::Sign => {
                (11.5, Color32::WHITE, Color32::from_black_alpha(140), vec2(3.0, 1.0), 1)
            }
        };
        let text = self.painter.layout(text, FontId::proportional(size), text_colour, 210.0);
        let wanted = Align2::CENTER_BOTTOM.anchor_size(
            spot - vec2(0.0, if style == Style::Bubble { 10.0 } else { 0.0 }),
            text.size() + 2.0 * margin,
        );
        let mut raised = (0..tries)
            .map(|level| wanted.translate(vec2(0.0, -(wanted.height() + 2.0) * level as f32)));
        let label = raised.find(|rect| !self.taken.iter().any(|other| other.intersects(*rect)))?;
        if style == Style::Bubble {
            self.painter.add(egui::Shape::convex_polygon(
                vec![
                    label.center_bottom() - vec2(5.0, 1.0),
                    label.center_bottom() + vec2(5.0, -1.0),
                    // A longer tail would cut through the bubble below.
                    label.center_bottom() + vec2(0.0, if label == wanted { 10.0 } else { 4.0 }),
                ],
                background,
                Stroke::NONE,
            ));
        }
        self.painter.rect_filled(label, margin.x, background);
        self.painter.galley(label.min + margin, text, text_colour);
        self.taken.push(label);
        Some(label)
    }
}

impl Viewer {
    /// Where labels would overlap, bubbles win over names, and names over signs.
    pub(super) fn labels(&self, painter: &Painter) {
        let mut layout =
            LabelLayout { painter, projector: self.camera.projector(), taken: Vec::new() };
        let near = self.nearest_figures(&layout);
        let speakers = self.add_bubbles(&mut layout, &near);
        if !self.panels.is_bare {
            self.add_names(&mut layout, &near, &speakers);
            self.add_signs(&mut layout);
        }
    }

    fn head(&self, id: Id) -> Option<Vec3> {
        let (foot, height) = self.stage.find(&self.playback.simulation, id)?;
        Some(foot.with_y(height + 0.1))
    }

    /// The figures that are on the screen and under no roof, nearest to the camera's focus first.
    fn nearest_figures(&self, layout: &LabelLayout) -> Vec<(Id, Vec3)> {
        let is_hidden = |point: Vec3| {
            self.scenery.buildings.iter().enumerate().any(|(index, building)| {
                !self.roofs.is_lifted(index) && covers(building.area, point, 0.0)
            })
        };
        let mut near: Vec<_> = self
            .stage
            .actors()
            .iter()
            .filter(|actor| layout.on_screen(actor.position).is_some())
            .map(|actor| (actor.id, actor.position))
            .collect();
        let distance = |position: Vec3| position.distance(self.camera.focus);
        near.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        near.truncate(MAX_NAMES);
        near.retain(|&(_, position)| !is_hidden(position));
        near
    }

    /// Returns the figures that got a bubble.
    fn add_bubbles(&self, layout: &mut LabelLayout, near: &[(Id, Vec3)]) -> Vec<Id> {
        let earliest = self.playback.simulation.now().millis()
            - (1000.0 * BUBBLE_SECONDS * self.playback.speed.max(1.0)) as i64;
        let recent =
            self.playback.story.iter().rev().take_while(|line| line.time.millis() >= earliest);
        let mut speakers = Vec::new();
        for &(id, _) in near {
            if speakers.len() == MAX_BUBBLES {
                break;
            }
            let line = recent.clone().find(|line| line.agent == Some(id));
            let Some((line, head)) = line.zip(self.head(id)) else { continue };
            let text = match &line.gloss {
                Some(gloss) => format!("{}\n{gloss}", line.text),
                None => line.text.clone(),
            };
            if layout.add(head, text, Style::Bubble).is_some() {
                speakers.push(id);
            }
        }
        speakers
    }

    fn add_names(&self, layout: &mut LabelLayout, near: &[(Id, Vec3)], speakers: &[Id]) {
        let eye = self.camera.eye();
        let readable = near
            .iter()
            .filter(|&&(id, at)| at.distance(eye) < NAME_DISTANCE && Some(id) != self.selected)
            .map(|&(id, _)| id);
        for id in self.selected.into_iter().chain(readable).filter(|id| !speakers.contains(id)) {
            if let Some(head) = self.head(id) {
                layout.add(head, self.playback.simulation.noun(id), Style::Name);
            }
        }
    }

    fn add_signs(&self, layout: &mut LabelLayout) {
        let eye = self.camera.eye();
        let sign = |place: &Place| {
            let (middle, size) =
                (place.area[0].midpoint(place.area[1]), (place.area[1] - place.area[0]).x);
            let is_legible = size > 2.0
                && size / middle.distance(eye) > 0.008
                && middle.distance(eye) < 3.0 * self.camera.distance + 40.0;
            match place.kind {
                _ if !is_legible => None,
                PlotKind::Room => (self.camera.distance < NAME_DISTANCE
                    && self.roofs.is_uncovered(middle))
                .then_some(middle.with_z(place.area[0].z + 1.0)),
                PlotKind::Building if !self.roofs.is_uncovered(middle) => {
                    Some(middle.with_y(7.0 + 0.012 * middle.distance(eye)))
                }
                PlotKind::Building | PlotKind::District | PlotKind::Open => {
                    Some(middle.with_z(place.area[0].z - 0.01 * middle.distance(eye)))
                }
            }
        };
        let mut signs: Vec<_> = self
            .scenery
            .places
            .iter()
            .filter_map(|place| {
                Some((sign(place).filter(|&point| layout.on_screen(point).is_some())?, &place.name))
            })
            .collect();
        signs.sort_by(|a, b| {
            a.0.distance_squared(self.camera.focus)
                .total_cmp(&b.0.distance_squared(self.camera.focus))
        });
        signs
            .into_iter()
            .take(MAX_SIGNS)
            .for_each(|(point, name)| _ = layout.add(point, name.clone(), Style::Sign));
    }
}
