//! Stores what an agent has looked at, and watches for it to change.

use super::Senses;
use crate::base::Time;
use crate::logic::{Fact, Facts, GO_ON};
use crate::model::*;
use crate::sim::mind::{About, Belief, EntryId, Glimpse, GlimpseLog, Knowledge, Origin, Urgency};
use crate::sim::present::Present;

/// Each agent with a fact of its own that refers to a thing, and that fact's value.
fn references_to(present: Present, thing: EntityId) -> Vec<(EntityId, Fact, Value)> {
    let (Present { model, world, .. }, mut found) = (present, Vec::new());
    let may_be_it = |kind: KindId| model.is_a(thing.kind(), kind);
    for attribute in (0..model.attributes.len()).map(AttributeId::new) {
        if model[attribute].ty.kind().is_some_and(may_be_it) {
            let agents = model.family(model.core.agent);
            let _ = world.each_referrer(attribute, thing, agents, &mut |agent| {
                found.push((agent, Fact::Attribute(agent, attribute), Value::from(thing)));
                GO_ON
            });
        }
    }
    for relation in (0..model.relations.len()).map(RelationId::new) {
        let Relation { signature, is_secret, .. } = &model[relation];
        let parameters = signature.parameters.iter().enumerate();
        for (position, _) in parameters.filter(|(_, parameter)| may_be_it(parameter.kind)) {
            let _ = world.each_tuple(relation, Some((position, thing.into())), &mut |args| {
                let knowers = args.iter().take(if *is_secret { 1 } else { args.len() });
                for knower in knowers.filter_map(|arg| arg.entity()) {
                    found.push((knower, Fact::Related(relation, args.into()), Value::YES));
                }
                GO_ON
            });
        }
    }
    found.retain(|&(knower, ..)| model.is_agent(knower));
    found
}

impl Senses<'_> {
    /// Stores what was news among the things that an agent has just looked at.
    pub fn learn(&mut self, agent: EntityId, glimpses: &[Glimpse]) {
        self.take_in(agent, glimpses, false, None);
    }

    /// The same for what it has done, witnessed or run into, which need not be in view.
    pub fn find_out(&mut self, agent: EntityId, glimpses: &[Glimpse], cause: Option<u64>) {
        self.take_in(agent, glimpses, true, cause);
    }

    fn take_in(
        &mut self,
        agent: EntityId,
        glimpses: &[Glimpse],
        is_all_seeing: bool,
        cause: Option<u64>,
    ) {
        if !glimpses.iter().any(|seen| matches!(seen, Glimpse::Fact(_) | Glimpse::Referrers(..))) {
            return;
        }
        let Some(mind) = self.minds.get_mut(agent) else { return };
        let (learnt, dropped) = {
            let beliefs = self.present.beliefs(mind);
            let beliefs = if is_all_seeing { beliefs.all_seeing() } else { beliefs };
            beliefs.revisions(glimpses, self.policy.handles_beliefs())
        };
        dropped.iter().for_each(|about| mind.beliefs.forget(about));
        for mut belief in learnt {
            belief.known.cause = cause.or(belief.known.cause);
            self.remember(agent, belief);
        }
    }

    pub(super) fn remember(&mut self, agent: EntityId, belief: Belief) {
        let Present { model, world, now, .. } = self.present;
        if let Some(capacity) = world.value(agent, model.core.memory, now).number()
            && let Some(mind) = self.minds.get_mut(agent)
        {
            mind.remember(belief, (capacity.thousandths() / 1000) as usize);
        }
    }

    /// Remembers where a thing is, if it is in view.
    pub fn note_whereabouts(&mut self, agent: EntityId, thing: EntityId) {
        let Some(mind) = self.minds.get(agent) else { return };
        let log = GlimpseLog::default();
        self.present.beliefs(mind).noting(&log).sees(agent, thing, self.present.now);
        self.learn(agent, &log.into_glimpses());
    }

    /// The agent no longer knows where a thing is.
    pub fn lose_track(&mut self, agent: EntityId, thing: EntityId) {
        let Some(mind) = self.minds.get(agent) else { return };
        let Present { model, now, .. } = self.present;
        let known =
            Knowledge { value: Value::NOTHING, observed: now, origin: Origin::Seen, cause: None };
        let fact = Fact::Attribute(thing, model.core.holder);
        let belief = self.present.beliefs(mind).belief(fact, known);
        self.remember(agent, belief);
    }

    /// A thing is about to be removed, and with it every reference to it. Agents know their own
    /// attributes and relations, so those who do not see it go are given these to remember.
    pub fn keep_in_ignorance(&mut self, thing: EntityId) {
        let present = self.present;
        for (agent, fact, value) in references_to(present, thing) {
            if !present.sees(agent, thing) {
                let known =
                    Knowledge { value, observed: present.now, origin: Origin::Seen, cause: None };
                let about = About::Fact(fact);
                self.remember(agent, Belief { about, known, expires: Time::NEVER });
                self.schedule.keep_unaware(agent);
            }
        }
    }

    /// An agent's own attribute is about to be set, so any old belief about it must go.
    pub fn forget_own_attribute(&mut self, agent: EntityId, attribute: AttributeId) {
        if let Some(mind) = self.minds.get_mut(agent) {
            mind.beliefs.forget(&About::Fact(Fact::Attribute(agent, attribute)));
        }
    }

    /// Has an agent woken when a second look would differ.
    pub fn watch(&mut self, agent: EntityId, glimpses: &[Glimpse], urgency: Urgency) {
        let Some(mind) = self.minds.get_mut(agent) else { return };
        for glimpse in glimpses {
            glimpse.each_topic(|topic| {
                if mind.attention.begin_watching(topic, urgency) {
                    self.schedule.watch(topic, agent, urgency);
                }
            });
            if glimpse.needs_lookout() {
                mind.attention.look_out_for(glimpse.clone());
            }
        }
    }

    /// Watches what is in view of the things in a plan, and the signs that it rests on.
    pub fn watch_plan(&mut self, id: EntryId, mut glimpses: Vec<Glimpse>) {
        let Some(entry) = self.minds.entry(id) else { return };
        glimpses.retain(|glimpse| match glimpse {
            // Otherwise each of a crowd who add to one amount would wake all the rest.
            Glimpse::Fact(Fact::Attribute(_, amount))
                if entry.only_adds_to(self.present.model, *amount) =>
            {
                false
            }
            Glimpse::Fact(fact) => fact.subject().is_some_and(|thing| entry.involves(thing)),
            Glimpse::Sight(thing) => entry.involves(*thing),
            Glimpse::Venues(_) => true,
            Glimpse::Referrers(..)
            | Glimpse::Tuples(..)
            | Glimpse::Kinds(_)
            | Glimpse::Looking(_)
            | Glimpse::Screening(_) => false,
        });
        self.watch(id.agent, &glimpses, Urgency::Rethink);
        self.await_sights(id, &glimpses);
    }
}
