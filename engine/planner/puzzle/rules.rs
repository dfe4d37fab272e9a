//! A puzzle's rules, in the form in which they are matched.

use smallvec::SmallVec;

use crate::logic::Bindings;
use crate::model::*;
use crate::planner::Work;
use crate::planner::outcome::Topic;

/// Stands for `nothing` in a fact, since that marks a variable with no value yet.
pub const BLANK: Value = Value(-1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Slot(Slot),
    Value(Value),
}

impl Term {
    pub fn value(self, bindings: &[Value]) -> Value {
        match self {
            Term::Slot(slot) => bindings[slot],
            Term::Value(value) => value,
        }
    }
}

pub fn values(terms: &[Term], bindings: &[Value]) -> Values {
    terms.iter().map(|term| term.value(bindings)).collect()
}

pub fn slots(terms: &[Term]) -> Slots {
    terms.iter().fold(0, |all, term| if let Term::Slot(own) = term { all | 1 << own } else { all })
}

/// A relation's tuple, or a thing and the value of one of its attributes.
#[derive(Clone, Debug)]
pub struct Atom {
    /// Its position in `Rules::topics`.
    pub topic: usize,
    pub terms: SmallVec<[Term; 4]>,
}

#[derive(Clone, Debug)]
pub enum Test<'a> {
    Atom(Atom),
    Same([Term; 2]),
    /// No action changes it, so the evaluator is asked.
    Fixed(&'a Expr),
    Not(Box<Test<'a>>),
    All(Vec<Test<'a>>),
    Any(Vec<Test<'a>>),
    Some(Query<'a>),
}

impl Test<'_> {
    pub fn reads(&self) -> Slots {
        match self {
            Test::Atom(atom) => slots(&atom.terms),
            Test::Same(terms) => slots(terms),
            Test::Fixed(expr) => expr.free,
            Test::Not(inner) => inner.reads(),
            Test::All(parts) | Test::Any(parts) => {
                parts.iter().fold(0, |all, own| all | own.reads())
            }
            Test::Some(query) => query.parts.iter().fold(0, |all, own| all | own.1) & !query.seeks,
        }
    }
}

/// Conditions that must all hold, and the variables for which values are sought.
#[derive(Clone, Debug, Default)]
pub struct Query<'a> {
    /// Each with the variables that it reads. One is left untested if any of those stays open.
    pub parts: Vec<(Test<'a>, Slots)>,
    pub seeks: Slots,
    /// By slot. `None` takes any value, and only from a fact.
    pub kinds: Vec<Option<KindId>>,
}

impl<'a> Query<'a> {
    pub fn add(&mut self, test: Test<'a>) {
        match test {
            Test::All(parts) => parts.into_iter().for_each(|own| self.add(own)),
            _ => {
                let reads = test.reads();
                self.parts.push((test, reads));
            }
        }
    }

    pub fn admits(&self, model: &Model, slot: Slot, value: Value) -> bool {
        self.kinds[slot]
            .is_none_or(|kind| value.entity().is_some_and(|own| model.is_a(own.kind(), kind)))
    }

    /// Bindings that start with `given`, if those are of the right kinds.
    pub fn bindings(&self, model: &Model, given: &[Value]) -> Option<Bindings> {
        let fits = |(slot, &own)| own == Value::NOTHING || self.admits(model, slot, own);
        let mut bindings = Bindings::from_slice(given);
        bindings.resize(self.kinds.len(), Value::NOTHING);
        given.iter().enumerate().all(fits).then_some(bindings)
    }
}

/// For each match of `when`, a fact starts or ends. Of the two, starting wins.
#[derive(Debug)]
pub struct Switch<'a> {
    pub when: Query<'a>,
    pub atom: Atom,
    pub holds: bool,
}

#[derive(Debug)]
pub struct Deed<'a> {
    pub action: ActionId,
    pub needs: Query<'a>,
    pub switches: Vec<Switch<'a>>,
}

/// A position in `Rules::deeds` or in `Rules::events`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Deed(usize),
    Event(usize),
}

/// A method, or the aim's own steps.
#[derive(Debug)]
pub struct Recipe<'a> {
    pub work: Option<Work>,
    /// How many of its variables are its event's.
    pub arity: usize,
    pub needs: Query<'a>,
    pub steps: Vec<(Callee, Vec<Term>)>,
    /// For each number of steps taken, the variables that still matter.
    pub live: Vec<Slots>,
}

#[derive(Debug, Default)]
pub struct Rules<'a> {
    pub topics: Vec<Topic>,
    pub deeds: Vec<Deed<'a>>,
    /// The aim's is the first.
    pub recipes: Vec<Recipe<'a>>,
    /// Each event's positions in `recipes`.
    pub events: Vec<std::ops::Range<usize>>,
    pub given: &'a [Value],
    pub wants: Query<'a>,
}

impl Rules<'_> {
    /// The wants that each ask for one fact to hold, or not to.
    pub fn targets(&self) -> impl Iterator<Item = (usize, Values, bool)> {
        self.wants.parts.iter().filter_map(|(test, _)| {
            let (test, holds) =
                if let Test::Not(inner) = test { (&**inner, false) } else { (test, true) };
            let Test::Atom(atom) = test else { return None };
            Some((atom.topic, values(&atom.terms, self.given), holds))
        })
    }
}
