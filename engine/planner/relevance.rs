//! Finds the actions and events that could matter to an aim, by following needs backward.

use super::dependency::reads_whereabouts;
use super::outcome::Outcome;
use super::summary::actions_within;
use super::{Aim, Situation, Work};
use crate::model::*;

pub struct Relevant {
    /// What the agent may do of its own accord.
    pub works: Vec<Work>,
    /// Where the agent stands is read other than by `needs me at ...`, so any walk might help.
    pub any_walk_may_help: bool,
}

/// The thing that the performer must be at, if that is all that a condition says.
fn must_be_at(condition: &Expr) -> Option<&Expr> {
    (condition.op == Op::At && condition.args[0].slot() == Some(0)).then(|| &condition.args[1])
}

/// Whether it counts that an action could lift a norm which forbids another.
#[derive(Clone, Copy, PartialEq)]
enum Norms {
    Aside,
    Kept,
}

/// All that the aim reads, directly or through the tasks found so far to bear on it.
struct Closure<'a> {
    model: &'a Model,
    norms: Norms,
    reads: Vec<&'a Expr>,
    /// The kinds of the variables for which a thing might have to be made.
    kinds: Vec<KindId>,
    tasks: Vec<Task>,
    travels: bool,
    any_walk_may_help: bool,
}

impl<'a> Closure<'a> {
    fn read(&mut self, expr: &'a Expr) {
        self.any_walk_may_help |= reads_whereabouts(self.model, expr);
        self.reads.push(expr);
    }

    fn need(&mut self, need: &'a Need) {
        match must_be_at(&need.condition) {
            Some(target) => {
                self.travels = true;
                self.any_walk_may_help |= reads_whereabouts(self.model, target);
                self.reads.push(&need.condition);
            }
            None => self.read(&need.condition),
        }
    }

    fn add(&mut self, first: Task) {
        let (model, mut pending) = (self.model, vec![first]);
        while let Some(task) = pending.pop() {
            if self.tasks.contains(&task) {
                continue;
            }
            self.tasks.push(task);
            self.travels |= matches!(task, Task::Action(id) if model[id].travel.is_some());
            self.kinds.extend(
                model.signature(task).parameters[1..].iter().map(|parameter| parameter.kind),
            );
            match task {
                Task::Action(id) => {
                    let action = &model[id];
                    action.needs.iter().for_each(|need| self.need(need));
                    if self.norms == Norms::Kept {
                        let norms = model.lookup.norms[id.index()].iter().map(|&norm| &model[norm]);
                        let forbidding = norms.filter(|norm| norm.timing == Timing::Never);
                        forbidding.for_each(|norm| self.read(&norm.when));
                    }
                    for effect in
                        &action.effects[..action.effects.len() - usize::from(action.crosses)]
                    {
                        effect
                            .change
                            .reads()
                            .into_iter()
                            .chain(&effect.condition)
                            .for_each(|expr| self.read(expr));
                        self.kinds.extend(effect.for_every.iter().map(|binder| binder.kind));
                    }
                }
                Task::Event(event) => {
                    for method in &model[event].methods {
                        self.kinds
                            .extend(method.variables[1..].iter().map(|variable| variable.kind));
                        method.needs.iter().for_each(|need| self.need(need));
                        method
                            .steps
                            .iter()
                            .flat_map(|call| &call.args)
                            .for_each(|arg| self.read(arg));
                        pending.extend(method.steps.iter().map(|call| call.task));
                    }
                }
            }
        }
    }

    fn matters(&self, action: ActionId) -> bool {
        let model = self.model;
        let matters = |outcome: Outcome| {
            let made =
                outcome.terms.first().and_then(|term| term.kind()).filter(|_| outcome.creates());
            made.is_some_and(|made| self.kinds.iter().any(|&kind| model.is_a(made, kind)))
                || self
                    .reads
                    .iter()
                    .any(|read| read.contains(&mut |part| outcome.touches(model, part)))
        };
        (model[action].crosses && (self.travels || self.any_walk_may_help))
            || model[action]
                .effects
                .iter()
                .flat_map(|effect| Outcome::of(model, effect))
                .any(matters)
    }
}

pub fn relevant<'a>(situation: Situation<'a>, aim: Aim<'a>) -> Relevant {
    let (closure, works) =
        find_closure(situation.model, situation.agent.kind(), aim.wants, aim.steps, Norms::Aside);
    Relevant { works, any_walk_may_help: closure.any_walk_may_help }
}

/// Every action that an agent of some kind might take for a goal, walks aside.
pub fn actions_for(model: &Model, goal: &Goal) -> Vec<ActionId> {
    let mut actions = Vec::new();
    for kind in model.family(goal.signature.parameters[0].kind).iter() {
        for task in find_closure(model, kind, &goal.wants, &goal.steps, Norms::Kept).0.tasks {
            if let Task::Action(action) = task
                && !actions.contains(&action)
            {
                actions.push(action);
            }
        }
    }
    actions
}

fn find_closure<'a>(
    model: &'a Model,
    kind: KindId,
    wants: &'a [Need],
    steps: &'a [Call],
    norms: Norms,
) -> (Closure<'a>, Vec<Work>) {
    let mut closure = Closure {
        model,
        norms,
        reads: Vec::new(),
        kinds: Vec::new(),
        tasks: Vec::new(),
        travels: false,
        any_walk_may_help: false,
    };
    wants.iter().for_each(|want| closure.read(&want.condition));
    for call in steps {
        call.args.iter().for_each(|arg| closure.read(arg));
        closure.add(call.task);
    }
    let is_free =
        |&task: &Task| model.access(task).only_within.is_empty() && model.may_perform(kind, task);
    let actions =
        (0..model.actions.len()).map(ActionId::new).map(|id| (Task::Action(id), vec![id]));
    // An event made of free-standing actions offers nothing that they do not offer themselves.
    let events = (0..model.events.len()).map(EventId::new).filter_map(|id| {
        let (actions, has_only_within) = actions_within(model, id);
        has_only_within.then_some((Task::Event(id), actions))
    });
    let mut waiting: Vec<(Task, Vec<ActionId>)> =
        actions.chain(events).filter(|(task, _)| is_free(task)).collect();
    let mut works = Vec::new();
    while let Some(index) =
        waiting.iter().position(|(_, actions)| actions.iter().any(|&id| closure.matters(id)))
    {
        let task = waiting.remove(index).0;
        closure.add(task);
        works.extend(Work::all_of(model, task));
    }
    (closure, works)
}
