//! Who has a rule that a happening bears on. Such agents are on watch for it, and no crowd keeps
//! them from noticing it.

use super::rule_index::{Follower, is_memorable_attribute};
use crate::model::*;

#[derive(PartialEq)]
pub struct Concern {
    pub kind: KindId,
    /// On variable 0. Without it, the rule could not apply to an agent.
    pub condition: Expr,
}

pub fn concerns(model: &Model, action: &Action, followers: &[(Follower, Upon)]) -> Vec<Concern> {
    let of_goal = |goal: &Goal| {
        let parts = goal.when.iter().flat_map(Expr::conjuncts);
        let parts = parts.filter(|part| is_about_agent_alone(model, action, part));
        let condition = Expr::all(parts.chain(&goal.only_for).cloned());
        Concern { kind: goal.signature.parameters[0].kind, condition }
    };
    // A pattern that names its own agent is only for the happening's arguments.
    let open = followers.iter().filter(|(_, upon)| !upon.slots.contains(&Some(0)));
    let reactions = open.filter_map(|&(follower, _)| match follower {
        Follower::Goal(goal) => Some(of_goal(&model[goal])),
        Follower::Action(mishap) if model[mishap].is_mishap() => None,
        Follower::Action(reflex) => {
            let kind = model[reflex].signature.parameters[0].kind;
            Some(Concern { kind, condition: Expr::all([]) })
        }
    });
    let rests_on_it = |goal: &&Goal| {
        let mut conditions = goal.when.iter().chain(goal.wants.iter().map(|want| &want.condition));
        let mut is_shown =
            |part: &Expr| action.effects.iter().any(|effect| shows(model, &effect.change, part));
        conditions.any(|condition| condition.contains(&mut is_shown))
    };
    // Where someone is can be seen at any time, but a secret only as it comes about.
    let is_secret = |effect: &&Effect| match effect.change {
        Change::Relate { relation, .. } => model[relation].is_secret,
        Change::Set { .. } | Change::Add { .. } | Change::Afford { .. } => false,
        Change::Tie { .. } | Change::Create { .. } | Change::Remove(_) => false,
    };
    let performers = action.effects.iter().filter(is_secret).flat_map(|effect| {
        let rests_on_it = |need: &Need| {
            need.condition.contains(&mut |part| {
                shows(model, &effect.change, part)
                    && part.args.first().and_then(Expr::slot) != Some(0)
            })
        };
        let others = model.actions.iter().filter(|other| !other.is_mishap());
        let others = others.filter(move |other| other.needs.iter().any(rests_on_it));
        let kinds = others.filter_map(|other| Some(other.signature.parameters.first()?.kind));
        kinds.map(|kind| Concern { kind, condition: Expr::all([]) })
    });
    let of_goals = model.goals.iter().filter(rests_on_it).map(of_goal);
    let mut all = Vec::new();
    for concern in reactions.chain(of_goals).chain(performers) {
        if !all.contains(&concern) {
            all.push(concern);
        }
    }
    all
}

/// Whether a condition reads only steady attributes of variable 0 that an action leaves alone.
fn is_about_agent_alone(model: &Model, action: &Action, condition: &Expr) -> bool {
    let is_changed = |read: AttributeId| {
        action.effects.iter().any(|effect| match effect.change {
            Change::Set { attribute, .. } | Change::Add { attribute, .. } => attribute == read,
            Change::Tie { .. }
            | Change::Relate { .. }
            | Change::Afford { .. }
            | Change::Create { .. } => false,
            Change::Remove(_) => model[read].ty.kind().is_some(),
        })
    };
    let mut reads_more = |part: &Expr| match part.op.input() {
        OpInput::Attribute(read) => part.args[0].slot() != Some(0) || is_changed(read),
        input => input != OpInput::Nothing,
    };
    !condition.timed && condition.free <= 1 && !condition.contains(&mut reads_more)
}

/// Whether those who see a change would remember something that one part of a condition reads.
fn shows(model: &Model, change: &Change, part: &Expr) -> bool {
    match *change {
        Change::Set { ref subject, attribute, .. } | Change::Add { ref subject, attribute, .. } => {
            let Some(kind) = subject.ty.kind() else { return false };
            // An agent knows its own attributes, and where it is, without looking.
            let may_be_subject = |arg: &Expr| {
                arg.slot() != Some(0) && arg.ty.kind().is_some_and(|read| model.overlap(read, kind))
            };
            let is_read = part.op.input() == OpInput::Attribute(attribute)
                || (part.op.input() == OpInput::Positions && attribute == model.core.holder);
            is_read
                && part.args.iter().any(may_be_subject)
                && model
                    .family(kind)
                    .iter()
                    .any(|kind| is_memorable_attribute(model, kind, attribute))
        }
        Change::Relate { relation, .. } => {
            part.op == Op::Related(relation)
                && (model[relation].is_secret || model[relation].is_told)
        }
        Change::Tie { .. } | Change::Afford { .. } | Change::Create { .. } | Change::Remove(_) => {
            false
        }
    }
}
