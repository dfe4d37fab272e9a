//! Answers the evaluator's questions from what an agent sees, remembers and expects.

use super::learning::HANDFUL;
use super::{BeliefView, Glimpse};
use crate::base::{Hours, Number, Point, Rect, Time};
use crate::logic::*;
use crate::model::*;
use crate::sim::world::Surroundings;

impl<F: Surroundings + ?Sized> BeliefView<'_, F> {
    #[inline(never)]
    fn believed(&self, entity: EntityId, attribute: AttributeId, now: Time) -> Value {
        let is_holder = attribute == self.model.core.holder;
        let is_known = entity == self.agent
            || (is_holder && self.model.is_place(entity))
            || self.model[attribute].is_layer
            || self.is_party_to(entity);
        if is_known || self.perceives(entity, attribute) {
            if !is_known {
                self.glimpse(Glimpse::Fact(Fact::Attribute(entity, attribute)));
            }
            let value = self.truth.value(entity, attribute, now);
            if value == Value::NOTHING && !is_holder && self.model[attribute].ty.kind().is_some() {
                return Some(self.recalled(entity, attribute))
                    .filter(|&old| self.is_gone_unnoticed(old))
                    .into();
            }
            if is_holder && !is_known && value == self.scenario.outdoors.into() {
                self.glimpse(Glimpse::Fact(Fact::Position(entity)));
            }
            let reserved = self.reserved.map_or(0, |reserved| reserved(entity, attribute));
            return if reserved == 0 { value } else { Value(value.0.saturating_sub(reserved)) };
        }
        let believed = self.recalled(entity, attribute);
        // It may be brought into view, and a lookout follows only where agents are.
        if self.log.is_some()
            && !self.model.is_fixed(entity.kind())
            && !(is_holder && self.model.is_agent(entity))
        {
            self.glimpse(Glimpse::AttributeOfKind(entity.kind(), attribute));
        }
        if !is_holder {
            return believed;
        }
        let is_missed =
            believed == Value::NOTHING && !self.scenario.catalog.is_interchangeable(entity.kind());
        if (is_missed || self.model.is_agent(entity)) && !entity.is_imagined() {
            self.glimpse(Glimpse::Sight(entity));
        }
        if believed == self.scenario.outdoors.into()
            && self
                .recalled_fact(&Fact::Position(entity))
                .point()
                .is_some_and(|point| self.eye.reaches(point))
        {
            self.glimpse(Glimpse::Fact(Fact::Attribute(entity, attribute)));
            return Value::NOTHING;
        }
        if let Some(holder) = believed.entity().filter(|&holder| self.shows(holder, entity.kind()))
        {
            // It should be in plain view, and is not.
            self.glimpse(Glimpse::Referrers(attribute, holder, KindRange::exactly(entity.kind())));
            self.glimpse(Glimpse::Fact(Fact::Attribute(entity, attribute)));
            return Value::NOTHING;
        }
        believed
    }
}

