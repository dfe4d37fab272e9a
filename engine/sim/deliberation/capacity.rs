//! What the entries that come first leave free for one that comes after them.
//!
//! Two actions run in parallel if their essential parts are disjoint. If not, they are concurrent:
//! the lower is suspended while the higher has the parts.

use super::View;
use crate::base::Number;
use crate::model::*;
use crate::planner::{self, Flaw, Step};
use crate::sim::mind::{Activity, Entry, EntryId, EntryIds, Mind, RequestId, STEPS_IN_VIEW, Turn};
use crate::sim::world::World;

#[derive(Clone, Copy, Default)]
pub struct FreeCapacity {
    held: Parts,
    /// In use by lower entries, which would have to give way.
    busy: Parts,
    /// A higher entry needs the agent to stay where it is.
    is_anchored: bool,
    is_moving: bool,
    /// A higher entry is about to want its parts.
    is_closed: bool,
}

/// What it would take for an entry to join a shared action now.
pub struct Readiness {
    pub parts: Parts,
    /// The entries that would have to give way.
    pub rivals: EntryIds,
}

/// Whether an action would take an agent somewhere.
pub fn moves(model: &Model, agent: EntityId, id: ActionId, args: &[Value]) -> bool {
    let action = &model[id];
    action.role_of(agent, args).is_some_and(|role| match role.slot {
        0 => action.travel.is_some() || action.crosses,
        _ => action.travel.is_some() && model.comes_along(agent.kind(), role),
    })
}

/// Whether an agent needs another for an action, as a partner or to perform it.
pub fn is_shared(action: &Action, agent: EntityId, args: &[Value]) -> bool {
    action.roles.len() > 1 || args[0] != agent.into()
}

/// The action that an entry really takes for a step: for a walk, the gait that its goal asks for.
pub fn gait(model: &Model, entry: &Entry, action: ActionId) -> ActionId {
    let wanted = entry.goal().filter(|_| action == model.core.go).and_then(|id| model[id].goes_by);
    let is_able = |&gait: &ActionId| model.may_perform(entry.id.agent.kind(), Task::Action(gait));
    wanted.filter(is_able).unwrap_or(action)
}

/// Whether an action keeps an agent where it is. To ask someone face to face does.
fn stays(world: &World, agent: EntityId, id: ActionId, args: &[Value], is_running: bool) -> bool {
    let (model, action) = (&*world.model, &world.model[id]);
    let is_left_behind = |&slot: &Slot| {
        args[slot]
            .entity()
            .is_some_and(|thing| thing.is_imagined() || world.carrier(thing) != agent)
    };
    let is_bound = action
        .role_of(agent, args)
        .is_some_and(|role| role.stays || role.stays_by.iter().any(is_left_behind));
    (is_bound || (is_shared(action, agent, args) && !action.terms.is_remote && !is_running))
        && !moves(model, agent, id, args)
}

/// Whether an entry needs the agent to stay for its present step, or for one that comes before
/// it next sets off.
fn is_anchored(world: &World, entry: &Entry, is_running: bool) -> bool {
    let agent = entry.id.agent;
    let is_here =
        |&(action, args): &(ActionId, &[Value])| !moves(&world.model, agent, action, args);
    let mut here = entry.actions_to_come().take(STEPS_IN_VIEW).take_while(is_here).enumerate();
    here.any(|(index, (action, args))| stays(world, agent, action, args, is_running && index == 0))
}

/// Whether a scheme waits for another to take its agent somewhere. Otherwise it waits on the spot.
fn is_to_be_led(model: &Model, entry: &Entry) -> bool {
    let schemes = entry.execution.iter().flat_map(|execution| &execution.plan.scheme);
    let mut awaited = schemes.flat_map(|scheme| scheme.awaited_moves());
    awaited.any(|(step, _)| moves(model, entry.id.agent, step.action, &step.args))
}

impl FreeCapacity {
    /// What is left for an entry with some turn. `asking` is that entry, if it is known.
    pub fn new(view: &View, mind: &Mind, turn: Turn, asking: Option<EntryId>) -> Self {
        let (mut free, body) = (Self::default(), view.model.body(mind.agent.kind()));
        let lead = mind.agenda.leader().and_then(|leader| leader.turn);
        // A suspended entry keeps its parts and its place for when the leader is done.
        let will_resume_first =
            |entry: &Entry| entry.paused > Some(turn) && lead > entry.paused && !entry.cannot_fill;
        for entry in mind.agenda.entries().iter().filter(|entry| Some(entry.id) != asking) {
            match &entry.activity {
                Some(activity) if entry.is_reflex() || entry.turn > Some(turn) => {
                    free.held |= activity.parts;
                    free.is_moving |= activity.moves;
                    free.is_anchored |= is_anchored(view.world, entry, activity.is_running());
                    free.is_closed |= activity.request.is_some_and(|id| view.is_being_answered(id));
                }
                Some(activity) => free.busy |= activity.parts,
                None if asking.is_some() && will_resume_first(entry) => {
                    free.is_anchored |= is_anchored(view.world, entry, false);
                    let next = entry.actions_to_come().next();
                    let role = next.and_then(|(id, args)| view.model[id].role_of(mind.agent, args));
                    let wanted =
                        role.and_then(|role| role.usage.fit(body, Parts::NONE, Parts::NONE));
                    free.held |= wanted.unwrap_or_default();
                }
                None if entry.execution.as_ref().is_some_and(|plan| plan.awaiting().is_some()) => {
                    free.is_anchored |= entry.turn > Some(turn) && !is_to_be_led(view.model, entry)
                }
                None => free.is_closed |= entry.turn > Some(turn),
            }
        }
        free
    }

