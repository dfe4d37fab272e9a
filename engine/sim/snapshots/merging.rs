//! Merges three worlds: the scene as it was, the scene as it is, and what the run has made of it.
//!
//! A value stays as the run has it, unless the scene now states it differently, or the KB has
//! another starting value for it and the run has never changed it. A value that only the dice give
//! differently this time stays too, so that adding a house moves nobody.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{Column, Columns};
use crate::base::{Dice, Time, stable_hash};
use crate::logic::{Bindings, Fact, Facts, FaultLog, Store, steer};
use crate::model::*;
use crate::save::{self, ThingId};
use crate::sim::saving::{Capture, Differences, Translation};
use crate::sim::scenario::Scenario;
use crate::sim::world::World;

/// Which of a snapshot's two worlds to merge.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// The world that everyone expects, which has only what the scene itself makes.
    Start,
    Present,
}

pub struct Merger<'a> {
    by: &'a Translation<'a>,
    fresh: &'a Scenario,
    stage: Stage,
    saved: &'a save::World,
    pub world: World,
    /// For each thing that is carried over, its old id.
    pub origins: FxHashMap<EntityId, ThingId>,
    /// The things that the edit has put somewhere else.
    pub moved: Vec<EntityId>,
    pub differences: Differences,
    /// What the old scene's facts set, and what the new one's do.
    stated_before: FxHashMap<(ThingId, save::AttributeId), u64>,
    stated_now: FxHashMap<(EntityId, AttributeId), u64>,
}

/// A value that is carried over.
#[derive(Clone, Copy)]
struct Kept {
    value: Value,
    drift: Option<save::Drift>,
}

/// What one thing is carried over from.
struct Origin<'o> {
    old: ThingId,
    columns: &'o Columns,
    /// The hash of what the old scene's entry set each attribute to, and the new one's does.
    set_before: FxHashMap<save::AttributeId, u64>,
    set_now: FxHashMap<AttributeId, u64>,
    drifts: FxHashMap<save::AttributeId, save::Drift>,
}

fn by_fact<Thing: Copy + Eq + Hash, Id: Copy + Eq + Hash>(
    stated: &[(Thing, Id, u64)],
) -> FxHashMap<(Thing, Id), u64> {
    stated.iter().map(|&(thing, attribute, hash)| ((thing, attribute), hash)).collect()
}

impl<'a> Merger<'a> {
    pub fn merge(by: &'a Translation, fresh: &'a Scenario, stage: Stage) -> Self {
        let baseline = &*by.snapshot.baseline;
        let mut merger = Self {
            by,
            fresh,
            stage,
            saved: match stage {
                Stage::Start => &baseline.world,
                Stage::Present => &by.snapshot.world,
            },
            world: World::new(fresh.world.model.clone()),
            origins: FxHashMap::default(),
            moved: Vec::new(),
            differences: Differences::default(),
            stated_before: by_fact(&baseline.stated),
            stated_now: by_fact(&fresh.stated),
        };
        merger.lay_rows();
        merger.enter_values();
        merger.enter_tuples();
        merger.enter_offers();
        merger
    }

    fn now(&self) -> Time {
        match self.stage {
            Stage::Start => Time(self.by.snapshot.baseline.start),
            Stage::Present => self.by.now(),
        }
    }

