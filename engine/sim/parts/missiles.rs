//! Thrown things. One flies in a straight line until it meets a wall, the ground, or whoever is
//! in its path at that instant. The flight is the world's; this part knows whom it may hit.

use smallvec::SmallVec;

use crate::base::{Millis, Rect, Time};
use crate::model::EntityId;
use crate::save;
use crate::sim::saving::{Capture, Translation, restore_all};
use crate::sim::space::Flight;
use crate::sim::world::World;

/// How close a thing must pass to hit, in millimetres.
const GIRTH: i64 = 500;
/// How long before it hits that a thing is seen coming.
const WARNING: Millis = 1_200;
/// A flight is traced in steps of this many millimetres.
const STRIDE: i64 = 100;

struct Missile {
    thing: EntityId,
    /// The happening of the throw.
    cause: u64,
    /// The thrower, and those who have dodged.
    spared: SmallVec<[EntityId; 2]>,
    warned: SmallVec<[EntityId; 2]>,
    next_contact: Time,
    /// Whom it would hit as things stand.
    target: Option<EntityId>,
}

/// What comes next to a missile.
pub enum Contact {
    Ground,
    /// It is about to reach this agent, who may see it coming.
    Approach(EntityId),
    Arrival(EntityId),
}

#[derive(Default)]
pub struct Missiles(Vec<Missile>);

impl Missile {
    fn first_in_path(&self, world: &World, flight: Flight, now: Time) -> Option<(Time, EntityId)> {
        let area = Rect::spanning(flight.from, flight.to).grown(GIRTH);
        let mut agents = world.near(area, world.model.family(world.model.core.agent), true);
        agents.retain(|agent| !self.spared.contains(agent));
        let steps = flight.from.distance(flight.to) / STRIDE + 1;
        let times =
            (0..=steps).map(|step| flight.departs + (flight.lands - flight.departs) * step / steps);
        times.filter(|&time| time >= now).find_map(|time| {
            let point = flight.point(time);
            let is_hit = |&agent: &EntityId| {
                world.stance(agent, time).is_some_and(|stance| {
                    stance.distance(point) <= GIRTH
                        && world.ground.cover().walls(point, stance).is_empty()
                })
            };
            Some((time, agents.iter().copied().find(is_hit)?))
        })
    }
}

impl Missiles {
    pub fn launch(&mut self, thing: EntityId, thrower: Option<EntityId>, cause: u64, now: Time) {
        self.0.retain(|missile| missile.thing != thing);
        self.0.push(Missile {
            thing,
            cause,
            spared: thrower.into_iter().chain([thing]).collect(),
            warned: SmallVec::new(),
            next_contact: now,
            target: None,
        });
    }

    /// The things that are still flying, with their flights.
    pub fn in_the_air(&self, world: &World) -> impl Iterator<Item = (EntityId, Flight)> {
        self.0.iter().filter_map(|missile| Some((missile.thing, world.flight(missile.thing)?)))
    }

    /// Works out each flight's next contact afresh, since anyone may have stopped or set off.
    pub fn track(&mut self, world: &World, now: Time) {
        self.0.retain_mut(|missile| {
            let Some(flight) = world.flight(missile.thing) else { return false };
            (missile.next_contact, missile.target) = match missile.first_in_path(world, flight, now)
            {
                Some((time, agent)) if missile.warned.contains(&agent) => (time, Some(agent)),
                Some((time, agent)) => (now.max(time + -WARNING), Some(agent)),
                None => (flight.lands, None),
            };
            true
        });
    }

    pub fn next_contact(&self) -> Time {
        self.0.iter().map(|missile| missile.next_contact).min().unwrap_or(Time::NEVER)
    }

    /// The first contact that is due, with its thing and the happening of the throw.
    pub fn take_contact(&mut self, now: Time) -> Option<(EntityId, Contact, u64)> {
        let missile = self.0.iter_mut().find(|missile| missile.next_contact <= now)?;
        let contact = match missile.target {
            None => Contact::Ground,
            Some(agent) if missile.warned.contains(&agent) => Contact::Arrival(agent),
            Some(agent) => {
                missile.warned.push(agent);
                Contact::Approach(agent)
            }
        };
        Some((missile.thing, contact, missile.cause))
    }

    /// A thing will pass by an agent who has dodged it.
    pub fn spare(&mut self, thing: EntityId, agent: EntityId) {
        if let Some(missile) = self.0.iter_mut().find(|missile| missile.thing == thing) {
            missile.spared.push(agent);
        }
    }
}

impl Capture for Missiles {
    type Saved = Vec<save::Missile>;

    fn capture(&self) -> Self::Saved {
        let capture = |Missile { thing, cause, spared, warned, next_contact, target }: &Missile| {
            save::Missile {
                thing: thing.capture(),
                cause: *cause,
                spared: spared.capture(),
                warned: warned.capture(),
                next: (*next_contact, *target).capture(),
            }
        };
        self.0.iter().map(capture).collect()
    }
}

impl Missiles {
    pub fn restore(saved: &[save::Missile], by: &Translation) -> Self {
        Self(restore_all(saved, |saved| {
            let (next_contact, target) = saved.next;
            Some(Missile {
                thing: by.thing(saved.thing)?,
                cause: saved.cause,
                spared: by.things(&saved.spared),
                warned: by.things(&saved.warned),
                next_contact: Time(next_contact),
                target: target.and_then(|target| by.thing(target)),
            })
        }))
    }
}
