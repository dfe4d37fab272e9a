//! What the world keeps about agents as perceivers: whose senses are dulled, and the indexes that
//! find those who could see or hear something. All of it is derived, and none is saved.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::eye::behind_windows;
use super::{Topic, World};
use crate::base::{Rect, Time};
use crate::logic::{Facts, GO_ON, REACH, STOP};
use crate::model::*;
use crate::sim::per_thing::PerThing;
use crate::sim::space::{Cell, cells_in};

/// Those who see further than this many millimetres are listed, and not looked for on the map.
pub const FAR_SIGHT: i64 = 150_000;
/// With more agents than this in one place, it is quicker to keep them in order than to sort them.
const CROWD: usize = 32;

/// The running actions by which one agent's senses are dulled.
pub type DullingActions = SmallVec<[ActionId; 2]>;

#[derive(Clone, Default)]
pub struct Onlookers {
    dulled: PerThing<(EntityId, DullingActions)>,
    /// Those of them who can be woken.
    wakeable: FxHashSet<EntityId>,
    far_sighted: BTreeSet<EntityId>,
    /// None of the others sees further.
    usual_sight: i64,
    /// How many agents are in something that is not a place.
    passengers: usize,
    /// Who is in each crowded place in which something has happened, by lot.
    crowds: FxHashMap<EntityId, BTreeSet<(u64, EntityId)>>,
}

impl World {
    #[inline]
    pub fn dulling_actions(&self, agent: EntityId) -> &[ActionId] {
        match self.onlookers.dulled.get(agent) {
            Some((dulled, actions)) if *dulled == agent => actions,
            _ => &[],
        }
    }

    #[inline]
    pub fn dullings(&self, agent: EntityId) -> impl Iterator<Item = &Dulling> {
        self.dulling_actions(agent).iter().flat_map(|&action| &self.model[action].dulling)
    }

    #[inline]
    pub fn has_eyes_shut(&self, agent: EntityId) -> bool {
        self.dullings(agent).any(|dulling| dulling.sight == Some(0))
    }

    /// Announces nothing, so that it also serves to restore.
    pub fn enter_dulling(&mut self, agent: EntityId, actions: DullingActions) {
        if self.exists(agent) {
            self.onlookers.dulled.put(agent, (agent, actions));
        }
        match self.exists(agent) && self.dullings(agent).any(Dulling::can_be_woken) {
            true => self.onlookers.wakeable.insert(agent),
            false => self.onlookers.wakeable.remove(&agent),
        };
    }

    /// In no promised order.
    pub fn wakeable(&self) -> impl ExactSizeIterator<Item = EntityId> {
        self.onlookers.wakeable.iter().copied()
    }

    /// Whoever watches where an agent is also learns that it has shut or opened its eyes.
    pub fn dull(&mut self, agent: EntityId, actions: DullingActions) {
        self.enter_dulling(agent, actions);
        self.announce(Topic::Attribute(agent, self.model.core.holder));
    }

    pub(super) fn index_sight(&mut self, agent: EntityId, sight: Value) {
        let sight = sight.number().map_or(0, |sight| sight.thousandths());
        if sight > FAR_SIGHT {
            self.onlookers.far_sighted.insert(agent);
        } else {
            self.onlookers.far_sighted.remove(&agent);
            self.onlookers.usual_sight = self.onlookers.usual_sight.max(sight);
        }
    }

    /// A thing has gone from one holder to another.
    pub(super) fn index_whereabouts(
        &mut self,
        thing: EntityId,
        old: Option<EntityId>,
        new: Option<EntityId>,
    ) {
        let (model, Onlookers { passengers, crowds, .. }) = (&self.model, &mut self.onlookers);
        if !model.is_agent(thing) {
            return;
        }
        let carries = |holder: Option<EntityId>| holder.is_some_and(|held| !model.is_place(held));
        *passengers = *passengers + usize::from(carries(new)) - usize::from(carries(old));
        if let Some((place, crowd)) = old.and_then(|old| Some((old, crowds.get_mut(&old)?))) {
            crowd.remove(&(self.lots.of(thing), thing));
            if crowd.len() < CROWD / 2 {
                crowds.remove(&place);
            }
        }
        if let Some(crowd) = new.and_then(|new| crowds.get_mut(&new)) {
            crowd.insert((self.lots.of(thing), thing));
        }
    }

