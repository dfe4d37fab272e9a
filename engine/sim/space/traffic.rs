//! Finds what is on the street or on the move near a point, without looking at all of it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::Rect;
use crate::model::EntityId;

/// The side of a cell, in millimetres.
const CELL: i32 = 64_000;

pub type Cell = [i32; 2];

/// Stands for all the cells, to whoever looks over too many to name.
pub const ANY_CELL: Cell = [i32::MAX; 2];

pub fn count_cells(area: Rect) -> u64 {
    let span = |low: i32, high: i32| high.div_euclid(CELL).abs_diff(low.div_euclid(CELL)) + 1;
    u64::from(span(area.min.x, area.max.x)) * u64::from(span(area.min.y, area.max.y))
}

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
        // A sound can carry over more cells than there are things.
        let is_vast = count_cells(area) > self.by_thing.len().max(16) as u64;
        let all = is_vast.then(|| self.by_thing.keys()).into_iter().flatten().copied();
        let cells = (!is_vast).then(|| cells_in(area)).into_iter().flatten();
        all.chain(cells.flat_map(|cell| self.listed_in(cell)).copied())
    }

    pub fn listed_in(&self, cell: Cell) -> &[EntityId] {
        self.by_cell.get(&cell).map_or(&[], Vec::as_slice)
    }

    pub fn cells_of(&self, thing: EntityId) -> &[Cell] {
        self.by_thing.get(&thing).map_or(&[], |cells| cells)
    }
}
