//! What happens when a thrown thing nears someone, reaches them, or comes down.

use crate::base::Rect;
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::mind::Activity;
use crate::sim::outcomes::{Operation, perform};
use crate::sim::parts::Contact;
use crate::sim::town::Town;

pub fn make_contact(town: &mut Town) {
    let Some((thing, contact, thrown)) = town.missiles.take_contact(town.now) else { return };
    let core = town.model.core;
    let strike = |mishap, agent: EntityId| {
        Operation::strike(mishap, &[thing.into(), agent.into()], Some(thrown))
    };
    match contact {
        Contact::Ground => land(town, thing, None),
        Contact::Approach(agent) if town.present().sees(agent, thing) => {
            perform(town, strike(core.incoming, agent))
        }
        Contact::Approach(_) => {}
        Contact::Arrival(agent) if is_dodging(town, agent, thing) => {
            town.missiles.spare(thing, agent)
        }
        Contact::Arrival(agent) => {
            land(town, thing, Some(agent));
            perform(town, strike(core.hit, agent));
        }
    }
}

fn is_dodging(town: &Town, agent: EntityId, thing: EntityId) -> bool {
    let dodged = |activity: &Activity| {
        let dodged = town.model[activity.action].dodges.as_ref()?;
        town.present().truth().entity(dodged, &mut Bindings::from_slice(&activity.args))
    };
    let mut activities =
        town.minds.get(agent).into_iter().flat_map(|mind| mind.agenda.activities());
    activities.any(|activity| {
        activity.is_running() && activity.args[0] == agent.into() && dodged(activity) == Some(thing)
    })
}

/// Brings a thing down where it is, or at the feet of whoever it has hit.
fn land(town: &mut Town, thing: EntityId, struck: Option<EntityId>) {
    let (world, now) = (&mut town.world, town.now);
    let Some(point) = world.flight(thing).map(|flight| flight.point(now)) else { return };
    let (place, spot) = match struck {
        Some(agent) => (world.evaluator(now).place_of(agent), world.spot(agent, now)),
        None => {
            let sites = world.ground.cover().places_in(Rect::spanning(point, point));
            let below = sites.into_iter().find(|site| !site.is_roofed).map(|site| site.place);
            let is_outside = world.holder(thing) == Some(town.scenario.outdoors);
            (below.filter(|_| is_outside), world.ground.snap(point))
        }
    };
    if let Some(place) = place {
        world.pass_into(thing, place, now);
    }
    world.come_to_rest(thing, spot);
}
