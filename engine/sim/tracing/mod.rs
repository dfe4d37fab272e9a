//! Notes on one agent's decisions, taken at the moment and in the code that makes them. A run is
//! explained by replaying it with a [`Trace`] on, which changes nothing in it.

mod attempts;
mod grounds;
mod noting;
mod observers;
mod room;

pub use super::deliberation::Closed;
pub use super::mind::About;
pub use super::sensing::{HeldTie, Omission};
pub use attempts::{Attempt, Attempted, Obstacle};
pub(super) use observers::Observers;

use rustc_hash::FxHashMap;

use super::deliberation::View;
use super::mind::Knowledge;
use super::parts::Reason;
use super::parts::Talks;
use super::policy::{HookCall, Remark};
use super::sensing::Omissions;
use crate::base::{Millis, Number, Span, Time};
use crate::logic::{Bindings, Fact};
use crate::model::*;
use crate::planner::{Departure, Verdict, Work};

pub struct Trace {
    pub agent: EntityId,
    pub notes: Vec<Note>,
    /// By happening: why anyone's goal arose, where that is the goal being taken up.
    pub motives: Vec<(u64, Vec<Condition>)>,
    pub scenes: Vec<(u64, Onlookers)>,
    pub calls: Vec<TracedCall>,
    pub attempts: Vec<Attempt>,
    /// By happening: who saw each of the agent's breaches.
    pub judges: Vec<(u64, EntityId)>,
    pub(super) omissions: Omissions,
    /// The happening that last changed each fact.
    changes: FxHashMap<Fact, u64>,
    /// For goals that have arisen and not been taken up, by agent and entry.
    arisen: FxHashMap<(EntityId, u32), Vec<Condition>>,
}

impl Trace {
    pub fn new(agent: EntityId) -> Box<Self> {
        let (changes, arisen) = Default::default();
        Box::new(Self {
            agent,
            notes: Vec::new(),
            motives: Vec::new(),
            scenes: Vec::new(),
            calls: Vec::new(),
            attempts: Vec::new(),
            judges: Vec::new(),
            omissions: Omissions::new(agent),
            changes,
            arisen,
        })
    }
}

/// What the town lends to have notes taken.
pub(super) struct Tracer<'a> {
    pub view: View<'a>,
    pub talks: &'a Talks,
    pub trace: &'a mut Trace,
}

pub struct TracedCall {
    pub time: Time,
    pub call: HookCall,
}

pub struct Note {
    pub time: Time,
    /// The serial number of the entry that it is about, or 0 for a goal that has not arisen.
    pub entry: u32,
    /// The goal, or the action that is asked for.
    pub rule: Signature,
    pub args: Values,
    pub thought: Thought,
}

pub enum Thought {
    /// This part of the goal's `when` did not hold, for each choice of things that got so far.
    Dormant(Vec<Condition>),
    /// It may not arise again before this time.
    Resting(Time),
    /// The goal's `when` came to hold.
    Arose(Vec<Condition>),
    Weighed(Vec<Score>),
    /// The policy's answer for the goal that came out on top, and what it put forward instead.
    Decided {
        delay: Millis,
        instead: Vec<GoalId>,
        remarks: Vec<Remark>,
    },
    /// It was worth this, and had to beat that.
    Outranked {
        value: Number,
        by: Rival,
    },
    NoVenue(AffordanceId, Time),
    /// The chain of needs from the goal down to one that nothing meets. With no verdict, there
    /// was a plan, and it broke a norm. Last is the reason that the story gives.
    NoPlan(Option<Verdict>, Vec<(Option<Work>, Reason, Vec<Ground>)>, Option<Box<Reason>>),
    /// It has no plan, and leaves out this action with this agent until then, having been let down.
    Rebuffed(ActionId, EntityId, Time),
    /// It has no plan, and has thought in vain of everyone who might be brought to help.
    NobodyWouldHelp,
    GaveWay(Rival),
    Lapsed,
    /// What is written here stopped holding, so the goal was given up.
    ReasonGone(Span),
    /// Its deadline, and when it must begin. With no such time, nothing is left to do.
    Deadline(Time, Option<Departure>),
    /// Its deadline is far off, and as yet it has no plan.
    NoPlanYet(Time),
    /// Its next walk would make the agent late for this goal and its deadline, so it is put off.
    WouldBeLate(Rival, Time),
    /// Its next walk would raise this higher goal, which is met where the agent is.
    WouldUndo(Rival),
    /// A bound on work has left something out.
    Bounded(Bound),
}

