//! Whether a claim holds as often as its test asks.

use std::fmt::Write;

use crate::base::Number;
use crate::syntax::testing::Rate;

/// Wilson's 95% interval for a share, in percent. Unlike the plain one, it holds near 0 and 100.
fn interval(hits: u64, runs: u64) -> [f64; 2] {
    let (z, runs) = (1.959_964_f64, runs as f64);
    let share = hits as f64 / runs;
    let (middle, spread) = (
        share + z * z / (2.0 * runs),
        z * (share * (1.0 - share) / runs + z * z / (4.0 * runs * runs)).sqrt(),
    );
    [middle - spread, middle + spread]
        .map(|bound| (100.0 * bound / (1.0 + z * z / runs)).clamp(0.0, 100.0))
}

/// Whether `hits` out of `runs` meets a rate, and the tally in words.
pub fn weigh(rate: Rate, hits: u64, runs: u64) -> (bool, String) {
    let (mut tally, [low, high]) =
        (format!("holds in {hits} of {runs} runs"), interval(hits, runs));
    let has_passed = match rate {
        Rate::Every => return (hits == runs, if runs > 1 { tally } else { String::new() }),
        Rate::Some => hits > 0,
        Rate::Between(least, most) => {
            let scaled = |percent: Number| i128::from(percent.0) * i128::from(runs);
            (scaled(least)..=scaled(most))
                .contains(&(i128::from(hits) * 100 * i128::from(Number::SCALE)))
        }
    };
    _ = write!(
        tally,
        ", {:.0}% (95% interval {low:.0}% to {high:.0}%)",
        100.0 * hits as f64 / runs as f64
    );
    if let Rate::Between(least, most) = rate
        && [least, most]
            .into_iter()
            .any(|bound| low + 1e-9 < bound.to_f64() && bound.to_f64() < high - 1e-9)
    {
        tally += "; too close to call, so give it more seeds";
    }
    (has_passed, tally)
}

#[cfg(test)]
mod tests {
    #[test]
    fn intervals_are_wilsons() {
        let rounded =
            |hits, runs| super::interval(hits, runs).map(|bound| (bound * 100.0).round() / 100.0);
        assert_eq!(
            [rounded(81, 263), rounded(0, 20), rounded(29, 29)],
            [[25.53, 36.62], [0.0, 16.11], [88.3, 100.0]]
        );
    }
}
