//! A step that needs others is a request in their agendas. They may refuse it, it waits its turn
//! like any entry, and it has a deadline. Nobody holds a part or a claim while waiting.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Schedule, Timer};
use crate::base::{Millis, Time};
use crate::model::*;
use crate::save;
use crate::sim::mind::{EntryId, RequestId};
use crate::sim::saving::{Capture, Translation, by_key, restore_all};

/// The entry of each agent with a role in an action, the performer first.
pub type Cast = SmallVec<[EntryId; 2]>;

/// Someone who is asked.
#[derive(Clone, Copy)]
pub struct Party {
    pub agent: EntityId,
    /// Once the request has reached them.
    pub entry: Option<EntryId>,
}

pub struct Request {
    pub action: ActionId,
    pub args: Values,
    pub asker: EntryId,
    /// Everyone else who has a role.
    pub parties: SmallVec<[Party; 1]>,
    patience: Millis,
    /// Its asker has already waited longer once.
    pub is_extended: bool,
    /// `None` while the action runs.
    pub deadline: Option<Time>,
}

impl Request {
    /// The entries of the parties whom it has reached.
    pub fn entries(&self) -> impl Iterator<Item = EntryId> {
        self.parties.iter().filter_map(|party| party.entry)
    }

    /// `None` until it has reached everyone.
    pub fn cast(&self, model: &Model) -> Option<Cast> {
        let entry = |role: &Role| {
            let party =
                self.parties.iter().find(|party| self.args[role.slot] == party.agent.into());
            party.map_or(Some(self.asker), |party| party.entry)
        };
        model[self.action].roles.iter().map(entry).collect()
    }
}

/// A request is changed only through this.
#[derive(Default)]
pub struct Requests {
    open: FxHashMap<RequestId, Request>,
    last_id: u64,
}

impl Requests {
    pub fn get(&self, id: RequestId) -> Option<&Request> {
        self.open.get(&id)
    }

    pub fn has_any(&self) -> bool {
        !self.open.is_empty()
    }

    /// In no promised order.
    pub fn all(&self) -> impl Iterator<Item = (RequestId, &Request)> {
        self.open.iter().map(|(&id, request)| (id, request))
    }

    /// It has reached nobody yet, and its clock has not started.
    pub fn open(
        &mut self,
        model: &Model,
        asker: EntryId,
        action: ActionId,
        args: Values,
        patience: Millis,
    ) -> RequestId {
        let agents = model[action].roles.iter().filter_map(|role| args[role.slot].entity());
        let others = agents.filter(|&agent| agent != asker.agent);
        let parties = others.map(|agent| Party { agent, entry: None }).collect();
        self.last_id += 1;
        let request =
            Request { action, args, asker, parties, patience, is_extended: false, deadline: None };
        self.open.insert(RequestId(self.last_id), request);
        RequestId(self.last_id)
    }

    pub fn close(&mut self, id: RequestId) -> Option<Request> {
        self.open.remove(&id)
    }

    pub fn keep(&mut self, is_kept: impl Fn(RequestId) -> bool) {
        self.open.retain(|&id, _| is_kept(id));
    }

    /// The request has reached the party in some position, and is now this entry of theirs.
    pub fn note_delivery(&mut self, id: RequestId, position: usize, entry: EntryId) {
        if let Some(request) = self.open.get_mut(&id) {
            request.parties[position].entry = Some(entry);
        }
    }

    /// The asker begins to wait, with all its patience.
    pub fn start_clock(&mut self, id: RequestId, schedule: &mut Schedule, now: Time) {
        if let Some(request) = self.open.get_mut(&id) {
            let deadline = *request.deadline.insert(now + request.patience);
            schedule.set_timer(deadline, Timer::Deadline(id));
        }
    }

    /// The asker waits as long again.
    pub fn extend(&mut self, id: RequestId, schedule: &mut Schedule, now: Time) {
        if let Some(request) = self.open.get_mut(&id) {
            request.is_extended = true;
        }
        self.start_clock(id, schedule, now);
    }

    /// The action begins.
    pub fn stop_clock(&mut self, id: RequestId) {
        if let Some(request) = self.open.get_mut(&id) {
            request.deadline = None;
        }
    }

    /// The entry whose step an action is: the asker's if it was requested, and otherwise this one.
    pub fn owner(&self, entry: EntryId, request: Option<RequestId>) -> EntryId {
        request.and_then(|id| self.get(id)).map_or(entry, |request| request.asker)
    }
}

impl Capture for Requests {
    /// Those that are open, and the last id.
    type Saved = (Vec<(save::RequestId, save::Request)>, save::RequestId);

    fn capture(&self) -> Self::Saved {
        (by_key(&self.open).map(|(id, request)| (id.0, request.capture())).collect(), self.last_id)
    }
}

impl Requests {
    pub fn restore(saved: &save::Snapshot, by: &Translation) -> Self {
        let open = restore_all(&saved.requests, |(id, request)| {
            Some((RequestId(*id), Request::restore(request, by)?))
        });
        Self { open, last_id: saved.last_request }
    }
}

impl Capture for Request {
    type Saved = save::Request;

    fn capture(&self) -> save::Request {
        save::Request {
            action: self.action.capture(),
            args: self.args.capture(),
            asker: self.asker.capture(),
            parties: self
                .parties
                .iter()
                .map(|party| (party.agent, party.entry).capture())
                .collect(),
            patience: self.patience,
            is_extended: self.is_extended,
            deadline: self.deadline.capture(),
        }
    }
}

impl Request {
    fn restore(saved: &save::Request, by: &Translation) -> Option<Self> {
        let (action, args) = by.action_with_args(saved.action, &saved.args)?;
        let party = |&(agent, entry): &(save::ThingId, Option<save::EntryId>)| {
            let agent = by.thing(agent)?;
            Some(Party { agent, entry: entry.map(|entry| EntryId { agent, serial: entry.serial }) })
        };
        Some(Request {
            action,
            args,
            asker: EntryId::restore(saved.asker, by)?,
            parties: saved.parties.iter().map(party).collect::<Option<_>>()?,
            patience: saved.patience,
            is_extended: saved.is_extended,
            deadline: saved.deadline.map(Time),
        })
    }
}
