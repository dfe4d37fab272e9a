//! Whoever needs to be `at` someone who is walking in the open keeps pace with them, if they can.

use smallvec::SmallVec;

use super::trespassing::{scruples, step_into};
use crate::base::{Millis, Number, SECOND};
use crate::logic::{REACH, climb};
use crate::model::*;
use crate::sim::deliberation::{Journey, find_trip};
use crate::sim::mind::{Activity, ActivityState, Mind, Urgency};
use crate::sim::space::Trip;
use crate::sim::town::Town;
use crate::sim::world::{Topic, World};

/// One who keeps pace looks at the other this often.
pub const GLANCE: Millis = SECOND;

/// What an action needs an agent to be at, or else whatever carries that, apart from the agent itself.
/// Any other need about the agent's place counts as one to be at that place.
fn kept_by(
    town: &Town,
    agent: EntityId,
    (action, args): (ActionId, &[Value]),
) -> SmallVec<[EntityId; 2]> {
    let (world, rule) = (&town.world, &town.model[action]);
    let Some(role) = rule.role_of(agent, args) else { return SmallVec::new() };
    let mut kept: SmallVec<[EntityId; 2]> =
        role.stays_by.iter().filter_map(|&slot| args[slot].entity()).collect();
    let is_agent = |side: &Expr| side.slot() == Some(role.slot);
    for Need { condition, .. } in rule.needs.iter().filter(|_| role.stays) {
        let reads_place = &mut |part: &Expr| {
            let is_spatial = matches!(part.op, Op::At | Op::PlaceOf)
                || part.op == Op::Attribute(town.model.core.holder);
            is_spatial && part.args.iter().any(is_agent)
        };
        // It is for the performer to keep up with a partner, and not the other way round.
        match (&condition.op, &condition.args[..]) {
            (Op::At, [near, far] | [far, near]) if is_agent(near) && role.slot == 0 => {
                kept.extend(town.present().truth().entity(far, &mut args.into()))
            }
            _ if condition.contains(reads_place) => {
                kept.extend(world.evaluator(town.now).place_of(agent))
            }
            _ => {}
        }
    }
    kept.retain(|thing| {
        if !thing.is_imagined() && !world.model.is_place(*thing) {
            *thing = world.carrier(*thing);
        }
        *thing != agent
    });
    kept
}

fn is_in_the_open(world: &World, agent: EntityId) -> bool {
    world.holder(agent).is_some_and(|place| world.ground.is_open(place))
}

/// Pace is kept along routes, so not by a body that a host has, or has left off them.
fn can_keep_pace(town: &Town, agent: EntityId) -> bool {
    !town.world.is_hosted(agent) && town.world.point_off_route(agent, town.now).is_none()
}

fn walk_of(town: &Town, agent: EntityId) -> Option<&Trip> {
    town.world.trip(agent).filter(|trip| trip.arrives() > town.now)
}

fn top_speed(town: &Town, agent: EntityId) -> Number {
    town.present().truth().attribute(agent, town.model.core.speed).number().unwrap_or_default()
}

fn is_within_reach(town: &Town, agent: EntityId, other: EntityId) -> bool {
    town.present().truth().distance(agent, other).is_some_and(|apart| apart.thousandths() <= REACH)
}

/// Whether an action that takes time should wait until its agent has come up with someone who is
/// walking out of the same open place.
pub fn must_catch_up(town: &Town, agent: EntityId, action: ActionId, args: &[Value]) -> bool {
    let (world, rule) = (&town.world, &town.model[action]);
    let is_leaving = |other: EntityId| {
        walk_of(town, other).is_some_and(|trip| {
            let end = world.ground.node(trip.spot(trip.arrives()).from).place;
            world.holder(other) == world.holder(agent)
                && world.holder(other) != Some(end)
                && trip.speed < top_speed(town, agent)
                && !is_within_reach(town, agent, other)
        })
    };
    rule.takes.is_some()
        && is_in_the_open(world, agent)
        && can_keep_pace(town, agent)
        && kept_by(town, agent, (action, args)).into_iter().any(is_leaving)
}

/// The one agent whom all that a mind is doing leaves it free to walk with, and the action that needs that.
fn companion<'m>(town: &Town, mind: &'m Mind) -> Option<(EntityId, &'m Activity)> {
    let (world, model, agent) = (&town.world, &*town.model, mind.agent);
    let kept_by = |activity: &'m Activity| kept_by(town, agent, (activity.action, &activity.args));
    let (other, activity) = mind.agenda.activities().find_map(|activity| {
        // Those who are in a shared action all stand still for it.
        let is_alone = activity.request.is_none() || !activity.is_running();
        let other =
            kept_by(activity).into_iter().find(|&other| is_alone && model.is_agent(other))?;
        Some((other, activity))
    })?;
    let is_free = |doing: &'m Activity| {
        kept_by(doing).iter().all(|&kept| kept == other)
            && (std::ptr::eq(doing, activity) || leaves_legs_free(model, agent, doing))
    };
    let is_held = world.holder(agent).is_none_or(|holder| !model.is_place(holder));
    (!is_held && mind.agenda.activities().all(is_free)).then_some((other, activity))
}

