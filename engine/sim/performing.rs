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
        let running = entries.iter().filter_map(|own| own.running());
        let mut free =
            running.clone().fold(self.model.body(agent.kind()), |free, own| free & !own.parts);
        let describe = |own: &'_ super::mind::Activity| {
            let optional = self.model[own.action]
                .role_of(agent, &own.args)
                .map_or(Parts::NONE, |role| role.usage.optional & free);
            free = free & !optional;
            (optional, if let State::Acting { ends } = own.state { Some(ends) } else { None })
        };
        let purposes = entries.iter().map(|own| &*own.signature(&self.model).name);
        let described = running.clone().map(describe).zip(running).zip(purposes);
        described
            .map(|(((optional, ends), own), purpose)| Performance {
                action: own.action,
                args: &own.args,
                essential: own.parts,
                optional,
                started: own.started,
                purpose,
                ends,
            })
            .collect()
    }
}
