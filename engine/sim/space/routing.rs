//! Finds the cheapest walk by A*, with distances from a few landmarks as its estimate. On a grid
//! that estimate is exact, so a search visits little more than the route itself.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;
use std::hint::black_box;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::edges::Edges;
use super::{Ground, Node, NodeId, Spot};
use crate::logic::FaultLog;

/// The landmarks are the nodes that lie furthest in these directions.
const DIRECTIONS: [[i64; 2]; 8] =
    [[1, 1], [1, -1], [-1, 1], [-1, -1], [1, 0], [-1, 0], [0, 1], [0, -1]];

/// In millimetres, from each landmark. It is the greatest number for a node in another zone.
type Bearings = [u32; DIRECTIONS.len()];

/// What it costs to go from one node to the next, given their distance. It is never less than that.
pub type EdgeCost<'a> = &'a dyn Fn(Node, Node, i64) -> i64;

pub struct Router {
    /// The edges that a walk could pass along, which leaves out dead ends.
    through: Edges,
    /// For a node in a dead end, the next one on the way out. For any other, itself.
    way_out: Vec<NodeId>,
    bearings: Vec<Bearings>,
}

/// Gives each node's way out, and the nodes of dead ends from the innermost on.
fn dead_ends(ground: &Ground) -> (Vec<NodeId>, Vec<NodeId>) {
    let all = || (0..ground.nodes().len()).map(NodeId::new);
    let mut way_out: Vec<NodeId> = all().collect();
    let mut degrees: Vec<usize> = all().map(|node| ground.neighbours(node).count()).collect();
    // Without its junctions, a whole street could be one dead end, to be gone through for each walk.
    let is_kept = |node: NodeId| {
        let place = ground.node(node).place;
        !ground.borders(place).is_empty()
            || (ground.is_street(place) && ground.neighbours(node).nth(2).is_some())
    };
    let (mut pending, mut order) = (all().collect::<Vec<_>>(), Vec::new());
    while let Some(node) = pending.pop() {
        if degrees[node.index()] == 1
            && !is_kept(node)
            && let Some(next) = ground.neighbours(node).find(|next| degrees[next.index()] > 0)
        {
            (way_out[node.index()], degrees[node.index()]) = (next, 0);
            degrees[next.index()] -= 1;
            order.push(node);
            pending.push(next);
        }
    }
    (way_out, order)
}

impl Router {
    pub fn new(ground: &Ground) -> Self {
        let (way_out, dead_ends) = dead_ends(ground);
        let count = way_out.len();
        let is_through = |node: &NodeId| way_out[node.index()] == *node;
        let through_nodes: Vec<NodeId> = (0..count).map(NodeId::new).filter(is_through).collect();
        let edges_from = |&from: &NodeId| {
            let later = ground.neighbours(from).filter(move |to| from < *to && is_through(to));
            later.map(move |to| (from, to, ground.length(from, to)))
        };
        let through =
            Edges::new(count, &through_nodes.iter().flat_map(edges_from).collect::<Vec<_>>());
        let mut router =
            Self { through, way_out, bearings: vec![[u32::MAX; DIRECTIONS.len()]; count] };
        for (index, [east, north]) in DIRECTIONS.into_iter().enumerate() {
            let reach = |&&node: &&NodeId| {
                let point = ground.node(node).point;
                (
                    ground.is_reached_on_foot(node),
                    east * i64::from(point.x) + north * i64::from(point.y),
                )
            };
            if let Some(&landmark) = through_nodes.iter().max_by_key(reach) {
                router.measure_from(ground, landmark, index);
            }
        }
        for &node in dead_ends.iter().rev() {
            let next = router.way_out[node.index()];
            let length = u32::try_from(ground.length(node, next)).unwrap_or(u32::MAX);
            router.bearings[node.index()] =
                router.bearings[next.index()].map(|distance| distance.saturating_add(length));
        }
        router
    }

    fn measure_from(&mut self, ground: &Ground, landmark: NodeId, index: usize) {
        let Self { through, bearings, .. } = self;
        bearings[landmark.index()][index] = 0;
        let mut open = BinaryHeap::from([Reverse((0, landmark, landmark))]);
        while let Some(Reverse((distance, node, parent))) = open.pop() {
            if distance > bearings[node.index()][index] {
                continue;
            }
            for (next, length) in onward(through, ground, node, parent) {
                let further = u32::try_from(i64::from(distance) + length).unwrap_or(u32::MAX);
                if further < bearings[next.index()][index] {
                    bearings[next.index()][index] = further;
                    open.push(Reverse((further, next, node)));
                }
            }
        }
    }

    /// Of an edge that a walk could pass along. After a search, these are quicker to read than the ground's.
    pub fn length(&self, from: NodeId, to: NodeId) -> Option<i64> {
        self.through.length(from, to)
    }

