//! Compiles how long each relation is remembered, and how an explanation words it.

use super::Compiler;
use super::checker::Checker;
use crate::model::Says;
use crate::syntax::tree;

impl Compiler<'_> {
    pub(super) fn compile_relations(&mut self, relations: &[&tree::Relation]) {
        for (index, relation) in relations.iter().enumerate() {
            let mut checker = Checker::new(&self.model, self.problems);
            let lasts =
                relation.forget_after.as_ref().and_then(|after| checker.fixed_duration(after));
            let parameters = &self.model.relations[index].signature.parameters;
            let (mut checker, mut means) =
                (Checker::with(&self.model, self.problems, parameters), Says::default());
            relation.means.iter().for_each(|wording| checker.wording(wording, &mut means));
            let compiled = &mut self.model.relations[index];
            (compiled.forgotten_after, compiled.means) = (lasts, means);
        }
    }
}
