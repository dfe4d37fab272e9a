//! Makes a request, brings it to those who are asked, and starts its action in the instant in which
//! everyone with a role can take it.

use smallvec::SmallVec;

use super::claiming::{Hitch, prepare};
use super::manners::judge_silence;
use super::progress::Progress;
use super::rings::untangle;
use super::starting::{Start, begin, make_way, wait};
use crate::base::{Millis, Number, SECOND, Time};
use crate::model::*;
use crate::sim::deliberation::{
    Readiness, is_in_touch, is_worth_waiting_on, patience, readiness, serves_as, share_of_needs,
};
use crate::sim::mind::{
    Activity, Assignment, EntryId, Glimpse, Letdown, Purpose, RequestId, Urgency,
};
use crate::sim::outcomes::{BoundAction, Operation, Setback, advance, perform};
use crate::sim::parts::{Party, RecordKind, Request, SetbackCause};
use crate::sim::sensing::{heeds, is_woken_by_name};
use crate::sim::town::Town;
use crate::sim::world::Topic;

/// Because it is positive, requests that lead to requests cannot stop the clock.
const TIME_TO_ANSWER: Millis = SECOND;

/// Makes a request for an entry's next step, and waits on it.
pub fn ask(town: &mut Town, asker: EntryId, action: ActionId, args: Values) -> Progress {
    let patience = patience(&town.view(), asker.agent, action, &args).max(2 * TIME_TO_ANSWER);
    let request = town.requests.open(&town.model, asker, action, args, patience);
    if let Some(execution) = town.minds.execution_mut(asker) {
        execution.asking = Some(request);
    }
    town.requests.start_clock(request, &mut town.schedule, town.now);
    stand_by(town, asker, request)
}

/// Has an entry wait for the others, and starts the action if they are all waiting too.
pub fn stand_by(town: &mut Town, id: EntryId, request: RequestId) -> Progress {
    let Some(&Request { action, ref args, asker, .. }) = town.requests.get(request) else {
        return Progress::ThinkAgain;
    };
    let is_back = town.minds.entry(id).is_some_and(|entry| entry.activity.is_none());
    wait(town, id, Activity::waiting(action, args.clone(), Time::NEVER, Some(request)));
    if asker == id {
        if is_back {
            call_again(town, request);
        }
        deliver(town, request);
    }
    start_together(town, request);
    Progress::settled_if(town.minds.entry(id).is_some_and(|entry| entry.activity.is_some()))
}

/// An asker who has been called away may be elsewhere by now, and tells those within earshot.
fn call_again(town: &mut Town, id: RequestId) {
    let Some(request) = town.requests.get(id) else { return };
    let (action, args, asker) = (request.action, request.args.clone(), request.asker.agent);
    for party in request.entries().collect::<SmallVec<[EntryId; 2]>>() {
        if let Some(cause) = town.minds.entry(party).and_then(|entry| entry.cause)
            && party.agent != asker
            && is_in_touch(town.present(), asker, party.agent)
            && heeds(town.present(), party.agent, Some(asker))
        {
            town.senses().pass_on_whereabouts(asker, party.agent, action, &args, cause);
        }
    }
}

/// Brings a request to each party whom it has not reached, and now can.
fn deliver(town: &mut Town, id: RequestId) {
    let Some(request) = town.requests.get(id) else { return };
    let (action, args, asker) = (request.action, request.args.clone(), request.asker);
    let unreached = request.parties.clone().into_iter().enumerate();
    for (position, Party { agent: party, .. }) in
        unreached.filter(|(_, party)| party.entry.is_none())
    {
        let is_remote = town.model[action].terms.is_remote;
        let wakes = is_woken_by_name(&town.world, party, action, &args);
        if town.minds.get(party).is_none()
            || !(is_remote || is_in_touch(town.present(), asker.agent, party))
            || !(wakes || heeds(town.present(), party, (!is_remote).then_some(asker.agent)))
        {
            town.senses().watch(asker.agent, &[Glimpse::Sight(party)], Urgency::Rethink);
            continue;
        }
        let (kind, causes) = (RecordKind::Asked(action), town.minds.causes_of_next_step(asker));
        let asked = town.recorder().record(Some(asker.agent), Some(party), kind, &args, causes);
        let Some((mind, asking)) = town.minds.with_entry(asker) else { return };
        let (share, root) =
            (share_of_needs(&town.view(), mind, (action, &args), party), asking.root);
        let purpose = Purpose::Request(Box::new(Assignment::new(&town.model, id, action, share)));
        let Some(mind) = town.minds.get_mut(party) else { return };
        let (entry, answers) =
            (mind.agenda.add(purpose, args.clone(), town.now), town.now + TIME_TO_ANSWER);
        (entry.cause, entry.root, entry.not_before) = (Some(asked), root, answers);
        town.requests.note_delivery(id, position, entry.id);
        town.wake_at(party, answers);
        town.senses().pass_on_whereabouts(asker.agent, party, action, &args, asked);
        if wakes {
            perform(town, Operation::Rouse { agent: party, cause: asked });
        }
    }
}

