//! The streets and paths of an extract, as one piece.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::fitting::Outline;
use super::joining::{Link, needed_links};
use super::osm::{Extract, Feature};
use super::projection::Projection;
use crate::base::{Point, pieces};

const STREETS: &str =
    "trunk primary secondary tertiary unclassified residential living_street pedestrian road";
const PATHS: &str =
    "footway path steps service cycleway track bridleway corridor platform elevator";
const NOT_THERE: &str = "construction proposed planned abandoned razed";
/// A square's ways in are joined straight across it, up to this many. The rest go round its edge.
const MAX_WAYS_IN: usize = 48;
/// In millimetres: how far outside a square a point may be, and still be on its edge.
const ON_THE_EDGE: f64 = 500.0;

pub struct Road {
    pub points: Vec<Point>,
    pub is_path: bool,
    pub name: Option<String>,
}

impl Road {
    pub fn stretches(&self) -> impl Iterator<Item = [Point; 2]> {
        self.points.windows(2).map(|ends| [ends[0], ends[1]])
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Street,
    Path,
    /// The street itself stands for it, so it is kept only where it joins others.
    Pavement,
    Square,
    Closed,
}

fn role(feature: &Feature) -> Option<Role> {
    let is_among =
        |list: &str, word: Option<&str>| list.split(' ').any(|listed| Some(listed) == word);
    let sort = feature.tag("highway").map(|highway| highway.trim_end_matches("_link"));
    let foot = feature.tag("foot");
    let is_barred = is_among("no private", foot.or(feature.tag("access")));
    let is_area = feature.tag("area") == Some("yes") || feature.tag("type") == Some("multipolygon");
    let is_square = feature.tag("place") == Some("square")
        || feature.tag("amenity") == Some("marketplace")
        || is_among("pedestrian footway", feature.tag("area:highway"));
    if sort.is_none() || feature.sort == 'n' || (feature.sort == 'r' && !is_area) {
        return (is_square && !is_barred && feature.sort != 'n').then_some(Role::Square);
    }
    // Walkers may be barred from the roadway, as on many bridges, and have a pavement beside it.
    let has_pavement = !is_among("no private", feature.tag("access"))
        && feature.tags.iter().any(|(key, value)| {
            is_among("sidewalk sidewalk:both sidewalk:left sidewalk:right", Some(key))
                && is_among("yes both left right separate", Some(value))
        });
    let is_invited = is_among("yes designated permissive destination official", foot);
    let is_usual = is_among(STREETS, sort) || is_among(PATHS, sort);
    Some(match feature.tag("footway") {
        _ if is_among(NOT_THERE, sort) => Role::Closed,
        _ if !(has_pavement || is_invited || (is_usual && !is_barred)) => Role::Closed,
        _ if is_area => Role::Square,
        Some("sidewalk" | "crossing" | "traffic_island") => Role::Pavement,
        _ if is_among(PATHS, sort) => Role::Path,
        _ => Role::Street,
    })
}

#[derive(Clone, Copy)]
struct Stretch<'e> {
    ends: [Point; 2],
    way: &'e Feature,
    role: Role,
}

#[derive(Default)]
pub struct Roads {
    pub roads: Vec<Road>,
    /// What is left out, once for each way or piece.
    pub left_out: Vec<&'static str>,
    /// The nodes beyond the edge of the map by which two parts of it would be joined.
    pub wanted_nodes: Vec<i64>,
}

/// Everything that can be walked, before it is known what is needed.
#[derive(Default)]
struct Sketch<'e> {
    streets: Vec<Stretch<'e>>,
    /// Each with its nodes, if it is off the map.
    links: Vec<(Stretch<'e>, Option<[i64; 2]>)>,
    left_out: Vec<&'static str>,
}

impl<'e> Sketch<'e> {
    fn add_way(
        &mut self,
        way: &'e Feature,
        role: Role,
        projection: &Projection,
        looks_beyond: bool,
    ) {
        let (earlier, mut is_clipped) = (self.streets.len(), false);
        for nodes in way.parts.windows(2) {
            let Some((&from, &to)) =
                projection.points.get(&nodes[0]).zip(projection.points.get(&nodes[1]))
            else {
                is_clipped = true;
                continue;
            };
            let stretch =
                |ends: [Point; 2]| (ends[0] != ends[1]).then_some(Stretch { ends, way, role });
            let on_the_map = projection.clip([from, to]);
            match role {
                Role::Pavement => {
                    self.links.extend(on_the_map.and_then(stretch).map(|link| (link, None)))
                }
                _ => self.streets.extend(on_the_map.and_then(stretch)),
            }
            if looks_beyond && projection.is_near(from) && projection.is_near(to) {
                let [first, last] = on_the_map.unwrap_or([to, to]);
                let beyond = [[from, first], [last, to]].into_iter().filter_map(stretch);
                self.links.extend(beyond.map(|link| (link, Some([nodes[0], nodes[1]]))));
            }
        }
        if role != Role::Pavement {
            self.left_out
                .extend(is_clipped.then_some("ends of ways, where the extract has clipped them"));
            self.left_out.extend(
                (self.streets.len() == earlier).then_some("ways beyond the edge of the map"),
            );
        }
    }

