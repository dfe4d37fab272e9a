//! All that stands still: the ground, streets, trees and buildings, in chunks that can be culled.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};
use rstar::primitives::{GeomWithData, Line, Rectangle};
use rstar::{AABB, RTree};

use super::buildings::{Area, Building, covers};
use super::mesh::Shapes;
use super::{on_ground, scatter};
use crate::api::{Form, Id, Map, Plot, PlotKind, Simulation, palette};

const CHUNK: f32 = 160.0;
const STREET: f32 = 6.0;
const MOST_TREES: f32 = 12_000.0;
const MOST_LAMPS: f32 = 4_000.0;

pub type ChunkKey = [i32; 2];

/// A place as the viewer labels and picks it.
pub struct Place {
    pub id: Id,
    pub name: String,
    pub area: Area,
    pub kind: PlotKind,
}

pub struct Scenery {
    /// The corner of the map opposite the origin.
    pub extent: Vec2,
    pub places: Vec<Place>,
    pub buildings: Vec<Building>,
    pub map: Map,
}

pub fn chunk(point: Vec3) -> ChunkKey {
    [point.x, point.z].map(|own| (own / CHUNK).floor() as i32)
}

fn area(plot: &Plot) -> Area {
    [on_ground([plot.min[0], plot.max[1]]), on_ground([plot.max[0], plot.min[1]])]
}

fn tree(shapes: &mut Shapes, foot: Vec3) {
    let chance = |purpose| scatter([foot.x as i32, foot.z as i32, purpose]);
    let (size, shade) = (0.8 + 0.6 * chance(1), (30.0 * chance(2)) as u8);
    shapes.form(Form::Box, foot + Vec3::Y * size, Vec3::new(0.35, 2.2, 0.35) * size, [106, 78, 54]);
    match chance(3) < 0.3 {
        true => shapes.form(
            Form::Cone,
            foot + Vec3::Y * 4.0 * size,
            Vec3::new(3.4, 5.2, 3.4) * size,
            [52, 104 + shade, 72],
        ),
        false => shapes.form(
            Form::Ball,
            foot + Vec3::Y * 3.5 * size,
            Vec3::new(4.2, 3.6, 4.2) * size,
            [80 + shade, 134 + shade / 2, 62],
        ),
    }
}

impl Scenery {
    pub fn new(simulation: &Simulation) -> Self {
        let map = simulation.map();
        let plots = || map.plots.iter().zip(simulation.plotted_places());
        let places: Vec<Place> = plots()
            .map(|(plot, id)| Place {
                id,
                name: plot.name.clone(),
                area: area(plot),
                kind: plot.kind,
            })
            .collect();
        let offers: Vec<&String> = map
            .plots
            .iter()
            .filter_map(|plot| plot.affords.first())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let building = |(plot, id): (&Plot, Id)| {
            let sign = plot
                .affords
                .first()
                .and_then(|offer| offers.binary_search(&offer).ok())
                .map(palette);
            Building { id, area: area(plot), rooms: Vec::new(), openings: Vec::new(), sign }
        };
        let mut buildings: Vec<Building> =
            plots().filter(|own| own.0.kind == PlotKind::Building).map(building).collect();
        let outline = |(index, own): (usize, &Building)| {
            GeomWithData::new(
                Rectangle::from_corners(
                    [own.area[0].x - 0.1, own.area[0].z - 0.1],
                    [own.area[1].x + 0.1, own.area[1].z + 0.1],
                ),
                index,
            )
        };
        let outlines = RTree::bulk_load(buildings.iter().enumerate().map(outline).collect());
        let around = |point: Vec3| outlines.locate_at_point([point.x, point.z]).map(|own| own.data);
        for room in places.iter().filter(|own| own.kind == PlotKind::Room) {
            around(room.area[0].midpoint(room.area[1]))
                .into_iter()
                .for_each(|own| buildings[own].rooms.push((room.id, room.area)));
        }
        for opening in &map.openings {
            for end in opening
                .ends
                .iter()
                .take(1 + usize::from(opening.ends[0] != opening.ends[1]))
                .map(|&own| on_ground(own))
            {
                around(end)
                    .into_iter()
                    .for_each(|own| buildings[own].openings.push((end, opening.is_window)));
            }
        }
        let extent = map
            .streets
            .iter()
            .chain(&map.paths)
            .flatten()
            .fold(Vec2::ONE, |extent, &end| extent.max(end.into()));
        Self { extent, places, buildings, map }
    }

