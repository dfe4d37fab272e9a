//! Checks all that a host says of its bodies before any of it reaches the town.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{AgentId, Input, OrderId, Run, refusal};
use crate::base::{Diagnostic, Point};
use crate::logic::{Facts, WalkLengths};
use crate::model::EntityId;
use crate::sim::hosting::{self, Ending, EndingFault, HostInput};

/// How far beyond the last street or place a body may go, in millimetres.
const MARGIN: i64 = 50_000;

/// What a run keeps for its host. None of it is saved.
#[derive(Default)]
pub struct Host {
    /// Spares looking each name up at every frame.
    known: FxHashMap<Box<str>, EntityId>,
    /// The agents whose orders the host has, with a stamp of those.
    pub told: FxHashMap<EntityId, (AgentId, u64)>,
    /// Those of them that an edit has left with another number, or none.
    pub told_before_edit: Vec<AgentId>,
}

impl Host {
    pub(super) fn forget_numbers(&mut self) {
        self.known.clear();
        self.told_before_edit.extend(self.told.drain().map(|(_, (agent, _))| agent));
    }
}

fn millimetres(metres: f32) -> i64 {
    (f64::from(metres) * 1000.0).round() as i64
}

impl Run {
    pub fn take_from_host(&mut self, input: HostInput) {
        if input.size() == 0 {
            return;
        }
        hosting::take_from_host(&mut self.town, &input);
        self.log_input(Input::Host(input));
        self.lineage.is_disturbed = true;
        self.journal.iter_mut().for_each(|journal| journal.commands.clear());
        self.collect();
    }

    /// Each once, in an order that does not depend on the caller's.
    fn agents(&self, names: &mut dyn Iterator<Item = &str>) -> Result<Vec<EntityId>, Diagnostic> {
        let mut agents = names.map(|name| self.agent(name)).collect::<Result<Vec<_>, _>>()?;
        agents.sort_by_cached_key(|&agent| (self.town.world.lot(agent), agent));
        agents.dedup();
        Ok(agents)
    }

    pub fn host(&mut self, names: &mut dyn Iterator<Item = &str>) -> Result<(), Diagnostic> {
        self.agents(names).map(|agents| self.host_agents(agents))
    }

    pub fn unhost(&mut self, names: &mut dyn Iterator<Item = &str>) -> Result<(), Diagnostic> {
        self.agents(names).map(|agents| self.unhost_agents(agents))
    }

    pub fn host_only(&mut self, names: &mut dyn Iterator<Item = &str>) -> Result<(), Diagnostic> {
        let (agents, mut others) = (self.agents(names)?, self.hosted_agents());
        let kept = FxHashSet::from_iter(agents.iter().copied());
        others.retain(|other| !kept.contains(other));
        self.unhost_agents(others);
        self.host_agents(agents);
        Ok(())
    }

    pub fn host_agents(&mut self, mut agents: Vec<EntityId>) {
        let world = &self.town.world;
        agents.retain(|&agent| world.exists(agent) && !world.is_hosted(agent));
        agents.iter().for_each(|agent| _ = self.host.told.remove(agent));
        self.take_from_host(HostInput::Host(agents.into()));
    }

    pub fn unhost_agents(&mut self, mut agents: Vec<EntityId>) {
        agents.retain(|&agent| self.town.world.is_hosted(agent));
        self.catch_up_with(&agents);
        agents.iter().for_each(|agent| _ = self.host.told.remove(agent));
        self.take_from_host(HostInput::Unhost(agents.into()));
    }

    /// As `unhost_agents`, but the host is still told of any that are removed meanwhile.
    pub fn unhost_keeping_track(&mut self, agents: Vec<EntityId>) {
        let told = self.host.told.clone();
        self.unhost_agents(agents);
        self.host.told = told;
    }

    /// By lot.
    pub fn hosted_agents(&self) -> Vec<EntityId> {
        let world = &self.town.world;
        let mut agents: Vec<EntityId> = world.hosted_bodies().map(|body| body.agent).collect();
        agents.sort_by_cached_key(|&agent| world.lot(agent));
        agents
    }

    /// Tells the rules exactly where some bodies are.
    fn catch_up_with(&mut self, agents: &[EntityId]) {
        let moves =
            agents.iter().filter_map(|&agent| hosting::pending_move(&self.town, agent)).collect();
        self.take_from_host(HostInput::Place(moves));
    }

    pub fn hosted_agent(&self, name: &str) -> Result<EntityId, Diagnostic> {
        let agent = self.agent(name)?;
        let hint = "the engine has its body; `host` it first";
        let hosted = Some(agent).filter(|&agent| self.town.world.is_hosted(agent));
        hosted.ok_or_else(|| refusal(format!("`{name}` is not hosted"), hint))
    }

    /// A hosted agent, or a thing that lies loose.
    fn movable(&mut self, name: &str) -> Result<EntityId, Diagnostic> {
        let known = self.host.known.get(name).copied();
        if let Some(agent) = known.filter(|&agent| self.town.world.is_hosted(agent)) {
            return Ok(agent);
        }
        let (model, world) = (&self.town.model, &self.town.world);
        let Some(thing) = self.thing(name).ok().filter(|&thing| !model.is_agent(thing)) else {
            let agent = self.hosted_agent(name)?;
            // Whoever has come and gone would otherwise stay here for ever.
            if self.host.known.len() > 2 * world.count(model.core.agent) {
                self.host.known.clear();
            }
            self.host.known.insert(name.into(), agent);
            return Ok(agent);
        };
        let is_held = world.holder(thing).is_some_and(|holder| !model.is_place(holder));
        if model.is_fixed(thing.kind()) {
            Err(refusal(format!("`{name}` is a part of the map"), "move it in the scene"))
        } else if is_held || world.flight(thing).is_some() {
            let message = format!("`{name}` is being held, or is in the air");
            Err(refusal(message, "put it down first, with an action or a change to its `holder`"))
        } else {
            Ok(thing)
        }
    }

