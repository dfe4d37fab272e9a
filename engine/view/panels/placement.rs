//! Finds each label a place on the screen where it covers no other, and no face.

use bevy_egui::egui::{Align2, Pos2, Rect, Vec2, vec2};

/// In points, between a label and whatever is next to it.
const GAP: f32 = 2.0;

#[derive(Clone)]
pub struct Placement {
    pub screen: Rect,
    pub faces: Vec<Rect>,
    pub labels: Vec<Rect>,
}

impl Placement {
    pub fn new(screen: Rect) -> Self {
        Self { screen, faces: Vec::new(), labels: Vec::new() }
    }

    /// Takes the first of some places that is free.
    pub fn take(&mut self, mut wanted: impl Iterator<Item = Rect>) -> Option<Rect> {
        let is_free = |label: &Rect| {
            let mut others = self.labels.iter().chain(&self.faces);
            self.screen.contains_rect(*label)
                && !others.any(|other| other.intersects(label.expand(GAP)))
        };
        let label = wanted.find(is_free)?;
        self.labels.push(label);
        Some(label)
    }

    /// Just above a point, or failing that up to `reach` steps higher and to either side.
    pub fn above(&mut self, point: Pos2, size: Vec2, reach: u8) -> Option<Rect> {
        let first = Align2::CENTER_BOTTOM.anchor_size(point - vec2(0.0, 2.0 * GAP), size);
        let shifts = (0..=reach).flat_map(|level| {
            [0.0, 0.42, -0.42]
                .map(|aside| vec2(aside * size.x, -f32::from(level) * (size.y / 2.0 + GAP)))
        });
        let beside = [1.0, -1.0]
            .map(|side| vec2(side * (size.x / 2.0 + 30.0), size.y))
            .into_iter()
            .filter(|_| reach > 2);
        let screen = self.screen;
        let on_screen = |label: Rect| {
            label.translate(vec2(
                (screen.left() - label.left()).max(0.0) + (screen.right() - label.right()).min(0.0),
                0.0,
            ))
        };
        self.take(shifts.chain(beside).map(|shift| on_screen(first.translate(shift))))
    }
}
