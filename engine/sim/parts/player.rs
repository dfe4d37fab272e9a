//! The agent whose choices come from outside, and when it is next asked for one.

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

pub struct Player {
    agent: EntityId,
    /// When it is next asked, unless something brings that forward.
    due: Time,
    /// It is not asked in the middle of what someone is saying to it.
    listens_until: Time,
    /// It has chosen to see what happens next.
    is_waiting: bool,
    /// The names of the norms that it could have broken at its last choice, and did not.
    resisted: Vec<String>,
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
            resisted: Vec::new(),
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

    pub fn resisted(&self) -> &[String] {
        &self.resisted
    }

    /// Gives the norms that it resisted at the choice before.
    pub fn replace_resisted(&mut self, norms: Vec<String>) -> Vec<String> {
        std::mem::replace(&mut self.resisted, norms)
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
            tempted: self.resisted.clone(),
            departures: self.departures.clone(),
        }
    }
}

impl Player {
    pub fn restore(saved: &save::Player, by: &Translation) -> Option<Self> {
        Some(Player {
            agent: by.thing(saved.agent)?,
            due: Time(saved.due),
            listens_until: Time(saved.listens_until),
            is_waiting: saved.is_waiting,
            resisted: saved.tempted.clone(),
            departures: saved.departures.clone(),
        })
    }
}
