//! A figure with a skeleton. It walks towards its mark: the point where the run says it should be.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::cueing::Cues;
use super::placing::{Doorways, lifted, walls};
use crate::logic::Facts;
use crate::model::{EntityId, Phase};
use crate::motion::{Animator, Cue, Footing};
use crate::sim::{Town, Underway};

/// In metres and seconds.
const LAG: f32 = 0.3;
const ACCELERATION: f32 = 6.0;
const TURNING_SPEED: f32 = 6.0;
const STROLL_SPEED: f32 = 1.4;
const WAYPOINT_SPACING: f32 = 0.45;
const FURTHEST_BEHIND: f32 = 30.0;
/// It does not walk up to a thing that is further off than this.
const FURTHEST_APPROACH: f32 = 25.0;

pub struct Actor {
    pub id: EntityId,
    pub animator: Animator,
    pub position: Vec3,
    pub velocity: Vec3,
    pub heading: f32,
    pub stature: f32,
    /// The speed that the run gives it, or else a stroll.
    pub pace: f32,
    /// Where it should be, and how far from there it keeps so as to leave room for others.
    pub(super) mark: Vec3,
    pub(super) elbow_room: Vec3,
    pub(super) is_travelling: bool,
    /// A motion says where it stands.
    pub(super) is_placed: bool,
    pub(super) walls: Option<[Vec3; 2]>,
    /// Where the run has it, and which way it last moved there.
    spot: Vec3,
    course: Vec3,
    /// Waypoints that it has yet to pass. They lead it through doors and not through walls.
    trail: VecDeque<Vec3>,
    looks_at: Option<Vec3>,
    /// How far the bed or stool of its motions reaches, in metres.
    pub(super) furniture: f32,
    /// Where the way is that it is crossing, and the direction in which it is going through.
    pub(super) crossing: Option<(Vec3, Vec3)>,
}

fn bearing(direction: Vec3) -> f32 {
    (-direction.x).atan2(-direction.z)
}

impl Actor {
    pub fn new(town: &Town, id: EntityId, position: Vec3) -> Option<Self> {
        let stature =
            town.world.value(id, town.model.core.stature, town.now).number()?.to_f64().max(0.01)
                as f32;
        let (heading, velocity) = (PI, Vec3::ZERO);
        Some(Self {
            id,
            animator: Animator::new(
                &town.model,
                town.model[id.kind()].body?,
                Footing { position, heading, velocity, stature },
            ),
            position,
            velocity,
            heading,
            stature,
            pace: STROLL_SPEED,
            mark: position,
            elbow_room: Vec3::ZERO,
            is_travelling: false,
            is_placed: false,
            walls: None,
            spot: position,
            course: Vec3::ZERO,
            trail: VecDeque::new(),
            looks_at: None,
            furniture: 0.0,
            crossing: None,
        })
    }

    /// How high its highest joint is.
    pub fn height(&self) -> f32 {
        self.animator.frames.iter().map(|frame| frame.translation.y).fold(0.3, f32::max)
            * self.stature
    }

    pub fn middle(&self) -> Vec3 {
        self.position.with_y(0.8 * self.height())
    }

