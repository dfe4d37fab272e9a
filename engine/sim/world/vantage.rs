//! All that decides whom an agent sees, and who sees it, until it next changes place or route. It
//! gives what an [`Eye`](super::Eye) would, for any time to come, and outlasts the change.

use std::sync::Arc;

use smallvec::SmallVec;

use super::World;
use crate::base::{Rect, Time};
use crate::logic::REACH;
use crate::model::EntityId;
use crate::sim::space::{Course, Ground, Sightline};

pub struct Vantage {
    pub agent: EntityId,
    place: EntityId,
    /// What it is pocketed in, if it is.
    hidden_in: Option<EntityId>,
    /// `None` under a roof.
    course: Option<Course>,
    /// When it walks into another place.
    leaves: Time,
    /// Where it sees everyone, however far off: itself, what it is in, and what its windows show.
    looks_into: SmallVec<[EntityId; 4]>,
    /// How far it sees in the open.
    range: Option<i64>,
    /// Whom a host has said that it sees, in order of id.
    listed: Option<Arc<[EntityId]>>,
    is_dulled: bool,
}

/// How one agent's sight of another stands.
pub enum Visibility<'a> {
    Fixed(bool),
    WhileOpen(Sightline<'a>),
}

impl Visibility<'_> {
    pub fn is_seen(&self, now: Time) -> bool {
        match self {
            Visibility::Fixed(is_seen) => *is_seen,
            Visibility::WhileOpen(line) => line.is_open(now),
        }
    }
}

impl World {
    /// `None` for an agent that is gone, or is nowhere.
    pub fn vantage(&self, agent: EntityId, now: Time) -> Option<Vantage> {
        let (model, ground, truth) = (&self.model, &*self.ground, self.evaluator(now));
        let (place, carrier, eye) =
            (truth.place_of(agent)?, self.carrier(agent), self.eye(agent, now));
        let is_secret = |thing: &EntityId| model[thing.kind()].secrets.contains(&model.core.holder);
        let pocketed = truth.outwards(agent).take_while(|&held| held != carrier).find(is_secret);
        let course = || match self.underway(carrier) {
            Some(underway) => Some(Course::of(ground, underway)),
            None => truth.position(place).map(Course::Still),
        };
        let leaves = self.trip(carrier).and_then(|trip| {
            let time = trip.next_threshold(ground, place, now);
            (time > now && ground.node(trip.spot(time).from).place != place).then_some(time)
        });
        let itself = (!eye.is_shut()).then_some(&agent);
        let looks_into = itself.into_iter().chain(eye.around()).chain(eye.through_windows());
        Some(Vantage {
            agent,
            listed: self.listed_sight(agent).cloned(),
            is_dulled: eye.is_dulled(),
            place,
            hidden_in: pocketed.and_then(|pocketed| self.holder(pocketed)),
            course: ground.is_open(place).then(course).flatten(),
            leaves: leaves.unwrap_or(Time::NEVER),
            looks_into: looks_into.copied().collect(),
            range: eye.field().map(|(_, range)| range),
        })
    }
}

impl Vantage {
    /// Whoever looks into this sees the agent.
    pub fn shown_by(&self) -> EntityId {
        self.hidden_in.unwrap_or(self.place)
    }

    pub fn looks_into(&self) -> &[EntityId] {
        &self.looks_into
    }

    pub fn listed(&self) -> &[EntityId] {
        self.listed.as_deref().unwrap_or_default()
    }

    pub fn range(&self) -> Option<i64> {
        self.range
    }

    /// It holds no later than this.
    pub fn leaves(&self) -> Time {
        self.leaves
    }

    /// Where in the open it is and will be, with a margin.
    pub fn areas(&self, ground: &Ground, now: Time, margin: i64) -> SmallVec<[Rect; 4]> {
        let boxes = self.course.iter().flat_map(|course| course.boxes(ground, now, self.leaves));
        // A corner is passed between two milliseconds.
        boxes.map(|area| area.grown(margin.saturating_add(REACH))).collect()
    }

    pub fn visibility_of<'a>(&'a self, other: &'a Vantage, ground: &'a Ground) -> Visibility<'a> {
        let is_listed = self.listed.as_ref().map(|seen| seen.binary_search(&other.agent).is_ok());
        match (self.range, &self.course, &other.course) {
            _ if is_listed == Some(false) => Visibility::Fixed(false),
            _ if is_listed == Some(true) && !self.is_dulled => Visibility::Fixed(true),
            _ if self.looks_into.contains(&other.shown_by()) => Visibility::Fixed(true),
            (Some(range), Some(from), Some(to)) if other.hidden_in.is_none() => {
                Visibility::WhileOpen(Sightline {
                    ground,
                    ends: [from, to],
                    range,
                    minds_walls: true,
                })
            }
            _ => Visibility::Fixed(false),
        }
    }

    /// The line that is open while two agents in the open are within reach of each other.
    pub fn reach_to<'a>(&'a self, other: &'a Vantage, ground: &'a Ground) -> Option<Sightline<'a>> {
        let ends = [self.course.as_ref()?, other.course.as_ref()?];
        self.range.map(|_| Sightline { ground, ends, range: REACH, minds_walls: false })
    }
}
