//! Compiles `imagines minds` and conditions about belief, and finds the tellings that can be lies.

use super::Compiler;
use super::checker::Checker;
use crate::model::*;
use crate::syntax::tree::{self, Member};

const DEEPEST: i64 = 8;

/// How many `believes` lie inside one another in an expression.
fn nesting(expr: &Expr) -> usize {
    usize::from(expr.op == Op::Believes) + expr.args.iter().map(nesting).max().unwrap_or(0)
}

/// Whether an effect changes the attribute or the relation that a statement is about.
fn changes(effect: &Effect, subject: &Subject) -> bool {
    match (&effect.change, subject) {
        (
            Change::Set { attribute, .. } | Change::Add { attribute, .. },
            Subject::Attribute(_, told),
        ) => attribute == told,
        (Change::Relate { relation, .. }, Subject::Related(told, _)) => relation == told,
        _ => false,
    }
}

fn may_be_a_lie(model: &Model, action: &Action, telling: &Telling) -> bool {
    let is_to_teller = |telling: &Telling| {
        telling.teller.is_none() && telling.listener.as_ref().and_then(Expr::slot) == Some(0)
    };
    if action.is_mishap() || is_to_teller(telling) {
        return false;
    }
    let Message::That(subject, value) = &telling.message else {
        return matches!(telling.message, Message::Deed(_, _, Claiming::Done));
    };
    let is_concluded = |other: &Telling| {
        is_to_teller(other)
            && matches!(&other.message, Message::That(same, as_this) if (same, as_this) == (subject, value))
    };
    // A secret relation that nothing causes, and that all are told, stands for a noise.
    let is_noise = telling.listener.is_none()
        && matches!(*subject, Subject::Related(id, _) if model[id].is_secret)
        && !model.actions.iter().flat_map(|any| &any.effects).any(|any| changes(any, subject));
    !is_noise
        && !action.tells.iter().any(is_concluded)
        && !action.effects.iter().any(|effect| changes(effect, subject))
}

impl Compiler<'_> {
    pub(super) fn declare_imaginers(&mut self, declared: &[&tree::Kind]) {
        for (index, declaration) in declared.iter().enumerate() {
            let (id, model) = (KindId::new(index), &mut self.model);
            let mut depth = model[id].parent.map_or(0, |parent| model[parent].imagines);
            for member in &declaration.members {
                let &Member::Imagines(given, span) = member else { continue };
                match given.as_whole().filter(|given| (0..=DEEPEST).contains(given)) {
                    _ if !model.is_a(id, model.core.agent) => {
                        let hint = format!("declare it as `kind {} is Agent`", model[id].name);
                        self.problems.error(span, "only an agent imagines minds", hint);
                    }
                    Some(given) => depth = given as usize,
                    None => {
                        let hint =
                            format!("give a whole number up to {DEEPEST}; 2 suits most stories");
                        self.problems.error(span, "this is not a depth", hint);
                        depth = DEEPEST as usize;
                    }
                }
            }
            model.kinds[index].imagines = depth;
            if depth > 0 {
                let this_kind = KindRange::exactly(id);
                model.imaginers = Some(model.imaginers.unwrap_or(this_kind).spanning(this_kind));
            }
        }
    }

    pub(super) fn mark_what_may_be_a_lie(&mut self) {
        let model = &mut self.model;
        if model.imaginers.is_none() && model.norms.iter().all(|norm| norm.lying.is_none()) {
            return;
        }
        for index in 0..model.actions.len() {
            for position in 0..model.actions[index].tells.len() {
                let action = &model.actions[index];
                model.actions[index].tells[position].may_be_a_lie =
                    may_be_a_lie(model, action, &action.tells[position]);
            }
        }
    }
}

impl Checker<'_> {
    pub fn belief(&mut self, believer: &tree::Expr, condition: &tree::Expr) -> Option<Expr> {
        let (who, condition) =
            (self.agent(believer, "whoever believes"), self.condition(condition));
        let belief = Expr::test(Op::Believes, vec![who?, condition?]);
        if self.scene.is_some() || !belief.is_about_another_mind() {
            return Some(belief);
        }
        if self.enclosing_kind.is_some() {
            let hint = "ask it in a goal, an action, a mishap or a story";
            return self.problems.fail(believer.span, "a kind or a group reads no mind", hint);
        }
        let model = self.model;
        let first = self.variables.first().and_then(|first| first.1.kind());
        let thinker = first.and_then(|kind| model.narrower(kind, model.core.agent));
        let thinker = thinker.unwrap_or(model.core.agent);
        let deepest = model.family(thinker).iter().map(|kind| model[kind].imagines).max();
        let depth = nesting(&belief) - usize::from(belief.args[0].slot() == Some(0));
        if Some(depth) > deepest {
            let hint = format!(
                "a rule knows the beliefs of its first parameter; for what that one thinks that others believe, add `imagines minds {depth} deep` to `{}`",
                model[thinker].name
            );
            return self.problems.fail(believer.span, "nobody can read this mind", hint);
        }
        Some(belief)
    }
}
