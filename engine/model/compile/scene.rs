//! Compiles the lines of a scene that are written in the KB language.

use super::checker::Checker;
use crate::base::{Problem, Problems, Span};
use crate::model::{ActionId, AttributeId, Effect, EntityId, Expr, GoalId, Model, Offer, Task};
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
    /// Its performer takes it at once, whatever else it had in mind.
    Act(ActionId, Vec<Expr>),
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
            let hint = "it needs a partner, who has to be asked; give its performer a goal that wants it done";
            return match model[action].roles.len() {
                0 => Some(SceneChange::Mishap(action, args)),
                1 => Some(SceneChange::Act(action, args)),
                _ => {
                    let message = format!("nobody can be made to `{name}`");
                    checker.problems.fail(call.name.span, message, hint)
                }
            };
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