    /// No walk between two nodes is shorter.
    #[inline]
    fn least_distance(&self, from: NodeId, to: NodeId) -> i64 {
        let pairs = self.bearings[from.index()].iter().zip(&self.bearings[to.index()]);
        pairs.fold(0, |most, (from, to)| most.max(from.abs_diff(*to))).into()
    }

    /// Each step down the dead ends that lead to some nodes, in order of the node that it leaves.
    fn ways_in(&self, ends: impl Iterator<Item = NodeId>) -> SmallVec<[(NodeId, NodeId); 8]> {
        let mut steps = SmallVec::<[_; 8]>::new();
        for mut node in ends {
            while self.way_out[node.index()] != node {
                steps.push((self.way_out[node.index()], node));
                node = self.way_out[node.index()];
            }
        }
        steps.sort_unstable();
        steps
    }

    /// `standing` is the start as a point in the walker's place. The heap's order is total, so the
    /// order of a node's neighbours makes no difference.
    pub fn route(
        &self,
        ground: &Ground,
        (standing, [start, end]): (Node, [Spot; 2]),
        edge_cost: EdgeCost,
        faults: &FaultLog,
    ) -> Option<Vec<NodeId>> {
        let ends: SmallVec<[(NodeId, i64); 2]> = end.exits(ground).collect();
        let ways_in = self.ways_in(ends.iter().map(|&(node, _)| node));
        let estimate = |node: NodeId| {
            // In a large town, waiting for memory is most of a search. This has the waits overlap.
            black_box((self.through.from(node).first().copied(), self.way_out[node.index()]));
            let totals = ends.iter().map(|&(end, rest)| self.least_distance(node, end) + rest);
            totals.min().unwrap_or(0)
        };
        let mut search = Search {
            reached: FxHashMap::with_capacity_and_hasher(96, FxBuildHasher),
            open: BinaryHeap::with_capacity(48),
        };
        for (node, length) in start.exits(ground) {
            search.reach(node, node, edge_cost(standing, ground.node(node), length), estimate);
        }
        let (mut best, mut looks) = (None, 0);
        while let Some((Reverse(least), cost, node)) = search.open.pop()
            && best.is_none_or(|(total, _)| least < total)
        {
            let (lowest, parent) = search.reached[&node];
            if cost > lowest {
                continue;
            }
            if let Some(&(_, rest)) = ends.iter().find(|&&(end, _)| end == node) {
                best = best.into_iter().chain([(cost + rest, node)]).min();
            }
            for (next, length) in onward(&self.through, ground, node, parent) {
                let step = edge_cost(ground.node(node), ground.node(next), length);
                search.reach(next, node, cost.saturating_add(step), estimate);
                looks += 1;
            }
            // A dead end leaves no choice, so only its length counts.
            let inward = &ways_in[ways_in.partition_point(|&(from, _)| from < node)..];
            let inward = inward.iter().take_while(|&&(from, _)| from == node).map(|&(_, to)| to);
            for next in inward.chain([self.way_out[node.index()]]) {
                if next != node && next != parent {
                    search.reach(next, node, cost + ground.length(node, next), estimate);
                    looks += 1;
                }
            }
        }
        faults.count_looks(looks);
        let parent = |node: &NodeId| Some(search.reached[node].1).filter(|parent| parent != node);
        let mut route: Vec<NodeId> = std::iter::successors(Some(best?.1), parent).collect();
        route.reverse();
        Some(route)
    }
}

/// The nodes to which a walk can go on, with their distances.
#[inline]
fn onward<'a>(
    through: &'a Edges,
    ground: &'a Ground,
    node: NodeId,
    parent: NodeId,
) -> impl Iterator<Item = (NodeId, i64)> + 'a {
    let place = ground.node(node).place;
    // From within a place, its borders have all been reached in a straight line already.
    let has_come_in = parent == node || ground.node(parent).place != place;
    let borders = if has_come_in { ground.borders(place) } else { &[] };
    let across = borders.iter().map(move |&border| (border, ground.length(node, border)));
    let all = through.from(node).iter().copied().chain(across);
    all.filter(move |&(next, _)| next != parent && next != node)
}

struct Search {
    /// Each node's lowest cost so far, and the node before it. A start comes after itself.
    reached: FxHashMap<NodeId, (i64, NodeId)>,
    /// Of equal estimates, the one that has come furthest is taken first.
    open: BinaryHeap<(Reverse<i64>, i64, NodeId)>,
}

impl Search {
    #[inline]
    fn reach(&mut self, node: NodeId, parent: NodeId, cost: i64, estimate: impl Fn(NodeId) -> i64) {
        match self.reached.entry(node) {
            Entry::Occupied(known) if known.get().0 <= cost => return,
            entry => _ = entry.insert_entry((cost, parent)),
        }
        self.open.push((Reverse(cost.saturating_add(estimate(node))), cost, node));
    }
}
