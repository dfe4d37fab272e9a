//! The part of a plan that rests on other people, as plain data.

use crate::base::{Millis, Time};
use crate::logic::{Claim, Disclosure, Fact};
use crate::model::*;

/// A goal that someone is expected to have. They are the first of its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Motive {
    pub goal: GoalId,
    pub args: Values,
}

/// One action of a scheme, whoever takes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub action: ActionId,
    pub args: Values,
    /// Only for a step that another is expected to take of their own accord.
    pub motive: Option<Motive>,
    /// The schemer takes it for what it does to someone's mind.
    pub is_lever: bool,
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scheme {
    /// From first to last.
    pub moves: Vec<Move>,
    pub awaited: Option<Awaited>,
}

/// What should come of the first run of others' moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Awaited {
    pub outcomes: Vec<(Fact, Value)>,
    pub disclosures: Vec<Disclosure>,
    pub takes: Millis,
    /// When the schemer began to wait.
    pub since: Option<Time>,
}

/// Why an agent who imagines minds has no scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoScheme {
    /// Nobody whom it thought of could be brought to help. That took this many nodes.
    NobodyWould(usize),
    /// The search stopped after this many nodes.
    OutOfBudget(usize),
}

impl Awaited {
    /// Nobody expects to wait longer.
    pub const LONGEST: Millis = 30 * crate::base::DAY;
}

impl NoScheme {
    pub fn nodes(self) -> usize {
        let (Self::NobodyWould(nodes) | Self::OutOfBudget(nodes)) = self;
        nodes
    }
}

impl Scheme {
    /// From the first of another's to the end.
    pub fn later_moves(&self) -> &[Move] {
        &self.moves[self.moves.iter().take_while(|step| step.motive.is_none()).count()..]
    }

    /// The first run of others' moves.
    pub fn awaited_moves(&self) -> impl Iterator<Item = (&Move, &Motive)> {
        let later = self.later_moves().iter();
        later.map_while(|step| Some((step, step.motive.as_ref()?)))
    }
}
