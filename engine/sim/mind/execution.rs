//! A plan that is being carried out, with the steps already taken.

use std::cmp::Reverse;

use super::RequestId;
use crate::model::*;
use crate::planner::{Awaited, Plan, Step};

/// How far ahead a plan is checked before each step. Checking all of it would take the square of its
/// length.
pub const STEPS_IN_VIEW: usize = 64;

#[derive(Clone)]
pub struct Execution {
    pub plan: Plan,
    /// The position of the first step that has not been taken.
    pub next: usize,
    /// The parameters, and the venue if the goal seeks one.
    pub given: Values,
    /// For each step taken, the happening that it ended with.
    pub outcomes: Vec<u64>,
    pub setbacks: u8,
    /// Nothing has happened since the plan was made or checked.
    pub is_fresh: bool,
    /// It was only made to see whether it would fill a gap.
    pub is_tentative: bool,
    /// An edit has touched a step to come, so the plan is made again before the next one.
    pub is_outdated: bool,
    /// The request that the next step has made.
    pub asking: Option<RequestId>,
}

impl Execution {
    pub fn new(mut plan: Plan, given: Values) -> Box<Self> {
        plan.steps.shrink_to_fit();
        Box::new(Self {
            plan,
            next: 0,
            given,
            outcomes: Vec::new(),
            setbacks: 0,
            is_fresh: true,
            is_tentative: false,
            is_outdated: false,
            asking: None,
        })
    }

    pub fn to_come(&self) -> &[Step] {
        &self.plan.steps[self.next..]
    }

    /// What a schemer who has taken its own steps is waiting for.
    #[inline]
    pub fn awaiting(&self) -> Option<&Awaited> {
        self.plan.awaited().filter(|_| self.to_come().is_empty())
    }

    /// A scheme is made afresh, unless it has got as far as a step that its goal lists.
    pub fn is_worth_mending(&self) -> bool {
        self.plan.scheme.is_none() || self.plan.steps[..self.next].iter().any(|step| step.required)
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.to_come().is_empty() && self.plan.awaited().is_none()
    }

    /// Those of the steps to come that the agent keeps an eye on.
    pub fn in_view(&self) -> &[Step] {
        &self.to_come()[..self.to_come().len().min(STEPS_IN_VIEW)]
    }

    /// Moves past the next step, which ended with the happening `outcome`. The things that it
    /// created take the place of those that the plan imagined.
    pub fn advance(&mut self, outcome: u64, created: &[EntityId]) {
        let first = self.plan.steps[self.next].first_imagined;
        for (offset, &real) in created.iter().enumerate() {
            let imagined = EntityId::new(real.kind(), first + offset as u32, EntityId::IMAGINED);
            self.plan.substitute(0, imagined.into(), real.into());
        }
        self.outcomes.push(outcome);
        self.next += 1;
    }

    /// Whether the plan was made knowing that it would break a norm.
    pub fn means_to_break(&self, norm: NormId) -> bool {
        self.plan.breaches.iter().any(|(broken, _)| *broken == norm)
    }

    pub fn will_keep(&self, norm: NormId) -> bool {
        self.to_come().iter().any(|step| step.custom == Some(norm))
    }

    /// Some step that the goal or an event lists has been taken, and must not be taken twice.
    pub fn has_progress(&self, model: &Model) -> bool {
        self.plan.steps[..self.next]
            .iter()
            .any(|step| step.listed.is_some() && step.is_substantial(model))
    }

    /// The events that a step is part of, innermost first.
    fn events_around(&self, step: usize) -> impl Iterator<Item = usize> {
        let parent = |&step: &usize| self.plan.steps[step].within.map(|parent| parent as usize);
        std::iter::successors(parent(&step), parent)
    }

    /// The events that have begun and not ended, innermost first.
    pub fn open_events(&self) -> Vec<usize> {
        let around = (self.next..self.plan.steps.len()).flat_map(|step| self.events_around(step));
        let mut open: Vec<usize> = around.filter(|&event| event < self.next).collect();
        open.sort_unstable_by_key(|&event| Reverse(event));
        open.dedup();
        open
    }

    pub fn has_progress_in(&self, event: usize, model: &Model) -> bool {
        (event..self.next).any(|step| {
            self.plan.steps[step].is_substantial(model)
                && self.events_around(step).any(|around| around == event)
        })
    }

    /// An event is half done, so the rest is owed even if the goal has been met on the way.
    pub fn is_committed(&self, model: &Model) -> bool {
        self.open_events().into_iter().any(|event| self.has_progress_in(event, model))
    }
}
