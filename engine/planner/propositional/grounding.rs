//! Lists every action that could ever be taken, with its things, as one graph of `and` and `or`.

use smallvec::SmallVec;

use super::PlanningProblem;
use super::matching::{View, unify};
use super::rules::*;
use super::table::{has_bit, set_bit};
use crate::logic::{Bindings, GO_ON};
use crate::model::*;

const EFFORT_PER_OPERATOR: usize = 16;
/// After this many rounds over the actions, a long chain is likely, where a round adds one link.
const PLAIN_ROUNDS: usize = 32;
const MAX_NODES: usize = 8_000_000;

/// A position in `Graph::nodes`. The first two for each bit say that its fact holds, and does not.
pub type NodeId = u32;

#[derive(Clone, Default)]
pub struct Node {
    /// True for `and`, and false for `or`. A fact is an `or` of the ways to bring it about.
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

fn add_results(problem: &mut PlanningProblem, schema: &ActionSchema, groundings: &[Bindings]) {
    for args in groundings {
        for (holds, topic, fact) in problem.changed_facts(schema, View::Optimistic, args) {
            holds.then(|| problem.table.add(topic, &fact));
        }
    }
}

/// Takes the actions that need a new fact, and then those that need what they give, and so on.
/// `followed` has, by topic, how many facts are not new.
fn follow_new_facts(problem: &mut PlanningProblem, mut followed: Vec<usize>) {
    let (rules, model) = (problem.rules, problem.situation.model);
    while !problem.meter.is_exhausted() {
        let mut topics = problem.table.by_topic.iter().zip(&followed).enumerate();
        let next = topics.find_map(|(topic, (facts, &count))| {
            Some((topic, facts.entries.get(count)?.args.clone()))
        });
        let Some((topic, fact)) = next else { return };
        followed[topic] += 1;
        for schema in &rules.actions {
            for (test, _) in &schema.needs.parts {
                if let Test::Atom(atom) = test
                    && atom.topic == topic
                    && let Some(mut given) =
                        schema.needs.bindings(model, &[problem.situation.agent.into()])
                    && unify(model, &schema.needs, &atom.terms, &fact, &mut given)
                {
                    let groundings = problem.groundings(schema, View::Optimistic, &given);
                    add_results(problem, schema, &groundings);
                }
            }
        }
    }
}

/// The ways of doing each action, supposing that no fact ever ends. Adds whatever they give to the
/// table.
fn reach(problem: &mut PlanningProblem) -> Option<Vec<Vec<Bindings>>> {
    let (actions, given) = (&problem.rules.actions, [problem.situation.agent.into()]);
    let (mut groundings, mut unchanged) = (vec![Vec::new(); actions.len()], 0);
    for (turn, index) in (0..actions.len()).cycle().enumerate() {
        let known = problem.table.bits;
        let counts = (turn >= PLAIN_ROUNDS * actions.len())
            .then(|| problem.table.by_topic.iter().map(|facts| facts.entries.len()).collect());
        groundings[index] = problem.groundings(&actions[index], View::Optimistic, &given);
        add_results(problem, &actions[index], &groundings[index]);
        if let Some(counts) = counts {
            follow_new_facts(problem, counts);
        }
        unchanged = if problem.table.bits == known { unchanged + 1 } else { 0 };
        if unchanged == actions.len() || problem.meter.is_exhausted() {
            break;
        }
    }
    (!problem.meter.is_exhausted()).then_some(groundings)
}

impl Graph {
    pub fn new(problem: &mut PlanningProblem) -> Option<Self> {
        let (groundings, always) = (reach(problem)?, 2 * problem.table.bits);
        let mut nodes = vec![Node::default(); always as usize + 2];
        nodes[always as usize].is_all = true;
        let mut graph = Graph { nodes, operators: Vec::new(), wants: 0, always };
        let mut actions: Vec<_> = problem.rules.actions.iter().zip(groundings).collect();
        if problem.meter.breaks_ties_by_lot() {
            let situation = &problem.situation;
            let lot = |arg: &Value| arg.entity().map(|thing| super::lot_of(situation, thing));
            actions.sort_by_cached_key(|(schema, _)| situation.lot_of(Task::Action(schema.action)));
            for (_, groundings) in &mut actions {
                groundings.sort_by_cached_key(|args| args.iter().map(lot).collect::<Vec<_>>());
            }
        }
        for (schema, groundings) in actions {
            for mut args in groundings {
                graph.add_operator(problem, schema, &mut args);
                if graph.nodes.len() > MAX_NODES || !problem.meter.spend(EFFORT_PER_OPERATOR) {
                    problem.meter.give_up();
                    return None;
                }
            }
        }
        let given = &mut Bindings::from_slice(problem.rules.given);
        let wants = graph.query(problem, &problem.rules.wants, true, given);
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
        parts.retain(|part| *part != self.truth(is_all));
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            _ if parts.contains(&self.truth(!is_all)) => self.truth(!is_all),
            [] => self.truth(is_all),
            [only] => only,
            _ => self.add(Node { is_all, parts, operator: None }),
        }
    }

