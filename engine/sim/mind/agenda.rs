//! All that an agent means to do, and what it has resolved to leave alone for now. The user docs
//! call its entries the agent's queue.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{Activity, Entry, EntryId, Purpose, Rests, Turn};
use crate::base::{MINUTE, Millis, Number, Time};
use crate::model::*;
use crate::save;
use crate::sim::saving::{Capture, Differences, Translation};
use crate::sim::scenario::Dormancy;

/// How long an agent does not try again what someone has refused, ignored or run from.
const REBUFF: Millis = 30 * MINUTE;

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
}

#[derive(Clone)]
pub struct Agenda {
    agent: EntityId,
    /// Oldest first.
    entries: Vec<Entry>,
    last_serial: u32,
    pub rests: Rests,
    rebuffs: Vec<Rebuff>,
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
            last_serial: 0,
            rests: Rests::default(),
            rebuffs: Vec::new(),
            dormancy: Dormancy::default(),
            rounds: Rounds { at: Time::NEVER, count: 0 },
            is_played: false,
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, id: EntryId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id.serial == id.serial)
    }

    pub fn entry_mut(&mut self, id: EntryId) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.id.serial == id.serial)
    }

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

    pub fn has_goal(&self, goal: GoalId) -> bool {
        self.entries.iter().any(|entry| entry.goal() == Some(goal))
    }

    pub fn intends(&self, goal: GoalId, args: &[Value]) -> bool {
        self.entries.iter().any(|entry| entry.goal() == Some(goal) && entry.args[..] == *args)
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
        let entry = self.add(Purpose::Goal(goal), args, now);
        (entry.is_asked, entry.cause, entry.root) = (true, cause, root);
        Some(entry.id)
    }

    pub(super) fn remove(&mut self, id: EntryId) -> Option<Entry> {
        Some(self.entries.remove(self.entries.iter().position(|entry| entry.id == id)?))
    }

    pub(super) fn shrink(&mut self) {
        self.entries.shrink_to(self.entries.len() + 1);
        self.rests.shrink();
        self.rebuffs.shrink_to_fit();
    }

    pub fn retry_stuck_goals(&mut self, time: Time) {
        self.entries.iter_mut().for_each(|entry| entry.reconsider(time));
    }

    /// Has every waiting entry weighed against the leader again.
    pub fn forget_rankings(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.outranked_by = None);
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
        let count = if self.rounds.at == now { self.rounds.count + 1 } else { 1 };
        self.rounds = Rounds { at: now, count };
    }

    /// How many rounds it has begun in the instant in which it last thought.
    pub fn rounds(&self) -> u32 {
        self.rounds.count
    }

    pub fn is_played(&self) -> bool {
        self.is_played
    }

    pub fn hand_to_player(&mut self) {
        self.is_played = true;
    }

    /// Brings it into the cache, but not its entries.
    pub fn prefetch(&self) {
        std::hint::black_box((self.entries.len(), self.rounds, self.dormancy));
        self.rests.prefetch();
    }
}

impl Agenda {
    pub(super) fn capture_into(&self, saved: &mut save::Mind) {
        let Self { agent: _, entries, last_serial, rests, rebuffs, dormancy: _, rounds, is_played } =
            self;
        let rebuff =
            |&Rebuff { action, other, until, .. }: &Rebuff| (action, other, until).capture();
        saved.queue = entries.capture();
        rests.capture_into(saved);
        saved.rebuffs = rebuffs.iter().map(rebuff).collect();
        let letdown = |rebuff: &Rebuff| match rebuff.letdown {
            Letdown::Refused => save::Letdown::Refused,
            Letdown::Unanswered => save::Letdown::Unanswered,
            Letdown::Escaped => save::Letdown::Escaped,
        };
        saved.letdowns = rebuffs.iter().map(letdown).collect();
        saved.rounds = (rounds.at, rounds.count).capture();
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
            last_serial: saved.last_serial,
            rests: Rests::restore(saved, by),
            rebuffs: saved.rebuffs.iter().enumerate().filter_map(rebuff).collect(),
            // It only spares work, and fills again as the run goes on.
            dormancy: Dormancy::default(),
            rounds: Rounds { at: Time(at), count },
            is_played: saved.is_played,
        }
    }
}
