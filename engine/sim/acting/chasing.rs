//! Following what may move. A chaser steers by what it sees, so it can be outrun or given the slip.

use crate::base::{Millis, Number, SECOND, Time};
use crate::logic::{Fact, Facts, REACH};
use crate::model::EntityId;
use crate::sim::mind::{Chase, EntryId, Glimpse};
use crate::sim::space::{Spot, Underway};
use crate::sim::{Town, Why};

/// A chaser looks at its quarry this often, and more often when it is close.
const SLOWEST_GLANCE: Millis = SECOND;
const FASTEST_GLANCE: Millis = 100;

impl Town {
    /// Gives the time of the next look, or ends the chase.
    pub(super) fn steer(&mut self, job: EntryId, chase: &mut Chase, speed: Number) -> Option<Time> {
        let (truth, now, quarry) = (self.world.evaluator(self.now), self.now, chase.quarry);
        let carrier = self.world.carrier(quarry);
        let apart = truth.distance(job.agent, quarry).map_or(0, Number::thousandths);
        if self.world.exists(quarry) && apart <= REACH && truth.is_at(job.agent, quarry) {
            return self.finish(job).and(None);
        }
        if now >= chase.until {
            return self.give_up_chase(job, quarry, Why::Outrun(quarry));
        }
        let (is_seen, believed) = self.look_for(job.agent, quarry)?;
        if is_seen {
            chase.heading = match self.world.underway(carrier) {
                Some(Underway::Walking(trip)) => Some(Spot::at(trip.next_node(now))),
                _ => None,
            };
        }
        let target =
            if is_seen { self.world.spot(quarry, now) } else { chase.heading.or(believed) };
        let target =
            target.filter(|&target| is_seen || self.world.spot(job.agent, now) != Some(target));
        if target.is_none()
            || (target != chase.target && self.head_for(job.agent, target?, speed).is_none())
        {
            return self.give_up_chase(job, quarry, Why::Lost(quarry));
        }
        chase.target = target;
        let fleeing =
            self.world.underway(carrier).and_then(Underway::motion).map_or(0, |motion| motion.1);
        let closes_in = (apart - REACH) * SECOND / (speed.thousandths() + fleeing).max(1);
        Some(chase.until.min(now + closes_in.clamp(FASTEST_GLANCE, SLOWEST_GLANCE)))
    }

    /// Whether an agent sees a thing, and where it believes that thing to be.
    fn look_for(&mut self, agent: EntityId, thing: EntityId) -> Option<(bool, Option<Spot>)> {
        let (outlook, ground) = (self.outlook(self.mind(agent)?), &self.world.ground);
        let (is_seen, beliefs) = (outlook.sees(agent, thing, self.now), outlook.evaluator());
        let believed = match beliefs.places_at(thing).first() {
            _ if is_seen => None,
            Some(&place) => ground.site(place).map(|site| Spot::at(site.node)),
            None => beliefs.position(thing).and_then(|point| ground.snap(point)),
        };
        let glimpses = outlook.into_glimpses();
        self.learn(agent, &glimpses);
        Some((is_seen, believed))
    }

    fn give_up_chase(&mut self, job: EntryId, quarry: EntityId, why: Why) -> Option<Time> {
        let (action, started, request) =
            self.running(job).map(|own| (own.action, own.started, own.request))?;
        if let Why::Lost(_) = why {
            self.lose_track(job.agent, quarry);
        } else {
            self.learn(job.agent, &[Glimpse::Fact(Fact::Position(quarry))]);
            self.rebuff(job.agent, action, quarry);
        }
        self.fall_through(job, request, why, Some(started)).and(None)
    }
}
