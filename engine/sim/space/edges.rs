//! The ground's edges and their lengths, stored so that one node's edges are adjacent.

use super::NodeId;

pub struct Edges {
    /// Where each node's edges begin in `ends`. One extra entry marks the end of the last node's.
    starts: Vec<u32>,
    ends: Vec<(NodeId, i64)>,
}

impl Edges {
    /// If two edges join the same nodes, only the shorter is kept.
    pub fn new(nodes: usize, edges: &[(NodeId, NodeId, i64)]) -> Self {
        let mut all: Vec<_> =
            edges.iter().flat_map(|&(a, b, length)| [(a, b, length), (b, a, length)]).collect();
        all.sort_unstable();
        all.dedup_by_key(|&mut (from, to, _)| (from, to));
        let mut passed = 0;
        let start = |node| {
            passed += all[passed..].iter().take_while(|(from, ..)| from.index() < node).count();
            passed as u32
        };
        Self {
            starts: (0..=nodes).map(start).collect(),
            ends: all.iter().map(|&(_, to, length)| (to, length)).collect(),
        }
    }

    pub fn from(&self, node: NodeId) -> &[(NodeId, i64)] {
        &self.ends[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }

    pub fn length(&self, from: NodeId, to: NodeId) -> Option<i64> {
        let all = self.from(from);
        Some(all[all.binary_search_by_key(&to, |&(end, _)| end).ok()?].1)
    }

    /// Every edge once, with its lower-numbered node first.
    pub fn all(&self) -> impl Iterator<Item = (NodeId, NodeId, i64)> {
        let from = |a| {
            self.from(a)
                .iter()
                .filter(move |&&(b, _)| a < b)
                .map(move |&(b, length)| (a, b, length))
        };
        (0..self.starts.len() - 1).map(NodeId::new).flat_map(from)
    }
}
