//! A log of where every agent has been, for a report that counts each minute.

use super::World;
use crate::base::Time;
use crate::logic::{Facts, GO_ON};
use crate::model::EntityId;
use crate::sim::space::Underway;

/// Where an agent is from some time until its next entry.
#[derive(Clone)]
pub struct Whereabouts {
    pub agent: EntityId,
    pub since: Time,
    /// `None` once it is gone, or nowhere.
    pub place: Option<EntityId>,
    /// Its own way through that place, or its carrier's.
    pub underway: Option<Underway>,
}

#[derive(Clone, Default)]
pub(super) struct Log {
    /// What has changed its holder or its way in this step.
    moved: Vec<EntityId>,
    entries: Vec<Whereabouts>,
}

impl World {
    /// Gives the log so far, and starts a new one with where everyone is now.
    pub fn take_whereabouts(&mut self, now: Time) -> Vec<Whereabouts> {
        let everyone = self.entities(self.model.core.agent);
        let entries = everyone.map(|agent| self.whereabouts(agent, now)).collect();
        let taken = self.whereabouts.replace(Box::new(Log { moved: Vec::new(), entries }));
        taken.map(|log| log.entries).unwrap_or_default()
    }

    #[inline]
    pub(super) fn note_move(&mut self, thing: EntityId) {
        if let Some(log) = &mut self.whereabouts {
            log.moved.push(thing);
        }
    }

    /// Enters those who have moved in a step, and those whom they carry.
    #[inline]
    pub fn log_moves(&mut self, now: Time) {
        let Some(mut log) = self.whereabouts.take() else { return };
        let core = self.model.core;
        while let Some(thing) = log.moved.pop() {
            if self.model.is_agent(thing) {
                log.entries.push(self.whereabouts(thing, now));
            }
            let _ = self.each_referrer(
                core.holder,
                thing,
                self.model.family(core.thing),
                &mut |held| {
                    log.moved.push(held);
                    GO_ON
                },
            );
        }
        self.whereabouts = Some(log);
    }

    fn whereabouts(&self, agent: EntityId, since: Time) -> Whereabouts {
        let place = self.evaluator(since).place_of(agent);
        Whereabouts { agent, since, place, underway: self.underway(self.carrier(agent)).cloned() }
    }
}
