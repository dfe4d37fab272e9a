//! The happenings that a test speaks of.

use std::ops::Range;

use super::patterns::Patterns;
use super::values::single_value;
use super::yaml::{Node, Shape};
use crate::base::{Problem, Time};
use crate::model::*;
use crate::syntax::testing as tree;
use crate::syntax::tree::Name;

/// For each sort of rule, what can happen to it. A bare name means the first.
const OF_ACTIONS: &[&str] =
    &["done", "action", "interrupted", "continued", "asked", "agreed", "refused", "failed"];
const OF_EVENTS: &[&str] = &["event", "failed"];
const OF_OCCASIONS: &[&str] = &["occasion", "over"];
const OF_MISHAPS: &[&str] = &["mishap"];
const OF_GOALS: &[&str] = &["achieved", "goal", "resumed", "dropped", "stuck"];
const OF_NORMS: &[&str] = &["breach", "offended", "kept", "mended"];
const OF_QUESTIONS: &[&str] = &["right", "wrong"];
const OF_STORIES: &[&str] = &["story"];
const TOLD: &str = "told";
/// What can happen to a fact, or to word of a deed.
const OF_TELLINGS: [&str; 3] = [TOLD, "lie", "found_out"];
/// The stages that are aimed at someone.
const ADDRESSED: [&str; 7] = [TOLD, "asked", "agreed", "refused", "offended", "lie", "found_out"];

fn all_stages() -> impl Iterator<Item = &'static str> {
    [
        OF_ACTIONS,
        OF_EVENTS,
        OF_OCCASIONS,
        OF_MISHAPS,
        OF_GOALS,
        OF_NORMS,
        OF_STORIES,
        OF_QUESTIONS,
        &[TOLD, "said", "lie", "found_out"],
    ]
    .concat()
    .into_iter()
}

pub enum Matter {
    Any,
    Rule(Signature),
    /// A relation or an attribute, and a condition on variable 0 for the value that is told.
    Fact(String, Expr),
    /// A tag that is done, or any deed that is told of, its name, and whether it is to be denied.
    Deed(DeedName, String, Option<bool>),
}

pub struct Pattern {
    /// The same word as a happening's `type` in JSON.
    pub stage: &'static str,
    pub matter: Matter,
    /// For its first arguments. Each of these, and of the next two, is a condition on variable 0.
    pub args: Vec<Expr>,
    pub by: Option<Expr>,
    pub to: Option<Expr>,
    /// The first argument, if that is one thing.
    pub subject: Option<EntityId>,
    pub times: Range<Time>,
}

impl Pattern {
    /// Such as `done steal` or `breach`.
    pub fn title(&self) -> String {
        match &self.matter {
            Matter::Any => self.stage.to_owned(),
            Matter::Rule(Signature { name, .. })
            | Matter::Fact(name, _)
            | Matter::Deed(_, name, _) => {
                format!("{} {name}", self.stage)
            }
        }
    }
}

fn parameter(name: &str, kind: KindId) -> Parameter {
    Parameter { name: name.to_owned(), kind }
}

fn is_value(value: Value, ty: Type) -> Expr {
    Expr::same(Expr::variable(0, ty), Expr::constant(value, ty))
}

