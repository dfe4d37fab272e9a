//! Moves an entry on to its next step, and starts that step's action or waits until it can.

use super::asking::{ask, stand_by};
use super::claiming::{Hitch, prepare};
use super::company::{GLANCE, must_catch_up};
use super::lines::{change_lines, kept_for_another, wait_in_line, waits_until};
use super::plans::{recheck, remake, repair, skip_redundant_step, use_stand_ins};
use super::posts::put_off_if_it_leaves_a_post;
use super::progress::Progress;
use super::punctuality::put_off_if_it_makes_late;
use super::starting::{Start, begin, make_way, wait};
use crate::model::*;
use crate::planner::{Step, Work};
use crate::sim::deliberation::{
    gait, is_shared, moves, objection, parts_for_next_action, patience, present_use, rivals,
};
use crate::sim::mind::{Activity, EntryId, Urgency};
use crate::sim::outcomes::{
    Operation, Setback, Stage, advance, crowded_host, last_claimed, perform, verify,
};
use crate::sim::parts::{RecordKind, SetbackCause};
use crate::sim::town::Town;
use crate::sim::world::Topic;

/// For an entry that has its turn, and no action running.
pub fn proceed(town: &mut Town, id: EntryId) -> Progress {
    let Some(execution) = town.minds.execution_mut(id) else { return Progress::ThinkAgain };
    if std::mem::take(&mut execution.is_outdated) {
        remake(town, id);
        return Progress::ThinkAgain;
    }
    if execution.awaiting().is_some() {
        return super::biding::bide(town, id);
    }
    if !std::mem::take(&mut execution.is_fresh) {
        if skip_redundant_step(town, id) {
            return Progress::ThinkAgain;
        }
        if let Some(flaw) = recheck(town, id)
            && !use_stand_ins(town, id, flaw.step())
        {
            repair(town, id, flaw);
            return Progress::ThinkAgain;
        }
        if super::biding::must_think_again(town, id) {
            remake(town, id);
            return Progress::ThinkAgain;
        }
    }
    take_next_step(town, id)
}

fn take_next_step(town: &mut Town, id: EntryId) -> Progress {
    let view = town.view();
    let Some((mind, entry)) = view.minds.with_entry(id) else { return Progress::ThinkAgain };
    let step = entry.next_step().cloned();
    if let Some(step @ Step { work: Work::Method(event, _), .. }) = &step {
        begin_event(town, id, *event, step);
        return Progress::ThinkAgain;
    }
    let Some((action, args)) = entry.actions_to_come().next() else { return Progress::ThinkAgain };
    // Things may have changed since the plan was made, so that a step is now forbidden.
    let is_meant = |norm| entry.execution.as_ref().is_some_and(|plan| plan.means_to_break(norm));
    if step.is_some()
        && let Some(reason) = objection(&view, mind, (action, args), is_meant)
    {
        return fail(town, id, SetbackCause::Unmet(reason));
    }
    let Some(turn) = entry.turn else { return Progress::ThinkAgain };
    let Some(parts) = parts_for_next_action(&view, id, turn) else { return hold_back(town, id) };
    match (step, entry.assignment().map(|assignment| assignment.request)) {
        (Some(step), _) if is_shared(&view.model[action], id.agent, args) => {
            let asking = entry.execution.as_ref().and_then(|execution| execution.asking);
            if change_lines(town, id) {
                return Progress::ThinkAgain;
            }
            match asking {
                Some(request) => stand_by(town, id, request),
                None => match verify(town, id.agent, step.work, &step.args, Stage::Asking) {
                    Ok(()) => ask(town, id, action, step.args),
                    Err(why) => fail(town, id, why),
                },
            }
        }
        (Some(step), _) => attempt(town, id, gait(view.model, entry, action), &step.args, parts),
        (None, Some(request)) => stand_by(town, id, request),
        (None, None) => Progress::ThinkAgain,
    }
}

/// The entry's next action does not fit beside those that come before it.
fn hold_back(town: &mut Town, id: EntryId) -> Progress {
    let leader = town.minds.leader(id.agent).map(|leader| leader.id);
    let Some((leader, entry)) = leader.zip(town.minds.entry_mut(id)) else {
        return Progress::ThinkAgain;
    };
    // Whoever is in a line keeps their place, whatever they do meanwhile.
    if entry.activity.as_ref().is_some_and(|activity| activity.request.is_some()) {
        return Progress::Settled;
    }
    if leader == id {
        return Progress::settled_if(entry.activity.take().is_none());
    }
    // The player's choice is given up, where any other entry only pauses.
    let is_chosen = entry.is_chosen();
    town.trace(|tracer| tracer.note_giving_way(id, leader));
    perform(town, Operation::Suspend { entry: id, cause: None });
    Progress::settled_if(!is_chosen)
}

fn fail(town: &mut Town, entry: EntryId, why: SetbackCause) -> Progress {
    perform(town, Operation::FailNextStep(Setback { entry, why, cause: None }));
    Progress::ThinkAgain
}

