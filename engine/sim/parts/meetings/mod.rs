//! Who comes into whose sight, and when.
//!
//! Whenever an agent changes place or route, it is set against each of those near it, once. That
//! gives who sees whom as of now, and each later moment at which that changes. Nobody else looks
//! round, so the cost follows the meetings. What was seen before is worked out from the old
//! [`Vantage`], so nothing is kept for a pair who stay as they are.
//!
//! All of this follows from the world and the minds, and is made afresh on restoring.

mod pairs;
mod viewers;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use pairs::{Pair, Side};
use viewers::Viewers;

use crate::base::Time;
use crate::logic::Facts;
use crate::model::{EntityId, KindRange};
use crate::sim::present::Present;
use crate::sim::world::Vantage;

/// What an agent is to be told about others.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Interest {
    /// Of everyone who comes into sight, beginning with those who are in it.
    pub meets: bool,
    /// Of those of these kinds who come into sight, or change while in it.
    pub looks_for: Option<KindRange>,
    /// Also of those of them who go out of sight.
    pub minds_partings: bool,
    /// Also of those who change place while in sight, or come into reach or leave it.
    pub minds_positions: bool,
}

impl Interest {
    pub fn is_looking_for(self, other: EntityId) -> bool {
        self.looks_for.is_some_and(|kinds| kinds.contains(other.kind()))
    }

