//! Walks. A walker wakes only on entering another place and on arriving.

use super::mind::{Activity, Mind};
use super::trip::{Spot, Trip, Underway};
use super::{Town, What};
use crate::logic::Store;
use crate::model::EntityId;
use crate::planner::{Step, Terrain};

impl Town {
    /// `None` if there is no walking there.
    pub(super) fn set_out(&mut self, mind: &mut Mind, step: &Step) -> Option<()> {
        let (ground, truth) = (self.world.ground.clone(), self.world.evaluator(self.now));
        let speed = truth
            .attribute(mind.agent, self.model.core.speed)
            .number()
            .filter(|speed| speed.0 > 0)?;
        let start = match self.world.underway.get(mind.agent) {
            Some(underway) => underway.spot(self.now),
            None => Spot::at(ground.site(truth.place_of(mind.agent)?)?.node),
        };
        let end = ground.site(step.args[1].entity()?)?.node;
        let route = ground.route(&mut self.calculator, &start.exits(&ground), end)?;
        self.world.underway.put(
            mind.agent,
            Box::new(Underway::Walking(Trip::new(&ground, start, &route, self.now, speed))),
        );
        self.counts.actions += 1;
        let started =
            self.record(What::Action(self.model.core.go), &step.args, self.causes_of(mind, step));
        mind.activity = Some(Activity::Walking { next_threshold: self.now, started });
        self.walk_on(mind, step);
        Some(())
    }

    pub(super) fn walk_on(&mut self, mind: &mut Mind, step: &Step) {
        let Some(Activity::Walking { next_threshold, started }) = mind.activity else { return };
        let Some(Underway::Walking(trip)) =
            self.world.underway.get(mind.agent).map(|underway| &**underway)
        else {
            // Some effect has picked the walker up and put it elsewhere.
            self.record(What::Interrupted(self.model.core.go), &step.args, [started]);
            return self.set_back(mind, None);
        };
        if self.now < next_threshold {
            return;
        }
        let ground = &self.world.ground;
        let (place, has_arrived) =
            (ground.node(trip.spot(self.now).from).place, trip.arrives() <= self.now);
        mind.activity = Some(Activity::Walking {
            next_threshold: trip.next_threshold(ground, self.now),
            started,
        });
        self.world.set(mind.agent, self.model.core.holder, place.into(), self.now);
        self.spread_news();
        // There is nothing to see on the street, and the last room is looked at on arrival.
        if place != self.scenario.outdoors
            && step.args[1].entity().is_none_or(|end| place != self.world.ground.arrival(end))
        {
            mind.thinks = self.now;
        }
        if has_arrived {
            self.world.underway.take(mind.agent);
            let go = self.model.core.go;
            let witnesses = self.witnesses(go, mind.agent);
            let done = self.record(What::Done(go), &step.args, [started]);
            self.tell(&witnesses);
            self.advance(mind, done);
        }
    }

    pub(super) fn stop_walking(&mut self, agent: EntityId) {
        if let Some(underway) = self.world.underway.get_mut(agent) {
            **underway = Underway::Halted(underway.spot(self.now));
        }
    }
}
