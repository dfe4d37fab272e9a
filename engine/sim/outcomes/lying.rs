//! What follows from a lie. It breaks a norm at once, and gives offence only when it is found out.

use std::sync::Arc;

use super::norms::record_breach;
use super::operation::{BoundNorm, Operation, Pending};
use super::remembering::{draft_deed, remember, stir, store};
use crate::logic::{Deed, Provenance};
use crate::model::*;
use crate::sim::deliberation::impression;
use crate::sim::mind::{Deception, Stirring};
use crate::sim::parts::RecordKind;
use crate::sim::sensing::LieTold;
use crate::sim::town::Town;

pub fn judge(town: &mut Town, lies: impl IntoIterator<Item = LieTold>, pending: &mut Pending) {
    // One lie to a whole room is one breach.
    let mut judged: Vec<(NormId, Values, u64)> = Vec::new();
    for LieTold { liar, listener, lie, happening } in lies {
        let (truth, mut breaches) = (town.present().truth(), Vec::new());
        let broken = truth.norms_against_lying(liar, Some(listener));
        let broken: Vec<_> = broken.filter(|&(norm, _)| truth.is_held_to(liar, norm)).collect();
        for (norm, bound) in broken {
            let earlier = judged.iter().find(|(its, things, _)| (*its, things) == (norm, &bound));
            let breach = earlier.map(|&(.., breach)| breach).unwrap_or_else(|| {
                let (breach, deed) = record_breach(town, norm, &bound, happening);
                deed.iter().for_each(|deed| remember(town, deed, &[], pending));
                breach
            });
            judged.extend((bound.len() == 1).then_some((norm, bound, breach)));
            judged.dedup();
            breaches.push((norm, breach));
        }
        let time = town.now;
        if let Some(mind) = town.minds.get_mut(listener) {
            let deception = Deception { liar, lie, time, happening, breaches };
            mind.intrigue.get_or_insert_default().add_deception(deception);
            pending.then(Operation::FindOutLies(listener));
        }
    }
}

pub fn find_out(town: &mut Town, agent: EntityId, pending: &mut Pending) {
    for Deception { liar, lie, time, happening, breaches } in town.senses().see_through_lies(agent)
    {
        let (things, kind) = (lie.things(), RecordKind::FoundOut(Box::new(lie)));
        let cause = town.recorder().record(Some(agent), Some(liar), kind, &things, [happening]);
        for (norm, breach) in breaches {
            let signature = &town.model[norm].signature;
            let bound: Values =
                [liar.into(), agent.into()].into_iter().take(signature.parameters.len()).collect();
            if !town.present().truth().fits(signature, &bound) {
                continue;
            }
            let deed = draft_deed(town.present(), DeedName::Breach(norm), &bound, breach);
            let deed = Arc::new(Deed { time, place: None, ..deed });
            pending.then(Operation::Offend {
                witness: agent,
                breach: Box::new(BoundNorm { norm, bound, cause }),
            });
            if let Some(memory) = impression(town.present(), agent, &deed, Provenance::Found, cause)
            {
                store(town, agent, memory);
                stir(
                    town,
                    agent,
                    Stirring { stir: Stir::Learning, deed, other: None, cause },
                    pending,
                );
            }
        }
    }
}
