//! Ends actions. One that is seen through commits all its effects at once, one that is not has
//! none, and either way its parts and claims are free again.

use super::Claim;
use super::checking::Stage;
use crate::logic::{Fact, Update};
use crate::model::*;
use crate::planner::Work;
use crate::sim::mind::{Activity, EntryId, Glimpse, Purpose, State};
use crate::sim::schedule::Topic;
use crate::sim::{RecordKind, Town, Why};

impl Town {
    /// Does whatever an activity is due for.
    pub(in crate::sim) fn attend_to(&mut self, job: EntryId) -> Option<()> {
        match self.entry(job)?.activity.as_ref().filter(|own| own.due() <= self.now)?.state {
            State::Acting { .. } => self.finish(job),
            State::Moving { .. } => self.walk_on(job),
            State::Waiting { .. } | State::Joined => {
                self.wake(job.agent);
                None
            }
        }
    }

    /// Whether an entry's action ends in this very millisecond. Nothing interrupts such a one.
    pub(in crate::sim) fn is_ending(&self, job: EntryId) -> bool {
        let performer = self.performer_of(job).and_then(|own| self.running(own));
        performer.is_some_and(
            |activity| matches!(activity.state, State::Acting { ends } if ends <= self.now),
        )
    }

    /// Takes an entry's activity from it, and frees what that held.
    pub(super) fn release(&mut self, job: EntryId) -> Option<Box<Activity>> {
        let activity = self.entry_mut(job)?.activity.take()?;
        for &(thing, claim) in &activity.claimed {
            self.claims.release(job, thing);
            let news = (claim != Claim::Involved).then_some(Topic::Claim(thing));
            self.world.journal.iter_mut().for_each(|journal| journal.extend(news));
        }
        if activity.moves {
            self.stop_walking(job.agent);
        }
        if activity.is_running() {
            self.wake(job.agent);
        }
        Some(activity)
    }

    pub(super) fn finish(&mut self, job: EntryId) -> Option<()> {
        let request = self.running(job)?.request;
        let owner = self.owner_of(job, request);
        let Activity { action, args, started, .. } = *self.release(job)?;
        // Otherwise its own effects, such as removing a partner, could break it off.
        let parties = request.map(|request| self.close(request)).unwrap_or_default();
        let verified = self.verify(owner.agent, Work::Action(action), &args, Stage::End);
        let outcome = verified
            .map_err(|why| (why, started))
            .and_then(|()| self.come_about(action, &args, Some(started), Some(owner)));
        match outcome {
            Ok(result) => {
                for agent in parties.into_iter().chain([owner.agent]) {
                    self.remember_doing(agent, &result.updates, &result.created, result.record);
                }
                self.advance(owner, result.record, &result.created)
            }
            Err((why, cause)) => self.fall_through(owner, None, why, Some(cause)),
        }
    }

    /// Ends an action that cannot go on, for everyone who has a share in it.
    pub(super) fn fall_through(
        &mut self,
        job: EntryId,
        request: Option<u64>,
        why: Why,
        cause: Option<u64>,
    ) -> Option<()> {
        let owner = self.owner_of(job, request);
        if let Some(request) = request {
            self.close(request);
        }
        self.release(owner);
        match self.entry(owner)?.purpose {
            Purpose::Reflex(action) => {
                let args = self.remove_entry(owner)?.args;
                self.record(RecordKind::Setback(Task::Action(action), why), &args, cause);
                Some(())
            }
            _ => self.fail_step(owner, why, cause),
        }
    }

    /// An agent knows what it has done, even out of its sight.
    fn remember_doing(
        &mut self,
        agent: EntityId,
        updates: &[Update],
        created: &[EntityId],
        cause: u64,
    ) {
        let (model, holder) = (&self.model, self.model.core.holder);
        let changed = updates.iter().filter_map(|update| match *update {
            Update::Add { entity, attribute, .. }
                if model[entity.kind()].secrets.contains(&attribute) =>
            {
                None
            }
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. } => {
                Some(Fact::Attribute(entity, attribute)).filter(|_| entity != agent)
            }
            Update::Relate { relation, ref args, .. } => {
                Some(Fact::Related(relation, args.clone()))
                    .filter(|_| model[relation].is_secret || !args.contains(&agent.into()))
            }
            Update::Remove(entity) => Some(Fact::Attribute(entity, holder)),
            Update::Afford { .. } | Update::Create { .. } => None,
        });
        let made = created.iter().take(4).map(|&entity| Fact::Attribute(entity, holder));
        let glimpses: Vec<Glimpse> = changed.chain(made).map(Glimpse::Fact).collect();
        self.find_out(agent, &glimpses, Some(cause));
        let now = self.now;
        if let Some(mind) = self.mind_mut(agent).filter(|_| !updates.is_empty()) {
            mind.retry_stuck_goals(now);
            mind.has_news |= mind.queue.iter().any(|own| own.activity.is_some());
        }
    }

    /// Moves on from a step that has ended with the happening `outcome`.
    pub(in crate::sim) fn advance(
        &mut self,
        job: EntryId,
        outcome: u64,
        created: &[EntityId],
    ) -> Option<()> {
        self.wake(job.agent);
        let own = self.entry_mut(job)?;
        own.activity = None;
        let Some(course) = &mut own.course else { return self.remove_entry(job).map(drop) };
        let first = course.to_come().first()?.first_imagined;
        for (offset, &real) in created.iter().enumerate() {
            let imagined = EntityId::new(real.kind(), first + offset as u32, EntityId::IMAGINED);
            course.plan.substitute(0, imagined.into(), real.into());
        }
        course.outcomes.push(outcome);
        course.next += 1;
        Some(())
    }

    /// Takes an entry's turn from it. It keeps its plan and its place in any line.
    pub(in crate::sim) fn suspend(&mut self, job: EntryId, cause: Option<u64>) -> Option<()> {
        (!self.is_ending(job)).then_some(())?;
        self.break_off(job, cause);
        let now = self.now;
        let own = self.entry_mut(job)?;
        if own.is_reflex() {
            return self.remove_entry(job).map(drop);
        }
        if own.is_chosen() {
            return self.give_up(job, cause);
        }
        (own.paused, own.since) = (own.turn.take(), now);
        own.course.iter_mut().for_each(|course| course.is_fresh = false);
        Some(())
    }

    /// Breaks an action off, unless it is due to end anyway.
    pub(in crate::sim) fn cut_short(&mut self, job: EntryId, cause: Option<u64>) -> Option<()> {
        if self.is_ending(job) {
            self.finish(self.performer_of(job)?)
        } else {
            self.break_off(job, cause)
        }
    }

    /// Stops an entry's action. Any others in it go back to waiting for it.
    pub(in crate::sim) fn break_off(&mut self, job: EntryId, cause: Option<u64>) -> Option<()> {
        let performer = self.performer_of(job).filter(|_| self.running(job).is_some());
        let Some(performer) = performer else { return self.release(job).map(drop) };
        let Activity { action, args, state, started, request, .. } = *self.release(performer)?;
        self.record_by(
            Some(job.agent),
            None,
            RecordKind::Interrupted(action),
            &args,
            [started].into_iter().chain(cause),
        );
        let owner = request.and_then(|request| self.reopen(request)).unwrap_or(job);
        if let (State::Acting { ends }, true) = (state, self.model[action].resumes) {
            self.entry_mut(owner)?.unfinished = Some(Box::new((action, args, ends - self.now)));
        }
        self.release(job).map(drop)
    }
}
