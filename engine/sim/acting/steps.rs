//! Starts a plan's steps. An action is checked against the truth, and claims its parts and what
//! it will change.

use smallvec::SmallVec;

use super::{Claim, Claimed};
use crate::base::{MINUTE, Millis, Time};
use crate::logic::{Bindings, Facts};
use crate::model::*;
use crate::planner::{Step, Work};
use crate::sim::mind::{Activity, Intention, Job, Purpose, Response, State};
use crate::sim::schedule::Topic;
use crate::sim::thinking::moves;
use crate::sim::tracing::Thought;
use crate::sim::{Reason, Town, What, Why};

/// How long an agent waits for a thing or a person, unless the action says otherwise.
const PATIENCE: Millis = 30 * MINUTE;

/// Why an action cannot start.
pub enum Hitch {
    Claimed(EntityId),
    Impossible(Why),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Others have yet to see to their share of the needs.
    Asking,
    Start,
    End,
}

impl Town {
    /// Moves an entry on to its next step. False if the agent must think again at once.
    pub(in crate::sim) fn proceed(&mut self, job: Job) -> Option<bool> {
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
        let is_shared = own.deeds().next().is_some_and(|(id, args)| {
            self.model[id].roles.len() > 1 || args[0] != job.agent.into()
        });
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

    fn begin_event(&mut self, job: Job, event: EventId, step: &Step) -> Option<()> {
        if let Err(why) = self.verify(job.agent, step.work, &step.args, Stage::Asking) {
            return self.fail_step(job, why, None);
        }
        let args = &step.args[..self.model[event].signature.parameters.len()];
        let begun =
            self.record_by(Some(job.agent), None, What::Event(event), args, self.causes_of(job));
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

    fn attempt(&mut self, job: Job, step: &Step, parts: Parts) -> Option<bool> {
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
                return Some(self.entry(job)?.running().is_some());
            }
            Err(Hitch::Impossible(why)) => return self.fail_step(job, why, None).and(None),
            Err(Hitch::Claimed(thing)) => thing,
        };
        let is_lower = |&owner: &Job| {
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
            return self.entry(lower)?.running().map(|_| true);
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

    pub(super) fn wait(&mut self, job: Job, activity: Box<Activity>) -> Option<()> {
        self.entry_mut(job)?.activity = Some(activity);
        self.make_way(job, &self.rivals(job, Parts::NONE, false));
        Some(())
    }

    pub(super) fn make_way(&mut self, job: Job, rivals: &[Job]) {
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

    /// Checks some work against the truth. If it fails there, the agent learns what it had wrong.
    pub(super) fn verify(
        &mut self,
        agent: EntityId,
        work: Work,
        args: &[Value],
        stage: Stage,
    ) -> Result<(), Why> {
        let (model, bindings) = (&*self.model, &mut Bindings::from_slice(args));
        let mind = self.mind(agent).ok_or(Why::Unknown)?;
        let is_excused = |need: &Need| match stage {
            Stage::Asking => self.with_situation(mind, &self.outlook(mind), |own| {
                own.leaves_to_others(work, &need.condition, args)
            }),
            Stage::Start => false,
            Stage::End => work.needs_only_at_start(model, need),
        };
        let unmet = self.with_truth(|truth| {
            work.needs(model).iter().find(|need| !truth.meets(need, bindings) && !is_excused(need))
        });
        let is_gone =
            |&thing: &EntityId| matches!(work, Work::Action(_)) && !self.world.exists(thing);
        let gone = args.iter().filter_map(|arg| arg.entity()).find(is_gone);
        let why = match (unmet, gone) {
            (Some(need), _) => Why::Unmet(Box::new(Reason::new(
                self.world.evaluator(self.now),
                need,
                bindings.clone(),
            ))),
            (None, Some(thing)) => Why::Gone(thing),
            (None, None) => return Ok(()),
        };
        let outlook = self.outlook(mind).of_the_truth(None);
        gone.map(|thing| outlook.exists(thing));
        unmet
            .filter(|need| !need.is_belief)
            .map(|need| outlook.evaluator().holds(&need.condition, bindings));
        let glimpses = outlook.into_glimpses();
        self.find_out(agent, &glimpses, None);
        Err(why)
    }

    /// What an action would claim, if it can start.
    pub(super) fn prepare(
        &mut self,
        agent: EntityId,
        id: ActionId,
        args: &[Value],
    ) -> Result<Claimed, Hitch> {
        if id == self.model.core.go {
            return Ok(Claimed::new());
        }
        self.verify(agent, Work::Action(id), args, Stage::Start).map_err(Hitch::Impossible)?;
        let (model, bindings) = (self.model.clone(), &mut Bindings::from_slice(args));
        let action = &model[id];
        let updates = self.resolve(id, args).ok_or(Hitch::Impossible(Why::Unknown))?;
        let truth = self.world.evaluator(self.now);
        let occupied = action
            .occupies
            .iter()
            .filter_map(|thing| Some((truth.entity(thing, bindings)?, Claim::Whole)));
        let mut claimed: Claimed = occupied.chain(updates.iter().filter_map(Claim::of)).collect();
        let quarry = match &action.travel {
            Some(Travel::After(quarry, _)) => truth.entity(quarry, bindings),
            _ => None,
        };
        // Nobody has a claim on what they have yet to catch.
        claimed.retain(|claim| Some(claim.0) != quarry);
        let mut contested = self.claims.conflict(&claimed);
        if let Some(&(fund, _)) =
            claimed.iter().find(|entry| contested.is_none() && self.claims.is_claimed(entry.0))
            && let Some(mind) = self.mind(agent)
        {
            let after_others = self.outlook(mind).of_the_truth(Some(&self.claims));
            let falls_short = |need: &Need| {
                !after_others.evaluator().holds(&need.condition, bindings)
                    && truth.holds(&need.condition, bindings)
            };
            contested = action.needs.iter().any(falls_short).then_some(fund);
        }
        contested.map_or(Ok(()), |thing| Err(Hitch::Claimed(thing)))?;
        for thing in args[1..].iter().filter_map(|arg| arg.entity()) {
            if !model.is_fixed(thing.kind())
                && Some(thing) != quarry
                && claimed.iter().all(|claim| claim.0 != thing)
            {
                claimed.push((thing, Claim::Involved));
            }
        }
        Ok(claimed)
    }

    /// The happenings that an entry's next step follows from.
    pub(super) fn causes_of(&self, job: Job) -> SmallVec<[u64; 2]> {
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
        cast: &[(Job, Parts)],
        owner: Job,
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
        let what = if unfinished.is_some() { What::Continued(id) } else { What::Action(id) };
        let started = self.record(what, args, causes);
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

    /// Lays an action over whatever the agent is doing, if the parts for it are free. It takes
    /// nothing from any other entry, and does not wait.
    pub(in crate::sim) fn act_by_reflex(
        &mut self,
        id: ActionId,
        args: Values,
        cause: Option<u64>,
        root: Option<u64>,
    ) -> Option<()> {
        let (agent, now) = (args[0].entity()?, self.now);
        let lowest = crate::sim::mind::Turn {
            value: crate::base::Number::MIN,
            seniority: std::cmp::Reverse(u32::MAX),
        };
        let parts = self.room(self.mind(agent)?, lowest, None).without_reservations().admits(
            &self.world,
            agent,
            id,
            &args,
        )?;
        self.model.may_perform(agent.kind(), Task::Action(id)).then_some(())?;
        let dodged = self.model[id]
            .dodges
            .as_ref()
            .map(|own| self.world.evaluator(now).entity(own, &mut Bindings::from_slice(&args)));
        dodged
            .is_none_or(|thing| self.in_the_air().any(|own| Some(own.0) == thing))
            .then_some(())?;
        let claimed = self.prepare(agent, id, &args).ok()?;
        let mind = self.mind_mut(agent)?;
        root.is_none_or(|root| mind.responds(root, Response::Action(id))).then_some(())?;
        let own = mind.add(Purpose::Reflex(id), args.clone(), now);
        (own.cause, own.root, own.not_before) = (cause, root, Time::NEVER);
        let job = own.job;
        self.begin(&[(job, parts)], job, id, &args, claimed, None)
    }
}
