//! Finds which thing of an edited scene each saved thing is, and a row for those that the run made.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::logic::Facts;
use crate::model::{EntityId, KindId};
use crate::save::{self, Snapshot, ThingId};
use crate::sim::Scenario;

pub struct Matching<'a> {
    snapshot: &'a Snapshot,
    /// By old kind.
    kinds: Vec<Option<KindId>>,
    /// What each thing that the old scene made has become.
    scene_things: FxHashMap<ThingId, EntityId>,
    /// By old kind and row: the new row for whatever else is or was in it.
    rows: Vec<Vec<u32>>,
}

/// What a scene puts inside something has no name. It is known as the nth of its kind in there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position<Thing, Kind> {
    holder: Option<Thing>,
    kind: Kind,
    number: u32,
}

/// Takes each thing with its holder and its kind.
fn positions<Thing: Copy + Eq + Hash, Kind: Copy + Eq + Hash>(
    things: impl Iterator<Item = (Thing, Option<Thing>, Kind)>,
) -> impl Iterator<Item = (Position<Thing, Kind>, Thing)> {
    let mut counts: FxHashMap<_, u32> = FxHashMap::default();
    things.map(move |(thing, holder, kind)| {
        let count = counts.entry((holder, kind)).or_default();
        *count += 1;
        (Position { holder, kind, number: *count }, thing)
    })
}

fn could_be(old: ThingId, new: EntityId, fresh: &Scenario) -> bool {
    old.generation() == new.generation() && fresh.world.exists(new)
}

impl<'a> Matching<'a> {
    pub fn new(snapshot: &'a Snapshot, fresh: &Scenario) -> Self {
        let (old_kinds, model) = (&snapshot.baseline.glossary.kinds, &*fresh.world.model);
        let mut matching = Self {
            snapshot,
            kinds: old_kinds.iter().map(|kind| model.names.kinds.get(&kind.name)).collect(),
            scene_things: FxHashMap::default(),
            rows: Vec::new(),
        };
        matching.match_named(fresh);
        let unmatched = matching.match_unnamed(fresh);
        matching.assign_rows(fresh);
        // A loaf that has been bought does not vanish when the shop's stock is cut.
        for (position, thing) in unmatched {
            let is_elsewhere = snapshot.world.live(thing).is_some()
                && matching.holder(&snapshot.world, thing) != position.holder;
            if let Some(new) = matching.in_row(thing).filter(|_| is_elsewhere) {
                matching.scene_things.insert(thing, new);
            }
        }
        matching
    }

    fn match_named(&mut self, fresh: &Scenario) {
        let (old, entries) = (&*self.snapshot.baseline, fresh.roster.entries());
        let named: FxHashMap<_, _> = fresh
            .roster
            .labels()
            .map(|(thing, label)| ((&*entries[label.entry as usize].id, label.number), thing))
            .collect();
        for &(thing, label) in &old.labels {
            let id = old.entries.get(label.entry as usize).map_or("", |entry| &entry.id);
            let found = named.get(&(id, label.number)).filter(|&&new| could_be(thing, new, fresh));
            self.scene_things.extend(found.map(|&new| (thing, new)));
        }
    }

    /// Gives those that the new scene has no match for.
    fn match_unnamed(
        &mut self,
        fresh: &Scenario,
    ) -> Vec<(Position<ThingId, save::KindId>, ThingId)> {
        let (old, world) = (&*self.snapshot.baseline, &fresh.world);
        let unnamed = world
            .entities(world.model.core.thing)
            .filter(|&thing| fresh.roster.entry(thing).is_none())
            .map(|thing| (thing, world.holder(thing), thing.kind()));
        let by_position: FxHashMap<_, EntityId> = positions(unnamed).collect();
        let labelled: FxHashSet<ThingId> = old.labels.iter().map(|&(thing, _)| thing).collect();
        let unnamed = old
            .world
            .things()
            .filter(|thing| !labelled.contains(thing))
            .map(|thing| (thing, self.holder(&old.world, thing), thing.kind()));
        let mut pending: Vec<_> = positions(unnamed).collect();
        // Round by round, since what holds a thing may have no name either.
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, pending.len()) > pending.len() {
            pending.retain(|&(position, thing)| {
                let found = self.position(position).and_then(|new| by_position.get(&new).copied());
                let found = found.filter(|&new| could_be(thing, new, fresh));
                self.scene_things.extend(found.map(|new| (thing, new)));
                found.is_none()
            });
        }
        pending
    }

    fn position(&self, old: Position<ThingId, save::KindId>) -> Option<Position<EntityId, KindId>> {
        let holder = match old.holder {
            Some(holder) => Some(*self.scene_things.get(&holder)?),
            None => None,
        };
        Some(Position { holder, kind: self.kind(old.kind)?, number: old.number })
    }

    /// What the run has made keeps its distance from the scene's last row, so that with the same
    /// scene no id changes.
    fn assign_rows(&mut self, fresh: &Scenario) {
        let (old, occupancy) = (&self.snapshot.baseline.world, fresh.world.occupancy());
        for (index, rows) in self.snapshot.world.rows.iter().enumerate() {
            let (kind, built) =
                (index as save::KindId, old.rows.get(index).map_or(&[][..], Vec::as_slice));
            let new = self.kind(kind).map_or(&[][..], |kind| &occupancy[kind.index()]);
            let mut spare = (new.len() + rows.len().saturating_sub(built.len())) as u32..;
            let new_row = |row: usize| {
                let Some(first) = built.get(row) else {
                    return (new.len() + row - built.len()) as u32;
                };
                let heir = self.scene_things.get(&ThingId::new(kind, row as u32, first.generation));
                let is_unused =
                    first.values.is_none() && new.get(row).is_some_and(|&(_, is_live)| !is_live);
                let kept =
                    heir.filter(|heir| Some(heir.kind()) == self.kind(kind)).map(|heir| heir.row());
                kept.or(is_unused.then_some(row))
                    .map(|row| row as u32)
                    .or_else(|| spare.next())
                    .unwrap_or_default()
            };
            let assigned = (0..rows.len()).map(new_row).collect();
            self.rows.push(assigned);
        }
    }

    pub fn holder(&self, world: &save::World, thing: ThingId) -> Option<ThingId> {
        let (column, _) = self.snapshot.baseline.glossary.column(thing.kind(), "holder")?;
        world.value(thing, column)?.thing()
    }

    pub fn kind(&self, kind: save::KindId) -> Option<KindId> {
        *self.kinds.get(usize::from(kind))?
    }

    /// A thing's new id, judged by its row alone.
    pub fn in_row(&self, thing: ThingId) -> Option<EntityId> {
        let row = match thing.is_imagined() {
            true => thing.row() as u32,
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
