//! Which entries of a queue get their turn: the one worth most, and then any that fit around it.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::SECOND_THOUGHTS;
use super::weighing::Weighed;
use crate::base::{DAY, MINUTE, Millis, Number, Time};
use crate::model::*;
use crate::sim::mind::{EntryId, Intention, Turn};
use crate::sim::tracing::{Rival, Thought};
use crate::sim::{RecordKind, Town};

/// A waiting entry gains a point in this time, up to a limit. That decides between waiting
/// entries, and never interrupts a running one.
const AGEING: Millis = 10 * MINUTE;
const MOST_AGEING: i64 = 20;

/// With each entry, its value with its age.
type Ranked = SmallVec<[(Number, Weighed, EntryId); 4]>;

impl Town {
    /// Gives the lead to the best waiting entry that has a plan, if it outranks the leader. Gives
    /// the time at which a rising priority will next have to be weighed.
    pub(super) fn choose(&mut self, agent: EntityId) -> Option<Time> {
        let (mind, now) = (self.mind(agent)?, self.now);
        let leader = mind.leader().and_then(|own| Some((own.job, own.turn?)));
        // Once outranked, an entry with a fixed priority waits for the leader to end.
        let is_contender = |own: &Intention| {
            let priority = own.goal().and_then(|goal| self.model[goal].priority.as_ref());
            let is_fixed = priority.is_none_or(|priority| priority.free == 0 && !priority.timed);
            own.is_eligible(now)
                && !(is_fixed && leader.is_some_and(|leader| own.outranked_by == Some(leader.1)))
        };
        let ranked = self.rank(&mind.jobs(is_contender));
        let mut bar = leader.map_or(Number::MIN, |leader| leader.1.value);
        if let Some((leader, _)) = leader.filter(|_| ranked.iter().any(|entry| entry.1.value > bar))
        {
            bar = self.weigh(leader).map_or(bar, |now| now.value.max(bar));
        }
        let winner = ranked
            .iter()
            .find(|&&(aged, weighed, job)| weighed.value > bar && self.take_up(job, weighed, aged));
        let bar = winner.map_or(bar, |winner| winner.0);
        let Some((leader, turn)) = self.mind(agent)?.leader().map(|own| (own.job, own.turn)) else {
            return Some(Time::NEVER);
        };
        let mut overtaken = Time::NEVER;
        for &(_, weighed, job) in &ranked {
            if let Some(own) = self.entry_mut(job).filter(|own| own.is_eligible(now)) {
                own.outranked_by = turn;
                self.note(job, |town| {
                    let by = Rival { value: Some(bar), ..town.rival(leader)? };
                    Some(Thought::Outranked { value: weighed.value, by })
                });
                overtaken =
                    overtaken.min(self.overtakes(job, weighed, bar, leader).unwrap_or(Time::NEVER));
            }
        }
        Some(overtaken)
    }

    /// Weighs some entries, and gives those that are worth anything, best first.
    fn rank(&mut self, jobs: &[EntryId]) -> Ranked {
        let (mut ranked, now) = (Ranked::new(), self.now);
        for &job in jobs {
            let weighed = self.weigh(job);
            let Some(own) = self.entry_mut(job) else { continue };
            match weighed {
                Err(opens) => _ = self.lack_venue(job, opens),
                Ok(weighed) if weighed.value <= Number::ZERO => {
                    (own.not_before, own.since, own.is_stuck) = (now + SECOND_THOUGHTS, now, false);
                }
                Ok(weighed) => {
                    own.worth = weighed.value;
                    let age = Number::whole(((now - own.since) / AGEING).min(MOST_AGEING));
                    ranked.push((weighed.value.plus(age).unwrap_or(Number::MAX), weighed, job));
                }
            }
        }
        ranked.sort_by_key(|entry| Reverse(entry.0));
        ranked
    }

