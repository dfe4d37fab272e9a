//! Turns a chosen action or event into agenda items, and imagines the steps that are ready.

use super::{
    AgendaItem, Alternative, Backtrack, Conjunction, Frame, Needs, Progress, Search, StepPosition,
};
use crate::base::{draw_lot, stable_hash};
use crate::model::*;
use crate::planner::catalog::{Achiever, least_cost};
use crate::planner::fingerprint::fingerprint;
use crate::planner::outcome::Term;
use crate::planner::timing::Reopening;
use crate::planner::{Situation, Work};

impl<'a> Search<'a> {
    /// A frame for some work, with the agent as its performer.
    pub(super) fn frame_for(&mut self, kinds: impl IntoIterator<Item = Option<KindId>>) -> Frame {
        let frame = self.variables.frame(kinds);
        self.variables.assign(frame.cell(0), self.situation.agent.into());
        frame
    }

    /// Uses an achiever so that its outcome's terms are the wanted cells.
    pub(super) fn use_achiever(
        &mut self,
        achiever: &'a Achiever,
        wanted: &[Option<u32>],
        then: Option<AgendaItem<'a>>,
        cause: Option<u32>,
    ) -> Progress {
        let model = self.situation.model;
        let frame = self.frame_for(achiever.variables.iter().copied());
        then.into_iter().for_each(|item| self.push(item));
        let mut needs = &achiever.needs[..];
        for (term, &cell) in achiever.outcome.terms.iter().zip(wanted) {
            match (term, cell) {
                (Term::Known(Expr { op: Op::Variable(slot), ty, .. }), None)
                    if ty.kind().is_none() =>
                {
                    // Any value will do, so drop the last need, which only says what the value is.
                    needs = &needs[..needs.len()
                        - usize::from(
                            needs.last().is_some_and(|need| need.condition.mentions(*slot)),
                        )];
                }
                (Term::Known(Expr { op: Op::Variable(slot), .. }), Some(cell)) => {
                    self.variables.unify(model, frame.cell(*slot), cell)?
                }
                (Term::Known(Expr { op: Op::Constant(value), .. }), Some(cell)) => {
                    self.variables.bind(model, cell, *value)?
                }
                (Term::New(kind), Some(cell)) => {
                    self.variables.narrow(model, cell, *kind)?;
                    self.push(AgendaItem::BindCreated { cell, first: self.state.next_imagined() });
                }
                _ => {}
            }
        }
        self.begin(achiever.work, needs, frame, StepPosition::default(), cause)
    }

    pub(super) fn begin(
        &mut self,
        work: Work,
        needs: &'a [Need],
        frame: Frame,
        position: StepPosition,
        cause: Option<u32>,
    ) -> Progress {
        let (model, catalog) = (self.situation.model, self.situation.catalog);
        if let Work::Method(event, method) = work {
            self.is_incomplete |= catalog.summary(event, method).may_ask_too_early;
        }
        self.push(AgendaItem::TakeStep { work, frame, position, cause });
        self.push(AgendaItem::MeetAll(Conjunction::new(
            Needs::Listed(needs, Some(work)),
            frame,
            cause,
        )));
        self.spend(least_cost(model, work))
    }

    pub(super) fn take(
        &mut self,
        work: Work,
        frame: Frame,
        position: StepPosition,
        cause: Option<u32>,
    ) -> Progress {
        let model = self.situation.model;
        let (bindings, open) = self.variables.load(frame);
        let count = work.variables(model).len();
        let required = match work {
            Work::Action(_) => (1 << count) - 1,
            Work::Method(event, method) => {
                1 | model[event].methods[method as usize]
                    .costs
                    .as_ref()
                    .map_or(0, |costs| costs.free)
            }
        };
        if open & required != 0 {
            return self.bind_then_retry(
                AgendaItem::TakeStep { work, frame, position, cause },
                frame,
                open & required,
                cause,
            );
        }
        if let Some(place) = self.state.destination_beyond_gates(work, &mut bindings.clone()) {
            // No single walk gets there, so the step is taken once the last gate is behind.
            self.push(AgendaItem::TakeStep { work, frame, position, cause });
            return self.go_to(place, StepPosition::default(), cause);
        }
        let step = self.state.step(work, Values::from_slice(&bindings[..count]));
        if let Some(norm) = self.norm_in_the_way(&step) {
            let needs = Needs::Listed(work.needs(model), Some(work));
            self.push(AgendaItem::TakeStep { work, frame, position, cause });
            self.push(AgendaItem::MeetAll(Conjunction::new(needs, frame, cause)));
            return self.get_round(norm, cause);
        }
        self.add_step(step, frame, position, cause)?;
        // `begin` counted this ahead, and the step has now counted its real cost.
        self.cost -= least_cost(model, work);
        if let Work::Method(event, method) = work {
            let position = StepPosition { within: Some(self.steps.len() as u32 - 1), ..position };
            self.push(AgendaItem::PerformSteps {
                calls: &model[event].methods[method as usize].steps,
                frame,
                position,
                cause,
            });
        }
        self.spend(0)
    }

    pub(super) fn add_step(
        &mut self,
        mut step: crate::planner::Step,
        frame: Frame,
        position: StepPosition,
        cause: Option<u32>,
    ) -> Progress {
        (step.within, step.listed, step.required) =
            (position.within, position.listed, position.required);
        let before = self.steps.iter().map(|(step, _)| step);
        if let Some(missed) = self.state.missed_need(&step, before, self.cost, Reopening::Counts) {
            // Another order of steps might get here sooner.
            let (model, work) = (self.situation.model, step.work);
            self.is_incomplete |= self.steps.iter().any(|(step, _)| step.is_substantial(model));
            let need = Some((&work.needs(model)[missed], Some(work)));
            let cause =
                self.add_cause(super::Cause { need, frame, parent: cause, ..Default::default() });
            return self.dead_end(cause);
        }
        match self.state.take(&step) {
            Ok(cost) => self.cost += cost,
            Err(error) => {
                self.is_incomplete = true;
                return self.failed_step(cause, error);
            }
        }
        self.steps.push((step, frame));
        Ok(())
    }

