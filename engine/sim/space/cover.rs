//! The ground that places cover, and the walls that roofed ones put in the way.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use smallvec::SmallVec;

use super::Site;
use crate::base::{Point, Rect};
use crate::model::EntityId;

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

/// Whether a line through two of some points has all of them on one side, and all of a rectangle
/// on the other.
fn lies_apart(area: Rect, points: [Point; 4]) -> bool {
    let Rect { min, max } = area;
    let corners = [min, Point::new(min.x, max.y), max, Point::new(max.x, min.y)];
    let separates = |from: Point, to: Point| {
        let offset = |point: Point| {
            [i128::from(point.x) - i128::from(from.x), i128::from(point.y) - i128::from(from.y)]
        };
        let side = |&point: &Point| {
            let ([along_x, along_y], [east, north]) = (offset(to), offset(point));
            along_x * north - along_y * east
        };
        corners.iter().all(|corner| side(corner) > 0) && points.iter().all(|point| side(point) <= 0)
    };
    points.iter().any(|&from| points.iter().any(|&to| separates(from, to)))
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

    /// Of places that overlap there, the smallest.
    pub fn place_at(&self, point: Point) -> Option<EntityId> {
        let size = |site: &Site| {
            let area = site.area.filter(|area| area.contains(point))?;
            Some((
                i64::from(area.width()) * i64::from(area.max.y - area.min.y),
                area.min,
                site.place,
            ))
        };
        self.touching(Rect::spanning(point, point)).filter_map(size).min().map(|(.., place)| place)
    }

    /// So many places, nearest first, and any that are as near as the last of those.
    pub fn nearest_places(&self, point: Point, count: usize) -> Vec<EntityId> {
        let (mut places, mut reach) = (Vec::new(), 0.0);
        for (shape, distance) in self.0.nearest_neighbor_iter_with_distance_2(coordinates(point)) {
            if places.len() >= count && distance > reach {
                break;
            }
            places.push((distance as u64, shape.data.place));
            reach = distance;
        }
        // The tree gives ties in no promised order.
        places.sort_unstable();
        places.into_iter().map(|(_, place)| place).collect()
    }

    pub fn nearest_first(&self, point: Point) -> impl Iterator<Item = &Site> {
        self.0.nearest_neighbor_iter(coordinates(point)).map(|shape| &shape.data)
    }

    fn under_roofs(&self, from: Point, to: Point) -> impl Iterator<Item = [f64; 2]> {
        let roofed = self.touching(Rect::spanning(from, to)).filter(|site| site.is_roofed);
        roofed.filter_map(move |site| inside(site.area?, from, to))
    }

    /// The places through which a line runs, in any order.
    pub fn run_over(&self, from: Point, to: Point) -> impl Iterator<Item = &Site> {
        let is_crossed = move |area| inside(area, from, to).is_some();
        self.touching(Rect::spanning(from, to))
            .filter(move |site| site.area.is_some_and(is_crossed))
    }

    /// Whether the whole line runs in the open.
    pub fn is_clear(&self, from: Point, to: Point) -> bool {
        self.under_roofs(from, to).next().is_none()
    }

    /// Whether every line from one stretch to another is clear, or every one is blocked. `None` if
    /// some may be either, given that each end may be off by `slack`.
    pub fn are_all_clear(&self, from: [Point; 2], to: [Point; 2], slack: i64) -> Option<bool> {
        let bounds = Rect::spanning(from[0], from[1]).union(Rect::spanning(to[0], to[1]));
        let mut verdict = Some(true);
        for site in self.touching(bounds.grown(slack)).filter(|site| site.is_roofed) {
            let area = site.area?;
            // A roof's shadow is convex, so what is between lines in it is in it too.
            let is_blocked = |start, end| inside(area.grown(-slack), start, end).is_some();
            if from.iter().all(|&start| to.iter().all(|&end| is_blocked(start, end))) {
                return Some(false);
            }
            if !lies_apart(area.grown(slack), [from[0], from[1], to[0], to[1]]) {
                verdict = None;
            }
        }
        verdict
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
