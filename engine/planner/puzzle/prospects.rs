//! Which of the aim's targets a step could bring about, however it is done. One that is unmet and
//! that no step to come could bring about shows a dead end long before the last step.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Puzzle;
use super::rules::*;
use super::table::put;
use crate::model::*;

/// An argument of a fact, as it is known from outside the task that switches it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Term(Term),
    Any(Option<KindId>),
}

/// A topic, whether it starts or ends, and its arguments.
type Pattern = (usize, bool, SmallVec<[Part; 4]>);

#[derive(Clone)]
pub struct Prospects {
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

impl Prospects {
    pub fn new(puzzle: &mut Puzzle) -> Self {
        let (rules, mut all, mut wanted) = (puzzle.rules, Vec::new(), Vec::new());
        let mut targets: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (topic, args, holds) in rules.targets() {
            let Some(bit) = puzzle.table.add(topic, &args) else { continue };
            put(&mut all, bit, true);
            put(&mut wanted, bit, holds);
            targets.entry((topic, holds)).or_default().push((args, bit));
        }
        wanted.resize(all.len(), 0);

        let mut callers: FxHashMap<Callee, Vec<_>> = FxHashMap::default();
        for (event, range) in rules.events.iter().enumerate() {
            for recipe in &rules.recipes[range.clone()] {
                for (callee, terms) in &recipe.steps {
                    callers.entry(*callee).or_default().push((event, recipe, terms));
                }
            }
        }
        let mut pending: Vec<(Callee, Pattern)> = Vec::new();
        for (index, deed) in rules.deeds.iter().enumerate() {
            for Switch { when, atom, holds } in &deed.switches {
                let part = |&own: &Term| outside(own, deed.needs.kinds.len(), &when.kinds);
                let pattern = (atom.topic, *holds, atom.terms.iter().map(part).collect());
                let matters = targets.contains_key(&(atom.topic, *holds));
                pending.extend(matters.then_some((Callee::Deed(index), pattern)));
            }
        }
        let mut patterns: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        while let Some((callee, pattern)) = pending.pop().filter(|_| puzzle.meter.spend(8)) {
            if !patterns.entry(callee).or_default().insert(pattern.clone()) {
                continue;
            }
            for &(event, recipe, terms) in callers.get(&callee).into_iter().flatten() {
                let lift = |&part: &Part| match part {
                    Part::Term(Term::Slot(slot)) => {
                        outside(terms[slot], recipe.arity, &recipe.needs.kinds)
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

    /// A guess that each target is up to those of the aim's steps that name it most closely.
    /// `None` if that rules nothing out.
    pub fn narrowed(&self, puzzle: &Puzzle) -> Option<Self> {
        let (aim, mut thresholds) = (&puzzle.rules.recipes[0], self.thresholds.clone());
        let bindings = aim.needs.bindings(puzzle.situation.model, puzzle.rules.given)?;
        let steps =
            aim.steps.iter().map(|own| self.reach(puzzle, own.0, &values(&own.1, &bindings)));
        let steps: Vec<_> = steps.collect();
        for &(bit, named) in steps.iter().flatten() {
            thresholds[bit as usize] = thresholds[bit as usize].max(named);
        }
        let differs = steps.iter().flatten().any(|own| own.1 < thresholds[own.0 as usize]);
        differs.then(|| Self { thresholds, known: FxHashMap::default(), ..self.clone() })
    }

    /// Each target that a step could bring about, and how many of its arguments the step names.
    fn reach(&self, puzzle: &Puzzle, callee: Callee, args: &[Value]) -> Vec<(u32, usize)> {
        let names = |(&part, &value): (&Part, &Value)| match part {
            Part::Term(term) if term.value(args) == Value::NOTHING => Some(0),
            Part::Term(term) => (term.value(args) == value).then_some(1),
            Part::Any(kind) => {
                let both = kind.zip(value.entity());
                both.is_none_or(|own| puzzle.situation.model.is_a(own.1.kind(), own.0)).then_some(0)
            }
        };
        let mut all = Vec::new();
        for (topic, holds, parts) in self.patterns.get(&callee).into_iter().flatten() {
            let targets = &self.targets[&(*topic, *holds)];
            puzzle.meter.spend(targets.len());
            for (target, bit) in targets {
                let named: Option<usize> = parts.iter().zip(target).map(names).sum();
                all.extend(named.map(|own| (*bit, own)));
            }
        }
        all
    }

    /// The targets that a step could bring about. An argument may be open.
    pub fn of(&mut self, puzzle: &Puzzle, callee: Callee, args: Values) -> Rc<[u64]> {
        let key = (callee, args);
        self.known.get(&key).cloned().unwrap_or_else(|| {
            let (mut bits, reach) = (Vec::new(), self.reach(puzzle, callee, &key.1));
            let close = reach.into_iter().filter(|own| own.1 >= self.thresholds[own.0 as usize]);
            close.for_each(|own| put(&mut bits, own.0, true));
            self.known.entry(key).or_insert(bits.into()).clone()
        })
    }

    /// How many of some targets a state fails.
    pub fn unmet(&self, among: &[u64], state: &[u64]) -> u32 {
        let state = state.iter().chain(std::iter::repeat(&0));
        let words = among.iter().zip(&self.wanted).zip(state);
        words.map(|((among, wanted), own)| (among & (wanted ^ own)).count_ones()).sum()
    }
}
