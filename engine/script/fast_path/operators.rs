//! Rhai's operators on the commonest types. `None` leaves an operation, or its error, to Rhai.

use super::values::{Datum, Heap};
use crate::script::arithmetic::compare;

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
                return self.on_floats(float(first), float(second));
            }
            (Datum::Float(first), Datum::Integer(second)) => {
                return self.on_floats(float(first), second as f64);
            }
            (Datum::Integer(first), Datum::Float(second)) => {
                return self.on_floats(first as f64, float(second));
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

    #[inline(always)]
    fn on_floats(self, first: f64, second: f64) -> Option<Datum> {
        Some(Datum::from(match self {
            Add => return Some(Datum::from(first + second)),
            Subtract => return Some(Datum::from(first - second)),
            Multiply => return Some(Datum::from(first * second)),
            Divide => return (second != 0.0).then(|| Datum::from(first / second)),
            Equal => compare(first, second)?.is_eq(),
            Unequal => compare(first, second)?.is_ne(),
            Less => compare(first, second)?.is_lt(),
            AtMost => compare(first, second)?.is_le(),
            Greater => compare(first, second)?.is_gt(),
            AtLeast => compare(first, second)?.is_ge(),
        }))
    }
}
