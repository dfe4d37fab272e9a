//! Rhai's operators on the commonest types. `None` leaves an operation, or its error, to Rhai.

use super::values::{Datum, Heap};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

use Operator::*;

impl Operator {
    pub const ALL: [(&str, Operator); 10] = [
        ("+", Add),
        ("-", Subtract),
        ("*", Multiply),
        ("/", Divide),
        ("==", Equal),
        ("!=", Unequal),
        ("<", Less),
        ("<=", AtMost),
        (">", Greater),
        (">=", AtLeast),
    ];

    pub fn named(sign: &str) -> Option<Self> {
        Self::ALL.iter().find(|(written, _)| *written == sign).map(|&(_, operator)| operator)
    }

    #[inline(always)]
    pub fn apply(self, left: Datum, right: Datum, heap: &mut Heap) -> Option<Datum> {
        let float = f64::from_bits;
        let is_same = match (left, right) {
            (Datum::Float(first), Datum::Float(second)) => {
                return Some(self.on_floats(float(first), float(second)));
            }
            (Datum::Float(first), Datum::Integer(second)) => {
                return Some(self.on_floats(float(first), second as f64));
            }
            (Datum::Integer(first), Datum::Float(second)) => {
                return Some(self.on_floats(first as f64, float(second)));
            }
            (Datum::Integer(first), Datum::Integer(second)) => {
                return self.on_integers(first, second);
            }
            (Datum::Text(first), Datum::Text(second)) if self == Add => {
                return heap.join([first, second]).map(Datum::Text);
            }
            (Datum::Text(first), Datum::Text(second)) => first == second,
            (Datum::Thing(first), Datum::Thing(second)) => first == second,
            (Datum::Yes | Datum::No, Datum::Yes | Datum::No) => left == right,
            (Datum::Unit, Datum::Unit) => true,
            (Datum::Unit, Datum::HookArgument) | (Datum::HookArgument, Datum::Unit) => return None,
            (Datum::Unit, _) | (_, Datum::Unit) => false,
            _ => return None,
        };
        matches!(self, Equal | Unequal).then_some(Datum::from(is_same == (self == Equal)))
    }

    fn on_integers(self, first: i64, second: i64) -> Option<Datum> {
        Some(Datum::from(match self {
            Add => return first.checked_add(second).map(Datum::Integer),
            Subtract => return first.checked_sub(second).map(Datum::Integer),
            Multiply => return first.checked_mul(second).map(Datum::Integer),
            Divide => return first.checked_div(second).map(Datum::Integer),
            Equal => first == second,
            Unequal => first != second,
            Less => first < second,
            AtMost => first <= second,
            Greater => first > second,
            AtLeast => first >= second,
        }))
    }

    /// Rhai takes two floats for equal if they differ by no more than their last digit. It also
    /// takes zero and NaN for equal, which this does not.
    #[inline(always)]
    fn on_floats(self, first: f64, second: f64) -> Datum {
        let relative_difference = || {
            if first * second == 0.0 {
                first - second
            } else {
                (first - second) / first.abs().max(second.abs())
            }
        };
        Datum::from(match self {
            Add => return Datum::from(first + second),
            Subtract => return Datum::from(first - second),
            Multiply => return Datum::from(first * second),
            Divide => return Datum::from(first / second),
            Equal => relative_difference().abs() <= f64::EPSILON,
            Unequal => relative_difference().abs() > f64::EPSILON,
            Less => relative_difference() < -f64::EPSILON,
            AtMost => relative_difference() < f64::EPSILON,
            Greater => relative_difference() > f64::EPSILON,
            AtLeast => relative_difference() > -f64::EPSILON,
        })
    }
}
