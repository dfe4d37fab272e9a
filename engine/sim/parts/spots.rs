//! Who is at which spot. A spot is known here by its thing, name and number, and never by where it
//! lies, so no run depends on a layout.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::Time;
use crate::model::{EntityId, SpotId};
use crate::save;
use crate::sim::per_thing::PerThing;
use crate::sim::saving::{Capture, Translation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TakenSpot {
    /// The thing or the place that has it.
    pub host: EntityId,
    pub name: SpotId,
    /// Among those of that name, from 0.
    pub number: u32,
}

/// An agent's latest move between spots.
#[derive(Clone, Copy)]
pub struct Occupancy {
    agent: EntityId,
    pub spot: Option<TakenSpot>,
    pub before: Option<TakenSpot>,
    pub since: Time,
    /// A running action needs it, so nobody else can have it.
    pub is_claimed: bool,
}

#[derive(Default)]
pub struct Spots {
    by_agent: PerThing<Occupancy>,
    /// By number. No list ends in `None`.
    by_host: FxHashMap<(EntityId, SpotId), SmallVec<[Option<EntityId>; 2]>>,
}

impl Spots {
    pub fn of(&self, agent: EntityId) -> Option<&Occupancy> {
        self.by_agent.get(agent).filter(|occupancy| occupancy.agent == agent)
    }

    /// By number. Those past the end are free.
    pub fn occupants(&self, host: EntityId, name: SpotId) -> &[Option<EntityId>] {
        self.by_host.get(&(host, name)).map_or(&[], |occupants| occupants)
    }

    pub fn is_claimed_by(&self, agent: EntityId) -> bool {
        self.of(agent).is_some_and(|occupancy| occupancy.is_claimed)
    }

    /// The spot must be free, or the agent's own.
    pub fn put(&mut self, agent: EntityId, spot: Option<TakenSpot>, is_claimed: bool, now: Time) {
        let earlier = self.of(agent).copied();
        let left = earlier.and_then(|earlier| earlier.spot);
        let (before, since) = match earlier {
            Some(earlier) if left == spot || earlier.since == now => {
                (earlier.before, earlier.since)
            }
            _ => (left, now),
        };
        if let Some(TakenSpot { host, name, number }) = left
            && let Some(occupants) = self.by_host.get_mut(&(host, name))
        {
            occupants[number as usize] = None;
            occupants
                .truncate(occupants.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
            if occupants.is_empty() {
                self.by_host.remove(&(host, name));
            }
        }
        self.enter(Occupancy { agent, spot, before, since, is_claimed });
    }

    fn enter(&mut self, occupancy: Occupancy) {
        if let Some(TakenSpot { host, name, number }) = occupancy.spot {
            let occupants = self.by_host.entry((host, name)).or_default();
            occupants.resize(occupants.len().max(number as usize + 1), None);
            occupants[number as usize] = Some(occupancy.agent);
        }
        self.by_agent.put(occupancy.agent, occupancy);
    }

    /// An agent has been left somewhere by a host, and steps to its spot from there.
    pub fn approach_afresh(&mut self, agent: EntityId, now: Time) {
        if let Some(&occupancy) = self.of(agent) {
            self.enter(Occupancy { before: None, since: now, ..occupancy });
        }
    }

    /// Of an agent that is at no spot, and is gone.
    pub fn forget(&mut self, agent: EntityId) {
        self.by_agent.take(agent);
    }

    pub fn capture(&self, model: &crate::model::Model) -> Vec<save::Occupancy> {
        let spot =
            |TakenSpot { host, name, number }| (host.capture(), model[name].text.clone(), number);
        let occupancy = |&Occupancy { agent, spot: at, before, since, is_claimed }: &Occupancy| {
            let (agent, since) = (agent.capture(), since.capture());
            save::Occupancy {
                agent,
                spot: at.map(spot),
                before: before.map(spot),
                since,
                is_claimed,
            }
        };
        self.by_agent.values().map(occupancy).collect()
    }

    /// Whoever was at a spot that is gone is at none.
    pub fn restore(saved: &[save::Occupancy], by: &Translation) -> Self {
        let spot = |(host, name, number): &save::TakenSpot| {
            let name = SpotId::new(by.model.spots.iter().position(|spot| spot.text == *name)?);
            let number = Some(*number).filter(|&number| number < crate::model::MOST_SPOTS)?;
            Some(TakenSpot { host: by.thing(*host)?, name, number })
        };
        let mut spots = Self::default();
        for save::Occupancy { agent, spot: at, before, since, is_claimed } in saved {
            let Some(agent) = by.thing(*agent).filter(|&agent| spots.of(agent).is_none()) else {
                continue;
            };
            let is_free = |at: &TakenSpot| {
                spots
                    .occupants(at.host, at.name)
                    .get(at.number as usize)
                    .is_none_or(Option::is_none)
            };
            let (at, before) =
                (at.as_ref().and_then(spot).filter(is_free), before.as_ref().and_then(spot));
            let (since, is_claimed) =
                (Time(*since).clamp(Time(0), by.now()), *is_claimed && at.is_some());
            spots.enter(Occupancy { agent, spot: at, before, since, is_claimed });
        }
        spots
    }
}
