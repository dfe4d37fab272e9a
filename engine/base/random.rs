//! Randomness keyed by who draws and what for, so that one change does not reshuffle everyone.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::Number;

/// FNV-1a. The standard library's hashers may change between releases, and this must not.
pub fn stable_hash(text: &str) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// The same for a list of numbers.
pub fn stable_mix(numbers: impl IntoIterator<Item = u64>) -> u64 {
    let step = |hash: u64, number: u64| {
        (hash.rotate_left(29) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    numbers.into_iter().fold(1, step)
}

/// One even draw from some keys, to put equals in order. It costs far less than [`Dice`].
#[inline]
pub fn draw_lot(keys: impl IntoIterator<Item = u64>) -> u64 {
    // SplitMix64's step, in which each bit of the input flips each bit of the output half the time.
    let step = |lot: u64, key: u64| {
        let mixed = (lot ^ key).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    };
    keys.into_iter().fold(0, step)
}

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// The same keys always give the same draws.
    pub fn new(keys: &[u64]) -> Self {
        let stir =
            |state: u64, &key: &u64| Xoshiro256PlusPlus::seed_from_u64(state ^ key).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(keys.iter().fold(0, stir)))
    }

    /// From 0 up to but not including `bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    /// From `low` to `high`, both included, in whole multiples of `step` above `low`.
    pub fn stepped(&mut self, low: i64, high: i64, step: i64) -> i64 {
        let steps = high.max(low).abs_diff(low) / step as u64;
        low.saturating_add_unsigned(self.below(steps.saturating_add(1)) * step as u64)
    }

    /// From 0 up to but not including 1.
    pub fn fraction(&mut self) -> Number {
        Number(self.below(Number::SCALE as u64) as i64)
    }

    /// The time to the next of some chance events that come `mean` apart. This is von Neumann's
    /// method, which needs no logarithm and so gives the same on every machine.
    pub fn interval(&mut self, mean: i64) -> i64 {
        for whole in 0.. {
            let first = self.0.next_u64();
            let (mut last, mut is_odd) = (first, true);
            while let Some(next) = Some(self.0.next_u64()).filter(|&next| next < last) {
                (last, is_odd) = (next, !is_odd);
            }
            if is_odd {
                let part = ((u128::from(first) * mean as u128) >> 64) as i64;
                return mean.saturating_mul(whole).saturating_add(part);
            }
        }
        i64::MAX
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_are_pinned_so_that_a_seed_keeps_its_story() {
        let mut dice = Dice::new(&[1, stable_hash("mina")]);
        let draws: Vec<u64> = (0..4).map(|_| dice.below(1000)).collect();
        assert_eq!(draws, [65, 286, 934, 853]);
    }

    #[test]
    fn each_of_some_neighbouring_keys_draws_the_lowest_lot_as_often() {
        let mut wins = [0; 5];
        for seed in 0..10_000 {
            wins[(0..5).min_by_key(|&key| draw_lot([seed, key as u64])).unwrap()] += 1;
        }
        assert!(wins.iter().all(|count| (1_850..2_150).contains(count)), "{wins:?}");
    }

    #[test]
    fn intervals_are_exponential() {
        let mut dice = Dice::new(&[3]);
        let draws: Vec<i64> = (0..20_000).map(|_| dice.interval(1000)).collect();
        let beyond = |limit| draws.iter().filter(|&&draw| draw > limit).count() as f64 / 20_000.0;
        assert!((draws.iter().sum::<i64>() / 20_000 - 1000).abs() < 25);
        assert!((beyond(500) - 0.607).abs() < 0.015 && (beyond(2000) - 0.135).abs() < 0.015);
    }

    #[test]
    fn stepped_draws_reach_both_ends_and_nothing_else() {
        let mut dice = Dice::new(&[7]);
        let mut seen: Vec<i64> = (0..200).map(|_| dice.stepped(-10, 10, 10)).collect();
        seen.sort_unstable();
        seen.dedup();
        assert_eq!(seen, [-10, 0, 10]);
    }
}