    /// For each chunk, what is solid and what is lit at night. Lids are not among it.
    pub fn build(&self) -> Vec<[Shapes; 2]> {
        let (mut chunks, mut ground) =
            (BTreeMap::<ChunkKey, [Shapes; 2]>::new(), Shapes::default());
        let (far, margin) = (
            on_ground(self.extent.into()),
            Vec3::new(1.0, 0.0, -1.0) * (3000.0 + 4.0 * self.extent.max_element()),
        );
        ground.tile((-margin).with_y(-0.09), far + margin, [128, 162, 96]);
        self.meadows(&mut ground);
        for [from, to] in self.map.streets.iter().map(|ends| ends.map(on_ground)) {
            ground.strip(from.with_y(-0.05), to.with_y(-0.05), STREET + 2.0, [206, 198, 180]);
            ground.strip(from.with_y(-0.02), to.with_y(-0.02), STREET, [164, 158, 150]);
        }
        for [from, to] in self.map.paths.iter().map(|ends| ends.map(on_ground)) {
            ground.strip(from.with_y(-0.055), to.with_y(-0.055), 2.2, [200, 190, 168]);
        }
        let streets = RTree::bulk_load(
            self.map
                .streets
                .iter()
                .chain(&self.map.paths)
                .map(|&[from, to]| Line::new(from, to))
                .collect(),
        );
        let kerb = |point: Vec3| {
            streets
                .nearest_neighbor([point.x, -point.z])
                .map_or(point, |own| on_ground(own.nearest_point(&[point.x, -point.z])))
        };
        let is_grid = self.map.paths.is_empty()
            && self.map.streets.iter().all(|[a, b]| a[0] == b[0] || a[1] == b[1]);
        let mut taken = Vec::new();
        for place in
            self.places.iter().filter(|own| matches!(own.kind, PlotKind::Building | PlotKind::Open))
        {
            let ([least, most], [shapes, _]) =
                (place.area, chunks.entry(chunk(place.area[0])).or_default());
            taken.push(Rectangle::from_corners([least.x, least.z], [most.x, most.z]));
            let is_park = (most - least).x * (most - least).z > 1000.0;
            if place.kind == PlotKind::Open {
                shapes.tile(
                    least.with_y(-0.04) - Vec3::new(0.4, 0.0, 0.4),
                    most + 0.4,
                    [190, 180, 160],
                );
                shapes.tile(
                    least.with_y(-0.01),
                    most,
                    if is_park { [106, 158, 84] } else { [218, 200, 164] },
                );
                let corners = [
                    least + 2.0,
                    most - 2.0,
                    (least + 2.0).with_x(most.x - 2.0),
                    (most - 2.0).with_x(least.x + 2.0),
                ];
                corners
                    .into_iter()
                    .filter(|_| is_park)
                    .for_each(|own| tree(shapes, own.with_y(0.0)));
            }
        }
        for door in
            self.map.openings.iter().filter(|own| !own.is_window).map(|own| on_ground(own.ends[0]))
        {
            // On a grid, a door's path runs north or south, to the nearest street that runs the other way.
            let nearest = is_grid.then(|| streets.nearest_neighbor_iter([door.x, -door.z]));
            let level = nearest.and_then(|mut all| all.find(|own| own.from[1] == own.to[1]));
            let end = level.map_or(kerb(door), |own| door.with_z(-own.from[1]));
            chunks.entry(chunk(door)).or_default()[0].strip(
                door.with_y(-0.06),
                end.with_y(-0.06),
                2.2,
                [200, 190, 168],
            );
            taken.push(Rectangle::from_corners([door.x, door.z], [end.x, end.z]));
        }
        self.buildings
            .iter()
            .for_each(|own| own.base(&mut chunks.entry(chunk(own.middle())).or_default()[0]));
        let taken = RTree::bulk_load(taken);
        let is_clear = |at: Vec3, by: f32| {
            taken
                .locate_in_envelope_intersecting(AABB::from_corners(
                    [at.x - by, at.z - by],
                    [at.x + by, at.z + by],
                ))
                .next()
                .is_none()
        };
        self.plant(&mut chunks, |spot| is_clear(spot, 8.0) && kerb(spot).distance(spot) > 9.0);
        self.light(&mut chunks, |spot| {
            is_clear(spot, 2.0) && kerb(spot).distance(spot) > STREET / 2.0
        });
        chunks.into_values().chain([[ground, Shapes::default()]]).collect()
    }

