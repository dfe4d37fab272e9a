//! What norms make of a request that comes to nothing, and of how it was answered.

use super::debts::{note_kept, pay};
use super::operation::{BoundAction, Operation, Pending};
use crate::model::*;
use crate::sim::town::Town;

/// An agent has ignored or refused another, or has not. `snub` says which.
pub fn judge_answer(
    town: &mut Town,
    agent: EntityId,
    (snub, is_snubbed): (Timing, bool),
    (action, args): (ActionId, &[Value]),
    cause: u64,
) -> Vec<Operation> {
    let mut breaches = Vec::new();
    if town.model.lookup.norms[action.index()].iter().all(|&norm| town.model[norm].timing != snub) {
        return breaches;
    }
    for (norm, whom, bound) in town.present().binding_norms(action, args) {
        match is_snubbed {
            _ if town.model[norm].timing != snub || whom != agent => {}
            true => breaches.push(Operation::breach(norm, bound, cause)),
            false => note_kept(town, norm, &bound, cause),
        }
    }
    breaches
}

/// To have asked for an action counts, for good or ill, though it has come to nothing.
pub fn judge_attempt(town: &mut Town, attempt: BoundAction, pending: &mut Pending) {
    let BoundAction { asker, action, ref args, cause } = attempt;
    for (norm, agent, bound) in town.present().binding_norms(action, args) {
        let is_prepared = || {
            let truth = town.present().truth();
            town.minds.get(agent).is_none_or(|mind| mind.has_prepared(truth, norm, &bound))
        };
        if town.model[norm].is_broken_by_trigger(is_prepared) && agent == asker {
            pending.then(Operation::breach(norm, bound, cause));
        }
    }
    if args[0] == asker.into() && !town.model.norms.is_empty() {
        note_players_manner(town, action, args, cause);
        pay(town, (action, args), cause, pending);
    }
}

/// Notes each norm that asks for just this action of the player, in the place of another.
pub fn note_players_manner(town: &mut Town, action: ActionId, args: &[Value], started: u64) {
    let Some(agent) = args[0].entity().filter(|&agent| town.is_played(agent)) else { return };
    let truth = town.present().truth();
    let kept = |(index, norm): (usize, &Norm)| {
        let (id, count) = (NormId::new(index), norm.signature.parameters.len());
        let bind = |step: &RequiredStep| {
            let slots = step.call.args.iter().map(|arg| arg.slot().filter(|&slot| slot < count));
            let blank = smallvec::smallvec![Value::NOTHING; count];
            Upon { action, slots: slots.collect() }.bind(args, blank)
        };
        let applies = |bound: &Values| {
            let mut things = bound.iter().zip(&norm.signature.parameters);
            things.all(|(value, parameter)| {
                value.entity().is_none_or(|thing| truth.model.is_a(thing.kind(), parameter.kind))
            }) && truth.holds(&norm.when, &mut bound[..].into())
                && truth.is_held_to(agent, id)
        };
        let steps = norm.requires.steps().filter(|_| norm.timing == Timing::Instead);
        Some((id, steps.filter(|step| step.action == action).filter_map(bind).find(applies)?))
    };
    let kept: Vec<_> = town.model.norms.iter().enumerate().filter_map(kept).collect();
    kept.into_iter().for_each(|(norm, bound)| note_kept(town, norm, &bound, started));
}
