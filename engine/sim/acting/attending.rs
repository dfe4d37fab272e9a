//! Does what an activity is due for. A walker is due only on entering another place, on arriving,
//! and when its speed changes. A hosted one is due only for the last.

use smallvec::SmallVec;

use super::chasing::{Pursuit, steer};
use super::pace::{Pace, may_have_changed, pacemaker, watch_pace};
use super::progress::Progress;
use super::punctuality::allow_for_walk;
use super::routes::{NoRoute, head_for_place};
use super::trespassing::{AtTheThreshold, destination, step_into, think_twice};
use crate::base::Number;
use crate::model::EntityId;
use crate::planner::Terrain;
use crate::sim::mind::{Activity, ActivityState, Entry, EntryId};
use crate::sim::outcomes::{Operation, Setback, perform};
use crate::sim::parts::SetbackCause;
use crate::sim::town::Town;

pub fn attend_to(town: &mut Town, id: EntryId) {
    let activity = town.minds.entry(id).and_then(|entry| entry.activity.as_ref());
    let Some(activity) = activity.filter(|activity| activity.due() <= town.now) else { return };
    match activity.state {
        ActivityState::Acting { .. } => perform(town, Operation::Finish(id)),
        ActivityState::Moving { .. } => walk_on(town, id),
        ActivityState::Talking { .. } => super::conversing::talk_on(town, id),
        ActivityState::Waiting { .. } | ActivityState::Joined => town.wake(id.agent),
    }
}

/// The entry whose walk an agent is leading, with that walk and its speed.
fn walk_of(town: &Town, agent: EntityId) -> Option<(&Entry, &Activity, Number)> {
    town.world.underway(agent)?;
    town.minds.get(agent)?.agenda.entries().iter().find_map(|entry| {
        let walk = entry.activity.as_deref()?;
        let ActivityState::Moving { speed, .. } = walk.state else { return None };
        Some((entry, walk, speed))
    })
}

/// Has a change of speed take effect now.
pub fn keep_to_speed(town: &mut Town, agent: EntityId) {
    if let Some((entry, walk, speed)) = walk_of(town, agent)
        && may_have_changed(town.present().truth(), walk, speed)
    {
        walk_on(town, entry.id);
    }
}

/// One who has no speed stands and waits for it to come back, unless there is something else to do.
pub fn give_up_halted_walk(town: &mut Town, agent: EntityId) -> Progress {
    let Some((entry, _, Number::ZERO)) = walk_of(town, agent) else { return Progress::Settled };
    let is_kept_waiting = |other: &Entry| other.is_eligible(town.now) && !other.is_stuck;
    let has_more_to_do = entry.is_chosen() || !town.minds.select(agent, is_kept_waiting).is_empty();
    if entry.is_reflex() || !has_more_to_do {
        return Progress::Settled;
    }
    fail(town, entry.id, SetbackCause::Unknown);
    Progress::ThinkAgain
}

fn fail(town: &mut Town, entry: EntryId, why: SetbackCause) {
    if let Some(&Activity { started, request, .. }) = town.minds.running(entry) {
        let setback = Setback { entry, why, cause: Some(started) };
        perform(town, Operation::FailForEveryone(request, setback));
    }
}

/// An agent has passed to a host or back. What it is doing goes on in the new hands.
pub fn change_hands(town: &mut Town, agent: EntityId) {
    let (is_hosted, now) = (town.world.is_hosted(agent), town.now);
    for id in town.minds.select(agent, |entry| entry.running().is_some()) {
        let activity = town.minds.entry_mut(id).and_then(|entry| entry.activity.as_mut());
        let Some(activity) = activity else { continue };
        match is_hosted {
            true => activity.awaits_host = activity.state.is_for_a_host(now),
            false => _ = activity.leave_to_engine(now),
        }
        if let ActivityState::Moving { speed, .. } = &mut activity.state {
            // From a standstill, it sets off afresh.
            *speed = Number::ZERO;
            walkers(town, id).into_iter().for_each(|walker| town.world.stop_walking(walker, now));
            walk_on(town, id);
        } else if activity.moves
            && let Some(leader) = town.view().performer_of(id)
        {
            pass_thresholds(town, leader);
        }
    }
    town.wake(agent);
}

/// Those who go along with a hosted walker, and have no host of their own.
pub fn led_by(town: &Town, agent: EntityId) -> SmallVec<[EntityId; 2]> {
    let is_shared = |entry: &&Entry| {
        entry.running().is_some_and(|walk| {
            walk.request.is_some() && matches!(walk.state, ActivityState::Moving { .. })
        })
    };
    let entries = town.minds.get(agent).into_iter().flat_map(|mind| mind.agenda.entries());
    entries.filter(is_shared).flat_map(|entry| walkers(town, entry.id)).collect()
}

/// One who was left inside the place that it is walking to need go no further.
fn is_there_already(town: &Town, id: EntryId) -> bool {
    let is_left = town.world.point_off_route(id.agent, town.now).is_some();
    let walk = town.minds.running(id).filter(|walk| is_left && !walk.awaits_host);
    let place = walk.and_then(|walk| destination(town, walk.action, &walk.args));
    place.is_some_and(|place| town.world.holder(id.agent) == Some(town.world.ground.arrival(place)))
}

