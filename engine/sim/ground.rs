//! The map: where places lie, and the graph along which agents walk between them.

use fast_paths::{FastGraph, InputGraph, PathCalculator};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::per_thing::PerThing;
use crate::base::{Point, Rect, index_type};
use crate::model::EntityId;
use crate::planner::{Gate, Terrain, Zone};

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
    /// The open street has none.
    pub area: Option<Rect>,
}

#[derive(Default)]
pub struct GroundBuilder {
    pub nodes: Vec<Node>,
    edges: Vec<(NodeId, NodeId, i64)>,
    sites: PerThing<Site>,
    gates: Vec<(EntityId, [NodeId; 2])>,
    /// For drawing only.
    pub streets: Vec<[Point; 2]>,
    pub openings: Vec<[Point; 2]>,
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

    pub fn gate(&mut self, way: EntityId, ends: [NodeId; 2]) {
        self.gates.push((way, ends));
    }

    pub fn add_site(&mut self, site: Site) {
        self.sites.put(site.place, site);
    }

    pub fn site(&self, place: EntityId) -> Option<Site> {
        self.sites.get(place).copied()
    }

    pub fn finish(self) -> Ground {
        let mut lengths: FxHashMap<(NodeId, NodeId), i64> = FxHashMap::default();
        let mut leaders: Vec<usize> = (0..self.nodes.len()).collect();
        let leader = |leaders: &mut Vec<usize>, mut node: usize| {
            while leaders[node] != node {
                leaders[node] = leaders[leaders[node]];
                node = leaders[node];
            }
            node
        };
        let mut input = InputGraph::new();
        for &(a, b, length) in &self.edges {
            lengths
                .entry((a.min(b), a.max(b)))
                .and_modify(|old| *old = length.min(*old))
                .or_insert(length);
            input.add_edge_bidir(a.index(), b.index(), length as usize);
            let (a, b) = (leader(&mut leaders, a.index()), leader(&mut leaders, b.index()));
            leaders[a.max(b)] = a.min(b);
        }
        input.freeze();
        let zones: Vec<Zone> =
            (0..self.nodes.len()).map(|node| Zone::new(leader(&mut leaders, node))).collect();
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
        let Self { nodes, sites, streets, openings, .. } = self;
        Ground {
            graph: fast_paths::prepare(&input),
            nodes,
            lengths,
            zones,
            gates,
            sites,
            streets,
            openings,
        }
    }
}

/// A gate into some zone.
struct Passage {
    gate: Gate,
    from: Zone,
    inside: EntityId,
}

pub struct Ground {
    graph: FastGraph,
    nodes: Vec<Node>,
    lengths: FxHashMap<(NodeId, NodeId), i64>,
    zones: Vec<Zone>,
    gates: FxHashMap<Zone, Vec<Passage>>,
    sites: PerThing<Site>,
    pub streets: Vec<[Point; 2]>,
    /// The doors and ways, each as a point on either side.
    pub openings: Vec<[Point; 2]>,
}

impl Ground {
    pub fn node(&self, node: NodeId) -> Node {
        self.nodes[node.index()]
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

    pub fn length(&self, a: NodeId, b: NodeId) -> i64 {
        self.lengths.get(&(a.min(b), a.max(b))).copied().unwrap_or(0)
    }

    pub fn calculator(&self) -> PathCalculator {
        fast_paths::create_calculator(&self.graph)
    }

    /// The shortest walk from any of `starts`, each of which is some way off already.
    pub fn route(
        &self,
        calculator: &mut PathCalculator,
        starts: &[(NodeId, i64)],
        end: NodeId,
    ) -> Option<Vec<NodeId>> {
        let first = starts.first()?.0;
        if self.zones[first.index()] != self.zones[end.index()] {
            return None;
        }
        if starts.len() == 1 && first == end {
            return Some(vec![end]);
        }
        let starts = starts.iter().map(|&(node, length)| (node.index(), length as usize)).collect();
        let path = calculator.calc_path_multiple_sources_and_targets(
            &self.graph,
            starts,
            vec![(end.index(), 0)],
        )?;
        Some(path.get_nodes().iter().map(|&node| NodeId::new(node)).collect())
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
