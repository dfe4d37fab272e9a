//! Takes a plan's steps. An action claims what it will change when it starts, commits all its
//! effects when it ends, and releases its claims however it ends.

use smallvec::SmallVec;

use super::claims::{Claim, Claimed};
use super::mind::{Activity, Glimpse, Mind};
use super::pursuing::aim;
use super::schedule::Topic;
use super::{Reason, Town, What};
use crate::base::{MINUTE, Millis};
use crate::logic::{Fact, Facts, Update};
use crate::model::*;
use crate::planner::{self, Flaw, Step, Work};

/// How long an agent waits for something that another has claimed.
const PATIENCE: Millis = 30 * MINUTE;
/// How often a plan is mended before its goal is left alone for a while.
const MOST_SETBACKS: u8 = 2;

/// Why a step cannot start.
enum Hitch {
    Claimed(EntityId),
    Impossible(Option<Box<Reason>>),
}

impl Town {
    /// Moves the current plan on. False if the agent is free to think again at once.
    pub(super) fn proceed(&mut self, mind: &mut Mind) -> bool {
        let is_fresh = mind.course_mut().is_some_and(|course| std::mem::take(&mut course.is_fresh));
        let flaw = if is_fresh { None } else { self.recheck(mind) };
        if let Some(flaw) = flaw.filter(|_| !self.find_stand_ins(mind)) {
            self.mend(mind, flaw);
            return false;
        }
        let Some(step) = self.next_step(mind) else { return false };
        let hitch = match self.start(mind, &step) {
            Ok(()) => return mind.activity.is_some(),
            Err(hitch) => hitch,
        };
        let deadline = mind.activity.as_ref().map_or(self.now + PATIENCE, Activity::due);
        match hitch {
            Hitch::Claimed(_) if self.find_stand_ins(mind) => false,
            Hitch::Claimed(thing) if self.now < deadline => {
                self.schedule.watch(Topic::Claim(thing), mind.agent, false);
                mind.activity = Some(Activity::Waiting { deadline });
                true
            }
            Hitch::Claimed(_) => {
                mind.course_mut().into_iter().for_each(|course| course.setbacks = MOST_SETBACKS);
                self.set_back(mind, Some((&step, None)));
                false
            }
            Hitch::Impossible(reason) => {
                self.set_back(mind, Some((&step, reason)));
                false
            }
        }
    }

    pub(super) fn next_step(&self, mind: &Mind) -> Option<Step> {
        mind.course().and_then(|course| course.plan.steps.get(course.next)).cloned()
    }

    /// What the agent now believes to be wrong with the rest of its plan.
    pub(super) fn recheck(&self, mind: &mut Mind) -> Option<Flaw> {
        let (goal, course) = (&self.model[mind.current.as_ref()?.goal], mind.course()?);
        let (outlook, steps) = (self.outlook(mind), &course.plan.steps[course.next..]);
        let flaw = self
            .with_situation(mind, &outlook, |situation| {
                planner::check(situation, aim(goal, &course.given), steps)
            })
            .err();
        let glimpses = outlook.into_glimpses();
        self.learn(mind, &glimpses, false);
        flaw
    }

    fn mend(&mut self, mind: &mut Mind, flaw: Flaw) {
        let Some(course) = mind.course() else { return };
        let step_at = |offset: usize| course.plan.steps[course.next + offset].clone();
        let spoiled = match flaw {
            Flaw::Need { step, need } => {
                let step = step_at(step);
                let reason = Reason::new(
                    self.outlook(mind).evaluator(),
                    &step.work.needs(&self.model)[need],
                    step.bindings(),
                );
                Some((step, Some(Box::new(reason))))
            }
            Flaw::Step(step) | Flaw::Effect(step, _) => Some((step_at(step), None)),
            Flaw::Want(_) => None,
        };
        match spoiled {
            Some((step, reason)) => self.set_back(mind, Some((&step, reason))),
            None => self.set_back(mind, None),
        }
    }

    /// Records that a step has fallen through, and plans afresh or shelves the goal.
    pub(super) fn set_back(
        &mut self,
        mind: &mut Mind,
        spoiled: Option<(&Step, Option<Box<Reason>>)>,
    ) {
        mind.activity = None;
        let Some(mut own) = mind.current.take() else { return };
        let Some(mut course) = own.course.take() else { return };
        let told = spoiled.as_ref().and_then(|(_, reason)| Some(reason.as_ref()?.need.span));
        if let Some((step, reason)) = spoiled {
            let task = step.work.task();
            let args = &step.args[..self.model.signature(task).parameters.len()];
            own.cause = Some(self.record(What::Setback(task, reason), args, own.cause));
        }
        let venue = course.given.get(own.args.len()).and_then(|venue| venue.entity());
        course.setbacks = course.setbacks.saturating_add(1);
        if course.setbacks > MOST_SETBACKS {
            own.back_off(self.now);
            own.shunned.extend(venue.map(|venue| (venue, own.not_before + PATIENCE)));
        } else {
            match self.make_plan(mind, own.goal, &course.given, Some(&course)) {
                Ok(plan) => {
                    (course.plan, course.next, course.outcomes) = (plan, 0, Vec::new());
                    course.is_fresh = true;
                    own.course = Some(course);
                    mind.current = Some(own);
                    return;
                }
                Err(impasse) => self.get_stuck(mind.agent, &mut own, venue, impasse, told),
            }
        }
        own.course = Some(course).filter(|course| course.has_progress);
        mind.queue.push(own);
    }

