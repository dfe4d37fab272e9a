//! What an entry is worth, and at which venue.

use smallvec::SmallVec;

use crate::base::{MINUTE, Millis, Number, Time};
use crate::logic::{Bindings, GO_ON, STOP, Source};
use crate::model::*;
use crate::sim::mind::{EntryId, Outlook};
use crate::sim::tracing::Thought;
use crate::sim::{Intent, Prospect, Town, Viewpoint};

pub const DEFAULT_PRIORITY: Number = Number::whole(50);
/// A goal that a policy finds worthless, or drops, is weighed again after this long.
pub const SECOND_THOUGHTS: Millis = 30 * MINUTE;
/// A venue that others have claimed is looked at again after this long.
const CLAIM_CHECK: Millis = 5 * MINUTE;
/// How many venues are weighed for one goal, and how many are looked at to find them.
const SHORTLIST: usize = 4;
const VENUES_TO_LOOK_AT: usize = 256;

/// An entry's best venue and what it is worth there.
#[derive(Clone, Copy)]
pub struct Weighed {
    pub venue: Option<EntityId>,
    pub value: Number,
    /// What the KB says, with the weight that the agent's groups give it, before any script.
    pub priority: Number,
    pub weight: Number,
}

type Venues = SmallVec<[Option<EntityId>; SHORTLIST]>;

impl Town {
    /// The error is the time at which some venue opens, if the goal seeks one and none is open.
    pub(super) fn weigh(&mut self, job: EntryId) -> Result<Weighed, Time> {
        let (venues, opens) = self.venues_for(job).ok_or(Time::NEVER)?;
        self.value_of(job, &venues).ok_or(opens)
    }

    fn venues_for(&self, job: EntryId) -> Option<(Venues, Time)> {
        let (agent, intention) = (job.agent, self.entry(job)?);
        let sought = intention
            .goal()
            .and_then(|goal| self.model[goal].seeks.zip(self.model[goal].given().last()));
        let Some((affordance, wanted)) = sought else {
            return Some((Venues::from_slice(&[None]), Time::NEVER));
        };
        let is_settled = |course: &&crate::sim::mind::Course| {
            intention.turn.is_some() || course.asking.is_some() || course.has_progress(&self.model)
        };
        if let Some(course) = intention.course.as_deref().filter(is_settled) {
            return Some((Venues::from_slice(&[course.given.last()?.entity()]), Time::NEVER));
        }
        let (id, goal) = intention.goal().map(|id| (id, &self.model[id]))?;
        let is_taken = |venue: EntityId| {
            let takers = self
                .takers
                .get(&(id, venue.into()))
                .into_iter()
                .flatten()
                .filter(|&&own| own != job && self.is_at_work(own, venue.into()));
            goal.claimed_by.is_some_and(|most| takers.count() >= most)
        };
        let signs = self.world.evaluator(self.now).seen_by(agent);
        let mut shortlist: SmallVec<[(i64, EntityId); SHORTLIST]> = SmallVec::new();
        let (mut opens, mut looks) = (Time::NEVER, 0);
        let _ = signs.each_candidate(
            Source::Venues(affordance),
            0,
            wanted.kind,
            &mut Bindings::new(),
            &mut |venue, _| {
                if let Some(&(_, until)) =
                    intention.shunned.iter().find(|entry| entry.0 == venue && entry.1 > self.now)
                {
                    opens = opens.min(until);
                } else if goal.claimed_by.is_some() && is_taken(venue) {
                    opens = opens.min(self.now + CLAIM_CHECK);
                } else if signs.affords(venue, affordance) {
                    let metres = signs.distance(agent, venue).unwrap_or_default();
                    shortlist.push((metres.thousandths() * self.taste(agent, venue), venue));
                } else {
                    opens = opens.min(signs.facts.hours(venue, affordance).next_change(self.now));
                }
                looks += 1;
                if shortlist.len() < goal.considers.unwrap_or(SHORTLIST)
                    && looks < VENUES_TO_LOOK_AT
                {
                    GO_ON
                } else {
                    STOP
                }
            },
        );
        shortlist.sort_unstable();
        Some((shortlist.iter().map(|entry| Some(entry.1)).collect(), opens))
    }

    /// Whether an entry is under way for a venue, or only paused.
    pub(super) fn is_at_work(&self, job: EntryId, venue: Value) -> bool {
        let entry = self.entry(job).filter(|own| own.turn.or(own.paused).is_some());
        entry
            .and_then(|own| own.course.as_ref())
            .is_some_and(|course| course.given.last() == Some(&venue))
    }

