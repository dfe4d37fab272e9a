//! Which types fit where.

use super::checker::Checker;
use crate::base::{Millis, Number, Span};
use crate::model::{Expr, Model, Operator, Type, Value};
use crate::syntax::tree;

/// Whether every value of `found` is one of `wanted`.
pub fn always_fits(model: &Model, found: Type, wanted: Type) -> bool {
    match (found, wanted) {
        (Type::Thing(a), Type::Thing(b)) => model.is_a(a, b),
        (Type::Nothing, Type::Thing(_)) => true,
        (Type::Nothing, Type::Choice(_)) => {
            model.layers.iter().any(|layer| model[layer.attribute].ty == wanted)
        }
        (Type::Word(word), Type::Choice(choice)) => model[choice].contains(&word),
        (Type::Choice(a), Type::Choice(b)) => model[a].iter().all(|word| model[b].contains(word)),
        _ => found == wanted,
    }
}

/// Whether some value is of both types.
pub fn can_match(model: &Model, a: Type, b: Type) -> bool {
    match (a, b) {
        (Type::Choice(a), Type::Choice(b)) => model[a].iter().any(|word| model[b].contains(word)),
        _ => always_fits(model, a, b) || always_fits(model, b, a),
    }
}

/// A type that covers both branches of an `if`.
pub fn covering(model: &Model, a: Type, b: Type) -> Option<Type> {
    let covers = |&ty: &Type| always_fits(model, a, ty) && always_fits(model, b, ty);
    let ancestors = std::iter::successors(a.kind(), |&kind| model[kind].parent).map(Type::Thing);
    let choices =
        (0..model.choices.len()).map(|index| Type::Choice(crate::model::ChoiceId::new(index)));
    [a, b].into_iter().chain(ancestors).chain(choices).find(covers)
}

pub fn arithmetic(operator: Operator, a: Type, b: Type) -> Option<Type> {
    use Operator::*;
    use Type::{Clock, Duration, Number};
    let measure = |ty| matches!(ty, Number | Duration | Type::Distance);
    match (operator, a, b) {
        (Add | Subtract, Clock, Duration) => Some(Clock),
        (Subtract, Clock, Clock) => Some(Duration),
        _ if !measure(a) || !measure(b) => None,
        (Add | Subtract, ..) => (a == b).then_some(a),
        (Multiply | Divide, _, Number) => Some(a),
        (Multiply, Number, _) => Some(b),
        (Multiply, ..) => None,
        (Divide, ..) => (a == b).then_some(Number),
    }
}

impl Checker<'_> {
    /// An expression whose every value is of the `wanted` type. `role` names what it is for.
    pub fn check_as(&mut self, expr: &tree::Expr, wanted: Type, role: &str) -> Option<Expr> {
        let checked = self.expecting(expr, Some(wanted))?;
        let fits = always_fits(self.model, checked.ty, wanted);
        self.require(fits, checked, wanted, role, expr.span)
    }

    /// An expression that may turn out to be of the `wanted` type. Where it does not, whatever
    /// uses it is false or impossible.
    pub fn check_as_possible(
        &mut self,
        expr: &tree::Expr,
        wanted: Type,
        role: &str,
    ) -> Option<Expr> {
        let checked = self.expecting(expr, Some(wanted))?;
        let fits = can_match(self.model, checked.ty, wanted);
        self.require(fits, checked, wanted, role, expr.span)
    }

    pub fn condition(&mut self, expr: &tree::Expr) -> Option<Expr> {
        self.check_as(expr, Type::Truth, "a condition")
    }

    pub fn thing(&mut self, expr: &tree::Expr, role: &str) -> Option<Expr> {
        let checked = self.expression(expr)?;
        let fits = checked.ty.kind().is_some();
        self.require(fits, checked, Type::Thing(self.model.core.thing), role, expr.span)
    }

    pub fn agent(&mut self, expr: &tree::Expr, role: &str) -> Option<Expr> {
        self.check_as_possible(expr, Type::Thing(self.model.core.agent), role)
    }

    pub fn fixed_duration(&mut self, after: &tree::Expr) -> Option<Millis> {
        let lasts = self.check_as(after, Type::Duration, "this length of time")?.as_constant();
        let lasts =
            lasts.and_then(Value::number).map(Number::thousandths).filter(|&lasts| lasts > 0);
        lasts.or_else(|| {
            self.problems.fail(
                after.span,
                "this must be a fixed duration, above zero",
                "write it like `2 hours`",
            )
        })
    }

    fn require(
        &mut self,
        fits: bool,
        found: Expr,
        wanted: Type,
        role: &str,
        span: Span,
    ) -> Option<Expr> {
        if fits {
            return Some(found);
        }
        let message = format!("{role} must be {}", self.model.describe(wanted));
        let advice = match (found.ty, wanted) {
            (Type::Number, Type::Duration) => "; give it a unit, as in `5 minutes`",
            (Type::Number, Type::Distance) => "; give it a unit, as in `20 metres`",
            (Type::Number, Type::Clock) => "; write it like `07:00`",
            (_, Type::Truth) if found.ty.is_quantity() => "; compare it with something",
            _ => "",
        };
        self.problems.fail(
            span,
            message,
            format!("this is {}{advice}", self.model.describe(found.ty)),
        )
    }
}
