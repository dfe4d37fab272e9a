//! A building as it is drawn: whole from outside, or with its roof and near walls cut away.

mod inside;
mod outside;
mod wall;

use glam::Vec3;

use super::mesh::Colour;
use super::scenery::palette::Style;
use crate::api::Id;
use wall::Wall;

/// In metres.
const STOREY: f32 = 2.8;

/// A rectangle of ground, by its least and its greatest corner.
pub type Area = [Vec3; 2];

pub fn covers([least, most]: Area, point: Vec3, margin: f32) -> bool {
    (least.x - margin..=most.x + margin).contains(&point.x)
        && (least.z - margin..=most.z + margin).contains(&point.z)
}

/// How far along a ray it enters a box, if it does, in lengths of the ray.
pub fn entry([least, most]: [Vec3; 2], from: Vec3, ray: Vec3) -> Option<f32> {
    let [to_least, to_most] = [least, most].map(|corner| (corner - from) / ray);
    let (enters, leaves) =
        (to_least.min(to_most).max_element(), to_least.max(to_most).min_element());
    (enters <= leaves && leaves > 0.0).then_some(enters)
}

pub struct Building {
    /// One of the backdrop has none.
    pub id: Option<Id>,
    pub area: Area,
    /// Each with the colour of its floor, if the KB gives one.
    pub rooms: Vec<(Area, Option<Colour>)>,
    /// Where each door or window is, and whether it is a window.
    pub openings: Vec<(Vec3, bool)>,
    /// Places that offer the same thing share the colour of their awning.
    pub awning: Option<Colour>,
    pub style: Style,
}

impl Building {
    pub fn middle(&self) -> Vec3 {
        self.area[0].midpoint(self.area[1])
    }

    fn eaves(&self) -> f32 {
        STOREY * f32::from(self.style.storeys) + 0.2
    }

    /// Up to halfway up its roof.
    pub fn bounds(&self) -> [Vec3; 2] {
        [self.area[0], self.area[1].with_y(self.eaves() + 1.8)]
    }

    fn outer_walls(&self) -> [Wall; 4] {
        Wall::around(self.area, &self.openings)
    }
}
