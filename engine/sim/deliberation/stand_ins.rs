//! A plan for "some bread" names the loaf that the agent had in mind. Another may do in its place.

use smallvec::SmallVec;

use super::View;
use crate::base::Number;
use crate::logic::{Bindings, GO_ON, STOP, Source, Unbound};
use crate::model::*;
use crate::planner::{Step, Work};
use crate::sim::mind::{EntryId, Execution};

/// Whether a thing is in a plan only because the planner chose it, and nothing done so far
/// depends on that choice.
fn is_incidental(model: &Model, goal: &Goal, execution: &Execution, thing: Value) -> bool {
    let steps = &execution.plan.steps;
    let is_open_in = |method: &Step, has_begun: bool| {
        let variables = method.work.variables(model).iter().zip(&method.args);
        let mut roles = variables.filter(|&(_, &arg)| arg == thing).peekable();
        roles.peek().is_some() && roles.all(|(variable, _)| !has_begun || variable.name == "_")
    };
    let allows = |(index, step): (usize, &Step)| match step.within {
        _ if index < execution.next => {
            matches!(step.work, Work::Method(..)) && is_open_in(step, true)
        }
        Some(method) => is_open_in(&steps[method as usize], false),
        None => {
            !step.required
                || goal.steps.iter().flat_map(|call| &call.args).all(|arg| arg.slot().is_some())
        }
    };
    thing.entity().is_some_and(|thing| !model.is_fixed(thing.kind()) && !model.is_agent(thing))
        && !execution.given.contains(&thing)
        && steps.iter().enumerate().filter(|(_, step)| step.args.contains(&thing)).all(allows)
}

/// The arguments of one of the steps to come, and the nearest others that would do and that
/// nobody has claimed.
pub fn stand_ins(view: &View, id: EntryId, offset: usize) -> Option<(Values, Values)> {
    let (model, (mind, entry)) = (view.model, view.minds.with_entry(id)?);
    let execution = entry
        .execution
        .as_deref()
        .filter(|execution| execution.asking.is_none() && execution.plan.scheme.is_none())?;
    let (goal, step) = (&model[entry.goal()?], execution.to_come().get(offset)?);
    let variables = step.work.variables(model);
    let open: SmallVec<[Unbound; 2]> = (1..step.args.len())
        .filter(|&slot| is_incidental(model, goal, execution, step.args[slot]))
        .map(|slot| (slot, variables[slot].kind))
        .collect();
    if open.is_empty() {
        return None;
    }
    // Earlier steps may see to a later one's other needs.
    let matters = |need: &&Expr| {
        offset == 0 || (need.op != Op::At && open.iter().any(|&(slot, _)| need.mentions(slot)))
    };
    let needs: SmallVec<[&Expr; 8]> =
        step.work.needs(model).iter().map(|need| &need.condition).filter(matters).collect();
    let mut found = None;
    let mut consider = |bindings: &mut Bindings| {
        let args = &bindings[..step.args.len()];
        let is_taken = |&(slot, _): &Unbound| {
            args[slot].entity().is_none_or(|thing| view.claims.is_claimed(thing))
        };
        if *args == step.args[..] || open.iter().any(is_taken) {
            return GO_ON;
        }
        found = Some(Values::from_slice(args));
        STOP
    };
    let (believed, bindings) = (view.beliefs(mind), &mut step.bindings());
    let (beliefs, unbound) =
        (believed.evaluator(), open.iter().fold(0, |slots: Slots, (slot, _)| slots | 1 << slot));
    let sources = open.iter().map(|&(slot, _)| Source::best(needs.iter().copied(), slot, unbound));
    let (first, source) = sources.enumerate().min_by_key(|(_, source)| source.breadth())?;
    let (mut rest, mut things) = (open.clone(), Vec::new());
    let (slot, kind) = rest.remove(first);
    let are_together = matches!(source, Source::Referrers(by, _) if by == model.core.holder);
    let _ = beliefs.each_candidate(source, slot, kind, bindings, &mut |thing, _| {
        let distance = (!are_together).then(|| beliefs.distance(id.agent, thing)).flatten();
        things.push((distance.unwrap_or(Number::MAX), beliefs.tie_break(id.agent, thing), thing));
        GO_ON
    });
    things.sort_unstable();
    let _ = things.into_iter().try_for_each(|(.., thing)| {
        bindings[slot] = thing.into();
        beliefs.each_match(&needs, &rest, bindings, &mut { usize::MAX }, &mut consider)
    });
    Some((step.args.clone(), found?))
}
