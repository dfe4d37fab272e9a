//! Turns what an agent has looked at into beliefs to store.

use smallvec::SmallVec;

use super::{BeliefView, Glimpse};
use crate::base::Time;
use crate::logic::{Fact, GO_ON, STOP};
use crate::model::*;
use crate::sim::mind::{About, Belief, Knowledge, Origin};
use crate::sim::world::Surroundings;

/// Up to this many things of a kind in one place are remembered one by one.
const HANDFUL: usize = 4;

impl<F: Surroundings + ?Sized> BeliefView<'_, F> {
    /// The beliefs to store, and those to drop, after some glimpses. A sighting that is no surprise
    /// is kept only if gossip could contradict it, which with `all_is_told` any can.
    pub fn revisions(&self, glimpses: &[Glimpse], all_is_told: bool) -> (Vec<Belief>, Vec<About>) {
        let (mut learnt, mut dropped) = (Vec::new(), Vec::new());
        for glimpse in glimpses {
            match *glimpse {
                // Signs are read afresh each time. Remembered, a large town's would crowd out all else.
                Glimpse::Fact(Fact::Offers(..)) => {}
                Glimpse::Fact(Fact::Related(relation, _)) if self.model[relation].is_public => {}
                Glimpse::Fact(ref fact) => {
                    let value = fact.read(self, self.now);
                    let is_carried = matches!(fact, Fact::Attribute(entity, _) if self.true_holder(*entity) == Some(self.agent));
                    let is_told = match *fact {
                        Fact::Attribute(_, attribute) => {
                            all_is_told || self.model[attribute].is_told
                        }
                        Fact::Related(relation, _) => all_is_told || self.model[relation].is_told,
                        Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => false,
                    };
                    if (is_told || value != self.recalled_fact(fact)) && !is_carried {
                        // To see again what one already believes does not change how one came by it.
                        let cause = self
                            .memory
                            .recall(fact, self.now)
                            .filter(|old| old.value == value)
                            .and_then(|old| old.cause);
                        learnt.push(
                            self.belief(fact.clone(), Knowledge { cause, ..self.sighting(value) }),
                        );
                    }
                }
                Glimpse::Referrers(attribute, holder, kinds)
                    if attribute == self.model.core.holder =>
                {
                    self.take_stock(holder, kinds, &mut learnt, &mut dropped);
                }
                Glimpse::Referrers(..)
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
                || self.true_holder(entity) == Some(holder)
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
                known: self.sighting(Value::NOTHING),
                expires,
            });
            let seen =
                present.into_iter().filter(|&entity| entity != self.agent && self.in_view(entity));
            learnt.extend(seen.map(|entity| {
                self.belief(Fact::Attribute(entity, attribute), self.sighting(holder.into()))
            }));
        }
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
        Belief {
            about: About::Fact(fact),
            known,
            expires: lasts.map_or(Time::NEVER, |lasts| known.observed + lasts),
        }
    }
}
