//! What a hosted agent's body should be doing.

use crate::base::{Number, Point, Time, stable_mix};
use crate::model::{ActionId, EntityId, Parts, Value};
use crate::planner::Terrain;
use crate::sim::acting::destination;
use crate::sim::deliberation::{Journey, View, find_trip};
use crate::sim::mind::{Activity, ActivityState, Entry};
use crate::sim::space::Spot;
use crate::sim::town::Town;

pub struct OrderView<'t> {
    /// The happening of its start.
    pub started: u64,
    pub action: ActionId,
    pub args: &'t [Value],
    pub parts: Parts,
    pub awaits_host: bool,
    pub due: Option<Time>,
    pub walk: Option<WalkView>,
}

pub struct WalkView {
    pub place: Option<EntityId>,
    /// While it is in sight.
    pub follows: Option<EntityId>,
    pub speed: Number,
    /// The engine's own way there. The last point is its end.
    pub route: Vec<Point>,
}

/// Where a walk is heading, before any route is worked out.
struct Heading {
    journey: Journey,
    follows: Option<EntityId>,
}

/// Reflexes first, and then by turn.
pub fn orders<'t>(town: &'t Town, agent: EntityId) -> Vec<OrderView<'t>> {
    let mut entries: Vec<(&Entry, &Activity)> = running_entries(town, agent).collect();
    entries.sort_by_key(|(entry, _)| (!entry.is_reflex(), std::cmp::Reverse(entry.turn)));
    let view = |(entry, activity): (&'t Entry, &'t Activity)| {
        let due = match performers_state(town, entry) {
            Some(ActivityState::Acting { ends }) => Some(ends),
            _ => None,
        };
        let walk = heading(town, entry, activity).map(|heading| walk(town, agent, heading));
        let &Activity { started, action, ref args, parts, awaits_host, .. } = activity;
        OrderView { started, action, args, parts, awaits_host, due, walk }
    };
    entries.into_iter().map(view).collect()
}

/// A number that changes whenever an agent's orders do, but not as it moves along a route.
pub fn orders_stamp(town: &Town, agent: EntityId) -> u64 {
    let stamp = |(entry, activity): (&Entry, &Activity)| {
        let heading = heading(town, entry, activity).map_or(0, |Heading { journey, follows }| {
            let Journey { end: Spot { from, to, along }, speed, .. } = journey;
            let is_in_sight = follows.is_some().into();
            stable_mix([from.0.into(), to.0.into(), along as u64, speed.0 as u64, is_in_sight])
        });
        stable_mix([activity.started, heading])
    };
    let spot = town.spots.of(agent).and_then(|at| at.spot).map_or(0, |spot| {
        stable_mix([Value::from(spot.host).0 as u64, spot.name.index() as u64, spot.number.into()])
    });
    running_entries(town, agent).map(stamp).fold(spot, u64::wrapping_add)
}

fn running_entries(town: &Town, agent: EntityId) -> impl Iterator<Item = (&Entry, &Activity)> {
    let entries = town.minds.get(agent).into_iter().flat_map(|mind| mind.agenda.entries());
    entries.filter_map(|entry| Some((entry, entry.running()?)))
}

fn performers_state(town: &Town, entry: &Entry) -> Option<ActivityState> {
    Some(town.minds.running(town.view().performer_of(entry.id)?)?.state)
}

/// A partner heads where its leader does.
fn heading(town: &Town, entry: &Entry, activity: &Activity) -> Option<Heading> {
    let state = activity.moves.then(|| performers_state(town, entry))?;
    let Some(ActivityState::Moving { speed, chase, .. }) = state else { return None };
    let destination = destination(town, activity.action, &activity.args);
    let end = match chase {
        Some(chase) => chase.target.or_else(|| town.world.spot(chase.quarry, town.now))?,
        None => Spot::at(town.world.ground.site(destination?)?.node),
    };
    let quarry = chase.map(|chase| chase.quarry);
    let follows = quarry.filter(|&quarry| town.present().sees(entry.id.agent, quarry));
    Some(Heading { journey: Journey { end, destination, speed }, follows })
}

fn walk(town: &Town, agent: EntityId, Heading { journey, follows }: Heading) -> WalkView {
    let (world, now) = (&town.world, town.now);
    let view = View { faults: &town.problems.log_for_question(), ..town.view() };
    let is_with = |&quarry: &EntityId| {
        let place = world.evaluator(now).place_of(quarry);
        place == world.holder(agent) && place.is_some_and(|it| !world.ground.is_street(it))
    };
    // A route is the same at any speed, and a trip needs some.
    let brisk = Journey { speed: Number::ONE, ..journey };
    let start = world.spot(agent, now).filter(|_| !follows.as_ref().is_some_and(is_with));
    let trip = start.and_then(|start| find_trip(&view, agent, start, brisk));
    let trip = trip.map(|trip| world.rest_of_trip(agent, trip));
    let mut route: Vec<Point> = trip.iter().flat_map(|trip| trip.corners(&world.ground)).collect();
    let end = journey.end.point(&world.ground);
    let site = journey.destination.and_then(|place| world.ground.site(world.ground.arrival(place)));
    match site.filter(|site| world.ground.is_innermost(site)) {
        // Or all who go to one place would end on one point.
        Some(site) => {
            route.pop_if(|last| *last == end);
            route.push(world.spread_out(agent, site.place, end));
        }
        None => route.push(follows.and_then(|quarry| world.stance(quarry, now)).unwrap_or(end)),
    }
    route.dedup();
    WalkView { place: journey.destination, follows, speed: journey.speed, route }
}
