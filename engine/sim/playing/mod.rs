//! One agent whose choices come from outside. It takes up no goal and keeps no custom by itself,
//! and to everyone else it is an agent like any other.

mod choosing;
mod conduct;
mod habits;
mod noticing;
mod options;
mod part;
mod prompting;

pub use habits::{Habit, Pilot};
pub use noticing::Notice;
pub use options::Choice;
pub use part::Part;

use super::mind::{Intention, Mind};
use super::{RecordKind, Town};
use crate::base::{Millis, SECOND, Time};
use crate::model::EntityId;
use crate::save;
use crate::sim::snapshots::{Capture, Translation};

/// The time between two of the player's deeds, in which others begin to react to the first.
const BEAT: Millis = 3 * SECOND;

#[derive(Clone)]
pub struct Player {
    pub agent: EntityId,
    /// When it is next asked, unless something brings that forward.
    due: Time,
    /// It is not asked in the middle of what someone is saying to it.
    listens_until: Time,
    /// It has chosen to see what happens next.
    is_waiting: bool,
    /// The names of the norms that it could have broken at its last choice, and did not.
    pub tempted: Vec<String>,
    /// The latest walks that it has seen begin.
    departures: Vec<u64>,
}

impl Capture for Player {
    type Saved = save::Player;

    fn capture(&self) -> save::Player {
        save::Player {
            agent: self.agent.capture(),
            due: self.due.capture(),
            listens_until: self.listens_until.capture(),
            is_waiting: self.is_waiting,
            tempted: self.tempted.clone(),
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
            tempted: saved.tempted.clone(),
            departures: saved.departures.clone(),
        })
    }
}

impl Town {
    /// The agent drops whatever it was doing.
    pub fn take_over(&mut self, agent: EntityId) -> Option<()> {
        let cause = self.record(RecordKind::Chose("play".into()), &[agent.into()], []);
        self.drop_entries(agent, cause, |_| true);
        let mind = self.mind_mut(agent)?;
        mind.is_played = true;
        mind.inbox.clear();
        let (due, listens_until) = (self.now + BEAT, self.now);
        let (tempted, departures) = (Vec::new(), Vec::new());
        self.player =
            Some(Player { agent, due, listens_until, is_waiting: false, tempted, departures });
        self.spread_news();
        Some(())
    }

    pub fn is_played(&self, agent: EntityId) -> bool {
        self.player.as_ref().is_some_and(|own| own.agent == agent)
    }

    fn players_mind(&self) -> Option<&Mind> {
        self.mind(self.player.as_ref()?.agent)
    }

    /// When the player is next asked to choose. That may have passed.
    pub fn players_turn(&self) -> Time {
        self.player.as_ref().map_or(Time::NEVER, |own| own.due.max(own.listens_until))
    }

    pub fn is_player_busy(&self) -> bool {
        let is_unanswered = |own: &Intention| own.duty().is_some_and(|duty| duty.value.is_none());
        self.players_mind().is_some_and(|own| !own.queue.iter().all(is_unanswered))
    }

    /// After each step: a player who has nothing left to do is asked again.
    pub(super) fn attend_to_player(&mut self) {
        if self.player.as_ref().is_some_and(|own| !own.is_waiting) && !self.is_player_busy() {
            self.player.iter_mut().for_each(|own| own.due = own.due.min(self.now + BEAT));
        }
    }
}
