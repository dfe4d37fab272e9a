//! The exact value of a part of a formula, so that a formula is rounded once, at its end.

use super::Number;

#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    above: i128,
    /// Never zero.
    below: i128,
}

impl From<Number> for Fraction {
    fn from(number: Number) -> Self {
        match number.as_whole() {
            Some(whole) => Self { above: whole.into(), below: 1 },
            None => Self { above: number.0.into(), below: Number::SCALE.into() },
        }
    }
}

impl Fraction {
    pub fn is_zero(self) -> bool {
        self.above == 0
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        self.combine(other, |left, right| {
            let above = left.above.checked_mul(right.below)?;
            let above = above.checked_add(right.above.checked_mul(left.below)?)?;
            Some(Self { above, below: left.below.checked_mul(right.below)? })
        })
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        self.plus(Self { above: other.above.checked_neg()?, ..other })
    }

    pub fn times(self, other: Self) -> Option<Self> {
        self.combine(other, |left, right| {
            let above = left.above.checked_mul(right.above)?;
            Some(Self { above, below: left.below.checked_mul(right.below)? })
        })
    }

    pub fn over(self, other: Self) -> Option<Self> {
        (!other.is_zero()).then(|| self.times(Self { above: other.below, below: other.above }))?
    }

    /// Towards zero. `None` if it is too large.
    pub fn rounded(self) -> Option<Number> {
        let scale = |fraction: Self| fraction.above.checked_mul(Number::SCALE.into());
        match scale(self) {
            Some(scaled) => Number::fit(scaled.checked_div(self.below)?),
            None => {
                Some(self.shortened()).and_then(|short| Number::fit(scale(short)? / short.below))
            }
        }
    }

    fn combine(self, other: Self, work_out: impl Fn(Self, Self) -> Option<Self>) -> Option<Self> {
        work_out(self, other).or_else(|| work_out(self.shortened(), other.shortened()))
    }

    /// In its lowest terms, and then with as many last digits dropped as lets two be multiplied.
    #[cold]
    fn shortened(self) -> Self {
        let (mut divisor, mut rest) = (self.below.unsigned_abs(), self.above.unsigned_abs());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let divisor = i128::try_from(divisor).unwrap_or(1);
        let (above, below) = (self.above / divisor, self.below / divisor);
        let digits = |part: i128| i128::BITS - part.unsigned_abs().leading_zeros();
        let excess = digits(above).max(digits(below)).saturating_sub(63).min(digits(below) - 1);
        Self { above: above / (1 << excess), below: below / (1 << excess) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(text: &str) -> Fraction {
        Number::parse(text).unwrap().into()
    }

    #[test]
    fn nothing_is_lost_on_the_way() {
        let tiny = exact("0.0005").times(exact("0.001")).unwrap();
        assert_eq!(tiny.times(exact("1000000")).unwrap().rounded(), Number::parse("0.5"));
        let third = exact("-1").over(exact("3")).unwrap();
        assert_eq!(third.rounded(), Number::parse("-0.333333"));
        assert_eq!(
            third.minus(exact("1")).unwrap().times(exact("3")).unwrap().rounded(),
            Number::parse("-4")
        );
        assert!(tiny.over(exact("0")).is_none());
    }

    #[test]
    fn a_long_product_keeps_its_six_decimals() {
        let product = (0..40).try_fold(exact("1"), |product, _| product.times(exact("1.234567")));
        let error = product.unwrap().rounded().unwrap().to_f64() - 1.234_567_f64.powi(40);
        assert!(error.abs() < 2e-6, "{error}");
        let huge = (0..3).try_fold(exact("1"), |product, _| product.times(exact("9000000")));
        assert_eq!(huge.unwrap().rounded(), None);
    }
}
