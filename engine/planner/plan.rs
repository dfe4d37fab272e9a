//! Plans and failures, as plain data.

use smallvec::SmallVec;

use crate::logic::{Bindings, Fault};
use crate::model::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    Action(ActionId),
    /// The start of an event, by one of its methods. It has needs, and no effects of its own.
    Method(EventId, u32),
}

impl Work {
    /// The ways to start on a task.
    pub fn all_of(model: &Model, task: Task) -> impl Iterator<Item = Work> {
        let count = if let Task::Event(event) = task { model[event].methods.len() } else { 1 };
        (0..count as u32).map(move |method| match task {
            Task::Action(action) => Work::Action(action),
            Task::Event(event) => Work::Method(event, method),
        })
    }

    /// Whether an agent of this kind may do it, and every step in it that falls to that agent.
    pub fn is_open_to(self, model: &Model, kind: KindId) -> bool {
        let steps = match self {
            Work::Action(_) => &[][..],
            Work::Method(event, method) => &model[event].methods[method as usize].steps,
        };
        model.may_perform(kind, self.task())
            && steps
                .iter()
                .all(|step| step.args[0].slot() != Some(0) || model.may_perform(kind, step.task))
    }

    pub fn task(self) -> Task {
        match self {
            Work::Action(action) => Task::Action(action),
            Work::Method(event, _) => Task::Event(event),
        }
    }

    pub fn needs(self, model: &Model) -> &[Need] {
        match self {
            Work::Action(action) => &model[action].needs,
            Work::Method(event, method) => &model[event].methods[method as usize].needs,
        }
    }

    /// Whether a need may stop holding once the action has begun. A shop may shut while one is
    /// served, an action that travels ends somewhere else, and a conversation's turns change things.
    pub fn needs_only_at_start(self, model: &Model, need: &Need) -> bool {
        let travels = matches!(self, Work::Action(action) if model[action].travel.is_some());
        let is_talk = matches!(self, Work::Action(action) if model[action].conversation.is_some());
        (is_talk && need.condition.op != Op::At)
            || need.condition.timed
            || need.is_belief
            || (travels && super::dependency::reads_whereabouts(model, &need.condition))
    }

    pub fn variables(self, model: &Model) -> &[Parameter] {
        match self {
            Work::Action(action) => &model[action].signature.parameters,
            Work::Method(event, method) => &model[event].methods[method as usize].variables,
        }
    }
}

/// A causal link: an earlier step, the giver, helps to meet a need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// The need's position among its step's needs, or among the goal's wants.
    pub need: u16,
    pub giver: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub work: Work,
    pub args: Values,
    /// The method step that lists this one.
    pub within: Option<u32>,
    /// If a method or the aim lists it, how many steps come after it in that list.
    pub listed: Option<u16>,
    /// The goal lists it, directly or through events. Other steps are there to meet needs.
    pub required: bool,
    /// The norm that has put it in the plan.
    pub custom: Option<NormId>,
    /// The row of the first thing that it is imagined to create. Later steps use those ids.
    pub first_imagined: u32,
    pub links: SmallVec<[Link; 2]>,
}

impl Step {
    /// A step that serves some need.
    pub fn new(work: Work, args: Values) -> Self {
        Self {
            work,
            args,
            within: None,
            listed: None,
            required: false,
            custom: None,
            first_imagined: 0,
            links: SmallVec::new(),
        }
    }

    /// The only step of a plan that asks for just this action.
    pub fn alone(action: ActionId, args: Values) -> Self {
        Self { listed: Some(0), required: true, ..Self::new(Work::Action(action), args) }
    }

    pub fn bindings(&self) -> Bindings {
        Bindings::from_slice(&self.args)
    }

    pub fn action(&self) -> Option<ActionId> {
        match self.work {
            Work::Action(action) => Some(action),
            Work::Method(..) => None,
        }
    }

    /// Whether it is an action, and more than getting somewhere.
    pub fn is_substantial(&self, model: &Model) -> bool {
        self.action().is_some_and(|action| !model.is_errand(action))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub steps: Vec<Step>,
    /// What meets the goal's wants.
    pub links: SmallVec<[Link; 2]>,
    /// In milliseconds: the time that it should take, plus its steps' `costs` as minutes.
    pub cost: i64,
    /// How many nodes the search took.
    pub nodes: usize,
    /// The agent's own norms that it breaks, with their arguments.
    pub breaches: Vec<(NormId, Values)>,
    /// Only for telling how it was made, so it is not saved.
    pub left_out: LeftOut,
    /// How it works on others. If it waits for them, `steps` go only as far as that.
    pub scheme: Option<Box<super::Scheme>>,
}

/// What the budget kept a search from looking at, though it found a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    /// Things of this kind, other than the most promising.
    pub things_of: Option<KindId>,
    /// Other plans, one of which might be cheaper.
    pub other_plans: bool,
    /// Whether each of its steps is needed.
    pub trimming: bool,
    /// The agent expects a refusal, or objects to the plan, and has looked for a scheme in vain.
    pub no_scheme: Option<super::NoScheme>,
}

