//! Stores what an agent has looked at, and watches for it to change.

use crate::base::Time;
use crate::logic::{Fact, Facts, GO_ON};
use crate::model::*;
use crate::sim::mind::{About, Belief, EntryId, Glimpse, Mind, Outlook};
use crate::sim::{Knowledge, Origin, Town};

impl Town {
    pub(in crate::sim) fn outlook<'a>(&'a self, mind: &'a Mind) -> Outlook<'a> {
        Outlook::new(&self.scenario, &self.world, &mind.memory, mind.agent, self.now)
    }

    /// Stores what was news among the things that an agent has just looked at.
    pub(in crate::sim) fn learn(&mut self, agent: EntityId, glimpses: &[Glimpse]) {
        self.take_in(agent, glimpses, false, None);
    }

    /// The same for what it has done, witnessed or run into, which need not be in view.
    pub(in crate::sim) fn find_out(
        &mut self,
        agent: EntityId,
        glimpses: &[Glimpse],
        cause: Option<u64>,
    ) {
        self.take_in(agent, glimpses, true, cause);
    }

    fn take_in(
        &mut self,
        agent: EntityId,
        glimpses: &[Glimpse],
        is_truth: bool,
        cause: Option<u64>,
    ) -> Option<()> {
        glimpses
            .iter()
            .any(|glimpse| matches!(glimpse, Glimpse::Fact(_) | Glimpse::Referrers(..)))
            .then_some(())?;
        let outlook = self.outlook(self.mind(agent)?);
        let outlook = if is_truth { outlook.of_the_truth(None) } else { outlook };
        let (learnt, dropped) = outlook.lessons(glimpses, self.policy.handles_beliefs());
        drop(outlook);
        let mind = self.mind_mut(agent)?;
        dropped.iter().for_each(|about| mind.memory.forget(about));
        for mut belief in learnt {
            belief.known.cause = cause.or(belief.known.cause);
            self.remember(agent, belief);
        }
        Some(())
    }

    pub(super) fn remember(&mut self, agent: EntityId, belief: Belief) -> Option<()> {
        let capacity =
            self.world.value(agent, self.model.core.memory, self.now).number()?.thousandths()
                / 1000;
        self.mind_mut(agent)?.remember(belief, capacity as usize);
        Some(())
    }

    /// A thing is about to be removed, and with it every reference to it. Agents know their own
    /// attributes and relations, so those who do not see it go are given these to remember.
    pub(in crate::sim) fn keep_in_ignorance(&mut self, thing: EntityId) {
        let (model, world, mut ties) = (&*self.model, &self.world, Vec::new());
        let fits = |kind: KindId| model.is_a(thing.kind(), kind);
        for (index, _) in
            model.attributes.iter().enumerate().filter(|own| own.1.ty.kind().is_some_and(fits))
        {
            let attribute = AttributeId::new(index);
            let _ = world.each_referrer(
                attribute,
                thing,
                model.family(model.core.agent),
                &mut |agent| {
                    ties.push((agent, Fact::Attribute(agent, attribute), Value::from(thing)));
                    GO_ON
                },
            );
        }
        for (index, relation) in model.relations.iter().enumerate() {
            for (position, _) in
                relation.signature.parameters.iter().enumerate().filter(|own| fits(own.1.kind))
            {
                let _ = world.each_tuple(
                    RelationId::new(index),
                    Some((position, thing.into())),
                    &mut |args| {
                        let knowers = args
                            .iter()
                            .take(if relation.is_secret { 1 } else { args.len() })
                            .filter_map(|own| own.entity());
                        ties.extend(knowers.map(|own| {
                            (own, Fact::Related(RelationId::new(index), args.into()), Value::YES)
                        }));
                        GO_ON
                    },
                );
            }
        }
        ties.retain(|tie| model.is_agent(tie.0) && !world.sees(tie.0, thing, self.now));
        for (agent, fact, value) in ties {
            let known = Knowledge { value, observed: self.now, origin: Origin::Seen, cause: None };
            self.remember(agent, Belief { about: About::Fact(fact), known, expires: Time::NEVER });
            self.unaware.push(agent);
        }
    }

    /// The agent no longer knows where a thing is.
    pub(in crate::sim) fn lose_track(&mut self, agent: EntityId, thing: EntityId) -> Option<()> {
        let known = Knowledge {
            value: Value::NOTHING,
            observed: self.now,
            origin: Origin::Seen,
            cause: None,
        };
        let belief = self
            .outlook(self.mind(agent)?)
            .belief(Fact::Attribute(thing, self.model.core.holder), known);
        self.remember(agent, belief)
    }

    /// Has an agent woken when a second look would differ.
    pub(in crate::sim) fn watch(&mut self, agent: EntityId, glimpses: &[Glimpse], is_stuck: bool) {
        for glimpse in glimpses {
            glimpse.each_topic(|topic| {
                let bit = topic.bits()[usize::from(is_stuck)];
                if let Some(mind) = self.mind_mut(agent).filter(|own| own.signs & bit == 0) {
                    mind.signs |= bit;
                    self.schedule.watch(topic, agent, is_stuck);
                }
            });
            if glimpse.needs_lookout() {
                self.mind_mut(agent)
                    .into_iter()
                    .for_each(|mind| mind.lookout.push(glimpse.clone()));
            }
        }
    }

    /// Watches what is in view of the things in a plan, and the signs that it rests on.
    pub(in crate::sim) fn watch_plan(&mut self, job: EntryId, glimpses: &[Glimpse]) -> Option<()> {
        let own = self.entry(job)?;
        let matters = |glimpse: &&Glimpse| match glimpse {
            // Otherwise each of a crowd who add to one amount would wake all the rest.
            Glimpse::Fact(Fact::Attribute(_, amount)) if own.only_adds_to(&self.model, *amount) => {
                false
            }
            Glimpse::Fact(fact) => fact.subject().is_some_and(|thing| own.involves(thing)),
            Glimpse::Sight(thing) => own.involves(*thing),
            Glimpse::Venues(_) => true,
            _ => false,
        };
        let glimpses: Vec<Glimpse> = glimpses.iter().filter(matters).cloned().collect();
        self.watch(job.agent, &glimpses, false);
        self.await_sights(job, &glimpses)
    }
}
