//! When an agent next wakes and thinks, what it has perceived, and what it is watching for.

use std::collections::VecDeque;

use super::{Glimpse, Knowledge};
use crate::base::Time;
use crate::logic::Fact;
use crate::model::{ActionId, EntityId, GoalId, Values};
use crate::save;
use crate::sim::saving::{Capture, Translation, restore_all};
use crate::sim::world::Topic;

/// How many of its reactions an agent keeps in mind, so as not to repeat them.
const REACTIONS_KEPT: usize = 32;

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

/// What a change that an agent is watching for calls for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Urgency {
    Rethink,
    /// The change may also free a goal that is stuck.
    RetryStuckGoals,
}

#[derive(Clone)]
pub struct Attention {
    /// The time of its one live entry in the schedule.
    next_wake: Time,
    /// When it must next go over its agenda. It may wake sooner, only to walk on or to react.
    next_thought: Time,
    /// Its beliefs have changed since it last checked its running plans.
    has_news: bool,
    /// What it has perceived and will react to, soonest first.
    inbox: Vec<(Time, Percept)>,
    /// What it has done about each chain of reactions, which the chain's first happening names.
    reactions: VecDeque<(u64, Response)>,
    /// What it is keeping an eye out for.
    lookout: Vec<Glimpse>,
    /// The town-wide topics that it is watching already, as `topic_bit` has them.
    watched_topics: u128,
    /// The agents that it last had in sight, if some script cares.
    company: Vec<EntityId>,
}

/// Nearly everyone watches the same few town-wide topics, so the schedule's lists for them are
/// long and slow to search. A bit in the mind spares that. Any other topic has none.
fn topic_bit(topic: Topic, urgency: Urgency) -> u128 {
    let index = match topic {
        Topic::Affordance(sign) => 2 * sign.index(),
        Topic::Relation(relation, None) => 2 * relation.index() + 1,
        _ => return 0,
    };
    1u128.checked_shl((2 * index + urgency as usize) as u32).unwrap_or(0)
}

impl Default for Attention {
    fn default() -> Self {
        Self {
            next_wake: Time::NEVER,
            next_thought: Time::NEVER,
            has_news: false,
            inbox: Vec::new(),
            reactions: VecDeque::new(),
            lookout: Vec::new(),
            watched_topics: 0,
            company: Vec::new(),
        }
    }
}

impl Attention {
    pub fn next_wake(&self) -> Time {
        self.next_wake
    }

    /// For the schedule, which must hold an entry for that time.
    pub fn set_next_wake(&mut self, time: Time) {
        self.next_wake = time;
    }

    pub fn next_thought(&self) -> Time {
        self.next_thought
    }

    pub fn think_by(&mut self, time: Time) {
        self.next_thought = self.next_thought.min(time);
    }

    /// Forgets why it would have thought again, since a thought works that out afresh.
    pub fn begin_thought(&mut self) {
        self.lookout.clear();
        self.next_thought = Time::NEVER;
    }

    pub fn note_news(&mut self) {
        self.has_news = true;
    }

    /// Whether there has been news since this was last asked.
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    pub fn react_at(&mut self, time: Time, percept: Percept) {
        let position = self.inbox.partition_point(|&(due, _)| due <= time);
        self.inbox.insert(position, (time, percept));
    }

    pub fn next_reaction(&self) -> Option<Time> {
        self.inbox.first().map(|&(due, _)| due)
    }

    pub fn take_due_percept(&mut self, now: Time) -> Option<Percept> {
        (self.next_reaction()? <= now).then(|| self.inbox.remove(0).1)
    }

    pub fn ignore_percepts(&mut self) {
        self.inbox.clear();
    }

    pub fn has_responded(&self, root: u64, response: Response) -> bool {
        self.reactions.contains(&(root, response))
    }

    /// Notes a response to a chain of reactions. False if the agent has made it already.
    pub fn respond_once(&mut self, root: u64, response: Response) -> bool {
        if self.has_responded(root, response) {
            return false;
        }
        if self.reactions.len() == REACTIONS_KEPT {
            self.reactions.pop_front();
        }
        self.reactions.push_back((root, response));
        true
    }

    pub fn lookout(&self) -> &[Glimpse] {
        &self.lookout
    }

    pub fn look_out_for(&mut self, sight: Glimpse) {
        self.lookout.push(sight);
    }

    /// False if the agent is known to be watching the topic already.
    pub fn begin_watching(&mut self, topic: Topic, urgency: Urgency) -> bool {
        let bit = topic_bit(topic, urgency);
        let is_new = self.watched_topics & bit == 0;
        self.watched_topics |= bit;
        is_new
    }

    pub fn stop_watching(&mut self, topic: Topic) {
        self.watched_topics &=
            !(topic_bit(topic, Urgency::Rethink) | topic_bit(topic, Urgency::RetryStuckGoals));
    }

    pub fn forget_watched_topics(&mut self) {
        self.watched_topics = 0;
    }

    /// Notes who is in sight, and gives those who were not before.
    pub fn meet(&mut self, in_sight: Vec<EntityId>) -> Vec<EntityId> {
        let before = std::mem::replace(&mut self.company, in_sight);
        self.company.iter().copied().filter(|other| !before.contains(other)).collect()
    }

    pub(super) fn shrink(&mut self) {
        self.inbox.shrink_to_fit();
        self.lookout.shrink_to_fit();
        self.company.shrink_to_fit();
    }

    /// Brings it into the cache.
    pub fn prefetch(&self) {
        let lengths = (self.inbox.len(), self.lookout.len());
        std::hint::black_box((self.next_wake, lengths, self.watched_topics));
    }
}

impl Attention {
    pub(super) fn capture_into(&self, saved: &mut save::Mind) {
        let Self {
            next_wake,
            next_thought,
            has_news,
            inbox,
            reactions,
            lookout,
            watched_topics: _,
            company,
        } = self;
        (saved.wakes, saved.thinks, saved.has_news) =
            (*next_wake, *next_thought, *has_news).capture();
        saved.inbox = inbox.capture();
        saved.reactions = reactions.iter().map(Capture::capture).collect();
        saved.lookout = lookout.capture();
        saved.company = company.capture();
    }

    pub(super) fn restore(saved: &save::Mind, by: &Translation) -> Self {
        Self {
            next_wake: Time(saved.wakes),
            next_thought: Time(saved.thinks),
            has_news: saved.has_news,
            inbox: restore_all(&saved.inbox, |(due, percept)| {
                Some((Time(*due), Percept::restore(percept, by)?))
            }),
            reactions: restore_all(&saved.reactions, |&(root, response)| {
                Some((root, Response::restore(response, by)?))
            }),
            lookout: restore_all(&saved.lookout, |glimpse| Glimpse::restore(glimpse, by)),
            // It only spares work, and fills again as the run goes on.
            watched_topics: 0,
            company: by.things(&saved.company),
        }
    }
}
