//! Compiles the methods of an event.

use super::checker::Checker;
use super::signatures::{MAX_PARAMETERS, parameters};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause};

impl Checker<'_> {
    pub fn methods(&mut self, event: EventId, block: &Block) -> Vec<Method> {
        let listed = block.clauses.iter().filter_map(|(clause, _)| match clause {
            Clause::Method(method) => Some(method),
            _ => None,
        });
        let listed: Vec<&Block> = listed.collect();
        if listed.is_empty() {
            return vec![Method { name: String::new(), ..self.method(event, block, Vec::new()) }];
        }
        for (clause, span) in &block.clauses {
            if matches!(clause, Clause::Steps(_) | Clause::Costs(_))
                && block.broken_lines.is_empty()
            {
                self.problems.error(
                    *span,
                    "this event has methods",
                    "move this line into one of them",
                );
            }
        }
        let (shared, depth) = (self.needs(block), self.variables.len());
        let mut methods: Vec<Method> = Vec::new();
        for method in listed {
            if methods.iter().any(|other| other.name == method.name.text) {
                let message = format!("two methods are called `{}`", method.name.text);
                self.problems.error(method.name.span, message, "rename one");
            }
            let resolved =
                parameters(self.model, &method.parameters, MAX_PARAMETERS, self.problems);
            let is_in_scope = resolved.is_some_and(|resolved| {
                resolved
                    .iter()
                    .zip(&method.parameters)
                    .all(|(parameter, given)| self.bind(&given.name, parameter.kind).is_some())
            });
            if is_in_scope {
                methods.push(self.method(event, method, shared.clone()));
            }
            self.variables.truncate(depth);
        }
        methods
    }

    fn method(&mut self, event: EventId, block: &Block, mut needs: Vec<Need>) -> Method {
        needs.extend(self.needs(block));
        let costs = self.costs(block);
        let (mut steps, mut listed) = (Vec::new(), !block.broken_lines.is_empty());
        for (clause, _) in &block.clauses {
            if let Clause::Steps(calls) = clause {
                listed = true;
                steps.extend(
                    calls.iter().filter_map(|call| self.step(call, Some(StepOwner::Event(event)))),
                );
            }
        }
        let tree::Name { text, span } = block.name.clone();
        if !listed {
            self.problems.error(
                span,
                format!("`{text}` has no steps"),
                "add `steps ...`, or `steps nothing`",
            );
        }
        Method { name: text, variables: self.parameters(), needs, steps, costs }
    }
}