    /// Patches of other greens, so that the eye has something to judge distance by.
    fn meadows(&self, ground: &mut Shapes) {
        let reach = self.extent + 300.0;
        for index in 0..(reach.element_product() / 900.0).min(MOST_TREES) as i32 {
            let chance = |purpose| scatter([index, purpose, 7]);
            let (middle, shade) = (
                on_ground((Vec2::new(chance(0), chance(1)) * reach - 150.0).into()),
                (3.0 * chance(2)) as usize,
            );
            let corner = |step: i32| {
                middle.with_y(-0.086 + 0.003 * shade as f32)
                    + glam::Quat::from_rotation_y(step as f32 * 0.9 + 6.0 * chance(3))
                        * Vec3::X
                        * (7.0 + 14.0 * chance(4))
            };
            ground.face(
                &[0, 1, 2, 3, 4, 5, 6].map(corner),
                [[122, 158, 92], [134, 166, 98], [139, 168, 100]][shade],
            );
        }
    }

    fn plant(&self, chunks: &mut BTreeMap<ChunkKey, [Shapes; 2]>, is_free: impl Fn(Vec3) -> bool) {
        let woods = self.extent + 80.0;
        for index in 0..(woods.element_product() / 110.0).min(MOST_TREES) as i32 {
            let spot = on_ground(
                (Vec2::new(scatter([index, 1, 0]), scatter([index, 2, 0])) * woods - 40.0).into(),
            );
            // Trees come in copses.
            if is_free(spot)
                && scatter([(spot.x / 45.0) as i32, (spot.z / 45.0) as i32, 0]).powi(2) + 0.12
                    > scatter([index, 3, 0])
            {
                tree(&mut chunks.entry(chunk(spot)).or_default()[0], spot);
            }
        }
    }

    fn light(&self, chunks: &mut BTreeMap<ChunkKey, [Shapes; 2]>, is_free: impl Fn(Vec3) -> bool) {
        let streets = || self.map.streets.iter().map(|ends| ends.map(on_ground));
        let spacing =
            (streets().map(|[from, to]| from.distance(to)).sum::<f32>() / MOST_LAMPS).max(40.0);
        for [from, to] in streets() {
            let along = (to - from).normalize_or_zero();
            let spots = (0..(from.distance(to) / spacing) as usize).map(|index| {
                from + along * spacing * (index as f32 + 0.5) + along.cross(Vec3::Y) * 3.7
            });
            for spot in spots.filter(|&own| is_free(own)) {
                let [shapes, glass] = chunks.entry(chunk(spot)).or_default();
                shapes.form(
                    Form::Box,
                    spot + Vec3::Y * 1.7,
                    Vec3::new(0.1, 3.5, 0.1),
                    [56, 60, 66],
                );
                glass.form(Form::Box, spot + Vec3::Y * 3.6, Vec3::splat(0.36), [255; 3]);
            }
        }
    }

    /// The smallest place over a point of the ground.
    pub fn place_at(&self, point: Vec3) -> Option<&Place> {
        let size = |own: &&Place| (own.area[1] - own.area[0]).length();
        self.places
            .iter()
            .filter(|own| covers(own.area, point, 0.0))
            .min_by(|a, b| size(a).total_cmp(&size(b)))
    }
}
