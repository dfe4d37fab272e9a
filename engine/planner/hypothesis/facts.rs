//! Answers the evaluator's questions from the imagined changes, and failing those, from beliefs.

use super::Hypothesis;
use crate::base::{Hours, Number, Point, Rect, Time};
use crate::logic::*;
use crate::model::*;

impl Hypothesis<'_> {
    /// The things whose attribute the plan has changed to a value that `is_sought`, and then those
    /// that `believed` gives and that the plan has left alone.
    #[inline]
    fn each_having(
        &self,
        attribute: AttributeId,
        is_sought: impl Fn(Value) -> bool,
        kinds: KindRange,
        believed: impl FnOnce(Visit) -> Flow,
        visit: Visit,
    ) -> Flow {
        for (fact, value) in self.changes() {
            if let Fact::Attribute(entity, changed) = *fact
                && changed == attribute
                && is_sought(value)
                && kinds.contains(entity.kind())
                && !self.is_removed(entity)
            {
                visit(entity)?;
            }
        }
        believed(&mut |entity| {
            let stale =
                self.has_changed(&Fact::Attribute(entity, attribute)) || self.is_removed(entity);
            if stale { GO_ON } else { visit(entity) }
        })
    }
}

impl Facts for Hypothesis<'_> {
    fn exists(&self, entity: EntityId) -> bool {
        let may_differ = self.totals.any_removed || self.totals.imagined > 0;
        let changed = may_differ.then(|| self.lookup(&Fact::Exists(entity))).flatten();
        changed.map_or_else(|| self.situation.beliefs.exists(entity), |value| value == Value::YES)
    }

    #[inline]
    fn value(&self, entity: EntityId, attribute: AttributeId, now: Time) -> Value {
        if self.is_removed(entity) {
            return Value::NOTHING;
        }
        let value = match self.lookup(&Fact::Attribute(entity, attribute)) {
            Some(value) => value,
            None if entity.is_imagined() && entity.row() >= self.first_imagined as usize => {
                Value::NOTHING
            }
            None => self.situation.beliefs.value(entity, attribute, now),
        };
        let dangles =
            self.totals.any_removed && self.situation.model[attribute].ty.kind().is_some();
        if dangles && self.any_removed(&[value]) { Value::NOTHING } else { value }
    }

    /// Time stands still while an agent plans.
    fn drift(&self, _: EntityId, _: AttributeId) -> Number {
        Number::ZERO
    }

    fn related(&self, relation: RelationId, args: &[Value]) -> bool {
        let changed = self.lookup(&Fact::Related(relation, Tuple::from_slice(args)));
        !self.any_removed(args)
            && changed.map_or_else(
                || self.situation.beliefs.related(relation, args),
                |value| value == Value::YES,
            )
    }

    fn bond(&self, relation: RelationId, holder: EntityId, other: EntityId) -> Option<Bond> {
        let changed = self.lookup(&Fact::Related(relation, [holder.into(), other.into()].into()));
        match changed.and_then(Value::number) {
            Some(value) => Some(Bond { value, since: self.situation.now, cause: None }),
            None => self.situation.beliefs.bond(relation, holder, other),
        }
    }

    /// A plan does not count on what anyone will come to remember.
    fn recollections(&self, agent: EntityId) -> &[Recollection] {
        self.situation.beliefs.recollections(agent)
    }

    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool {
        let changed = self.lookup(&Fact::Offers(entity, affordance));
        !self.is_removed(entity)
            && changed.map_or_else(
                || self.situation.beliefs.offers(entity, affordance),
                |value| value == Value::YES,
            )
    }

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours {
        self.situation.beliefs.hours(entity, affordance)
    }

    fn position(&self, entity: EntityId, now: Time) -> Option<Point> {
        match self.lookup(&Fact::Position(entity)) {
            Some(value) => value.point(),
            None if self.has_moved(entity) => None,
            None => self.situation.beliefs.position(entity, now),
        }
    }

    /// Once either has moved, only being in the same place counts as seeing.
    fn sees(&self, viewer: EntityId, thing: EntityId, now: Time) -> bool {
        if self.has_moved(viewer) || self.has_moved(thing) {
            self.evaluator().is_at(viewer, thing)
        } else {
            !self.is_removed(thing) && self.situation.beliefs.sees(viewer, thing, now)
        }
    }

    fn each_in_sight(&self, viewer: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        if self.has_moved(viewer) {
            return self.evaluator().each_around(viewer, kinds, visit);
        }
        self.moved().filter(|moved| kinds.contains(moved.kind())).try_for_each(&mut *visit)?;
        self.situation.beliefs.each_in_sight(viewer, kinds, now, &mut |thing| {
            if self.has_moved(thing) { GO_ON } else { visit(thing) }
        })
    }

    fn each_viewer(&self, thing: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        if self.has_moved(thing) {
            return self.evaluator().each_at(thing, kinds, visit);
        }
        self.moved().filter(|moved| kinds.contains(moved.kind())).try_for_each(&mut *visit)?;
        self.situation.beliefs.each_viewer(thing, kinds, now, &mut |viewer| {
            if self.has_moved(viewer) { GO_ON } else { visit(viewer) }
        })
    }

    fn each_with_value(
        &self,
        wanted: (AttributeId, Value),
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        if self.totals.imagined > 0 {
            return self.each_of_kind(kinds, visit);
        }
        // A thing that the plan has changed to any value is read, so that the step is linked to it.
        let believed = |visit: Visit| self.situation.beliefs.each_with_value(wanted, kinds, visit);
        self.each_having(wanted.0, |_| true, kinds, believed, visit)
    }

    fn painted(&self, layer: AttributeId, point: Point) -> Value {
        self.situation.beliefs.painted(layer, point)
    }

    fn walk_lengths(&self) -> Option<&crate::logic::WalkLengths> {
        self.situation.beliefs.walk_lengths()
    }

    fn sight_limit(&self, agent: EntityId) -> Option<i64> {
        self.situation.beliefs.sight_limit(agent).filter(|_| !self.has_moved(agent))
    }

    fn imagine(
        &self,
        other: EntityId,
        (state, later): (&dyn Facts, &[Disclosure]),
        run: &mut dyn FnMut(&dyn Facts),
    ) {
        let joined = (!later.is_empty()).then(|| [&self.disclosures, later].concat());
        let later = joined.as_ref().unwrap_or(&self.disclosures);
        self.situation.beliefs.imagine(other, (state, later), run)
    }

    fn imagined_count(&self) -> u32 {
        self.totals.imagined
    }

    fn is_switched_on(&self, layer: AttributeId) -> bool {
        self.situation.beliefs.is_switched_on(layer)
    }

    fn lot(&self, thing: EntityId) -> u64 {
        self.situation.beliefs.lot(thing)
    }

    fn holder_kinds(&self) -> Kinds {
        let mut kinds = self.situation.beliefs.holder_kinds();
        let holder = self.situation.model.core.holder;
        for (fact, value) in self.changes() {
            if matches!(fact, Fact::Attribute(_, attribute) if *attribute == holder) {
                kinds.extend(
                    value.entity().map(EntityId::kind).filter(|kind| !kinds.contains(kind)),
                );
            }
        }
        kinds
    }

    fn has_fixtures(&self, holder: EntityId) -> bool {
        self.situation.beliefs.has_fixtures(holder)
    }

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow {
        self.imagined_since(0)
            .filter(|entity| kinds.contains(entity.kind()))
            .try_for_each(&mut *visit)?;
        self.situation.beliefs.each_of_kind(kinds, &mut |entity| {
            if self.is_removed(entity) { GO_ON } else { visit(entity) }
        })
    }

    fn population(&self, kinds: KindRange) -> Population {
        let believed = self.situation.beliefs.population(kinds).at_most;
        Population { at_most: believed + self.totals.imagined as usize, is_exact: false }
    }

    fn each_place_in(&self, area: Rect, visit: Visit) -> Flow {
        self.situation.beliefs.each_place_in(area, visit)
    }

    fn each_mover_in(&self, area: Rect, sought: KindRange, now: Time, visit: Visit) -> Flow {
        for (fact, _) in self.changes() {
            if let Fact::Position(mover) = *fact {
                visit(mover)?;
            }
        }
        self.situation.beliefs.each_mover_in(area, sought, now, visit)
    }

    fn each_referrer(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        let believed =
            |visit: Visit| self.situation.beliefs.each_referrer(attribute, target, kinds, visit);
        self.each_having(attribute, |value| value == target.into(), kinds, believed, visit)
    }

    fn each_tuple(
        &self,
        relation: RelationId,
        key: Option<(usize, Value)>,
        visit: VisitTuple,
    ) -> Flow {
        for (fact, value) in self.changes() {
            if let Fact::Related(changed, args) = fact
                && *changed == relation
                && (value == Value::YES || self.situation.model[relation].tie.is_some())
                && key.is_none_or(|(position, wanted)| args[position] == wanted)
                && !self.any_removed(args)
            {
                visit(args)?;
            }
        }
        self.situation.beliefs.each_tuple(relation, key, &mut |args| {
            let stale = self.has_changed(&Fact::Related(relation, Tuple::from_slice(args)))
                || self.any_removed(args);
            if stale { GO_ON } else { visit(args) }
        })
    }

    fn timetable(&self, affordance: AffordanceId) -> Option<Timetable> {
        let is_as_it_was = !self.totals.any_removed
            && !self.changes().any(|(fact, _)| matches!(fact, Fact::Offers(..)));
        is_as_it_was.then(|| self.situation.beliefs.timetable(affordance))?
    }

    fn each_venue(&self, affordance: AffordanceId, near: Point, visit: Visit) -> Flow {
        for (fact, value) in self.changes() {
            if let Fact::Offers(entity, changed) = *fact
                && (changed, value) == (affordance, Value::YES)
                && !self.is_removed(entity)
            {
                visit(entity)?;
            }
        }
        self.situation.beliefs.each_venue(affordance, near, &mut |entity| {
            let stale =
                self.has_changed(&Fact::Offers(entity, affordance)) || self.is_removed(entity);
            if stale { GO_ON } else { visit(entity) }
        })
    }
}
