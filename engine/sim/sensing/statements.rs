//! Works out what a `tells ... that ...` says. Its value is held to the rules for an effect's.

use super::Senses;
use crate::base::Span;
use crate::logic::{Bindings, Evaluator, Fault};
use crate::model::*;
use crate::sim::parts::RecordKind;

const NO_VALUE: &str = "what it tells is nothing, since it reads something that is nothing or that \
    the teller does not know, such as a secret; tell a plain value first, or guard it with \
    `if ... is nothing then ... else`";

/// The value that is told, within its attribute's range.
pub(super) fn stated(
    subject: &Subject,
    value: &Expr,
    span: Span,
    evaluator: Evaluator,
    bindings: &mut Bindings,
) -> Result<Value, Fault> {
    let value = evaluator.value(value, bindings);
    let &Subject::Attribute(_, attribute) = subject else { return Ok(value) };
    let attribute = &evaluator.model[attribute];
    match value == Value::NOTHING && !attribute.optional {
        true => Err(Fault { span, why: NO_VALUE }),
        false => Ok(attribute.clamp(value)),
    }
}

/// Whether the action's own effects, or what its teller hears in it first, could give a telling
/// the value that it lacks beforehand.
fn may_gain_a_value(action: &Action, position: usize, value: &Expr) -> bool {
    let teller = action.tells[position].teller.as_ref().map_or(Some(0), Expr::slot);
    let is_heard = |earlier: &Telling| {
        earlier.listener.as_ref().is_none_or(|listener| [None, teller].contains(&listener.slot()))
    };
    let is_changed = |part: &Expr| {
        action.effects.iter().any(|effect| match (&effect.change, part.op.input()) {
            (_, OpInput::Nothing | OpInput::Clock) => false,
            (
                Change::Set { attribute, .. } | Change::Add { attribute, .. },
                OpInput::Attribute(read),
            ) => *attribute == read,
            (Change::Relate { .. } | Change::Afford { .. }, OpInput::Attribute(_)) => false,
            _ => true,
        })
    };
    action.tells[..position].iter().any(is_heard) || value.contains(&mut |part| is_changed(part))
}

/// An expression in which each reading of an attribute of one thing has become a constant.
fn with_value(expr: &Expr, (thing, attribute): (&Expr, AttributeId), value: Value) -> Expr {
    match expr.op {
        Op::Attribute(read) if read == attribute && expr.args[0] == *thing => {
            Expr::constant(value, expr.ty)
        }
        _ => expr.with_args(
            expr.args.iter().map(|arg| with_value(arg, (thing, attribute), value)).collect(),
        ),
    }
}

impl Senses<'_> {
    /// Finds a telling of an action or a mishap that is bound to have no value.
    pub fn check_tellings(&self, id: ActionId, args: &[Value]) -> Result<(), Fault> {
        let (present, action) = (self.present, &self.present.model[id]);
        for (position, telling) in action.tells.iter().enumerate() {
            let Message::That(subject @ Subject::Attribute(..), value) = &telling.message else {
                continue;
            };
            let bindings = &mut Bindings::from_slice(args);
            let teller = match &telling.teller {
                Some(teller) => present.truth().entity(teller, bindings),
                None => {
                    args.first().and_then(|first| first.entity()).filter(|_| !action.is_mishap())
                }
            };
            let beliefs = teller.and_then(|teller| Some(present.beliefs(self.minds.get(teller)?)));
            let evaluator = beliefs.as_ref().map_or(present.truth(), |beliefs| beliefs.evaluator());
            if evaluator.told_fact(subject, bindings).is_some()
                && !may_gain_a_value(action, position, value)
            {
                stated(subject, value, telling.span, evaluator, bindings)?;
            }
        }
        Ok(())
    }

    /// If the start or end that has just been recorded is of an action in which the performer makes
    /// up its mind about an attribute that it cannot see, has the words give what it concludes.
    pub fn word_conclusions(&mut self) {
        let (present, model) = (self.present, self.present.model);
        let Some(record) = self.recorder.chronicle.latest_mut() else { return };
        let (RecordKind::Action(action) | RecordKind::Continued(action) | RecordKind::Done(action)) =
            record.kind
        else {
            return;
        };
        let mind = record.agent.and_then(|agent| self.minds.get(agent));
        let Some((says, mind)) = record.kind.says(model).zip(mind) else { return };
        let (beliefs, bindings) = (present.beliefs(mind), &mut Bindings::from_slice(&record.args));
        let mut reworded: Option<Vec<Expr>> = None;
        for Telling { teller, listener, message, span, .. } in &model[action].tells {
            if let Message::That(subject @ Subject::Attribute(thing, attribute), value) = message
                && teller.is_none()
                && listener.as_ref().is_some_and(|listener| listener.slot() == Some(0))
                && beliefs
                    .evaluator()
                    .told_fact(subject, bindings)
                    .is_some_and(|fact| !beliefs.perceives_fact(&fact))
                && let Ok(value) = stated(subject, value, *span, beliefs.evaluator(), bindings)
            {
                for blank in reworded.get_or_insert_with(|| says.blanks.clone()) {
                    *blank = with_value(blank, (thing, *attribute), value);
                }
            }
        }
        for (position, blank) in reworded.iter().flatten().enumerate() {
            if *blank != says.blanks[position] {
                record.blanks[position] = present.truth().value(blank, bindings);
            }
        }
    }
}
