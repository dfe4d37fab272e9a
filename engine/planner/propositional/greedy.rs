//! Searches the states that free actions lead to, nearest to the wants first. It then spends a
//! little more on a cheaper plan.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::grounding::Graph;
use super::relaxation::Relaxation;
use super::table::{Interner, add_facts};
use super::{EffortMeter, MAX_BYTES, PlanningProblem};
use crate::planner::{Step, Work};

type Queue = BinaryHeap<Reverse<(u64, Move)>>;

/// The three queues take turns. The first has every move, and the second those of the relaxed plan.
/// The third has the moves from a novel state: one with a fact that no state with the same estimate
/// has had. Those lead off a plateau.
const EVERY: usize = 0;
const HELPFUL: usize = 1;
const NOVEL: usize = 2;
/// The further turns that helpful moves get whenever a state is the nearest yet.
const BOOST: i64 = 1000;
/// A relaxed plan with more steps than this is followed as far as it really goes. An estimate for
/// each of its steps would take the square of its length.
const LONG_RELAXED_PLAN: u64 = 250;

/// A state's number and an operator's. The state that it leads to is worked out only in its turn.
type Move = (u32, u32);

/// Operators in order, and their cost.
type Path = (Vec<u32>, u64);

pub fn search(problem: &mut PlanningProblem, start: &[u64]) -> Option<Vec<Step>> {
    let (graph, meter) = (&Graph::new(problem)?, &problem.meter);
    let mut best = best_first(graph, start, meter, None, &mut { usize::MAX })?;
    let mut estimates_left = meter.budget.improvement_nodes;
    while let Some(cheaper) = best_first(graph, start, meter, Some(best.1), &mut estimates_left) {
        best = cheaper;
    }
    let operators = best.0.into_iter().map(|operator| &graph.operators[operator as usize]);
    Some(
        operators
            .map(|operator| Step::new(Work::Action(operator.action), operator.args.clone()))
            .collect(),
    )
}

/// Takes each operator of a relaxed plan that can be taken in its turn. Gives those, and the state after.
fn leap(
    graph: &Graph,
    mut plan: Vec<u32>,
    state: &[u64],
    meter: &EffortMeter,
) -> (Vec<u32>, Vec<u64>) {
    let mut state = state.to_vec();
    plan.retain(|&operator| {
        let operator = &graph.operators[operator as usize];
        let is_possible = meter.spend(4 + state.len() / 8) && graph.holds(operator.needs, &state);
        if is_possible {
            state = graph.after(operator, &state);
        }
        is_possible
    });
    (plan, state)
}

/// With a `bound`, costs count and the plan must cost less than that.
fn best_first(
    graph: &Graph,
    start: &[u64],
    meter: &EffortMeter,
    bound: Option<u64>,
    estimates_left: &mut usize,
) -> Option<Path> {
    let (mut relaxation, mut states) = (Relaxation::new(graph, bound.is_some()), Interner::new());
    let mut queues: [(i64, Queue); 3] = Default::default();
    // By state: the move that led to it, and the cost so far.
    let mut visits: Vec<(Option<Move>, u64)> = vec![(None, 0)];
    // For a state that was reached in one leap: the operators before that of its move.
    let mut leaps: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    let mut facts_by_estimate: FxHashMap<u64, Vec<u64>> = FxHashMap::default();
    let (mut number, mut nearest) = (states.number(start), u64::MAX);
    loop {
        let (state, spent) = (states.get(number), visits[number as usize].1);
        if graph.holds(graph.wants, &state) {
            let mut path = Vec::new();
            while let Some((from, operator)) = visits[number as usize].0 {
                path.push(operator);
                path.extend(leaps.get(&number).into_iter().flatten().rev());
                number = from;
            }
            path.reverse();
            let cost = path.iter().map(|&operator| graph.operators[operator as usize].cost).sum();
            return bound.is_none_or(|bound| cost < bound).then_some((path, cost));
        }
        *estimates_left =
            estimates_left.checked_sub(1).filter(|_| meter.spend(relaxation.size()))?;
        if let Some(estimate) = relaxation.estimate(&state) {
            let is_novel = add_facts(facts_by_estimate.entry(estimate).or_default(), &state);
            let is_nearest = estimate < nearest;
            if is_nearest {
                (nearest, queues[HELPFUL].0) = (estimate, queues[HELPFUL].0 - BOOST);
            }
            meter.spend(relaxation.possible.len() * 4);
            for &operator in &relaxation.possible {
                let (weight, is_helpful) =
                    (relaxation.weight(operator), relaxation.is_helpful(operator));
                let rank = match bound {
                    Some(bound) if spent + weight >= bound => continue,
                    Some(_) if is_helpful => spent + weight + 2 * estimate.saturating_sub(weight),
                    Some(_) => spent + weight + 2 * estimate,
                    None => estimate,
                };
                let is_greedy = bound.is_none();
                for (queue, fits) in [
                    (EVERY, true),
                    (HELPFUL, is_helpful && is_greedy),
                    (NOVEL, is_novel && is_greedy),
                ] {
                    queues[queue].1.extend(fits.then_some(Reverse((rank, (number, operator)))));
                }
            }
            if bound.is_none() && is_nearest && estimate > LONG_RELAXED_PLAN {
                let (mut taken, after) = leap(graph, relaxation.plan(), &state, meter);
                let next = states.number(&after);
                if let Some(last) = taken.pop().filter(|_| next as usize == visits.len()) {
                    visits.push((Some((number, last)), spent));
                    leaps.insert(next, taken);
                    number = next;
                    continue;
                }
            }
        }
        if states.bytes + queues.iter().map(|(_, queue)| queue.len() * 24).sum::<usize>()
            > MAX_BYTES
        {
            meter.give_up();
        }
        number = loop {
            let (turns, queue) = queues
                .iter_mut()
                .filter(|(_, queue)| !queue.is_empty())
                .min_by_key(|(turns, _)| *turns)?;
            let Reverse((_, (from, operator))) =
                queue.pop().filter(|_| meter.spend(32 + state.len()))?;
            let taken = &graph.operators[operator as usize];
            let next = states.number(&graph.after(taken, &states.get(from)));
            let visit = (Some((from, operator)), visits[from as usize].1 + taken.cost);
            *turns += 1;
            match visits.get_mut(next as usize) {
                None => visits.push(visit),
                Some(earlier) if bound.is_some() && visit.1 < earlier.1 => *earlier = visit,
                Some(_) => continue,
            }
            break next;
        };
    }
}
