//! Facts that note each question before they pass it on.

use super::reads::{Read, ReadLog};
use crate::base::{Hours, Number, Point, Rect, Time};
use crate::logic::*;
use crate::model::*;

pub struct Recording<'a, F> {
    facts: &'a F,
    reads: &'a ReadLog,
}

impl<'a, F: Facts> Recording<'a, F> {
    pub fn new(facts: &'a F, reads: &'a ReadLog) -> Self {
        Self { facts, reads }
    }

    #[inline]
    fn noting(&self, read: Read) -> &'a F {
        self.reads.note(read);
        self.facts
    }
}

impl<F: Facts> Facts for Recording<'_, F> {
    fn exists(&self, entity: EntityId) -> bool {
        self.noting(Read::Exists(entity)).exists(entity)
    }

    fn value(&self, entity: EntityId, attribute: AttributeId, now: Time) -> Value {
        self.reads.note_attribute(entity, attribute);
        self.facts.value(entity, attribute, now)
    }

    fn drift(&self, entity: EntityId, attribute: AttributeId) -> Number {
        self.reads.note_attribute(entity, attribute);
        self.facts.drift(entity, attribute)
    }

    fn related(&self, relation: RelationId, args: &[Value]) -> bool {
        let first = args.first().and_then(|first| first.entity());
        self.noting(Read::Relation(relation, first)).related(relation, args)
    }

    fn bond(&self, relation: RelationId, holder: EntityId, other: EntityId) -> Option<Bond> {
        self.noting(Read::Relation(relation, Some(holder))).bond(relation, holder, other)
    }

    fn recollections(&self, agent: EntityId) -> &[Recollection] {
        self.noting(Read::Memories(agent)).recollections(agent)
    }

    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool {
        self.noting(Read::Offers(affordance)).offers(entity, affordance)
    }

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours {
        self.noting(Read::Offers(affordance)).hours(entity, affordance)
    }

    fn position(&self, entity: EntityId, now: Time) -> Option<Point> {
        self.noting(Read::Position(entity)).position(entity, now)
    }

    fn sees(&self, viewer: EntityId, thing: EntityId, now: Time) -> bool {
        self.noting(Read::Sight(viewer)).sees(viewer, thing, now)
    }

    fn each_in_sight(&self, viewer: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        self.noting(Read::Sight(viewer)).each_in_sight(viewer, kinds, now, visit)
    }

    fn painted(&self, layer: AttributeId, point: Point) -> Value {
        self.noting(Read::Layer(layer)).painted(layer, point)
    }

    fn walk_lengths(&self) -> Option<&crate::logic::WalkLengths> {
        self.facts.walk_lengths().inspect(|_| _ = self.noting(Read::WalkLengths))
    }

    fn sight_limit(&self, agent: EntityId) -> Option<i64> {
        self.noting(Read::Sight(agent)).sight_limit(agent)
    }

    fn imagine(
        &self,
        other: EntityId,
        supposed: (&dyn Facts, &[Disclosure]),
        run: &mut dyn FnMut(&dyn Facts),
    ) {
        self.noting(Read::OtherMinds).imagine(other, supposed, run)
    }

    fn is_switched_on(&self, layer: AttributeId) -> bool {
        self.noting(Read::Layer(layer)).is_switched_on(layer)
    }

    fn lot(&self, thing: EntityId) -> u64 {
        self.facts.lot(thing)
    }

    fn holder_kinds(&self) -> Kinds {
        self.noting(Read::HolderKinds).holder_kinds()
    }

    /// The map does not change during a run, so there is nothing to note.
    fn has_fixtures(&self, holder: EntityId) -> bool {
        self.facts.has_fixtures(holder)
    }

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow {
        self.noting(Read::Kinds(kinds.first, kinds.end)).each_of_kind(kinds, visit)
    }

    fn each_with_value(
        &self,
        wanted: (AttributeId, Value),
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        self.reads.note(Read::Kinds(kinds.first, kinds.end));
        self.noting(Read::Values(wanted.0)).each_with_value(wanted, kinds, visit)
    }

    fn each_viewer(&self, thing: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        self.reads.note(Read::Kinds(kinds.first, kinds.end));
        self.noting(Read::Movers).each_viewer(thing, kinds, now, visit)
    }

    fn population(&self, kinds: KindRange) -> Population {
        self.noting(Read::Kinds(kinds.first, kinds.end)).population(kinds)
    }

    fn each_place_in(&self, area: Rect, visit: Visit) -> Flow {
        self.facts.each_place_in(area, visit)
    }

    fn each_mover_in(&self, area: Rect, sought: KindRange, now: Time, visit: Visit) -> Flow {
        self.noting(Read::Movers).each_mover_in(area, sought, now, visit)
    }

    fn each_referrer(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        let facts = self.noting(Read::Referrers(attribute, target));
        facts.each_referrer(attribute, target, kinds, visit)
    }

    fn each_tuple(
        &self,
        relation: RelationId,
        key: Option<(usize, Value)>,
        visit: VisitTuple,
    ) -> Flow {
        let about = key.and_then(|(_, value)| value.entity());
        self.noting(Read::Relation(relation, about)).each_tuple(relation, key, visit)
    }

    fn timetable(&self, affordance: AffordanceId) -> Option<Timetable> {
        self.noting(Read::Offers(affordance)).timetable(affordance)
    }

    fn each_venue(&self, affordance: AffordanceId, near: Point, visit: Visit) -> Flow {
        self.noting(Read::Offers(affordance)).each_venue(affordance, near, visit)
    }
}
