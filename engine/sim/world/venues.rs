//! Finds the things that afford something, nearest first.

use std::collections::{BTreeMap, BTreeSet};

use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{Hours, Point};
use crate::logic::{Flow, GO_ON, Timetable, Visit};
use crate::model::{EntityId, KindId};
use crate::sim::space::coordinates;

type Pin = GeomWithData<[f64; 2], EntityId>;

#[derive(Clone, Debug, Default)]
pub struct Venues {
    tree: RTree<Pin>,
    points: FxHashMap<EntityId, (Point, Sort)>,
    sorts: BTreeMap<Sort, BTreeSet<EntityId>>,
}

/// A kind, and when it opens and closes.
type Sort = (KindId, Hours);

impl Venues {
    pub fn new(venues: Vec<(EntityId, Point, Hours)>) -> Self {
        let pins = venues.iter().map(|&(venue, point, _)| Pin::new(coordinates(point), venue));
        let mut all = Self { tree: RTree::bulk_load(pins.collect()), ..Self::default() };
        venues.into_iter().for_each(|(venue, point, hours)| all.list(venue, point, hours));
        all
    }

    fn list(&mut self, venue: EntityId, point: Point, hours: Hours) {
        let sort = (venue.kind(), hours);
        self.points.insert(venue, (point, sort.clone()));
        self.sorts.entry(sort).or_default().insert(venue);
    }

    /// With no point, the thing is no longer a venue.
    pub fn place(&mut self, venue: EntityId, point: Option<Point>, hours: Hours) {
        if let Some((old, sort)) = self.points.remove(&venue) {
            self.tree.remove(&Pin::new(coordinates(old), venue));
            self.sorts.entry(sort).or_default().remove(&venue);
        }
        if let Some(point) = point {
            self.list(venue, point, hours);
            self.tree.insert(Pin::new(coordinates(point), venue));
        }
    }

    pub fn points(&self) -> impl Iterator<Item = (EntityId, Point)> {
        self.points.iter().map(|(&venue, &(point, _))| (venue, point))
    }

    pub fn timetable(&self) -> Timetable {
        let first =
            |((_, hours), all): (&Sort, &BTreeSet<EntityId>)| Some((*all.first()?, hours.clone()));
        self.sorts.iter().filter_map(first).collect()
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
