//! A step that needs others is a request in their queues. They may refuse it, it waits its turn
//! like any entry, and it has a deadline. Nobody holds a part or a claim while waiting.

use smallvec::SmallVec;

use super::checking::Stage;
use crate::base::{MINUTE, Millis, Number, SECOND, Time};
use crate::logic::{Bindings, Facts};
use crate::model::*;
use crate::planner::Step;
use crate::save;
use crate::sim::mind::{Activity, Duty, EntryId, Glimpse, Outlook, Purpose};
use crate::sim::schedule::Due;
use crate::sim::snapshots::{Capture, Translation};
use crate::sim::space::Role as PlaceRole;
use crate::sim::thinking::DEFAULT_PRIORITY;
use crate::sim::{Proposal, Reason, RecordKind, Town, Viewpoint, Why};

/// Because it is positive, requests that lead to requests cannot stop the clock.
const TIME_TO_ANSWER: Millis = SECOND;
/// How long an agent does not try again what someone has refused, ignored or run from.
const REBUFF: Millis = 30 * MINUTE;

#[derive(Clone)]
pub struct Request {
    pub action: ActionId,
    pub args: Values,
    pub asker: EntryId,
    /// Everyone else who has a role, and their entry once the request has reached them.
    pub parties: SmallVec<[(EntityId, Option<EntryId>); 1]>,
    patience: Millis,
    is_extended: bool,
    /// `None` while the action runs.
    pub deadline: Option<Time>,
}

impl Capture for Request {
    type Saved = save::Request;

    fn capture(&self) -> save::Request {
        save::Request {
            action: self.action.capture(),
            args: self.args.capture(),
            asker: self.asker.capture(),
            parties: self.parties.capture(),
            patience: self.patience,
            is_extended: self.is_extended,
            deadline: self.deadline.capture(),
        }
    }
}

