//! Who wakes when, what else falls due, and who is waiting for what to change. Nothing polls.

mod saving;
mod wakes;
mod watches;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use wakes::Wakes;
use watches::Watches;

use super::Minds;
use crate::base::{Time, draw_lot, stable_hash};
use crate::model::{ActionId, EntityId};
use crate::sim::mind::{Mind, RequestId, Urgency};
use crate::sim::roster::Lots;
use crate::sim::world::{Topic, World};

/// How many agents' memory is fetched at a time, ahead of their turns.
const PREFETCHED: usize = 8;

/// Something that falls due and is no agent's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    /// An occasion is due by this line of its calendar.
    Calendar(ActionId, usize),
    Mishap(ActionId, Option<EntityId>),
    /// A request's time is up, unless it has been given more.
    Deadline(RequestId),
    /// The occasion that began with this happening is over.
    Close(u64),
    /// The time is up for something that this agent may owe.
    Obligation(EntityId),
}

/// A timer's place among those of one millisecond: by its sort, and then by lot.
type Rank = (u8, u64);

impl Timer {
    fn rank(self, time: Time, lots: &Lots) -> Rank {
        let name = |action: ActionId| stable_hash(&lots.model[action].signature.name);
        let lot = |name, thing: Option<EntityId>| {
            draw_lot([lots.seed, time.0 as u64, name, thing.map_or(0, |thing| lots.of(thing))])
        };
        match self {
            Timer::Calendar(occasion, _) => (0, lot(name(occasion), None)),
            Timer::Mishap(mishap, thing) => (1, lot(name(mishap), thing)),
            // These two go in the order in which they began.
            Timer::Deadline(_) => (2, 0),
            Timer::Close(_) => (3, 0),
            Timer::Obligation(agent) => (4, lot(0, Some(agent))),
        }
    }
}

pub struct Schedule {
    lots: Lots,
    /// An entry is stale unless its agent's attention names the same time.
    wakes: Wakes,
    timers: BinaryHeap<Reverse<(Time, Rank, Timer)>>,
    watches: Watches,
    /// Agents from whom something of theirs has just been removed, out of their sight.
    unaware: BTreeSet<EntityId>,
    /// Whose turn it is. That agent needs no waking.
    in_turn: Option<EntityId>,
    /// How many lines of the timeline have been taken.
    cues_taken: usize,
}

impl Schedule {
    pub fn new(lots: Lots) -> Self {
        let (wakes, timers, watches, unaware) = Default::default();
        Self { lots, wakes, timers, watches, unaware, in_turn: None, cues_taken: 0 }
    }

    /// Lots are drawn afresh for each millisecond, so that nobody wins every race of a run.
    fn add_wake(&mut self, time: Time, agent: EntityId, key: u64) {
        self.wakes.add((time, draw_lot([self.lots.seed, key, time.0 as u64]), agent));
    }

    pub fn next_wake(&self) -> Time {
        self.wakes.peek().map_or(Time::NEVER, |(time, ..)| time)
    }

    /// Has an agent think at some time, if not before.
    pub fn wake(&mut self, mind: &mut Mind, time: Time) {
        mind.attention.think_by(time);
        self.nudge(mind, time);
    }

    /// Gives an agent a turn, in which it thinks only if it finds a reason to.
    pub fn nudge(&mut self, mind: &mut Mind, time: Time) {
        if time < mind.attention.next_wake() {
            mind.attention.set_next_wake(time);
            self.add_wake(time, mind.agent, mind.key);
        }
    }

    /// Each edit wakes everyone, so these would pile up in a town that is edited and hardly runs.
    pub fn drop_stale_wakes(&mut self, minds: &Minds) {
        let is_live = |&(time, _, agent): &(Time, u64, EntityId)| {
            minds.get(agent).is_some_and(|mind| mind.attention.next_wake() == time)
        };
        let live: BTreeSet<_> = std::mem::take(&mut self.wakes).all().filter(is_live).collect();
        live.into_iter().for_each(|wake| self.wakes.add(wake));
    }

