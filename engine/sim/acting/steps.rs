//! Moves an entry on to its next step, and starts that step's action or waits until it can.

use smallvec::SmallVec;

use super::checking::{Hitch, Stage};
use super::{Claim, Claimed};
use crate::base::{MINUTE, Millis};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{Step, Work};
use crate::sim::mind::{Activity, EntryId, Intention, State};
use crate::sim::schedule::Topic;
use crate::sim::thinking::{is_shared, moves};
use crate::sim::tracing::Thought;
use crate::sim::{RecordKind, Town, Why};

/// How long an agent waits for a thing or a person, unless the action says otherwise.
const PATIENCE: Millis = 30 * MINUTE;

impl Town {
    /// Moves an entry on to its next step. Unless this gives true, the agent thinks again at once.
    pub(in crate::sim) fn proceed(&mut self, job: EntryId) -> Option<bool> {
        if std::mem::take(&mut self.course_mut(job)?.is_outdated) {
            return self.remake(job).and(None);
        }
        let is_fresh = std::mem::take(&mut self.course_mut(job)?.is_fresh);
        if !is_fresh && self.skip_if_done(job).is_some() {
            return None;
        }
        if let Some(flaw) = (!is_fresh).then(|| self.recheck(job)).flatten()
            && !self.find_stand_ins(job, flaw.step())
        {
            return self.mend(job, flaw).and(None);
        }
        let own = self.entry(job)?;
        let step = own.next_step().cloned();
        if let Some(step @ Step { work: Work::Method(event, _), .. }) = &step {
            return self.begin_event(job, *event, step).and(None);
        }
        let (action, args) = own.deeds().next()?;
        // Things may have changed since the plan was made, so that a step is now forbidden.
        let is_meant = |norm| {
            own.course
                .as_ref()
                .is_some_and(|course| course.plan.breaches.iter().any(|own| own.0 == norm))
        };
        if let Some(reason) =
            step.as_ref().and_then(|_| self.objection(job.agent, action, args, is_meant))
        {
            return self.fail_step(job, Why::Unmet(reason), None).and(None);
        }
        let is_shared = is_shared(&self.model[action], job.agent, args);
        let is_waiting = own.activity.as_ref().is_some_and(|activity| activity.request.is_some());
        let (turn, is_leader) = (own.turn?, self.mind(job.agent)?.leader()?.job == job);
        match (self.fit(job, turn), step) {
            // Whoever is in a line keeps their place, whatever they do meanwhile.
            (None, _) if is_waiting => Some(true),
            (None, _) if is_leader => {
                self.entry_mut(job)?.activity.take().map_or(Some(true), |_| None)
            }
            (None, _) => {
                self.note(job, |town| {
                    town.rival(town.mind(job.agent)?.leader()?.job).map(Thought::GaveWay)
                });
                self.suspend(job, None).map(|()| true)
            }
            (Some(_), None) => self.stand_by(job, self.entry(job)?.duty()?.request),
            (Some(_), Some(step)) if is_shared => self.ask(job, &step),
            (Some(parts), Some(step)) => self.attempt(job, &step, parts),
        }
    }

    fn begin_event(&mut self, job: EntryId, event: EventId, step: &Step) -> Option<()> {
        if let Err(why) = self.verify(job.agent, step.work, &step.args, Stage::Asking) {
            return self.fail_step(job, why, None);
        }
        let args = &step.args[..self.model[event].signature.parameters.len()];
        let begun = self.record_by(
            Some(job.agent),
            None,
            RecordKind::Event(event),
            args,
            self.causes_of(job),
        );
        self.advance(job, begun, &[]);
        self.course_mut(job)?.is_fresh = true;
        Some(())
    }

    /// The action with which an entry makes a walk.
    pub(in crate::sim) fn gait(&self, own: &Intention, action: ActionId) -> ActionId {
        let gait = own
            .goal()
            .and_then(|goal| self.model[goal].goes_by)
            .filter(|_| action == self.model.core.go);
        gait.filter(|&gait| self.model.may_perform(own.job.agent.kind(), Task::Action(gait)))
            .unwrap_or(action)
    }

    fn attempt(&mut self, job: EntryId, step: &Step, parts: Parts) -> Option<bool> {
        let (own, now) = (self.entry(job)?, self.now);
        let (action, waits_until) =
            (self.gait(own, step.action()?), own.activity.as_deref().map(Activity::due));
        let rivals = self.rivals(job, parts, moves(&self.model, job.agent, action, &step.args));
        if rivals.iter().any(|&rival| self.is_ending(rival)) {
            return Some(true);
        }
        let thing = match self.prepare(job.agent, action, &step.args) {
            Ok(claimed) => {
                self.make_way(job, &rivals);
                self.begin(&[(job, parts)], job, action, &step.args, claimed, None);
                return Some(self.running(job).is_some());
            }
            Err(Hitch::Impossible(why)) => return self.fail_step(job, why, None).and(None),
            Err(Hitch::Claimed(thing)) => thing,
        };
        let is_lower = |&owner: &EntryId| {
            let turns = self
                .entry(owner)
                .and_then(|other| other.turn)
                .zip(self.entry(job).and_then(|own| own.turn));
            owner.agent == job.agent && turns.is_some_and(|(other, own)| other < own)
        };
        let own_claim = self
            .claims
            .owners(thing)
            .filter(|own| own.1 != Claim::Involved)
            .map(|own| own.0)
            .find(is_lower);
        if let Some(lower) = own_claim {
            self.make_way(job, &[lower]);
            return self.running(lower).map(|_| true);
        }
        if self.find_stand_ins(job, Some(0)) {
            return None;
        }
        let deadline =
            waits_until.unwrap_or_else(|| now + self.patience(job.agent, action, &step.args));
        if now >= deadline {
            return self.fail_step(job, Why::Busy(thing), None).and(None);
        }
        self.schedule.watch(Topic::Claim(thing), job.agent, false);
        self.wait(job, Activity::waiting(action, step.args.clone(), deadline, None)).map(|()| true)
    }

