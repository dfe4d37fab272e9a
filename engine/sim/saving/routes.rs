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

impl Capture for Underway {
    type Saved = save::Underway;

    fn capture(&self) -> save::Underway {
        match self {
            Underway::Walking(trip) => save::Underway::Walking(save::Trip {
                stops: trip.stops.iter().map(|&(node, distance)| (node.0, distance)).collect(),
                length: trip.length,
                departs: trip.departs.capture(),
                speed: trip.speed.capture(),
            }),
            Underway::Halted(spot) => save::Underway::Halted(spot.capture()),
            Underway::Flying(flight) => save::Underway::Flying(save::Flight {
                from: flight.from.capture(),
                to: flight.to.capture(),
                departs: flight.departs.capture(),
                lands: flight.lands.capture(),
            }),
        }
    }
}

impl Underway {
    /// `None` if its road is no longer the same.
    pub fn restore(saved: &save::Underway, by: &Translation) -> Option<Self> {
        match saved {
            save::Underway::Walking(trip) => Trip::restore(trip, by).map(Underway::Walking),
            save::Underway::Halted(spot) => Spot::restore(*spot, by).map(Underway::Halted),
            save::Underway::Flying(flight) => Some(Underway::Flying(Flight {
                from: Point::new(flight.from.x, flight.from.y),
                to: Point::new(flight.to.x, flight.to.y),
                departs: Time(flight.departs),
                lands: Time(flight.lands),
            })),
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