    /// The phase that a cue is in, or would start with.
    fn phase<'m>(&self, town: &'m Town, cue: &Cue) -> &'m Phase {
        let track = self.animator.tracks.iter().find(|track| track.plays(cue));
        &town.model[cue.motion].phases[track.map_or(0, |track| track.phase)]
    }

    /// Works out where it should stand and look, from the run and then from its motions.
    pub(super) fn update_mark(&mut self, town: &Town, doorways: &Doorways, cues: &Cues) {
        let (world, carrier) = (&town.world, town.world.carrier(self.id));
        let Some(spot) = world.stance(self.id, town.now).map(lifted) else { return };
        let Some(place) = world.holder(carrier) else { return };
        let trip = world.underway(carrier).and_then(|underway| {
            if let Underway::Walking(trip) = underway { Some(trip) } else { None }
        });
        let moved = spot - std::mem::replace(&mut self.spot, spot);
        let ahead = trip.filter(|_| self.course == Vec3::ZERO).map(|trip| {
            lifted(trip.spot(town.now + 200).point(&world.ground))
                - lifted(trip.spot(town.now).point(&world.ground))
        });
        self.course = ahead.unwrap_or(moved).try_normalize().unwrap_or(self.course);
        self.pace = trip.map_or(STROLL_SPEED * self.stature, |trip| trip.speed.to_f64() as f32);
        // Whoever is seized from a few metres off has to come alongside.
        let is_apart = carrier != self.id && self.position.distance(spot) > 1.5;
        self.pace *= if is_apart { 1.6 } else { 1.0 };
        (self.is_travelling, self.walls) = (trip.is_some(), walls(town, place));

        // On the street, each keeps to its own lane on the right. One who is held walks alongside.
        let lane = 0.4
            + 0.9 * (carrier.row() as f32 * 0.618 + carrier.kind().index() as f32 * 0.37).fract();
        let openness = doorways
            .nearest_doorway(spot)
            .map_or(1.0, |doorway| ((doorway.position.distance(spot) - 2.0) / 6.0).clamp(0.0, 1.0));
        let lane = if place == town.scenario.outdoors { lane * openness } else { 0.0 };
        let right = self.course.cross(Vec3::Y);
        self.mark = spot
            + right * lane
            + if carrier == self.id {
                Vec3::ZERO
            } else {
                right * 0.5 * openness + self.course * 0.5
            };
        let is_in_a_doorstep = world
            .ground
            .site(place)
            .and_then(|site| site.area)
            .is_some_and(|area| area.width() < 2000);
        self.looks_at = world
            .position(place, town.now)
            .map(lifted)
            .filter(|middle| trip.is_none() && !is_in_a_doorstep && middle.distance(spot) > 0.5);

        self.follow_crossing(town, doorways, carrier);
        let shapes = cues
            .iter()
            .flat_map(|cue| &town.model[cue.motion].shapes)
            .filter(|shape| shape.joint.is_none());
        self.furniture = shapes
            .map(|shape| shape.size[0].hypot(shape.size[2]) / 2.0 * self.stature)
            .fold(0.0, f32::max);
        self.is_placed = false;
        cues.iter().rev().for_each(|cue| self.follow_cue(town, cue));
    }

    /// Faces the way that it, or whoever carries it, is crossing.
    fn follow_crossing(&mut self, town: &Town, doorways: &Doorways, carrier: EntityId) {
        let crossed = town
            .performances(carrier)
            .iter()
            .find(|performance| town.model[performance.action].crosses)
            .and_then(|performance| doorways.way(performance.args[1].entity()?));
        let through = crossed.map(|way| {
            (way.position, way.across * (way.position - self.spot).dot(way.across).signum())
        });
        // A crossing ends with a leap in the run, which the figure makes by way of the opening.
        if let Some((gate, direction)) = std::mem::replace(&mut self.crossing, through)
            .filter(|earlier| Some(*earlier) != through)
        {
            self.trail.extend(
                [gate - direction * 0.5, gate + direction * 0.9]
                    .into_iter()
                    .filter(|&point| (point - self.position).dot(direction) > 0.0),
            );
        }
        self.looks_at =
            self.crossing.map(|(_, direction)| self.position + direction).or(self.looks_at);
    }

    /// Stands and faces as a motion says, if its things are in the same place.
    fn follow_cue(&mut self, town: &Town, cue: &Cue) {
        let (phase, truth) = (self.phase(town, cue), town.world.evaluator(town.now));
        let thing = |slot: usize| {
            Some((cue.values[slot].entity()?, cue.targets[slot]?.with_y(0.0))).filter(
                |&(thing, position)| {
                    position.distance(self.position) > 0.01 || town.model.is_way(thing)
                },
            )
        };
        let (faced, stood) = (
            phase.faces.and_then(thing),
            phase.stands.and_then(|(gap, slot)| Some((cue.amounts[gap], thing(slot)?))),
        );
        self.looks_at = faced
            .filter(|_| self.crossing.is_none())
            .map(|(_, position)| position)
            .or(self.looks_at);
        let Some((gap, (other, there))) = stood else { return };
        let is_near = !self.is_travelling && there.distance(self.position) < FURTHEST_APPROACH;
        if !is_near || !truth.is_at(self.id, other) || town.world.carrier(other) == self.id {
            return;
        }
        let away = self
            .crossing
            .map_or((self.position - there).normalize_or(Vec3::X), |(_, direction)| -direction);
        (self.mark, self.is_placed) = (there + away * gap * self.stature, true);
    }

    fn is_indoors(&self, point: Vec3) -> bool {
        self.walls.is_some_and(|[least, most]| {
            point.clamp(least + 0.15, most - 0.15).with_y(0.0) == point
        })
    }

    pub(super) fn goal(&self) -> Vec3 {
        self.mark + self.elbow_room
    }

    /// Whether it still has waypoints to pass before it reaches its mark.
    pub(super) fn is_behind(&self) -> bool {
        !self.trail.is_empty()
    }

    pub(super) fn jump(&mut self) {
        self.trail.clear();
        self.position = self.goal();
        self.velocity = if self.is_travelling { self.course * self.pace } else { Vec3::ZERO };
        let facing = if self.is_travelling {
            Some(self.course)
        } else {
            self.looks_at.map(|target| target - self.position)
        };
        self.heading = facing.filter(|facing| facing.length() > 0.01).map_or(self.heading, bearing);
    }

    pub(super) fn walk(&mut self, obstacles: &[(Vec3, f32)], seconds: f32) {
        let goal = self.goal();
        // A crowd can push the goal far aside, even past a wall, so the trail keeps near the mark.
        let waypoint = self.mark + self.elbow_room.clamp_length_max(0.9 * WAYPOINT_SPACING);
        if self.is_travelling
            && self.trail.back().unwrap_or(&self.position).distance(waypoint) > WAYPOINT_SPACING
        {
            self.trail.push_back(waypoint);
        }
        // Within one room, the straight line will do.
        if self.is_indoors(self.position) && self.is_indoors(goal) {
            self.trail.clear();
        }
        while self.trail.front().is_some_and(|point| {
            point.distance(self.position) < WAYPOINT_SPACING + 0.08 * self.velocity.length()
        }) {
            self.trail.pop_front();
        }
        let (_, left) = self
            .trail
            .iter()
            .chain([&goal])
            .fold((self.position, 0.0), |(from, sum), &to| (to, sum + from.distance(to)));
        if left > FURTHEST_BEHIND {
            self.jump();
            return self.animator.carry_to(self.footing());
        }
        let direction = (*self.trail.front().unwrap_or(&goal) - self.position).normalize_or_zero();
        let speed = (left / LAG)
            .min(self.pace * (1.1 + (left / 20.0).min(0.3)))
            .min((1.5 * ACCELERATION * left).sqrt());
        let swerve = |wanted: Vec3, &(towards, most): &(Vec3, f32)| {
            let (excess, right) = ((wanted.dot(towards) - most).max(0.0), towards.cross(Vec3::Y));
            // Speed that it may not use to close in is turned sideways, to go round.
            wanted + (right * 0.6_f32.copysign(wanted.dot(right) + 0.05) - towards) * excess
        };
        let wanted = obstacles.iter().fold(direction * speed, swerve).clamp_length_max(speed);
        self.velocity += (wanted - self.velocity).clamp_length_max(ACCELERATION * seconds);
        self.position += self.velocity * seconds;

        let is_under_way = self.velocity.length() > 0.3
            && self.crossing.is_none_or(|_| left > 1.5)
            && (self.is_travelling || left > 0.5);
        let facing = if is_under_way {
            Some(self.velocity)
        } else {
            self.looks_at.map(|target| target - self.position)
        };
        if let Some(facing) = facing.filter(|facing| facing.length() > 0.05) {
            let turn = (bearing(facing) - self.heading + PI).rem_euclid(TAU) - PI;
            self.heading +=
                (turn * 10.0 * seconds).clamp(-TURNING_SPEED * seconds, TURNING_SPEED * seconds);
        }
    }

    fn footing(&self) -> Footing {
        Footing {
            position: self.position,
            heading: self.heading,
            velocity: self.velocity,
            stature: self.stature,
        }
    }

    pub(super) fn perform(
        &mut self,
        town: &Town,
        mut cues: Cues,
        gait: Option<Cue>,
        seconds: f32,
        has_jumped: bool,
    ) {
        // What is done on the spot waits until the figure has got there.
        let is_there = self.is_travelling || self.position.distance(self.goal()) < 0.35;
        cues.retain(|cue| {
            is_there || self.animator.tracks.iter().any(|track| track.cue.key == cue.key)
        });
        if has_jumped {
            self.animator.carry_to(Footing {
                position: self.position - self.velocity * seconds,
                ..self.footing()
            });
        }
        self.animator.advance(&town.model, self.footing(), &cues, gait.as_ref(), seconds);
    }
}
