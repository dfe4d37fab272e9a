//! Which beliefs a condition rests on. It looks with an outlook of its own, so nobody learns by it.

use super::{Condition, Ground};
use crate::logic::{Bindings, Evaluator, Fact, GO_ON, STOP, Unbound};
use crate::model::*;
use crate::sim::Town;
use crate::sim::digest::for_some_things;
use crate::sim::mind::Mind;

/// How many choices of things are followed up, and how many are looked at to find them.
const CHOICES: usize = 3;
const LOOKS: usize = 4_096;

fn add_facts(views: [Evaluator; 2], expr: &Expr, bindings: &mut Bindings, facts: &mut Vec<Fact>) {
    let (beliefs, holder) = (views[0], views[0].model.core.holder);
    if let Op::Gather(_, binder) = &expr.op {
        // It is explained by one thing that it is believed to hold for, or else really holds for.
        let example = views.iter().find_map(|view| {
            let mut found = None;
            let _ = view.each_satisfying(
                binder,
                &expr.args[0],
                &mut bindings.clone(),
                &mut |_, own| {
                    found = Some(own.clone());
                    STOP
                },
            );
            found
        });
        return example
            .into_iter()
            .for_each(|mut own| add_facts(views, &expr.args[0], &mut own, facts));
    }
    let decisive =
        (expr.op == Op::Any).then(|| expr.args.iter().find(|own| beliefs.holds(own, bindings)));
    let args = decisive.flatten().map_or(&expr.args[..], std::slice::from_ref);
    args.iter().for_each(|own| add_facts(views, own, bindings, facts));
    let mut things = || -> Option<Vec<EntityId>> {
        expr.args
            .iter()
            .map(|own| beliefs.entity(own, bindings).filter(|own| !own.is_imagined()))
            .collect()
    };
    let has = |thing: &EntityId, attribute: AttributeId| {
        beliefs.model.is_a(thing.kind(), beliefs.model[attribute].owner)
    };
    let found: Vec<Fact> = match expr.op {
        Op::Attribute(id) => things()
            .into_iter()
            .flatten()
            .filter(|own| has(own, id))
            .map(|own| Fact::Attribute(own, id))
            .collect(),
        Op::At | Op::PlaceOf => {
            let movable =
                things().into_iter().flatten().filter(|own| !beliefs.model.is_fixed(own.kind()));
            movable.map(|own| Fact::Attribute(own, holder)).collect()
        }
        Op::Related(id) => things()
            .map(|own| Fact::Related(id, own.into_iter().map(Value::from).collect()))
            .into_iter()
            .collect(),
        Op::Affords(id) => {
            things().into_iter().flatten().map(|own| Fact::Offers(own, id)).collect()
        }
        _ => Vec::new(),
    };
    for fact in found {
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }
}

/// Of an `or` that holds, the first part that does, and of an `and` that fails, the first that fails.
fn crux(beliefs: Evaluator, expr: &Expr, bindings: &mut Bindings) -> Expr {
    if !matches!(expr.op, Op::Any | Op::All) {
        return expr.clone();
    }
    match expr.args.iter().find(|own| beliefs.holds(own, bindings) == (expr.op == Op::Any)) {
        Some(decisive) => crux(beliefs, decisive, bindings),
        None => expr.with_args(expr.args.iter().map(|own| crux(beliefs, own, bindings)).collect()),
    }
}

impl Town {
    pub(super) fn grounds(&self, mind: &Mind, expr: &Expr, bindings: &Bindings) -> Vec<Ground> {
        let (outlook, mut facts) = (self.outlook(mind), Vec::new());
        add_facts(
            [outlook.evaluator(), self.world.evaluator(self.now)],
            expr,
            &mut bindings.clone(),
            &mut facts,
        );
        let ground = |fact: Fact| Ground {
            known: outlook.knowledge(&fact),
            truth: fact.read(&self.world, self.now),
            since: self.trace.as_ref().and_then(|own| own.changes.get(&fact)).copied(),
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
        let crux = crux(self.outlook(mind).evaluator(), &expr, &mut bindings.clone());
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
    pub(super) fn blocks(&self, mind: &Mind, goal: &Goal) -> Vec<Condition> {
        let (outlook, parameters) = (self.outlook(mind), &goal.signature.parameters);
        let parts: Vec<&Expr> = goal.when.iter().flat_map(|own| own.conjuncts()).collect();
        let any =
            |own: &Parameter| Value::from(EntityId::new(own.kind, u32::MAX, EntityId::IMAGINED));
        let blank: Bindings =
            std::iter::once(mind.agent.into()).chain(parameters[1..].iter().map(any)).collect();
        let choices = |view: Evaluator, parts: &[&Expr]| {
            let is_named =
                |own: &(usize, &Parameter)| parts.iter().any(|part| part.mentions(own.0));
            let open: Vec<Unbound> = parameters
                .iter()
                .enumerate()
                .skip(1)
                .filter(is_named)
                .map(|own| (own.0, own.1.kind))
                .collect();
            let mut found = Vec::new();
            let _ = view.each_match(parts, &open, &mut blank.clone(), &mut { LOOKS }, &mut |own| {
                found.push(own.clone());
                if found.len() < CHOICES { GO_ON } else { STOP }
            });
            found
        };
        let Some(index) =
            (0..parts.len()).find(|&own| choices(outlook.evaluator(), &parts[..=own]).is_empty())
        else {
            return Vec::new();
        };
        // If it does hold for some things, those are the ones of which the agent is ignorant.
        let real = Some(choices(self.world.evaluator(self.now), &parts[..=index]))
            .filter(|own| !own.is_empty());
        let choices = real.unwrap_or_else(|| {
            // Whoever happens to be about is no more to the point than anyone else.
            let is_someone = |own: &Value| {
                own.entity().is_some_and(|own| !own.is_imagined() && self.model.is_agent(own))
            };
            let mut own = choices(outlook.evaluator(), &parts[..index]);
            own.retain(|own| !own[1..parameters.len()].iter().any(is_someone));
            own
        });
        if !choices.is_empty() {
            return choices
                .into_iter()
                .filter_map(|own| self.condition(mind, goal, index, own))
                .collect();
        }
        let open = parts[..=index].iter().filter(|own| own.free > 1).map(|&own| own.clone());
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
