//! One entry of an agent's agenda: what it is for, its plan, and the action that it is taking.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::{Activity, Deadline, Execution, Glimpse, STEPS_IN_VIEW, Search};
use crate::base::{HOUR, MINUTE, Millis, Number, Span, Time};
use crate::model::*;
use crate::planner::{Aim, Step};

/// After a failure an agent leaves a goal alone for this long, doubling up to the limit.
const FIRST_PAUSE: Millis = 15 * MINUTE;
const MOST_DOUBLINGS: u8 = 3;
/// How much longer than its goal a venue that keeps failing is left alone, and for how long a
/// target that was found taken is believed to be so.
const SHUNNING: Millis = 30 * MINUTE;

/// Names an entry. Like any id it may be stale, since another's turn can end an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId {
    pub agent: EntityId,
    pub serial: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u64);

#[derive(Clone)]
pub enum Purpose {
    Goal(GoalId),
    Request(Box<Assignment>),
    Reflex(ActionId),
    /// The player's. It is never repaired or taken up again.
    Choice(ActionId),
}

/// An agent's share in what another has asked for.
#[derive(Clone)]
pub struct Assignment {
    pub request: RequestId,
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
pub struct Entry {
    pub id: EntryId,
    pub purpose: Purpose,
    /// The parameters of the goal or the action.
    pub args: Values,
    pub since: Time,
    /// A reaction or the timeline raised it, so it does not lapse with its `when`.
    pub is_asked: bool,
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
    /// It has asked someone who was waiting for its agent in turn, directly or through others.
    pub is_in_ring: bool,
    /// The need that it last gave as its reason, so as not to give the same one all day.
    pub complaint: Option<Span>,
    /// Venues that let it down and targets that it found taken, each with until when it leaves
    /// that alone. Sorted.
    pub shunned: Vec<(EntityId, Time)>,
    /// The sights that its plan, or its lack of one, rests on.
    pub awaited_sights: Vec<Glimpse>,
    /// A fingerprint of what the agent last saw of those.
    pub last_view: u64,
    pub deadline: Option<Box<Deadline>>,
    /// Its search for someone whom its plan needs.
    pub search: Option<Box<Search>>,
    pub execution: Option<Box<Execution>>,
    pub activity: Option<Box<Activity>>,
    /// An interrupted action that resumes, and the time that it has left.
    pub unfinished: Option<Box<(ActionId, Values, Millis)>>,
}

impl Purpose {
    pub fn signature<'m>(&self, model: &'m Model) -> &'m Signature {
        match self {
            Purpose::Goal(goal) => &model[*goal].signature,
            Purpose::Request(assignment) => &model[assignment.action].signature,
            Purpose::Reflex(action) | Purpose::Choice(action) => &model[*action].signature,
        }
    }
}

impl Assignment {
    pub fn new(model: &Model, request: RequestId, action: ActionId, share: Vec<usize>) -> Self {
        let Action { needs, signature, .. } = &model[action];
        let mut wants: Vec<Need> =
            share.iter().filter_map(|&position| needs.get(position)).cloned().collect();
        if action == model.core.go {
            let side =
                |slot: Slot| Expr::variable(slot, Type::Thing(signature.parameters[slot].kind));
            wants.push(Need::new(Expr::test(Op::At, vec![side(0), side(1)]), signature.span));
        }
        Self { request, action, share, wants, value: None }
    }
}

impl Entry {
    pub fn new(id: EntryId, purpose: Purpose, args: Values, now: Time) -> Self {
        Self {
            id,
            purpose,
            args,
            since: now,
            is_asked: false,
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
            is_in_ring: false,
            complaint: None,
            shunned: Vec::new(),
            awaited_sights: Vec::new(),
            last_view: 0,
            deadline: None,
            search: None,
            execution: None,
            activity: None,
            unfinished: None,
        }
    }

    pub fn goal(&self) -> Option<GoalId> {
        if let Purpose::Goal(goal) = self.purpose { Some(goal) } else { None }
    }

    pub fn is_reflex(&self) -> bool {
        matches!(self.purpose, Purpose::Reflex(_))
    }

    pub fn is_chosen(&self) -> bool {
        matches!(self.purpose, Purpose::Choice(_))
    }

    pub fn assignment(&self) -> Option<&Assignment> {
        if let Purpose::Request(assignment) = &self.purpose { Some(assignment) } else { None }
    }

