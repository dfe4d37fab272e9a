//! The ways in which a request ends.

use super::attempts::judge_answer;
use super::operation::{BoundAction, Doers, Occurrence, Operation, Pending, Setback};
use super::releasing::{announce_if_idle, release};
use super::remembering::{draft_deed, is_awaited, stir};
use crate::model::{DeedName, Stir, Timing};
use crate::planner::Plan;
use crate::sim::deliberation::step_served;
use crate::sim::mind::{EntryId, Execution, Letdown, Mind, RequestId, Stirring};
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
    let (kind, is_unbegun) = (RecordKind::Refused(action, reason), request.deadline.is_some());
    let refused = town.recorder().record(Some(id.agent), Some(asker.agent), kind, &args, cause);
    if is_awaited(town, Stir::Refusal, DeedName::Action(action)) {
        let deed = draft_deed(town.present(), DeedName::Action(action), &args, refused).into();
        stir(
            town,
            asker.agent,
            Stirring { stir: Stir::Refusal, deed, other: Some(id.agent), cause: refused },
            pending,
        );
    }
    let goes_round_again = |mind: &Mind| mind.agenda.has_outlasted_a_rebuff(action, town.now);
    let why = match town.minds.get(asker.agent).is_some_and(goes_round_again) {
        true => SetbackCause::Withdrawn,
        false => SetbackCause::Refused,
    };
    town.minds.rebuff(asker.agent, action, id.agent, Letdown::Refused, town.now);
    let setback = Setback { entry: asker, why, cause: Some(refused) };
    pending.then(Operation::FailForEveryone(Some(request_id), setback));
    if is_unbegun {
        let breaches =
            judge_answer(town, id.agent, (Timing::Refusing, true), (action, &args), refused);
        breaches.into_iter().for_each(|breach| pending.then(breach));
        let attempt = BoundAction { asker: asker.agent, action, args, cause: refused };
        pending.then(Operation::JudgeAttempt(Box::new(attempt)));
    }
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
    announce_if_idle(town, id);
    pending.then(Operation::GiveUp { entry: id, cause: None });
    pending.then(Operation::Wake(id.agent));
}

/// A shared action has ended. Any party to it who was about to ask for the same has now had that.
pub fn serve_parties(town: &mut Town, occurrence: &Occurrence, pending: &mut Pending) {
    let Occurrence { action, ref args, happening, ref doers, .. } = *occurrence;
    for &party in doers.iter().flat_map(|Doers { parties, .. }| parties) {
        for id in town.minds.select(party, |entry| entry.running().is_none()) {
            let (view, Some(entry)) = (town.view(), town.minds.entry(id)) else { continue };
            let talk = doers.as_ref().and_then(|doers| town.talks.get(doers.owner));
            let Some(step) = step_served(&view, entry, (action, args), talk) else { continue };
            if let Some(entry) = town.minds.entry_mut(id).filter(|entry| !entry.has_begun()) {
                let plan = Plan { steps: vec![step], ..Plan::default() };
                entry.execution = Some(Execution::new(plan, entry.args.clone()));
                entry.reconsider(town.now);
            }
            pending.then(Operation::Withdraw(id));
            pending.then(Operation::Advance { entry: id, outcome: happening });
        }
    }
}
