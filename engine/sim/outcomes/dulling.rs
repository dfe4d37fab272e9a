//! Keeps an agent's senses in step with what it is doing, and breaks that off when it is woken.

use super::operation::{Operation, Pending};
use crate::base::{MINUTE, Millis};
use crate::model::*;
use crate::sim::mind::Entry;
use crate::sim::sensing::Exposure;
use crate::sim::town::Town;

/// Whoever is woken does not go back to the same thing for this long, and so has time to react.
const TIME_AWAKE: Millis = MINUTE;

/// An agent has begun or stopped an action that dulls the senses.
pub fn update_senses(town: &mut Town, agent: EntityId) {
    let Some(mind) = town.minds.get(agent) else { return };
    let before = town.world.dulling_actions(agent).len();
    town.world.dull(agent, mind.dulling_actions(&town.model).collect());
    if town.world.dulling_actions(agent).len() < before {
        town.senses().come_round(agent);
    }
}

/// Those whom an action's start or end, or a mishap, would wake now.
#[inline]
pub fn woken_by(town: &Town, action: ActionId, args: &[Value]) -> Vec<EntityId> {
    if !town.rules.can_wake[action.index()] {
        return Vec::new();
    }
    Exposure::of(town.present(), action, args).map(|exposure| exposure.woken()).unwrap_or_default()
}

pub fn rouse(town: &mut Town, agent: EntityId, cause: u64, pending: &mut Pending) {
    let can_be_woken = |entry: &Entry| {
        let performed = entry.running().filter(|activity| activity.args[0] == agent.into());
        let dulling = performed.and_then(|activity| town.model[activity.action].dulling.as_ref());
        dulling.is_some_and(Dulling::can_be_woken) && !town.view().is_ending(entry.id)
    };
    for id in town.minds.select(agent, can_be_woken) {
        if let Some(entry) = town.minds.entry_mut(id) {
            entry.not_before = entry.not_before.max(town.now + TIME_AWAKE);
        }
        pending.then(Operation::Suspend { entry: id, cause: Some(cause) });
    }
}
