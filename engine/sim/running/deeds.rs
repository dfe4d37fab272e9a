//! What a command or the timeline puts straight into the past, or into a mind.

use std::sync::Arc;

use crate::logic::{Bindings, Facts};
use crate::model::*;
use crate::sim::acting::{DeedFault, check_deed, do_deed};
use crate::sim::outcomes::tell_of_deed;
use crate::sim::parts::RecordKind;
use crate::sim::scenario::Cue;
use crate::sim::sifting::follow_input;
use crate::sim::town::Town;

/// `cue` names the action. If this fails, it has changed nothing.
pub fn take_deed(town: &mut Town, cue: &Arc<Cue>) -> Result<(), DeedFault> {
    let SceneChange::Act(action, args) = &cue.change else { return Err(DeedFault::Unfit) };
    let args = town.arguments(&town.model[*action].signature, args).ok_or(DeedFault::Unfit)?;
    check_deed(town, *action, &args)?;
    let cause = town.record(RecordKind::Cue(cue.clone()), &args, []);
    do_deed(town, *action, &args, Some(cause));
    follow_input(town);
    Ok(())
}

/// The agent takes it as something that it has found out for itself.
pub fn plant_belief(
    town: &mut Town,
    cue: &Arc<Cue>,
    believer: &Expr,
    message: &Message,
) -> Result<(), &'static str> {
    const GONE: &str = "one of its things is gone, or of the wrong kind";
    let (truth, kind) = (town.present().truth(), RecordKind::Cue(cue.clone()));
    let agent = truth.entity(believer, &mut Bindings::new());
    let agent = agent.filter(|&agent| town.world.exists(agent)).ok_or(GONE)?;
    if let Message::Deed(name, things, claiming) = message {
        let pattern = truth.deed_pattern(things, &mut Bindings::new());
        if pattern.contains(&Some(Value::NOTHING)) {
            return Err(GONE);
        }
        let cause = town.record(kind, &[agent.into()], []);
        if *claiming == Claiming::NotDone {
            town.world.forget_deeds(agent, |memory| memory.deed.fits(*name, &pattern));
            town.senses().alert(agent);
        } else {
            tell_of_deed(town, None, agent, (*name, &pattern), *claiming, Some(cause));
        }
        return Ok(());
    }
    let (fact, value) = town.senses().statement(message).ok_or(GONE)?;
    if town.senses().sees_otherwise(agent, &fact, value) {
        return Err("the agent can see for itself that this is not so");
    }
    let cause = town.record(kind, &[agent.into()], []);
    town.senses().plant(agent, fact, value, cause);
    Ok(())
}
