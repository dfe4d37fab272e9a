//! The map: where places lie, and the graph along which agents walk between them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Mutex, OnceLock};

use fast_paths::{FastGraph, InputGraph, PathCalculator};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Spot;
use super::cover::{Cover, coordinates};
use super::edges::Edges;
use crate::base::{Point, Rect, index_type, stable_mix};
use crate::model::{EntityId, Value};
use crate::planner::{Gate, Terrain, Zone};
use crate::sim::per_thing::PerThing;

/// A zone with more gates than this is searched from the outside.
const FEW_GATES: usize = 16;

index_type!(NodeId(u32));

/// Whoever reaches a node is in its place.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub point: Point,
    pub place: EntityId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    District,
    Building,
    Room,
}

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub place: EntityId,
    pub role: Role,
    /// Where going to this place ends.
    pub node: NodeId,
    /// `None` for the open street.
    pub area: Option<Rect>,
    pub is_roofed: bool,
}

impl Site {
    pub fn new(place: EntityId, role: Role, node: NodeId, area: Option<Rect>) -> Self {
        Self { place, role, node, area, is_roofed: false }
    }
}

/// A door, a window or the two ends of a path.
#[derive(Clone, Copy, Debug)]
pub struct Opening {
    /// A point on either side. In a wall, the two are the same.
    pub ends: [Point; 2],
    pub way: Option<EntityId>,
    /// True if it is crossed going east or west, and false if going north or south.
    pub leads_east: bool,
}

#[derive(Default)]
pub struct GroundBuilder {
    pub nodes: Vec<Node>,
    edges: Vec<(NodeId, NodeId, i64)>,
    sites: PerThing<Site>,
    gates: Vec<(EntityId, [NodeId; 2])>,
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

    pub fn finish(mut self, has_roof: impl Fn(EntityId) -> bool) -> Ground {
        self.sites
            .values_mut()
            .for_each(|site| site.is_roofed = site.role != Role::District && has_roof(site.place));
        let edges = Edges::new(self.nodes.len(), &self.edges);
        let mut parents: Vec<usize> = (0..self.nodes.len()).collect();
        let find_root = |parents: &mut Vec<usize>, mut node: usize| {
            while parents[node] != node {
                parents[node] = parents[parents[node]];
                node = parents[node];
            }
            node
        };
        let mut input = InputGraph::new();
        for &(a, b, length) in &self.edges {
            input.add_edge_bidir(a.index(), b.index(), length as usize);
            let (a, b) = (find_root(&mut parents, a.index()), find_root(&mut parents, b.index()));
            parents[a.max(b)] = a.min(b);
        }
        input.freeze();
        let zones: Vec<Zone> =
            (0..self.nodes.len()).map(|node| Zone::new(find_root(&mut parents, node))).collect();
        let mut gates: FxHashMap<Zone, Vec<Passage>> = FxHashMap::default();
        for &(way, [a, b]) in &self.gates {
            for (near, far) in
                [(a, b), (b, a)].into_iter().filter(|_| zones[a.index()] != zones[b.index()])
            {
                let [near_place, far_place] =
                    [near, far].map(|node| self.nodes[node.index()].place);
                let passage = Passage {
                    gate: Gate { way, near: near_place },
                    from: zones[near.index()],
                    inside: far_place,
                };
                gates.entry(zones[far.index()]).or_default().push(passage);
            }
        }
        let Self { nodes, sites, streets, paths, openings, .. } = self;
        let street = sites.values().find(|site| site.area.is_none()).copied();
        Ground {
            graph: fast_paths::prepare(&input),
            street,
            cover: OnceLock::new(),
            centres: OnceLock::new(),
            kerbs: OnceLock::new(),
            spare_calculators: Mutex::default(),
            nodes,
            edges,
            zones,
            gates,
            sites,
            streets,
            paths,
            openings,
        }
    }
}

type Edge = GeomWithData<Line<[f64; 2]>, [NodeId; 2]>;

/// A gate into some zone.
struct Passage {
    gate: Gate,
    from: Zone,
    inside: EntityId,
}

pub struct Ground {
    graph: FastGraph,
    /// The open street, which has no area.
    pub street: Option<Site>,
    cover: OnceLock<Cover>,
    centres: OnceLock<RTree<GeomWithData<[f64; 2], EntityId>>>,
    /// The edges that run along the street.
    kerbs: OnceLock<RTree<Edge>>,
    spare_calculators: Mutex<Vec<PathCalculator>>,
    nodes: Vec<Node>,
    edges: Edges,
    zones: Vec<Zone>,
    gates: FxHashMap<Zone, Vec<Passage>>,
    sites: PerThing<Site>,
    pub streets: Vec<[Point; 2]>,
    pub paths: Vec<[Point; 2]>,
    /// The doors and ways, each as a point on either side.
    pub openings: Vec<Opening>,
}

