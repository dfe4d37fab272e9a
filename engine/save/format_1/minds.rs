//! What an agent believes, attends to and owes.

use serde::{Deserialize, Serialize};

use super::Entry;
use super::values::*;

#[derive(Serialize, Deserialize)]
pub struct Mind {
    pub agent: ThingId,
    #[serde(rename = "key")]
    pub dice_key: u64,
    pub wakes: Time,
    /// When it must next go over its queue.
    pub thinks: Time,
    /// Its beliefs have changed since it last checked its running plans.
    pub has_news: bool,
    /// Oldest first.
    pub queue: Vec<Entry>,
    /// Goals that may not arise again until some time.
    pub resting: Vec<(GoalId, Time)>,
    /// What it has perceived, and when it will react.
    pub inbox: Vec<(Time, Percept)>,
    /// What it has done about each chain of reactions, named by the chain's first happening.
    pub reactions: Vec<(HappeningId, Response)>,
    pub memory: Memory,
    /// Actions that it will not try again with some agent or thing until some time.
    pub rebuffs: Vec<(ActionId, ThingId, Time)>,
    /// What norms still require of it.
    pub owed: Vec<(NormId, Vec<Value>)>,
    /// For each of `owed`: by when, and because of which happening.
    pub deadlines: Vec<(Time, HappeningId)>,
    /// The actions that it has lately taken, of those that some norm requires beforehand.
    pub preparations: Vec<(ActionId, Vec<Value>, Time)>,
    /// The norms that will be broken or owed if the walk that began with some happening ends.
    pub arrivals: Vec<(HappeningId, NormId, Vec<Value>)>,
    /// What it is keeping an eye out for.
    pub lookout: Vec<Observation>,
    /// The agents that it last had in sight.
    pub company: Vec<ThingId>,
    /// The instant at which it last thought, and how often it has gone over its queue in it.
    #[serde(rename = "burst")]
    pub rounds: (Time, u32),
    pub is_played: bool,
    pub last_serial: u32,
}

#[derive(Serialize, Deserialize)]
pub enum Percept {
    Happening {
        id: HappeningId,
        action: ActionId,
        is_start: bool,
        args: Vec<Value>,
        place: Option<ThingId>,
        is_seen: bool,
        /// The happening that began its chain of reactions.
        root: HappeningId,
    },
    /// Someone has come into sight.
    Meeting(ThingId),
    News(Fact, Knowledge),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Response {
    Goal(GoalId),
    Action(ActionId),
}

#[derive(Serialize, Deserialize)]
pub struct Memory {
    /// Oldest first.
    pub beliefs: Vec<Belief>,
}

#[derive(Serialize, Deserialize)]
pub struct Belief {
    pub about: About,
    pub known: Knowledge,
    pub expires: Time,
}

#[derive(Serialize, Deserialize)]
pub enum About {
    Fact(Fact),
    /// The agent looked, and this holder had no things of these kinds but those it remembers.
    Contents(ThingId, KindRange),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Knowledge {
    pub value: Value,
    /// When the first in the chain of tellers found it so.
    pub observed: Time,
    pub origin: Origin,
    /// The happening in which this agent learnt it.
    pub cause: Option<HappeningId>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Origin {
    /// It was so when the scene began.
    Expected,
    Seen,
    Heard,
    Told(ThingId),
}

/// Something that an agent has paid attention to.
#[derive(Serialize, Deserialize)]
pub enum Observation {
    Fact(Fact),
    /// Which things of some kinds refer to a target by an attribute.
    Referrers(AttributeId, ThingId, KindRange),
    Tuples(RelationId, Option<ThingId>),
    Venues(AffordanceId),
    Kinds(KindRange),
    /// Whether this thing is in sight.
    Sight(ThingId),
    /// Which things of these kinds are in sight.
    Looking(KindRange),
}
