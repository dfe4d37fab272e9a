//! A dense table with a slot for each row of each kind.

use crate::model::EntityId;

/// It ignores generations: whoever reuses a row resets its slot.
#[derive(Clone, Debug)]
pub struct PerThing<T>(Vec<Vec<Option<T>>>);

impl<T> Default for PerThing<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> PerThing<T> {
    pub fn get(&self, entity: EntityId) -> Option<&T> {
        self.0.get(entity.kind().index())?.get(entity.row())?.as_ref()
    }

    pub fn get_mut(&mut self, entity: EntityId) -> Option<&mut T> {
        self.0.get_mut(entity.kind().index())?.get_mut(entity.row())?.as_mut()
    }

    pub fn take(&mut self, entity: EntityId) -> Option<T> {
        self.0.get_mut(entity.kind().index())?.get_mut(entity.row())?.take()
    }

    pub fn put(&mut self, entity: EntityId, value: T) {
        let (kind, row) = (entity.kind().index(), entity.row());
        if self.0.len() <= kind {
            self.0.resize_with(kind + 1, Vec::new);
        }
        if self.0[kind].len() <= row {
            self.0[kind].resize_with(row + 1, || None);
        }
        self.0[kind][row] = Some(value);
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten().flatten()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flatten().flatten()
    }
}
