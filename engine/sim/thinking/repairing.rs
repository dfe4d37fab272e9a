//! Checks plans against what an agent now believes, and mends those that no longer stand.

use super::arising::is_met;
use crate::base::{MINUTE, Millis};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{self, Flaw};
use crate::sim::mind::{EntryId, Intention, State};
use crate::sim::{Reason, RecordKind, Town, Why};

/// How much may go wrong with a plan before its goal is left alone for a while.
const TOLERANCE: u8 = 12;
/// What a failed step counts for. Bad luck counts for one, since it only calls for another try.
const SETBACK: u8 = 6;
/// How much longer than its goal a venue that keeps failing is left alone.
const SHUNNING: Millis = 30 * MINUTE;

impl Town {
    /// What the agent now believes to be wrong with the rest of a plan.
    pub(in crate::sim) fn recheck(&mut self, job: EntryId) -> Option<Flaw> {
        let (mind, own, course) = (self.mind(job.agent)?, self.entry(job)?, self.course(job)?);
        let (outlook, aim) = (self.outlook(mind), own.aim(&self.model, &course.given));
        let check = |situation: planner::Situation| {
            planner::check(situation, aim, course.to_come(), own.running().is_some())
        };
        let flaw = self.with_situation(mind, &outlook, check).err();
        let glimpses = outlook.into_glimpses();
        self.learn(job.agent, &glimpses);
        self.watch_plan(job, &glimpses);
        flaw
    }

    /// Checks the plans that are in the middle of a step, after news.
    pub(super) fn validate(&mut self, agent: EntityId) -> Option<()> {
        // A chase is steered by what its chaser sees, and a partner leaves the checking to the asker.
        let is_checked = |own: &Intention| {
            let is_chase = |state| matches!(state, State::Moving { chase: Some(_), .. });
            own.next_step().is_some()
                && !self.is_ending(own.job)
                && own.running().is_some_and(|activity| !is_chase(activity.state))
        };
        self.mind(agent)?.jobs(is_checked).into_iter().for_each(|job| _ = self.validate_one(job));
        Some(())
    }

    fn validate_one(&mut self, job: EntryId) -> Option<()> {
        let is_errand = !self.entry(job)?.next_step()?.is_substantial(&self.model);
        if is_errand && self.is_needless(job) == Some(true) {
            self.break_off(job, None);
            let course = self.course_mut(job)?;
            course.plan.steps.truncate(course.next);
            return None;
        }
        let flaw = self.recheck(job)?;
        // An action that can still succeed is seen through, whatever is wrong further on.
        if flaw.step() == Some(0) || (is_errand && !self.find_stand_ins(job, flaw.step())) {
            self.mend(job, flaw);
        }
        Some(())
    }

    /// Whether the goal has come about by other means.
    fn is_needless(&self, job: EntryId) -> Option<bool> {
        let (goal, course) = (&self.model[self.entry(job)?.goal()?], self.course(job)?);
        let outlook = self.outlook(self.mind(job.agent)?);
        // To be in a building is not yet to have arrived.
        let mut to_come = course.to_come().iter();
        let is_last = to_come.clone().all(|step| !step.is_substantial(&self.model))
            || to_come.any(|step| step.custom.is_some());
        Some(
            !is_last
                && is_met(goal, outlook.evaluator(), &mut Bindings::from_slice(&course.given))
                && !course.is_committed(&self.model),
        )
    }

    /// Drops the next step if it only served a need that someone else has now met.
    pub(in crate::sim) fn skip_if_done(&mut self, job: EntryId) -> Option<()> {
        let (mind, own, course) = (self.mind(job.agent)?, self.entry(job)?, self.course(job)?);
        let (step, rest) = course.to_come().split_first()?;
        (step.listed.is_none() && step.custom.is_none() && step.is_substantial(&self.model))
            .then_some(())?;
        let (aim, outlook) = (own.aim(&self.model, &course.given), self.outlook(mind));
        let of_steps =
            rest.iter().map(|later| (&later.links, later.work.needs(&self.model), &later.args[..]));
        for (links, needs, args) in of_steps.chain([(&course.plan.links, aim.wants, aim.given)]) {
            let mut served = links
                .iter()
                .filter(|link| link.giver as usize == course.next)
                .filter_map(|link| needs.get(usize::from(link.need)));
            let holds = |need: &Need| {
                outlook.evaluator().holds(&need.condition, &mut Bindings::from_slice(args))
            };
            if !served.all(holds) {
                return None;
            }
        }
        self.with_situation(mind, &outlook, |situation| {
            planner::check(situation, aim, rest, false)
        })
        .ok()?;
        drop(outlook);
        let cause = own.cause?;
        self.withdraw(job);
        self.advance(job, cause, &[])
    }

