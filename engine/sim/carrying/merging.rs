//! Merges three worlds: the scene as it was, the scene as it is, and what the run has made of it.
//!
//! A value stays as the run has it, unless the scene now states it differently, or the KB has
//! another starting value for it and the run has never changed it. What was merely drawn or dealt
//! out differently this time stays too, so that adding a house moves nobody.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Differences;
use super::translation::Translation;
use crate::base::{Dice, stable_hash};
use crate::logic::{Bindings, Fact, Facts, Store, steer};
use crate::model::*;
use crate::sim::world::{Drift, Sheet};
use crate::sim::{SceneEntry, World};

pub struct Merger<'a> {
    by: &'a Translation<'a>,
    sheet: &'a Sheet,
    /// Only what the scene itself makes is kept, for the world that everyone expects.
    is_start: bool,
    pub world: World,
    /// For each thing that is carried over, its old id.
    pub origins: FxHashMap<EntityId, EntityId>,
    /// The things that the edit has put somewhere else.
    pub moved: Vec<EntityId>,
    pub differences: Differences,
    /// What the old scene's facts set, and what the new one's do.
    stated_before: FxHashMap<(EntityId, AttributeId), u64>,
    stated_now: FxHashMap<(EntityId, AttributeId), u64>,
}

fn setting(entry: Option<&SceneEntry>, attribute: AttributeId) -> u64 {
    entry.and_then(|own| own.settings.iter().find(|own| own.0 == attribute)).map_or(0, |own| own.1)
}

fn by_fact(stated: &[(EntityId, AttributeId, u64)]) -> FxHashMap<(EntityId, AttributeId), u64> {
    stated.iter().map(|own| ((own.0, own.1), own.2)).collect()
}

impl<'a> Merger<'a> {
    pub fn merge(by: &'a Translation, is_start: bool) -> Self {
        let baseline = &*by.snapshot.baseline;
        let mut merger = Self {
            by,
            sheet: if is_start { &baseline.world } else { &by.snapshot.world },
            is_start,
            world: World::new(by.fresh.world.model.clone()),
            origins: FxHashMap::default(),
            moved: Vec::new(),
            differences: Differences::default(),
            stated_before: by_fact(&baseline.stated),
            stated_now: by_fact(&by.fresh.stated),
        };
        merger.lay_rows();
        merger.enter_values();
        merger.enter_tuples();
        merger.enter_offers();
        merger
    }

    fn now(&self) -> crate::base::Time {
        if self.is_start { self.by.snapshot.baseline.start } else { self.by.now() }
    }

