//! The scope in which an expression is checked, and the look-up of its names.

use super::SceneNames;
use crate::base::{Problem, Problems, Span};
use crate::model::names::undeclared;
use crate::model::*;
use crate::syntax::tree::{self, Name};

/// Definitions are copied in where they are used, so a short text can grow without bound.
const MAX_SIZE: usize = 20_000;
const MAX_HEIGHT: usize = 200;

/// Its methods give `None` once they have reported an error, or met the result of an earlier one.
pub struct Checker<'a> {
    pub model: &'a Model,
    pub problems: &'a mut Problems,
    pub variables: Vec<(String, Type)>,
    /// Inside a kind, a bare name may be an attribute of variable 0.
    pub own_kind: Option<KindId>,
    pub scene: Option<&'a dyn SceneNames>,
    /// Uses of definitions that have no body.
    pub uncompiled: Vec<(DefinitionId, Span)>,
}

impl<'a> Checker<'a> {
    pub fn new(model: &'a Model, problems: &'a mut Problems) -> Self {
        Self {
            model,
            problems,
            variables: Vec::new(),
            own_kind: None,
            scene: None,
            uncompiled: Vec::new(),
        }
    }

    pub fn with(model: &'a Model, problems: &'a mut Problems, parameters: &[Parameter]) -> Self {
        let variables = parameters.iter().map(|p| (p.name.clone(), Type::Thing(p.kind))).collect();
        Self { variables, ..Self::new(model, problems) }
    }

    pub fn enter_definition(&mut self, index: usize) -> &mut Self {
        let definition = &self.model.definitions[index];
        self.variables = definition.parameters.clone();
        self.own_kind =
            self.variables.first().and_then(|first| first.1.kind()).filter(|_| definition.is_group);
        self
    }

    /// Brings a new variable into scope.
    pub fn bind(&mut self, name: &Name, kind: KindId) -> Option<Binder> {
        if name.text != "_" && self.variables.iter().any(|variable| variable.0 == name.text) {
            let message = format!("`{}` already stands for something here", name.text);
            return self.problems.fail(name.span, message, "choose another name");
        }
        if self.variables.len() >= MAX_SLOTS {
            let hint = format!("a rule may have {MAX_SLOTS}");
            return self.problems.fail(name.span, "there are too many variables", hint);
        }
        self.variables.push((name.text.clone(), Type::Thing(kind)));
        Some(Binder { name: name.text.as_str().into(), slot: self.variables.len() - 1, kind })
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        let parameter =
            |(name, ty): &(String, Type)| Some(Parameter { name: name.clone(), kind: ty.kind()? });
        self.variables.iter().filter_map(parameter).collect()
    }

    /// `wanted` is the type that would fit, which sharpens the hint for an unknown name.
    pub fn name(&mut self, name: &Name, wanted: Option<Type>) -> Option<Expr> {
        let (model, text) = (self.model, name.text.as_str());
        if text == "_" {
            let hint = "`_` leaves an argument of a step to the planner; here, use `some`";
            return self.problems.fail(name.span, "`_` cannot stand here", hint);
        }
        let word = model.names.words.get(text).map(|&word| Expr::constant(word, Type::Word(word)));
        if let (Some(word), Some(Type::Choice(_))) = (&word, wanted) {
            return Some(word.clone());
        }
        if let Some(slot) = self.variables.iter().rposition(|variable| variable.0 == text) {
            return Some(Expr::variable(slot, self.variables[slot].1));
        }
        if let Some(kind) = self.own_kind.filter(|&kind| model.attribute(kind, text).is_some()) {
            return self.attribute(Expr::variable(0, Type::Thing(kind)), name, name.span);
        }
        if let Some(thing) = self.scene.and_then(|scene| scene.find(text)) {
            return Some(Expr::constant(thing, Type::Thing(thing.kind())));
        }
        match text {
            "time" => Some(Expr::new(Op::Clock, Vec::new(), Type::Clock)),
            "outdoors" => {
                Some(Expr::constant(model.core.outdoors(), Type::Thing(model.core.place)))
            }
            "day" => Some(Expr::new(Op::Weekday, Vec::new(), Type::Choice(Model::WEEKDAYS))),
            _ if model.names.predicates.get(text).is_some() => self.call(&tree::Call {
                name: name.clone(),
                arguments: Vec::new(),
                span: name.span,
            }),
            _ if self.scene.is_some_and(|scene| scene.is_damaged(text)) => None,
            _ => word.or_else(|| self.unknown_name(name, wanted)),
        }
    }

    /// Reports a name that is none of the `known` ones, unless that follows from an earlier error.
    pub fn unknown<'k, T>(
        &mut self,
        what: &str,
        name: &Name,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<T> {
        self.model.names.report(&name.text, self.problems, || undeclared(what, name, known))
    }

