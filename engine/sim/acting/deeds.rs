//! Actions that have just been taken in a host's own world. They start and end in one instant, and
//! are witnessed, judged and remembered like any other.

use super::manners::judge_start;
use super::trespassing::{destination, step_into};
use crate::base::Time;
use crate::logic::{Bindings, Fault};
use crate::model::*;
use crate::sim::mind::{EntryId, Purpose};
use crate::sim::outcomes::{Deed, Doers, Operation, find_witnesses, perform, woken_by};
use crate::sim::parts::{Reason, RecordKind};
use crate::sim::town::Town;

pub enum DeedFault {
    /// One of its things is gone or of the wrong kind, or its performer has not the body for it.
    Unfit,
    Unmet(Box<Reason>),
    /// It ends at this, and its performer is elsewhere.
    IsNotAt(EntityId),
    Effect(Fault),
}

/// It changes nothing, and nobody learns from it.
pub fn check_deed(town: &Town, id: ActionId, args: &[Value]) -> Result<(), DeedFault> {
    let (view, action, bindings) = (town.view(), &town.model[id], &mut Bindings::from_slice(args));
    let is_able = |agent: &EntityId| view.model.may_perform(agent.kind(), Task::Action(id));
    let performer = args[0].entity().filter(is_able).ok_or(DeedFault::Unfit)?;
    view.with_truth(|truth| {
        if let Some(need) = action.needs.iter().find(|need| !truth.meets(need, bindings)) {
            return Err(DeedFault::Unmet(Box::new(Reason::new(
                view.truth(),
                need,
                bindings.clone(),
            ))));
        }
        if let Some(Travel::To(target) | Travel::After(target, _)) = &action.travel {
            let target = truth.entity(target, bindings).ok_or(DeedFault::Unfit)?;
            if !truth.is_at(performer, target) {
                return Err(DeedFault::IsNotAt(target));
            }
        }
        let resolved = match &action.by_elapsed {
            Some(written) => written.all_effects(action).try_for_each(|effect| {
                let bindings = &mut ByElapsed::bindings(args, 0);
                truth.resolve(std::slice::from_ref(effect), bindings).map(drop)
            }),
            None => truth.resolve(&action.effects, bindings).map(drop),
        };
        resolved.map_err(DeedFault::Effect)
    })
}

/// Whatever else its performer and partners are doing goes on.
pub fn do_deed(town: &mut Town, action: ActionId, args: &Values, cause: Option<u64>) {
    if let Some(deed) = begin(town, action, args, cause) {
        complete(town, deed);
    }
}

fn begin(town: &mut Town, action: ActionId, args: &Values, cause: Option<u64>) -> Option<Deed> {
    let (agent, now) = (args[0].entity()?, town.now);
    let entry = town.minds.get_mut(agent)?.agenda.add(Purpose::Reflex(action), args.clone(), now);
    (entry.cause, entry.not_before) = (cause, Time::NEVER);
    let owner: EntryId = entry.id;
    town.counts.actions += 1;
    let started = town.record(RecordKind::Action(action), args, cause);
    for agent in woken_by(town, action, args) {
        perform(town, Operation::Rouse { agent, cause: started });
    }
    judge_start(town, action, args, started);
    if town.policy.notices(action, true) {
        let witnesses = find_witnesses(town, action, args, true);
        town.senses().show(&witnesses, started, Some(owner));
    }
    let partners = town.model[action].roles[1..].iter();
    let parties = partners.filter_map(|role| args[role.slot].entity()).collect();
    Some(Deed { action, args: args.clone(), started, doers: Doers { owner, parties, elapsed: 0 } })
}

fn complete(town: &mut Town, deed: Deed) {
    let owner = deed.doers.owner;
    perform(town, Operation::Complete(Box::new(deed)));
    town.minds.remove_entry(owner);
}

/// A body that the engine is not moving has crossed into a place. For a player who has chosen no
/// walk, that is to go there, with all that norms make of it.
pub fn walk_in(town: &mut Town, walker: EntityId, place: EntityId) {
    let Some(mind) = town.minds.get(walker) else { return };
    let walk = mind.agenda.activities().find(|activity| activity.moves);
    let mut errand = walk.map(|walk| (destination(town, walk.action, &walk.args), walk.started));
    let ground = &town.world.ground;
    let is_street = ground.is_street(place);
    let is_a_visit = errand.is_none()
        && mind.agenda.is_played()
        && ground.site(place).is_some_and(|site| !is_street && !site.is_doorstep);
    let mut visit = None;
    if is_a_visit {
        let is_new = |&building: &EntityId| !town.present().truth().is_at(walker, building);
        let entered = town.world.mapped_building_around(place).filter(is_new).unwrap_or(place);
        let args = Values::from_slice(&[walker.into(), entered.into()]);
        visit = begin(town, town.model.core.go, &args, None);
        errand = visit.as_ref().map(|visit| (Some(entered), visit.started));
    }
    step_into(town, walker, place, errand.unwrap_or((None, town.chronicle.last_id())));
    town.senses().note_threshold(walker, !is_street);
    visit.into_iter().for_each(|visit| complete(town, visit));
}
