//! Warns of terms for a request that nobody will ever make.

use rustc_hash::FxHashSet;

use super::Compiler;
use crate::base::Problem;
use crate::model::{ActionId, Call, Task};
use crate::syntax::tree::{ActionClause, Block, Clause};

impl Compiler<'_> {
    pub(super) fn check_terms(&mut self, actions: &[&Block]) {
        let model = &self.model;
        let steps: Vec<&Call> = model.steps().collect();
        // Whoever is asked to perform an event is asked for each of its steps too.
        let of_others = steps.iter().filter(|call| call.args[0].slot() != Some(0));
        let mut pending: Vec<Task> = of_others.map(|call| call.task).collect();
        let mut asked = FxHashSet::default();
        while let Some(task) = pending.pop() {
            if let (true, Task::Event(event)) = (asked.insert(task), task) {
                pending.extend(model[event].steps().map(|call| call.task));
            }
        }
        // An action that no step lists yet may be meant for a file that is not in use.
        let is_planned = |id: ActionId| steps.iter().any(|call| call.task == Task::Action(id));
        for (id, block) in actions.iter().enumerate().map(|(id, block)| (ActionId::new(id), block))
        {
            let is_term = |clause: &Clause| {
                matches!(
                    clause,
                    Clause::OfAction(ActionClause::RefusedIf(_) | ActionClause::FromAfar)
                        | Clause::Priority(_)
                )
            };
            let has_partner = block
                .clauses
                .iter()
                .any(|(clause, _)| matches!(clause, Clause::OfAction(ActionClause::With(..))))
                || !block.broken_lines.is_empty();
            if let Some((_, span)) = block.clauses.iter().find(|(clause, _)| is_term(clause))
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
