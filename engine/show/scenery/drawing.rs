//! The ground, streets, floors and lamps as meshes, in chunks that can be culled.

use std::collections::BTreeMap;

use glam::{Quat, Vec2, Vec3};

use super::palette::*;
use super::{ChunkKey, Place, STREET_WIDTH, Scenery, chunk_at};
use crate::api::{Form, PlotKind, blend};
use crate::show::mesh::Shapes;
use crate::show::{on_ground, pseudo_random};

/// In metres.
const LANE_WIDTH: f32 = 3.0;
const PAVING_STONE: f32 = 1.5;
const MOST_STONES_IN_A_ROW: f32 = 60.0;
const GRASS_TILES: u32 = 48;
const MOST_MEADOWS: f32 = 6_000.0;
const MOST_LAMPS: f32 = 2_000.0;
/// The ground is in layers, each this far below the feet. They lie well apart, or from afar one
/// would show through another.
const GRASS_LEVEL: f32 = -0.12;
const YARD_LEVEL: f32 = -0.05;

/// For each chunk, what is solid and what is lit at night.
type Chunks = BTreeMap<ChunkKey, [Shapes; 2]>;

pub fn draw_tree(shapes: &mut Shapes, foot: Vec3) {
    let chance = |purpose| pseudo_random([foot.x as i32, foot.z as i32, purpose]);
    let (size, leaves) = (0.8 + 0.55 * chance(1), LEAVES[(4.0 * chance(2)) as usize]);
    shapes.form(Form::Box, foot + Vec3::Y * size, Vec3::new(0.32, 2.4, 0.32) * size, TIMBER);
    let aside = Quat::from_rotation_y(6.0 * chance(4)) * Vec3::X;
    let crown = match chance(3) < 0.2 {
        true => [
            (Form::Cone, Vec3::Y * 3.2, Vec3::new(3.4, 3.6, 3.4)),
            (Form::Cone, Vec3::Y * 5.0, Vec3::new(2.4, 3.2, 2.4)),
        ],
        false => [
            (Form::Ball, Vec3::Y * 3.9, Vec3::new(3.8, 3.4, 3.8)),
            (Form::Ball, Vec3::Y * 3.0 + aside * 1.2, Vec3::new(2.8, 2.2, 2.8)),
        ],
    };
    for ((form, middle, extent), light) in crown.into_iter().zip([0.0, 0.1]) {
        shapes.form(form, foot + middle * size, extent * size, blend(leaves, PLASTER, light));
    }
}

/// With no colour from the KB, a large place is a lawn. Any that is not green is paved.
fn draw_open_place(shapes: &mut Shapes, place: &Place) {
    let ([least, most], size) = (place.area, place.area[1] - place.area[0]);
    let colour @ [red, green, _] =
        place.floor.unwrap_or(if size.x * size.z > 1000.0 { LAWN } else { PAVEMENT });
    shapes.tile((least - 1.0).with_y(-0.03), most + 1.0, blend(PAVEMENT, KERB, 0.5));
    shapes.tile(least.with_y(-0.015), most, colour);
    if green > red {
        return;
    }
    let counts = (size / PAVING_STONE).round().clamp(Vec3::ONE, Vec3::splat(MOST_STONES_IN_A_ROW));
    for (column, row) in
        (0..counts.x as i32).flat_map(|column| (0..counts.z as i32).map(move |row| (column, row)))
    {
        let corner = least + size / counts * Vec3::new(column as f32, 0.0, row as f32);
        let shade = 0.22 * pseudo_random([corner.x as i32, corner.z as i32, 5]);
        shapes.tile(
            (corner + 0.02).with_y(-0.004),
            corner + size / counts - 0.02,
            blend(colour, KERB, 0.05 + shade),
        );
    }
}

