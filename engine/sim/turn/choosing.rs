//! Which entries of an agenda get their turn: the one worth most, and then any that fit around it.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::goals::SECOND_THOUGHTS;
use super::reacting::act_on;
use crate::base::{MINUTE, Millis, Number, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::acting::{Progress, recheck};
use crate::sim::deliberation::{self, FreeCapacity, Weighed, parts_for_next_action};
use crate::sim::mind::{Entry, EntryId, Glimpse, Turn, Urgency};
use crate::sim::outcomes::{Operation, complain, perform, plan_entry};
use crate::sim::parts::{Reason, RecordKind};
use crate::sim::policy::Intent;
use crate::sim::town::Town;
use crate::sim::tracing::Thought;

/// A waiting entry gains a point in this time, up to a limit. That decides between waiting
/// entries, and never interrupts a running one.
const AGEING: Millis = 10 * MINUTE;
const MOST_AGEING: i64 = 20;

#[derive(Clone, Copy)]
struct Contender {
    id: EntryId,
    weighed: Weighed,
    /// Its value, with what it has gained by waiting.
    aged: Number,
}

/// The error is the time at which some venue opens, if the goal seeks one and none is open.
pub fn weigh(town: &mut Town, id: EntryId) -> Result<Weighed, Time> {
    let is_traced = town.observers.is_traced(id.agent);
    let weighing = town.deliberate_on(id, |view, mind, entry, scratch| {
        deliberation::weigh(view, mind, entry, is_traced, scratch)
    });
    let weighing = weighing.ok_or(Time::NEVER)?;
    town.trace(|tracer| tracer.note_weighing(id, weighing.values));
    weighing.best
}

/// Gives the lead to the best waiting entry that has a plan, if it outranks the leader. Gives the
/// time at which a rising priority will next have to be weighed.
pub fn choose_leader(town: &mut Town, agent: EntityId) -> Time {
    let leader = town.minds.leader(agent).and_then(|leader| Some((leader.id, leader.turn?)));
    // Once outranked, an entry with a fixed priority waits for the leader to end.
    let is_contender = |entry: &Entry| {
        let priority = entry.goal().and_then(|goal| town.model[goal].priority.as_ref());
        let is_fixed = priority.is_none_or(|priority| priority.free == 0 && !priority.timed);
        entry.is_eligible(town.now)
            && !(is_fixed && leader.is_some_and(|(_, turn)| entry.outranked_by == Some(turn)))
    };
    let contenders = town.minds.select(agent, is_contender);
    if contenders.is_empty() {
        return Time::NEVER;
    }
    let ranked = rank(town, &contenders);
    let mut bar = leader.map_or(Number::MIN, |(_, turn)| turn.value);
    if let Some((leader, _)) = leader
        && ranked.iter().any(|contender| contender.weighed.value > bar)
    {
        bar = weigh(town, leader).map_or(bar, |afresh| afresh.value.max(bar));
    }
    let winner =
        ranked.iter().find(|contender| contender.weighed.value > bar && take_up(town, contender));
    pass_over(town, agent, &ranked, winner.map_or(bar, |winner| winner.aged))
}

/// Notes that the contenders who still wait did not clear the bar. Gives the time at which the
/// first of them will.
fn pass_over(town: &mut Town, agent: EntityId, ranked: &[Contender], bar: Number) -> Time {
    let leader = town.minds.leader(agent).map(|leader| (leader.id, leader.turn, leader.goal()));
    let Some((leader, turn, leading_goal)) = leader else { return Time::NEVER };
    let mut overtaken = Time::NEVER;
    for &Contender { id, weighed, .. } in ranked {
        let Some(entry) = town.minds.entry_mut(id).filter(|entry| entry.is_eligible(town.now))
        else {
            continue;
        };
        entry.outranked_by = turn;
        town.trace(|tracer| tracer.note_outranked(id, weighed.value, leader, bar));
        let overtakes = town.minds.with_entry(id).and_then(|(mind, entry)| {
            deliberation::overtakes(&town.view(), mind, entry, weighed, (leading_goal, bar))
        });
        overtaken = overtaken.min(overtakes.unwrap_or(Time::NEVER));
    }
    overtaken
}

/// Weighs some entries, and gives those that are worth anything, best first.
fn rank(town: &mut Town, entries: &[EntryId]) -> SmallVec<[Contender; 4]> {
    let (mut ranked, now) = (SmallVec::<[Contender; 4]>::new(), town.now);
    for &id in entries {
        let weighed = weigh(town, id);
        let Some(entry) = town.minds.entry_mut(id) else { continue };
        match weighed {
            Err(opens) => wait_for_a_venue(town, id, opens),
            Ok(weighed) if weighed.value <= Number::ZERO => {
                (entry.not_before, entry.since, entry.is_stuck) =
                    (now + SECOND_THOUGHTS, now, false);
            }
            Ok(weighed) => {
                entry.worth = weighed.value;
                let age = Number::whole(((now - entry.since) / AGEING).min(MOST_AGEING));
                let aged = weighed.value.plus(age).unwrap_or(Number::MAX);
                ranked.push(Contender { id, weighed, aged });
            }
        }
    }
    ranked.sort_by_key(|contender| Reverse(contender.aged));
    ranked
}

/// A goal whose venues are all shut waits for one to open. That is only news if someone asked for
/// the goal, or none will ever open.
fn wait_for_a_venue(town: &mut Town, id: EntryId, opens: Time) {
    let Some((mind, entry)) = town.minds.with_entry(id) else { return };
    let Some(goal) = entry.goal() else { return };
    if entry.is_asked && town.observers.awaits_decision_of(id.agent) {
        let budget = town.observers.spare_budget();
        let decision =
            deliberation::show_decision(&town.view(), mind, (goal, &entry.args), None, budget);
        town.observers.show(decision);
    }
    let rule = &town.model[goal];
    let (Some(affordance), Some(&Parameter { kind, .. })) = (rule.seeks, rule.given().last())
    else {
        return;
    };
    let span = rule.signature.span;
    town.senses().watch(id.agent, &[Glimpse::Venues(affordance)], Urgency::RetryStuckGoals);
    town.trace(|tracer| tracer.note(id, Thought::NoVenue(affordance, opens)));
    let Some(entry) = town.minds.entry_mut(id) else { return };
    (entry.not_before, entry.is_stuck) = (opens, true);
    if (entry.is_asked || opens == Time::NEVER) && entry.complaint.replace(span).is_none() {
        let any_venue =
            Expr::constant(EntityId::new(kind, 0, EntityId::IMAGINED), Type::Thing(kind));
        let need = Need::new(Expr::test(Op::Affords(affordance), vec![any_venue]), span);
        let reason = Reason::new(town.present().truth(), &need, Bindings::new());
        complain(town, id, goal, Some(Box::new(reason)));
    }
}

/// Asks the policy whether to act now on a goal that has not begun. If not, the goal is put off,
/// and the policy may have something else in mind.
fn is_put_off(town: &mut Town, id: EntryId, weighed: Weighed) -> bool {
    if !town.policy.decides() {
        return false;
    }
    let is_traced = town.observers.is_traced(id.agent);
    let decision = town.deliberate(id.agent, |view, mind, scratch| {
        let entry = mind.agenda.entry(id).filter(|entry| !entry.has_begun())?;
        Some(deliberation::decide(view, mind, (entry, entry.goal()?), weighed, is_traced, scratch))
    });
    let Some(decision) = decision else { return false };
    let (delay, intents) = (decision.delay, decision.intents);
    town.trace(|tracer| {
        let pursued =
            |intent: &Intent| if let Intent::Pursue(goal, _) = *intent { Some(goal) } else { None };
        let instead = intents.iter().filter_map(pursued).collect();
        tracer.note(id, Thought::Decided { delay, instead, remarks: decision.remarks });
    });
    let Some(entry) = town.minds.entry_mut(id) else { return true };
    entry.not_before = town.now + delay;
    let cause = entry.cause;
    intents.into_iter().for_each(|intent| act_on(town, id.agent, intent, cause, None));
    delay != 0 || town.minds.entry(id).is_none()
}

/// False if the contender is put off, or has no plan.
fn take_up(town: &mut Town, &Contender { id, weighed, aged }: &Contender) -> bool {
    if is_put_off(town, id, weighed) {
        return false;
    }
    town.minds.entry_mut(id).into_iter().for_each(Entry::forget_tentative_plan);
    let had_begun = town.minds.execution(id).is_some();
    let is_in_line = town.minds.execution(id).is_some_and(|execution| execution.asking.is_some());
    if !is_in_line || recheck(town, id).is_some() {
        if is_in_line {
            perform(town, Operation::Withdraw(id));
        }
        if let Some(Err(stuck)) = plan_entry(town, id, weighed.venue, None, false) {
            perform(town, Operation::GetStuck(stuck));
            return false;
        }
    }
    give_turn(town, id, aged, had_begun);
    town.minds.execution(id).is_some()
}

fn give_turn(town: &mut Town, id: EntryId, value: Number, had_begun: bool) {
    let Some(mind) = town.minds.get_mut(id.agent) else { return };
    let turn = mind.agenda.new_turn(value);
    let Some(entry) = mind.agenda.entry_mut(id) else { return };
    (entry.turn, entry.paused) = (Some(turn), None);
    let (was_stuck, goal, cause) = (std::mem::take(&mut entry.is_stuck), entry.goal(), entry.cause);
    let Some(execution) = &mut entry.execution else { return };
    execution.is_tentative = false;
    let Some(goal) = goal else { return };
    let kind =
        if had_begun && !was_stuck { RecordKind::Resumed(goal) } else { RecordKind::Goal(goal) };
    let given = execution.given.clone();
    let taken_up = town.record(kind, &given, cause);
    town.trace(|tracer| tracer.note_taking_up(id, taken_up));
    town.minds.set_cause(id, taken_up);
    if let Some(&venue) = given.last().filter(|_| town.model[goal].claimed_by.is_some()) {
        town.reservations.reserve(&town.minds, goal, venue, id);
    }
}

/// Gives a turn to the best waiting entry whose next action fits beside those that come before it.
pub fn fill_a_gap(town: &mut Town, agent: EntityId) -> Progress {
    let view = town.view();
    let Some(mind) = view.minds.get(agent) else { return Progress::Settled };
    let Some(lead) = mind.agenda.leader().and_then(|leader| leader.turn) else {
        return Progress::Settled;
    };
    let mut waiting = mind
        .agenda
        .select(|entry| entry.is_eligible(view.now) && !entry.cannot_fill && !entry.is_stuck);
    if waiting.is_empty() {
        return Progress::Settled;
    }
    let beneath =
        |value: Number| Turn { value: value.min(lead.value), seniority: Reverse(u32::MAX) };
    let free = FreeCapacity::new(&view, mind, beneath(lead.value), None);
    let could_fit = |entry: &Entry| match (entry.actions_to_come().next(), entry.goal()) {
        (Some((action, args)), _) => free.admits(view.world, agent, action, args).is_some(),
        (None, Some(goal)) => {
            free.might_admit(view.model, agent, &view.rules.light_actions[goal.index()])
        }
        (None, None) => false,
    };
    waiting.retain(|&mut id| mind.agenda.entry(id).is_some_and(could_fit));
    for Contender { id, weighed, .. } in rank(town, &waiting) {
        let had_begun = town.minds.entry(id).is_some_and(Entry::has_begun);
        if town.minds.execution(id).is_none() || recheck(town, id).is_some() {
            perform(town, Operation::Withdraw(id));
            let is_planned = plan_tentatively(town, id, weighed);
            let Some(entry) = town.minds.entry_mut(id) else { continue };
            entry.cannot_fill = !is_planned;
            if let Some(execution) = &mut entry.execution {
                execution.is_tentative = !had_begun;
            }
        }
        let turn = beneath(weighed.value);
        if town.minds.entry(id).is_some_and(|entry| !entry.cannot_fill)
            && parts_for_next_action(&town.view(), id, turn).is_some()
            && !is_put_off(town, id, weighed)
            // What the policy has just had the agent do may have voided the tentative plan.
            && (town.minds.execution(id).is_some() || plan_tentatively(town, id, weighed))
        {
            give_turn(town, id, turn.value, had_begun);
            return Progress::ThinkAgain;
        }
    }
    Progress::Settled
}

/// False if there is no plan.
fn plan_tentatively(town: &mut Town, id: EntryId, weighed: Weighed) -> bool {
    matches!(plan_entry(town, id, weighed.venue, None, true), Some(Ok(())))
}
