//! The ways in which a test's sequence has come about so far.

use crate::base::Time;
use crate::sim::{Descent, Record};
use crate::syntax::testing::Step;

#[derive(Default)]
pub struct Chains {
    /// Each has the happening and time of the steps that it has taken.
    all: Vec<Vec<(u64, Time)>>,
    descent: Descent,
    longest: usize,
}

impl Chains {
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// `fits` says whether the happening is what some step names.
    pub fn extend(&mut self, steps: &[Step], record: &Record, fits: impl Fn(usize) -> bool) {
        if self.longest == steps.len() {
            return;
        }
        self.descent.note(record);
        let is_cited = |position| {
            steps.iter().any(|step| {
                step.follows == Some(position) && (step.is_caused || step.within.is_some())
            })
        };
        for position in (0..=self.longest).rev().filter(|&position| fits(position)) {
            let Step { follows, within, is_caused, .. } = steps[position];
            let goes_on = |chain: &&Vec<(u64, Time)>| {
                chain.len() == position
                    && follows.map(|earlier| chain[earlier]).is_none_or(|(id, time)| {
                        within.is_none_or(|within| record.time - time <= within)
                            && (!is_caused || self.descent.follows(record.id, id))
                    })
            };
            let start = Vec::new();
            // Two chains are as good as each other if they agree on all that later steps look back to.
            let cited = |chain: &[(u64, Time)]| {
                let looked_to = steps[chain.len()..].iter().filter_map(|step| {
                    step.follows.filter(|&earlier| earlier < chain.len() && is_cited(earlier))
                });
                (chain.len(), looked_to.map(|earlier| chain[earlier].0).collect::<Vec<_>>())
            };
            let longer = self
                .all
                .iter()
                .chain([&start])
                .filter(goes_on)
                .map(|chain| [&chain[..], &[(record.id, record.time)]].concat());
            for chain in longer.collect::<Vec<_>>() {
                self.longest = self.longest.max(chain.len());
                if steps.iter().any(|step| step.is_caused && step.follows == Some(position)) {
                    self.descent.trace_from(record.id);
                }
                let is_new = match is_cited(position) {
                    true => self.all.last().is_none_or(|last| cited(last) != cited(&chain)),
                    false => self.all.iter().all(|other| cited(other) != cited(&chain)),
                };
                self.all.extend(is_new.then_some(chain));
            }
        }
    }
}
