//! Thrown things. One flies in a straight line until it meets a wall, the ground, or whoever is
//! in its path at that instant.

use smallvec::SmallVec;

use crate::base::{Millis, Number, Point, Rect, Time};
use crate::logic::{Bindings, Facts, Store};
use crate::model::*;
use crate::save;
use crate::sim::Town;
use crate::sim::snapshots::{Capture, Translation};
use crate::sim::space::{Flight, Underway};

/// In metres a second, unless the action gives a `speed`.
const USUAL_SPEED: Number = Number::whole(10);
/// In millimetres: how close a thing must pass to hit, and how far short of a wall it drops.
const GIRTH: i64 = 500;
const REBOUND: i64 = 300;
/// How long before it hits that a thing is seen coming.
const WARNING: Millis = 1_200;
/// A flight is traced in steps of this many millimetres.
const STRIDE: i64 = 100;

#[derive(Clone)]
pub struct Missile {
    pub thing: EntityId,
    pub cause: u64,
    /// The thrower, and those who have dodged.
    pub spared: SmallVec<[EntityId; 2]>,
    pub warned: SmallVec<[EntityId; 2]>,
    /// When something next happens to it, and whom it would hit as things stand.
    pub next: (Time, Option<EntityId>),
}

impl Capture for Missile {
    type Saved = save::Missile;

    fn capture(&self) -> save::Missile {
        save::Missile {
            thing: self.thing.capture(),
            cause: self.cause,
            spared: self.spared.capture(),
            warned: self.warned.capture(),
            next: self.next.capture(),
        }
    }
}

impl Missile {
    pub fn restore(saved: &save::Missile, by: &Translation) -> Option<Self> {
        let (time, victim) = saved.next;
        Some(Missile {
            thing: by.thing(saved.thing)?,
            cause: saved.cause,
            spared: by.things(&saved.spared),
            warned: by.things(&saved.warned),
            next: (Time(time), victim.and_then(|victim| by.thing(victim))),
        })
    }
}

impl Town {
    pub(super) fn throw(&mut self, id: ActionId, args: &[Value], cause: u64) -> Option<()> {
        let (model, now) = (self.model.clone(), self.now);
        let Throw { thing, target, scatter } = model[id].throws.as_ref()?;
        let (truth, bindings) = (self.world.evaluator(now), &mut Bindings::from_slice(args));
        let thing = truth.entity(thing, bindings).filter(|thing| !model.is_fixed(thing.kind()))?;
        let thrower = args
            .iter()
            .filter_map(|arg| arg.entity())
            .find(|&own| model.is_agent(own) && truth.is_at(own, thing));
        let (from, mut to) = (
            self.world.stance(thrower.unwrap_or(thing), now)?,
            self.aiming_point(truth.entity(target, bindings)?)?,
        );
        let scatter = scatter
            .as_ref()
            .and_then(|own| truth.number(own, bindings))
            .map_or(0, Number::thousandths)
            .clamp(0, 1 << 24);
        let mut dice = self.dice(Some(thing), &model[id].signature.name);
        let mut stray = |at: i32| at.saturating_add(dice.stepped(-scatter, scatter, 1) as i32);
        to = Point::new(stray(to.x), stray(to.y));
        if let Some(wall) = self.world.ground.cover().walls(from, to).first() {
            to = from.towards(to, (wall - REBOUND).max(0), from.distance(to));
        }
        let speed = model[id]
            .speed
            .as_ref()
            .and_then(|own| truth.number(own, bindings))
            .filter(|own| own.0 > 0);
        let lasts = Number::from_thousandths(from.distance(to))
            .over(speed.unwrap_or(USUAL_SPEED))?
            .thousandths();
        let place = truth.place_of(thing)?;
        let place = if self.world.ground.is_open(place) { self.scenario.outdoors } else { place };

        self.world.set(thing, model.core.holder, place.into(), now);
        let flight = Flight { from, to, departs: now, lands: now + lasts.max(1) };
        self.world.set_underway(thing, Some(Underway::Flying(flight)));
        self.missiles.retain(|own| own.thing != thing);
        let spared = thrower.into_iter().chain([thing]).collect();
        self.missiles.push(Missile {
            thing,
            cause,
            spared,
            warned: SmallVec::new(),
            next: (now, None),
        });
        Some(())
    }

    /// The street as a whole has no position, so a throw at it goes to its middle.
    fn aiming_point(&self, target: EntityId) -> Option<Point> {
        let middle = || Some(self.world.spot(target, self.now)?.point(&self.world.ground));
        self.world.stance(target, self.now).or_else(middle)
    }

