//! Finds the values under which a query holds, always by the condition with the fewest candidates.

use super::Puzzle;
use super::rules::*;
use super::table::{Entry, has};
use crate::logic::{Bindings, Flow, GO_ON, STOP};
use crate::model::*;

/// Past this many for one query, there is no room to go on.
const MAX_MATCHES: usize = 2_000_000;
/// The effort of keeping one.
const KEEPING: usize = 8;

/// Which of the facts that change are taken to hold.
#[derive(Clone, Copy)]
pub enum View<'s> {
    State(&'s [u64]),
    /// Any in the table may, and any may not.
    Hopeful,
    /// None is sure to, and none is sure not to.
    Sure,
}

impl View<'_> {
    fn shows(self, entry: &Entry) -> bool {
        entry.bit.is_none_or(|bit| match self {
            View::State(bits) => has(bits, bit),
            View::Hopeful => true,
            View::Sure => false,
        })
    }

    fn denied(self) -> Self {
        match self {
            View::State(_) => self,
            View::Hopeful => View::Sure,
            View::Sure => View::Hopeful,
        }
    }
}

type Visit<'v> = &'v mut dyn FnMut(&mut Bindings) -> Flow;

fn each_slot(mut slots: Slots) -> impl Iterator<Item = Slot> {
    std::iter::from_fn(move || {
        let first = (slots != 0).then(|| slots.trailing_zeros() as Slot);
        slots &= slots.wrapping_sub(1);
        first
    })
}

