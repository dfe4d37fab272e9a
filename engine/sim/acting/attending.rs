//! Does what an activity is due for. A walker is due only on entering another place and on arriving.

use smallvec::SmallVec;

use super::chasing::{Pursuit, steer};
use crate::base::{Number, Time};
use crate::model::EntityId;
use crate::planner::Terrain;
use crate::sim::mind::{ActivityState, Chase, EntryId};
use crate::sim::outcomes::{Operation, perform};
use crate::sim::town::Town;

pub fn attend_to(town: &mut Town, id: EntryId) {
    let activity = town.minds.entry(id).and_then(|entry| entry.activity.as_ref());
    let Some(activity) = activity.filter(|activity| activity.due() <= town.now) else { return };
    match activity.state {
        ActivityState::Acting { .. } => perform(town, Operation::Finish(id)),
        ActivityState::Moving { speed, chase, .. } => walk_on(town, id, speed, chase),
        ActivityState::Waiting { .. } | ActivityState::Joined => town.wake(id.agent),
    }
}

fn walk_on(town: &mut Town, id: EntryId, speed: Number, mut chase: Option<Chase>) {
    let mut next = Time::NEVER;
    if let Some(chase) = &mut chase {
        pass_thresholds(town, id);
        match steer(town, id, chase, speed) {
            Pursuit::LookAgainAt(time) => next = time,
            Pursuit::Over => return,
        }
    }
    pass_thresholds(town, id);
    let trip = town.world.trip(id.agent).filter(|trip| trip.arrives() > town.now);
    if let Some(trip) = trip {
        next = next.min(trip.next_threshold(&town.world.ground, town.now));
    }
    let Some(activity) = town.minds.entry_mut(id).and_then(|entry| entry.activity.as_mut()) else {
        return;
    };
    activity.state = ActivityState::Moving { next, speed, chase };
    if trip.is_none() && chase.is_none() {
        for walker in walkers(town, id) {
            town.world.come_to_rest(walker, town.world.spot(walker, town.now));
        }
        perform(town, Operation::Finish(id));
    }
}

/// The performer of a walk, and the partners who go along.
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
    walkers
}

/// Puts the walkers in the place that they have reached.
fn pass_thresholds(town: &mut Town, id: EntryId) {
    let Some(trip) = town.world.trip(id.agent) else { return };
    let (ground, now) = (&town.world.ground, town.now);
    let (place, walkers) = (ground.node(trip.spot(now).from).place, walkers(town, id));
    if walkers.len() == 1 && town.world.holder(id.agent) == Some(place) {
        return;
    }
    // The last room is looked at on arrival, and the street only by those who look for something.
    let is_last = ground.arrival(ground.node(trip.spot(trip.arrives()).from).place) == place;
    let is_passing = !is_last && !ground.is_street(place);
    let shared = (walkers.len() > 1).then(|| trip.clone());
    for walker in walkers {
        if let Some(trip) = shared.as_ref().filter(|_| walker != id.agent) {
            town.world.start_walking(walker, trip.clone());
        }
        if town.world.holder(walker) != Some(place) {
            town.world.pass_into(walker, place, now);
            town.senses().note_threshold(walker, is_passing);
        }
    }
}