    /// Starts on the first of some steps that an event or the aim lists.
    pub(super) fn perform_steps(
        &mut self,
        calls: &'a [Call],
        frame: Frame,
        position: StepPosition,
        cause: Option<u32>,
    ) -> Progress {
        let Some((call, rest)) = calls.split_first() else { return Ok(()) };
        let model = self.situation.model;
        let (mut bindings, open) = self.variables.load(frame);
        let walks = call.task == Task::Action(model.core.go);
        let must_be_known = call.args.iter().filter(|arg| walks || arg.slot().is_none());
        let blocking = must_be_known.fold(0, |slots, arg| slots | arg.free & open);
        if blocking != 0 {
            return self.bind_then_retry(
                AgendaItem::PerformSteps { calls, frame, position, cause },
                frame,
                blocking,
                cause,
            );
        }
        if !rest.is_empty() {
            self.push(AgendaItem::PerformSteps { calls: rest, frame, position, cause });
        }
        let position = StepPosition { listed: Some(rest.len() as u16), ..position };

        let parameters = &model.signature(call.task).parameters;
        let arguments =
            self.variables.frame(parameters.iter().map(|parameter| Some(parameter.kind)));
        for (slot, arg) in call.args.iter().enumerate() {
            match arg.slot() {
                Some(outer) => {
                    self.variables.unify(model, arguments.cell(slot), frame.cell(outer))?
                }
                None => {
                    self.mark_incomplete_if_changeable(arg);
                    let value = self.state.evaluator().value(arg, &mut bindings);
                    self.variables.bind(model, arguments.cell(slot), value)?;
                }
            }
        }
        let performer = self.variables.value(arguments.cell(0)).and_then(Value::entity);
        if performer.is_some_and(|performer| !model.may_perform(performer.kind(), call.task)) {
            return Err(Backtrack::DeadEnd);
        }
        match call.task {
            _ if walks && performer == Some(self.situation.agent) => {
                let place = self.variables.value(arguments.cell(1)).and_then(Value::entity);
                self.go_to(place.ok_or(Backtrack::DeadEnd)?, position, cause)
            }
            Task::Action(action) => {
                self.begin(Work::Action(action), &model[action].needs, arguments, position, cause)
            }
            Task::Event(event) => {
                // An event that comes round to itself with nothing changed would never end.
                let key = (event, self.variables.load(arguments).0, self.state.fingerprint());
                let parent = cause.unwrap_or_else(|| self.add_cause(super::Cause::default()));
                let cause = self.pursue(parent, fingerprint(key));
                self.is_incomplete |= cause.is_none();
                let (cause, first) = (Some(cause.ok_or(Backtrack::DeadEnd)?), self.choices.len());
                let is_open = |work: &Work| {
                    performer.is_none_or(|performer| work.is_open_to(model, performer.kind()))
                };
                for work in Work::all_of(model, call.task).filter(is_open) {
                    self.choices
                        .push(Alternative::Decompose { work, arguments, position, cause }.into());
                }
                self.order_equal_work(first);
                self.open_choices(first)
            }
        }
    }

    /// Puts the work among the choices from `first` on in order of promise, and equals by lot, so
    /// that the order in which rules are written decides nothing.
    pub(super) fn order_equal_work(&mut self, first: usize) {
        let situation @ Situation { model, catalog, .. } = self.situation;
        let lot = |work: Work| {
            let of_rule = situation.lot_of(work.task());
            let Work::Method(event, method) = work else { return of_rule };
            draw_lot([of_rule, stable_hash(&model[event].methods[method as usize].name)])
        };
        let effort = |work: Work| match work {
            Work::Action(_) => None,
            Work::Method(event, method) => Some(catalog.effort(event, method)),
        };
        let (state, variables) = (&self.state, &self.variables);
        let needs_preparing = |work: Work, arguments: Frame| {
            let Work::Method(event, method) = work else { return false };
            let (mut bindings, open) = variables.load(arguments);
            let known = ((1 << arguments.len) - 1) & !open;
            catalog.summary(event, method).needs.iter().any(|Need { condition, .. }| {
                condition.free & !known == 0 && !state.evaluator().holds(condition, &mut bindings)
            })
        };
        self.choices[first..].sort_by_cached_key(|choice| match choice.alternative {
            Alternative::Use { achiever, .. } => {
                Some((achiever.promise(), effort(achiever.work), lot(achiever.work)))
            }
            Alternative::Decompose { work, arguments, .. } => {
                Some(((needs_preparing(work, arguments), 0), effort(work), lot(work)))
            }
            Alternative::Do(_)
            | Alternative::Bind { .. }
            | Alternative::Enumerate { .. }
            | Alternative::Cross { .. } => None,
        });
    }

    pub(super) fn decompose(
        &mut self,
        work: Work,
        arguments: Frame,
        position: StepPosition,
        cause: Option<u32>,
    ) -> Progress {
        let (model, Work::Method(event, method)) = (self.situation.model, work) else {
            return Err(Backtrack::DeadEnd);
        };
        let frame =
            self.variables.frame(work.variables(model).iter().map(|variable| Some(variable.kind)));
        (0..arguments.len as usize).try_for_each(|slot| {
            self.variables.unify(model, frame.cell(slot), arguments.cell(slot))
        })?;
        self.begin(
            work,
            &self.situation.catalog.summary(event, method).needs,
            frame,
            position,
            cause,
        )
    }
}
