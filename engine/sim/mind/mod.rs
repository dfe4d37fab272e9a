//! What one agent wants, is doing and remembers. All of it is plain data.

mod intention;
mod memory;
mod outlook;
mod saving;

use std::collections::VecDeque;

use smallvec::SmallVec;

pub use intention::*;
pub use memory::{About, Belief, Knowledge, Memory, Origin};
pub use outlook::{Glimpse, Outlook};

use super::thinking::Lulls;
use crate::base::Time;
use crate::logic::Fact;
use crate::model::{ActionId, EntityId, GoalId, NormId, Value, Values};

/// How many of its reactions an agent keeps in mind, so as not to repeat them.
const REACTIONS_KEPT: usize = 32;

#[derive(Clone)]
pub struct Mind {
    pub agent: EntityId,
    pub key: u64,
    pub wakes: Time,
    /// When it must next go over its queue. It may wake sooner, only to walk on or to react.
    pub thinks: Time,
    /// Its beliefs have changed since it last checked its running plans.
    pub has_news: bool,
    /// Everything that it means to do, oldest first.
    pub queue: Vec<Intention>,
    /// Goals that may not arise again yet.
    pub resting: SmallVec<[(GoalId, Time); 2]>,
    /// What it has perceived and will react to, soonest first.
    pub inbox: Vec<(Time, Percept)>,
    /// What it has done about each chain of reactions, which the chain's first happening names.
    pub reactions: VecDeque<(u64, Response)>,
    pub memory: Memory,
    /// Actions that it will not try with some agent or thing again yet.
    pub rebuffs: Vec<(ActionId, EntityId, Time)>,
    /// What norms still require of it.
    pub owed: Vec<(NormId, Values)>,
    /// For each of those in turn: by when, and because of which happening.
    pub deadlines: Vec<(Time, u64)>,
    /// The actions that it has lately taken, of those that some norm requires beforehand.
    pub preparations: Vec<(ActionId, Values, Time)>,
    /// The norms that will be broken or owed if the walk that began with some happening ends.
    pub arrivals: Vec<(u64, NormId, Values)>,
    /// What it is keeping an eye out for.
    pub lookout: Vec<Glimpse>,
    /// Some of the town-wide topics that it is watching already, as `Topic::bits` has them.
    pub signs: u128,
    pub lulls: Lulls,
    /// The agents that it last had in sight, if some script cares.
    pub company: Vec<EntityId>,
    /// The instant at which it last thought, and how often it has gone over its queue in it.
    pub burst: (Time, u32),
    /// Its choices come from outside, so it takes on no goal.
    pub is_played: bool,
    pub(super) last_serial: u32,
}

#[derive(Clone, Debug)]
pub enum Percept {
    /// `root` is the happening that began the chain of reactions that this one is part of.
    Happening {
        id: u64,
        action: ActionId,
        is_start: bool,
        args: Values,
        place: Option<EntityId>,
        is_seen: bool,
        root: u64,
    },
    /// Someone has come into sight.
    Meeting(EntityId),
    News(Fact, Knowledge),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Response {
    Goal(GoalId),
    Action(ActionId),
}

impl Mind {
    pub fn new(agent: EntityId, key: u64) -> Self {
        Self {
            agent,
            key,
            wakes: Time::NEVER,
            thinks: Time::NEVER,
            has_news: false,
            queue: Vec::new(),
            resting: SmallVec::new(),
            inbox: Vec::new(),
            reactions: VecDeque::new(),
            memory: Memory::default(),
            rebuffs: Vec::new(),
            owed: Vec::new(),
            deadlines: Vec::new(),
            preparations: Vec::new(),
            arrivals: Vec::new(),
            lookout: Vec::new(),
            signs: 0,
            lulls: Lulls::default(),
            company: Vec::new(),
            burst: (Time::NEVER, 0),
            is_played: false,
            last_serial: 0,
        }
    }

    pub fn next_wake(&self) -> Time {
        let due =
            self.activities().map(Activity::due).chain(self.inbox.first().map(|entry| entry.0));
        due.fold(self.thinks, Time::min)
    }

    pub fn activities(&self) -> impl Iterator<Item = &Activity> {
        self.queue.iter().filter_map(|own| own.activity.as_deref())
    }

    pub fn next_serial(&mut self) -> u32 {
        self.last_serial += 1;
        self.last_serial
    }

    pub fn add(&mut self, purpose: Purpose, args: Values, now: Time) -> &mut Intention {
        let job = EntryId { agent: self.agent, serial: self.next_serial() };
        // Entries are large, and a queue seldom grows by more than one.
        self.queue.reserve_exact(1);
        self.queue.push_mut(Intention::new(job, purpose, args, now))
    }

    /// Or every mind would come to keep the room that its busiest day took.
    pub fn shrink(&mut self) {
        self.queue.shrink_to(self.queue.len() + 1);
        self.resting.shrink_to_fit();
        self.inbox.shrink_to_fit();
        self.rebuffs.shrink_to_fit();
        self.owed.shrink_to_fit();
        self.deadlines.shrink_to_fit();
        self.preparations.shrink_to_fit();
        self.arrivals.shrink_to_fit();
        self.lookout.shrink_to_fit();
        self.company.shrink_to_fit();
    }

    pub fn intends(&self, goal: GoalId, args: &[Value]) -> bool {
        self.queue.iter().any(|own| own.goal() == Some(goal) && own.args[..] == *args)
    }

    /// Of the entries that have their turn, the one that comes first.
    pub fn leader(&self) -> Option<&Intention> {
        self.queue.iter().filter(|own| own.turn.is_some()).max_by_key(|own| own.turn)
    }

    pub fn jobs(&self, wanted: impl Fn(&Intention) -> bool) -> SmallVec<[EntryId; 4]> {
        // This runs several times a turn and nearly always finds nothing, where `collect` is slow.
        let mut jobs = SmallVec::new();
        self.queue.iter().filter(|own| wanted(own)).for_each(|own| jobs.push(own.job));
        jobs
    }

    /// Takes on a goal that a reaction or the timeline asks for.
    pub fn ask(
        &mut self,
        goal: GoalId,
        args: Values,
        cause: Option<u64>,
        root: Option<u64>,
        now: Time,
    ) {
        if !self.is_played && !self.intends(goal, &args) {
            let own = self.add(Purpose::Goal(goal), args, now);
            (own.asked, own.cause, own.root) = (true, cause, root);
        }
    }

    pub fn has_responded(&self, root: u64, response: Response) -> bool {
        self.reactions.contains(&(root, response))
    }

    /// False if the agent has already responded so to this chain of reactions.
    pub fn responds(&mut self, root: u64, response: Response) -> bool {
        if self.has_responded(root, response) {
            return false;
        }
        if self.reactions.len() == REACTIONS_KEPT {
            self.reactions.pop_front();
        }
        self.reactions.push_back((root, response));
        true
    }

    pub fn retry_stuck_goals(&mut self, now: Time) {
        for own in &mut self.queue {
            own.reconsider(now);
        }
    }

    /// A belief about a thing that some entry still has in view is never the one to go.
    pub fn remember(&mut self, belief: Belief, capacity: usize) {
        let is_pinned = |thing: EntityId| self.queue.iter().any(|own| own.involves(thing));
        self.memory.store(belief, capacity, is_pinned);
    }
}
