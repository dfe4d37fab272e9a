//! All that an agent means to do, and what it has resolved to leave alone for now. The user docs
//! call its entries the agent's queue.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Activity, Backlog, Entry, EntryId, Purpose, Rests, Turn};
use crate::base::{MINUTE, Millis, Number, Time};
use crate::model::*;
use crate::save;
use crate::sim::saving::{Capture, Differences, Translation, restore_all};
use crate::sim::scenario::Dormancy;
use crate::sim::world::Topic;

/// How long an agent does not try again what someone has refused, ignored or run from.
const REBUFF: Millis = 30 * MINUTE;

/// With more entries than this, an agent keeps a backlog.
pub const MOST_AT_HAND: usize = 32;
/// The rounds that an entry of a backlog may take in one instant, with no suspicion of a loop.
const ROUNDS_PER_ENTRY: usize = 16;

pub type EntryIds = SmallVec<[EntryId; 4]>;

/// An action that an agent will not yet try again with some other agent or thing.
#[derive(Clone, Copy)]
pub struct Rebuff {
    pub action: ActionId,
    pub other: EntityId,
    pub until: Time,
    pub letdown: Letdown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Letdown {
    Refused,
    Unanswered,
    /// A chase has come to nothing.
    Escaped,
}

/// How often an agent has gone over its agenda in one instant.
#[derive(Clone, Copy)]
struct Rounds {
    at: Time,
    count: u32,
    /// How many of them a backlog accounts for.
    excused: u32,
}

#[derive(Clone)]
pub struct Agenda {
    agent: EntityId,
    /// Those at hand, oldest first.
    entries: Vec<Entry>,
    backlog: Option<Box<Backlog>>,
    last_serial: u32,
    pub rests: Rests,
    rebuffs: Vec<Rebuff>,
    /// Whom or what the agent has stopped waiting for, and when its turn would have come.
    lines_left: Vec<(EntityId, Time)>,
    dormancy: Dormancy,
    rounds: Rounds,
    /// Its choices come from outside, so it takes on no goal.
    is_played: bool,
}

impl Agenda {
    pub(super) fn new(agent: EntityId) -> Self {
        Self {
            agent,
            entries: Vec::new(),
            backlog: None,
            last_serial: 0,
            rests: Rests::default(),
            rebuffs: Vec::new(),
            lines_left: Vec::new(),
            dormancy: Dormancy::default(),
            rounds: Rounds { at: Time::NEVER, count: 0, excused: 0 },
            is_played: false,
        }
    }

    /// Those at hand, which include all that have anything under way.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// With those of the backlog.
    pub fn all_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(self.backlog.iter().flat_map(|backlog| backlog.entries()))
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len() + self.backlog().map_or(0, Backlog::len)
    }

    #[inline]
    fn position(&self, id: EntryId) -> Option<usize> {
        match self.entries.len() {
            ..=MOST_AT_HAND => self.entries.iter().position(|entry| entry.id.serial == id.serial),
            _ => self.entries.binary_search_by_key(&id.serial, |entry| entry.id.serial).ok(),
        }
    }

    pub fn entry(&self, id: EntryId) -> Option<&Entry> {
        match self.position(id) {
            Some(position) => self.entries.get(position),
            None => self.backlog.as_ref()?.entry(id),
        }
    }

    pub fn entry_mut(&mut self, id: EntryId) -> Option<&mut Entry> {
        match self.position(id) {
            Some(position) => self.entries.get_mut(position),
            None => self.backlog.as_mut()?.entry_mut(id),
        }
    }

    /// Of those at hand.
    pub fn select(&self, is_wanted: impl Fn(&Entry) -> bool) -> EntryIds {
        // This runs several times a turn and nearly always finds nothing, where `collect` is slow.
        let mut ids = SmallVec::new();
        self.entries.iter().filter(|entry| is_wanted(entry)).for_each(|entry| ids.push(entry.id));
        ids
    }

    pub fn activities(&self) -> impl Iterator<Item = &Activity> {
        self.entries.iter().filter_map(|entry| entry.activity.as_deref())
    }

    /// Of the entries that have their turn, the one that comes first.
    pub fn leader(&self) -> Option<&Entry> {
        self.entries.iter().filter(|entry| entry.turn.is_some()).max_by_key(|entry| entry.turn)
    }

    pub fn entries_of(&self, goal: GoalId) -> impl Iterator<Item = &Entry> {
        let put_by = self.backlog.iter().flat_map(move |backlog| backlog.of_goal(goal, &[]));
        self.entries.iter().filter(move |entry| entry.goal() == Some(goal)).chain(put_by)
    }