    /// Keeps those in a thing's place in order of lot from now on, if they are many.
    pub fn index_crowd_around(&mut self, thing: EntityId) {
        let place = self
            .evaluator(Time::default())
            .outwards(thing)
            .find(|&outer| self.model.is_place(outer));
        let Some(place) = place.filter(|&place| !self.ground.is_street(place)) else { return };
        let (holder, agents) = (self.model.core.holder, self.model.family(self.model.core.agent));
        let mut count = 0;
        let mut count_one = |_| {
            count += 1;
            if count > CROWD { STOP } else { GO_ON }
        };
        if !self.onlookers.crowds.contains_key(&place)
            && self.each_referrer(holder, place, agents, &mut count_one).is_break()
        {
            let mut crowd = BTreeSet::new();
            let _ = self.each_referrer(holder, place, agents, &mut |agent| {
                crowd.insert((self.lots.of(agent), agent));
                GO_ON
            });
            self.onlookers.crowds.insert(place, crowd);
        }
    }

    /// The agents directly in a place, by lot, going round from `first`. `None` if it has no index.
    pub fn crowd(&self, place: EntityId, first: u64) -> Option<impl Iterator<Item = EntityId>> {
        let crowd = self.onlookers.crowds.get(&place)?;
        let start = (first, EntityId::new(KindId(0), 0, 0));
        Some(crowd.range(start..).chain(crowd.range(..start)).map(|&(_, agent)| agent))
    }

    pub fn has_passengers(&self) -> bool {
        self.onlookers.passengers > 0
    }

    /// How far off to look for those who might see a point, besides the far-sighted.
    pub fn usual_sight(&self) -> i64 {
        self.onlookers.usual_sight.max(REACH)
    }

    /// Some may be gone.
    pub fn far_sighted(&self) -> impl Iterator<Item = EntityId> {
        self.onlookers.far_sighted.iter().copied()
    }

    pub fn behind_windows(&self, place: EntityId) -> SmallVec<[EntityId; 2]> {
        behind_windows(&self.model, self, place, Time::default())
    }

    /// Adds the agents of some kinds who are in a thing, carried ones included. `rooms_too` adds
    /// those in the places within it.
    pub fn gather_agents_in(
        &self,
        outermost: EntityId,
        kinds: KindRange,
        rooms_too: bool,
        found: &mut Vec<EntityId>,
    ) {
        let (model, holder) = (&self.model, self.model.core.holder);
        let may_hold_one = |&&kind: &&KindId| match model.is_a(kind, model.core.place) {
            true => rooms_too,
            false => self.has_passengers(),
        };
        let mut pending = SmallVec::<[EntityId; 4]>::from_slice(&[outermost]);
        while let Some(container) = pending.pop() {
            let _ = self.each_referrer(holder, container, kinds, &mut |agent| {
                found.push(agent);
                GO_ON
            });
            for &kind in self.holder_kinds.iter().filter(may_hold_one) {
                let _ =
                    self.each_referrer(holder, container, KindRange::exactly(kind), &mut |inner| {
                        pending.extend((inner != outermost).then_some(inner));
                        GO_ON
                    });
            }
        }
    }

    /// Adds at least the agents of some kinds who are in some areas or will pass through them.
    /// Some come more than once.
    pub fn gather_agents_near(
        &self,
        areas: &[Rect],
        kinds: KindRange,
        indoors_too: bool,
        found: &mut Vec<EntityId>,
    ) {
        let mut places = Vec::new();
        for &area in areas {
            for thing in self.locations.passing(&self.ground, area) {
                found.extend(kinds.contains(thing.kind()).then_some(thing));
                if self.has_passengers() {
                    self.gather_agents_in(thing, kinds, false, found);
                }
            }
            let sites = self.ground.cover().places_in(area).into_iter();
            places
                .extend(sites.filter(|site| indoors_too || !site.is_roofed).map(|site| site.place));
        }
        places.sort_unstable();
        places.dedup();
        places.into_iter().for_each(|place| self.gather_agents_in(place, kinds, false, found));
    }

    /// The cells that a thing which is directly in a place stands in or will pass through.
    pub fn cells_of(&self, thing: EntityId) -> impl Iterator<Item = Cell> {
        let route = self.locations.traffic(&self.ground).cells_of(thing);
        let middle = self.holder(thing).filter(|_| route.is_empty());
        let middle = middle.and_then(|place| self.ground.position(place));
        let resting = middle.into_iter().flat_map(|point| cells_in(Rect::spanning(point, point)));
        route.iter().copied().chain(resting)
    }
}
