//! Where within its place an agent is, as a function of the run alone.

use glam::Vec3;

use super::floor::{Floor, Floors, PlacedSpot};
use super::lifted;
use crate::model::EntityId;
use crate::sim::{TakenSpot, Town, Underway};

/// In metres, and metres a second.
pub const BODY_RADIUS: f32 = 0.3;
const STEPPING_SPEED: f32 = 1.3;
/// In seconds. No walk to a spot is longer.
const LONGEST_STEPPING: f32 = 60.0;

pub struct Whereabouts {
    pub position: Vec3,
    /// Once it has got there.
    pub spot: Option<TakenSpot>,
    /// It is on its way to a spot, or from one.
    pub is_stepping: bool,
}

/// The spot that an agent has, if the floor that it is on has room for that.
pub fn spot_of(town: &Town, floor: &Floor, agent: EntityId) -> Option<(TakenSpot, PlacedSpot)> {
    let taken = town.occupancy(agent)?.spot?;
    let is_still_there = town.world.holder(agent) == Some(floor.place)
        && town.world.trip(agent).is_none()
        && (taken.host == floor.place || town.world.evaluator(town.now).is_at(agent, taken.host));
    Some((taken, floor.spot(taken).filter(|_| is_still_there)?))
}

pub fn whereabouts(town: &Town, floors: &mut Floors, agent: EntityId) -> Option<Whereabouts> {
    let (world, carrier) = (&town.world, town.world.carrier(agent));
    if let Some(latest) = world.hosted_body(carrier).and_then(|body| body.latest) {
        let position = lifted(latest);
        let floor = world.holder(carrier).and_then(|place| floors.of(town, place));
        let spot = floor.and_then(|floor| spot_of(town, &floor, agent));
        let spot = spot.filter(|(_, placed)| placed.position.distance(position) <= BODY_RADIUS);
        return Some(Whereabouts { position, spot: spot.map(|it| it.0), is_stepping: false });
    }
    let stance = lifted(world.stance(agent, town.now)?);
    let Some(floor) = world.holder(carrier).and_then(|place| floors.of(town, place)) else {
        return Some(Whereabouts { position: stance, spot: None, is_stepping: false });
    };
    let unseated = match world.underway(carrier) {
        // It goes on from just where a host has left it.
        Some(Underway::Standing(_) | Underway::Striding(_)) => stance,
        Some(_) => floor.clear_of_furniture(stance),
        None => floor.standing_room(stance, BODY_RADIUS),
    };
    let spot = spot_of(town, &floor, agent);
    let target = spot.map_or(unseated, |(_, placed)| placed.position);
    let arrived =
        Whereabouts { position: target, spot: spot.map(|(taken, _)| taken), is_stepping: false };
    // A run begins with everyone in their places.
    let Some(latest) = town.occupancy(agent).filter(|latest| latest.since > town.scenario.start)
    else {
        return Some(arrived);
    };
    let seconds = (town.now - latest.since) as f32 / 1000.0;
    let mut from =
        latest.before.and_then(|before| floor.spot(before)).map_or(unseated, |spot| spot.position);
    let pace = world.trip(carrier).map_or(0.0, |trip| trip.speed.to_f64() as f32);
    let mut left = seconds * (STEPPING_SPEED + pace);
    let corners =
        if seconds < LONGEST_STEPPING { floor.path(from, target) } else { Default::default() };
    for corner in corners {
        if left < from.distance(corner) {
            return Some(Whereabouts {
                position: from.move_towards(corner, left),
                spot: None,
                is_stepping: true,
            });
        }
        (left, from) = (left - from.distance(corner), corner);
    }
    Some(arrived)
}
