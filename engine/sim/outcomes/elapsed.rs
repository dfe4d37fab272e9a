//! Effects and words that go by how long an action has run. Such effects take place even if the
//! action is cut short.

use std::slice::from_ref;

use super::changes;
use super::verifying::resolve;
use crate::base::Millis;
use crate::logic::{Fault, Update, Updates};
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
    let resolved = resolve_written(town, written.all_effects(&town.model[id]), args, elapsed);
    resolved.map_err(|fault| town.report(fault)).ok()
}

fn resolve_written<'a>(
    town: &Town,
    mut effects: impl Iterator<Item = &'a Effect>,
    args: &[Value],
    elapsed: Millis,
) -> Result<Updates, Fault> {
    let (bindings, mut updates) = (&mut ByElapsed::bindings(args, elapsed), Updates::new());
    town.view().with_truth(|truth| {
        effects.try_for_each(|effect| truth.resolve_into(from_ref(effect), bindings, &mut updates))
    })?;
    Ok(updates)
}

/// Puts the time that an action has run into the words of the happening just recorded.
pub fn word_latest(town: &mut Town, id: ActionId, args: &[Value], moment: Moment, elapsed: Millis) {
    let written = town.model[id].by_elapsed.as_ref();
    if let Some(blanks) = written.and_then(|written| written.blanks_at(moment)) {
        let values = town.present().truth().values(blanks, &mut ByElapsed::bindings(args, elapsed));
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
    let effects = written.effects.iter().map(|(_, effect)| effect);
    let share = resolve_written(town, effects, args, elapsed);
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
