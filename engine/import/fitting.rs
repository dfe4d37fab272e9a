//! A place is an upright rectangle. This finds a large one in an outline, clear of streets and of others.

use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, PointDistance, RTree};

use crate::base::{Point, Rect};

/// All in millimetres.
const STEP: i32 = 500;
const SMALLEST: i32 = 3_000;
const HALF_STREET: f64 = 4_000.0;
/// How far a side may stray outside its outline. Without it, little would be left of a slanted building.
const LEEWAY: f64 = 3_000.0;
const HALF_PATH: f64 = 1_000.0;
/// How many places to start from are tried along each side, and how many are grown.
const GRID: i64 = 9;
const TRIES: usize = 6;

/// The edges of any number of rings. Inside is where a ray crosses an odd number, so holes are outside.
#[derive(Clone)]
pub struct Outline(pub Vec<[Point; 2]>);

fn coordinates(point: Point) -> [f64; 2] {
    [point.x.into(), point.y.into()]
}

impl Outline {
    pub fn around(point: Point, size: i32) -> Self {
        let Rect { min, max } = Rect::around(point, size, size);
        let corners = [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y), min];
        Self(corners.windows(2).map(|ends| [ends[0], ends[1]]).collect())
    }

    pub fn bounds(&self) -> Rect {
        self.0
            .iter()
            .map(|edge| Rect::spanning(edge[0], edge[1]))
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    pub fn contains(&self, point: Point) -> bool {
        let crosses = |[a, b]: &&[Point; 2]| {
            let ([ax, ay], [bx, by], [x, y]) =
                (coordinates(*a), coordinates(*b), coordinates(point));
            (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
        };
        self.0.iter().filter(crosses).count() % 2 == 1
    }

    pub fn distance(&self, point: Point) -> f64 {
        let squares = self.0.iter().map(|edge| {
            Line::new(coordinates(edge[0]), coordinates(edge[1])).distance_2(&coordinates(point))
        });
        squares.fold(f64::MAX, f64::min).sqrt()
    }
}

pub struct Site {
    /// Each with whether it is a path.
    roads: RTree<GeomWithData<Line<[f64; 2]>, bool>>,
    taken: RTree<Rectangle<[f64; 2]>>,
}

fn bounds(area: Rect) -> AABB<[f64; 2]> {
    AABB::from_corners(coordinates(area.min), coordinates(area.max))
}

/// Points along a side, a metre apart or less.
fn along(from: Point, to: Point) -> impl Iterator<Item = Point> + Clone {
    let count = from.distance(to) / 1_000 + 1;
    (0..=count).map(move |step| from.towards(to, step, count))
}

impl Site {
    pub fn new(roads: impl Iterator<Item = ([Point; 2], bool)>) -> Self {
        let roads = roads.map(|(ends, is_path)| {
            GeomWithData::new(Line::new(coordinates(ends[0]), coordinates(ends[1])), is_path)
        });
        Self { roads: RTree::bulk_load(roads.collect()), taken: RTree::new() }
    }

    /// Whether a side can stand there. Paths may cross what is open.
    fn has_room_for_side(&self, outline: &Outline, [from, to]: [Point; 2], is_open: bool) -> bool {
        let is_clear = |point: Point| {
            let mut near =
                self.roads.locate_within_distance(coordinates(point), HALF_STREET * HALF_STREET);
            near.all(|road| {
                road.data
                    && (is_open
                        || road.geom().distance_2(&coordinates(point)) > HALF_PATH * HALF_PATH)
            })
        };
        let (side, points) = (bounds(Rect::spanning(from, to)), along(from, to));
        let is_mostly_inside = || {
            5 * points.clone().filter(|&point| outline.contains(point)).count()
                >= 3 * points.clone().count()
        };
        from.x.min(to.x).min(from.y).min(to.y) >= 0
            && self.taken.locate_in_envelope_intersecting(side).next().is_none()
            && points.clone().all(is_clear)
            && points
                .clone()
                .all(|point| outline.contains(point) || outline.distance(point) < LEEWAY)
            && is_mostly_inside()
    }

    /// Pushes the four sides out in turn, a step at a time, until none can go further.
    fn grow(&self, outline: &Outline, seed: Point, is_open: bool) -> Rect {
        let (mut area, mut sides) =
            (Rect::spanning(seed, seed), vec![[-1, 0], [1, 0], [0, -1], [0, 1]]);
        while !sides.is_empty() {
            sides.retain(|&[east, north]| {
                let pick = |way: i32, min: i32, max: i32| {
                    [[min - STEP; 2], [min, max], [max + STEP; 2]][(way + 1) as usize]
                };
                let (x, y) =
                    (pick(east, area.min.x, area.max.x), pick(north, area.min.y, area.max.y));
                let side = [0, 1].map(|end| Point::new(x[end], y[end]));
                let fits = self.has_room_for_side(outline, side, is_open);
                if fits {
                    area = area.union(Rect::spanning(side[0], side[1]));
                }
                fits
            });
        }
        area
    }

    /// Its corners are on whole half-metres, so that it can be written down exactly.
    pub fn claim(&mut self, outline: &Outline, is_open: bool) -> Option<Rect> {
        let Rect { min, max } = outline.bounds();
        let spots = (1..=GRID).flat_map(|column| {
            (1..=GRID).map(move |row| {
                [min.towards(max, column, GRID + 1).x, min.towards(max, row, GRID + 1).y]
            })
        });
        let spots = spots.map(|[x, y]| Point::new(x / STEP * STEP, y / STEP * STEP));
        let mut seeds: Vec<Point> =
            spots.filter(|&spot| self.has_room_for_side(outline, [spot; 2], is_open)).collect();
        seeds.sort_by_cached_key(|&seed| -outline.distance(seed) as i64);
        let mut grown: Vec<Rect> = Vec::new();
        for seed in seeds {
            if grown.len() < TRIES && grown.iter().all(|area| area.nearest(seed) != seed) {
                grown.push(self.grow(outline, seed, is_open));
            }
        }
        let sizes = |area: &Rect| [area.width(), area.flipped(true).width()].map(i64::from);
        let roomy = grown
            .into_iter()
            .filter(|area| sizes(area).iter().all(|&size| size >= SMALLEST.into()));
        let best = roomy.max_by_key(|area| sizes(area)[0] * sizes(area)[1])?;
        self.taken.insert(Rectangle::from_aabb(bounds(best)));
        Some(best)
    }
}
