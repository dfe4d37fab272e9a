//! Checked expressions. Conditions and values share one tree.

use std::sync::Arc;

use super::{
    AffordanceId, AttributeId, Comparison, KindId, Operator, Reading, RelationId, Type, Value,
    WordId,
};
use crate::base::{DAY, Fraction, Number};

/// A variable's position among the bindings of its rule.
pub type Slot = usize;
/// A set of slots, one bit each.
pub type Slots = u64;
/// The most variables that a rule may have in scope. The planner adds a few of its own.
pub const MAX_SLOTS: usize = 48;

/// Where some arithmetic or a variable is written, for reporting its faults. It is ignored when
/// expressions are compared.
#[derive(Clone, Copy, Debug)]
pub struct Site(pub Option<crate::base::Span>);

impl PartialEq for Site {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    pub ty: Type,
    /// The variables that it reads and does not bind itself.
    pub free: Slots,
    /// Whether its value can change with nothing but time passing.
    pub timed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Constant(Value),
    Variable(Slot),
    Attribute(AttributeId),
    /// A thing's value in a layer, its own or inherited.
    Layer(AttributeId),
    /// A layer's value, and whether it is this one or lies below it.
    Within(AttributeId, WordId),
    /// In how many layers the second thing seems so to the first.
    Readings(Reading),
    /// The nearest place around a thing.
    PlaceOf,
    Clock,
    Weekday,
    Distance,
    Arithmetic(Operator, Site),
    Compare(Comparison),
    /// A time of day, and the two ends of a stretch that may run past midnight.
    Between,
    IsKind(KindId),
    At,
    Sees,
    /// An agent, and a condition that is judged by its beliefs.
    Believes,
    Affords(AffordanceId),
    Related(RelationId),
    /// A tie, and its usual value.
    Tie(RelationId, Number),
    Remembers(super::Recall),
    /// The number that a parameter holds, and the reverse.
    AmountOf,
    AsAmount(KindId),
    Not,
    All,
    Any,
    If,
    /// Its arguments are a filter and, for `total`, `most` and `least`, a measure.
    Gather(Gather, Binder),
}

/// What an operator reads besides its arguments. Checks that ask what could change a value go by
/// this, so a new operator that reads one of these needs no case in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpInput {
    Nothing,
    Attribute(AttributeId),
    /// A tag, which a thing may take from what it is in or stands on.
    Layer(AttributeId),
    AllLayers,
    Positions,
    Sight,
    Beliefs,
    Clock,
    /// What a thing affords, which also goes by the clock.
    Offers(AffordanceId),
    Relation(RelationId),
    Memories,
    /// Which things of a kind exist.
    Things,
}

impl Op {
    #[inline]
    pub fn input(&self) -> OpInput {
        match *self {
            Op::Attribute(id) => OpInput::Attribute(id),
            Op::Layer(id) => OpInput::Layer(id),
            Op::Readings(_) => OpInput::AllLayers,
            Op::PlaceOf | Op::Distance | Op::At => OpInput::Positions,
            Op::Sees => OpInput::Sight,
            Op::Believes => OpInput::Beliefs,
            Op::Clock | Op::Weekday => OpInput::Clock,
            Op::Affords(id) => OpInput::Offers(id),
            Op::Related(id) | Op::Tie(id, _) => OpInput::Relation(id),
            Op::Remembers(_) => OpInput::Memories,
            Op::Gather(..) => OpInput::Things,
            Op::Constant(_)
            | Op::Variable(_)
            | Op::Within(..)
            | Op::Arithmetic(..)
            | Op::Compare(_)
            | Op::Between
            | Op::IsKind(_)
            | Op::Not
            | Op::All
            | Op::Any
            | Op::AmountOf
            | Op::AsAmount(_)
            | Op::If => OpInput::Nothing,
        }
    }
}

/// `no` and `every` are both written with `Some`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gather {
    Some,
    Count,
    Total,
    Most,
    Least,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binder {
    pub name: Arc<str>,
    pub slot: Slot,
    pub kind: KindId,
    pub site: Site,
}

#[expect(clippy::wildcard_enum_match_arm, reason = "other operators are treated alike")]
impl Expr {
    pub fn new(op: Op, args: Vec<Expr>, ty: Type) -> Self {
        let bit = |slot: Slot| 1u64.checked_shl(slot as u32).unwrap_or(0);
        let inner = args.iter().fold(0, |free, arg| free | arg.free);
        let free = match &op {
            Op::Variable(slot) => bit(*slot),
            Op::Gather(_, binder) => inner & !bit(binder.slot),
            _ => inner,
        };
        let timed = matches!(op.input(), OpInput::Clock | OpInput::Offers(_) | OpInput::Memories)
            || args.iter().any(|arg| arg.timed);
        Self { op, args, ty, free, timed }
    }

