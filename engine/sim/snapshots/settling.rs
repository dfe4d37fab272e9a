//! Closes the gaps that an edit has left, and has everyone take it in.

use rustc_hash::FxHashSet;

use crate::logic::{Evaluator, Store};
use crate::model::*;
use crate::sim::acting::open_calendar;
use crate::sim::mind::{Entry, RequestId};
use crate::sim::outcomes::{Operation, perform, schedule_first_mishaps, schedule_mishaps_of};
use crate::sim::parts::{RecordKind, Request};
use crate::sim::saving::{Differences, Translation};
use crate::sim::town::Town;

pub fn settle(
    town: &mut Town,
    by: &Translation,
    differences: &Differences,
    added: &[EntityId],
    displaced: &FxHashSet<EntityId>,
) {
    let cause = (!differences.changes.is_empty())
        .then(|| town.record(RecordKind::Reload(Box::new(differences.clone())), &[], []));
    town.problems.lift_halt();
    drop_broken_requests(town, by);
    drop_loose_ends(town);
    let agents: Vec<EntityId> = town.world.entities(town.model.core.agent).collect();
    for agent in agents {
        match town.minds.get(agent) {
            Some(_) => unsettle_plans(town, agent, by, displaced, cause),
            None => town.enlist(agent),
        }
    }
    town.senses().alert_everyone();
    let is_edited = |action: ActionId| by.is_edited(&by.model[action].signature);
    schedule_first_mishaps(town, is_edited);
    for &thing in added {
        schedule_mishaps_of(town, thing, |mishap| !is_edited(mishap));
    }
    open_calendar(town, is_edited);
    town.spread_news();
    town.missiles.track(&town.world, town.now);
}

/// Stops each action of an agent that the edit has touched, and has every plan checked again.
fn unsettle_plans(
    town: &mut Town,
    agent: EntityId,
    by: &Translation,
    displaced: &FxHashSet<EntityId>,
    cause: Option<u64>,
) {
    let has_moved = |arg: &Value| arg.entity().is_some_and(|arg| displaced.contains(&arg));
    let spoilt = town.minds.select(agent, |entry| {
        entry.running().is_some_and(|activity| {
            // To break off one that pays by the minute would change amounts that the edit has not.
            let action = &by.model[activity.action];
            (by.is_edited(&action.signature) && action.by_elapsed.is_none())
                || activity.args.iter().any(has_moved)
        })
    });
    for id in town.minds.select(agent, |entry| meets_edited_norm(town.present().truth(), by, entry))
    {
        if let Some(execution) = town.minds.execution_mut(id) {
            execution.is_outdated = true;
        }
    }
    spoilt.into_iter().for_each(|entry| perform(town, Operation::Suspend { entry, cause }));
    if let Some(mind) = town.minds.get_mut(agent) {
        mind.attention.forget_watched_topics();
        mind.agenda.distrust_plans();
    }
}

/// Whether a step to come falls under a norm that is new or different.
fn meets_edited_norm(truth: Evaluator, by: &Translation, entry: &Entry) -> bool {
    let model = by.model;
    let is_edited = |&norm: &NormId| by.is_edited(&model[norm].signature);
    let edited = (0..model.norms.len()).map(NormId::new).filter(is_edited);
    let kept = edited.filter(|&norm| truth.keeps(entry.id.agent, norm));
    let triggers: Vec<ActionId> =
        kept.flat_map(|norm| &model[norm].triggers).map(|trigger| trigger.action).collect();
    let is_under = |action: ActionId| {
        triggers.contains(&action) || (model[action].moves() && triggers.contains(&model.core.go))
    };
    let mut to_come = entry.steps_to_come().iter();
    to_come.any(|step| step.custom.iter().any(is_edited) || step.action().is_some_and(is_under))
}

/// A request stands only if all who are in it are still there, as they were.
fn drop_broken_requests(town: &mut Town, by: &Translation) {
    let view = town.view();
    let is_whole = |&(id, request): &(RequestId, &Request)| {
        !by.is_edited(&by.model[request.action].signature)
            && view.minds.execution(request.asker).is_some_and(|plan| plan.asking == Some(id))
            && request.entries().all(|entry| view.minds.entry(entry).is_some())
            && (request.deadline.is_some() || view.is_under_way(id))
    };
    let whole: FxHashSet<RequestId> =
        view.requests.all().filter(is_whole).map(|(id, _)| id).collect();
    town.requests.keep(|id| whole.contains(&id));
    for mind in town.minds.all_mut() {
        mind.agenda.keep_requests(|id| whole.contains(&id));
    }
}

/// Frees the claims, stops the walks and ends the occasions that nothing is behind any more.
fn drop_loose_ends(town: &mut Town) {
    town.claims.keep_owners(|owner| town.minds.running(owner).is_some());

    let is_adrift = |&thing: &EntityId| {
        town.minds
            .get(thing)
            .is_none_or(|mind| mind.agenda.activities().all(|activity| !activity.moves))
    };
    let adrift: Vec<EntityId> =
        town.world.movers().map(|(thing, _)| thing).filter(is_adrift).collect();
    adrift.into_iter().for_each(|thing| town.world.stop_walking(thing, town.now));

    for (index, action) in town.model.actions.iter().enumerate() {
        let Some(occasion) = &action.occasion else { continue };
        for args in town.world.tuples(occasion.relation) {
            if !town.occasions.is_on_for(ActionId::new(index), &args) {
                town.world.relate(occasion.relation, &args, false);
            }
        }
    }
}
