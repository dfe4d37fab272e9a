//! Which thing of an edited scene each saved thing is.

use rustc_hash::FxHashMap;

use crate::model::{EntityId, KindId};
use crate::save::{self, Snapshot, ThingId};

pub struct ThingMap<'a> {
    pub snapshot: &'a Snapshot,
    /// By old kind.
    pub kinds: Vec<Option<KindId>>,
    /// What each thing that the old scene made has become.
    pub scene_things: FxHashMap<ThingId, EntityId>,
    /// By old kind and row: the new row for whatever else is or was in it.
    pub rows: Vec<Vec<u32>>,
}

impl ThingMap<'_> {
    pub fn holder(&self, world: &save::World, thing: ThingId) -> Option<ThingId> {
        let (column, _) = self.snapshot.baseline.glossary.column(thing.kind(), "holder")?;
        world.value(thing, column)?.thing()
    }

    pub fn kind(&self, kind: save::KindId) -> Option<KindId> {
        *self.kinds.get(usize::from(kind))?
    }

    fn is_amount(&self, thing: ThingId) -> bool {
        let kind = self.snapshot.baseline.glossary.kinds.get(usize::from(thing.kind()));
        let range = kind.and_then(|kind| kind.name.split_once(".."));
        let ends = range.and_then(|(low, high)| low.parse::<usize>().ok().zip(high.parse().ok()));
        ends.is_some_and(|(low, high)| (low..=high).contains(&thing.row()))
    }

    /// A thing's new id, judged by its row alone.
    pub fn in_row(&self, thing: ThingId) -> Option<EntityId> {
        let row = match thing.is_imagined() {
            true => thing.row() as u32,
            false if self.is_amount(thing) => thing.row() as u32,
            false => *self.rows.get(usize::from(thing.kind()))?.get(thing.row())?,
        };
        Some(EntityId::new(self.kind(thing.kind())?, row, thing.generation()))
    }

    /// `None` if the edit has taken it away. A stale id gives a stale id.
    pub fn thing(&self, thing: ThingId) -> Option<EntityId> {
        match self.scene_things.get(&thing) {
            None if self.snapshot.baseline.world.live(thing).is_none() => self.in_row(thing),
            found => found.copied(),
        }
    }
}
