//! Captures and restores a mind. What no longer means anything is dropped, and
//! `snapshots::settling` closes the gaps.

mod entries;
mod plans;

use super::{Glimpse, Intention, Knowledge, Memory, Mind, Percept, Response};
use crate::base::Time;
use crate::save;
use crate::sim::snapshots::{Capture, Differences, Translation};
use crate::sim::thinking::Lulls;

/// Keeps the items that can be restored.
fn restore_all<Saved, T, C: FromIterator<T>>(
    saved: &[Saved],
    restore: impl FnMut(&Saved) -> Option<T>,
) -> C {
    saved.iter().filter_map(restore).collect()
}

impl Capture for Mind {
    type Saved = save::Mind;

    fn capture(&self) -> save::Mind {
        save::Mind {
            agent: self.agent.capture(),
            dice_key: self.key,
            wakes: self.wakes.capture(),
            thinks: self.thinks.capture(),
            has_news: self.has_news,
            queue: self.queue.capture(),
            resting: self.resting.capture(),
            inbox: self.inbox.capture(),
            reactions: self.reactions.iter().map(Capture::capture).collect(),
            memory: self.memory.capture(),
            rebuffs: self.rebuffs.capture(),
            owed: self.owed.capture(),
            deadlines: self.deadlines.capture(),
            preparations: self.preparations.capture(),
            arrivals: self.arrivals.capture(),
            lookout: self.lookout.capture(),
            company: self.company.capture(),
            rounds: self.burst.capture(),
            is_played: self.is_played,
            last_serial: self.last_serial,
        }
    }
}

impl Mind {
    pub fn restore(
        saved: &save::Mind,
        by: &Translation,
        differences: &mut Differences,
    ) -> Option<Self> {
        let agent = by.thing(saved.agent).filter(|&agent| by.model.is_agent(agent))?;
        // Entries are large, so the queue gets no spare room.
        let mut queue = Vec::with_capacity(saved.queue.len());
        for entry in &saved.queue {
            let restored = Intention::restore(entry, agent, by, differences);
            if let (None, &save::Purpose::Goal(goal)) = (&restored, &entry.purpose) {
                let name = by.old.goals.get(goal as usize).map_or("", |goal| &goal.name);
                differences.lose(format!("a goal `{name}` no longer fits"));
            }
            queue.extend(restored);
        }
        let debts = saved.owed.iter().zip(&saved.deadlines);
        let (owed, deadlines) = debts
            .filter_map(|((norm, args), &(deadline, cause))| {
                Some((by.norm_with_args(*norm, args)?, (Time(deadline), cause)))
            })
            .unzip();
        let (last_thought, rounds) = saved.rounds;
        Some(Mind {
            agent,
            key: saved.dice_key,
            wakes: Time(saved.wakes),
            thinks: Time(saved.thinks),
            has_news: saved.has_news,
            queue,
            resting: restore_all(&saved.resting, |&(goal, until)| {
                Some((by.goal(goal)?, Time(until)))
            }),
            inbox: restore_all(&saved.inbox, |(due, percept)| {
                Some((Time(*due), Percept::restore(percept, by)?))
            }),
            reactions: restore_all(&saved.reactions, |&(root, response)| {
                Some((root, Response::restore(response, by)?))
            }),
            memory: Memory::restore(&saved.memory, by, differences),
            rebuffs: restore_all(&saved.rebuffs, |&(action, thing, until)| {
                Some((by.action(action)?, by.thing(thing)?, Time(until)))
            }),
            owed,
            deadlines,
            preparations: restore_all(&saved.preparations, |(action, args, time)| {
                let (action, args) = by.action_with_args(*action, args)?;
                Some((action, args, Time(*time)))
            }),
            arrivals: restore_all(&saved.arrivals, |(walk, norm, args)| {
                let (norm, args) = by.norm_with_args(*norm, args)?;
                Some((*walk, norm, args))
            }),
            lookout: restore_all(&saved.lookout, |glimpse| Glimpse::restore(glimpse, by)),
            // These two only spare work, and fill again as the run goes on.
            signs: 0,
            lulls: Lulls::default(),
            company: by.things(&saved.company),
            burst: (Time(last_thought), rounds),
            is_played: saved.is_played,
            last_serial: saved.last_serial,
        })
    }
}

