//! People who wait for each other: Ann for Bob and Bob for Ann, or round a longer ring.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::View;
use crate::model::EntityId;
use crate::sim::mind::{Entry, RequestId};
use crate::sim::parts::Request;

fn is_agreed(view: &View, request: &Request) -> bool {
    let entry_of = |entry| view.minds.entry(entry);
    let mut entries = request.parties.iter().map(|party| party.entry.and_then(entry_of));
    entries.all(|entry| entry.is_some_and(|entry| !entry.is_unanswered()))
}

fn entries_of<'v>(view: &View<'v>, agent: EntityId) -> &'v [Entry] {
    let entries = view.minds.get(agent).map_or(&[][..], |mind| mind.agenda.entries());
    view.faults.count_looks(entries.len());
    entries
}

fn asked_by<'v>(view: &View<'v>, entry: &Entry) -> Option<(RequestId, &'v Request)> {
    let id = entry.execution.as_ref()?.asking?;
    Some((id, view.requests.get(id)?))
}

/// The shortest chain of agreed requests that leads from this one back to its asker, this one included.
pub fn ring_through(view: &View, first: RequestId) -> Option<Vec<RequestId>> {
    let start = view.requests.get(first).filter(|request| is_agreed(view, request))?;
    // For each agent reached, the request that waits for it.
    let mut awaited_in: FxHashMap<EntityId, RequestId> = FxHashMap::default();
    let mut to_follow = VecDeque::from([(first, start)]);
    while let Some((id, request)) = to_follow.pop_front() {
        for party in &request.parties {
            if party.agent == start.asker.agent {
                let before =
                    |&id: &RequestId| awaited_in.get(&view.requests.get(id)?.asker.agent).copied();
                return Some(std::iter::successors(Some(id), before).collect());
            }
            if *awaited_in.entry(party.agent).or_insert(id) == id {
                let asked =
                    entries_of(view, party.agent).iter().filter_map(|entry| asked_by(view, entry));
                to_follow.extend(asked.filter(|(_, request)| is_agreed(view, request)));
            }
        }
    }
    None
}

/// Whether an asker whose time is up has reason to go on waiting. Nobody gives up on someone with
/// whom they are doing something else, or while the ring that they were part of is being served.
pub fn is_worth_waiting_on(view: &View, request: &Request) -> bool {
    let is_party = |agent: EntityId| request.parties.iter().any(|party| party.agent == agent);
    let is_with_a_party = |entry: &Entry| {
        let cast = entry.running().and_then(|activity| view.cast(activity.request?));
        cast.is_some_and(|cast| cast.iter().any(|member| is_party(member.agent)))
    };
    entries_of(view, request.asker.agent).iter().any(is_with_a_party)
        || (is_of_a_ring(view, request) && is_ring_being_served(view, request))
}

fn is_of_a_ring(view: &View, request: &Request) -> bool {
    view.minds.entry(request.asker).is_some_and(|asker| asker.is_in_ring)
}

/// Whether the asker, someone it waits for, or someone that they wait for, is at work for the ring.
fn is_ring_being_served(view: &View, request: &Request) -> bool {
    let mut reached = FxHashSet::from_iter([request.asker.agent]);
    let mut to_visit = vec![request.asker.agent];
    while let Some(agent) = to_visit.pop() {
        for entry in entries_of(view, agent) {
            let served = entry.assignment().and_then(|share| view.requests.get(share.request));
            let is_for_ring =
                entry.is_in_ring || served.is_some_and(|request| is_of_a_ring(view, request));
            if is_for_ring && entry.running().is_some() {
                return true;
            }
            let asked = asked_by(view, entry).filter(|_| entry.is_in_ring);
            let parties = asked.iter().flat_map(|(_, request)| &request.parties);
            to_visit.extend(parties.map(|party| party.agent).filter(|&next| reached.insert(next)));
        }
    }
    false
}