    fn is_any(self) -> bool {
        self.meets || self.looks_for.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SightingKind {
    /// It was in sight already when the viewer began to meet others.
    IsThere,
    Appears,
    Changes,
    Leaves,
}

#[derive(Clone, Copy)]
pub struct Sighting {
    pub viewer: EntityId,
    pub other: EntityId,
    pub kind: SightingKind,
}

/// A sighting to come, between the agent that keeps it and another.
struct Foreseen {
    time: Time,
    other: EntityId,
    keeper_is_viewer: bool,
    kind: SightingKind,
}

struct Tracked {
    vantage: Vantage,
    interest: Interest,
    /// Rises each time that any agent is tracked, or set against those near it. The later of a pair
    /// keeps their sightings, and any that the earlier has for them are void.
    serial: u64,
    /// The soonest last.
    foreseen: Vec<Foreseen>,
}

#[derive(Default)]
pub struct Meetings {
    interests: FxHashMap<EntityId, Interest>,
    /// Those who have an interest, and at least those whom they see or will see.
    tracked: FxHashMap<EntityId, Tracked>,
    viewers: Viewers,
    /// Each agent's next foreseen sighting, with the serial number that it had then.
    due: BinaryHeap<Reverse<(Time, u64, EntityId)>>,
    last_serial: u64,
    /// Those whose interest has changed since the last update.
    unsettled: Vec<EntityId>,
}

impl Meetings {
    /// Nobody is looking out for anyone.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.interests.is_empty() && self.unsettled.is_empty()
    }

    pub fn interest(&self, agent: EntityId) -> Interest {
        self.interests.get(&agent).copied().unwrap_or_default()
    }

    /// It takes effect at the next update.
    pub fn set_interest(&mut self, agent: EntityId, interest: Interest) {
        if interest == self.interest(agent) {
            return;
        }
        match interest.is_any() {
            true => self.interests.insert(agent, interest),
            false => self.interests.remove(&agent),
        };
        self.unsettled.push(agent);
    }

    /// Takes in that some agents have changed place, route or sight. Adds what that shows at once.
    pub fn update(
        &mut self,
        present: Present,
        mut moved: Vec<EntityId>,
        found: &mut Vec<Sighting>,
    ) {
        moved.append(&mut self.unsettled);
        moved.sort_unstable();
        moved.dedup();
        // All are changed before any is set against another, or two who move together would part.
        let mut before: FxHashMap<EntityId, Tracked> = FxHashMap::default();
        for &agent in &moved {
            before.extend(self.renew(present, agent).map(|old| (agent, old)));
        }
        for &agent in &moved {
            if self.viewers.are_near(present.world, agent) {
                self.track(present, agent);
            }
        }
        for &agent in &moved {
            let neighbours = self.neighbours(present, agent, before.get(&agent));
            present.faults.count_looks(neighbours.len());
            neighbours.iter().for_each(|&other| self.track(present, other));
            let side = |agent: EntityId| {
                let now = self.tracked.get(&agent);
                let has_moved = moved.binary_search(&agent).is_ok();
                Side { agent, now, before: if has_moved { before.get(&agent) } else { now } }
            };
            let (keeper, mut foreseen) = (side(agent), Vec::new());
            for other in neighbours.into_iter().map(side) {
                let pair = Pair { ground: &present.world.ground, now: present.now, keeper, other };
                if other.agent > agent || moved.binary_search(&other.agent).is_err() {
                    pair.compare(found);
                }
                pair.foresee(&mut foreseen);
            }
            present.faults.count_looks(foreseen.len());
            self.keep(agent, foreseen);
        }
        if self.interests.is_empty() {
            // Moves are no longer followed, so what is kept would go stale.
            *self = Self::default();
        }
    }

    /// Gives what an agent had. One with an interest gets its new vantage.
    fn renew(&mut self, present: Present, agent: EntityId) -> Option<Tracked> {
        let old = self.tracked.remove(&agent);
        if let Some(old) = old.as_ref().filter(|old| old.interest.is_any()) {
            self.viewers.remove(agent, &old.vantage);
        }
        if !present.world.exists(agent) {
            self.interests.remove(&agent);
        }
        if self.interests.contains_key(&agent) {
            self.track(present, agent);
        }
        if let Some(new) = self.tracked.get(&agent) {
            self.viewers.add(agent, &new.vantage, &present.world.ground, present.now);
        }
        old
    }

    fn track(&mut self, present: Present, agent: EntityId) {
        if !self.tracked.contains_key(&agent)
            && let Some(vantage) = present.world.vantage(agent, present.now)
        {
            self.last_serial += 1;
            let (interest, serial) = (self.interest(agent), self.last_serial);
            self.tracked.insert(agent, Tracked { vantage, interest, serial, foreseen: Vec::new() });
        }
    }

    /// At least those who see an agent or are seen by it: just before, now, or while its vantage holds.
    fn neighbours(
        &self,
        present: Present,
        agent: EntityId,
        before: Option<&Tracked>,
    ) -> Vec<EntityId> {
        let (Present { model, world, now, .. }, mut found) = (present, Vec::new());
        let tracked = self.tracked.get(&agent);
        if let Some(before) = before {
            self.viewers.gather(&before.vantage, &world.ground, now, &mut found);
            found.retain(|&viewer| self.interest(viewer).minds_partings);
        }
        if let Some(tracked) = tracked {
            self.viewers.gather(&tracked.vantage, &world.ground, now, &mut found);
        }
        let interest = self.interest(agent);
        let kinds =
            if interest.meets { Some(model.family(model.core.agent)) } else { interest.looks_for };
        for Tracked { vantage, .. } in
            tracked.into_iter().chain(before.filter(|_| interest.minds_partings))
        {
            let Some(kinds) = kinds else { break };
            found.extend(vantage.listed().iter().filter(|other| kinds.contains(other.kind())));
            for &holder in vantage.looks_into() {
                world.gather_agents_in(holder, kinds, false, &mut found);
            }
            if let Some(range) = vantage.range() {
                let areas = vantage.areas(&world.ground, now, range);
                world.gather_agents_near(&areas, kinds, false, &mut found);
            }
        }
        found.sort_unstable();
        found.dedup();
        found.retain(|&other| other != agent);
        found
    }

    fn keep(&mut self, agent: EntityId, mut foreseen: Vec<Foreseen>) {
        let Some(tracked) = self.tracked.get_mut(&agent) else { return };
        self.last_serial += 1;
        foreseen.sort_unstable_by_key(|sighting| Reverse(sighting.time));
        self.due.extend(foreseen.last().map(|next| Reverse((next.time, self.last_serial, agent))));
        (tracked.serial, tracked.foreseen) = (self.last_serial, foreseen);
    }

    /// Something about an agent has changed. Adds a sighting for each who looks for it and sees it.
    pub fn note_change(
        &self,
        present: Present,
        other: EntityId,
        is_move: bool,
        found: &mut Vec<Sighting>,
    ) {
        let Some(Tracked { vantage, .. }) = self.tracked.get(&other) else { return };
        let (ground, mut viewers) = (&*present.world.ground, Vec::new());
        self.viewers.gather(vantage, ground, present.now, &mut viewers);
        viewers.sort_unstable();
        viewers.dedup();
        present.faults.count_looks(viewers.len());
        for viewer in viewers.into_iter().filter(|&viewer| viewer != other) {
            if let Some(tracked) = self.tracked.get(&viewer)
                && tracked.interest.is_looking_for(other)
                && (tracked.interest.minds_positions || !is_move)
                && tracked.vantage.visibility_of(vantage, ground).is_seen(present.now)
            {
                found.push(Sighting { viewer, other, kind: SightingKind::Changes });
            }
        }
    }

    /// When the next sighting comes of routes alone.
    #[inline]
    pub fn next_due(&mut self) -> Time {
        while let Some(&Reverse((time, serial, agent))) = self.due.peek() {
            let keeper = self.tracked.get(&agent).filter(|keeper| keeper.serial == serial);
            let next = keeper.and_then(|keeper| self.tracked.get(&keeper.foreseen.last()?.other));
            if next.is_some_and(|other| other.serial < serial) {
                return time;
            }
            self.take_first();
        }
        Time::NEVER
    }

    /// The sightings that come of routes alone at this instant.
    pub fn take_due(&mut self, now: Time) -> Vec<Sighting> {
        let mut found = Vec::new();
        while self.next_due() <= now {
            found.extend(self.take_first());
        }
        found
    }

    /// It may be void.
    fn take_first(&mut self) -> Option<Sighting> {
        let Reverse((_, serial, agent)) = self.due.pop()?;
        let keeper = self.tracked.get_mut(&agent).filter(|keeper| keeper.serial == serial)?;
        let Foreseen { other, keeper_is_viewer, kind, .. } = keeper.foreseen.pop()?;
        self.due.extend(keeper.foreseen.last().map(|next| Reverse((next.time, serial, agent))));
        let (viewer, other) = if keeper_is_viewer { (agent, other) } else { (other, agent) };
        Some(Sighting { viewer, other, kind })
    }
}
