//! The forward strategy: best first through the states that the relevant work leads to. It is
//! complete, so it finds the plans in which the steps for several needs must be interleaved.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::dependency::reads_whereabouts;
use super::fingerprint::fingerprint;
use super::hypothesis::Hypothesis;
use super::relevance::{Relevant, relevant};
use super::strategies::Conclusion;
use super::timing::Reopening;
use super::{Aim, Budget, Situation, Step, Verdict, Work};
use crate::base::Millis;
use crate::logic::{Bindings, Fact, GO_ON, Unbound};
use crate::model::*;

/// A state costs more to keep and to search the more it has changed. Counting that keeps the
/// budget a bound on time, even where an action can create things without end.
const FACTS_PER_NODE: usize = 8;

/// The steps that the aim or a begun event has yet to take.
#[derive(Clone)]
struct StepList<'a> {
    calls: &'a [Call],
    variables: &'a [Parameter],
    /// A variable that no step has decided yet holds nothing.
    bindings: Bindings,
    /// The method step, counted from the start of the plan.
    step: Option<u32>,
    work: Option<Work>,
    required: bool,
}

struct Node<'a> {
    parent: Option<usize>,
    /// A step, and perhaps the walk before it.
    steps: SmallVec<[Step; 1]>,
    length: usize,
    changes: Vec<(Fact, Value)>,
    /// The innermost is last.
    lists: Vec<StepList<'a>>,
}

/// Some work that is tried from a node.
#[derive(Clone, Copy)]
struct Attempt<'d, 'a> {
    node: usize,
    lists: &'d [StepList<'a>],
    work: Work,
    /// It is the next step of the innermost list.
    is_listed: bool,
}

struct Search<'a> {
    situation: Situation<'a>,
    aim: Aim<'a>,
    budget: Budget,
    state: Hypothesis<'a>,
    nodes: Vec<Node<'a>>,
    frontier: BinaryHeap<Reverse<(usize, usize)>>,
    seen: FxHashSet<u64>,
    /// The node that fulfils the aim.
    found: Option<usize>,
    /// Some work had more choices of things than the budget allows.
    hit_candidate_limit: bool,
    spent: usize,
}

pub fn search(situation: Situation, aim: Aim, mut budget: Budget) -> Conclusion {
    let mut spent = 0;
    loop {
        let left = Budget { nodes: budget.nodes - spent, ..budget };
        let Conclusion { steps, nodes } = search_once(situation, aim, left);
        spent += nodes;
        // With nodes to spare, it can only have been short of candidates.
        let was_too_narrow = steps == Err(Verdict::OutOfBudget) && spent < budget.nodes;
        if !was_too_narrow || budget.is_cancelled() {
            return Conclusion { steps, nodes: spent };
        }
        budget = budget.widened();
    }
}

fn search_once(situation: Situation, aim: Aim, budget: Budget) -> Conclusion {
    let Relevant { mut works, any_walk_may_help } = relevant(situation, aim);
    works.sort_by_cached_key(|work| situation.lot_of(work.task()));
    let mut search = Search {
        situation,
        aim,
        budget,
        state: Hypothesis::new(situation),
        nodes: Vec::new(),
        frontier: BinaryHeap::new(),
        seen: FxHashSet::default(),
        found: None,
        hit_candidate_limit: false,
        spent: 0,
    };
    let mut bindings = Bindings::from_slice(aim.given);
    bindings.resize(aim.variables.len(), Value::NOTHING);
    let list = StepList {
        calls: aim.steps,
        variables: aim.variables,
        bindings,
        step: None,
        work: None,
        required: true,
    };
    search.add(None, SmallVec::new(), vec![list]);
    while search.found.is_none() && search.spent < budget.nodes {
        if budget.is_cancelled() {
            return Conclusion { steps: Err(Verdict::OutOfBudget), nodes: search.spent };
        }
        let Some(Reverse((_, node))) = search.frontier.pop() else { break };
        search.expand(node, &works, any_walk_may_help);
    }
    let Some(last) = search.found else {
        let exhausted = search.spent < budget.nodes && !search.hit_candidate_limit;
        let verdict = if exhausted { Verdict::Impossible } else { Verdict::OutOfBudget };
        return Conclusion { steps: Err(verdict), nodes: search.spent };
    };
    Conclusion { steps: Ok(search.steps_to(last).cloned().collect()), nodes: search.spent }
}

