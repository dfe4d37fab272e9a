//! What comes of an action or a mishap: its effects, all that others make of it, and what it sets
//! off. Those three phases come in that order, each with all that follows from it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::elapsed::{resolve_after, word_latest};
use super::operation::{ChanceAttempt, Doers, Mishap, Occurrence, Operation, Pending, Setback};
use super::releasing::advance;
use super::remembering::{draft_deed, is_awaited, remember};
use super::retelling::tell_deeds;
use super::setbacks::TOLERANCE;
use super::{changes, creations, debts, dulling, mishaps, occasions, throwing};
use crate::logic::{Bindings, Deed};
use crate::model::*;
use crate::sim::deliberation::{View, is_made, wanted_choice};
use crate::sim::mind::EntryId;
use crate::sim::parts::{Player, RecordKind, SetbackCause};
use crate::sim::scenario::Follower;
use crate::sim::sensing::{Exposure, Witness, witnesses};
use crate::sim::town::Town;

pub enum Effects {
    /// With its happening.
    Committed(u64),
    /// By chance, this mishap comes instead.
    Replaced(ActionId),
    /// Some effect cannot take place.
    Impossible,
}

/// Of an action's start or end, or of a mishap.
pub fn find_witnesses(
    town: &mut Town,
    action: ActionId,
    args: &[Value],
    is_start: bool,
) -> Vec<Witness> {
    if let Some(source) = args.first().and_then(|first| first.entity()) {
        town.world.index_crowd_around(source);
    }
    let player = town.player.as_ref().map(Player::agent);
    let exposure = Exposure::of(town.present(), action, args);
    exposure
        .map(|exposure| witnesses(&exposure, &*town.policy, player, is_start))
        .unwrap_or_default()
}

/// The mishap that comes instead of an action's effects. Of several that come up, one is drawn.
fn replacement(view: &View, id: ActionId, args: &[Value], dice_suffix: &str) -> Option<ActionId> {
    let mut come_up: Vec<ActionId> = Vec::new();
    for chance in view.model[id].chances.iter().filter(|chance| chance.instead) {
        come_up
            .extend(mishaps::comes_up(view, chance, args, dice_suffix).then_some(chance.outcome));
    }
    let source = args.first().and_then(|first| first.entity());
    view.shuffle_rules(&mut come_up, source, |&mishap| &view.model[mishap].signature);
    come_up.first().copied()
}

/// Commits the effects, and records the happening.
pub fn take_effect(
    town: &mut Town,
    id: ActionId,
    args: &Values,
    cause: Option<u64>,
    doers: Option<Doers>,
    pending: &mut Pending,
) -> Effects {
    town.trace(|tracer| tracer.note_chances(id, args, |_, chance| chance.instead));
    let view = town.view();
    let dice_suffix = doers.as_ref().and_then(|doers| mishaps::dice_suffix(&view, id, doers.owner));
    let dice_suffix = dice_suffix.unwrap_or_default();
    if let Some(mishap) = replacement(&view, id, args, &dice_suffix) {
        return Effects::Replaced(mishap);
    }
    let elapsed = doers.as_ref().map_or(0, |doers| doers.elapsed);
    let Some(mut updates) = resolve_after(town, id, args, elapsed) else {
        return Effects::Impossible;
    };
    if !creations::admit(town, |model| &model[id].effects, args, &updates) {
        return Effects::Impossible;
    }
    let is_memorable = town.model[id].remembrance.weight.is_some();
    let is_watched = is_memorable
        || town.rules.is_worth_witnessing[id.index()]
        || town.policy.notices(id, false);
    let name = DeedName::Action(id);
    let is_own_deed = || {
        !town.model.is_errand(id)
            && !town.model[id].is_nameless()
            && is_awaited(town, Stir::Doing, name)
    };
    let deed = (!town.model[id].remembrance.is_empty() || is_own_deed())
        .then(|| draft_deed(town.present(), name, args, 0));
    let witnesses = is_watched.then(|| find_witnesses(town, id, args, false));
    let mut woken = dulling::woken_by(town, id, args);
    let (present, action) = (town.present(), &town.model[id]);
    // The last effect stands for the throw in plans. Here the flight decides where it lands.
    if action.throws.is_some() {
        updates.pop();
    }
    let stopped = present.truth().values(&action.stops, &mut Bindings::from_slice(args));
    let is_dulled = |&thing: &EntityId| present.world.dullings(thing).any(Dulling::can_be_woken);
    woken.extend(stopped.iter().filter_map(|thing| thing.entity()).filter(is_dulled));
    let (is_occasion, is_mishap, moves) =
        (action.occasion.is_some(), action.is_mishap(), action.moves());
    let judged_start = cause.filter(|_| !town.model.norms.is_empty() && !is_mishap);
    let source = args.first().and_then(|first| first.entity());
    // A mishap is told as things were, and the end of an action as they have become.
    let told_before = match is_occasion {
        true => Some(town.recorder().record(None, None, RecordKind::Occasion(id), args, cause)),
        false => is_mishap.then(|| {
            let answered = answered(town, id, args, cause);
            town.recorder().record(source, answered, RecordKind::Mishap(id), args, cause)
        }),
    };
    let called_for = judged_start.map(|started| {
        debts::pay(town, (id, args), started, pending);
        debts::called_for(town, id, args)
    });
    let created = match updates.is_empty() {
        true => Vec::new(),
        false => {
            let beside = source.filter(|_| !only_puts_out(&town.model, id));
            changes::commit(town, &updates, town.view().dice(source, "create"), beside)
        }
    };
    let happening = told_before.unwrap_or_else(|| town.record(RecordKind::Done(id), args, cause));
    word_latest(town, id, args, Moment::Afterwards, elapsed);
    let deed = deed.map(|deed| Arc::new(Deed { happening, ..deed }));
    if let Some(deed) = &deed {
        town.chronicle.set_deed(deed);
    }
    if !town.model[id].tells.is_empty() && told_before.is_none() {
        town.senses().word_conclusions();
    }
    if let Some((norms, started)) = called_for.zip(judged_start) {
        debts::owe_after(town, (id, args), norms, started);
    }
    if let Some((walker, started)) = source.zip(judged_start).filter(|_| moves) {
        debts::due_on_arrival(town, walker, started).into_iter().for_each(|due| pending.then(due));
    }
    woken.into_iter().for_each(|agent| pending.then(Operation::Rouse { agent, cause: happening }));
    pending.then(Operation::TellWitnesses(Box::new(Occurrence {
        action: id,
        args: args.clone(),
        doers,
        happening,
        updates,
        created,
        deed,
        witnesses,
        stopped,
        dice_suffix,
    })));
    Effects::Committed(happening)
}

