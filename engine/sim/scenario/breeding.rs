//! Which kinds of things can multiply of themselves.

use crate::model::*;

/// Each pair is of a kind that some rule makes, and one for each thing of which it may do so.
fn creations(model: &Model) -> Vec<(KindId, KindId)> {
    let mut pairs = Vec::new();
    for action in &model.actions {
        let first = action.signature.parameters.first().map(|first| first.kind);
        for effect in &action.effects {
            if let Change::Create { kind: made, .. } = effect.change {
                let makers = effect.for_every.iter().map(|binder| binder.kind).chain(first);
                pairs.extend(makers.map(|maker| (made, maker)));
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// Whether a thing of this kind leads to another, as an egg does by way of a hen.
fn breeds(model: &Model, creations: &[(KindId, KindId)], kind: KindId) -> bool {
    let (mut is_reached, mut pending) = (vec![false; model.kinds.len()], vec![kind]);
    while let Some(parent) = pending.pop() {
        for &(made, maker) in creations {
            if model.is_a(parent, maker) && !std::mem::replace(&mut is_reached[made.index()], true)
            {
                pending.push(made);
            }
        }
    }
    is_reached[kind.index()]
}

pub(super) fn active_kinds(model: &Model) -> Vec<KindId> {
    let creations = creations(model);
    let made = creations.iter().map(|&(made, _)| made);
    let breeders = made.filter(|&kind| breeds(model, &creations, kind));
    let mut kinds: Vec<KindId> = breeders.chain(model.family(model.core.agent).iter()).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}
