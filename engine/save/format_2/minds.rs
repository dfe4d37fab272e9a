//! What an agent believes, attends to and owes.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Serialize, Deserialize)]
pub struct Mind {
    pub agent: ThingId,
    #[serde(rename = "key")]
    pub dice_key: u64,
    /// Each with its position among all that it has to react to, and when it is due.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub promptings: Vec<(usize, Time, Prompting)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<(String, Note)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub priorities: Vec<(GoalId, Number)>,
    pub wakes: Time,
    /// When it must next go over its queue.
    pub thinks: Time,
    /// Its beliefs have changed since it last checked its running plans.
    pub has_news: bool,
    /// How many of the things that its goals count may change before it must think again, and the
    /// most that one may then add to a total.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leeway: Option<(u32, Number)>,
    /// Oldest first.
    pub queue: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub backlog: Option<Box<super::Backlog>>,
    /// Goals that may not arise again until some time.
    pub resting: Vec<(GoalId, Time)>,
    /// The same for goals that a script has dropped. It may still take them on again itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<(GoalId, Time)>,
    /// The same for goals with these arguments only. `nothing` stands for any thing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resting_for_things: Vec<(GoalId, Vec<Value>, Time)>,
    /// What it has perceived, and when it will react.
    pub inbox: Vec<(Time, Percept)>,
    /// What it has done about each chain of reactions, named by the chain's first happening.
    pub reactions: Vec<(HappeningId, Response)>,
    pub memory: Memory,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disclosures: Vec<Disclosure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intrigue: Option<Box<Intrigue>>,
    /// Actions that it will not try again with some agent or thing until some time.
    pub rebuffs: Vec<(ActionId, ThingId, Time)>,
    /// For each of `rebuffs`, what came of the last try.
    pub letdowns: Vec<Letdown>,
    /// Whom or what it has stopped waiting for, and when its turn would have come.
    pub lines_left: Vec<(ThingId, Time)>,
    /// What norms still require of it.
    pub owed: Vec<(NormId, Vec<Value>)>,
    /// For each of `owed`: by when, and because of which happening.
    pub deadlines: Vec<(Time, HappeningId)>,
    /// The actions that it has lately taken, of those that some norm requires beforehand.
    pub preparations: Vec<(ActionId, Vec<Value>, Time)>,
    /// The norms that will be broken or owed if the walk that began with some happening ends.
    pub arrivals: Vec<(HappeningId, NormId, Vec<Value>)>,
    /// For some of `owed`, by position.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub debt_terms: Vec<(usize, DebtTerms)>,
    /// For some of `preparations`, by position: a norm to which it has paid a debt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spent_steps: Vec<(usize, NormId)>,
    /// The norms whose `upon` has held for some things, and when they may next arise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arisen: Vec<(NormId, Vec<Value>, Time)>,
    /// What it is keeping an eye out for.
    pub lookout: Vec<Observation>,
    /// It has met those who are in sight, and meets whoever comes into it.
    pub notices_meetings: bool,
    /// The instant at which it last thought, and how often it has gone over its queue in it.
    #[serde(rename = "burst")]
    pub rounds: (Time, u32),
    pub is_played: bool,
    pub last_serial: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct DebtTerms {
    /// How many of its stages have been taken.
    pub paid: usize,
    /// It is what the norm is `mended by`, so that to leave it is no further breach.
    pub is_amends: bool,
    /// The norm's `when` held as it arose, and it is let go if that stops.
    pub may_lapse: bool,
    /// It was done early.
    pub is_excused: bool,
    /// The first choice at which a player could have taken its next stage, and did not.
    pub passed_up_at: Option<u64>,
}

/// How a try at an action with someone came to nothing.
#[derive(Serialize, Deserialize)]
pub enum Letdown {
    Refused,
    Unanswered,
    Escaped,
}

impl Mind {
    /// With nothing in its agenda, attention or obligations.
    pub fn blank(agent: ThingId, dice_key: u64, memory: Memory) -> Self {
        Self {
            leeway: None,
            promptings: Vec::new(),
            notes: Vec::new(),
            priorities: Vec::new(),
            agent,
            dice_key,
            memory,
            disclosures: Vec::new(),
            intrigue: None,
            wakes: 0,
            thinks: 0,
            has_news: false,
            queue: Vec::new(),
            backlog: None,
            resting: Vec::new(),
            dropped: Vec::new(),
            resting_for_things: Vec::new(),
            inbox: Vec::new(),
            reactions: Vec::new(),
            rebuffs: Vec::new(),
            letdowns: Vec::new(),
            lines_left: Vec::new(),
            owed: Vec::new(),
            deadlines: Vec::new(),
            preparations: Vec::new(),
            arrivals: Vec::new(),
            debt_terms: Vec::new(),
            spent_steps: Vec::new(),
            arisen: Vec::new(),
            lookout: Vec::new(),
            notices_meetings: false,
            rounds: (0, 0),
            is_played: false,
            last_serial: 0,
        }
    }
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
    pub standing: Standing,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Standing {
    Ordinary,
    /// The agent brought it about, or found it so on going to bring it about.
    OwnWork,
    /// It only dates a sighting of what was expected.
    Confirmation,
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
    /// The same for agents, and all that the `when` of a goal reads of each.
    Screening(KindRange),
    AttributeOfKind(KindId, AttributeId),
    AllContents(ThingId, KindRange),
}
