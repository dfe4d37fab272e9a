//! Makes streets and places of an extract, and counts whatever it cannot use.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::fitting::{Outline, Site};
use super::osm::{Extract, Feature};
use super::table::{Row, Table};
use crate::base::{Point, Problem, Rect, pieces};

/// In millimetres: of a degree of latitude, of the widest map, and of what is kept around the buildings.
const DEGREE: f64 = 111_195_000.0;
const WIDEST: f64 = 20_000_000.0;
const MARGIN: f64 = 30_000.0;
/// How far from a building a shop's point may lie and still be in it, and the size of one that is in none.
const NEAR: f64 = 3_000.0;
const KIOSK: i32 = 10_000;
const STREETS: &str =
    "trunk primary secondary tertiary unclassified residential living_street pedestrian road";
const PATHS: &str = "footway path steps service cycleway track bridleway corridor";

pub struct Place<'t> {
    /// As OpenStreetMap has it: `w123` is way 123.
    pub id: String,
    pub name: Option<String>,
    pub row: &'t Row,
}

pub struct Plot<'t> {
    pub place: Place<'t>,
    pub area: Rect,
    /// The shops and the like inside it.
    pub rooms: Vec<Place<'t>>,
}

#[derive(Default)]
pub struct Neighbourhood<'t> {
    /// Each with whether it is a path, and its name.
    pub roads: Vec<(Vec<Point>, bool, Option<String>)>,
    pub plots: Vec<Plot<'t>>,
    /// How far north has been turned, in degrees clockwise.
    pub turn: f64,
    pub left_out: BTreeMap<&'static str, usize>,
    pub unlisted: BTreeMap<String, usize>,
}

/// Flattens the globe about the buildings, and turns most of their walls upright.
struct Projection {
    points: FxHashMap<i64, Point>,
    extent: Rect,
    turn: f64,
}

impl Projection {
    fn new(extract: &Extract) -> Result<Self, Problem> {
        let ways = |key| {
            extract.features.iter().filter(move |own| own.sort == 'w' && own.tag(key).is_some())
        };
        let key = if ways("building").next().is_some() { "building" } else { "highway" };
        let lines: Vec<Vec<[f64; 2]>> = ways(key)
            .map(|own| own.parts.iter().filter_map(|id| extract.nodes.get(id).copied()).collect())
            .collect();
        let origin = lines.iter().flatten().next().copied().unwrap_or_default();
        let metric = |[lon, lat]: [f64; 2]| {
            let east = (lon - origin[0] + 540.0).rem_euclid(360.0) - 180.0;
            [east * DEGREE * origin[1].to_radians().cos(), (lat - origin[1]) * DEGREE]
        };
        // Four times its angle is the same for a wall and for those at right angles to it.
        let walls =
            lines.iter().flat_map(|own| own.windows(2)).map(|own| [metric(own[0]), metric(own[1])]);
        let [sine, cosine] = walls.fold([0.0; 2], |[sine, cosine], [a, b]| {
            let (length, angle) =
                ((b[0] - a[0]).hypot(b[1] - a[1]), 4.0 * (b[1] - a[1]).atan2(b[0] - a[0]));
            [sine + length * angle.sin(), cosine + length * angle.cos()]
        });
        let turn = (sine.atan2(cosine) / 4.0).to_degrees().round();
        let (sine, cosine) = turn.to_radians().sin_cos();
        let upright = |own| {
            Some(metric(own))
                .map(|[x, y]| [x * cosine + y * sine, y * cosine - x * sine])
                .unwrap_or_default()
        };
        let asked = extract
            .bounds
            .iter()
            .flat_map(|&[low, high]| [low, high, [low[0], high[1]], [high[0], low[1]]]);
        let corners = lines.iter().flatten().copied().chain(asked).map(upright);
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
        let place = |own: [f64; 2]| {
            [0, 1].map(|axis| {
                ((own[axis] - low[axis] + MARGIN).clamp(-1e9, 1e9) / 100.0).round() as i32 * 100
            })
        };
        let point = |own| Some(place(own)).map(|[x, y]| Point::new(x, y)).unwrap_or_default();
        let points = extract.nodes.iter().map(|(&id, &own)| (id, point(upright(own)))).collect();
        Ok(Self {
            points,
            extent: Rect { min: Point::default(), max: point(high.map(|own| own + MARGIN)) },
            turn,
        })
    }