fn leaves_legs_free(model: &Model, agent: EntityId, activity: &Activity) -> bool {
    let usage = &model[model.core.go].roles[0].usage;
    usage.fit(model.body(agent.kind()), activity.parts, Parts::NONE).is_some()
}

/// Starts, steers or ends an agent's walk beside someone. It is no action, and nothing is told of it.
pub fn keep_company(town: &mut Town, agent: EntityId) {
    let Some(mind) = town.minds.get(agent) else { return };
    let is_following = town.world.trip(agent).is_some();
    if !(is_following || is_in_the_open(&town.world, agent))
        || mind.agenda.activities().any(|activity| activity.moves)
        || !can_keep_pace(town, agent)
    {
        return;
    }
    let Some((other, activity)) = companion(town, mind) else {
        return town.world.stop_walking(agent, town.now);
    };
    // What takes the legs can be done on the move only if it was begun so.
    let may_start = leaves_legs_free(&town.model, agent, activity)
        || matches!(activity.state, ActivityState::Acting { .. }) && activity.began == town.now;
    let cause = Some(activity.started).filter(|_| activity.is_running());
    if is_following || may_start {
        let cause = cause.unwrap_or(town.chronicle.last_id());
        follow(town, agent, other, cause);
        town.world.announce_routes();
        for topic in [Topic::Moves(other), Topic::Attribute(other, town.model.core.holder)] {
            town.schedule.watch(topic, agent, Urgency::Rethink, town.now);
        }
    }
}

/// Whether a walker has a walk of its own, or is behind someone who has. Two who only kept pace with
/// each other would never come to rest.
fn is_led(town: &Town, walker: EntityId) -> bool {
    let ahead = |walker| Some(companion(town, town.minds.get(walker)?)?.0);
    let has_own_walk = |mind: &Mind| mind.agenda.activities().any(|activity| activity.moves);
    climb(walker, ahead).any(|walker| town.minds.get(walker).is_some_and(has_own_walk))
}

fn follow(town: &mut Town, agent: EntityId, other: EntityId, cause: u64) {
    let (now, speed, is_following) =
        (town.now, top_speed(town, agent), town.world.trip(agent).is_some());
    let can_follow = |trip: &&Trip| speed.0 > 0 && (is_following || trip.speed <= speed);
    let theirs = walk_of(town, other).filter(can_follow).filter(|_| is_led(town, other));
    let Some(theirs) = theirs.cloned() else {
        if is_following {
            town.world.come_to_rest(agent, town.world.spot(agent, now));
        }
        return;
    };
    if let Some(place) =
        town.world.holder(other).filter(|&place| town.world.holder(agent) != Some(place))
        && is_following
        && is_within_reach(town, agent, other)
        && scruples(town, agent, place, None).is_empty()
    {
        // They go in together, or for a moment they would be in different places.
        town.world.start_walking(agent, theirs.clone());
        step_into(town, agent, place, (None, cause));
        town.senses().note_threshold(agent, true);
    }
    let place = town.world.holder(other).filter(|_| town.present().truth().is_at(agent, other));
    let meets =
        place.map(|place| theirs.next_threshold(&town.world.ground, place, now).min(now + GLANCE));
    let trip = meets.and_then(|meets| {
        let journey = Journey { end: theirs.spot(meets), destination: None, speed };
        let trip = find_trip(&town.view(), agent, town.world.spot(agent, now)?, journey)?;
        let needed = (trip.length * Number::SCALE + (meets - now) - 1) / (meets - now);
        Some(Trip { speed: Number(needed.clamp(1, speed.0)), ..trip })
    });
    // A new route is news, so two who watch each other would set out afresh for ever.
    let is_taken = |new: &Trip| {
        let course = |trip: &Trip| (trip.departs, trip.speed, trip.spot(trip.arrives()));
        town.world.trip(agent).is_some_and(|old| course(old) == course(new))
    };
    match trip {
        Some(trip) if is_taken(&trip) => {}
        Some(trip) => town.world.start_walking(agent, trip),
        None => town.world.stop_walking(agent, now),
    }
    let Some(mind) = town.minds.get_mut(agent) else { return };
    match meets {
        Some(meets) => mind.attention.think_by(meets),
        None if is_following => mind.attention.note_news(),
        None => {}
    }
}
