//! Unfolds events into actions, as Earley's parser unfolds a grammar. An event is worked out once for
//! each state that it starts in, and whoever else needs it there waits for its outcomes. So every
//! search ends, even where an event starts with itself, and nothing here recurses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Puzzle;
use super::matching::{View, unify};
use super::prospects::Prospects;
use super::rules::*;
use super::table::{Pool, put};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{Step, Work};

/// The effort of keeping one item.
const KEEPING: usize = 48;

/// A position in `Unfolding::traces`.
type Trail = Option<u32>;

/// Steps in order, as a tree that is shared between the items that have taken them.
enum Trace {
    Step(Work, u32),
    Join(u32, u32),
}

/// A recipe that is partly done. Lists and states are numbers in the pools.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    pub call: u32,
    pub recipe: u32,
    /// How many of its steps are done. `None` until its needs have been matched.
    pub taken: Option<u32>,
    bindings: u32,
    state: u32,
    /// An event that is a recipe's last step takes over that recipe's call, or a long loop would
    /// hand each outcome up through every round. These are then the call's arguments and steps so far.
    inherited: Option<u32>,
    before: Trail,
    done: Trail,
    /// How many of the aim's own steps were left, and how many items led here.
    pub left: u32,
    pub depth: u32,
    /// For the agenda, which has it handed on to the items that follow.
    pub is_stale: bool,
}

#[derive(Clone, Copy)]
struct Outcome {
    args: u32,
    state: u32,
    steps: Trail,
}

/// An event, begun in some state.
struct Call {
    /// The targets that nothing after it could bring about.
    duty: u32,
    waiting: Vec<Item>,
    outcomes: Vec<Outcome>,
}

pub struct Unfolding {
    /// What is yet to be put on the agenda, the most promising first.
    pub fresh: Vec<Item>,
    lists: Pool<Value>,
    sets: Pool<u64>,
    traces: Vec<Trace>,
    /// The aim's is the first.
    calls: Vec<Call>,
    by_start: FxHashMap<(usize, [u32; 3]), u32>,
    seen: FxHashSet<([u32; 4], [Option<u32>; 2])>,
    seen_outcomes: FxHashSet<[u32; 3]>,
    /// By recipe, first step and bindings: the targets that the steps from there could bring about.
    hopes: FxHashMap<[u32; 3], u32>,
    found: Option<Trail>,
}

impl Unfolding {
    pub fn new(puzzle: &Puzzle, prospects: &Prospects, start: &[u64]) -> Self {
        let (mut lists, mut sets) = (Pool::new(), Pool::new());
        let aim = Call { duty: sets.number(&prospects.all), waiting: vec![], outcomes: vec![] };
        let first = Item {
            call: 0,
            recipe: 0,
            taken: None,
            bindings: lists.number(puzzle.rules.given),
            state: sets.number(start),
            inherited: None,
            before: None,
            done: None,
            left: u32::MAX,
            depth: 0,
            is_stale: false,
        };
        Self {
            fresh: vec![first],
            lists,
            sets,
            traces: Vec::new(),
            calls: vec![aim],
            by_start: FxHashMap::default(),
            seen: FxHashSet::default(),
            seen_outcomes: FxHashSet::default(),
            hopes: FxHashMap::default(),
            found: None,
        }
    }

    pub fn bytes(&self) -> usize {
        let items = self.seen.len() * 160 + self.calls.len() * 320 + self.traces.len() * 32;
        items + self.lists.bytes + self.sets.bytes
    }

    pub fn state(&self, item: &Item) -> std::rc::Rc<[u64]> {
        self.sets.get(item.state)
    }

    fn join(&mut self, first: Trail, second: Trail) -> Trail {
        let (Some(first), Some(second)) = (first, second) else { return first.or(second) };
        self.traces.push(Trace::Join(first, second));
        Some(self.traces.len() as u32 - 1)
    }

    fn leaf(&mut self, work: Work, args: u32) -> Trail {
        self.traces.push(Trace::Step(work, args));
        Some(self.traces.len() as u32 - 1)
    }

    /// All the steps of an item's call so far, now that its recipe's variables have their values.
    fn trail(&mut self, item: &Item, recipe: &Recipe, bindings: u32) -> Trail {
        let method = recipe.work.and_then(|work| self.leaf(work, bindings));
        let own = self.join(method, item.done);
        self.join(item.before, own)
    }

