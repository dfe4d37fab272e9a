//! The door through which scripts shape what residents choose. They read beliefs, and write
//! nothing but intents.

use super::{Record, Roster};
use crate::base::{Number, Problem};
use crate::logic::Evaluator;
use crate::model::{ActionId, EntityId, GoalId, Value, Values};

/// The town as one agent believes it to be.
pub struct Viewpoint<'a> {
    pub beliefs: Evaluator<'a>,
    pub roster: &'a Roster,
    pub agent: EntityId,
    /// The run's seed and the agent's key.
    pub keys: [u64; 2],
}

/// A goal that an agent could take up now.
pub struct Prospect<'a> {
    pub goal: GoalId,
    pub args: &'a [Value],
    pub venue: Option<EntityId>,
    pub priority: Number,
}

#[derive(Clone, Debug)]
pub enum Intent {
    Pursue(GoalId, Values),
    Drop(GoalId),
}

pub trait Policy: Send + Sync {
    /// What a goal is worth to an agent. At zero or less, it is left for now.
    fn goal_value(&mut self, viewpoint: &Viewpoint, prospect: &Prospect) -> Number;

    /// Whether anyone could react to this action, so that witnesses are worth finding.
    fn notices(&self, action: ActionId) -> bool;

    fn react(&mut self, viewpoint: &Viewpoint, seen: &Record) -> Vec<Intent>;

    /// What has gone wrong since this was last asked.
    fn take_problems(&mut self) -> Vec<Problem>;

    fn calls(&self) -> u64;
}
