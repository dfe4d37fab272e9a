//! Goals arise, lapse, and are met.

use smallvec::SmallVec;

use crate::base::Time;
use crate::logic::{Bindings, Evaluator, GO_ON, STOP, Unbound};
use crate::model::*;
use crate::sim::digest::Arising;
use crate::sim::mind::{EntryId, Intention, Purpose};
use crate::sim::tracing::Thought;
use crate::sim::{RecordKind, Town};

/// How many of one goal, for different things, an agent takes on at a time.
const MOST_OF_ONE_GOAL: usize = 4;

pub fn is_met(goal: &Goal, beliefs: Evaluator, bindings: &mut Bindings) -> bool {
    goal.steps.is_empty()
        && goal.seeks.is_none()
        && goal.wants.iter().all(|want| beliefs.holds(&want.condition, bindings))
}

fn has_lapsed(own: &Intention, beliefs: Evaluator) -> bool {
    let Some(goal) = own.goal().filter(|_| own.turn.is_none()).map(|goal| &beliefs.model[goal])
    else {
        return false;
    };
    let bindings = &mut Bindings::from_slice(&own.args);
    let patience =
        goal.lapses_after.as_ref().and_then(|patience| beliefs.number(patience, bindings));
    let is_moot = goal.when.as_ref().is_some_and(|when| !beliefs.holds(when, bindings))
        || is_met(goal, beliefs, bindings);
    let is_owed = || own.course.as_ref().is_some_and(|course| course.is_committed(beliefs.model));
    (is_moot && !own.asked && !is_owed())
        || patience.is_some_and(|patience| beliefs.now - own.since > patience.thousandths())
}

impl Town {
    /// Drops the goals that have lapsed and adds those that have arisen. Gives the time at which
    /// to look again, and the goals whose `when` does not hold.
    pub(super) fn review_goals(
        &mut self,
        agent: EntityId,
    ) -> Option<(Time, SmallVec<[GoalId; 16]>)> {
        let now = self.now;
        if self.is_played(agent) {
            return Some((Time::NEVER, SmallVec::new()));
        }
        self.mind_mut(agent)?.resting.retain(|entry| entry.1 > now);
        let (model, mind) = (&*self.model, self.mind(agent)?);
        let outlook = self.outlook(mind);
        let beliefs = outlook.evaluator();
        let lapsed = mind.jobs(|own| has_lapsed(own, beliefs));

        let openings = &self.digest.openings;
        let mut lulls = openings.renew(&mind.lulls, &self.world, agent);
        let bindings = &mut Bindings::from_slice(&[agent.into()]);
        let (mut next, mut dormant) = (Time::NEVER, SmallVec::new());
        let mut arisen: SmallVec<[(GoalId, Values, Option<u64>); 2]> = SmallVec::new();
        for &Arising { goal: id, is_single, is_reserved } in
            &self.digest.arising[agent.kind().index()]
        {
            let mut held = mind.queue.iter().filter(|own| own.goal() == Some(id)).count();
            if (held > 0 && is_single) || (is_reserved && !beliefs.may_have(agent, id)) {
                continue;
            }
            if let Some(&(_, until)) = mind.resting.iter().find(|entry| entry.0 == id) {
                next = next.min(until);
                continue;
            }
            if now < openings.end(&lulls, id) {
                dormant.push(id);
                continue;
            }
            let (goal, trigger) = (&model[id], self.digest.triggers[id.index()].as_ref()?);
            let (when, parameters) = (goal.when.as_ref()?, &goal.signature.parameters);
            outlook.take_grounds();
            if !beliefs.holds(trigger, bindings) {
                openings.begin(&mut lulls, id, beliefs, bindings);
                dormant.push(id);
                continue;
            }
            let open: SmallVec<[Unbound; 2]> =
                parameters.iter().enumerate().skip(1).map(|(slot, p)| (slot, p.kind)).collect();
            if !open.is_empty() {
                next = next.min(beliefs.next_change(trigger, bindings));
            }
            let parts: SmallVec<[&Expr; 4]> = when.conjuncts().iter().collect();
            let _ =
                beliefs.each_match(&parts, &open, bindings, &mut { usize::MAX }, &mut |bindings| {
                    let args = Values::from_slice(&bindings[..parameters.len()]);
                    if is_met(goal, beliefs, bindings) {
                        next = goal.wants.iter().fold(next, |next, want| {
                            next.min(beliefs.next_change(&want.condition, bindings))
                        });
                    } else if held < MOST_OF_ONE_GOAL && !mind.intends(id, &args) {
                        arisen.push((id, args, outlook.take_grounds()));
                        held += 1;
                    }
                    if held < MOST_OF_ONE_GOAL { GO_ON } else { STOP }
                });
        }

        let glimpses = outlook.into_glimpses();
        self.mind_mut(agent)?.lulls = lulls;
        self.learn(agent, &glimpses);
        self.watch(agent, &glimpses, false);
        // One that lapses for having waited may be due again, with a fresh start.
        next = if lapsed.is_empty() { next } else { next.min(now + super::SECOND_THOUGHTS) };
        for job in lapsed {
            self.note(job, |_| Some(Thought::Lapsed));
            self.give_up(job, None);
        }
        for (goal, args, cause) in arisen {
            let own = self.mind_mut(agent)?.add(Purpose::Goal(goal), args, now);
            own.cause = cause;
            let job = own.job;
            self.note_arising(job);
        }
        self.note_dormant_goals(agent);
        Some((next, dormant))
    }

