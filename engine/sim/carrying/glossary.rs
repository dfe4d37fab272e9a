//! What a snapshot's numbers stand for, so that it can be read without the model that it came from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::{Span, stable_hash, stable_mix};
use crate::model::*;

#[derive(Serialize, Deserialize)]
pub struct Glossary {
    pub kinds: Vec<KindTerm>,
    pub attributes: Vec<(String, Sort)>,
    pub affordances: Vec<String>,
    pub words: Vec<String>,
    pub parts: Vec<String>,
    pub relations: Vec<Term>,
    pub actions: Vec<Term>,
    pub events: Vec<Term>,
    pub goals: Vec<Term>,
    pub norms: Vec<Term>,
    pub gists: BTreeMap<String, u64>,
    /// Whatever an agent can give as its reason for being stuck, which it remembers by its place.
    pub complaints: Vec<(String, Span)>,
}

#[derive(Serialize, Deserialize)]
pub struct KindTerm {
    pub name: String,
    /// One past its last descendant.
    pub end: KindId,
    pub attributes: Vec<AttributeId>,
    /// For each starting value: a number that changes with its formula, and the value if it is fixed.
    pub starts: Vec<(AttributeId, u64, Option<Value>)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub name: String,
    /// It changes with whatever plans and running actions take for granted of the rule.
    pub shape: u64,
}

/// What a value means, as far as that does not depend on the model.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Sort {
    Number,
    Duration,
    Distance,
    Clock,
    Truth,
    Word,
    Thing,
}

impl Sort {
    pub fn of(ty: Type) -> Self {
        match ty {
            Type::Number => Sort::Number,
            Type::Duration => Sort::Duration,
            Type::Distance => Sort::Distance,
            Type::Clock => Sort::Clock,
            Type::Truth => Sort::Truth,
            Type::Choice(_) | Type::Word(_) => Sort::Word,
            Type::Thing(_) | Type::Nothing => Sort::Thing,
        }
    }
}

/// Of the names and numbers in it.
fn fingerprint(model: &Model, expr: &Expr) -> u64 {
    let own = match (&expr.op, Sort::of(expr.ty)) {
        (Op::Constant(value), Sort::Word) => value.word().map_or(0, |own| stable_hash(&model[own])),
        (Op::Constant(value), _) => value.0 as u64,
        (Op::Attribute(id) | Op::Layer(id), _) => stable_hash(&model[*id].name),
        (Op::Within(_, word), _) => stable_hash(&model[*word]),
        (Op::IsKind(kind), _) => stable_hash(&model[*kind].name),
        (Op::Arithmetic(operator, _), _) => *operator as u64,
        (Op::Compare(comparison), _) => *comparison as u64,
        _ => 0,
    };
    stable_mix(expr.args.iter().map(|arg| fingerprint(model, arg)).chain([own]))
}

fn kind_term(model: &Model, kind: &Kind) -> KindTerm {
    let start = |Start { attribute, value: Spread { low, high } }: &Start| {
        let fixed = if let (Op::Constant(own), None) = (&low.op, high) { Some(*own) } else { None };
        let ends = high.iter().chain([low]).map(|own| fingerprint(model, own));
        (*attribute, stable_mix(ends), fixed)
    };
    let (name, attributes) = (kind.name.clone(), kind.attributes.clone());
    KindTerm { name, end: kind.end, attributes, starts: kind.starts.iter().map(start).collect() }
}

fn term(signature: &Signature, shape: impl IntoIterator<Item = u64>) -> Term {
    let shape = stable_mix(shape.into_iter().chain([signature.parameters.len() as u64]));
    Term { name: signature.name.clone(), shape }
}

fn steps(model: &Model, calls: &[Call], variables: &[Parameter]) -> u64 {
    let call = |own: &Call| {
        let args =
            own.args.iter().map(|arg| arg.slot().map_or(fingerprint(model, arg), |own| own as u64));
        stable_mix(args.chain([stable_hash(&model.signature(own.task).name)]))
    };
    stable_mix(calls.iter().map(call).chain([variables.len() as u64]))
}

fn action_term(action: &Action) -> Term {
    let travel =
        action.travel.as_ref().map_or(0, |own| 1 + u64::from(matches!(own, Travel::To(_))));
    let roles = action.roles.iter().map(|role| role.slot as u64);
    term(
        &action.signature,
        roles.chain([travel, action.crosses.into(), action.occasion.is_some().into()]),
    )
}

fn complaints(model: &Model) -> Vec<(String, Span)> {
    let mut all = Vec::new();
    let mut add = |sort: &str, rule: &Signature, spans: &mut dyn Iterator<Item = Span>| {
        let spans = std::iter::once(rule.span).chain(spans).enumerate();
        all.extend(spans.map(|(index, span)| (format!("{sort} {} {index}", rule.name), span)));
    };
    let span = |need: &Need| need.span;
    for own in &model.actions {
        add("action", &own.signature, &mut own.needs.iter().chain(&own.terms.consent).map(span));
    }
    for own in &model.events {
        add("event", &own.signature, &mut own.methods.iter().flat_map(|own| &own.needs).map(span));
    }
    model.goals.iter().for_each(|own| add("goal", &own.signature, &mut own.wants.iter().map(span)));
    model.norms.iter().for_each(|own| add("norm", &own.signature, &mut [own.span].into_iter()));
    all
}

impl Glossary {
    pub fn new(model: &Model) -> Self {
        let event = |own: &Event| {
            term(
                &own.signature,
                own.methods.iter().map(|own| steps(model, &own.steps, &own.variables)),
            )
        };
        let goal = |own: &Goal| {
            term(
                &own.signature,
                [steps(model, &own.steps, &own.variables), own.given().len() as u64],
            )
        };
        let norm =
            |own: &Norm| term(&own.signature, [own.timing as u64, own.requires.is_some().into()]);
        Self {
            kinds: model.kinds.iter().map(|own| kind_term(model, own)).collect(),
            attributes: model
                .attributes
                .iter()
                .map(|own| (own.name.clone(), Sort::of(own.ty)))
                .collect(),
            affordances: model.affordances.clone(),
            words: model.words.clone(),
            parts: model.parts.clone(),
            relations: model.relations.iter().map(|own| term(&own.signature, [])).collect(),
            actions: model.actions.iter().map(action_term).collect(),
            events: model.events.iter().map(event).collect(),
            goals: model.goals.iter().map(goal).collect(),
            norms: model.norms.iter().map(norm).collect(),
            gists: model.fingerprints.clone(),
            complaints: complaints(model),
        }
    }

    /// Where in a kind's row the attribute of some name is, and its id.
    pub fn column(&self, kind: KindId, name: &str) -> Option<(usize, AttributeId)> {
        let is_it = |own: &(usize, AttributeId)| {
            self.attributes.get(own.1.index()).is_some_and(|own| own.0 == name)
        };
        self.kinds.get(kind.index())?.attributes.iter().copied().enumerate().find(is_it)
    }
}
