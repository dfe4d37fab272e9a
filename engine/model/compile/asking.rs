//! Warns of terms for a request that nobody will ever make.

use rustc_hash::FxHashSet;

use super::Compiler;
use crate::base::Problem;
use crate::model::{ActionId, Call, Task};
use crate::syntax::tree::{Block, Clause};

impl Compiler<'_> {
    pub(super) fn check_terms(&mut self, actions: &[&Block]) {
        let model = &self.model;
        let steps_of = |event: &'_ crate::model::Event| {
            event.methods.iter().flat_map(|method| method.steps.clone()).collect::<Vec<Call>>()
        };
        let all = model
            .events
            .iter()
            .flat_map(steps_of)
            .chain(model.goals.iter().flat_map(|goal| goal.steps.clone()));
        let mut pending: Vec<Task> =
            all.filter(|call| call.args[0].slot() != Some(0)).map(|call| call.task).collect();
        let mut asked = FxHashSet::default();
        while let Some(task) = pending.pop() {
            if let (true, Task::Event(event)) = (asked.insert(task), task) {
                pending.extend(steps_of(&model[event]).iter().map(|call| call.task));
            }
        }
        // An action that no step lists yet may be meant for a file that is not in use.
        let is_planned = |id: ActionId| {
            let mut calls = model
                .events
                .iter()
                .flat_map(steps_of)
                .chain(model.goals.iter().flat_map(|goal| goal.steps.clone()));
            calls.any(|call| call.task == Task::Action(id))
        };
        for (id, block) in actions.iter().enumerate().map(|(id, block)| (ActionId::new(id), block))
        {
            let is_term = |clause: &Clause| {
                matches!(clause, Clause::RefusedIf(_) | Clause::FromAfar | Clause::Priority(_))
            };
            let has_partner = block.clauses.iter().any(|own| matches!(own.0, Clause::With(..)))
                || !block.lost.is_empty();
            if let Some((_, span)) = block.clauses.iter().find(|own| is_term(&own.0))
                && !has_partner
                && !asked.contains(&Task::Action(id))
                && is_planned(id)
            {
                let hint = "add a `with` line for the partner, or make it a step that someone else performs";
                self.problems.push(
                    Problem::new(
                        *span,
                        format!("nobody is ever asked to `{}`", block.name.text),
                        hint,
                    )
                    .into_finding(crate::base::Code::NeverAsked),
                );
            }
        }
    }
}