    fn query(
        &mut self,
        problem: &PlanningProblem,
        query: &Query,
        wanted: bool,
        bindings: &mut Bindings,
    ) -> NodeId {
        let parts = query
            .parts
            .iter()
            .map(|(test, _)| self.test(problem, test, wanted, bindings))
            .collect();
        self.combine(wanted, parts)
    }

    fn test(
        &mut self,
        problem: &PlanningProblem,
        test: &Test,
        wanted: bool,
        bindings: &mut Bindings,
    ) -> NodeId {
        problem.meter.spend(4);
        match test {
            Test::Atom(atom) => {
                match problem.table.by_topic[atom.topic].find(&values(&atom.terms, bindings)) {
                    Some(entry) => entry.bit.map_or(self.truth(wanted), |bit| literal(bit, wanted)),
                    None => self.truth(!wanted),
                }
            }
            Test::Same(_) | Test::Fixed(_) => {
                self.truth(problem.holds(test, View::Pessimistic, bindings) == wanted)
            }
            Test::Not(inner) => self.test(problem, inner, !wanted, bindings),
            Test::All(parts) | Test::Any(parts) => {
                let parts =
                    parts.iter().map(|part| self.test(problem, part, wanted, bindings)).collect();
                self.combine(matches!(test, Test::All(_)) == wanted, parts)
            }
            Test::Some(query) => {
                let mut cases = SmallVec::new();
                _ = problem.each_inner(query, View::Optimistic, bindings, &mut |bindings| {
                    cases.push(self.query(problem, query, wanted, bindings));
                    GO_ON
                });
                self.combine(!wanted, cases)
            }
        }
    }

    fn add_operator(
        &mut self,
        problem: &PlanningProblem,
        schema: &ActionSchema,
        args: &mut Bindings,
    ) {
        let (known, count) = (self.nodes.len() as NodeId, args.len());
        let mut needs = self.query(problem, &schema.needs, true, args);
        if needs < known || !self.nodes[needs as usize].is_all {
            needs = self.add(Node { is_all: true, parts: [needs][..].into(), operator: None });
        }
        self.nodes[needs as usize].operator = Some(self.operators.len() as u32);
        args.truncate(count);
        let mut effects = Vec::new();
        for FactChange { when, atom, holds } in &schema.changes {
            _ = problem.each_inner(when, View::Optimistic, args, &mut |bindings| {
                let entry = problem.table.by_topic[atom.topic].find(&values(&atom.terms, bindings));
                if let Some(bit) = entry.and_then(|entry| entry.bit) {
                    let (condition, result) =
                        (self.query(problem, when, true, bindings), literal(bit, *holds));
                    let giver = self.combine(true, [needs, condition][..].into());
                    self.nodes[result as usize].parts.push(giver);
                    effects.push((condition, result));
                }
                GO_ON
            });
        }
        effects.sort_by_key(|(_, result)| result % 2 == 0);
        let (situation, action) = (&problem.situation, schema.action);
        let cost =
            situation.action_cost(situation.beliefs, action, args).max(crate::base::SECOND) as u64;
        self.operators.push(Operator { action, args: args[..count].into(), cost, needs, effects });
    }

    pub fn holds(&self, node: NodeId, state: &[u64]) -> bool {
        let Node { is_all, parts, .. } = &self.nodes[node as usize];
        match is_all {
            _ if node < self.always => has_bit(state, node / 2) == node.is_multiple_of(2),
            true => parts.iter().all(|&part| self.holds(part, state)),
            false => parts.iter().any(|&part| self.holds(part, state)),
        }
    }

    pub fn after(&self, operator: &Operator, state: &[u64]) -> Vec<u64> {
        let mut after = state.to_vec();
        for &(_, result) in
            operator.effects.iter().filter(|&&(condition, _)| self.holds(condition, state))
        {
            set_bit(&mut after, result / 2, result.is_multiple_of(2));
        }
        after
    }
}
