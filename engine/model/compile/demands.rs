//! Compiles what a norm `requires`, and what it is `mended by`.

use super::checker::Checker;
use crate::base::{Millis, Number, Span};
use crate::model::*;
use crate::syntax::tree::{self, Due, Name};

const MOST_TIMES: i64 = 100;
const MOST_WORTH: i64 = 1_000;

impl Checker<'_> {
    pub(super) fn is_task(&self, name: &Name) -> bool {
        let is_performed =
            |task| !matches!(task, Task::Action(id) if self.model[id].occasion.is_some());
        self.model.names.tasks.get(&name.text).is_some_and(is_performed)
    }

    /// `requires consents(her)` is written as a step is, and is a state.
    pub(super) fn demand(&mut self, course: &[Due], within: Option<&tree::Expr>) -> Option<Demand> {
        let is_fact = |call: &tree::Call| {
            !self.is_task(&call.name) && self.model.names.predicates.get(&call.name.text).is_some()
        };
        match course {
            [Due { calls, times: None }] if calls.iter().all(is_fact) => {
                let fact = |call: &tree::Call| tree::Expr {
                    node: tree::Node::Call(call.clone()),
                    span: call.span,
                };
                let span = calls.first()?.span.to(calls.last()?.span);
                let state = match &calls[..] {
                    [only] => fact(only),
                    _ => {
                        tree::Expr { node: tree::Node::Any(calls.iter().map(fact).collect()), span }
                    }
                };
                self.required_state(&state, within)
            }
            _ => self.required_steps(course, within),
        }
    }

    pub(super) fn required_state(
        &mut self,
        state: &tree::Expr,
        within: Option<&tree::Expr>,
    ) -> Option<Demand> {
        if let tree::Node::All(parts) = &state.node
            && parts.iter().any(
                |part| matches!(&part.node, tree::Node::Call(call) if self.is_task(&call.name)),
            )
        {
            let hint = "join them with `then`; if their order is free, write two norms";
            return self.problems.fail(state.span, "`and` does not join actions", hint);
        }
        let state = Some(Need::new(self.condition(state)?, state.span));
        Some(Demand { stages: Vec::new(), state, within: self.leeway(within)? })
    }

    pub(super) fn required_steps(
        &mut self,
        course: &[Due],
        within: Option<&tree::Expr>,
    ) -> Option<Demand> {
        let mut stages = Vec::new();
        for Due { calls, times } in course {
            let steps: Vec<_> = calls.iter().map(|call| self.required_step(call)).collect();
            let times = match *times {
                Some((times, span)) => self.whole_number(times, 1..=MOST_TIMES, span)?,
                None => 1,
            };
            let steps: Vec<RequiredStep> = steps.into_iter().collect::<Option<_>>()?;
            stages.extend(std::iter::repeat_n(steps, times as usize));
        }
        Some(Demand { stages, state: None, within: self.leeway(within)? })
    }

    fn required_step(&mut self, written: &tree::Call) -> Option<RequiredStep> {
        let count = self.variables.len();
        let (call, variables) = (self.step(written, None), self.parameters());
        self.variables.truncate(count);
        let call = call?;
        match call.task {
            Task::Action(action) if call.args[0].slot() == Some(0) => {
                Some(RequiredStep { action, call, variables })
            }
            Task::Action(_) | Task::Event(_) => {
                let hint = format!("name an action, with `{}` first", self.variables[0].0);
                self.problems.fail(
                    written.span,
                    "a norm requires one action of whom it binds",
                    hint,
                )
            }
        }
    }

    fn leeway(&mut self, within: Option<&tree::Expr>) -> Option<Option<Millis>> {
        within.map_or(Some(None), |within| self.fixed_duration(within).map(Some))
    }

    /// Of a norm or a question.
    pub(super) fn worth(&mut self, share: Number, span: Span) -> Option<u32> {
        self.whole_number(share, 0..=MOST_WORTH, span).map(|share| share as u32)
    }

    fn whole_number(
        &mut self,
        number: Number,
        range: std::ops::RangeInclusive<i64>,
        span: Span,
    ) -> Option<i64> {
        number.as_whole().filter(|whole| range.contains(whole)).or_else(|| {
            let hint = format!("give a whole number from {} to {}", range.start(), range.end());
            self.problems.fail(span, "this number will not do here", hint)
        })
    }
}
