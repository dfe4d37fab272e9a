//! Fixed-point numbers, so that every machine computes the same chronicle.

use std::fmt;

/// A count of millionths. The range is about nine million million either side of zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(pub i64);

impl Number {
    pub const SCALE: i64 = 1_000_000;
    pub const ZERO: Number = Number(0);
    pub const ONE: Number = Number(Self::SCALE);
    pub const MAX: Number = Number(i64::MAX);
    /// The two lowest bit patterns are left for values that are not numbers.
    pub const MIN: Number = Number(i64::MIN + 2);

    pub const fn whole(n: i64) -> Self {
        Self(n * Self::SCALE)
    }

    pub(super) fn fit(wide: i128) -> Option<Self> {
        i64::try_from(wide).ok().map(Self).filter(|&number| number >= Self::MIN)
    }

    /// Reads `12`, `-0.5` and the like. `None` if that is not what the text is, or it cannot be
    /// held exactly.
    pub fn parse(text: &str) -> Option<Self> {
        let (sign, digits) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
        let plain = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if !plain(whole) || !plain(fraction) || fraction.trim_end_matches('0').len() > 6 {
            return None;
        }
        let fraction: i128 = format!("{fraction:0<6.6}").parse().ok()?;
        let whole = i128::from(whole.parse::<i64>().ok()?);
        Self::fit(sign * (whole * i128::from(Self::SCALE) + fraction))
    }

    pub fn from_f64(value: f64) -> Option<Self> {
        let scaled = (value * Self::SCALE as f64).round();
        (scaled.abs() < i64::MAX as f64).then_some(Self(scaled as i64))
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::SCALE as f64
    }

    pub fn as_whole(self) -> Option<i64> {
        (self.0 % Self::SCALE == 0).then_some(self.0 / Self::SCALE)
    }

    /// Durations are numbers of seconds, and distances are numbers of metres.
    pub fn from_thousandths(count: i64) -> Self {
        Self(count.saturating_mul(1000).max(Self::MIN.0))
    }

    pub fn thousandths(self) -> i64 {
        self.0 / 1000
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        Self::fit(i128::from(self.0) + i128::from(other.0))
    }

    pub fn minus(self, other: Self) -> Option<Self> {
        Self::fit(i128::from(self.0) - i128::from(other.0))
    }

    pub fn times(self, other: Self) -> Option<Self> {
        // Dividing 128 bits is slow, and seldom needed.
        if let Some(product) = self.0.checked_mul(other.0) {
            return Some(Self(product / Self::SCALE));
        }
        Self::fit(i128::from(self.0) * i128::from(other.0) / i128::from(Self::SCALE))
    }

    pub fn over(self, other: Self) -> Option<Self> {
        if let Some(scaled) = self.0.checked_mul(Self::SCALE) {
            return scaled.checked_div(other.0).map(Self);
        }
        Self::fit((i128::from(self.0) * i128::from(Self::SCALE)).checked_div(other.0.into())?)
    }

    /// To the nearest hundredth, as a story would give it.
    pub fn rounded(self) -> Self {
        Self(self.0.saturating_add(5_000 * self.0.signum()) / 10_000 * 10_000)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, scale) = (self.0.unsigned_abs(), Self::SCALE as u64);
        write!(f, "{}{}", if self.0 < 0 { "-" } else { "" }, size / scale)?;
        match size % scale {
            0 => Ok(()),
            fraction => write!(f, ".{}", format!("{fraction:06}").trim_end_matches('0')),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_exact() {
        let n = |text| Number::parse(text).unwrap();
        assert_eq!(n("0.1").plus(n("0.2")), Some(n("0.3")));
        assert_eq!(n("-0.250").to_string(), "-0.25");
        assert_eq!(n("2.675").rounded(), n("2.68"));
    }

    #[test]
    fn what_cannot_be_held_is_refused() {
        for text in ["", "-", "1.", ".5", "1,5", "1e3", "0.0000001", "99999999999999"] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
        assert_eq!(Number::ONE.over(Number::ZERO), None);
        assert_eq!(Number::MAX.times(Number::whole(2)), None);
    }
}
