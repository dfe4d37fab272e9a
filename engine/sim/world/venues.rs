//! Finds the things that afford something, nearest first.

use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::Point;
use crate::logic::{Flow, GO_ON, Visit};
use crate::model::EntityId;
use crate::sim::space::coordinates;

type Pin = GeomWithData<[f64; 2], EntityId>;

#[derive(Clone, Debug, Default)]
pub struct Venues {
    tree: RTree<Pin>,
    points: FxHashMap<EntityId, Point>,
}

impl Venues {
    pub fn new(venues: Vec<(EntityId, Point)>) -> Self {
        let pins = venues.iter().map(|&(venue, point)| Pin::new(coordinates(point), venue));
        Self { tree: RTree::bulk_load(pins.collect()), points: venues.into_iter().collect() }
    }

    /// With no point, the thing is no longer a venue.
    pub fn place(&mut self, venue: EntityId, point: Option<Point>) {
        if let Some(old) = self.points.remove(&venue) {
            self.tree.remove(&Pin::new(coordinates(old), venue));
        }
        if let Some(point) = point {
            self.points.insert(venue, point);
            self.tree.insert(Pin::new(coordinates(point), venue));
        }
    }

    pub fn points(&self) -> impl Iterator<Item = (EntityId, Point)> {
        self.points.iter().map(|(&venue, &point)| (venue, point))
    }

    pub fn each(&self, near: Point, visit: Visit) -> Flow {
        let mut nearest =
            self.tree.nearest_neighbor_iter_with_distance_2(coordinates(near)).peekable();
        while let Some((pin, distance)) = nearest.next() {
            // The tree gives ties in no promised order.
            let mut tied: SmallVec<[EntityId; 4]> = SmallVec::from_slice(&[pin.data]);
            while let Some((pin, _)) = nearest.next_if(|next| next.1 == distance) {
                tied.push(pin.data);
            }
            tied.sort_unstable();
            tied.into_iter().try_for_each(&mut *visit)?;
        }
        GO_ON
    }
}
