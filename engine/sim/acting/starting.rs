//! Starts an action for everyone who has a role in it, once nothing stands in its way.

use super::attending::attend_to;
use super::conversing;
use super::manners::judge_start;
use super::punctuality::allow_for_walk;
use super::routes::{draw_duration, set_out};
use crate::base::Millis;
use crate::model::*;
use crate::sim::deliberation::{moves, rivals};
use crate::sim::mind::{Activity, ActivityState, Claimed, Entry, EntryId, RequestId};
use crate::sim::outcomes::{
    Operation, Setback, find_witnesses, perform, settle_spot, update_senses, woken_by,
};
use crate::sim::parts::{RecordKind, SetbackCause};
use crate::sim::town::Town;

pub struct Start<'a> {
    pub action: ActionId,
    pub args: &'a Values,
    /// Each entry with the parts that it gives, the performer first.
    pub cast: &'a [(EntryId, Parts)],
    /// The entry whose step it is.
    pub owner: EntryId,
    pub request: Option<RequestId>,
    pub claimed: Claimed,
}

/// Suspends the entries that must give way to this one.
pub fn make_way(town: &mut Town, id: EntryId, rivals: &[EntryId]) {
    if rivals.is_empty() {
        return;
    }
    let cause = town.minds.entry(id).and_then(|entry| entry.cause);
    for &rival in rivals {
        town.trace(|tracer| tracer.note_giving_way(rival, id));
        perform(town, Operation::Suspend { entry: rival, cause });
    }
}

/// Has an entry wait, which stops any lower one from walking off with the agent.
pub fn wait(town: &mut Town, id: EntryId, activity: Box<Activity>) {
    if let Some(entry) = town.minds.entry_mut(id) {
        entry.activity = Some(activity);
        let rivals = rivals(&town.view(), id, Parts::NONE, false);
        make_way(town, id, &rivals);
    }
}

pub fn begin(town: &mut Town, start: Start) {
    let Start { action, args, cast, owner, request, claimed } = start;
    let (now, (performer, parts)) = (town.now, cast[0]);
    let Some(entry) = town.minds.entry_mut(owner) else { return };
    let time_left = entry.take_unfinished(action, args);
    let mut causes = town.minds.causes_of_next_step(owner);
    let partners = cast.iter().filter(|&&(id, _)| id != owner);
    causes.extend(partners.filter_map(|&(id, _)| town.minds.entry(id)?.cause));
    let Some(state) = first_state(town, performer.agent, action, args, time_left) else {
        let setback = Setback { entry: performer, why: SetbackCause::Unknown, cause: None };
        return perform(town, Operation::FailForEveryone(request, setback));
    };

    town.counts.actions += 1;
    let is_talk = matches!(state, ActivityState::Talking { .. });
    let is_continued = time_left.is_some()
        || (is_talk && conversing::is_taken_up_again(town, owner, action, args));
    let kind =
        if is_continued { RecordKind::Continued(action) } else { RecordKind::Action(action) };
    let started = town.record(kind, args, causes);
    town.chronicle.set_latest_parts(parts);
    if is_talk {
        conversing::open(town, owner, action, args, started);
    }
    if !town.model[action].tells.is_empty() {
        town.senses().word_conclusions();
    }
    town.claims.take(performer, &claimed);
    hold_out(town, action, args, cast);
    let mut performers_share = Some((state, claimed));
    for &(id, parts) in cast {
        let (state, claimed) =
            performers_share.take().unwrap_or((ActivityState::Joined, Claimed::new()));
        let moves = moves(&town.model, id.agent, action, args)
            && (id == performer || town.present().truth().is_at(id.agent, performer.agent));
        let Some(entry) = town.minds.entry_mut(id) else { return };
        let args = args.clone();
        let activity = Activity {
            action,
            args,
            state,
            parts,
            claimed,
            started,
            began: now,
            request,
            moves,
            began_with_reason: false,
            awaits_host: town.world.is_hosted(id.agent) && state.is_for_a_host(now),
        };
        entry.activity = Some(Box::new(activity));
        if moves {
            leave_lines(town, id);
            allow_for_walk(town, id.agent);
        }
        if !town.schedule.is_in_turn(id.agent) {
            town.wake(id.agent);
        }
    }

    if town.model[action].spots.first().is_some_and(|wish| wish.is_needed) {
        cast.iter().for_each(|(id, _)| settle_spot(town, id.agent));
    }
    if town.model[action].dulling.is_some() {
        update_senses(town, performer.agent);
    }
    for agent in woken_by(town, action, args) {
        perform(town, Operation::Rouse { agent, cause: started });
    }
    if !is_continued {
        judge_start(town, action, args, started);
    }
    if let ActivityState::Acting { ends } = state {
        town.recorder().hear_out(args, ends);
    }
    if town.policy.notices(action, true) {
        let witnesses = find_witnesses(town, action, args, true);
        town.senses().show(&witnesses, started, Some(owner));
    }
    if !matches!(state, ActivityState::Acting { ends } if ends > now) {
        attend_to(town, performer);
    }
}

/// Raises the turn of everyone in an action to its `gives way above`. That outlasts the action, so
/// nothing that it kept waiting slips in before the plan's next step.
fn hold_out(town: &mut Town, action: ActionId, args: &[Value], cast: &[(EntryId, Parts)]) {
    let Some(worth) = &town.model[action].gives_way_above else { return };
    let Some(worth) = town.present().truth().number(worth, &mut args.into()) else { return };
    for &(id, _) in cast {
        if let Some(turn) = town.minds.entry_mut(id).and_then(|entry| entry.turn.as_mut()) {
            turn.value = turn.value.max(worth);
        }
    }
}

/// `None` if the action is a walk, and there is no getting there.
fn first_state(
    town: &mut Town,
    agent: EntityId,
    id: ActionId,
    args: &[Value],
    time_left: Option<Millis>,
) -> Option<ActivityState> {
    let action = &town.model[id];
    if action.travel.is_some() {
        return set_out(town, agent, id, args);
    }
    if action.conversation.is_some() {
        return Some(ActivityState::Talking { next: town.now });
    }
    let drawn = || Some(draw_duration(&town.view(), agent, id, action.takes.as_ref()?, args));
    Some(ActivityState::Acting { ends: town.now + time_left.or_else(drawn).unwrap_or(0) })
}

/// An agent who sets off gives up its place in any line, and whatever else it was staying for.
fn leave_lines(town: &mut Town, moving: EntryId) {
    let is_in_line = |entry: &Entry| {
        let request = entry.execution.as_ref().and_then(|plan| town.requests.get(plan.asking?));
        entry.id != moving
            && entry.activity.is_none()
            && request.is_some_and(|request| {
                request.deadline.is_some() && !town.model[request.action].terms.is_remote
            })
    };
    for id in town.minds.select(moving.agent, is_in_line) {
        perform(town, Operation::Withdraw(id));
    }
    if let Some(mind) = town.minds.get_mut(moving.agent) {
        mind.agenda.release_paused();
    }
}
