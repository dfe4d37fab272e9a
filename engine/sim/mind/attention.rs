//! When an agent next wakes and thinks, what it has perceived, and what it is watching for.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Glimpse, Knowledge};
use crate::base::{Number, Time};
use crate::logic::{Deed, Fact, Leeway};
use crate::model::{ActionId, EntityId, GoalId, Stir, StoryId, Values};
use crate::save;
use crate::sim::saving::{Capture, Translation, restore_all};
use crate::sim::world::Topic;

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
    Stirring(Box<Stirring>),
    /// The agent has a part in a story, which has been found in this happening.
    Story(StoryId, Values, u64),
    Morning,
}

/// What an agent has made of a deed.
#[derive(Clone, Debug)]
pub struct Stirring {
    pub stir: Stir,
    pub deed: Arc<Deed>,
    /// The teller, or whoever has refused.
    pub other: Option<EntityId>,
    pub cause: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// It is sorted.
    reactions: Vec<(u64, Response)>,
    /// What may change among the things that its dormant goals count, before it must think again.
    leeway: Option<Box<Leeway>>,
    /// What it is keeping an eye out for.
    lookout: Vec<Glimpse>,
    /// The town-wide topics that it is watching already, as `topic_bit` has them.
    watched_topics: u128,
    /// Those who have come into its sight, and when it will react. These are kept apart from the
    /// inbox, since a crowd makes very many. `None` unless a script of its own cares.
    meetings: Option<Box<Meetings>>,
}

#[derive(Clone, Default)]
struct Meetings(VecDeque<(Time, EntityId)>);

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
            reactions: Vec::new(),
            leeway: None,
            lookout: Vec::new(),
            watched_topics: 0,
            meetings: None,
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
        self.leeway = None;
        self.next_thought = Time::NEVER;
    }

    /// `None` once it is used up.
    pub fn leeway(&self) -> Option<Leeway> {
        self.leeway.as_deref().copied().filter(|leeway| leeway.changes > 0)
    }

    pub fn set_leeway(&mut self, leeway: Option<Leeway>) {
        self.leeway = leeway.filter(|leeway| leeway.changes > 0).map(Box::new);
    }

    pub fn use_leeway(&mut self) {
        if let Some(leeway) = &mut self.leeway {
            leeway.changes = leeway.changes.saturating_sub(1);
        }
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

    pub fn notices_meetings(&self) -> bool {
        self.meetings.is_some()
    }

    pub fn notice_meetings(&mut self, notices: bool) {
        if notices != self.notices_meetings() {
            self.meetings = notices.then(Box::default);
        }
    }

    /// No meeting that is waiting may be due later.
    pub fn meet_at(&mut self, time: Time, other: EntityId) {
        if let Some(meetings) = &mut self.meetings {
            meetings.0.push_back((time, other));
        }
    }

    pub fn next_reaction(&self) -> Option<Time> {
        let meeting = self.meetings.as_ref().and_then(|meetings| meetings.0.front());
        let (percept, meeting) = (self.inbox.first().map(|due| due.0), meeting.map(|due| due.0));
        percept.into_iter().chain(meeting).min()
    }

    pub fn take_due_percept(&mut self, now: Time) -> Option<Percept> {
        if self.inbox.first().is_some_and(|&(due, _)| due <= now) {
            return Some(self.inbox.remove(0).1);
        }
        let Meetings(meetings) = self.meetings.as_deref_mut()?;
        let (_, other) = meetings.pop_front_if(|&mut (due, _)| due <= now)?;
        if meetings.is_empty() {
            meetings.shrink_to(4);
        }
        Some(Percept::Meeting(other))
    }

    pub fn awaits_morning(&self) -> bool {
        self.inbox.iter().any(|(_, percept)| matches!(percept, Percept::Morning))
    }

    pub fn ignore_percepts(&mut self) {
        self.inbox.clear();
        self.meetings = None;
    }

    pub fn has_responded(&self, root: u64, response: Response) -> bool {
        self.reactions.binary_search(&(root, response)).is_ok()
    }

    /// Notes a response to a chain of reactions. False if the agent has made it already.
    pub fn respond_once(&mut self, root: u64, response: Response) -> bool {
        let position = self.reactions.binary_search(&(root, response));
        position.map_err(|position| self.reactions.insert(position, (root, response))).is_err()
    }

    /// The chains of reactions that what it has yet to react to belongs to.
    pub fn chains(&self) -> impl Iterator<Item = u64> {
        self.inbox.iter().filter_map(|(_, percept)| match percept {
            Percept::Happening { root, .. } => Some(*root),
            Percept::News(_, known) => known.cause,
            Percept::Stirring(stirring) => Some(stirring.cause),
            Percept::Meeting(_) | Percept::Story(..) | Percept::Morning => None,
        })
    }

    pub fn keep_responses(&mut self, is_live: impl Fn(u64) -> bool) {
        self.reactions.retain(|&(root, _)| is_live(root));
        self.reactions.shrink_to_fit();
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

    pub(super) fn shrink(&mut self) {
        self.inbox.shrink_to_fit();
        self.lookout.shrink_to_fit();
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
            leeway: _,
            lookout,
            watched_topics: _,
            meetings,
        } = self;
        (saved.wakes, saved.thinks, saved.has_news) =
            (*next_wake, *next_thought, *has_news).capture();
        saved.leeway = self.leeway().map(|leeway| (leeway.changes, leeway.largest_share.0));
        for (position, (due, percept)) in inbox.iter().enumerate() {
            match percept.capture() {
                Ok(percept) => saved.inbox.push((due.0, percept)),
                Err(prompting) => saved.promptings.push((position, due.0, prompting)),
            }
        }
        saved.reactions = reactions.iter().map(Capture::capture).collect();
        saved.lookout = lookout.capture();
        saved.notices_meetings = meetings.is_some();
        let meetings = meetings.iter().flat_map(|meetings| &meetings.0);
        saved
            .inbox
            .extend(meetings.map(|&(due, other)| (due.0, save::Percept::Meeting(other.capture()))));
    }

    pub(super) fn restore(saved: &save::Mind, by: &Translation) -> Self {
        let mut attention = Self {
            next_wake: Time(saved.wakes),
            next_thought: Time(saved.thinks),
            has_news: saved.has_news,
            inbox: Vec::new(),
            reactions: restore_all(&saved.reactions, |&(root, response)| {
                Some((root, Response::restore(response, by)?))
            }),
            leeway: saved
                .leeway
                .map(|(changes, share)| Box::new(Leeway { changes, largest_share: Number(share) })),
            lookout: restore_all(&saved.lookout, |glimpse| Glimpse::restore(glimpse, by)),
            // It only spares work, and fills again as the run goes on.
            watched_topics: 0,
            meetings: saved.notices_meetings.then(Box::default),
        };
        attention.reactions.sort_unstable();
        for &(due, ref percept) in &saved.inbox {
            match Percept::restore(percept, by) {
                Some(Percept::Meeting(other)) => attention.meet_at(Time(due), other),
                Some(percept) => attention.react_at(Time(due), percept),
                None => {}
            }
        }
        for &(position, due, ref prompting) in &saved.promptings {
            let (from, to) = (
                attention.inbox.partition_point(|other| other.0.0 < due),
                attention.inbox.partition_point(|other| other.0.0 <= due),
            );
            if let Some(percept) = Percept::restore_prompting(prompting, by) {
                attention.inbox.insert(position.clamp(from, to), (Time(due), percept));
            }
        }
        attention
    }
}
