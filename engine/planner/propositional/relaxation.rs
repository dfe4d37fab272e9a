//! Estimates how far a state is from the wants, by the plan that would do if nothing were ever
//! undone (Hoffmann and Nebel's FF heuristic). If there is no such plan, there is no real one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grounding::{Graph, NodeId};

const UNREACHED: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct NodeState {
    cost: u64,
    /// For `and`, how many parts are unreached. For `or`, the cheapest part.
    unreached_or_cheapest: u32,
    is_all: bool,
    is_used: bool,
}

pub struct Relaxation<'g> {
    graph: &'g Graph,
    /// By node: what taking it costs.
    weights: Vec<u64>,
    /// By node: where the nodes that it is a part of start in `parents`.
    starts: Vec<u32>,
    parents: Vec<NodeId>,
    initial_states: Vec<NodeState>,
    states: Vec<NodeState>,
    queue: BinaryHeap<Reverse<(u64, NodeId)>>,
    pending: Vec<NodeId>,
    /// After an estimate: the operators that can be taken.
    pub possible: Vec<u32>,
}

impl<'g> Relaxation<'g> {
    /// Without `counts_costs`, every operator costs 1.
    pub fn new(graph: &'g Graph, counts_costs: bool) -> Self {
        let mut is_read = vec![false; graph.nodes.len()];
        let parts = graph.nodes[graph.always as usize..].iter().flat_map(|node| &node.parts);
        parts.for_each(|&part| is_read[part as usize] = true);
        let mut edges: Vec<(NodeId, NodeId)> = Vec::new();
        for (node, id) in graph.nodes.iter().zip(0..) {
            if id >= graph.always || is_read[id as usize] {
                edges.extend(node.parts.iter().map(|&part| (part, id)));
            }
        }
        edges.sort_unstable();
        let start = |node| edges.partition_point(|&(part, _)| (part as usize) < node) as u32;
        let weight =
            |operator: u32| if counts_costs { graph.operators[operator as usize].cost } else { 1 };
        let initial_states = graph.nodes.iter().map(|node| NodeState {
            cost: if node.is_all { 0 } else { UNREACHED },
            unreached_or_cheapest: node.parts.len() as u32,
            is_all: node.is_all,
            is_used: false,
        });
        Self {
            graph,
            weights: graph.nodes.iter().map(|node| node.operator.map_or(0, weight)).collect(),
            starts: (0..=graph.nodes.len()).map(start).collect(),
            parents: edges.iter().map(|&(_, parent)| parent).collect(),
            initial_states: initial_states.collect(),
            states: Vec::new(),
            queue: BinaryHeap::new(),
            pending: Vec::new(),
            possible: Vec::new(),
        }
    }

    /// The effort of one estimate.
    pub fn size(&self) -> usize {
        (self.initial_states.len() + self.parents.len()) / 2
    }

    pub fn weight(&self, operator: u32) -> u64 {
        self.weights[self.graph.operators[operator as usize].needs as usize]
    }

    /// Whether the last relaxed plan takes an operator.
    pub fn is_helpful(&self, operator: u32) -> bool {
        self.states[self.graph.operators[operator as usize].needs as usize].is_used
    }

    /// The operators of the last relaxed plan, each after those that it rests on.
    pub fn plan(&self) -> Vec<u32> {
        let operators =
            (0..self.graph.operators.len() as u32).filter(|&operator| self.is_helpful(operator));
        let mut plan: Vec<u32> = operators.collect();
        plan.sort_by_key(|&operator| {
            self.states[self.graph.operators[operator as usize].needs as usize].cost
        });
        plan
    }

    /// Passes on the costs of the pending nodes, which are final.
    fn propagate(&mut self) {
        while let Some(node) = self.pending.pop() {
            let (index, cost) = (node as usize, self.states[node as usize].cost);
            for &parent in
                &self.parents[self.starts[index] as usize..self.starts[index + 1] as usize]
            {
                let node_state = &mut self.states[parent as usize];
                if node_state.is_all {
                    (node_state.cost, node_state.unreached_or_cheapest) =
                        (node_state.cost + cost, node_state.unreached_or_cheapest - 1);
                    if node_state.unreached_or_cheapest == 0 {
                        let weight = self.weights[parent as usize];
                        if weight > 0 && node_state.cost == 0 {
                            self.possible.extend(self.graph.nodes[parent as usize].operator);
                        }
                        // Sums of sums grow exponentially.
                        node_state.cost = (node_state.cost + weight).min(1 << 40);
                        self.pending.push(parent);
                    }
                } else if cost < node_state.cost {
                    (node_state.cost, node_state.unreached_or_cheapest) = (cost, node);
                    self.queue.push(Reverse((cost, parent)));
                }
            }
        }
    }

    pub fn estimate(&mut self, state: &[u64]) -> Option<u64> {
        let graph = self.graph;
        self.states.clone_from(&self.initial_states);
        self.queue.clear();
        self.possible.clear();
        self.pending.extend((0..=graph.always).filter(|&node| graph.holds(node, state)));
        self.pending.iter().for_each(|&node| self.states[node as usize].cost = 0);
        loop {
            self.propagate();
            match self.queue.pop()? {
                Reverse((_, node)) if node == graph.wants => break,
                Reverse((cost, node)) if cost == self.states[node as usize].cost => {
                    self.pending.push(node)
                }
                _ => {}
            }
        }
        let mut total = 0;
        self.pending.push(graph.wants);
        while let Some(node) = self.pending.pop() {
            let node_state = &mut self.states[node as usize];
            if node_state.cost > 0 && !std::mem::replace(&mut node_state.is_used, true) {
                total += self.weights[node as usize];
                match node_state.is_all {
                    true => self.pending.extend(&graph.nodes[node as usize].parts),
                    false => self.pending.push(node_state.unreached_or_cheapest),
                }
            }
        }
        self.possible.sort_unstable();
        Some(total)
    }
}