    fn name(&self, thing: EntityId) -> &'a str {
        self.by.fresh.roster.entry(thing).map_or(&self.by.model[thing.kind()].name, |own| &own.0.id)
    }

    fn lay_rows(&mut self) {
        let (by, fresh) = (self.by, &self.by.fresh.world);
        let (mut rows, mut free) = (fresh.occupancy(), vec![Vec::new(); by.model.kinds.len()]);
        let mut put = |thing: EntityId, generation: u16, is_alive| {
            let rows = &mut rows[thing.kind().index()];
            rows.resize(rows.len().max(thing.row() + 1), (0, false));
            rows[thing.row()] = (generation, is_alive);
        };
        if !self.is_start {
            // Every row is emptied with a later generation, so that no stale id comes back to life.
            for (old, new) in
                by.snapshot.baseline.world.things().filter_map(|own| Some((own, by.thing(own)?)))
            {
                put(new, old.generation().saturating_add(1), false);
            }
            for (kind, rows) in self.sheet.rows.iter().enumerate() {
                let heir = |row: u32| by.things.in_row(EntityId::new(KindId::new(kind), row, 0));
                for (row, new) in rows.iter().zip(0..).filter_map(|own| Some((own.0, heir(own.1)?)))
                {
                    put(new, row.generation.saturating_add(row.values.is_some().into()), false);
                }
                let is_empty =
                    |row: &&u32| rows.get(**row as usize).is_some_and(|own| own.values.is_none());
                for new in self
                    .sheet
                    .free
                    .get(kind)
                    .into_iter()
                    .flatten()
                    .filter(is_empty)
                    .filter_map(|&own| heir(own))
                {
                    free[new.kind().index()].push(new.row() as u32);
                }
            }
        }
        let one_of = |old| {
            if by.labels.get(&old).is_some_and(|own| own.number == 0) { "" } else { "one of " }
        };
        for old in self.sheet.things() {
            match by.thing(old).filter(|&own| !self.is_start || fresh.exists(own)) {
                Some(new) => {
                    put(new, new.generation(), true);
                    self.origins.insert(new, old);
                }
                None if self.is_start => {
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
        for &thing in &things {
            let old = self.origins.get(&thing).copied();
            let all = &model[thing.kind()].attributes;
            let restated: Vec<AttributeId> = all
                .iter()
                .copied()
                .filter(|&own| old.is_some_and(|old| self.is_restated(old, thing, own)))
                .collect();
            match old {
                None => self.differences.change(format!("{} added", self.name(thing))),
                Some(old) if Some(thing.kind()) != by.things.kind(old.kind()) => {
                    self.differences.change(format!("{} changed", self.name(thing)));
                }
                Some(_) => {}
            }
            for &own in &restated {
                self.differences.change(format!(
                    "{}.{} changed",
                    self.name(thing),
                    model[own].name
                ));
                self.moved.extend((own == model.core.holder).then_some(thing));
            }
            for &attribute in all {
                let kept = old.filter(|_| !restated.contains(&attribute));
                let kept =
                    kept.and_then(|old| self.kept(old, thing, attribute, !restated.is_empty()));
                drifts.extend(kept.and_then(|own| own.1).map(|own| (thing, own)));
                let built = || {
                    by.fresh
                        .world
                        .exists(thing)
                        .then(|| by.fresh.world.value(thing, attribute, by.fresh.start))
                };
                match kept.map(|own| own.0).or_else(built) {
                    Some(value) if model[attribute].ty.kind().is_some() => {
                        _ = references.insert((thing, attribute), value)
                    }
                    Some(value) => {
                        self.world.enter(thing, attribute, model[attribute].clamp(value), now)
                    }
                    None => _ = unset.insert((thing, attribute)),
                }
            }
            old.into_iter().for_each(|old| self.count_lost_attributes(old, thing));
        }
        // References go in as the old lists had them, since searches meet things in that order.
        let old_order = self.sheet.references.iter().filter_map(|&(thing, attribute)| {
            let thing = by.thing(thing)?;
            Some((thing, by.attribute(thing.kind(), attribute)?))
        });
        let rest = things
            .iter()
            .flat_map(|&own| model[own.kind()].attributes.iter().map(move |&id| (own, id)));
        for (thing, attribute) in old_order.chain(rest) {
            let target = references.remove(&(thing, attribute)).and_then(Value::entity);
            if let Some(target) = target.filter(|&own| self.world.exists(own)) {
                self.world.enter(thing, attribute, target.into(), now);
            }
        }
        drifts.into_iter().for_each(|(thing, drift)| self.world.enter_drift(thing, drift));
        for &thing in &things {
            self.draw_starts(thing, &unset);
            if !by.edited.is_empty() || !self.differences.is_empty() {
                steer(model, &mut self.world, thing, now);
            }
        }
    }

    /// What neither the run nor the scene has a value for starts as the KB says.
    fn draw_starts(&mut self, thing: EntityId, unset: &FxHashSet<(EntityId, AttributeId)>) {
        let (by, model, now) = (self.by, self.by.model, self.now());
        for start in
            model[thing.kind()].starts.iter().filter(|own| unset.contains(&(thing, own.attribute)))
        {
            let keys = [
                by.snapshot.seed,
                by.fresh.roster.key(model, thing),
                stable_hash(&model[start.attribute].name),
            ];
            let bindings = &mut Bindings::from_slice(&[thing.into()]);
            let value =
                self.world.evaluator(now).draw(&start.value, bindings, Some(&mut Dice::new(&keys)));
            self.world.enter(thing, start.attribute, model[start.attribute].clamp(value), now);
        }
    }

    /// Whether the scene says something else of an attribute than it did.
    fn is_restated(&self, old: EntityId, thing: EntityId, attribute: AttributeId) -> bool {
        let by = self.by;
        let Some((entry, _)) = by.fresh.roster.entry(thing) else { return false };
        let now = (setting(Some(entry), attribute), self.stated_now.get(&(thing, attribute)));
        let before =
            by.old.column(old.kind(), &by.model[attribute].name).map_or((0, None), |(_, id)| {
                let entry = by
                    .labels
                    .get(&old)
                    .and_then(|own| by.snapshot.baseline.entries.get(own.entry as usize));
                (setting(entry, id), self.stated_before.get(&(old, id)))
            });
        now != before
    }

    /// The value that a thing keeps, and how it drifts. `is_edited` says that the scene has changed
    /// another of its values, from which this one may follow.
    fn kept(
        &mut self,
        old: EntityId,
        thing: EntityId,
        attribute: AttributeId,
        is_edited: bool,
    ) -> Option<(Value, Option<Drift>)> {
        let (by, model) = (self.by, self.by.model);
        let is_map = attribute == model.core.holder || model.core.sides.contains(&attribute);
        (!is_map || !model.is_fixed(thing.kind())).then_some(())?;
        let (column, id) = by.old.column(old.kind(), &model[attribute].name)?;
        by.attribute(thing.kind(), id)?;
        let read = |sheet: &Sheet| sheet.live(old)?.values.as_ref()?.get(column).copied();
        let value = read(self.sheet)?;

        let before = by.old.kinds[old.kind().index()].starts.iter().find(|own| own.0 == id);
        let after = by.new.kinds[thing.kind().index()].starts.iter().find(|own| own.0 == attribute);
        let follows = || {
            model[thing.kind()]
                .starts
                .iter()
                .any(|own| own.attribute == attribute && own.value.low.free != 0)
        };
        let is_untouched =
            || read(&by.snapshot.baseline.world).or(before.and_then(|own| own.2)) == Some(value);
        let is_set = || setting(by.fresh.roster.entry(thing).map(|own| own.0), attribute) != 0;
        if (before.map(|own| own.1) != after.map(|own| own.1) || (is_edited && follows()))
            && is_untouched()
            && !is_set()
        {
            return None;
        }
        let drift = self
            .sheet
            .live(old)?
            .drifts
            .iter()
            .find(|own| own.attribute == id && model[attribute].drifts);
        match by.value(attribute, value) {
            Some(value) => Some((value, drift.map(|&own| Drift { attribute, ..own }))),
            None if attribute == model.core.holder => {
                self.moved.push(thing);
                let outwards =
                    std::iter::successors(value.entity(), |&own| by.things.holder(self.sheet, own));
                let refuge =
                    outwards.take(64).find_map(|own| by.thing(own)).unwrap_or(by.fresh.outdoors);
                Some((refuge.into(), None))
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

    fn count_lost_attributes(&mut self, old: EntityId, thing: EntityId) {
        let kind = &self.by.old.kinds[old.kind().index()];
        let lost =
            kind.attributes.iter().filter(|&&own| self.by.attribute(thing.kind(), own).is_none());
        for (name, _) in lost.filter_map(|own| self.by.old.attributes.get(own.index())) {
            let is_recast = self.by.things.kind(old.kind()) != Some(thing.kind());
            let owner = if is_recast { self.name(thing) } else { &kind.name };
            self.differences.lose(format!("`{owner}.{name}` is gone, or has another type"));
        }
    }

    fn enter_tuples(&mut self) {
        let (by, fresh) = (self.by, &self.by.fresh.world);
        let facts = |sheet: &'a Sheet| {
            let all = sheet.tuples.iter().enumerate();
            all.flat_map(|(id, tuples)| {
                tuples.iter().map(move |own| Fact::Related(RelationId::new(id), own.clone()))
            })
        };
        let before: FxHashSet<Fact> =
            facts(&by.snapshot.baseline.world).filter_map(|own| by.fact(&own)).collect();
        let mut kept = Vec::new();
        for old in facts(self.sheet) {
            let fact = by.fact(&old);
            let is_withdrawn = fact
                .as_ref()
                .is_some_and(|own| before.contains(own) && own.read(fresh, by.now()) == Value::NO);
            match (fact, old) {
                (Some(fact), _) if is_withdrawn => {
                    self.differences.change(format!("a fact of {} removed", fact.name(by.model)))
                }
                (Some(fact), _) => kept.push(fact),
                (None, Fact::Related(id, _)) => {
                    let name = by.old.relations.get(id.index()).map_or("", |own| &own.name);
                    self.differences.lose(format!("a fact of `{name}` no longer fits"));
                }
                (None, _) => {}
            }
        }
        for relation in (0..by.model.relations.len()).map(RelationId::new) {
            for fact in fresh.tuples(relation).into_iter().map(|own| Fact::Related(relation, own)) {
                if !before.contains(&fact) {
                    self.differences.change(format!("a fact of {} added", fact.name(by.model)));
                    kept.push(fact);
                }
            }
        }
        for fact in kept {
            if let Fact::Related(relation, mut args) = fact
                && args.iter().all(|own| own.entity().is_some_and(|own| self.world.exists(own)))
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
        let (by, fresh) = (self.by, &self.by.fresh.world);
        let offers = |sheet: &Sheet| -> FxHashMap<_, _> {
            let key = |thing, affordance| by.thing(thing).zip(by.affordance(affordance));
            sheet
                .offers
                .iter()
                .filter_map(|own| Some((key(own.0, own.1)?, (own.2, own.3))))
                .collect()
        };
        let (before, current) = (offers(&by.snapshot.baseline.world), offers(self.sheet));
        let mut keys: Vec<_> = current.keys().copied().chain(fresh.own_offers()).collect();
        keys.sort_unstable();
        keys.retain(|own| self.world.exists(own.0));
        for key @ (thing, affordance) in keys {
            let after = fresh.own_offer(thing, affordance);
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
