//! Which of the aim's targets a step could bring about, however it is done. If a target is unmet
//! and no remaining step could bring it about, the search can give up long before the last step.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::PlanningProblem;
use super::rules::*;
use super::table::set_bit;
use crate::model::*;

/// An argument of a fact, as it is known from outside the task that changes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Term(Term),
    Any(Option<KindId>),
}

/// A topic, whether it starts or ends, and its arguments.
type Pattern = (usize, bool, SmallVec<[Part; 4]>);

#[derive(Clone)]
pub struct ReachableTargets {
    /// The bits of the targets, and those of them that are wanted true.
    pub all: Vec<u64>,
    wanted: Vec<u64>,
    targets: FxHashMap<(usize, bool), Vec<(Values, u32)>>,
    patterns: FxHashMap<Callee, FxHashSet<Pattern>>,
    /// By bit: how many of a target's arguments a step must name, if it is to count.
    thresholds: Vec<usize>,
    known: FxHashMap<(Callee, Values), Rc<[u64]>>,
}

/// Forgets which variable a term is, unless it is one of the first `arity`.
fn outside(term: Term, arity: usize, kinds: &[Option<KindId>]) -> Part {
    match term {
        Term::Slot(slot) if slot >= arity => Part::Any(kinds[slot]),
        _ => Part::Term(term),
    }
}

impl ReachableTargets {
    pub fn new(problem: &mut PlanningProblem) -> Self {
        let (rules, mut all, mut wanted) = (problem.rules, Vec::new(), Vec::new());
        let mut targets: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (topic, args, holds) in rules.targets() {
            let Some(bit) = problem.table.add(topic, &args) else { continue };
            set_bit(&mut all, bit, true);
            set_bit(&mut wanted, bit, holds);
            targets.entry((topic, holds)).or_default().push((args, bit));
        }
        wanted.resize(all.len(), 0);

        let mut callers: FxHashMap<Callee, Vec<_>> = FxHashMap::default();
        for (event, range) in rules.events.iter().enumerate() {
            for method in &rules.methods[range.clone()] {
                for (callee, terms) in &method.steps {
                    callers.entry(*callee).or_default().push((event, method, terms));
                }
            }
        }
        let mut pending: Vec<(Callee, Pattern)> = Vec::new();
        for (index, schema) in rules.actions.iter().enumerate() {
            for FactChange { when, atom, holds } in &schema.changes {
                let part = |&term: &Term| outside(term, schema.needs.kinds.len(), &when.kinds);
                let pattern = (atom.topic, *holds, atom.terms.iter().map(part).collect());
                let matters = targets.contains_key(&(atom.topic, *holds));
                pending.extend(matters.then_some((Callee::Action(index), pattern)));
            }
        }
        let mut patterns: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        while let Some((callee, pattern)) = pending.pop().filter(|_| problem.meter.spend(8)) {
            if !patterns.entry(callee).or_default().insert(pattern.clone()) {
                continue;
            }
            for &(event, method, terms) in callers.get(&callee).into_iter().flatten() {
                let lift = |&part: &Part| match part {
                    Part::Term(Term::Slot(slot)) => {
                        outside(terms[slot], method.arity, &method.needs.kinds)
                    }
                    _ => part,
                };
                let parts = pattern.2.iter().map(lift).collect();
                pending.push((Callee::Event(event), (pattern.0, pattern.1, parts)));
            }
        }
        let thresholds = vec![0; all.len() * 64];
        Self { all, wanted, targets, patterns, thresholds, known: FxHashMap::default() }
    }

    /// Guesses that only those of the aim's steps that name most of a target's arguments serve it.
    /// `None` if that rules nothing out.
    pub fn narrowed(&self, problem: &PlanningProblem) -> Option<Self> {
        let (aim, mut thresholds) = (&problem.rules.methods[0], self.thresholds.clone());
        let bindings = aim.needs.bindings(problem.situation.model, problem.rules.given)?;
        let steps = aim
            .steps
            .iter()
            .map(|(callee, terms)| self.reach(problem, *callee, &values(terms, &bindings)));
        let steps: Vec<_> = steps.collect();
        for &(bit, named) in steps.iter().flatten() {
            thresholds[bit as usize] = thresholds[bit as usize].max(named);
        }
        let differs = steps.iter().flatten().any(|&(bit, named)| named < thresholds[bit as usize]);
        differs.then(|| Self { thresholds, known: FxHashMap::default(), ..self.clone() })
    }

    /// Each target that a step could bring about, and how many of its arguments the step names.
    fn reach(
        &self,
        problem: &PlanningProblem,
        callee: Callee,
        args: &[Value],
    ) -> Vec<(u32, usize)> {
        let names = |(&part, &value): (&Part, &Value)| match part {
            Part::Term(term) if term.value(args) == Value::NOTHING => Some(0),
            Part::Term(term) => (term.value(args) == value).then_some(1),
            Part::Any(kind) => {
                let both = kind.zip(value.entity());
                both.is_none_or(|(kind, thing)| problem.situation.model.is_a(thing.kind(), kind))
                    .then_some(0)
            }
        };
        let mut all = Vec::new();
        for (topic, holds, parts) in self.patterns.get(&callee).into_iter().flatten() {
            let targets = &self.targets[&(*topic, *holds)];
            problem.meter.spend(targets.len());
            for (target, bit) in targets {
                let named: Option<usize> = parts.iter().zip(target).map(names).sum();
                all.extend(named.map(|named| (*bit, named)));
            }
        }
        all
    }

    /// The targets that a step could bring about. An argument may be open.
    pub fn of(&mut self, problem: &PlanningProblem, callee: Callee, args: Values) -> Rc<[u64]> {
        let key = (callee, args);
        self.known.get(&key).cloned().unwrap_or_else(|| {
            let (mut bits, reach) = (Vec::new(), self.reach(problem, callee, &key.1));
            let close =
                reach.into_iter().filter(|&(bit, named)| named >= self.thresholds[bit as usize]);
            close.for_each(|(bit, _)| set_bit(&mut bits, bit, true));
            self.known.entry(key).or_insert(bits.into()).clone()
        })
    }

    /// How many of some targets a state fails.
    pub fn unmet(&self, among: &[u64], state: &[u64]) -> u32 {
        let state = state.iter().chain(std::iter::repeat(&0));
        let words = among.iter().zip(&self.wanted).zip(state);
        words.map(|((among, wanted), held)| (among & (wanted ^ held)).count_ones()).sum()
    }
}
