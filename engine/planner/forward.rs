//! The exhaustive search: best first through the states that relevant work leads to. It finds
//! the plans in which the work for several needs must be woven together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::hypothesis::{Hypothesis, fingerprint};
use super::relevance::{Relevant, relevant};
use super::{Aim, Budget, Situation, Step, Verdict, Work};
use crate::logic::{Bindings, Fact, GO_ON, STOP, Unbound};
use crate::model::*;

/// A state costs more to keep and to search the more it has changed. Counting that keeps the
/// budget a bound on time, even where an action can create things without end.
const FACTS_PER_NODE: usize = 8;

/// The steps that the aim or a begun event has yet to take.
#[derive(Clone)]
struct Duty<'a> {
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
    duties: Vec<Duty<'a>>,
}

/// Some work that is tried from a node.
#[derive(Clone, Copy)]
struct Attempt<'d, 'a> {
    node: usize,
    duties: &'d [Duty<'a>],
    work: Work,
    /// It is the next step of the innermost duty.
    is_duty: bool,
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
    narrowed: bool,
    spent: usize,
}

/// Gives the steps or a verdict, and the number of nodes.
pub fn search(
    situation: Situation,
    aim: Aim,
    budget: Budget,
) -> (Result<Vec<Step>, Verdict>, usize) {
    let Relevant { works, roams } = relevant(situation, aim);
    let mut search = Search {
        situation,
        aim,
        budget,
        state: Hypothesis::new(situation),
        nodes: Vec::new(),
        frontier: BinaryHeap::new(),
        seen: FxHashSet::default(),
        found: None,
        narrowed: false,
        spent: 0,
    };
    let mut bindings = Bindings::from_slice(aim.given);
    bindings.resize(aim.variables.len(), Value::NOTHING);
    let duty = Duty {
        calls: aim.steps,
        variables: aim.variables,
        bindings,
        step: None,
        work: None,
        required: true,
    };
    search.add(None, SmallVec::new(), vec![duty]);
    while search.found.is_none() && search.spent < budget.nodes {
        if budget.is_cancelled() {
            return (Err(Verdict::OutOfBudget), search.spent);
        }
        let Some(Reverse((_, node))) = search.frontier.pop() else { break };
        search.expand(node, &works, roams);
    }
    let Some(last) = search.found else {
        let exhausted = search.spent < budget.nodes && !search.narrowed;
        return (
            Err(if exhausted { Verdict::Impossible } else { Verdict::OutOfBudget }),
            search.spent,
        );
    };
    let path: Vec<usize> =
        std::iter::successors(Some(last), |&node| search.nodes[node].parent).collect();
    (
        Ok(path.into_iter().rev().flat_map(|node| search.nodes[node].steps.clone()).collect()),
        search.spent,
    )
}

/// The variables that must have values before some work starts. A method leaves the rest to its steps.
fn deciding_slots(model: &Model, work: Work, given: usize) -> Slots {
    let Work::Method(event, method) = work else { return Slots::MAX };
    let method = &model[event].methods[method as usize];
    let paths = method.steps.iter().flat_map(|call| &call.args).filter(|arg| arg.slot().is_none());
    let read = method.needs.iter().map(|need| &need.condition).chain(paths).chain(&method.costs);
    read.fold((1 << given) - 1, |slots: Slots, expr| slots | expr.free)
}

impl<'a> Search<'a> {
    /// Keeps the present state as a node, unless it has been reached before.
    fn add(
        &mut self,
        parent: Option<usize>,
        steps: SmallVec<[Step; 1]>,
        mut duties: Vec<Duty<'a>>,
    ) {
        duties.retain(|duty| !duty.calls.is_empty());
        let owed: Vec<_> =
            duties.iter().map(|duty| (duty.work, duty.calls.len(), &duty.bindings)).collect();
        if self.found.is_some() || !self.seen.insert(self.state.fingerprint() ^ fingerprint(owed)) {
            return;
        }
        let bindings = &mut Bindings::from_slice(self.aim.given);
        let unmet = self
            .aim
            .wants
            .iter()
            .filter(|want| !self.state.evaluator().holds(&want.condition, bindings));
        let left = unmet.count() + duties.iter().map(|duty| duty.calls.len()).sum::<usize>();
        let length = parent.map_or(0, |parent| self.nodes[parent].length) + steps.len();
        let changes: Vec<_> =
            self.state.changes().map(|(fact, value)| (fact.clone(), value)).collect();
        self.spent += changes.len() / FACTS_PER_NODE;
        self.found = (left == 0).then_some(self.nodes.len());
        self.frontier.push(Reverse((length + 2 * left, self.nodes.len())));
        self.nodes.push(Node { parent, steps, length, changes, duties });
    }

