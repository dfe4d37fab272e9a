//! Debts that norms lay on agents, and the offence that a breach gives. Who keeps a norm and whom
//! its keepers judge are separate, so a visitor can give offence without knowing why.

use std::sync::Arc;

use super::changes::apply;
use super::operation::{BoundNorm, Operation, Pending};
use super::remembering::{draft_deed, is_awaited, remember};
use super::verifying::resolve;
use crate::model::*;
use crate::sim::mind::Debt;
use crate::sim::parts::{RecordKind, Timer};
use crate::sim::sensing::{Exposure, judges};
use crate::sim::town::Town;

/// Records that the player has kept a norm. For anyone else, only a breach is a happening.
pub fn note_kept(town: &mut Town, norm: NormId, bound: &[Value], cause: u64) {
    if bound[0].entity().is_some_and(|agent| town.is_played(agent)) {
        town.record(RecordKind::Kept(norm), bound, [cause]);
    }
}

/// An action is about to take effect. It may settle what a norm requires, or call for more.
pub fn judge_end(town: &mut Town, action: ActionId, args: &[Value], cause: u64) {
    let Some(performer) = args.first().and_then(|first| first.entity()) else { return };
    let Some(mind) = town.minds.get_mut(performer) else { return };
    let truth = town.world.evaluator(town.now).reporting_to(town.problems.faults());
    if let Some(paid) = mind.obligations.note_done(truth, action, args) {
        note_kept(town, paid.norm, &paid.bound, cause);
    }
    for (norm, _, bound) in town.present().binding_norms(action, args) {
        if town.model[norm].timing == Timing::After && !town.model[action].moves() {
            owe(town, BoundNorm { norm, bound, cause });
        }
    }
}

/// The walk that began with the happening `cause` has ended.
pub fn judge_arrival(town: &mut Town, walker: EntityId, cause: u64, pending: &mut Pending) {
    let Some(mind) = town.minds.get_mut(walker) else { return };
    for (norm, bound) in mind.obligations.arrive(cause) {
        let binding = Box::new(BoundNorm { norm, bound, cause });
        pending.then(match town.model[norm].timing {
            Timing::After => Operation::Owe(binding),
            Timing::Before | Timing::Instead | Timing::Never => Operation::Breach(binding),
        });
    }
}

pub fn owe(town: &mut Town, BoundNorm { norm, bound, cause }: BoundNorm) {
    let Some(agent) = bound[0].entity() else { return };
    let (deadline, keeps) =
        (town.now + town.model[norm].within, town.present().truth().keeps(agent, norm));
    let Some(mind) = town.minds.get_mut(agent) else { return };
    mind.obligations.owe(Debt { norm, bound, deadline, cause });
    // A partner in someone else's step has made no plan that allows for it.
    let mut plans = mind.agenda.entries().iter().flat_map(|entry| &entry.execution);
    let is_foreseen = plans.any(|plan| plan.will_keep(norm) || plan.means_to_break(norm));
    if keeps && !is_foreseen {
        let args = Values::from_slice(&[agent.into()]);
        mind.agenda.ask(town.model.core.keep_custom, args, Some(cause), None, town.now);
        town.wake(agent);
    }
    town.schedule.set_timer(deadline, Timer::Obligation(agent));
}

pub fn breach(town: &mut Town, BoundNorm { norm, bound, cause }: BoundNorm, pending: &mut Pending) {
    let cause = town.record(RecordKind::Breach(norm), &bound, [cause]);
    let (model, name) = (town.model.clone(), DeedName::Breach(norm));
    let is_deed = !model[norm].remembrance.is_empty() || is_awaited(town, Stir::Doing, name);
    let deed = is_deed.then(|| Arc::new(draft_deed(town.present(), name, &bound, cause)));
    deed.iter().for_each(|deed| town.chronicle.set_deed(deed));
    let is_secret = |upon: &Upon| model[upon.action].remembrance.is_secret;
    if model[norm].remembrance.is_secret
        || (model[norm].is_judged_later && model[norm].triggers.iter().all(is_secret))
    {
        return deed.iter().for_each(|deed| remember(town, deed, &[], pending));
    }
    bound[0].entity().into_iter().for_each(|offender| town.world.index_crowd_around(offender));
    // Seen as any plain deed of the offender is, and known to those whom it concerns if they are there.
    let Some(exposure) = Exposure::of(town.present(), town.model.core.go, &bound) else { return };
    let place = exposure.place;
    let nearest_only =
        place.is_some_and(|place| town.crowds_judged.is_recent(norm, place, town.now));
    let judges = judges(&exposure, norm, nearest_only);
    if let Some(place) = place.filter(|_| judges.is_crowd && !nearest_only) {
        town.crowds_judged.note(norm, place, town.now);
    }
    let is_bounded = judges.is_crowd && nearest_only;
    town.trace(|tracer| tracer.note_judges(norm, &bound, &judges.agents, is_bounded, cause));
    deed.iter().for_each(|deed| remember(town, deed, &judges.agents, pending));
    for witness in judges.agents {
        let breach = Box::new(BoundNorm { norm, bound: bound.clone(), cause });
        pending.then(Operation::Offend { witness, breach });
    }
}

pub fn offend(town: &mut Town, witness: EntityId, breach: BoundNorm, pending: &mut Pending) {
    let BoundNorm { norm, bound, cause } = breach;
    if !town.present().truth().keeps(witness, norm) || town.is_played(witness) {
        return;
    }
    let args: Values = bound.iter().copied().chain([witness.into()]).collect();
    let (offender, kind) = (bound[0].entity(), RecordKind::Offended(norm));
    let offended = town.recorder().record(Some(witness), offender, kind, &args, [cause]);
    if let Some(updates) = resolve(town, |model| &model[norm].effects, &args)
        && super::creations::admit(town, |model| &model[norm].effects, &[], &updates)
    {
        let dice = town.view().dice(Some(witness), "create");
        apply(town, &updates, dice, Some(witness), offended, pending);
    }
}
