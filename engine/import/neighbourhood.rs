//! Makes streets and places of an extract, and counts whatever it cannot use.

use std::collections::BTreeMap;

use super::fitting::{Outline, Site};
use super::osm::{Extract, Feature};
use super::projection::Projection;
use super::roads::{Road, Roads};
use super::table::{Row, Table};
use crate::base::{Point, Problem, Rect};

/// In millimetres: how far from a building a shop's point may lie and still be in it, and the size
/// of one that is in none.
const NEAR: f64 = 3_000.0;
const KIOSK: i32 = 10_000;

pub struct Place<'t> {
    /// As OpenStreetMap has it: `w123` is way 123.
    pub id: String,
    pub name: Option<String>,
    pub row: &'t Row,
    /// As the map has them, if the place has a sign.
    pub hours: Option<&'t str>,
}

pub struct Plot<'t> {
    pub place: Place<'t>,
    pub area: Rect,
    /// The shops and the like inside it.
    pub rooms: Vec<Place<'t>>,
}

/// What has become of a row of the table.
#[derive(Clone, Copy, PartialEq)]
pub enum RowUse {
    FitsNothing,
    /// Wherever it fits, another row wins, such as the one at this position.
    LosesTo(usize),
    Wins,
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
    /// By row.
    pub row_uses: Vec<RowUse>,
}

fn place<'t>(feature: &'t Feature, row: &'t Row) -> Place<'t> {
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
        hours: feature.tag("opening_hours").filter(|_| !row.signs.is_empty()),
    }
}

impl<'t> Neighbourhood<'t> {
    pub fn new(extract: &'t Extract, table: &'t Table) -> Result<Self, Problem> {
        let mut projection = Projection::new(extract, &[])?;
        let mut roads = Roads::new(extract, &projection, true);
        if !roads.wanted_nodes.is_empty() {
            projection = Projection::new(extract, &roads.wanted_nodes)?;
            roads = Roads::new(extract, &projection, false);
        }
        let mut neighbourhood =
            Self { turn: projection.turn, roads: roads.roads, ..Self::default() };
        roads.left_out.into_iter().for_each(|what| neighbourhood.leave_out(what));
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

    fn choose_row(&mut self, table: &'t Table, feature: &Feature) -> Option<&'t Row> {
        let fitting = table.fitting(feature);
        let (&winner, losers) = fitting.split_first()?;
        self.row_uses[winner] = RowUse::Wins;
        for &loser in losers {
            if self.row_uses[loser] == RowUse::FitsNothing {
                self.row_uses[loser] = RowUse::LosesTo(winner);
            }
        }
        Some(&table.rows[winner])
    }

    fn candidates(
        &mut self,
        extract: &'t Extract,
        table: &'t Table,
        projection: &Projection,
    ) -> Candidates<'t> {
        let ways = extract.ways().map(|way| (way.id, way)).collect();
        let mut all = Candidates::default();
        self.row_uses = vec![RowUse::FitsNothing; table.rows.len()];
        let features = extract
            .features
            .iter()
            .filter(|feature| feature.sort != 'r' || feature.tag("type") == Some("multipolygon"));
        for feature in features {
            let Some(row) = self.choose_row(table, feature) else {
                let tag = ["amenity", "shop", "building"]
                    .into_iter()
                    .find_map(|key| Some(format!("{key}={}", feature.tag(key)?)));
                tag.into_iter().for_each(|tag| *self.unlisted.entry(tag).or_default() += 1);
                continue;
            };
            match (feature.sort, projection.outline(feature, &ways)) {
                _ if row.kind.text.is_empty() => {
                    self.leave_out("things that the table gives no kind")
                }
                ('n', _) | (_, None) if let Some(point) = projection.middle(feature) => {
                    all.points.push((place(feature, row), point))
                }
                (_, Some(outline)) if feature.has("building") => {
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
