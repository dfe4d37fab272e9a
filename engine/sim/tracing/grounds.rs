//! Finds the beliefs that a condition rests on. No agent learns anything from this.

use super::{Condition, Ground, Tracer};
use crate::logic::{Bindings, Evaluator, Fact, GO_ON, STOP, Unbound};
use crate::model::*;
use crate::sim::mind::{About, Mind, Origin};
use crate::sim::scenario::for_some_things;

/// How many choices of a goal's arguments are explained.
const MAX_CHOICES: usize = 3;
/// How many combinations of several things are tried in a search for examples.
const MAX_COMBINATIONS: usize = 100_000;

/// Up to `most` values of some variables that meet some conditions. `None` if it found none and gave
/// up, so that there is no saying whether there are any.
pub(super) fn examples(
    view: Evaluator,
    conditions: &[&Expr],
    (open, given): (&[Unbound], &[Value]),
    most: usize,
) -> Option<Vec<Bindings>> {
    // With the very greatest it would count as a search of the town's own, which may run away.
    let mut work = if open.len() > 1 { MAX_COMBINATIONS } else { usize::MAX - 1 };
    let mut found = Vec::new();
    let _ = view.each_match(conditions, open, &mut given.into(), &mut work, &mut |example| {
        found.push(example.clone());
        if found.len() < most { GO_ON } else { STOP }
    });
    (work > 0 || !found.is_empty()).then_some(found)
}

/// Collects the facts that `expr` reads. `views` are the agent's beliefs and the truth.
#[deny(clippy::wildcard_enum_match_arm)]
fn add_facts(views: [Evaluator; 2], expr: &Expr, bindings: &mut Bindings, facts: &mut Vec<Fact>) {
    let (beliefs, holder) = (views[0], views[0].model.core.holder);
    if let Op::Gather(_, binder) = &expr.op {
        // A quantifier is explained by one example: a believed one, or else a real one.
        let example = views.iter().find_map(|view| {
            let mut found = None;
            let _ = view.each_satisfying(
                binder,
                &expr.args[0],
                &mut bindings.clone(),
                &mut |_, bindings| {
                    found = Some(bindings.clone());
                    STOP
                },
            );
            found
        });
        return example
            .into_iter()
            .for_each(|mut example| add_facts(views, &expr.args[0], &mut example, facts));
    }
    let decisive =
        (expr.op == Op::Any).then(|| expr.args.iter().find(|arg| beliefs.holds(arg, bindings)));
    let args = decisive.flatten().map_or(&expr.args[..], std::slice::from_ref);
    args.iter().for_each(|arg| add_facts(views, arg, bindings, facts));
    let mut things = || -> Option<Vec<EntityId>> {
        expr.args
            .iter()
            .map(|arg| beliefs.entity(arg, bindings).filter(|thing| !thing.is_imagined()))
            .collect()
    };
    let has = |thing: &EntityId, attribute: AttributeId| {
        beliefs.model.is_a(thing.kind(), beliefs.model[attribute].owner)
    };
    let found: Vec<Fact> = match expr.op {
        Op::Attribute(id) => things()
            .into_iter()
            .flatten()
            .filter(|thing| has(thing, id))
            .map(|thing| Fact::Attribute(thing, id))
            .collect(),
        Op::At | Op::PlaceOf => {
            let movable = things()
                .into_iter()
                .flatten()
                .filter(|thing| !beliefs.model.is_fixed(thing.kind()));
            movable.map(|thing| Fact::Attribute(thing, holder)).collect()
        }
        Op::Related(id) => things()
            .map(|things| Fact::Related(id, things.into_iter().map(Value::from).collect()))
            .into_iter()
            .collect(),
        Op::Affords(id) => {
            things().into_iter().flatten().map(|thing| Fact::Offers(thing, id)).collect()
        }
        Op::Tie(..)
        | Op::Remembers(_)
        | Op::AmountOf
        | Op::AsAmount(_)
        | Op::Constant(_)
        | Op::Variable(_)
        | Op::Layer(_)
        | Op::Within(..)
        | Op::Readings(_)
        | Op::Clock
        | Op::Weekday
        | Op::Distance
        | Op::Arithmetic(..)
        | Op::Compare(_)
        | Op::Between
        | Op::IsKind(_)
        | Op::Sees
        | Op::Believes
        | Op::Not
        | Op::All
        | Op::Any
        | Op::If
        | Op::Gather(..) => Vec::new(),
    };
    for fact in found {
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }
}

/// The part that decides a condition: the first true part of an `or`, or false part of an `and`.
fn crux(beliefs: Evaluator, expr: &Expr, bindings: &mut Bindings) -> Expr {
    if !matches!(expr.op, Op::Any | Op::All) {
        return expr.clone();
    }
    match expr.args.iter().find(|arg| beliefs.holds(arg, bindings) == (expr.op == Op::Any)) {
        Some(decisive) => crux(beliefs, decisive, bindings),
        None => expr.with_args(expr.args.iter().map(|arg| crux(beliefs, arg, bindings)).collect()),
    }
}

