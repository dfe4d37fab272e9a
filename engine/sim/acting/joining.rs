//! Starts a requested action in the instant in which everyone with a role can take it.

use smallvec::SmallVec;

use super::Request;
use super::checking::Hitch;
use crate::base::{Number, SECOND};
use crate::model::*;
use crate::sim::Town;
use crate::sim::mind::EntryId;
use crate::sim::schedule::Topic;
use crate::sim::thinking::moves;

impl Town {
    /// The entry of each agent with a role, the performer first, if the request has reached all.
    pub(in crate::sim) fn cast(&self, id: u64) -> Option<SmallVec<[EntryId; 2]>> {
        let Request { action, args, asker, parties, .. } = self.requests.get(&id)?;
        let job = |role: &Role| match parties.iter().find(|party| args[role.slot] == party.0.into())
        {
            Some(party) => party.1,
            None => Some(*asker),
        };
        self.model[*action].roles.iter().map(job).collect()
    }

    /// Whether everyone with a role in a request is in the middle of its action.
    pub(in crate::sim) fn is_under_way(&self, id: u64) -> bool {
        let is_in = |job| self.running(job).is_some_and(|own| own.request == Some(id));
        self.cast(id).is_some_and(|cast| cast.into_iter().all(is_in))
    }

    /// The entry whose step an action is: the asker's if it was requested, and otherwise this one.
    pub(super) fn owner_of(&self, job: EntryId, request: Option<u64>) -> EntryId {
        request.and_then(|id| self.requests.get(&id)).map_or(job, |request| request.asker)
    }

    /// The entry that keeps the time and the claims of the action in which this one has a share.
    pub(super) fn performer_of(&self, job: EntryId) -> Option<EntryId> {
        match self.entry(job)?.activity.as_ref()?.request {
            Some(id) => self.cast(id).map_or(Some(job), |cast| cast.first().copied()),
            None => Some(job),
        }
    }

    /// The parts that an entry would give, and what would have to give way, if it could join now.
    pub(super) fn readiness(
        &self,
        job: EntryId,
        id: u64,
    ) -> Option<(Parts, SmallVec<[EntryId; 4]>)> {
        let own = self.entry(job)?;
        let waiting = own
            .activity
            .as_ref()
            .filter(|activity| activity.request == Some(id) && !activity.is_running())?;
        let (turn, is_moving) =
            (own.turn?, moves(&self.model, job.agent, waiting.action, &waiting.args));
        let parts = self.fit(job, turn)?;
        let rivals = self.rivals(job, parts, is_moving);
        // If a shared action gave way to one of equal worth, three agents could oust each other for ever.
        let holds_out = |&rival: &EntryId| {
            self.is_ending(rival) || self.worth_to_anyone(rival) >= Some(turn.value)
        };
        (!rivals.iter().any(holds_out)).then_some((parts, rivals))
    }

    /// If an entry is in a shared action, the most that this is worth to anyone in it.
    fn worth_to_anyone(&self, job: EntryId) -> Option<Number> {
        let id = self.running(job)?.request?;
        let all =
            self.cast(id)?.into_iter().chain(self.requests.get(&id).map(|request| request.asker));
        all.filter_map(|own| Some(self.entry(own)?.turn?.value)).max()
    }

    pub(super) fn start_together(&mut self, id: u64) -> Option<()> {
        let jobs = self.cast(id)?;
        let ready: Vec<_> =
            jobs.iter().map(|&job| self.readiness(job, id)).collect::<Option<_>>()?;
        // Several queues can rank the same actions in a circle, which must not stop the clock.
        let is_new = |&rival: &EntryId| {
            self.running(rival).is_some_and(|own| own.began == self.now && own.request.is_some())
        };
        if ready.iter().flat_map(|own| &own.1).any(is_new) {
            jobs.iter().for_each(|job| self.wake_at(job.agent, self.now + SECOND));
            return None;
        }
        let Request { action, args, asker, .. } = self.requests.get(&id)?;
        let (action, args, asker) = (*action, args.clone(), *asker);
        if action == self.model.core.go {
            // Getting there was all that was asked.
            let arrived =
                self.course(jobs[0])?.outcomes.last().copied().or(self.entry(jobs[0])?.cause)?;
            self.close(id);
            return self.advance(asker, arrived, &[]);
        }
        let claimed = match self.prepare(asker.agent, action, &args) {
            Ok(claimed) => claimed,
            Err(Hitch::Impossible(why)) => return self.fall_through(asker, Some(id), why, None),
            Err(Hitch::Claimed(thing)) => {
                self.schedule.watch(Topic::Claim(thing), jobs[0].agent, false);
                return None;
            }
        };
        jobs.iter().zip(&ready).for_each(|(&job, (_, rivals))| self.make_way(job, rivals));
        self.requests.get_mut(&id)?.deadline = None;
        let cast: SmallVec<[(EntryId, Parts); 2]> =
            jobs.into_iter().zip(ready.into_iter().map(|own| own.0)).collect();
        self.begin(&cast, asker, action, &args, claimed, Some(id))
    }
}
