//! Binds "some bread" to a real loaf on arrival.

use smallvec::SmallVec;

use crate::logic::{GO_ON, STOP, Unbound};
use crate::model::*;
use crate::planner::{Step, Work};
use crate::sim::Town;
use crate::sim::mind::{Course, EntryId};

/// How many things are looked at to find one that will do in another's place.
const STAND_INS: usize = 256;

/// Whether a thing is in a plan only because the planner chose it, and nothing done so far
/// depends on that choice.
fn is_incidental(model: &Model, goal: &Goal, course: &Course, thing: Value) -> bool {
    let steps = &course.plan.steps;
    let is_open_in = |method: &Step, has_begun: bool| {
        let mut roles = method
            .work
            .variables(model)
            .iter()
            .zip(&method.args)
            .filter(|role| *role.1 == thing)
            .peekable();
        roles.peek().is_some() && roles.all(|(variable, _)| !has_begun || variable.name == "_")
    };
    let allows = |(index, step): (usize, &Step)| match step.within {
        _ if index < course.next => matches!(step.work, Work::Method(..)) && is_open_in(step, true),
        Some(method) => is_open_in(&steps[method as usize], false),
        None => {
            !step.required
                || goal.steps.iter().flat_map(|call| &call.args).all(|arg| arg.slot().is_some())
        }
    };
    thing.entity().is_some_and(|thing| !model.is_fixed(thing.kind()) && !model.is_agent(thing))
        && !course.given.contains(&thing)
        && steps.iter().enumerate().filter(|(_, step)| step.args.contains(&thing)).all(allows)
}

impl Town {
    /// A plan for "some bread" names the loaf that the agent had in mind. If another that nobody
    /// has claimed will do for the whole plan, this puts it in its place.
    pub(in crate::sim) fn find_stand_ins(&mut self, job: EntryId, offset: Option<usize>) -> bool {
        let Some((old, new)) = offset.and_then(|offset| self.stand_ins(job, offset)) else {
            return false;
        };
        let Some(course) = self.course_mut(job) else { return false };
        let original = course.plan.clone();
        old.into_iter()
            .zip(new)
            .for_each(|(old, new)| course.plan.substitute(course.next, old, new));
        let works = self.recheck(job).is_none();
        if let Some(course) = self.course_mut(job).filter(|_| !works) {
            course.plan = original;
        }
        works
    }

    /// The arguments of one of the steps to come, and others that would do.
    fn stand_ins(&self, job: EntryId, offset: usize) -> Option<(Values, Values)> {
        let (model, course) =
            (&*self.model, self.course(job).filter(|course| course.asking.is_none())?);
        let (goal, step) = (&model[self.entry(job)?.goal()?], course.to_come().get(offset)?);
        let is_incidental = |&slot: &Slot| is_incidental(model, goal, course, step.args[slot]);
        let variables = step.work.variables(model);
        let open: SmallVec<[Unbound; 2]> = (1..step.args.len())
            .filter(is_incidental)
            .map(|slot| (slot, variables[slot].kind))
            .collect();
        if open.is_empty() {
            return None;
        }
        // Earlier steps may see to a later one's other needs.
        let matters = |need: &&Expr| {
            offset == 0 || (need.op != Op::At && open.iter().any(|own| need.mentions(own.0)))
        };
        let needs: SmallVec<[&Expr; 8]> =
            step.work.needs(model).iter().map(|need| &need.condition).filter(matters).collect();
        let (outlook, mut found) = (self.outlook(self.mind(job.agent)?), None);
        let _ = outlook.evaluator().each_match(
            &needs,
            &open,
            &mut step.bindings(),
            &mut { STAND_INS },
            &mut |bindings| {
                let is_taken = |&(slot, _): &Unbound| {
                    bindings[slot].entity().is_none_or(|thing| self.claims.is_claimed(thing))
                };
                if bindings[..step.args.len()] == step.args[..] || open.iter().any(is_taken) {
                    return GO_ON;
                }
                found = Some(Values::from_slice(&bindings[..step.args.len()]));
                STOP
            },
        );
        Some((step.args.clone(), found?))
    }
}
