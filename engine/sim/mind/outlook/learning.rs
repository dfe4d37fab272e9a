//! Turns what an agent has looked at into beliefs to store and changes to watch for.

use smallvec::SmallVec;

use super::Outlook;
use crate::base::Time;
use crate::logic::{Fact, Facts, GO_ON, STOP};
use crate::model::*;
use crate::sim::mind::memory::{About, Belief};
use crate::sim::schedule::Topic;

/// Up to this many things of a kind in one place are remembered one by one.
const HANDFUL: usize = 4;

/// Something that an agent has paid attention to.
#[derive(Clone, Debug, PartialEq)]
pub enum Glimpse {
    Fact(Fact),
    Referrers(AttributeId, EntityId, KindRange),
    Tuples(RelationId, Option<EntityId>),
    Venues(AffordanceId),
    Kinds(KindRange),
}

impl Glimpse {
    /// What would have to change for a second look to differ.
    pub fn topics(&self) -> SmallVec<[Topic; 4]> {
        let only = match *self {
            Glimpse::Referrers(attribute, target, kinds) => {
                return kinds
                    .iter()
                    .map(|kind| Topic::Referrers(attribute, target, kind))
                    .collect();
            }
            Glimpse::Kinds(kinds) => return kinds.iter().map(Topic::Kind).collect(),
            Glimpse::Fact(Fact::Attribute(entity, attribute)) => {
                Topic::Attribute(entity, attribute)
            }
            Glimpse::Fact(Fact::Related(relation, ref args)) => {
                Topic::Relation(relation, args.first().and_then(|arg| arg.entity()))
            }
            Glimpse::Fact(Fact::Offers(_, affordance)) | Glimpse::Venues(affordance) => {
                Topic::Affordance(affordance)
            }
            Glimpse::Fact(Fact::Exists(entity)) => Topic::Kind(entity.kind()),
            Glimpse::Tuples(relation, about) => Topic::Relation(relation, about),
        };
        SmallVec::from_slice(&[only])
    }
}

impl Outlook<'_> {
    /// The beliefs to store, and those to drop, after some glimpses.
    pub fn lessons(&self, glimpses: &[Glimpse]) -> (Vec<Belief>, Vec<About>) {
        let (mut learnt, mut dropped) = (Vec::new(), Vec::new());
        for glimpse in glimpses {
            match *glimpse {
                Glimpse::Fact(Fact::Offers(..)) => {}
                Glimpse::Fact(ref fact) => {
                    let value = fact.read(self, self.now);
                    let is_own = matches!(fact, Fact::Attribute(entity, _) if self.truth.holder(*entity) == Some(self.agent));
                    if value != self.recalled_fact(fact) && !is_own {
                        learnt.push(self.belief(fact.clone(), value));
                    }
                }
                Glimpse::Referrers(attribute, holder, kinds)
                    if attribute == self.model.core.holder =>
                {
                    self.take_stock(holder, kinds, &mut learnt, &mut dropped);
                }
                _ => {}
            }
        }
        (learnt, dropped)
    }

    fn take_stock(
        &self,
        holder: EntityId,
        kinds: KindRange,
        learnt: &mut Vec<Belief>,
        dropped: &mut Vec<About>,
    ) {
        let attribute = self.model.core.holder;
        let gather = |found: &mut SmallVec<[EntityId; HANDFUL + 1]>, entity| {
            found.push(entity);
            if found.len() > HANDFUL { STOP } else { GO_ON }
        };
        let (mut present, mut missing) = (SmallVec::new(), SmallVec::new());
        if self
            .truth
            .each_referrer(attribute, holder, kinds, &mut |entity| gather(&mut present, entity))
            .is_break()
        {
            // With plenty there, the things expected stand in well enough for the real ones.
            dropped.push(About::Contents(holder, kinds));
            return;
        }
        let is_there = |entity| {
            entity == self.agent
                || self.truth.holder(entity) == Some(holder)
                || !self.shows(holder, entity.kind())
        };
        let _ = self.each_recalled(attribute, holder, kinds, &mut |entity| {
            if is_there(entity) { GO_ON } else { gather(&mut missing, entity) }
        });
        if !missing.is_empty() {
            let lasts = self.model[holder.kind()].forgets_contents;
            let expires = lasts.map_or(Time::NEVER, |lasts| self.now + lasts);
            learnt.push(Belief {
                about: About::Contents(holder, kinds),
                value: Value::NOTHING,
                observed: self.now,
                expires,
            });
            let seen =
                present.into_iter().filter(|&entity| entity != self.agent && self.sees(entity));
            learnt.extend(
                seen.map(|entity| self.belief(Fact::Attribute(entity, attribute), holder.into())),
            );
        }
    }

    fn belief(&self, fact: Fact, value: Value) -> Belief {
        let lasts = match fact {
            Fact::Attribute(entity, attribute) => {
                self.model[entity.kind()].forgets_after(attribute).or_else(|| {
                    let holder = value
                        .entity()
                        .or(self.scenario.world.holder(entity))
                        .filter(|_| attribute == self.model.core.holder)?;
                    self.model[holder.kind()].forgets_contents
                })
            }
            _ => None,
        };
        Belief {
            about: About::Fact(fact),
            value,
            observed: self.now,
            expires: lasts.map_or(Time::NEVER, |lasts| self.now + lasts),
        }
    }
}
