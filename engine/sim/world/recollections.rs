//! Each agent's memories of deeds. They are in the world, since the rules that the engine judges
//! read them too.

use super::World;
use crate::base::Time;
use crate::logic::{Deed, Facts, Recollection};
use crate::model::EntityId;

const USUALLY_KEPT: usize = 40;

/// Whether two accounts are of one deed, or of the same deed done again.
pub fn is_same_matter(one: &Deed, other: &Deed) -> bool {
    (one.happening, one.name) == (other.happening, other.name) || one.is_alike(other)
}

impl World {
    fn room_for_deeds(&self, agent: EntityId) -> usize {
        self.model[agent.kind()].deeds_kept.unwrap_or(USUALLY_KEPT)
    }

    /// Oldest first.
    pub fn memories(&self, agent: EntityId, now: Time) -> impl Iterator<Item = &Recollection> {
        self.recollections(agent).iter().filter(move |memory| now < memory.expires)
    }

    /// Whether a memory of some strength would outlast any of those that an agent has.
    pub fn would_keep(&self, agent: EntityId, strength: i64, now: Time) -> bool {
        let (all, room) = (self.recollections(agent), self.room_for_deeds(agent));
        strength > 0
            && (all.len() < room || all.iter().any(|memory| memory.strength(now) <= strength))
    }

    /// It takes the place of any that is alike. With too many, the faintest goes, which is given.
    pub fn add_recollection(
        &mut self,
        agent: EntityId,
        new: Recollection,
        now: Time,
    ) -> Option<Recollection> {
        let room = self.room_for_deeds(agent);
        let all = self.recollections.entry(agent).or_default();
        all.retain(|old| now < old.expires && !old.deed.is_alike(&new.deed));
        all.push(new);
        let faintest = (0..all.len())
            .filter(|_| all.len() > room)
            .min_by_key(|&position| all[position].strength(now));
        faintest.map(|position| all.remove(position))
    }

    pub fn forget_deeds(&mut self, agent: EntityId, is_forgotten: impl Fn(&Recollection) -> bool) {
        if let Some(all) = self.recollections.get_mut(&agent) {
            all.retain(|memory| !is_forgotten(memory));
        }
    }

    /// In the order of their ids.
    pub fn rememberers(&self) -> Vec<EntityId> {
        let mut agents: Vec<_> = self.recollections.keys().copied().collect();
        agents.sort_unstable();
        agents
    }

    pub fn enter_recollections(&mut self, agent: EntityId, all: Vec<Recollection>) {
        self.recollections.insert(agent, all);
    }
}
