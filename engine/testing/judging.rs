//! Runs a test with each of its seeds, and judges each claim over all the runs.

use std::sync::Arc;

use super::Coverage;
use super::case_run::CaseRun;
use super::rates::weigh;
use crate::base::{Diagnostic, Sources, map_in_parallel};
use crate::project::Loaded;
use crate::replay::Checkpoints;
use crate::run::Run;
use crate::scene::test_cases::TestCase;
use crate::story::Happening;
use crate::syntax::testing::Rate;

/// Seeds are run in batches, so that memory does not grow with their number.
const BATCH: usize = 1_024;

pub struct Outcome {
    pub runs: u64,
    pub claims: Vec<Judgement>,
    /// The lowest seed with which something went wrong, and what.
    pub error: Option<(u64, Diagnostic)>,
}

pub struct Judgement {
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
        self.error.is_none() && self.claims.iter().all(|claim| claim.has_passed)
    }
}

/// How one claim has fared over the runs so far.
#[derive(Clone, Copy, Default)]
struct Score {
    hits: u64,
    first_hit: Option<u64>,
    first_miss: Option<u64>,
}

impl Score {
    fn add(&mut self, seed: u64, holds: bool) {
        self.hits += u64::from(holds);
        let first = if holds { &mut self.first_hit } else { &mut self.first_miss };
        first.get_or_insert(seed);
    }

    /// A seed that shows why the claim has failed: one with which it holds, if it does so too often.
    fn witness(self, rate: Rate, runs: u64) -> Option<u64> {
        let is_too_often = match rate {
            Rate::Between(_, most) => 100.0 * self.hits as f64 > most.to_f64() * runs as f64,
            Rate::Every | Rate::Some => false,
        };
        if is_too_often { self.first_hit } else { self.first_miss }
    }
}

/// `only_seed` takes the place of the test's own seeds.
pub fn run_case(
    case: &TestCase,
    loaded: &Arc<Loaded>,
    sources: &Sources,
    only_seed: Option<u64>,
    mut coverage: Option<&mut Coverage>,
) -> Outcome {
    let seeds = only_seed.map_or(case.seeds.clone(), |seed| seed..seed.saturating_add(1));
    let (mut scores, mut error) = (vec![Score::default(); case.expectations.len()], None);
    let is_covered = coverage.is_some();
    for first in seeds.clone().step_by(BATCH) {
        let batch = first..seeds.end.min(first.saturating_add(BATCH as u64));
        let summaries = map_in_parallel(batch, |seed| {
            (seed, CaseRun::new(loaded, case, seed, is_covered, &mut |_, _| {}).into_summary())
        });
        for (seed, summary) in summaries {
            for (score, holds) in scores.iter_mut().zip(summary.holds) {
                score.add(seed, holds);
            }
            error = error.or(summary.error.map(|error| (seed, error)));
            if let (Some(coverage), Some(firings)) = (&mut coverage, &summary.firings) {
                coverage.add(loaded, firings);
            }
        }
    }
    let runs = seeds.end - seeds.start;
    let judge = |(index, score): (usize, Score)| {
        let expectation = &case.expectations[index];
        let (has_passed, tally) = match (only_seed, expectation.rate) {
            // One run cannot show a rate, so it only says whether the claim holds there.
            (Some(_), Rate::Some | Rate::Between(..)) => {
                let verb = if score.hits > 0 { "holds" } else { "does not hold" };
                (true, format!("{verb} in this run"))
            }
            _ => weigh(expectation.rate, score.hits, runs),
        };
        let witness = score.witness(expectation.rate, runs).filter(|_| !has_passed).map(|seed| {
            (seed, CaseRun::new(loaded, case, seed, false, &mut |_, _| {}).account(index))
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
    Outcome { runs, claims: scores.into_iter().enumerate().map(judge).collect(), error }
}

/// One run of a test at its end, and all that happened in it.
pub fn tell_case(
    case: &TestCase,
    loaded: &Arc<Loaded>,
    seed: u64,
) -> (Run, Checkpoints, Vec<Happening>) {
    let mut chronicle = Vec::new();
    let tell = &mut |run: &Run, record: &_| chronicle.push(run.happening(record));
    let CaseRun { run, checkpoints, .. } = CaseRun::new(loaded, case, seed, false, tell);
    (run, checkpoints, chronicle)
}
