//! Finds the doors and windows near a point.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::lifted;
use crate::model::EntityId;
use crate::sim::{Opening, Town};

/// In metres.
const CELL: f32 = 16.0;

/// A door or a window.
#[derive(Clone, Copy)]
pub struct Doorway {
    pub position: Vec3,
    /// One of the two directions through it.
    pub across: Vec3,
}

pub struct Doorways {
    cells: FxHashMap<[i32; 2], Vec<Doorway>>,
    ways: FxHashMap<EntityId, Doorway>,
}

fn cell(position: Vec3) -> [i32; 2] {
    [position.x, position.z].map(|metres| (metres / CELL).floor() as i32)
}

impl Doorways {
    pub fn new(town: &Town) -> Self {
        let mut doorways = Self { cells: FxHashMap::default(), ways: FxHashMap::default() };
        for &Opening { ends, way, leads_east } in &town.world.ground.openings {
            let sides = ends.map(|end| Doorway {
                position: lifted(end),
                across: if leads_east { Vec3::X } else { Vec3::Z },
            });
            doorways.ways.extend(way.map(|way| (way, sides[0])));
            for doorway in &sides[..1 + usize::from(ends[0] != ends[1])] {
                // In each cell that lies within half a cell of it.
                let [x, z] = cell(doorway.position - CELL / 2.0);
                [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]]
                    .into_iter()
                    .for_each(|cell| doorways.cells.entry(cell).or_default().push(*doorway));
            }
        }
        doorways
    }

    pub fn way(&self, way: EntityId) -> Option<Doorway> {
        self.ways.get(&way).copied()
    }

    /// `None` if there is no doorway within 8 m.
    pub fn nearest_doorway(&self, position: Vec3) -> Option<Doorway> {
        let distance = |doorway: &&Doorway| doorway.position.distance(position);
        self.cells
            .get(&cell(position))?
            .iter()
            .filter(|doorway| distance(doorway) < CELL / 2.0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .copied()
    }
}
