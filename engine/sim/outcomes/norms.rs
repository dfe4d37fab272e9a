//! The offence that a breach gives. Who keeps a norm and who judges by it are separate, so a
//! visitor can give offence without knowing why.

use std::sync::Arc;

use super::changes::apply;
use super::debts::incur;
use super::operation::{BoundNorm, Operation, Pending};
use super::remembering::{draft_deed, is_awaited, remember};
use super::verifying::resolve;
use crate::base::Time;
use crate::logic::Deed;
use crate::model::*;
use crate::save::DebtTerms;
use crate::sim::mind::Debt;
use crate::sim::parts::RecordKind;
use crate::sim::sensing::{Exposure, judges};
use crate::sim::town::Town;

/// A breach may be mended, and a player earns nothing for not repeating it.
fn follow_breach(town: &mut Town, norm: NormId, bound: &Values, cause: u64) {
    let model = town.model.clone();
    let Norm { signature, amends, timing, .. } = &model[norm];
    let player = town.player.as_mut().filter(|player| bound[0] == player.agent().into());
    let has_no_limit = player.is_some() && amends.within.is_none();
    if let Some(player) = player.filter(|_| *timing == Timing::Never) {
        player.chance_mut(&signature.name).was_taken = true;
    }
    if !amends.is_empty() {
        let deadline = if has_no_limit { Time::NEVER } else { town.now + amends.leeway() };
        let terms = DebtTerms { is_amends: true, ..DebtTerms::default() };
        incur(town, Debt { norm, bound: bound.clone(), deadline, cause, terms });
    }
}

/// Gives its happening, and its deed if anything is made of that.
pub(super) fn record_breach(
    town: &mut Town,
    norm: NormId,
    bound: &Values,
    cause: u64,
) -> (u64, Option<Arc<Deed>>) {
    let cause = town.record(RecordKind::Breach(norm), bound, [cause]);
    follow_breach(town, norm, bound, cause);
    let name = DeedName::Breach(norm);
    let is_deed = !town.model[norm].remembrance.is_empty() || is_awaited(town, Stir::Doing, name);
    let deed = is_deed.then(|| Arc::new(draft_deed(town.present(), name, bound, cause)));
    deed.iter().for_each(|deed| town.chronicle.set_deed(deed));
    (cause, deed)
}

pub fn breach(town: &mut Town, BoundNorm { norm, bound, cause }: BoundNorm, pending: &mut Pending) {
    let ((cause, deed), model) = (record_breach(town, norm, &bound, cause), town.model.clone());
    let is_secret = |upon: &Upon| model[upon.action].remembrance.is_secret;
    if model[norm].remembrance.is_secret
        || (model[norm].is_judged_later && model[norm].triggers.iter().all(is_secret))
    {
        return deed.iter().for_each(|deed| remember(town, deed, &[], pending));
    }
    bound[0].entity().into_iter().for_each(|offender| town.world.index_crowd_around(offender));
    // Seen as any plain deed of the offender is, and known to those whom it concerns if they are there.
    let Some(exposure) = Exposure::of(town.present(), town.model.core.go, &bound) else { return };
    let place = exposure.place;
    let nearest_only =
        place.is_some_and(|place| town.crowds_judged.is_recent(norm, place, town.now));
    let judges = judges(&exposure, norm, nearest_only);
    if let Some(place) = place.filter(|_| judges.is_crowd && !nearest_only) {
        town.crowds_judged.note(norm, place, town.now);
    }
    let is_bounded = judges.is_crowd && nearest_only;
    town.trace(|tracer| tracer.note_judges(norm, &bound, &judges.agents, is_bounded, cause));
    deed.iter().for_each(|deed| remember(town, deed, &judges.agents, pending));
    for witness in judges.agents {
        let breach = Box::new(BoundNorm { norm, bound: bound.clone(), cause });
        pending.then(Operation::Offend { witness, breach });
    }
}

pub fn offend(town: &mut Town, witness: EntityId, breach: BoundNorm, pending: &mut Pending) {
    let BoundNorm { norm, bound, cause } = breach;
    if !town.present().truth().takes_offence(witness, norm) || town.is_played(witness) {
        return;
    }
    let args: Values = bound.iter().copied().chain([witness.into()]).collect();
    let (offender, kind) = (bound[0].entity(), RecordKind::Offended(norm));
    let offended = town.recorder().record(Some(witness), offender, kind, &args, [cause]);
    if let Some(updates) = resolve(town, |model| &model[norm].effects, &args)
        && super::creations::admit(town, |model| &model[norm].effects, &[], &updates)
    {
        let dice = town.view().dice(Some(witness), "create");
        apply(town, &updates, dice, Some(witness), offended, pending);
    }
}
