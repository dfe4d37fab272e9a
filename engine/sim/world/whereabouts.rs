//! A log of where every agent has been, and as what, for a report that counts each minute.
//!
//! An agent's stays are worked out ahead, as they would be if only time passed. A change that bears
//! on them cuts them short, and they are worked out again from there.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::membership::{Membership, Whom};
use super::{Topic, World};
use crate::base::{Millis, Point, SECOND, Time};
use crate::logic::{Bindings, Evaluator, Facts, GO_ON};
use crate::model::{EntityId, Reading, Value};
use crate::sim::space::Role;

/// A walk is cut into pieces no longer than this, each on the ground under its middle.
const PIECE_OF_A_WALK: Millis = 5 * SECOND;

/// A stretch of time that an agent spends at one point.
#[derive(Clone)]
pub struct Stay {
    pub from: Time,
    pub to: Time,
    pub point: Point,
    /// The building or the open place that it is in, unless that is the street.
    pub building: Option<EntityId>,
    pub is_home: bool,
    /// How each layer that has a value there seems to it.
    pub readings: smallvec::SmallVec<[Reading; 8]>,
    /// Positions among the model's groups.
    pub groups: Arc<[usize]>,
}

pub type Stays = BTreeMap<EntityId, Vec<Stay>>;

#[derive(Clone)]
pub(super) struct Log {
    membership: Membership,
    /// How far ahead stays are worked out.
    until: Time,
    stays: Stays,
    /// What has changed its holder or its way in this step.
    moved: Vec<EntityId>,
    changes: Vec<Topic>,
}

fn cut_short(stays: &mut Vec<Stay>, now: Time) {
    stays.truncate(stays.partition_point(|stay| stay.from < now));
    stays.last_mut().into_iter().for_each(|last| last.to = last.to.min(now));
}

impl World {
    /// Gives the log so far, and starts a new one, which must be taken by `until`.
    pub fn take_stays(&mut self, now: Time, until: Time) -> Stays {
        let mut taken = self.whereabouts.take().map(|log| log.stays).unwrap_or_default();
        taken.values_mut().for_each(|stays| cut_short(stays, now));
        let (membership, stays) = (Membership::new(self), Stays::new());
        let mut log = Log { membership, until, stays, moved: Vec::new(), changes: Vec::new() };
        self.entities(self.model.core.agent).for_each(|agent| self.foresee(&mut log, agent, now));
        self.whereabouts = Some(Box::new(log));
        taken
    }

    #[inline]
    pub(super) fn note_move(&mut self, thing: EntityId) {
        if let Some(log) = &mut self.whereabouts {
            log.moved.push(thing);
        }
    }

    #[inline]
    pub(super) fn note_change(&mut self, topic: Topic) {
        if let Some(log) = &mut self.whereabouts {
            log.changes.push(topic);
        }
    }

    /// Call it after each step.
    #[inline]
    pub fn log_stays(&mut self, now: Time) {
        if let Some(mut log) = self.whereabouts.take() {
            for agent in self.touched(&mut log) {
                self.foresee(&mut log, agent, now);
            }
            self.whereabouts = Some(log);
        }
    }

    /// The agents whose stays may have changed in a step.
    fn touched(&self, log: &mut Log) -> Vec<EntityId> {
        let (model, core) = (&*self.model, self.model.core);
        let mut is_everyone = log.membership.is_shaken(self, !log.moved.is_empty());
        let mut touched = Vec::new();
        while let Some(thing) = log.moved.pop() {
            touched.push(thing);
            let _ = self.each_referrer(core.holder, thing, model.family(core.thing), &mut |held| {
                log.moved.push(held);
                GO_ON
            });
        }
        for topic in log.changes.drain(..) {
            match log.membership.touched_by(self, topic) {
                Whom::Nobody => {}
                Whom::Subject => touched.extend(topic.subject()),
                Whom::Everyone => is_everyone = true,
            }
        }
        touched.retain(|&thing| model.is_agent(thing));
        touched.extend(is_everyone.then(|| self.entities(core.agent)).into_iter().flatten());
        touched.sort_unstable();
        touched.dedup();
        touched
    }

    fn foresee(&self, log: &mut Log, agent: EntityId, now: Time) {
        let stays = log.stays.entry(agent).or_default();
        cut_short(stays, now);
        let truth = self.evaluator_of_all_layers(now);
        let Some(place) = truth.place_of(agent) else { return };
        let building = truth.outwards(place).find(|&place| {
            let site = self.ground.site(place);
            site.is_some_and(|site| site.role == Role::Building && site.area.is_some())
        });
        let home = truth.attribute(agent, self.model.core.home).entity();
        let is_home = truth.outwards(place).any(|around| Some(around) == home);
        let underway = self.underway(self.carrier(agent));
        let arrival = underway.and_then(|way| way.motion()).map_or(now, |(until, _)| until);
        let (mut from, mut groups) = (now, truth.groups_of(agent));
        while from < log.until {
            let truth = Evaluator { now: from, ..truth };
            let mut to = if from < arrival { from + PIECE_OF_A_WALK } else { Time::NEVER };
            for group in self.model.groups.iter().filter(|group| group.members.timed) {
                let bindings = &mut Bindings::from_slice(&[agent.into()]);
                to = to.min(truth.next_change(&group.members, bindings));
            }
            to = to.clamp(from + 1, log.until);
            if from > now && log.membership.goes_by_time {
                groups = truth.groups_of(agent);
            }
            let midway = underway.map(|way| way.point(&self.ground, from + (to - from) / 2));
            let point = midway.or_else(|| truth.position(place)).unwrap_or_default();
            let (readings, groups) =
                (readings(truth, agent, place, point).collect(), groups.clone());
            stays.push(Stay { from, to, point, building, is_home, readings, groups });
            from = to;
        }
    }
}

/// The street is read at the point where the agent stands on it.
fn readings(
    truth: Evaluator<'_>,
    agent: EntityId,
    place: EntityId,
    point: Point,
) -> impl Iterator<Item = Reading> {
    let is_street = place == truth.model.core.outdoors();
    truth.model.layers.iter().filter_map(move |layer| {
        let value = match is_street {
            true => truth.facts.painted(layer.attribute, point),
            false => truth.annotation(place, layer.attribute),
        };
        (value != Value::NOTHING).then(|| truth.reading(agent, layer, value))
    })
}
