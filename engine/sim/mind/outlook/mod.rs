//! The town as one agent believes it to be.
//!
//! An agent knows itself and what it carries, reads every public sign, and sees the place that it
//! is in. Of anything else it believes what it remembers, and failing that, what was so when the
//! scene began. It remembers what it paid attention to: every read of something in view is a
//! [`Glimpse`], and afterwards those that were news are stored.

mod learning;

pub use learning::Glimpse;

use std::cell::{Cell, RefCell};

use smallvec::SmallVec;

use super::memory::Memory;
use crate::base::{Hours, Number, Point, Time};
use crate::logic::*;
use crate::model::*;
use crate::sim::claims::Claims;
use crate::sim::{Scenario, World};

/// What an agent takes in during one thought.
const ATTENTION: usize = 64;

pub struct Outlook<'a> {
    scenario: &'a Scenario,
    model: &'a Model,
    truth: &'a World,
    memory: &'a Memory,
    agent: EntityId,
    now: Time,
    /// The places around the agent, innermost first. Nothing is in view on the open street.
    around: SmallVec<[EntityId; 4]>,
    /// An action is checked against the truth, and what it reads there is learnt if it fails.
    all_seeing: bool,
    /// Amounts that others have claimed count as spent.
    claims: Option<&'a Claims>,
    glimpses: RefCell<Vec<Glimpse>>,
    next_opening: Cell<Time>,
}

impl<'a> Outlook<'a> {
    pub fn new(
        scenario: &'a Scenario,
        truth: &'a World,
        memory: &'a Memory,
        agent: EntityId,
        now: Time,
    ) -> Self {
        let outwards = std::iter::successors(truth.holder(agent), |&inner| truth.holder(inner));
        let around = outwards.take(16).filter(|&place| place != scenario.outdoors).collect();
        Self {
            scenario,
            model: &truth.model,
            truth,
            memory,
            agent,
            now,
            around,
            all_seeing: false,
            claims: None,
            glimpses: RefCell::default(),
            next_opening: Cell::new(Time::NEVER),
        }
    }

