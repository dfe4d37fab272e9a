//! What is left to do of a plan, as an aim of its own, so that a repair changes only what it must.

use crate::model::*;
use crate::planner::{Aim, Plan, Work, splice_plan};
use crate::sim::mind::Execution;

/// Where a call came from, which the step that is made for it inherits.
#[derive(Clone, Copy)]
struct CallOrigin {
    within: Option<u32>,
    listed: Option<u16>,
    required: bool,
    /// Its place in the old plan.
    index: usize,
}

pub struct Remainder {
    variables: Vec<Parameter>,
    calls: Vec<Call>,
    origins: Vec<CallOrigin>,
    /// The events that were under way and are given up.
    abandoned: Vec<usize>,
}

/// Each of a rule's variables, standing for itself.
pub fn as_arguments(variables: &[Parameter]) -> Vec<Expr> {
    variables
        .iter()
        .enumerate()
        .map(|(slot, variable)| Expr::variable(slot, Type::Thing(variable.kind)))
        .collect()
}

/// The steps that fall with a failed one: those that serve it, those that it serves, and theirs.
fn entangled(model: &Model, execution: &Execution, failed: usize) -> Vec<bool> {
    let steps = &execution.plan.steps;
    let givers = |step: usize| {
        let all = steps[step].links.iter().map(|link| link.giver as usize);
        all.filter(|&giver| steps[giver].is_substantial(model))
    };
    let (mut takes, mut gives) = (vec![false; steps.len()], vec![false; steps.len()]);
    (takes[failed], gives[failed]) = (true, true);
    for step in failed + 1..steps.len() {
        takes[step] = steps[step].is_substantial(model) && givers(step).any(|giver| takes[giver]);
    }
    for step in (0..=failed).rev() {
        if gives[step] {
            givers(step).for_each(|giver| gives[giver] = true);
        }
    }
    let mut falls: Vec<bool> =
        takes.into_iter().zip(gives).map(|(takes, gives)| takes || gives).collect();
    for step in (0..steps.len()).rev() {
        if let Some(event) = steps[step].within.filter(|_| falls[step]) {
            falls[event as usize] = true;
        }
    }
    falls
}

impl Remainder {
    /// The smallest change comes first: only the failed step and what it is tangled with. Then
    /// goes every step that no event lists, and then one event after another, from the inside out.
    pub fn all(
        model: &Model,
        aim: Aim,
        execution: &Execution,
        failed: Option<usize>,
    ) -> Vec<Remainder> {
        let open = execution.open_events();
        let first =
            open.iter().take_while(|&&event| !execution.has_progress_in(event, model)).count();
        let level = |abandoned: usize, spared: &[usize]| {
            Self::new(model, aim, execution, &open, abandoned, spared)
        };
        let mut spared = Vec::new();
        if let Some(falls) = failed.map(|failed| entangled(model, execution, failed)) {
            let is_spared = |&index: &usize| {
                let step = &execution.plan.steps[index];
                !falls[index]
                    && step.listed.is_none()
                    && step.custom.is_none()
                    && step
                        .action()
                        .is_none_or(|action| !model.is_errand(action) && !model[action].crosses)
            };
            spared.extend((execution.next..falls.len()).filter(is_spared));
        }
        let narrowest = (!spared.is_empty()).then(|| level(first, &spared));
        let wider = (first..=open.len())
            .filter(|_| execution.has_progress(model))
            .map(|abandoned| level(abandoned, &[]));
        narrowest.into_iter().chain(wider).flatten().collect()
    }

