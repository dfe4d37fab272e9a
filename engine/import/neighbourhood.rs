//! Makes streets and places of an extract, and counts whatever it cannot use.

use std::collections::{BTreeMap, BTreeSet};

use super::fitting::{Outline, Site};
use super::osm::{Extract, Feature};
use super::projection::Projection;
use super::table::{Row, Table};
use crate::base::{Point, Problem, Rect, pieces};

/// In millimetres: how far from a building a shop's point may lie and still be in it, and the size
/// of one that is in none.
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

/// The features that the table gives a kind, in the order in which they get their ground.
#[derive(Default)]
struct Candidates<'t> {
    buildings: Vec<(Place<'t>, Outline)>,
    points: Vec<(Place<'t>, Point)>,
    open: Vec<(Place<'t>, Outline)>,
}

#[derive(Default)]
pub struct Neighbourhood<'t> {
    pub roads: Vec<Road>,
    pub plots: Vec<Plot<'t>>,
    /// How far north has been turned, in degrees clockwise.
    pub turn: f64,
    pub left_out: BTreeMap<&'static str, usize>,
    pub unlisted: BTreeMap<String, usize>,
}

fn place<'t>(feature: &Feature, row: &'t Row) -> Place<'t> {
    let address = feature
        .tag("addr:street")
        .zip(feature.tag("addr:housenumber"))
        .map(|(street, number)| format!("{street} {number}"));
    let id = format!("{}{}", feature.sort, feature.id).replace('-', "new");
    Place {
        id,
        name: feature
            .tag("name")
            .map(str::to_owned)
            .or(address)
            .filter(|name| !name.trim().is_empty()),
        row,
    }
}

impl<'t> Neighbourhood<'t> {
    pub fn new(extract: &Extract, table: &'t Table) -> Result<Self, Problem> {
        let projection = Projection::new(extract)?;
        let mut neighbourhood = Self { turn: projection.turn, ..Self::default() };
        neighbourhood.lay_roads(extract, &projection);
        if neighbourhood.roads.is_empty() {
            return Err(Problem::unplaced(
                "this map has no street to walk on",
                "export an area with streets, and with the nodes of its ways",
            ));
        }
        let candidates = neighbourhood.candidates(extract, table, &projection);
        neighbourhood.fit_places(candidates, &projection);
        Ok(neighbourhood)
    }

    fn leave_out(&mut self, what: &'static str) {
        *self.left_out.entry(what).or_default() += 1;
    }

    fn lay_roads(&mut self, extract: &Extract, projection: &Projection) {
        let (mut stretches, mut owners) = (Vec::new(), Vec::new());
        for way in extract.features.iter().filter(|feature| feature.sort == 'w') {
            let Some(sort) = way.tag("highway").map(|highway| highway.trim_end_matches("_link"))
            else {
                continue;
            };
            let (is_path, is_street) = (
                PATHS.split(' ').any(|path| path == sort),
                STREETS.split(' ').any(|street| street == sort),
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
                let ends = way.parts.windows(2).map(|nodes| {
                    projection.points.get(&nodes[0]).zip(projection.points.get(&nodes[1]))
                });
                if ends.clone().any(|ends| ends.is_none()) {
                    self.leave_out("ends of ways, where the extract has clipped them");
                }
                let earlier = stretches.len();
                stretches.extend(
                    ends.flatten()
                        .filter_map(|(&from, &to)| projection.clip([from, to]))
                        .filter(|ends| ends[0] != ends[1]),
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
                Some(road) => road.points.push(to),
                None => {
                    let name = way.tag("name").map(str::to_owned);
                    self.roads.push(Road { points: vec![from, to], is_path, name });
                }
            }
            last = Some((way.id, to));
        }
    }

    fn candidates(
        &mut self,
        extract: &Extract,
        table: &'t Table,
        projection: &Projection,
    ) -> Candidates<'t> {
        let ways = extract
            .features
            .iter()
            .filter(|feature| feature.sort == 'w')
            .map(|way| (way.id, way))
            .collect();
        let (mut all, mut seen) = (Candidates::default(), BTreeSet::new());
        let features = extract
            .features
            .iter()
            .filter(|feature| feature.sort != 'r' || feature.tag("type") == Some("multipolygon"));
        for feature in features.filter(|feature| seen.insert((feature.sort, feature.id))) {
            let Some(row) = table.row(feature) else {
                let tag = ["amenity", "shop", "building"]
                    .into_iter()
                    .find_map(|key| Some(format!("{key}={}", feature.tag(key)?)));
                tag.into_iter().for_each(|tag| *self.unlisted.entry(tag).or_default() += 1);
                continue;
            };
            match (feature.sort, projection.outline(feature, &ways)) {
                _ if row.kind.is_empty() => self.leave_out("things that the table gives no kind"),
                ('n', _) => all.points.push((place(feature, row), projection.points[&feature.id])),
                (_, Some(outline)) if feature.tag("building").is_some() => {
                    all.buildings.push((place(feature, row), outline))
                }
                (_, Some(outline)) => all.open.push((place(feature, row), outline)),
                _ => {
                    self.leave_out("outlines that the extract has clipped, or that are not closed")
                }
            }
        }
        all
    }

    fn fit_places(&mut self, candidates: Candidates<'t>, projection: &Projection) {
        let roads = self
            .roads
            .iter()
            .flat_map(|road| road.stretches().map(|stretch| (stretch, road.is_path)));
        let (mut site, mut buildings) = (Site::new(roads), Vec::new());
        for (place, outline) in candidates.buildings {
            if let Some(plot) = self.add_plot(&mut site, projection, place, &outline, false) {
                buildings.push((plot, outline.bounds().grown(NEAR as i64), outline));
            }
        }
        for (place, point) in candidates.points {
            let near = buildings.iter().filter(|(_, reach, _)| reach.nearest(point) == point);
            let gaps = near.map(|(plot, _, outline)| {
                (if outline.contains(point) { 0.0 } else { outline.distance(point) }, *plot)
            });
            match gaps.filter(|&(gap, _)| gap <= NEAR).min_by(|(a, _), (b, _)| a.total_cmp(b)) {
                Some((_, plot)) => self.plots[plot].rooms.push(place),
                None => {
                    let kiosk = Outline::around(point, KIOSK);
                    self.add_plot(&mut site, projection, place, &kiosk, false);
                }
            }
        }
        for (place, outline) in candidates.open {
            self.add_plot(&mut site, projection, place, &outline, true);
        }
    }

    /// Gives its position among the plots.
    fn add_plot(
        &mut self,
        site: &mut Site,
        projection: &Projection,
        place: Place<'t>,
        outline: &Outline,
        is_open: bool,
    ) -> Option<usize> {
        if !projection.covers(outline) {
            self.leave_out("places that lie off the map, or reach far beyond it");
            return None;
        }
        let Some(area) = site.claim(outline, is_open) else {
            self.leave_out(
                "places with no room for 3 by 3 metres beside the streets and the others",
            );
            return None;
        };
        self.plots.push(Plot { place, area, rooms: Vec::new() });
        Some(self.plots.len() - 1)
    }
}
