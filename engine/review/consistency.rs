//! Rules that are at odds with themselves or with each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::possibility::required_range;
use super::{Findings, Subject};
use crate::base::{Code, Span};
use crate::model::*;

pub(super) fn check(subject: &Subject, findings: &mut Findings) {
    let model = subject.model;
    for action in &model.actions {
        conditions(
            model,
            action.needs.iter().map(|need| (&need.condition, need.span)),
            "needs",
            findings,
        );
        effects(&action.effects, findings);
        rival_effects(action, findings);
    }
    for method in model.events.iter().flat_map(|event| &event.methods) {
        conditions(
            model,
            method.needs.iter().map(|need| (&need.condition, need.span)),
            "needs",
            findings,
        );
    }
    for goal in &model.goals {
        conditions(
            model,
            goal.wants.iter().map(|want| (&want.condition, want.span)),
            "wants",
            findings,
        );
        let when =
            goal.when.iter().flat_map(|when| when.conjuncts()).zip(goal.when_spans.iter().copied());
        conditions(model, when, "conditions", findings);
        secret_wants(model, goal, findings);
    }
    endless_events(model, findings);
    unremembered_tags(model, findings);
    norms(subject, findings);
}

/// A goal wants what another feels in secret, so its agent would never see that it had succeeded.
fn secret_wants(model: &Model, goal: &Goal, findings: &mut Findings) {
    let is_anothers = &mut |part: &Expr| {
        let Op::Tie(id, _) = part.op else { return false };
        model[id].is_secret && !model[id].mutual && part.args[0].slot() != Some(0)
    };
    for want in goal.wants.iter().filter(|want| want.condition.contains(is_anothers)) {
        findings.add(
            Code::UnachievableGoal,
            want.span,
            format!("`{}` wants a tie that its agent cannot know", goal.signature.name),
            "only its holder knows a `secret` tie; write `wants done` with an action that moves it",
        );
    }
}

/// Rules wait to learn of a tag, and a deed that counts as it leaves no memory.
fn unremembered_tags(model: &Model, findings: &mut Findings) {
    let of_goals = model.goals.iter().flat_map(|goal| &goal.upon_stirs);
    let stirs = model.actions.iter().flat_map(|action| &action.upon_stirs).chain(of_goals);
    let learnt = stirs.filter(|upon| !matches!(upon.stir, Stir::Doing | Stir::Refusal));
    let mut awaited: FxHashSet<DeedName> = learnt.map(|upon| upon.deed).collect();
    for (_, expr) in model.rule_parts().flat_map(|(_, parts)| parts.expressions) {
        expr.visit(&mut |part| {
            if let Op::Remembers(recall) = part.op {
                awaited.insert(recall.deed);
            }
        });
    }
    let of_norms = model.norms.iter().map(|norm| (&norm.signature, &norm.remembrance));
    let deeds = model.actions.iter().map(|action| (&action.signature, &action.remembrance));
    for (Signature { name, span, .. }, remembrance) in deeds.chain(of_norms) {
        let mut tags = remembrance.tags.iter().map(|tagging| tagging.tag);
        if remembrance.weight.is_none()
            && let Some(tag) = tags.find(|&tag| awaited.contains(&DeedName::Tag(tag)))
        {
            findings.add(
                Code::NeverRuns,
                *span,
                format!("nobody will learn of `{name}`, though it counts as `{}`", model[tag].name),
                "give it a line such as `memorable 50`",
            );
        }
    }
}

fn conditions<'m>(
    model: &Model,
    all: impl Iterator<Item = (&'m Expr, Span)>,
    what: &str,
    findings: &mut Findings,
) {
    let mut earlier: Vec<&Expr> = Vec::new();
    for (condition, span) in all {
        let ((atom, wanted), demanded) = (condition.literal(), required_range(condition));
        let excludes = |other: &&Expr| {
            other.literal() == (atom, !wanted)
                || demanded
                    .zip(required_range(other))
                    .is_some_and(|(a, b)| a.0 == b.0 && a.1[0].max(b.1[0]) > a.1[1].min(b.1[1]))
        };
        if earlier.iter().any(excludes) {
            findings.add(
                Code::Contradiction,
                span,
                format!("these {what} can never hold together"),
                "this rules out an earlier one; for a choice, write `one of { ... }`",
            );
        } else if let Some((&Expr { op: Op::Attribute(id), ty, .. }, [low, high])) = demanded
            && ty.is_quantity()
            && (high < model[id].least.0 || low > model[id].greatest.0)
        {
            findings.add(
                Code::Contradiction,
                span,
                "this can never hold",
                format!("`{}` stays within {}", model[id].name, model[id].range()),
            );
        }
        earlier.push(condition);
    }
}

fn effects(effects: &[Effect], findings: &mut Findings) {
    let certain: Vec<&Effect> = effects.iter().filter(|effect| effect.is_certain()).collect();
    for (index, effect) in certain.iter().enumerate() {
        let undoes = |other: &&Effect| match (&effect.change, &other.change) {
            (
                Change::Set { subject, attribute, value },
                Change::Set { subject: same, attribute: id, value: other },
            ) => (subject, attribute) == (same, id) && value != other,
            (
                Change::Relate { relation, args, holds },
                Change::Relate { relation: id, args: same, holds: other },
            ) => (relation, args) == (id, same) && holds != other,
            (
                Change::Afford { subject, affordance, holds },
                Change::Afford { subject: same, affordance: id, holds: other },
            ) => (subject, affordance) == (same, id) && holds != other,
            (
                Change::Set { .. }
                | Change::Relate { .. }
                | Change::Tie { .. }
                | Change::Afford { .. }
                | Change::Add { .. }
                | Change::Create { .. }
                | Change::Remove(_),
                _,
            ) => false,
        };
        if certain[..index].iter().any(undoes) {
            findings.add(
                Code::Contradiction,
                effect.span,
                "this effect and an earlier one cancel out",
                "all effects take place together; keep one, or give each an `if`",
            );
        }
    }
}

