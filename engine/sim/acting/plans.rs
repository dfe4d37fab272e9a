//! Checks plans against what an agent now believes, and has those that no longer stand mended.

use crate::base::Number;
use crate::model::*;
use crate::planner::Flaw;
use crate::sim::deliberation::{self, diagnose, is_needless, is_next_step_redundant};
use crate::sim::mind::{ActivityState, Entry, EntryId};
use crate::sim::outcomes::{Operation, TOLERANCE, advance, break_off, perform};
use crate::sim::town::Town;

/// What the agent now believes to be wrong with the rest of a plan.
pub fn recheck(town: &mut Town, id: EntryId) -> Option<Flaw> {
    let (flaw, glimpses) = town.deliberate(id.agent, |view, mind, scratch| {
        let entry = mind.agenda.entry(id)?;
        Some(deliberation::check(view, mind, (entry, entry.execution.as_ref()?), scratch))
    })?;
    let mut senses = town.senses();
    senses.learn(id.agent, &glimpses);
    senses.watch_plan(id, glimpses);
    flaw
}

/// Checks the plans that are in the middle of a step, after news.
pub fn validate(town: &mut Town, agent: EntityId) {
    // A chase is steered by what its chaser sees, and a partner leaves the checking to the asker.
    let is_checked = |entry: &Entry| {
        let is_chase = |state| matches!(state, ActivityState::Moving { chase: Some(_), .. });
        // No plan can be made with no speed, but it may come back.
        let is_halted = |state| matches!(state, ActivityState::Moving { speed: Number::ZERO, .. });
        entry.next_step().is_some()
            && entry
                .running()
                .is_some_and(|activity| !is_chase(activity.state) && !is_halted(activity.state))
            && !town.view().is_ending(entry.id)
    };
    for id in town.minds.select(agent, is_checked) {
        validate_entry(town, id);
    }
}

fn validate_entry(town: &mut Town, id: EntryId) {
    let Some((mind, entry)) = town.minds.with_entry(id) else { return };
    let Some(step) = entry.next_step() else { return };
    let is_errand = !step.is_substantial(&town.model);
    if is_errand && is_needless(&town.view(), mind, entry) {
        break_off(town, id, None);
        if let Some(execution) = town.minds.execution_mut(id) {
            execution.plan.steps.truncate(execution.next);
        }
    } else if let Some(flaw) = recheck(town, id).filter(|&flaw| !is_only_unseen(town, id, flaw)) {
        // An action that can still succeed is seen through, whatever is wrong further on.
        if flaw.step() == Some(0) || (is_errand && !use_stand_ins(town, id, flaw.step())) {
            repair(town, id, flaw);
        }
    }
}

/// Whether a running action only seems to lack a need, because it keeps its performer from seeing.
fn is_only_unseen(town: &Town, id: EntryId, flaw: Flaw) -> bool {
    let (Flaw::Need { step: 0, need }, Some(activity)) = (flaw, town.minds.running(id)) else {
        return false;
    };
    let action = &town.model[activity.action];
    let dulls_sight = action.dulling.as_ref().is_some_and(|dulling| dulling.sight.is_some());
    let mind = town.minds.get(id.agent).filter(|_| dulls_sight);
    mind.zip(action.needs.get(need)).is_some_and(|(mind, need)| {
        let beliefs = town.present().beliefs(mind).undulled();
        beliefs.evaluator().holds(&need.condition, &mut activity.args[..].into())
    })
}

/// Drops the next step if it only served a need that someone else has now met. True if it did.
pub fn skip_redundant_step(town: &mut Town, id: EntryId) -> bool {
    let Some((mind, entry)) = town.minds.with_entry(id) else { return false };
    let is_redundant = is_next_step_redundant(&town.view(), mind, entry);
    let Some(cause) = entry.cause.filter(|_| is_redundant) else { return false };
    perform(town, Operation::Withdraw(id));
    let has_step = town.minds.entry(id).and_then(Entry::next_step).is_some();
    advance(town, id, cause, &[]);
    has_step
}

