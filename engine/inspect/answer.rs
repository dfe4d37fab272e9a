//! Works out an expression against the truth.

use crate::base::{Diagnostic, Number};
use crate::logic::Bindings;
use crate::model::{Type, Value, compile_question};
use crate::narrate::Narrator;
use crate::run::{LiveNames, Run, compile_line, refusal};

/// The value of an expression.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(untagged))]
#[non_exhaustive]
pub enum Answer {
    /// Durations are in seconds, distances in metres, and times of day in seconds after midnight.
    Number(f64),
    /// `yes` or `no`.
    Truth(bool),
    /// A thing, or one of the words of a choice.
    Name(String),
    /// No thing, or what cannot be worked out.
    Nothing,
}

pub fn answer(run: &Run, expression: &str) -> Result<Answer, Diagnostic> {
    let town = &run.town;
    let expr = compile_line(expression, |span, problems| {
        compile_question(&town.model, &LiveNames(town), expression, span, problems)
    })?;
    let value = town.question(|truth| truth.value(&expr, &mut Bindings::new()));
    let value = value.map_err(|runaway| refusal(runaway.message, &runaway.hint))?;
    Ok(in_units(Narrator::new(&town.scenario), value, expr.ty))
}

pub(super) fn in_units(narrator: Narrator, value: Value, ty: Type) -> Answer {
    match ty {
        Type::Truth => Answer::Truth(value == Value::YES),
        _ if value == Value::NOTHING => Answer::Nothing,
        ty if ty.is_quantity() => Answer::Number(Number(value.0).to_f64()),
        ty => Answer::Name(narrator.literal().value(value, ty, Narrator::id)),
    }
}
