//! Captures and restores the schedule.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Schedule, Timer};
use crate::base::Time;
use crate::save;
use crate::sim::mind::{RequestId, Urgency};
use crate::sim::parts::Minds;
use crate::sim::saving::{Capture, Translation};
use crate::sim::scenario::{Cue, Scenario};
use crate::sim::world::{Topic, World};

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}

/// The format keeps these in three places.
pub struct SavedSchedule {
    pub schedule: save::Schedule,
    pub unaware: Vec<save::ThingId>,
    /// How many lines of the timeline have been taken in this very millisecond.
    pub cues_taken: usize,
}

impl Schedule {
    pub fn capture(&self, timeline: &[Arc<Cue>], world: &World, now: Time) -> SavedSchedule {
        // It is nobody's turn between two steps.
        let Schedule { lots: _, wakes, timers, watches, unaware, in_turn: _, cues_taken } = self;
        let watches = watches.standing(world, now);
        let watchers = watches.chunk_by(|one, other| one.0 == other.0).map(|of_topic| {
            let agents = of_topic.iter().map(|&(_, agent, urgency, _)| {
                (agent.capture(), urgency == Urgency::RetryStuckGoals)
            });
            (of_topic[0].0.capture(), agents.collect())
        });
        SavedSchedule {
            schedule: save::Schedule {
                wakes: sorted(wakes.all().map(|(time, _, agent)| (time, agent))).capture(),
                agenda: sorted(timers.iter().map(|&Reverse((time, _, timer))| (time, timer)))
                    .capture(),
                watchers: watchers.collect(),
                watch_ends: watches.iter().map(|&(.., end)| end).collect(),
            },
            unaware: unaware.iter().map(Capture::capture).collect(),
            cues_taken: timeline[..*cues_taken].iter().filter(|cue| cue.time == now).count(),
        }
    }

    pub fn restore(
        saved: &save::Snapshot,
        fresh: &Scenario,
        minds: &Minds,
        by: &Translation,
    ) -> Self {
        let (now, timeline) = (by.now(), &fresh.cues);
        let [past, due] = [now, now + 1].map(|end| timeline.partition_point(|cue| cue.time < end));
        let mut schedule = Schedule {
            unaware: by.things(&saved.unaware),
            cues_taken: due.min(past.saturating_add(saved.cues_taken)),
            ..Schedule::new(fresh.world.lots.clone())
        };
        for &(time, agent) in &saved.schedule.wakes {
            if let Some(agent) = by.thing(agent) {
                let key = minds
                    .get(agent)
                    .map_or_else(|| fresh.roster.key(by.model, agent), |mind| mind.key);
                schedule.add_wake(Time(time).max(now), agent, key);
            }
        }
        for &(time, timer) in &saved.schedule.agenda {
            if let Some(timer) = Timer::restore(timer, by) {
                schedule.set_timer(Time(time).max(now), timer);
            }
        }
        let mut ends = saved.schedule.watch_ends.iter();
        for (topic, watchers) in &saved.schedule.watchers {
            let topic = Topic::restore(*topic, by);
            for &(agent, is_stuck) in watchers {
                let urgency = if is_stuck { Urgency::RetryStuckGoals } else { Urgency::Rethink };
                match (topic.zip(by.thing(agent)), ends.next()) {
                    (Some((topic, agent)), Some(&end)) => {
                        schedule.watches.add_until(topic, agent, urgency, end);
                    }
                    (Some((topic, agent)), None) => schedule.watch(topic, agent, urgency, now),
                    (None, _) => {}
                }
            }
        }
        schedule
    }
}

impl Capture for Timer {
    type Saved = save::Due;

    fn capture(&self) -> save::Due {
        match *self {
            Timer::Calendar(action, line) => save::Due::Calendar(action.capture(), line),
            Timer::Mishap(action, thing) => save::Due::Mishap(action.capture(), thing.capture()),
            Timer::Deadline(request) => save::Due::Deadline(request.0),
            Timer::Close(start) => save::Due::Close(start),
            Timer::Obligation(agent) => save::Due::Obligation(agent.capture()),
        }
    }
}

impl Timer {
    fn restore(saved: save::Due, by: &Translation) -> Option<Self> {
        // An edited occasion or mishap has its timers set afresh.
        let unedited =
            |action| by.action(action).filter(|&action| !by.is_edited(&by.model[action].signature));
        Some(match saved {
            save::Due::Calendar(action, line) => {
                let action = unedited(action)?;
                let calendar = &by.model[action].occasion.as_ref()?.calendar;
                calendar.get(line).map(|_| Timer::Calendar(action, line))?
            }
            save::Due::Mishap(action, thing) => {
                Timer::Mishap(unedited(action)?, by.optional_thing(thing)?)
            }
            save::Due::Deadline(request) => Timer::Deadline(RequestId(request)),
            save::Due::Close(start) => Timer::Close(start),
            save::Due::Obligation(agent) => Timer::Obligation(by.thing(agent)?),
        })
    }
}