    /// Keeps an item, unless one with the same future has been kept.
    fn keep(&mut self, mut item: Item, bindings: &[Value], puzzle: &Puzzle) {
        let recipe = &puzzle.rules.recipes[item.recipe as usize];
        let live = item.taken.map_or(Slots::MAX, |own| recipe.live[own as usize]);
        let hide = |(slot, &own): (usize, _)| if live >> slot & 1 == 1 { own } else { BLANK };
        let future =
            self.lists.number(&bindings.iter().enumerate().map(hide).collect::<Bindings>());
        puzzle.meter.spend(KEEPING);
        let key = ([item.call, item.recipe, future, item.state], [item.taken, item.inherited]);
        if self.seen.insert(key) {
            if let (0, Some(taken)) = (item.recipe, item.taken) {
                item.left = recipe.steps.len() as u32 - taken;
            }
            (item.bindings, item.depth) = (self.lists.number(bindings), item.depth + 1);
            self.fresh.push(item);
        }
    }

    /// The targets that must hold once an item has taken so many steps.
    fn duty(&mut self, item: &Item, taken: u32, puzzle: &Puzzle, all: &mut Prospects) -> Vec<u64> {
        let mut duty = self.sets.get(self.calls[item.call as usize].duty).to_vec();
        if duty.iter().any(|&own| own != 0) {
            let key = [item.recipe, taken, item.bindings];
            let hopes = *self.hopes.entry(key).or_insert_with(|| {
                let (mut hopes, bindings) = (vec![0; duty.len()], self.lists.get(item.bindings));
                let steps = &puzzle.rules.recipes[item.recipe as usize].steps[taken as usize..];
                puzzle.meter.spend(steps.len() * (4 + duty.len()));
                for (callee, terms) in steps {
                    let own = all.of(puzzle, *callee, values(terms, &bindings));
                    hopes.iter_mut().zip(&*own).for_each(|(all, own)| *all |= own);
                }
                self.sets.number(&hopes)
            });
            duty.iter_mut().zip(&*self.sets.get(hopes)).for_each(|(own, hopes)| *own &= !hopes);
        }
        duty
    }

    pub fn work_on(&mut self, item: Item, puzzle: &mut Puzzle, prospects: &mut Prospects) {
        let (rules, state) = (puzzle.rules, self.sets.get(item.state));
        let (recipe, bindings) =
            (&rules.recipes[item.recipe as usize], self.lists.get(item.bindings));
        let Some(taken) = item.taken else {
            for found in puzzle.matches(&recipe.needs, View::State(&state), &bindings) {
                self.keep(Item { taken: Some(0), ..item }, &found, puzzle);
            }
            return;
        };
        let duty = self.duty(&item, taken, puzzle, prospects);
        if prospects.unmet(&duty, &state) > 0 {
            return;
        }
        let Some((callee, terms)) = recipe.steps.get(taken as usize) else {
            return self.finish(item, puzzle);
        };
        let args = values(terms, &bindings);
        match *callee {
            Callee::Deed(deed) => self.perform(item, &rules.deeds[deed], &args, puzzle),
            Callee::Event(event)
                if taken as usize + 1 == recipe.steps.len()
                    && !bindings.contains(&Value::NOTHING) =>
            {
                let own = self.lists.number(&bindings[..recipe.arity]);
                let before = self.trail(&item, recipe, item.bindings);
                let item = Item { inherited: item.inherited.or(Some(own)), before, ..item };
                self.begin(item, event, &args, puzzle);
            }
            Callee::Event(event) => {
                let duty = self.duty(&item, taken + 1, puzzle, prospects);
                self.wait_for(item, event, &args, &duty, puzzle);
            }
        }
    }

    fn perform(&mut self, item: Item, deed: &Deed, given: &[Value], puzzle: &mut Puzzle) {
        let before = self.sets.get(item.state);
        for args in puzzle.ways(deed, View::State(&before), given) {
            let (mut after, mut switched) =
                (before.to_vec(), puzzle.switched(deed, View::State(&before), &args));
            switched.sort_by_key(|own| own.0);
            for (holds, topic, fact) in switched {
                let bit = match holds {
                    true => puzzle.table.add(topic, &fact),
                    false => puzzle.table.shelves[topic].find(&fact).and_then(|own| own.bit),
                };
                bit.into_iter().for_each(|bit| put(&mut after, bit, holds));
            }
            if !puzzle.meter.spend(after.len()) || self.sets.bytes > super::MAX_BYTES {
                return puzzle.meter.give_up();
            }
            let (args, state) = (self.lists.number(&args), self.sets.number(&after));
            let steps = self.leaf(Work::Action(deed.action), args);
            self.resume(item, Outcome { args, state, steps }, puzzle);
        }
    }

