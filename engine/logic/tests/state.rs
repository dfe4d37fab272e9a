//! The plainest state that could work: a few maps, which every index goes through in full.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::base::{DAY, Hours, Number, Point, Rect, Time};
use crate::logic::{
    Bond, Facts, Flow, Kinds, Population, Recollection, Store, Timetable, Visit, VisitTuple,
};
use crate::model::*;

#[derive(Default)]
pub struct State {
    model: Rc<Model>,
    pub names: BTreeMap<&'static str, EntityId>,
    things: BTreeSet<EntityId>,
    rows_used: BTreeMap<KindId, u32>,
    /// Each with the time at which it was set.
    values: BTreeMap<(EntityId, AttributeId), (Value, Time)>,
    drifts: BTreeMap<(EntityId, AttributeId), Number>,
    tuples: BTreeSet<(RelationId, Vec<Value>)>,
    offers: BTreeSet<(EntityId, AffordanceId)>,
    pub positions: BTreeMap<EntityId, Point>,
    pub layers_switched_off: BTreeSet<AttributeId>,
    /// How often the evaluator has asked for every thing of a kind.
    pub scans: Cell<usize>,
}

impl State {
    pub fn new(model: Rc<Model>) -> Self {
        Self { model, ..Self::default() }
    }

    pub fn of_kinds(&self, kinds: KindRange) -> impl Iterator<Item = EntityId> {
        self.things.iter().copied().filter(move |thing| kinds.contains(thing.kind()))
    }

    fn stored(&self, entity: EntityId, attribute: AttributeId) -> (Value, Time) {
        self.values.get(&(entity, attribute)).copied().unwrap_or((Value::NOTHING, Time(0)))
    }

    fn positioned_in(&self, area: Rect) -> impl Iterator<Item = EntityId> {
        let inside = self.positions.iter().filter(move |&(_, &point)| area.contains(point));
        inside.map(|(&thing, _)| thing)
    }

    fn venues(&self, wanted: AffordanceId) -> impl Iterator<Item = EntityId> {
        self.things.iter().copied().filter(move |&thing| self.offers(thing, wanted))
    }
}

impl Facts for State {
    fn exists(&self, entity: EntityId) -> bool {
        self.things.contains(&entity)
    }

    fn value(&self, entity: EntityId, attribute: AttributeId, now: Time) -> Value {
        let ((value, since), per_day) =
            (self.stored(entity, attribute), self.drift(entity, attribute));
        let drifted = i128::from(per_day.0) * i128::from(now - since) / i128::from(DAY);
        self.model[attribute].clamp(Value(value.0 + drifted as i64))
    }

    fn drift(&self, entity: EntityId, attribute: AttributeId) -> Number {
        self.drifts.get(&(entity, attribute)).copied().unwrap_or_default()
    }

    fn related(&self, relation: RelationId, args: &[Value]) -> bool {
        self.tuples.contains(&(relation, args.to_vec()))
    }

    fn bond(&self, _: RelationId, _: EntityId, _: EntityId) -> Option<Bond> {
        None
    }

    fn recollections(&self, _: EntityId) -> &[Recollection] {
        &[]
    }

    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool {
        self.offers.contains(&(entity, affordance))
    }

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours {
        let mut offers = self.model[entity.kind()].offers.iter();
        offers
            .find(|offer| offer.affordance == affordance)
            .map_or(Hours::ALWAYS, |offer| offer.hours.clone())
    }

    fn position(&self, entity: EntityId, _: Time) -> Option<Point> {
        self.positions.get(&entity).copied()
    }

    /// Whatever has the same holder.
    fn sees(&self, viewer: EntityId, thing: EntityId, _: Time) -> bool {
        let holder = self.model.core.holder;
        self.stored(viewer, holder).0 == self.stored(thing, holder).0
    }

    fn each_in_sight(&self, viewer: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        self.of_kinds(kinds).filter(|&thing| self.sees(viewer, thing, now)).try_for_each(visit)
    }

    fn painted(&self, _: AttributeId, _: Point) -> Value {
        Value::NOTHING
    }

    fn is_switched_on(&self, layer: AttributeId) -> bool {
        !self.layers_switched_off.contains(&layer)
    }

    fn lot(&self, thing: EntityId) -> u64 {
        crate::base::draw_lot([Value::from(thing).0 as u64])
    }