    pub fn of_the_truth(self, claims: Option<&'a Claims>) -> Self {
        Self { all_seeing: true, claims, ..self }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self.model, self, self.now).seen_by(self.agent)
    }

    /// When the first of the venues that the agent found shut will open.
    pub fn next_opening(&self) -> Time {
        self.next_opening.get()
    }

    pub fn into_glimpses(self) -> Vec<Glimpse> {
        self.glimpses.into_inner()
    }

    fn glimpse(&self, glimpse: Glimpse) {
        let mut glimpses = self.glimpses.borrow_mut();
        if glimpses.len() < ATTENTION && !glimpses.contains(&glimpse) {
            glimpses.push(glimpse);
        }
    }

    fn is_secret(&self, entity: EntityId, attribute: AttributeId) -> bool {
        self.model[entity.kind()].secrets.contains(&attribute)
            && !self.scenario.known_to.contains(&(self.agent, entity))
    }

    fn sees(&self, entity: EntityId) -> bool {
        if entity == self.agent || self.all_seeing || self.around.contains(&entity) {
            return true;
        }
        if self.model.is_way(entity) {
            let side = |&side: &AttributeId| self.truth.value(entity, side, self.now).entity();
            return self
                .model
                .core
                .sides
                .iter()
                .filter_map(side)
                .any(|place| self.around.contains(&place));
        }
        !self.model.is_place(entity)
            && self.truth.holder(entity).is_some_and(|holder| self.shows(holder, entity.kind()))
    }

    /// Whether the agent would see a thing of this kind if `holder` held it.
    fn shows(&self, holder: EntityId, kind: KindId) -> bool {
        if holder == self.agent || self.all_seeing || self.around.contains(&holder) {
            return true;
        }
        let is_pocketed = self.model[kind].secrets.contains(&self.model.core.holder);
        !self.model.is_place(holder) && !is_pocketed && self.sees(holder)
    }

    fn perceives(&self, entity: EntityId, attribute: AttributeId) -> bool {
        let hides = || attribute != self.model.core.holder && self.is_secret(entity, attribute);
        self.sees(entity)
            && (self.all_seeing || !hides() || self.truth.holder(entity) == Some(self.agent))
    }

    fn perceives_tuple(&self, args: &[Value]) -> bool {
        args.contains(&self.agent.into())
            || args.iter().all(|arg| arg.entity().is_some_and(|entity| self.sees(entity)))
    }

    fn expected(&self, entity: EntityId, attribute: AttributeId) -> Value {
        let start = &self.scenario.world;
        if self.is_secret(entity, attribute) {
            Value::NOTHING
        } else if start.exists(entity) {
            start.value(entity, attribute, self.now)
        } else {
            let usual = self.model[entity.kind()]
                .starts
                .iter()
                .find(|own| own.attribute == attribute && own.value.low.free == 0);
            usual.map_or(Value::NOTHING, |usual| {
                start.evaluator(self.now).draw(&usual.value, &mut Bindings::new(), None)
            })
        }
    }

    /// What the agent would believe of an attribute with its eyes shut.
    fn recalled(&self, entity: EntityId, attribute: AttributeId) -> Value {
        let belief = self.memory.recall(&Fact::Attribute(entity, attribute), self.now);
        let value = belief.map_or_else(|| self.expected(entity, attribute), |belief| belief.value);
        let holder = value.entity().filter(|_| attribute == self.model.core.holder);
        match holder.and_then(|holder| self.memory.surveyed(holder, entity.kind(), self.now)) {
            Some(looked) if belief.is_none_or(|belief| belief.observed < looked) => Value::NOTHING,
            _ => value,
        }
    }

    fn recalled_fact(&self, fact: &Fact) -> Value {
        match (fact, self.memory.recall(fact, self.now)) {
            (&Fact::Attribute(entity, attribute), _) => self.recalled(entity, attribute),
            (_, Some(belief)) => belief.value,
            (Fact::Exists(entity), None) => (!entity.is_imagined()).into(),
            (_, None) => fact.read(&self.scenario.world, self.now),
        }
    }

    /// The things that the agent, with its eyes shut, would say refer to `target`.
    fn each_recalled(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        for (fact, value) in self.memory.facts(self.now) {
            if let Fact::Attribute(entity, own) = *fact
                && (own, value) == (attribute, target.into())
                && kinds.contains(entity.kind())
                && self.recalled(entity, attribute) == value
            {
                visit(entity)?;
            }
        }
        let is_holder = attribute == self.model.core.holder;
        let is_surveyed =
            |kind| is_holder && self.memory.surveyed(target, kind, self.now).is_some();
        kinds.iter().filter(|&kind| !is_surveyed(kind)).try_for_each(|kind| {
            self.scenario.world.each_referrer(
                attribute,
                target,
                KindRange::exactly(kind),
                &mut |entity| {
                    let is_remembered =
                        self.memory.recall(&Fact::Attribute(entity, attribute), self.now).is_some();
                    if is_remembered || self.is_secret(entity, attribute) {
                        GO_ON
                    } else {
                        visit(entity)
                    }
                },
            )
        })
    }
}