/// The variables that must have values before some work starts. A method leaves the rest to its
/// steps.
fn deciding_slots(model: &Model, work: Work, given: usize) -> Slots {
    let Work::Method(event, method) = work else { return Slots::MAX };
    let method = &model[event].methods[method as usize];
    let paths = method.steps.iter().flat_map(|call| &call.args).filter(|arg| arg.slot().is_none());
    let read = method.needs.iter().map(|need| &need.condition).chain(paths).chain(&method.costs);
    read.fold((1 << given) - 1, |slots: Slots, expr| slots | expr.free)
}

impl<'a> Search<'a> {
    /// The steps that lead to a node. The path is traced only if they are asked for.
    fn steps_to(&self, last: usize) -> impl Iterator<Item = &Step> {
        let path = std::iter::once(last).flat_map(|last| {
            let back = std::iter::successors(Some(last), |&node| self.nodes[node].parent);
            back.collect::<Vec<usize>>().into_iter().rev()
        });
        path.flat_map(|node| &self.nodes[node].steps)
    }

    /// Keeps the present state as a node, unless it has been reached before.
    fn add(
        &mut self,
        parent: Option<usize>,
        steps: SmallVec<[Step; 1]>,
        mut lists: Vec<StepList<'a>>,
    ) {
        lists.retain(|list| !list.calls.is_empty());
        let remaining: Vec<_> =
            lists.iter().map(|list| (list.work, list.calls.len(), &list.bindings)).collect();
        if self.found.is_some()
            || !self.seen.insert(self.state.fingerprint() ^ fingerprint(remaining))
        {
            return;
        }
        let bindings = &mut Bindings::from_slice(self.aim.given);
        let unmet = self
            .aim
            .wants
            .iter()
            .filter(|want| !self.state.evaluator().holds(&want.condition, bindings));
        let left = unmet.count() + lists.iter().map(|list| list.calls.len()).sum::<usize>();
        let length = parent.map_or(0, |parent| self.nodes[parent].length) + steps.len();
        let changes: Vec<_> =
            self.state.changes().map(|(fact, value)| (fact.clone(), value)).collect();
        self.spent += changes.len() / FACTS_PER_NODE;
        self.found = (left == 0).then_some(self.nodes.len());
        self.frontier.push(Reverse((length + 2 * left, self.nodes.len())));
        self.nodes.push(Node { parent, steps, length, changes, lists });
    }

    fn expand(&mut self, node: usize, works: &[Work], any_walk_may_help: bool) {
        let (model, agent) = (self.situation.model, self.situation.agent);
        self.state.undo(0);
        let mut changes = std::mem::take(&mut self.nodes[node].changes);
        // A removed thing hides its other facts, so it is removed after they are written.
        changes.sort_by_key(|(fact, value)| matches!(fact, Fact::Exists(_)) && *value == Value::NO);
        for (fact, value) in changes {
            if matches!(fact, Fact::Exists(entity) if entity.is_imagined()) {
                self.state.write(fact.clone(), Value::YES);
            }
            self.state.write(fact, value);
        }
        let lists = std::mem::take(&mut self.nodes[node].lists);
        let attempt = |work, is_listed| Attempt { node, lists: &lists, work, is_listed };

        if let Some(list) = lists.last() {
            let call = &list.calls[0];
            let given = self.state.evaluator().values(&call.args, &mut list.bindings.clone());
            let is_blank =
                |(arg, value): (&Expr, &Value)| *value == Value::NOTHING && arg.slot().is_none();
            if !call.args.iter().zip(&given).any(is_blank) {
                Work::all_of(model, call.task)
                    .for_each(|work| self.try_work(attempt(work, true), &given));
            }
        }
        for &work in works {
            if lists.iter().all(|list| list.work.is_none_or(|open| open.task() != work.task())) {
                self.try_work(attempt(work, false), &[agent.into()]);
            }
        }
        if any_walk_may_help {
            self.try_work(attempt(Work::Action(model.core.go), false), &[agent.into()]);
        }
    }

