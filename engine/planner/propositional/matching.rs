//! Finds the values under which a query holds, always by the condition with the fewest candidates.

use super::PlanningProblem;
use super::rules::*;
use super::table::{FactEntry, has_bit};
use crate::logic::{Bindings, Flow, GO_ON, STOP};
use crate::model::*;

/// The search gives up at this many matches for one query, for want of memory.
const MAX_MATCHES: usize = 2_000_000;
const EFFORT_PER_MATCH: usize = 8;

/// Which of the facts that change are taken to hold.
#[derive(Clone, Copy)]
pub enum View<'s> {
    State(&'s [u64]),
    /// Each is taken to hold or not, whichever helps the test to pass.
    Optimistic,
    /// Each is taken to hold or not, whichever makes the test fail.
    Pessimistic,
}

impl View<'_> {
    fn shows(self, entry: &FactEntry) -> bool {
        entry.bit.is_none_or(|bit| match self {
            View::State(bits) => has_bit(bits, bit),
            View::Optimistic => true,
            View::Pessimistic => false,
        })
    }

    fn negated(self) -> Self {
        match self {
            View::State(_) => self,
            View::Optimistic => View::Pessimistic,
            View::Pessimistic => View::Optimistic,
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

impl PlanningProblem<'_> {
    pub fn holds(&self, test: &Test, view: View, bindings: &mut Bindings) -> bool {
        self.meter.spend(2);
        match test {
            Test::Atom(atom) => self.table.by_topic[atom.topic]
                .find(&values(&atom.terms, bindings))
                .is_some_and(|entry| view.shows(entry)),
            Test::Same([left, right]) => left.value(bindings) == right.value(bindings),
            Test::Fixed(expr) => {
                self.situation.evaluator_over(self.situation.beliefs).holds(expr, bindings)
            }
            Test::Not(inner) => !self.holds(inner, view.negated(), bindings),
            Test::All(parts) => parts.iter().all(|part| self.holds(part, view, bindings)),
            Test::Any(parts) => parts.iter().any(|part| self.holds(part, view, bindings)),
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
            let open = bindings.iter().enumerate().filter(|&(_, value)| *value == Value::NOTHING);
            let open = open.fold(0, |all, (slot, _)| all | 1 << slot);
            _ = self.descend(query, view, open, Slots::MAX, bindings, &mut |found| {
                all.push(Bindings::from_slice(&found[..query.kinds.len()]));
                self.meter.spend(EFFORT_PER_MATCH);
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
        if query
            .parts
            .iter()
            .any(|(test, reads)| is_due(*reads) && !self.holds(test, view, bindings))
        {
            return GO_ON;
        }
        let (model, sought) = (self.situation.model, open & query.seeks);
        if sought == 0 {
            return visit(bindings);
        }
        let mut try_each = |slot: Slot, values: &[Value], bindings: &mut Bindings| {
            let mut fitting = values.iter().filter(|&&value| query.admits(model, slot, value));
            let flow = fitting.try_for_each(|&value| {
                bindings[slot] = value;
                self.descend(query, view, open & !(1 << slot), 1 << slot, bindings, visit)
            });
            bindings[slot] = Value::NOTHING;
            flow
        };
        let mut best: Option<(&Atom, Slots, &[u32])> = None;
        for (test, reads) in query.parts.iter().filter(|(_, reads)| reads & sought != 0) {
            match test {
                Test::Same([left, right]) => {
                    for (side, other) in [(left, right), (right, left)] {
                        let value = other.value(bindings);
                        if let (&Term::Slot(slot), true) = (side, value != Value::NOTHING) {
                            return try_each(slot, &[value], bindings);
                        }
                    }
                }
                Test::Atom(atom) => {
                    let facts = &self.table.by_topic[atom.topic];
                    let known = atom.terms.iter().map(|term| term.value(bindings)).enumerate();
                    let lists = known.filter(|&(_, value)| value != Value::NOTHING);
                    let list = lists
                        .map(|(position, value)| facts.with(position, value))
                        .min_by_key(|list| list.len());
                    let list = list.unwrap_or(&facts.all);
                    self.meter.spend(2);
                    if best.is_none_or(|(_, _, shortest)| list.len() < shortest.len()) {
                        best = Some((atom, reads & open, list));
                    }
                }
                Test::Fixed(_) | Test::Not(_) | Test::All(_) | Test::Any(_) | Test::Some(_) => {}
            }
        }
        let Some((atom, fresh, list)) = best else {
            let slot = sought.trailing_zeros() as Slot;
            let things = |kind| self.table.things(&self.situation, kind, &self.meter);
            return try_each(slot, query.kinds[slot].map_or(&[], things), bindings);
        };
        self.meter.spend(list.len() / 2);
        let entries =
            list.iter().map(|&entry| &self.table.by_topic[atom.topic].entries[entry as usize]);
        entries.filter(|entry| view.shows(entry)).try_for_each(|entry| {
            let flow = match unify(model, query, &atom.terms, &entry.args, bindings) {
                true => self.descend(query, view, open & !fresh, fresh, bindings, visit),
                false => GO_ON,
            };
            each_slot(fresh).for_each(|slot| bindings[slot] = Value::NOTHING);
            flow
        })
    }

    /// The facts that an action would start or end, each with its topic.
    pub fn changed_facts(
        &self,
        schema: &ActionSchema,
        view: View,
        args: &[Value],
    ) -> Vec<(bool, usize, Values)> {
        let mut all = Vec::with_capacity(schema.changes.len());
        for FactChange { when, atom, holds } in &schema.changes {
            _ = self.each_inner(when, view, args, &mut |bindings| {
                all.push((*holds, atom.topic, values(&atom.terms, bindings)));
                GO_ON
            });
        }
        self.meter.spend(all.len() * EFFORT_PER_MATCH);
        all
    }

    /// Each way of doing an action with some of its arguments given.
    pub fn groundings(&self, schema: &ActionSchema, view: View, given: &[Value]) -> Vec<Bindings> {
        let mut all = self.matches(&schema.needs, view, given);
        all.retain(|args| !(self.situation.is_futile)(schema.action, args));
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
