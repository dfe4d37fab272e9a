//! Compiles groups. Who is in one has been compiled already, as a definition.

use super::Compiler;
use super::checker::Checker;
use crate::base::Problem;
use crate::model::*;
use crate::syntax::tree::{Block, Clause, Name};

impl Compiler<'_> {
    pub(super) fn compile_groups(&mut self) {
        let mut checker = Checker::new(&self.model, self.problems);
        let mut groups: Vec<Group> = self
            .files
            .iter()
            .flat_map(|file| &file.groups)
            .filter_map(|block| checker.group(block))
            .collect();
        // The one rule for overlap: the group that asks more of its members wins, and then the earlier.
        groups.sort_by_key(|group| std::cmp::Reverse(group.members.conjuncts().len()));
        self.model.groups = groups;
    }
}

impl Checker<'_> {
    /// `None` if no group has this name, and `Some(None)` if its `members` have an error.
    fn members_of(&self, name: &str) -> Option<Option<Expr>> {
        match self.model.names.predicates.get(name)? {
            Predicate::Definition(id) if self.model[id].is_group => {
                Some(self.model[id].body.clone())
            }
            _ => None,
        }
    }

    /// That variable 0 is in one of some groups, or of one of some kinds.
    pub fn membership(&mut self, names: &[Name]) -> Expr {
        let (model, me) = (self.model, Expr::variable(0, Type::Thing(self.model.core.agent)));
        let test =
            |name: &Name| match (self.members_of(&name.text), model.names.kinds.get(&name.text)) {
                (Some(members), _) => Some(
                    members?.substitute(std::slice::from_ref(&me), self.variables.len().max(1)),
                ),
                (_, Some(kind)) => Some(Expr::test(Op::IsKind(kind), vec![me.clone()])),
                _ => model.names.report(&name.text, self.problems, || {
                    let groups = model
                        .definitions
                        .iter()
                        .filter(|definition| definition.is_group)
                        .map(|group| &*group.name);
                    let message = format!("there is no group or kind called `{}`", name.text);
                    Problem::unknown(
                        name.span,
                        message,
                        &name.text,
                        groups.chain(model.names.kinds.names()),
                        "declare it with `group`",
                    )
                }),
            };
        Expr::test(Op::Any, names.iter().filter_map(test).collect())
    }

    fn group(&mut self, block: &Block) -> Option<Group> {
        let (model, members) = (self.model, self.members_of(&block.name.text).flatten());
        let gloss = self.gloss(block.clauses.iter().filter_map(|(clause, _)| {
            if let Clause::Gloss(gloss) = clause { Some(gloss) } else { None }
        }));
        let (mut tendencies, mut weights, mut stances, mut policy) =
            (Vec::new(), Vec::new(), Vec::new(), None);
        for (clause, _) in &block.clauses {
            match clause {
                Clause::Tendency(name, given) => {
                    let mut all = model.dimensions.iter().map(|dimension| dimension.attribute);
                    let known = all.clone().map(|id| &*model[id].name);
                    let found = all
                        .find(|&id| model[id].name == name.text)
                        .or_else(|| self.unknown("dimension", name, known));
                    tendencies
                        .extend(found.and_then(|id| Some((id, self.starting_value(id, given)?))));
                }
                Clause::Weighs(given) => {
                    weights.extend(given.iter().filter_map(|(goal, weight)| {
                        Some((model.names.goal(goal, self.problems)?, *weight, goal.span))
                    }))
                }
                Clause::Stance(is_friendly, layer, values) => {
                    let Some(layer) = model
                        .layer_named(&layer.text)
                        .or_else(|| self.unknown("layer", layer, model.layer_names()))
                    else {
                        continue;
                    };
                    let (words, reading) = (
                        layer.values.iter().map(|value| value.word),
                        if *is_friendly { Reading::Friendly } else { Reading::Hostile },
                    );
                    for value in values {
                        let what = format!("`{}`", model[layer.attribute].name);
                        let word =
                            words.clone().find(|&word| model[word] == value.text).or_else(|| {
                                self.unknown(&what, value, words.clone().map(|word| &*model[word]))
                            });
                        if stances.iter().any(|&(attribute, taken, _): &(_, _, _)| {
                            (attribute, Some(taken)) == (layer.attribute, word)
                        }) {
                            self.problems.error(
                                value.span,
                                format!("this group has a stance on `{}` already", value.text),
                                "keep one of the two",
                            );
                        }
                        stances.extend(word.map(|word| (layer.attribute, word, reading)));
                    }
                }
                Clause::Policy(file) => {
                    self.set_once(&mut policy, Some(file.clone()), "policy", file.span)
                }
                _ => {}
            }
        }
        let worn = block.clauses.iter().filter_map(|(clause, _)| {
            if let Clause::Shape(shape) = clause { Some(shape) } else { None }
        });
        let shapes = worn.flat_map(|shape| self.shape(shape, Some(true))).collect();
        let avoids_hostile_ground =
            block.clauses.iter().any(|(clause, _)| matches!(clause, Clause::Avoids));
        Some(Group {
            name: block.name.text.clone(),
            span: block.name.span,
            gloss,
            members: members?,
            tendencies,
            weights,
            stances,
            avoids_hostile_ground,
            policy,
            shapes,
        })
    }
}