    fn begin(&mut self, item: Item, event: usize, args: &[Value], puzzle: &Puzzle) {
        for recipe in puzzle.rules.events[event].clone() {
            self.keep(
                Item { recipe: recipe as u32, taken: None, done: None, ..item },
                args,
                puzzle,
            );
        }
    }

    fn wait_for(
        &mut self,
        item: Item,
        event: usize,
        args: &[Value],
        duty: &[u64],
        puzzle: &Puzzle,
    ) {
        let (duty, next) = (self.sets.number(duty), self.calls.len() as u32);
        let start = (event, [self.lists.number(args), item.state, duty]);
        let call = *self.by_start.entry(start).or_insert(next);
        if call == next {
            self.calls.push(Call { duty, waiting: vec![item], outcomes: Vec::new() });
            let item = Item { call, inherited: None, before: None, ..item };
            return self.begin(item, event, args, puzzle);
        }
        self.calls[call as usize].waiting.push(item);
        for outcome in self.calls[call as usize].outcomes.clone() {
            self.resume(item, outcome, puzzle);
        }
    }

    /// Goes on after the step that an item was at.
    fn resume(&mut self, item: Item, outcome: Outcome, puzzle: &Puzzle) {
        let recipe = &puzzle.rules.recipes[item.recipe as usize];
        let (taken, args) = (item.taken.unwrap_or(0), self.lists.get(outcome.args));
        let bindings = &mut Bindings::from_slice(&self.lists.get(item.bindings));
        let terms = &recipe.steps[taken as usize].1;
        if unify(puzzle.situation.model, &recipe.needs, terms, &args, bindings) {
            let done = self.join(item.done, outcome.steps);
            let item = Item { taken: Some(taken + 1), state: outcome.state, done, ..item };
            self.keep(item, bindings, puzzle);
        }
    }

    fn finish(&mut self, item: Item, puzzle: &Puzzle) {
        let (rules, state) = (puzzle.rules, self.sets.get(item.state));
        let recipe = &rules.recipes[item.recipe as usize];
        let mut bindings = Bindings::from_slice(&self.lists.get(item.bindings));
        if let Some(slot) = bindings.iter().position(|&own| own == Value::NOTHING) {
            // Nothing has decided this variable. Only the caller could tell two values apart.
            let things = |kind| puzzle.table.things(&puzzle.situation, kind, &puzzle.meter);
            let things = recipe.needs.kinds[slot].map_or(&[][..], things);
            for &thing in things.iter().take(if slot < recipe.arity { usize::MAX } else { 1 }) {
                bindings[slot] = thing;
                puzzle.meter.spend(KEEPING);
                let bindings = self.lists.number(&bindings);
                self.fresh.push(Item { bindings, ..item });
            }
            return;
        }
        let args = item.inherited.unwrap_or_else(|| self.lists.number(&bindings[..recipe.arity]));
        if !self.seen_outcomes.insert([item.call, args, item.state]) {
            return;
        }
        let steps = self.trail(&item, recipe, item.bindings);
        if item.call == 0 {
            let is_met = !puzzle.matches(&rules.wants, View::State(&state), rules.given).is_empty();
            self.found = is_met.then_some(steps);
            return;
        }
        let (outcome, call) = (Outcome { args, state: item.state, steps }, item.call as usize);
        self.calls[call].outcomes.push(outcome);
        for waiting in self.calls[call].waiting.clone() {
            self.resume(Item { depth: item.depth, ..waiting }, outcome, puzzle);
        }
    }

    /// The plan, once there is one.
    pub fn steps(&self, puzzle: &Puzzle) -> Option<Vec<Step>> {
        let (mut pending, mut steps): (Vec<u32>, Vec<Step>) =
            (self.found?.into_iter().collect(), Vec::new());
        // Each method that has steps to come, and how many.
        let mut open = vec![(None, puzzle.rules.recipes[0].steps.len())];
        while let Some(trace) = pending.pop() {
            match self.traces[trace as usize] {
                Trace::Join(first, second) => pending.extend([second, first]),
                Trace::Step(work, args) => {
                    while open.pop_if(|own| own.1 == 0).is_some() {}
                    let (within, left) = open.last_mut()?;
                    *left -= 1;
                    let (args, listed) = (self.lists.get(args)[..].into(), Some(*left as u16));
                    steps.push(Step {
                        within: *within,
                        listed,
                        required: true,
                        ..Step::new(work, args)
                    });
                    if let Work::Method(event, method) = work {
                        let count =
                            puzzle.situation.model[event].methods[method as usize].steps.len();
                        open.push((Some(steps.len() as u32 - 1), count));
                    }
                }
            }
        }
        Some(steps)
    }
}
