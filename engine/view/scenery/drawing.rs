//! The ground, streets, trees and buildings as meshes, in chunks that can be culled.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use rstar::primitives::{Line, Rectangle};
use rstar::{AABB, RTree};

use super::{ChunkKey, Scenery, chunk_at};
use crate::api::{Form, Map, PlotKind};
use crate::view::buildings::Area;
use crate::view::mesh::{Colour, Shapes};
use crate::view::{on_ground, pseudo_random};

/// In metres.
const STREET_WIDTH: f32 = 6.0;
const PATH_WIDTH: f32 = 2.2;
const GRAVEL: Colour = [200, 190, 168];
const MAX_TREES: f32 = 12_000.0;
const MAX_LAMPS: f32 = 4_000.0;

/// For each chunk, what is solid and what is lit at night.
type Chunks = BTreeMap<ChunkKey, [Shapes; 2]>;

/// Finds the nearest street or path.
struct Roads {
    lines: RTree<Line<[f32; 2]>>,
    is_grid: bool,
}

impl Roads {
    fn new(map: &Map) -> Self {
        let lines = map.streets.iter().chain(&map.paths).map(|&[from, to]| Line::new(from, to));
        let is_grid =
            map.paths.is_empty() && map.streets.iter().all(|[a, b]| a[0] == b[0] || a[1] == b[1]);
        Self { lines: RTree::bulk_load(lines.collect()), is_grid }
    }

    fn kerb(&self, point: Vec3) -> Vec3 {
        let flat = [point.x, -point.z];
        self.lines.nearest_neighbor(flat).map_or(point, |road| on_ground(road.nearest_point(&flat)))
    }

    /// Where a door's path ends. On a grid it runs north or south, to a street that runs across.
    fn end_of_path(&self, door: Vec3) -> Vec3 {
        let nearest = self.is_grid.then(|| self.lines.nearest_neighbor_iter([door.x, -door.z]));
        let across = nearest.and_then(|mut roads| roads.find(|road| road.from[1] == road.to[1]));
        across.map_or(self.kerb(door), |road| door.with_z(-road.from[1]))
    }
}

