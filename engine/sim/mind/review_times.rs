//! Spares an agent with very many goals from asking after each of them at every thought. It changes
//! no result, so it is not saved.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::Time;
use crate::model::{AttributeId, GoalId};

/// When each goal could next arise. One that has been given no time could at any thought.
#[derive(Clone, Default)]
pub struct ReviewTimes {
    is_in_use: bool,
    due: BTreeSet<GoalId>,
    times: BTreeMap<GoalId, Time>,
    by_time: BTreeSet<(Time, GoalId)>,
    /// The agent's attributes, a change to which makes a goal due.
    by_attribute: BTreeMap<AttributeId, BTreeSet<GoalId>>,
}

impl ReviewTimes {
    /// Begins with all the goals due, unless it has begun already. Those whose time has come fall due.
    pub fn advance(&mut self, goals: impl Iterator<Item = GoalId>, now: Time) {
        if !std::mem::replace(&mut self.is_in_use, true) {
            self.due.extend(goals);
        }
        while let Some(&(_, goal)) = self.by_time.first().filter(|&&(time, _)| time <= now) {
            self.make_due(goal);
        }
    }

    /// `None` unless it is in use.
    pub fn due(&self) -> Option<&BTreeSet<GoalId>> {
        self.is_in_use.then_some(&self.due)
    }

    pub fn next_time(&self) -> Time {
        self.by_time.first().map_or(Time::NEVER, |&(time, _)| time)
    }

    /// The goal cannot arise before `time`, unless one of these attributes is set.
    pub fn postpone(&mut self, goal: GoalId, time: Time, attributes: &[AttributeId]) {
        self.make_due(goal);
        self.due.remove(&goal);
        self.times.insert(goal, time);
        self.by_time.insert((time, goal));
        for &attribute in attributes {
            self.by_attribute.entry(attribute).or_default().insert(goal);
        }
    }

    pub fn make_due(&mut self, goal: GoalId) {
        if let Some(time) = self.times.remove(&goal) {
            self.by_time.remove(&(time, goal));
            self.due.insert(goal);
        }
    }

    pub fn note_set(&mut self, attribute: AttributeId) {
        let goals = self.by_attribute.remove(&attribute).unwrap_or_default();
        goals.into_iter().for_each(|goal| self.make_due(goal));
    }
}
