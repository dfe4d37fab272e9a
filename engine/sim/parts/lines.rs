//! Who is waiting for each thing. When one falls free they are called one at a time, the first to
//! come first, so that a long line does not all wake at every turn.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use rustc_hash::FxHashMap;

use crate::base::{Time, draw_lot};
use crate::model::EntityId;
use crate::save;
use crate::sim::mind::EntryId;
use crate::sim::roster::Lots;
use crate::sim::saving::{Capture, Translation, by_key};

/// A place in line. It may outlast its entry's wait, and is then passed over.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket {
    pub since: Time,
    lot: u64,
    agent: EntityId,
    serial: u32,
}

impl Ticket {
    pub fn new(EntryId { agent, serial }: EntryId, since: Time, lots: &Lots) -> Self {
        Self { since, lot: draw_lot([lots.seed, lots.of(agent), since.0 as u64]), agent, serial }
    }

    pub fn entry(self) -> EntryId {
        EntryId { agent: self.agent, serial: self.serial }
    }
}

/// A thing has fallen free in this very millisecond.
#[derive(Clone, Copy)]
struct Call {
    /// Who had it, and may go on with it.
    freed_by: Option<EntryId>,
    /// Whoever is called and still cannot have it goes back in line, and is not called twice.
    last_called: Option<Ticket>,
}

/// By thing.
#[derive(Default)]
pub struct Lines {
    waiting: FxHashMap<EntityId, BTreeSet<Ticket>>,
    calls: FxHashMap<EntityId, Call>,
}

impl Lines {
    pub fn join(&mut self, thing: EntityId, ticket: Ticket) {
        self.waiting.entry(thing).or_default().insert(ticket);
    }

    pub fn note_freed(&mut self, thing: EntityId, freed_by: EntryId) {
        if self.waiting.contains_key(&thing) {
            self.calls.insert(thing, Call { freed_by: Some(freed_by), last_called: None });
        }
    }

    /// One of a thing's spots has fallen free.
    pub fn note_vacated(&mut self, thing: EntityId) {
        if self.waiting.contains_key(&thing) {
            self.calls.insert(thing, Call { freed_by: None, last_called: None });
        }
    }

    /// In order. Some may have stopped waiting.
    pub fn waiting_for(&self, thing: EntityId) -> impl Iterator<Item = Ticket> {
        self.waiting.get(&thing).into_iter().flatten().copied()
    }

    /// In no promised order.
    pub fn things(&self) -> impl Iterator<Item = EntityId> {
        self.waiting.keys().copied()
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub fn things_called(&self) -> Vec<EntityId> {
        by_key(&self.calls).map(|(thing, _)| thing).collect()
    }

    pub fn last_called(&self, thing: EntityId) -> Option<Ticket> {
        self.calls.get(&thing)?.last_called
    }

    /// In order.
    pub fn yet_to_call(&self, thing: EntityId) -> impl Iterator<Item = Ticket> {
        let start = self.last_called(thing).map_or(Unbounded, Excluded);
        self.waiting
            .get(&thing)
            .into_iter()
            .flat_map(move |line| line.range((start, Unbounded)))
            .copied()
    }

    /// Whether someone who came earlier has yet to be offered a thing that is free.
    pub fn is_kept_from(&self, thing: EntityId, ticket: Ticket) -> bool {
        self.calls.get(&thing).is_some_and(|call| call.freed_by != Some(ticket.entry()))
            && self.yet_to_call(thing).next().is_some_and(|next| next < ticket)
    }

    pub fn leave(&mut self, thing: EntityId, ticket: Ticket) {
        if self.waiting.get_mut(&thing).is_some_and(|line| line.remove(&ticket) && line.is_empty())
        {
            self.waiting.remove(&thing);
        }
    }

    pub fn call(&mut self, thing: EntityId, ticket: Ticket) {
        self.leave(thing, ticket);
        self.calls.entry(thing).and_modify(|call| call.last_called = Some(ticket));
    }

    pub fn end_call(&mut self, thing: EntityId) {
        self.calls.remove(&thing);
    }

    pub fn restore(saved: &save::Lines, lots: &Lots, by: &Translation) -> Self {
        let mut lines = Self::default();
        let ticket =
            |(entry, since)| Some(Ticket::new(EntryId::restore(entry, by)?, Time(since), lots));
        for (thing, tickets) in &saved.waiting {
            if let Some(thing) = by.thing(*thing) {
                tickets.iter().copied().filter_map(ticket).for_each(|one| lines.join(thing, one));
            }
        }
        for &(thing, freed_by, last_called) in &saved.calls {
            // Whoever had it may be gone, and the line must still be called.
            if let Some(thing) = by.thing(thing) {
                let freed_by = freed_by.and_then(|entry| EntryId::restore(entry, by));
                lines
                    .calls
                    .insert(thing, Call { freed_by, last_called: last_called.and_then(ticket) });
            }
        }
        lines
    }
}

impl Capture for Ticket {
    type Saved = save::Ticket;

    fn capture(&self) -> save::Ticket {
        (self.entry(), self.since).capture()
    }
}

impl Capture for Lines {
    type Saved = save::Lines;

    fn capture(&self) -> save::Lines {
        let waiting = by_key(&self.waiting)
            .map(|(thing, line)| (thing.capture(), line.iter().map(Capture::capture).collect()));
        let calls = by_key(&self.calls)
            .map(|(thing, call)| (thing, call.freed_by, call.last_called).capture());
        save::Lines { waiting: waiting.collect(), calls: calls.collect() }
    }
}