impl Capture for Percept {
    type Saved = save::Percept;

    fn capture(&self) -> save::Percept {
        match *self {
            Percept::Happening { id, action, is_start, ref args, place, is_seen, root } => {
                let (action, args, place) = (action.capture(), args.capture(), place.capture());
                save::Percept::Happening { id, action, is_start, args, place, is_seen, root }
            }
            Percept::Meeting(other) => save::Percept::Meeting(other.capture()),
            Percept::News(ref fact, known) => save::Percept::News(fact.capture(), known.capture()),
        }
    }
}

impl Percept {
    fn restore(saved: &save::Percept, by: &Translation) -> Option<Self> {
        Some(match *saved {
            save::Percept::Happening { id, action, is_start, ref args, place, is_seen, root } => {
                let (action, args) = by.action_with_args(action, args)?;
                let place = place.and_then(|place| by.thing(place));
                Percept::Happening { id, action, is_start, args, place, is_seen, root }
            }
            save::Percept::Meeting(other) => Percept::Meeting(by.thing(other)?),
            save::Percept::News(ref fact, known) => {
                let (fact, value) = by.fact_and_value(fact, known.value)?;
                Percept::News(fact, Knowledge::restore(known, value, by))
            }
        })
    }
}

impl Capture for Response {
    type Saved = save::Response;

    fn capture(&self) -> save::Response {
        match self {
            Response::Goal(goal) => save::Response::Goal(goal.capture()),
            Response::Action(action) => save::Response::Action(action.capture()),
        }
    }
}

impl Response {
    fn restore(saved: save::Response, by: &Translation) -> Option<Self> {
        match saved {
            save::Response::Goal(goal) => by.goal(goal).map(Response::Goal),
            save::Response::Action(action) => by.action(action).map(Response::Action),
        }
    }
}

impl Capture for Glimpse {
    type Saved = save::Observation;

    fn capture(&self) -> save::Observation {
        use save::Observation as Saved;
        match self {
            Glimpse::Fact(fact) => Saved::Fact(fact.capture()),
            Glimpse::Referrers(attribute, target, kinds) => {
                Saved::Referrers(attribute.capture(), target.capture(), kinds.capture())
            }
            Glimpse::Tuples(relation, about) => Saved::Tuples(relation.capture(), about.capture()),
            Glimpse::Venues(affordance) => Saved::Venues(affordance.capture()),
            Glimpse::Kinds(kinds) => Saved::Kinds(kinds.capture()),
            Glimpse::Sight(thing) => Saved::Sight(thing.capture()),
            Glimpse::Looking(kinds) => Saved::Looking(kinds.capture()),
        }
    }
}

impl Glimpse {
    fn restore(saved: &save::Observation, by: &Translation) -> Option<Self> {
        use save::Observation as Saved;
        Some(match *saved {
            Saved::Fact(ref fact) => Glimpse::Fact(by.fact(fact)?),
            Saved::Referrers(attribute, target, kinds) => {
                // The attribute may belong to only some of the kinds.
                let attribute = (kinds.first..kinds.end)
                    .find_map(|kind| by.attribute(by.kind(kind)?, attribute))?;
                Glimpse::Referrers(attribute, by.thing(target)?, by.kinds(kinds)?)
            }
            Saved::Tuples(relation, about) => {
                Glimpse::Tuples(by.relation(relation)?, by.optional_thing(about)?)
            }
            Saved::Venues(affordance) => Glimpse::Venues(by.affordance(affordance)?),
            Saved::Kinds(kinds) => Glimpse::Kinds(by.kinds(kinds)?),
            Saved::Sight(thing) => Glimpse::Sight(by.thing(thing)?),
            Saved::Looking(kinds) => Glimpse::Looking(by.kinds(kinds)?),
        })
    }
}
