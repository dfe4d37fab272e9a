//! Looks for a plan that breaks fewer norms, where a step is forbidden only at the point at which a
//! plan has it. The same steps may do in another order, or others may make the norm stop applying.

use super::customs::apply_norms;
use super::hypothesis::Hypothesis;
use super::outcome::Outcome;
use super::strategies::{Conclusion, plan_within_norms};
use super::{Aim, Budget, Plan, Situation, Step, plan_ignoring_norms, replay};
use crate::logic::{FaultLog, Updates, commit};
use crate::model::*;

/// A step that no event lists, which is moved as a whole.
struct Block<'p> {
    head: &'p Step,
    /// It, or the actions within it.
    actions: Vec<(ActionId, &'p Step)>,
}

impl Block<'_> {
    /// Those that the aim lists keep their order among themselves.
    fn is_listed(&self) -> bool {
        self.head.listed.is_some()
    }
}

fn forbidding<'m>(model: &'m Model, plan: &Plan) -> impl Iterator<Item = &'m Norm> {
    plan.breaches.iter().map(|&(norm, _)| &model[norm]).filter(|norm| norm.timing == Timing::Never)
}

fn offence(model: &Model, plan: &Plan) -> i64 {
    plan.breaches.iter().map(|&(norm, _)| model[norm].offence.0).fold(0, i64::saturating_add)
}

/// Whether an action may change whether a norm applies.
fn sways(model: &Model, action: ActionId, norm: &Norm) -> bool {
    let mut outcomes = model[action].effects.iter().flat_map(|effect| Outcome::of(model, effect));
    outcomes.any(|outcome| norm.when.contains(&mut |part| outcome.touches(model, part)))
}

pub fn avoid_breaches(situation: Situation, aim: Aim, mut plan: Plan, budget: Budget) -> Plan {
    let Situation { model, catalog, worth, .. } = situation;
    let is_useless = |plan: &Plan| offence(model, plan) >= worth.0;
    if forbidding(model, &plan).next().is_none() {
        return plan;
    }
    let is_swayed_by = |norm: &Norm, plan: &Plan| {
        let steps = plan.steps.iter().filter(|step| step.is_substantial(model));
        steps.filter_map(Step::action).any(|action| sways(model, action, norm))
    };
    // Nobody sets about changing who else is there, or what they are like, just to be free of a norm.
    let can_lapse = |norm: &Norm, plan: &Plan| {
        let surveys = norm.when.contains(&mut |part| matches!(part.op, Op::Gather(..)));
        is_swayed_by(norm, plan) || (!surveys && catalog.can_change(model, &norm.when))
    };
    let better_of = |plan: Plan, steps: Conclusion| {
        let nodes = plan.nodes + steps.nodes;
        let finish = |steps| replay::finish(situation, aim, steps, nodes, false);
        let rival = steps.steps.ok().and_then(finish);
        let is_better = |rival: &Plan| {
            offence(model, rival) < offence(model, &plan)
                && (rival.cost < plan.cost || is_useless(&plan))
        };
        let rival = rival.map(|rival| apply_norms(situation, aim, rival, budget)).filter(is_better);
        rival.unwrap_or(Plan { nodes, ..plan })
    };
    if forbidding(model, &plan).any(|norm| is_swayed_by(norm, &plan))
        && let Some(reordered) = reorder(situation, aim, &plan, budget)
    {
        plan = better_of(plan, reordered);
    }
    let is_chosen = |step: &Step| {
        step.action().is_none() || (step.listed.is_none() && step.is_substantial(model))
    };
    let may_have_other_ways =
        aim.variables.len() > aim.given.len() || plan.steps.iter().any(is_chosen);
    let needs_another_way = is_useless(&plan) && may_have_other_ways;
    if forbidding(model, &plan).any(|norm| needs_another_way || can_lapse(norm, &plan)) {
        plan = better_of(plan, plan_within_norms(situation, aim, budget));
    }
    plan
}

/// Puts the steps that bear on norms in a better order, and plans afresh for all that they need.
/// `None` if there is no better order.
fn reorder(situation: Situation, aim: Aim, plan: &Plan, budget: Budget) -> Option<Conclusion> {
    let blocks = blocks(situation.model, plan);
    let order = order_within_norms(situation, &blocks);
    if order.is_sorted() {
        return None;
    }
    let mut variables = aim.variables.to_vec();
    // With each call, how many follow it in the aim's own list, if it is from there.
    let mut calls: Vec<(Call, Option<u16>)> = Vec::new();
    let mut listed = aim.steps.iter().cloned().zip((0..aim.steps.len() as u16).rev()).peekable();
    for Block { head, .. } in order.into_iter().map(|index| &blocks[index]) {
        match head.listed {
            Some(later) => {
                while let Some((call, after)) = listed.next_if(|&(_, after)| after >= later) {
                    calls.push((call, Some(after)));
                }
            }
            None => calls.push((call_for(situation.model, head, &mut variables), None)),
        }
    }
    calls.extend(listed.map(|(call, after)| (call, Some(after))));
    if variables.len() >= MAX_SLOTS {
        return None;
    }
    let (calls, origins): (Vec<Call>, Vec<Option<u16>>) = calls.into_iter().unzip();
    let in_order = Aim { variables: &variables, steps: &calls, ..aim };
    let Plan { mut steps, nodes, .. } = plan_ignoring_norms(situation, in_order, budget).ok()?;
    for index in 0..steps.len() {
        match (steps[index].within, steps[index].listed) {
            (Some(event), _) => steps[index].required = steps[event as usize].required,
            (None, Some(after)) => {
                let origin = origins[origins.len() - 1 - usize::from(after)];
                (steps[index].listed, steps[index].required) = (origin, origin.is_some());
            }
            (None, None) => {}
        }
    }
    Some(Conclusion { steps: Ok(steps), nodes })
}