    fn new(
        model: &Model,
        aim: Aim,
        execution: &Execution,
        open: &[usize],
        abandoned: usize,
        spared: &[usize],
    ) -> Option<Self> {
        let (abandoned, kept) = open.split_at(abandoned);
        let mut rest = Self {
            variables: aim.variables.to_vec(),
            calls: Vec::new(),
            origins: Vec::new(),
            abandoned: abandoned.to_vec(),
        };
        // For each call, the values of the variables of the rule that lists it.
        let mut calls: Vec<(Call, Vec<Expr>, CallOrigin)> = Vec::new();
        let mut imagined = Vec::new();
        let steps = &execution.plan.steps;
        for event in kept.iter().copied().map(Some).chain([None]) {
            let (listed, values) = match event.map(|event| (steps[event].work, &steps[event].args))
            {
                Some((Work::Method(id, method), args)) => {
                    let method = &model[id].methods[method as usize];
                    (&method.steps[..], rest.values(args, &method.variables, &mut imagined))
                }
                _ => (aim.steps, as_arguments(aim.variables)),
            };
            let within = event.map(|event| event as u32);
            let children = (0..steps.len())
                .filter(|&step| steps[step].within == within && !abandoned.contains(&step));
            let children: Vec<(usize, u16)> =
                children.filter_map(|step| Some((step, steps[step].listed?))).collect();
            let left = children
                .iter()
                .filter(|&&(step, _)| step < execution.next)
                .map(|&(_, calls_after)| usize::from(calls_after))
                .min();
            for (offset, call) in
                listed.iter().rev().take(left.unwrap_or(listed.len())).enumerate().rev()
            {
                let old = children
                    .iter()
                    .find(|&&(_, calls_after)| usize::from(calls_after) == offset)
                    .map(|&(step, _)| step);
                let index =
                    old.into_iter().chain(calls.last().map(|last| last.2.index)).max().unwrap_or(0);
                let required = event.is_none_or(|event| steps[event].required);
                calls.push((
                    call.clone(),
                    values.clone(),
                    CallOrigin { within, listed: Some(offset as u16), required, index },
                ));
            }
        }
        for &index in spared {
            let (task, parameters) =
                (steps[index].work.task(), &model.signature(steps[index].work.task()).parameters);
            let args = as_arguments(parameters);
            let values = rest.values(&steps[index].args, parameters, &mut imagined);
            calls.push((
                Call::new(task, args),
                values,
                CallOrigin { within: None, listed: None, required: false, index },
            ));
        }
        calls.sort_by_key(|call| call.2.index);
        for (call, values, origin) in calls {
            let args =
                call.args.iter().map(|arg| arg.substitute(&values, rest.variables.len())).collect();
            rest.calls.push(Call { args, ..call });
            rest.origins.push(origin);
        }
        let fits = rest.variables.len() < MAX_SLOTS
            && rest.calls.iter().flat_map(|call| &call.args).all(Expr::fits_slots);
        fits.then_some(rest)
    }

    /// What was only imagined, or was left to the planner with `_`, is open again.
    fn values(
        &mut self,
        args: &[Value],
        variables: &[Parameter],
        imagined: &mut Vec<(Value, Slot)>,
    ) -> Vec<Expr> {
        let value = |(&arg, variable): (&Value, &Parameter)| {
            let ty = Type::Thing(variable.kind);
            let is_imagined = arg.entity().is_some_and(EntityId::is_imagined);
            if arg != Value::NOTHING && !is_imagined && variable.name != "_" {
                return Expr::constant(arg, ty);
            }
            let known = imagined.iter().find(|&&(thing, _)| thing == arg).map(|&(_, slot)| slot);
            let slot = known.unwrap_or_else(|| {
                imagined.extend(is_imagined.then_some((arg, self.variables.len())));
                self.variables.push(variable.clone());
                self.variables.len() - 1
            });
            Expr::variable(slot, ty)
        };
        args.iter().zip(variables).map(value).collect()
    }

    pub fn aim<'a>(&'a self, whole: Aim<'a>) -> Aim<'a> {
        Aim { variables: &self.variables, steps: &self.calls, ..whole }
    }

    /// Joins a plan for this remainder to the steps already taken.
    pub fn graft(&self, execution: &mut Execution, mut plan: Plan) {
        let mut origins: Vec<Option<CallOrigin>> = Vec::new();
        for index in 0..plan.steps.len() {
            let step = &plan.steps[index];
            let origin = step
                .listed
                .filter(|_| step.within.is_none())
                .map(|after| self.origins[self.origins.len() - 1 - usize::from(after)]);
            let inherited = step.within.is_some_and(|event| plan.steps[event as usize].required);
            plan.steps[index].required = origin.map_or(inherited, |origin| origin.required);
            origins.push(origin);
        }
        self.abandoned.iter().for_each(|&event| execution.plan.steps[event].listed = None);
        splice_plan(&mut execution.plan, execution.next, plan);
        for (step, origin) in execution.plan.steps[execution.next..].iter_mut().zip(origins) {
            if let Some(origin) = origin {
                (step.within, step.listed) = (origin.within, origin.listed);
            }
        }
    }
}
