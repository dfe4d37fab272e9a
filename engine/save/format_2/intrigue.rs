//! What agents keep of other minds, lies and schemes.

use serde::{Deserialize, Serialize};

use super::*;

pub type Statement = (Fact, Value);
pub type Motive = (GoalId, Vec<Value>);

/// A fact that came out in front of some agents.
#[derive(Serialize, Deserialize)]
pub struct Disclosure {
    pub statement: Statement,
    pub time: Time,
    pub among: Vec<ThingId>,
    pub teller: Option<ThingId>,
    /// Whoever keeps it believed otherwise at the time.
    pub is_false: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Intrigue {
    /// The lies that the agent has yet to see through.
    pub deceptions: Vec<Deception>,
    /// Those whom it has caught lying, and until when that counts.
    pub liars: Vec<(ThingId, Time)>,
    /// Others' goals that it does not count on until some time.
    pub waited_for: Vec<(Motive, Time)>,
    /// Until when it makes no scheme for a goal, after so many searches in vain.
    pub pauses: Vec<(GoalId, Time, u8)>,
}

#[derive(Serialize, Deserialize)]
pub struct Deception {
    pub liar: ThingId,
    pub lie: Lie,
    pub time: Time,
    pub happening: HappeningId,
    pub breaches: Vec<(NormId, HappeningId)>,
}

#[derive(Serialize, Deserialize)]
pub enum Lie {
    Fact(Statement),
    Deed((DeedName, Vec<Value>)),
}

#[derive(Serialize, Deserialize)]
pub struct Scheme {
    pub moves: Vec<Move>,
    pub awaited: Option<Awaited>,
}

#[derive(Serialize, Deserialize)]
pub struct Move {
    pub action: ActionId,
    pub args: Vec<Value>,
    /// The goal for which another is expected to take it.
    pub motive: Option<Motive>,
    pub is_lever: bool,
    pub claims: Vec<Assertion>,
}

#[derive(Serialize, Deserialize)]
pub struct Assertion {
    pub teller: ThingId,
    pub listener: Option<ThingId>,
    pub statement: Statement,
    pub is_lie: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Awaited {
    pub outcomes: Vec<Statement>,
    pub disclosures: Vec<Disclosure>,
    pub takes: Millis,
    pub since: Option<Time>,
}
