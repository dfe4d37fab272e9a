//! Lists every action that could ever be taken, with its things, as one graph of `and` and `or`.

use smallvec::SmallVec;

use super::Puzzle;
use super::matching::View;
use super::rules::*;
use super::table::{has, put};
use crate::logic::{Bindings, GO_ON};
use crate::model::*;

/// The effort of adding one node, and how many there is room for.
const KEEPING: usize = 16;
const MAX_NODES: usize = 8_000_000;

/// A position in `Graph::nodes`. The first two for each bit say that its fact holds, and does not.
pub type NodeId = u32;

#[derive(Clone, Default)]
pub struct Node {
    /// It holds if all its parts do, and otherwise if any does. A fact's parts are what gives it.
    pub is_all: bool,
    pub parts: SmallVec<[NodeId; 4]>,
    /// The position of the operator whose needs these are.
    pub operator: Option<u32>,
}

pub struct Operator {
    pub action: ActionId,
    pub args: Values,
    pub cost: u64,
    pub needs: NodeId,
    /// Each condition with what follows if it holds. What ends a fact comes first.
    effects: Vec<(NodeId, NodeId)>,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    pub operators: Vec<Operator>,
    pub wants: NodeId,
    /// The node after those of the facts, which always holds. The next never does.
    pub always: NodeId,
}

fn literal(bit: u32, holds: bool) -> NodeId {
    2 * bit + u32::from(!holds)
}

/// The ways of doing each deed, if no fact ever ended. Adds whatever they give to the table.
fn reach(puzzle: &mut Puzzle) -> Option<Vec<Vec<Bindings>>> {
    let (deeds, given) = (&puzzle.rules.deeds, [puzzle.situation.agent.into()]);
    let (mut ways, mut unchanged) = (vec![Vec::new(); deeds.len()], 0);
    for index in (0..deeds.len()).cycle() {
        let known = puzzle.table.bits;
        ways[index] = puzzle.ways(&deeds[index], View::Hopeful, &given);
        for args in &ways[index] {
            for (holds, topic, fact) in puzzle.switched(&deeds[index], View::Hopeful, args) {
                holds.then(|| puzzle.table.add(topic, &fact));
            }
        }
        unchanged = if puzzle.table.bits == known { unchanged + 1 } else { 0 };
        if unchanged == deeds.len() || puzzle.meter.is_empty() {
            break;
        }
    }
    (!puzzle.meter.is_empty()).then_some(ways)
}

impl Graph {
    pub fn new(puzzle: &mut Puzzle) -> Option<Self> {
        let (ways, always) = (reach(puzzle)?, 2 * puzzle.table.bits);
        let mut nodes = vec![Node::default(); always as usize + 2];
        nodes[always as usize].is_all = true;
        let mut graph = Graph { nodes, operators: Vec::new(), wants: 0, always };
        for (deed, ways) in puzzle.rules.deeds.iter().zip(ways) {
            for mut args in ways {
                graph.add_operator(puzzle, deed, &mut args);
                if graph.nodes.len() > MAX_NODES || !puzzle.meter.spend(KEEPING) {
                    puzzle.meter.give_up();
                    return None;
                }
            }
        }
        let given = &mut Bindings::from_slice(puzzle.rules.given);
        let wants = graph.query(puzzle, &puzzle.rules.wants, true, given);
        graph.wants = graph.add(Node { parts: [wants][..].into(), ..Node::default() });
        Some(graph)
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() as NodeId - 1
    }

    fn truth(&self, holds: bool) -> NodeId {
        self.always + u32::from(!holds)
    }

    fn combine(&mut self, is_all: bool, mut parts: SmallVec<[NodeId; 4]>) -> NodeId {
        parts.retain(|own| *own != self.truth(is_all));
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            _ if parts.contains(&self.truth(!is_all)) => self.truth(!is_all),
            [] => self.truth(is_all),
            [only] => only,
            _ => self.add(Node { is_all, parts, operator: None }),
        }
    }

    fn query(&mut self, puzzle: &Puzzle, query: &Query, wanted: bool, b: &mut Bindings) -> NodeId {
        let parts = query.parts.iter().map(|own| self.test(puzzle, &own.0, wanted, b)).collect();
        self.combine(wanted, parts)
    }

    fn test(&mut self, puzzle: &Puzzle, test: &Test, wanted: bool, b: &mut Bindings) -> NodeId {
        puzzle.meter.spend(4);
        match test {
            Test::Atom(atom) => {
                match puzzle.table.shelves[atom.topic].find(&values(&atom.terms, b)) {
                    Some(entry) => entry.bit.map_or(self.truth(wanted), |bit| literal(bit, wanted)),
                    None => self.truth(!wanted),
                }
            }
            Test::Same(_) | Test::Fixed(_) => {
                self.truth(puzzle.holds(test, View::Sure, b) == wanted)
            }
            Test::Not(inner) => self.test(puzzle, inner, !wanted, b),
            Test::All(parts) | Test::Any(parts) => {
                let parts = parts.iter().map(|own| self.test(puzzle, own, wanted, b)).collect();
                self.combine(matches!(test, Test::All(_)) == wanted, parts)
            }
            Test::Some(query) => {
                let mut cases = SmallVec::new();
                _ = puzzle.each_inner(query, View::Hopeful, b, &mut |b| {
                    cases.push(self.query(puzzle, query, wanted, b));
                    GO_ON
                });
                self.combine(!wanted, cases)
            }
        }
    }

    fn add_operator(&mut self, puzzle: &Puzzle, deed: &Deed, args: &mut Bindings) {
        let (known, count) = (self.nodes.len() as NodeId, args.len());
        let mut needs = self.query(puzzle, &deed.needs, true, args);
        if needs < known || !self.nodes[needs as usize].is_all {
            needs = self.add(Node { is_all: true, parts: [needs][..].into(), operator: None });
        }
        self.nodes[needs as usize].operator = Some(self.operators.len() as u32);
        args.truncate(count);
        let mut effects = Vec::new();
        for Switch { when, atom, holds } in &deed.switches {
            _ = puzzle.each_inner(when, View::Hopeful, args, &mut |b| {
                let entry = puzzle.table.shelves[atom.topic].find(&values(&atom.terms, b));
                if let Some(bit) = entry.and_then(|own| own.bit) {
                    let (condition, result) =
                        (self.query(puzzle, when, true, b), literal(bit, *holds));
                    let giver = self.combine(true, [needs, condition][..].into());
                    self.nodes[result as usize].parts.push(giver);
                    effects.push((condition, result));
                }
                GO_ON
            });
        }
        effects.sort_by_key(|own| own.1 % 2 == 0);
        let (situation, action) = (&puzzle.situation, deed.action);
        let cost = situation.price(situation.beliefs, action, args).max(crate::base::SECOND) as u64;
        self.operators.push(Operator { action, args: args[..count].into(), cost, needs, effects });
    }

    pub fn holds(&self, node: NodeId, state: &[u64]) -> bool {
        let Node { is_all, parts, .. } = &self.nodes[node as usize];
        match is_all {
            _ if node < self.always => has(state, node / 2) == node.is_multiple_of(2),
            true => parts.iter().all(|&own| self.holds(own, state)),
            false => parts.iter().any(|&own| self.holds(own, state)),
        }
    }

    pub fn after(&self, operator: &Operator, state: &[u64]) -> Vec<u64> {
        let mut after = state.to_vec();
        for &(_, result) in operator.effects.iter().filter(|own| self.holds(own.0, state)) {
            put(&mut after, result / 2, result.is_multiple_of(2));
        }
        after
    }
}
