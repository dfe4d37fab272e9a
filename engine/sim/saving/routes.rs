//! Captures and restores where on the map a thing is, and its walk or flight.

use super::{Capture, Translation};
use crate::base::{Number, Point, Time};
use crate::save;
use crate::sim::space::{Flight, NodeId, Spot, Trip, Underway};

impl Capture for Spot {
    type Saved = save::Spot;

    fn capture(&self) -> save::Spot {
        save::Spot { from: self.from.0, to: self.to.0, along: self.along }
    }
}

impl Spot {
    pub fn restore(saved: save::Spot, by: &Translation) -> Option<Self> {
        let spot = Spot { from: by.node(saved.from)?, to: by.node(saved.to)?, along: saved.along };
        (0..=by.ground.length(spot.from, spot.to)).contains(&spot.along).then_some(spot)
    }
}

impl Capture for Flight {
    type Saved = save::Flight;

    fn capture(&self) -> save::Flight {
        save::Flight {
            from: self.from.capture(),
            to: self.to.capture(),
            departs: self.departs.capture(),
            lands: self.lands.capture(),
        }
    }
}

impl Flight {
    pub fn restore(saved: &save::Flight) -> Self {
        Flight {
            from: Point::new(saved.from.x, saved.from.y),
            to: Point::new(saved.to.x, saved.to.y),
            departs: Time(saved.departs),
            lands: Time(saved.lands),
        }
    }
}

impl Underway {
    /// `None` for what is off the routes, which the format keeps apart.
    pub fn capture(&self) -> Option<save::Underway> {
        Some(match self {
            Underway::Walking(trip) => save::Underway::Walking(save::Trip {
                stops: trip.stops.iter().map(|&(node, distance)| (node.0, distance)).collect(),
                length: trip.length,
                departs: trip.departs.capture(),
                speed: trip.speed.capture(),
            }),
            Underway::Halted(spot) => save::Underway::Halted(spot.capture()),
            Underway::Flying(flight) => save::Underway::Flying(flight.capture()),
            Underway::Standing(_) | Underway::Striding(_) => return None,
        })
    }

    pub fn capture_off_route(&self) -> Option<save::Flight> {
        let line = match *self {
            Underway::Standing(at) => Flight { from: at, to: at, departs: Time(0), lands: Time(0) },
            Underway::Striding(line) => line,
            Underway::Walking(_) | Underway::Halted(_) | Underway::Flying(_) => return None,
        };
        Some(line.capture())
    }

    pub fn restore_off_route(saved: &save::Flight) -> Self {
        match Flight::restore(saved) {
            line if line.departs == line.lands => Underway::Standing(line.from),
            line => Underway::Striding(line),
        }
    }

    /// `None` if its road is no longer the same.
    pub fn restore(saved: &save::Underway, by: &Translation) -> Option<Self> {
        match saved {
            save::Underway::Walking(trip) => Trip::restore(trip, by).map(Underway::Walking),
            save::Underway::Halted(spot) => Spot::restore(*spot, by).map(Underway::Halted),
            save::Underway::Flying(flight) => Some(Underway::Flying(Flight::restore(flight))),
        }
    }
}

impl Trip {
    fn restore(saved: &save::Trip, by: &Translation) -> Option<Self> {
        let stops = saved.stops.iter().map(|&(node, distance)| Some((by.node(node)?, distance)));
        let stops: Vec<(NodeId, i64)> = stops.collect::<Option<_>>()?;
        let is_same_road =
            stops.iter().zip(stops.iter().skip(1)).all(|(&(from, start), &(to, end))| {
                Some(by.ground.length(from, to)) == end.checked_sub(start)
            });
        (is_same_road && !stops.is_empty() && saved.speed > 0).then_some(Trip {
            stops,
            length: saved.length,
            departs: Time(saved.departs),
            speed: Number(saved.speed),
        })
    }
}