    fn expand(&mut self, node: usize, works: &[Work], roams: bool) {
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
        let duties = std::mem::take(&mut self.nodes[node].duties);
        let attempt = |work, is_duty| Attempt { node, duties: &duties, work, is_duty };

        if let Some(duty) = duties.last() {
            let call = &duty.calls[0];
            let given = self.state.evaluator().values(&call.args, &mut duty.bindings.clone());
            let is_blank =
                |(arg, value): (&Expr, &Value)| *value == Value::NOTHING && arg.slot().is_none();
            if !call.args.iter().zip(&given).any(is_blank) {
                Work::all_of(model, call.task)
                    .for_each(|work| self.try_work(attempt(work, true), &given));
            }
        }
        for &work in works {
            if duties.iter().all(|duty| duty.work.is_none_or(|open| open.task() != work.task())) {
                self.try_work(attempt(work, false), &[agent.into()]);
            }
        }
        if roams {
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
            value.entity().is_none_or(|e| model.is_a(e.kind(), variable.kind))
        };
        if !bindings.iter().zip(variables).all(fits) {
            return;
        }
        let deciding = deciding_slots(model, work, given.len());
        let is_open = |&slot: &Slot| bindings[slot] == Value::NOTHING && deciding & 1 << slot != 0;
        let open: Vec<Unbound> =
            (0..variables.len()).filter(is_open).map(|slot| (slot, variables[slot].kind)).collect();
        let conditions = needs.iter().map(|need| &need.condition);
        let here_or_there = |condition: &&Expr| {
            !super::summary::reads_whereabouts(model, condition)
                && !self.situation.leaves_to_others(work, condition, &bindings)
        };
        let anywhere: Vec<&Expr> = conditions.filter(here_or_there).collect();

        let mut choices: Vec<Values> = Vec::new();
        let (limit, mut looks) = (self.budget.max_candidates * 8, self.budget.max_candidates * 256);
        let flow = self.state.evaluator().each_match(
            &anywhere,
            &open,
            &mut bindings,
            &mut looks,
            &mut |bindings| {
                choices.push(Values::from_slice(&bindings[..variables.len()]));
                if choices.len() > limit { STOP } else { GO_ON }
            },
        );
        self.narrowed |= flow.is_break();
        self.spent += (self.budget.max_candidates * 256 - looks) / FACTS_PER_NODE;
        for args in choices {
            let evaluator = self.state.evaluator();
            let bindings = &mut Bindings::from_slice(&args);
            let elsewhere = needs.iter().find_map(|Need { condition, .. }| {
                let is_own = condition.op == Op::At
                    && condition.args[0]
                        .slot()
                        .is_some_and(|slot| args[slot] == self.situation.agent.into());
                (is_own && !evaluator.holds(condition, bindings)).then(|| &condition.args[1])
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
        if let Some((steps, duties)) = self.take(attempt, walk, args) {
            self.add(Some(attempt.node), steps, duties);
        }
        self.state.undo(mark);
    }

    fn take(
        &mut self,
        attempt: Attempt<'_, 'a>,
        walk: Option<EntityId>,
        args: Values,
    ) -> Option<(SmallVec<[Step; 1]>, Vec<Duty<'a>>)> {
        let (model, Attempt { node, duties, work, is_duty }) = (self.situation.model, attempt);
        let mut steps: SmallVec<[Step; 1]> =
            walk.map(|place| self.state.walk_to(place)).into_iter().collect();
        steps.iter().try_for_each(|walk| self.state.take(walk).ok().map(drop))?;
        let mut step = self.state.step(work, args);
        self.state.is_ready_for(&step).then_some(())?;
        self.state.take(&step).ok()?;

        let mut duties = duties.to_vec();
        if let Some(duty) = duties.last_mut().filter(|_| is_duty) {
            for (arg, &value) in duty.calls[0].args.iter().zip(&step.args) {
                let Some(slot) = arg.slot() else { continue };
                let fits =
                    value.entity().is_some_and(|e| model.is_a(e.kind(), duty.variables[slot].kind));
                (fits && [Value::NOTHING, value].contains(&duty.bindings[slot])).then_some(())?;
                duty.bindings[slot] = value;
            }
            duty.calls = &duty.calls[1..];
            (step.within, step.required) = (duty.step, duty.required);
            step.listed = Some(duty.calls.len() as u16);
        }
        if let Work::Method(event, method) = work {
            duties.push(Duty {
                calls: &model[event].methods[method as usize].steps,
                variables: work.variables(model),
                bindings: step.bindings(),
                step: Some((self.nodes[node].length + steps.len()) as u32),
                work: Some(work),
                required: step.required,
            });
        }
        steps.push(step);
        Some((steps, duties))
    }
}
