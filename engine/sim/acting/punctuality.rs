//! Keeps an agent's other walks from making it late for a goal with a deadline.

use smallvec::SmallVec;

use super::progress::Progress;
use crate::base::{HOUR, Millis, Number, SECOND, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{Departure, ample_time_for, rough_walking_time};
use crate::sim::deliberation::{self, Forecast, Outlook, Weighed, walking_time};
use crate::sim::mind::{Deadline, Entry, EntryId, Urgency};
use crate::sim::outcomes::{Operation, perform};
use crate::sim::town::Town;
use crate::sim::tracing::Thought;

/// The deadlines after one are allowed for up to a gap this long. The first few are planned for, and
/// each of the rest is taken to need as long as the longest of those.
const FAR_APART: Millis = 6 * HOUR;
const DEADLINES_PLANNED: usize = 8;

/// How many times as long a walk at some speed would take at the usual one, rounded up.
fn pace_ratio(speed: Number, usual: Number) -> i64 {
    1 + (speed.0 - 1) / usual.0.max(1)
}

/// What an entry that is not yet due would be worth, and where. The error is the time at which
/// some venue opens.
pub fn weigh_ahead(town: &mut Town, id: EntryId) -> Result<Weighed, Time> {
    let weighing = town.deliberate_on(id, |view, mind, entry, scratch| {
        deliberation::weigh(view, mind, entry, false, scratch)
    });
    weighing.map_or(Err(Time::NEVER), |weighing| weighing.best)
}

/// Counts the searches, and watches what they rested on. With the outlook comes the place in which
/// the plan's last walk ends. `None` if the entry is gone.
pub fn look_ahead(
    town: &mut Town,
    id: EntryId,
    venue: Option<EntityId>,
    walk: Option<(EntityId, Time)>,
) -> Option<(Outlook, Option<EntityId>)> {
    let deadline = town.minds.entry(id)?.deadline.as_ref()?.at;
    let Forecast { outlook, ends_in, searches, nodes, glimpses } =
        town.deliberate_on(id, |view, mind, entry, scratch| {
            deliberation::forecast(view, mind, (entry, deadline), venue, walk, scratch)
        })?;
    town.counts.plans += searches;
    town.counts.plan_nodes += nodes as u64;
    let mut senses = town.senses();
    senses.learn(id.agent, &glimpses);
    senses.watch(id.agent, &glimpses, Urgency::RetryStuckGoals);
    Some((outlook, ends_in))
}

/// How much sooner an entry must begin, for the agent to go on from where it ends to the deadlines
/// that follow it.
pub fn allowance_for_later(
    town: &mut Town,
    first: EntryId,
    departure: Departure,
    ends_in: Option<EntityId>,
) -> Millis {
    let (mut free, mut gaps) = (departure.ends(), SmallVec::<[Millis; 2]>::new());
    let mut place = ends_in.or_else(|| town.present().truth().place_of(first.agent));
    let mut longest = departure.ends() - departure.time;
    for (position, (deadline, id)) in later_deadlines(town, first).into_iter().enumerate() {
        let Some(start) = place.filter(|_| deadline - free < FAR_APART) else { break };
        if position >= DEADLINES_PLANNED {
            gaps.push(deadline - free - longest);
            free = deadline;
            continue;
        }
        let Ok(Weighed { venue, .. }) = weigh_ahead(town, id) else { continue };
        if let Some((Outlook::Plan(next), ends_in)) =
            look_ahead(town, id, venue, Some((start, free)))
        {
            gaps.push(next.time - free);
            longest = longest.max(next.ends() - next.time);
            (free, place) = (next.ends(), ends_in.or(place));
        }
    }
    gaps.iter().rev().fold(0, |allowance, gap| (allowance - gap).max(0))
}

/// The entries that are not yet due after one, each with its deadline.
fn later_deadlines(town: &Town, first: EntryId) -> Vec<(Time, EntryId)> {
    let Some((mind, first)) = town.minds.with_entry(first) else { return Vec::new() };
    let rank = |entry: &Entry| {
        let name = &town.model[entry.goal()?].signature.name;
        let deadline = entry.deadline.as_ref()?.at;
        let lot = town.present().truth().tie_break_rule(mind.agent, name, &entry.args[1..]);
        Some((deadline, lot))
    };
    let early =
        mind.agenda.entries().iter().filter(|entry| entry.is_early() && entry.id != first.id);
    let mut later: Vec<_> = early.filter_map(|entry| Some((rank(entry)?, entry.id))).collect();
    if !later.is_empty() {
        let first = rank(first);
        later.retain(|&(other, _)| Some(other) > first);
    }
    later.sort_by_key(|&(rank, _)| rank);
    later.into_iter().map(|((deadline, _), id)| (deadline, id)).collect()
}

/// An agent is on the move, so the time at which it must turn to each deadline may come sooner.
pub fn allow_for_walk(town: &mut Town, agent: EntityId) {
    let early = town.minds.select(agent, Entry::is_early);
    if early.is_empty() {
        return;
    }
    let (now, truth) = (town.now, town.present().truth());
    let usual = truth.attribute(agent, town.model.core.speed).number().unwrap_or_default();
    let trip = town.world.trip(agent).filter(|trip| trip.arrives() > now);
    // How many milliseconds of the way back each millisecond of this walk can add. A chase has no
    // known end, and may be at a run.
    let (left, added) = match trip {
        Some(trip) => (trip.arrives() - now, pace_ratio(trip.speed, usual)),
        None => (Millis::MAX, 3),
    };
    for id in early {
        if let Some(deadline) = town.minds.entry_mut(id).and_then(|entry| entry.deadline.as_mut())
            && let Some(until) = deadline.waits_until()
        {
            let spare = until - now;
            let safe = (spare - left.saturating_mul(added)).max(spare / (1 + added));
            deadline.look_again_by(now + safe.max(SECOND));
        }
    }
}

/// Puts an entry off if its next step is a walk after which the agent could not be in time for a
/// goal that is worth more. It waits until the agent next turns to that goal.
pub fn put_off_if_it_makes_late(
    town: &mut Town,
    id: EntryId,
    action: ActionId,
    args: &[Value],
) -> Progress {
    for early in town.minds.select(id.agent, Entry::is_early) {
        let Some(deadline) = late_for(town, early, id, action, args) else { continue };
        town.trace(|tracer| {
            if let Some(goal) = tracer.rival(early) {
                tracer.note(id, Thought::WouldBeLate(goal, deadline.at));
            }
        });
        return put_off(town, id, deadline.waits_until().unwrap_or(deadline.at));
    }
    Progress::Settled
}

pub fn put_off(town: &mut Town, id: EntryId, until: Time) -> Progress {
    perform(town, Operation::Suspend { entry: id, cause: None });
    if let Some(entry) = town.minds.entry_mut(id) {
        (entry.not_before, entry.paused) = (until, None);
    }
    Progress::ThinkAgain
}

/// The deadline of the `early` entry, if a step of the `walker` would make the agent miss it.
fn late_for(
    town: &mut Town,
    early: EntryId,
    walker: EntryId,
    action: ActionId,
    args: &[Value],
) -> Option<Deadline> {
    let (view, agent, bindings) = (town.view(), walker.agent, &mut Bindings::from_slice(args));
    let (truth, Some(Travel::To(place))) = (view.truth(), &view.model[action].travel) else {
        return None;
    };
    let deadline = **view.minds.entry(early)?.deadline.as_ref()?;
    let place = truth.entity(place, bindings)?;
    let speed: Number = match &view.model[action].speed {
        Some(speed) => truth.number(speed, bindings),
        None => truth.attribute(agent, view.model.core.speed).number(),
    }?;
    let roughly = rough_walking_time(truth.walking_distance(agent, place)?, speed)?;
    // At worst the agent has to come all the way back, and at its usual pace.
    let usual = truth.attribute(agent, view.model.core.speed).number()?;
    let there_and_back = |walk: Millis| walk.saturating_mul(1 + pace_ratio(speed, usual));
    let spare = deadline.waits_until()? - view.now;
    if spare <= 0 || spare > ample_time_for(there_and_back(roughly)) {
        return None;
    }
    let walk = walking_time(&view, agent, [truth.place_of(agent)?, place], speed)?;
    let arrival = (there_and_back(walk) > spare).then_some(view.now + walk)?;
    let value = view.minds.entry(walker)?.turn?.value;
    let weighed = weigh_ahead(town, early).ok().filter(|weighed| weighed.value > value)?;
    if deadline.is_achieved && arrival > deadline.at {
        return Some(deadline);
    }
    match look_ahead(town, early, weighed.venue, Some((place, arrival)))?.0 {
        Outlook::Plan(departure) => (departure.time < arrival).then_some(deadline),
        Outlook::Met(_) | Outlook::NoPlan(_) => None,
    }
}