fn draw_tree(shapes: &mut Shapes, foot: Vec3) {
    let chance = |purpose| pseudo_random([foot.x as i32, foot.z as i32, purpose]);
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

/// Draws an open place as a square, or if it is large, as a park with a tree in each corner.
fn draw_open_place(shapes: &mut Shapes, [least, most]: Area) {
    let is_park = (most - least).x * (most - least).z > 1000.0;
    shapes.tile(least.with_y(-0.04) - Vec3::new(0.4, 0.0, 0.4), most + 0.4, [190, 180, 160]);
    shapes.tile(least.with_y(-0.01), most, if is_park { [106, 158, 84] } else { [218, 200, 164] });
    if is_park {
        let (least, most) = (least + 2.0, most - 2.0);
        for corner in [least, most, least.with_x(most.x), most.with_x(least.x)] {
            draw_tree(shapes, corner.with_y(0.0));
        }
    }
}

impl Scenery {
    /// For each chunk, what is solid and what is lit at night. It leaves out the roofs.
    pub fn build(&self) -> Vec<[Shapes; 2]> {
        let (mut chunks, roads) = (Chunks::new(), Roads::new(&self.map));
        // Where no tree or lamp may stand.
        let mut taken = Vec::new();
        for place in self
            .places
            .iter()
            .filter(|place| matches!(place.kind, PlotKind::Building | PlotKind::Open))
        {
            let [least, most] = place.area;
            let [shapes, _] = chunks.entry(chunk_at(least)).or_default();
            taken.push(Rectangle::from_corners([least.x, least.z], [most.x, most.z]));
            if place.kind == PlotKind::Open {
                draw_open_place(shapes, place.area);
            }
        }
        for door in self
            .map
            .openings
            .iter()
            .filter(|opening| !opening.is_window)
            .map(|opening| on_ground(opening.ends[0]))
        {
            let end = roads.end_of_path(door);
            let [shapes, _] = chunks.entry(chunk_at(door)).or_default();
            shapes.strip(door.with_y(-0.06), end.with_y(-0.06), PATH_WIDTH, GRAVEL);
            taken.push(Rectangle::from_corners([door.x, door.z], [end.x, end.z]));
        }
        for building in &self.buildings {
            building.draw_base(&mut chunks.entry(chunk_at(building.middle())).or_default()[0]);
        }
        let taken = RTree::bulk_load(taken);
        let is_clear = |at: Vec3, by: f32| {
            let around = AABB::from_corners([at.x - by, at.z - by], [at.x + by, at.z + by]);
            taken.locate_in_envelope_intersecting(around).next().is_none()
        };
        let from_road = |spot: Vec3| roads.kerb(spot).distance(spot);
        self.draw_trees(&mut chunks, |spot| is_clear(spot, 8.0) && from_road(spot) > 9.0);
        self.draw_lamps(&mut chunks, |spot| {
            is_clear(spot, 2.0) && from_road(spot) > STREET_WIDTH / 2.0
        });
        chunks.into_values().chain([[self.ground(), Shapes::default()]]).collect()
    }

    /// The grass, out to the horizon, with the streets and paths on it.
    fn ground(&self) -> Shapes {
        let mut ground = Shapes::default();
        let margin = Vec3::new(1.0, 0.0, -1.0) * (3000.0 + 4.0 * self.extent.max_element());
        let far = on_ground(self.extent.into());
        ground.tile((-margin).with_y(-0.09), far + margin, [128, 162, 96]);
        self.draw_meadows(&mut ground);
        for [from, to] in self.map.streets.iter().map(|ends| ends.map(on_ground)) {
            ground.strip(from.with_y(-0.05), to.with_y(-0.05), STREET_WIDTH + 2.0, [206, 198, 180]);
            ground.strip(from.with_y(-0.02), to.with_y(-0.02), STREET_WIDTH, [164, 158, 150]);
        }
        for [from, to] in self.map.paths.iter().map(|ends| ends.map(on_ground)) {
            ground.strip(from.with_y(-0.055), to.with_y(-0.055), PATH_WIDTH, GRAVEL);
        }
        ground
    }

    /// Patches of other greens, so that the eye has something to judge distance by.
    fn draw_meadows(&self, ground: &mut Shapes) {
        let reach = self.extent + 300.0;
        for index in 0..(reach.element_product() / 900.0).min(MAX_TREES) as i32 {
            let chance = |purpose| pseudo_random([index, purpose, 7]);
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

    fn draw_trees(&self, chunks: &mut Chunks, is_free: impl Fn(Vec3) -> bool) {
        let woods = self.extent + 80.0;
        for index in 0..(woods.element_product() / 110.0).min(MAX_TREES) as i32 {
            let spot = on_ground(
                (Vec2::new(pseudo_random([index, 1, 0]), pseudo_random([index, 2, 0])) * woods
                    - 40.0)
                    .into(),
            );
            // Trees come in copses.
            if is_free(spot)
                && pseudo_random([(spot.x / 45.0) as i32, (spot.z / 45.0) as i32, 0]).powi(2) + 0.12
                    > pseudo_random([index, 3, 0])
            {
                draw_tree(&mut chunks.entry(chunk_at(spot)).or_default()[0], spot);
            }
        }
    }

    fn draw_lamps(&self, chunks: &mut Chunks, is_free: impl Fn(Vec3) -> bool) {
        let streets = || self.map.streets.iter().map(|ends| ends.map(on_ground));
        let spacing =
            (streets().map(|[from, to]| from.distance(to)).sum::<f32>() / MAX_LAMPS).max(40.0);
        for [from, to] in streets() {
            let along = (to - from).normalize_or_zero();
            let spots = (0..(from.distance(to) / spacing) as usize).map(|index| {
                from + along * spacing * (index as f32 + 0.5) + along.cross(Vec3::Y) * 3.7
            });
            for spot in spots.filter(|&spot| is_free(spot)) {
                let [shapes, glass] = chunks.entry(chunk_at(spot)).or_default();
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
}