impl Facts for Outlook<'_> {
    fn exists(&self, entity: EntityId) -> bool {
        if !self.all_seeing {
            return self.recalled_fact(&Fact::Exists(entity)) == Value::YES;
        }
        self.glimpse(Glimpse::Fact(Fact::Exists(entity)));
        self.truth.exists(entity)
    }

    fn value(&self, entity: EntityId, attribute: AttributeId, now: Time) -> Value {
        let is_holder = attribute == self.model.core.holder;
        let is_known = entity == self.agent || (is_holder && self.model.is_place(entity));
        if is_known || self.perceives(entity, attribute) {
            if !is_known {
                self.glimpse(Glimpse::Fact(Fact::Attribute(entity, attribute)));
            }
            let value = self.truth.value(entity, attribute, now);
            let reserved = self.claims.map_or(0, |claims| claims.reserved(entity, attribute));
            return if reserved == 0 { value } else { Value(value.0.saturating_sub(reserved)) };
        }
        let believed = self.recalled(entity, attribute);
        if let Some(holder) =
            believed.entity().filter(|&holder| is_holder && self.shows(holder, entity.kind()))
        {
            // It should be in plain view, and is not.
            self.glimpse(Glimpse::Referrers(attribute, holder, KindRange::exactly(entity.kind())));
            self.glimpse(Glimpse::Fact(Fact::Attribute(entity, attribute)));
            return Value::NOTHING;
        }
        believed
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
        if !self.perceives_tuple(args) {
            return self.recalled_fact(&fact()) == Value::YES;
        }
        if !args.contains(&self.agent.into()) {
            self.glimpse(Glimpse::Fact(fact()));
        }
        self.truth.related(relation, args)
    }

    fn offers(&self, entity: EntityId, affordance: AffordanceId) -> bool {
        self.glimpse(Glimpse::Venues(affordance));
        self.truth.offers(entity, affordance)
    }

    fn hours(&self, entity: EntityId, affordance: AffordanceId) -> Hours {
        let hours = self.truth.hours(entity, affordance);
        if !hours.contain(self.now) {
            self.next_opening.set(self.next_opening.get().min(hours.next_change(self.now)));
        }
        hours
    }

    fn position(&self, entity: EntityId, now: Time) -> Option<Point> {
        if entity == self.agent {
            self.truth.position(entity, now)
        } else {
            self.truth.ground.position(entity)
        }
    }

    fn holder_kinds(&self) -> Kinds {
        let mut kinds = self.truth.holder_kinds();
        let is_holding = |(fact, value): (&Fact, Value)| {
            value
                .entity()
                .filter(|_| matches!(fact, Fact::Attribute(_, id) if *id == self.model.core.holder))
        };
        kinds.extend(self.scenario.world.holder_kinds());
        kinds.extend(self.memory.facts(self.now).filter_map(is_holding).map(EntityId::kind));
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    fn each_of_kind(&self, kinds: KindRange, visit: Visit) -> Flow {
        self.glimpse(Glimpse::Kinds(kinds));
        if self.all_seeing {
            return self.truth.each_of_kind(kinds, visit);
        }
        let start = &self.scenario.world;
        start.each_of_kind(kinds, &mut |entity| {
            if self.exists(entity) { visit(entity) } else { GO_ON }
        })?;
        let is_remembered = |entity| {
            self.memory
                .facts(self.now)
                .any(|(fact, _)| matches!(fact, Fact::Attribute(own, _) if *own == entity))
        };
        self.truth.each_of_kind(kinds, &mut |entity| {
            if !start.exists(entity) && (self.sees(entity) || is_remembered(entity)) {
                visit(entity)
            } else {
                GO_ON
            }
        })
    }

    fn each_referrer(
        &self,
        attribute: AttributeId,
        target: EntityId,
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        let is_holder = attribute == self.model.core.holder;
        let in_view = !is_holder || self.shows(target, self.model.core.thing);
        if in_view {
            if target != self.agent || !is_holder {
                self.glimpse(Glimpse::Referrers(attribute, target, kinds));
            }
            self.truth.each_referrer(attribute, target, kinds, &mut |entity| {
                if self.perceives(entity, attribute) { visit(entity) } else { GO_ON }
            })?;
        } else if kinds.contains(self.agent.kind()) && self.truth.holder(self.agent) == Some(target)
        {
            visit(self.agent)?;
        }
        let is_all_seen = self.all_seeing
            || (is_holder && (target == self.agent || self.around.contains(&target)));
        if is_all_seen
            && !(is_holder
                && self.model.overlap(kinds.first, self.model.core.place)
                && !self.all_seeing)
        {
            return GO_ON;
        }
        self.each_recalled(attribute, target, kinds, &mut |entity| {
            let still_believed = !self.perceives(entity, attribute)
                && self.value(entity, attribute, self.now) == target.into();
            if still_believed { visit(entity) } else { GO_ON }
        })
    }

    fn each_tuple(
        &self,
        relation: RelationId,
        key: Option<(usize, Value)>,
        visit: VisitTuple,
    ) -> Flow {
        self.glimpse(Glimpse::Tuples(relation, key.and_then(|key| key.1.entity())));
        self.truth.each_tuple(relation, key, &mut |args| {
            if self.perceives_tuple(args) { visit(args) } else { GO_ON }
        })?;
        for (fact, value) in self.memory.facts(self.now) {
            if let Fact::Related(own, args) = fact
                && (*own, value) == (relation, Value::YES)
                && key.is_none_or(|(position, wanted)| args[position] == wanted)
                && !self.perceives_tuple(args)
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
            if self.perceives_tuple(args) {
                // Seeing that it no longer holds is worth remembering.
                self.related(relation, args);
                return GO_ON;
            }
            if is_remembered() { GO_ON } else { visit(args) }
        })
    }

    fn each_venue(&self, affordance: AffordanceId, near: Point, visit: Visit) -> Flow {
        self.glimpse(Glimpse::Venues(affordance));
        self.truth.each_venue(affordance, near, visit)
    }
}
