//! Works out what an action must claim in order to start.

use super::routes::draw_duration;
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::Work;
use crate::sim::deliberation::View;
use crate::sim::mind::{Claim, Claimed};
use crate::sim::outcomes::{Stage, crowded_host, resolve_after, verify};
use crate::sim::parts::{Reason, SetbackCause};
use crate::sim::town::Town;

/// Why an action cannot start.
pub enum Hitch {
    /// This thing is claimed or full. With it is all that the action would claim.
    Claimed(EntityId, Claimed),
    /// This fund will not meet some need once others have spent what they have set aside.
    Short(EntityId, Box<Reason>),
    Impossible(SetbackCause),
}

/// What an action would claim, if it can start.
pub fn prepare(
    town: &mut Town,
    agent: EntityId,
    id: ActionId,
    args: &[Value],
) -> Result<Claimed, Hitch> {
    if id == town.model.core.go {
        return Ok(Claimed::new());
    }
    verify(town, agent, Work::Action(id), args, Stage::Start).map_err(Hitch::Impossible)?;
    let takes = town.model[id].takes.as_ref().filter(|_| town.model[id].by_elapsed.is_some());
    let length = takes.map_or(0, |takes| draw_duration(&town.view(), agent, id, takes, args));
    let updates = resolve_after(town, id, args, length);
    let updates = updates.ok_or(Hitch::Impossible(SetbackCause::Unknown))?;
    let (view, action) = (town.view(), &town.model[id]);
    let (truth, bindings) = (view.truth(), &mut Bindings::from_slice(args));
    let occupied = action.occupies.iter().filter_map(|thing| truth.entity(thing, bindings));
    let occupied = occupied.map(|thing| (thing, Claim::Whole));
    let mut claimed: Claimed = occupied.chain(updates.iter().filter_map(Claim::of)).collect();
    let quarry = match &action.travel {
        Some(Travel::After(quarry, _)) => truth.entity(quarry, bindings),
        Some(Travel::To(_)) | None => None,
    };
    // Nobody has a claim on what they have yet to catch.
    claimed.retain(|&mut (thing, _)| Some(thing) != quarry);
    if let Some(thing) = view.claims.conflict(&claimed).or_else(|| crowded_host(town, id, args)) {
        return Err(Hitch::Claimed(thing, claimed));
    }
    if let Some(&(fund, _)) = claimed.iter().find(|&&(thing, _)| view.claims.is_claimed(thing))
        && let Some(reason) = shortfall_after_others(&view, agent, action, bindings)
    {
        return Err(Hitch::Short(fund, reason));
    }
    for thing in args[1..].iter().filter_map(|arg| arg.entity()) {
        if !view.model.is_fixed(thing.kind())
            && Some(thing) != quarry
            && claimed.iter().all(|&(other, _)| other != thing)
        {
            claimed.push((thing, Claim::Involved));
        }
    }
    Ok(claimed)
}

/// A need that holds now, and would not once others have spent what they have set aside.
fn shortfall_after_others(
    view: &View,
    agent: EntityId,
    action: &Action,
    bindings: &mut Bindings,
) -> Option<Box<Reason>> {
    let reserved = |thing, attribute| view.claims.reserved(thing, attribute);
    let believed = view.beliefs(view.minds.get(agent)?).all_seeing().without_reserved(&reserved);
    let after_others = believed.evaluator();
    let need = action.needs.iter().find(|need| {
        !after_others.holds(&need.condition, bindings)
            && view.truth().holds(&need.condition, bindings)
    })?;
    Some(Box::new(Reason::new(after_others, need, bindings.clone())))
}
