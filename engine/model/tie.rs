//! What makes a relation a tie: a number for each pair, which is stored only while it is unusual.

use crate::base::{DAY, Millis, Number};

#[derive(Clone, Copy, Debug)]
pub struct Tie {
    pub least: Number,
    pub greatest: Number,
    pub usual: Number,
    /// How far it goes back towards the usual in a day.
    pub fades: Number,
    /// How many one holder has at most.
    pub most_each: usize,
}

impl Tie {
    /// It is always gone within a day, or is a flag from 0 to 1 that is gone within a week.
    pub fn only_marks_time(&self) -> bool {
        let is_flag = (self.least, self.greatest) == (Number::ZERO, Number::ONE);
        let longest = if is_flag { 7 * DAY } else { DAY };
        [self.least, self.greatest].iter().all(|&end| self.faded(end, longest) == self.usual)
    }

    pub fn clamp(&self, value: Number) -> Number {
        value.clamp(self.least, self.greatest)
    }

    /// How far a value is from the usual.
    pub fn strength(&self, value: Number) -> u64 {
        value.0.abs_diff(self.usual.0)
    }

    pub fn faded(&self, value: Number, elapsed: Millis) -> Number {
        let loss = i128::from(self.fades.0) * i128::from(elapsed.max(0)) / i128::from(DAY);
        let loss = loss.min(self.strength(value).into());
        let direction = if value > self.usual { -1 } else { 1 };
        Number((i128::from(value.0) + direction * loss) as i64)
    }

    /// How long a value takes to be the usual again. `None` if it does not fade.
    pub fn lifetime(&self, value: Number) -> Option<Millis> {
        let rate = u128::try_from(self.fades.0).ok().filter(|&rate| rate > 0)?;
        let millis = (u128::from(self.strength(value)) * DAY as u128).div_ceil(rate);
        Some(millis.min(1 << 60) as Millis)
    }
}
