//! The ground that places cover, and the walls that roofed ones put in the way.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use smallvec::SmallVec;

use super::Site;
use crate::base::{Point, Rect};

/// Crossings closer than this, in millimetres, are the two faces of one wall.
const THICKNESS: i64 = 50;

pub fn coordinates(point: Point) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

/// A spatial index of the innermost places.
pub struct Cover(RTree<GeomWithData<Rectangle<[f64; 2]>, Site>>);

/// The stretch of a line that lies strictly inside a rectangle, as fractions of its length.
fn inside(area: Rect, from: Point, to: Point) -> Option<[f64; 2]> {
    let area = area.grown(-2);
    let [from, to, min, max] = [from, to, area.min, area.max].map(coordinates);
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let run = to[axis] - from[axis];
        if run == 0.0 {
            if !(min[axis]..=max[axis]).contains(&from[axis]) {
                return None;
            }
        } else {
            let [a, b] = [min[axis], max[axis]].map(|edge| (edge - from[axis]) / run);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
    }
    (enters < leaves).then_some([enters, leaves])
}

impl Cover {
    pub fn new(sites: impl Iterator<Item = Site>) -> Self {
        let shape = |site: Site| {
            let [min, max] = [site.area?.min, site.area?.max].map(coordinates);
            Some(GeomWithData::new(Rectangle::from_corners(min, max), site))
        };
        Self(RTree::bulk_load(sites.filter_map(shape).collect()))
    }

    fn touching(&self, area: Rect) -> impl Iterator<Item = &Site> {
        let bounds = AABB::from_corners(coordinates(area.min), coordinates(area.max));
        self.0.locate_in_envelope_intersecting(bounds).map(|shape| &shape.data)
    }

    /// In order of id.
    pub fn places_in(&self, area: Rect) -> SmallVec<[Site; 4]> {
        let mut sites: SmallVec<[Site; 4]> = self.touching(area).copied().collect();
        sites.sort_unstable_by_key(|site| site.place);
        sites
    }

    fn under_roofs(&self, from: Point, to: Point) -> impl Iterator<Item = [f64; 2]> {
        let roofed = self.touching(Rect::spanning(from, to)).filter(|site| site.is_roofed);
        roofed.filter_map(move |site| inside(site.area?, from, to))
    }

    /// Whether the whole line runs in the open.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.under_roofs(from, to).next().is_none()
    }

    /// How far along a line each wall is, nearest first.
    pub fn walls(&self, from: Point, to: Point) -> SmallVec<[i64; 4]> {
        let length = from.distance(to) as f64;
        let crossings = self.under_roofs(from, to).flatten().filter(|&at| 0.0 < at && at < 1.0);
        let mut walls: SmallVec<[i64; 4]> = crossings.map(|at| (at * length) as i64).collect();
        walls.sort_unstable();
        walls.dedup_by(|later, earlier| *later - *earlier < THICKNESS);
        walls
    }
}
