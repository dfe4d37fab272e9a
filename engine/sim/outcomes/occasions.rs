//! An occasion that begins is made known, and gives goals to those who have roles in it.

use super::changes::commit;
use crate::base::Millis;
use crate::logic::{Bindings, GO_ON, Update};
use crate::model::*;
use crate::sim::parts::{Gathering, Timer};
use crate::sim::town::Town;

/// Does nothing unless the action is an occasion. `start` is the happening that began it.
pub fn open(town: &mut Town, id: ActionId, args: &[Value], start: u64, lateness: Millis) {
    if town.model[id].occasion.is_none() {
        return;
    }
    let model = town.model.clone();
    let Some(occasion) = &model[id].occasion else { return };
    publish_occasion(town, occasion.relation, args, true, start);
    town.trace(|tracer| tracer.note_roles(id, args));
    let mut entries = Vec::new();
    for Casting { player, filter, goal, args: given } in &occasion.roles {
        let (truth, mut cast) = (town.present().truth(), Vec::new());
        let bindings = &mut Bindings::from_slice(args);
        let _ = truth.each_satisfying(player, filter, bindings, &mut |agent, bindings| {
            cast.push((agent, truth.values(given, bindings)));
            GO_ON
        });
        cast.retain(|(_, given)| truth.fits(&model[*goal].signature, given));
        for (agent, given) in cast {
            if let Some(mind) = town.minds.get_mut(agent)
                && let Some(entry) = mind.agenda.ask(*goal, given, Some(start), None, town.now)
            {
                entries.push(entry);
                town.wake(agent);
            }
        }
    }
    town.occasions.open(start, Gathering { action: id, args: args.into(), entries });
    town.schedule.set_timer(town.now + (occasion.lasts - lateness).max(1), Timer::Close(start));
}

/// Sets the public relation by which everyone knows whether an occasion is on.
pub fn publish_occasion(
    town: &mut Town,
    relation: RelationId,
    args: &[Value],
    holds: bool,
    cause: u64,
) {
    let updates = [Update::Relate { relation, args: args.into(), holds }];
    commit(town, &updates, town.view().dice(None, "create"), None);
    town.trace(|tracer| tracer.note_changes(&updates, cause));
}
