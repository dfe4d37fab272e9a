//! The map while a scene is being laid out.

use rustc_hash::FxHashSet;

use super::zones::Zones;
use super::{Node, NodeId, Opening, Site};
use crate::base::Point;
use crate::model::EntityId;
use crate::sim::per_thing::PerThing;

#[derive(Default)]
pub struct GroundBuilder {
    pub nodes: Vec<Node>,
    pub(super) edges: Vec<(NodeId, NodeId, i64)>,
    pub(super) sites: PerThing<Site>,
    /// For each building, district and doorstep: its kerb, and the next node towards its door.
    pub(super) forecourts: PerThing<[NodeId; 2]>,
    /// Each two places that a way lies between, the lower first.
    ways: FxHashSet<[EntityId; 2]>,
    pub(super) gates: Vec<(EntityId, [NodeId; 2])>,
    /// For drawing and for the map's extent. Walks go by the edges.
    pub streets: Vec<[Point; 2]>,
    pub paths: Vec<[Point; 2]>,
    pub openings: Vec<Opening>,
}

impl GroundBuilder {
    pub fn node(&mut self, point: Point, place: EntityId) -> NodeId {
        self.nodes.push(Node { point, place });
        NodeId::new(self.nodes.len() - 1)
    }

    pub fn point(&self, node: NodeId) -> Point {
        self.nodes[node.index()].point
    }

    /// Without a length, the edge is as long as the straight line.
    pub fn join(&mut self, a: NodeId, b: NodeId, length: Option<i64>) {
        if a != b {
            self.edges.push((
                a,
                b,
                length.unwrap_or_else(|| self.point(a).distance(self.point(b))).max(1),
            ));
        }
    }

    /// The corner of the streets that is opposite the origin.
    pub fn extent(&self) -> Point {
        let ends = self.streets.iter().chain(&self.paths).flatten();
        ends.fold(Point::default(), |far, end| Point::new(far.x.max(end.x), far.y.max(end.y)))
    }

    pub fn gate(&mut self, way: EntityId, ends: [NodeId; 2]) {
        self.gates.push((way, ends));
    }

    pub fn add_site(&mut self, site: Site) {
        self.sites.put(site.place, site);
    }

    pub fn site(&self, place: EntityId) -> Option<Site> {
        self.sites.get(place).copied()
    }

    pub(super) fn sites(&self) -> impl Iterator<Item = Site> {
        self.sites.values().copied()
    }

    pub fn set_forecourt(&mut self, place: EntityId, kerb: NodeId, towards_door: NodeId) {
        self.forecourts.put(place, [kerb, towards_door]);
    }

    pub fn forecourt(&self, place: EntityId) -> Option<[NodeId; 2]> {
        self.forecourts.get(place).copied()
    }

    pub fn note_way_between(&mut self, a: EntityId, b: EntityId) {
        self.ways.insert([a.min(b), a.max(b)]);
    }

    pub(super) fn has_way_between(&self, a: EntityId, b: EntityId) -> bool {
        self.ways.contains(&[a.min(b), a.max(b)])
    }

    pub(super) fn zones(&self) -> Zones {
        let mut zones = Zones::new(self.nodes.len());
        self.edges.iter().for_each(|&(a, b, _)| zones.join(a, b));
        zones
    }
}