/// One effect starts what another ends, if parameters that no need speaks of are the same thing.
fn rival_effects(action: &Action, findings: &mut Findings) {
    let tied = action.needs.iter().fold(1, |all, need| all | need.condition.free);
    let is_loose = |a: &Expr, b: &Expr| {
        a.ty == b.ty && [a, b].iter().all(|arg| arg.slot().is_some() && arg.free & tied == 0)
    };
    let certain = action.effects.iter().filter(|effect| effect.is_certain());
    for (index, effect) in certain.clone().enumerate() {
        let Change::Relate { relation, args, holds } = &effect.change else { continue };
        let is_rival = |other: &Effect| {
            matches!(&other.change, Change::Relate { relation: id, args: theirs, holds: also }
                if id == relation && also != holds && theirs != args
                    && args.iter().zip(theirs).all(|(a, b)| a == b || is_loose(a, b)))
        };
        if certain.clone().take(index).any(is_rival) {
            findings.add(
                Code::Contradiction,
                effect.span,
                "this effect and an earlier one may cancel out",
                "two parameters can be the same thing; add a need such as `a is not b`",
            );
        }
    }
}

/// An event ends if one of its methods has only steps that end.
fn endless_events(model: &Model, findings: &mut Findings) {
    let (mut waiting, mut users) = (Vec::new(), vec![Vec::new(); model.events.len()]);
    for (event, method) in model
        .events
        .iter()
        .enumerate()
        .flat_map(|(id, event)| event.methods.iter().map(move |method| (id, method)))
    {
        let inner = method.steps.iter().filter_map(|step| {
            if let Task::Event(id) = step.task { Some(id.index()) } else { None }
        });
        let count = inner.inspect(|&inner| users[inner].push(waiting.len())).count();
        waiting.push((event, count));
    }
    let (mut ends, mut ready): (_, Vec<usize>) = (
        vec![false; users.len()],
        waiting.iter().filter(|&&(_, unended)| unended == 0).map(|&(event, _)| event).collect(),
    );
    while let Some(event) = ready.pop() {
        for &method in users[event].iter().filter(|_| !ends[event]) {
            waiting[method].1 -= 1;
            ready.extend((waiting[method].1 == 0).then_some(waiting[method].0));
        }
        ends[event] = true;
    }
    for (event, _) in model.events.iter().zip(ends).filter(|(_, ends)| !ends) {
        let message = format!("`{}` can never finish", event.signature.name);
        findings.add(Code::EndlessEvent, event.signature.span, message, "every method leads to an event that leads back; add one that does not, if need be with `steps nothing`");
    }
}

/// One norm requires what another forbids, in all the cases in which it applies, among the same people.
fn norms(subject: &Subject, findings: &mut Findings) {
    let (model, mut bans) = (subject.model, FxHashMap::<ActionId, Vec<usize>>::default());
    for (index, norm) in
        model.norms.iter().enumerate().filter(|(_, norm)| norm.timing == Timing::Never)
    {
        norm.triggers
            .iter()
            .for_each(|trigger| bans.entry(trigger.action).or_default().push(index));
    }
    for (index, norm) in model.norms.iter().enumerate() {
        let Some([RequiredStep { action, call, .. }]) =
            norm.requires.stages.first().map(Vec::as_slice)
        else {
            continue;
        };
        let (action, args) = (*action, &call.args);
        for &other in bans.get(&action).into_iter().flatten() {
            let ban = &model.norms[other];
            let is_everyone = |norm: &Norm| {
                norm.keepers.conjuncts().is_empty() || norm.keepers.op == Op::Constant(Value::YES)
            };
            let has_keeper = subject.scene.as_ref().is_some_and(|scene| {
                let truth = scene.scenario.world.evaluator(scene.scenario.start);
                scene.scenario.world.entities(model.core.agent).any(|agent| {
                    [index, other].into_iter().all(|norm| truth.keeps(agent, NormId::new(norm)))
                })
            });
            let applies = ban.when.conjuncts().iter().all(|part| {
                part.op == Op::Constant(Value::YES)
                    || (part.free <= 1 && norm.when.conjuncts().contains(part))
            });
            let mut pairs = ban
                .triggers
                .iter()
                .filter(|trigger| trigger.action == action)
                .flat_map(|trigger| trigger.slots.iter().zip(args));
            let is_covered = pairs.all(|(slot, arg)| {
                slot.is_none_or(|slot| {
                    arg.ty
                        .kind()
                        .is_some_and(|kind| model.is_a(kind, ban.signature.parameters[slot].kind))
                })
            });
            if applies
                && is_covered
                && (ban.keepers == norm.keepers
                    || is_everyone(ban)
                    || is_everyone(norm)
                    || has_keeper)
            {
                let message = format!(
                    "`{}` requires `{}`, which `{}` forbids to the same people",
                    norm.signature.name, model[action].signature.name, ban.signature.name
                );
                findings.add(
                    Code::NormConflict,
                    norm.signature.span,
                    message,
                    "they will always break one; give one a `when`, or another `among`",
                );
            }
        }
    }
}