/// Whether an action names `outdoors` as where something goes, and makes nothing. Such a thing is
/// left outside where it was, however far off the performer is.
fn only_puts_out(model: &Model, id: ActionId) -> bool {
    let changes = || model[id].effects.iter().map(|effect| &effect.change);
    let puts_out = |change: &Change| {
        matches!(change, Change::Set { attribute, value, .. } if *attribute == model.core.holder
            && value.as_constant() == Some(model.core.outdoors().into()))
    };
    changes().any(puts_out) && !changes().any(|change| matches!(change, Change::Create { .. }))
}

pub fn tell_witnesses(town: &mut Town, mut occurrence: Box<Occurrence>, pending: &mut Pending) {
    let Occurrence { action: id, ref args, happening, ref updates, .. } = *occurrence;
    if let Some(known) = occurrence.witnesses.as_mut().filter(|_| town.model[id].crosses) {
        let mut beyond = find_witnesses(town, id, args, false);
        let seen_beyond: FxHashMap<EntityId, bool> =
            beyond.iter().map(|witness| (witness.agent, witness.sees)).collect();
        let before: FxHashSet<EntityId> = known.iter().map(|witness| witness.agent).collect();
        for witness in known.iter_mut() {
            witness.sees |= seen_beyond.get(&witness.agent) == Some(&true);
        }
        beyond.retain(|witness| !before.contains(&witness.agent));
        known.append(&mut beyond);
    }
    let action = &town.model[id];
    let known = occurrence.witnesses.as_deref();
    if !updates.is_empty() || !action.tells.is_empty() || known.is_some() {
        town.trace(|tracer| tracer.note_onlookers(id, args, known, happening));
    }
    let (mut senses, audience) = (town.senses(), known.unwrap_or_default());
    let source = args.first().and_then(|first| first.entity());
    senses.show(audience, happening, occurrence.doers.as_ref().map(|doers| doers.owner));
    senses.remember_witnessing(audience, id, source, updates, happening);
    if senses.present.model.imaginers.is_some() {
        senses.disclose(id, args, updates, happening);
    }
    let lies = senses.pass_on(id, args, audience, happening);
    if !lies.is_empty() {
        super::lying::judge(town, lies, pending);
    }
    changes::follow_up(town, updates, &occurrence.created, happening, pending);
    if let Some(deed) = &occurrence.deed {
        let seeing: Vec<_> =
            audience.iter().filter(|witness| witness.sees).map(|witness| witness.agent).collect();
        remember(town, deed, &seeing, pending);
    }
    if town.model[id].tells.iter().any(Telling::is_of_deeds) {
        tell_deeds(town, id, args, audience, happening, pending);
    }
    for agent in occurrence.stopped.iter().filter_map(|agent| agent.entity()) {
        pending.then(Operation::StopActions { agent, cause: happening });
    }
    pending.then(Operation::TriggerFollowers(occurrence));
}

