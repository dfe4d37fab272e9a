//! How an entry stands towards the time by which its goal wants what it wants.

use crate::base::{HOUR, Millis, Time};

/// For so long after its deadline, a goal is late. After that, it is early for the next day's.
pub const LATENESS: Millis = HOUR;

#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    /// `Time::NEVER` if the goal's `by` is nothing.
    pub at: Time,
    pub stage: DeadlineStage,
    /// The goal has been achieved, and the entry only keeps the agent where it is until then.
    pub is_achieved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeadlineStage {
    /// It is not too late before this time, at which the agent works out again when to begin.
    LookAgain(Time),
    /// The agent begins at this time, if nothing changes.
    Begin(Time),
    /// The entry contends for a turn like any other.
    Due,
}

impl Deadline {
    /// `None` once it is due.
    pub fn waits_until(&self) -> Option<Time> {
        match self.stage {
            DeadlineStage::LookAgain(time) | DeadlineStage::Begin(time) => Some(time),
            DeadlineStage::Due => None,
        }
    }

    /// Something has changed, so what the agent had worked out holds only up to `time`.
    pub fn look_again_by(&mut self, time: Time) {
        if let Some(until) = self.waits_until() {
            self.stage = DeadlineStage::LookAgain(until.min(time));
        }
    }
}