    /// Takes an entry out of its queue, and breaks off whatever it was doing or asking for.
    pub(in crate::sim) fn give_up(&mut self, job: EntryId, cause: Option<u64>) -> Option<()> {
        self.cut_short(job, cause);
        self.withdraw(job);
        let own = self.remove_entry(job)?;
        let course = own.course.as_ref().filter(|course| !course.is_sketch)?;
        self.record(
            RecordKind::Dropped(own.goal()?),
            &course.given,
            own.cause.into_iter().chain(cause),
        );
        Some(())
    }

    pub(in crate::sim) fn remove_entry(&mut self, job: EntryId) -> Option<Intention> {
        let mind = self.mind_mut(job.agent)?;
        let own = mind.queue.remove(mind.queue.iter().position(|own| own.job == job)?);
        mind.shrink();
        Some(own)
    }

    /// Ends each goal whose plan is done and has met its wants.
    pub(super) fn conclude(&mut self, agent: EntityId) -> Option<()> {
        let is_done = |own: &Intention| {
            own.turn.is_some()
                && own.duty().is_none()
                && own.course.is_some()
                && own.next_step().is_none()
        };
        self.mind(agent)?.jobs(is_done).into_iter().for_each(|job| _ = self.achieve(job));
        Some(())
    }

    fn achieve(&mut self, job: EntryId) -> Option<()> {
        let (own, course, now) = (self.entry(job)?, self.course(job)?, self.now);
        let Some(id) = own.goal() else { return self.remove_entry(job).map(drop) };
        let (goal, outlook) = (&self.model[id], self.outlook(self.mind(job.agent)?));
        let (beliefs, bindings) = (outlook.evaluator(), &mut Bindings::from_slice(&course.given));
        goal.wants.iter().all(|want| beliefs.holds(&want.condition, bindings)).then_some(())?;
        let pause = goal.again_after.as_ref().and_then(|pause| beliefs.number(pause, bindings));
        drop(outlook);
        let own = self.remove_entry(job)?;
        let course = own.course?;
        self.record(
            RecordKind::Achieved(id),
            &course.given,
            own.cause.into_iter().chain(course.outcomes.last().copied()),
        );
        self.mind_mut(job.agent)?
            .resting
            .extend(pause.map(|pause| (id, now + pause.thousandths())));
        Some(())
    }
}
