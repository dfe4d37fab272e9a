//! Puts a walker on its way.

use super::pace::speed_of;
use crate::base::{Millis, Number};
use crate::logic::{Bindings, Fault};
use crate::model::*;
use crate::sim::deliberation::{Journey, View, find_trip};
use crate::sim::mind::{ActivityState, Chase};
use crate::sim::space::Spot;
use crate::sim::town::Town;

/// One who is this many millimetres from a route is on it, but for rounding.
const ON_ROUTE: i64 = 20;

pub struct NoRoute;

pub fn draw_duration(
    view: &View,
    agent: EntityId,
    action: ActionId,
    spread: &Spread,
    args: &[Value],
) -> Millis {
    let mut dice = view.dice(Some(agent), &view.model[action].signature.name);
    let bindings = &mut Bindings::from_slice(args);
    let drawn = view.with_truth(|truth| truth.draw(spread, bindings, Some(&mut dice)));
    if drawn.number().is_some_and(|seconds| seconds < Number::ZERO) {
        let why = "its duration has come to less than nothing; guard it with `max(..., 0 seconds)`";
        view.faults.note(Fault { span: view.model[action].signature.span, why });
    }
    // Rounded up, or an action that lasts until some moment would end just short of it.
    drawn.number().map_or(0, |seconds| (seconds.0.max(0) as u64).div_ceil(1000) as Millis)
}

/// `None` if there is no getting there.
pub fn set_out(
    town: &mut Town,
    agent: EntityId,
    id: ActionId,
    args: &[Value],
) -> Option<ActivityState> {
    let (view, bindings) = (town.view(), &mut Bindings::from_slice(args));
    let (model, truth, next) = (view.model, view.truth(), view.now);
    let is_held = truth.outwards(agent).skip(1).any(|holder| model.is_agent(holder));
    let speed = Some(speed_of(truth, id, args)).filter(|speed| speed.0 > 0 && !is_held)?;
    let chase = match model[id].travel.as_ref()? {
        Travel::To(place) => {
            let place = truth.entity(place, bindings)?;
            head_for_place(town, agent, place, speed).ok()?;
            None
        }
        Travel::After(quarry, limit) => {
            let quarry = truth.entity(quarry, bindings)?;
            let until = next + draw_duration(&view, agent, id, limit, args);
            Some(Chase { quarry, until, heading: None, target: None })
        }
    };
    Some(ActivityState::Moving { next, speed, chase })
}

pub fn head_for_place(
    town: &mut Town,
    agent: EntityId,
    place: EntityId,
    speed: Number,
) -> Result<(), NoRoute> {
    let end = Spot::at(town.world.ground.site(place).ok_or(NoRoute)?.node);
    head_for(town, agent, Journey { end, destination: Some(place), speed })
}

/// A hosted agent is left to its host. One who is off the routes first strides to where it joins them.
pub fn head_for(town: &mut Town, agent: EntityId, journey: Journey) -> Result<(), NoRoute> {
    let start = town.world.spot(agent, town.now).ok_or(NoRoute)?;
    let trip = find_trip(&town.view(), agent, start, journey).ok_or(NoRoute)?;
    let (world, now) = (&mut town.world, town.now);
    if world.is_hosted(agent) {
        return Ok(());
    }
    let Some(point) = world.point_off_route(agent, now) else {
        world.start_walking(agent, trip);
        return Ok(());
    };
    let trip = world.rest_of_trip(agent, trip);
    match trip.spot(now).point(&world.ground) {
        start if start.distance(point) <= ON_ROUTE => world.start_walking(agent, trip),
        start => world.start_striding(agent, start, journey.speed, now),
    }
    Ok(())
}
