//! One entry of an agent's queue: what it is for, its plan, and the action that it is taking.

use std::cmp::Reverse;

use super::Glimpse;
use crate::base::{MINUTE, Millis, Number, Span, Time};
use crate::model::*;
use crate::planner::{Aim, Plan, Step};
use crate::sim::acting::Claimed;
use crate::sim::space::Spot;

/// After a failure an agent leaves a goal alone for this long, doubling up to the limit.
const FIRST_PAUSE: Millis = 15 * MINUTE;
const MOST_DOUBLINGS: u8 = 3;

/// Names an entry. Like an id it may be stale, since others' turns can end an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryId {
    pub agent: EntityId,
    pub serial: u32,
}

#[derive(Clone)]
pub enum Purpose {
    Goal(GoalId),
    Request(Box<Duty>),
    Reflex(ActionId),
    /// The player's. It is never repaired or taken up again.
    Choice(ActionId),
}

/// An agent's share in what another has asked for.
#[derive(Clone)]
pub struct Duty {
    pub request: u64,
    pub action: ActionId,
    /// The positions of the action's needs that this agent must see to first.
    pub share: Vec<usize>,
    /// Those needs.
    pub wants: Vec<Need>,
    /// What it is worth, once the agent has agreed to it.
    pub value: Option<Number>,
}

/// The value with which an entry won its turn. Of two equal ones, the earlier comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    pub value: Number,
    pub seniority: Reverse<u32>,
}

#[derive(Clone)]
pub struct Intention {
    pub job: EntryId,
    pub purpose: Purpose,
    /// The parameters of the goal or the action.
    pub args: Values,
    pub since: Time,
    /// A reaction or the timeline raised it, so it does not lapse with its `when`.
    pub asked: bool,
    /// The happening that its next one follows from.
    pub cause: Option<u64>,
    /// The happening that began the chain of reactions that it is part of.
    pub root: Option<u64>,
    pub turn: Option<Turn>,
    /// The turn that it had until it was suspended. Nothing lower may take its parts or its place.
    pub paused: Option<Turn>,
    pub not_before: Time,
    /// The turn that it has been found not to outrank.
    pub outranked_by: Option<Turn>,
    /// What it was worth when it was last weighed, or `Number::MAX` if it never was.
    pub worth: Number,
    pub failures: u8,
    /// It waits only because no plan was found, so any news is worth another try.
    pub is_stuck: bool,
    /// It has been found to have no plan with which to fill a gap.
    pub cannot_fill: bool,
    /// The need that it last gave as its reason, so as not to give the same one all day.
    pub complaint: Option<Span>,
    /// Venues that let it down, and until when.
    pub shunned: Vec<(EntityId, Time)>,
    /// The sights that its plan or its lack of one rests on, and a fingerprint of how they stand.
    pub awaits: (Vec<Glimpse>, u64),
    pub course: Option<Box<Course>>,
    pub activity: Option<Box<Activity>>,
    /// An interrupted action that resumes, and the time that it has left.
    pub unfinished: Option<Box<(ActionId, Values, Millis)>>,
}

/// A plan, with the steps already taken.
#[derive(Clone)]
pub struct Course {
    pub plan: Plan,
    pub next: usize,
    /// The parameters, and the venue if the goal seeks one.
    pub given: Values,
    /// For each step taken, the happening that it ended with.
    pub outcomes: Vec<u64>,
    pub setbacks: u8,
    /// Nothing has happened since the plan was made or checked.
    pub is_fresh: bool,
    /// It was only made to see whether it would fill a gap.
    pub is_sketch: bool,
    /// An edit has touched a step to come, so it is made again before the next one.
    pub is_outdated: bool,
    /// The request that the next step has made.
    pub asking: Option<u64>,
}

#[derive(Clone)]
pub struct Activity {
    pub action: ActionId,
    pub args: Values,
    pub state: State,
    pub parts: Parts,
    pub claimed: Claimed,
    /// The happening of its start, and the time.
    pub started: u64,
    pub began: Time,
    pub request: Option<u64>,
    /// It takes the agent somewhere.
    pub moves: bool,
}

