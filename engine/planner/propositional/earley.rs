//! Expands events into actions, as Earley's parser expands a grammar. An event is worked out once
//! for each state that it starts in, and whoever else needs it there waits for its completions. So
//! every search ends, even where an event starts with itself, and nothing here recurses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::PlanningProblem;
use super::matching::{View, unify};
use super::rules::*;
use super::table::{Interner, set_bit};
use super::targets::ReachableTargets;
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{Step, Work};

const EFFORT_PER_ITEM: usize = 48;
const EFFORT_PER_STEP: usize = 8;
const MAX_STEPS: usize = super::MAX_BYTES / size_of::<Step>() / 2;

/// A position in `Chart::step_nodes`.
type StepSequence = Option<u32>;

/// Steps in order, as a tree that is shared between the items that have taken them.
enum StepNode {
    Step(Work, u32),
    Join(u32, u32),
}

/// A method that is partly done. Its bindings and its state are interned numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Item {
    pub call: u32,
    pub method: u32,
    /// How many of its steps are done. `None` until its needs have been matched.
    pub taken: Option<u32>,
    bindings: u32,
    state: u32,
    /// A method's last step is a tail call: its event takes over the method's call, or a long loop
    /// would hand each completion up through every round. These two then hold that call's
    /// arguments, and its steps so far.
    inherited: Option<u32>,
    before: StepSequence,
    done: StepSequence,
    /// How many of the aim's own steps were left, and how many items led here.
    pub left: u32,
    pub depth: u32,
    /// Set by the agenda, and inherited by the items that follow from this one.
    pub is_stale: bool,
}

#[derive(Clone, Copy)]
struct Completion {
    args: u32,
    state: u32,
    steps: StepSequence,
}

/// An event, begun in some state.
struct Call {
    /// The targets that must hold when it ends, since nothing after it could bring them about.
    due_targets: u32,
    waiting: Vec<Item>,
    completions: Vec<Completion>,
}

pub struct Chart {
    /// What is yet to be put on the agenda, the most promising first.
    pub fresh: Vec<Item>,
    lists: Interner<Value>,
    sets: Interner<u64>,
    step_nodes: Vec<StepNode>,
    /// The aim's is the first.
    calls: Vec<Call>,
    by_start: FxHashMap<(usize, [u32; 3]), u32>,
    seen: FxHashSet<([u32; 4], [Option<u32>; 2])>,
    seen_completions: FxHashSet<[u32; 3]>,
    /// By method, first step and bindings: the targets that the steps from there could bring about.
    reachable: FxHashMap<[u32; 3], u32>,
    found: Option<StepSequence>,
}

impl Chart {
    pub fn new(problem: &PlanningProblem, targets: &ReachableTargets, start: &[u64]) -> Self {
        let (mut lists, mut sets) = (Interner::new(), Interner::new());
        let aim =
            Call { due_targets: sets.number(&targets.all), waiting: vec![], completions: vec![] };
        let first = Item {
            call: 0,
            method: 0,
            taken: None,
            bindings: lists.number(problem.rules.given),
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
            step_nodes: Vec::new(),
            calls: vec![aim],
            by_start: FxHashMap::default(),
            seen: FxHashSet::default(),
            seen_completions: FxHashSet::default(),
            reachable: FxHashMap::default(),
            found: None,
        }
    }

    pub fn bytes(&self) -> usize {
        let items = self.seen.len() * 160 + self.calls.len() * 320 + self.step_nodes.len() * 32;
        items + self.lists.bytes + self.sets.bytes
    }

    pub fn state(&self, item: &Item) -> std::rc::Rc<[u64]> {
        self.sets.get(item.state)
    }

    fn join(&mut self, first: StepSequence, second: StepSequence) -> StepSequence {
        let (Some(first), Some(second)) = (first, second) else { return first.or(second) };
        self.step_nodes.push(StepNode::Join(first, second));
        Some(self.step_nodes.len() as u32 - 1)
    }

    fn leaf(&mut self, work: Work, args: u32) -> StepSequence {
        self.step_nodes.push(StepNode::Step(work, args));
        Some(self.step_nodes.len() as u32 - 1)
    }

    /// All the steps of an item's call so far, now that its method's variables have their values.
    fn steps_so_far(&mut self, item: &Item, method: &MethodSchema, bindings: u32) -> StepSequence {
        let start = method.work.and_then(|work| self.leaf(work, bindings));
        let steps = self.join(start, item.done);
        self.join(item.before, steps)
    }

