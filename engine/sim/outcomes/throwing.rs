//! Sends a thrown thing on its way.

use crate::base::{Number, Point};
use crate::logic::{Bindings, Fault};
use crate::model::*;
use crate::sim::deliberation::View;
use crate::sim::space::Flight;
use crate::sim::town::Town;

/// In metres a second, unless the action gives a `speed`.
const USUAL_SPEED: Number = Number::whole(10);
/// How far short of a wall a thing drops, in millimetres.
const REBOUND: i64 = 300;

struct Launch {
    thing: EntityId,
    thrower: Option<EntityId>,
    /// The place that it flies through.
    place: EntityId,
    flight: Flight,
}

/// Does nothing unless the action throws something.
pub fn throw(town: &mut Town, id: ActionId, args: &[Value], cause: u64) {
    if let Some(Launch { thing, thrower, place, flight }) = aim(&town.view(), id, args) {
        town.world.launch(thing, place, flight);
        town.missiles.launch(thing, thrower, cause, town.now);
    }
}

fn aim(view: &View, id: ActionId, args: &[Value]) -> Option<Launch> {
    let (View { model, world, now, .. }, action) = (*view, &view.model[id]);
    let Throw { thing, target, scatter } = action.throws.as_ref()?;
    let (truth, bindings) = (view.truth(), &mut Bindings::from_slice(args));
    let thing = truth.entity(thing, bindings).filter(|thing| !model.is_fixed(thing.kind()))?;
    let mut named = args.iter().filter_map(|arg| arg.entity());
    let thrower = named.find(|&agent| model.is_agent(agent) && truth.is_at(agent, thing));
    let from = world.stance(thrower.unwrap_or(thing), now)?;
    let target = truth.entity(target, bindings)?;
    // The street as a whole has no position, so a throw at it goes to its middle.
    let middle = || Some(world.spot(target, now)?.point(&world.ground));
    let aimed_at = world.stance(target, now).or_else(middle)?;

    let scatter = scatter.as_ref().and_then(|scatter| truth.number(scatter, bindings));
    let scatter = scatter.map_or(0, Number::thousandths);
    if !(0..=WIDEST_SCATTER).contains(&scatter) {
        let why = "what follows `give or take` must be from 0 metres to 20 km";
        view.faults.note(Fault { span: action.signature.span, why });
        return None;
    }
    let mut dice = view.dice(Some(thing), &action.signature.name);
    let mut stray = |at: i32| at.saturating_add(dice.stepped(-scatter, scatter, 1) as i32);
    let mut to = Point::new(stray(aimed_at.x), stray(aimed_at.y));
    if let Some(wall) = world.ground.cover().walls(from, to).first() {
        to = from.towards(to, (wall - REBOUND).max(0), from.distance(to));
    }

    let speed = action.speed.as_ref().and_then(|speed| truth.number(speed, bindings));
    let speed = speed.filter(|speed| speed.0 > 0).unwrap_or(USUAL_SPEED);
    let lasts = Number::from_thousandths(from.distance(to)).over(speed)?.thousandths();
    let place = truth.place_of(thing)?;
    let place = if world.ground.is_open(place) { view.scenario.outdoors } else { place };
    let flight = Flight { from, to, departs: now, lands: now + lasts.max(1) };
    Some(Launch { thing, thrower, place, flight })
}
