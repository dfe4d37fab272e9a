//! Checks expressions.

use super::checker::Checker;
use super::types::{arithmetic, can_match, covering};
use crate::base::{Number, Problem, Reported, Span, duration_unit};
use crate::model::*;
use crate::syntax::tree::{self, Name, Node, Quantifier};

const UNITS: [&str; 7] = ["seconds", "minutes", "hours", "days", "weeks", "metres", "kilometres"];

impl Checker<'_> {
    pub fn expression(&mut self, expr: &tree::Expr) -> Option<Expr> {
        self.expecting(expr, None)
    }

    /// `wanted` only guides the look-up of names. The caller checks the result.
    pub fn expecting(&mut self, expr: &tree::Expr, wanted: Option<Type>) -> Option<Expr> {
        Some(match &expr.node {
            Node::Quantity(amount, unit) => self.quantity(*amount, unit.as_ref())?,
            Node::Clock(millis) => Expr::constant(Number::from_thousandths(*millis), Type::Clock),
            Node::Truth(truth) => Expr::constant(*truth, Type::Truth),
            Node::Nothing => Expr::constant(Value::NOTHING, Type::Nothing),
            Node::Name(name) => self.name(name, wanted)?,
            Node::Call(call) => self.call(call)?,
            Node::Attribute(subject, name) => {
                let checked = self.expression(subject)?;
                self.attribute(checked, name, subject.span)?
            }
            Node::Negate(inner) => {
                let inner = self.expression(inner)?;
                let zero = Expr::constant(Number::ZERO, inner.ty);
                let formula = self.arithmetic(Operator::Subtract, zero, inner, expr.span)?;
                self.folded(formula, expr.span)?
            }
            Node::Arithmetic(..) => {
                let formula = self.formula(expr)?;
                self.folded(formula, expr.span)?
            }
            Node::Compare(comparison, a, b) => self.compare(*comparison, a, b, expr.span)?,
            Node::Between(value, from, to) => self.between(value, from, to)?,
            Node::IsKind(subject, kind) => {
                let (checked, kind) = (
                    self.thing(subject, "what has a kind"),
                    self.model.names.kind(kind, self.problems),
                );
                let (checked, kind) = (checked?, kind?);
                self.require_comparable(checked.ty, Type::Thing(kind), expr.span).ok()?;
                Expr::test(Op::IsKind(kind), vec![checked])
            }
            Node::At(a, b) => {
                let (a, b) =
                    (self.thing(a, "each side of `at`"), self.thing(b, "each side of `at`"));
                Expr::test(Op::At, vec![a?, b?])
            }
            Node::Sees(a, b) => {
                let (a, b) = (self.agent(a, "whoever sees"), self.thing(b, "what is seen"));
                Expr::test(Op::Sees, vec![a?, b?])
            }
            Node::Believes(believer, condition) => self.belief(believer, condition)?,
            Node::Remembers { who, deed, within, doubts } => {
                self.recall(who, deed, within.as_deref(), *doubts)?
            }
            Node::Affords(subject, name) => {
                let subject = self.thing(subject, "what affords something");
                let affordance = self.model.names.affordance(name, self.problems);
                Expr::test(Op::Affords(affordance?), vec![subject?])
            }
            Node::Not(inner) => self.condition(inner)?.denied(),
            Node::All(parts) => Expr::all(self.conditions(parts)?),
            Node::Any(parts) => Expr::test(Op::Any, self.conditions(parts)?),
            Node::If(test, a, b) => {
                let test = self.condition(test);
                let (a, b) = (self.expecting(a, wanted), self.expecting(b, wanted));
                let (test, a, b) = (test?, a?, b?);
                let Some(ty) = covering(self.model, a.ty, b.ty) else {
                    let hint = self.contrast(a.ty, b.ty);
                    return self.problems.fail(expr.span, "`then` and `else` must be alike", hint);
                };
                Expr::new(Op::If, vec![test, a, b], ty)
            }
            Node::Quantified(quantified) => {
                let depth = self.variables.len();
                let checked = self.quantified(quantified);
                self.variables.truncate(depth);
                checked?
            }
        })
    }

    fn conditions(&mut self, parts: &[tree::Expr]) -> Option<Vec<Expr>> {
        let checked: Vec<_> = parts.iter().map(|part| self.condition(part)).collect();
        checked.into_iter().collect()
    }

    fn contrast(&self, a: Type, b: Type) -> String {
        format!("one is {} and the other is {}", self.model.describe(a), self.model.describe(b))
    }

    pub fn quantity(&mut self, amount: Number, unit: Option<&Name>) -> Option<Expr> {
        let Some(unit) = unit else { return Some(Expr::constant(amount, Type::Number)) };
        let (thousandths, ty) = match (duration_unit(&unit.text), unit.text.as_str()) {
            (Some(millis), _) => (millis, Type::Duration),
            (_, "metre" | "metres" | "meter" | "meters") => (1000, Type::Distance),
            (_, "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers") => {
                (1_000_000, Type::Distance)
            }
            (_, "m") => {
                return self.problems.fail(
                    unit.span,
                    "`m` could mean two things",
                    "write `minutes` or `metres`",
                );
            }
            (_, text) => {
                let message = format!("`{text}` is not a unit");
                self.problems.push(Problem::unknown(unit.span, message, text, UNITS, ""));
                return None;
            }
        };
        match amount.times(Number::from_thousandths(thousandths)) {
            Some(scaled) => Some(Expr::constant(scaled, ty)),
            None => self.problems.fail(unit.span, "this amount is too large", "use a smaller one"),
        }
    }

    /// Like `expression`, but constants whose product or quotient would be rounded stay apart.
    fn formula(&mut self, expr: &tree::Expr) -> Option<Expr> {
        let Node::Arithmetic(operator, a, b) = &expr.node else { return self.expression(expr) };
        let (a, b) = (self.formula(a), self.formula(b));
        self.arithmetic(*operator, a?, b?, expr.span)
    }

    /// A whole formula of constants is one constant.
    fn folded(&mut self, formula: Expr, span: Span) -> Option<Expr> {
        match formula.exactly(&mut |leaf| leaf.as_constant()?.number()) {
            Err(None) => Some(formula),
            Ok(number) => Some(Expr::constant(number, formula.ty)),
            Err(Some((Operator::Divide, _, true))) => {
                self.problems.fail(span, "this divides by zero", "divide by something else")
            }
            Err(Some(_)) => {
                self.problems.fail(span, "the result is too large", "use smaller numbers")
            }
        }
    }

    fn arithmetic(&mut self, operator: Operator, a: Expr, b: Expr, span: Span) -> Option<Expr> {
        let Some(ty) = arithmetic(operator, a.ty, b.ty) else {
            let hint = self.contrast(a.ty, b.ty);
            return self.problems.fail(span, "these cannot be combined in this way", hint);
        };
        let number = |expr: &Expr| expr.as_constant()?.number();
        if operator == Operator::Divide && number(&b) == Some(Number::ZERO) {
            return self.problems.fail(span, "this divides by zero", "divide by something else");
        }
        // A time of day wraps round midnight, so what is added to it is worked out first.
        let (a, b) =
            if ty == Type::Clock { (self.folded(a, span)?, self.folded(b, span)?) } else { (a, b) };
        let is_exact = |&(left, right): &(Number, Number)| match operator {
            Operator::Add | Operator::Subtract => true,
            Operator::Multiply => {
                (i128::from(left.0) * i128::from(right.0)) % i128::from(Number::SCALE) == 0
            }
            Operator::Divide => {
                (i128::from(left.0) * i128::from(Number::SCALE)).checked_rem(right.0.into())
                    == Some(0)
            }
        };
        let Some((left, right)) = number(&a).zip(number(&b)).filter(is_exact) else {
            return Some(Expr::new(Op::Arithmetic(operator, Site(Some(span))), vec![a, b], ty));
        };
        match operator.apply(left, right, ty) {
            Some(result) => Some(Expr::constant(result, ty)),
            None => self.problems.fail(span, "the result is too large", "use smaller numbers"),
        }
    }

    fn require_comparable(&mut self, a: Type, b: Type, span: Span) -> Result<(), Reported> {
        if can_match(self.model, a, b) {
            return Ok(());
        }
        let hint = self.contrast(a, b);
        self.problems.reject(span, "these two can never be the same", hint)
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        a: &tree::Expr,
        b: &tree::Expr,
        span: Span,
    ) -> Option<Expr> {
        let Some(left) = self.expression(a) else {
            // The right side may have errors too. A bare name is left alone, since it may be a word
            // that only the left side's type would explain.
            if !matches!(b.node, Node::Name(_)) {
                self.expression(b);
            }
            return None;
        };
        if comparison != Comparison::Is {
            if !left.ty.is_quantity() {
                let hint =
                    format!("this is {}; compare it with `is`", self.model.describe(left.ty));
                return self.problems.fail(a.span, "only amounts are greater or less", hint);
            }
            let right = self.check_as(b, left.ty, "the other side")?;
            return Some(Expr::test(Op::Compare(comparison), vec![left, right]));
        }
        let right = self.expecting(b, Some(left.ty))?;
        self.require_comparable(left.ty, right.ty, span).ok()?;
        if let (Op::Layer(layer), Type::Word(word)) = (&left.op, right.ty) {
            return Some(Expr::test(Op::Within(*layer, word), vec![left]));
        }
        if let (Type::Word(word), Op::Layer(layer)) = (left.ty, &right.op) {
            return Some(Expr::test(Op::Within(*layer, word), vec![right]));
        }
        Some(match right.as_constant().filter(|_| left.ty == Type::Truth) {
            Some(Value::YES) => left,
            Some(_) => left.denied(),
            None => Expr::same(left, right),
        })
    }

    fn between(&mut self, value: &tree::Expr, from: &tree::Expr, to: &tree::Expr) -> Option<Expr> {
        let checked = self.expression(value)?;
        if !checked.ty.is_quantity() {
            let hint = format!("this is {}", self.model.describe(checked.ty));
            return self.problems.fail(value.span, "only amounts and times lie in a range", hint);
        }
        let (from, to) = self.ends(from, to, checked.ty, "an end of this range")?;
        if checked.ty == Type::Clock {
            return Some(Expr::test(Op::Between, vec![checked, from, to]));
        }
        if checked.size() > super::calls::MAX_SIZE {
            let hint = "it is worked out for each end; keep part of the result in an attribute";
            return self.problems.fail(value.span, "this grows too large", hint);
        }
        let bound =
            |comparison, end| Expr::test(Op::Compare(comparison), vec![checked.clone(), end]);
        Some(Expr::all([bound(Comparison::AtLeast, from), bound(Comparison::AtMost, to)]))
    }

    /// The two ends of `a to b`. In `15 to 30 seconds` the unit serves both.
    fn ends(
        &mut self,
        low: &tree::Expr,
        high: &tree::Expr,
        ty: Type,
        role: &str,
    ) -> Option<(Expr, Expr)> {
        let upper = self.check_as(high, ty, role);
        let lower = match (&low.node, &high.node) {
            (Node::Quantity(amount, None), Node::Quantity(_, unit)) => {
                upper.as_ref().and_then(|_| self.quantity(*amount, unit.as_ref()))
            }
            _ => self.check_as(low, ty, role),
        };
        let (lower, upper) = (lower?, upper?);
        let fixed = lower.as_constant().zip(upper.as_constant());
        if ty != Type::Clock && fixed.is_some_and(|(a, b)| a > b) {
            let span = low.span.to(high.span);
            return self.problems.fail(
                span,
                "this range runs backwards",
                "put the smaller end first",
            );
        }
        Some((lower, upper))
    }

    pub fn spread(&mut self, spread: &tree::Spread, ty: Type, role: &str) -> Option<Spread> {
        let Some(high) = &spread.high else {
            return Some(Spread { low: self.check_as(&spread.low, ty, role)?, high: None });
        };
        if !ty.is_quantity() {
            return self.problems.fail(
                high.span,
                "only amounts and times have ranges",
                "give one value",
            );
        }
        let (low, high) = self.ends(&spread.low, high, ty, role)?;
        Some(Spread { low, high: Some(high) })
    }

    fn quantified(&mut self, quantified: &tree::Quantified) -> Option<Expr> {
        let kind = self.model.names.kind(&quantified.kind, self.problems)?;
        let binder = self.bind(&quantified.variable, kind)?;
        let filter =
            quantified.filter.as_ref().map_or(Some(Expr::all([])), |filter| self.condition(filter));
        let gather = |gather, args, ty| Expr::new(Op::Gather(gather, binder), args, ty);
        // The grammar gives a body to each quantifier that takes one.
        let body = quantified.body.as_ref();
        Some(match quantified.quantifier {
            Quantifier::Some => gather(Gather::Some, vec![filter?], Type::Truth),
            Quantifier::No => gather(Gather::Some, vec![filter?], Type::Truth).denied(),
            Quantifier::Count => gather(Gather::Count, vec![filter?], Type::Number),
            Quantifier::Every => {
                let exception = self.condition(body?)?.denied();
                gather(Gather::Some, vec![Expr::all([filter?, exception])], Type::Truth).denied()
            }
            Quantifier::Total => {
                let measure = self.any_amount(body?)?;
                let ty = measure.ty;
                gather(Gather::Total, vec![filter?, measure], ty)
            }
            Quantifier::Most => {
                let measure = self.any_amount(body?)?;
                gather(Gather::Most, vec![filter?, measure], Type::Thing(kind))
            }
            Quantifier::Least => {
                let measure = self.any_amount(body?)?;
                gather(Gather::Least, vec![filter?, measure], Type::Thing(kind))
            }
        })
    }

    fn any_amount(&mut self, given: &tree::Expr) -> Option<Expr> {
        let amount = self.expression(given)?;
        if !amount.ty.is_quantity() {
            let hint = format!("this is {}", self.model.describe(amount.ty));
            return self.problems.fail(given.span, "this must be an amount", hint);
        }
        Some(amount)
    }
}
