//! How long an agent's walks take, and what will be shut by the time that it gets there.

use super::View;
use super::capacity::gait;
use super::routes::{Journey, find_trip};
use super::thinker::Thinker;
use crate::base::{Hours, Millis, Number, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{
    self, Failure, Obstacle, Pace, Plan, Situation, UnmetNeed, Verdict, ample_time_for,
    rough_walking_time,
};
use crate::sim::mind::Entry;
use crate::sim::space::{Spot, Trip};

/// Along the route that the agent would take, or as its host has measured it. `None` if no single walk gets there.
pub fn walking_time(
    view: &View,
    agent: EntityId,
    [from, to]: [EntityId; 2],
    speed: Number,
) -> Option<Millis> {
    let (ground, now) = (&*view.world.ground, view.now);
    let middle =
        |place| Some(Spot::at(ground.site(place).filter(|site| site.area.is_some())?.node));
    let is_here = view.truth().place_of(agent) == Some(from);
    let start = if is_here { view.world.spot(agent, now) } else { middle(from) }?;
    let journey = Journey { end: middle(to)?, destination: Some(to), speed };
    let trip = find_trip(view, agent, start, journey).filter(|_| speed.0 > 0)?;
    let walker = if is_here { agent } else { from };
    let measured = view.world.is_hosted(agent).then(|| view.truth().measured_walk(walker, to));
    let length = measured.flatten().map_or(trip.length, |(_, length)| length);
    Some(Trip { length, ..trip }.arrives() - now)
}

/// Lends `run` the pace at which an entry would take its steps from `start` on.
pub(super) fn with_pace<T>(
    view: &View,
    entry: &Entry,
    start: Time,
    run: impl FnOnce(&Pace) -> T,
) -> T {
    run(&Pace {
        start,
        has_begun: entry.running().is_some(),
        gait: gait(view.model, entry, view.model.core.go),
        walk: &|from, to, speed| walking_time(view, entry.id.agent, [from, to], speed),
    })
}

/// Makes or checks a plan for an entry, so that each need on the clock holds when its step begins.
/// Before a deadline, that may be a need that does not hold yet.
pub(super) fn in_time<T, E>(
    thinker: &Thinker,
    entry: &Entry,
    situation: Situation,
    attempt: impl Fn(Situation) -> Result<T, E>,
) -> Result<T, E> {
    // The player may well walk to a door that is shut.
    if thinker.mind.agenda.is_played() {
        return attempt(situation);
    }
    with_pace(thinker.view, entry, situation.now, |pace| {
        let situation = Situation { pace: Some(pace), ..situation };
        attempt(situation).or_else(|error| match deadline_to_come(entry, situation.now) {
            Some(now) => attempt(Situation { now, ..situation }).or(Err(error)),
            None => Err(error),
        })
    })
}

fn deadline_to_come(entry: &Entry, now: Time) -> Option<Time> {
    Some(entry.deadline.as_ref()?.at).filter(|&deadline| now < deadline && deadline < Time::NEVER)
}

/// Whether a venue's sign is on for an entry that goes straight there.
pub enum Opening {
    InTime,
    NotBefore(Time),
}

pub(super) fn opening(thinker: &Thinker, entry: &Entry, venue: EntityId, hours: Hours) -> Opening {
    let (view, signs, agent) = (thinker.view, thinker.truth, entry.id.agent);
    let change = hours.next_change(view.now);
    if !hours.contain(view.now) {
        let opens_in_time = deadline_to_come(entry, view.now).is_some_and(|time| change <= time);
        return if opens_in_time { Opening::InTime } else { Opening::NotBefore(change) };
    }
    let arrival = || {
        let speed = walking_speed(thinker, entry, venue)?;
        let roughly = rough_walking_time(signs.walking_distance(agent, venue)?, speed)?;
        if view.now + ample_time_for(roughly) < change || signs.is_at(agent, venue) {
            return None;
        }
        let ends = signs.place_of(agent).zip(signs.places_at(venue).first().copied());
        let exactly = ends.and_then(|ends| walking_time(view, agent, ends.into(), speed));
        Some(view.now + exactly.unwrap_or(roughly))
    };
    match (change < Time::NEVER).then(arrival).flatten() {
        Some(arrival) if !hours.contain(arrival) => Opening::NotBefore(hours.next_change(change)),
        Some(_) | None => Opening::InTime,
    }
}

fn walking_speed(thinker: &Thinker, entry: &Entry, venue: EntityId) -> Option<Number> {
    let (model, beliefs, agent) = (thinker.view.model, thinker.beliefs, entry.id.agent);
    match &model[gait(model, entry, model.core.go)].speed {
        Some(speed) => {
            beliefs.number(speed, &mut Bindings::from_slice(&[agent.into(), venue.into()]))
        }
        None => beliefs.attribute(agent, model.core.speed).number(),
    }
}

/// The condition that the venue, which is the last of an entry's `given` things, is open.
pub(super) fn sign_sought(model: &Model, entry: &Entry, given: &[Value]) -> Option<Expr> {
    let (affordance, venue) = (model[entry.goal()?].seeks?, given.last()?.entity()?);
    let venue = Expr::variable(given.len() - 1, Type::Thing(venue.kind()));
    Some(Expr::test(Op::Affords(affordance), vec![venue]))
}

/// Turns a plan down if its errands on the way make it late for the venue that its goal seeks.
pub(super) fn unless_late_for_venue(
    situation: Situation,
    entry: &Entry,
    given: &[Value],
    plan: Plan,
) -> Result<Plan, Failure> {
    let Situation { model, beliefs, .. } = situation;
    let missed_sign = || {
        let (affordance, venue) = (model[entry.goal()?].seeks?, given.last()?.entity()?);
        let (hours, pace) = (beliefs.hours(venue, affordance), situation.pace?);
        let is_late = hours.contain(situation.now)
            && pace.start + ample_time_for(plan.cost) >= hours.next_change(pace.start)
            && !hours.contain(planner::arrival(situation, pace, &plan.steps, venue));
        is_late.then(|| sign_sought(model, entry, given))?
    };
    let Some(is_open) = missed_sign() else { return Ok(plan) };
    let need = Need::new(is_open, entry.signature(model).span);
    let chain = vec![UnmetNeed { needed_by: None, need, bindings: Bindings::from_slice(given) }];
    let obstacles = vec![Obstacle { chain, circular: false, fault: None, snag: None }];
    Err(Failure { verdict: Verdict::Impossible, obstacles, nodes: plan.nodes, no_scheme: None })
}
