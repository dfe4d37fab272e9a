//! Effects and words that go by how long an action has run. Such effects take place even if the
//! action is cut short.

use super::changes;
use super::verifying::resolve;
use crate::base::Millis;
use crate::logic::{Bindings, Update, Updates};
use crate::model::*;
use crate::sim::mind::{Activity, ActivityState};
use crate::sim::town::Town;

/// What an action would change if it ended now, having run so long. `None`, with a report, if one
/// of its effects or tellings cannot take place.
pub fn resolve_after(
    town: &mut Town,
    id: ActionId,
    args: &[Value],
    elapsed: Millis,
) -> Option<Updates> {
    if !town.model[id].tells.is_empty() {
        town.senses().check_tellings(id, args).map_err(|fault| town.report(fault)).ok()?;
    }
    let Some(written) = &town.model[id].by_elapsed else {
        return resolve(town, |model| &model[id].effects, args);
    };
    let effects = written.all_effects_after(&town.model[id], elapsed);
    let resolved = town.view().with_truth(|truth| truth.resolve(&effects, &mut args.into()));
    resolved.map_err(|fault| town.report(fault)).ok()
}

/// Puts the time that an action has run into the words of the happening just recorded.
pub fn word_latest(town: &mut Town, id: ActionId, args: &[Value], moment: Moment, elapsed: Millis) {
    let written = town.model[id].by_elapsed.as_ref();
    if let Some(blanks) = written.and_then(|written| written.blanks_after(moment, elapsed)) {
        let values = town.present().truth().values(&blanks, &mut Bindings::from_slice(args));
        town.chronicle.set_latest_blanks(values);
    }
}

/// Commits what an action that is cut short has earned, and gives the time that counted. None does
/// if another's amount would fall by more than there is, since the effects would then not balance.
pub fn give_share(town: &mut Town, activity: &Activity, cause: u64) -> Millis {
    let (&Activity { action, ref args, state, began, .. }, view) = (activity, town.view());
    let (Some(written), ActivityState::Acting { .. }) = (&view.model[action].by_elapsed, state)
    else {
        return 0;
    };
    let (elapsed, performer) = (view.now - began, args[0].entity());
    let effects = written.effects_after(elapsed);
    let share = view.with_truth(|truth| truth.resolve(&effects, &mut args[..].into()));
    let is_overdrawn = |update: &Update| {
        let Update::Add { entity, attribute, amount } = *update else { return false };
        let left = view.truth().attribute(entity, attribute).number();
        let left = left.and_then(|held| held.plus(amount));
        Some(entity) != performer && left.is_none_or(|left| left < view.model[attribute].least)
    };
    let Some(updates) = share.ok().filter(|updates| !updates.iter().any(is_overdrawn)) else {
        return 0;
    };
    let dice = view.dice(performer, "create");
    changes::commit(town, &updates, dice, performer);
    town.trace(|tracer| tracer.note_changes(&updates, cause));
    if let Some(performer) = performer {
        town.senses().remember_doing(performer, &updates, &[], cause);
    }
    elapsed
}
