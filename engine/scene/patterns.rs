//! Checks what tests and ways of playing say about the things of a happening or a choice.

use crate::base::{Problem, Problems, composed};
use crate::model::*;
use crate::sim::Habit;
use crate::syntax::testing as tree;
use crate::syntax::tree::Name;

pub struct Patterns<'a> {
    pub model: &'a Model,
    pub names: &'a dyn SceneNames,
    pub problems: &'a mut Problems,
}

impl Patterns<'_> {
    pub fn condition(&mut self, Name { text, span }: &Name) -> Option<Expr> {
        let expr = compile_question(self.model, self.names, text, *span, self.problems)?;
        if expr.ty != Type::Truth {
            let hint = format!("it is {}; compare it with something", self.model.describe(expr.ty));
            return self.problems.fail(*span, "this is not a condition", hint);
        }
        Some(expr)
    }

    pub fn agent(&mut self, name: &Name) -> Option<EntityId> {
        let wanted = Parameter { name: "player".to_owned(), kind: self.model.core.agent };
        self.argument(name, &wanted)?.1.or_else(|| {
            self.problems.fail(name.span, "a player is one agent", "give its name in the scene")
        })
    }

    /// For a rule's first arguments: a condition on variable 0, and the thing if it names one.
    pub fn arguments(
        &mut self,
        rule: &Signature,
        args: &[Name],
    ) -> Option<Vec<(Expr, Option<EntityId>)>> {
        if let Some(extra) = args.get(rule.parameters.len()) {
            let names: Vec<&str> =
                rule.parameters.iter().map(|parameter| &*parameter.name).collect();
            let hint = format!("it is `{}({})`", rule.name, names.join(", "));
            return self.problems.fail(extra.span, "this is one thing too many", hint);
        }
        args.iter().zip(&rule.parameters).map(|(arg, wanted)| self.argument(arg, wanted)).collect()
    }

    pub(super) fn argument(
        &mut self,
        arg: &Name,
        wanted: &Parameter,
    ) -> Option<(Expr, Option<EntityId>)> {
        let (model, name, variable) =
            (self.model, composed(&arg.text), Expr::variable(0, Type::Thing(wanted.kind)));
        let thing = match model[wanted.kind].amounts.as_ref().filter(|_| name != "_") {
            Some(range) => {
                let amount = name.parse().ok().filter(|amount| range.contains(amount));
                let hint = format!("give a whole number in {}, or `_`", model[wanted.kind].name);
                let amount = amount.or_else(|| {
                    self.problems.fail(arg.span, "this amount is out of range", hint)
                })?;
                Some(EntityId::new(wanted.kind, amount, 0))
            }
            None => self.names.find(&name),
        };
        let (kind, test) = match (
            thing,
            model.names.kinds.get(&name),
            model.groups.iter().find(|group| group.name == name),
        ) {
            _ if name == "_" => (wanted.kind, Expr::all([])),
            (Some(thing), ..) => (
                thing.kind(),
                Expr::same(variable, Expr::constant(thing, Type::Thing(thing.kind()))),
            ),
            (_, Some(kind), _) => (kind, Expr::test(Op::IsKind(kind), vec![variable])),
            (.., Some(group)) => (model.core.agent, group.members.clone()),
            _ if self.names.is_damaged(&name) || model.names.is_damaged(&name) => return None,
            _ => {
                let known = self
                    .problems
                    .candidates(|| self.names.names())
                    .into_iter()
                    .chain(model.names.kinds.names())
                    .chain(model.groups.iter().map(|group| &*group.name));
                self.problems.push(Problem::unknown(
                    arg.span,
                    format!("`{name}` is no thing, kind or group"),
                    &name,
                    known,
                    "write `_` for anything",
                ));
                return None;
            }
        };
        if !(model.is_a(kind, wanted.kind) || (thing.is_none() && model.overlap(kind, wanted.kind)))
        {
            let [wanted_kind, kind] =
                [wanted.kind, kind].map(|kind| model.describe(Type::Thing(kind)));
            return self.problems.fail(
                arg.span,
                format!("`{}` is always {wanted_kind}", wanted.name),
                format!("`{name}` is {kind}, so this could never match"),
            );
        }
        Some((test, thing))
    }

    pub fn habit(&mut self, habit: &tree::Habit) -> Option<Habit> {
        let (model, mut action, mut args) = (self.model, None, Vec::new());
        if let Some((name, given)) = &habit.call {
            let id = match model.names.task(name, self.problems)? {
                Task::Action(id) if !model[id].is_mishap() => id,
                Task::Action(_) | Task::Event(_) => {
                    return self.problems.fail(
                        name.span,
                        "a player cannot choose this",
                        "name an action",
                    );
                }
            };
            (action, args) = (Some(id), self.arguments(&model[id].signature, given)?);
        }
        let when = habit.when.as_ref().map_or(Some(None), |when| self.condition(when).map(Some))?;
        Some(Habit { is_repeated: habit.is_repeated, verb: habit.verb, action, args, when })
    }

    pub fn habit_line(&mut self, line: &Name) -> Option<Habit> {
        let habit = crate::syntax::parse_habit(&line.text, line.span, self.problems)?;
        self.habit(&habit)
    }
}