/// A bound that has bitten, and by how much.
#[derive(Clone, Debug, PartialEq)]
pub enum Bound {
    /// The search for a plan was given up after this many nodes.
    Nodes(usize),
    /// The same for a scheme.
    Schemes(usize),
    /// No scheme is looked for until this time, since the last search found none.
    SchemingPause(Time),
    /// A goal was weighed at this many venues, and not at those farther off.
    Venues(usize),
    /// An entry has gained this many points by waiting, and gains no more.
    Ageing(i64),
    /// Only this many of a crowd judged a breach.
    Judges(usize),
    /// The rule rests on something that the agent has forgotten, or has not been told.
    Room(Omission),
    /// The plan was chosen from the most promising things of this kind only.
    Candidates(KindId),
    /// The search for a cheaper plan was given up.
    CheaperPlans,
    /// The plan was too long to be searched for needless steps.
    Trimming,
    /// Only this many of the plan's steps are checked at a time.
    StepsInView(usize),
    /// So much has gone wrong that the goal is left alone until this time.
    Setbacks(Time),
    /// A search for someone was put off, with places left to try.
    Places { person: EntityId, tried: usize },
    /// A goal arose for the best few of its targets only.
    Targets { taken: usize, left_out: usize },
    /// An entry is one of this many that are put by, and not weighed at every thought.
    Backlog(usize),
}

/// Another entry of the same queue.
pub struct Rival {
    pub rule: Signature,
    pub args: Values,
    pub value: Option<Number>,
}

/// What a goal was worth at one venue.
pub struct Score {
    pub venue: Option<EntityId>,
    pub priority: Number,
    pub priority_span: Span,
    /// The factor, and the group that gives it.
    pub weight: Option<(Number, usize, Span)>,
    pub value: Number,
    /// How each layer of the venue seems.
    pub readings: Vec<(AttributeId, Value, Reading)>,
    pub remarks: Vec<Remark>,
}

/// A part of a `when`, with its things, and the beliefs by which it was judged.
#[derive(Clone)]
pub struct Condition {
    /// Its position in the `when`.
    pub index: usize,
    pub expr: Expr,
    /// It, with only the parts that decided it.
    pub crux: Expr,
    pub span: Span,
    pub bindings: Bindings,
    pub grounds: Vec<Ground>,
}

#[derive(Clone)]
pub struct Ground {
    pub fact: Fact,
    pub known: Knowledge,
    pub truth: Value,
    /// The happening that made the truth so.
    pub since: Option<u64>,
    /// When the agent forgot what it once knew of it, for want of room.
    pub forgotten: Option<(Time, Omission)>,
}

/// Who could perceive a happening, and what the traced agent was about meanwhile.
pub struct Onlookers {
    pub saw: Vec<EntityId>,
    pub heard: Vec<EntityId>,
    pub earshot: Option<Number>,
    pub place: Option<EntityId>,
    pub distance: Option<Number>,
    pub doing: Option<ActionId>,
    /// Why the traced agent did not see it, if it was placed to.
    pub missed: Option<Missed>,
}

#[derive(Clone, Copy)]
pub enum Missed {
    /// This action had dulled its senses.
    Dulled(ActionId),
    /// Only so many bystanders noticed it, and they were better placed.
    CrowdedOut(usize),
}
