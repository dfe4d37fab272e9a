//! Finds what is on the street or on the move near a point, without looking at all of it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::Rect;
use crate::model::EntityId;

/// The side of a cell, in millimetres.
const CELL: i32 = 64_000;

pub type Cell = [i32; 2];

pub fn cells_in(area: Rect) -> impl Iterator<Item = Cell> {
    let span = |low: i32, high: i32| low.div_euclid(CELL)..=high.div_euclid(CELL);
    span(area.min.x, area.max.x)
        .flat_map(move |x| span(area.min.y, area.max.y).map(move |y| [x, y]))
}

/// A thing is listed in every cell along its route, so it is listed again only when that changes.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    by_cell: FxHashMap<Cell, Vec<EntityId>>,
    by_thing: FxHashMap<EntityId, SmallVec<[Cell; 4]>>,
}

impl Traffic {
    pub fn place(&mut self, thing: EntityId, cells: SmallVec<[Cell; 4]>) {
        for cell in self.by_thing.remove(&thing).unwrap_or_default() {
            let listed = self.by_cell.entry(cell).or_default();
            listed.retain(|&other| other != thing);
            // Without this, each cell would keep the memory that its largest crowd ever needed.
            if listed.capacity() > 4 + 4 * listed.len() {
                listed.shrink_to(4 + listed.len());
            }
        }
        cells.iter().for_each(|&cell| self.by_cell.entry(cell).or_default().push(thing));
        if !cells.is_empty() {
            self.by_thing.insert(thing, cells);
        }
    }

    /// The things whose routes pass near an area, in any order and perhaps with repeats.
    pub fn passing(&self, area: Rect) -> impl Iterator<Item = EntityId> {
        cells_in(area).filter_map(|cell| self.by_cell.get(&cell)).flatten().copied()
    }
}
