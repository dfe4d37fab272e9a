//! The scope in which an expression is checked, and the look-up of its names.

use super::SceneNames;
use crate::base::{Problem, Problems, Span};
use crate::model::names::undeclared;
use crate::model::*;
use crate::syntax::tree::{self, Name};

/// Its methods give `None` once they have reported an error, or met the result of an earlier one.
pub struct Checker<'a> {
    pub model: &'a Model,
    pub problems: &'a mut Problems,
    pub variables: Vec<(String, Type)>,
    /// Inside a kind, a bare name may be an attribute of variable 0.
    pub enclosing_kind: Option<KindId>,
    pub scene: Option<&'a dyn SceneNames>,
    /// Uses of definitions that have no body.
    pub uncompiled: Vec<(DefinitionId, Span)>,
    pub may_read_elapsed: bool,
    /// How many problems there were before this rule's.
    pub earlier_problems: usize,
}

impl<'a> Checker<'a> {
    pub fn new(model: &'a Model, problems: &'a mut Problems) -> Self {
        Self {
            model,
            earlier_problems: problems.len(),
            problems,
            variables: Vec::new(),
            enclosing_kind: None,
            scene: None,
            uncompiled: Vec::new(),
            may_read_elapsed: false,
        }
    }

    pub fn with(model: &'a Model, problems: &'a mut Problems, parameters: &[Parameter]) -> Self {
        let variables = parameters
            .iter()
            .map(|parameter| (parameter.name.clone(), Type::Thing(parameter.kind)))
            .collect();
        Self { variables, ..Self::new(model, problems) }
    }

    pub fn enter_definition(&mut self, index: usize) -> &mut Self {
        let definition = &self.model.definitions[index];
        self.variables = definition.parameters.clone();
        self.enclosing_kind =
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
        let (slot, site) = (self.variables.len() - 1, Site(Some(name.span)));
        Some(Binder { name: name.text.as_str().into(), slot, kind, site })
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
            return Some(self.variable(slot));
        }
        if let Some(kind) =
            self.enclosing_kind.filter(|&kind| model.attribute(kind, text).is_some())
        {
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
            "elapsed" if word.is_none() && self.scene.is_none() => self.elapsed(name),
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
        // One slip where a name is brought in would otherwise be an error at each use.
        if self.problems.last_message_from(self.earlier_problems) == Some(&message) {
            return None;
        }
        let has_it = |(_, ty): &&(String, Type)| {
            ty.kind().is_some_and(|kind| model.attribute(kind, text).is_some())
        };
        let problem = if text.contains('#') {
            let hint = "it has been removed, or was never made";
            Problem::new(name.span, format!("there is no thing called `{text}`"), hint)
        } else if let Some(Type::Choice(choice)) = wanted {
            Problem::unknown(
                name.span,
                message,
                text,
                model[choice].iter().map(|&word| &*model[word]),
                "",
            )
        } else if model.names.kinds.get(text).is_some() {
            let hint = format!("to ask about a thing's kind, write `is {} {text}`", article(text));
            Problem::new(name.span, format!("`{text}` is a kind, not one thing"), hint)
        } else if let Some((owner, _)) = self.variables.iter().find(has_it) {
            Problem::new(name.span, message, format!("did you mean `{owner}.{text}`?"))
        } else if Features::WORDS.contains(&text) {
            let hint = "only a blank reads a name's gender: `{me: feminine=... | other=...}`, or for two people, `{me and other: feminine=... | other=...}`";
            Problem::new(name.span, message, hint)
        } else if matches!(text, "true" | "false" | "none" | "null") {
            Problem::new(name.span, message, "write `yes`, `no` or `nothing`")
        } else {
            let mut known: Vec<&str> = self.variables.iter().map(|(name, _)| &**name).collect();
            known.retain(|name| !matches!(*name, "" | "_"));
            known.extend(
                self.enclosing_kind.into_iter().flat_map(|kind| model.attribute_names(kind)),
            );
            let scene = self.scene;
            known.extend(self.problems.candidates(|| scene.map_or(Vec::new(), SceneNames::names)));
            let wider =
                model.names.predicates.names().chain(["time", "day", "outdoors", "yes", "nothing"]);
            known.extend(crate::base::closest(
                text,
                wider.chain(model.words.iter().map(String::as_str)),
            ));
            let advice = if self.scene.is_some() {
                "add it to the scene".to_owned()
            } else {
                format!(
                    "make it a parameter, or if it is in the scene, declare it with `thing`, as in `thing {text}: Place`"
                )
            };
            Problem::unknown(name.span, message, text, known, &advice)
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
                if text == "at" {
                    return Problem::new(name.span, message, "where a thing is, is its `holder`");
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
}
