//! The agent whose choices come from outside, and when it is next asked for one.

use std::collections::BTreeMap;

use crate::base::{MINUTE, Millis, SECOND, Time};
use crate::model::EntityId;
use crate::save;
use crate::sim::saving::{Capture, Translation};

/// The time between two of the player's deeds, in which others begin to react to the first.
const BEAT: Millis = 3 * SECOND;
/// A player who waits, and notices nothing, is asked again after this long.
const LONGEST_WAIT: Millis = 10 * MINUTE;
/// One who is busy is asked again after this long, so that there is a way out of any action.
const LONGEST_DEED: Millis = 60 * MINUTE;
/// The player hears someone out, and finishes a deed, unless that takes longer than this.
const LONGEST_SPEECH: Millis = 20 * SECOND;
const DEPARTURES_KEPT: usize = 32;

/// What has come of the player's chances to do what a norm forbids.
#[derive(Clone, Copy, Default)]
pub struct Chance {
    pub was_offered: bool,
    /// The player has done something else while it was on offer.
    pub was_passed_up: bool,
    /// The same action has been offered in a way that the norm allows.
    pub has_right_way: bool,
    pub was_taken: bool,
}

impl Chance {
    /// Where there is a right way to do a thing, only to do it that way keeps the norm.
    pub fn is_resisted(self) -> bool {
        self.was_passed_up && !self.has_right_way && !self.was_taken
    }
}

pub struct Player {
    agent: EntityId,
    /// When it is next asked, unless something brings that forward.
    due: Time,
    /// It is not asked in the middle of what someone is saying to it.
    listens_until: Time,
    /// It has chosen to see what happens next.
    is_waiting: bool,
    /// By the name of a norm that forbids something.
    chances: BTreeMap<String, Chance>,
    /// Those whose names it has learnt, where the scene has `strangers`.
    acquaintances: Vec<EntityId>,
    /// The latest walks that it has seen begin.
    departures: Vec<u64>,
}

impl Player {
    pub fn new(agent: EntityId, now: Time) -> Self {
        Self {
            agent,
            due: now + BEAT,
            listens_until: now,
            is_waiting: false,
            chances: BTreeMap::new(),
            acquaintances: vec![agent],
            departures: Vec::new(),
        }
    }

    pub fn agent(&self) -> EntityId {
        self.agent
    }

    /// When it is next asked to choose. That may have passed.
    pub fn next_prompt(&self) -> Time {
        self.due.max(self.listens_until)
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    pub fn note_choice(&mut self, is_waiting: bool, now: Time) {
        self.due = now + if is_waiting { LONGEST_WAIT } else { LONGEST_DEED };
        (self.listens_until, self.is_waiting) = (now, is_waiting);
    }

    pub fn prompt_soon(&mut self, now: Time) {
        self.due = self.due.min(now + BEAT);
    }

    /// It is its turn to speak.
    pub fn prompt_now(&mut self, now: Time) {
        (self.due, self.listens_until) = (now, now);
    }

    /// Someone has asked it for something.
    pub fn prompt_for_answer(&mut self, now: Time) {
        self.due = self.due.min(now + SECOND);
    }

    /// Whether it would wait for an action that ends at some time. If it is overdue already, it is
    /// not kept waiting by one speaker after another.
    pub fn would_listen_until(&self, ends: Time, now: Time) -> bool {
        self.due >= now && ends - now <= LONGEST_SPEECH
    }

    pub fn listen_until(&mut self, ends: Time) {
        self.listens_until = self.listens_until.max(ends + 1);
    }

    pub fn note_departure(&mut self, walk: u64) {
        self.departures.drain(..self.departures.len().saturating_sub(DEPARTURES_KEPT));
        self.departures.push(walk);
    }

    pub fn saw_departure(&self, walk: u64) -> bool {
        self.departures.contains(&walk)
    }

    /// It is in a conversation, and it is not its turn before some time.
    pub fn hold_until(&mut self, next: Time) {
        (self.due, self.listens_until) = (next + BEAT, next + 1);
    }

    /// If it cannot act at present: a time by which it will have had a turn.
    pub fn held_until(&self, now: Time) -> Option<Time> {
        (self.listens_until > now).then(|| self.listens_until + 2 * BEAT)
    }

    pub fn chance(&self, norm: &str) -> Chance {
        self.chances.get(norm).copied().unwrap_or_default()
    }

    pub fn chance_mut(&mut self, norm: &str) -> &mut Chance {
        self.chances.entry(norm.to_owned()).or_default()
    }

    fn norms_where(&self, test: impl Fn(&Chance) -> bool) -> Vec<String> {
        self.chances
            .iter()
            .filter(|(_, chance)| test(chance))
            .map(|(norm, _)| norm.clone())
            .collect()
    }

    pub fn acquaintances(&self) -> &[EntityId] {
        &self.acquaintances
    }

    pub fn learn_name(&mut self, agent: EntityId) {
        self.acquaintances.extend((!self.acquaintances.contains(&agent)).then_some(agent));
    }

    pub fn notes(&self) -> save::PlayerNotes {
        save::PlayerNotes {
            offered: self.norms_where(|chance| chance.was_offered),
            allowed: self.norms_where(|chance| chance.has_right_way),
            broken: self.norms_where(|chance| chance.was_taken),
            acquaintances: self.acquaintances.iter().map(Capture::capture).collect(),
        }
    }
}

impl Capture for Player {
    type Saved = save::Player;

    fn capture(&self) -> save::Player {
        save::Player {
            agent: self.agent.capture(),
            due: self.due.capture(),
            listens_until: self.listens_until.capture(),
            is_waiting: self.is_waiting,
            tempted: self.norms_where(|chance| chance.was_passed_up),
            departures: self.departures.clone(),
        }
    }
}

impl Player {
    pub fn restore(
        saved: &save::Player,
        notes: &save::PlayerNotes,
        by: &Translation,
    ) -> Option<Self> {
        let mut player = Player {
            agent: by.thing(saved.agent)?,
            due: Time(saved.due),
            listens_until: Time(saved.listens_until),
            is_waiting: saved.is_waiting,
            chances: BTreeMap::new(),
            acquaintances: by.things(&notes.acquaintances),
            departures: saved.departures.clone(),
        };
        player.learn_name(player.agent);
        saved.tempted.iter().for_each(|norm| player.chance_mut(norm).was_passed_up = true);
        notes.offered.iter().for_each(|norm| player.chance_mut(norm).was_offered = true);
        notes.allowed.iter().for_each(|norm| player.chance_mut(norm).has_right_way = true);
        notes.broken.iter().for_each(|norm| player.chance_mut(norm).was_taken = true);
        Some(player)
    }
}