    /// Checks a step against the truth. If it fails there, the agent learns what it had wrong.
    fn verify(
        &self,
        mind: &mut Mind,
        step: &Step,
        is_ending: bool,
    ) -> Result<(), Option<Box<Reason>>> {
        let (needs, bindings) = (step.work.needs(&self.model), &mut step.bindings());
        let truth = self.world.evaluator(self.now);
        // An action that began in time may end after hours.
        let unmet = needs.iter().find(|need| {
            !((is_ending && need.condition.timed) || truth.holds(&need.condition, bindings))
        });
        let is_action = matches!(step.work, Work::Action(_));
        let gone = step
            .args
            .iter()
            .filter_map(|arg| arg.entity())
            .find(|&thing| is_action && !self.world.exists(thing));
        if unmet.is_none() && gone.is_none() {
            return Ok(());
        }
        let outlook = self.outlook(mind).of_the_truth(None);
        gone.map(|thing| outlook.exists(thing));
        unmet.map(|need| outlook.evaluator().holds(&need.condition, bindings));
        let glimpses = outlook.into_glimpses();
        self.learn(mind, &glimpses, true);
        Err(unmet.map(|need| Box::new(Reason::new(truth, need, step.bindings()))))
    }

    pub(super) fn causes_of(&self, mind: &Mind, step: &Step) -> SmallVec<[u64; 2]> {
        let outcome = |index: u32| *mind.course()?.outcomes.get(index as usize)?;
        let mut causes: SmallVec<[u64; 2]> =
            mind.current.iter().filter_map(|own| own.cause).collect();
        causes.extend(
            step.links.iter().map(|link| link.giver).chain(step.within).filter_map(outcome),
        );
        causes.sort_unstable();
        causes.dedup();
        causes
    }

    fn start(&mut self, mind: &mut Mind, step: &Step) -> Result<(), Hitch> {
        self.verify(mind, step, false).map_err(Hitch::Impossible)?;
        let (model, causes) = (self.model.clone(), self.causes_of(mind, step));
        let id = match step.work {
            Work::Action(id) if id == model.core.go => {
                return self.set_out(mind, step).ok_or(Hitch::Impossible(None));
            }
            Work::Action(id) => id,
            Work::Method(event, _) => {
                let begun = self.record(
                    What::Event(event),
                    &step.args[..model[event].signature.parameters.len()],
                    causes,
                );
                self.advance(mind, begun);
                mind.course_mut().into_iter().for_each(|course| course.is_fresh = true);
                return Ok(());
            }
        };
        let (action, truth, bindings) =
            (&model[id], self.world.evaluator(self.now), &mut step.bindings());
        let updates = match truth.resolve(&action.effects, bindings) {
            Ok(updates) => updates,
            Err(fault) => {
                self.report(fault);
                return Err(Hitch::Impossible(None));
            }
        };
        let occupied = action
            .occupies
            .iter()
            .filter_map(|thing| Some((truth.entity(thing, bindings)?, Claim::Whole)));
        let claimed: Claimed = occupied.chain(updates.iter().filter_map(Claim::of)).collect();
        let mut contested = self.claims.conflict(&claimed);
        if let Some(&(fund, _)) =
            claimed.iter().find(|entry| contested.is_none() && self.claims.is_claimed(entry.0))
        {
            let after_others = self.outlook(mind).of_the_truth(Some(&self.claims));
            contested = action
                .needs
                .iter()
                .any(|need| !after_others.evaluator().holds(&need.condition, bindings))
                .then_some(fund);
        }
        contested.map_or(Ok(()), |thing| Err(Hitch::Claimed(thing)))?;

        let takes = action.takes.as_ref().map(|takes| {
            truth.draw(takes, bindings, Some(&mut self.dice(mind, &action.signature.name)))
        });
        let takes = takes.and_then(Value::number).map_or(0, |takes| takes.thousandths().max(0));
        self.claims.take(mind.agent, &claimed);
        self.counts.actions += 1;
        let started = self.record(What::Action(id), &step.args, causes);
        mind.activity = Some(Activity::Acting { ends: self.now + takes, claimed, started });
        if takes == 0 {
            self.attend_to_activity(mind);
        }
        Ok(())
    }

