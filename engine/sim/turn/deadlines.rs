//! Holds a goal with a deadline back until it is time to set about it.

use crate::base::{MINUTE, Millis, Time};
use crate::model::{EntityId, Op};
use crate::sim::acting::{allow_for_walk, allowance_for_later, look_ahead, weigh_ahead};
use crate::sim::deliberation::{Outlook, deadline_of};
use crate::sim::mind::{Deadline, DeadlineStage, Entry, EntryId, LATENESS, Purpose};
use crate::sim::town::Town;
use crate::sim::tracing::Thought;

/// Someone on the move who has no more than this to spare turns to the goal at once.
const LEAST_SLACK: Millis = MINUTE;

/// Sees to each entry for which it is time to begin, or to work out again when to.
pub fn review(town: &mut Town, agent: EntityId) {
    let now = town.now;
    set_new_deadlines(town, agent);
    let is_time = |entry: &Entry| {
        entry
            .deadline
            .as_ref()
            .and_then(|deadline| deadline.waits_until())
            .is_some_and(|until| until <= now)
    };
    for id in town.minds.select(agent, is_time) {
        let Some(stage) = next_stage(town, id) else {
            close(town, id);
            continue;
        };
        let Some(entry) = town.minds.entry_mut(id) else { continue };
        entry.deadline.iter_mut().for_each(|deadline| deadline.stage = stage);
        if stage == DeadlineStage::Due {
            entry.since = now;
        } else if is_moving(town, agent) {
            allow_for_walk(town, agent);
        }
    }
}

/// A new deadline may call for setting about the others sooner.
fn set_new_deadlines(town: &mut Town, agent: EntityId) {
    let (model, now) = (&*town.model, town.now);
    let is_new = |entry: &Entry| {
        entry.deadline.is_none() && entry.goal().is_some_and(|goal| model[goal].deadline.is_some())
    };
    let new = town.minds.select(agent, is_new);
    if new.is_empty() {
        return;
    }
    for id in town.minds.select(agent, Entry::is_early).into_iter().chain(new) {
        let Some((mind, entry)) = town.minds.with_entry(id) else { continue };
        let at = deadline_of(&town.view(), mind, entry).unwrap_or(Time::NEVER);
        let Some(entry) = town.minds.entry_mut(id) else { continue };
        let first = Deadline { at, stage: DeadlineStage::LookAgain(now), is_achieved: false };
        let deadline = entry.deadline.get_or_insert_with(|| Box::new(first));
        if deadline.stage != DeadlineStage::Begin(now) {
            deadline.look_again_by(now);
        }
    }
}

/// When `review` next has something to do.
pub fn next_review(town: &Town, agent: EntityId) -> Time {
    let entries = town.minds.get(agent).map_or(&[][..], |mind| mind.agenda.entries());
    let times = entries.iter().filter_map(|entry| entry.deadline.as_ref()?.waits_until());
    times.min().unwrap_or(Time::NEVER).max(town.now + 1)
}

fn is_moving(town: &Town, agent: EntityId) -> bool {
    town.minds.get(agent).is_some_and(|mind| mind.agenda.activities().any(|doing| doing.moves))
}

/// `None` if the deadline has come, and nothing is left to do.
fn next_stage(town: &mut Town, id: EntryId) -> Option<DeadlineStage> {
    let (now, (mind, entry)) = (town.now, town.minds.with_entry(id)?);
    let (at, known) = (deadline_of(&town.view(), mind, entry)?, entry.deadline.as_deref().copied());
    let known = known.filter(|known| known.at == at);
    // An edit may give a deadline to a goal that is under way.
    let is_due =
        entry.has_begun() || known.is_some_and(|known| known.stage == DeadlineStage::Begin(now));
    let is_achieved = known.is_some_and(|known| known.is_achieved);
    let must_be_achieved = entry.is_asked && !is_achieved;
    let stage = DeadlineStage::LookAgain(now);
    town.minds.entry_mut(id)?.deadline = Some(Box::new(Deadline { at, stage, is_achieved }));
    if is_due || at == Time::NEVER {
        return Some(if is_due { DeadlineStage::Due } else { DeadlineStage::LookAgain(at) });
    }
    let seeks = town.minds.entry(id)?.goal().is_some_and(|goal| town.model[goal].seeks.is_some());
    let (outlook, ends_in) = match seeks.then(|| weigh_ahead(town, id)).transpose() {
        Ok(weighed) => look_ahead(town, id, weighed.and_then(|weighed| weighed.venue), None)?,
        Err(opens) => (Outlook::NoPlan(opens), None),
    };
    let note = |town: &mut Town, departure| {
        town.trace(|tracer| tracer.note(id, Thought::Deadline(at, departure)));
    };
    match outlook {
        Outlook::Met(_) if now >= at => must_be_achieved.then_some(DeadlineStage::Due),
        Outlook::Met(changes) => {
            note(town, None);
            Some(DeadlineStage::LookAgain(changes.min(at)))
        }
        Outlook::Plan(mut departure) => {
            departure.time = departure.time + -allowance_for_later(town, id, departure, ends_in);
            note(town, Some(departure));
            let least = if is_moving(town, id.agent) { LEAST_SLACK } else { 0 };
            let can_wait = departure.time - now > least;
            Some(if can_wait { DeadlineStage::Begin(departure.time) } else { DeadlineStage::Due })
        }
        // Once it is due, it is stuck like any goal with no plan, and the story says why.
        Outlook::NoPlan(_) if at - now <= LATENESS => Some(DeadlineStage::Due),
        Outlook::NoPlan(clears) => {
            town.trace(|tracer| tracer.note(id, Thought::NoPlanYet(at)));
            Some(DeadlineStage::LookAgain(clears.clamp(now + 1, now + (at - now) / 2)))
        }
    }
}

/// Ends an entry whose goal is met at its deadline.
fn close(town: &mut Town, id: EntryId) {
    if let Some(entry) = town.minds.remove_entry(id) {
        rest_until_next_day(town, &entry);
    }
}

fn rest_until_next_day(town: &mut Town, entry: &Entry) {
    if let Some((goal, deadline)) = entry.goal().zip(entry.deadline.as_deref())
        && let Some(mind) = town.minds.get_mut(entry.id.agent)
    {
        mind.agenda.rests.after_achieving(&town.model, goal, &entry.args, deadline.at + LATENESS);
    }
}

/// For an entry that has just been achieved and removed. Whoever was to be somewhere by some time,
/// and is early, stays until then.
pub fn follow_achievement(town: &mut Town, achieved: &Entry) {
    let Some((goal, deadline)) = achieved.goal().zip(achieved.deadline.as_deref()) else { return };
    rest_until_next_day(town, achieved);
    let rule = &town.model[goal];
    if town.now < deadline.at
        && rule.steps.is_empty()
        && rule.wants.iter().any(|want| want.condition.op == Op::At)
        && let Some(mind) = town.minds.get_mut(achieved.id.agent)
    {
        let entry = mind.agenda.add(Purpose::Goal(goal), achieved.args.clone(), town.now);
        let (at, stage) = (deadline.at, DeadlineStage::LookAgain(deadline.at));
        entry.deadline = Some(Box::new(Deadline { at, stage, is_achieved: true }));
        entry.is_asked = achieved.is_asked;
        let id = entry.id;
        town.trace(|tracer| tracer.note(id, Thought::Deadline(at, None)));
    }
}
