//! The names over places and people, and the bubbles of what has just happened.

use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Rect, Stroke, pos2, vec2};
use glam::Vec3;

use crate::api::{Id, PlotKind};
use crate::view::Viewer;
use crate::view::buildings::covers;
use crate::view::camera::Lens;
use crate::view::scenery::Place;

const MOST_BUBBLES: usize = 4;
const MOST_NAMES: usize = 24;
const MOST_SIGNS: usize = 70;
/// In real seconds.
const BUBBLE_LIFE: f32 = 5.0;
/// In metres from the eye.
const NAME_DISTANCE: f32 = 60.0;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Bubble,
    Name,
    Sign,
}

struct Board<'a> {
    painter: &'a Painter,
    lens: Lens,
    taken: Vec<Rect>,
}

impl Board<'_> {
    fn spot(&self, point: Vec3) -> Option<egui::Pos2> {
        self.lens
            .project(point)
            .map(|own| pos2(own.x, own.y))
            .filter(|&own| self.painter.clip_rect().contains(own))
    }

    /// Those in a huddle are stacked, up to a point.
    fn pin(&mut self, point: Vec3, text: String, style: Style) -> Option<()> {
        let spot = self.spot(point)?;
        let (size, ink, paper, margin, tries) = match style {
            Style::Bubble => (13.5, Color32::BLACK, Color32::WHITE, vec2(7.0, 4.0), 4),
            Style::Name => {
                (11.5, Color32::BLACK, Color32::from_white_alpha(190), vec2(3.0, 1.0), 2)
            }
            Style::Sign => {
                (11.5, Color32::WHITE, Color32::from_black_alpha(140), vec2(3.0, 1.0), 1)
            }
        };
        let text = self.painter.layout(text, FontId::proportional(size), ink, 210.0);
        let wanted = Align2::CENTER_BOTTOM.anchor_size(
            spot - vec2(0.0, if style == Style::Bubble { 10.0 } else { 0.0 }),
            text.size() + 2.0 * margin,
        );
        let mut raised = (0..tries)
            .map(|level| wanted.translate(vec2(0.0, -(wanted.height() + 2.0) * level as f32)));
        let label = raised.find(|own| !self.taken.iter().any(|other| other.intersects(*own)))?;
        if style == Style::Bubble {
            self.painter.add(egui::Shape::convex_polygon(
                vec![
                    label.center_bottom() - vec2(5.0, 1.0),
                    label.center_bottom() + vec2(5.0, -1.0),
                    // A longer tail would cut through the bubble below.
                    label.center_bottom() + vec2(0.0, if label == wanted { 10.0 } else { 4.0 }),
                ],
                paper,
                Stroke::NONE,
            ));
        }
        self.painter.rect_filled(label, margin.x, paper);
        self.painter.galley(label.min + margin, text, ink);
        self.taken.push(label);
        Some(())
    }
}

impl Viewer {
    /// What is pinned first has the first claim on the screen.
    pub(super) fn labels(&self, painter: &Painter) {
        let mut board = Board { painter, lens: self.camera.lens(), taken: Vec::new() };
        let near = self.nearest_figures(&board);
        let speakers = self.pin_bubbles(&mut board, &near);
        if !self.panels.is_bare {
            self.pin_names(&mut board, &near, &speakers);
            self.pin_signs(&mut board);
        }
    }

    fn head(&self, id: Id) -> Option<Vec3> {
        let (foot, height) = self.stage.find(&self.playback.simulation, id)?;
        Some(foot.with_y(height + 0.1))
    }

    /// Those on the screen and under no roof, the nearest to the camera's focus first.
    fn nearest_figures(&self, board: &Board) -> Vec<(Id, Vec3)> {
        let is_hidden =
            |point: Vec3| {
                self.scenery.buildings.iter().enumerate().any(|(index, own)| {
                    !self.roofs.is_lifted(index) && covers(own.area, point, 0.0)
                })
            };
        let mut near: Vec<_> = self
            .stage
            .actors()
            .iter()
            .filter(|own| board.spot(own.position).is_some())
            .map(|own| (own.id, own.position))
            .collect();
        let distance = |position: Vec3| position.distance(self.camera.focus);
        near.sort_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        near.truncate(MOST_NAMES);
        near.retain(|&(_, position)| !is_hidden(position));
        near
    }

    /// Gives those who have got one.
    fn pin_bubbles(&self, board: &mut Board, near: &[(Id, Vec3)]) -> Vec<Id> {
        let earliest = self.playback.simulation.now().millis()
            - (1000.0 * BUBBLE_LIFE * self.playback.speed.max(1.0)) as i64;
        let recent =
            self.playback.story.iter().rev().take_while(|own| own.time.millis() >= earliest);
        let mut speakers = Vec::new();
        for &(id, _) in near {
            if speakers.len() == MOST_BUBBLES {
                break;
            }
            let line = recent.clone().find(|own| own.agent == Some(id));
            let Some((line, head)) = line.zip(self.head(id)) else { continue };
            let text = match &line.gloss {
                Some(gloss) => format!("{}\n{gloss}", line.text),
                None => line.text.clone(),
            };
            if board.pin(head, text, Style::Bubble).is_some() {
                speakers.push(id);
            }
        }
        speakers
    }

    fn pin_names(&self, board: &mut Board, near: &[(Id, Vec3)], speakers: &[Id]) {
        let eye = self.camera.eye();
        let readable = near
            .iter()
            .filter(|&&(id, at)| at.distance(eye) < NAME_DISTANCE && Some(id) != self.selected)
            .map(|&(id, _)| id);
        for id in self.selected.into_iter().chain(readable).filter(|own| !speakers.contains(own)) {
            if let Some(head) = self.head(id) {
                board.pin(head, self.playback.simulation.noun(id), Style::Name);
            }
        }
    }

    fn pin_signs(&self, board: &mut Board) {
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
                    && self.roofs.reveal(middle))
                .then_some(middle.with_z(place.area[0].z + 1.0)),
                PlotKind::Building if !self.roofs.reveal(middle) => {
                    Some(middle.with_y(7.0 + 0.012 * middle.distance(eye)))
                }
                _ => Some(middle.with_z(place.area[0].z - 0.01 * middle.distance(eye))),
            }
        };
        let mut signs: Vec<_> = self
            .scenery
            .places
            .iter()
            .filter_map(|own| {
                Some((sign(own).filter(|&own| board.spot(own).is_some())?, &own.name))
            })
            .collect();
        signs.sort_by(|a, b| {
            a.0.distance_squared(self.camera.focus)
                .total_cmp(&b.0.distance_squared(self.camera.focus))
        });
        signs
            .into_iter()
            .take(MOST_SIGNS)
            .for_each(|(point, name)| _ = board.pin(point, name.clone(), Style::Sign));
    }
}