    fn name(&self, thing: EntityId) -> &'a str {
        let kind = &self.by.model[thing.kind()].name;
        self.fresh.roster.entry(thing).map_or(kind, |(entry, _)| &entry.id)
    }

    fn lay_rows(&mut self) {
        let (by, fresh) = (self.by, &self.fresh.world);
        let (mut rows, mut free) = (fresh.occupancy(), vec![Vec::new(); by.model.kinds.len()]);
        let mut put = |thing: EntityId, generation: u16, is_alive| {
            let rows = &mut rows[thing.kind().index()];
            rows.resize(rows.len().max(thing.row() + 1), (0, false));
            rows[thing.row()] = (generation, is_alive);
        };
        if self.stage == Stage::Present {
            // Every row is emptied with a later generation, so that no stale id comes back to life.
            for (old, new) in
                by.snapshot.baseline.world.things().filter_map(|old| Some((old, by.thing(old)?)))
            {
                put(new, old.generation().saturating_add(1), false);
            }
            for (kind, rows) in self.saved.rows.iter().enumerate() {
                let heir = |row: u32| by.things.in_row(ThingId::new(kind as save::KindId, row, 0));
                for (row, index) in rows.iter().zip(0..) {
                    if let Some(new) = heir(index) {
                        put(new, row.generation.saturating_add(row.values.is_some().into()), false);
                    }
                }
                let is_empty =
                    |index: &u32| rows.get(*index as usize).is_some_and(|row| row.values.is_none());
                let old_free = self.saved.free.get(kind).into_iter().flatten().copied();
                for new in old_free.filter(is_empty).filter_map(heir) {
                    free[new.kind().index()].push(new.row() as u32);
                }
            }
        }
        let one_of = |old| {
            if by.labels.get(&old).is_some_and(|label| label.number == 0) { "" } else { "one of " }
        };
        for old in self.saved.things() {
            match by.thing(old).filter(|&new| self.stage == Stage::Present || fresh.exists(new)) {
                Some(new) => {
                    put(new, new.generation(), true);
                    self.origins.insert(new, old);
                }
                None if self.stage == Stage::Start => {
                    self.differences.change(format!("{}{} removed", one_of(old), by.old_name(old)))
                }
                None => {
                    self.differences.lose(format!("{}`{}` is gone", one_of(old), by.old_name(old)))
                }
            }
        }
        self.world = fresh.blank(&rows, free);
    }

    fn enter_values(&mut self) {
        let (by, model, now) = (self.by, self.by.model, self.now());
        let things: Vec<EntityId> = self.world.entities(model.core.thing).collect();
        let (mut references, mut unset, mut drifts) =
            (FxHashMap::default(), FxHashSet::default(), Vec::new());
        let mut layouts: FxHashMap<_, Columns> = FxHashMap::default();
        for &thing in &things {
            let (old, all) = (self.origins.get(&thing).copied(), &model[thing.kind()].attributes);
            let origin = old.map(|old| {
                let layout = layouts.entry((old.kind(), thing.kind()));
                self.origin(
                    old,
                    thing,
                    layout.or_insert_with(|| Columns::new(by, old.kind(), thing.kind())),
                )
            });
            let is_restated = |position| {
                origin.as_ref().is_some_and(|origin| self.is_restated(origin, thing, position))
            };
            let restated: Vec<usize> =
                (0..all.len()).filter(|&position| is_restated(position)).collect();
            match old {
                None => self.differences.change(format!("{} added", self.name(thing))),
                Some(old) if Some(thing.kind()) != by.kind(old.kind()) => {
                    self.differences.change(format!("{} changed", self.name(thing)));
                }
                Some(_) => {}
            }
            for attribute in restated.iter().map(|&position| all[position]) {
                self.differences.change(format!(
                    "{}.{} changed",
                    self.name(thing),
                    model[attribute].name
                ));
                self.moved.extend((attribute == model.core.holder).then_some(thing));
            }
            for (position, &attribute) in all.iter().enumerate() {
                let kept = origin.as_ref().filter(|_| restated.binary_search(&position).is_err());
                let kept = kept
                    .and_then(|origin| self.kept(origin, thing, position, !restated.is_empty()));
                drifts.extend(
                    kept.and_then(|kept| kept.drift).map(|drift| (thing, attribute, drift)),
                );
                let built = || {
                    self.fresh
                        .world
                        .exists(thing)
                        .then(|| self.fresh.world.value(thing, attribute, self.fresh.start))
                };
                match kept.map(|kept| kept.value).or_else(built) {
                    Some(value) if model[attribute].ty.kind().is_some() => {
                        _ = references.insert((thing, attribute), value)
                    }
                    Some(value) => {
                        self.world.enter(thing, attribute, model[attribute].clamp(value), now)
                    }
                    None => _ = unset.insert((thing, attribute)),
                }
            }
            origin.iter().for_each(|origin| self.count_lost_attributes(origin, thing));
        }
        // References go in as the old lists had them, since searches meet things in that order.
        let old_order = self.saved.references.iter().filter_map(|&(thing, attribute)| {
            let thing = by.thing(thing)?;
            Some((thing, by.attribute(thing.kind(), attribute)?))
        });
        let rest = things
            .iter()
            .flat_map(|&thing| model[thing.kind()].attributes.iter().map(move |&id| (thing, id)));
        let rest = rest.filter(|&(_, attribute)| model[attribute].ty.kind().is_some());
        for (thing, attribute) in old_order.chain(rest) {
            let target = references.remove(&(thing, attribute)).and_then(Value::entity);
            if let Some(target) = target.filter(|&target| self.world.exists(target)) {
                self.world.enter(thing, attribute, target.into(), now);
            }
        }
        for (thing, attribute, drift) in drifts {
            self.world.enter_drift(thing, attribute, drift);
        }
        for &thing in &things {
            if !unset.is_empty() {
                self.draw_starts(thing, &unset);
            }
            if !by.edited.is_empty() || !self.differences.is_empty() {
                // A rate that cannot be worked out is reported when the run next works it out.
                steer(model, &mut self.world, thing, now, &FaultLog::default());
            }
        }
    }

    /// What neither the run nor the scene has a value for starts as the KB says.
    fn draw_starts(&mut self, thing: EntityId, unset: &FxHashSet<(EntityId, AttributeId)>) {
        let (by, model, now) = (self.by, self.by.model, self.now());
        for start in model[thing.kind()]
            .starts
            .iter()
            .filter(|start| unset.contains(&(thing, start.attribute)))
        {
            let keys = [
                by.snapshot.seed,
                self.fresh.roster.key(model, thing),
                stable_hash(&model[start.attribute].name),
            ];
            let bindings = &mut Bindings::from_slice(&[thing.into()]);
            let value =
                self.world.evaluator(now).draw(&start.value, bindings, Some(&mut Dice::new(&keys)));
            self.world.enter(thing, start.attribute, model[start.attribute].clamp(value), now);
        }
    }

    fn origin<'o>(&self, old: ThingId, thing: EntityId, columns: &'o Columns) -> Origin<'o> {
        let (before, now) = (self.by.old_entry(old), self.fresh.roster.entry(thing));
        let drifts = self.saved.live(old).into_iter().flat_map(|row| &row.drifts);
        Origin {
            old,
            columns,
            set_before: before.into_iter().flat_map(|entry| &entry.settings).copied().collect(),
            set_now: now.into_iter().flat_map(|(entry, _)| &entry.settings).copied().collect(),
            drifts: drifts.map(|&drift| (drift.attribute, drift)).collect(),
        }
    }

    /// Whether the scene says something else than it did of the attribute at some position.
    fn is_restated(&self, origin: &Origin, thing: EntityId, position: usize) -> bool {
        let attribute = self.by.model[thing.kind()].attributes[position];
        let now = (origin.set_now.get(&attribute), self.stated_now.get(&(thing, attribute)));
        let before =
            origin.columns.by_attribute[position].map_or((None, None), |Column { id, .. }| {
                (origin.set_before.get(&id), self.stated_before.get(&(origin.old, id)))
            });
        now != before && self.fresh.roster.entry(thing).is_some()
    }

    /// The value that a thing keeps, and how it drifts. `is_edited` says that the scene has changed
    /// another of its values, from which this one may follow.
    fn kept(
        &mut self,
        origin: &Origin,
        thing: EntityId,
        position: usize,
        is_edited: bool,
    ) -> Option<Kept> {
        let (by, model, old) = (self.by, self.by.model, origin.old);
        let attribute = model[thing.kind()].attributes[position];
        let is_map = attribute == model.core.holder || model.core.sides.contains(&attribute);
        if is_map && model.is_fixed(thing.kind()) {
            return None;
        }
        let column = origin.columns.by_attribute[position].filter(|column| column.has_same_type)?;
        let value = self.saved.value(old, column.position)?;
        let started_as =
            || by.snapshot.baseline.world.value(old, column.position).or(column.old_start);
        if (column.has_new_formula || (is_edited && column.follows_others))
            && started_as() == Some(value)
            && !origin.set_now.contains_key(&attribute)
        {
            return None;
        }
        let drift = origin.drifts.get(&column.id).filter(|_| model[attribute].drifts);
        match by.value(attribute, value) {
            Some(value) => {
                if model[attribute].clamp(value) != value {
                    let (owner, range) = (self.name(thing), model[attribute].range());
                    let name = &model[attribute].name;
                    self.differences.lose(format!("`{owner}.{name}` had a value outside {range}"));
                }
                Some(Kept { value, drift: drift.copied() })
            }
            None if attribute == model.core.holder => {
                self.moved.push(thing);
                let outwards = std::iter::successors(value.thing(), |&thing| {
                    by.things.holder(self.saved, thing)
                });
                let refuge = outwards
                    .take(64)
                    .find_map(|thing| by.thing(thing))
                    .unwrap_or(self.fresh.outdoors);
                Some(Kept { value: refuge.into(), drift: None })
            }
            None => {
                self.differences.lose(format!(
                    "`{}.{}` had a value that is gone",
                    self.name(thing),
                    model[attribute].name
                ));
                None
            }
        }
    }

    fn count_lost_attributes(&mut self, &Origin { old, columns, .. }: &Origin, thing: EntityId) {
        let kind = &self.by.old.kinds[usize::from(old.kind())];
        for name in &columns.lost {
            let is_recast = self.by.kind(old.kind()) != Some(thing.kind());
            let owner = if is_recast { self.name(thing) } else { &kind.name };
            self.differences.lose(format!("`{owner}.{name}` is gone, or has another type"));
        }
    }

    fn enter_tuples(&mut self) {
        let (by, fresh) = (self.by, &self.fresh.world);
        let tuples = |world: &'a save::World| {
            let relations = world.tuples.iter().zip(0..);
            relations.flat_map(|(tuples, relation)| tuples.iter().map(move |args| (relation, args)))
        };
        let before: FxHashSet<Fact> = tuples(&by.snapshot.baseline.world)
            .filter_map(|(relation, args)| by.related(relation, args))
            .collect();
        let is_withdrawn =
            |fact: &Fact| before.contains(fact) && fact.read(fresh, by.now()) == Value::NO;
        let mut kept = Vec::new();
        for (relation, args) in tuples(self.saved) {
            match by.related(relation, args) {
                Some(fact) if is_withdrawn(&fact) => {
                    self.differences.change(format!("a fact of {} removed", fact.name(by.model)))
                }
                Some(fact) => kept.push(fact),
                None => {
                    let name =
                        by.old.relations.get(relation as usize).map_or("", |rule| &rule.name);
                    self.differences.lose(format!("a fact of `{name}` no longer fits"));
                }
            }
        }
        for relation in (0..by.model.relations.len()).map(RelationId::new) {
            for fact in fresh.tuples(relation).into_iter().map(|args| Fact::Related(relation, args))
            {
                if !before.contains(&fact) {
                    self.differences.change(format!("a fact of {} added", fact.name(by.model)));
                    kept.push(fact);
                }
            }
        }
        for fact in kept {
            if let Fact::Related(relation, mut args) = fact
                && args.iter().all(|arg| arg.entity().is_some_and(|thing| self.world.exists(thing)))
            {
                self.world.relate(relation, &args, true);
                if by.model[relation].mutual {
                    args.reverse();
                    self.world.relate(relation, &args, true);
                }
            }
        }
    }

    /// No run changes an offer's hours, so those are always the latest.
    fn enter_offers(&mut self) {
        let (by, fresh) = (self.by, &self.fresh.world);
        let offers = |world: &save::World| -> FxHashMap<_, _> {
            let offer = |&(thing, affordance, hours, stands): &(_, _, save::Hours, bool)| {
                Some(((by.thing(thing)?, by.affordance(affordance)?), (hours, stands)))
            };
            world.offers.iter().filter_map(offer).collect()
        };
        let (before, current) = (offers(&by.snapshot.baseline.world), offers(self.saved));
        let at_start: FxHashSet<_> = by
            .snapshot
            .baseline
            .world
            .offers
            .iter()
            .map(|&(thing, affordance, _, stands)| (thing, affordance, stands))
            .collect();
        for &(thing, affordance, _, stands) in &self.saved.offers {
            if by.affordance(affordance).is_none()
                && !at_start.contains(&(thing, affordance, stands))
            {
                let name = by.old.affordances.get(affordance as usize).map_or("", String::as_str);
                self.differences.lose(format!("a sign for `{name}` is gone"));
            }
        }
        let mut keys: Vec<_> = current.keys().copied().chain(fresh.particular_offers()).collect();
        keys.sort_unstable();
        keys.retain(|&(thing, _)| self.world.exists(thing));
        for key @ (thing, affordance) in keys {
            let after = fresh.particular_offer(thing, affordance).capture();
            let is_restated = before.get(&key).copied() != after;
            if is_restated && self.origins.contains_key(&thing) {
                self.differences.change(format!("what {} affords changed", self.name(thing)));
            }
            if let Some((_, stands)) = if is_restated { after } else { current.get(&key).copied() }
            {
                self.world.set_offer(thing, affordance, fresh.hours(thing, affordance), stands);
            }
        }
    }
}