    pub(in crate::sim) fn mend(&mut self, job: EntryId, flaw: Flaw) -> Option<()> {
        let (course, outlook) = (self.course(job)?, self.outlook(self.mind(job.agent)?));
        let spoiled = flaw.step().map(|offset| {
            let step = &course.to_come()[offset];
            let why = match flaw {
                Flaw::Need { need, .. } => {
                    let need = &step.work.needs(&self.model)[need];
                    // Reading it again shows which of the agent's beliefs it fails on.
                    outlook.evaluator().holds(&need.condition, &mut step.bindings());
                    Why::Unmet(Box::new(Reason::new(outlook.evaluator(), need, step.bindings())))
                }
                _ => match step.action().and_then(|action| self.model[action].travel.as_ref()) {
                    Some(Travel::After(quarry, _)) => outlook
                        .evaluator()
                        .entity(quarry, &mut step.bindings())
                        .map_or(Why::Unknown, Why::Lost),
                    _ => Why::Unknown,
                },
            };
            (course.next + offset, why)
        });
        let cause = outlook.take_grounds();
        drop(outlook);
        self.break_off(job, cause);
        self.set_back(job, spoiled, cause)
    }

    /// Plans again for what is left, though nothing has gone wrong.
    pub(in crate::sim) fn remake(&mut self, job: EntryId) -> Option<()> {
        let setbacks = std::mem::take(&mut self.course_mut(job)?.setbacks);
        self.set_back(job, None, None);
        self.course_mut(job).map(|course| course.setbacks = setbacks)
    }

    /// The entry's next step has fallen through.
    pub(in crate::sim) fn fail_step(
        &mut self,
        job: EntryId,
        why: Why,
        cause: Option<u64>,
    ) -> Option<()> {
        let next = self.entry(job)?.next_step().and(self.course(job)).map(|course| course.next);
        self.set_back(job, next.map(|next| (next, why)), cause)
    }

    /// Records that a step has fallen through, and mends the plan or shelves the entry.
    fn set_back(
        &mut self,
        job: EntryId,
        spoiled: Option<(usize, Why)>,
        cause: Option<u64>,
    ) -> Option<()> {
        let (model, now) = (self.model.clone(), self.now);
        self.wake(job.agent);
        let own = self.entry_mut(job)?;
        own.activity = None;
        let (course, failed) = (own.course.as_ref()?, spoiled.as_ref().map(|spoiled| spoiled.0));
        let venue = course.given.get(own.args.len()).and_then(|venue| venue.entity());
        // Having waited so long for a thing, the agent does not start waiting for it again.
        let setbacks = course.setbacks.saturating_add(match spoiled {
            Some((_, Why::Busy(_))) => u8::MAX,
            Some((_, Why::Unlucky)) => 1,
            _ => SETBACK,
        });
        let mut told = None;
        if let Some((index, why)) = spoiled {
            told = if let Why::Unmet(reason) = &why { Some(reason.need.span) } else { None };
            let (step, earlier) =
                (course.plan.steps[index].clone(), own.cause.filter(|&own| Some(own) != cause));
            let (task, args) = (
                step.work.task(),
                &step.args[..model.signature(step.work.task()).parameters.len()],
            );
            let causes = earlier.into_iter().chain(cause);
            self.entry_mut(job)?.cause = Some(self.record_by(
                Some(job.agent),
                None,
                RecordKind::Setback(task, why),
                args,
                causes,
            ));
        }
        if self.entry(job)?.is_chosen() {
            return self.give_up(job, None);
        }
        if setbacks > TOLERANCE {
            self.withdraw(job);
            let own = self.entry_mut(job)?;
            if own.duty().is_some() {
                return self.refuse(job, None);
            }
            own.back_off(now);
            own.shunned.extend(venue.map(|venue| (venue, own.not_before + SHUNNING)));
            let goal = own.goal()?;
            if own.complaint.replace(model[goal].signature.span) != Some(model[goal].signature.span)
            {
                self.complain(job, goal, None);
            }
        } else {
            match self.plan_for(job, venue, failed, false)? {
                Ok(()) => return self.course_mut(job).map(|course| course.setbacks = setbacks),
                Err(impasse) => self.get_stuck(job, venue, impasse, told),
            };
        }
        let own = self.entry_mut(job)?;
        own.turn = None;
        own.course.take_if(|course| !course.has_progress(&model));
        own.course.iter_mut().for_each(|course| course.setbacks = 0);
        Some(())
    }
}
