//! Stores what an agent has looked at, done or run into.

use super::Senses;
use super::forgetting::stake_in;
use crate::base::Time;
use crate::logic::{Bindings, Fact, Facts, GO_ON, Update};
use crate::model::*;
use crate::sim::mind::{
    About, Belief, Entry, EntryId, Glimpse, GlimpseLog, Knowledge, Learning, Manner, Origin,
    Standing,
};
use crate::sim::present::Present;
use crate::sim::scenario::{Aspect, Stake};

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

/// Where people are is never worth keeping, since they do not stay there.
fn is_fleeting(model: &Model, about: &About) -> bool {
    match *about {
        About::Fact(Fact::Attribute(thing, attribute)) => {
            attribute == model.core.holder && model.is_agent(thing)
        }
        About::Fact(Fact::Position(_)) => true,
        About::Fact(Fact::Related(..) | Fact::Offers(..) | Fact::Exists(_)) => false,
        About::Contents(_, kinds) => model.overlap(kinds.first, model.core.agent),
    }
}

/// Whether a belief is about what the agent is just now seeing to, as when it has come to do
/// something and finds it done.
fn is_at_work_on(present: Present, engaged: &[&Entry], about: &About) -> bool {
    let (Present { model, rules, .. }, About::Fact(fact)) = (present, about) else { return false };
    let Some(thing) = fact.subject().filter(|_| !is_fleeting(model, about)) else { return false };
    engaged.iter().any(|entry| {
        let is_read = |goal| rules.stakes.of_goal(model, goal).on_fact(model, fact) == Stake::Goal;
        thing != entry.id.agent && entry.involves(thing) && entry.goal().is_some_and(is_read)
    })
}

/// Whether an agent's goals count the things of some kinds, or tell one of them from another.
fn needs_exact_stock(present: Present, agent: EntityId, kinds: KindRange) -> bool {
    let stakes = present.stakes(agent);
    kinds.iter().any(|kind| {
        stakes.get(Aspect::Number(kind)) != Stake::Nothing
            || (stakes.get(Aspect::Existence(kind)) == Stake::Goal
                && !present.scenario.catalog.is_interchangeable(kind))
    })
}

/// What an agent knows of the things that some updates have created: where they are, and the
/// attributes that were set. What it carries it knows to be there anyway.
fn facts_of_creations(
    present: Present,
    agent: EntityId,
    updates: &[Update],
    created: &[EntityId],
) -> Vec<Fact> {
    let (holder, mut created, mut facts) = (present.model.core.holder, created.iter(), Vec::new());
    for update in updates {
        let Update::Create { count, settings, .. } = update else { continue };
        let set = settings.iter().map(|&(attribute, _)| attribute).filter(|&set| set != holder);
        for &thing in created
            .by_ref()
            .take(*count as usize)
            .filter(|thing| !present.model[thing.kind()].is_record)
        {
            let is_placed = match present.world.holder(thing) {
                Some(outer) => outer != agent,
                None => set.clone().next().is_none(),
            };
            let attributes = set.clone().chain(is_placed.then_some(holder));
            facts.extend(attributes.map(|attribute| Fact::Attribute(thing, attribute)));
        }
    }
    facts
}

