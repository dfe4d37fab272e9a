//! What an agent's body is busy with, for whoever shows it. Reading it changes nothing.

use smallvec::SmallVec;

use super::Town;
use super::mind::{Intention, State};
use crate::base::Time;
use crate::model::{ActionId, EntityId, Parts, Value};

pub struct Performance<'a> {
    pub action: ActionId,
    pub args: &'a [Value],
    pub essential: Parts,
    /// Those that it prefers, and that nothing else needs.
    pub optional: Parts,
    /// The happening of its start.
    pub started: u64,
    /// The goal, request or reflex that it is for.
    pub purpose: &'a str,
    pub ends: Option<Time>,
}

impl Town {
    /// Reflexes first, and then by turn.
    pub fn performances(&self, agent: EntityId) -> SmallVec<[Performance<'_>; 2]> {
        let queue = self.mind(agent).map_or(&[][..], |mind| &mind.queue);
        let mut entries: SmallVec<[&Intention; 2]> =
            queue.iter().filter(|own| own.running().is_some()).collect();
        entries.sort_by_key(|own| (!own.is_reflex(), std::cmp::Reverse(own.turn)));
        let running = entries.iter().filter_map(|own| Some((*own, own.running()?)));
        let body = self.model.body(agent.kind());
        let mut free = running.clone().fold(body, |free, (_, activity)| free & !activity.parts);
        let mut performances = SmallVec::new();
        for (own, activity) in running {
            let role = self.model[activity.action].role_of(agent, &activity.args);
            let optional = role.map_or(Parts::NONE, |role| role.usage.optional & free);
            free = free & !optional;
            performances.push(Performance {
                action: activity.action,
                args: &activity.args,
                essential: activity.parts,
                optional,
                started: activity.started,
                purpose: &own.signature(&self.model).name,
                ends: if let State::Acting { ends } = activity.state { Some(ends) } else { None },
            });
        }
        performances
    }
}
