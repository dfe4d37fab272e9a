//! What norms make of a walker who passes from one place into another on the way to somewhere else.

use crate::logic::Bindings;
use crate::model::*;
use crate::sim::deliberation::{Journey, find_trip};
use crate::sim::mind::{Activity, EntryId};
use crate::sim::outcomes::{Operation, perform};
use crate::sim::parts::Reason;
use crate::sim::space::Trip;
use crate::sim::town::Town;

/// The place that a walk is to. Norms about going there are judged on arrival.
pub fn destination(town: &Town, action: ActionId, args: &[Value]) -> Option<EntityId> {
    match town.model[action].travel.as_ref()? {
        Travel::To(place) => town.present().truth().entity(place, &mut Bindings::from_slice(args)),
        Travel::After(..) => None,
    }
}

/// The norms of its own that an agent believes it would break by stepping into a place.
pub fn scruples(
    town: &Town,
    agent: EntityId,
    into: EntityId,
    destination: Option<EntityId>,
) -> Vec<(NormId, Values)> {
    let present = town.present();
    let mind = town.minds.get(agent).filter(|_| present.truth().minds_where_it_goes(agent));
    let passing = mind.and_then(|_| town.world.ground.passing(town.world.holder(agent)?, into));
    let Some((mind, passing)) = mind.zip(passing) else { return Vec::new() };
    present.beliefs(mind).evaluator().trespasses(agent, passing, destination)
}

pub enum AtTheThreshold {
    GoesIn,
    /// By a trip that begins just short of it.
    GoesRound(Trip),
    /// There is no better way, and the walk is not worth the breach.
    Stops(Trip, Box<Reason>),
}

/// A place may have become forbidden since the route was chosen.
pub fn think_twice(town: &Town, id: EntryId, into: EntityId) -> AtTheThreshold {
    let reconsidered = || {
        let (mind, entry) = town.minds.with_entry(id)?;
        let (Activity { action, args, .. }, trip) = (entry.running()?, town.world.trip(id.agent)?);
        let destination = destination(town, *action, args);
        let mut norms = scruples(town, id.agent, into, destination);
        norms.first()?;
        let ground = &town.world.ground;
        let (short_of_it, threshold) = trip.last_threshold(ground, town.now)?;
        let journey = Journey { end: trip.spot(trip.arrives()), destination, speed: trip.speed };
        let best = find_trip(&town.view(), id.agent, short_of_it, journey)?;
        if best.first_stop_beyond(ground, ground.node(short_of_it.from).place) != Some(threshold) {
            return Some(AtTheThreshold::GoesRound(best));
        }
        let is_meant =
            |norm| entry.execution.as_ref().is_some_and(|plan| plan.means_to_break(norm));
        norms.retain(|&(norm, _)| town.model[norm].offence >= entry.worth && !is_meant(norm));
        let (norm, bound) = norms.first().filter(|_| !mind.agenda.is_played())?;
        let reason = Reason::from_norm(town.present().beliefs(mind).evaluator(), *norm, bound);
        Some(AtTheThreshold::Stops(best, reason))
    };
    reconsidered().unwrap_or(AtTheThreshold::GoesIn)
}

/// Puts a walker in the next place, and has any breach judged by those who are there. `cause` is the
/// start of the action that takes it in.
pub fn step_into(
    town: &mut Town,
    walker: EntityId,
    into: EntityId,
    (destination, cause): (Option<EntityId>, u64),
) {
    let truth = town.present().truth();
    let from = town.world.holder(walker).filter(|_| truth.has_forbidden_places());
    let passing = from.and_then(|from| town.world.ground.passing(from, into));
    let mut broken = passing
        .map(|passing| truth.norms_on_passing(walker, passing, destination))
        .unwrap_or_default();
    broken.retain(|(norm, bound)| {
        truth.model[*norm].judges_anyone
            || bound[0].entity().is_some_and(|agent| truth.keeps(agent, *norm))
    });
    town.world.pass_into(walker, into, town.now);
    for (norm, bound) in broken {
        perform(town, Operation::breach(norm, bound, cause));
    }
}