impl Ground {
    pub fn node(&self, node: NodeId) -> Node {
        self.nodes[node.index()]
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// A number that changes whenever anything on the map is moved.
    pub fn fingerprint(&self) -> u64 {
        let point = |point: Point| Value::from(point).0 as u64;
        let edges = self.edges.all().map(|(a, b, length)| {
            stable_mix([point(self.node(a).point), point(self.node(b).point), length as u64])
        });
        let areas = self.sites().filter_map(|site| {
            Some(stable_mix([point(site.area?.min), point(site.area?.max), site.is_roofed.into()]))
        });
        let openings = self.openings.iter().map(|opening| stable_mix(opening.ends.map(point)));
        edges.chain(areas).chain(openings).fold(0, u64::wrapping_add)
    }

    pub fn site(&self, place: EntityId) -> Option<&Site> {
        self.sites.get(place).filter(|site| site.place == place)
    }

    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        self.sites.values()
    }

    pub fn position(&self, place: EntityId) -> Option<Point> {
        self.site(place)?.area.map(Rect::centre)
    }

    /// The places whose position is in an area, in no promised order.
    pub fn places_centred_in(&self, area: Rect) -> impl Iterator<Item = EntityId> {
        let centres = self.centres.get_or_init(|| {
            let pin =
                |site: &Site| Some(GeomWithData::new(coordinates(site.area?.centre()), site.place));
            RTree::bulk_load(self.sites().filter_map(pin).collect())
        });
        let bounds = rstar::AABB::from_corners(coordinates(area.min), coordinates(area.max));
        centres.locate_in_envelope(bounds).map(|pin| pin.data)
    }

    pub fn is_street(&self, place: EntityId) -> bool {
        self.street.is_some_and(|street| street.place == place)
    }

    pub fn is_open(&self, place: EntityId) -> bool {
        self.site(place).is_some_and(|site| !site.is_roofed)
    }

    pub fn cover(&self) -> &Cover {
        let is_innermost =
            |site: &&Site| self.node(site.node).place == site.place && site.role != Role::District;
        self.cover.get_or_init(|| Cover::new(self.sites().filter(is_innermost).copied()))
    }

    /// The spot on the street that is nearest to a point.
    pub fn snap(&self, point: Point) -> Option<Spot> {
        let kerbs = self.kerbs.get_or_init(|| {
            let mut edges: Vec<[NodeId; 2]> = self.edges.all().map(|(a, b, _)| [a, b]).collect();
            edges.retain(|ends| ends.iter().all(|&end| self.is_street(self.node(end).place)));
            let line = |ends: [NodeId; 2]| {
                let [from, to] = ends.map(|end| coordinates(self.node(end).point));
                GeomWithData::new(Line::new(from, to), ends)
            };
            RTree::bulk_load(edges.into_iter().map(line).collect())
        });
        let mut nearest =
            kerbs.nearest_neighbor_iter_with_distance_2(coordinates(point)).peekable();
        let least = nearest.peek()?.1;
        let edge = nearest
            .take_while(|entry| entry.1 == least)
            .map(|entry| entry.0)
            .min_by_key(|edge| edge.data)?;
        let ([from, to], [x, y]) = (edge.data, edge.geom().nearest_point(&coordinates(point)));
        let along = self.node(from).point.distance(Point::new(x as i32, y as i32));
        Some(if along < self.length(from, to) { Spot { from, to, along } } else { Spot::at(to) })
    }

    pub fn length(&self, a: NodeId, b: NodeId) -> i64 {
        let all = self.edges.from(a);
        all.binary_search_by_key(&b, |&(end, _)| end).map_or(0, |index| all[index].1)
    }

    pub fn calculator(&self) -> PathCalculator {
        fast_paths::create_calculator(&self.graph)
    }

    /// Lends a calculator to a caller that has none. What was last done with it changes no result.
    pub fn with_calculator<T>(&self, run: impl FnOnce(&mut PathCalculator) -> T) -> T {
        let spare = self.spare_calculators.lock().ok().and_then(|mut spares| spares.pop());
        let mut calculator = spare.unwrap_or_else(|| self.calculator());
        let result = run(&mut calculator);
        if let Ok(mut spares) = self.spare_calculators.lock() {
            spares.push(calculator);
        }
        result
    }

