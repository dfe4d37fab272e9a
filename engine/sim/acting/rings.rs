//! Settles who goes first among people who have all asked each other for something.

use std::cmp::Reverse;

use crate::base::Number;
use crate::sim::deliberation::ring_through;
use crate::sim::mind::{Entry, EntryId, Purpose, RequestId};
use crate::sim::town::Town;

/// Someone has agreed to a request. If that closes a ring, each in it might stay where they are for
/// their own request, so those who are asked in one of them put it before their own.
pub fn untangle(town: &mut Town, agreed: RequestId) {
    let view = town.view();
    let Some(ring) = ring_through(&view, agreed) else { return };
    let requests = || ring.iter().filter_map(|&id| view.requests.get(id));
    let askers: Vec<EntryId> = requests().map(|request| request.asker).collect();
    let first = requests().max_by_key(|request| {
        let is_started = request.entries().any(|entry| view.minds.running(entry).is_some());
        let worth = view.minds.entry(request.asker).and_then(value_of_turn);
        let lot = view.tie_break(request.asker.agent, request.parties[0].agent);
        (is_started, worth, Reverse(lot))
    });
    let first = first.filter(|_| requests().all(|request| request.deadline.is_some()));
    let asked: Vec<EntryId> = first.iter().flat_map(|request| request.entries()).collect();
    for &asker in &askers {
        town.minds.entry_mut(asker).into_iter().for_each(|entry| entry.is_in_ring = true);
    }
    for entry in asked {
        let asking = askers.iter().find(|asker| asker.agent == entry.agent);
        let to_beat = asking.and_then(|&asker| value_of_turn(town.minds.entry(asker)?));
        if let Some(value) = to_beat.and_then(|value| value.plus(Number::ONE)) {
            raise(town, entry, value);
        }
    }
}

fn value_of_turn(entry: &Entry) -> Option<Number> {
    Some(entry.turn.or(entry.paused)?.value)
}

/// Makes a request worth at least this much to one who has agreed to it.
fn raise(town: &mut Town, id: EntryId, value: Number) {
    let Some(entry) = town.minds.entry_mut(id) else { return };
    if let Purpose::Request(assignment) = &mut entry.purpose {
        assignment.value = assignment.value.max(Some(value));
    }
    if let Some(turn) = &mut entry.turn {
        turn.value = turn.value.max(value);
    }
    entry.outranked_by = None;
    town.wake(id.agent);
}
