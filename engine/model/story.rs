//! Patterns that are looked for in what happens. They change nothing.

use super::{DeedName, Expr, GoalId, Says, Signature, Slot};
use crate::base::Millis;

#[derive(Debug)]
pub struct Story {
    pub signature: Signature,
    /// With none, it is a state of affairs, which stands while its `when` holds.
    pub steps: Vec<StoryStep>,
    /// None of these may come between its first step and its last.
    pub exceptions: Vec<Sign>,
    pub when: Option<Expr>,
    pub stakes: Option<Expr>,
    pub says: Says,
}

#[derive(Debug)]
pub struct StoryStep {
    pub sign: Sign,
    /// The position of the step that it is timed from and may follow from. The first has none.
    pub follows: Option<usize>,
    pub within: Millis,
    pub is_caused: bool,
}

/// A happening to look for, and the parameters that take its things.
#[derive(Debug)]
pub struct Sign {
    pub stage: Stage,
    pub slots: Vec<Option<Slot>>,
    pub by: Option<Slot>,
    pub to: Option<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    Done(DeedName),
    Asked(DeedName),
    Refused(DeedName),
    Interrupted(DeedName),
    Told(DeedName),
    Offended(DeedName),
    Arisen(GoalId),
    Achieved(GoalId),
    Stuck(GoalId),
}

impl Sign {
    pub fn named(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().chain([&self.by, &self.to]).flatten().copied()
    }
}
