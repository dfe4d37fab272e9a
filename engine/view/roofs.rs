//! Which roofs are lifted: those near what the camera looks at, or all.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};

use super::buildings::{Area, Building, covers};
use super::camera::Camera;
use super::mesh::Shapes;
use super::scenery::{ChunkKey, chunk_at};

/// From further off than this many metres, roofs stay on unless they are asked to lift.
const LIFTING_DISTANCE: f32 = 120.0;
const LIFTS_A_SECOND: f32 = 2.5;

pub struct Roofs {
    pub are_all_lifted: bool,
    /// How far each building's roof is lifted, from 0 to 1.
    lifts: Vec<f32>,
    chunks: BTreeMap<ChunkKey, Vec<usize>>,
    /// The chunks in which a roof has come off or gone back on since they were drawn.
    stale: BTreeSet<ChunkKey>,
    /// The buildings whose roofs are off. It is empty while all are lifted.
    open: Vec<Area>,
}

impl Roofs {
    pub fn new(buildings: &[Building]) -> Self {
        let mut chunks = BTreeMap::<ChunkKey, Vec<usize>>::new();
        buildings.iter().enumerate().for_each(|(index, building)| {
            chunks.entry(chunk_at(building.middle())).or_default().push(index)
        });
        Self {
            are_all_lifted: false,
            lifts: vec![0.0; buildings.len()],
            stale: chunks.keys().copied().collect(),
            chunks,
            open: Vec::new(),
        }
    }

    pub fn advance(&mut self, buildings: &[Building], camera: &Camera, seconds: f32) {
        let reach = if camera.distance < LIFTING_DISTANCE {
            1.2 + 0.22 * camera.distance
        } else {
            f32::MIN
        };
        self.open.clear();
        for (building, lift) in buildings.iter().zip(&mut self.lifts) {
            let is_wanted = self.are_all_lifted || covers(building.area, camera.focus, reach);
            let step = if covers(building.area, camera.focus, LIFTING_DISTANCE) {
                LIFTS_A_SECOND * seconds
            } else {
                1.0
            };
            let next = (*lift + if is_wanted { step } else { -step }).clamp(0.0, 1.0);
            if (next > 0.0) != (*lift > 0.0) {
                self.stale.insert(chunk_at(building.middle()));
            }
            *lift = next;
            self.open.extend((next > 0.0 && !self.are_all_lifted).then_some(building.area));
        }
    }

    pub fn is_lifted(&self, building: usize) -> bool {
        self.lifts[building] > 0.0
    }

    /// Whether a point under a roof can be seen.
    pub fn is_uncovered(&self, point: Vec3) -> bool {
        self.are_all_lifted || self.open.iter().any(|&area| covers(area, point, 0.0))
    }

    /// Draws the roofs that are on, for each stale chunk.
    pub fn rebuild(&mut self, buildings: &[Building]) -> Vec<(ChunkKey, [Shapes; 2])> {
        let build = |key: ChunkKey| {
            let [mut shapes, mut glass] = Default::default();
            self.chunks[&key].iter().filter(|&&index| self.lifts[index] == 0.0).for_each(
                |&index| buildings[index].draw_roof_and_upper_walls(&mut shapes, &mut glass),
            );
            (key, [shapes, glass])
        };
        std::mem::take(&mut self.stale).into_iter().map(build).collect()
    }

    /// Draws the roofs that are on their way up or down.
    pub fn draw_moving(&self, buildings: &[Building], shapes: &mut Shapes) {
        for (building, &lift) in
            buildings.iter().zip(&self.lifts).filter(|&(_, &lift)| lift > 0.0 && lift < 1.0)
        {
            let (since, middle) = (shapes.positions.len(), building.middle());
            building.draw_roof_and_upper_walls(shapes, &mut Shapes::default());
            let shrunk = Affine3A::from_scale(Vec3::splat(1.0 - lift.powi(3)))
                * Affine3A::from_translation(-middle);
            shapes.transform_since(
                since,
                Affine3A::from_translation(middle + Vec3::Y * 10.0 * lift) * shrunk,
            );
        }
    }
}
