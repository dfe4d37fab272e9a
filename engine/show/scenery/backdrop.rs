//! Houses and trees that are no part of the run. They fill the ground that nobody walks on, so that
//! the streets near the scene's own places are lined.

use glam::{Vec2, Vec3};
use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, RTree};

use super::palette::Style;
use super::{Place, STREET_WIDTH};
use crate::api::{Map, PlotKind, Simulation};
use crate::show::buildings::{Area, Building};
use crate::show::{on_ground, pseudo_random};

const MOST_HOUSES: usize = 6_000;
const MOST_TREES: f32 = 9_000.0;
/// All in metres. Houses thin out between these two distances from the nearest place.
const BUILT_UP: [f32; 2] = [55.0, 95.0];
const PAVEMENT: f32 = 2.2;
const LANE_SETBACK: f32 = 3.6;
const AROUND_A_PLACE: f32 = 2.6;
/// Back lanes cross large blocks about this far apart, up to this far from a place.
const LANE_SPACING: f32 = 28.0;
const BACK_LANE_REACH: f32 = 44.0;
const SHORTEST_LANE: f32 = 14.0;
/// No more street than this is looked along.
const LONGEST_SEARCH: f32 = 200_000.0;

fn flat(point: Vec3) -> [f32; 2] {
    [point.x, point.z]
}

/// The ground that is spoken for.
pub struct Claims {
    plots: RTree<Rectangle<[f32; 2]>>,
    walks: RTree<Line<[f32; 2]>>,
    streets: RTree<Line<[f32; 2]>>,
}

impl Claims {
    pub fn new(map: &Map, places: &[Place], walks: &[[Vec3; 2]]) -> Self {
        let plots =
            places.iter().filter(|place| matches!(place.kind, PlotKind::Building | PlotKind::Open));
        let plot = |place: &Place| {
            Rectangle::from_corners(
                flat(place.area[0] - AROUND_A_PLACE),
                flat(place.area[1] + AROUND_A_PLACE),
            )
        };
        let line = |[from, to]: [Vec3; 2]| Line::new(flat(from), flat(to));
        Self {
            plots: RTree::bulk_load(plots.map(plot).collect()),
            walks: RTree::bulk_load(walks.iter().copied().map(line).collect()),
            streets: RTree::bulk_load(
                map.streets.iter().map(|ends| line(ends.map(on_ground))).collect(),
            ),
        }
    }

    pub fn is_on_a_street(&self, point: Vec3) -> bool {
        self.streets.locate_within_distance(flat(point), 0.01).next().is_some()
    }

    pub fn is_free(&self, [least, most]: Area) -> bool {
        let around = |by: f32| AABB::from_corners(flat(least - by), flat(most + by));
        let is_near = |lines: &RTree<Line<[f32; 2]>>, by: f32| {
            let (middle, half) =
                (Vec2::from(flat(least.midpoint(most))), Vec2::from(flat(most - least)) / 2.0 + by);
            // The box round a slanting line takes in much that the line does not.
            lines.locate_in_envelope_intersecting(around(by)).any(|line| {
                let across =
                    (Vec2::from(line.to) - Vec2::from(line.from)).normalize_or_zero().perp();
                across.dot(middle - Vec2::from(line.from)).abs() <= across.abs().dot(half)
            })
        };
        self.plots.locate_in_envelope_intersecting(around(0.0)).next().is_none()
            && !is_near(&self.walks, LANE_SETBACK - 0.6)
            && !is_near(&self.streets, STREET_WIDTH / 2.0 + PAVEMENT - 0.3)
    }
}

/// Lanes that nobody walks, from west to east through the blocks that have room for them.
pub fn back_lanes(map: &Map, claims: &mut Claims) -> Vec<[Vec3; 2]> {
    let mut streets: Vec<[Vec3; 2]> = map.streets.iter().map(|ends| ends.map(on_ground)).collect();
    streets.retain(|[from, to]| from.z == to.z && from.x < to.x);
    streets.sort_by(|a, b| a[0].z.total_cmp(&b[0].z));
    let (mut lanes, mut searched) = (Vec::<[Vec3; 2]>::new(), 0.0);
    for pair in streets.windows(2) {
        let ([from, to], depth) = (pair[0], pair[1][0].z - pair[0][0].z);
        let (rows, step) = ((depth / LANE_SPACING) as usize, Vec3::X * 4.0);
        for (row, piece) in (1..rows)
            .flat_map(|row| (0..((to.x - from.x) / step.x) as usize).map(move |piece| (row, piece)))
        {
            let start = from + Vec3::Z * depth * row as f32 / rows as f32 + step * piece as f32;
            let distance =
                claims.plots.nearest_neighbor_iter_with_distance_2(flat(start + step / 2.0)).next();
            match (distance.map(|(_, squared)| squared.sqrt()), lanes.last_mut()) {
                (None | Some(..1.0 | BACK_LANE_REACH..), _) => {}
                (_, Some([_, end])) if end.distance(start) < 0.1 => *end = start + step,
                _ => lanes.push([start, start + step]),
            }
            searched += step.x;
            if searched > LONGEST_SEARCH {
                return Vec::new();
            }
        }
    }
    lanes.retain(|[from, to]| from.distance(*to) > SHORTEST_LANE);
    lanes.iter().for_each(|&[from, to]| claims.walks.insert(Line::new(flat(from), flat(to))));
    lanes
}