    /// Tries some work with every choice of its undecided variables.
    fn try_work(&mut self, attempt: Attempt<'_, 'a>, given: &[Value]) {
        let (model, work) = (self.situation.model, attempt.work);
        let (variables, needs) = (work.variables(model), work.needs(model));
        let mut bindings = Bindings::from_slice(given);
        bindings.resize(variables.len(), Value::NOTHING);
        let fits = |(value, variable): (&Value, &Parameter)| {
            value.entity().is_none_or(|thing| model.is_a(thing.kind(), variable.kind))
        };
        if !bindings.iter().zip(variables).all(fits) {
            return;
        }
        let deciding = deciding_slots(model, work, given.len());
        let is_open = |&slot: &Slot| bindings[slot] == Value::NOTHING && deciding & 1 << slot != 0;
        let open: Vec<Unbound> =
            (0..variables.len()).filter(is_open).map(|slot| (slot, variables[slot].kind)).collect();
        let conditions = needs.iter().map(|need| &need.condition);
        let holds_anywhere = |condition: &&Expr| {
            !reads_whereabouts(model, condition)
                && !self.situation.leaves_to_others(work, condition, &bindings)
        };
        let anywhere: Vec<&Expr> = conditions.filter(holds_anywhere).collect();

        let mut choices: Vec<Values> = Vec::new();
        let (limit, most_looks) =
            (self.budget.max_candidates * 8, self.budget.max_candidates * 256);
        let (evaluator, agent, mut looks) =
            (self.state.evaluator(), self.situation.agent, most_looks);
        let flow =
            evaluator.each_match(&anywhere, &open, &mut bindings, &mut looks, &mut |bindings| {
                choices.push(Values::from_slice(&bindings[..variables.len()]));
                GO_ON
            });
        self.hit_candidate_limit |= flow.is_break() || choices.len() > limit;
        choices.sort_by_cached_key(|args| {
            let chosen = open.iter().filter_map(|&(slot, _)| args[slot].entity());
            let walks = chosen.filter_map(|thing| evaluator.walking_distance(agent, thing));
            (walks.max(), evaluator.tie_break_rule(agent, "", args))
        });
        choices.truncate(limit);
        self.spent += (most_looks - looks) / FACTS_PER_NODE;
        for args in choices {
            let evaluator = self.state.evaluator();
            let bindings = &mut Bindings::from_slice(&args);
            let elsewhere = needs.iter().find_map(|Need { condition, .. }| {
                let is_about_agent = condition.op == Op::At
                    && condition.args[0]
                        .slot()
                        .is_some_and(|slot| args[slot] == self.situation.agent.into());
                (is_about_agent && !evaluator.holds(condition, bindings))
                    .then(|| &condition.args[1])
            });
            match elsewhere.map(|target| evaluator.entity(target, bindings)) {
                None => self.try_step(attempt, None, args),
                Some(target) => {
                    for place in
                        target.map(|target| self.state.destinations(target)).unwrap_or_default()
                    {
                        self.try_step(attempt, Some(place), args.clone());
                    }
                }
            }
        }
    }

    fn try_step(&mut self, attempt: Attempt<'_, 'a>, walk: Option<EntityId>, args: Values) {
        if self.spent >= self.budget.nodes {
            return;
        }
        self.spent += 1;
        let mark = self.state.mark();
        if let Some((steps, lists)) = self.take(attempt, walk, args) {
            self.add(Some(attempt.node), steps, lists);
        }
        self.state.undo(mark);
    }

    fn take(
        &mut self,
        attempt: Attempt<'_, 'a>,
        walk: Option<EntityId>,
        args: Values,
    ) -> Option<(SmallVec<[Step; 1]>, Vec<StepList<'a>>)> {
        let (model, Attempt { node, lists, work, is_listed }) = (self.situation.model, attempt);
        let mut steps: SmallVec<[Step; 1]> =
            walk.map(|place| self.state.walk_to(place)).into_iter().collect();
        for walk in &steps {
            self.state.take(walk).ok()?;
        }
        let mut step = self.state.step(work, args);
        let before = self.steps_to(node).chain(&steps);
        // This search keeps no costs, so no step is taken to have ample time.
        if !self.state.is_ready_for(&step)
            || self.state.missed_need(&step, before, Millis::MAX, Reopening::Ignored).is_some()
        {
            return None;
        }
        self.state.take(&step).ok()?;

        let mut lists = lists.to_vec();
        if let Some(list) = lists.last_mut().filter(|_| is_listed) {
            for (arg, &value) in list.calls[0].args.iter().zip(&step.args) {
                let Some(slot) = arg.slot() else { continue };
                let fits = value
                    .entity()
                    .is_some_and(|thing| model.is_a(thing.kind(), list.variables[slot].kind));
                if !fits || ![Value::NOTHING, value].contains(&list.bindings[slot]) {
                    return None;
                }
                list.bindings[slot] = value;
            }
            list.calls = &list.calls[1..];
            (step.within, step.required) = (list.step, list.required);
            step.listed = Some(list.calls.len() as u16);
        }
        if let Work::Method(event, method) = work {
            lists.push(StepList {
                calls: &model[event].methods[method as usize].steps,
                variables: work.variables(model),
                bindings: step.bindings(),
                step: Some((self.nodes[node].length + steps.len()) as u32),
                work: Some(work),
                required: step.required,
            });
        }
        steps.push(step);
        Some((steps, lists))
    }
}
