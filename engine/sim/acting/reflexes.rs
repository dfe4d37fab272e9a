//! Actions that are taken at once and with no plan: reflexes, and those that the timeline compels.

use std::cmp::Reverse;

use super::claiming::prepare;
use super::starting::{Start, begin};
use crate::base::{Number, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::deliberation::FreeCapacity;
use crate::sim::mind::{EntryId, Purpose, Response, Turn};
use crate::sim::outcomes::{Operation, perform};
use crate::sim::town::Town;

/// Lays an action over whatever the agent is doing, if the parts for it are free. It takes nothing
/// from any other entry, and does not wait. Gives its entry, which may be over already.
pub fn act_by_reflex(
    town: &mut Town,
    action: ActionId,
    args: &Values,
    cause: Option<u64>,
    root: Option<u64>,
) -> Option<EntryId> {
    let (view, agent) = (town.view(), args[0].entity()?);
    let lowest = Turn { value: Number::MIN, seniority: Reverse(u32::MAX) };
    let free = FreeCapacity::new(&view, view.minds.get(agent)?, lowest, None).for_a_reflex();
    let parts = free.admits(view.world, agent, action, args)?;
    let is_in_the_air = |dodged: &Expr| {
        let dodged = view.truth().entity(dodged, &mut Bindings::from_slice(args));
        town.missiles.in_the_air(view.world).any(|(thing, _)| Some(thing) == dodged)
    };
    if !view.model.may_perform(agent.kind(), Task::Action(action))
        || !view.model[action].dodges.as_ref().is_none_or(is_in_the_air)
    {
        return None;
    }
    let claimed = prepare(town, agent, action, args).ok()?;
    let mind = town.minds.get_mut(agent)?;
    if root.is_some_and(|root| !mind.attention.respond_once(root, Response::Action(action))) {
        return None;
    }
    let entry = mind.agenda.add(Purpose::Reflex(action), args.clone(), town.now);
    (entry.cause, entry.root, entry.not_before) = (cause, root, Time::NEVER);
    let id = entry.id;
    begin(town, Start { action, args, cast: &[(id, parts)], owner: id, request: None, claimed });
    Some(id)
}

/// It is taken like a reflex, but first clears the way, and gives way to nothing.
pub fn compel(town: &mut Town, agent: EntityId, action: ActionId, args: &Values, cause: u64) {
    let cause = Some(cause);
    for entry in town.minds.select(agent, |entry| entry.activity.is_some()) {
        perform(town, Operation::CutShort { entry, cause });
        perform(town, Operation::Suspend { entry, cause });
    }
    act_by_reflex(town, action, args, cause, None);
    town.wake(agent);
    let newest = town.minds.get(agent).and_then(|mind| mind.agenda.entries().last());
    let compelled = newest.filter(|entry| entry.cause == cause && entry.running().is_some());
    if let Some(entry) = compelled.map(|entry| entry.id).and_then(|id| town.minds.entry_mut(id)) {
        entry.turn = Some(Turn { value: Number::MAX, seniority: Reverse(0) });
    }
}
