//! Finds a way through an aim's listed steps. No one order of search suits every KB, so several
//! take turns, and the first to finish decides.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::prospects::Prospects;
use super::table::learn;
use super::unfolding::{Item, Unfolding};
use super::{MAX_BYTES, Puzzle};
use crate::base::Dice;
use crate::planner::Step;

/// The effort of one turn.
const TURN: u64 = 1 << 18;

/// Whether an item is stale, the aim's steps left, the targets unmet, and its depth.
type Rank = (bool, u32, u32, u32);

/// What to work on next.
enum Agenda {
    /// Depth first, with methods in their author's order.
    Written(Vec<Item>),
    /// The same, but last first. Authors tend to begin with the method that does nothing.
    Reversed(Vec<Item>),
    /// Furthest on first. What differs in no single fact from all that got as far is stale, and waits.
    Nearest(BinaryHeap<Reverse<(Rank, Item)>>, FxHashMap<[u32; 4], Vec<u64>>),
    /// Depth first in a random order. It starts afresh now and then, which undoes an early mistake.
    Shuffled(Vec<Item>, Box<Dice>),
}

impl Agenda {
    /// Takes in a search's fresh items, and gives the next.
    fn next(&mut self, search: &mut Unfolding, prospects: &Prospects) -> Option<Item> {
        match self {
            Agenda::Written(stack) => {
                stack.extend(search.fresh.drain(..).rev());
                stack.pop()
            }
            Agenda::Reversed(stack) => {
                stack.append(&mut search.fresh);
                stack.pop()
            }
            Agenda::Nearest(heap, familiar) => {
                for mut item in std::mem::take(&mut search.fresh) {
                    let state = search.state(&item);
                    let unmet = prospects.unmet(&prospects.all, &state);
                    if let (0, Some(taken @ 1..)) = (item.call, item.taken) {
                        let stage = [item.left, unmet, item.recipe, taken];
                        item.is_stale = !learn(familiar.entry(stage).or_default(), &state);
                    }
                    heap.push(Reverse(((item.is_stale, item.left, unmet, item.depth), item)));
                }
                heap.pop().map(|own| own.0.1)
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
    unfolding: Unfolding,
    /// With prospects of its own it may miss a plan, so its failure proves nothing.
    guess: Option<Prospects>,
}

pub fn search(puzzle: &mut Puzzle, start: &[u64]) -> Option<Vec<Step>> {
    let sure = &mut Prospects::new(puzzle);
    let shuffled = |run| Agenda::Shuffled(Vec::new(), Box::new(Dice::new(&[run])));
    let nearest = Agenda::Nearest(BinaryHeap::new(), FxHashMap::default());
    let complete =
        [Agenda::Written(Vec::new()), nearest, Agenda::Reversed(Vec::new()), shuffled(1)];
    let guess = sure.narrowed(puzzle).map(|own| (Agenda::Written(Vec::new()), Some(own)));
    let all = complete.into_iter().map(|own| (own, None)).chain(guess);
    let begin =
        |(agenda, guess)| Search { agenda, unfolding: Unfolding::new(puzzle, sure, start), guess };
    let mut searches: VecDeque<Search> = all.map(begin).collect();
    let (mut run, mut turns) = (1, 0);
    'turns: while let Some(mut search) = searches.pop_front() {
        let Search { agenda, unfolding, guess } = &mut search;
        let (is_complete, end) = (guess.is_none(), puzzle.meter.spent.get() + TURN);
        while puzzle.meter.spent.get() < end {
            let prospects = guess.as_mut().unwrap_or(sure);
            match agenda.next(unfolding, prospects) {
                Some(item) => unfolding.work_on(item, puzzle, prospects),
                None if is_complete => return None,
                None => continue 'turns,
            }
            (!puzzle.meter.is_empty()).then_some(())?;
            if let Some(steps) = unfolding.steps(puzzle) {
                return Some(steps);
            }
        }
        if let Agenda::Shuffled(..) = agenda {
            turns += 1;
            if turns >= run_length(run) {
                (run, turns) = (run + 1, 0);
                (*agenda, *unfolding) = (shuffled(run), Unfolding::new(puzzle, sure, start));
            }
        }
        searches.extend((search.unfolding.bytes() < MAX_BYTES / 4).then_some(search));
    }
    puzzle.meter.give_up();
    None
}