    /// Takes the next wake-up. Gives its agent, whose turn it now is, unless it was stale.
    pub fn begin_turn(&mut self, minds: &Minds, world: &World) -> Option<EntityId> {
        let waiting = self.wakes.coming().len();
        let (time, _, agent) = self.wakes.pop()?;
        let coming = self.wakes.coming();
        if let Some(batch) = coming.last_chunk::<PREFETCHED>()
            && coming.len() != waiting
            && (coming.len() > waiting || coming.len().is_multiple_of(PREFETCHED))
        {
            let agents = batch.map(|(.., agent)| agent);
            agents.into_iter().for_each(|agent| world.prefetch(agent));
            minds.prefetch(agents);
            agents.into_iter().for_each(|agent| world.prefetch_whereabouts(agent));
        }
        self.in_turn = (minds.get(agent)?.attention.next_wake() == time).then_some(agent);
        self.in_turn
    }

    pub fn end_turn(&mut self, minds: &mut Minds) {
        if let Some(mind) = self.in_turn.take().and_then(|agent| minds.get_mut(agent)) {
            mind.attention.set_next_wake(Time::NEVER);
            self.nudge(mind, mind.next_wake());
        }
    }

    pub fn is_in_turn(&self, agent: EntityId) -> bool {
        self.in_turn == Some(agent)
    }

    pub fn set_timer(&mut self, time: Time, timer: Timer) {
        self.timers.push(Reverse((time, timer.rank(time, &self.lots), timer)));
    }

    pub fn next_timer(&self) -> Option<(Time, Timer)> {
        self.timers.peek().map(|&Reverse((time, _, timer))| (time, timer))
    }

    pub fn take_timer(&mut self) -> Option<Timer> {
        self.timers.pop().map(|Reverse((.., timer))| timer)
    }

    /// The position of the timeline's next line.
    pub fn next_cue(&self) -> usize {
        self.cues_taken
    }

    pub fn pass_cue(&mut self) {
        self.cues_taken += 1;
    }

    pub fn watch(&mut self, topic: Topic, agent: EntityId, urgency: Urgency, now: Time) {
        self.watches.add(topic, agent, urgency, now);
    }

    pub fn watches(&self) -> &Watches {
        &self.watches
    }

    /// The next news about this agent itself frees none of its stuck goals, since it cannot know.
    pub fn keep_unaware(&mut self, agent: EntityId) {
        self.unaware.insert(agent);
    }

    /// Wakes all who are watching a topic, and gives how many there were. Whoever has the turn
    /// knows what it has done itself, and goes on watching for what others do.
    pub fn wake_watchers(&mut self, topic: Topic, minds: &mut Minds, now: Time) -> usize {
        let Some(watchers) = self.watches.take_all(topic, self.in_turn) else { return 0 };
        // The order is arbitrary, which is harmless: watchers are only given times to wake.
        for (&agent, watch) in &watchers {
            if let Some((mind, urgency)) = minds.get_mut(agent).zip(watch.urgency(now)) {
                self.bring_news(mind, topic, urgency, now);
            }
        }
        watchers.len()
    }

    /// The same for one of them.
    pub fn wake_watcher(&mut self, topic: Topic, mind: &mut Mind, now: Time) {
        if !self.is_in_turn(mind.agent)
            && let Some(watch) = self.watches.take(topic, mind.agent)
            && let Some(urgency) = watch.urgency(now)
        {
            self.bring_news(mind, topic, urgency, now);
        }
    }

    /// Wakes an agent who has itself been changed.
    pub fn wake_changed(&mut self, topic: Topic, mind: &mut Mind, now: Time) {
        if !self.is_in_turn(mind.agent) {
            let urgency = match self.unaware.contains(&mind.agent) {
                true => Urgency::Rethink,
                false => Urgency::RetryStuckGoals,
            };
            self.bring_news(mind, topic, urgency, now);
        }
    }

    /// All the news has been spread.
    pub fn end_news(&mut self, world: &World, now: Time) {
        if !self.unaware.is_empty() {
            self.unaware.clear();
        }
        self.watches.sweep(world, now);
    }

    /// Wakes an agent for a topic, whether or not it was watching.
    pub fn bring_news(&mut self, mind: &mut Mind, topic: Topic, urgency: Urgency, now: Time) {
        mind.attention.stop_watching(topic);
        mind.agenda.note_news(topic);
        if urgency == Urgency::RetryStuckGoals {
            mind.agenda.retry_stuck_goals(now);
        }
        mind.attention.note_news();
        self.wake(mind, now);
    }
}