impl Request {
    pub fn restore(saved: &save::Request, by: &Translation) -> Option<Self> {
        let (action, args) = by.action_with_args(saved.action, &saved.args)?;
        let party = |&(agent, entry): &(save::ThingId, Option<save::EntryId>)| {
            let agent = by.thing(agent)?;
            Some((agent, entry.map(|entry| EntryId { agent, serial: entry.serial })))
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

impl Town {
    /// Makes a request for a step if there is none yet, and waits on it.
    pub(super) fn ask(&mut self, job: EntryId, step: &Step) -> Option<bool> {
        if let Some(id) = self.course(job)?.asking {
            return self.stand_by(job, id);
        }
        if let Err(why) = self.verify(job.agent, step.work, &step.args, Stage::Asking) {
            return self.fail_step(job, why, None).and(None);
        }
        let (action, args) = (step.action()?, step.args.clone());
        let players = self.model[action].roles.iter().filter_map(|role| args[role.slot].entity());
        let parties = players.filter(|&own| own != job.agent).map(|own| (own, None)).collect();
        let patience = self.patience(job.agent, action, &args).max(2 * TIME_TO_ANSWER);
        self.last_request += 1;
        let id = self.last_request;
        self.requests.insert(
            id,
            Request {
                action,
                args,
                asker: job,
                parties,
                patience,
                is_extended: false,
                deadline: None,
            },
        );
        self.course_mut(job)?.asking = Some(id);
        self.start_clock(id);
        self.stand_by(job, id)
    }

    fn start_clock(&mut self, id: u64) -> Option<()> {
        let request = self.requests.get_mut(&id)?;
        self.schedule.put_on_agenda(
            *request.deadline.insert(self.now + request.patience),
            Due::Deadline(id),
        );
        Some(())
    }

    /// Has an entry wait for the others, and starts the action if they are all waiting too.
    pub(super) fn stand_by(&mut self, job: EntryId, id: u64) -> Option<bool> {
        let Request { action, args, asker, .. } = self.requests.get(&id)?;
        let is_asker = *asker == job;
        self.wait(job, Activity::waiting(*action, args.clone(), Time::NEVER, Some(id)));
        if is_asker {
            self.deliver(id);
        }
        self.start_together(id);
        Some(self.entry(job)?.activity.is_some())
    }

    /// Whether one agent can get a word to another: in sight, or under the same roof.
    pub(in crate::sim) fn is_in_touch(&self, a: EntityId, b: EntityId) -> bool {
        let (truth, ground) = (self.world.evaluator(self.now), &self.world.ground);
        let building = |own| {
            truth.outwards(own).find(|&outer| {
                ground.site(outer).is_some_and(|site| site.role == PlaceRole::Building)
            })
        };
        self.world.sees(a, b, self.now)
            || truth.is_at(a, b)
            || building(a).is_some_and(|own| building(b) == Some(own))
    }

    fn deliver(&mut self, id: u64) -> Option<()> {
        let request = self.requests.get(&id)?;
        let (action, args, asker, now) =
            (request.action, request.args.clone(), request.asker, self.now);
        for (index, (party, _)) in
            request.parties.clone().into_iter().enumerate().filter(|own| own.1.1.is_none())
        {
            if self.mind(party).is_none()
                || !(self.model[action].terms.is_remote || self.is_in_touch(asker.agent, party))
            {
                self.watch(asker.agent, &[Glimpse::Sight(party)], false);
                continue;
            }
            let asked = self.record_by(
                Some(asker.agent),
                Some(party),
                RecordKind::Asked(action),
                &args,
                self.causes_of(asker),
            );
            let duty = Duty::new(&self.model, id, action, self.share_of_needs(id, party)?);
            let root = self.entry(asker)?.root;
            let own =
                self.mind_mut(party)?.add(Purpose::Request(Box::new(duty)), args.clone(), now);
            (own.cause, own.root, own.not_before) = (Some(asked), root, now + TIME_TO_ANSWER);
            let job = own.job;
            self.requests.get_mut(&id)?.parties[index].1 = Some(job);
            self.wake_at(party, now + TIME_TO_ANSWER);
            self.pass_on_whereabouts(asker.agent, party, action, &args, asked);
        }
        Some(())
    }

    /// What a party must see to: where it is, and for a performer, all that the asker leaves to it.
    fn share_of_needs(&self, id: u64, party: EntityId) -> Option<Vec<usize>> {
        let Request { action, args, asker, .. } = self.requests.get(&id)?;
        let (mind, work) = (self.mind(asker.agent)?, crate::planner::Work::Action(*action));
        let is = |expr: &Expr, agent: EntityId| {
            expr.slot().is_some_and(|slot| args[slot] == agent.into())
        };
        let is_player = |expr: &Expr| {
            self.model[*action].roles.iter().any(|role| Some(role.slot) == expr.slot())
        };
        let is_theirs = |Need { condition, .. }: &Need| match &condition.args[..] {
            [who, target] if condition.op == Op::At && is_player(who) => {
                is(who, party) || (is(who, asker.agent) && is(target, party))
            }
            _ => {
                args[0] == party.into()
                    && self.with_situation(mind, &self.outlook(mind), |own| {
                        own.leaves_to_others(work, condition, args)
                    })
            }
        };
        let needs = &self.model[*action].needs;
        Some((0..needs.len()).filter(|&own| is_theirs(&needs[own])).collect())
    }

    /// Whether someone has just been asked, and is about to say yes or no.
    pub(in crate::sim) fn is_being_answered(&self, id: u64) -> bool {
        let mut parties = self.requests.get(&id).into_iter().flat_map(|request| &request.parties);
        parties.any(|party| {
            party.1.and_then(|job| self.entry(job)?.duty()).is_some_and(|duty| duty.value.is_none())
        })
    }

    /// Agrees to or refuses each request that has just reached an agent.
    pub(in crate::sim) fn consider_requests(&mut self, agent: EntityId) -> Option<()> {
        let jobs = self.mind(agent).filter(|own| !own.is_played)?.jobs(|own| {
            own.not_before <= self.now && own.duty().is_some_and(|duty| duty.value.is_none())
        });
        jobs.into_iter().for_each(|job| _ = self.consider(job));
        Some(())
    }

    fn consider(&mut self, job: EntryId) -> Option<()> {
        let id = self.entry(job)?.duty()?.request;
        let (Request { action, args, asker, .. }, mind) =
            (self.requests.get(&id)?, self.minds.get(job.agent)?);
        let (action, args, asker) = (*action, args.clone(), asker.agent);
        let outlook = Outlook::new(&self.scenario, &self.world, &mind.memory, job.agent, self.now);
        let (terms, viewpoint) =
            (&self.model[action].terms, Viewpoint::new(&self.scenario, &outlook, mind));
        let (beliefs, bindings) = (viewpoint.beliefs, &mut Bindings::from_slice(&args));
        let objection = terms.consent.iter().find(|need| !beliefs.holds(&need.condition, bindings));
        let reason = objection.map(|need| Box::new(Reason::new(beliefs, need, bindings.clone())));
        let priority = terms
            .priority
            .as_ref()
            .map_or(DEFAULT_PRIORITY, |given| beliefs.number(given, bindings).unwrap_or_default());
        let proposal = Proposal { action, args: &args, asker, priority };
        let value = reason
            .is_none()
            .then(|| self.policy.request_value(&viewpoint, &proposal, &mut self.policy_scratch));
        self.policy.commit(self.policy_scratch.take_report());
        drop(outlook);
        let scruple = value.and_then(|value| {
            self.objection(job.agent, action, &args, |norm| self.model[norm].offence < value)
        });
        if scruple.is_some() || value.is_none_or(|value| value <= Number::ZERO) {
            return self.refuse(job, reason.or(scruple));
        }
        self.agree(job, value, None)
    }

    pub(in crate::sim) fn agree(
        &mut self,
        job: EntryId,
        value: Option<Number>,
        choice: Option<u64>,
    ) -> Option<()> {
        let (id, cause) = self.entry(job).and_then(|own| Some((own.duty()?.request, own.cause)))?;
        let Request { action, args, asker, .. } = self.requests.get(&id)?;
        let (kind, args, asker, now) =
            (RecordKind::Agreed(*action), args.clone(), asker.agent, self.now);
        let agreed = self.record_by(
            Some(job.agent),
            Some(asker),
            kind,
            &args,
            cause.into_iter().chain(choice),
        );
        self.wake(asker);
        let own = self.entry_mut(job)?;
        (own.cause, own.not_before) = (Some(agreed), own.not_before.min(now));
        if let Purpose::Request(duty) = &mut own.purpose {
            duty.value = value;
        }
        Some(())
    }

    pub(in crate::sim) fn refuse(
        &mut self,
        job: EntryId,
        reason: Option<Box<Reason>>,
    ) -> Option<()> {
        let (id, cause) = self.entry(job).and_then(|own| Some((own.duty()?.request, own.cause)))?;
        let Request { action, args, asker, .. } = self.requests.get(&id)?;
        let (action, args, asker) = (*action, args.clone(), *asker);
        let refused = self.record_by(
            Some(job.agent),
            Some(asker.agent),
            RecordKind::Refused(action, reason),
            &args,
            cause,
        );
        self.rebuff(asker.agent, action, job.agent);
        self.fall_through(asker, Some(id), Why::Withdrawn, Some(refused))
    }

    pub(super) fn rebuff(&mut self, agent: EntityId, action: ActionId, other: EntityId) {
        let now = self.now;
        if let Some(mind) = self.mind_mut(agent) {
            mind.rebuffs.retain(|rebuff| rebuff.2 > now);
            mind.rebuffs.push((action, other, now + REBUFF));
        }
    }

    pub(in crate::sim) fn expire(&mut self, id: u64) -> Option<()> {
        let request =
            self.requests.get(&id).filter(|request| request.deadline == Some(self.now))?;
        let (action, asker) = (request.action, request.asker);
        // Nobody gives up on those who are just now on their way, unless it is for the second time.
        let is_coming = |job: EntryId| self.running(job).is_some();
        if !request.is_extended
            && request.parties.iter().any(|party| party.1.is_some_and(is_coming))
        {
            self.requests.get_mut(&id)?.is_extended = true;
            return self.start_clock(id);
        }
        let is_late = |own: &&(EntityId, Option<EntryId>)| {
            own.1.is_none_or(|job| self.readiness(job, id).is_none())
        };
        let Some(&(late, _)) = request.parties.iter().find(is_late) else {
            // It is the asker who has been busy, and it will ask again when it is free.
            return self.fall_through(asker, Some(id), Why::Withdrawn, None);
        };
        self.rebuff(asker.agent, action, late);
        self.fall_through(asker, Some(id), Why::Unanswered(late), None)
    }

    /// Ends a request, and takes it out of the queues of those who were asked. Gives those agents.
    pub(super) fn close(&mut self, id: u64) -> SmallVec<[EntityId; 1]> {
        let Some(request) = self.requests.remove(&id) else { return SmallVec::new() };
        self.course_mut(request.asker).into_iter().for_each(|course| course.asking = None);
        self.release(request.asker);
        self.wake(request.asker.agent);
        for job in request.parties.iter().filter_map(|party| party.1) {
            if self
                .entry(job)
                .and_then(|own| own.activity.as_ref())
                .is_some_and(|own| own.request == Some(id))
            {
                self.release(job);
            }
            self.give_up(job, None);
            self.wake(job.agent);
        }
        request.parties.into_iter().map(|party| party.0).collect()
    }

    /// Takes back whatever an entry is asking for.
    pub(in crate::sim) fn withdraw(&mut self, job: EntryId) -> Option<()> {
        let id = self.course(job)?.asking?;
        if self.requests.get(&id)?.deadline.is_none() {
            self.cut_short(*self.cast(id)?.first()?, None);
        }
        self.close(id);
        Some(())
    }

    /// An agent who sets off gives up its place in any line, and whatever else it was staying for.
    pub(super) fn leave_lines(&mut self, moving: EntryId) -> Option<()> {
        let is_left = |own: &crate::sim::mind::Intention| {
            let request = own.course.as_ref().and_then(|course| self.requests.get(&course.asking?));
            own.job != moving
                && own.activity.is_none()
                && request.is_some_and(|own| {
                    own.deadline.is_some() && !self.model[own.action].terms.is_remote
                })
        };
        self.mind(moving.agent)?.jobs(is_left).into_iter().for_each(|job| _ = self.withdraw(job));
        self.mind_mut(moving.agent)?.queue.iter_mut().for_each(|own| own.paused = None);
        Some(())
    }

    /// After an interruption, everyone waits again, with fresh patience. Gives the asker.
    pub(super) fn reopen(&mut self, id: u64) -> Option<EntryId> {
        for job in self.cast(id)? {
            self.release(job);
        }
        self.start_clock(id);
        Some(self.requests.get(&id)?.asker)
    }
}
