//! Takes an action from an entry, and frees the parts and claims that it held.

use super::dulling::update_senses;
use super::elapsed::{give_share, word_latest};
use crate::model::{EntityId, Moment};
use crate::sim::mind::{Activity, ActivityState, Claim, Entry, EntryId, RequestId};
use crate::sim::parts::RecordKind;
use crate::sim::town::Town;
use crate::sim::world::Topic;

/// Gives the activity that the entry had.
pub fn release(town: &mut Town, id: EntryId) -> Option<Box<Activity>> {
    let activity = town.minds.entry_mut(id)?.activity.take()?;
    for &(thing, claim) in &activity.claimed {
        town.claims.release(id, thing);
        if claim != Claim::Involved {
            town.world.announce(Topic::Claim(thing));
            town.lines.note_freed(thing, id);
        }
    }
    if activity.moves {
        town.world.stop_walking(id.agent, town.now);
    }
    if activity.is_running() {
        if town.model[activity.action].dulling.is_some() {
            update_senses(town, id.agent);
        }
        town.wake(id.agent);
        announce_if_idle(town, id);
    }
    Some(activity)
}

/// An entry has let go of its agent. If nobody else is in line for that agent, those who wait for
/// another like it may come over.
pub fn announce_if_idle(town: &mut Town, id: EntryId) {
    let is_in_line = |entry: &Entry| entry.id != id && entry.assignment().is_some();
    if town.requests.has_any()
        && town
            .minds
            .get(id.agent)
            .is_some_and(|mind| !mind.agenda.entries().iter().any(is_in_line))
    {
        town.world.announce(Topic::Claim(id.agent));
    }
}

/// Stops an entry's action, with only its share of effects. Any others in it go back to waiting for it.
pub fn break_off(town: &mut Town, id: EntryId, cause: Option<u64>) {
    let performer = town.minds.running(id).and_then(|_| town.view().performer_of(id));
    if let Some(performer) = performer {
        let Some(activity) = release(town, performer) else { return };
        let elapsed = give_share(town, &activity, activity.started);
        let Activity { action, args, state, started, request, awaits_host, .. } = *activity;
        let causes = [started].into_iter().chain(cause);
        town.recorder().record(
            Some(id.agent),
            None,
            RecordKind::Interrupted(action),
            &args,
            causes,
        );
        word_latest(town, action, &args, Moment::Interrupted, elapsed);
        let owner = request.and_then(|request| reopen(town, request)).unwrap_or(id);
        if let ActivityState::Acting { ends } = state
            && town.model[action].resumes
        {
            let Some(owner) = town.minds.entry_mut(owner) else { return };
            // One that a host has let run over is still the host's to end when it is taken up again.
            let left = (ends - town.now).max(awaits_host.into());
            owner.unfinished = Some(Box::new((action, args, left)));
        }
    }
    release(town, id);
}

/// After an interruption, everyone waits again, with fresh patience. Gives the asker.
fn reopen(town: &mut Town, request: RequestId) -> Option<EntryId> {
    for entry in town.view().cast(request)? {
        release(town, entry);
    }
    town.requests.start_clock(request, &mut town.schedule, town.now);
    Some(town.requests.get(request)?.asker)
}

/// Moves on from a step that has ended with the happening `outcome`. A reflex is then over.
pub fn advance(town: &mut Town, id: EntryId, outcome: u64, created: &[EntityId]) {
    town.wake(id.agent);
    let Some(entry) = town.minds.entry_mut(id) else { return };
    entry.activity = None;
    match &mut entry.execution {
        Some(execution) if execution.to_come().is_empty() => {}
        Some(execution) => execution.advance(outcome, created),
        None => drop(town.minds.remove_entry(id)),
    }
}
