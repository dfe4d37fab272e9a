//! Rhai's operators, for the operands whose result is plain.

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
        Self::ALL.iter().find(|own| own.0 == sign).map(|own| own.1)
    }

    #[inline(always)]
    pub fn apply(self, left: Datum, right: Datum, heap: &mut Heap) -> Option<Datum> {
        let float = f64::from_bits;
        let is_same = match (left, right) {
            (Datum::Float(x), Datum::Float(y)) => return Some(self.on_floats(float(x), float(y))),
            (Datum::Float(x), Datum::Whole(y)) => return Some(self.on_floats(float(x), y as f64)),
            (Datum::Whole(x), Datum::Float(y)) => return Some(self.on_floats(x as f64, float(y))),
            (Datum::Whole(x), Datum::Whole(y)) => return self.on_wholes(x, y),
            (Datum::Text(x), Datum::Text(y)) if self == Add => {
                return heap.join([x, y]).map(Datum::Text);
            }
            (Datum::Text(x), Datum::Text(y)) => x == y,
            (Datum::Thing(x), Datum::Thing(y)) => x == y,
            (Datum::Yes | Datum::No, Datum::Yes | Datum::No) => left == right,
            (Datum::Unit, Datum::Unit) => true,
            (Datum::Unit, Datum::Given) | (Datum::Given, Datum::Unit) => return None,
            (Datum::Unit, _) | (_, Datum::Unit) => false,
            _ => return None,
        };
        matches!(self, Equal | Unequal).then_some(Datum::from(is_same == (self == Equal)))
    }

    fn on_wholes(self, x: i64, y: i64) -> Option<Datum> {
        Some(Datum::from(match self {
            Add => return x.checked_add(y).map(Datum::Whole),
            Subtract => return x.checked_sub(y).map(Datum::Whole),
            Multiply => return x.checked_mul(y).map(Datum::Whole),
            Divide => return x.checked_div(y).map(Datum::Whole),
            Equal => x == y,
            Unequal => x != y,
            Less => x < y,
            AtMost => x <= y,
            Greater => x > y,
            AtLeast => x >= y,
        }))
    }

    /// Rhai takes two floats for equal if they differ by no more than their last digit.
    #[inline(always)]
    fn on_floats(self, x: f64, y: f64) -> Datum {
        let lead = || if x * y == 0.0 { x - y } else { (x - y) / x.abs().max(y.abs()) };
        Datum::from(match self {
            Add => return Datum::from(x + y),
            Subtract => return Datum::from(x - y),
            Multiply => return Datum::from(x * y),
            Divide => return Datum::from(x / y),
            Equal => lead().abs() <= f64::EPSILON,
            Unequal => lead().abs() > f64::EPSILON,
            Less => lead() < -f64::EPSILON,
            AtMost => lead() < f64::EPSILON,
            Greater => lead() > f64::EPSILON,
            AtLeast => lead() > -f64::EPSILON,
        })
    }
}
