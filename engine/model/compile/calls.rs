//! Checks the arguments of a call, and writes out the definition that it names.

use super::checker::Checker;
use crate::base::Problem;
use crate::model::*;
use crate::syntax::tree;

/// Definitions are copied in where they are used, so a short text can grow without bound.
pub const MAX_SIZE: usize = 20_000;
const MAX_SIZE_IN_ALL: usize = 2_000_000;
const MAX_HEIGHT: usize = 200;

fn unknown_call(model: &Model, name: &tree::Name, is_in_scene: bool) -> Problem {
    let (text, span) = (name.text.as_str(), name.span);
    let message = format!("there is no relation or definition called `{text}`");
    if model.names.tags.get(text).is_some() {
        return Problem::new(span, message, format!("it is a tag; ask `me remembers {text}(...)`"));
    }
    if model.names.tasks.get(text).is_some() {
        let hint = match is_in_scene {
            true => "a scene gives goals and single actions; write a goal that `wants done` this",
            false => "actions and events go after `wants done` or `steps`",
        };
        return Problem::new(span, message, hint);
    }
    let built_in = ["distance", "friendly_layers", "hostile_layers"];
    let goals = model.names.goals.names().filter(|_| is_in_scene);
    let known = model.names.predicates.names().chain(built_in).chain(goals);
    Problem::unknown(span, message, text, known, "declare it with `relation` or `define`")
}

impl Checker<'_> {
    /// Checks a call's arguments against named types. With `open`, `_` makes a new variable.
    pub fn arguments(
        &mut self,
        call: &tree::Call,
        parameters: &[(&str, Type)],
        open: bool,
    ) -> Option<Vec<Expr>> {
        if call.arguments.len() != parameters.len() {
            let (name, count) = (&call.name.text, parameters.len());
            let plural = if count == 1 { "" } else { "s" };
            let message =
                format!("`{name}` takes {count} argument{plural}, not {}", call.arguments.len());
            let names: Vec<&str> = parameters.iter().map(|&(name, _)| name).collect();
            return self.problems.fail(
                call.span,
                message,
                format!("it is `{name}({})`", names.join(", ")),
            );
        }
        let before = self.problems.len();
        let check =
            |(argument, &(name, ty)): (&tree::Expr, &(&str, Type))| match (&argument.node, ty) {
                (tree::Node::Name(blank), Type::Thing(kind)) if open && blank.text == "_" => {
                    Some(Expr::variable(self.bind(blank, kind)?.slot, ty))
                }
                (_, Type::Thing(kind)) if self.model[kind].amounts.is_some() => {
                    let number = self.check_as(
                        argument,
                        Type::Number,
                        &format!("`{name}` of `{}`", call.name.text),
                    )?;
                    self.as_amount(number, kind, argument.span)
                }
                _ => self.check_as_possible(
                    argument,
                    ty,
                    &format!("`{name}` of `{}`", call.name.text),
                ),
            };
        let checked: Vec<_> = call.arguments.iter().zip(parameters).map(check).collect();
        let misfits: Vec<usize> =
            (0..checked.len()).filter(|&index| checked[index].is_none()).collect();
        if let [a, b] = misfits[..]
            && self.problems.len() == before + 2
        {
            let fit = [(a, b), (b, a)].map(|(given, other)| {
                self.check_as_possible(&call.arguments[given], parameters[other].1, "").is_some()
            });
            self.problems.truncate(if fit == [true; 2] { before } else { before + 2 });
            if fit == [true; 2] {
                let names: Vec<&str> = parameters.iter().map(|&(name, _)| name).collect();
                let message = format!("`{}` and `{}` are the wrong way round", names[a], names[b]);
                self.problems.error(
                    call.span,
                    message,
                    format!("it is `{}({})`", call.name.text, names.join(", ")),
                );
            }
        }
        checked.into_iter().collect()
    }

    pub fn arguments_of(
        &mut self,
        call: &tree::Call,
        signature: &Signature,
        open: bool,
    ) -> Option<Vec<Expr>> {
        let typed: Vec<_> = signature
            .parameters
            .iter()
            .map(|parameter| (&*parameter.name, Type::Thing(parameter.kind)))
            .collect();
        self.arguments(call, &typed, open)
    }

    pub fn call(&mut self, call: &tree::Call) -> Option<Expr> {
        let (model, text) = (self.model, call.name.text.as_str());
        match model.names.predicates.get(text) {
            Some(Predicate::Relation(id)) => {
                let args = self.arguments_of(call, &model[id].signature, false)?;
                let Some(tie) = model[id].tie else {
                    return Some(Expr::test(Op::Related(id), args));
                };
                let mut read = Expr::new(Op::Tie(id, tie.usual), args, Type::Number);
                read.timed |= tie.fades.0 > 0;
                Some(read)
            }
            Some(Predicate::Definition(id)) => self.expand(id, call),
            None if text == "friendly_layers" || text == "hostile_layers" => {
                let [agent, thing] = [model.core.agent, model.core.thing].map(Type::Thing);
                let args = self.arguments(call, &[("who", agent), ("thing", thing)], false)?;
                let reading =
                    if text == "friendly_layers" { Reading::Friendly } else { Reading::Hostile };
                Some(Expr::new(Op::Readings(reading), args, Type::Number))
            }
            None if text == "distance" => {
                let thing = Type::Thing(model.core.thing);
                let args = self.arguments(call, &[("a", thing), ("b", thing)], false)?;
                Some(Expr::new(Op::Distance, args, Type::Distance))
            }
            None => {
                let is_in_scene = self.scene.is_some();
                model
                    .names
                    .report(text, self.problems, || unknown_call(model, &call.name, is_in_scene))
            }
        }
    }

    fn expand(&mut self, id: DefinitionId, call: &tree::Call) -> Option<Expr> {
        let definition = &self.model[id];
        let typed: Vec<_> = definition.parameters.iter().map(|(name, ty)| (&**name, *ty)).collect();
        if definition.body.is_none() {
            self.uncompiled.push((id, call.name.span));
        }
        let args = self.arguments(call, &typed, false)?;
        let body = definition.body.as_ref()?;
        let mut size = 0;
        body.visit(&mut |part| {
            size += part.slot().and_then(|slot| args.get(slot)).map_or(1, Expr::size)
        });
        self.problems.copied += size.min(MAX_SIZE);
        let fits = size <= MAX_SIZE && self.problems.copied <= MAX_SIZE_IN_ALL;
        let mut expanded = fits.then(|| body.substitute(&args, self.variables.len()));
        expanded.iter_mut().for_each(|expr| expr.move_binders_to(Site(Some(call.span))));
        expanded.filter(|expr| expr.height() <= MAX_HEIGHT && expr.fits_slots()).or_else(|| {
            let message = format!(
                "`{}` grows too large when its definitions are written out",
                definition.name
            );
            self.problems.fail(call.span, message, "keep part of the result in an attribute")
        })
    }
}
