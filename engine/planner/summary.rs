//! Derives what an event needs and what it brings about from its steps.
//!
//! The steps are folded in order: a step's need is the event's need unless an earlier step gives
//! it. So `unlock` (needs the key, opens) then `take_spare` (needs it open, gives a key) needs
//! the key, where a plain difference of sets would say that it needs nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dependency::reads_whereabouts;
use super::outcome::{Direction, Outcome, Regression, Term, Topic};
use crate::model::*;

/// Past these limits, or where it contains itself, an event's summary says only what it might
/// change.
const MAX_DEPTH: usize = 24;
const MAX_OUTCOMES: usize = 256;
const MAX_NEED_SIZE: usize = 400;

#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// What must hold before the first step. Where the agent must be is left to each step.
    pub needs: Vec<Need>,
    pub outcomes: Vec<Outcome>,
    /// One of `needs` follows an `only within` step, and may be impossible to meet before that
    /// step.
    pub may_ask_too_early: bool,
}

pub struct Summariser<'a> {
    model: &'a Model,
    events: FxHashMap<EventId, Summary>,
    in_progress: Vec<EventId>,
}

/// The actions that an event's methods lead to, at any depth, and whether any step on the way is
/// `only within`.
pub fn actions_within(model: &Model, event: EventId) -> (Vec<ActionId>, bool) {
    let (mut seen, mut pending, mut actions) = (FxHashSet::default(), vec![event], Vec::new());
    let mut has_only_within = false;
    while let Some(event) = pending.pop() {
        for call in model[event].methods.iter().flat_map(|method| &method.steps) {
            has_only_within |= !model.access(call.task).only_within.is_empty();
            match call.task {
                _ if !seen.insert(call.task) => {}
                Task::Action(action) => actions.push(action),
                Task::Event(inner) => pending.push(inner),
            }
        }
    }
    (actions, has_only_within)
}

fn only_reads(expr: &Expr, slots: usize) -> bool {
    expr.free >> slots == 0
}

fn add_new(outcomes: &mut Vec<Outcome>, more: impl IntoIterator<Item = Outcome>) {
    for outcome in more {
        if !outcomes.contains(&outcome) {
            outcomes.push(outcome);
        }
    }
}

