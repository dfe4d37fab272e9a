//! Rectangles of ground. Their `y` is the stage's z.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

pub fn on_floor(point: Vec2) -> Vec3 {
    Vec3::new(point.x, 0.0, point.y)
}

impl Area {
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn around(middle: Vec2, half: f32) -> Self {
        Self { min: middle - half, max: middle + half }
    }

    pub fn middle(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Shrunk too far, it is its middle.
    pub fn grown(self, by: f32) -> Self {
        Self { min: (self.min - by).min(self.middle()), max: (self.max + by).max(self.middle()) }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    pub fn covers(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub fn nearest(self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.max.with_x(self.min.x)]
    }

    /// `frame` turns by quarters only.
    pub fn placed(self, frame: Affine3A) -> Self {
        let [a, b] =
            [self.min, self.max].map(|corner| frame.transform_point3(on_floor(corner)).xz());
        Self::spanning(a, b)
    }

    pub fn is_crossed(self, from: Vec2, to: Vec2) -> bool {
        let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
        for axis in 0..2 {
            let run = to[axis] - from[axis];
            if run.abs() < 1e-6 {
                if !(self.min[axis]..=self.max[axis]).contains(&from[axis]) {
                    return false;
                }
                continue;
            }
            let [a, b] = [self.min[axis], self.max[axis]].map(|edge| (edge - from[axis]) / run);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        enters < leaves
    }
}