    pub fn constant(value: impl Into<Value>, ty: Type) -> Self {
        Self::new(Op::Constant(value.into()), Vec::new(), ty)
    }

    pub fn variable(slot: Slot, ty: Type) -> Self {
        Self::new(Op::Variable(slot), Vec::new(), ty)
    }

    pub fn test(op: Op, args: Vec<Expr>) -> Self {
        Self::new(op, args, Type::Truth)
    }

    pub fn same(a: Expr, b: Expr) -> Self {
        Self::test(Op::Compare(Comparison::Is), vec![a, b])
    }

    pub fn all(parts: impl IntoIterator<Item = Expr>) -> Self {
        let mut parts: Vec<Expr> = parts.into_iter().flat_map(Expr::into_conjuncts).collect();
        if parts.len() == 1 { parts.remove(0) } else { Self::test(Op::All, parts) }
    }

    /// The opposite condition, with `not` pushed inside `and` and `or`.
    pub fn denied(mut self) -> Self {
        match self.op {
            Op::Not => self.args.remove(0),
            Op::Any => Self::all(self.args.into_iter().map(Expr::denied)),
            Op::All => Self::test(Op::Any, self.args.into_iter().map(Expr::denied).collect()),
            _ => Self::test(Op::Not, vec![self]),
        }
    }

    pub fn conjuncts(&self) -> &[Expr] {
        if self.op == Op::All { &self.args } else { std::slice::from_ref(self) }
    }

    pub fn into_conjuncts(self) -> Vec<Expr> {
        if self.op == Op::All { self.args } else { vec![self] }
    }

    /// The condition inside any `not`, and whether it is wanted true.
    pub fn literal(&self) -> (&Expr, bool) {
        if self.op == Op::Not { (&self.args[0], false) } else { (self, true) }
    }

    pub fn slot(&self) -> Option<Slot> {
        match self.op {
            Op::Variable(slot) => Some(slot),
            _ => None,
        }
    }

    /// Arithmetic on constants has been folded by now, so `2 * 3` is one too.
    pub fn as_constant(&self) -> Option<Value> {
        match self.op {
            Op::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Like `slot`, but also for a parameter that holds a number.
    pub fn parameter(&self) -> Option<Slot> {
        if self.op == Op::AmountOf { self.args[0].slot() } else { self.slot() }
    }

    /// Among the arguments of a deed, it stands for `_`.
    pub fn is_blank(&self) -> bool {
        self.ty == Type::Nothing
    }

    /// If this compares a tie with a constant, and fails at the usual value: that tie. It can then
    /// hold only of pairs that have one.
    pub fn unusual_tie(&self) -> Option<&Expr> {
        let (&Op::Compare(comparison), [left, right]) = (&self.op, &self.args[..]) else {
            return None;
        };
        let (tie, order) = match (&left.op, &right.op) {
            (Op::Tie(_, usual), Op::Constant(level)) => (left, usual.0.cmp(&level.0)),
            (Op::Constant(level), Op::Tie(_, usual)) => (right, level.0.cmp(&usual.0)),
            _ => return None,
        };
        let usually_holds = match comparison {
            Comparison::Is => order.is_eq(),
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::AtLeast => order.is_ge(),
        };
        (!usually_holds).then_some(tie)
    }

    /// Whether evaluating it ahead of the conditions that guard it could give a fault.
    pub fn divides(&self) -> bool {
        self.contains(&mut |part| matches!(part.op, Op::Arithmetic(Operator::Divide, _)))
    }

    pub fn mentions(&self, slot: Slot) -> bool {
        self.free & 1 << slot != 0
    }

    /// Whether it goes by the time, the day or a sign's hours. A drifting amount does not count.
    pub fn reads_clock(&self) -> bool {
        self.timed
            && self.contains(&mut |part| {
                matches!(part.op.input(), OpInput::Clock | OpInput::Offers(_))
            })
    }

    /// Whether `test` holds for this expression or any inside it.
    pub fn contains(&self, test: &mut impl FnMut(&Expr) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.contains(test))
    }

    pub fn visit<'e>(&'e self, visitor: &mut impl FnMut(&'e Expr)) {
        visitor(self);
        self.args.iter().for_each(|arg| arg.visit(visitor));
    }

    /// Has the faults of its quantifiers reported at another place.
    pub fn move_binders_to(&mut self, site: Site) {
        if let Op::Gather(_, binder) = &mut self.op {
            binder.site = site;
        }
        self.args.iter_mut().for_each(|arg| arg.move_binders_to(site));
    }

    /// This condition with each `me believes` unwrapped, for use where all is judged by beliefs.
    pub fn without_believes(&self) -> Expr {
        match self.op {
            Op::Believes if self.args[0].slot() == Some(0) => self.args[1].without_believes(),
            Op::Believes => self.clone(),
            _ => self.with_args(self.args.iter().map(Expr::without_believes).collect()),
        }
    }

    /// Whether it asks what anyone but variable 0 believes.
    pub fn is_about_another_mind(&self) -> bool {
        self.contains(&mut |part| part.op == Op::Believes && part.args[0].slot() != Some(0))
    }

    pub fn size(&self) -> usize {
        1 + self.args.iter().map(Expr::size).sum::<usize>()
    }

    pub fn height(&self) -> usize {
        1 + self.args.iter().map(Expr::height).max().unwrap_or(0)
    }

    pub fn fits_slots(&self) -> bool {
        !self.contains(
            &mut |part| matches!(&part.op, Op::Gather(_, binder) if binder.slot >= MAX_SLOTS),
        )
    }

    /// The same operation on other arguments.
    pub fn with_args(&self, args: Vec<Expr>) -> Expr {
        let mut copy = match self.op {
            Op::All => return Expr::all(args),
            Op::Not => return Expr::all(args).denied(),
            _ => Expr::new(self.op.clone(), args, self.ty),
        };
        copy.timed |= self.timed;
        copy
    }

    /// Moves this expression into another rule: variable `n` becomes `values[n]`, and the
    /// variables of its quantifiers take the slots from `unused` up.
    pub fn substitute(&self, values: &[Expr], unused: Slot) -> Expr {
        self.substitute_inside(values, unused, &mut Vec::new())
    }

    fn substitute_inside(&self, values: &[Expr], unused: Slot, bound: &mut Vec<Slot>) -> Expr {
        if let Op::Variable(slot) = self.op {
            return match bound.iter().rposition(|&bound_slot| bound_slot == slot) {
                Some(depth) => Expr::variable(unused + depth, self.ty),
                None => values[slot].clone(),
            };
        }
        let depth = bound.len();
        if let Op::Gather(_, binder) = &self.op {
            bound.push(binder.slot);
        }
        let args =
            self.args.iter().map(|arg| arg.substitute_inside(values, unused, bound)).collect();
        bound.truncate(depth);
        match &self.op {
            Op::Gather(gather, binder) => {
                let binder = Binder { slot: unused + depth, ..binder.clone() };
                Expr::new(Op::Gather(*gather, binder), args, self.ty)
            }
            _ => self.with_args(args),
        }
    }
}

/// A sum that cannot be done: its operator and place, and whether its right side is zero.
pub type FailedSum = (Operator, Site, bool);

impl Expr {
    /// Whether it multiplies or divides the result of other arithmetic, so that rounding that
    /// result first would show.
    #[inline]
    pub fn is_compound(&self) -> bool {
        matches!(self.op, Op::Arithmetic(Operator::Multiply | Operator::Divide, _))
            && self.args.iter().any(Expr::is_plain_sum)
    }