fn begin_event(town: &mut Town, id: EntryId, event: EventId, step: &Step) {
    if let Err(why) = verify(town, id.agent, step.work, &step.args, Stage::Asking) {
        return perform(town, Operation::FailNextStep(Setback { entry: id, why, cause: None }));
    }
    let args = &step.args[..town.model[event].signature.parameters.len()];
    let causes = town.minds.causes_of_next_step(id);
    let begun =
        town.recorder().record(Some(id.agent), None, RecordKind::Event(event), args, causes);
    advance(town, id, begun, &[]);
    if let Some(execution) = town.minds.execution_mut(id) {
        execution.is_fresh = true;
    }
}

/// Starts an action that needs nobody else, unless one of its things is in use.
fn attempt(
    town: &mut Town,
    id: EntryId,
    action: ActionId,
    args: &Values,
    parts: Parts,
) -> Progress {
    if put_off_if_it_makes_late(town, id, action, args) == Progress::ThinkAgain
        || put_off_if_it_leaves_a_post(town, id, action, args) == Progress::ThinkAgain
    {
        return Progress::ThinkAgain;
    }
    let view = town.view();
    let rivals = rivals(&view, id, parts, moves(view.model, id.agent, action, args));
    if rivals.iter().any(|&rival| view.is_ending(rival)) {
        return Progress::Settled;
    }
    if must_catch_up(town, id.agent, action, args) {
        wait(town, id, Activity::waiting(action, args.clone(), town.now + GLANCE, None));
        return Progress::Settled;
    }
    match prepare(town, id.agent, action, args) {
        Ok(claimed) if let Some(thing) = kept_for_another(town, id, &claimed) => {
            // Who gets what is settled within this millisecond, and then it looks round again.
            town.wake_at(id.agent, town.now + 1);
            let deadline = waits_until(town, id)
                .unwrap_or_else(|| town.now + patience(&town.view(), id.agent, action, args));
            wait_in_line(town, id, thing, (action, args), deadline.max(town.now + 1))
        }
        Ok(claimed) => {
            make_way(town, id, &rivals);
            begin(
                town,
                Start { action, args, cast: &[(id, parts)], owner: id, request: None, claimed },
            );
            Progress::settled_if(town.minds.running(id).is_some())
        }
        Err(Hitch::Impossible(why)) => fail(town, id, why),
        Err(Hitch::Short(fund, reason)) => {
            let lower = town.claims.on(fund).find(|&(owner, _)| is_lower(town, owner, id));
            if let Some((lower, _)) = lower {
                return take_from(town, id, lower, fund);
            }
            town.schedule.watch(Topic::Claim(fund), id.agent, Urgency::RetryStuckGoals, town.now);
            fail(town, id, SetbackCause::Unmet(reason))
        }
        Err(Hitch::Claimed(thing, wanted)) => {
            // If it would still have to wait, a lower entry that it ousted would only start again.
            let clashes = || town.claims.clashes(&wanted);
            let held = clashes().find(|&(_, owner)| !is_lower(town, owner, id));
            let held = held.map(|(thing, _)| thing).or_else(|| crowded_host(town, action, args));
            let first = clashes().next();
            match (held, first) {
                (None, Some((thing, lower))) => take_from(town, id, lower, thing),
                _ => contend_for(town, id, held.unwrap_or(thing), action, args),
            }
        }
    }
}

/// Whether `other` is an entry of the same agent that comes after this one.
fn is_lower(town: &Town, other: EntryId, id: EntryId) -> bool {
    let turn_of = |id| town.minds.entry(id)?.turn;
    other.agent == id.agent && turn_of(other).is_some() && turn_of(other) < turn_of(id)
}

fn take_from(town: &mut Town, id: EntryId, lower: EntryId, thing: EntityId) -> Progress {
    make_way(town, id, &[lower]);
    // It has not left the agent's hands, so it is not the next in line's.
    town.lines.note_freed(thing, id);
    Progress::settled_if(town.minds.running(lower).is_some())
}

/// A thing is not to be had. The entry finds another, or waits for it.
fn contend_for(
    town: &mut Town,
    id: EntryId,
    thing: EntityId,
    action: ActionId,
    args: &Values,
) -> Progress {
    if use_stand_ins(town, id, Some(0)) || change_lines(town, id) {
        return Progress::ThinkAgain;
    }
    let patience = || patience(&town.view(), id.agent, action, args);
    let mut deadline = waits_until(town, id).unwrap_or_else(|| town.now + patience());
    if town.now >= deadline {
        let (taken, free) = present_use(&town.view(), thing);
        // Unless the KB says how long to wait, nobody gives up on a line that is moving.
        if town.model[action].terms.patience.is_none() {
            deadline = last_claimed(town, thing).unwrap_or(taken) + patience();
        }
        if town.now >= deadline {
            let progress = fail(town, id, SetbackCause::Busy(thing));
            if let Some(entry) = town.minds.entry_mut(id).filter(|_| free > town.now) {
                entry.not_before = entry.not_before.min(free);
            }
            return progress;
        }
    }
    wait_in_line(town, id, thing, (action, args), deadline)
}
