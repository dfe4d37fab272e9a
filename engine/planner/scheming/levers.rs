//! The things that a lever could be taken with, and the schemer's way to taking it.

use super::Meter;
use super::blockers::{Blocker, first_refusal, unmet_needs};
use super::outlook::Outlook;
use crate::logic::{Bindings, GO_ON, Unbound};
use crate::model::*;
use crate::planner::dependency::reads_whereabouts;
use crate::planner::{Aim, Plan, Situation};

/// For each lever and person, the choices of things that are tried, and the looks spent on finding them.
const MOST_CHOICES: usize = 24;
const MOST_LOOKS: usize = 2_000;
pub const LOOKS_PER_NODE: usize = 8;

/// The parameter for the person whom an action is aimed at, if it has one.
fn target_of(model: &Model, id: ActionId) -> Option<Slot> {
    let Action { tells, roles, signature, .. } = &model[id];
    let listeners = tells.iter().filter_map(|telling| telling.listener.as_ref()?.slot());
    let is_agent = |&slot: &Slot| model.is_a(signature.parameters[slot].kind, model.core.agent);
    let agents = (0..signature.parameters.len()).filter(is_agent);
    listeners.chain(roles.iter().map(|role| role.slot)).chain(agents).find(|&slot| slot != 0)
}

/// The arguments that are worth trying, and whether there were more.
pub fn choices(
    situation: Situation,
    outlook: &Outlook,
    id: ActionId,
    meter: &Meter,
) -> (Vec<Values>, bool) {
    let Situation { model, agent, catalog, .. } = situation;
    let (parameters, target) = (&model[id].signature.parameters, target_of(model, id));
    let conditions = model[id].needs.iter().map(|need| &need.condition);
    let is_settled = |condition: &&Expr| {
        !reads_whereabouts(model, condition) && !catalog.can_achieve(model, condition, true)
    };
    let settled: Vec<&Expr> = conditions.filter(is_settled).collect();
    let slots = (1..parameters.len()).filter(|&slot| Some(slot) != target);
    let open: Vec<Unbound> = slots.map(|slot| (slot, parameters[slot].kind)).collect();
    let people: Vec<Option<(Slot, EntityId)>> = match target {
        Some(slot) => {
            let fits = |person: &&EntityId| model.is_a(person.kind(), parameters[slot].kind);
            outlook.people.iter().filter(fits).map(|&person| Some((slot, person))).collect()
        }
        None => vec![None],
    };
    let beliefs = situation.evaluator_over(situation.beliefs);
    let (mut all, mut has_more) = (Vec::new(), false);
    for person in people {
        let mut bindings: Bindings = smallvec::smallvec![Value::NOTHING; parameters.len()];
        bindings[0] = agent.into();
        person.into_iter().for_each(|(slot, person)| bindings[slot] = person.into());
        let (mut found, mut looks) = (Vec::new(), MOST_LOOKS);
        let flow =
            beliefs.each_match(&settled, &open, &mut bindings, &mut looks, &mut |bindings| {
                found.push(Values::from_slice(&bindings[..parameters.len()]));
                GO_ON
            });
        meter.spend(1 + (MOST_LOOKS - looks) / LOOKS_PER_NODE);
        has_more |= flow.is_break() || found.len() > MOST_CHOICES;
        found.sort_by_cached_key(|args| {
            let chosen = open.iter().filter_map(|&(slot, _)| args[slot].entity());
            let strange = chosen.clone().filter(|thing| !outlook.things.contains(thing)).count();
            let amounts: i64 = chosen.filter_map(|thing| model.amount(thing)).sum();
            (strange, amounts, beliefs.tie_break_rule(agent, "", args))
        });
        all.extend(found.into_iter().take(MOST_CHOICES));
    }
    (all, has_more)
}

/// With no action, the way to being at the second of `args`. The steps are no goal's own.
pub fn way_to(
    situation: Situation,
    action: Option<ActionId>,
    args: &[Value],
    meter: &Meter,
) -> Result<Plan, Vec<Blocker>> {
    let model = situation.model;
    let Signature { parameters, span, .. } =
        &model[action.unwrap_or(model.core.approach)].signature;
    let variables = parameters.iter().enumerate();
    let things: Vec<Expr> =
        variables.map(|(slot, it)| Expr::variable(slot, Type::Thing(it.kind))).collect();
    let (steps, wants) = match action {
        Some(action) => (vec![Call::new(Task::Action(action), things)], Vec::new()),
        None => (Vec::new(), vec![Need::new(Expr::test(Op::At, things), *span)]),
    };
    let aim = Aim { variables: parameters, given: args, steps: &steps, wants: &wants };
    let plan = meter.plan(situation, aim).map_err(|failure| unmet_needs(model, &failure))?;
    match first_refusal(situation, &plan.steps) {
        Some((_, refusal)) => Err(vec![refusal]),
        None if plan.steps.is_empty() => Err(Vec::new()),
        None => Ok(plan),
    }
}
