//! A condition about many things, such as `(count p: Person where p.ill) > 50`, for someone who
//! is waiting for it to come true. Most changes to those things cannot bring that about, and this
//! tells which by looking at the one thing that has changed.

use super::forecast::{Leeway, has_sum, share_of};
use super::intervals::foregone;
use super::{Bindings, Evaluator, STOP};
use crate::base::Time;
use crate::model::*;

/// Which changes in a quantifier's value bring the condition nearer to being true.
#[derive(Clone, Copy, PartialEq)]
enum Danger {
    Rise,
    Fall,
    Either,
}

impl Danger {
    fn reversed_if(self, is_reversed: bool) -> Self {
        match (self, is_reversed) {
            (Danger::Rise, true) => Danger::Fall,
            (Danger::Fall, true) => Danger::Rise,
            _ => self,
        }
    }
}

/// A `some`, `count` or `total` that is inside no other quantifier.
struct Tally {
    quantifier: Expr,
    danger: Danger,
    /// Those that it reads of its own variable.
    attributes: Vec<AttributeId>,
}

/// What is worked out once about a condition on variable 0.
#[derive(Default)]
pub struct Tallies {
    tallies: Vec<Tally>,
    /// The attributes that it reads of other things in any other way.
    untallied: Vec<AttributeId>,
    /// The ranges of attributes and the number of things could be enough to rule it out.
    may_be_foregone: bool,
    is_worth_forecasting: bool,
    /// Only counts and totals go by a leeway.
    has_sums: bool,
}

/// What a change to one attribute of one thing means for a condition that is false.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    None,
    /// It uses up one of the changes that the leeway allows.
    WithinLeeway,
    Unknown,
}

impl Tallies {
    pub fn of(model: &Model, condition: &Expr) -> Self {
        let mut all = Self::default();
        all.add(model, condition, Danger::Rise);
        let is_varied = |tally: &Tally| {
            !tally.attributes.is_empty() && (tally.quantifier.timed || has_sum(&tally.quantifier))
        };
        all.is_worth_forecasting = all.tallies.iter().any(is_varied);
        all.has_sums = has_sum(condition);
        all.may_be_foregone =
            !all.tallies.is_empty() && foregone(model, condition, &|_| 1) == Some(false);
        all
    }

    /// Whether the condition reads this attribute of others, and only of what it tallies.
    pub fn cover(&self, attribute: AttributeId) -> bool {
        !self.untallied.contains(&attribute)
            && self.tallies.iter().any(|tally| tally.attributes.contains(&attribute))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "what any other reads is not tallied")]
    fn add(&mut self, model: &Model, expr: &Expr, danger: Danger) {
        let factor = |index: usize| expr.args[index].as_constant().and_then(Value::number);
        let scaled_by =
            |index| factor(index).map_or(Danger::Either, |by| danger.reversed_if(by.0 < 0));
        let (first, others) = match expr.op {
            _ if expr.ty == Type::Clock => {
                return self.note_reads(model, expr, None, &mut Vec::new());
            }
            Op::All | Op::Any | Op::Arithmetic(Operator::Add, _) => (danger, danger),
            Op::Not | Op::Compare(Comparison::Less | Comparison::AtMost) => {
                (danger.reversed_if(true), danger)
            }
            Op::Compare(Comparison::Greater | Comparison::AtLeast)
            | Op::Arithmetic(Operator::Subtract, _) => (danger, danger.reversed_if(true)),
            Op::Compare(Comparison::Is) if expr.args[0].ty.is_quantity() => {
                (Danger::Either, Danger::Either)
            }
            Op::Arithmetic(Operator::Multiply, _) => (scaled_by(1), scaled_by(0)),
            Op::Arithmetic(Operator::Divide, _) => (scaled_by(1), Danger::Either),
            Op::If if expr.ty.is_quantity() => (Danger::Either, danger),
            Op::Gather(gather @ (Gather::Some | Gather::Count | Gather::Total), ref binder) => {
                let mut attributes = Vec::new();
                self.note_reads(model, expr, Some(binder.slot), &mut attributes);
                let danger = if gather == Gather::Total { Danger::Either } else { danger };
                return self.tallies.push(Tally { quantifier: expr.clone(), danger, attributes });
            }
            _ => return self.note_reads(model, expr, None, &mut Vec::new()),
        };
        for (index, arg) in expr.args.iter().enumerate() {
            self.add(model, arg, if index == 0 { first } else { others });
        }
    }

    fn note_reads(
        &mut self,
        model: &Model,
        expr: &Expr,
        variable: Option<Slot>,
        tallied: &mut Vec<AttributeId>,
    ) {
        // A slot that is bound twice stands for two variables.
        let rebinds = |arg: &Expr| {
            arg.contains(&mut |part| matches!(&part.op, Op::Gather(_, inner) if Some(inner.slot) == variable))
        };
        let variable = variable.filter(|_| !expr.args.iter().any(rebinds));
        expr.visit(&mut |part| {
            let Op::Attribute(attribute) = part.op else { return };
            match part.args[0].slot() {
                Some(0) => {}
                // An attribute that names a thing may decide what an index gives.
                slot @ Some(_) if slot == variable && model[attribute].ty.kind().is_none() => {
                    tallied.push(attribute)
                }
                _ => self.untallied.push(attribute),
            }
        });
    }
}

