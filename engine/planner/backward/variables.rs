//! Variables that stay open until something decides them, so that an agent can plan to eat
//! "some food" and let the buying settle which.

use smallvec::SmallVec;

use crate::logic::{Bindings, Unbound};
use crate::model::{EntityId, KindId, Model, Slot, Slots, Value};

/// A variable cannot take the value or the kind that it was asked to.
#[derive(Debug, PartialEq)]
pub struct Conflict;

fn require(is_consistent: bool) -> Result<(), Conflict> {
    if is_consistent { Ok(()) } else { Err(Conflict) }
}

#[derive(Clone, Copy)]
enum Cell {
    /// With the kind of thing that it must hold, or `None` if it holds something other than a
    /// thing.
    Open(Option<KindId>),
    SameAs(u32),
    Bound(Value),
}

/// The cells of one use of a rule.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    base: u32,
    pub len: u32,
}

impl Frame {
    pub fn cell(self, slot: Slot) -> u32 {
        self.base + slot as u32
    }
}

#[derive(Clone, Copy)]
pub struct Mark {
    cells: usize,
    trail: usize,
    excluded: usize,
}

pub struct Variables {
    cells: Vec<Cell>,
    /// What each change overwrote.
    trail: Vec<(u32, Cell)>,
    /// Values that a cell may not take.
    excluded: Vec<(u32, Value)>,
}

impl Variables {
    pub fn new() -> Self {
        Self { cells: Vec::with_capacity(32), trail: Vec::with_capacity(24), excluded: Vec::new() }
    }

    pub fn mark(&self) -> Mark {
        Mark { cells: self.cells.len(), trail: self.trail.len(), excluded: self.excluded.len() }
    }

    pub fn undo(&mut self, mark: Mark) {
        for (index, cell) in self.trail.drain(mark.trail..).rev() {
            self.cells[index as usize] = cell;
        }
        self.cells.truncate(mark.cells);
        self.excluded.truncate(mark.excluded);
    }

    pub fn frame(&mut self, kinds: impl IntoIterator<Item = Option<KindId>>) -> Frame {
        let base = self.cells.len();
        self.cells.extend(kinds.into_iter().map(Cell::Open));
        Frame { base: base as u32, len: (self.cells.len() - base) as u32 }
    }

    /// A frame that shares the cells of `outer`, but has a new variable in `slot`.
    pub fn extend(&mut self, outer: Frame, slot: Slot, kind: KindId) -> Frame {
        let frame = Frame { base: self.cells.len() as u32, len: outer.len.max(slot as u32 + 1) };
        self.cells.extend((0..frame.len as usize).map(|index| match index {
            _ if index == slot => Cell::Open(Some(kind)),
            _ if index < outer.len as usize => Cell::SameAs(outer.cell(index)),
            _ => Cell::Bound(Value::NOTHING),
        }));
        frame
    }

    pub fn constant(&mut self, value: Value) -> u32 {
        self.cells.push(Cell::Bound(value));
        self.cells.len() as u32 - 1
    }

    fn root(&self, mut index: u32) -> (u32, Cell) {
        loop {
            match self.cells[index as usize] {
                Cell::SameAs(other) => index = other,
                cell => return (index, cell),
            }
        }
    }

    fn write(&mut self, index: u32, cell: Cell) {
        self.trail.push((index, std::mem::replace(&mut self.cells[index as usize], cell)));
    }

    pub fn value(&self, cell: u32) -> Option<Value> {
        match self.root(cell).1 {
            Cell::Bound(value) => Some(value),
            _ => None,
        }
    }

    /// The kind that an open cell's thing must be.
    pub fn open_kind(&self, cell: u32) -> Option<KindId> {
        match self.root(cell).1 {
            Cell::Open(kind) => kind,
            _ => None,
        }
    }

    /// A frame's values, and which of its slots are open. An open slot holds an imagined thing
    /// of its kind, which no state knows of.
    #[inline(always)]
    pub fn load(&self, frame: Frame) -> (Bindings, Slots) {
        let mut open = 0;
        let mut value = |slot: Slot| match self.root(frame.cell(slot)).1 {
            Cell::Bound(value) => value,
            Cell::Open(Some(kind)) => {
                open |= 1 << slot;
                EntityId::new(kind, u32::MAX, EntityId::IMAGINED).into()
            }
            _ => Value::NOTHING,
        };
        let mut values = Bindings::new();
        (0..frame.len as usize).for_each(|slot| values.push(value(slot)));
        (values, open)
    }

    pub fn unbound(&self, frame: Frame, slots: Slots) -> SmallVec<[Unbound; 2]> {
        let wanted = (0..frame.len as usize).filter(|slot| slots & 1 << slot != 0);
        wanted.filter_map(|slot| Some((slot, self.open_kind(frame.cell(slot))?))).collect()
    }

    pub fn is_in_use(&self, value: Value) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Cell::Bound(bound) if *bound == value))
    }

    pub fn exclude(&mut self, cell: u32, value: Value) {
        self.excluded.push((cell, value));
    }

    pub fn is_excluded(&self, cell: u32, value: Value) -> bool {
        self.excluded
            .iter()
            .any(|&(other, banned)| banned == value && self.root(other).0 == self.root(cell).0)
    }

    pub fn assign(&mut self, cell: u32, value: Value) {
        self.write(self.root(cell).0, Cell::Bound(value));
    }

    pub fn bind(&mut self, model: &Model, cell: u32, value: Value) -> Result<(), Conflict> {
        let fits = match self.root(cell).1 {
            Cell::Bound(bound) => return require(bound == value),
            Cell::Open(Some(kind)) => {
                value.entity().is_some_and(|entity| model.is_a(entity.kind(), kind))
            }
            _ => true,
        };
        require(fits && !self.is_excluded(cell, value))?;
        self.assign(cell, value);
        Ok(())
    }

    /// Requires a cell's thing to be of a kind.
    pub fn narrow(&mut self, model: &Model, cell: u32, kind: KindId) -> Result<(), Conflict> {
        match self.root(cell) {
            (root, Cell::Open(Some(current))) => {
                self.write(root, Cell::Open(Some(model.narrower(current, kind).ok_or(Conflict)?)))
            }
            (_, Cell::Bound(value)) => {
                require(value.entity().is_some_and(|thing| model.is_a(thing.kind(), kind)))?
            }
            _ => {}
        }
        Ok(())
    }

    pub fn unify(&mut self, model: &Model, left: u32, right: u32) -> Result<(), Conflict> {
        match (self.root(left), self.root(right)) {
            ((left, _), (right, _)) if left == right => Ok(()),
            ((_, Cell::Bound(value)), (other, _)) | ((other, _), (_, Cell::Bound(value))) => {
                self.bind(model, other, value)
            }
            ((left, _), (right, _)) => {
                if let Some(kind) = self.open_kind(left) {
                    self.narrow(model, right, kind)?;
                }
                self.write(left, Cell::SameAs(right));
                Ok(())
            }
        }
    }
}
