//! What an agent keeps of lies and schemes: who has lied to it, and what it has tried in vain.

use crate::base::{DAY, HOUR, Millis, Time};
use crate::logic::Lie;
use crate::model::*;
use crate::planner::Motive;

/// For how long a lie may still come out, and a liar is disbelieved once it has.
const LIE_LASTS: Millis = 7 * DAY;
const MOST_DECEPTIONS: usize = 32;
/// For so long after waiting for someone's goal, an agent does not count on it again.
const ONCE_BITTEN: Millis = 3 * HOUR;
const MOST_WAITS: usize = 2;
/// The pause for each node of a search that found no scheme. It doubles with each such search in a row.
const PAUSE_PER_NODE: Millis = 100;
const MOST_DOUBLINGS: u8 = 5;

/// A lie that an agent has been told and has yet to see through. It does not know that it has this.
#[derive(Clone)]
pub struct Deception {
    pub liar: EntityId,
    pub lie: Lie,
    pub time: Time,
    pub happening: u64,
    /// Each norm that it broke, with the happening of that breach.
    pub breaches: Vec<(NormId, u64)>,
}

#[derive(Clone, Copy)]
pub struct SchemingPause {
    pub goal: GoalId,
    pub until: Time,
    pub searches: u8,
}

#[derive(Clone, Default)]
pub struct Intrigue {
    pub(super) deceptions: Vec<Deception>,
    /// Each of these two is kept until its time.
    pub(super) liars: Vec<(EntityId, Time)>,
    pub(super) waited_for: Vec<(Motive, Time)>,
    pub(super) pauses: Vec<SchemingPause>,
}

impl Intrigue {
    pub fn deceptions(&self) -> &[Deception] {
        &self.deceptions
    }

    pub fn add_deception(&mut self, new: Deception) {
        self.deceptions.retain(|old| (old.liar, &old.lie) != (new.liar, &new.lie));
        self.deceptions.push(new);
        self.deceptions.drain(..self.deceptions.len().saturating_sub(MOST_DECEPTIONS));
    }

    /// Takes out those that have been settled one way or the other, and drops those that are too old.
    pub fn take_deceptions(&mut self, settled: &[u64], now: Time) -> Vec<Deception> {
        self.deceptions.retain(|deception| now < deception.time + LIE_LASTS);
        self.deceptions.extract_if(.., |deception| settled.contains(&deception.happening)).collect()
    }

    pub fn note_liar(&mut self, liar: EntityId, now: Time) {
        self.liars.retain(|&(other, until)| other != liar && now < until);
        self.liars.push((liar, now + LIE_LASTS));
    }

    pub fn has_caught(&self, teller: EntityId, now: Time) -> bool {
        self.liars.iter().any(|&(liar, until)| liar == teller && now < until)
    }

    /// A wait that the agent has only assumed to be over may be made once more.
    pub fn note_waiting_for(&mut self, motive: Motive, is_assumed_over: bool, now: Time) {
        self.waited_for.retain(|(_, until)| now < *until);
        let waits = if is_assumed_over { 1 } else { MOST_WAITS };
        self.waited_for.extend(std::iter::repeat_n((motive, now + ONCE_BITTEN), waits));
    }

    pub fn has_waited_for(&self, motive: &Motive, now: Time) -> bool {
        let waits = self.waited_for.iter().filter(|(other, until)| other == motive && now < *until);
        waits.count() >= MOST_WAITS
    }

    /// Until when it looks for no scheme for a goal.
    pub fn pause(&self, goal: GoalId, now: Time) -> Option<Time> {
        self.pauses.iter().find(|pause| pause.goal == goal && now < pause.until).map(|it| it.until)
    }

    pub fn note_no_scheme(&mut self, goal: GoalId, nodes: usize, now: Time) {
        let earlier = self.pauses.extract_if(.., |pause| pause.goal == goal).last();
        let searches = earlier.map_or(0, |pause| pause.searches).min(MOST_DOUBLINGS);
        let until = now + ((nodes as Millis * PAUSE_PER_NODE) << searches);
        self.pauses.push(SchemingPause { goal, until, searches: searches + 1 });
    }

    pub fn end_pause(&mut self, goal: GoalId) {
        self.pauses.retain(|pause| pause.goal != goal);
    }
}
