//! Walks. A walker wakes only on entering another place and on arriving.

use smallvec::SmallVec;

use crate::base::Number;
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::Terrain;
use crate::sim::Town;
use crate::sim::mind::{Chase, EntryId, State};
use crate::sim::space::{Spot, Trip, Underway};

impl Town {
    /// `None` if there is no getting there.
    pub(super) fn set_out(
        &mut self,
        agent: EntityId,
        id: ActionId,
        travel: &Travel,
        args: &[Value],
    ) -> Option<State> {
        let (model, truth, bindings) =
            (&self.model, self.world.evaluator(self.now), &mut Bindings::from_slice(args));
        let speed = match &model[id].speed {
            Some(speed) => truth.number(speed, bindings),
            None => truth.attribute(agent, model.core.speed).number(),
        };
        let is_held = truth.outwards(agent).skip(1).any(|holder| model.is_agent(holder));
        let (speed, next) = (speed.filter(|speed| speed.0 > 0 && !is_held)?, self.now);
        let chase = match travel {
            Travel::To(place) => {
                let end = Spot::at(self.world.ground.site(truth.entity(place, bindings)?)?.node);
                self.head_for(agent, end, speed)?;
                None
            }
            Travel::After(quarry, limit) => {
                let (quarry, until) = (
                    truth.entity(quarry, bindings)?,
                    next + self.draw_duration(agent, id, limit, args),
                );
                Some(Chase { quarry, until, heading: None, target: None })
            }
        };
        Some(State::Moving { next, speed, chase })
    }

    pub(super) fn head_for(&mut self, agent: EntityId, end: Spot, speed: Number) -> Option<()> {
        let (ground, start) = (&self.world.ground, self.world.spot(agent, self.now)?);
        let route = self
            .wary_route(agent, start, end)
            .or_else(|| ground.route(&mut self.calculator, start, end))?;
        let trip = Trip::new(ground, [start, end], &route, self.now, speed);
        self.world.set_underway(agent, Some(Underway::Walking(trip)));
        Some(())
    }

    /// The performer of a walk, and the partners who go along.
    fn walkers(&self, job: EntryId) -> SmallVec<[EntityId; 2]> {
        let cast = self.running(job).and_then(|own| self.cast(own.request?)).unwrap_or_default();
        let is_along =
            |own: &EntryId| *own != job && self.running(*own).is_some_and(|own| own.moves);
        std::iter::once(job.agent)
            .chain(cast.into_iter().filter(is_along).map(|own| own.agent))
            .collect()
    }

    pub(super) fn walk_on(&mut self, job: EntryId) -> Option<()> {
        let State::Moving { speed, mut chase, .. } = self.running(job)?.state else {
            return None;
        };
        let mut next = crate::base::Time::NEVER;
        if let Some(chase) = &mut chase {
            self.pass_thresholds(job);
            next = self.steer(job, chase, speed)?;
        }
        let has_arrived = self.pass_thresholds(job)?;
        if let Some(Underway::Walking(trip)) =
            self.world.underway(job.agent).filter(|_| !has_arrived)
        {
            next = next.min(trip.next_threshold(&self.world.ground, self.now));
        }
        self.entry_mut(job)?.activity.as_mut()?.state = State::Moving { next, speed, chase };
        if has_arrived && chase.is_none() {
            for walker in self.walkers(job) {
                self.world.come_to_rest(walker, self.world.spot(walker, self.now));
            }
            return self.finish(job);
        }
        Some(())
    }

    /// Puts the walkers in the place that they have reached. True if the trip is over.
    fn pass_thresholds(&mut self, job: EntryId) -> Option<bool> {
        let Some(underway @ Underway::Walking(trip)) = self.world.underway(job.agent) else {
            return Some(true);
        };
        let (ground, now) = (&self.world.ground, self.now);
        let (place, has_arrived) = (ground.node(trip.spot(now).from).place, trip.arrives() <= now);
        let walkers = self.walkers(job);
        if walkers.len() == 1 && self.world.holder(job.agent) == Some(place) {
            return Some(has_arrived);
        }
        // The last room is looked at on arrival, and the street only by those who look for something.
        let is_last = ground.arrival(ground.node(trip.spot(trip.arrives()).from).place) == place;
        let is_passing = !is_last && !ground.is_street(place);
        let shared = (walkers.len() > 1).then(|| underway.clone());
        for walker in walkers {
            if walker != job.agent {
                self.world.set_underway(walker, shared.clone());
            }
            if self.world.holder(walker) != Some(place) {
                self.world.pass_into(walker, place, now);
                if is_passing || self.is_on_lookout(walker) {
                    self.mind_mut(walker)?.has_news = true;
                    self.wake(walker);
                }
            }
        }
        Some(has_arrived)
    }

    pub(in crate::sim) fn stop_walking(&mut self, agent: EntityId) {
        if let Some(Underway::Walking(trip)) = self.world.underway(agent) {
            self.world.set_underway(agent, Some(Underway::Halted(trip.spot(self.now))));
        }
    }
}
