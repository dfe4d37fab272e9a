//! Which nodes can be walked between, as edges are added.

use rustc_hash::FxHashMap;

use super::NodeId;

pub struct Zones {
    parents: Vec<NodeId>,
    /// For a zone's root: the far side of each gate that leads out of it.
    beyond_gates: FxHashMap<NodeId, Vec<NodeId>>,
}

impl Zones {
    pub fn new(nodes: usize) -> Self {
        Self { parents: (0..nodes).map(NodeId::new).collect(), beyond_gates: FxHashMap::default() }
    }

    /// The lowest node of a node's zone.
    pub fn root(&mut self, mut node: NodeId) -> NodeId {
        while self.parents[node.index()] != node {
            self.parents[node.index()] = self.parents[self.parents[node.index()].index()];
            node = self.parents[node.index()];
        }
        node
    }

    pub fn join(&mut self, a: NodeId, b: NodeId) {
        let (a, b) = (self.root(a), self.root(b));
        let (kept, merged) = (a.min(b), a.max(b));
        self.parents[merged.index()] = kept;
        if let Some(mut gates) = self.beyond_gates.remove(&merged) {
            let others = self.beyond_gates.entry(kept).or_default();
            if gates.len() > others.len() {
                std::mem::swap(others, &mut gates);
            }
            others.append(&mut gates);
        }
    }

    pub fn add_gate(&mut self, [a, b]: [NodeId; 2]) {
        for (near, far) in [(a, b), (b, a)] {
            let root = self.root(near);
            self.beyond_gates.entry(root).or_default().push(far);
        }
    }

    /// Whether to join two nodes would open a way round some gate.
    pub fn would_bypass_a_gate(&mut self, a: NodeId, b: NodeId) -> bool {
        let mut roots = [self.root(a), self.root(b)];
        roots.sort_by_key(|root| self.beyond_gates.get(root).map_or(0, Vec::len));
        let gates = self.beyond_gates.get(&roots[0]).filter(|_| roots[0] != roots[1]).cloned();
        gates.into_iter().flatten().any(|far| self.root(far) == roots[1])
    }
}
