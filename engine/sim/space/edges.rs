//! The lengths of the ground's edges, with each node's side by side.

use super::NodeId;

pub struct Edges {
    /// By node, and one more: where its edges begin.
    starts: Vec<u32>,
    ends: Vec<(NodeId, i64)>,
}

impl Edges {
    /// Of two that join the same nodes, the shorter counts.
    pub fn new(nodes: usize, edges: &[(NodeId, NodeId, i64)]) -> Self {
        let mut all: Vec<_> =
            edges.iter().flat_map(|&(a, b, own)| [(a, b, own), (b, a, own)]).collect();
        all.sort_unstable();
        all.dedup_by_key(|own| (own.0, own.1));
        let start = |node| all.partition_point(|own| own.0.index() < node) as u32;
        Self {
            starts: (0..=nodes).map(start).collect(),
            ends: all.iter().map(|own| (own.1, own.2)).collect(),
        }
    }

    pub fn from(&self, node: NodeId) -> &[(NodeId, i64)] {
        &self.ends[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }

    /// Each once, from its lower node.
    pub fn all(&self) -> impl Iterator<Item = (NodeId, NodeId, i64)> {
        let from =
            |a| self.from(a).iter().filter(move |own| a < own.0).map(move |own| (a, own.0, own.1));
        (0..self.starts.len() - 1).map(NodeId::new).flat_map(from)
    }
}
