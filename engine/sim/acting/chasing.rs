//! Following what may move. A chaser steers by what it sees, so it can be outrun or given the slip.

use super::routes::head_for;
use crate::base::{Millis, Number, Point, SECOND, Time};
use crate::logic::{Fact, Facts, REACH};
use crate::model::EntityId;
use crate::sim::deliberation::Journey;
use crate::sim::mind::{Activity, Chase, EntryId, Glimpse, GlimpseLog, Letdown};
use crate::sim::outcomes::{Operation, Setback, perform};
use crate::sim::parts::SetbackCause;
use crate::sim::space::{Spot, Underway};
use crate::sim::town::Town;

/// A chaser looks at its quarry this often, and more often when it is close.
const SLOWEST_GLANCE: Millis = SECOND;
const FASTEST_GLANCE: Millis = 100;
/// An approach that has run out of time goes on for this long again, as often as it is gaining.
const EXTRA_TIME: Millis = 10 * SECOND;

pub enum Pursuit {
    LookAgainAt(Time),
    Over,
}

enum Whereabouts {
    InSight,
    Believed(Option<Spot>),
}

pub fn steer(town: &mut Town, id: EntryId, chase: &mut Chase, speed: Number) -> Pursuit {
    let (truth, now, quarry) = (town.present().truth(), town.now, chase.quarry);
    let carrier = town.world.carrier(quarry);
    let apart = truth.distance(id.agent, quarry).map_or(0, Number::thousandths);
    if town.world.exists(quarry) && apart <= REACH && truth.is_at(id.agent, quarry) {
        perform(town, Operation::Finish(id));
        return Pursuit::Over;
    }
    if now >= chase.until {
        let action = town.minds.running(id).map(|activity| activity.action);
        if action != Some(town.model.core.approach) || !is_gaining(town, id.agent, quarry, speed) {
            return give_up(town, id, quarry, SetbackCause::Outrun(quarry));
        }
        chase.until = now + EXTRA_TIME;
    }
    if speed == Number::ZERO {
        return Pursuit::LookAgainAt(chase.until.min(now + SLOWEST_GLANCE));
    }
    let whereabouts = look_for(town, id.agent, quarry);
    let cut =
        matches!(whereabouts, Whereabouts::InSight).then(|| short_cut(town, id.agent, carrier));
    let target = match whereabouts {
        Whereabouts::InSight => {
            let ahead = town.world.trip(carrier).map(|trip| Spot::at(trip.next_node(now)));
            // There is no telling where a host's body is making for, so it is sought where it was.
            let is_hosted = town.world.is_hosted(carrier);
            chase.heading = ahead.or_else(|| is_hosted.then(|| town.world.spot(carrier, now))?);
            town.world.spot(quarry, now)
        }
        Whereabouts::Believed(spot) => {
            chase.heading.or(spot).filter(|&spot| !has_reached(town, id.agent, spot))
        }
    };
    if let Some(point) = cut.flatten() {
        town.world.start_striding(id.agent, point, speed, now);
        chase.target = None;
    } else if let Some(end) = target
        && (chase.target == target
            || head_for(town, id.agent, Journey { end, destination: None, speed }).is_ok())
    {
        chase.target = target;
    } else {
        return give_up(town, id, quarry, SetbackCause::Lost(quarry));
    }
    let fleeing =
        town.world.underway(carrier).and_then(Underway::motion).map_or(0, |(_, pace)| pace);
    let closes_in = (apart - REACH) * SECOND / (speed.thousandths() + fleeing).max(1);
    Pursuit::LookAgainAt(chase.until.min(now + closes_in.clamp(FASTEST_GLANCE, SLOWEST_GLANCE)))
}

fn has_reached(town: &Town, chaser: EntityId, spot: Spot) -> bool {
    let (world, now) = (&town.world, town.now);
    let is_near = |point: Point| point.distance(spot.point(&world.ground)) <= REACH;
    world.spot(chaser, now) == Some(spot) || world.point_off_route(chaser, now).is_some_and(is_near)
}

/// No route leads to a quarry that is off them, so the last stretch is a straight line to this point.
fn short_cut(town: &Town, chaser: EntityId, quarry: EntityId) -> Option<Point> {
    let (world, now) = (&town.world, town.now);
    let point = world.point_off_route(quarry, now).filter(|_| !world.is_hosted(chaser))?;
    let place = world.holder(quarry).filter(|&place| world.holder(chaser) == Some(place))?;
    let from_road = world.spot(quarry, now)?.point(&world.ground).distance(point);
    let is_close = world.stance(chaser, now)?.distance(point) <= from_road + 2 * REACH;
    (is_close || !world.ground.is_street(place)).then_some(point)
}

/// Out of sight, the chaser is on its way to a fixed spot, and so comes nearer to that.
fn is_gaining(town: &Town, agent: EntityId, quarry: EntityId, speed: Number) -> bool {
    let (world, now) = (&town.world, town.now);
    let apart = |time| world.evaluator(time).distance(agent, quarry);
    let is_slower = || world.trip(world.carrier(quarry)).is_none_or(|trip| trip.speed < speed);
    let is_nearing = || {
        let gained = apart(now).zip(apart(now + SECOND)).map(|(far, near)| far.0 - near.0);
        gained.is_some_and(|gained| gained > speed.0 / 2)
    };
    speed > Number::ZERO && (!town.present().sees(agent, quarry) || is_slower() || is_nearing())
}

fn look_for(town: &mut Town, agent: EntityId, thing: EntityId) -> Whereabouts {
    let Some(mind) = town.minds.get(agent) else { return Whereabouts::Believed(None) };
    let (log, ground) = (GlimpseLog::default(), &town.world.ground);
    let whereabouts = {
        let believed = town.present().beliefs(mind).noting(&log);
        let (is_seen, beliefs) = (believed.sees(agent, thing, town.now), believed.evaluator());
        match beliefs.places_at(thing).first() {
            _ if is_seen => Whereabouts::InSight,
            Some(&place) => {
                Whereabouts::Believed(ground.site(place).map(|site| Spot::at(site.node)))
            }
            None => {
                Whereabouts::Believed(beliefs.position(thing).and_then(|point| ground.snap(point)))
            }
        }
    };
    town.senses().learn(agent, &log.into_glimpses());
    whereabouts
}

fn give_up(town: &mut Town, id: EntryId, quarry: EntityId, why: SetbackCause) -> Pursuit {
    let Some(&Activity { action, started, request, .. }) = town.minds.running(id) else {
        return Pursuit::Over;
    };
    if let SetbackCause::Lost(_) = why {
        town.senses().lose_track(id.agent, quarry);
    } else {
        town.senses().learn(id.agent, &[Glimpse::Fact(Fact::Position(quarry))]);
        town.minds.rebuff(id.agent, action, quarry, Letdown::Escaped, town.now);
    }
    perform(
        town,
        Operation::FailForEveryone(request, Setback { entry: id, why, cause: Some(started) }),
    );
    Pursuit::Over
}
