//! Finds a way through an aim's listed steps. No one order of search suits every KB, so several
//! take turns, and the first to finish decides.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::earley::{Chart, Item};
use super::table::add_facts;
use super::targets::ReachableTargets;
use super::{MAX_BYTES, PlanningProblem};
use crate::base::Dice;
use crate::planner::Step;

/// The effort of one turn.
const EFFORT_PER_TURN: u64 = 1 << 18;

/// Whether an item is stale, the aim's steps left, the targets unmet, and its depth.
type Rank = (bool, u32, u32, u32);

/// What to work on next.
enum Agenda {
    /// Depth first, with methods in their author's order.
    Written(Vec<Item>),
    /// The same, but last first. Authors tend to begin with the method that does nothing.
    Reversed(Vec<Item>),
    /// Nearest to the end first. An item is stale, and waits, if every fact of its state has been
    /// seen in some item that got as far.
    Nearest(BinaryHeap<Reverse<(Rank, Item)>>, FxHashMap<[u32; 4], Vec<u64>>),
    /// Depth first in a random order. It starts afresh now and then, which undoes an early mistake.
    Shuffled(Vec<Item>, Box<Dice>),
}

impl Agenda {
    /// Takes in a search's fresh items, and gives the next.
    fn next(&mut self, search: &mut Chart, targets: &ReachableTargets) -> Option<Item> {
        match self {
            Agenda::Written(stack) => {
                stack.extend(search.fresh.drain(..).rev());
                stack.pop()
            }
            Agenda::Reversed(stack) => {
                stack.append(&mut search.fresh);
                stack.pop()
            }
            Agenda::Nearest(heap, facts_by_stage) => {
                for mut item in std::mem::take(&mut search.fresh) {
                    let state = search.state(&item);
                    let unmet = targets.unmet(&targets.all, &state);
                    if let (0, Some(taken @ 1..)) = (item.call, item.taken) {
                        let stage = [item.left, unmet, item.method, taken];
                        item.is_stale =
                            !add_facts(facts_by_stage.entry(stage).or_default(), &state);
                    }
                    heap.push(Reverse(((item.is_stale, item.left, unmet, item.depth), item)));
                }
                heap.pop().map(|ranked| ranked.0.1)
            }
            Agenda::Shuffled(stack, dice) => {
                dice.shuffle(&mut search.fresh);
                stack.append(&mut search.fresh);
                stack.pop()
            }
        }
    }
}

/// 1, 1, 2, 1, 1, 2, 4, 1, ...: Luby's lengths for runs whose best length is unknown.
fn run_length(mut run: u64) -> u64 {
    while !(run + 1).is_power_of_two() {
        run -= (1 << run.ilog2()) - 1;
    }
    run.div_ceil(2)
}

struct Search {
    agenda: Agenda,
    chart: Chart,
    /// A guess at which steps serve which targets. A search that has one may miss a plan, so its
    /// failure proves nothing.
    guess: Option<ReachableTargets>,
}

pub fn search(problem: &mut PlanningProblem, start: &[u64]) -> Option<Vec<Step>> {
    let exact = &mut ReachableTargets::new(problem);
    let shuffled = |run| Agenda::Shuffled(Vec::new(), Box::new(Dice::new(&[run])));
    let nearest = Agenda::Nearest(BinaryHeap::new(), FxHashMap::default());
    let complete =
        [Agenda::Written(Vec::new()), nearest, Agenda::Reversed(Vec::new()), shuffled(1)];
    let guess =
        exact.narrowed(problem).map(|narrowed| (Agenda::Written(Vec::new()), Some(narrowed)));
    let all = complete.into_iter().map(|agenda| (agenda, None)).chain(guess);
    let begin =
        |(agenda, guess)| Search { agenda, chart: Chart::new(problem, exact, start), guess };
    let mut searches: VecDeque<Search> = all.map(begin).collect();
    let (mut run, mut turns) = (1, 0);
    'turns: while let Some(mut search) = searches.pop_front() {
        let Search { agenda, chart, guess } = &mut search;
        let (is_complete, end) = (guess.is_none(), problem.meter.spent.get() + EFFORT_PER_TURN);
        while problem.meter.spent.get() < end {
            let targets = guess.as_mut().unwrap_or(exact);
            match agenda.next(chart, targets) {
                Some(item) => chart.work_on(item, problem, targets),
                None if is_complete => return None,
                None => continue 'turns,
            }
            if let Some(steps) = chart.steps(problem) {
                return Some(steps);
            }
            if problem.meter.is_exhausted() {
                return None;
            }
        }
        if let Agenda::Shuffled(..) = agenda {
            turns += 1;
            if turns >= run_length(run) {
                (run, turns) = (run + 1, 0);
                (*agenda, *chart) = (shuffled(run), Chart::new(problem, exact, start));
            }
        }
        searches.extend((search.chart.bytes() < MAX_BYTES / 4).then_some(search));
    }
    problem.meter.give_up();
    None
}