    #[inline]
    pub fn has_goal(&self, goal: GoalId) -> bool {
        self.entries.iter().any(|entry| entry.goal() == Some(goal))
            || self.backlog().is_some_and(|backlog| backlog.of_goal(goal, &[]).next().is_some())
    }

    pub fn intends(&self, goal: GoalId, args: &[Value]) -> bool {
        let is_it = |entry: &Entry| entry.goal() == Some(goal) && entry.args[..] == *args;
        self.entries.iter().any(is_it)
            || self
                .backlog()
                .and_then(|backlog| backlog.of_goal(goal, args).next())
                .is_some_and(is_it)
    }

    /// The worth of a goal's best entry that is under way or could be taken up.
    pub fn best_worth(&self, goal: GoalId, now: Time) -> Option<Number> {
        let is_live = |entry: &&Entry| {
            entry.goal() == Some(goal) && (entry.turn.is_some() || entry.is_eligible(now))
        };
        let at_hand = self.entries.iter().filter(is_live).map(|entry| entry.worth).max();
        at_hand.max(self.backlog().and_then(|backlog| backlog.best_worth(goal)))
    }

    fn next_serial(&mut self) -> u32 {
        self.last_serial += 1;
        self.last_serial
    }

    /// A turn that comes after all earlier ones of the same value.
    pub fn new_turn(&mut self, value: Number) -> Turn {
        Turn { value, seniority: Reverse(self.next_serial()) }
    }

    pub fn add(&mut self, purpose: Purpose, args: Values, now: Time) -> &mut Entry {
        let id = EntryId { agent: self.agent, serial: self.next_serial() };
        // Entries are large, and an agenda seldom grows by more than one.
        self.entries.reserve_exact(1);
        self.entries.push_mut(Entry::new(id, purpose, args, now))
    }

    /// Adds a goal, to the backlog if there are too many at hand.
    pub fn take_on(&mut self, goal: GoalId, args: Values, now: Time) -> &mut Entry {
        if self.backlog.is_none() && self.entries.len() < MOST_AT_HAND {
            return self.add(Purpose::Goal(goal), args, now);
        }
        let id = EntryId { agent: self.agent, serial: self.next_serial() };
        let backlog = self.open_backlog();
        backlog.review_times.make_due(goal);
        backlog.put(Entry::new(id, Purpose::Goal(goal), args, now))
    }

    /// Takes on a goal that a reaction, an occasion or the timeline asks for. Gives its entry,
    /// unless the agent is played or has the goal already.
    pub fn ask(
        &mut self,
        goal: GoalId,
        args: Values,
        cause: Option<u64>,
        root: Option<u64>,
        now: Time,
    ) -> Option<EntryId> {
        if self.is_played || self.intends(goal, &args) {
            return None;
        }
        let entry = self.take_on(goal, args, now);
        (entry.is_asked, entry.cause, entry.root) = (true, cause, root);
        Some(entry.id)
    }

    pub(super) fn remove(&mut self, id: EntryId) -> Option<Entry> {
        let entry = match self.position(id) {
            Some(position) => self.entries.remove(position),
            None => self.backlog.as_mut()?.take(id.serial)?,
        };
        if let Some((backlog, goal)) = self.backlog.as_mut().zip(entry.goal()) {
            backlog.review_times.make_due(goal);
        }
        Some(entry)
    }

    pub fn backlog(&self) -> Option<&Backlog> {
        self.backlog.as_deref()
    }

    pub fn backlog_mut(&mut self) -> Option<&mut Backlog> {
        self.backlog.as_deref_mut()
    }

    pub fn open_backlog(&mut self) -> &mut Backlog {
        self.backlog.get_or_insert_default()
    }

    /// Moves the goals that have nothing under way to the backlog. For each thing that stuck goals
    /// wait to catch sight of, one of them stays, to look out for it.
    pub fn put_by_idle_goals(&mut self, now: Time) {
        let (backlog, mut awaited) = (self.backlog.get_or_insert_default(), FxHashSet::default());
        let is_idle = |entry: &mut Entry| {
            let before = awaited.len();
            awaited
                .extend(entry.awaited_sights.iter().filter(|_| !entry.is_eligible(now)).cloned());
            entry.can_be_put_by() && awaited.len() == before
        };
        for entry in self.entries.extract_if(.., is_idle) {
            backlog.put(entry).forget_tentative_plan();
        }
        let excused = u32::try_from(backlog.len() * ROUNDS_PER_ENTRY).unwrap_or(u32::MAX);
        self.rounds.excused = self.rounds.excused.max(excused);
    }