#[derive(Clone, Copy)]
pub enum State {
    Acting {
        ends: Time,
    },
    /// `next` is the next threshold, arrival or look at the quarry.
    Moving {
        next: Time,
        speed: Number,
        chase: Option<Chase>,
    },
    /// As a partner. The performer keeps the time.
    Joined,
    /// For a claim, until a deadline, or for others, whose request has the deadline.
    Waiting {
        deadline: Time,
    },
}

#[derive(Clone, Copy)]
pub struct Chase {
    pub quarry: EntityId,
    pub until: Time,
    /// Where the quarry was heading when last seen.
    pub heading: Option<Spot>,
    pub target: Option<Spot>,
}

impl Purpose {
    pub fn signature<'m>(&self, model: &'m Model) -> &'m Signature {
        match self {
            Purpose::Goal(goal) => &model[*goal].signature,
            Purpose::Request(duty) => &model[duty.action].signature,
            Purpose::Reflex(action) | Purpose::Choice(action) => &model[*action].signature,
        }
    }
}

impl Duty {
    pub fn new(model: &Model, request: u64, action: ActionId, share: Vec<usize>) -> Self {
        let Action { needs, signature, .. } = &model[action];
        let mut wants: Vec<Need> =
            share.iter().filter_map(|&own| needs.get(own)).cloned().collect();
        if action == model.core.go {
            let side =
                |slot: Slot| Expr::variable(slot, Type::Thing(signature.parameters[slot].kind));
            wants.push(Need::new(Expr::test(Op::At, vec![side(0), side(1)]), signature.span));
        }
        Self { request, action, share, wants, value: None }
    }
}

impl Activity {
    pub fn waiting(
        action: ActionId,
        args: Values,
        deadline: Time,
        request: Option<u64>,
    ) -> Box<Self> {
        let (state, claimed) = (State::Waiting { deadline }, Claimed::new());
        Box::new(Self {
            action,
            args,
            state,
            parts: Parts::NONE,
            claimed,
            started: 0,
            began: deadline,
            request,
            moves: false,
        })
    }

    pub fn due(&self) -> Time {
        match self.state {
            State::Acting { ends: due }
            | State::Moving { next: due, .. }
            | State::Waiting { deadline: due } => due,
            State::Joined => Time::NEVER,
        }
    }

    pub fn is_running(&self) -> bool {
        !matches!(self.state, State::Waiting { .. })
    }
}

impl Course {
    pub fn new(mut plan: Plan, given: Values) -> Box<Self> {
        plan.steps.shrink_to_fit();
        let outcomes = Vec::new();
        Box::new(Self {
            plan,
            next: 0,
            given,
            outcomes,
            setbacks: 0,
            is_fresh: true,
            is_sketch: false,
            is_outdated: false,
            asking: None,
        })
    }

    pub fn to_come(&self) -> &[Step] {
        &self.plan.steps[self.next..]
    }

    /// Some step that the goal or an event lists has been taken, and must not be taken twice.
    pub fn has_progress(&self, model: &Model) -> bool {
        self.plan.steps[..self.next]
            .iter()
            .any(|step| step.listed.is_some() && step.is_substantial(model))
    }

