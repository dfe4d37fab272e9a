//! The goals that an agent with very many has put by.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Serialize, Deserialize)]
pub struct Backlog {
    /// The serial of each entry of the queue that is put by, and what came of weighing it.
    pub filings: Vec<(u32, Option<Filing>)>,
    pub surveys: Vec<Survey>,
    /// What has reached the agent since it last thought.
    pub news: Vec<Topic>,
    /// Something has changed that could bear on any of its goals.
    pub is_upset: bool,
    /// There has been a reason to try stuck goals again.
    pub may_retry: bool,
    /// What held the agent when it last thought.
    pub holder: Option<ThingId>,
    pub has_moved: bool,
    pub choices_since_sweep: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Filing {
    /// `None` if the entry cannot be taken up for now.
    pub rank: Option<Rank>,
    pub expires: Time,
    pub wakes: Time,
}

#[derive(Serialize, Deserialize)]
pub struct Rank {
    pub merit: Number,
    /// In millimetres of walking.
    pub effort: i64,
    pub since: Time,
    pub lot: u64,
    pub aged: Number,
}

/// What came of the last search for the targets of a goal that has many.
#[derive(Serialize, Deserialize)]
pub struct Survey {
    pub goal: GoalId,
    pub room: u32,
    pub best_left_out: Option<Number>,
    pub reviews_left: u32,
    pub expires: Time,
}
