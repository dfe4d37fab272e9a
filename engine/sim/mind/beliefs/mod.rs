//! The town as one agent believes it to be.
//!
//! An agent knows itself and what it carries, reads every public sign, and sees what its [`Eye`]
//! shows. Of anything else it believes what it remembers, and failing that, what was so when the
//! scene began. It remembers what it paid attention to: every read of something in view is a
//! [`Glimpse`], and afterwards those that differ from what it believed are stored.
//!
//! The view lies over any [`Facts`], and is `Facts` itself. So one view over another gives what one
//! agent thinks that another believes.

mod facts;
mod glimpses;
mod imagining;
mod learning;
#[cfg(test)]
mod tests;

pub use glimpses::{Glimpse, GlimpseLog};
pub use imagining::FRESH_SIGHTING;
pub use learning::{Learning, Manner};

use super::{Knowledge, Memory, Origin};
use crate::base::Time;
use crate::logic::*;
use crate::model::*;
use crate::sim::scenario::Scenario;
use crate::sim::world::{Eye, Surroundings, World};

/// How much of a thing's amount others have set aside.
pub type Reserved<'a> = &'a dyn Fn(EntityId, AttributeId) -> i64;

pub struct BeliefView<'a, F: Surroundings + ?Sized = World> {
    scenario: &'a Scenario,
    model: &'a Model,
    /// What the agent's eyes are turned on.
    truth: &'a F,
    memory: &'a Memory,
    agent: EntityId,
    now: Time,
    pub eye: Eye<'a, F>,
    all_seeing: bool,
    reserved: Option<Reserved<'a>>,
    log: Option<&'a GlimpseLog>,
    faults: &'a FaultLog,
}

impl<'a, F: Surroundings + ?Sized> BeliefView<'a, F> {
    pub fn new(
        scenario: &'a Scenario,
        truth: &'a F,
        memory: &'a Memory,
        agent: EntityId,
        now: Time,
        faults: &'a FaultLog,
    ) -> Self {
        let World { model, ground, .. } = &scenario.world;
        Self {
            scenario,
            model,
            truth,
            memory,
            agent,
            now,
            eye: Eye::new(model, ground, truth, agent, now),
            all_seeing: false,
            reserved: None,
            log: None,
            faults,
        }
    }

    /// Notes in `log` what the agent takes in.
    pub fn noting(self, log: &'a GlimpseLog) -> Self {
        Self { log: Some(log), ..self }
    }

    /// Hides nothing from the agent. It learns through this what it has done or run into.
    pub fn all_seeing(self) -> Self {
        Self { all_seeing: true, ..self }
    }

    /// As if what the agent is doing did not dull its sight.
    pub fn undulled(self) -> Self {
        Self { eye: self.eye.undulled(), ..self }
    }

    /// Counts as spent what others have set aside.
    pub fn without_reserved(self, reserved: Reserved<'a>) -> Self {
        Self { reserved: Some(reserved), ..self }
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator::new(self.model, self, self.now).seen_by(self.agent).reporting_to(self.faults)
    }

    fn glimpse(&self, glimpse: Glimpse) {
        if let Some(log) = self.log {
            log.note(glimpse);
        }
    }

    fn true_holder(&self, thing: EntityId) -> Option<EntityId> {
        self.truth.holder_of(self.model, thing, self.now)
    }

    fn is_secret(&self, entity: EntityId, attribute: AttributeId) -> bool {
        self.model[entity.kind()].secrets.contains(&attribute) && !self.is_in_on(entity)
    }

    /// Only those who are in on a secret know who else is.
    fn is_in_on(&self, thing: EntityId) -> bool {
        let knows = |&agent: &EntityId| self.scenario.known_to.contains(&(agent, thing));
        knows(&self.agent) && self.memory.imaginers().iter().all(knows)
    }

    fn in_view(&self, entity: EntityId) -> bool {
        self.all_seeing || self.eye.sees(entity) || self.is_party_to(entity)
    }

