//! An entry of an agent's queue: what it is for, its plan, and the action that it is taking.

use serde::{Deserialize, Serialize};

use super::values::*;
use super::{Claim, Observation, Spot};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct EntryId {
    pub agent: ThingId,
    pub serial: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    #[serde(rename = "job")]
    pub id: EntryId,
    pub purpose: Purpose,
    pub args: Vec<Value>,
    pub since: Time,
    /// A reaction or the timeline raised it, so it does not lapse with its `when`.
    pub asked: bool,
    /// The happening that its next one follows from.
    pub cause: Option<HappeningId>,
    /// The happening that began its chain of reactions.
    pub root: Option<HappeningId>,
    pub turn: Option<Turn>,
    /// The turn that it had until it was suspended.
    pub paused: Option<Turn>,
    pub not_before: Time,
    pub outranked_by: Option<Turn>,
    /// What it was worth when it was last weighed, or the largest number if it never was.
    pub worth: Number,
    pub failures: u8,
    /// No plan was found.
    pub is_stuck: bool,
    /// It has no plan with which to fill a gap.
    pub cannot_fill: bool,
    /// It has asked someone who was waiting for its agent in turn.
    #[serde(default)]
    pub is_in_ring: bool,
    /// The need that it last gave as its reason for being stuck.
    pub complaint: Option<Span>,
    /// Venues that let it down, and until when it avoids them.
    pub shunned: Vec<(ThingId, Time)>,
    /// The sights that its plan, or its lack of one, rests on, and a hash of how they stand.
    pub awaits: (Vec<Observation>, u64),
    #[serde(default)]
    pub deadline: Option<Deadline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Box<Search>>,
    #[serde(rename = "course")]
    pub progress: Option<Box<PlanProgress>>,
    pub activity: Option<Box<Activity>>,
    /// An interrupted action that resumes, and the time that it has left.
    pub unfinished: Option<Box<(ActionId, Vec<Value>, Millis)>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Deadline {
    pub at: Time,
    pub stage: DeadlineStage,
    /// The entry only keeps its agent where it is until then.
    pub is_achieved: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum DeadlineStage {
    LookAgain(Time),
    Begin(Time),
    Due,
}

#[derive(Serialize, Deserialize)]
pub enum Purpose {
    Goal(GoalId),
    Request(Share),
    Reflex(ActionId),
    /// The player's choice.
    Choice(ActionId),
}

/// An agent's share in what another has asked for.
#[derive(Serialize, Deserialize)]
pub struct Share {
    pub request: RequestId,
    pub action: ActionId,
    /// The positions of the action's needs that this agent must see to first.
    #[serde(rename = "share")]
    pub needs: Vec<usize>,
    /// What it is worth, once the agent has agreed to it.
    pub value: Option<Number>,
}

/// The value with which an entry won its turn. Of two equal ones, the lower `seniority` is first.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Turn {
    pub value: Number,
    pub seniority: u32,
}

/// A plan, with the steps already taken.
#[derive(Serialize, Deserialize)]
pub struct PlanProgress {
    pub plan: Plan,
    pub next: usize,
    /// The parameters, and the venue if the goal seeks one.
    pub given: Vec<Value>,
    /// For each step taken, the happening that it ended with.
    pub outcomes: Vec<HappeningId>,
    pub setbacks: u8,
    /// Nothing has happened since the plan was made or checked.
    pub is_fresh: bool,
    /// It was only made to see whether it would fill a gap.
    #[serde(rename = "is_sketch")]
    pub is_tentative: bool,
    /// An edit has touched a step to come.
    pub is_outdated: bool,
    /// The request that the next step has made.
    pub asking: Option<RequestId>,
}

#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// What meets the goal's wants.
    pub links: Vec<Link>,
    pub cost: Millis,
    /// How many nodes the search took.
    pub nodes: usize,
    /// The agent's own norms that it breaks, with their arguments.
    pub breaches: Vec<(NormId, Vec<Value>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Step {
    pub work: Work,
    pub args: Vec<Value>,
    /// The method step that lists this one.
    pub within: Option<u32>,
    /// If a method or the goal lists it, how many steps come after it in that list.
    pub listed: Option<u16>,
    /// The goal names it, directly or through events.
    pub required: bool,
    /// The norm that has put it in the plan.
    pub custom: Option<NormId>,
    /// The row of the first thing that it is imagined to create.
    pub first_imagined: u32,
    pub links: Vec<Link>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Work {
    Action(ActionId),
    /// The start of an event, by the method at this position.
    Method(EventId, u32),
}

/// An earlier step that helps to meet a need. Both are given by position.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Link {
    pub need: u16,
    pub giver: u32,
}

/// An action that is running, or waiting to.
#[derive(Serialize, Deserialize)]
pub struct Activity {
    pub action: ActionId,
    pub args: Vec<Value>,
    pub state: ActivityState,
    pub parts: Parts,
    pub claimed: Vec<(ThingId, Claim)>,
    pub started: HappeningId,
    pub began: Time,
    pub request: Option<RequestId>,
    /// It takes the agent somewhere.
    pub moves: bool,
    /// It is long, and began while the lasting parts of its goal's `when` held.
    #[serde(default)]
    pub began_with_reason: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum ActivityState {
    Acting {
        ends: Time,
    },
    Moving {
        /// The next threshold, arrival or look at the quarry.
        next: Time,
        speed: Number,
        chase: Option<Chase>,
    },
    /// As a partner. The performer keeps the time.
    Joined,
    /// For a claim, or for others.
    Waiting {
        deadline: Time,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Chase {
    pub quarry: ThingId,
    pub until: Time,
    /// Where the quarry was heading when last seen.
    pub heading: Option<Spot>,
    pub target: Option<Spot>,
}

/// How far an entry has got in looking for someone.
#[derive(Serialize, Deserialize)]
pub struct Search {
    pub person: ThingId,
    pub origin: Point,
    pub building: Option<ThingId>,
    pub guess: Option<ThingId>,
    pub tried: Vec<ThingId>,
    pub visits: u8,
    pub resumes: Time,
}