impl Tracer<'_> {
    pub(super) fn grounds(&self, mind: &Mind, expr: &Expr, bindings: &Bindings) -> Vec<Ground> {
        let (beliefs, mut facts) = (self.view.present().beliefs(mind), Vec::new());
        add_facts(
            [beliefs.evaluator(), self.view.truth()],
            expr,
            &mut bindings.clone(),
            &mut facts,
        );
        let forgotten = |fact: &Fact| {
            let omission = self.trace.omissions.forgotten.get(&About::Fact(fact.clone()))?;
            (mind.agent == self.trace.agent && beliefs.knowledge(fact).origin == Origin::Expected)
                .then(|| omission.clone())
        };
        let ground = |fact: Fact| Ground {
            forgotten: forgotten(&fact),
            known: beliefs.knowledge(&fact),
            truth: fact.read(self.view.world, self.view.now),
            since: self.trace.changes.get(&fact).copied(),
            fact,
        };
        facts.into_iter().map(ground).collect()
    }

    fn condition(
        &self,
        mind: &Mind,
        goal: &Goal,
        index: usize,
        bindings: Bindings,
    ) -> Option<Condition> {
        let expr = goal.when.as_ref()?.conjuncts().get(index)?.clone();
        let crux =
            crux(self.view.present().beliefs(mind).evaluator(), &expr, &mut bindings.clone());
        Some(Condition {
            index,
            grounds: self.grounds(mind, &crux, &bindings),
            expr,
            crux,
            span: goal.when_spans[index],
            bindings,
        })
    }

    /// Each part of a `when` that holds.
    pub(super) fn motive(&self, mind: &Mind, goal: &Goal, args: &[Value]) -> Vec<Condition> {
        (0..)
            .map_while(|index| self.condition(mind, goal, index, Bindings::from_slice(args)))
            .collect()
    }

    /// The first part of a `when` that no choice of things gets past.
    pub(super) fn unmet_conditions(&self, mind: &Mind, goal: &Goal) -> Vec<Condition> {
        let (beliefs, parameters) = (self.view.present().beliefs(mind), &goal.signature.parameters);
        let parts: Vec<&Expr> = goal.when.iter().flat_map(|when| when.conjuncts()).collect();
        let any = |parameter: &Parameter| {
            Value::from(EntityId::new(parameter.kind, u32::MAX, EntityId::IMAGINED))
        };
        let blank: Bindings =
            std::iter::once(mind.agent.into()).chain(parameters[1..].iter().map(any)).collect();
        let choices = |view: Evaluator, parts: &[&Expr]| {
            let is_named =
                |&(slot, _): &(usize, &Parameter)| parts.iter().any(|part| part.mentions(slot));
            let open: Vec<Unbound> = parameters
                .iter()
                .enumerate()
                .skip(1)
                .filter(is_named)
                .map(|(slot, parameter)| (slot, parameter.kind))
                .collect();
            examples(view, parts, (&open, &blank), MAX_CHOICES)
        };
        let Some(index) = (0..parts.len()).find(|&last| {
            choices(beliefs.evaluator(), &parts[..=last]).is_some_and(|all| all.is_empty())
        }) else {
            return Vec::new();
        };
        // That the hour is wrong says little, if the goal would not arise at the right one either.
        let is_lasting = |&later: &usize| {
            let quiet = Evaluator { faults: None, ..beliefs.evaluator() };
            let part = parts[later];
            !part.timed && part.free >> 1 == 0 && !quiet.holds(part, &mut blank.clone())
        };
        if let Some(lasting) = (index..parts.len()).find(is_lasting).filter(|_| parts[index].timed)
        {
            return self.condition(mind, goal, lasting, blank).into_iter().collect();
        }
        // If it really holds for some things, the agent does not know that, so those are explained.
        let real = choices(self.view.truth(), &parts[..=index]).filter(|found| !found.is_empty());
        let choices = real.unwrap_or_else(|| {
            // Naming an agent who merely happens to be nearby would explain nothing.
            let is_someone = |value: &Value| {
                value
                    .entity()
                    .is_some_and(|thing| !thing.is_imagined() && self.view.model.is_agent(thing))
            };
            let mut believed = choices(beliefs.evaluator(), &parts[..index]).unwrap_or_default();
            believed.retain(|choice| !choice[1..parameters.len()].iter().any(is_someone));
            believed
        });
        if !choices.is_empty() {
            return choices
                .into_iter()
                .filter_map(|choice| self.condition(mind, goal, index, choice))
                .collect();
        }
        let open = parts[..=index].iter().filter(|part| part.free > 1).map(|&part| part.clone());
        let expr = for_some_things(goal, Expr::all(open));
        let expr = if parts[index].free > 1 { expr } else { parts[index].clone() };
        vec![Condition {
            index,
            grounds: self.grounds(mind, &expr, &blank),
            crux: expr.clone(),
            expr,
            span: goal.when_spans[index],
            bindings: blank.clone(),
        }]
    }
}