impl<'a> Summariser<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, events: FxHashMap::default(), in_progress: Vec::new() }
    }

    pub fn method(&mut self, method: &Method) -> Summary {
        let model = self.model;
        let mut summary = Summary { needs: method.needs.clone(), ..Summary::default() };
        let mut follows_only_within = false;
        for call in &method.steps {
            let step = self.task(call.task);
            let lift = |expr: &Expr| {
                let lifted = only_reads(expr, call.args.len())
                    .then(|| expr.substitute(&call.args, method.variables.len()));
                lifted.filter(|lifted| lifted.fits_slots() && lifted.size() <= MAX_NEED_SIZE)
            };
            // The needs of another agent's step are met when its turn comes, mostly by that agent.
            let is_by_same_agent = call.args[0].slot() == Some(0);
            for need in step
                .needs
                .iter()
                .filter(|need| is_by_same_agent && !reads_whereabouts(model, &need.condition))
            {
                let condition = lift(&need.condition)
                    .and_then(|after| regress_through(model, after, &summary.outcomes));
                let blanks: Option<Vec<Expr>> = need.otherwise.blanks.iter().map(lift).collect();
                if let Some(condition) = condition
                    .filter(|new| summary.needs.iter().all(|known| known.condition != *new))
                {
                    let otherwise =
                        blanks.map(|blanks| Says { blanks, lines: need.otherwise.lines.clone() });
                    summary.needs.push(Need {
                        condition,
                        span: need.span,
                        is_belief: need.is_belief,
                        otherwise: otherwise.unwrap_or_default(),
                    });
                    summary.may_ask_too_early |= follows_only_within || step.may_ask_too_early;
                }
            }
            for outcome in step.outcomes.iter().map(|outcome| outcome.map(lift)) {
                cancel_creation(&mut summary.outcomes, &outcome);
                summary.outcomes.push(outcome);
            }
            follows_only_within |= !model.access(call.task).only_within.is_empty()
                || matches!(call.task, Task::Event(inner) if actions_within(model, inner).1);
        }
        summary
    }

    fn task(&mut self, task: Task) -> Summary {
        let model = self.model;
        let event = match task {
            Task::Event(event) => event,
            Task::Action(action) => {
                let outcomes =
                    model[action].effects.iter().flat_map(|effect| Outcome::of(model, effect));
                return Summary {
                    needs: model[action].needs.clone(),
                    outcomes: outcomes.collect(),
                    may_ask_too_early: false,
                };
            }
        };
        if let Some(known) = self.events.get(&event) {
            return known.clone();
        }
        if self.in_progress.contains(&event) || self.in_progress.len() >= MAX_DEPTH {
            return Summary { outcomes: self.possible_outcomes(event), ..Summary::default() };
        }
        self.in_progress.push(event);
        let methods: Vec<Summary> =
            model[event].methods.iter().map(|method| self.method(method)).collect();
        self.in_progress.pop();

        let mut summary = methods.first().cloned().unwrap_or_default();
        if methods.len() > 1 {
            let asked_by = |need: &Need, method: &Summary| {
                method.needs.iter().any(|asked| asked.condition == need.condition)
            };
            summary.needs.retain(|need| methods.iter().all(|method| asked_by(need, method)));
            summary.may_ask_too_early = methods.iter().any(|method| method.may_ask_too_early);
            summary.outcomes.clear();
            let possible = methods.into_iter().flat_map(|method| method.outcomes);
            add_new(
                &mut summary.outcomes,
                possible.map(|outcome| Outcome { certain: false, ..outcome }),
            );
        }
        if summary.outcomes.len() > MAX_OUTCOMES {
            summary.outcomes = self.possible_outcomes(event);
        }
        self.events.insert(event, summary.clone());
        summary
    }

    fn possible_outcomes(&self, event: EventId) -> Vec<Outcome> {
        let model = self.model;
        let effects =
            actions_within(model, event).0.into_iter().flat_map(|action| &model[action].effects);
        let uncertain = |outcome: Outcome| Outcome {
            certain: false,
            ..outcome.map(|expr| (expr.free == 0).then(|| expr.clone()))
        };
        let mut outcomes = Vec::new();
        add_new(
            &mut outcomes,
            effects.flat_map(|effect| Outcome::of(model, effect)).map(uncertain),
        );
        outcomes
    }
}

/// Later effects win: an event that cooks one meal and then eats one is no way to get a meal.
fn cancel_creation(earlier: &mut [Outcome], later: &Outcome) {
    let is_removal =
        later.certain && (later.topic, later.direction) == (Topic::Existence, Direction::Down);
    let Some(new) = later.terms.first().and_then(Term::kind).filter(|_| is_removal).map(Term::New)
    else {
        return;
    };
    let is_creation =
        |outcome: &&Outcome| outcome.topic == Topic::Existence && outcome.terms[0] == new;
    let creations: Vec<_> = earlier.iter().filter(is_creation).collect();
    if matches!(creations[..], [only] if only.is_single) {
        earlier
            .iter_mut()
            .filter(|outcome| outcome.terms.first() == Some(&new))
            .for_each(|outcome| outcome.is_undone = true);
    }
}

/// What must hold before `outcomes` for `condition` to hold after them. `None` if they give it, or
/// if that cannot be told.
fn regress_through(model: &Model, mut condition: Expr, outcomes: &[Outcome]) -> Option<Expr> {
    for outcome in outcomes.iter().rev() {
        // A variable may stand for a thing that an earlier step has yet to make.
        let may_be_new = |part: &Expr| {
            part.slot().is_some()
                && part
                    .ty
                    .kind()
                    .zip(outcome.terms[0].kind())
                    .is_some_and(|(variable, created)| model.overlap(variable, created))
        };
        if outcome.topic == Topic::Existence
            && outcome.creates()
            && condition.contains(&mut |part| may_be_new(part))
        {
            return None;
        }
        match outcome.regress(model, &condition) {
            Regression::Unaffected => {}
            Regression::Becomes(earlier) if earlier.size() <= MAX_NEED_SIZE => condition = earlier,
            Regression::Given | Regression::Becomes(_) | Regression::Unknown => return None,
        }
    }
    Some(condition)
}