    fn unknown_name<T>(&mut self, name: &Name, wanted: Option<Type>) -> Option<T> {
        let (model, text) = (self.model, name.text.as_str());
        let message = format!("`{text}` means nothing here");
        let has_it = |(_, ty): &&(String, Type)| {
            ty.kind().is_some_and(|k| model.attribute(k, text).is_some())
        };
        let problem = if let Some(Type::Choice(choice)) = wanted {
            Problem::unknown(
                name.span,
                message,
                text,
                model[choice].iter().map(|&w| &*model[w]),
                "",
            )
        } else if model.names.kinds.get(text).is_some() {
            let hint = format!("to ask about a thing's kind, write `is {} {text}`", article(text));
            Problem::new(name.span, format!("`{text}` is a kind, not one thing"), hint)
        } else if let Some((owner, _)) = self.variables.iter().find(has_it) {
            Problem::new(name.span, message, format!("did you mean `{owner}.{text}`?"))
        } else if matches!(text, "true" | "false" | "none" | "null") {
            Problem::new(name.span, message, "write `yes`, `no` or `nothing`")
        } else {
            let mut known: Vec<&str> = self.variables.iter().map(|v| &*v.0).collect();
            known.retain(|name| !matches!(*name, "" | "_"));
            known.extend(self.own_kind.into_iter().flat_map(|kind| model.attribute_names(kind)));
            known.extend(self.scene.into_iter().flat_map(|scene| scene.names()));
            let wider =
                model.names.predicates.names().chain(["time", "day", "outdoors", "yes", "nothing"]);
            known.extend(crate::base::closest(
                text,
                wider.chain(model.words.iter().map(String::as_str)),
            ));
            let advice = if self.scene.is_some() {
                "add it to the scene"
            } else {
                "make it a parameter, or if it is in the scene, declare it with `thing`"
            };
            Problem::unknown(name.span, message, text, known, advice)
        };
        model.names.report(text, self.problems, || problem)
    }

    pub fn find_attribute(&mut self, kind: KindId, name: &Name) -> Option<AttributeId> {
        let (model, text) = (self.model, name.text.as_str());
        model.attribute(kind, text).or_else(|| {
            model.names.report(text, self.problems, || {
                let message = format!("`{}` has no attribute `{text}`", model[kind].name);
                if text == "place" {
                    return Problem::new(
                        name.span,
                        "`place` is worked out, not stored",
                        "use `holder`",
                    );
                }
                match model
                    .family(kind)
                    .iter()
                    .find(|&below| model.attribute(below, text).is_some())
                {
                    Some(below) => {
                        let hint = format!("only {} has it", model.describe(Type::Thing(below)));
                        Problem::new(name.span, message, hint)
                    }
                    None => {
                        let advice = format!("add it to `kind {}`", model[kind].name);
                        let known = model.attribute_names(kind).chain(["place"]);
                        Problem::unknown(name.span, message, text, known, &advice)
                    }
                }
            })
        })
    }

    pub fn attribute(&mut self, subject: Expr, name: &Name, subject_span: Span) -> Option<Expr> {
        let Some(kind) = subject.ty.kind() else {
            let hint = format!("this is {}", self.model.describe(subject.ty));
            return self.problems.fail(subject_span, "only things have attributes", hint);
        };
        if name.text == "place" {
            return Some(Expr::new(Op::PlaceOf, vec![subject], Type::Thing(self.model.core.place)));
        }
        let id = self.find_attribute(kind, name)?;
        let op = if self.model[id].is_layer { Op::Layer(id) } else { Op::Attribute(id) };
        let mut read = Expr::new(op, vec![subject], self.model[id].ty);
        read.timed |= self.model[id].drifts;
        Some(read)
    }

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
            let names: Vec<&str> = parameters.iter().map(|parameter| parameter.0).collect();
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
                _ => self.possibly(argument, ty, &format!("`{name}` of `{}`", call.name.text)),
            };
        let checked: Vec<_> = call.arguments.iter().zip(parameters).map(check).collect();
        let misfits: Vec<usize> =
            (0..checked.len()).filter(|&own| checked[own].is_none()).collect();
        if let [a, b] = misfits[..]
            && self.problems.len() == before + 2
        {
            let fit = [(a, b), (b, a)].map(|(own, other)| {
                self.possibly(&call.arguments[own], parameters[other].1, "").is_some()
            });
            self.problems.truncate(if fit == [true; 2] { before } else { before + 2 });
            if fit == [true; 2] {
                let names: Vec<&str> = parameters.iter().map(|own| own.0).collect();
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
        let typed: Vec<_> =
            signature.parameters.iter().map(|p| (&*p.name, Type::Thing(p.kind))).collect();
        self.arguments(call, &typed, open)
    }

    pub fn call(&mut self, call: &tree::Call) -> Option<Expr> {
        let (model, text) = (self.model, call.name.text.as_str());
        match model.names.predicates.get(text) {
            Some(Predicate::Relation(id)) => {
                let args = self.arguments_of(call, &model[id].signature, false)?;
                Some(Expr::test(Op::Related(id), args))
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
            None => model.names.report(text, self.problems, || {
                let message = format!("there is no relation or definition called `{text}`");
                if model.names.tasks.get(text).is_some() {
                    let hint = match self.scene {
                        Some(_) => "a scene gives goals and single actions; write a goal that `wants done` this",
                        None => "actions and events go after `wants done` or `steps`",
                    };
                    return Problem::new(call.name.span, message, hint);
                }
                let goals = model.names.goals.names().filter(|_| self.scene.is_some());
                let known = model
                    .names
                    .predicates
                    .names()
                    .chain(["distance", "friendly_layers", "hostile_layers"])
                    .chain(goals);
                Problem::unknown(
                    call.name.span,
                    message,
                    text,
                    known,
                    "declare it with `relation` or `define`",
                )
            }),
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
        let expanded = (size <= MAX_SIZE).then(|| body.substitute(&args, self.variables.len()));
        expanded.filter(|expr| expr.height() <= MAX_HEIGHT && expr.fits_slots()).or_else(|| {
            let message = format!(
                "`{}` grows too large when its definitions are written out",
                definition.name
            );
            self.problems.fail(call.span, message, "keep part of the result in an attribute")
        })
    }
}
