//! Watches what an agent has looked at, and wakes those whom a change concerns.
//!
//! Most watches are on one fact. A broad one is on a whole kind or relation, and wakes its agent
//! only for what is in view. It stands in for many on single facts, and covers things to come.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Senses;
use crate::logic::{Fact, Facts, GO_ON, STOP};
use crate::model::*;
use crate::sim::mind::{BeliefView, EntryId, Glimpse, Urgency};
use crate::sim::present::Present;
use crate::sim::world::{Audience, Topic};

/// Up to this many facts of one sort are watched singly, and this many watchers are asked in turn.
const FEW: usize = 16;

/// The one glimpse that could stand for all those like this one.
fn broader(model: &Model, glimpse: &Glimpse) -> Option<Glimpse> {
    match *glimpse {
        // A change of holder can take a thing out of view, so a broad watch would miss it.
        Glimpse::Fact(Fact::Attribute(thing, attribute)) if attribute != model.core.holder => {
            Some(Glimpse::AttributeOfKind(thing.kind(), attribute))
        }
        Glimpse::Fact(Fact::Related(relation, _)) if !model[relation].is_public => {
            Some(Glimpse::Tuples(relation, None))
        }
        Glimpse::Sight(other) if model.is_agent(other) => {
            Some(Glimpse::Looking(KindRange::exactly(other.kind())))
        }
        _ => None,
    }
}

/// Fewer glimpses, whose watches fire whenever those of these would have mattered.
fn coarsened(Present { model, world, .. }: Present, glimpses: &[Glimpse]) -> Vec<Glimpse> {
    let (mut counts, mut searched) = (FxHashMap::<Glimpse, usize>::default(), FxHashSet::default());
    for glimpse in glimpses {
        if let Some(broad) = broader(model, glimpse) {
            *counts.entry(broad).or_default() += 1;
        } else if let Glimpse::Referrers(attribute, holder, kinds) = *glimpse
            && attribute == model.core.holder
        {
            searched.extend(kinds.iter().map(|kind| (holder, kind)));
        }
    }
    let is_covered = |glimpse: &&Glimpse| match **glimpse {
        Glimpse::Fact(Fact::Attribute(thing, attribute)) if attribute == model.core.holder => {
            world.holder(thing).is_some_and(|holder| searched.contains(&(holder, thing.kind())))
        }
        _ => false,
    };
    let (mut kept, mut broadened) = (Vec::new(), FxHashSet::default());
    for glimpse in glimpses.iter().filter(|glimpse| !is_covered(glimpse)) {
        match broader(model, glimpse).filter(|broad| counts[broad] > FEW) {
            Some(broad) => kept.extend(broadened.insert(broad.clone()).then_some(broad)),
            None => kept.push(glimpse.clone()),
        }
    }
    kept
}

/// Whether a thing is, or was at the start, the first of some tuple of a relation that can be seen.
fn shows_relation(present: Present, thing: EntityId, relation: RelationId) -> bool {
    let Relation { is_secret, is_public, .. } = present.model[relation];
    let has_tuple = |facts: &dyn Facts| {
        facts.each_tuple(relation, Some((0, thing.into())), &mut |_| STOP).is_break()
    };
    !is_secret && !is_public && (has_tuple(present.world) || has_tuple(&present.scenario.world))
}

