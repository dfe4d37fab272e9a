//! What norms require of an agent after something has happened, and how that is paid.

use super::operation::{BoundNorm, Operation, Pending};
use crate::base::Time;
use crate::model::*;
use crate::save::DebtTerms;
use crate::sim::mind::{Debt, Payment};
use crate::sim::parts::{RecordKind, Timer};
use crate::sim::town::Town;

/// Records that the player has kept a norm. For anyone else, only a breach is a happening.
pub fn note_kept(town: &mut Town, norm: NormId, bound: &[Value], cause: u64) {
    if bound[0].entity().is_some_and(|agent| town.is_played(agent)) {
        town.record(RecordKind::Kept(norm), bound, [cause]);
    }
}

/// A state of things earns credit only if it was not so to begin with.
pub fn note_state_kept(town: &mut Town, norm: NormId, bound: &[Value], cause: u64) {
    let start = town.scenario.world.evaluator(town.scenario.start);
    let mut things = bound.iter().filter_map(|value| value.entity());
    if !things.all(|thing| start.facts.exists(thing)) || !start.is_as_required(norm, bound) {
        note_kept(town, norm, bound, cause);
    }
}

/// Sets an action against what its performer owes.
pub fn pay(town: &mut Town, deed: (ActionId, &[Value]), cause: u64, pending: &mut Pending) {
    let Some(performer) = deed.1.first().and_then(|first| first.entity()) else { return };
    let Some(mind) = town.minds.get_mut(performer) else { return };
    let truth = town.world.evaluator(town.now).reporting_to(town.problems.faults());
    for payment in mind.obligations.note_done(truth, deed, mind.agenda.is_played()) {
        match payment {
            Payment::Settled(debt) if debt.terms.is_amends => {
                town.record(RecordKind::Mended(debt.norm), &debt.bound, [debt.cause, cause]);
            }
            Payment::Settled(debt) => note_kept(town, debt.norm, &debt.bound, cause),
            Payment::Part(Time::NEVER) => {}
            Payment::Part(due) => town.schedule.set_timer(due, Timer::Obligation(performer)),
            Payment::OutOfOrder(debt) => {
                pending.then(Operation::breach(debt.norm, debt.bound, cause))
            }
        }
    }
}

/// The norms that require something after an action, as things stand.
pub fn called_for(town: &Town, action: ActionId, args: &[Value]) -> Vec<(NormId, Values)> {
    let is_after = |&norm: &NormId| town.model[norm].timing == Timing::After;
    if town.model[action].moves() || !town.model.lookup.norms[action.index()].iter().any(is_after) {
        return Vec::new();
    }
    let norms = town.present().binding_norms(action, args).into_iter();
    norms.filter(|(norm, ..)| is_after(norm)).map(|(norm, _, bound)| (norm, bound)).collect()
}

/// An action has taken effect. A norm's `when` may have held just before that, or hold now.
pub fn owe_after(
    town: &mut Town,
    (action, args): (ActionId, &[Value]),
    mut norms: Vec<(NormId, Values)>,
    cause: u64,
) {
    for binding in called_for(town, action, args) {
        norms.extend((!norms.contains(&binding)).then_some(binding));
    }
    for (norm, bound) in norms {
        owe(town, BoundNorm { norm, bound, cause });
    }
    args.first().and_then(|first| first.entity()).into_iter().for_each(|performer| {
        settle_states(town, performer);
    });
}

/// Settles each of an agent's debts that is a state of things which has come about.
pub fn settle_states(town: &mut Town, agent: EntityId) {
    while let Some(mind) = town.minds.get(agent)
        && let Some(position) = mind.obligations.debts().iter().position(|debt| {
            !debt.terms.is_amends && town.present().truth().is_as_required(debt.norm, &debt.bound)
        })
        && let Some(mind) = town.minds.get_mut(agent)
    {
        let debt = mind.obligations.remove_debt(position);
        note_state_kept(town, debt.norm, &debt.bound, debt.cause);
    }
}

/// The walk that began with the happening `cause` has ended.
pub fn due_on_arrival(town: &mut Town, walker: EntityId, cause: u64) -> Vec<Operation> {
    let Some(mind) = town.minds.get_mut(walker) else { return Vec::new() };
    let operation = |(norm, bound)| {
        let binding = Box::new(BoundNorm { norm, bound, cause });
        match town.model[norm].timing {
            Timing::After => Operation::Owe(binding),
            _ => Operation::Breach(binding),
        }
    };
    mind.obligations.arrive(cause).map(operation).collect()
}

pub fn owe(town: &mut Town, BoundNorm { norm, bound, cause }: BoundNorm) {
    let Some(agent) = bound[0].entity() else { return };
    let model = town.model.clone();
    let (rule, truth) = (&model[norm], town.world.evaluator(town.now));
    let Some(mind) = town.minds.get_mut(agent) else { return };
    let (is_played, stages) = (mind.agenda.is_played(), rule.requires.stages.len());
    let is_same = |debt: &Debt| (debt.norm, &debt.bound) == (norm, &bound) && !debt.terms.is_amends;
    // An offer that is repeated is part of the same exchange, and one answer does for a player.
    if (is_played || stages > 1) && mind.obligations.debts().iter().any(is_same) {
        return;
    }
    let may_lapse =
        !rule.when.conjuncts().is_empty() && truth.holds(&rule.when, &mut bound[..].into());
    let mut terms = DebtTerms { may_lapse, ..DebtTerms::default() };
    if is_played {
        terms.paid = mind.obligations.spend_early_steps(truth, norm, &bound);
        if stages > 0 && terms.paid == stages {
            // To wash before one's own messy job is no fault, but nor is it what was asked.
            if rule.triggers.iter().all(|upon| upon.slots[0] != Some(0)) {
                return note_kept(town, norm, &bound, cause);
            }
            (terms.paid, terms.is_excused) = (0, true);
        }
        town.player.iter_mut().for_each(|player| player.prompt_soon(town.now));
    }
    incur(town, Debt { norm, bound, deadline: town.now + rule.requires.leeway(), cause, terms });
}

pub(super) fn incur(town: &mut Town, debt: Debt) {
    let Debt { norm, deadline, cause, terms, .. } = debt;
    let Some(agent) = debt.bound[0].entity() else { return };
    let keeps = town.present().truth().keeps(agent, norm);
    let Some(mind) = town.minds.get_mut(agent) else { return };
    mind.obligations.owe(debt);
    // A partner in someone else's step has made no plan that allows for it.
    let mut plans = mind.agenda.entries().iter().flat_map(|entry| &entry.execution);
    let is_foreseen = plans.any(|plan| plan.will_keep(norm) || plan.means_to_break(norm));
    if keeps && (terms.is_amends || !is_foreseen) {
        let args = Values::from_slice(&[agent.into()]);
        mind.agenda.ask(town.model.core.keep_custom, args, Some(cause), None, town.now);
        town.wake(agent);
    }
    if deadline != Time::NEVER {
        town.schedule.set_timer(deadline, Timer::Obligation(agent));
    }
}
