//! One straight wall, with its doors and windows.

use glam::Vec3;

use super::Area;
use crate::show::mesh::{Colour, Shapes};
use crate::show::scenery::palette::TIMBER;

/// All in metres.
pub const SILL: f32 = 0.95;
pub const LINTEL: f32 = 2.2;
pub const HALF_WALL: f32 = 0.1;
pub const HALF_GAP: f32 = 0.65;

pub struct Wall {
    from: Vec3,
    pub along: Vec3,
    pub length: f32,
    /// How far along each opening is, in order, and whether it is a window.
    gaps: Vec<(f32, bool)>,
}

impl Wall {
    /// The four round an area, with the openings that lie in each.
    pub fn around([least, most]: Area, openings: &[(Vec3, bool)]) -> [Wall; 4] {
        let corners = [least.with_z(most.z), most, most.with_z(least.z), least];
        std::array::from_fn(|side| {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            let (along, length) = ((to - from).normalize_or(Vec3::X), from.distance(to));
            let gap = |&(at, is_window): &(Vec3, bool)| {
                let offset = (at - from).dot(along);
                let is_in_wall =
                    (0.0..length).contains(&offset) && at.distance(from + along * offset) < 0.05;
                is_in_wall.then_some((offset, is_window))
            };
            let mut gaps: Vec<_> = openings.iter().filter_map(gap).collect();
            gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
            Wall { from, along, length, gaps }
        })
    }

    /// How far along each window is that is only for show.
    pub fn windows(&self) -> impl Iterator<Item = f32> {
        let count = (self.length / 3.0).min(40.0) as usize;
        (0..count).map(move |index| (index as f32 + 0.5) * self.length / count as f32)
    }

    pub fn outward(&self) -> Vec3 {
        self.along.cross(Vec3::Y)
    }

    pub fn at(&self, along: f32, up: f32, out: f32) -> Vec3 {
        self.from + self.along * along + Vec3::Y * up + self.outward() * out
    }

    /// How far along each door is.
    pub fn doors(&self) -> impl Iterator<Item = f32> {
        self.gaps.iter().filter(|(_, is_window)| !is_window).map(|&(middle, _)| middle)
    }

    /// Whether the middle of every opening is further from a point than `margin`.
    pub fn is_clear(&self, along: f32, margin: f32) -> bool {
        self.gaps.iter().all(|(middle, _)| (middle - along).abs() > margin)
    }

    pub fn draw_slab(
        &self,
        shapes: &mut Shapes,
        [from, to]: [f32; 2],
        [bottom, top]: [f32; 2],
        half: f32,
        colour: Colour,
    ) {
        shapes.block(self.at(from, bottom, -half), self.at(to, top, half), colour);
    }

    /// Draws the wall between two heights. `is_open` says which gaps to leave, given whether each
    /// is a window.
    pub fn draw_band(
        &self,
        shapes: &mut Shapes,
        heights: [f32; 2],
        is_open: impl Fn(bool) -> bool,
        colour: Colour,
    ) {
        let mut from = -HALF_WALL;
        for edge in self
            .gaps
            .iter()
            .filter(|&&(_, is_window)| is_open(is_window))
            .map(|&(middle, _)| middle - HALF_GAP)
            .chain([self.length + HALF_WALL - 0.002])
        {
            if from < edge {
                self.draw_slab(shapes, [from + 0.002, edge], heights, HALF_WALL, colour);
            }
            from = edge + 2.0 * HALF_GAP;
        }
    }

    /// The posts and lintel of each opening, and the sill of each window. `is_wanted` is given
    /// whether it is a window.
    pub fn draw_frames(&self, shapes: &mut Shapes, is_wanted: impl Fn(bool) -> bool) {
        for &(middle, is_window) in self.gaps.iter().filter(|&&(_, is_window)| is_wanted(is_window))
        {
            let (bottom, half) = (if is_window { SILL } else { 0.0 }, HALF_WALL + 0.03);
            for side in [-HALF_GAP - 0.06, HALF_GAP - 0.04] {
                let post = [middle + side, middle + side + 0.1];
                self.draw_slab(shapes, post, [bottom, LINTEL], half, TIMBER);
            }
            let beam = [middle - HALF_GAP - 0.1, middle + HALF_GAP + 0.1];
            for height in [LINTEL].into_iter().chain(is_window.then_some(SILL)) {
                self.draw_slab(shapes, beam, [height - 0.06, height + 0.04], half + 0.02, TIMBER);
            }
        }
    }

    /// The wall below each window, from a height up.
    pub fn draw_aprons(&self, shapes: &mut Shapes, bottom: f32, colour: Colour) {
        for &(middle, _) in self.gaps.iter().filter(|(_, is_window)| *is_window) {
            self.draw_slab(
                shapes,
                [middle - HALF_GAP - 0.1, middle + HALF_GAP + 0.1],
                [bottom, SILL],
                HALF_WALL + 0.01,
                colour,
            );
        }
    }

    /// On the outer face, or with `out` below 0, on the inner one.
    pub fn draw_panel(
        &self,
        shapes: &mut Shapes,
        middle: f32,
        half: f32,
        [bottom, top]: [f32; 2],
        out: f32,
        colour: Colour,
    ) {
        let corners = [(-half, bottom), (half, bottom), (half, top), (-half, top)];
        let side = out.signum();
        shapes.face(
            &corners.map(|(along, up)| self.at(middle + along * side, up, HALF_WALL * side + out)),
            colour,
        );
    }
}