impl Senses<'_> {
    /// Stores what differs from an agent's beliefs among the things that it has just looked at.
    pub fn learn(&mut self, agent: EntityId, glimpses: &[Glimpse]) {
        self.take_in(agent, glimpses, Manner::Reading, None);
    }

    /// The same for what it has witnessed or run into, which need not be in view.
    pub fn find_out(&mut self, agent: EntityId, glimpses: &[Glimpse], cause: Option<u64>) {
        self.take_in(agent, glimpses, Manner::Witnessing, cause);
    }

    pub(super) fn take_in(
        &mut self,
        agent: EntityId,
        glimpses: &[Glimpse],
        manner: Manner,
        cause: Option<u64>,
    ) {
        let may_teach = |seen: &Glimpse| {
            matches!(seen, Glimpse::Fact(_) | Glimpse::Referrers(..) | Glimpse::Sifted(..))
        };
        if !glimpses.iter().any(may_teach) {
            return;
        }
        let (present, Some(mind)) = (self.present, self.minds.get_mut(agent)) else { return };
        let (mut learnt, dropped) = {
            let beliefs = present.beliefs(mind);
            let beliefs = if manner == Manner::Reading { beliefs } else { beliefs.all_seeing() };
            let how = Learning {
                manner,
                all_is_told: self.policy.handles_beliefs(),
                needs_exact_stock: &|kinds| needs_exact_stock(present, agent, kinds),
            };
            beliefs.revisions(glimpses, how)
        };
        dropped.iter().for_each(|about| mind.beliefs.forget(about));
        if learnt.is_empty() {
            return;
        }
        let entries = mind.agenda.entries().iter();
        let engaged: Vec<&Entry> = entries.filter(|entry| entry.turn.is_some()).collect();
        for belief in &mut learnt {
            belief.known.cause = cause.or(belief.known.cause);
            if belief.standing == Standing::Ordinary
                && is_at_work_on(present, &engaged, &belief.about)
            {
                belief.standing = Standing::OwnWork;
            }
        }
        self.remember(agent, learnt);
    }

    /// An agent knows all that its own action has made and removed, even out of its sight.
    pub(super) fn remember_making_and_removing(
        &mut self,
        agent: EntityId,
        updates: &[Update],
        created: &[EntityId],
        cause: u64,
    ) {
        let present @ Present { scenario, world, now, .. } = self.present;
        let Some(mind) = self.minds.get_mut(agent) else { return };
        let mut facts = facts_of_creations(present, agent, updates, created);
        for update in updates {
            let Update::Remove(thing) = *update else { continue };
            if !scenario.world.exists(thing) {
                // Nobody expects such a thing, so with no belief about it, it is gone.
                mind.beliefs.forget_all_about(thing);
            } else if present.stakes(agent).asks_more_than_where(present.model, thing.kind()) {
                facts.push(Fact::Exists(thing));
            }
        }
        if facts.is_empty() {
            return;
        }
        let beliefs = present.beliefs(mind);
        let belief = |fact: Fact| {
            let value = fact.read(world, now);
            let known =
                Knowledge { value, observed: now, origin: Origin::Seen, cause: Some(cause) };
            Belief { standing: Standing::OwnWork, ..beliefs.belief(fact, known) }
        };
        let made = facts.into_iter().map(belief).collect();
        drop(beliefs);
        self.remember(agent, made);
    }

    /// An agent is about to count a goal as met. It remembers what shows it so, whoever did the work.
    pub fn remember_achieving(&mut self, id: EntryId) {
        let Some((mind, entry)) = self.minds.with_entry(id) else { return };
        let Some((goal, execution)) = entry.goal().zip(entry.execution.as_deref()) else { return };
        if execution.given.len() < 2 {
            return;
        }
        let log = GlimpseLog::default();
        {
            let (beliefs, bindings) = (
                self.present.beliefs(mind).noting(&log),
                &mut Bindings::from_slice(&execution.given),
            );
            for want in &self.present.model[goal].wants {
                beliefs.evaluator().holds(&want.condition, bindings);
            }
        }
        self.learn(id.agent, &log.into_glimpses());
    }

    /// A goal is about to lapse. What the agent has just seen of its things is why, and counts as
    /// its own work, or the goal would be back as soon as that was forgotten.
    pub fn remember_lapsing(&mut self, id: EntryId) {
        let (present, Some(mind)) = (self.present, self.minds.get_mut(id.agent)) else { return };
        if let Some(entry) = mind.agenda.entry(id) {
            mind.beliefs
                .count_as_own_work(present.now, |about| is_at_work_on(present, &[entry], about));
        }
    }

    /// A step has fallen through. What the agent has just found to be wrong counts as its own work,
    /// or with many to try, it would forget the first and never come to the last.
    pub fn remember_setback(&mut self, id: EntryId) {
        let present @ Present { model, rules, now, .. } = self.present;
        let Some(goal) = self.minds.entry(id).and_then(Entry::goal) else { return };
        let stakes = rules.stakes.of_goal(model, goal);
        let is_why = |about: &About| {
            !is_fleeting(model, about) && stake_in(present, stakes, about) != Stake::Nothing
        };
        if let Some(mind) = self.minds.get_mut(id.agent) {
            mind.beliefs.count_as_own_work(now, is_why);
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
        self.remember(agent, vec![belief]);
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
                let (expires, standing) = (Time::NEVER, Standing::Ordinary);
                self.remember(agent, vec![Belief { about, known, expires, standing }]);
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
}
