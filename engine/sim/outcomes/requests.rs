//! The ways in which a request ends.

use super::operation::{Operation, Pending, Setback};
use super::releasing::release;
use crate::sim::mind::{EntryId, RequestId};
use crate::sim::parts::{Reason, RecordKind, SetbackCause};
use crate::sim::town::Town;

pub fn withdraw(town: &mut Town, asker: EntryId, pending: &mut Pending) {
    let Some(id) = town.minds.execution(asker).and_then(|plan| plan.asking) else { return };
    let Some(request) = town.requests.get(id) else { return };
    if request.deadline.is_none() {
        let performer = request.cast(&town.model).and_then(|cast| cast.first().copied());
        let Some(performer) = performer else { return };
        pending.then(Operation::CutShort { entry: performer, cause: None });
    }
    pending.then(Operation::CloseRequest(id));
}

pub fn refuse(town: &mut Town, id: EntryId, reason: Option<Box<Reason>>, pending: &mut Pending) {
    let Some((request_id, request, cause)) = town.view().request_behind(id) else { return };
    let (action, args, asker) = (request.action, request.args.clone(), request.asker);
    let kind = RecordKind::Refused(action, reason);
    let refused = town.recorder().record(Some(id.agent), Some(asker.agent), kind, &args, cause);
    town.minds.rebuff(asker.agent, action, id.agent, town.now);
    let setback = Setback { entry: asker, why: SetbackCause::Withdrawn, cause: Some(refused) };
    pending.then(Operation::FailForEveryone(Some(request_id), setback));
}

pub fn close(town: &mut Town, id: RequestId, pending: &mut Pending) {
    let Some(request) = town.requests.close(id) else { return };
    if let Some(execution) = town.minds.execution_mut(request.asker) {
        execution.asking = None;
    }
    release(town, request.asker);
    town.wake(request.asker.agent);
    request.entries().for_each(|entry| pending.then(Operation::Dismiss { entry, request: id }));
}

/// Lets go of one who was asked.
pub fn dismiss(town: &mut Town, id: EntryId, request: RequestId, pending: &mut Pending) {
    let activity = town.minds.entry(id).and_then(|entry| entry.activity.as_ref());
    if activity.is_some_and(|activity| activity.request == Some(request)) {
        release(town, id);
    }
    pending.then(Operation::GiveUp { entry: id, cause: None });
    pending.then(Operation::Wake(id.agent));
}
