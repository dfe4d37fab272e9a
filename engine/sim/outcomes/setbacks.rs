//! What becomes of an entry when one of its steps falls through, or it has no plan.

use super::operation::{Operation, Pending, Repair, Setback, Stuck};
use super::planning::complain;
use super::releasing::release;
use super::searching::plan_or_search;
use crate::base::{Span, Time};
use crate::model::*;
use crate::sim::deliberation::next_venue_opens;
use crate::sim::mind::{EntryId, Purpose, RequestId, Urgency};
use crate::sim::parts::{RecordKind, SetbackCause};
use crate::sim::town::Town;
use crate::sim::tracing::{Bound, Thought};

/// How much may go wrong with a plan before its goal is left alone for a while.
pub const TOLERANCE: u8 = 12;
/// What a failed step counts for. Bad luck counts for one, since it only calls for another try.
const SETBACK: u8 = 6;

pub fn fail_for_everyone(
    town: &mut Town,
    request: Option<RequestId>,
    setback: Setback,
    pending: &mut Pending,
) {
    let owner = town.requests.owner(setback.entry, request);
    if let Some(request) = request {
        pending.then(Operation::CloseRequest(request));
    }
    pending.then(Operation::FailForOwner(Setback { entry: owner, ..setback }));
}

pub fn fail_for_owner(town: &mut Town, setback: Setback, pending: &mut Pending) {
    release(town, setback.entry);
    let purpose = town.minds.entry(setback.entry).map(|entry| &entry.purpose);
    let Some(&Purpose::Reflex(action)) = purpose else {
        return fail_next_step(town, setback, pending);
    };
    if let Some(reflex) = town.minds.remove_entry(setback.entry) {
        let kind = RecordKind::Setback(Task::Action(action), setback.why);
        town.record(kind, &reflex.args, setback.cause);
    }
}

pub fn fail_next_step(
    town: &mut Town,
    Setback { entry: id, why, cause }: Setback,
    pending: &mut Pending,
) {
    if let Some(entry) = town.minds.entry(id) {
        let execution = entry.execution.as_ref().filter(|plan| !plan.to_come().is_empty());
        repair_or_shelve(
            town,
            id,
            execution.map(|execution| (execution.next, why)),
            cause,
            pending,
        );
    }
}

pub fn repair_or_shelve(
    town: &mut Town,
    id: EntryId,
    failed: Option<(usize, SetbackCause)>,
    cause: Option<u64>,
    pending: &mut Pending,
) {
    town.wake(id.agent);
    if let Some((_, SetbackCause::Unmet(_))) = failed {
        town.senses().remember_setback(id);
    }
    let Some(entry) = town.minds.entry_mut(id) else { return };
    entry.activity = None;
    let (Some(execution), is_chosen) = (&entry.execution, entry.is_chosen()) else { return };
    let (position, why) = failed.unzip();
    let repair = Repair {
        entry: id,
        venue: execution.given.get(entry.args.len()).and_then(|venue| venue.entity()),
        failed: position,
        setbacks: execution.setbacks.saturating_add(match why {
            // Having waited so long for a thing, the agent does not start waiting for it again.
            Some(SetbackCause::Busy(_)) => u8::MAX,
            Some(SetbackCause::Unlucky) => 1,
            // Each refusal leaves one fewer to ask, so this cannot go on for ever.
            Some(SetbackCause::Refused) => 0,
            _ => SETBACK,
        }),
        reported_need: if let Some(SetbackCause::Unmet(reason)) = &why {
            Some(reason.need.span)
        } else {
            None
        },
    };
    if let Some((position, why)) = position.zip(why) {
        let step = &execution.plan.steps[position];
        let task = step.work.task();
        let args = Values::from_slice(&step.args[..town.model.signature(task).parameters.len()]);
        let causes = entry.cause.filter(|&earlier| Some(earlier) != cause).into_iter().chain(cause);
        let kind = RecordKind::Setback(task, why);
        let setback = town.recorder().record(Some(id.agent), None, kind, &args, causes);
        town.minds.set_cause(id, setback);
    }
    // A goal that comes to mind now and then is not worth a second plan.
    let goal = town.minds.entry(id).and_then(|entry| entry.goal());
    if is_chosen || goal.is_some_and(|goal| town.model[goal].about_every.is_some()) {
        return pending.then(Operation::GiveUp { entry: id, cause: None });
    }
    pending.then(Operation::Withdraw(id));
    pending.then(match repair.setbacks > TOLERANCE {
        true => Operation::Shelve { entry: id, venue: repair.venue },
        false => Operation::Replan(repair),
    });
}

pub fn replan(town: &mut Town, repair: Repair, pending: &mut Pending) {
    let Repair { entry: id, venue, failed, setbacks, reported_need } = repair;
    match plan_or_search(town, id, venue, failed) {
        Some(Ok(())) => {
            if let Some(execution) = town.minds.execution_mut(id) {
                execution.setbacks = setbacks;
            }
        }
        Some(Err(stuck)) => {
            get_stuck(town, Stuck { reported_need, ..*stuck }, pending);
            pending.then(Operation::LoseTurn(id));
        }
        None => {}
    }
}

pub fn shelve(town: &mut Town, id: EntryId, venue: Option<EntityId>, pending: &mut Pending) {
    let Some(entry) = town.minds.entry_mut(id) else { return };
    let Some(goal) = entry.goal() else {
        return pending.then(Operation::Refuse { entry: id, reason: None });
    };
    entry.shelve(venue, town.now);
    let until = entry.not_before;
    town.trace(|tracer| tracer.note(id, Thought::Bounded(Bound::Setbacks(until))));
    // Not in this very millisecond, in which the next venue might fail just as quickly.
    if !(venue.is_some() && move_on(town, id, town.now + 1))
        && let Some(entry) = town.minds.entry_mut(id)
        && entry.note_complaint(town.model[goal].signature.span)
    {
        complain(town, id, goal, None);
    }
    lose_turn(town, id);
}

pub fn get_stuck(town: &mut Town, stuck: Stuck, pending: &mut Pending) {
    let Stuck { entry: id, venue, impasse, glimpses, reported_need } = stuck;
    let Some(entry) = town.minds.entry_mut(id) else { return };
    let Some(goal) = entry.goal() else {
        return pending.then(Operation::Refuse { entry: id, reason: impasse.reason });
    };
    entry.get_stuck(venue, impasse.clears, town.now);
    town.senses().watch(id.agent, &glimpses, Urgency::RetryStuckGoals);
    town.senses().await_sights(id, &glimpses);
    let need = impasse.reason.as_ref().map_or(Span::default(), |reason| reason.need.span);
    if !(venue.is_some() && move_on(town, id, town.now))
        && town.minds.entry_mut(id).is_some_and(|entry| entry.note_complaint(need))
    {
        complain(town, id, goal, impasse.reason.filter(|_| Some(need) != reported_need));
    }
}

/// A venue has let an entry down. If another is open, the entry tries that at `time`, and this
/// gives true. If not, it waits no longer than for one to open.
fn move_on(town: &mut Town, id: EntryId, time: Time) -> bool {
    let opens = town.deliberate_on(id, next_venue_opens).unwrap_or(Time::NEVER);
    let Some(entry) = town.minds.entry_mut(id) else { return false };
    match opens <= town.now {
        true => entry.move_on(time),
        false => entry.not_before = entry.not_before.min(opens),
    }
    opens <= town.now
}

pub fn lose_turn(town: &mut Town, id: EntryId) {
    if let Some(entry) = town.minds.entry_mut(id) {
        entry.lose_turn(&town.model);
    }
}