/// A thing that the plan only imagines becomes a variable, since it has to be made again.
fn call_for(model: &Model, step: &Step, variables: &mut Vec<Parameter>) -> Call {
    let task = step.work.task();
    let argument = |(parameter, &value): (&Parameter, &Value)| {
        let ty = Type::Thing(parameter.kind);
        if !value.entity().is_none_or(EntityId::is_imagined) {
            return Expr::constant(value, ty);
        }
        variables.push(parameter.clone());
        Expr::variable(variables.len() - 1, ty)
    };
    let parameters = model.signature(task).parameters.iter();
    Call::new(task, parameters.zip(&step.args).map(argument).collect())
}

/// Those that the aim lists, that some norm may forbid, or that change whether a broken one applies.
fn blocks<'p>(model: &Model, plan: &'p Plan) -> Vec<Block<'p>> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut block_of_step: Vec<usize> = Vec::new();
    for step in &plan.steps {
        let block = step.within.map_or(blocks.len(), |event| block_of_step[event as usize]);
        if block == blocks.len() {
            blocks.push(Block { head: step, actions: Vec::new() });
        }
        blocks[block].actions.extend(step.action().map(|action| (action, step)));
        block_of_step.push(block);
    }
    let mut broken: Vec<&Norm> = forbidding(model, plan).collect();
    broken.dedup_by_key(|norm| norm.span);
    let bears_on_norms = |&(action, step): &(ActionId, &Step)| {
        let mut norms = model.lookup.norms[action.index()].iter();
        step.is_substantial(model)
            && step.custom.is_none()
            && !model[action].crosses
            && (norms.any(|&norm| model[norm].timing == Timing::Never)
                || broken.iter().any(|norm| sways(model, action, norm)))
    };
    blocks.retain(|block| block.is_listed() || block.actions.iter().any(bears_on_norms));
    blocks
}

/// Takes whichever block is allowed next. When none is, one is put back to the last point at which
/// it was. Needs are left aside, as they are planned for afterwards.
fn order_within_norms(situation: Situation, blocks: &[Block]) -> Vec<usize> {
    // These steps are taken out of turn, so an effect that fails is no fault of the KB's.
    let faults = &FaultLog::default();
    let state = &mut Hypothesis::new(Situation { faults, ..situation });
    let (mut waiting, mut order): (Vec<usize>, Vec<usize>) =
        ((0..blocks.len()).collect(), Vec::new());
    // The state before each block of the order.
    let mut marks: Vec<usize> = Vec::new();
    while !waiting.is_empty() {
        situation.faults.count_looks(waiting.len());
        let first_listed = waiting.iter().copied().find(|&index| blocks[index].is_listed());
        let allowed = waiting.iter().position(|&index| {
            (!blocks[index].is_listed() || Some(index) == first_listed)
                && is_allowed(state, &blocks[index])
        });
        let index = waiting.remove(allowed.unwrap_or(0));
        let mut place = order.len();
        if allowed.is_none() {
            let may_pass = |&earlier: &usize| {
                !(blocks[index].is_listed() && blocks[order[earlier]].is_listed())
            };
            for earlier in (0..order.len()).rev().take_while(may_pass) {
                state.undo(marks[earlier]);
                marks.truncate(earlier);
                if is_allowed(state, &blocks[index]) {
                    place = earlier;
                    break;
                }
            }
        }
        order.insert(place, index);
        for &index in &order[marks.len()..] {
            marks.push(state.mark());
            blocks[index].actions.iter().for_each(|&(action, step)| force(state, action, step));
        }
    }
    order
}

fn is_allowed(state: &mut Hypothesis, block: &Block) -> bool {
    let mark = state.mark();
    let is_allowed = block.actions.iter().all(|&(action, step)| {
        let is_allowed = state.forbidding_norms(action, &step.args).is_empty();
        force(state, action, step);
        is_allowed
    });
    state.undo(mark);
    is_allowed
}

/// Gives an action those of its effects that can take place, whether or not its needs hold.
fn force(state: &mut Hypothesis, action: ActionId, step: &Step) {
    let Situation { model, now, faults, .. } = state.situation;
    let resolve =
        |effect| state.evaluator().resolve(std::slice::from_ref(effect), &mut step.bindings()).ok();
    let updates: Updates = model[action].effects.iter().filter_map(resolve).flatten().collect();
    commit(model, state, &updates, now, None, faults);
}