    /// Whether a thing is a record that names the agent.
    #[inline]
    fn is_party_to(&self, thing: EntityId) -> bool {
        let kind = &self.model[thing.kind()];
        let names_agent = |&id: &AttributeId| {
            self.model[id].ty.kind().is_some()
                && self.truth.value(thing, id, self.now) == self.agent.into()
        };
        kind.is_record && kind.attributes.iter().any(names_agent)
    }

    /// False of a record that the agent is no party to, and has not been told of.
    fn may_know_of(&self, thing: EntityId) -> bool {
        !self.model[thing.kind()].is_record
            || self.is_party_to(thing)
            || self.memory.has_attribute_of(thing, self.now)
            || self.is_in_on(thing)
    }

    fn knows_tie(&self, relation: RelationId, ends: &[Value]) -> bool {
        let Relation { is_secret, mutual, .. } = self.model[relation];
        self.all_seeing
            || ends[0] == self.agent.into()
            || ((mutual || !is_secret) && ends[1] == self.agent.into())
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

    /// Whether the agent sees an attribute to be other than it would have said with its eyes shut.
    pub fn would_be_surprised_by(&self, entity: EntityId, attribute: AttributeId) -> bool {
        self.perceives(entity, attribute)
            && (self.model[attribute].drifts
                || self.truth.value(entity, attribute, self.now)
                    != self.recalled(entity, attribute))
    }

    /// What the agent believes of a fact, since when, and why.
    pub fn knowledge(&self, fact: &Fact) -> Knowledge {
        let value = fact.read(self, self.now);
        let unrecorded = |observed, origin| Knowledge { value, observed, origin, cause: None };
        match self.memory.recall(fact, self.now) {
            _ if self.perceives_fact(fact) => unrecorded(self.now, Origin::Seen),
            Some(known) if known.value == value => *known,
            None if value == self.recalled_fact(fact) => {
                let confirmed = self.memory.confirmation(fact, self.now);
                let confirmed = confirmed.filter(|known| known.value == value).copied();
                confirmed.unwrap_or_else(|| unrecorded(self.scenario.start, Origin::Expected))
            }
            _ => unrecorded(self.now, Origin::Seen),
        }
    }

    fn recall(&self, fact: &Fact) -> Option<&Knowledge> {
        let known = self.memory.recall(fact, self.now)?;
        if let Some(log) = self.log {
            log.note_source(known.cause);
        }
        Some(known)
    }

    fn perceives(&self, entity: EntityId, attribute: AttributeId) -> bool {
        let hides = || attribute != self.model.core.holder && self.is_secret(entity, attribute);
        self.in_view(entity)
            && (self.all_seeing
                || !hides()
                || self.true_holder(entity) == Some(self.agent)
                || self.is_party_to(entity))
    }

    fn perceives_tuple(&self, relation: RelationId, args: &[Value]) -> bool {
        if self.model[relation].is_public {
            return true;
        }
        if args.iter().any(|&arg| self.is_gone_unnoticed(arg)) {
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
    fn is_gone_unnoticed(&self, thing: Value) -> bool {
        thing
            .entity()
            .filter(|&thing| !self.all_seeing && !thing.is_imagined() && !self.truth.exists(thing))
            .is_some_and(|thing| {
                self.exists(thing)
                    && self.value(thing, self.model.core.holder, self.now) != Value::NOTHING
            })
    }

    fn expects_tuple(&self, relation: RelationId, args: &[Value]) -> bool {
        let is_in_on = |arg: &Value| arg.entity().is_some_and(|thing| self.is_in_on(thing));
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
                .find(|given| given.attribute == attribute && given.value.low.free == 0);
            usual.map_or(Value::NOTHING, |usual| {
                let evaluator = start.evaluator(self.now).reporting_to(self.faults);
                evaluator.draw(&usual.value, &mut Bindings::new(), None)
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
            if let Fact::Attribute(entity, believed) = *fact
                && (believed, value) == (attribute, target.into())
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