    /// Arithmetic that does not wrap round midnight.
    fn is_plain_sum(&self) -> bool {
        matches!(self.op, Op::Arithmetic(..)) && self.ty != Type::Clock
    }

    /// Works out arithmetic with no rounding on the way. `leaf` gives the value of anything else.
    /// The error is `None` if one of those is nothing.
    pub fn exactly(
        &self,
        leaf: &mut dyn FnMut(&Expr) -> Option<Number>,
    ) -> Result<Number, Option<FailedSum>> {
        let Op::Arithmetic(operator, site) = self.op else { return leaf(self).ok_or(None) };
        self.fraction(leaf)?.rounded().ok_or(Some((operator, site, false)))
    }

    fn fraction(
        &self,
        leaf: &mut dyn FnMut(&Expr) -> Option<Number>,
    ) -> Result<Fraction, Option<FailedSum>> {
        let (&Op::Arithmetic(operator, site), true) = (&self.op, self.is_plain_sum()) else {
            return leaf(self).map(Fraction::from).ok_or(None);
        };
        let (left, right) = (self.args[0].fraction(leaf)?, self.args[1].fraction(leaf)?);
        let result = match operator {
            Operator::Add => left.plus(right),
            Operator::Subtract => left.minus(right),
            Operator::Multiply => left.times(right),
            Operator::Divide => left.over(right),
        };
        result.ok_or(Some((operator, site, right.is_zero())))
    }
}

impl Operator {
    /// `None` on overflow or division by zero. A time of day wraps round midnight.
    pub fn apply(self, a: Number, b: Number, result: Type) -> Option<Number> {
        let number = match self {
            Operator::Add => a.plus(b),
            Operator::Subtract => a.minus(b),
            Operator::Multiply => a.times(b),
            Operator::Divide => a.over(b),
        }?;
        let day = Number::from_thousandths(DAY);
        Some(if result == Type::Clock { Number(number.0.rem_euclid(day.0)) } else { number })
    }
}