    pub(super) fn attend_to_activity(&mut self, mind: &mut Mind) {
        let is_walking = matches!(mind.activity, Some(Activity::Walking { .. }));
        if !mind.activity.as_ref().is_some_and(|activity| {
            activity.due() <= self.now || (is_walking && mind.thinks <= self.now)
        }) {
            return;
        }
        match (&mind.activity, self.next_step(mind)) {
            (Some(Activity::Walking { .. }), Some(step)) => self.walk_on(mind, &step),
            (&Some(Activity::Acting { ends, started, .. }), Some(step)) if ends <= self.now => {
                self.finish(mind, &step, started)
            }
            _ => {}
        }
    }

    fn finish(&mut self, mind: &mut Mind, step: &Step, started: u64) {
        let Work::Action(id) = step.work else { return };
        let model = self.model.clone();
        self.release(mind);
        let resolved = self.verify(mind, step, true).and_then(|()| {
            let resolved =
                self.world.evaluator(self.now).resolve(&model[id].effects, &mut step.bindings());
            resolved.map_err(|fault| self.report(fault)).map_err(|()| None)
        });
        let updates = match resolved {
            Ok(updates) => updates,
            Err(reason) => {
                self.spread_news();
                mind.current.iter_mut().for_each(|own| own.cause = Some(started));
                return self.set_back(mind, Some((step, reason)));
            }
        };
        let witnesses = self.witnesses(id, mind.agent);
        let created = self.apply(&updates, self.dice(mind, "create"));
        let done = self.record(What::Done(id), &step.args, [started]);
        self.tell(&witnesses);
        self.advance(mind, done);
        if let Some(course) = mind.course_mut() {
            for (offset, real) in created.iter().enumerate() {
                let imagined = EntityId::new(
                    real.kind(),
                    step.first_imagined + offset as u32,
                    EntityId::IMAGINED,
                );
                course.plan.substitute(course.next, imagined.into(), (*real).into());
            }
        }
        self.remember_doing(mind, &updates, &created);
        mind.retry_stuck_goals(self.now);
    }

    /// An agent knows what it has done, even out of its sight.
    fn remember_doing(&self, mind: &mut Mind, updates: &[Update], created: &[EntityId]) {
        let holder = self.model.core.holder;
        let changed = updates.iter().filter_map(|update| match *update {
            Update::Set { entity, attribute, .. } => {
                Some(Fact::Attribute(entity, attribute)).filter(|_| entity != mind.agent)
            }
            Update::Add { entity, attribute, .. }
                if entity != mind.agent
                    && self.model[entity.kind()].secrets.contains(&attribute) =>
            {
                None
            }
            Update::Add { entity, attribute, .. } => {
                Some(Fact::Attribute(entity, attribute)).filter(|_| entity != mind.agent)
            }
            Update::Relate { relation, ref args, .. } => {
                Some(Fact::Related(relation, args.clone()))
                    .filter(|_| !args.contains(&mind.agent.into()))
            }
            Update::Remove(entity) => Some(Fact::Attribute(entity, holder)),
            Update::Afford { .. } | Update::Create { .. } => None,
        });
        let made = created.iter().take(4).map(|&entity| Fact::Attribute(entity, holder));
        let glimpses: Vec<Glimpse> = changed.chain(made).map(Glimpse::Fact).collect();
        self.learn(mind, &glimpses, true);
    }

    /// Moves on from a step that has ended with the happening `outcome`.
    pub(super) fn advance(&self, mind: &mut Mind, outcome: u64) {
        mind.activity = None;
        if let Some(course) = mind.course_mut() {
            let step = &course.plan.steps[course.next];
            course.has_progress |=
                step.required && matches!(step.work, Work::Action(id) if id != self.model.core.go);
            course.outcomes.push(Some(outcome));
            course.next += 1;
        }
    }

    /// Ends the activity and frees its claims.
    pub(super) fn release(&mut self, mind: &mut Mind) {
        let Some(Activity::Acting { claimed, .. }) = mind.activity.take() else { return };
        for (thing, _) in claimed {
            self.claims.release(mind.agent, thing);
            self.world.journal.iter_mut().for_each(|journal| journal.push(Topic::Claim(thing)));
        }
    }

    /// Breaks off the activity, which then has no effect at all.
    pub(super) fn interrupt(&mut self, mind: &mut Mind, cause: u64) {
        if let Some(Activity::Acting { started, .. } | Activity::Walking { started, .. }) =
            mind.activity
            && let Some(Step { work: Work::Action(id), args, .. }) = self.next_step(mind)
        {
            self.record(What::Interrupted(id), &args, [started, cause]);
            self.stop_walking(mind.agent);
        }
        self.release(mind);
        self.spread_news();
    }
}
