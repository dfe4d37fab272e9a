//! A domain and a problem, with every name looked up.

use rustc_hash::FxHashMap;

use super::ReadResult;
use super::kinds::{Types, Union};
use super::lists::Node;
use crate::base::{Number, Problem, Span};

/// Declarations of one sort, in their order.
pub struct Named<T> {
    pub all: Vec<(String, T)>,
    positions: FxHashMap<String, usize>,
    /// Such as `predicate`.
    what: &'static str,
}

impl<T> Named<T> {
    pub fn new(what: &'static str) -> Self {
        Self { all: Vec::new(), positions: FxHashMap::default(), what }
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn push(&mut self, name: &str, value: T) -> usize {
        self.positions.insert(name.to_owned(), self.all.len());
        self.all.push((name.to_owned(), value));
        self.all.len() - 1
    }

    pub fn declare(&mut self, node: &Node, value: T) -> ReadResult<usize> {
        let name = node.name("a name")?;
        let twice =
            || node.error(format!("`{name}` is declared twice"), "rename one, or remove it");
        self.get(name).is_none().then(|| self.push(name, value)).ok_or_else(twice)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|(name, _)| &**name)
    }

    pub fn find(&self, node: &Node) -> ReadResult<usize> {
        if let Some(position) = self.get(&node.word) {
            return Ok(position);
        }
        let name = node.name(&format!("the name of some {}", self.what))?;
        let message = format!("there is no {} called `{name}`", self.what);
        Err(Problem::unknown(node.span, message, name, self.names(), "declare it"))
    }
}

impl<T> std::ops::Index<usize> for Named<T> {
    type Output = T;
    fn index(&self, position: usize) -> &T {
        &self.all[position].1
    }
}

impl<T> std::ops::IndexMut<usize> for Named<T> {
    fn index_mut(&mut self, position: usize) -> &mut T {
        &mut self.all[position].1
    }
}

#[derive(Clone)]
pub struct Variable {
    /// Without its `?`.
    pub name: String,
    pub types: Union,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Term {
    /// A position among its rule's variables.
    Variable(usize),
    Object(usize),
}

/// A predicate, function or task, by its position, and its arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Atom {
    pub id: usize,
    pub terms: Vec<Term>,
}

#[derive(Clone)]
pub enum Formula {
    Atom(Atom),
    Same(Term, Term),
    Is(Term, Union),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Imply(Box<[Formula; 2]>),
    Some(usize, Box<Formula>),
    Every(usize, Box<Formula>),
}

impl Formula {
    pub fn terms(&self) -> Vec<Term> {
        match self {
            Formula::Atom(atom) => atom.terms.clone(),
            Formula::Same(a, b) => vec![*a, *b],
            Formula::Is(term, _) => vec![*term],
            Formula::Not(inner) | Formula::Some(_, inner) | Formula::Every(_, inner) => {
                inner.terms()
            }
            Formula::All(parts) | Formula::Any(parts) => {
                parts.iter().flat_map(Self::terms).collect()
            }
            Formula::Imply(parts) => parts.iter().flat_map(Self::terms).collect(),
        }
    }
}

pub enum Change {
    Fact(Atom, bool),
    Cost(Number),
    /// A cost that is the value of a function.
    FunctionCost(Atom),
}

pub struct Effect {
    pub change: Change,
    pub every: Vec<usize>,
    pub when: Vec<Formula>,
}

/// An action, a task, a method, or the problem's own tasks and goal.
#[derive(Default)]
pub struct Rule {
    pub span: Span,
    /// Its parameters, and then the variables of its quantifiers.
    pub variables: Vec<Variable>,
    pub arity: usize,
    pub needs: Vec<Formula>,
    pub effects: Vec<Effect>,
    pub steps: Vec<Atom>,
    pub is_action: bool,
    /// The task that a method is for.
    pub task: Option<Atom>,
}

pub struct Model {
    /// Of the domain and the problem.
    pub titles: [String; 2],
    pub types: Types,
    /// Each one's type.
    pub objects: Named<usize>,
    /// By object: whether the domain names it, and whether the goal or the tasks do.
    pub is_named: Vec<[bool; 2]>,
    pub predicates: Named<Vec<Variable>>,
    pub functions: Named<Vec<Variable>>,
    pub tasks: Named<Rule>,
    pub methods: Named<Rule>,
    pub facts: Vec<Atom>,
    pub values: Vec<(Atom, Number)>,
    pub network: Option<Rule>,
    pub goal: Rule,
}