/// Each takes its style from the nearest real building.
pub fn houses(
    simulation: &Simulation,
    map: &Map,
    places: &[Place],
    lanes: &[[Vec3; 2]],
    claims: &mut Claims,
) -> Vec<Building> {
    let pin = |place: &Place| {
        GeomWithData::new(
            Rectangle::from_corners(flat(place.area[0]), flat(place.area[1])),
            place.id,
        )
    };
    let of_kinds = |kinds: &[PlotKind]| {
        RTree::bulk_load(
            places.iter().filter(|place| kinds.contains(&place.kind)).map(pin).collect(),
        )
    };
    let (real, models) =
        (of_kinds(&[PlotKind::Building, PlotKind::Open]), of_kinds(&[PlotKind::Building]));
    let streets =
        map.streets.iter().map(|ends| (ends.map(on_ground), STREET_WIDTH / 2.0 + PAVEMENT));
    let lanes = lanes
        .iter()
        .filter(|[from, to]| from.distance(*to) > SHORTEST_LANE)
        .map(|&ends| (ends, LANE_SETBACK));
    let (mut houses, mut searched) = (Vec::new(), 0.0);
    for ([from, to], setback) in
        streets.chain(lanes).filter(|([from, to], _)| from.x == to.x || from.z == to.z)
    {
        let along = (to - from).normalize_or_zero();
        for out in [1.0, -1.0].map(|side| along.cross(Vec3::Y) * side) {
            let mut gone = 0.0;
            while gone < from.distance(to) - 6.0
                && houses.len() < MOST_HOUSES
                && searched < LONGEST_SEARCH
            {
                let corner = from + along * gone + out * setback;
                let chance = |purpose| pseudo_random([corner.x as i32, corner.z as i32, purpose]);
                let (width, depth) = (6.5 + 4.0 * chance(1), 7.0 + 2.5 * chance(2));
                let [near, far] =
                    [corner + out * 0.7 * chance(3), corner + along * width + out * depth];
                let (area, middle) = ([near.min(far), near.max(far)], near.midpoint(far));
                let distance = real
                    .nearest_neighbor_iter_with_distance_2(flat(middle))
                    .next()
                    .map_or(f32::MAX, |(_, squared)| squared.sqrt());
                let is_wanted = (BUILT_UP[1] - distance) / (BUILT_UP[1] - BUILT_UP[0]) > chance(4);
                let is_built = is_wanted && claims.is_free(area);
                let step = match (is_wanted, is_built) {
                    (true, false) => 1.5,
                    _ => width + 0.25 + if chance(5) < 0.2 { 3.5 } else { 0.0 },
                };
                (gone, searched) = (gone + step, searched + step);
                let model =
                    models.nearest_neighbor(flat(middle)).or(real.nearest_neighbor(flat(middle)));
                let Some(model) = model.filter(|_| is_built) else { continue };
                claims.plots.insert(Rectangle::from_corners(flat(area[0]), flat(area[1])));
                houses.push(Building {
                    id: None,
                    area,
                    rooms: Vec::new(),
                    openings: vec![(near + along * width * (0.3 + 0.4 * chance(6).round()), false)],
                    awning: None,
                    style: Style::of(simulation, model.data, houses.len() as u64 + 1, middle),
                });
            }
        }
    }
    houses
}

/// Trees come in copses, in and around the town.
pub fn trees(extent: Vec2, claims: &Claims) -> Vec<Vec3> {
    let woods = extent + 160.0;
    let spot = |index| {
        on_ground(
            (Vec2::new(pseudo_random([index, 1, 0]), pseudo_random([index, 2, 0])) * woods - 80.0)
                .into(),
        )
    };
    let grows = |&(index, spot): &(i32, Vec3)| {
        let density =
            pseudo_random([(spot.x / 45.0) as i32, (spot.z / 45.0) as i32, 0]).powi(2) + 0.25;
        density > pseudo_random([index, 3, 0]) && claims.is_free([spot - 2.2, spot + 2.2])
    };
    let count = (woods.element_product() / 110.0).min(2.0 * MOST_TREES) as i32;
    (0..count).map(|index| (index, spot(index))).filter(grows).map(|(_, spot)| spot).collect()
}