    pub(in crate::sim) fn next_contact(&self) -> Time {
        self.missiles.iter().map(|missile| missile.next.0).min().unwrap_or(Time::NEVER)
    }

    pub fn in_the_air(&self) -> impl Iterator<Item = (EntityId, Point)> {
        self.missiles
            .iter()
            .filter_map(|own| Some((own.thing, self.flight(own.thing)?.point(self.now))))
    }

    fn flight(&self, thing: EntityId) -> Option<Flight> {
        match self.world.underway(thing)? {
            Underway::Flying(flight) => Some(*flight),
            _ => None,
        }
    }

    /// Works out each flight's next contact afresh, since anyone may have stopped or set off.
    pub(in crate::sim) fn track_missiles(&mut self) {
        let mut missiles = std::mem::take(&mut self.missiles);
        missiles.retain_mut(|missile| {
            let Some(flight) = self.flight(missile.thing) else { return false };
            missile.next = match self.first_in_path(missile, flight) {
                Some((time, agent)) if missile.warned.contains(&agent) => (time, Some(agent)),
                Some((time, agent)) => (self.now.max(time + -WARNING), Some(agent)),
                None => (flight.lands, None),
            };
            true
        });
        self.missiles = missiles;
    }

    fn first_in_path(&self, missile: &Missile, flight: Flight) -> Option<(Time, EntityId)> {
        let area = Rect::spanning(flight.from, flight.to).grown(GIRTH);
        let mut agents = self.world.near(area, self.model.family(self.model.core.agent), true);
        agents.retain(|agent| !missile.spared.contains(agent));
        let steps = flight.from.distance(flight.to) / STRIDE + 1;
        let times =
            (0..=steps).map(|step| flight.departs + (flight.lands - flight.departs) * step / steps);
        times.filter(|&time| time >= self.now).find_map(|time| {
            let point = flight.point(time);
            let is_hit = |&agent: &EntityId| {
                let stance =
                    self.world.stance(agent, time).filter(|own| own.distance(point) <= GIRTH);
                stance.is_some_and(|own| self.world.ground.cover().walls(point, own).is_empty())
            };
            Some((time, agents.iter().copied().find(is_hit)?))
        })
    }

    pub(in crate::sim) fn make_contact(&mut self) -> Option<()> {
        let (now, core) = (self.now, self.model.core);
        let index = self.missiles.iter().position(|missile| missile.next.0 <= now)?;
        let Missile { thing, cause, next: (_, target), .. } = self.missiles[index];
        let Some(agent) = target else { return self.land(thing, None) };
        let args = [thing.into(), agent.into()];
        if !self.missiles[index].warned.contains(&agent) {
            self.missiles[index].warned.push(agent);
            if self.world.sees(agent, thing, now) {
                self.occur(core.incoming, &args, Some(cause));
            }
        } else if self.is_dodging(agent, thing) {
            self.missiles[index].spared.push(agent);
        } else {
            self.land(thing, Some(agent));
            self.occur(core.hit, &args, Some(cause));
        }
        Some(())
    }

    fn is_dodging(&self, agent: EntityId, thing: EntityId) -> bool {
        let running = self
            .mind(agent)
            .into_iter()
            .flat_map(|mind| mind.activities())
            .filter(|own| own.is_running());
        running.filter(|own| own.args[0] == agent.into()).any(|own| {
            let dodged = self.model[own.action].dodges.as_ref();
            dodged.and_then(|dodged| {
                self.world.evaluator(self.now).entity(dodged, &mut Bindings::from_slice(&own.args))
            }) == Some(thing)
        })
    }

    /// Brings a thing down where it is, or at the feet of whoever it has hit.
    fn land(&mut self, thing: EntityId, struck: Option<EntityId>) -> Option<()> {
        let (now, ground, point) =
            (self.now, self.world.ground.clone(), self.flight(thing)?.point(self.now));
        let is_outside = self.world.holder(thing) == Some(self.scenario.outdoors);
        let below = ground
            .cover()
            .places_in(Rect::spanning(point, point))
            .into_iter()
            .find(|site| !site.is_roofed);
        let (place, spot) = match struck {
            Some(agent) => (self.world.evaluator(now).place_of(agent), self.world.spot(agent, now)),
            None => (below.filter(|_| is_outside).map(|site| site.place), ground.snap(point)),
        };
        place.into_iter().for_each(|place| self.world.pass_into(thing, place, now));
        self.world.come_to_rest(thing, spot);
        Some(())
    }
}