    /// An ending or a deed may remove a body between two steps, and its host cannot know that yet.
    fn is_gone_untold(&self, name: &str) -> bool {
        let told = self.host.told.values().map(|(agent, _)| agent);
        self.thing(name).is_err() && told.chain(&self.host.told_before_edit).any(|it| **it == *name)
    }

    fn point(&self, name: &str, position: [f32; 2]) -> Result<Point, Diagnostic> {
        let bounds = self.town.world.ground.bounds().grown(MARGIN);
        let [x, y] = position.map(|metres| i32::try_from(millimetres(metres)).ok());
        let point = x.zip(y).map(|(x, y)| Point::new(x, y)).filter(|&it| bounds.contains(it));
        match point {
            _ if !position.iter().all(|metres| metres.is_finite()) => Err(refusal(
                format!("the position of `{name}`, {position:?}, is not two finite numbers"),
                "give metres east and north",
            )),
            Some(point) => Ok(point),
            None => {
                let [west, south, east, north] =
                    [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|it| it / 1000);
                Err(refusal(
                    format!("the position of `{name}`, {position:?}, is off the map"),
                    &format!(
                        "give metres east from {west} to {east}, and north from {south} to {north}"
                    ),
                ))
            }
        }
    }

    pub fn place_things(
        &mut self,
        positions: &mut dyn Iterator<Item = (&str, [f32; 2])>,
    ) -> Result<(), Diagnostic> {
        let mut moves = Vec::with_capacity(positions.size_hint().0);
        let mut seen = FxHashSet::with_capacity_and_hasher(moves.capacity(), Default::default());
        for (name, position) in positions {
            let thing = match self.movable(name) {
                Err(_) if self.is_gone_untold(name) => continue,
                thing => thing?,
            };
            if !seen.insert(thing) {
                return Err(refusal(format!("`{name}` is placed twice"), "give it one position"));
            }
            moves.push((thing, self.point(name, position)?));
        }
        let moves = hosting::sift_moves(&mut self.town, &moves);
        self.take_from_host(HostInput::Place(moves.into()));
        Ok(())
    }

    pub fn end_order(
        &mut self,
        name: &str,
        OrderId(started): OrderId,
        ending: Ending,
    ) -> Result<(), Diagnostic> {
        let agent = self.hosted_agent(name)?;
        let order = format!("order {started} of `{name}`");
        hosting::check_ending(&self.town, agent, started, ending).map_err(|fault| match fault {
            EndingFault::Over => refusal(
                format!("`{name}` has no order {started}"),
                "it has ended already, or was never given; take the latest orders",
            ),
            EndingFault::NotItsOwn => refusal(
                format!("{order} is a conversation, or a share in another's action"),
                "it ends by itself, and can only fail or be cut short",
            ),
            EndingFault::Untimed => refusal(
                format!("{order} is a walk, which the engine cannot time"),
                "say when it is done, or `unhost` the agent",
            ),
            EndingFault::NotAt(target) => refusal(
                format!("{order} is not done: it has not reached `{}`", self.narrator().id(target)),
                "place it at the end of the order's route first, or say that the walk has failed",
            ),
        })?;
        self.take_from_host(HostInput::End(agent, started, ending));
        Ok(())
    }

    pub fn set_sights(&mut self, sights: &[(&str, Option<Vec<&str>>)]) -> Result<(), Diagnostic> {
        let mut changes = Vec::new();
        for (name, seen) in sights {
            let viewer = self.hosted_agent(name)?;
            let seen = seen.as_ref().map(|seen| self.agents(&mut seen.iter().copied()));
            let seen = seen.transpose()?.map(|mut seen| {
                seen.retain(|&other| other != viewer);
                seen.sort_unstable();
                seen.into()
            });
            changes.push((viewer, seen));
        }
        changes.sort_by_cached_key(|&(viewer, _)| self.town.world.lot(viewer));
        if let Some([(twice, _), _]) = changes.array_windows().find(|[a, b]| a.0 == b.0) {
            let message = format!("`{}` is given two lists", self.narrator().id(*twice));
            return Err(refusal(message, "give it one, with all whom it sees"));
        }
        changes.retain(|(viewer, seen)| self.town.world.listed_sight(*viewer) != seen.as_ref());
        self.take_from_host(HostInput::See(changes.into()));
        Ok(())
    }

    pub fn set_walk_lengths(
        &mut self,
        walks: &[([&str; 2], Option<f32>)],
    ) -> Result<(), Diagnostic> {
        let walk = |&([from, to], metres): &([&str; 2], Option<f32>)| {
            let places = [self.place(from)?, self.place(to)?];
            let is_mapped = |&place: &EntityId| self.town.world.ground.position(place).is_some();
            if places[0] == places[1] || !places.iter().all(is_mapped) {
                let message = format!("there is no walk from `{from}` to `{to}`");
                return Err(refusal(message, "name two of the map's plots"));
            }
            let longest = WalkLengths::LONGEST / 1000;
            match metres {
                Some(metres) if !(0.0..=longest as f32).contains(&metres) => Err(refusal(
                    format!("the walk from `{from}` to `{to}` cannot be {metres} metres long"),
                    &format!("give a length from 0 to {longest}"),
                )),
                _ => Ok((places, metres.map(millimetres))),
            }
        };
        let walks = walks.iter().map(walk).collect::<Result<_, _>>()?;
        self.take_from_host(HostInput::Measure(walks));
        Ok(())
    }
}
