//! An entry of an agent's queue: what it is for, its plan, and the action that it is taking.

use serde::{Deserialize, Serialize};

use super::*;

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
    pub is_in_ring: bool,
    /// The need that it last gave as its reason for being stuck.
    pub complaint: Option<Span>,
    /// Venues that let it down, and until when it avoids them.
    pub shunned: Vec<(ThingId, Time)>,
    /// The sights that its plan, or its lack of one, rests on, and a hash of how they stand.
    pub awaits: (Vec<Observation>, u64),
    pub deadline: Option<Deadline>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Box<Search>>,
    #[serde(rename = "course")]
    pub progress: Option<Box<PlanProgress>>,
    /// Of that plan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scheme: Option<Box<Scheme>>,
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
    pub began_with_reason: bool,
    /// Only a host can see it through.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub awaits_host: bool,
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
