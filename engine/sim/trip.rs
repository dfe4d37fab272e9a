//! A walk, as an exact function of time.

use super::ground::{Ground, NodeId};
use crate::base::{Number, Point, Time};

/// A point on the ground's graph: `along` millimetres from one node towards another.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub from: NodeId,
    pub to: NodeId,
    pub along: i64,
}

impl Spot {
    pub fn at(node: NodeId) -> Self {
        Self { from: node, to: node, along: 0 }
    }

    pub fn point(self, ground: &Ground) -> Point {
        ground.node(self.from).point.towards(
            ground.node(self.to).point,
            self.along,
            ground.length(self.from, self.to),
        )
    }

    /// The nodes that a walk from here could begin with, and how far off each is.
    pub fn exits(self, ground: &Ground) -> Vec<(NodeId, i64)> {
        let onward = (self.to, ground.length(self.from, self.to) - self.along);
        std::iter::once((self.from, self.along)).chain((self.along > 0).then_some(onward)).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Trip {
    /// Each node, and the millimetres from the start to it. The start may lie past the first.
    stops: Vec<(NodeId, i64)>,
    departs: Time,
    /// In metres a second, which is also millimetres a millisecond.
    speed: Number,
}

impl Trip {
    pub fn new(
        ground: &Ground,
        start: Spot,
        route: &[NodeId],
        departs: Time,
        speed: Number,
    ) -> Self {
        let mut stops = Vec::with_capacity(route.len() + 1);
        if start.along > 0 {
            let goes_on = route[0] == start.to;
            let rest = ground.length(start.from, start.to) - start.along;
            stops.push(if goes_on { (start.from, -start.along) } else { (start.to, -rest) });
        }
        for &node in route {
            stops.push((
                node,
                stops.last().map_or(0, |&(last, distance)| distance + ground.length(last, node)),
            ));
        }
        Self { stops, departs, speed }
    }

    fn travelled(&self, now: Time) -> i64 {
        (now - self.departs).saturating_mul(self.speed.0) / Number::SCALE
    }

    fn reaches(&self, distance: i64) -> Time {
        self.departs
            + ((distance.max(0) as u128 * Number::SCALE as u128).div_ceil(self.speed.0 as u128)
                as i64)
    }

    fn passed(&self, now: Time) -> usize {
        let travelled = self.travelled(now);
        self.stops.partition_point(|stop| stop.1 <= travelled).max(1)
    }

    pub fn arrives(&self) -> Time {
        self.reaches(self.stops.last().map_or(0, |stop| stop.1))
    }

    pub fn spot(&self, now: Time) -> Spot {
        let passed = self.passed(now);
        let (from, distance) = self.stops[passed - 1];
        match self.stops.get(passed) {
            Some(&(to, _)) => Spot { from, to, along: self.travelled(now) - distance },
            None => Spot::at(from),
        }
    }

    /// When the walker next enters another place, or else arrives.
    pub fn next_threshold(&self, ground: &Ground, now: Time) -> Time {
        let passed = self.passed(now);
        let here = ground.node(self.stops[passed - 1].0).place;
        let next = self.stops[passed..].iter().find(|stop| ground.node(stop.0).place != here);
        next.map_or(self.arrives(), |stop| self.reaches(stop.1))
    }
}

/// Where someone is who does not simply stand in a place.
#[derive(Clone, Debug)]
pub enum Underway {
    Walking(Trip),
    Halted(Spot),
}

impl Underway {
    pub fn spot(&self, now: Time) -> Spot {
        match self {
            Underway::Walking(trip) => trip.spot(now),
            Underway::Halted(spot) => *spot,
        }
    }
}