    /// Keeps an item, unless one with the same future has been kept.
    fn keep(&mut self, mut item: Item, bindings: &[Value], problem: &PlanningProblem) {
        let method = &problem.rules.methods[item.method as usize];
        let live = item.taken.map_or(Slots::MAX, |taken| method.live[taken as usize]);
        let hide = |(slot, &value): (usize, _)| {
            if live >> slot & 1 == 1 { value } else { NOTHING_IN_FACT }
        };
        let future =
            self.lists.number(&bindings.iter().enumerate().map(hide).collect::<Bindings>());
        problem.meter.spend(EFFORT_PER_ITEM);
        let key = ([item.call, item.method, future, item.state], [item.taken, item.inherited]);
        if self.seen.insert(key) {
            if let (0, Some(taken)) = (item.method, item.taken) {
                item.left = method.steps.len() as u32 - taken;
            }
            (item.bindings, item.depth) = (self.lists.number(bindings), item.depth + 1);
            self.fresh.push(item);
        }
    }

    /// The targets that must hold once an item has taken so many steps.
    fn due_targets(
        &mut self,
        item: &Item,
        taken: u32,
        problem: &PlanningProblem,
        targets: &mut ReachableTargets,
    ) -> Vec<u64> {
        let mut due_targets = self.sets.get(self.calls[item.call as usize].due_targets).to_vec();
        if due_targets.iter().any(|&word| word != 0) {
            let key = [item.method, taken, item.bindings];
            let reachable = *self.reachable.entry(key).or_insert_with(|| {
                let (mut reachable, bindings) =
                    (vec![0; due_targets.len()], self.lists.get(item.bindings));
                let steps = &problem.rules.methods[item.method as usize].steps[taken as usize..];
                problem.meter.spend(steps.len() * (4 + due_targets.len()));
                for (callee, terms) in steps {
                    let of_step = targets.of(problem, *callee, values(terms, &bindings));
                    reachable.iter_mut().zip(&*of_step).for_each(|(all, word)| *all |= word);
                }
                self.sets.number(&reachable)
            });
            due_targets
                .iter_mut()
                .zip(&*self.sets.get(reachable))
                .for_each(|(word, reachable)| *word &= !reachable);
        }
        due_targets
    }

    pub fn work_on(
        &mut self,
        item: Item,
        problem: &mut PlanningProblem,
        targets: &mut ReachableTargets,
    ) {
        let (rules, state) = (problem.rules, self.sets.get(item.state));
        let (method, bindings) =
            (&rules.methods[item.method as usize], self.lists.get(item.bindings));
        let Some(taken) = item.taken else {
            for found in problem.matches(&method.needs, View::State(&state), &bindings) {
                self.keep(Item { taken: Some(0), ..item }, &found, problem);
            }
            return;
        };
        let due_targets = self.due_targets(&item, taken, problem, targets);
        if targets.unmet(&due_targets, &state) > 0 {
            return;
        }
        let Some((callee, terms)) = method.steps.get(taken as usize) else {
            return self.finish(item, problem);
        };
        let args = values(terms, &bindings);
        match *callee {
            Callee::Action(schema) => self.perform(item, &rules.actions[schema], &args, problem),
            Callee::Event(event)
                if taken as usize + 1 == method.steps.len()
                    && !bindings.contains(&Value::NOTHING) =>
            {
                let call_args = self.lists.number(&bindings[..method.arity]);
                let before = self.steps_so_far(&item, method, item.bindings);
                let item = Item { inherited: item.inherited.or(Some(call_args)), before, ..item };
                self.begin(item, event, &args, problem);
            }
            Callee::Event(event) => {
                let due_targets = self.due_targets(&item, taken + 1, problem, targets);
                self.wait_for(item, event, &args, &due_targets, problem);
            }
        }
    }

    fn perform(
        &mut self,
        item: Item,
        schema: &ActionSchema,
        given: &[Value],
        problem: &mut PlanningProblem,
    ) {
        let before = self.sets.get(item.state);
        for args in problem.groundings(schema, View::State(&before), given) {
            let (mut after, mut changed_facts) =
                (before.to_vec(), problem.changed_facts(schema, View::State(&before), &args));
            changed_facts.sort_by_key(|&(holds, _, _)| holds);
            for (holds, topic, fact) in changed_facts {
                let bit = match holds {
                    true => problem.table.add(topic, &fact),
                    false => problem.table.by_topic[topic].find(&fact).and_then(|entry| entry.bit),
                };
                bit.into_iter().for_each(|bit| set_bit(&mut after, bit, holds));
            }
            if !problem.meter.spend(after.len()) || self.sets.bytes > super::MAX_BYTES {
                return problem.meter.give_up();
            }
            let (args, state) = (self.lists.number(&args), self.sets.number(&after));
            let steps = self.leaf(Work::Action(schema.action), args);
            self.resume(item, Completion { args, state, steps }, problem);
        }
    }

