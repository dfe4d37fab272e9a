//! Ends a hosted agent's walk or action on the host's word.

use crate::logic::{Bindings, REACH};
use crate::model::{EntityId, Travel};
use crate::planner::Terrain;
use crate::sim::acting::{led_by, walk_in};
use crate::sim::mind::{Activity, ActivityState, EntryId};
use crate::sim::outcomes::{Operation, Setback, perform, settle_spot};
use crate::sim::parts::SetbackCause;
use crate::sim::space::Role;
use crate::sim::town::Town;

/// What has become of an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Ending {
    /// It is seen through now, and its effects take place if its needs still hold.
    Done,
    /// It cannot be done, as when a door jams. The agent plans again, and after a third failure
    /// leaves its goal alone for a while.
    Failed,
    /// Something has broken it off. The agent keeps its plan, and takes it up again.
    CutShort,
    /// The host leaves the action to the engine, which ends it when it is due.
    OnTime,
}

pub enum EndingFault {
    /// The agent is taking no such action.
    Over,
    /// Another keeps its time, or its turns do.
    NotItsOwn,
    /// Only the host can say when a walk has arrived.
    Untimed,
    /// The walker has not reached this.
    NotAt(EntityId),
}

fn find(town: &Town, agent: EntityId, started: u64) -> Option<(EntryId, &Activity)> {
    let mut entries = town.minds.get(agent)?.agenda.entries().iter();
    entries.find_map(|entry| Some((entry.id, entry.running().filter(|it| it.started == started)?)))
}

fn target(town: &Town, walk: &Activity) -> Option<EntityId> {
    let (Travel::To(target) | Travel::After(target, _)) =
        town.model[walk.action].travel.as_ref()?;
    town.present().truth().entity(target, &mut Bindings::from_slice(&walk.args))
}

/// A district or a doorstep is only a spot on the street, which a body need only be near.
fn is_beside(town: &Town, agent: EntityId, place: EntityId) -> bool {
    let (ground, truth) = (&town.world.ground, town.present().truth());
    let site = ground.site(place).filter(|site| site.is_doorstep || site.role == Role::District);
    let points = site.map(|site| ground.node(site.node).point).zip(truth.position(agent));
    points.is_some_and(|(spot, body)| spot.distance(body) <= REACH)
}

pub fn check_ending(
    town: &Town,
    agent: EntityId,
    started: u64,
    ending: Ending,
) -> Result<(), EndingFault> {
    let (_, activity) = find(town, agent, started).ok_or(EndingFault::Over)?;
    match (ending, activity.state) {
        (Ending::Failed | Ending::CutShort, _) | (_, ActivityState::Acting { .. }) => Ok(()),
        (Ending::OnTime, ActivityState::Moving { .. }) => Err(EndingFault::Untimed),
        (Ending::Done, ActivityState::Moving { .. }) => {
            let is_reached = |&target: &EntityId| {
                town.present().truth().is_at(agent, target) || is_beside(town, agent, target)
            };
            let missed = target(town, activity).filter(|target| !is_reached(target));
            missed.map_or(Ok(()), |target| Err(EndingFault::NotAt(target)))
        }
        // The engine times these already.
        (Ending::OnTime, _) => Ok(()),
        (Ending::Done, _) => Err(EndingFault::NotItsOwn),
    }
}

pub fn end(town: &mut Town, agent: EntityId, started: u64, ending: Ending) {
    let Some((entry, activity)) = find(town, agent, started) else { return };
    let (request, cause) = (activity.request, Some(started));
    match ending {
        Ending::Done => {
            let is_missed = |&place: &EntityId| !town.present().truth().is_at(agent, place);
            let spot = target(town, activity).filter(|&it| is_beside(town, agent, it));
            if let Some(place) = spot.filter(is_missed).map(|it| town.world.ground.arrival(it)) {
                let walkers = [agent].into_iter().chain(led_by(town, agent));
                walkers.for_each(|walker| walk_in(town, walker, place));
            }
            perform(town, Operation::Finish(entry));
        }
        Ending::Failed => {
            let performer = town.view().performer_of(entry).unwrap_or(entry);
            perform(town, Operation::GiveShare { entry: performer, cause: started });
            let setback = Setback { entry, why: SetbackCause::Unknown, cause };
            perform(town, Operation::FailForEveryone(request, setback));
        }
        Ending::CutShort => perform(town, Operation::Suspend { entry, cause: None }),
        Ending::OnTime => {
            let now = town.now;
            let activity = town.minds.entry_mut(entry).and_then(|entry| entry.activity.as_mut());
            let due = activity.map(|activity| activity.leave_to_engine(now));
            return due.into_iter().for_each(|due| town.wake_at(agent, due));
        }
    }
    town.wake(agent);
    settle_spot(town, agent);
}
