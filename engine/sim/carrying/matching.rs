//! Finds which thing of an edited scene each thing of a run is, and a row for those that the run made.

use rustc_hash::FxHashMap;

use super::Snapshot;
use crate::model::{EntityId, KindId};
use crate::sim::Scenario;

pub struct Matching<'a> {
    snapshot: &'a Snapshot,
    pub kinds: Vec<Option<KindId>>,
    /// What each thing that the old scene made has become.
    starts: FxHashMap<EntityId, EntityId>,
    /// By old kind and row: the new row for whatever else is or was in it.
    rows: Vec<Vec<u32>>,
}

/// What a scene puts inside something has no name. It is the nth of its kind in there.
type Content = (Option<EntityId>, KindId, u32);

fn contents(
    things: impl Iterator<Item = (EntityId, Option<EntityId>)>,
) -> Vec<(EntityId, Content)> {
    let mut counts: FxHashMap<_, u32> = FxHashMap::default();
    let number = |(thing, holder): (EntityId, _)| {
        let count = counts.entry((holder, thing.kind())).or_default();
        *count += 1;
        (thing, (holder, thing.kind(), *count))
    };
    things.map(number).collect()
}

impl<'a> Matching<'a> {
    pub fn new(snapshot: &'a Snapshot, fresh: &Scenario) -> Self {
        let (old, model) = (&*snapshot.baseline, &*fresh.world.model);
        let kinds = old.glossary.kinds.iter().map(|own| model.names.kinds.get(&own.name)).collect();
        let mut matching = Self { snapshot, kinds, starts: FxHashMap::default(), rows: Vec::new() };
        let is_fresh = |old: EntityId, new: &EntityId| {
            old.generation() == new.generation() && crate::logic::Facts::exists(&fresh.world, *new)
        };

        let stems = fresh.roster.entries();
        let named: FxHashMap<_, _> = fresh
            .roster
            .labels()
            .map(|(thing, own)| ((&*stems[own.entry as usize].id, own.number), thing))
            .collect();
        for &(thing, label) in &old.labels {
            let id = old.entries.get(label.entry as usize).map_or("", |own| &own.id);
            let found = named.get(&(id, label.number)).filter(|own| is_fresh(thing, own));
            matching.starts.extend(found.map(|&own| (thing, own)));
        }

        let unnamed =
            fresh.world.entities(model.core.thing).filter(|&own| fresh.roster.entry(own).is_none());
        let places: FxHashMap<Content, EntityId> =
            contents(unnamed.map(|own| (own, fresh.world.holder(own))))
                .into_iter()
                .map(|own| (own.1, own.0))
                .collect();
        let labelled: rustc_hash::FxHashSet<EntityId> =
            old.labels.iter().map(|own| own.0).collect();
        let unnamed = old.world.things().filter(|own| !labelled.contains(own));
        let mut pending = contents(unnamed.map(|own| (own, matching.holder(&old.world, own))));
        // Round by round, since what holds a thing may have no name either.
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, pending.len()) > pending.len() {
            pending.retain(|&(thing, (holder, kind, number))| {
                let found = || {
                    let holder = holder
                        .map_or(Some(None), |own| matching.starts.get(&own).copied().map(Some))?;
                    places
                        .get(&(holder, matching.kind(kind)?, number))
                        .copied()
                        .filter(|own| is_fresh(thing, own))
                };
                found().map(|own| matching.starts.insert(thing, own)).is_none()
            });
        }

        matching.assign_rows(fresh);
        // A loaf that has been bought does not vanish when the shop's stock is cut.
        for (thing, (holder, ..)) in pending {
            let is_elsewhere = snapshot.world.live(thing).is_some()
                && matching.holder(&snapshot.world, thing) != holder;
            matching
                .starts
                .extend(matching.in_row(thing).filter(|_| is_elsewhere).map(|own| (thing, own)));
        }
        matching
    }

    /// What the run has made keeps its distance from the scene's last row, so that with the same
    /// scene no id changes.
    fn assign_rows(&mut self, fresh: &Scenario) {
        let (old, occupancy) = (&self.snapshot.baseline.world, fresh.world.occupancy());
        for (kind, rows) in self.snapshot.world.rows.iter().enumerate() {
            let (kind, built) =
                (KindId::new(kind), old.rows.get(kind).map_or(&[][..], Vec::as_slice));
            let new = self.kind(kind).map_or(&[][..], |own| &occupancy[own.index()]);
            let mut spare = (new.len() + rows.len().saturating_sub(built.len())) as u32..;
            let row = |row: usize| {
                let Some(first) = built.get(row) else {
                    return (new.len() + row - built.len()) as u32;
                };
                let heir = self.starts.get(&EntityId::new(kind, row as u32, first.generation));
                let is_unused = first.values.is_none() && new.get(row).is_some_and(|own| !own.1);
                let kept =
                    heir.filter(|own| Some(own.kind()) == self.kind(kind)).map(|own| own.row());
                kept.or(is_unused.then_some(row))
                    .map(|own| own as u32)
                    .or_else(|| spare.next())
                    .unwrap_or_default()
            };
            let assigned = (0..rows.len()).map(row).collect();
            self.rows.push(assigned);
        }
    }

    pub fn holder(&self, sheet: &crate::sim::world::Sheet, thing: EntityId) -> Option<EntityId> {
        let (column, _) = self.snapshot.baseline.glossary.column(thing.kind(), "holder")?;
        sheet.live(thing)?.values.as_ref()?.get(column)?.entity()
    }

    pub fn kind(&self, kind: KindId) -> Option<KindId> {
        *self.kinds.get(kind.index())?
    }

    /// The id that goes by a thing's row alone.
    pub fn in_row(&self, thing: EntityId) -> Option<EntityId> {
        let row = match thing.is_imagined() {
            true => thing.row() as u32,
            false => *self.rows.get(thing.kind().index())?.get(thing.row())?,
        };
        Some(EntityId::new(self.kind(thing.kind())?, row, thing.generation()))
    }

    /// `None` if the edit has taken it away. A stale id gives a stale id.
    pub fn thing(&self, thing: EntityId) -> Option<EntityId> {
        match self.starts.get(&thing) {
            None if self.snapshot.baseline.world.live(thing).is_none() => self.in_row(thing),
            found => found.copied(),
        }
    }
}