    /// The events that a step is part of, innermost first.
    pub fn events_around(&self, step: usize) -> impl Iterator<Item = usize> {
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

impl Intention {
    pub fn new(job: EntryId, purpose: Purpose, args: Values, now: Time) -> Self {
        Self {
            job,
            purpose,
            args,
            since: now,
            asked: false,
            cause: None,
            root: None,
            turn: None,
            paused: None,
            not_before: now,
            outranked_by: None,
            worth: Number::MAX,
            failures: 0,
            is_stuck: false,
            cannot_fill: false,
            complaint: None,
            shunned: Vec::new(),
            awaits: (Vec::new(), 0),
            course: None,
            activity: None,
            unfinished: None,
        }
    }

    pub fn goal(&self) -> Option<GoalId> {
        match self.purpose {
            Purpose::Goal(goal) => Some(goal),
            _ => None,
        }
    }

    pub fn is_reflex(&self) -> bool {
        matches!(self.purpose, Purpose::Reflex(_))
    }

    pub fn is_chosen(&self) -> bool {
        matches!(self.purpose, Purpose::Choice(_))
    }

    pub fn duty(&self) -> Option<&Duty> {
        match &self.purpose {
            Purpose::Request(duty) => Some(duty),
            _ => None,
        }
    }

    pub fn signature<'m>(&self, model: &'m Model) -> &'m Signature {
        self.purpose.signature(model)
    }

    pub fn aim<'a>(&'a self, model: &'a Model, given: &'a [Value]) -> Aim<'a> {
        match self.goal() {
            Some(goal) => Aim::of(&model[goal], given),
            None => {
                let wants = self.duty().map_or(&[][..], |duty| &duty.wants);
                Aim { variables: &self.signature(model).parameters, given, steps: &[], wants }
            }
        }
    }

    /// It waits for its turn, and could take it now.
    pub fn is_eligible(&self, now: Time) -> bool {
        let is_agreed = match &self.purpose {
            Purpose::Goal(_) => true,
            Purpose::Request(duty) => duty.value.is_some(),
            Purpose::Reflex(_) | Purpose::Choice(_) => false,
        };
        self.turn.is_none() && self.not_before <= now && is_agreed
    }

    pub fn running(&self) -> Option<&Activity> {
        self.activity.as_deref().filter(|activity| activity.is_running())
    }

    pub fn next_step(&self) -> Option<&Step> {
        self.course.as_ref()?.to_come().first()
    }

    /// The actions still to come with their arguments, a request's own last of all.
    pub fn deeds(&self) -> impl Iterator<Item = (ActionId, &[Value])> {
        let steps = self.course.iter().flat_map(|course| course.to_come());
        let planned = steps.filter_map(|step| Some((step.action()?, &step.args[..])));
        planned.chain(self.duty().map(|duty| (duty.action, &self.args[..])))
    }

    pub fn involves(&self, thing: EntityId) -> bool {
        let mut steps = self.course.iter().flat_map(|course| course.to_come());
        self.args.contains(&thing.into()) || steps.any(|step| step.args.contains(&thing.into()))
    }

    /// Whether its steps raise or lower an amount, and nothing in it depends on how much there is.
    pub fn only_adds_to(&self, model: &Model, amount: AttributeId) -> bool {
        let Some(course) = self.course.as_ref().filter(|_| model[amount].ty.is_quantity()) else {
            return false;
        };
        let effects = || self.deeds().flat_map(|own| &model[own.0].effects);
        let is_it = |own: &Effect| matches!(own.change, Change::Add { attribute, .. } if attribute == amount);
        let needs = course.to_come().iter().flat_map(|own| own.work.needs(model));
        let needs = needs.chain(self.aim(model, &course.given).wants).map(|own| &own.condition);
        effects().any(is_it)
            && !needs
                .chain(
                    effects().flat_map(|own| own.change.reads().into_iter().chain(&own.condition)),
                )
                .any(|own| own.contains(&mut |part| part.op == Op::Attribute(amount)))
    }

    /// After news: it is tried again at `time` if it is stuck, and for a gap in any case.
    pub fn reconsider(&mut self, time: Time) {
        if self.is_stuck {
            self.not_before = time;
        }
        self.forget_sketch();
    }

    pub fn forget_sketch(&mut self) {
        self.cannot_fill = false;
        self.course.take_if(|course| course.is_sketch);
    }

    pub fn back_off(&mut self, now: Time) {
        self.not_before = now + (FIRST_PAUSE << self.failures.min(MOST_DOUBLINGS));
        self.failures = self.failures.saturating_add(1);
    }
}