impl Plan {
    /// What others are to do once its steps have been taken.
    #[inline]
    pub fn awaited(&self) -> Option<&super::Awaited> {
        self.scheme.as_ref()?.awaited.as_ref()
    }

    /// What its breaches cost in all.
    pub fn offence(&self, model: &Model) -> crate::base::Number {
        let offences = self.breaches.iter().map(|&(norm, _)| model[norm].offence.0);
        crate::base::Number(offences.fold(0, i64::saturating_add))
    }

    /// Puts one thing in the place of another in every step from `first` on.
    pub fn substitute(&mut self, first: usize, old: Value, new: Value) {
        let args = self.steps[first..].iter_mut().flat_map(|step| &mut step.args);
        args.filter(|arg| **arg == old).for_each(|arg| *arg = new);
    }
}

/// Why a plan would not work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Need {
        step: usize,
        need: usize,
    },
    /// A step cannot be taken: one of its things is gone, or there is no walking there.
    Step(usize),
    Effect(usize, Fault),
    Want(usize),
}

impl Flaw {
    pub fn step(self) -> Option<usize> {
        match self {
            Flaw::Need { step, .. } | Flaw::Step(step) | Flaw::Effect(step, _) => Some(step),
            Flaw::Want(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// By what the agent believes, nothing that it may do gets there.
    Impossible,
    /// The search stopped at a limit, so there may be a plan.
    OutOfBudget,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub verdict: Verdict,
    /// Where each line of search ended, the most informative first.
    pub obstacles: Vec<Obstacle>,
    pub nodes: usize,
    /// Only of an agent who imagines minds.
    pub no_scheme: Option<super::NoScheme>,
}

/// A chain of needs from the goal down. Each belongs to work that would meet the one before it.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub chain: Vec<UnmetNeed>,
    /// The last need is one of those above it.
    pub circular: bool,
    /// The needs of the last step were met, but this effect of it could not take place.
    pub fault: Option<Fault>,
    pub snag: Option<Snag>,
}

/// What ended a line of search, where that was not a need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Snag {
    /// The agent has lately been let down in this action.
    Futile(ActionId),
    /// A step takes a thing of this kind, and the agent knows of none.
    NoneOfKind(KindId),
    /// The agent may not take the action by which this way is crossed, nor any other in its place.
    Barred(EntityId),
}

impl Obstacle {
    /// Of two obstacles, that with the lower rank makes the better reason.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let is_futile = matches!(self.snag, Some(Snag::Futile(_)));
        // That two variables were given the same thing is the search's doing, and not the world's.
        let says_little = self.snag.is_none()
            && self.chain.last().is_none_or(|last| last.need.kind_to_differ().is_some());
        let is_worded = self.chain.iter().any(|unmet| !unmet.need.otherwise.lines.is_empty());
        // That a shop is shut, or has sold out, says more than that nothing at all would do.
        let is_particular = self.chain.last().is_some_and(|last| {
            let mut things = last.bindings.iter().skip(1).filter_map(|value| value.entity());
            last.need.condition.timed || things.any(|thing| !thing.is_imagined())
        });
        let depth = std::cmp::Reverse(self.chain.len());
        (!is_futile, self.circular, says_little, !is_worded, depth, !is_particular)
    }
}

#[derive(Clone, Debug)]
pub struct UnmetNeed {
    /// `None` for one of the goal's wants.
    pub needed_by: Option<Work>,
    pub need: Need,
    /// A variable that found no value holds an imagined thing of its kind.
    pub bindings: Bindings,
}

impl UnmetNeed {
    /// The kinds of the need's variables that hold no real thing.
    pub fn open_kinds(&self) -> impl Iterator<Item = KindId> {
        let read = (0..self.bindings.len()).filter(|&slot| self.need.condition.mentions(slot));
        let things = read.filter_map(|slot| self.bindings[slot].entity());
        things.filter(|thing| thing.is_imagined()).map(EntityId::kind)
    }
}
