//! Compiles the lines of a scene that are written in the KB language.

use super::checker::Checker;
use crate::base::{Problem, Problems, Span};
use crate::model::*;
use crate::syntax::{self, tree};

/// The things that a scene has named.
pub trait SceneNames {
    fn find(&self, name: &str) -> Option<EntityId>;
    fn names(&self) -> Vec<&str>;
    /// Whether a thing of this name was left out because of an error.
    fn is_damaged(&self, name: &str) -> bool;
}

#[derive(Clone, Debug)]
pub enum SceneChange {
    Effect(Box<Effect>),
    Pursue(GoalId, Vec<Expr>),
    Mishap(ActionId, Vec<Expr>),
    /// Its performer takes it at once, whatever else it had in mind. It asks any partners.
    Act(ActionId, Vec<Expr>),
    /// An agent comes to believe something.
    Belief(Box<Expr>, Box<Message>),
    /// A layer is switched on or off.
    Switch(AttributeId, bool),
    /// A line of the story that changes nothing.
    Remark,
}

pub fn compile_scene_change(
    model: &Model,
    scene: &dyn SceneNames,
    text: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<SceneChange> {
    let change = compile_command(model, scene, text, span, problems)?;
    // A partner may refuse, and a scene would go on as if it had not.
    if let SceneChange::Act(action, _) = change
        && model[action].roles.len() > 1
    {
        let name = &model[action].signature.name;
        let start = span.start + (text.len() - text.trim_start().len()) as u32;
        let span = Span { start, end: span.end.min(start + name.len() as u32), ..span };
        let hint =
            "it needs a partner, who has to be asked; give its performer a goal that wants it done";
        return problems.fail(span, format!("nobody can be made to `{name}`"), hint);
    }
    Some(change)
}

/// As a line of the timeline, but it may also name an action that has partners.
pub fn compile_command(
    model: &Model,
    scene: &dyn SceneNames,
    text: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<SceneChange> {
    if syntax::is_about_a_belief(text) {
        let line = syntax::parse_question(text, span, problems)?;
        return Checker { scene: Some(scene), ..Checker::new(model, problems) }
            .planted_belief(&line);
    }
    if text.is_empty() {
        return Some(SceneChange::Remark);
    }
    if let ["switch", name, state @ ("on" | "off")] =
        text.split_whitespace().collect::<Vec<_>>()[..]
    {
        let unknown = || {
            Problem::unknown(
                span,
                format!("there is no layer called `{name}`"),
                name,
                model.layer_names(),
                "declare it",
            )
        };
        let layer =
            model.layer_named(name).or_else(|| model.names.report(name, problems, unknown))?;
        return Some(SceneChange::Switch(layer.attribute, state == "on"));
    }
    let effect = syntax::parse_change(text, span, problems)?;
    let mut checker = Checker { scene: Some(scene), ..Checker::new(model, problems) };
    if let tree::Change::Fact(tree::Expr { node: tree::Node::Call(call), .. }, true) =
        &effect.change
    {
        let (names, name) = (&model.names, &call.name.text);
        let is_predicate = names.predicates.get(name).is_some();
        let is_limited = !effect.for_every.is_empty() || effect.condition.is_some();
        if is_limited
            && !is_predicate
            && (names.goals.get(name).is_some() || names.tasks.get(name).is_some())
        {
            let message =
                format!("`for every` and `if` go with an effect, and `{name}` is not one");
            let hint = "write a line for each, or change something that the rule's `when` reads";
            return checker.problems.fail(call.name.span, message, hint);
        }
        if let Some(goal) = names.goals.get(name).filter(|_| !is_limited) {
            if is_predicate {
                let message = format!("`{name}` could be the goal or the relation");
                return checker.problems.fail(call.name.span, message, "rename one of them");
            }
            let args = checker.arguments_of(call, &model[goal].signature, false)?;
            return Some(SceneChange::Pursue(goal, args));
        }
        // A relation wins over an action of its name, unless the two are one occasion.
        if let Some(Task::Action(action)) = names.tasks.get(name).filter(|_| !is_limited)
            && (!is_predicate || (model[action].is_mishap() && model[action].occasion.is_some()))
        {
            let args = checker.arguments_of(call, &model[action].signature, false)?;
            return Some(match model[action].roles.len() {
                0 => SceneChange::Mishap(action, args),
                _ => SceneChange::Act(action, args),
            });
        }
    }
    Some(SceneChange::Effect(Box::new(checker.effect(&effect)?)))
}

pub fn compile_question(
    model: &Model,
    scene: &dyn SceneNames,
    text: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<Expr> {
    let question = syntax::parse_question(text, span, problems)?;
    Checker { scene: Some(scene), ..Checker::new(model, problems) }.expression(&question)
}

/// Gives the variable of `p: Person where ...`, and its condition.
pub fn compile_selection(
    model: &Model,
    scene: &dyn SceneNames,
    text: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<(Binder, Expr)> {
    let ([variable, kind], filter) = syntax::parse_selection(text, span, problems)?;
    let kind = model.names.kind(&kind, problems)?;
    let mut checker = Checker { scene: Some(scene), ..Checker::new(model, problems) };
    let binder = checker.bind(&variable, kind)?;
    Some((binder, filter.map_or(Some(Expr::all([])), |filter| checker.condition(&filter))?))
}

/// A question about a selection's variable.
pub fn compile_column(
    model: &Model,
    scene: &dyn SceneNames,
    binder: &Binder,
    text: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<Expr> {
    let question = syntax::parse_question(text, span, problems)?;
    let variable = Parameter { name: binder.name.to_string(), kind: binder.kind };
    Checker { scene: Some(scene), ..Checker::with(model, problems, &[variable]) }
        .expression(&question)
}

pub fn compile_offer(
    model: &Model,
    text: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<Offer> {
    let offer = syntax::parse_offer(text, span, problems)?;
    Some(Offer {
        affordance: model.names.affordance(&offer.affordance, problems)?,
        hours: offer.hours,
    })
}