    /// When time alone will lift a waiting goal over the bar.
    fn overtakes(
        &self,
        job: EntryId,
        weighed: Weighed,
        bar: Number,
        leader: EntryId,
    ) -> Option<Time> {
        let rising = |job| self.digest.overtakes[self.entry(job)?.goal()?.index()].as_ref();
        let (condition, slot) = rising(job)?;
        let mut bindings: crate::logic::Bindings =
            self.entry(job)?.args.iter().copied().chain(weighed.venue.map(Value::from)).collect();
        bindings.resize(*slot, Value::NOTHING);
        bindings
            .push(bar.minus(weighed.value.minus(weighed.priority)?)?.over(weighed.weight)?.into());
        let time = self.outlook(self.mind(job.agent)?).evaluator().next_true(
            condition,
            &mut bindings,
            self.now + DAY,
        );
        // If the bar rises too, the two could otherwise be compared every millisecond.
        Some(if rising(leader).is_some() { time.max(self.now + MINUTE) } else { time })
    }

    fn take_up(&mut self, job: EntryId, weighed: Weighed, value: Number) -> bool {
        if self.is_decided_on(job, weighed) == Some(false) {
            return false;
        }
        self.entry_mut(job).into_iter().for_each(Intention::forget_sketch);
        let was_begun = self.course(job).is_some();
        let is_in_line = self.course(job).is_some_and(|course| course.asking.is_some());
        if !(is_in_line && self.recheck(job).is_none())
            && let Some(Err(impasse)) = self.plan_for(job, weighed.venue, None, false)
        {
            self.get_stuck(job, weighed.venue, impasse, None);
            return false;
        }
        self.engage(job, value, was_begun).is_some()
    }

    fn engage(&mut self, job: EntryId, value: Number, was_begun: bool) -> Option<()> {
        let seniority = Reverse(self.mind_mut(job.agent)?.next_serial());
        let own = self.entry_mut(job)?;
        (own.turn, own.paused) = (Some(Turn { value, seniority }), None);
        let (was_stuck, goal, cause) = (std::mem::take(&mut own.is_stuck), own.goal(), own.cause);
        let course = own.course.as_mut()?;
        course.is_sketch = false;
        if let Some(goal) = goal {
            let (kind, given) = (
                if was_begun && !was_stuck {
                    RecordKind::Resumed(goal)
                } else {
                    RecordKind::Goal(goal)
                },
                course.given.clone(),
            );
            let record = self.record(kind, &given, cause);
            self.note_taking_up(job, record);
            self.entry_mut(job)?.cause = Some(record);
            if let Some(&venue) = given.last().filter(|_| self.model[goal].claimed_by.is_some()) {
                let mut takers = self.takers.remove(&(goal, venue)).unwrap_or_default();
                takers.retain(|&own| own != job && self.is_at_work(own, venue));
                takers.push(job);
                self.takers.insert((goal, venue), takers);
            }
        }
        Some(())
    }

    /// Gives a turn to the best waiting entry whose next action fits beside those that come
    /// before it. True if there was one.
    pub(super) fn fill(&mut self, agent: EntityId) -> Option<bool> {
        let (mind, now) = (self.mind(agent)?, self.now);
        let Some(lead) = mind.leader().and_then(|own| own.turn) else { return Some(false) };
        let beneath =
            |value: Number| Turn { value: value.min(lead.value), seniority: Reverse(u32::MAX) };
        let room = self.room(mind, beneath(lead.value), None);
        let could_fit = |own: &Intention| match (own.deeds().next(), own.goal()) {
            (Some((action, args)), _) => room.admits(&self.world, agent, action, args).is_some(),
            (None, Some(goal)) => {
                room.might_admit(&self.model, agent, &self.digest.light_actions[goal.index()])
            }
            (None, None) => false,
        };
        let jobs = mind.jobs(|own| {
            own.is_eligible(now) && !own.cannot_fill && !own.is_stuck && could_fit(own)
        });
        for (_, weighed, job) in self.rank(&jobs) {
            let was_begun = self.course(job).is_some_and(|course| !course.is_sketch);
            if self.course(job).is_none() || self.recheck(job).is_some() {
                let is_planned =
                    matches!(self.plan_for(job, weighed.venue, None, true), Some(Ok(())));
                let Some(own) = self.entry_mut(job) else { continue };
                own.cannot_fill = !is_planned;
                own.course.iter_mut().for_each(|course| course.is_sketch = !was_begun);
            }
            let turn = beneath(weighed.value);
            if self.entry(job).is_some_and(|own| !own.cannot_fill)
                && self.fit(job, turn).is_some()
                && self.is_decided_on(job, weighed) != Some(false)
            {
                return self.engage(job, turn.value, was_begun).map(|()| true);
            }
        }
        Some(false)
    }
}
