//! A problem's actions, methods and wants, in the form in which they are matched.

use smallvec::SmallVec;

use crate::logic::Bindings;
use crate::model::*;
use crate::planner::Work;
use crate::planner::outcome::Topic;

/// Stands for `nothing` in a fact, since `Value::NOTHING` marks a variable with no value yet.
pub const NOTHING_IN_FACT: Value = Value(-1);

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
    terms
        .iter()
        .fold(0, |all, term| if let Term::Slot(slot) = term { all | 1 << slot } else { all })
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
                parts.iter().fold(0, |all, part| all | part.reads())
            }
            Test::Some(query) => {
                query.parts.iter().fold(0, |all, (_, reads)| all | reads) & !query.seeks
            }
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
            Test::All(parts) => parts.into_iter().for_each(|part| self.add(part)),
            _ => {
                let reads = test.reads();
                self.parts.push((test, reads));
            }
        }
    }

    pub fn admits(&self, model: &Model, slot: Slot, value: Value) -> bool {
        self.kinds[slot]
            .is_none_or(|kind| value.entity().is_some_and(|thing| model.is_a(thing.kind(), kind)))
    }

    /// Bindings that start with `given`, if those are of the right kinds.
    pub fn bindings(&self, model: &Model, given: &[Value]) -> Option<Bindings> {
        let fits = |(slot, &value)| value == Value::NOTHING || self.admits(model, slot, value);
        let mut bindings = Bindings::from_slice(given);
        bindings.resize(self.kinds.len(), Value::NOTHING);
        given.iter().enumerate().all(fits).then_some(bindings)
    }
}

/// For each match of `when`, a fact starts or ends. If an action does both, starting wins.
#[derive(Debug)]
pub struct FactChange<'a> {
    pub when: Query<'a>,
    pub atom: Atom,
    pub holds: bool,
}

#[derive(Debug)]
pub struct ActionSchema<'a> {
    pub action: ActionId,
    pub needs: Query<'a>,
    pub changes: Vec<FactChange<'a>>,
}

/// A position in `Rules::actions` or in `Rules::events`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Action(usize),
    Event(usize),
}

/// A method, or the aim's own steps.
#[derive(Debug)]
pub struct MethodSchema<'a> {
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
    pub actions: Vec<ActionSchema<'a>>,
    /// The aim's is the first.
    pub methods: Vec<MethodSchema<'a>>,
    /// Each event's positions in `methods`.
    pub events: Vec<std::ops::Range<usize>>,
    pub given: &'a [Value],
    pub wants: Query<'a>,
}

impl Rules<'_> {
    /// The targets: those wants that ask for a single fact to hold, or not to.
    pub fn targets(&self) -> impl Iterator<Item = (usize, Values, bool)> {
        self.wants.parts.iter().filter_map(|(test, _)| {
            let (test, holds) =
                if let Test::Not(inner) = test { (&**inner, false) } else { (test, true) };
            let Test::Atom(atom) = test else { return None };
            Some((atom.topic, values(&atom.terms, self.given), holds))
        })
    }
}
