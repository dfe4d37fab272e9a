//! Walks and flights, as exact functions of time.

use smallvec::SmallVec;

use super::{Cell, Ground, NodeId, cells_in};
use crate::base::{Number, Point, Rect, Time};
use crate::model::EntityId;

/// A point on the ground's graph: `along` millimetres from one node towards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub fn exits(self, ground: &Ground) -> impl Iterator<Item = (NodeId, i64)> {
        let onward = (self.to, ground.length(self.from, self.to) - self.along);
        std::iter::once((self.from, self.along)).chain((self.along > 0).then_some(onward))
    }

    /// How far this is from one end of its edge, and the other end.
    fn seen_from(self, node: NodeId, ground: &Ground) -> (i64, NodeId) {
        if node == self.from {
            (self.along, self.to)
        } else {
            (ground.length(self.from, self.to) - self.along, self.from)
        }
    }

    fn shares_edge(self, other: Spot) -> bool {
        self.along > 0
            && other.along > 0
            && [(other.from, other.to), (other.to, other.from)].contains(&(self.from, self.to))
    }
}

#[derive(Clone, Debug)]
pub struct Trip {
    /// Each node, and the millimetres from the start to it. The start may lie past the first,
    /// and the end short of the last.
    pub stops: Vec<(NodeId, i64)>,
    pub length: i64,
    pub departs: Time,
    /// In metres a second, which is also millimetres a millisecond.
    pub speed: Number,
}

impl Trip {
    pub fn new(
        ground: &Ground,
        [start, end]: [Spot; 2],
        route: &[NodeId],
        departs: Time,
        speed: Number,
    ) -> Self {
        if start.shares_edge(end) {
            let behind = if end.seen_from(start.from, ground).0 >= start.along {
                start.from
            } else {
                start.to
            };
            let ((passed, ahead), goal) =
                (start.seen_from(behind, ground), end.seen_from(behind, ground).0);
            let stops = vec![(behind, -passed), (ahead, ground.length(behind, ahead) - passed)];
            return Self { stops, length: goal - passed, departs, speed };
        }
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
        let (last, mut length) = stops[stops.len() - 1];
        if end.along > 0 {
            let (further, beyond) = end.seen_from(last, ground);
            stops.push((beyond, length + ground.length(last, beyond)));
            length += further;
        }
        Self { stops, length, departs, speed }
    }

    fn travelled(&self, now: Time) -> i64 {
        ((now - self.departs).saturating_mul(self.speed.0) / Number::SCALE).min(self.length)
    }

    fn reaches(&self, distance: i64) -> Time {
        let scaled = (distance.max(0) as u64).saturating_mul(Number::SCALE as u64);
        self.departs + scaled.div_ceil(self.speed.0 as u64).min(i64::MAX as u64) as i64
    }

    fn passed(&self, now: Time) -> usize {
        let travelled = self.travelled(now);
        self.stops.partition_point(|stop| stop.1 <= travelled).max(1)
    }

    pub fn arrives(&self) -> Time {
        self.reaches(self.length)
    }

    /// When it sets off, passes each node and arrives. Between two of those it goes straight.
    pub fn turns(&self) -> impl Iterator<Item = Time> {
        self.stops.iter().map(|stop| self.reaches(stop.1.min(self.length)))
    }

    pub fn spot(&self, now: Time) -> Spot {
        let passed = self.passed(now);
        let (from, distance) = self.stops[passed - 1];
        match self.stops.get(passed) {
            Some(&(to, _)) => Spot { from, to, along: self.travelled(now) - distance },
            None => Spot::at(from),
        }
    }

    /// The node that the walker is seen to be making for.
    pub fn next_node(&self, now: Time) -> NodeId {
        self.stops[self.passed(now).min(self.stops.len() - 1)].0
    }

    /// The rest of the trip, at another speed.
    pub fn at_speed(&self, speed: Number, now: Time) -> Self {
        Self { departs: now, speed, ..self.after(self.passed(now) - 1, self.travelled(now)) }
    }

    fn after(&self, stop: usize, travelled: i64) -> Self {
        let stops = self.stops[stop..].iter().map(|&(node, distance)| (node, distance - travelled));
        Self { stops: stops.collect(), length: self.length - travelled, ..*self }
    }

    /// The same, from the last of its first nodes that are in a place.
    pub fn leaving(self, ground: &Ground, place: EntityId) -> Self {
        let is_within = |&&(node, distance): &&(NodeId, i64)| {
            ground.node(node).place == place && (0..=self.length).contains(&distance)
        };
        match self.stops.iter().take_while(is_within).count().checked_sub(1) {
            Some(last) => self.after(last, self.stops[last].1),
            None => self,
        }
    }

