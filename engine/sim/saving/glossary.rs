//! Names and hashes of what a run was made from, with which edited files are later compared.
//!
//! Saves hold these hashes, so the way in which each is worked out must not change.

use super::Capture;
use crate::base::{Span, stable_hash, stable_mix};
use crate::model::*;
use crate::save::{self, ValueType};

pub fn value_type(ty: Type) -> ValueType {
    match ty {
        Type::Number => ValueType::Number,
        Type::Duration => ValueType::Duration,
        Type::Distance => ValueType::Distance,
        Type::Clock => ValueType::Clock,
        Type::Truth => ValueType::Truth,
        Type::Choice(_) | Type::Word(_) => ValueType::Word,
        Type::Thing(_) | Type::Nothing => ValueType::Thing,
    }
}

/// A hash of the names and numbers in an expression.
fn fingerprint(model: &Model, expr: &Expr) -> u64 {
    let head = match expr.op {
        Op::Constant(value) if value_type(expr.ty) == ValueType::Word => {
            value.word().map_or(0, |word| stable_hash(&model[word]))
        }
        Op::Constant(value) => value.0 as u64,
        Op::Attribute(id) | Op::Layer(id) => stable_hash(&model[id].name),
        Op::Within(_, word) => stable_hash(&model[word]),
        Op::IsKind(kind) => stable_hash(&model[kind].name),
        Op::Arithmetic(operator, _) => operator as u64,
        Op::Compare(comparison) => comparison as u64,
        Op::Variable(_) | Op::Readings(_) | Op::PlaceOf | Op::Clock | Op::Weekday => 0,
        Op::Distance | Op::Between | Op::At | Op::Sees | Op::Believes | Op::Affords(_) => 0,
        Op::Tie(..) | Op::Remembers(_) | Op::AmountOf | Op::AsAmount(_) => 0,
        Op::Related(_) | Op::Not | Op::All | Op::Any | Op::If | Op::Gather(..) => 0,
    };
    stable_mix(expr.args.iter().map(|arg| fingerprint(model, arg)).chain([head]))
}

fn describe_kind(model: &Model, kind: &Kind) -> save::Kind {
    let start = |Start { attribute, value: Spread { low, high } }: &Start| {
        let fixed =
            if let (Op::Constant(value), None) = (&low.op, high) { Some(*value) } else { None };
        let ends = high.iter().chain([low]).map(|end| fingerprint(model, end));
        (*attribute, stable_mix(ends), fixed).capture()
    };
    save::Kind {
        name: kind.name.clone(),
        end: kind.end.capture(),
        attributes: kind.attributes.capture(),
        starts: kind.starts.iter().map(start).collect(),
    }
}

pub(super) fn describe_rule(
    signature: &Signature,
    shape: impl IntoIterator<Item = u64>,
) -> save::Rule {
    let shape = stable_mix(shape.into_iter().chain([signature.parameters.len() as u64]));
    save::Rule { name: signature.name.clone(), shape }
}

fn shape_of_steps(model: &Model, calls: &[Call], variables: &[Parameter]) -> u64 {
    let shape_of_arg = |arg: &Expr| arg.slot().map_or(fingerprint(model, arg), |slot| slot as u64);
    let shape_of_call = |call: &Call| {
        let name = stable_hash(&model.signature(call.task).name);
        stable_mix(call.args.iter().map(shape_of_arg).chain([name]))
    };
    stable_mix(calls.iter().map(shape_of_call).chain([variables.len() as u64]))
}

fn describe_action(action: &Action) -> save::Rule {
    let travel =
        action.travel.as_ref().map_or(0, |travel| 1 + u64::from(matches!(travel, Travel::To(_))));
    let roles = action.roles.iter().map(|role| role.slot as u64);
    describe_rule(
        &action.signature,
        roles.chain([travel, action.crosses.into(), action.occasion.is_some().into()]),
    )
}

fn complaints(model: &Model) -> Vec<(String, save::Span)> {
    let mut all = Vec::new();
    let mut add = |keyword: &str, rule: &Signature, spans: &mut dyn Iterator<Item = Span>| {
        for (index, span) in std::iter::once(rule.span).chain(spans).enumerate() {
            all.push((format!("{keyword} {} {index}", rule.name), span.capture()));
        }
    };
    let span = |need: &Need| need.span;
    for action in &model.actions {
        let needs = action.needs.iter().chain(&action.terms.consent);
        add("action", &action.signature, &mut needs.map(span));
    }
    for event in &model.events {
        let needs = event.methods.iter().flat_map(|method| &method.needs);
        add("event", &event.signature, &mut needs.map(span));
    }
    for goal in &model.goals {
        add("goal", &goal.signature, &mut goal.wants.iter().map(span));
    }
    for norm in &model.norms {
        add("norm", &norm.signature, &mut [norm.span].into_iter());
    }
    all
}

pub fn methods(model: &Model, event: &Event) -> Vec<save::Rule> {
    let describe = |method: &Method| save::Rule {
        name: method.name.clone(),
        shape: shape_of_steps(model, &method.steps, &method.variables),
    };
    event.methods.iter().map(describe).collect()
}

pub fn glossary(model: &Model) -> save::Glossary {
    let describe_event = |event: &Event| {
        describe_rule(&event.signature, methods(model, event).iter().map(|method| method.shape))
    };
    let describe_goal = |goal: &Goal| {
        let steps = shape_of_steps(model, &goal.steps, &goal.variables);
        describe_rule(&goal.signature, [steps, goal.given().len() as u64])
    };
    let describe_norm = |norm: &Norm| {
        describe_rule(&norm.signature, [norm.timing as u64, (!norm.requires.is_empty()).into()])
    };
    let (attributes, relations) = (model.attributes.iter(), model.relations.iter());
    save::Glossary {
        kinds: model.kinds.iter().map(|kind| describe_kind(model, kind)).collect(),
        attributes: attributes
            .map(|attribute| (attribute.name.clone(), value_type(attribute.ty)))
            .collect(),
        affordances: model.affordances.clone(),
        words: model.words.clone(),
        parts: model.parts.clone(),
        relations: relations
            .map(|relation| describe_rule(&relation.signature, relation.tie.map(|_| 1)))
            .collect(),
        actions: model.actions.iter().map(describe_action).collect(),
        events: model.events.iter().map(describe_event).collect(),
        goals: model.goals.iter().map(describe_goal).collect(),
        norms: model.norms.iter().map(describe_norm).collect(),
        declarations: model.fingerprints.clone(),
        complaints: complaints(model),
    }
}
