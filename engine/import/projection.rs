//! Flattens the globe about the buildings, and turns most of their walls upright.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::fitting::Outline;
use super::osm::{Extract, Feature};
use crate::base::{Point, Problem, Rect};

/// In millimetres: of a degree of latitude, of the widest map, and of what is kept around the buildings.
const DEGREE: f64 = 111_195_000.0;
const WIDEST: f64 = 20_000_000.0;
const MARGIN: f64 = 30_000.0;
/// How far beyond its edge a map may be widened to take in a bridge, say.
const NEAR: i64 = 2_000_000;

pub struct Projection {
    /// By node.
    pub points: FxHashMap<i64, Point>,
    /// By way or relation, for those that have no outline.
    centres: FxHashMap<(char, i64), Point>,
    extent: Rect,
    /// In degrees clockwise.
    pub turn: f64,
}

/// Streets meet where they share a point, so a bridge or a tunnel must not share one by chance with
/// what it passes.
fn part_levels(extract: &Extract, points: &mut FxHashMap<i64, Point>) {
    let (apart, level): (Vec<_>, Vec<_>) = extract
        .ways()
        .filter(|way| way.has("highway"))
        .partition(|way| way.has("bridge") || way.has("tunnel"));
    let nodes = level.iter().flat_map(|way| &way.parts);
    let on_the_ground: FxHashMap<Point, i64> =
        nodes.filter_map(|id| Some((*points.get(id)?, *id))).collect();
    for id in
        apart.iter().filter_map(|way| way.parts.get(1..way.parts.len().saturating_sub(1))).flatten()
    {
        if let Some(point) = points.get_mut(id)
            && on_the_ground.get(point).is_some_and(|other| other != id)
        {
            point.x += 100;
        }
    }
}

impl Projection {
    /// The map takes in `wanted_nodes` as well as the buildings.
    pub fn new(extract: &Extract, wanted_nodes: &[i64]) -> Result<Self, Problem> {
        let ways = |key| extract.ways().filter(move |way| way.has(key) && !way.parts.is_empty());
        let key = if ways("building").next().is_some() { "building" } else { "highway" };
        let lines: Vec<Vec<[f64; 2]>> = ways(key)
            .map(|way| way.parts.iter().filter_map(|id| extract.nodes.get(id).copied()).collect())
            .collect();
        let origin = lines.iter().flatten().next().copied().unwrap_or_default();
        let metric = |[lon, lat]: [f64; 2]| {
            let east = (lon - origin[0] + 540.0).rem_euclid(360.0) - 180.0;
            [east * DEGREE * origin[1].to_radians().cos(), (lat - origin[1]) * DEGREE]
        };
        // Four times its angle is the same for a wall and for those at right angles to it.
        let walls = lines
            .iter()
            .flat_map(|line| line.windows(2))
            .map(|ends| [metric(ends[0]), metric(ends[1])]);
        let [sine, cosine] = walls.fold([0.0; 2], |[sine, cosine], [a, b]| {
            let (length, angle) =
                ((b[0] - a[0]).hypot(b[1] - a[1]), 4.0 * (b[1] - a[1]).atan2(b[0] - a[0]));
            [sine + length * angle.sin(), cosine + length * angle.cos()]
        });
        let turn = (sine.atan2(cosine) / 4.0).to_degrees().round();
        let (sine, cosine) = turn.to_radians().sin_cos();
        let upright = |degrees| {
            let [x, y] = metric(degrees);
            [x * cosine + y * sine, y * cosine - x * sine]
        };
        let asked = extract
            .bounds
            .iter()
            .flat_map(|&[low, high]| [low, high, [low[0], high[1]], [high[0], low[1]]]);
        let wanted = wanted_nodes.iter().filter_map(|id| extract.nodes.get(id).copied());
        let buildings = extract.features.iter().filter(|feature| feature.has("building"));
        let wanted = wanted.chain(buildings.filter_map(|building| building.centre));
        let corners = lines.iter().flatten().copied().chain(asked).chain(wanted).map(upright);
        let [low, high] = [f64::min, f64::max].map(|pick| {
            corners.clone().reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]).unwrap_or_default()
        });
        if (high[0] - low[0]).max(high[1] - low[1]) > WIDEST {
            return Err(Problem::unplaced(
                "this map is over 20 km across",
                "export one neighbourhood or town",
            ));
        }
        // To the nearest tenth of a metre, as the scene will have it. What is far off need only stay outside.
        let point = |position: [f64; 2]| {
            let [x, y] = [0, 1].map(|axis| {
                ((position[axis] - low[axis] + MARGIN).clamp(-1e9, 1e9) / 100.0).round() as i32
                    * 100
            });
            Point::new(x, y)
        };
        let centre =
            |feature: &Feature| Some(((feature.sort, feature.id), point(upright(feature.centre?))));
        let mut points =
            extract.nodes.iter().map(|(&id, &degrees)| (id, point(upright(degrees)))).collect();
        part_levels(extract, &mut points);
        Ok(Self {
            points,
            centres: extract.features.iter().filter_map(centre).collect(),
            extent: Rect { min: Point::default(), max: point(high.map(|bound| bound + MARGIN)) },
            turn,
        })
    }

    /// Where a node is, or something of which the extract has only the middle.
    pub fn middle(&self, feature: &Feature) -> Option<Point> {
        match feature.sort {
            'n' => self.points.get(&feature.id).copied(),
            sort => self.centres.get(&(sort, feature.id)).copied(),
        }
    }

    pub fn is_near(&self, point: Point) -> bool {
        self.extent.grown(NEAR).contains(point)
    }

    /// Whether an outline lies on the map, and does not reach far beyond it.
    pub fn covers(&self, outline: &Outline) -> bool {
        let (bounds, reach) = (outline.bounds(), self.extent.grown(10 * MARGIN as i64));
        bounds.overlaps(self.extent) && reach.union(bounds) == reach
    }

    /// The part of a line that is on the map, if either end is.
    pub fn clip(&self, [a, b]: [Point; 2]) -> Option<[Point; 2]> {
        let is_inside = |point: Point| self.extent.nearest(point) == point;
        let reach = |from: Point, to: Point| {
            let mut back = (0..=256)
                .rev()
                .map(|step| from.towards(to, step, 256))
                .map(|point| Point::new(point.x / 100 * 100, point.y / 100 * 100));
            back.find(|&point| is_inside(point)).unwrap_or(from)
        };
        match (is_inside(a), is_inside(b)) {
            (true, _) => Some([a, reach(a, b)]),
            (_, true) => Some([reach(b, a), b]),
            _ => None,
        }
    }

    /// `None` unless all its rings are there and closed.
    pub fn outline(&self, feature: &Feature, ways: &FxHashMap<i64, &Feature>) -> Option<Outline> {
        let members = feature.parts.iter().map(|id| ways.get(id).copied());
        let members: Vec<&Feature> =
            if feature.sort == 'w' { vec![feature] } else { members.collect::<Option<_>>()? };
        // Where ways join into rings, every end is met an even number of times.
        let mut loose = BTreeSet::new();
        for end in
            members.iter().flat_map(|way| way.parts.first().into_iter().chain(way.parts.last()))
        {
            let end = self.points.get(end)?;
            if !loose.insert(end) {
                loose.remove(end);
            }
        }
        let edges = members
            .iter()
            .flat_map(|way| way.parts.windows(2))
            .map(|nodes| Some([*self.points.get(&nodes[0])?, *self.points.get(&nodes[1])?]));
        edges
            .collect::<Option<Vec<_>>>()
            .filter(|edges| edges.len() > 2 && loose.is_empty())
            .map(Outline)
    }
}
