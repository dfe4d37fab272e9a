//! Commits updates, and sees to the minds and actions that they touch.

use super::mishaps::schedule_mishaps_of;
use super::operation::{Operation, Pending, Setback};
use crate::base::Dice;
use crate::logic::{self, Evaluator, Fact, Store, Update};
use crate::model::*;
use crate::sim::mind::{EntryId, Glimpse};
use crate::sim::parts::SetbackCause;
use crate::sim::town::Town;

pub fn apply(
    town: &mut Town,
    updates: &[Update],
    dice: Dice,
    source: Option<EntityId>,
    cause: u64,
    pending: &mut Pending,
) {
    let created = commit(town, updates, dice, source);
    follow_up(town, updates, &created, cause, pending);
}

/// Gives what was created. What ends up on the street lies where `source` is.
pub fn commit(
    town: &mut Town,
    updates: &[Update],
    mut dice: Dice,
    source: Option<EntityId>,
) -> Vec<EntityId> {
    let removed =
        |update: &Update| if let Update::Remove(thing) = *update { Some(thing) } else { None };
    town.world.drop_things_by(source.or_else(|| updates.iter().find_map(removed)), town.now);
    let mut senses = town.senses();
    for update in updates {
        match *update {
            Update::Remove(thing) => {
                senses.hide_loss(thing);
                senses.keep_in_ignorance(thing);
                senses.show_removal(thing);
            }
            Update::Set { entity, attribute, .. } => {
                if attribute == senses.present.model.core.holder {
                    senses.hide_loss(entity);
                }
                senses.forget_own_attribute(entity, attribute);
            }
            Update::Add { .. }
            | Update::Relate { .. }
            | Update::Tie { .. }
            | Update::Afford { .. }
            | Update::Create { .. } => {}
        }
    }
    alert_parties(town, updates, &[]);
    let mut ties = Vec::new();
    town.trace(|tracer| ties = tracer.ties_at_risk(updates));
    let faults = town.problems.faults();
    let created =
        logic::commit(&town.model, &mut town.world, updates, town.now, Some(&mut dice), faults);
    town.trace(|tracer| tracer.note_lost_ties(ties));
    alert_parties(town, updates, &created);
    created
}

/// Those whom a record names learn at once of whatever becomes of it.
fn alert_parties(town: &mut Town, updates: &[Update], created: &[EntityId]) {
    let changed = updates.iter().filter_map(|update| match *update {
        Update::Set { entity, .. } | Update::Add { entity, .. } | Update::Remove(entity) => {
            Some(entity)
        }
        Update::Relate { .. }
        | Update::Tie { .. }
        | Update::Afford { .. }
        | Update::Create { .. } => None,
    });
    for record in changed.chain(created.iter().copied()) {
        let (model, truth) = (&*town.model, town.present().truth());
        if model[record.kind()].is_record {
            let references =
                model[record.kind()].attributes.iter().filter(|&&id| model[id].ty.kind().is_some());
            let parties: Vec<EntityId> =
                references.filter_map(|&id| truth.attribute(record, id).entity()).collect();
            parties.into_iter().for_each(|party| town.senses().alert(party));
        }
    }
}

pub fn follow_up(
    town: &mut Town,
    updates: &[Update],
    created: &[EntityId],
    cause: u64,
    pending: &mut Pending,
) {
    town.trace(|tracer| tracer.note_changes(updates, cause));
    for update in updates {
        alert_claimants(town, update);
        if let Update::Tie { relation, ends, amount, is_sum } = *update {
            town.world.credit_tie(relation, ends, is_sum.then_some(amount), cause);
        }
    }
    let model = &*town.model;
    for update in updates {
        match *update {
            Update::Set { entity, attribute, .. } => {
                if attribute == model.core.holder && model.is_agent(entity) {
                    pending.then(Operation::StopWalks { agent: entity, cause });
                } else if model[attribute].is_layer {
                    pending.then(Operation::AlertEveryone);
                }
            }
            Update::Remove(thing) => pending.then(Operation::AfterRemoval { thing, cause }),
            Update::Add { .. }
            | Update::Relate { .. }
            | Update::Tie { .. }
            | Update::Afford { .. }
            | Update::Create { .. } => {}
        }
    }
    pending.count_creations(created.len());
    created.iter().for_each(|&thing| pending.then(Operation::AfterCreation(thing)));
}

/// Has those who have set part of an amount aside check their plans, if too little of it is left.
fn alert_claimants(town: &mut Town, update: &Update) {
    let (Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. }) = *update
    else {
        return;
    };
    let reserved = town.claims.reserved(entity, attribute);
    if reserved == 0 || town.present().truth().attribute(entity, attribute).0 >= reserved {
        return;
    }
    for (owner, _) in town.claims.on(entity).collect::<Vec<_>>() {
        if let Some(mind) = town.minds.get_mut(owner.agent) {
            mind.attention.note_news();
        }
        town.wake(owner.agent);
    }
}

pub fn stop(town: &Town, agent: EntityId, only_walks: bool, cause: u64, pending: &mut Pending) {
    let stopped = town.minds.select(agent, |entry| {
        entry.running().is_some_and(|activity| activity.moves || !only_walks)
    });
    for entry in stopped {
        pending.then(Operation::Suspend { entry, cause: Some(cause) });
    }
}

pub fn after_removal(town: &Town, thing: EntityId, cause: u64, pending: &mut Pending) {
    let claimants = town.claims.all_on(thing).map(|(owner, _)| owner);
    let shared = town
        .minds
        .select(thing, |entry| entry.running().is_some_and(|activity| activity.request.is_some()));
    for entry in claimants.chain(shared) {
        pending.then(Operation::FailForGoneThing { entry, gone: thing, cause });
    }
    if town.model.is_agent(thing) {
        for entry in town.minds.select(thing, |_| true) {
            pending.then(Operation::GiveUp { entry, cause: Some(cause) });
        }
        pending.then(Operation::RemoveMind(thing));
    }
}

/// An entry's action had a part for a thing that is gone.
pub fn fail_for_gone_thing(
    town: &mut Town,
    entry: EntryId,
    gone: EntityId,
    cause: u64,
    pending: &mut Pending,
) {
    let Some(request) = town.minds.running(entry).map(|activity| activity.request) else { return };
    let asker = town.requests.owner(entry, request).agent;
    if asker != gone {
        pending.then(Operation::GiveShare { entry, cause });
        town.senses().find_out(asker, &[Glimpse::Fact(Fact::Exists(gone))], Some(cause));
        let setback = Setback { entry, why: SetbackCause::Gone(gone), cause: Some(cause) };
        pending.then(Operation::FailForEveryone(request, setback));
    }
}

pub fn after_creation(town: &mut Town, thing: EntityId) {
    if town.model.is_agent(thing) {
        raise_at_home(town, thing);
        town.enlist(thing);
    }
    schedule_mishaps_of(town, thing, |_| true);
}

/// An agent that is made during a run takes its descriptors from its home, as any other has.
fn raise_at_home(town: &mut Town, agent: EntityId) {
    for layer in town.model.layers.iter().map(|layer| layer.attribute) {
        let truth = Evaluator { reads_all_layers: true, ..town.present().truth() };
        let home = truth.attribute(agent, town.model.core.home).entity();
        if let Some(home) = home.filter(|_| truth.attribute(agent, layer) == Value::NOTHING) {
            let value = truth.annotation(home, layer);
            town.world.set(agent, layer, value, town.now);
        }
    }
}