    /// The part of a line that is on the map, if either end is.
    fn clip(&self, [a, b]: [Point; 2]) -> Option<[Point; 2]> {
        let is_inside = |own: Point| self.extent.nearest(own) == own;
        let reach = |from: Point, to: Point| {
            let mut back = (0..=256)
                .rev()
                .map(|own| from.towards(to, own, 256))
                .map(|own| Point::new(own.x / 100 * 100, own.y / 100 * 100));
            back.find(|&own| is_inside(own)).unwrap_or(from)
        };
        match (is_inside(a), is_inside(b)) {
            (true, _) => Some([a, reach(a, b)]),
            (_, true) => Some([reach(b, a), b]),
            _ => None,
        }
    }

    /// `None` unless all its rings are there and closed.
    fn outline(&self, feature: &Feature, ways: &FxHashMap<i64, &Feature>) -> Option<Outline> {
        let members = feature.parts.iter().map(|own| ways.get(own).copied());
        let members: Vec<&Feature> =
            if feature.sort == 'w' { vec![feature] } else { members.collect::<Option<_>>()? };
        let mut loose = BTreeSet::new();
        for end in
            members.iter().flat_map(|own| own.parts.first().into_iter().chain(own.parts.last()))
        {
            (!loose.insert(end)).then(|| loose.remove(end));
        }
        let edges = members
            .iter()
            .flat_map(|own| own.parts.windows(2))
            .map(|own| Some([*self.points.get(&own[0])?, *self.points.get(&own[1])?]));
        edges
            .collect::<Option<Vec<_>>>()
            .filter(|own| own.len() > 2 && loose.is_empty())
            .map(Outline)
    }
}

fn place<'t>(feature: &Feature, row: &'t Row) -> Place<'t> {
    let address = feature
        .tag("addr:street")
        .zip(feature.tag("addr:housenumber"))
        .map(|own| format!("{} {}", own.0, own.1));
    let id = format!("{}{}", feature.sort, feature.id).replace('-', "new");
    Place {
        id,
        name: feature
            .tag("name")
            .map(str::to_owned)
            .or(address)
            .filter(|own| !own.trim().is_empty()),
        row,
    }
}

impl<'t> Neighbourhood<'t> {
    pub fn new(extract: &Extract, table: &'t Table) -> Result<Self, Problem> {
        let projection = Projection::new(extract)?;
        let mut own = Self { turn: projection.turn, ..Self::default() };
        own.lay_roads(extract, &projection);
        if own.roads.is_empty() {
            return Err(Problem::unplaced(
                "this map has no street to walk on",
                "export an area with streets, and with the nodes of its ways",
            ));
        }
        own.fit_places(extract, table, &projection);
        Ok(own)
    }

    fn leave_out(&mut self, what: &'static str) {
        *self.left_out.entry(what).or_default() += 1;
    }

    fn lay_roads(&mut self, extract: &Extract, projection: &Projection) {
        let (mut stretches, mut owners) = (Vec::new(), Vec::new());
        for way in extract.features.iter().filter(|own| own.sort == 'w') {
            let Some(sort) = way.tag("highway").map(|own| own.trim_end_matches("_link")) else {
                continue;
            };
            let (is_path, is_street) = (
                PATHS.split(' ').any(|own| own == sort),
                STREETS.split(' ').any(|own| own == sort),
            );
            let access = way.tag("foot").or(way.tag("access"));
            if !(is_path || is_street) || matches!(access, Some("no" | "private")) {
                self.leave_out("ways that are not open to walkers");
            } else if matches!(way.tag("footway"), Some("sidewalk" | "crossing" | "traffic_island"))
                || way.tag("area") == Some("yes")
            {
                self.leave_out(
                    "pavements, crossings and paved areas, for which the street itself stands",
                );
            } else {
                let ends = way
                    .parts
                    .windows(2)
                    .map(|own| projection.points.get(&own[0]).zip(projection.points.get(&own[1])));
                if ends.clone().any(|own| own.is_none()) {
                    self.leave_out("ends of ways, where the extract has clipped them");
                }
                let earlier = stretches.len();
                stretches.extend(
                    ends.flatten()
                        .filter_map(|own| projection.clip([*own.0, *own.1]))
                        .filter(|own| own[0] != own[1]),
                );
                if stretches.len() == earlier {
                    self.leave_out("ways beyond the edge of the map");
                }
                owners.resize(stretches.len(), (way, is_path));
            }
        }
        let mut pieces = pieces(&stretches).into_iter();
        let (mut kept, mut last) = (pieces.next().unwrap_or_default(), None);
        pieces.for_each(|_| {
            self.leave_out("pieces of street or path that are not joined to the rest")
        });
        kept.sort_unstable();
        for index in kept {
            let ([from, to], (way, is_path)) = (stretches[index], owners[index]);
            match self.roads.last_mut().filter(|_| last == Some((way.id, from))) {
                Some(road) => road.0.push(to),
                None => {
                    self.roads.push((vec![from, to], is_path, way.tag("name").map(str::to_owned)))
                }
            }
            last = Some((way.id, to));
        }
    }