impl Senses<'_> {
    /// Has an agent woken when a second look would differ.
    pub fn watch(&mut self, agent: EntityId, glimpses: &[Glimpse], urgency: Urgency) {
        match glimpses.len() > FEW {
            true => self.watch_each(agent, &coarsened(self.present, glimpses), urgency),
            false => self.watch_each(agent, glimpses, urgency),
        }
    }

    fn watch_each(&mut self, agent: EntityId, glimpses: &[Glimpse], urgency: Urgency) {
        let Some(mind) = self.minds.get_mut(agent) else { return };
        for glimpse in glimpses {
            glimpse.each_topic(|topic| {
                if mind.attention.begin_watching(topic, urgency) {
                    self.schedule.watch(topic, agent, urgency, self.present.now);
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
            Glimpse::AttributeOfKind(..)
            | Glimpse::Sifted(..)
            | Glimpse::Referrers(..)
            | Glimpse::AllContents(..)
            | Glimpse::Tuples(..)
            | Glimpse::Kinds(_)
            | Glimpse::Looking(_)
            | Glimpse::Screening(_) => false,
        });
        self.watch_each(id.agent, &glimpses, Urgency::Rethink);
        self.await_sights(id, &glimpses);
    }

    /// Wakes whoever has been changed, or has been watching something that changed.
    pub fn spread_news(&mut self) {
        let Present { model, world, now, faults, .. } = self.present;
        for &topic in world.news() {
            // Of any other relation, a change concerns only those who see one of its things.
            let concerns_all = match topic {
                Topic::Relation(relation, None) => {
                    model[relation].is_public || model[relation].signature.parameters.is_empty()
                }
                _ => true,
            };
            if let Topic::Attribute(thing, attribute) = topic
                && self.is_tallied(attribute)
            {
                self.wake_concerned(thing, attribute);
            } else if concerns_all {
                faults.count_looks(1 + self.schedule.wake_watchers(topic, self.minds, now));
            }
            let changed = topic
                .subject()
                .filter(|&thing| model.is_agent(thing) && !self.is_beneath_notice(topic));
            if let Some(mind) = changed.and_then(|agent| self.minds.get_mut(agent)) {
                self.schedule.wake_changed(topic, mind, now);
            }
            if self.schedule.watches().has_broad_topics() {
                self.show_change(topic);
            }
        }
        self.schedule.end_news(world, now);
    }

    /// Wakes those with a broad watch who can see a change.
    fn show_change(&mut self, topic: Topic) {
        let model = self.present.model;
        match topic {
            Topic::Attribute(thing, attribute) if attribute == model.core.holder => {
                let audience = match model.is_agent(thing) {
                    true => Audience::ThoseAtItsPlace,
                    false => Audience::AllWhoSee,
                };
                self.show_arrival(thing, audience);
            }
            Topic::Attribute(thing, attribute) => {
                let broad = Topic::AttributeInView(thing.kind(), attribute);
                if self.schedule.watches().on_kind(thing.kind()).contains(&broad) {
                    for agent in self.onlookers(broad, thing, Audience::AllWhoSee, |beliefs| {
                        beliefs.perceives_fact(&Fact::Attribute(thing, attribute))
                    }) {
                        if !(self.is_tallied(attribute)
                            && self.can_ignore(agent, broad, (thing, attribute)))
                        {
                            self.wake_onlooker(agent, broad, topic);
                        }
                    }
                }
            }
            Topic::Relation(relation, Some(thing)) if !model[relation].is_secret => {
                self.wake_those_who_see(
                    Topic::Relation(relation, None),
                    thing,
                    Audience::AllWhoSee,
                );
            }
            _ => {}
        }
    }

    /// A thing has come to another holder, and with it all that it holds.
    fn show_arrival(&mut self, thing: EntityId, audience: Audience) {
        let Present { scenario, model, world, .. } = self.present;
        let topics =
            SmallVec::<[Topic; 4]>::from_slice(self.schedule.watches().on_kind(thing.kind()));
        for topic in topics {
            if let Topic::AttributeInView(_, attribute) = topic {
                self.wake_onlookers(topic, thing, audience, |beliefs| {
                    beliefs.would_be_surprised_by(thing, attribute)
                });
            } else if !scenario.world.exists(thing) {
                self.wake_those_who_see(topic, thing, audience);
            }
        }
        self.show_relations(thing, audience);
        let things = model.family(model.core.thing);
        let _ = world.each_referrer(model.core.holder, thing, things, &mut |inner| {
            self.show_arrival(inner, audience);
            GO_ON
        });
    }

    /// A thing is about to be removed. Afterwards there would be no telling who saw it go.
    pub fn show_removal(&mut self, thing: EntityId) {
        self.wake_those_who_see(Topic::Kind(thing.kind()), thing, Audience::AllWhoSee);
        self.show_relations(thing, Audience::AllWhoSee);
    }

    fn show_relations(&mut self, thing: EntityId, audience: Audience) {
        let watched = self.schedule.watches().on_relations().iter().copied();
        let shown: SmallVec<[RelationId; 4]> =
            watched.filter(|&relation| shows_relation(self.present, thing, relation)).collect();
        for relation in shown {
            self.wake_those_who_see(Topic::Relation(relation, None), thing, audience);
        }
    }

    fn wake_those_who_see(&mut self, topic: Topic, thing: EntityId, audience: Audience) {
        self.wake_onlookers(topic, thing, audience, |beliefs| beliefs.eye.sees(thing));
    }

    fn wake_onlookers(
        &mut self,
        topic: Topic,
        thing: EntityId,
        audience: Audience,
        notices: impl Fn(&BeliefView) -> bool,
    ) {
        for agent in self.onlookers(topic, thing, audience, notices) {
            let news = Topic::Attribute(thing, self.present.model.core.holder);
            self.wake_onlooker(agent, topic, news);
        }
    }

    /// An agent with a backlog looks only at the thing in the news, so its watch is renewed for it.
    fn wake_onlooker(&mut self, agent: EntityId, broad: Topic, news: Topic) {
        let Some(mind) = self.minds.get_mut(agent) else { return };
        self.schedule.wake_watcher(broad, mind, self.present.now);
        if mind.agenda.narrow_news(broad, news) {
            self.schedule.watch(broad, agent, Urgency::Rethink, self.present.now);
        }
    }

    /// Goes through the watchers if they are few, and otherwise through those near the thing.
    fn onlookers(
        &self,
        topic: Topic,
        thing: EntityId,
        audience: Audience,
        notices: impl Fn(&BeliefView) -> bool,
    ) -> Vec<EntityId> {
        let present @ Present { model, world, faults, .. } = self.present;
        let Some(watchers) = self.schedule.watches().watchers(topic) else { return Vec::new() };
        if watchers.is_empty() || !world.exists(thing) {
            return Vec::new();
        }
        let mut agents = match watchers.len() <= FEW || model.is_fixed(thing.kind()) {
            true => watchers.keys().copied().collect(),
            false => world.bystanders(thing, audience, present.now),
        };
        faults.count_looks(agents.len());
        agents.retain(|agent| watchers.contains_key(agent));
        if audience == Audience::ThoseAtItsPlace && !agents.is_empty() {
            let (places, truth) = (world.places_near(thing, present.now), present.truth());
            agents.retain(|&agent| truth.outwards(agent).any(|outer| places.contains(&outer)));
        }
        agents.sort_unstable();
        agents.dedup();
        agents.retain(|&agent| {
            self.minds.get(agent).is_some_and(|mind| notices(&present.beliefs(mind)))
        });
        agents
    }
}
