//! Compiles groups. Who is in one has been compiled already, as a definition.

use super::Compiler;
use super::checker::Checker;
use crate::base::Problem;
use crate::model::*;
use crate::syntax::tree::{Block, Clause, GroupClause, Name};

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
            Predicate::Definition(_) | Predicate::Relation(_) => None,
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
        let mut group = Group {
            name: block.name.text.clone(),
            span: block.name.span,
            gloss: Gloss::default(),
            members: Expr::all([]),
            tendencies: Vec::new(),
            weights: Vec::new(),
            stances: Vec::new(),
            avoids_hostile_ground: false,
            policy: None,
            look: Look::default(),
        };
        for (clause, _) in &block.clauses {
            match clause {
                Clause::OfGroup(clause) => self.group_clause(&mut group, clause),
                // `compile_looks` reads these.
                Clause::Look(_) => {}
                // The grammar allows none of these in a group.
                Clause::When(_)
                | Clause::Upon(_)
                | Clause::OnlyFor(_)
                | Clause::OnlyWithin(_)
                | Clause::Needs(_)
                | Clause::Otherwise(_)
                | Clause::Costs(_)
                | Clause::Priority(_)
                | Clause::Effect(_)
                | Clause::Says(..)
                | Clause::Notable
                | Clause::OfAction(_)
                | Clause::UponStir(..)
                | Clause::OfDeed(_)
                | Clause::OfStory(_)
                | Clause::OfQuestion(_)
                | Clause::OfGoal(_)
                | Clause::OfEvent(_)
                | Clause::OfNorm(_)
                | Clause::OfOccasion(_)
                | Clause::OfMotion(_)
                | Clause::OfPhase(_) => {}
            }
        }
        Some(Group { members: self.members_of(&block.name.text).flatten()?, ..group })
    }

    fn group_clause(&mut self, group: &mut Group, clause: &GroupClause) {
        let model = self.model;
        match clause {
            GroupClause::Gloss(line) => self.add_gloss(&mut group.gloss, line),
            GroupClause::Tendency(name, given) => {
                let mut all = model.dimensions.iter().map(|dimension| dimension.attribute);
                let known = all.clone().map(|id| &*model[id].name);
                let found = all
                    .find(|&id| model[id].name == name.text)
                    .or_else(|| self.unknown("dimension", name, known));
                group
                    .tendencies
                    .extend(found.and_then(|id| Some((id, self.starting_value(id, given)?))));
            }
            GroupClause::Weighs(given) => {
                group.weights.extend(given.iter().filter_map(|(goal, weight)| {
                    Some((model.names.goal(goal, self.problems)?, *weight, goal.span))
                }))
            }
            GroupClause::Stance(is_friendly, layer, values) => {
                let reading = if *is_friendly { Reading::Friendly } else { Reading::Hostile };
                self.add_stances(group, reading, layer, values)
            }
            GroupClause::Avoids => group.avoids_hostile_ground = true,
            GroupClause::Policy(file) => {
                self.set_once(&mut group.policy, Some(file.clone()), "policy", file.span)
            }
            // The parser has made a definition of these.
            GroupClause::Members(_) => {}
        }
    }

    fn add_stances(&mut self, group: &mut Group, reading: Reading, layer: &Name, values: &[Name]) {
        let model = self.model;
        let found = model.layer_named(&layer.text);
        let Some(layer) = found.or_else(|| self.unknown("layer", layer, model.layer_names()))
        else {
            return;
        };
        let words = layer.values.iter().map(|value| value.word);
        let what = format!("`{}`", model[layer.attribute].name);
        for value in values {
            let found = words.clone().find(|&word| model[word] == value.text);
            let known = words.clone().map(|word| &*model[word]);
            let Some(word) = found.or_else(|| self.unknown(&what, value, known)) else { continue };
            if group.stances.iter().any(|&(id, taken, _)| (id, taken) == (layer.attribute, word)) {
                let message = format!("this group has a stance on `{}` already", value.text);
                self.problems.error(value.span, message, "keep one of the two");
            }
            group.stances.push((layer.attribute, word, reading));
        }
    }
}
