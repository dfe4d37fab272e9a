//! Following what may move. A chaser steers by what it sees, so it can be outrun or given the slip.

use super::routes::head_for;
use crate::base::{Millis, Number, SECOND, Time};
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
    let target = match look_for(town, id.agent, quarry) {
        Whereabouts::InSight => {
            chase.heading = town.world.trip(carrier).map(|trip| Spot::at(trip.next_node(now)));
            town.world.spot(quarry, now)
        }
        Whereabouts::Believed(spot) => {
            chase.heading.or(spot).filter(|&spot| town.world.spot(id.agent, now) != Some(spot))
        }
    };
    let is_on_the_way = target.is_some_and(|target| {
        let journey = Journey { end: target, destination: None, speed };
        chase.target == Some(target) || head_for(town, id.agent, journey).is_ok()
    });
    if !is_on_the_way {
        return give_up(town, id, quarry, SetbackCause::Lost(quarry));
    }
    chase.target = target;
    let fleeing =
        town.world.underway(carrier).and_then(Underway::motion).map_or(0, |(_, pace)| pace);
    let closes_in = (apart - REACH) * SECOND / (speed.thousandths() + fleeing).max(1);
    Pursuit::LookAgainAt(chase.until.min(now + closes_in.clamp(FASTEST_GLANCE, SLOWEST_GLANCE)))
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
