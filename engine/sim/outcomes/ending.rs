//! Ends actions and entries. An action that is seen through commits all its effects at once. One
//! that is not has only those that read `elapsed`.

use super::occurring::{self, Effects};
use super::operation::{Deed, Doers, Mishap, Operation, Pending, Setback};
use super::releasing::{break_off, release};
use super::verifying::{Stage, verify};
use crate::planner::Work;
use crate::sim::mind::{Activity, EntryId};
use crate::sim::parts::{RecordKind, SetbackCause};
use crate::sim::town::Town;

pub fn finish(town: &mut Town, id: EntryId, pending: &mut Pending) {
    if town.minds.running(id).is_none() {
        return;
    }
    let Some(activity) = release(town, id) else { return };
    let Activity { action, args, started, began, request, .. } = *activity;
    let asked = request.and_then(|request| town.requests.get(request));
    let parties = asked.iter().flat_map(|asked| &asked.parties).map(|party| party.agent).collect();
    let doers =
        Doers { owner: town.requests.owner(id, request), parties, elapsed: town.now - began };
    let deed = Deed { action, args, started, doers };
    match request {
        // Otherwise its own effects, such as removing a partner, could break it off.
        Some(request) => {
            pending.then(Operation::CloseRequest(request));
            pending.then(Operation::Complete(Box::new(deed)));
        }
        None => complete(town, deed, pending),
    }
}

pub fn complete(
    town: &mut Town,
    Deed { action, args, started, doers }: Deed,
    pending: &mut Pending,
) {
    let (entry, cause) = (doers.owner, Some(started));
    let why = match verify(town, entry.agent, Work::Action(action), &args, Stage::End) {
        Err(why) => why,
        Ok(()) => match occurring::take_effect(town, action, &args, cause, Some(doers), pending) {
            Effects::Committed(_) => return,
            Effects::Impossible => SetbackCause::Unknown,
            Effects::Replaced(action) => {
                let mishap = Box::new(Mishap { action, args, cause });
                return pending.then(Operation::Strike { mishap, replaces: Some(entry) });
            }
        },
    };
    pending.then(Operation::FailForOwner(Setback { entry, why, cause }));
}

pub fn cut_short(town: &mut Town, id: EntryId, cause: Option<u64>, pending: &mut Pending) {
    let view = town.view();
    match view.performer_of(id).filter(|_| view.is_ending(id)) {
        Some(performer) => finish(town, performer, pending),
        None => break_off(town, id, cause),
    }
}

pub fn suspend(town: &mut Town, id: EntryId, cause: Option<u64>, pending: &mut Pending) {
    if town.view().is_ending(id) {
        return;
    }
    break_off(town, id, cause);
    match town.minds.entry_mut(id) {
        Some(entry) if entry.is_reflex() => drop(town.minds.remove_entry(id)),
        Some(entry) if entry.is_chosen() => give_up(id, cause, pending),
        Some(entry) => entry.pause(town.now),
        None => {}
    }
}

pub fn give_up(entry: EntryId, cause: Option<u64>, pending: &mut Pending) {
    pending.then(Operation::CutShort { entry, cause });
    pending.then(Operation::Withdraw(entry));
    pending.then(Operation::Drop { entry, cause });
}

pub fn drop_entry(town: &mut Town, id: EntryId, cause: Option<u64>) {
    if let Some(entry) = town.minds.remove_entry(id)
        && let Some(goal) = entry.goal()
        && let Some(execution) = entry.execution.filter(|execution| !execution.is_tentative)
    {
        town.record(
            RecordKind::Dropped(goal),
            &execution.given,
            entry.cause.into_iter().chain(cause),
        );
    }
}