    /// The nodes of the shortest walk between two spots.
    pub fn route(
        &self,
        calculator: &mut PathCalculator,
        start: Spot,
        end: Spot,
    ) -> Option<Vec<NodeId>> {
        if self.zones[start.from.index()] != self.zones[end.from.index()] {
            return None;
        }
        if start.along == 0 && end.along == 0 && start.from == end.from {
            return Some(vec![end.from]);
        }
        let [starts, ends] = [start, end].map(|spot| {
            spot.exits(self).map(|(node, length)| (node.index(), length as usize)).collect()
        });
        let path = calculator.calc_path_multiple_sources_and_targets(&self.graph, starts, ends)?;
        Some(path.get_nodes().iter().map(|&node| NodeId::new(node)).collect())
    }

    /// Like `route`, but each edge costs its length times the `factor` at its middle. The
    /// contraction hierarchy holds for one set of weights only, so this searches the plain graph.
    pub fn weighted_route(
        &self,
        start: Spot,
        end: Spot,
        factor: impl Fn(Point) -> i64,
    ) -> Option<Vec<NodeId>> {
        let goal = self.node(end.from).point;
        // The heap's order is total, so the order of a node's neighbours makes no difference.
        let mut open: BinaryHeap<_> =
            start.exits(self).map(|(node, cost)| Reverse((cost, cost, node, node))).collect();
        let mut came_from: FxHashMap<NodeId, NodeId> = FxHashMap::default();
        came_from.reserve(100);
        while let Some(Reverse((_, cost, node, parent))) = open.pop() {
            if *came_from.entry(node).or_insert(parent) != parent {
                continue;
            }
            if end.exits(self).any(|exit| exit.0 == node) {
                let back = std::iter::successors(Some(node), |node| {
                    Some(came_from[node]).filter(|parent| parent != node)
                });
                return Some(back.collect::<Vec<_>>().into_iter().rev().collect());
            }
            for &(next, length) in
                self.edges.from(node).iter().filter(|(next, _)| !came_from.contains_key(next))
            {
                let point = self.node(next).point;
                let cost = cost + length * factor(point.towards(self.node(node).point, 1, 2));
                open.push(Reverse((cost + point.distance(goal), cost, next, node)));
            }
        }
        None
    }

    /// The places that nobody can reach from the street, whatever ways they may cross.
    pub fn cut_off(&self) -> FxHashSet<EntityId> {
        let mut pending: Vec<Zone> =
            self.street.iter().map(|street| self.zones[street.node.index()]).collect();
        let mut reached = FxHashSet::from_iter(pending.clone());
        while let Some(zone) = pending.pop() {
            pending.extend(
                self.passages(zone)
                    .iter()
                    .map(|passage| passage.from)
                    .filter(|&zone| reached.insert(zone)),
            );
        }
        // A building can be entered by way of any of its rooms.
        let open: FxHashSet<EntityId> = self
            .nodes
            .iter()
            .zip(&self.zones)
            .filter(|(_, zone)| reached.contains(zone))
            .map(|(node, _)| node.place)
            .collect();
        self.sites()
            .filter(|site| {
                !reached.contains(&self.zones[site.node.index()]) && !open.contains(&site.place)
            })
            .map(|site| site.place)
            .collect()
    }

    fn passages(&self, zone: Zone) -> &[Passage] {
        self.gates.get(&zone).map_or(&[], Vec::as_slice)
    }
}

impl Terrain for Ground {
    fn arrival(&self, place: EntityId) -> EntityId {
        self.site(place).map_or(place, |site| self.node(site.node).place)
    }

    fn zone(&self, place: EntityId) -> Option<Zone> {
        self.site(place).map(|site| self.zones[site.node.index()])
    }

    fn gates_into(&self, zone: Zone, from: Zone) -> SmallVec<[Gate; 4]> {
        if self.passages(zone).len() <= FEW_GATES {
            return self.passages(zone).iter().map(|passage| passage.gate).collect();
        }
        // The street has a gate from every locked house, but only one house has this agent in it.
        let (mut seen, mut pending, mut found) =
            (FxHashSet::from_iter([from]), vec![from], SmallVec::new());
        while let Some(here) = pending.pop() {
            for passage in self.passages(here) {
                if passage.from == zone {
                    found.push(Gate { way: passage.gate.way, near: passage.inside });
                } else if seen.insert(passage.from) {
                    pending.push(passage.from);
                }
            }
        }
        found
    }
}