impl<F: Surroundings + ?Sized> Facts for BeliefView<'_, F> {
    fn exists(&self, entity: EntityId) -> bool {
        // Nobody goes on believing in a record that is gone.
        if self.model[entity.kind()].is_record
            || (entity.is_imagined() && self.truth.imagined_count() > 0)
        {
            return self.truth.exists(entity);
        }
        if !self.all_seeing {
            return entity == self.agent
                || self
                    .recall(&Fact::Exists(entity))
                    .map_or(!entity.is_imagined(), |known| known.value == Value::YES);
        }
        self.glimpse(Glimpse::Fact(Fact::Exists(entity)));
        self.truth.exists(entity)
    }

    fn value(&self, entity: EntityId, attribute: AttributeId, now: Time) -> Value {
        // Most reads are of the agent itself. Only a blank can hide something that is gone.
        if entity == self.agent && self.reserved.is_none() {
            let value = self.truth.value(entity, attribute, now);
            if value != Value::NOTHING {
                return value;
            }
        }
        self.believed(entity, attribute, now)
    }

    fn drift(&self, entity: EntityId, attribute: AttributeId) -> Number {
        if entity == self.agent || self.perceives(entity, attribute) {
            self.truth.drift(entity, attribute)
        } else {
            Number::ZERO
        }
    }

    fn related(&self, relation: RelationId, args: &[Value]) -> bool {
        let fact = || Fact::Related(relation, Tuple::from_slice(args));
        if !self.perceives_tuple(relation, args) {
            return self.recalled_fact(&fact()) == Value::YES;
        }
        if !args.contains(&self.agent.into()) {
            self.glimpse(Glimpse::Fact(fact()));
        }
        self.truth.related(relation, args)
    }

    fn bond(&self, relation: RelationId, holder: EntityId, other: EntityId) -> Option<Bond> {
        self.truth
            .bond(relation, holder, other)
            .filter(|_| self.knows_tie(relation, &[holder.into(), other.into()]))
    }

    fn recollections(&self, agent: EntityId) -> &[Recollection] {
        if agent == self.agent { self.truth.recollections(agent) } else { &[] }
    }

    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool {
        self.glimpse(Glimpse::Venues(affordance));
        self.truth.offers(entity, affordance)
    }

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours {
        let hours = self.truth.hours(entity, affordance);
        if let Some(log) = self.log.filter(|_| !hours.contain(self.now)) {
            log.note_shut_until(hours.next_change(self.now));
        }
        hours
    }

    fn position(&self, entity: EntityId, now: Time) -> Option<Point> {
        if entity == self.agent || self.model.is_place(entity) || self.in_view(entity) {
            return self.truth.position(entity, now);
        }
        let is_outside =
            self.value(entity, self.model.core.holder, now) == self.scenario.outdoors.into();
        is_outside.then(|| self.recalled_fact(&Fact::Position(entity)).point())?
    }

    /// Of what another sees, an agent can tell only what is in its own view too.
    fn sees(&self, viewer: EntityId, thing: EntityId, now: Time) -> bool {
        let both = [viewer, thing].into_iter().filter(|&other| other != self.agent);
        both.clone().for_each(|other| self.glimpse(Glimpse::Sight(other)));
        let is_seen = (self.all_seeing || !self.eye.is_shut())
            && both.clone().all(|other| self.in_view(other))
            && ((viewer == self.agent && !self.all_seeing) || self.truth.sees(viewer, thing, now));
        let sighted = both.filter(|other| is_seen && !self.model.is_fixed(other.kind()));
        sighted.for_each(|other| _ = self.value(other, self.model.core.holder, now));
        is_seen
    }

    fn each_in_sight(&self, viewer: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        if self.all_seeing {
            return self.truth.each_in_sight(viewer, kinds, now, visit);
        }
        let are_agents = self.model.is_a(kinds.first, self.model.core.agent);
        let Some(log) = self.log.filter(|log| are_agents && log.is_for_goals()) else {
            self.glimpse(Glimpse::Looking(kinds));
            return self.eye.each(kinds, visit);
        };
        self.glimpse(Glimpse::Screening(kinds));
        self.eye.each(kinds, &mut |other| {
            log.glancing_at((other != self.agent).then_some(other), || visit(other))
        })
    }

    fn painted(&self, layer: AttributeId, point: Point) -> Value {
        self.truth.painted(layer, point)
    }

    fn walk_lengths(&self) -> Option<&WalkLengths> {
        self.truth.walk_lengths()
    }

    fn sight_limit(&self, agent: EntityId) -> Option<i64> {
        self.truth.sight_limit(agent).filter(|_| self.in_view(agent))
    }

    fn imagine(
        &self,
        other: EntityId,
        supposed: (&dyn Facts, &[Disclosure]),
        run: &mut dyn FnMut(&dyn Facts),
    ) {
        self.lend_view_of(other, supposed, run)
    }

    fn imagined_count(&self) -> u32 {
        self.truth.imagined_count()
    }

    fn is_switched_on(&self, layer: AttributeId) -> bool {
        self.truth.is_switched_on(layer)
    }

    fn lot(&self, thing: EntityId) -> u64 {
        self.truth.lot(thing)
    }

    fn holder_kinds(&self) -> Kinds {
        let mut kinds = self.truth.holder_kinds();
        let is_holding = |(fact, value): (&Fact, Value)| {
            value
                .entity()
                .filter(|_| matches!(fact, Fact::Attribute(_, id) if *id == self.model.core.holder))
        };
        let remembered = self.memory.facts(self.now).filter_map(is_holding).map(EntityId::kind);
        for kind in self.scenario.world.holder_kinds().iter().copied().chain(remembered) {
            if let Err(index) = kinds.binary_search(&kind) {
                kinds.insert(index, kind);
            }
        }
        kinds
    }

    fn has_fixtures(&self, holder: EntityId) -> bool {
        self.truth.has_fixtures(holder)
    }

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow {
        self.glimpse(Glimpse::Kinds(kinds));
        if self.all_seeing || self.model[kinds.first].amounts.is_some() {
            return self.truth.each_of_kind(kinds, visit);
        }
        let start = &self.scenario.world;
        start.each_of_kind(kinds, &mut |entity| {
            if self.exists(entity) && self.may_know_of(entity) { visit(entity) } else { GO_ON }
        })?;
        self.truth.each_of_kind(kinds, &mut |entity| {
            if start.exists(entity) {
                return GO_ON;
            }
            if !self.in_view(entity) {
                if !self.memory.has_attribute_of(entity, self.now) {
                    return GO_ON;
                }
                self.glimpse(Glimpse::Fact(Fact::Exists(entity)));
            }
            visit(entity)
        })
    }

    /// Those that had the value at the start, are seen to have it, or are remembered to.
    fn each_with_value(
        &self,
        wanted: (AttributeId, Value),
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        let (start, (attribute, value)) = (&self.scenario.world, wanted);
        let may_be_usual = |kind: KindId| {
            let mut starts = self.model[kind].starts.iter();
            let usual = starts.find(|given| given.attribute == attribute);
            usual.is_some_and(|usual| usual.value.low.as_constant().is_none_or(|low| low == value))
        };
        if self.all_seeing || value == Value::NO || kinds.iter().any(may_be_usual) {
            return self.each_of_kind(kinds, visit);
        }
        self.glimpse(Glimpse::Kinds(kinds));
        self.glimpse(Glimpse::Sifted(kinds, attribute));
        kinds.iter().for_each(|kind| self.glimpse(Glimpse::AttributeOfKind(kind, attribute)));
        start.each_with_value(wanted, kinds, &mut |thing| {
            if self.exists(thing) { visit(thing) } else { GO_ON }
        })?;
        let is_new = |thing| start.value(thing, attribute, self.now) != value;
        let is_shown = |thing| thing == self.agent || self.in_view(thing);
        self.truth.each_with_value(wanted, kinds, &mut |thing| {
            if is_new(thing) && is_shown(thing) { visit(thing) } else { GO_ON }
        })?;
        for (fact, believed) in self.memory.facts(self.now) {
            if let Fact::Attribute(thing, read) = *fact
                && (read, believed) == wanted
                && kinds.contains(thing.kind())
                && is_new(thing)
                && !(is_shown(thing) && self.truth.value(thing, attribute, self.now) == value)
                && if start.exists(thing) { self.exists(thing) } else { self.truth.exists(thing) }
            {
                visit(thing)?;
            }
        }
        GO_ON
    }

    fn each_viewer(&self, thing: EntityId, kinds: KindRange, now: Time, visit: Visit) -> Flow {
        if self.all_seeing {
            return self.truth.each_viewer(thing, kinds, now, visit);
        }
        self.glimpse(Glimpse::Looking(kinds));
        visit(self.agent)?;
        self.eye.each(kinds, &mut |other| if other == self.agent { GO_ON } else { visit(other) })
    }

    fn population(&self, kinds: KindRange) -> Population {
        let [at_first, now] = [self.scenario.world.population(kinds), self.truth.population(kinds)];
        Population { at_most: at_first.at_most + now.at_most, is_exact: false }
    }

    fn each_place_in(&self, area: Rect, visit: Visit) -> Flow {
        self.truth.each_place_in(area, visit)
    }

    fn each_mover_in(&self, area: Rect, sought: KindRange, now: Time, visit: Visit) -> Flow {
        let is_screened = self.model.is_a(sought.first, self.model.core.agent)
            && self.log.is_some_and(|log| log.is_for_goals());
        self.glimpse(if is_screened {
            Glimpse::Screening(sought)
        } else {
            Glimpse::Looking(sought)
        });
        self.truth.each_mover_in(area, sought, now, &mut |mover| {
            if self.in_view(mover) { visit(mover) } else { GO_ON }
        })?;
        for (fact, _) in self.memory.facts(self.now) {
            if let Fact::Position(mover) = *fact {
                visit(mover)?;
            }
        }
        self.scenario.world.each_mover_in(area, sought, now, visit)
    }

    fn each_referrer(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        let is_holder = attribute == self.model.core.holder;
        // The agent is woken by any change to its own records.
        if target == self.agent && self.model[kinds.first].is_record {
            return self.truth.each_referrer(attribute, target, kinds, visit);
        }
        let in_view =
            !is_holder || target == self.agent || self.shows(target, self.model.core.thing);
        if in_view {
            if target != self.agent || !is_holder {
                self.glimpse(Glimpse::Referrers(attribute, target, kinds));
            }
            let mut count = 0;
            self.truth.each_referrer(attribute, target, kinds, &mut |entity| {
                count += 1;
                if self.perceives(entity, attribute) { visit(entity) } else { GO_ON }
            })?;
            if count > HANDFUL && is_holder && target != self.agent {
                self.glimpse(Glimpse::AllContents(target, kinds));
            }
        } else if self.log.is_some_and(|log| !log.is_for_goals())
            && self.model.is_place(target)
            && target != self.scenario.outdoors
            && !self.model.overlap(kinds.first, self.model.core.agent)
            && !self.model.is_fixed(kinds.first)
        {
            // A goal that is stuck for want of such things is tried again on sight of one.
            self.glimpse(Glimpse::Looking(kinds));
        } else if target == self.scenario.outdoors {
            self.each_in_sight(self.agent, kinds, self.now, &mut |entity| {
                if self.true_holder(entity) == Some(target) { visit(entity) } else { GO_ON }
            })?;
        }
        let is_all_seen = self.all_seeing
            || (is_holder
                && !self.eye.is_shut()
                && (target == self.agent || self.eye.around().contains(&target)));
        if is_all_seen
            && !(is_holder
                && self.model.overlap(kinds.first, self.model.core.place)
                && !self.all_seeing)
        {
            return GO_ON;
        }
        // A room may be in view while its building is not, and then it has not been listed yet.
        let may_be_unlisted = |entity: EntityId| {
            !in_view && target != self.scenario.outdoors && self.model.is_fixed(entity.kind())
        };
        self.each_recalled(attribute, target, kinds, &mut |entity| {
            let still_believed = (may_be_unlisted(entity) || !self.perceives(entity, attribute))
                && self.value(entity, attribute, self.now) == target.into()
                && (is_holder || self.exists(entity));
            if still_believed { visit(entity) } else { GO_ON }
        })
    }

    fn each_tuple(
        &self,
        relation: RelationId,
        key: Option<(usize, Value)>,
        visit: VisitTuple,
    ) -> Flow {
        // An agent is woken by any change to a tie that it knows, so it need not watch for one.
        if self.model[relation].tie.is_some() {
            let key = key.or(self.model[relation].is_secret.then_some((0, self.agent.into())));
            return self.truth.each_tuple(relation, key, &mut |ends| {
                if self.knows_tie(relation, ends) { visit(ends) } else { GO_ON }
            });
        }
        self.glimpse(Glimpse::Tuples(relation, key.and_then(|key| key.1.entity())));
        self.truth.each_tuple(relation, key, &mut |args| {
            if self.perceives_tuple(relation, args) { visit(args) } else { GO_ON }
        })?;
        for (fact, value) in self.memory.facts(self.now) {
            if let Fact::Related(believed, args) = fact
                && (*believed, value) == (relation, Value::YES)
                && key.is_none_or(|(position, wanted)| args[position] == wanted)
                && !self.perceives_tuple(relation, args)
            {
                visit(args)?;
            }
        }
        self.scenario.world.each_tuple(relation, key, &mut |args| {
            let is_remembered = || {
                self.memory
                    .recall(&Fact::Related(relation, Tuple::from_slice(args)), self.now)
                    .is_some()
            };
            if self.perceives_tuple(relation, args) {
                // Seeing that it no longer holds is worth remembering.
                self.related(relation, args);
                return GO_ON;
            }
            if is_remembered() || !self.expects_tuple(relation, args) { GO_ON } else { visit(args) }
        })
    }

    fn timetable(&self, affordance: AffordanceId) -> Option<Timetable> {
        self.glimpse(Glimpse::Venues(affordance));
        self.truth.timetable(affordance)
    }

    fn each_venue(&self, affordance: AffordanceId, near: Point, visit: Visit) -> Flow {
        self.glimpse(Glimpse::Venues(affordance));
        self.truth.each_venue(affordance, near, visit)
    }
}
