//! Makes memories of what is done and seen, and sets off the rules that wait for those.

use std::sync::Arc;

use super::operation::{Operation, Pending};
use crate::logic::{Bindings, Deed, Provenance, Recollection};
use crate::model::*;
use crate::sim::deliberation::impression;
use crate::sim::mind::{Percept, Stirring};
use crate::sim::present::Present;
use crate::sim::scenario::Follower;
use crate::sim::sensing::REACTION_TIME;
use crate::sim::town::Town;

/// Its tags are worked out from things as they are now.
pub fn draft_deed(present: Present, name: DeedName, args: &[Value], happening: u64) -> Deed {
    let (model, truth, bindings) =
        (present.model, present.truth(), &mut Bindings::from_slice(args));
    let mut tags = Vec::new();
    for tagging in model.remembrance(name).into_iter().flat_map(|remembrance| &remembrance.tags) {
        if tagging.condition.as_ref().is_none_or(|condition| truth.holds(condition, bindings)) {
            let args = truth.values(&tagging.args, bindings);
            tags.extend(truth.fits(&model[tagging.tag], &args).then_some((tagging.tag, args)));
        }
    }
    let source = args.first().and_then(|first| first.entity());
    let place =
        source.and_then(|source| truth.outwards(source).find(|&outer| model.is_place(outer)));
    Deed { name, args: args.into(), tags, time: present.now, place, happening, is_true: true }
}

pub fn store(town: &mut Town, agent: EntityId, memory: Recollection) {
    let is_read = memory.deed.readings().any(|(name, _)| town.rules.recalled.contains(&name));
    if let Some(lost) = town.world.add_recollection(agent, memory, town.now) {
        town.trace(|tracer| tracer.note_crowded_out(agent, lost.deed));
    }
    if is_read {
        town.senses().alert(agent);
    }
}

/// Whether any rule or script waits for agents to make something of a deed of this name.
pub fn is_awaited(town: &Town, stir: Stir, name: DeedName) -> bool {
    town.policy.notices_stir(stir)
        || (!town.rules.stirred.is_empty() && town.rules.stirred.contains_key(&(stir, name)))
}

/// Its doer remembers a deed, and so do those who have seen it.
pub fn remember(town: &mut Town, deed: &Arc<Deed>, witnesses: &[EntityId], pending: &mut Pending) {
    let is_mishap = matches!(deed.name, DeedName::Action(action) if town.model[action].is_mishap());
    let doer = deed.doer().filter(|&doer| !is_mishap && town.minds.get(doer).is_some());
    if let Some(doer) = doer {
        // Whoever breaks a norm that is not their own does not know it.
        let knows = match deed.name {
            DeedName::Breach(norm) => town.present().truth().keeps(doer, norm),
            DeedName::Action(_) | DeedName::Tag(_) => true,
        };
        if let Some(memory) =
            impression(town.present(), doer, deed, Provenance::Did, deed.happening)
                .filter(|_| knows)
        {
            store(town, doer, memory);
        }
        stir(
            town,
            doer,
            Stirring { stir: Stir::Doing, deed: deed.clone(), other: None, cause: deed.happening },
            pending,
        );
    }
    let Some(is_secret) =
        town.model.remembrance(deed.name).map(|remembrance| remembrance.is_secret)
    else {
        return;
    };
    // A secret mishap is known to whoever it befalls.
    let notices = |&&witness: &&EntityId| {
        Some(witness) != doer && (!is_secret || Some(witness) == deed.doer())
    };
    for &witness in witnesses.iter().filter(notices) {
        if town.minds.get(witness).is_some()
            && let Some(memory) =
                impression(town.present(), witness, deed, Provenance::Saw, deed.happening)
        {
            store(town, witness, memory);
            stir(
                town,
                witness,
                Stirring {
                    stir: Stir::Learning,
                    deed: deed.clone(),
                    other: None,
                    cause: deed.happening,
                },
                pending,
            );
        }
    }
}

/// Mishaps follow at once. Goals and scripts come when the agent has had time to react.
pub fn stir(town: &mut Town, agent: EntityId, stirring: Stirring, pending: &mut Pending) {
    let (view, mut mishaps) = (town.view(), Vec::new());
    let mut is_reacted_to = view.policy.notices_stir(stirring.stir);
    for (follower, args) in view.stirred_by(agent, &stirring) {
        match follower {
            Follower::Action(mishap) => mishaps.push((mishap, args)),
            Follower::Goal(_) => is_reacted_to = true,
        }
    }
    for (mishap, args) in mishaps {
        pending.then(Operation::draw_mishap(mishap, args, Some(stirring.cause)));
    }
    if is_reacted_to {
        // Nobody needs time to notice their own deed, and would set off on something else meanwhile.
        let delay = if stirring.stir == Stir::Doing { 0 } else { REACTION_TIME };
        town.senses().perceive(agent, Percept::Stirring(Box::new(stirring)), delay);
    }
}