    fn begin(&mut self, item: Item, event: usize, args: &[Value], problem: &PlanningProblem) {
        for method in problem.rules.events[event].clone() {
            self.keep(
                Item { method: method as u32, taken: None, done: None, ..item },
                args,
                problem,
            );
        }
    }

    fn wait_for(
        &mut self,
        item: Item,
        event: usize,
        args: &[Value],
        due_targets: &[u64],
        problem: &PlanningProblem,
    ) {
        let (due_targets, next) = (self.sets.number(due_targets), self.calls.len() as u32);
        let start = (event, [self.lists.number(args), item.state, due_targets]);
        let call = *self.by_start.entry(start).or_insert(next);
        if call == next {
            self.calls.push(Call { due_targets, waiting: vec![item], completions: Vec::new() });
            let item = Item { call, inherited: None, before: None, ..item };
            return self.begin(item, event, args, problem);
        }
        self.calls[call as usize].waiting.push(item);
        for completion in self.calls[call as usize].completions.clone() {
            self.resume(item, completion, problem);
        }
    }

    /// Goes on after the step that an item was at.
    fn resume(&mut self, item: Item, completion: Completion, problem: &PlanningProblem) {
        let method = &problem.rules.methods[item.method as usize];
        let (taken, args) = (item.taken.unwrap_or(0), self.lists.get(completion.args));
        let bindings = &mut Bindings::from_slice(&self.lists.get(item.bindings));
        let terms = &method.steps[taken as usize].1;
        if unify(problem.situation.model, &method.needs, terms, &args, bindings) {
            let done = self.join(item.done, completion.steps);
            let item = Item { taken: Some(taken + 1), state: completion.state, done, ..item };
            self.keep(item, bindings, problem);
        }
    }

    fn finish(&mut self, item: Item, problem: &PlanningProblem) {
        let (rules, state) = (problem.rules, self.sets.get(item.state));
        let method = &rules.methods[item.method as usize];
        let mut bindings = Bindings::from_slice(&self.lists.get(item.bindings));
        if let Some(slot) = bindings.iter().position(|&value| value == Value::NOTHING) {
            // Nothing has decided this variable. Only the caller could tell two values apart.
            let things = |kind| problem.table.things(&problem.situation, kind, &problem.meter);
            let things = method.needs.kinds[slot].map_or(&[][..], things);
            for &thing in things.iter().take(if slot < method.arity { usize::MAX } else { 1 }) {
                bindings[slot] = thing;
                problem.meter.spend(EFFORT_PER_ITEM);
                let bindings = self.lists.number(&bindings);
                self.fresh.push(Item { bindings, ..item });
            }
            return;
        }
        let args = item.inherited.unwrap_or_else(|| self.lists.number(&bindings[..method.arity]));
        if !self.seen_completions.insert([item.call, args, item.state]) {
            return;
        }
        let steps = self.steps_so_far(&item, method, item.bindings);
        if item.call == 0 {
            let is_met =
                !problem.matches(&rules.wants, View::State(&state), rules.given).is_empty();
            self.found = is_met.then_some(steps);
            return;
        }
        let (completion, call) =
            (Completion { args, state: item.state, steps }, item.call as usize);
        self.calls[call].completions.push(completion);
        for waiting in self.calls[call].waiting.clone() {
            self.resume(Item { depth: item.depth, ..waiting }, completion, problem);
        }
    }

    /// The plan, once there is one. Events that are worked out once can stand for more steps than
    /// there is memory for, so writing them out takes effort too.
    pub fn steps(&self, problem: &PlanningProblem) -> Option<Vec<Step>> {
        let (mut pending, mut steps): (Vec<u32>, Vec<Step>) =
            (self.found?.into_iter().collect(), Vec::new());
        // Each method that has steps to come, and how many.
        let mut open = vec![(None, problem.rules.methods[0].steps.len())];
        while let Some(node) = pending.pop() {
            match self.step_nodes[node as usize] {
                StepNode::Join(first, second) => pending.extend([second, first]),
                StepNode::Step(work, args) => {
                    if !problem.meter.spend(EFFORT_PER_STEP) || steps.len() > MAX_STEPS {
                        problem.meter.give_up();
                        return None;
                    }
                    while open.pop_if(|(_, left)| *left == 0).is_some() {}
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
                            problem.situation.model[event].methods[method as usize].steps.len();
                        open.push((Some(steps.len() as u32 - 1), count));
                    }
                }
            }
        }
        Some(steps)
    }
}