impl Puzzle<'_> {
    pub fn holds(&self, test: &Test, view: View, bindings: &mut Bindings) -> bool {
        self.meter.spend(2);
        match test {
            Test::Atom(atom) => self.table.shelves[atom.topic]
                .find(&values(&atom.terms, bindings))
                .is_some_and(|own| view.shows(own)),
            Test::Same([a, b]) => a.value(bindings) == b.value(bindings),
            Test::Fixed(expr) => self.situation.over(self.situation.beliefs).holds(expr, bindings),
            Test::Not(inner) => !self.holds(inner, view.denied(), bindings),
            Test::All(parts) => parts.iter().all(|own| self.holds(own, view, bindings)),
            Test::Any(parts) => parts.iter().any(|own| self.holds(own, view, bindings)),
            Test::Some(query) => self.each_inner(query, view, bindings, &mut |_| STOP).is_break(),
        }
    }

    /// For a quantifier or an effect, whose variables start afresh.
    pub fn each_inner(&self, query: &Query, view: View, outer: &[Value], visit: Visit) -> Flow {
        let bindings = &mut Bindings::from_slice(outer);
        bindings.resize(query.kinds.len().max(outer.len()), Value::NOTHING);
        each_slot(query.seeks).for_each(|slot| bindings[slot] = Value::NOTHING);
        self.descend(query, view, query.seeks, Slots::MAX, bindings, visit)
    }

    pub fn matches(&self, query: &Query, view: View, given: &[Value]) -> Vec<Bindings> {
        let mut all = Vec::new();
        if let Some(bindings) = &mut query.bindings(self.situation.model, given) {
            let open = bindings.iter().enumerate().filter(|own| *own.1 == Value::NOTHING);
            let open = open.fold(0, |all, own| all | 1 << own.0);
            _ = self.descend(query, view, open, Slots::MAX, bindings, &mut |found| {
                all.push(Bindings::from_slice(&found[..query.kinds.len()]));
                self.meter.spend(KEEPING);
                if all.len() == MAX_MATCHES {
                    self.meter.give_up();
                }
                GO_ON
            });
        }
        all
    }

    /// `fresh` are the variables that have just got their values; at the start, all of them.
    fn descend(
        &self,
        query: &Query,
        view: View,
        open: Slots,
        fresh: Slots,
        bindings: &mut Bindings,
        visit: Visit,
    ) -> Flow {
        if !self.meter.spend(1 + query.parts.len() / 4) {
            return STOP;
        }
        let is_due =
            |reads: Slots| reads & open == 0 && (reads & fresh != 0 || fresh == Slots::MAX);
        if query.parts.iter().any(|own| is_due(own.1) && !self.holds(&own.0, view, bindings)) {
            return GO_ON;
        }
        let (model, sought) = (self.situation.model, open & query.seeks);
        if sought == 0 {
            return visit(bindings);
        }
        let mut try_each = |slot: Slot, values: &[Value], bindings: &mut Bindings| {
            let mut fitting = values.iter().filter(|&&own| query.admits(model, slot, own));
            let flow = fitting.try_for_each(|&value| {
                bindings[slot] = value;
                self.descend(query, view, open & !(1 << slot), 1 << slot, bindings, visit)
            });
            bindings[slot] = Value::NOTHING;
            flow
        };
        let mut best: Option<(&Atom, Slots, &[u32])> = None;
        for (test, reads) in query.parts.iter().filter(|own| own.1 & sought != 0) {
            match test {
                Test::Same([a, b]) => {
                    for (own, other) in [(a, b), (b, a)] {
                        let value = other.value(bindings);
                        if let (&Term::Slot(slot), true) = (own, value != Value::NOTHING) {
                            return try_each(slot, &[value], bindings);
                        }
                    }
                }
                Test::Atom(atom) => {
                    let shelf = &self.table.shelves[atom.topic];
                    let known = atom.terms.iter().map(|own| own.value(bindings)).enumerate();
                    let lists = known.filter(|own| own.1 != Value::NOTHING);
                    let list =
                        lists.map(|own| shelf.with(own.0, own.1)).min_by_key(|own| own.len());
                    let list = list.unwrap_or(&shelf.all);
                    self.meter.spend(2);
                    if best.is_none_or(|own| list.len() < own.2.len()) {
                        best = Some((atom, reads & open, list));
                    }
                }
                _ => {}
            }
        }
        let Some((atom, fresh, list)) = best else {
            let slot = sought.trailing_zeros() as Slot;
            let things = |kind| self.table.things(&self.situation, kind, &self.meter);
            return try_each(slot, query.kinds[slot].map_or(&[], things), bindings);
        };
        self.meter.spend(list.len() / 2);
        let entries = list.iter().map(|&own| &self.table.shelves[atom.topic].entries[own as usize]);
        entries.filter(|own| view.shows(own)).try_for_each(|entry| {
            let flow = match unify(model, query, &atom.terms, &entry.args, bindings) {
                true => self.descend(query, view, open & !fresh, fresh, bindings, visit),
                false => GO_ON,
            };
            each_slot(fresh).for_each(|slot| bindings[slot] = Value::NOTHING);
            flow
        })
    }

    /// The facts that a deed would start or end, each with its topic.
    pub fn switched(&self, deed: &Deed, view: View, args: &[Value]) -> Vec<(bool, usize, Values)> {
        let mut all = Vec::with_capacity(deed.switches.len());
        for Switch { when, atom, holds } in &deed.switches {
            _ = self.each_inner(when, view, args, &mut |bindings| {
                all.push((*holds, atom.topic, values(&atom.terms, bindings)));
                GO_ON
            });
        }
        self.meter.spend(all.len() * KEEPING);
        all
    }

    /// Each way of doing a deed with some of its arguments given.
    pub fn ways(&self, deed: &Deed, view: View, given: &[Value]) -> Vec<Bindings> {
        let mut all = self.matches(&deed.needs, view, given);
        all.retain(|args| !(self.situation.is_futile)(deed.action, args));
        all
    }
}

/// Gives the open variables among some terms their values, if all agree.
pub fn unify(
    model: &Model,
    query: &Query,
    terms: &[Term],
    values: &[Value],
    bindings: &mut Bindings,
) -> bool {
    terms.iter().zip(values).all(|(&term, &value)| match term {
        Term::Slot(slot) if bindings[slot] == Value::NOTHING => {
            bindings[slot] = value;
            query.admits(model, slot, value)
        }
        _ => term.value(bindings) == value,
    })
}