    fn holder_kinds(&self) -> Kinds {
        (0..self.model.kinds.len()).map(KindId::new).collect()
    }

    fn has_fixtures(&self, holder: EntityId) -> bool {
        let is_inside = |thing| self.stored(thing, self.model.core.holder).0 == holder.into();
        self.things.iter().any(|&thing| self.model.is_fixed(thing.kind()) && is_inside(thing))
    }

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow {
        self.scans.set(self.scans.get() + 1);
        self.of_kinds(kinds).try_for_each(visit)
    }

    fn population(&self, kinds: KindRange) -> Population {
        Population { at_most: self.of_kinds(kinds).count(), is_exact: true }
    }

    fn each_place_in(&self, area: Rect, visit: Visit) -> Flow {
        self.positioned_in(area).filter(|&thing| self.model.is_place(thing)).try_for_each(visit)
    }

    fn each_mover_in(&self, area: Rect, _: KindRange, _: Time, visit: Visit) -> Flow {
        self.positioned_in(area).filter(|&thing| !self.model.is_place(thing)).try_for_each(visit)
    }

    fn each_referrer(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        let refers = |&thing: &EntityId| self.stored(thing, attribute).0 == target.into();
        self.of_kinds(kinds).filter(refers).try_for_each(visit)
    }

    fn each_tuple(
        &self,
        relation: RelationId,
        key: Option<(usize, Value)>,
        visit: VisitTuple,
    ) -> Flow {
        let tuples = self.tuples.iter().filter(|(id, _)| *id == relation).map(|(_, args)| args);
        tuples
            .filter(|args| key.is_none_or(|(position, value)| args[position] == value))
            .try_for_each(|args| visit(args))
    }

    fn timetable(&self, affordance: AffordanceId) -> Option<Timetable> {
        Some(self.venues(affordance).map(|venue| (venue, self.hours(venue, affordance))).collect())
    }

    fn each_venue(&self, affordance: AffordanceId, near: Point, visit: Visit) -> Flow {
        let mut venues: Vec<_> = self.venues(affordance).collect();
        venues.sort_by_key(|venue| self.positions.get(venue).map(|point| point.distance(near)));
        venues.into_iter().try_for_each(visit)
    }
}

impl Store for State {
    fn add(&mut self, kind: KindId) -> EntityId {
        let row = self.rows_used.entry(kind).or_default();
        let entity = EntityId::new(kind, *row, 0);
        *row += 1;
        self.things.insert(entity);
        self.offers.extend(self.model[kind].offers.iter().map(|offer| (entity, offer.affordance)));
        entity
    }

    fn set(&mut self, entity: EntityId, attribute: AttributeId, value: Value, now: Time) {
        self.values.insert((entity, attribute), (value, now));
    }

    fn set_drift(&mut self, entity: EntityId, attribute: AttributeId, per_day: Number, now: Time) {
        self.set(entity, attribute, self.value(entity, attribute, now), now);
        self.drifts.insert((entity, attribute), per_day);
    }

    fn relate(&mut self, relation: RelationId, args: &[Value], holds: bool) {
        let tuple = (relation, args.to_vec());
        _ = if holds { self.tuples.insert(tuple) } else { self.tuples.remove(&tuple) };
    }

    fn set_tie(&mut self, _: RelationId, _: [EntityId; 2], _: Number, _: Time) {}

    fn afford(&mut self, entity: EntityId, affordance: AffordanceId, holds: bool) {
        let offer = (entity, affordance);
        _ = if holds { self.offers.insert(offer) } else { self.offers.remove(&offer) };
    }

    fn remove(&mut self, entity: EntityId, _: Time) {
        self.things.remove(&entity);
        self.values.retain(|&(subject, attribute), (value, _)| {
            let refers = self.model[attribute].ty.kind().is_some() && *value == entity.into();
            subject != entity && !refers
        });
        self.drifts.retain(|&(subject, _), _| subject != entity);
        self.tuples.retain(|(_, args)| !args.contains(&entity.into()));
        self.offers.retain(|&(venue, _)| venue != entity);
    }
}

impl SceneNames for State {
    fn find(&self, name: &str) -> Option<EntityId> {
        self.names.get(name).copied()
    }

    fn names(&self) -> Vec<&str> {
        self.names.keys().copied().collect()
    }

    fn is_damaged(&self, _: &str) -> bool {
        false
    }
}
