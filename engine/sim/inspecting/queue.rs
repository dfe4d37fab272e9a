//! An agent's agenda, as someone who wants to see it is shown it.

use crate::base::{Number, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{Plan, Work};
use crate::sim::deliberation::{DEFAULT_PRIORITY, View};
use crate::sim::mind::{Activity, Entry, Mind};

/// How an entry of an agent's queue stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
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
    pub awaits_host: bool,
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

pub fn entries<'a>(view: &View<'a>, mind: &'a Mind) -> Vec<EntryView<'a>> {
    let mut entries: Vec<&Entry> = mind.agenda.all_entries().collect();
    entries.sort_by_key(|entry| {
        (!entry.is_reflex(), std::cmp::Reverse(entry.turn), state(entry, view.now) as u8)
    });
    let body = view.model.body(mind.agent.kind());
    let mut free = mind.agenda.activities().fold(body, |free, activity| free & !activity.parts);
    entries.into_iter().map(|entry| describe(view, mind, entry, &mut free)).collect()
}

fn state(entry: &Entry, now: Time) -> EntryState {
    if entry.running().is_some() {
        EntryState::Active
    } else if entry.turn.is_some() {
        EntryState::Waiting
    } else if entry.is_stuck || (entry.not_before > now && entry.goal().is_some()) {
        EntryState::Disabled
    } else if entry.has_begun() {
        EntryState::Suspended
    } else {
        EntryState::Pending
    }
}

/// Shares an activity's parts out among its components. Optional parts are taken from `free`.
fn motions(
    model: &Model,
    agent: EntityId,
    activity: &Activity,
    free: &mut Parts,
) -> Vec<(ActionId, Parts)> {
    let (action, is_performer) = (&model[activity.action], activity.args[0] == agent.into());
    let (mut motions, mut left) = (Vec::new(), activity.parts);
    for &component in action.components.iter().filter(|_| is_performer) {
        let usage = &model[component].roles[0].usage;
        let parts = usage.fit(left, Parts::NONE, Parts::NONE).unwrap_or_default();
        motions.push((component, parts | (usage.optional & *free)));
        (left, *free) = (left & !parts, *free & !usage.optional);
    }
    let role = action.role_of(agent, &activity.args);
    let optional = role.map_or(Parts::NONE, |role| role.usage.optional & *free);
    if motions.is_empty() || !(left | optional).is_empty() {
        motions.push((activity.action, left | optional));
    }
    *free = *free & !optional;
    motions
}

/// A goal's priority with its weight, at no venue and before any script.
fn stated_priority(view: &View, mind: &Mind, entry: &Entry) -> Option<Number> {
    let (goal, believed) = (entry.goal()?, view.present().beliefs(mind));
    let beliefs = believed.evaluator();
    let mut bindings: Bindings = entry.args.iter().copied().chain([Value::NOTHING]).collect();
    let priority = match &view.model[goal].priority {
        Some(priority) => beliefs.number(priority, &mut bindings)?,
        None => DEFAULT_PRIORITY,
    };
    priority.times(beliefs.weight(mind.agent, goal))
}

fn describe<'a>(view: &View<'a>, mind: &Mind, entry: &'a Entry, free: &mut Parts) -> EntryView<'a> {
    let (execution, assignment) =
        (entry.execution.as_deref().filter(|_| entry.has_begun()), entry.assignment());
    let event = |step: usize| match execution?.plan.steps[step].work {
        Work::Method(event, _) => Some(event),
        Work::Action(_) => None,
    };
    let open_events = execution.map(|execution| execution.open_events()).unwrap_or_default();
    let mut actions: Vec<_> =
        entry.actions_to_come().filter(|_| execution.is_some() || assignment.is_some()).collect();
    if let Some(activity) = entry.running() {
        actions.splice(..actions.len().min(1), [(activity.action, &activity.args[..])]);
    }
    let state = state(entry, view.now);
    let settled_value =
        entry.turn.map(|turn| turn.value).or(assignment.and_then(|assignment| assignment.value));
    EntryView {
        serial: entry.id.serial,
        cause: entry.cause,
        started: entry.running().map(|activity| activity.started),
        awaits_host: entry.running().is_some_and(|activity| activity.awaits_host),
        taken: execution.map_or(0, |execution| execution.next),
        signature: entry.signature(view.model),
        args: execution.map_or(&entry.args, |execution| &execution.given),
        asker: view.request_behind(entry.id).map(|(_, request, _)| request.asker.agent),
        is_reflex: entry.is_reflex(),
        state,
        value: settled_value.or_else(|| stated_priority(view, mind, entry)),
        worth: Some(entry.worth).filter(|&worth| worth != Number::MAX),
        goal: entry.goal(),
        plan: execution.map(|execution| &execution.plan),
        retries: Some(entry.not_before)
            .filter(|&time| state == EntryState::Disabled && time != Time::NEVER),
        events: open_events.into_iter().rev().filter_map(event).collect(),
        actions,
        motions: entry
            .running()
            .map(|activity| motions(view.model, mind.agent, activity, free))
            .unwrap_or_default(),
    }
}
