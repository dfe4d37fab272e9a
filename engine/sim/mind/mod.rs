//! What one agent wants, is doing and remembers. All of it is plain data.

mod memory;
mod outlook;

use std::sync::Arc;

use smallvec::SmallVec;

pub use memory::Memory;
pub use outlook::{Glimpse, Outlook};

use super::Record;
use super::claims::Claimed;
use crate::base::{MINUTE, Millis, Number, Span, Time};
use crate::model::{EntityId, GoalId, Value, Values};
use crate::planner::Plan;

/// After a failure an agent leaves a goal alone for this long, doubling up to the limit.
const FIRST_PAUSE: Millis = 15 * MINUTE;
const MOST_DOUBLINGS: u8 = 3;

pub struct Mind {
    pub agent: EntityId,
    pub key: u64,
    pub wakes: Time,
    /// When it must next go over its goals. It may wake sooner, only to walk on or to react.
    pub thinks: Time,
    /// The goal being acted on. Those that wait their turn are in `queue`, oldest first.
    pub current: Option<Intention>,
    pub queue: Vec<Intention>,
    pub activity: Option<Activity>,
    /// Goals that may not arise again yet.
    pub resting: SmallVec<[(GoalId, Time); 2]>,
    /// What it has seen and will react to, and when.
    pub inbox: Vec<(Time, Arc<Record>)>,
    pub memory: Memory,
    /// The instant at which it last thought, and how many turns it has taken in it.
    pub burst: (Time, u32),
}

pub struct Intention {
    pub goal: GoalId,
    /// The goal's parameters, the agent first.
    pub args: Values,
    pub since: Time,
    /// A script or the timeline raised it, so it does not lapse with its `when`.
    pub asked: bool,
    /// The happening that its next one follows from.
    pub cause: Option<u64>,
    pub not_before: Time,
    /// It has been found not to outrank the goal that is running.
    pub is_outranked: bool,
    pub failures: u8,
    /// It waits only because no plan was found, so any news is worth another try.
    pub is_stuck: bool,
    /// The need that it last gave as its reason, so as not to give the same one all day.
    pub complaint: Option<Span>,
    /// Venues that let it down, and until when.
    pub shunned: Vec<(EntityId, Time)>,
    pub course: Option<Box<Course>>,
}

/// A plan under way.
pub struct Course {
    pub plan: Plan,
    pub next: usize,
    /// The goal's parameters and its venue.
    pub given: Values,
    /// The value with which the goal won its turn.
    pub value: Number,
    /// For each step taken, the happening that it ended with.
    pub outcomes: Vec<Option<u64>>,
    /// Some step that the goal itself names has been taken, and must not be taken twice.
    pub has_progress: bool,
    pub setbacks: u8,
    /// Nothing has happened since the plan was made or checked.
    pub is_fresh: bool,
}

pub enum Activity {
    Acting {
        ends: Time,
        claimed: Claimed,
        started: u64,
    },
    Walking {
        next_threshold: Time,
        started: u64,
    },
    /// For something that another agent has claimed.
    Waiting {
        deadline: Time,
    },
}

impl Activity {
    pub fn due(&self) -> Time {
        match *self {
            Activity::Acting { ends: due, .. }
            | Activity::Walking { next_threshold: due, .. }
            | Activity::Waiting { deadline: due } => due,
        }
    }
}

impl Mind {
    pub fn new(agent: EntityId, key: u64) -> Self {
        Self {
            agent,
            key,
            wakes: Time::NEVER,
            thinks: Time::NEVER,
            current: None,
            queue: Vec::new(),
            activity: None,
            resting: SmallVec::new(),
            inbox: Vec::new(),
            memory: Memory::default(),
            burst: (Time::NEVER, 0),
        }
    }

    pub fn next_wake(&self) -> Time {
        let due =
            self.activity.iter().map(Activity::due).chain(self.inbox.first().map(|entry| entry.0));
        due.fold(self.thinks, Time::min)
    }

    pub fn intentions(&self) -> impl Iterator<Item = &Intention> {
        self.current.iter().chain(&self.queue)
    }

    pub fn intends(&self, goal: GoalId, args: &[Value]) -> bool {
        self.intentions().any(|own| own.goal == goal && own.args[..] == *args)
    }

    pub fn course(&self) -> Option<&Course> {
        self.current.as_ref()?.course.as_deref()
    }

    pub fn course_mut(&mut self) -> Option<&mut Course> {
        self.current.as_mut()?.course.as_deref_mut()
    }

    /// Takes on a goal that a script or the timeline asks for.
    pub fn ask(&mut self, goal: GoalId, args: Values, cause: u64, now: Time) {
        if !self.intends(goal, &args) {
            self.queue.push(Intention {
                asked: true,
                cause: Some(cause),
                ..Intention::new(goal, args, now)
            });
        }
    }

    pub fn retry_stuck_goals(&mut self, now: Time) {
        self.queue.iter_mut().filter(|own| own.is_stuck).for_each(|own| own.not_before = now);
    }
}

impl Intention {
    pub fn new(goal: GoalId, args: Values, now: Time) -> Self {
        Self {
            goal,
            args,
            since: now,
            asked: false,
            cause: None,
            not_before: now,
            is_outranked: false,
            failures: 0,
            is_stuck: false,
            complaint: None,
            shunned: Vec::new(),
            course: None,
        }
    }

    pub fn back_off(&mut self, now: Time) {
        self.not_before = now + (FIRST_PAUSE << self.failures.min(MOST_DOUBLINGS));
        self.failures = self.failures.saturating_add(1);
    }
}
