//! What the entries that come first leave free for one that comes after them.
//!
//! Two actions run in parallel if their essential parts are disjoint. If not, they are concurrent:
//! the lower is suspended while the higher has the parts.

use crate::model::*;
use crate::planner::{self, Flaw, Step};
use crate::sim::mind::{EntryId, Intention, Mind, Turn};
use crate::sim::{Town, World};

#[derive(Clone, Copy, Default)]
pub struct Room {
    held: Parts,
    /// In use by lower entries, which would have to give way.
    busy: Parts,
    /// A higher entry needs the agent to stay where it is.
    is_anchored: bool,
    is_moving: bool,
    /// A higher entry is about to want its parts.
    is_closed: bool,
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

/// Whether an action keeps an agent where it is. To ask someone face to face does.
fn stays(world: &World, agent: EntityId, id: ActionId, args: &[Value], is_running: bool) -> bool {
    let (model, action) = (&*world.model, &world.model[id]);
    let is_left_behind = |&slot: &Slot| {
        args[slot].entity().is_some_and(|own| own.is_imagined() || world.carrier(own) != agent)
    };
    let is_bound = action
        .role_of(agent, args)
        .is_some_and(|role| role.stays || role.stays_by.iter().any(is_left_behind));
    (is_bound || (is_shared(action, agent, args) && !action.terms.is_remote && !is_running))
        && !moves(model, agent, id, args)
}

/// Whether an entry needs the agent to stay for its present step, or for one that comes before
/// it next sets off.
fn is_anchored(world: &World, own: &Intention, is_running: bool) -> bool {
    let agent = own.job.agent;
    let here = own.deeds().take_while(|&(action, args)| !moves(&world.model, agent, action, args));
    here.enumerate()
        .any(|(index, (action, args))| stays(world, agent, action, args, is_running && index == 0))
}

impl Room {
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
        let role = (!is_barred && !self.is_closed).then(|| model[action].role_of(agent, args))?;
        role.map_or(Some(Parts::NONE), |role| {
            role.usage.fit(model.body(agent.kind()), self.held, self.busy)
        })
    }

    /// A reflex does not wait to see what the next step will want.
    pub fn without_reservations(self) -> Self {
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

impl Town {
    /// What is left for an entry with some turn. `asking` is that entry, if it is known.
    pub(in crate::sim) fn room(&self, mind: &Mind, turn: Turn, asking: Option<EntryId>) -> Room {
        let (mut room, lead) = (Room::default(), mind.leader().and_then(|leader| leader.turn));
        for own in mind.queue.iter().filter(|own| Some(own.job) != asking) {
            match &own.activity {
                Some(activity) if own.is_reflex() || own.turn > Some(turn) => {
                    room.held |= activity.parts;
                    room.is_moving |= activity.moves;
                    room.is_anchored |= is_anchored(&self.world, own, activity.is_running());
                    room.is_closed |= activity.request.is_some_and(|id| self.is_being_answered(id));
                }
                Some(activity) => room.busy |= activity.parts,
                None if asking.is_some()
                    && own.paused > Some(turn)
                    && lead > own.paused
                    && !own.cannot_fill =>
                {
                    room.is_anchored |= is_anchored(&self.world, own, false);
                    let role = own
                        .deeds()
                        .next()
                        .and_then(|(action, args)| self.model[action].role_of(mind.agent, args));
                    let wanted = role.and_then(|role| {
                        role.usage.fit(self.model.body(mind.agent.kind()), Parts::NONE, Parts::NONE)
                    });
                    room.held |= wanted.unwrap_or_default();
                }
                None => room.is_closed |= own.turn > Some(turn),
            }
        }
        room
    }

    /// The parts for an entry's next action, if it can take that action with this turn.
    pub(in crate::sim) fn fit(&self, job: EntryId, turn: Turn) -> Option<Parts> {
        let (mind, own) = (self.mind(job.agent)?, self.entry(job)?);
        let (action, args) = own.deeds().next()?;
        let parts = self.room(mind, turn, Some(job)).admits(
            &self.world,
            job.agent,
            self.gait(own, action),
            args,
        )?;
        let step = own
            .course
            .as_ref()
            .and_then(|course| course.to_come().iter().find(|step| step.action().is_some()));
        let spoils = |step| {
            mind.queue
                .iter()
                .any(|higher| higher.turn > Some(turn) && self.would_spoil(step, higher))
        };
        (self.model[action].effects.is_empty() || !step.is_some_and(spoils)).then_some(parts)
    }

    /// Nobody eats the cake that they are carrying to the party.
    fn would_spoil(&self, step: &Step, plan: &Intention) -> bool {
        let (Some(mind), Some(course)) = (self.mind(plan.job.agent), &plan.course) else {
            return false;
        };
        let both: Vec<Step> = std::iter::once(step).chain(course.to_come()).cloned().collect();
        self.with_situation(mind, &self.outlook(mind), |situation| {
            let check = |steps| {
                planner::check(situation, plan.aim(&self.model, &course.given), steps, false)
            };
            let is_own = |flaw| {
                matches!(flaw, Flaw::Need { step: 0, .. } | Flaw::Step(0) | Flaw::Effect(0, _))
            };
            check(&both).is_err_and(|flaw| !is_own(flaw)) && check(&both[1..]).is_ok()
        })
    }

    /// The lower entries that must give way if this one takes some parts, or with none, waits.
    pub(in crate::sim) fn rivals(
        &self,
        job: EntryId,
        parts: Parts,
        is_moving: bool,
    ) -> smallvec::SmallVec<[EntryId; 4]> {
        let Some((mind, own)) = self.mind(job.agent).zip(self.entry(job)) else {
            return Default::default();
        };
        mind.jobs(|lower| {
            let is_lower = lower.turn.is_some() && lower.turn < own.turn;
            lower.activity.as_ref().filter(|_| is_lower).is_some_and(|activity| {
                let is_bound = || {
                    stays(
                        &self.world,
                        job.agent,
                        activity.action,
                        &activity.args,
                        activity.is_running(),
                    )
                };
                activity.parts.overlaps(parts)
                    || if is_moving {
                        activity.moves || is_bound()
                    } else {
                        activity.moves && is_anchored(&self.world, own, !parts.is_empty())
                    }
            })
        })
    }
}
