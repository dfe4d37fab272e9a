//! The map: where places lie, and the graph along which agents walk between them.

use std::sync::OnceLock;

use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::cover::{Cover, coordinates};
use super::crossings::Crossings;
use super::edges::Edges;
use super::routing::{EdgeCost, Router};
use super::{GroundBuilder, Spot};
use crate::base::{Point, Rect, index_type, stable_mix};
use crate::logic::FaultLog;
use crate::model::{EntityId, Value};
use crate::planner::{Gate, Terrain, Zone};
use crate::sim::per_thing::PerThing;

/// A zone with more gates than this is searched from the outside.
const FEW_GATES: usize = 16;
/// What is put out of a building is left at the kerb, or this many millimetres from the door.
const OUTSIDE_THE_DOOR: i64 = 7_000;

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
    /// It is the bit of street in front of a way.
    pub is_doorstep: bool,
}

impl Site {
    pub fn new(place: EntityId, role: Role, node: NodeId, area: Option<Rect>) -> Self {
        Self { place, role, node, area, is_roofed: false, is_doorstep: false }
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

type Edge = GeomWithData<Line<[f64; 2]>, [NodeId; 2]>;

/// A gate into some zone.
struct Passage {
    gate: Gate,
    from: Zone,
    inside: EntityId,
}

pub struct Ground {
    /// Made when someone first walks.
    router: OnceLock<Router>,
    /// The open street, which has no area.
    pub street: Option<Site>,
    cover: OnceLock<Cover>,
    bounds: OnceLock<Rect>,
    centres: OnceLock<RTree<GeomWithData<[f64; 2], EntityId>>>,
    /// The edges that run along the street.
    kerbs: OnceLock<RTree<Edge>>,
    nodes: Vec<Node>,
    /// How many nodes the layout made. The rest are those of crossings.
    laid_nodes: usize,
    edges: Edges,
    crossings: Crossings,
    forecourts: PerThing<[NodeId; 2]>,
    zones: Vec<Zone>,
    gates: FxHashMap<Zone, Vec<Passage>>,
    sites: PerThing<Site>,
    pub streets: Vec<[Point; 2]>,
    pub paths: Vec<[Point; 2]>,
    /// The doors and ways, each as a point on either side.
    pub openings: Vec<Opening>,
}

impl Ground {
    pub fn new(
        mut builder: GroundBuilder,
        has_roof: impl Fn(EntityId) -> bool,
        holder: impl Fn(EntityId) -> Option<EntityId>,
    ) -> Self {
        for site in builder.sites.values_mut() {
            site.is_roofed = site.role != Role::District && has_roof(site.place);
        }
        let laid_nodes = builder.nodes.len();
        let crossings = builder.add_crossings(holder);
        let mut joined = builder.zones();
        let zone = |node| Zone::new(joined.root(NodeId::new(node)).index());
        let zones: Vec<Zone> = (0..builder.nodes.len()).map(zone).collect();
        let mut gates: FxHashMap<Zone, Vec<Passage>> = FxHashMap::default();
        for &(way, [a, b]) in &builder.gates {
            for (near, far) in
                [(a, b), (b, a)].into_iter().filter(|_| zones[a.index()] != zones[b.index()])
            {
                let [near_place, far_place] =
                    [near, far].map(|node| builder.nodes[node.index()].place);
                let passage = Passage {
                    gate: Gate { way, near: near_place },
                    from: zones[near.index()],
                    inside: far_place,
                };
                gates.entry(zones[far.index()]).or_default().push(passage);
            }
        }
        let GroundBuilder { nodes, edges, sites, forecourts, streets, paths, openings, .. } =
            builder;
        let street = sites.values().find(|site| site.area.is_none()).copied();
        Self {
            router: OnceLock::new(),
            street,
            cover: OnceLock::new(),
            bounds: OnceLock::new(),
            centres: OnceLock::new(),
            kerbs: OnceLock::new(),
            edges: Edges::new(nodes.len(), &edges),
            nodes,
            laid_nodes,
            crossings,
            forecourts,
            zones,
            gates,
            sites,
            streets,
            paths,
            openings,
        }
    }

    pub fn node(&self, node: NodeId) -> Node {
        self.nodes[node.index()]
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Without those of crossings, which follow from where the places lie.
    pub fn laid_nodes(&self) -> &[Node] {
        &self.nodes[..self.laid_nodes]
    }

    /// The ends of each edge that does not lie within one place.
    #[cfg(feature = "show")]
    pub fn outdoor_edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let edges = self
            .edges
            .all()
            .filter(|&(a, b, _)| self.is_in_use([a, b]))
            .map(|(a, b, _)| [a, b].map(|end| self.node(end)));
        let is_outdoors = |[a, b]: &[Node; 2]| {
            a.point != b.point && (a.place != b.place || self.is_street(a.place))
        };
        edges.filter(is_outdoors).map(|ends| ends.map(|end| end.point))
    }

    /// A number that changes whenever anything on the map is moved.
    pub fn fingerprint(&self) -> u64 {
        let point = |point: Point| Value::from(point).0 as u64;
        let laid = self.edges.all().filter(|(_, later, _)| later.index() < self.laid_nodes);
        let edges = laid.map(|(a, b, length)| {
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

    /// Whether a place has no others in it.
    pub fn is_innermost(&self, site: &Site) -> bool {
        self.node(site.node).place == site.place && site.role != Role::District
    }

    /// A step between two places as norms see it, to which a doorstep is the street. `None` if they
    /// are then the same.
    pub fn passing(&self, from: EntityId, into: EntityId) -> Option<[EntityId; 2]> {
        let plainly = |place| {
            let street =
                self.street.filter(|_| self.site(place).is_some_and(|site| site.is_doorstep));
            street.map_or(place, |street| street.place)
        };
        (from != into).then(|| [from, into].map(plainly)).filter(|[from, into]| from != into)
    }

    pub fn cover(&self) -> &Cover {
        let innermost = || self.sites().filter(|site| self.is_innermost(site)).copied();
        self.cover.get_or_init(|| Cover::new(innermost()))
    }

    /// The smallest rectangle with all the streets and places in it.
    pub fn bounds(&self) -> Rect {
        *self.bounds.get_or_init(|| {
            let nodes = self.nodes.iter().map(|node| Rect::spanning(node.point, node.point));
            let all = nodes.chain(self.sites().filter_map(|site| site.area));
            all.reduce(Rect::union).unwrap_or_default()
        })
    }

    /// The spot on the street that is nearest to a point.
    pub fn snap(&self, point: Point) -> Option<Spot> {
        let kerbs = self.kerbs.get_or_init(|| {
            let mut edges: Vec<[NodeId; 2]> = self.edges.all().map(|(a, b, _)| [a, b]).collect();
            edges.retain(|ends| ends.iter().all(|&end| self.is_street(self.node(end).place)));
            edges.retain(|&ends| self.is_in_use(ends));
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

    /// Of the edge between two nodes, or the straight line across an open place. Otherwise 0.
    pub fn length(&self, a: NodeId, b: NodeId) -> i64 {
        let searched = self.router.get().and_then(|router| router.length(a, b));
        if let Some(length) = searched.or_else(|| self.edges.length(a, b)) {
            return length;
        }
        let [from, to] = [a, b].map(|node| self.node(node));
        let is_across = a != b && from.place == to.place && !self.borders(from.place).is_empty();
        if is_across { from.point.distance(to.point).max(1) } else { 0 }
    }

    /// The nodes that an edge in use joins to a node.
    pub(super) fn neighbours(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let all = self.edges.from(node).iter().map(|&(next, _)| next);
        all.filter(move |&next| self.is_in_use([node, next]))
    }

    fn is_in_use(&self, [a, b]: [NodeId; 2]) -> bool {
        let cut_off = &self.crossings.cut_off_doors;
        cut_off.is_empty() || (cut_off.get(&a) != Some(&b) && cut_off.get(&b) != Some(&a))
    }

    /// The nodes round an open place that touches another, or else none.
    #[inline]
    pub(super) fn borders(&self, place: EntityId) -> &[NodeId] {
        self.crossings.borders.get(&place).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_reached_on_foot(&self, node: NodeId) -> bool {
        self.street
            .is_some_and(|street| self.zones[street.node.index()] == self.zones[node.index()])
    }

    /// The spot on the street outside the door of a building, a district or a doorstep.
    pub fn outside(&self, place: EntityId) -> Option<Spot> {
        let ends @ [kerb, door] = *self.forecourts.get(self.site(place)?.place)?;
        let along = self.length(kerb, door) - OUTSIDE_THE_DOOR;
        let is_on_the_path = along > 0 && self.is_in_use(ends);
        Some(if is_on_the_path { Spot { from: kerb, to: door, along } } else { Spot::at(kerb) })
    }

    /// The nodes of the cheapest walk between two spots, for a walker who is in `place`.
    pub fn route(
        &self,
        place: EntityId,
        [start, end]: [Spot; 2],
        edge_cost: EdgeCost,
        faults: &FaultLog,
    ) -> Option<Vec<NodeId>> {
        if self.zones[start.from.index()] != self.zones[end.from.index()] {
            return None;
        }
        if start.along == 0 && end.along == 0 && start.from == end.from {
            return Some(vec![end.from]);
        }
        let standing = Node { point: start.point(self), place };
        let router = self.router.get_or_init(|| Router::new(self));
        router.route(self, (standing, [start, end]), edge_cost, faults)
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
    fn passings(
        &self,
        ends: [(EntityId, Option<Point>); 2],
        toll: &dyn Fn([EntityId; 2]) -> i64,
        faults: &FaultLog,
    ) -> Vec<[EntityId; 2]> {
        let spot = |(place, point): (EntityId, Option<Point>)| match point {
            Some(point) if self.is_street(place) => self.snap(point),
            _ => self.site(place).map(|site| Spot::at(site.node)),
        };
        let [Some(start), Some(end)] = ends.map(spot) else { return Vec::new() };
        let edge_cost = |from: Node, to: Node, length: i64| {
            length + self.passing(from.place, to.place).map_or(0, toll)
        };
        let route = self.route(ends[0].0, [start, end], &edge_cost, faults).unwrap_or_default();
        let passing =
            |edge: &[NodeId]| self.passing(self.node(edge[0]).place, self.node(edge[1]).place);
        route.windows(2).filter_map(passing).collect()
    }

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
