//! Turns what an agent has looked at into beliefs to store.

use smallvec::SmallVec;

use super::{BeliefView, Glimpse};
use crate::base::{Number, Time};
use crate::logic::{Fact, Facts, GO_ON, STOP};
use crate::model::*;
use crate::sim::mind::{About, Belief, Knowledge, Origin, Standing};
use crate::sim::world::Surroundings;

/// An agent takes in this many things of a kind at a glance. Of more, it takes stock only if it
/// goes through them all, and its goals tell them apart or count them.
pub(super) const HANDFUL: usize = 4;
/// The surprise of a value that is nothing like the expected one.
const FULL_SURPRISE: u8 = 100;

/// How an agent came to look at something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// One of its rules or scripts read it.
    Reading,
    /// It saw it come about, or ran into it.
    Witnessing,
    Doing,
}

#[derive(Clone, Copy)]
pub struct Learning<'a> {
    pub manner: Manner,
    /// Scripts may tell any fact, or ask how old it is.
    pub all_is_told: bool,
    /// Whether it matters to the agent just which things of some kinds are there.
    pub needs_exact_stock: &'a dyn Fn(KindRange) -> bool,
}

impl<F: Surroundings + ?Sized> BeliefView<'_, F> {
    /// The beliefs to store, and those to drop, after some glimpses.
    pub fn revisions(&self, glimpses: &[Glimpse], how: Learning) -> (Vec<Belief>, Vec<About>) {
        let (mut learnt, mut dropped) = (Vec::new(), Vec::new());
        let is_exact = |glimpse: &Glimpse| match *glimpse {
            Glimpse::AllContents(holder, kinds) if (how.needs_exact_stock)(kinds) => {
                Some((holder, kinds))
            }
            _ => None,
        };
        let exact: SmallVec<[_; 2]> = glimpses.iter().filter_map(is_exact).collect();
        for glimpse in glimpses {
            match *glimpse {
                // Signs are read afresh each time. Remembered, a large town's would crowd out all else.
                Glimpse::Fact(Fact::Offers(..)) => {}
                Glimpse::Fact(Fact::Related(relation, _)) if self.model[relation].is_public => {}
                Glimpse::Fact(ref fact) => learnt.extend(self.revision(fact, how)),
                Glimpse::Referrers(attribute, holder, kinds)
                    if attribute == self.model.core.holder =>
                {
                    if exact.contains(&(holder, kinds)) || self.has_few(holder, kinds) {
                        self.take_stock(holder, kinds, &mut learnt);
                    } else {
                        // With plenty there, the things expected stand in for the real ones.
                        dropped.push(About::Contents(holder, kinds));
                    }
                }
                Glimpse::Sifted(kinds, id) if how.all_is_told || self.model[id].is_told => {
                    let _ = self.eye.each(kinds, &mut |thing| {
                        if thing != self.agent && self.perceives(thing, id) {
                            learnt.extend(self.revision(&Fact::Attribute(thing, id), how));
                        }
                        GO_ON
                    });
                }
                Glimpse::AttributeOfKind(..)
                | Glimpse::Sifted(..)
                | Glimpse::Referrers(..)
                | Glimpse::AllContents(..)
                | Glimpse::Tuples(..)
                | Glimpse::Venues(_)
                | Glimpse::Kinds(_)
                | Glimpse::Sight(_)
                | Glimpse::Looking(_)
                | Glimpse::Screening(_) => {}
            }
        }
        (learnt, dropped)
    }

    fn revision(&self, fact: &Fact, how: Learning) -> Option<Belief> {
        let (model, is_doing) = (self.model, how.manner == Manner::Doing);
        // What it carries it knows anyway, but it may put down what it has worked on.
        if let Fact::Attribute(entity, attribute) = *fact
            && self.true_holder(entity) == Some(self.agent)
            && (!is_doing || attribute == model.core.holder)
        {
            return None;
        }
        if fact.subject().is_some_and(|thing| self.is_party_to(thing)) {
            return None;
        }
        let value = fact.read(self, self.now);
        let (is_told, is_news, drifts) = match *fact {
            Fact::Attribute(entity, id) => (
                how.all_is_told || model[id].is_told,
                model[entity.kind()].news.contains(&id),
                model[id].drifts,
            ),
            Fact::Related(id, _) => (
                how.all_is_told || model[id].is_told,
                model[id].is_news && value == Value::YES,
                false,
            ),
            Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => (false, false, false),
        };
        let is_surprise = value != self.recalled_fact(fact);
        if !(is_surprise || is_told || is_doing) {
            return None;
        }
        let old = self.memory.recall(fact, self.now);
        // To see again what one already believes does not change how one came by it.
        let cause = old.filter(|old| old.value == value).and_then(|old| old.cause);
        let belief = self.belief(fact.clone(), Knowledge { cause, ..self.sighting(value) });
        if is_surprise || is_news || old.is_some() {
            let standing = if is_doing { Standing::OwnWork } else { belief.standing };
            return Some(Belief { standing, ..belief });
        }
        // Only its time is worth keeping, to outweigh older gossip.
        (is_told && !drifts).then_some(Belief { standing: Standing::Confirmation, ..belief })
    }

    fn has_few(&self, holder: EntityId, kinds: KindRange) -> bool {
        let mut count = 0;
        let mut add = |_| {
            count += 1;
            if count > HANDFUL { STOP } else { GO_ON }
        };
        self.truth.each_referrer(self.model.core.holder, holder, kinds, &mut add).is_continue()
    }

    /// If things are missing from a holder, remembers either those or the ones that are there.
    fn take_stock(&self, holder: EntityId, kinds: KindRange, learnt: &mut Vec<Belief>) {
        let attribute = self.model.core.holder;
        let mut present: SmallVec<[EntityId; HANDFUL]> = SmallVec::new();
        let _ = self.truth.each_referrer(attribute, holder, kinds, &mut |entity| {
            present.push(entity);
            GO_ON
        });
        let is_there = |entity| {
            entity == self.agent
                || self.true_holder(entity) == Some(holder)
                || !self.shows(holder, entity.kind())
        };
        // Past this many missing, it is shorter to list what is there.
        let most_listed = if present.len() > HANDFUL { present.len() } else { 0 };
        let mut missing: SmallVec<[EntityId; 1]> = SmallVec::new();
        let _ = self.each_recalled(attribute, holder, kinds, &mut |entity| {
            missing.extend((!is_there(entity)).then_some(entity));
            if missing.len() > most_listed { STOP } else { GO_ON }
        });
        let sighting =
            |entity, value| self.belief(Fact::Attribute(entity, attribute), self.sighting(value));
        if missing.len() <= most_listed {
            let elsewhere = |entity| self.true_holder(entity).filter(|_| self.in_view(entity));
            learnt.extend(missing.into_iter().map(|gone| sighting(gone, elsewhere(gone).into())));
            return;
        }
        let lasts = self.model[holder.kind()].forgets_contents;
        learnt.push(Belief {
            about: About::Contents(holder, kinds),
            known: self.sighting(Value::NOTHING),
            expires: lasts.map_or(Time::NEVER, |lasts| self.now + lasts),
            standing: Standing::Ordinary,
        });
        let seen =
            present.into_iter().filter(|&entity| entity != self.agent && self.in_view(entity));
        learnt.extend(seen.map(|entity| sighting(entity, holder.into())));
    }

    /// How far a belief is from what the agent would think without it, from 0 to `FULL_SURPRISE`.
    pub fn surprise(&self, belief: &Belief) -> u8 {
        let (About::Fact(fact), value) = (&belief.about, belief.known.value) else {
            return FULL_SURPRISE;
        };
        let start = &self.scenario.world;
        let is_expected = match *fact {
            // Without a belief about a new thing, the agent would not know that there is one.
            Fact::Attribute(entity, _) if !start.exists(entity) && entity != self.agent => {
                !self.truth.exists(entity)
            }
            Fact::Attribute(entity, attribute) if attribute == self.model.core.holder => {
                let surveyed = |holder| self.memory.surveyed(holder, entity.kind(), self.now);
                let expected = self.expected(entity, attribute);
                value == Value::from(expected.entity().filter(|&holder| surveyed(holder).is_none()))
            }
            Fact::Attribute(entity, _) if entity == self.agent => false,
            Fact::Attribute(entity, attribute) => {
                return difference(&self.model[attribute], value, self.expected(entity, attribute));
            }
            Fact::Related(relation, ref args) => {
                let knows_unaided = args.first() == Some(&self.agent.into())
                    && Value::from(self.truth.related(relation, args)) == value
                    && !self.model[relation].is_news;
                knows_unaided || value == self.expects_tuple(relation, args).into()
            }
            Fact::Exists(_) => value == Value::YES,
            Fact::Offers(..) | Fact::Position(_) => false,
        };
        if is_expected { 0 } else { FULL_SURPRISE }
    }

    fn sighting(&self, value: Value) -> Knowledge {
        Knowledge { value, observed: self.now, origin: Origin::Seen, cause: None }
    }

    pub fn belief(&self, fact: Fact, known: Knowledge) -> Belief {
        let lasts = match fact {
            Fact::Attribute(entity, attribute) => {
                self.model[entity.kind()].forgets_after(attribute).or_else(|| {
                    let holder = known
                        .value
                        .entity()
                        .or(self.scenario.world.holder(entity))
                        .filter(|_| attribute == self.model.core.holder)?;
                    self.model[holder.kind()].forgets_contents
                })
            }
            Fact::Related(relation, _) => self.model[relation].forgotten_after,
            Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => None,
        };
        // What was once the agent's own work stays its business, whatever it learns of it later.
        let is_own_work = self.memory.is_own_work(&fact, self.now);
        Belief {
            about: About::Fact(fact),
            known,
            standing: if is_own_work { Standing::OwnWork } else { Standing::Ordinary },
            expires: lasts.map_or(Time::NEVER, |lasts| known.observed + lasts),
        }
    }
}

/// Amounts differ by a share of their range, or if that has no top, of the greater of them.
fn difference(attribute: &Attribute, value: Value, expected: Value) -> u8 {
    match value.number().zip(expected.number()) {
        _ if value == expected => 0,
        Some((value, expected)) if attribute.ty.is_quantity() => {
            let scale = match attribute.greatest {
                Number::MAX => value.0.unsigned_abs().max(expected.0.unsigned_abs()),
                greatest => greatest.0.abs_diff(attribute.least.0),
            };
            let step = (scale / u64::from(FULL_SURPRISE)).max(1);
            value.0.abs_diff(expected.0).div_ceil(step).min(FULL_SURPRISE.into()) as u8
        }
        _ => FULL_SURPRISE,
    }
}