impl Scenery {
    /// For each chunk, what is solid and what is lit at night. It leaves out all that can be cut away.
    pub fn build(&self) -> Vec<[Shapes; 2]> {
        let mut chunks = Chunks::new();
        for place in self.places.iter().filter(|place| place.kind == PlotKind::Open) {
            draw_open_place(&mut chunks.entry(chunk_at(place.area[0])).or_default()[0], place);
        }
        for building in &self.buildings {
            let ([shapes, _], [least, most]) =
                (chunks.entry(chunk_at(building.middle())).or_default(), building.area);
            shapes.tile((least - 1.9).with_y(YARD_LEVEL), most + 1.9, PAVEMENT);
        }
        for &[from, to] in &self.lanes {
            let [shapes, _] = chunks.entry(chunk_at(from)).or_default();
            shapes.strip(from.with_y(YARD_LEVEL), to.with_y(YARD_LEVEL), LANE_WIDTH, PAVEMENT);
        }
        self.draw_lamps(&mut chunks);
        chunks.into_values().chain([[self.ground(), Shapes::default()]]).collect()
    }

    /// The grass, out to the horizon, with the streets and paths on it.
    fn ground(&self) -> Shapes {
        let mut ground = Shapes::default();
        // One vast tile would be drawn too roughly, and would show through the floors above it.
        let edges = |length: f32| {
            let inner = (0..=GRASS_TILES)
                .map(move |tile| (length + 600.0) * tile as f32 / GRASS_TILES as f32 - 300.0);
            let horizon = 3000.0 + 4.0 * self.extent.max_element();
            Vec::from_iter([-horizon].into_iter().chain(inner).chain([length + horizon]))
        };
        for across in edges(self.extent.x).windows(2) {
            for up in edges(self.extent.y).windows(2) {
                let [from, to] = [0, 1].map(|end| on_ground([across[end], up[end]]));
                ground.tile(from.with_y(GRASS_LEVEL), to, GRASS);
            }
        }
        self.draw_meadows(&mut ground);
        for [from, to] in self.map.streets.iter().map(|ends| ends.map(on_ground)) {
            for (level, width, colour) in
                [(YARD_LEVEL, 4.4, PAVEMENT), (-0.035, 0.5, KERB), (-0.02, 0.0, ROAD)]
            {
                ground.strip(from.with_y(level), to.with_y(level), STREET_WIDTH + width, colour);
            }
        }
        ground
    }

    /// Patches of other greens, so that the eye has something to judge distance by.
    fn draw_meadows(&self, ground: &mut Shapes) {
        let reach = self.extent + 300.0;
        for index in 0..(reach.element_product() / 900.0).min(MOST_MEADOWS) as i32 {
            let chance = |purpose| pseudo_random([index, purpose, 7]);
            let middle = on_ground((Vec2::new(chance(0), chance(1)) * reach - 150.0).into());
            let shade = (3.0 * chance(2)) as usize;
            let corner = |step: usize| {
                let turn = Quat::from_rotation_y(step as f32 * 0.52 + 6.0 * chance(3));
                middle.with_y(GRASS_LEVEL + 0.012 * (1 + shade) as f32)
                    + turn * Vec3::X * (7.0 + 14.0 * chance(4))
            };
            ground.face(&std::array::from_fn::<_, 12, _>(corner), MEADOWS[shade]);
        }
    }

    fn draw_lamps(&self, chunks: &mut Chunks) {
        let streets = || self.map.streets.iter().map(|ends| ends.map(on_ground));
        let spacing =
            (streets().map(|[from, to]| from.distance(to)).sum::<f32>() / MOST_LAMPS).max(20.0);
        for [from, to] in streets() {
            let along = (to - from).normalize_or_zero();
            for index in 0..(from.distance(to) / spacing) as usize {
                let side =
                    along.cross(Vec3::Y) * (STREET_WIDTH / 2.0 + 0.6) * [1.0, -1.0][index % 2];
                let spot = from + along * spacing * (index as f32 + 0.37) + side;
                let [shapes, glass] = chunks.entry(chunk_at(spot)).or_default();
                shapes.form(Form::Box, spot + Vec3::Y * 1.5, Vec3::new(0.09, 3.1, 0.09), IRON);
                glass.form(Form::Box, spot + Vec3::Y * 3.2, Vec3::new(0.24, 0.32, 0.24), [255; 3]);
                shapes.form(Form::Cone, spot + Vec3::Y * 3.46, Vec3::new(0.5, 0.22, 0.5), IRON);
            }
        }
    }
}
