//! For a game that has its own level, physics and animations. docs/games.md is the guide.

use std::sync::PoisonError;

use super::{
    AgentId, Diagnostic, Directions, Ending, Moment, OrderId, PlaceId, Simulation, ThingId,
};
use crate::inspect;
use crate::run::Run;
use crate::stage::Floors;

impl Simulation {
    /// Nothing is logged after an error, or for an input that changes nothing.
    pub(super) fn give<T>(&mut self, input: impl FnOnce(&mut Run) -> T) -> T {
        let logged = self.run.inputs.len();
        let outcome = input(&mut self.run);
        self.checkpoints.note_inputs(&mut self.run, logged);
        outcome
    }

    fn run_and_floors(&mut self) -> (&mut Run, &mut Floors) {
        let floors = self.floors.get_mut().unwrap_or_else(PoisonError::into_inner);
        floors.prepare(&self.run.town);
        (&mut self.run, floors)
    }

    fn hand_over<T>(&mut self, input: impl FnOnce(&mut Run) -> T) -> T {
        let (logged, outcome) = (self.run.inputs.len(), input(&mut self.run));
        if self.run.inputs.len() > logged {
            let (run, floors) = self.run_and_floors();
            inspect::pin_bodies(run, floors);
        }
        self.checkpoints.note_inputs(&mut self.run, logged);
        outcome
    }

    /// Takes over the bodies of some agents, where they are and in the middle of whatever they are
    /// doing. From now on they move only by [`Self::place`], and their walks and timed actions last
    /// until [`Self::end`].
    ///
    /// ```
    /// use folkways::{AgentId, Ending, Project};
    /// use std::time::Duration;
    ///
    /// let (mut town, mina) = (Project::load("bakery")?.start(1), AgentId::new("mina"));
    /// town.host([&mina])?;
    /// town.skip_to(town.now() + Duration::from_secs(60));
    /// let order = town.take_directions().remove(0).orders.remove(0);
    /// let walk = order.walk.expect("she sets off at once");
    /// town.place([(&mina, *walk.route.last().unwrap())])?;
    /// town.end(&mina, order.id, Ending::Done)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such agent. As after any error here, nothing has changed then.
    pub fn host<'a>(
        &mut self,
        agents: impl IntoIterator<Item = &'a AgentId>,
    ) -> Result<(), Diagnostic> {
        self.hand_over(|run| run.host(&mut agents.into_iter().map(|agent| &**agent)))
    }

    /// Gives bodies back to the engine, which goes on from where each was last placed.
    ///
    /// # Errors
    ///
    /// If there is no such agent.
    pub fn unhost<'a>(
        &mut self,
        agents: impl IntoIterator<Item = &'a AgentId>,
    ) -> Result<(), Diagnostic> {
        self.give(|run| run.unhost(&mut agents.into_iter().map(|agent| &**agent)))
    }

    /// The agents whose bodies the host has, in order of id.
    pub fn hosted(&self) -> Vec<AgentId> {
        let (narrator, agents) = (self.run.narrator(), self.run.hosted_agents());
        let mut ids: Vec<AgentId> =
            agents.iter().map(|&it| AgentId::new(narrator.id(it))).collect();
        ids.sort();
        ids
    }

    /// Says where hosted agents are, in metres east and north. Each is in whichever place lies
    /// there. Call it once a frame with them all.
    ///
    /// # Errors
    ///
    /// If one is not hosted or comes twice, or a position is not finite or is off the map.
    pub fn place<'a>(
        &mut self,
        positions: impl IntoIterator<Item = (&'a AgentId, [f32; 2])>,
    ) -> Result<(), Diagnostic> {
        self.give(|run| run.place_things(&mut positions.into_iter().map(|(id, at)| (&**id, at))))
    }

    /// The same for things that lie loose, such as a barrel that has rolled. Hosted agents may be
    /// among them.
    ///
    /// # Errors
    ///
    /// As for [`Self::place`], and if one is held, is in the air or is a part of the map.
    pub fn place_things<'a>(
        &mut self,
        positions: impl IntoIterator<Item = (&'a ThingId, [f32; 2])>,
    ) -> Result<(), Diagnostic> {
        self.give(|run| run.place_things(&mut positions.into_iter().map(|(id, at)| (&**id, at))))
    }

    /// The directions of each hosted agent for whom they have changed since this was last called.
    /// After a load or a reload, that is everyone. Call it after each step.
    pub fn take_directions(&mut self) -> Vec<Directions> {
        let (run, floors) = self.run_and_floors();
        inspect::take_directions(run, floors)
    }

    /// One agent's directions now, with a route from where it has got to. Asking changes nothing.
    ///
    /// # Errors
    ///
    /// If it is not hosted.
    pub fn directions(&self, agent: &AgentId) -> Result<Directions, Diagnostic> {
        Ok(inspect::directions(&self.run, &mut self.floors(), self.run.hosted_agent(agent)?, false))
    }

    /// Says what has become of an order. The agent decides what comes next in the next step.
    ///
    /// # Errors
    ///
    /// If the agent has no such order now, or it cannot end so, as a walk cannot that has not arrived.
    pub fn end(
        &mut self,
        agent: &AgentId,
        order: OrderId,
        ending: Ending,
    ) -> Result<(), Diagnostic> {
        self.give(|run| run.end_order(agent, order, ending))
    }

    /// Says which agents some hosted ones see, until they are told otherwise or unhosted. With
    /// `None`, a viewer sees by the map again.
    ///
    /// # Errors
    ///
    /// If a viewer is not hosted or comes twice, or there is no such agent.
    pub fn set_sight<'a>(
        &mut self,
        sights: impl IntoIterator<Item = (&'a AgentId, Option<&'a [AgentId]>)>,
    ) -> Result<(), Diagnostic> {
        let names = |seen: &'a [AgentId]| seen.iter().map(|other| &**other).collect();
        let sights: Vec<_> =
            sights.into_iter().map(|(id, seen)| (&**id, seen.map(names))).collect();
        self.give(|run| run.set_sights(&sights))
    }

    /// Says how many metres it is from one place to another and back again, by which everyone
    /// chooses where to go. With `None`, they judge that walk by the map again.
    ///
    /// # Errors
    ///
    /// If there is no such place, or a length is not from 0 to a million.
    pub fn set_walk_lengths<'a>(
        &mut self,
        walks: impl IntoIterator<Item = (&'a PlaceId, &'a PlaceId, Option<f32>)>,
    ) -> Result<(), Diagnostic> {
        let walks: Vec<_> =
            walks.into_iter().map(|(a, b, metres)| ([&**a, &**b], metres)).collect();
        self.give(|run| run.set_walk_lengths(&walks))
    }

    /// Runs on to `end` with the engine moving every body, as over a night's sleep, and tells
    /// nothing. The hosted are then handed over again, wherever they have got to.
    pub fn fast_forward(&mut self, end: Moment) {
        if end > self.now() {
            let hosted = self.run.hosted_agents();
            self.give(|run| run.unhost_keeping_track(hosted.clone()));
            self.skip_to(end);
            self.hand_over(|run| run.host_agents(hosted));
        }
    }

    /// Hosts these, and no others.
    pub(crate) fn host_only(&mut self, agents: &[AgentId]) -> Result<(), Diagnostic> {
        self.hand_over(|run| run.host_only(&mut agents.iter().map(|agent| &**agent)))
    }
}
