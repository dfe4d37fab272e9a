//! Reads an agent's queue and beliefs for someone who wants to see them. It changes nothing.

use super::mind::Intention;
use super::{Knowledge, Town};
use crate::base::{Number, Time};
use crate::logic::Fact;
use crate::model::*;
use crate::planner::{Plan, Work};

/// How an entry of an agent's queue stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryState {
    /// Its action is running.
    Active,
    /// It has its turn, and waits for another agent or for a thing that is in use.
    Waiting,
    /// It has begun, and has given way to another entry.
    Suspended,
    /// It has not had a turn yet.
    Pending,
    /// It has no plan, and does not contend until something changes.
    Disabled,
}

impl EntryState {
    pub(crate) fn has_turn(self) -> bool {
        matches!(self, Self::Active | Self::Waiting)
    }
}

pub struct EntryView<'a> {
    pub serial: u32,
    /// The happening that it last followed from, and the start of its running action.
    pub cause: Option<u64>,
    pub started: Option<u64>,
    /// How many steps of its plan have been taken.
    pub taken: usize,
    pub signature: &'a Signature,
    pub args: &'a [Value],
    pub asker: Option<EntityId>,
    pub is_reflex: bool,
    pub state: EntryState,
    pub value: Option<Number>,
    /// What it came to when it was last weighed, scripts and all.
    pub worth: Option<Number>,
    pub goal: Option<GoalId>,
    pub plan: Option<&'a Plan>,
    pub retries: Option<Time>,
    /// Outermost first.
    pub events: Vec<EventId>,
    /// The one that is running or next comes first.
    pub actions: Vec<(ActionId, &'a [Value])>,
    /// The running action, or each of its components, with the parts that it has.
    pub motions: Vec<(ActionId, Parts)>,
}

impl Town {
    /// Reflexes first, then by turn, then by state and age.
    pub fn queue(&self, agent: EntityId) -> Vec<EntryView<'_>> {
        let Some(mind) = self.mind(agent) else { return Vec::new() };
        let mut entries: Vec<&Intention> = mind.queue.iter().collect();
        entries.sort_by_key(|own| {
            (!own.is_reflex(), std::cmp::Reverse(own.turn), self.state(own) as u8)
        });
        let mut free = self.model.body(agent.kind())
            & !mind.activities().fold(Parts::NONE, |all, own| all | own.parts);
        entries.into_iter().map(|own| self.view(own, &mut free)).collect()
    }

    fn state(&self, own: &Intention) -> EntryState {
        match &own.course {
            _ if own.running().is_some() => EntryState::Active,
            _ if own.turn.is_some() => EntryState::Waiting,
            _ if own.is_stuck || (own.not_before > self.now && own.goal().is_some()) => {
                EntryState::Disabled
            }
            Some(course) if !course.is_sketch => EntryState::Suspended,
            _ => EntryState::Pending,
        }
    }

    fn view<'a>(&'a self, own: &'a Intention, free: &mut Parts) -> EntryView<'a> {
        let model = &*self.model;
        let course = own.course.as_deref().filter(|course| !course.is_sketch);
        let event = |index: usize| match course?.plan.steps[index].work {
            Work::Method(event, _) => Some(event),
            Work::Action(_) => None,
        };
        let mut actions: Vec<_> =
            own.deeds().filter(|_| course.is_some() || own.duty().is_some()).collect();
        let mut motions = Vec::new();
        if let Some(activity) = own.running() {
            actions.splice(..actions.len().min(1), [(activity.action, &activity.args[..])]);
            let (action, is_performer) =
                (&model[activity.action], activity.args[0] == own.job.agent.into());
            let mut left = activity.parts;
            for &component in action.components.iter().filter(|_| is_performer) {
                let usage = &model[component].roles[0].usage;
                let parts = usage.fit(left, Parts::NONE, Parts::NONE).unwrap_or_default();
                motions.push((component, parts | (usage.optional & *free)));
                (left, *free) = (left & !parts, *free & !usage.optional);
            }
            let optional = action
                .role_of(own.job.agent, &activity.args)
                .map_or(Parts::NONE, |role| role.usage.optional & *free);
            motions.extend(
                (motions.is_empty() || !(left | optional).is_empty())
                    .then_some((activity.action, left | optional)),
            );
            *free = *free & !optional;
        }
        let weighed = || {
            let beliefs = self.outlook(self.mind(own.job.agent)?);
            let mut bindings: crate::logic::Bindings = own.args[..].into();
            bindings.push(Value::NOTHING);
            let given = model[own.goal()?].priority.as_ref();
            given
                .map_or(Some(super::thinking::DEFAULT_PRIORITY), |given| {
                    beliefs.evaluator().number(given, &mut bindings)
                })?
                .times(beliefs.evaluator().weight(own.job.agent, own.goal()?))
        };
        EntryView {
            serial: own.job.serial,
            cause: own.cause,
            started: own.running().map(|own| own.started),
            taken: course.map_or(0, |own| own.next),
            signature: own.signature(model),
            args: course.map_or(&own.args, |course| &course.given),
            asker: own.duty().and_then(|duty| Some(self.requests.get(&duty.request)?.asker.agent)),
            is_reflex: own.is_reflex(),
            state: self.state(own),
            worth: Some(own.worth).filter(|&own| own != Number::MAX),
            goal: own.goal(),
            plan: course.map(|course| &course.plan),
            retries: Some(own.not_before)
                .filter(|&time| self.state(own) == EntryState::Disabled && time != Time::NEVER),
            value: own
                .turn
                .map(|turn| turn.value)
                .or(own.duty().and_then(|duty| duty.value))
                .or_else(weighed),
            events: course
                .iter()
                .flat_map(|course| course.open_events())
                .rev()
                .filter_map(event)
                .collect(),
            actions,
            motions,
        }
    }

    /// What an agent remembers, oldest first.
    pub fn memories(&self, agent: EntityId) -> Vec<(&Fact, Knowledge)> {
        let Some(memory) = self.mind(agent).map(|mind| &mind.memory) else { return Vec::new() };
        memory
            .facts(self.now)
            .filter_map(|(fact, _)| Some((fact, *memory.recall(fact, self.now)?)))
            .collect()
    }

    /// The action of an agent's first entry, running or awaited.
    pub fn doing(&self, agent: EntityId) -> Option<ActionId> {
        Some(self.mind(agent)?.leader()?.activity.as_ref()?.action)
    }
}