    /// The parts that the agent would use, if it could take the action now.
    pub fn admits(
        self,
        world: &World,
        agent: EntityId,
        action: ActionId,
        args: &[Value],
    ) -> Option<Parts> {
        let model = &*world.model;
        let is_barred = match moves(model, agent, action, args) {
            true => self.is_anchored || self.is_moving,
            false => self.is_moving && stays(world, agent, action, args, false),
        };
        if is_barred || self.is_closed {
            return None;
        }
        match model[action].role_of(agent, args) {
            Some(role) => role.usage.fit(model.body(agent.kind()), self.held, self.busy),
            None => Some(Parts::NONE),
        }
    }

    /// A reflex does not wait to see what the next step will want.
    pub fn for_a_reflex(self) -> Self {
        Self { is_closed: false, ..self }
    }

    /// False if no plan could begin now, given its actions that leave some of the body free.
    pub fn might_admit(self, model: &Model, agent: EntityId, light_actions: &[ActionId]) -> bool {
        let walk = (!self.is_anchored && !self.is_moving).then_some(&model.core.go);
        let mut roles = light_actions.iter().chain(walk).flat_map(|&action| &model[action].roles);
        let fits = |role: &Role| {
            role.usage.fit(model.body(agent.kind()), self.held, Parts::NONE).is_some()
        };
        !self.is_closed && (self.held.is_empty() || roles.any(fits))
    }
}

/// `None` if the entry cannot take that action with this turn.
pub fn parts_for_next_action(view: &View, id: EntryId, turn: Turn) -> Option<Parts> {
    let (mind, entry) = view.minds.with_entry(id)?;
    let (action, args) = entry.actions_to_come().next()?;
    let free = FreeCapacity::new(view, mind, turn, Some(id));
    let parts = free.admits(view.world, id.agent, gait(view.model, entry, action), args)?;
    let step = entry.steps_to_come().iter().find(|step| step.action().is_some());
    let spoils = |step| {
        let mut higher = mind.agenda.entries().iter().filter(|other| other.turn > Some(turn));
        higher.any(|higher| would_spoil(view, mind, step, higher))
    };
    (view.model[action].effects.is_empty() || !step.is_some_and(spoils)).then_some(parts)
}

/// Nobody eats the cake that they are carrying to the party.
fn would_spoil(view: &View, mind: &Mind, step: &Step, entry: &Entry) -> bool {
    let Some(execution) = &entry.execution else { return false };
    let both: Vec<Step> = std::iter::once(step).chain(execution.to_come()).cloned().collect();
    let aim = entry.aim(view.model, &execution.given);
    let is_of_the_step =
        |flaw| matches!(flaw, Flaw::Need { step: 0, .. } | Flaw::Step(0) | Flaw::Effect(0, _));
    view.with_situation(mind, |situation| {
        let check = |steps| planner::check(situation, aim, steps, false);
        check(&both).is_err_and(|flaw| !is_of_the_step(flaw)) && check(&both[1..]).is_ok()
    })
}

/// The lower entries that must give way if this one takes some parts, or with none, waits.
pub fn rivals(view: &View, id: EntryId, parts: Parts, is_moving: bool) -> EntryIds {
    let Some((mind, entry)) = view.minds.with_entry(id) else { return EntryIds::new() };
    let is_in_the_way = |activity: &Activity| {
        let Activity { action, ref args, moves, .. } = *activity;
        activity.parts.overlaps(parts)
            || match is_moving {
                true => moves || stays(view.world, id.agent, action, args, activity.is_running()),
                false => moves && is_anchored(view.world, entry, !parts.is_empty()),
            }
    };
    mind.agenda.select(|other| {
        let is_lower = other.turn.is_some() && other.turn < entry.turn;
        is_lower && other.activity.as_deref().is_some_and(is_in_the_way)
    })
}

/// `None` unless the entry is waiting for the request's action, and could take it now.
pub fn readiness(view: &View, id: EntryId, request: RequestId) -> Option<Readiness> {
    let entry = view.minds.entry(id)?;
    let is_waiting =
        |activity: &&Activity| activity.request == Some(request) && !activity.is_running();
    let (waiting, turn) = (entry.activity.as_deref().filter(is_waiting)?, entry.turn?);
    let parts = parts_for_next_action(view, id, turn)?;
    let rivals =
        rivals(view, id, parts, moves(view.model, id.agent, waiting.action, &waiting.args));
    // If a shared action gave way to one of equal worth, three agents could oust each other for ever.
    let holds_out = |&rival: &EntryId| {
        view.is_ending(rival) || worth_to_anyone(view, rival) >= Some(turn.value)
    };
    (!rivals.iter().any(holds_out)).then_some(Readiness { parts, rivals })
}

/// If an entry is in a shared action, the most that this is worth to anyone in it.
fn worth_to_anyone(view: &View, id: EntryId) -> Option<Number> {
    let request = view.requests.get(view.minds.running(id)?.request?)?;
    let everyone = request.cast(view.model)?.into_iter().chain([request.asker]);
    everyone.filter_map(|id| Some(view.minds.entry(id)?.turn?.value)).max()
}
