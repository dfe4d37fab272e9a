//! Compiles each definition after those that it uses.

use super::Compiler;
use super::checker::Checker;
use crate::base::Problems;
use crate::syntax::tree;

impl Compiler<'_> {
    pub(super) fn compile_definitions(&mut self, declared: &[&tree::Definition]) {
        let mut finished = vec![false; declared.len()];
        for first in 0..declared.len() {
            let mut waiting = vec![first];
            while let Some(&index) = waiting.last() {
                if finished[index] {
                    waiting.pop();
                    continue;
                }
                // A dry run finds which other definitions this one is still waiting for.
                let mut ignored = Problems::default();
                let mut dry_run = Checker::new(&self.model, &mut ignored);
                dry_run.enter_definition(index).expression(&declared[index].body);
                match dry_run.uncompiled.into_iter().find(|(id, _)| !finished[id.index()]) {
                    Some((id, span)) if waiting.contains(&id.index()) => {
                        let message =
                            format!("`{}` is defined in terms of itself", self.model[id].name);
                        self.problems.error(
                            span,
                            message,
                            "a definition cannot lead back to itself",
                        );
                        finished[index] = true;
                    }
                    Some((id, _)) => waiting.push(id.index()),
                    None => {
                        let mut checker = Checker::new(&self.model, self.problems);
                        let body =
                            checker.enter_definition(index).expression(&declared[index].body);
                        self.model.definitions[index].body = body;
                        finished[index] = true;
                    }
                }
            }
        }
    }
}
