//! Guesses how far a state is from the wants, by the plan that would do if nothing were ever undone
//! (Hoffmann and Nebel's FF heuristic). If there is no such plan, there is no real one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grounding::{Graph, NodeId};

const UNREACHED: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Cell {
    cost: u64,
    /// For `and`, how many parts are unreached. For `or`, the cheapest part.
    note: u32,
    is_all: bool,
    is_used: bool,
}

pub struct Relaxation<'g> {
    graph: &'g Graph,
    /// By node: what taking it costs, and where its wholes start in `wholes`.
    weights: Vec<u64>,
    starts: Vec<u32>,
    wholes: Vec<NodeId>,
    blank: Vec<Cell>,
    cells: Vec<Cell>,
    queue: BinaryHeap<Reverse<(u64, NodeId)>>,
    pending: Vec<NodeId>,
    /// After a guess: the operators that can be taken.
    pub possible: Vec<u32>,
}

impl<'g> Relaxation<'g> {
    /// Without `counts_costs`, every operator costs 1.
    pub fn new(graph: &'g Graph, counts_costs: bool) -> Self {
        let mut is_read = vec![false; graph.nodes.len()];
        let parts = graph.nodes[graph.always as usize..].iter().flat_map(|own| &own.parts);
        parts.for_each(|&own| is_read[own as usize] = true);
        let mut edges: Vec<(NodeId, NodeId)> = Vec::new();
        for (node, id) in graph.nodes.iter().zip(0..) {
            if id >= graph.always || is_read[id as usize] {
                edges.extend(node.parts.iter().map(|&part| (part, id)));
            }
        }
        edges.sort_unstable();
        let start = |node| edges.partition_point(|own| (own.0 as usize) < node) as u32;
        let weight = |own: u32| if counts_costs { graph.operators[own as usize].cost } else { 1 };
        let blank = graph.nodes.iter().map(|own| Cell {
            cost: if own.is_all { 0 } else { UNREACHED },
            note: own.parts.len() as u32,
            is_all: own.is_all,
            is_used: false,
        });
        Self {
            graph,
            weights: graph.nodes.iter().map(|own| own.operator.map_or(0, weight)).collect(),
            starts: (0..=graph.nodes.len()).map(start).collect(),
            wholes: edges.iter().map(|own| own.1).collect(),
            blank: blank.collect(),
            cells: Vec::new(),
            queue: BinaryHeap::new(),
            pending: Vec::new(),
            possible: Vec::new(),
        }
    }

    /// The effort of one guess.
    pub fn size(&self) -> usize {
        (self.blank.len() + self.wholes.len()) / 2
    }

    pub fn weight(&self, operator: u32) -> u64 {
        self.weights[self.graph.operators[operator as usize].needs as usize]
    }

    /// Whether the last guess takes an operator.
    pub fn is_helpful(&self, operator: u32) -> bool {
        self.cells[self.graph.operators[operator as usize].needs as usize].is_used
    }

    /// Passes on the costs of the pending nodes, which are final.
    fn spread(&mut self) {
        while let Some(node) = self.pending.pop() {
            let (index, cost) = (node as usize, self.cells[node as usize].cost);
            for &whole in &self.wholes[self.starts[index] as usize..self.starts[index + 1] as usize]
            {
                let cell = &mut self.cells[whole as usize];
                if cell.is_all {
                    (cell.cost, cell.note) = (cell.cost + cost, cell.note - 1);
                    if cell.note == 0 {
                        let weight = self.weights[whole as usize];
                        if weight > 0 && cell.cost == 0 {
                            self.possible.extend(self.graph.nodes[whole as usize].operator);
                        }
                        // Sums of sums grow exponentially.
                        cell.cost = (cell.cost + weight).min(1 << 40);
                        self.pending.push(whole);
                    }
                } else if cost < cell.cost {
                    (cell.cost, cell.note) = (cost, node);
                    self.queue.push(Reverse((cost, whole)));
                }
            }
        }
    }

    pub fn guess(&mut self, state: &[u64]) -> Option<u64> {
        let graph = self.graph;
        self.cells.clone_from(&self.blank);
        self.queue.clear();
        self.possible.clear();
        self.pending.extend((0..=graph.always).filter(|&own| graph.holds(own, state)));
        self.pending.iter().for_each(|&own| self.cells[own as usize].cost = 0);
        loop {
            self.spread();
            match self.queue.pop()? {
                Reverse((_, node)) if node == graph.wants => break,
                Reverse((cost, node)) if cost == self.cells[node as usize].cost => {
                    self.pending.push(node)
                }
                _ => {}
            }
        }
        let mut total = 0;
        self.pending.push(graph.wants);
        while let Some(node) = self.pending.pop() {
            let cell = &mut self.cells[node as usize];
            if cell.cost > 0 && !std::mem::replace(&mut cell.is_used, true) {
                total += self.weights[node as usize];
                match cell.is_all {
                    true => self.pending.extend(&graph.nodes[node as usize].parts),
                    false => self.pending.push(cell.note),
                }
            }
        }
        self.possible.sort_unstable();
        Some(total)
    }
}