    pub fn bring_to_hand(&mut self, id: EntryId) {
        if let Some(entry) = self.backlog.as_mut().and_then(|backlog| backlog.take(id.serial)) {
            let position = self.entries.partition_point(|other| other.id.serial < id.serial);
            self.entries.insert(position, entry);
        }
    }

    /// Brings every entry to hand.
    pub fn close_backlog(&mut self, now: Time) {
        let Some(backlog) = self.backlog_mut() else { return };
        backlog.reconsider(now, |_| false);
        let ids: Vec<EntryId> = backlog.entries().map(|entry| entry.id).collect();
        ids.into_iter().for_each(|id| self.bring_to_hand(id));
        self.backlog = None;
    }

    /// Something that the agent was watching has changed, or the agent itself has.
    #[inline]
    pub fn note_news(&mut self, topic: Topic) {
        if let Some(backlog) = &mut self.backlog {
            backlog.news.push(topic);
        }
    }

    /// Says which thing the latest news was about. False unless a backlog has just had that news.
    pub fn narrow_news(&mut self, broad: Topic, narrow: Topic) -> bool {
        let latest = self.backlog_mut().and_then(|backlog| backlog.news.last_mut());
        latest.filter(|latest| **latest == broad).map(|latest| *latest = narrow).is_some()
    }

    /// The agent's beliefs have changed in some way that could bear on any of its goals.
    pub fn upset(&mut self) {
        if let Some(backlog) = &mut self.backlog {
            backlog.is_upset = true;
        }
    }

    pub(super) fn shrink(&mut self) {
        self.entries.shrink_to(self.entries.len() + 1);
        self.rests.shrink();
        self.rebuffs.shrink_to_fit();
    }

    pub fn retry_stuck_goals(&mut self, time: Time) {
        self.entries.iter_mut().for_each(|entry| entry.reconsider(time));
        if let Some(backlog) = &mut self.backlog {
            backlog.may_retry = true;
        }
    }

    /// Has every waiting entry weighed against the leader again.
    pub fn forget_rankings(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.outranked_by = None);
        self.upset();
    }

    /// Suspended entries no longer hold the agent's parts or place for themselves.
    pub fn release_paused(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.paused = None);
    }

    /// Drops all trace of the requests that `stands` denies.
    pub fn keep_requests(&mut self, stands: impl Fn(super::RequestId) -> bool) {
        self.entries.retain(|entry| entry.assignment().is_none_or(|share| stands(share.request)));
        for entry in &mut self.entries {
            entry.activity.take_if(|activity| activity.request.is_some_and(|id| !stands(id)));
            if let Some(execution) = &mut entry.execution {
                execution.asking.take_if(|id| !stands(*id));
            }
        }
    }

    /// After an edit, each plan is checked before its next step, and rounds are counted afresh.
    pub fn distrust_plans(&mut self) {
        self.rounds.count = 0;
        for execution in self.entries.iter_mut().flat_map(|entry| &mut entry.execution) {
            execution.is_fresh = false;
        }
    }

    pub fn rebuff(&mut self, action: ActionId, other: EntityId, letdown: Letdown, now: Time) {
        self.rebuffs.retain(|rebuff| rebuff.until > now);
        self.rebuffs.push(Rebuff { action, other, until: now + REBUFF, letdown });
    }

    /// Whether someone who let the agent down in an action could by now be tried again.
    pub fn has_outlasted_a_rebuff(&self, action: ActionId, now: Time) -> bool {
        self.rebuffs.iter().any(|rebuff| rebuff.action == action && rebuff.until <= now)
    }

    /// Those that still hold, oldest first.
    pub fn rebuffs(&self, now: Time) -> impl Iterator<Item = Rebuff> {
        self.rebuffs.iter().copied().filter(move |rebuff| rebuff.until > now)
    }

    /// So as not to go straight back once it is out of sight.
    pub fn leave_line(&mut self, thing: EntityId, turn: Time, now: Time) {
        self.lines_left.retain(|&(other, until)| other != thing && until > now);
        self.lines_left.push((thing, turn));
    }

    /// As it seemed when the agent last left the line for it.
    pub fn busy_until(&self, thing: EntityId) -> Option<Time> {
        self.lines_left.iter().find(|&&(other, _)| other == thing).map(|&(_, until)| until)
    }

    pub fn forget_lines(&mut self) {
        self.lines_left.clear();
    }

    pub fn forget_rebuffs(&mut self) {
        self.rebuffs.clear();
    }

    pub fn dormancy(&self) -> &Dormancy {
        &self.dormancy
    }

    pub fn set_dormancy(&mut self, dormancy: Dormancy) {
        self.dormancy = dormancy;
    }

    pub fn begin_round(&mut self, now: Time) {
        self.rounds = match self.rounds.at == now {
            true => Rounds { count: self.rounds.count + 1, ..self.rounds },
            false => Rounds { at: now, count: 1, excused: 0 },
        };
    }

    /// How many rounds it has begun in the instant in which it last thought, beyond those that its
    /// backlog accounts for.
    pub fn rounds(&self) -> u32 {
        self.rounds.count.saturating_sub(self.rounds.excused)
    }

    pub fn is_played(&self) -> bool {
        self.is_played
    }

    pub fn hand_to_player(&mut self) {
        (self.is_played, self.backlog) = (true, None);
    }

    pub fn take_from_player(&mut self) {
        self.is_played = false;
    }

    /// Brings it into the cache, but not its entries.
    pub fn prefetch(&self) {
        std::hint::black_box((self.entries.len(), self.rounds, self.dormancy));
        std::hint::black_box((self.rests.is_empty(), self.backlog.is_some()));
    }
}

