//! The town as one agent believes it to be.
//!
//! An agent knows itself and what it carries, reads every public sign, and sees what its [`Eye`]
//! shows. Of anything else it believes what it remembers, and failing that, what was so when the
//! scene began. It remembers what it paid attention to: every read of something in view is a
//! [`Glimpse`], and afterwards those that were news are stored.

mod facts;
mod learning;

pub use learning::Glimpse;

use std::cell::{Cell, RefCell};

use super::{Knowledge, Memory, Origin};
use crate::base::Time;
use crate::logic::*;
use crate::model::*;
use crate::sim::acting::Claims;
use crate::sim::world::Eye;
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
    pub eye: Eye<'a>,
    /// An action is checked against the truth, and what it reads there is learnt if it fails.
    all_seeing: bool,
    /// Amounts that others have claimed count as spent.
    claims: Option<&'a Claims>,
    glimpses: RefCell<Vec<Glimpse>>,
    next_opening: Cell<Time>,
    /// The latest happening in which the agent learnt something that it has just recalled.
    grounds: Cell<Option<u64>>,
}

impl<'a> Outlook<'a> {
    pub fn new(
        scenario: &'a Scenario,
        truth: &'a World,
        memory: &'a Memory,
        agent: EntityId,
        now: Time,
    ) -> Self {
        Self {
            scenario,
            model: &truth.model,
            truth,
            memory,
            agent,
            now,
            eye: Eye::new(truth, agent, now),
            all_seeing: false,
            claims: None,
            glimpses: RefCell::default(),
            next_opening: Cell::new(Time::NEVER),
            grounds: Cell::new(None),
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

    pub fn take_grounds(&self) -> Option<u64> {
        self.grounds.take()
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

    fn in_view(&self, entity: EntityId) -> bool {
        self.all_seeing || self.eye.sees(entity)
    }

    fn shows(&self, holder: EntityId, kind: KindId) -> bool {
        self.all_seeing || self.eye.shows(holder, kind)
    }

    pub fn perceives_fact(&self, fact: &Fact) -> bool {
        match *fact {
            Fact::Attribute(entity, attribute) => {
                entity == self.agent || self.perceives(entity, attribute)
            }
            Fact::Related(relation, ref args) => self.perceives_tuple(relation, args),
            Fact::Offers(..) => true,
            Fact::Exists(entity) | Fact::Position(entity) => self.in_view(entity),
        }
    }

    /// What the agent believes of a fact, since when, and why.
    pub fn knowledge(&self, fact: &Fact) -> Knowledge {
        let value = fact.read(self, self.now);
        let unrecorded = |observed, origin| Knowledge { value, observed, origin, cause: None };
        match self.memory.recall(fact, self.now) {
            _ if self.perceives_fact(fact) => unrecorded(self.now, Origin::Seen),
            Some(known) if known.value == value => *known,
            None if value == self.recalled_fact(fact) => {
                unrecorded(self.scenario.start, Origin::Expected)
            }
            _ => unrecorded(self.now, Origin::Seen),
        }
    }

    fn recall(&self, fact: &Fact) -> Option<&Knowledge> {
        let known = self.memory.recall(fact, self.now)?;
        self.grounds.set(self.grounds.get().max(known.cause));
        Some(known)
    }

    fn perceives(&self, entity: EntityId, attribute: AttributeId) -> bool {
        let hides = || attribute != self.model.core.holder && self.is_secret(entity, attribute);
        self.in_view(entity)
            && (self.all_seeing || !hides() || self.truth.holder(entity) == Some(self.agent))
    }

    fn perceives_tuple(&self, relation: RelationId, args: &[Value]) -> bool {
        if self.model[relation].is_public {
            return true;
        }
        if args.iter().any(|&arg| self.is_ghost(arg)) {
            return false;
        }
        if self.model[relation].is_secret {
            return self.all_seeing || args.first() == Some(&self.agent.into());
        }
        args.contains(&self.agent.into())
            || args.iter().all(|arg| arg.entity().is_some_and(|entity| self.in_view(entity)))
    }

    /// Whether a thing is gone, and the agent has yet to miss it. Until then it goes on believing
    /// whatever referred to that thing.
    fn is_ghost(&self, thing: Value) -> bool {
        thing
            .entity()
            .filter(|&own| !self.all_seeing && !own.is_imagined() && !self.truth.exists(own))
            .is_some_and(|own| {
                self.exists(own)
                    && self.value(own, self.model.core.holder, self.now) != Value::NOTHING
            })
    }

    fn expects_tuple(&self, relation: RelationId, args: &[Value]) -> bool {
        let is_in_on = |arg: &Value| {
            arg.entity().is_some_and(|own| self.scenario.known_to.contains(&(self.agent, own)))
        };
        (!self.model[relation].is_secret || args.iter().any(is_in_on))
            && self.scenario.world.related(relation, args)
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
        let belief = self.recall(&Fact::Attribute(entity, attribute));
        let value = belief.map_or_else(|| self.expected(entity, attribute), |belief| belief.value);
        let holder = value.entity().filter(|_| attribute == self.model.core.holder);
        match holder.and_then(|holder| self.memory.surveyed(holder, entity.kind(), self.now)) {
            Some(looked) if belief.is_none_or(|belief| belief.observed < looked) => Value::NOTHING,
            _ => value,
        }
    }

    fn recalled_fact(&self, fact: &Fact) -> Value {
        match (fact, self.recall(fact)) {
            (&Fact::Attribute(entity, attribute), _) => self.recalled(entity, attribute),
            (_, Some(belief)) => belief.value,
            (Fact::Exists(entity), None) => (!entity.is_imagined()).into(),
            (Fact::Related(relation, args), None) => self.expects_tuple(*relation, args).into(),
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
