//! What an entry is worth, and at which venue.

use smallvec::SmallVec;

use crate::base::{MINUTE, Millis, Number, Time};
use crate::logic::{Bindings, GO_ON, STOP, Source};
use crate::model::*;
use crate::sim::mind::{Job, Outlook};
use crate::sim::{Prospect, Town, Viewpoint};

pub const DEFAULT_PRIORITY: Number = Number::whole(50);
/// A goal that a policy finds worthless, or drops, is weighed again after this long.
pub const SECOND_THOUGHTS: Millis = 30 * MINUTE;
/// How many venues are weighed for one goal, and how many are looked at to find them.
const SHORTLIST: usize = 4;
const VENUES_TO_LOOK_AT: usize = 256;

/// An entry's best venue and what it is worth there.
#[derive(Clone, Copy)]
pub struct Weighed {
    pub venue: Option<EntityId>,
    pub value: Number,
    /// What the KB says, before any script.
    pub priority: Number,
}

type Venues = SmallVec<[Option<EntityId>; SHORTLIST]>;

impl Town {
    /// The error is the time at which some venue opens, if the goal seeks one and none is open.
    pub(super) fn weigh(&mut self, job: Job) -> Result<Weighed, Time> {
        let (venues, opens) = self.venues_for(job).ok_or(Time::NEVER)?;
        self.value_of(job, &venues).ok_or(opens)
    }

    fn venues_for(&self, job: Job) -> Option<(Venues, Time)> {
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
                } else if signs.affords(venue, affordance) {
                    let metres = signs.distance(agent, venue).unwrap_or_default();
                    shortlist.push((metres.thousandths() * self.taste(agent, venue), venue));
                } else {
                    opens = opens.min(signs.facts.hours(venue, affordance).next_change(self.now));
                }
                looks += 1;
                if shortlist.len() < SHORTLIST && looks < VENUES_TO_LOOK_AT { GO_ON } else { STOP }
            },
        );
        shortlist.sort_unstable();
        Some((shortlist.iter().map(|entry| Some(entry.1)).collect(), opens))
    }

    /// The first of the venues at which an entry is worth the most.
    fn value_of(&mut self, job: Job, venues: &[Option<EntityId>]) -> Option<Weighed> {
        let mind = self.minds.get(job.agent)?;
        let intention = mind.queue.iter().find(|own| own.job == job)?;
        let Some(goal) = intention.goal() else {
            return intention.duty()?.value.map(|value| Weighed {
                venue: None,
                value,
                priority: value,
            });
        };
        let outlook = Outlook::new(&self.scenario, &self.world, &mind.memory, mind.agent, self.now);
        let viewpoint = Viewpoint::new(&self.scenario, &outlook, mind);
        let mut best: Option<Weighed> = None;
        for &venue in venues {
            let bindings =
                &mut intention.args.iter().copied().chain(venue.map(Value::from)).collect();
            let priority = self.model[goal].priority.as_ref().map_or(DEFAULT_PRIORITY, |given| {
                viewpoint.beliefs.number(given, bindings).unwrap_or_default()
            });
            let value = self
                .policy
                .goal_value(&viewpoint, &Prospect { goal, args: &intention.args, venue, priority });
            if best.is_none_or(|best| value > best.value) {
                best = Some(Weighed { venue, value, priority });
            }
        }
        best
    }

    /// How far off a venue seems to an agent, in percent. If everyone ranked venues alike, they
    /// would all find the same shelf empty.
    pub(super) fn taste(&self, agent: EntityId, venue: EntityId) -> i64 {
        200 - self.scenario.roster.taste(&self.model, self.scenario.seed, agent, venue).0 / 10_000
    }
}
