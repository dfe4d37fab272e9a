//! Captures and restores the schedule.

use super::{Due, Schedule, Topic};
use crate::base::Time;
use crate::save;
use crate::sim::snapshots::{Capture, Translation};

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_unstable();
    items
}

impl Capture for Schedule {
    type Saved = save::Schedule;

    fn capture(&self) -> save::Schedule {
        let Schedule { wakes, agenda, watchers } = self;
        let watchers =
            watchers.iter().map(|(&topic, agents)| (topic, sorted(agents.iter().copied())));
        save::Schedule {
            wakes: sorted(wakes.all()).capture(),
            agenda: sorted(agenda.iter().map(|reversed| reversed.0)).capture(),
            watchers: sorted(watchers).capture(),
        }
    }
}

impl Schedule {
    pub fn restore(saved: &save::Schedule, by: &Translation) -> Self {
        let (mut schedule, now) = (Self::default(), by.now());
        for &(time, agent) in &saved.wakes {
            if let Some(agent) = by.thing(agent) {
                schedule.wakes.add(Time(time).max(now), agent);
            }
        }
        for &(time, due) in &saved.agenda {
            if let Some(due) = Due::restore(due, by) {
                schedule.put_on_agenda(Time(time).max(now), due);
            }
        }
        for (topic, watchers) in &saved.watchers {
            let Some(topic) = Topic::restore(*topic, by) else { continue };
            for &(agent, is_stuck) in watchers {
                if let Some(agent) = by.thing(agent) {
                    schedule.watch(topic, agent, is_stuck);
                }
            }
        }
        schedule
    }
}

impl Capture for Topic {
    type Saved = save::Topic;

    fn capture(&self) -> save::Topic {
        use save::Topic as Saved;
        match self {
            Topic::Attribute(thing, attribute) => {
                Saved::Attribute(thing.capture(), attribute.capture())
            }
            Topic::Referrers(attribute, target, kind) => {
                Saved::Referrers(attribute.capture(), target.capture(), kind.capture())
            }
            Topic::Relation(relation, about) => {
                Saved::Relation(relation.capture(), about.capture())
            }
            Topic::Affordance(affordance) => Saved::Affordance(affordance.capture()),
            Topic::Kind(kind) => Saved::Kind(kind.capture()),
            Topic::Claim(thing) => Saved::Claim(thing.capture()),
            Topic::Moves(thing) => Saved::Moves(thing.capture()),
            Topic::Passes(kind, cell) => Saved::Passes(kind.capture(), *cell),
        }
    }
}

impl Topic {
    pub fn restore(saved: save::Topic, by: &Translation) -> Option<Self> {
        use save::Topic as Saved;
        Some(match saved {
            Saved::Attribute(thing, attribute) => {
                let thing = by.thing(thing)?;
                Topic::Attribute(thing, by.attribute(thing.kind(), attribute)?)
            }
            Saved::Referrers(attribute, target, kind) => {
                let kind = by.kind(kind)?;
                Topic::Referrers(by.attribute(kind, attribute)?, by.thing(target)?, kind)
            }
            Saved::Relation(relation, about) => {
                Topic::Relation(by.relation(relation)?, by.optional_thing(about)?)
            }
            Saved::Affordance(affordance) => Topic::Affordance(by.affordance(affordance)?),
            Saved::Kind(kind) => Topic::Kind(by.kind(kind)?),
            Saved::Claim(thing) => Topic::Claim(by.thing(thing)?),
            Saved::Moves(thing) => Topic::Moves(by.thing(thing)?),
            Saved::Passes(kind, cell) => Topic::Passes(by.kind(kind)?, cell),
        })
    }
}

impl Capture for Due {
    type Saved = save::Due;

    fn capture(&self) -> save::Due {
        match *self {
            Due::Calendar(action, line) => save::Due::Calendar(action.capture(), line),
            Due::Mishap(action, thing) => save::Due::Mishap(action.capture(), thing.capture()),
            Due::Deadline(request) => save::Due::Deadline(request),
            Due::Close(start) => save::Due::Close(start),
            Due::Obligation(agent) => save::Due::Obligation(agent.capture()),
        }
    }
}

impl Due {
    fn restore(saved: save::Due, by: &Translation) -> Option<Self> {
        // An edited occasion or mishap is put on the agenda afresh.
        let unedited =
            |action| by.action(action).filter(|&action| !by.is_edited(&by.model[action].signature));
        Some(match saved {
            save::Due::Calendar(action, line) => {
                let action = unedited(action)?;
                let calendar = &by.model[action].occasion.as_ref()?.calendar;
                calendar.get(line).map(|_| Due::Calendar(action, line))?
            }
            save::Due::Mishap(action, thing) => {
                Due::Mishap(unedited(action)?, by.optional_thing(thing)?)
            }
            save::Due::Deadline(request) => Due::Deadline(request),
            save::Due::Close(start) => Due::Close(start),
            save::Due::Obligation(agent) => Due::Obligation(by.thing(agent)?),
        })
    }
}