    /// It is a request that the agent has yet to accept or refuse.
    pub fn is_unanswered(&self) -> bool {
        self.assignment().is_some_and(|assignment| assignment.value.is_none())
    }

    pub fn signature<'m>(&self, model: &'m Model) -> &'m Signature {
        self.purpose.signature(model)
    }

    pub fn aim<'a>(&'a self, model: &'a Model, given: &'a [Value]) -> Aim<'a> {
        match self.goal() {
            Some(goal) => Aim::of(&model[goal], given),
            None => {
                let wants = self.assignment().map_or(&[][..], |assignment| &assignment.wants);
                Aim { variables: &self.signature(model).parameters, given, steps: &[], wants }
            }
        }
    }

    /// It waits for its turn, and could take it now.
    pub fn is_eligible(&self, now: Time) -> bool {
        let is_agreed = match &self.purpose {
            Purpose::Goal(_) => true,
            Purpose::Request(assignment) => assignment.value.is_some(),
            Purpose::Reflex(_) | Purpose::Choice(_) => false,
        };
        self.turn.is_none() && self.not_before <= now && is_agreed && !self.is_early()
    }

    /// It has a deadline, and the time to set about it has not come.
    pub fn is_early(&self) -> bool {
        self.deadline.as_ref().is_some_and(|deadline| deadline.waits_until().is_some())
    }

    /// Its action, unless it has none or is only waiting to start it.
    pub fn running(&self) -> Option<&Activity> {
        self.activity.as_deref().filter(|activity| activity.is_running())
    }

    pub fn steps_to_come(&self) -> &[Step] {
        self.execution.as_ref().map_or(&[], |execution| execution.to_come())
    }

    pub fn steps_in_view(&self) -> &[Step] {
        self.execution.as_ref().map_or(&[], |execution| execution.in_view())
    }

    pub fn next_step(&self) -> Option<&Step> {
        self.steps_to_come().first()
    }

    /// With their arguments. The action that a request asks for comes last.
    pub fn actions_to_come(&self) -> impl Iterator<Item = (ActionId, &[Value])> {
        let steps = self.steps_to_come().iter();
        let planned = steps.filter_map(|step| Some((step.action()?, &step.args[..])));
        planned.chain(self.assignment().map(|assignment| (assignment.action, &self.args[..])))
    }

    pub fn causes_of_next_step(&self) -> SmallVec<[u64; 2]> {
        let mut causes: SmallVec<[u64; 2]> = self.cause.into_iter().collect();
        if let Some((execution, step)) = self.execution.as_ref().zip(self.next_step()) {
            let earlier = step.links.iter().map(|link| link.giver).chain(step.within);
            causes
                .extend(earlier.filter_map(|step| execution.outcomes.get(step as usize).copied()));
        }
        causes.sort_unstable();
        causes.dedup();
        causes
    }

    /// It has a plan that it has taken up, and not merely tried for size.
    pub fn has_begun(&self) -> bool {
        self.execution.as_ref().is_some_and(|execution| !execution.is_tentative)
    }

    /// It is a goal that has nothing under way, and no deadline to keep an eye on.
    pub fn can_be_put_by(&self) -> bool {
        let is_idle = self.turn.is_none() && self.activity.is_none() && !self.has_begun();
        is_idle && self.goal().is_some() && self.deadline.is_none()
    }

    /// The time that this action had left, if it is the one that was interrupted.
    pub fn take_unfinished(&mut self, action: ActionId, args: &Values) -> Option<Millis> {
        let is_it = |unfinished: &mut Box<(ActionId, Values, Millis)>| {
            let (interrupted, its_args, _) = &**unfinished;
            (*interrupted, its_args) == (action, args)
        };
        let (_, _, time_left) = *self.unfinished.take_if(is_it)?;
        Some(time_left)
    }

    pub fn involves(&self, thing: EntityId) -> bool {
        self.args.contains(&thing.into())
            || self.steps_in_view().iter().any(|step| step.args.contains(&thing.into()))
    }

    /// Whether it is under way for a venue or a target, or only paused.
    pub fn is_using(&self, thing: Value) -> bool {
        self.turn.or(self.paused).is_some()
            && self.execution.as_ref().is_some_and(|plan| plan.given[1..].contains(&thing))
    }

    /// Whether its steps raise or lower an amount, and nothing in it depends on how much there is.
    pub fn only_adds_to(&self, model: &Model, amount: AttributeId) -> bool {
        let Some(execution) = self.execution.as_ref().filter(|_| model[amount].ty.is_quantity())
        else {
            return false;
        };
        let actions = || self.actions_to_come().take(STEPS_IN_VIEW);
        let effects = || actions().flat_map(|(action, _)| &model[action].effects);
        let adds = |effect: &Effect| matches!(effect.change, Change::Add { attribute, .. } if attribute == amount);
        let needs = execution.in_view().iter().flat_map(|step| step.work.needs(model));
        let needs = needs.chain(self.aim(model, &execution.given).wants);
        let read_by_effects =
            effects().flat_map(|effect| effect.change.reads().into_iter().chain(&effect.condition));
        let mut read = needs.map(|need| &need.condition).chain(read_by_effects);
        effects().any(adds)
            && !read.any(|expr| expr.contains(&mut |part| part.op == Op::Attribute(amount)))
    }

    /// After news. If it is stuck it is tried again at `time`, and it may fill a gap again.
    pub fn reconsider(&mut self, time: Time) {
        if self.is_stuck {
            self.not_before = self.not_before.min(time);
        }
        self.deadline.iter_mut().for_each(|deadline| deadline.look_again_by(time));
        self.forget_tentative_plan();
    }

    pub fn forget_tentative_plan(&mut self) {
        self.cannot_fill = false;
        self.execution.take_if(|execution| execution.is_tentative);
    }

    /// Gives up its turn to another entry. It keeps its plan.
    pub fn pause(&mut self, now: Time) {
        (self.paused, self.since) = (self.turn.take(), now);
        if let Some(execution) = &mut self.execution {
            execution.is_fresh = false;
        }
    }

    /// Gives up its turn after a failure. It keeps its plan only for what must not be done twice.
    pub fn lose_turn(&mut self, model: &Model) {
        self.turn = None;
        self.execution.take_if(|execution| !execution.has_progress(model));
        if let Some(execution) = &mut self.execution {
            execution.setbacks = 0;
        }
    }

    /// Waits for news, as it has no plan. `clears` is when time alone may remove an obstacle.
    pub fn get_stuck(&mut self, venue: Option<EntityId>, clears: Time, now: Time) {
        self.back_off(now);
        (self.is_stuck, self.paused) = (true, None);
        if let Some(venue) = venue {
            self.shun(venue, self.not_before.max(now + HOUR).min(clears).max(now + 1), now);
        }
        self.not_before = self.not_before.min(clears);
    }

    /// The fault lay with a venue, and another is left, which it tries at `time`.
    pub fn move_on(&mut self, time: Time) {
        (self.not_before, self.failures) = (time, self.failures.saturating_sub(1));
    }

    /// Gives up its turn for another target, since others are ahead of it at these.
    pub fn stand_aside(&mut self, model: &Model, taken: &[EntityId], now: Time) {
        taken.iter().for_each(|&target| self.shun(target, now + SHUNNING, now));
        self.lose_turn(model);
    }

    pub fn shun(&mut self, thing: EntityId, until: Time, now: Time) {
        self.shunned.retain(|&(other, until)| other != thing && until > now);
        let position = self.shunned.partition_point(|&(other, _)| other < thing);
        self.shunned.insert(position, (thing, until));
    }

    /// True if it was shunning the thing, or had been.
    pub fn stop_shunning(&mut self, thing: EntityId) -> bool {
        self.shunned.extract_if(.., |&mut (other, _)| other == thing).count() > 0
    }

    pub fn shuns_until(&self, thing: EntityId, now: Time) -> Option<Time> {
        let position = self.shunned.binary_search_by_key(&thing, |&(other, _)| other).ok()?;
        Some(self.shunned[position].1).filter(|&until| until > now)
    }

    /// The things that its goal is about, besides the agent.
    pub fn targets(&self) -> impl Iterator<Item = EntityId> {
        self.args[1..].iter().filter_map(|arg| arg.entity())
    }

    /// Waits a while, as its plan has gone wrong too often.
    pub fn shelve(&mut self, venue: Option<EntityId>, now: Time) {
        self.back_off(now);
        if let Some(venue) = venue {
            self.shun(venue, self.not_before + SHUNNING, now);
        }
    }

    fn back_off(&mut self, now: Time) {
        self.not_before = now + (FIRST_PAUSE << self.failures.min(MOST_DOUBLINGS));
        self.failures = self.failures.saturating_add(1);
    }

    /// Notes its reason for being stuck. False if that is the one that it gave last.
    pub fn note_complaint(&mut self, need: Span) -> bool {
        self.complaint.replace(need) != Some(need)
    }
}
