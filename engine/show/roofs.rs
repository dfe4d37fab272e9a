//! What is cut away: the buildings near what the camera looks at, and whatever stands in its way.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::buildings::{Area, Building, covers};
use super::camera::Camera;
use super::mesh::Shapes;
use super::scenery::{CHUNK_SIZE, ChunkKey, Scenery, chunk_at, draw_tree};

/// From further off than this many metres, nothing is cut away unless it is asked for.
const CUTTING_DISTANCE: f32 = 70.0;
const TREE: Vec3 = Vec3::new(2.2, 7.0, 2.2);

/// By its position in the scenery's list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Upright {
    Building(usize),
    Tree(usize),
}

pub struct Roofs {
    pub are_all_lifted: bool,
    were_all_lifted: bool,
    chunks: BTreeMap<ChunkKey, Vec<Upright>>,
    cut: BTreeSet<(Upright, ChunkKey)>,
    /// The chunks in which something has been cut or made whole since they were drawn.
    stale: BTreeSet<ChunkKey>,
    /// The scene's own buildings among those that are cut.
    open: Vec<(usize, Area)>,
    /// How many chunks away the middle of a building may be from one that it reaches into.
    spread: i32,
}

impl Roofs {
    pub fn new(scenery: &Scenery) -> Self {
        let mut chunks = BTreeMap::<ChunkKey, Vec<Upright>>::new();
        let buildings = scenery
            .buildings
            .iter()
            .enumerate()
            .map(|(index, building)| (Upright::Building(index), building.middle()));
        let trees =
            scenery.trees.iter().enumerate().map(|(index, &foot)| (Upright::Tree(index), foot));
        buildings.chain(trees).for_each(|(upright, middle)| {
            chunks.entry(chunk_at(middle)).or_default().push(upright)
        });
        let widest = scenery
            .buildings
            .iter()
            .map(|building| (building.area[1] - building.area[0]).max_element())
            .fold(0.0, f32::max);
        Self {
            are_all_lifted: false,
            were_all_lifted: false,
            stale: chunks.keys().copied().collect(),
            chunks,
            cut: BTreeSet::new(),
            open: Vec::new(),
            spread: ((widest / 2.0 + CUTTING_DISTANCE) / CHUNK_SIZE).ceil() as i32,
        }
    }

    /// The uprights in the chunks around a point.
    fn around(&self, point: Vec3) -> impl Iterator<Item = (Upright, ChunkKey)> {
        let ([x, z], spread) = (chunk_at(point), self.spread);
        let chunks = (x - spread..=x + spread)
            .flat_map(move |x| self.chunks.range([x, z - spread]..=[x, z + spread]));
        chunks.flat_map(|(&key, uprights)| uprights.iter().map(move |&upright| (upright, key)))
    }

    pub fn buildings_around(&self, point: Vec3) -> impl Iterator<Item = usize> {
        self.around(point).filter_map(|(upright, _)| {
            if let Upright::Building(index) = upright { Some(index) } else { None }
        })
    }

    pub fn advance(&mut self, scenery: &Scenery, camera: &Camera) {
        let sight = camera.sight();
        let is_in_the_way =
            |[least, most]: [Vec3; 2]| sight.is_blocked_by([least - 0.6, most + 0.6]);
        let is_cut = |&(upright, _): &(Upright, ChunkKey)| match upright {
            Upright::Building(index) => {
                let building = &scenery.buildings[index];
                building.id.is_some()
                    && covers(building.area, camera.focus, 1.2 + 0.06 * camera.distance)
                    || is_in_the_way(building.bounds())
            }
            Upright::Tree(index) => is_in_the_way([
                scenery.trees[index] - TREE.with_y(0.0),
                scenery.trees[index] + TREE,
            ]),
        };
        let cut: BTreeSet<_> = self
            .around(camera.focus)
            .filter(|_| camera.distance < CUTTING_DISTANCE)
            .filter(is_cut)
            .collect();
        self.stale.extend(cut.symmetric_difference(&self.cut).map(|&(_, key)| key));
        if std::mem::replace(&mut self.were_all_lifted, self.are_all_lifted) != self.are_all_lifted
        {
            self.stale.extend(self.chunks.keys());
        }
        let of_the_scene = |&(upright, _): &(Upright, ChunkKey)| match upright {
            Upright::Building(index) => {
                scenery.buildings[index].id.map(|_| (index, scenery.buildings[index].area))
            }
            Upright::Tree(_) => None,
        };
        (self.open, self.cut) = (cut.iter().filter_map(of_the_scene).collect(), cut);
    }

    pub fn is_lifted(&self, index: usize, building: &Building) -> bool {
        (self.are_all_lifted && building.id.is_some())
            || self.cut.contains(&(Upright::Building(index), chunk_at(building.middle())))
    }

    /// The scene's buildings that are open because the camera is near.
    pub fn opened(&self) -> impl Iterator<Item = usize> {
        self.open.iter().map(|&(index, _)| index)
    }

    /// Whether a point under a roof can be seen.
    pub fn is_uncovered(&self, point: Vec3) -> bool {
        self.are_all_lifted || self.open.iter().any(|&(_, area)| covers(area, point, 0.0))
    }

    /// The chunks that are to be drawn again, within some metres of a point, nearest first.
    pub fn stale_near(&self, point: Vec3, reach: f32) -> Vec<ChunkKey> {
        let distance = |&[x, z]: &ChunkKey| {
            ((Vec3::new(x as f32, 0.0, z as f32) + 0.5) * CHUNK_SIZE)
                .with_y(point.y)
                .distance(point)
        };
        let mut near =
            Vec::from_iter(self.stale.iter().copied().filter(|key| distance(key) < reach));
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near
    }

    /// Draws what stands in some of the stale chunks.
    pub fn rebuild(
        &mut self,
        scenery: &Scenery,
        stale: Vec<ChunkKey>,
    ) -> Vec<(ChunkKey, [Shapes; 2])> {
        stale.iter().for_each(|key| _ = self.stale.remove(key));
        let build = |key: ChunkKey| {
            let [mut shapes, mut glass] = Default::default();
            for &upright in &self.chunks[&key] {
                match upright {
                    Upright::Building(index)
                        if self.is_lifted(index, &scenery.buildings[index]) =>
                    {
                        scenery.buildings[index].draw_stumps(&mut shapes)
                    }
                    Upright::Building(index) => {
                        scenery.buildings[index].draw_whole(&mut shapes, &mut glass)
                    }
                    Upright::Tree(_) if self.cut.contains(&(upright, key)) => {}
                    Upright::Tree(index) => draw_tree(&mut shapes, scenery.trees[index]),
                }
            }
            (key, [shapes, glass])
        };
        stale.into_iter().map(build).collect()
    }
}