    /// Asks the policy whether to act now on the goal that has come out on top. If not, the goal
    /// is put off, and the policy may have something else in mind.
    pub(super) fn is_decided_on(&mut self, job: EntryId, weighed: Weighed) -> Option<bool> {
        let mind = self.minds.get(job.agent).filter(|_| self.policy.decides())?;
        let is_traced = self.is_traced(job.agent);
        let own = mind
            .queue
            .iter()
            .find(|own| own.job == job)
            .filter(|own| own.course.as_ref().is_none_or(|own| own.is_sketch))?;
        let outlook = Outlook::new(&self.scenario, &self.world, &mind.memory, mind.agent, self.now);
        let (goal, viewpoint) = (own.goal()?, Viewpoint::new(&self.scenario, &outlook, mind));
        let (priority, weight) = (weighed.value, viewpoint.beliefs.weight(job.agent, goal));
        self.policy_scratch.keep_remarks(is_traced);
        let (delay, intents) = self.policy.decide(
            &viewpoint,
            &Prospect {
                goal,
                args: &own.args,
                venue: weighed.venue,
                priority,
                weight,
                is_asked: own.asked,
            },
            &mut self.policy_scratch,
        );
        self.policy.commit(self.policy_scratch.take_report());
        let (cause, until) = (own.cause, self.now + delay);
        drop(outlook);
        if is_traced {
            let goal =
                |own: &Intent| if let Intent::Pursue(goal, _) = own { Some(*goal) } else { None };
            let (instead, remarks) =
                (intents.iter().filter_map(goal).collect(), self.policy_scratch.take_remarks());
            self.policy_scratch.keep_remarks(false);
            self.note(job, |_| Some(Thought::Decided { delay, instead, remarks }));
        }
        self.entry_mut(job)?.not_before = until;
        intents.into_iter().for_each(|intent| _ = self.act_on(job.agent, intent, cause, None));
        Some(delay == 0 && self.entry(job).is_some())
    }

    /// The first of the venues at which an entry is worth the most.
    fn value_of(&mut self, job: EntryId, venues: &[Option<EntityId>]) -> Option<Weighed> {
        let mind = self.minds.get(job.agent)?;
        let intention = mind.queue.iter().find(|own| own.job == job)?;
        let Some(goal) = intention.goal() else {
            return intention.duty()?.value.map(|value| Weighed {
                venue: None,
                value,
                priority: value,
                weight: Number::ONE,
            });
        };
        let outlook = Outlook::new(&self.scenario, &self.world, &mind.memory, mind.agent, self.now);
        let viewpoint = Viewpoint::new(&self.scenario, &outlook, mind);
        let (mut best, weight): (Option<Weighed>, _) =
            (None, viewpoint.beliefs.weight(job.agent, goal));
        let (is_traced, mut scores) = (self.is_traced(job.agent), Vec::new());
        for &venue in venues {
            self.policy_scratch.keep_remarks(is_traced);
            let bindings =
                &mut intention.args.iter().copied().chain(venue.map(Value::from)).collect();
            let priority = self.model[goal].priority.as_ref().map_or(DEFAULT_PRIORITY, |given| {
                viewpoint.beliefs.number(given, bindings).unwrap_or_default()
            });
            let weighted = priority.times(weight).unwrap_or(Number::MAX);
            let value = self.policy.goal_value(
                &viewpoint,
                &Prospect {
                    goal,
                    args: &intention.args,
                    venue,
                    priority: weighted,
                    weight,
                    is_asked: intention.asked,
                },
                &mut self.policy_scratch,
            );
            self.policy.commit(self.policy_scratch.take_report());
            if is_traced {
                let remarks = self.policy_scratch.take_remarks();
                self.policy_scratch.keep_remarks(false);
                scores.push(Self::score(
                    viewpoint.beliefs,
                    job.agent,
                    goal,
                    venue,
                    [priority, value],
                    remarks,
                ));
            }
            if best.is_none_or(|best| value > best.value) {
                best = Some(Weighed {
                    venue,
                    value: if weight == Number::ZERO { weight } else { value },
                    priority: weighted,
                    weight,
                });
            }
        }
        drop(outlook);
        self.note(job, |_| best.map(|_| Thought::Weighed(scores)));
        best
    }

    /// How far off a venue seems to an agent, in percent. If everyone ranked venues alike, they
    /// would all find the same shelf empty.
    pub(super) fn taste(&self, agent: EntityId, venue: EntityId) -> i64 {
        200 - self.scenario.roster.taste(&self.model, self.scenario.seed, agent, venue).0 / 10_000
    }
}