impl Agenda {
    pub(super) fn capture_into(&self, saved: &mut save::Mind) {
        let Self {
            agent: _,
            entries: _,
            backlog,
            last_serial,
            rests,
            rebuffs,
            lines_left,
            dormancy: _,
            rounds,
            is_played,
        } = self;
        let rebuff =
            |&Rebuff { action, other, until, .. }: &Rebuff| (action, other, until).capture();
        saved.queue = self.all_entries().map(Capture::capture).collect();
        saved.queue.sort_by_key(|entry| entry.id.serial);
        saved.backlog = backlog.capture();
        rests.capture_into(saved);
        saved.rebuffs = rebuffs.iter().map(rebuff).collect();
        let letdown = |rebuff: &Rebuff| match rebuff.letdown {
            Letdown::Refused => save::Letdown::Refused,
            Letdown::Unanswered => save::Letdown::Unanswered,
            Letdown::Escaped => save::Letdown::Escaped,
        };
        saved.lines_left = lines_left.iter().map(Capture::capture).collect();
        saved.letdowns = rebuffs.iter().map(letdown).collect();
        saved.rounds = (rounds.at, self.rounds()).capture();
        (saved.last_serial, saved.is_played) = (*last_serial, *is_played);
    }

    pub(super) fn restore(
        saved: &save::Mind,
        agent: EntityId,
        by: &Translation,
        differences: &mut Differences,
    ) -> Self {
        // Entries are large, so the list gets no spare room.
        let mut entries = Vec::with_capacity(saved.queue.len());
        for entry in &saved.queue {
            let restored = Entry::restore(entry, agent, by, differences);
            if let (None, &save::Purpose::Goal(goal)) = (&restored, &entry.purpose) {
                let name = by.old.goals.get(goal as usize).map_or("", |goal| &goal.name);
                differences.lose(format!("a goal `{name}` no longer fits"));
            }
            entries.extend(restored);
        }
        entries.sort_by_key(|entry| entry.id.serial);
        let backlog = saved.backlog.as_ref().filter(|_| !saved.is_played);
        let backlog = backlog.map(|saved| Box::new(Backlog::restore(saved, &mut entries, by)));
        let (at, count) = saved.rounds;
        let rebuff = |(position, &(action, other, until)): (usize, &_)| {
            let letdown = match saved.letdowns.get(position) {
                Some(save::Letdown::Refused) => Letdown::Refused,
                Some(save::Letdown::Unanswered) => Letdown::Unanswered,
                Some(save::Letdown::Escaped) | None => Letdown::Escaped,
            };
            let (action, other) = (by.action(action)?, by.thing(other)?);
            Some(Rebuff { action, other, until: Time(until), letdown })
        };
        Self {
            agent,
            entries,
            backlog,
            last_serial: saved.last_serial,
            rests: Rests::restore(saved, by),
            lines_left: restore_all(&saved.lines_left, |&(thing, until)| {
                Some((by.thing(thing)?, Time(until)))
            }),
            rebuffs: saved.rebuffs.iter().enumerate().filter_map(rebuff).collect(),
            // It only spares work, and fills again as the run goes on.
            dormancy: Dormancy::default(),
            rounds: Rounds { at: Time(at), count, excused: 0 },
            is_played: saved.is_played,
        }
    }
}
