//! What an agent's body is busy with, for whoever shows it.

use smallvec::SmallVec;

use crate::base::Time;
use crate::model::{ActionId, Model, Parts, Value};
use crate::sim::mind::{Activity, ActivityState, Entry, Mind};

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

pub type Performances<'a> = SmallVec<[Performance<'a>; 2]>;

pub fn performances<'a>(model: &'a Model, mind: &'a Mind) -> Performances<'a> {
    let entries = mind.agenda.entries().iter();
    let mut running: SmallVec<[(&Entry, &Activity); 2]> =
        entries.filter_map(|entry| Some((entry, entry.running()?))).collect();
    running.sort_by_key(|(entry, _)| (!entry.is_reflex(), std::cmp::Reverse(entry.turn)));
    let body = model.body(mind.agent.kind());
    let mut free = running.iter().fold(body, |free, (_, activity)| free & !activity.parts);
    let performance = |(entry, activity): (&'a Entry, &'a Activity)| {
        let role = model[activity.action].role_of(mind.agent, &activity.args);
        let optional = role.map_or(Parts::NONE, |role| role.usage.optional & free);
        free = free & !optional;
        Performance {
            action: activity.action,
            args: &activity.args,
            essential: activity.parts,
            optional,
            started: activity.started,
            purpose: &entry.signature(model).name,
            ends: if let ActivityState::Acting { ends } = activity.state {
                Some(ends)
            } else {
                None
            },
        }
    };
    running.into_iter().map(performance).collect()
}
