//! Finds which thing of an edited scene each saved thing is, and a row for those that the run made.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::logic::Facts;
use crate::model::{EntityId, KindId};
use crate::save::{self, Snapshot, ThingId};
use crate::sim::saving::ThingMap;
use crate::sim::scenario::Scenario;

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

pub fn match_things<'a>(snapshot: &'a Snapshot, fresh: &Scenario) -> ThingMap<'a> {
    let (old_kinds, model) = (&snapshot.baseline.glossary.kinds, &*fresh.world.model);
    let mut map = ThingMap {
        snapshot,
        kinds: old_kinds.iter().map(|kind| model.names.kinds.get(&kind.name)).collect(),
        scene_things: FxHashMap::default(),
        rows: Vec::new(),
    };
    match_named(&mut map, fresh);
    let unmatched = match_unnamed(&mut map, fresh);
    assign_rows(&mut map, fresh);
    // A loaf that has been bought does not vanish when the shop's stock is cut.
    for (position, thing) in unmatched {
        let is_elsewhere = snapshot.world.live(thing).is_some()
            && map.holder(&snapshot.world, thing) != position.holder;
        if let Some(new) = map.in_row(thing).filter(|_| is_elsewhere) {
            map.scene_things.insert(thing, new);
        }
    }
    map
}

fn match_named(map: &mut ThingMap, fresh: &Scenario) {
    let (old, entries) = (&*map.snapshot.baseline, fresh.roster.entries());
    let named: FxHashMap<_, _> = fresh
        .roster
        .labels()
        .map(|(thing, label)| ((&*entries[label.entry as usize].id, label.number), thing))
        .collect();
    for &(thing, label) in &old.labels {
        let id = old.entries.get(label.entry as usize).map_or("", |entry| &entry.id);
        let found = named.get(&(id, label.number)).filter(|&&new| could_be(thing, new, fresh));
        map.scene_things.extend(found.map(|&new| (thing, new)));
    }
}

/// Gives those that the new scene has no match for.
fn match_unnamed(
    map: &mut ThingMap,
    fresh: &Scenario,
) -> Vec<(Position<ThingId, save::KindId>, ThingId)> {
    let (old, world) = (&*map.snapshot.baseline, &fresh.world);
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
        .map(|thing| (thing, map.holder(&old.world, thing), thing.kind()));
    let mut pending: Vec<_> = positions(unnamed).collect();
    // Round by round, since what holds a thing may have no name either.
    let mut count = usize::MAX;
    while std::mem::replace(&mut count, pending.len()) > pending.len() {
        pending.retain(|&(position, thing)| {
            let found = new_position(map, position).and_then(|new| by_position.get(&new).copied());
            let found = found.filter(|&new| could_be(thing, new, fresh));
            map.scene_things.extend(found.map(|new| (thing, new)));
            found.is_none()
        });
    }
    pending
}

fn new_position(
    map: &ThingMap,
    old: Position<ThingId, save::KindId>,
) -> Option<Position<EntityId, KindId>> {
    let holder = match old.holder {
        Some(holder) => Some(*map.scene_things.get(&holder)?),
        None => None,
    };
    Some(Position { holder, kind: map.kind(old.kind)?, number: old.number })
}

/// What the run has made keeps its distance from the scene's last row, so that with the same
/// scene no id changes.
fn assign_rows(map: &mut ThingMap, fresh: &Scenario) {
    let (old, occupancy) = (&map.snapshot.baseline.world, fresh.world.occupancy());
    for (index, rows) in map.snapshot.world.rows.iter().enumerate() {
        let (kind, built) =
            (index as save::KindId, old.rows.get(index).map_or(&[][..], Vec::as_slice));
        let new = map.kind(kind).map_or(&[][..], |kind| &occupancy[kind.index()]);
        let mut spare = (new.len() + rows.len().saturating_sub(built.len())) as u32..;
        let new_row = |row: usize| {
            let Some(first) = built.get(row) else {
                return (new.len() + row - built.len()) as u32;
            };
            let heir = map.scene_things.get(&ThingId::new(kind, row as u32, first.generation));
            let is_unused =
                first.values.is_none() && new.get(row).is_some_and(|&(_, is_live)| !is_live);
            let kept =
                heir.filter(|heir| Some(heir.kind()) == map.kind(kind)).map(|heir| heir.row());
            kept.or(is_unused.then_some(row))
                .map(|row| row as u32)
                .or_else(|| spare.next())
                .unwrap_or_default()
        };
        let assigned = (0..rows.len()).map(new_row).collect();
        map.rows.push(assigned);
    }
}