impl Evaluator<'_> {
    /// Whether a condition is false however attributes and the time change, until things are made.
    #[inline]
    pub fn is_ruled_out(&self, condition: &Expr, tallies: &Tallies) -> bool {
        let census = |kind| self.facts.population(self.model.family(kind)).at_most;
        if !tallies.may_be_foregone || foregone(self.model, condition, &census) != Some(false) {
            return false;
        }
        // Whoever notes what is read must learn that this rests on which things there are.
        condition.visit(&mut |part| {
            if let Op::Gather(Gather::Count | Gather::Total, binder) = &part.op {
                let _ = self.facts.each_of_kind(self.model.family(binder.kind), &mut |_| STOP);
            }
        });
        true
    }

    /// Like `next_true`, but for a count or a total it also says what may change meanwhile.
    #[inline]
    pub fn next_true_with_leeway(
        &self,
        condition: &Expr,
        tallies: &Tallies,
        bindings: &mut Bindings,
        until: Time,
    ) -> (Time, Option<Leeway>) {
        if self.is_ruled_out(condition, tallies) {
            (until, None)
        } else if tallies.is_worth_forecasting {
            let (time, leeway) = self.forecast(condition, bindings, until);
            (time, tallies.has_sums.then_some(leeway))
        } else {
            (self.next_true(condition, bindings, until), None)
        }
    }

    /// For an attribute that the tallies cover, which has just changed, over the time up to `until`.
    pub fn impact(
        &self,
        tallies: &Tallies,
        (thing, attribute): (EntityId, AttributeId),
        leeway: Option<Leeway>,
        bindings: &mut Bindings,
        until: Time,
    ) -> Impact {
        let impact_on = |Tally { quantifier, danger, .. }: &Tally| {
            let Op::Gather(gather, binder) = &quantifier.op else { return Impact::Unknown };
            if !self.model.is_a(thing.kind(), binder.kind) {
                return Impact::None;
            }
            bindings.resize(bindings.len().max(binder.slot + 1), Value::NOTHING);
            bindings[binder.slot] = thing.into();
            let (counts, flips) = self.value_and_flip(&quantifier.args[0], until, bindings);
            if flips >= until && *danger == (if counts { Danger::Fall } else { Danger::Rise }) {
                return Impact::None;
            }
            let Some(leeway) = leeway.filter(|_| *gather != Gather::Some) else {
                return Impact::Unknown;
            };
            let is_unbounded = |_: &&Expr| share_of(self.model, quantifier).is_unbounded();
            let fits =
                quantifier.args.get(1).filter(is_unbounded).is_none_or(|measure| match counts {
                    true => {
                        self.number(measure, bindings).unwrap_or_default().0.saturating_abs()
                            <= leeway.largest_share.0
                    }
                    // It must not be measured, since its filter may guard a division.
                    false => flips >= until,
                });
            if fits { Impact::WithinLeeway } else { Impact::Unknown }
        };
        let reading = tallies.tallies.iter().filter(|tally| tally.attributes.contains(&attribute));
        reading.map(impact_on).max().unwrap_or(Impact::None)
    }
}