fn walk_on(town: &mut Town, id: EntryId) {
    if is_there_already(town, id) {
        return perform(town, Operation::Finish(id));
    }
    pass_thresholds(town, id);
    let Some(&Activity {
        state: ActivityState::Moving { speed: old, mut chase, .. },
        action,
        ref args,
        ..
    }) = town.minds.running(id)
    else {
        return;
    };
    if chase.is_none() && town.world.trip(id.agent).is_some_and(|trip| trip.arrives() <= town.now) {
        return arrive(town, id);
    }
    let Pace { speed, holds_until: mut next } =
        watch_pace(town, id, pacemaker(town, id, action), &args.clone());
    let has_stridden = town.world.stride(id.agent).is_some_and(|stride| stride.lands <= town.now);
    let is_new_leg = speed != old || has_stridden;
    if is_new_leg {
        chase.iter_mut().for_each(|chase| chase.target = None);
        if change_speed(town, id, speed).is_err() {
            return fail(town, id, SetbackCause::Unknown);
        }
    }
    if let Some(chase) = &mut chase {
        match steer(town, id, chase, speed) {
            Pursuit::LookAgainAt(time) => next = next.min(time),
            Pursuit::Over => return,
        }
    }
    if chase.is_some() || is_new_leg {
        pass_thresholds(town, id);
    }
    let trip =
        town.world.trip(id.agent).filter(|trip| chase.is_none() || trip.arrives() > town.now);
    if let Some((trip, here)) = trip.zip(town.world.holder(id.agent)) {
        next = next.min(trip.next_threshold(&town.world.ground, here, town.now));
    }
    if let Some(stride) = town.world.stride(id.agent) {
        next = next.min(stride.lands);
    }
    if let Some(activity) = town.minds.entry_mut(id).and_then(|entry| entry.activity.as_mut()) {
        activity.state = ActivityState::Moving { next, speed, chase };
    }
}

fn arrive(town: &mut Town, id: EntryId) {
    for walker in walkers(town, id) {
        town.world.come_to_rest(walker, town.world.spot(walker, town.now));
    }
    perform(town, Operation::Finish(id));
}

fn change_speed(town: &mut Town, id: EntryId, speed: Number) -> Result<(), NoRoute> {
    let (agent, now) = (id.agent, town.now);
    // What it was looking out for will now come into view at another time.
    town.wake(agent);
    match town.world.trip(agent) {
        _ if speed == Number::ZERO => {
            walkers(town, id).into_iter().for_each(|walker| town.world.stop_walking(walker, now))
        }
        Some(trip) => town.world.start_walking(agent, trip.at_speed(speed, now)),
        None => {
            town.world.stop_walking(agent, now);
            let walk = town.minds.running(id).ok_or(NoRoute)?;
            if let Some(place) = destination(town, walk.action, &walk.args) {
                head_for_place(town, agent, place, speed)?;
            }
        }
    }
    allow_for_walk(town, agent);
    Ok(())
}

/// The performer of a walk, and the partners who go along, less those whom a host moves.
fn walkers(town: &Town, performer: EntryId) -> SmallVec<[EntityId; 2]> {
    let mut walkers = SmallVec::new();
    walkers.push(performer.agent);
    if let Some(cast) =
        town.minds.running(performer).and_then(|walk| town.view().cast(walk.request?))
    {
        let is_along = |&id: &EntryId| {
            id != performer && town.minds.running(id).is_some_and(|walk| walk.moves)
        };
        walkers.extend(cast.into_iter().filter(is_along).map(|partner| partner.agent));
    }
    walkers.retain(|&mut walker| !town.world.is_hosted(walker));
    walkers
}

/// Puts the walkers in the place that they have reached, unless their leader turns back from it.
fn pass_thresholds(town: &mut Town, id: EntryId) {
    let Some(trip) = town.world.trip(id.agent) else { return };
    let (ground, now, here) = (&town.world.ground, town.now, town.world.holder(id.agent));
    let (mut place, walkers) = (trip.place_reached(ground, now).or(here), walkers(town, id));
    if walkers.len() == 1 && place == here {
        return;
    }
    let last = ground.arrival(ground.node(trip.spot(trip.arrives()).from).place);
    let has_forbidden_places = town.present().truth().has_forbidden_places();
    let mut objection = None;
    if let Some(next) = place.filter(|_| has_forbidden_places && place != here) {
        let turning = match think_twice(town, id, next) {
            AtTheThreshold::GoesIn => None,
            AtTheThreshold::GoesRound(trip) => Some(trip),
            AtTheThreshold::Stops(trip, reason) => {
                objection = Some(reason);
                Some(trip)
            }
        };
        if let Some(trip) = turning {
            town.world.start_walking(id.agent, trip);
            town.wake(id.agent);
            place = here;
        }
    }
    for &partner in &walkers[1..] {
        if let Some(trip) = town.world.trip(id.agent).cloned() {
            town.world.start_walking(partner, trip);
        }
    }
    if let Some(reason) = objection {
        return fail(town, id, SetbackCause::Unmet(reason));
    }
    let Some((place, walk)) = place.zip(town.minds.running(id)) else { return };
    let going_to = has_forbidden_places.then(|| destination(town, walk.action, &walk.args));
    let errand = (going_to.flatten(), walk.started);
    // The last room is looked at on arrival, and the street only by those who look for something.
    let is_passing = last != place && !town.world.ground.is_street(place);
    for walker in walkers {
        // What one walker's breach brings about may have stopped the rest.
        if town.world.holder(walker) != Some(place) && town.world.trip(walker).is_some() {
            step_into(town, walker, place, errand);
            town.senses().note_threshold(walker, is_passing);
        }
    }
}
