//! Finds the values from which a shortlist is picked. Where there are too many to go through, those
//! that it does go through are the nearest or an even draw, and never merely the first.

use smallvec::{SmallVec, smallvec};

use super::{Candidate, FARTHEST, Sifter};
use crate::logic::{Bindings, Evaluator, Facts, Flow, GO_ON, STOP, Source, Unbound, Visit};
use crate::model::*;

/// One need that leaves this many things open is counted like any condition that may run away.
const MANY_OPEN: usize = 3;

impl Sifter<'_, '_> {
    /// For one variable, all that its source gives. For several, the combinations that meet the need.
    pub(super) fn gather(&mut self, source: Source, bindings: &mut Bindings) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let flow = match *self.vacancy.open {
            [variable] => self.each_value(source, variable, bindings, &mut |thing| {
                candidates.push(self.candidate(smallvec![thing.into()]));
                GO_ON
            }),
            _ => self.gather_combinations(bindings, &mut candidates),
        };
        self.has_left_out_others |= flow.is_break();
        candidates
    }

    /// It stops if the values were only a sample.
    fn each_value(
        &self,
        source: Source,
        (slot, kind): Unbound,
        bindings: &mut Bindings,
        visit: Visit,
    ) -> Flow {
        let (situation, state) = (self.search.situation, &self.search.state);
        let kinds = situation.model.family(kind);
        if matches!(source, Source::Kind)
            && let Some(sample) = (situation.sample)(kinds, self.most_looks())
        {
            let imagined = state.imagined_since(0).filter(|new| kinds.contains(new.kind()));
            let real = sample.into_iter().filter(|&thing| state.exists(thing));
            let _ = imagined.chain(real).try_for_each(visit);
            return STOP;
        }
        self.evaluator.each_candidate(source, slot, kind, bindings, &mut |thing, _| visit(thing))
    }

    pub(super) fn filled(&self, bindings: &Bindings) -> Candidate {
        self.candidate(self.vacancy.open.iter().map(|&(slot, _)| bindings[slot]).collect())
    }

    fn gather_combinations(
        &mut self,
        bindings: &mut Bindings,
        candidates: &mut Vec<Candidate>,
    ) -> Flow {
        let (open, condition, mut looks) = (self.vacancy.open, self.condition(), self.most_looks());
        let mut search = |evaluator: &Evaluator| {
            let flow = evaluator.each_match(
                condition.as_slice(),
                open,
                bindings,
                &mut looks,
                &mut |found| {
                    candidates.push(self.filled(found));
                    GO_ON
                },
            );
            (flow, evaluator.has_run_away())
        };
        let (flow, has_run_away) = match self.vacancy.work.filter(|_| open.len() >= MANY_OPEN) {
            Some(work) => {
                let rule = self.search.situation.model.signature(work.task()).span;
                self.evaluator.searching_for(rule, search)
            }
            None => search(&self.evaluator),
        };
        self.looked_at += self.most_looks() - looks;
        if flow.is_break() && !has_run_away {
            let (mut likely, mut looks) = (Vec::new(), self.most_looks());
            self.gather_likely(open, &mut bindings.clone(), &mut looks, &mut likely);
            self.looked_at += self.most_looks() - looks;
            if !likely.is_empty() {
                *candidates = likely;
            }
        }
        flow
    }

    /// Goes through each variable's values nearest first, and then by lot.
    fn gather_likely(
        &self,
        open: &[Unbound],
        bindings: &mut Bindings,
        looks: &mut usize,
        found: &mut Vec<Candidate>,
    ) {
        let (evaluator, agent) = (self.evaluator, self.search.situation.agent);
        let unbound = open.iter().fold(0, |slots: Slots, (slot, _)| slots | 1 << slot);
        let source = |slot| Source::best(self.condition(), slot, unbound);
        let is_place = |kind| evaluator.model.is_a(kind, evaluator.model.core.place);
        let order = |&&(slot, kind): &&Unbound| (source(slot).breadth(), !is_place(kind));
        let Some(&outer @ (slot, _)) = open.iter().min_by_key(order) else {
            let is_met = self.condition().is_none_or(|need| evaluator.holds(need, bindings));
            return found.extend(is_met.then(|| self.filled(bindings)));
        };
        let mut values = Vec::new();
        let _ = self.each_value(source(slot), outer, bindings, &mut |thing| {
            let distance =
                evaluator.walking_distance(agent, thing).map_or(FARTHEST, |metres| metres.0);
            values.push((distance, evaluator.tie_break(agent, thing), thing));
            GO_ON
        });
        values.sort_unstable();
        values.dedup();
        let inner: SmallVec<[Unbound; 2]> =
            open.iter().copied().filter(|&other| other != outer).collect();
        for (.., thing) in values {
            let Some(left) = looks.checked_sub(1) else { break };
            (*looks, bindings[slot]) = (left, thing.into());
            self.gather_likely(&inner, bindings, looks, found);
        }
    }
}