    /// Where it begins, turns and ends.
    pub fn corners(&self, ground: &Ground) -> impl Iterator<Item = Point> {
        let on_the_way = self.stops.iter().filter(|stop| (1..self.length).contains(&stop.1));
        let [start, end] = [self.departs, self.arrives()].map(|time| self.spot(time).point(ground));
        [start].into_iter().chain(on_the_way.map(|stop| ground.node(stop.0).point)).chain([end])
    }

    /// The place of the last node that has been reached. The one behind the start never was.
    pub fn place_reached(&self, ground: &Ground, now: Time) -> Option<EntityId> {
        let (node, distance) = self.stops[self.passed(now) - 1];
        (distance >= 0).then(|| ground.node(node).place)
    }

    /// The spot just short of the node at which the walker has last entered a place, and that node.
    pub fn last_threshold(&self, ground: &Ground, now: Time) -> Option<(Spot, NodeId)> {
        let place = |(node, _): (NodeId, i64)| ground.node(node).place;
        let mut edges = self.stops[..self.passed(now)].windows(2);
        let edge = edges.rfind(|edge| place(edge[0]) != place(edge[1]))?;
        let ((from, start), (to, end)) = (edge[0], edge[1]);
        Some((Spot { from, to, along: end - start - 1 }, to))
    }

    pub fn first_stop_beyond(&self, ground: &Ground, place: EntityId) -> Option<NodeId> {
        let ahead = self.stops.iter().filter(|&&(_, distance)| distance >= 0);
        ahead.map(|&(node, _)| node).find(|&node| ground.node(node).place != place)
    }

    /// When a walker who is in the place `here` next enters another, or else arrives.
    pub fn next_threshold(&self, ground: &Ground, here: EntityId, now: Time) -> Time {
        let passed = self.passed(now);
        let next = self.stops[passed..].iter().find(|stop| ground.node(stop.0).place != here);
        next.map_or(self.arrives(), |stop| self.reaches(stop.1.min(self.length)))
    }
}

/// A straight line, at a steady speed.
#[derive(Clone, Copy, Debug)]
pub struct Flight {
    pub from: Point,
    pub to: Point,
    pub departs: Time,
    pub lands: Time,
}

impl Flight {
    pub fn point(self, now: Time) -> Point {
        self.from.towards(self.to, now.min(self.lands) - self.departs, self.lands - self.departs)
    }
}

/// The position of a thing that is not at rest in a place. Everything on the street has one.
#[derive(Clone, Debug)]
pub enum Underway {
    Walking(Trip),
    Halted(Spot),
    Flying(Flight),
    /// Off the routes, where a host has put it or left it.
    Standing(Point),
    /// On foot and within one place, from such a point or to one.
    Striding(Flight),
}

impl Underway {
    pub fn spot(&self, ground: &Ground, now: Time) -> Option<Spot> {
        match self {
            Underway::Walking(trip) => Some(trip.spot(now)),
            Underway::Halted(spot) => Some(*spot),
            Underway::Flying(_) | Underway::Standing(_) | Underway::Striding(_) => {
                ground.snap(self.point(ground, now))
            }
        }
    }

    pub fn point(&self, ground: &Ground, now: Time) -> Point {
        match self {
            Underway::Walking(trip) => trip.spot(now).point(ground),
            Underway::Halted(spot) => spot.point(ground),
            Underway::Flying(line) | Underway::Striding(line) => line.point(now),
            Underway::Standing(point) => *point,
        }
    }

    /// Until when it moves, and at how many millimetres a second.
    pub fn motion(&self) -> Option<(Time, i64)> {
        match self {
            Underway::Walking(trip) => Some((trip.arrives(), trip.speed.thousandths() + 1)),
            Underway::Halted(_) | Underway::Standing(_) => None,
            Underway::Flying(flight) | Underway::Striding(flight) => Some((
                flight.lands,
                flight.from.distance(flight.to) * 1000 / (flight.lands - flight.departs).max(1) + 1,
            )),
        }
    }

    pub fn cells(&self, ground: &Ground) -> SmallVec<[Cell; 4]> {
        let points: SmallVec<[Point; 16]> = match self {
            Underway::Walking(trip) => {
                trip.stops.iter().map(|stop| ground.node(stop.0).point).collect()
            }
            Underway::Halted(spot) => SmallVec::from_slice(&[spot.point(ground)]),
            Underway::Standing(point) => SmallVec::from_slice(&[*point]),
            Underway::Flying(line) | Underway::Striding(line) => {
                SmallVec::from_slice(&[line.from, line.to])
            }
        };
        let legs = points.iter().zip(points.iter().skip(1).chain(points.last()));
        let mut cells: SmallVec<[Cell; 4]> =
            legs.flat_map(|(&a, &b)| cells_in(Rect::spanning(a, b))).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}
