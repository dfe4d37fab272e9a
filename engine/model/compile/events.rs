//! Compiles the methods of an event.

use super::checker::Checker;
use super::signatures::{MAX_PARAMETERS, parameters};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, EventClause};

impl Checker<'_> {
    pub fn methods(&mut self, event: EventId, block: &Block) -> Vec<Method> {
        let listed = block.clauses.iter().filter_map(|(clause, _)| {
            if let Clause::OfEvent(EventClause::Method(method)) = clause {
                Some(method)
            } else {
                None
            }
        });
        let listed: Vec<&Block> = listed.collect();
        if listed.is_empty() {
            return vec![Method { name: String::new(), ..self.method(event, block, Vec::new()) }];
        }
        for (clause, span) in &block.clauses {
            if matches!(clause, Clause::OfEvent(EventClause::Steps(_)) | Clause::Costs(_))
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
            match clause {
                Clause::OfEvent(EventClause::Steps(calls)) => {
                    listed = true;
                    let owner = Some(StepOwner::Event(event));
                    steps.extend(calls.iter().filter_map(|call| self.step(call, owner)));
                }
                // `methods`, `needs`, `costs` and `access` read these.
                Clause::OfEvent(EventClause::Method(_))
                | Clause::Needs(_)
                | Clause::Otherwise(_)
                | Clause::Costs(_)
                | Clause::OnlyFor(_)
                | Clause::OnlyWithin(_) => {}
                // The grammar allows none of these in an event.
                Clause::When(_)
                | Clause::Upon(_)
                | Clause::Priority(_)
                | Clause::Effect(_)
                | Clause::Says(..)
                | Clause::Notable
                | Clause::Look(_)
                | Clause::OfAction(_)
                | Clause::UponStir(..)
                | Clause::OfDeed(_)
                | Clause::OfStory(_)
                | Clause::OfQuestion(_)
                | Clause::OfGoal(_)
                | Clause::OfGroup(_)
                | Clause::OfNorm(_)
                | Clause::OfOccasion(_)
                | Clause::OfMotion(_)
                | Clause::OfPhase(_) => {}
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
