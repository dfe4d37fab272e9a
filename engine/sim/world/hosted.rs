//! What a host has taken over: some bodies, whom they see, and how long some walks are.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Topic, World};
use crate::base::{Point, Time};
use crate::logic::{Facts, WalkLengths};
use crate::model::EntityId;
use crate::save;
use crate::sim::per_thing::PerThing;
use crate::sim::saving::{Capture, Translation};

#[derive(Clone, Copy)]
pub struct HostedBody {
    pub agent: EntityId,
    /// Where the host last had it. No rule reads this: they go by its location, which may lag.
    pub latest: Option<Point>,
    /// If not, `latest` is only where it was drawn as it was handed over, and never becomes its location.
    pub is_placed: bool,
    /// A rule has put it elsewhere, and the host has yet to hear of that.
    pub is_displaced: bool,
}

#[derive(Clone, Default)]
pub struct Hosted {
    bodies: PerThing<HostedBody>,
    /// The agents that a viewer sees, in order of id, where the host has said.
    sights: FxHashMap<EntityId, Arc<[EntityId]>>,
    /// The same, by the one who is seen.
    viewers: FxHashMap<EntityId, Vec<EntityId>>,
    pub(super) walk_lengths: WalkLengths,
    has_had_host: bool,
}

impl World {
    #[inline]
    pub fn hosted_body(&self, agent: EntityId) -> Option<&HostedBody> {
        self.hosted.bodies.get(agent).filter(|body| body.agent == agent)
    }

    #[inline]
    pub fn is_hosted(&self, agent: EntityId) -> bool {
        self.hosted_body(agent).is_some()
    }

    pub fn hosted_bodies(&self) -> impl Iterator<Item = &HostedBody> {
        self.hosted.bodies.values()
    }

    /// Whether a host has ever borne on the run, other than by commands.
    pub fn has_had_host(&self) -> bool {
        self.hosted.has_had_host
    }

    pub fn note_host(&mut self) {
        self.hosted.has_had_host = true;
    }

    pub fn host(&mut self, agent: EntityId, now: Time) {
        self.stop_walking(agent, now);
        let body = HostedBody { agent, latest: None, is_placed: false, is_displaced: false };
        self.hosted.bodies.put(agent, body);
    }

    pub fn unhost(&mut self, agent: EntityId) {
        if self.is_hosted(agent) {
            self.list_sight(agent, None);
            self.hosted.bodies.take(agent);
        }
    }

    fn edit_hosted_body(&mut self, agent: EntityId, edit: impl FnOnce(&mut HostedBody)) {
        self.hosted.bodies.get_mut(agent).filter(|body| body.agent == agent).map(edit);
    }

    pub fn show_at(&mut self, agent: EntityId, point: Point, is_placed: bool) {
        let shown = HostedBody { agent, latest: Some(point), is_placed, is_displaced: false };
        self.edit_hosted_body(agent, |body| *body = shown);
    }

    pub(super) fn displace(&mut self, agent: EntityId) {
        let displaced = HostedBody { agent, latest: None, is_placed: false, is_displaced: true };
        self.edit_hosted_body(agent, |body| *body = displaced);
    }

    pub fn note_displacement_told(&mut self, agent: EntityId) {
        self.edit_hosted_body(agent, |body| body.is_displaced = false);
    }

    #[inline]
    pub fn listed_sight(&self, viewer: EntityId) -> Option<&Arc<[EntityId]>> {
        if self.hosted.sights.is_empty() { None } else { self.hosted.sights.get(&viewer) }
    }

    /// Those whom the host has said to see a thing's carrier, or an agent that is carried.
    pub fn listed_viewers(&self, thing: EntityId) -> impl Iterator<Item = EntityId> {
        let holders = (!self.hosted.viewers.is_empty())
            .then(|| self.evaluator(Time::default()).outwards(thing));
        let viewers = holders.into_iter().flatten().filter_map(|it| self.hosted.viewers.get(&it));
        viewers.flatten().copied()
    }