    pub(super) fn wait(&mut self, job: EntryId, activity: Box<Activity>) -> Option<()> {
        self.entry_mut(job)?.activity = Some(activity);
        self.make_way(job, &self.rivals(job, Parts::NONE, false));
        Some(())
    }

    pub(super) fn make_way(&mut self, job: EntryId, rivals: &[EntryId]) {
        let cause = self.entry(job).and_then(|own| own.cause);
        for &rival in rivals {
            self.note(rival, |town| town.rival(job).map(Thought::GaveWay));
            self.suspend(rival, cause);
        }
    }

    pub(super) fn patience(&self, agent: EntityId, action: ActionId, args: &[Value]) -> Millis {
        let given = self.model[action].terms.patience.as_ref().zip(self.mind(agent));
        let seconds = given.and_then(|(given, mind)| {
            self.outlook(mind).evaluator().number(given, &mut Bindings::from_slice(args))
        });
        seconds.map_or(PATIENCE, |seconds| seconds.thousandths().max(0))
    }

    /// The happenings that an entry's next step follows from.
    pub(super) fn causes_of(&self, job: EntryId) -> SmallVec<[u64; 2]> {
        let mut causes: SmallVec<[u64; 2]> =
            self.entry(job).and_then(|own| own.cause).into_iter().collect();
        if let Some((course, step)) =
            self.course(job).and_then(|course| Some((course, course.to_come().first()?)))
        {
            let earlier = step.links.iter().map(|link| link.giver).chain(step.within);
            causes.extend(earlier.filter_map(|index| course.outcomes.get(index as usize).copied()));
        }
        causes.sort_unstable();
        causes.dedup();
        causes
    }

    /// Starts an action. `cast` has the performer first, and `owner` is the entry whose step it is.
    pub(super) fn begin(
        &mut self,
        cast: &[(EntryId, Parts)],
        owner: EntryId,
        id: ActionId,
        args: &[Value],
        claimed: Claimed,
        request: Option<u64>,
    ) -> Option<()> {
        let (model, now, (job, parts)) = (self.model.clone(), self.now, cast[0]);
        let unfinished =
            self.entry_mut(owner)?.unfinished.take_if(|own| own.0 == id && own.1[..] == *args);
        let mut causes = self.causes_of(owner);
        causes.extend(
            cast.iter().filter(|own| own.0 != owner).filter_map(|own| self.entry(own.0)?.cause),
        );
        let state = match &model[id].travel {
            Some(travel) => self.set_out(job.agent, id, travel, args),
            None => {
                let drawn = || {
                    model[id]
                        .takes
                        .as_ref()
                        .map_or(0, |takes| self.draw_duration(job.agent, id, takes, args))
                };
                Some(State::Acting {
                    ends: now + unfinished.as_ref().map_or_else(drawn, |own| own.2),
                })
            }
        };
        let Some(state) = state else { return self.fall_through(job, request, Why::Unknown, None) };
        self.counts.actions += 1;
        let kind =
            if unfinished.is_some() { RecordKind::Continued(id) } else { RecordKind::Action(id) };
        let started = self.record(kind, args, causes);
        self.records.last_mut()?.parts = parts;
        self.claims.take(job, &claimed);
        let mut shares = Some((state, claimed));
        for &(own, parts) in cast {
            let (state, claimed) = shares.take().unwrap_or((State::Joined, Claimed::new()));
            let moves = moves(&model, own.agent, id, args)
                && (own == job || self.world.evaluator(now).is_at(own.agent, job.agent));
            let activity = Activity {
                action: id,
                args: args.into(),
                state,
                parts,
                claimed,
                started,
                began: now,
                request,
                moves,
            };
            self.entry_mut(own)?.activity = Some(Box::new(activity));
            if moves {
                self.leave_lines(own);
            }
            if self.in_turn != Some(own.agent) {
                self.wake(own.agent);
            }
        }
        if unfinished.is_none() {
            self.judge_start(id, args, started);
        }
        if let State::Acting { ends } = state {
            self.hear_out(args, ends);
        }
        if self.policy.notices(id, true) {
            let witnesses = self.witnesses(id, args);
            self.show(&witnesses, started, Some(owner));
        }
        match state {
            State::Acting { ends } if ends > now => Some(()),
            _ => self.attend_to(job),
        }
    }

    pub(super) fn draw_duration(
        &self,
        agent: EntityId,
        action: ActionId,
        spread: &Spread,
        args: &[Value],
    ) -> Millis {
        let mut dice = self.dice(Some(agent), &self.model[action].signature.name);
        let drawn = self.with_truth(|truth| {
            truth.draw(spread, &mut Bindings::from_slice(args), Some(&mut dice))
        });
        drawn.number().map_or(0, |seconds| seconds.thousandths().max(0))
    }
}