    /// A square can be walked round, and crossed between any two ways that come into it.
    fn add_squares(&mut self, squares: &[(&'e Feature, Outline)], projection: &Projection) {
        let mut degrees: BTreeMap<Point, usize> = BTreeMap::new();
        let links = self.links.iter().filter(|(_, beyond)| beyond.is_none()).map(|(link, _)| link);
        for end in self.streets.iter().chain(links).flat_map(|stretch| stretch.ends) {
            *degrees.entry(end).or_default() += 1;
        }
        for &(way, ref outline) in squares {
            let bounds = outline.bounds().grown(ON_THE_EDGE as i64);
            let is_on_it =
                |point| outline.contains(point) || outline.distance(point) <= ON_THE_EDGE;
            let corners: BTreeSet<Point> = outline.0.iter().flatten().copied().collect();
            let near = degrees
                .range(bounds.min..=bounds.max)
                .filter(|(point, _)| bounds.nearest(**point) == **point);
            let ways_in = near.filter(|&(point, &degree)| {
                corners.contains(point) || (degree == 1 && is_on_it(*point))
            });
            let ways_in: Vec<Point> = ways_in.map(|(&point, _)| point).take(MAX_WAYS_IN).collect();
            let pairs = ways_in
                .iter()
                .enumerate()
                .flat_map(|(index, &to)| ways_in[..index].iter().map(move |&from| [from, to]));
            let across =
                pairs.filter(|[from, to]| (1..8).all(|step| is_on_it(from.towards(*to, step, 8))));
            let lines = across
                .chain(outline.0.iter().copied())
                .filter(|&ends| ends[0] != ends[1] && projection.clip(ends) == Some(ends));
            self.links.extend(lines.map(|ends| (Stretch { ends, way, role: Role::Square }, None)));
        }
    }
}

impl Roads {
    /// With `looks_beyond`, it also finds the `wanted_nodes`.
    pub fn new(extract: &Extract, projection: &Projection, looks_beyond: bool) -> Self {
        let ways: FxHashMap<i64, &Feature> = extract.ways().map(|way| (way.id, way)).collect();
        let (mut sketch, mut squares, mut spare) = (Sketch::default(), Vec::new(), BTreeSet::new());
        for feature in &extract.features {
            let role = role(feature);
            match role {
                None => {}
                Some(Role::Closed) => sketch.left_out.push("ways that are not open to walkers"),
                Some(Role::Square) => squares
                    .extend(projection.outline(feature, &ways).map(|outline| (feature, outline))),
                Some(role) => sketch.add_way(feature, role, projection, looks_beyond),
            }
            if matches!(role, Some(Role::Pavement | Role::Square)) && feature.has("highway") {
                spare.insert((feature.sort, feature.id));
            }
        }
        sketch.add_squares(&squares, projection);
        let Sketch { mut streets, links, left_out } = sketch;
        let mut all = Self { left_out, ..Self::default() };
        let ends = |stretches: &[Stretch]| -> Vec<_> {
            stretches.iter().map(|stretch| stretch.ends).collect()
        };
        let choices = links
            .iter()
            .map(|(link, beyond)| Link { ends: link.ends, is_off_the_map: beyond.is_some() });
        for index in needed_links(&ends(&streets), &choices.collect::<Vec<_>>()) {
            match links[index] {
                (_, Some(nodes)) => all.wanted_nodes.extend(nodes),
                (link, None) => {
                    spare.remove(&(link.way.sort, link.way.id));
                    streets.push(link);
                }
            }
        }
        let spare = spare
            .iter()
            .map(|_| "pavements, crossings and paved areas, for which the street itself stands");
        let mut pieces = pieces(&ends(&streets)).into_iter();
        let mut largest = pieces.next().unwrap_or_default();
        all.left_out.extend(
            spare.chain(pieces.map(|_| "pieces of street or path that are not joined to the rest")),
        );
        largest.sort_unstable();
        let mut last = None;
        for Stretch { ends: [from, to], way, role } in
            largest.into_iter().map(|index| streets[index])
        {
            match all.roads.last_mut().filter(|_| last == Some((way.id, from))) {
                Some(road) => road.points.push(to),
                None => {
                    let name = way.tag("name").map(str::to_owned);
                    all.roads.push(Road {
                        points: vec![from, to],
                        is_path: role != Role::Street,
                        name,
                    });
                }
            }
            last = Some((way.id, to));
        }
        all
    }
}
