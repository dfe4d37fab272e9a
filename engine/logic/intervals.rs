//! What can be said of an amount or a condition without knowing the values that it reads.

use crate::base::Number;
use crate::model::*;

const SCALE: i128 = Number::SCALE as i128;

/// The least and the most that an amount can be, in millionths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
    pub may_be_nothing: bool,
}

/// How many things of a kind there can be.
pub(super) type Census<'c> = &'c dyn Fn(KindId) -> usize;

impl Interval {
    pub const ANY: Self =
        Self { low: Number::MIN.0 as i128, high: Number::MAX.0 as i128, may_be_nothing: true };

    /// What does not fit in a number could be anything, since it may be part of a larger formula.
    pub fn new(low: i128, high: i128) -> Self {
        let fits = Self::ANY.low <= low && high <= Self::ANY.high;
        if fits { Self { low, high, may_be_nothing: false } } else { Self::ANY }
    }

    pub fn exactly(number: Number) -> Self {
        Self::new(number.0.into(), number.0.into())
    }

    pub fn or(self, other: Self) -> Self {
        let may_be_nothing = self.may_be_nothing || other.may_be_nothing;
        Self { low: self.low.min(other.low), high: self.high.max(other.high), may_be_nothing }
    }

    pub fn is_unbounded(self) -> bool {
        self.low == Self::ANY.low || self.high == Self::ANY.high
    }

    /// It rounds outwards, so it holds wherever a formula is rounded.
    pub fn combine(self, operator: Operator, other: Self) -> Self {
        if self == Self::ANY || other == Self::ANY {
            return Self::ANY;
        }
        let over_corners = |fraction: fn(i128, i128) -> (i128, i128)| {
            let corners = [self.low, self.high]
                .into_iter()
                .flat_map(|left| [other.low, other.high].map(|right| fraction(left, right)));
            let (mut low, mut high) = (i128::MAX, i128::MIN);
            for (top, bottom) in corners {
                let (top, bottom) = (top * bottom.signum(), bottom.abs());
                low = low.min(top.div_euclid(bottom));
                high = high.max(-(-top).div_euclid(bottom));
            }
            Self::new(low, high)
        };
        let result = match operator {
            Operator::Add => Self::new(self.low + other.low, self.high + other.high),
            Operator::Subtract => Self::new(self.low - other.high, self.high - other.low),
            Operator::Multiply => over_corners(|left, right| (left * right, SCALE)),
            Operator::Divide if (other.low..=other.high).contains(&0) => Self::ANY,
            Operator::Divide => over_corners(|left, right| (left * SCALE, right)),
        };
        let may_be_nothing = result.may_be_nothing || self.may_be_nothing || other.may_be_nothing;
        Self { may_be_nothing, ..result }
    }

    /// `None` if the comparison could come out either way.
    pub fn compare(self, how: Comparison, other: Self) -> Option<bool> {
        if self == Self::ANY || other == Self::ANY {
            return None;
        }
        let (always, never) = match how {
            Comparison::Less => (self.high < other.low, self.low >= other.high),
            Comparison::AtMost => (self.high <= other.low, self.low > other.high),
            Comparison::Greater => return other.compare(Comparison::Less, self),
            Comparison::AtLeast => return other.compare(Comparison::AtMost, self),
            // One nothing is the same as another.
            Comparison::Is if self.may_be_nothing && other.may_be_nothing => return None,
            Comparison::Is => (
                self.low == other.high && self.high == other.low,
                self.high < other.low || self.low > other.high,
            ),
        };
        let is_sure = !self.may_be_nothing && !other.may_be_nothing;
        if never { Some(false) } else { (always && is_sure).then_some(true) }
    }
}

/// For `and`, `decisive` is false, and for `or` it is true.
pub(super) fn join(decisive: bool, parts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut verdict = Some(!decisive);
    for part in parts {
        match part {
            Some(value) if value == decisive => return part,
            Some(_) => {}
            None => verdict = None,
        }
    }
    verdict
}

/// What one thing can add to a count or a total.
pub(super) fn share(model: &Model, quantifier: &Expr, census: Census) -> Interval {
    let measure = quantifier.args.get(1);
    let measure =
        measure.map_or(Interval::exactly(Number::ONE), |amount| declared(model, amount, census));
    Interval { may_be_nothing: false, ..measure.or(Interval::exactly(Number::ZERO)) }
}

/// By the ranges of attributes and the number of things alone.
#[expect(clippy::wildcard_enum_match_arm, reason = "knowing nothing is always safe")]
fn declared(model: &Model, amount: &Expr, census: Census) -> Interval {
    let of_argument = |index: usize| declared(model, &amount.args[index], census);
    match amount.op {
        _ if amount.ty == Type::Clock => Interval::ANY,
        Op::Constant(value) => value.number().map_or(Interval::ANY, Interval::exactly),
        Op::Attribute(id) => {
            let (low, high) = (model[id].least.0.into(), model[id].greatest.0.into());
            Interval { low, high, may_be_nothing: true }
        }
        Op::Arithmetic(operator, _) => of_argument(0).combine(operator, of_argument(1)),
        Op::If => of_argument(1).or(of_argument(2)),
        Op::Gather(Gather::Count | Gather::Total, ref binder) => {
            let (each, things) = (share(model, amount, census), census(binder.kind) as i128);
            Interval::new(each.low * things, each.high * things)
        }
        _ => Interval::ANY,
    }
}

/// No more than an amount can ever be.
pub fn least_of(model: &Model, amount: &Expr) -> Number {
    Number(declared(model, amount, &|_| u32::MAX as usize).low as i64)
}

/// The value that a condition has whatever the attributes and the time, if it has one.
pub(super) fn foregone(model: &Model, condition: &Expr, census: Census) -> Option<bool> {
    let mut parts = condition.args.iter().map(|part| foregone(model, part, census));
    match (&condition.op, &condition.args[..]) {
        (Op::All, _) => join(false, parts),
        (Op::Any, _) => join(true, parts),
        (Op::Not, _) => parts.next()?.map(|value| !value),
        (Op::Gather(Gather::Some, _), _) => parts.next()?.filter(|&value| !value),
        (&Op::Compare(how), [left, right]) if left.ty.is_quantity() => {
            declared(model, left, census).compare(how, declared(model, right, census))
        }
        _ => None,
    }
}
