//! When one shared action does for two who each wanted it.

use std::mem::discriminant;

use super::View;
use super::remainder::as_arguments;
use super::wanted_choices::{is_made, next_call, wanted_choice};
use crate::model::*;
use crate::planner::Step;
use crate::sim::mind::Entry;
use crate::sim::parts::Talk;

/// The step of an entry that a shared action has done for, if any: its next, or with no plan yet,
/// the only one that its goal lists. `talk` is how it went, if it was a conversation.
pub fn step_served(
    view: &View,
    entry: &Entry,
    (action, taken): (ActionId, &[Value]),
    talk: Option<&Talk>,
) -> Option<Step> {
    let (model, truth) = (view.model, view.truth());
    if next_call(model, entry).is_some_and(|call| call.choice.is_some()) {
        let talk = talk.filter(|talk| talk.action == action)?;
        let wanted = wanted_choice(view, entry, talk)?;
        return is_made(view, talk, wanted).then(|| Step::alone(action, taken.into()));
    }
    let step = match entry.has_begun() {
        true => entry.next_step()?.clone(),
        false => {
            let goal = &model[entry.goal()?];
            let [only] = &goal.steps[..] else { return None };
            if only.task != Task::Action(action) || goal.variables.len() > entry.args.len() {
                return None;
            }
            Step::alone(action, truth.values(&only.args, &mut entry.args[..].into()))
        }
    };
    let needs = model[action].needs.iter().map(|need| &need.condition);
    let mut of_place = needs.filter(|need| need.op == Op::At);
    let is_served = step.action() == Some(action)
        && step.custom.is_none()
        && serves_as(model, action, taken, &step.args)
        && of_place.all(|need| truth.holds(need, &mut step.bindings()));
    is_served.then_some(step)
}

/// Whether taking a shared action with the arguments `taken` does all that taking it with `wanted`
/// would. It must be between the same people. If they have changed roles, that must make no
/// difference to what comes of it.
pub fn serves_as(model: &Model, id: ActionId, taken: &[Value], wanted: &[Value]) -> bool {
    let action = &model[id];
    let creates = |effect: &Effect| matches!(effect.change, Change::Create { .. });
    if action.roles.len() < 2 || action.effects.iter().any(creates) {
        return false;
    }
    if taken == wanted {
        return true;
    }
    let is_role = |slot: Slot| action.roles.iter().any(|role| role.slot == slot);
    let variables = as_arguments(&action.signature.parameters);
    let counterpart = |slot: Slot| match is_role(slot) {
        true => (0..taken.len()).find(|&other| is_role(other) && taken[other] == wanted[slot]),
        false => (taken[slot] == wanted[slot]).then_some(slot),
    };
    let swapped = (0..wanted.len()).map(|slot| Some(variables[counterpart(slot)?].clone()));
    swapped.collect::<Option<Vec<Expr>>>().is_some_and(|swapped| {
        // A norm is about one party's doing, so each has to do it.
        model.lookup.norms[id.index()].is_empty() && is_the_same_with(model, action, &swapped)
    })
}

/// Whether all that comes of an action also comes of it with its variables swapped.
fn is_the_same_with(model: &Model, action: &Action, swapped: &[Expr]) -> bool {
    // The kinds of the two variables may differ, though the things in them fit both.
    fn is_like(one: &Expr, other: &Expr) -> bool {
        one.op == other.op
            && one.args.len() == other.args.len()
            && one.args.iter().zip(&other.args).all(|(one, other)| is_like(one, other))
    }
    let mirrors = |one: &Expr, other: &Expr| {
        one.free >> swapped.len() == 0 && is_like(&one.substitute(swapped, swapped.len()), other)
    };
    let all_mirror = |ones: &[&Expr], others: &[&Expr]| {
        ones.len() == others.len()
            && ones.iter().zip(others).all(|(one, other)| mirrors(one, other))
    };
    let is_mirror_effect = |one: &Effect, other: &Effect| {
        let (ones, mut others) = (one.change.reads(), other.change.reads());
        let is_mutual =
            matches!(one.change, Change::Relate { relation, .. } if model[relation].mutual);
        changes_the_same(&one.change, &other.change)
            && all_mirror(&Vec::from_iter(&one.condition), &Vec::from_iter(&other.condition))
            && (all_mirror(&ones, &others)
                || is_mutual && {
                    others.reverse();
                    all_mirror(&ones, &others)
                })
    };
    let performer = Expr::variable(0, swapped[0].ty);
    let is_mirror_telling = |one: &Telling, other: &Telling| {
        let [teller, other_teller] =
            [one, other].map(|telling| telling.teller.as_ref().unwrap_or(&performer));
        matches!((&one.message, &other.message), (Message::News, Message::News))
            && mirrors(teller, other_teller)
            && all_mirror(&Vec::from_iter(&one.listener), &Vec::from_iter(&other.listener))
    };
    let Action { effects, tells, stops, throws, travel, .. } = action;
    (stops.is_empty() && throws.is_none() && travel.is_none())
        && effects.iter().all(|one| effects.iter().any(|other| is_mirror_effect(one, other)))
        && tells.iter().all(|one| tells.iter().any(|other| is_mirror_telling(one, other)))
}

/// Whether two changes are of the same attribute, relation or offer, and in the same direction.
fn changes_the_same(one: &Change, other: &Change) -> bool {
    let about = |change: &Change| match *change {
        Change::Set { attribute, .. } => (attribute.index(), true),
        Change::Add { attribute, rises, .. } => (attribute.index(), rises),
        Change::Relate { relation, holds, .. } => (relation.index(), holds),
        Change::Afford { affordance, holds, .. } => (affordance.index(), holds),
        Change::Create { kind, .. } => (kind.index(), true),
        Change::Tie { relation, operator, .. } => {
            (relation.index(), operator == Some(Operator::Subtract))
        }
        Change::Remove(_) => (0, false),
    };
    discriminant(one) == discriminant(other) && about(one) == about(other)
}