/// A stage, what it is said of, and what the pattern's first arguments must fit.
type Meaning = (&'static str, Matter, Signature);

impl Patterns<'_> {
    pub fn happening(&mut self, pattern: &tree::Pattern, times: Range<Time>) -> Option<Pattern> {
        let mut written = &pattern.args[..];
        let is_given = |it: &&str| pattern.stage.as_ref().is_some_and(|stage| stage.text == *it);
        let (name, telling) = (&pattern.name.text, OF_TELLINGS.into_iter().find(is_given));
        let is_told = telling.is_some();
        let is_fact = self.model.names.predicates.get(name).is_some()
            || self.model.attributes.iter().any(|attribute| attribute.name == *name);
        let deed = self.model.deed_named(name).filter(|deed| match deed {
            _ if is_told => !is_fact && self.model.names.memorable.contains(deed),
            DeedName::Tag(_) => pattern.stage.as_ref().is_none_or(|stage| stage.text == "done"),
            DeedName::Action(_) | DeedName::Breach(_) => false,
        });
        let (stage, matter, mut signature) = match &pattern.stage {
            _ if let Some(deed) = deed => {
                let signature = self.model.deed_signature(deed).clone();
                let is_value = |last: &&Name| {
                    is_told
                        && written.len() == signature.parameters.len() + 1
                        && ["yes", "no", "_"].contains(&&*last.text)
                };
                let value = written.last().filter(is_value).map(|value| &*value.text);
                written = &written[..written.len() - usize::from(value.is_some())];
                let is_denial = (value != Some("_")).then_some(value == Some("no"));
                (telling.unwrap_or("done"), Matter::Deed(deed, name.clone(), is_denial), signature)
            }
            _ if let Some(stage) = telling.filter(|_| pattern.name.text != "_") => {
                self.fact(stage, &pattern.name, &mut written)?
            }
            stage => self.rule(&pattern.name, stage.as_ref())?,
        };
        let agent = self.model.core.agent;
        if let (Matter::Rule(_), "offended") = (&matter, stage) {
            signature.parameters.push(parameter("witness", agent));
        }
        let (args, things): (Vec<_>, Vec<_>) =
            self.arguments(&signature, written)?.into_iter().unzip();
        if let Some(to) = pattern.to.as_ref().filter(|_| !ADDRESSED.contains(&stage)) {
            let hint = format!("`to` goes with {}", crate::base::listed(&ADDRESSED));
            return self.problems.fail(to.span, format!("`{stage}` is aimed at nobody"), hint);
        }
        let mut who = |word, name: &Option<Name>| match name {
            Some(name) => self.argument(name, &parameter(word, agent)).map(|(test, _)| Some(test)),
            None => Some(None),
        };
        let (by, to) = (who("by", &pattern.by)?, who("to", &pattern.to)?);
        Some(Pattern {
            stage,
            matter,
            args,
            by,
            to,
            subject: things.first().copied().flatten(),
            times,
        })
    }

    /// Takes the value, if there is one, off the end of `args`.
    fn fact(&mut self, stage: &'static str, name: &Name, args: &mut &[Name]) -> Option<Meaning> {
        let (model, text) = (self.model, if name.text == "place" { "holder" } else { &name.text });
        let mut attributes = model.attributes.iter().filter(|attribute| attribute.name == text);
        let (signature, attribute) = match (model.names.predicates.get(text), attributes.next()) {
            (Some(Predicate::Relation(id)), _) => (model[id].signature.clone(), None),
            (_, Some(first)) => {
                let owner =
                    if attributes.next().is_some() { model.core.thing } else { first.owner };
                let parameters = vec![parameter("thing", owner)];
                (Signature { name: text.to_owned(), parameters, span: name.span }, Some(first))
            }
            _ => {
                let relations = model.relations.iter().map(|relation| &*relation.signature.name);
                let known =
                    relations.chain(model.attributes.iter().map(|attribute| &*attribute.name));
                let message = format!("there is no relation or attribute called `{text}`");
                self.problems.push(Problem::unknown(
                    name.span,
                    message,
                    text,
                    known,
                    "name what is told",
                ));
                return None;
            }
        };
        let value =
            (args.len() == signature.parameters.len() + 1).then(|| args.split_off_last()).flatten();
        let test = match (value, attribute) {
            (None, None) => is_value(Value::YES, Type::Truth),
            (None, Some(_)) => Expr::all([]),
            (Some(value), _) => self.told_value(value, attribute)?,
        };
        Some((stage, Matter::Fact(text.to_owned(), test), signature))
    }

    /// With no attribute, it is whether a relation holds.
    fn told_value(&mut self, value: &Name, attribute: Option<&Attribute>) -> Option<Expr> {
        let ty = attribute.map_or(Type::Truth, |attribute| attribute.ty);
        let constant = match (&*value.text, ty, attribute) {
            ("_", ..) => return Some(Expr::all([])),
            ("nothing", Type::Thing(_), _) => Value::NOTHING,
            (_, Type::Thing(kind), _) => {
                return Some(self.argument(value, &parameter("the value", kind))?.0);
            }
            (text, _, Some(attribute)) => {
                let node = Node { shape: Shape::Text(text.to_owned()), span: value.span };
                single_value(self.model, attribute, &node, self.problems)?
            }
            ("yes", ..) => Value::YES,
            ("no", ..) => Value::NO,
            _ => {
                let hint = "after a relation's things, only `yes` or `no` may follow";
                return self.problems.fail(value.span, "this is one thing too many", hint);
            }
        };
        Some(is_value(constant, ty))
    }

    /// Each rule of some name, with what can happen to it.
    fn rules(&self, name: &str) -> Vec<(&'static [&'static str], Signature)> {
        let model = self.model;
        let task = model.names.tasks.get(name).map(|task| {
            let stages = match task {
                Task::Event(_) => OF_EVENTS,
                Task::Action(id) if model[id].occasion.is_some() => OF_OCCASIONS,
                Task::Action(id) if model[id].is_mishap() => OF_MISHAPS,
                Task::Action(_) => OF_ACTIONS,
            };
            (stages, model.signature(task).clone())
        });
        let goal = model.names.goals.get(name).map(|goal| {
            let parameters = model[goal].given().to_vec();
            (OF_GOALS, Signature { parameters, ..model[goal].signature.clone() })
        });
        let norm = model.norms.iter().find(|norm| norm.signature.name == name);
        let story = model.stories.iter().find(|story| story.signature.name == name);
        let question = model.questions.iter().find(|question| question.signature.name == name);
        [
            question.map(|question| {
                let parameters = vec![parameter("player", model.core.agent)];
                (OF_QUESTIONS, Signature { parameters, ..question.signature.clone() })
            }),
            task,
            goal,
            norm.map(|norm| (OF_NORMS, norm.signature.clone())),
            story.map(|story| (OF_STORIES, story.signature.clone())),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// A stage with no rule, or with `_` for one, is about any.
    fn rule(&mut self, name: &Name, stage: Option<&Name>) -> Option<Meaning> {
        let (model, rules) = (self.model, self.rules(&name.text));
        let stages = || {
            rules.iter().flat_map(|(stages, rule)| stages.iter().map(move |&stage| (stage, rule)))
        };
        if let Some((stage, rule)) =
            stages().find(|&(found, _)| stage.is_none_or(|wanted| wanted.text == found))
        {
            return Some((stage, Matter::Rule(rule.clone()), rule.clone()));
        }
        let alone = stage.map_or(Some(name), |stage| (name.text == "_").then_some(stage));
        if let Some(stage) = alone.and_then(|alone| all_stages().find(|&stage| stage == alone.text))
        {
            let parameters = vec![parameter("first", model.core.thing)];
            return Some((
                stage,
                Matter::Any,
                Signature { name: stage.to_owned(), parameters, span: name.span },
            ));
        }
        self.problems.push(match stage {
            Some(stage) if name.text == "_" => {
                let message = format!("no happening is called `{}`", stage.text);
                Problem::unknown(stage.span, message, &stage.text, all_stages(), "")
            }
            Some(stage) if !rules.is_empty() => {
                let message = format!("`{}` is not said of `{}`", stage.text, name.text);
                Problem::unknown(
                    stage.span,
                    message,
                    &stage.text,
                    stages().map(|(stage, _)| stage),
                    "",
                )
            }
            _ => {
                let norms = model.norms.iter().map(|norm| &*norm.signature.name);
                let stories = model.stories.iter().map(|story| &*story.signature.name);
                let known = model
                    .names
                    .tasks
                    .names()
                    .chain(model.names.goals.names())
                    .chain(norms)
                    .chain(stories)
                    .chain(model.questions.iter().map(|question| &*question.signature.name))
                    .chain(model.names.tags.names());
                let known = known
                    .chain(all_stages().filter(|_| stage.is_none()).map(|stage| -> &str { stage }));
                let message = format!("there is no action, goal or norm called `{}`", name.text);
                Problem::unknown(
                    name.span,
                    message,
                    &name.text,
                    known,
                    "check which files the scene uses",
                )
            }
        });
        None
    }
}