pub fn trigger_followers(town: &mut Town, occurrence: Box<Occurrence>, pending: &mut Pending) {
    let Occurrence { action: id, ref args, happening: cause, ref dice_suffix, .. } = *occurrence;
    throwing::throw(town, id, args, cause);
    occasions::open(town, id, args, cause, pending.lateness());
    let (model, mut following) = (&*town.model, Vec::new());
    for (position, chance) in
        model[id].chances.iter().enumerate().filter(|(_, chance)| !chance.instead)
    {
        let (args, dice_suffix) = (args.clone(), dice_suffix.clone());
        let attempt = ChanceAttempt { action: id, position, args, dice_suffix, cause };
        following.push((chance.outcome, Operation::TryChance(Box::new(attempt))));
    }
    for (follower, upon) in &town.rules.followers[id.index()] {
        if let Follower::Action(mishap) = *follower
            && model[mishap].is_mishap()
            && let blank =
                smallvec::smallvec![Value::NOTHING; model[mishap].signature.parameters.len()]
            && let Some(args) = upon.bind(args, blank)
        {
            following.push((mishap, Operation::draw_mishap(mishap, args, Some(cause))));
        }
    }
    let source = args.first().and_then(|first| first.entity());
    town.view().shuffle_rules(&mut following, source, |&(mishap, _)| &model[mishap].signature);
    following.into_iter().for_each(|(_, operation)| pending.then(operation));
    pending.then(Operation::AdvanceOwner(occurrence));
}

pub fn advance_owner(town: &mut Town, occurrence: &Occurrence, pending: &mut Pending) {
    let Occurrence {
        doers: Some(Doers { owner, parties, .. }), happening, updates, created, ..
    } = occurrence
    else {
        return;
    };
    for &agent in parties.iter().chain([&owner.agent]) {
        town.senses().remember_doing(agent, updates, created, *happening);
    }
    if !has_missed_its_choice(town, *owner, occurrence.action) {
        return advance(town, *owner, *happening, created);
    }
    // Nobody starts the same conversation again at once.
    if let Some(execution) = town.minds.execution_mut(*owner) {
        execution.setbacks = TOLERANCE;
    }
    let setback = Setback { entry: *owner, why: SetbackCause::Withdrawn, cause: Some(*happening) };
    pending.then(Operation::FailForOwner(setback));
}

/// Whether a conversation has ended without the choice that its owner's step names.
fn has_missed_its_choice(town: &Town, owner: EntryId, ended: ActionId) -> bool {
    if !town.model.lookup.steered_talks.contains(&ended) {
        return false;
    }
    let (view, talk) = (town.view(), town.talks.get(owner).filter(|talk| talk.action == ended));
    talk.zip(town.minds.entry(owner)).is_some_and(|(talk, entry)| {
        wanted_choice(&view, entry, talk).is_some_and(|wanted| !is_made(&view, talk, wanted))
    })
}

/// Whom a mishap with a `from` speaks to. After a correction, that is not the one whom it names.
fn answered(town: &Town, id: ActionId, args: &[Value], cause: Option<u64>) -> Option<EntityId> {
    let named = args[town.model[id].answered()?].entity();
    let telling = cause
        .and_then(|cause| town.chronicle.find(cause))
        .filter(|cause| matches!(cause.kind, RecordKind::Retold(_)));
    telling.map_or(named, |telling| telling.agent)
}

pub fn strike(town: &mut Town, mishap: Mishap, replaces: Option<EntryId>, pending: &mut Pending) {
    let Mishap { action, args, cause } = mishap;
    mishaps::halt_if_endless(town, action, pending);
    let mut happening = None;
    if !town.is_halted() {
        pending.enter_mishap(action);
        match take_effect(town, action, &args, cause, None, pending) {
            Effects::Committed(id) => happening = Some(id),
            Effects::Replaced(other) => pending.then(Operation::strike(other, &args, cause)),
            Effects::Impossible => {}
        }
        pending.then(Operation::EndMishap);
    }
    if let Some(entry) = replaces {
        let why = if happening.is_some() { SetbackCause::Unlucky } else { SetbackCause::Unknown };
        pending.then(Operation::FailForOwner(Setback { entry, why, cause: happening.or(cause) }));
    }
}
