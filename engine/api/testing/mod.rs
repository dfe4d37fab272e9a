//! Runs the `test` blocks of a KB.

mod coverage;
mod judging;

use std::fmt::Write;
use std::sync::Arc;

use super::{Diagnostic, Happening, Project, Simulation};
use crate::base::{Sources, map_in_parallel};
use crate::project::Loaded;
use crate::scene::test_cases::TestCase;
use crate::syntax::testing::Rate;
pub(crate) use coverage::Coverage;
use judging::Run;

/// Seeds are run in batches, so that memory does not grow with their number.
const BATCH: usize = 1_024;

pub(crate) struct Outcome {
    pub runs: u64,
    pub claims: Vec<Judgement>,
    /// What went wrong in some run, and its seed.
    pub trouble: Option<(u64, Diagnostic)>,
}

pub(crate) struct Judgement {
    pub text: String,
    pub position: String,
    pub has_passed: bool,
    pub has_rate: bool,
    /// How often it held, if there is more than one run or a rate.
    pub tally: String,
    /// If it has failed: a seed that shows that, and what happened with it.
    pub witness: Option<(u64, String)>,
}

impl Outcome {
    pub fn has_passed(&self) -> bool {
        self.trouble.is_none() && self.claims.iter().all(|claim| claim.has_passed)
    }
}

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

/// Whether so many runs meet a rate, and how to say so.
fn weigh(rate: Rate, hits: u64, runs: u64) -> (bool, String) {
    let (mut tally, [low, high]) =
        (format!("holds in {hits} of {runs} runs"), interval(hits, runs));
    let has_passed = match rate {
        Rate::Every => return (hits == runs, if runs > 1 { tally } else { String::new() }),
        Rate::Some => hits > 0,
        Rate::Between(least, most) => {
            let scaled = |percent: crate::base::Number| i128::from(percent.0) * i128::from(runs);
            (scaled(least)..=scaled(most))
                .contains(&(i128::from(hits) * 100 * i128::from(crate::base::Number::SCALE)))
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

/// `seed` takes the place of the test's own seeds.
pub(crate) fn run_case(
    case: &TestCase,
    loaded: &Arc<Loaded>,
    sources: &Sources,
    seed: Option<u64>,
    mut coverage: Option<&mut Coverage>,
) -> Outcome {
    let (project, seeds) = (
        Project(loaded.clone()),
        seed.map_or(case.seeds.clone(), |seed| seed..seed.saturating_add(1)),
    );
    // For each claim: how often it held, and the first seed with which it did not, and with which it did.
    let (mut counts, mut trouble) = (vec![(0, [None; 2]); case.expectations.len()], None);
    for first in seeds.clone().step_by(BATCH) {
        let (batch, is_covered) =
            (first..seeds.end.min(first.saturating_add(BATCH as u64)), coverage.is_some());
        let runs = map_in_parallel(batch, |seed| {
            (seed, Run::new(&project, case, seed, is_covered, &mut |_, _| {}).into_summary())
        });
        for (seed, (holds, errors, seen)) in runs {
            for ((hits, firsts), holds) in counts.iter_mut().zip(holds) {
                *hits += u64::from(holds);
                firsts[usize::from(holds)].get_or_insert(seed);
            }
            trouble = trouble.or(errors.map(|error| (seed, error)));
            coverage.iter_mut().zip(&seen).for_each(|(all, sighted)| all.add(loaded, sighted));
        }
    }
    let runs = seeds.end - seeds.start;
    let judge = |index: usize| {
        let (expectation, (hits, firsts)) = (&case.expectations[index], counts[index]);
        let (has_passed, tally) = match (seed, expectation.rate) {
            // One run is no rate. It is only said whether the claim holds in it.
            (Some(_), Rate::Some | Rate::Between(..)) => (
                true,
                if hits > 0 { "holds in this run" } else { "does not hold in this run" }.to_owned(),
            ),
            _ => weigh(expectation.rate, hits, runs),
        };
        let is_too_often = matches!(expectation.rate, Rate::Between(_, most) if 100.0 * hits as f64 > most.to_f64() * runs as f64);
        let witness = firsts[usize::from(is_too_often)].filter(|_| !has_passed);
        let witness = witness.map(|seed| {
            (seed, Run::new(&project, case, seed, false, &mut |_, _| {}).account(index))
        });
        Judgement {
            text: expectation.line.text.clone(),
            position: sources.position(expectation.line.span),
            has_passed,
            has_rate: expectation.rate != Rate::Every,
            tally,
            witness,
        }
    };
    Outcome { runs, claims: (0..counts.len()).map(judge).collect(), trouble }
}

/// All that happens in one run of a test.
pub(crate) fn replay_case(
    case: &TestCase,
    loaded: &Arc<Loaded>,
    seed: u64,
) -> (Simulation, Vec<Happening>) {
    let (mut chronicle, telling) = (Vec::new(), super::Telling::usual(&Project(loaded.clone())));
    let run = Run::new(&Project(loaded.clone()), case, seed, false, &mut |record, scenario| {
        chronicle.push(Happening::new(record, scenario, &telling))
    });
    (run.simulation, chronicle)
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