    /// With `None`, the viewer sees by the map again.
    pub fn list_sight(&mut self, viewer: EntityId, seen: Option<Arc<[EntityId]>>) {
        if self.listed_sight(viewer) != seen.as_ref() {
            self.enter_sight(viewer, seen);
            self.announce(Topic::Attribute(viewer, self.model.core.sight));
        }
    }

    fn enter_sight(&mut self, viewer: EntityId, seen: Option<Arc<[EntityId]>>) {
        let Hosted { sights, viewers, .. } = &mut self.hosted;
        for other in sights.remove(&viewer).as_deref().unwrap_or_default() {
            viewers.entry(*other).or_default().retain(|&listed| listed != viewer);
            if viewers[other].is_empty() {
                viewers.remove(other);
            }
        }
        for &other in seen.as_deref().unwrap_or_default() {
            viewers.entry(other).or_default().push(viewer);
        }
        sights.extend(seen.map(|seen| (viewer, seen)));
    }

    pub fn set_walk_length(&mut self, places: [EntityId; 2], length: Option<i64>) {
        self.hosted.walk_lengths.set(places, length);
    }

    /// For a thing that is being removed.
    pub(super) fn forget_hosted(&mut self, thing: EntityId) {
        if !self.hosted.has_had_host {
            return;
        }
        self.unhost(thing);
        for viewer in self.hosted.viewers.get(&thing).cloned().unwrap_or_default() {
            let others = self.hosted.sights[&viewer].iter().filter(|&&other| other != thing);
            self.enter_sight(viewer, Some(others.copied().collect()));
        }
    }

    pub fn capture_hosted(&self) -> Option<save::Hosted> {
        let Hosted { bodies, sights, viewers: _, walk_lengths, has_had_host } = &self.hosted;
        let body = |&HostedBody { agent, latest, is_placed, is_displaced }: &HostedBody| {
            save::HostedBody {
                agent: agent.capture(),
                latest: latest.capture(),
                is_placed,
                is_displaced,
                sees: sights.get(&agent).map(|seen| seen.iter().map(Capture::capture).collect()),
            }
        };
        let walk =
            |([from, to], length): ([EntityId; 2], i64)| (from.capture(), to.capture(), length);
        has_had_host.then(|| save::Hosted {
            bodies: bodies.values().map(body).collect(),
            walk_lengths: walk_lengths.all().map(walk).collect(),
            off_route: self.locations.capture_off_route(),
        })
    }

    /// Once each thing is back where it was, but for those whom an edit has `displaced`.
    pub(super) fn restore_hosted(&mut self, by: &Translation, displaced: &FxHashSet<EntityId>) {
        let Some(saved) = &by.snapshot.hosted else { return };
        self.note_host();
        let agent = |world: &World, saved| {
            by.thing(saved).filter(|&agent| world.model.is_agent(agent) && world.exists(agent))
        };
        for body in &saved.bodies {
            let Some(viewer) = agent(self, body.agent) else { continue };
            let save::HostedBody { is_placed, is_displaced, .. } = *body;
            let latest = body.latest.map(|point| Point::new(point.x, point.y));
            self.hosted
                .bodies
                .put(viewer, HostedBody { agent: viewer, latest, is_placed, is_displaced });
            if displaced.contains(&viewer) {
                self.displace(viewer);
            }
            let seen = body.sees.as_ref().map(|seen| {
                let mut seen: Vec<_> = seen.iter().filter_map(|&it| agent(self, it)).collect();
                seen.sort_unstable();
                seen.dedup();
                seen.into()
            });
            self.enter_sight(viewer, seen);
        }
        for &(from, to, length) in &saved.walk_lengths {
            let place = |saved| by.thing(saved).filter(|&it| self.ground.position(it).is_some());
            if let Some(places) = place(from).zip(place(to)) {
                self.set_walk_length(places.into(), Some(length));
            }
        }
    }
}