    fn fit_places(&mut self, extract: &Extract, table: &'t Table, projection: &Projection) {
        let ways = extract
            .features
            .iter()
            .filter(|own| own.sort == 'w')
            .map(|own| (own.id, own))
            .collect();
        let (mut shapes, mut points, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        let features = extract
            .features
            .iter()
            .filter(|own| own.sort != 'r' || own.tag("type") == Some("multipolygon"));
        for feature in features.filter(|own| seen.insert((own.sort, own.id))) {
            let Some(row) = table.row(feature) else {
                let tag = ["amenity", "shop", "building"]
                    .into_iter()
                    .find_map(|key| Some(format!("{key}={}", feature.tag(key)?)));
                tag.into_iter().for_each(|own| *self.unlisted.entry(own).or_default() += 1);
                continue;
            };
            match (feature.sort, projection.outline(feature, &ways)) {
                _ if row.kind.is_empty() => self.leave_out("things that the table gives no kind"),
                ('n', _) => points.push((place(feature, row), projection.points[&feature.id])),
                (_, Some(outline)) => {
                    shapes.push((feature.tag("building").is_none(), place(feature, row), outline))
                }
                _ => {
                    self.leave_out("outlines that the extract has clipped, or that are not closed")
                }
            }
        }
        let roads = self
            .roads
            .iter()
            .flat_map(|road| road.0.windows(2).map(|own| ([own[0], own[1]], road.1)));
        let (mut site, mut buildings) = (Site::new(roads), Vec::new());
        shapes.sort_by_key(|own| own.0);
        let open = shapes.split_off(shapes.partition_point(|own| !own.0));
        for (_, place, outline) in shapes {
            buildings.extend(
                self.settle(&mut site, projection, place, &outline, false)
                    .map(|own| (own, outline.bounds().grown(NEAR as i64), outline)),
            );
        }
        for (place, point) in points {
            let near = buildings.iter().filter(|own| own.1.nearest(point) == point);
            let gaps = near
                .map(|own| (if own.2.holds(point) { 0.0 } else { own.2.distance(point) }, own.0));
            match gaps.filter(|own| own.0 <= NEAR).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, index)) => self.plots[index].rooms.push(place),
                None => {
                    _ = self.settle(
                        &mut site,
                        projection,
                        place,
                        &Outline::around(point, KIOSK),
                        false,
                    )
                }
            }
        }
        open.into_iter().for_each(|(_, place, outline)| {
            _ = self.settle(&mut site, projection, place, &outline, true)
        });
    }

    /// Gives its position among the plots.
    fn settle(
        &mut self,
        site: &mut Site,
        projection: &Projection,
        place: Place<'t>,
        outline: &Outline,
        is_open: bool,
    ) -> Option<usize> {
        let reach = projection.extent.grown(10 * MARGIN as i64);
        let is_on_the_map =
            outline.bounds().overlaps(projection.extent) && reach.union(outline.bounds()) == reach;
        let Some(area) = is_on_the_map.then(|| site.claim(outline, is_open)).flatten() else {
            self.leave_out(if is_on_the_map {
                "places with no room for 3 by 3 metres beside the streets and the others"
            } else {
                "places that lie off the map, or reach far beyond it"
            });
            return None;
        };
        self.plots.push(Plot { place, area, rooms: Vec::new() });
        Some(self.plots.len() - 1)
    }
}