/// Breaks off what an entry is doing, and has its plan made again from where the flaw is.
pub fn repair(town: &mut Town, id: EntryId, flaw: Flaw) {
    if is_only_whereabouts(town, id, flaw) {
        break_off(town, id, None);
        return remake(town, id);
    }
    if makes_up_for_drift(town, id, flaw) {
        return;
    }
    let Some((mind, execution)) = town.minds.get(id.agent).zip(town.minds.execution(id)) else {
        return;
    };
    let (mut failed, mut cause) = (None, None);
    if let Some(offset) = flaw.step() {
        let (why, learnt_in) = diagnose(&town.view(), mind, &execution.to_come()[offset], flaw);
        (failed, cause) = (Some((execution.next + offset, why)), learnt_in);
    }
    break_off(town, id, cause);
    perform(town, Operation::RepairOrShelve { entry: id, failed, cause });
}

/// Time stands still in a plan, so one that works against a drift falls short. If that is the flaw,
/// this plans again and gives true. It counts as bad luck only if no fewer steps are then needed.
fn makes_up_for_drift(town: &mut Town, id: EntryId, flaw: Flaw) -> bool {
    let (Flaw::Want(want), Some(entry)) = (flaw, town.minds.entry(id)) else { return false };
    let Some(old) = entry.execution.as_deref().filter(|old| old.next > 0) else { return false };
    let (steps, setbacks) = (old.plan.steps.len(), old.setbacks);
    if !entry.aim(&town.model, &old.given).wants[want].condition.timed || setbacks >= TOLERANCE {
        return false;
    }
    break_off(town, id, None);
    remake(town, id);
    if let Some(new) = town.minds.execution_mut(id) {
        new.setbacks = if new.plan.steps.len() < steps { 0 } else { setbacks + 1 };
    }
    true
}

/// Whether all that is wrong is a guess at where someone is, or that someone is seen to be walking on
/// before the action that needs them has begun. Neither is a setback.
fn is_only_whereabouts(town: &Town, id: EntryId, flaw: Flaw) -> bool {
    let Some(entry) = town.minds.entry(id).filter(|entry| !entry.is_chosen()) else { return false };
    let Some(execution) = &entry.execution else { return false };
    let is_guessing = entry.search.as_ref().is_some_and(|search| search.guess.is_some());
    let (need, args) = match flaw {
        Flaw::Need { step: 0, .. } if entry.running().is_some() => return false,
        Flaw::Need { step, need } => {
            let step = &execution.to_come()[step];
            (&step.work.needs(&town.model)[need], &step.args)
        }
        Flaw::Want(want) => {
            (&entry.aim(&town.model, &execution.given).wants[want], &execution.given)
        }
        Flaw::Step(_) => return is_guessing,
        Flaw::Effect(..) => return false,
    };
    let is_walking_on = |side: &Expr| {
        let other = town.present().truth().entity(side, &mut args[..].into());
        other
            .filter(|&other| other != id.agent && !other.is_imagined())
            .is_some_and(|other| town.is_walking(other) && town.present().sees(id.agent, other))
    };
    matches!(need.condition.op, Op::At | Op::Sees)
        && (is_guessing || need.condition.args.iter().any(is_walking_on))
}

/// Plans again for what is left, though nothing has gone wrong.
pub fn remake(town: &mut Town, id: EntryId) {
    let Some(execution) = town.minds.execution_mut(id) else { return };
    let setbacks = std::mem::take(&mut execution.setbacks);
    perform(town, Operation::RepairOrShelve { entry: id, failed: None, cause: None });
    if let Some(execution) = town.minds.execution_mut(id) {
        execution.setbacks = setbacks;
    }
}

/// Puts other things in the place of those that a step to come names, if they will do for the
/// whole plan. True if it did.
pub fn use_stand_ins(town: &mut Town, id: EntryId, offset: Option<usize>) -> bool {
    let found = offset.and_then(|offset| deliberation::stand_ins(&town.view(), id, offset));
    let Some(((old, new), execution)) = found.zip(town.minds.execution_mut(id)) else {
        return false;
    };
    let original = execution.plan.clone();
    for (old, new) in old.into_iter().zip(new) {
        execution.plan.substitute(execution.next, old, new);
    }
    let works = recheck(town, id).is_none();
    if let Some(execution) = town.minds.execution_mut(id).filter(|_| !works) {
        execution.plan = original;
    }
    works
}