/// Says yes to the request that an entry stands for. `choice` is the player's, if it was that.
pub fn agree(town: &mut Town, id: EntryId, value: Number, choice: Option<u64>) {
    let Some((request_id, request, cause)) = town.view().request_behind(id) else { return };
    let (kind, args, asker) =
        (RecordKind::Agreed(request.action), request.args.clone(), request.asker.agent);
    let causes = cause.into_iter().chain(choice);
    let agreed = town.recorder().record(Some(id.agent), Some(asker), kind, &args, causes);
    town.wake(asker);
    let Some(entry) = town.minds.entry_mut(id) else { return };
    (entry.cause, entry.not_before) = (Some(agreed), entry.not_before.min(town.now));
    if let Purpose::Request(assignment) = &mut entry.purpose {
        assignment.value = Some(value);
    }
    untangle(town, request_id);
}

fn start_together(town: &mut Town, id: RequestId) {
    let view = town.view();
    let Some((request, cast)) = view.requests.get(id).zip(view.cast(id)) else { return };
    let ready = cast.iter().map(|&entry| readiness(&view, entry, id));
    let Some(ready) = ready.collect::<Option<Vec<Readiness>>>() else { return };
    let does_for_this = |doing: &Activity| {
        (doing.is_running() && doing.action == request.action)
            && serves_as(view.model, doing.action, &doing.args, &request.args)
    };
    if view
        .minds
        .get(request.asker.agent)
        .is_some_and(|asker| asker.agenda.activities().any(does_for_this))
    {
        return;
    }
    // Several agendas can rank the same actions in a circle, which must not stop the clock.
    let has_just_begun = |&rival: &EntryId| {
        view.minds
            .running(rival)
            .is_some_and(|doing| doing.began == view.now && doing.request.is_some())
    };
    if ready.iter().flat_map(|readiness| &readiness.rivals).any(has_just_begun) {
        return cast.iter().for_each(|entry| town.wake_at(entry.agent, town.now + SECOND));
    }
    let (action, args, asker) = (request.action, &request.args.clone(), request.asker);
    if action == view.model.core.go {
        return end_summons(town, id, asker, cast[0]);
    }
    let claimed = match prepare(town, asker.agent, action, args) {
        Ok(claimed) => claimed,
        Err(Hitch::Impossible(why)) => {
            let setback = Setback { entry: asker, why, cause: None };
            return perform(town, Operation::FailForEveryone(Some(id), setback));
        }
        Err(Hitch::Short(fund, reason)) => {
            town.schedule.watch(
                Topic::Claim(fund),
                asker.agent,
                Urgency::RetryStuckGoals,
                town.now,
            );
            let setback = Setback { entry: asker, why: SetbackCause::Unmet(reason), cause: None };
            return perform(town, Operation::FailForEveryone(Some(id), setback));
        }
        Err(Hitch::Claimed(thing, _)) => {
            return town.schedule.watch(
                Topic::Claim(thing),
                cast[0].agent,
                Urgency::Rethink,
                town.now,
            );
        }
    };
    for (&entry, readiness) in cast.iter().zip(&ready) {
        make_way(town, entry, &readiness.rivals);
    }
    if town.requests.get(id).is_some() {
        town.requests.stop_clock(id);
        let parts = ready.iter().map(|readiness| readiness.parts);
        let cast: SmallVec<[(EntryId, Parts); 2]> = cast.into_iter().zip(parts).collect();
        begin(town, Start { action, args, cast: &cast, owner: asker, request: Some(id), claimed });
    }
}

/// Getting there was all that was asked.
fn end_summons(town: &mut Town, id: RequestId, asker: EntryId, walker: EntryId) {
    let walker = town.minds.entry(walker);
    let last_happening = walker
        .and_then(|walker| walker.execution.as_ref()?.outcomes.last().copied().or(walker.cause));
    if let Some(arrived) = last_happening {
        perform(town, Operation::CloseRequest(id));
        advance(town, asker, arrived, &[]);
    }
}

/// A request's time may be up.
pub fn expire(town: &mut Town, id: RequestId) {
    let view = town.view();
    let Some(request) = view.requests.get(id).filter(|request| request.deadline == Some(view.now))
    else {
        return;
    };
    if is_worth_waiting_on(&view, request) {
        return town.requests.start_clock(id, &mut town.schedule, town.now);
    }
    // Nobody gives up on those who are just now on their way, unless it is for the second time.
    if !request.is_extended && request.entries().any(|entry| view.minds.running(entry).is_some()) {
        return town.requests.extend(id, &mut town.schedule, town.now);
    }
    let is_late =
        |party: &&Party| party.entry.is_none_or(|entry| readiness(&view, entry, id).is_none());
    let (action, args, asker) = (request.action, request.args.clone(), request.asker);
    // Those who have heard, and have not said yes.
    let silent = request.entries().filter_map(|entry| view.minds.entry(entry));
    let silent: Vec<(EntityId, u64)> = silent
        .filter(|entry| entry.is_unanswered())
        .filter_map(|entry| Some((entry.id.agent, entry.cause?)))
        .collect();
    let why = match request.parties.iter().find(is_late).map(|party| party.agent) {
        Some(late) => {
            town.minds.rebuff(asker.agent, action, late, Letdown::Unanswered, town.now);
            SetbackCause::Unanswered(late)
        }
        // It is the asker who has been busy, and it will ask again when it is free.
        None => SetbackCause::Withdrawn,
    };
    perform(town, Operation::FailForEveryone(Some(id), Setback { entry: asker, why, cause: None }));
    for &(agent, asked) in &silent {
        judge_silence(town, agent, (action, &args), asked);
    }
    if let Some(&(_, cause)) = silent.first() {
        let attempt = BoundAction { asker: asker.agent, action, args, cause };
        perform(town, Operation::JudgeAttempt(Box::new(attempt)));
    }
}
