//! The rows of one kind. A thing's attributes lie side by side, since a wake-up reads one thing.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::model::{AttributeId, EntityId, KindId, Model, Value};

pub const NO_ROW: u32 = u32::MAX;
const ALIVE: i64 = 1 << 16;

/// Where each attribute starts in a row, after the cell for its generation. A kind's row begins
/// as its parent's does. A reference has a second cell for its neighbours among the referrers;
/// a drifting number has two more, for when it had its value and for its rate.
#[derive(Clone, Debug)]
pub struct Layout {
    pub offsets: Vec<usize>,
    pub strides: Vec<usize>,
    pub drifts: Vec<bool>,
    /// The offset that is read most.
    pub holder: usize,
}

impl Layout {
    pub fn new(model: &Model) -> Self {
        let mut offsets = vec![0; model.attributes.len()];
        let strides = model.kinds.iter().map(|kind| {
            kind.attributes.iter().fold(1, |offset, &id| {
                offsets[id.index()] = offset;
                offset
                    + 1
                    + usize::from(model[id].ty.kind().is_some())
                    + 2 * usize::from(model[id].drifts)
            })
        });
        let (strides, drifts) =
            (strides.collect(), model.attributes.iter().map(|attribute| attribute.drifts));
        Self {
            strides,
            drifts: drifts.collect(),
            holder: offsets[model.core.holder.index()],
            offsets,
        }
    }
}

/// The things of one kind whose attribute refers to one target, as a list through their rows.
/// Keeping kinds apart means that a search for bread never steps over the furniture.
#[derive(Clone, Copy, Debug)]
pub struct Referrers {
    pub attribute: AttributeId,
    pub kind: KindId,
    pub first: u32,
    pub last: u32,
}

#[derive(Clone, Debug)]
pub struct Table {
    kind: KindId,
    stride: usize,
    cells: Vec<i64>,
    /// By row, sorted by attribute and kind.
    pub referrers: Vec<SmallVec<[Referrers; 1]>>,
    /// Oldest first, so that each row's generation rises slowly.
    pub free: VecDeque<u32>,
    /// How many things are held by things of this kind.
    pub holdings: usize,
    /// How many rows are in use.
    pub alive: usize,
}

impl Table {
    pub fn new(kind: KindId, stride: usize) -> Self {
        Self {
            kind,
            stride,
            cells: Vec::new(),
            referrers: Vec::new(),
            free: VecDeque::new(),
            holdings: 0,
            alive: 0,
        }
    }

    pub fn add(&mut self) -> EntityId {
        let row = self.free.pop_front().map_or(self.referrers.len(), |row| row as usize);
        if row == self.referrers.len() {
            self.referrers.push(SmallVec::new());
            self.cells.resize(self.cells.len() + self.stride, 0);
        }
        self.alive += 1;
        let cells = self.row_mut(row);
        cells[0] |= ALIVE;
        cells[1..].fill(Value::NOTHING.0);
        self.id(row)
    }

    /// Adds a row in a given state, with no values yet.
    pub fn push_row(&mut self, generation: u16, is_alive: bool) {
        self.alive += usize::from(is_alive);
        self.referrers.push(SmallVec::new());
        self.cells.push(i64::from(generation) | if is_alive { ALIVE } else { 0 });
        self.cells.resize(self.cells.len() + self.stride - 1, Value::NOTHING.0);
    }

    pub fn shrink(&mut self) {
        self.cells.shrink_to_fit();
        self.referrers.shrink_to_fit();
    }

    pub fn remove(&mut self, entity: EntityId) {
        self.alive -= 1;
        let next = entity.generation() + 1;
        self.row_mut(entity.row())[0] = next.into();
        // A row that has run out of generations is retired, so that no id ever comes back.
        if next < EntityId::IMAGINED {
            self.free.push_back(entity.row() as u32);
        }
    }

    pub fn id(&self, row: usize) -> EntityId {
        EntityId::new(self.kind, row as u32, self.row(row)[0] as u16)
    }

    /// A thing's cells, unless it is gone.
    #[inline]
    pub fn live(&self, entity: EntityId) -> Option<&[i64]> {
        let cells = self.cells.get(entity.row().checked_mul(self.stride)?..)?.get(..self.stride)?;
        (*cells.first()? == ALIVE | i64::from(entity.generation())).then_some(cells)
    }

    /// One of them. It is the lighter call of the two.
    #[inline(always)]
    pub fn cell(&self, entity: EntityId, offset: usize) -> Option<i64> {
        debug_assert!(offset < self.stride, "the attribute is another kind's");
        let start = entity.row().wrapping_mul(self.stride);
        let is_live = *self.cells.get(start)? == ALIVE | i64::from(entity.generation());
        self.cells.get(start + offset).copied().filter(|_| is_live)
    }

    pub fn row(&self, row: usize) -> &[i64] {
        &self.cells[row * self.stride..][..self.stride]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [i64] {
        &mut self.cells[row * self.stride..][..self.stride]
    }

    pub fn rows(&self) -> usize {
        self.referrers.len()
    }

    pub fn entities(&self) -> impl Iterator<Item = EntityId> {
        (0..self.referrers.len())
            .filter(|&row| self.row(row)[0] & ALIVE != 0)
            .map(|row| self.id(row))
    }

    /// The rows before and after this one in the list of the reference at `offset`.
    pub fn neighbours(&self, row: u32, offset: usize) -> (u32, u32) {
        let packed = self.row(row as usize)[offset + 1];
        ((packed >> 32) as u32, packed as u32)
    }

    pub fn set_neighbours(
        &mut self,
        row: u32,
        offset: usize,
        before: Option<u32>,
        after: Option<u32>,
    ) {
        if row != NO_ROW {
            let old = self.neighbours(row, offset);
            let (before, after) = (before.unwrap_or(old.0), after.unwrap_or(old.1));
            self.row_mut(row as usize)[offset + 1] =
                (u64::from(before) << 32 | u64::from(after)) as i64;
        }
    }
}
