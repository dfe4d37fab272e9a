//! A figure with a skeleton. It walks towards its mark: the point where the run says it should be.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::company::Bearing;
use super::cueing::Cues;
use super::doorways::Doorways;
use super::dress::Dress;
use super::floor::{Floor, Floors, PlacedSpot};
use super::placing::{flattened, lifted, walls};
use super::whereabouts::{BODY_RADIUS, spot_of};
use crate::base::Rect;
use crate::logic::Facts;
use crate::model::{Bone, EntityId, Model, Mood, Phase};
use crate::motion::{Animator, Cue, Footing, retarget};
use crate::sim::{Town, Underway};

/// In metres and seconds.
const LAG: f32 = 0.3;
const ACCELERATION: f32 = 6.0;
const TURNING_SPEED: f32 = 6.0;
const STROLL_SPEED: f32 = 1.4;
const WAYPOINT_SPACING: f32 = 0.45;
const FURTHEST_BEHIND: f32 = 30.0;
const ARRIVED: f32 = 0.35;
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
    pub(super) dress: Dress,
    pub mood: Option<Mood>,
    pub(super) bearing: Bearing,
    /// The spot that it has, whether or not it has got there.
    pub(super) spot: Option<PlacedSpot>,
    /// The floor of the place that the run has it in, and the one that it is seen on.
    pub(super) place_floor: Option<Arc<Floor>>,
    pub(super) floor: Option<Arc<Floor>>,
    /// Where the run has it, and which way it last moved there.
    pub(super) anchor: Vec3,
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
            dress: Dress::of(town, id, None),
            mood: None,
            bearing: Bearing::default(),
            spot: None,
            place_floor: None,
            floor: None,
            anchor: position,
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

    /// The middle of its head, or of whatever is highest, and how far that reaches.
    pub fn face(&self, model: &Model) -> (Vec3, f32) {
        let (body, radius) = (&model[self.animator.body], 0.16 * self.stature);
        let Some(head) = body.gaze else { return (self.position.with_y(self.height()), radius) };
        let middle = |joints: &[Affine3A], up: f32| {
            (self.animator.root * joints[head]).transform_point3(Vec3::Y * up)
        };
        // A figure from a file has a head of its own size, at a height of its own.
        let sculpted = self.dress.sculptures.iter().find_map(|(sculpture, _)| {
            let is_head = |bone: &&Bone| bone.joint.is_some_and(|(joint, _)| joint == head);
            let half =
                (sculpture.bounds[1].y - sculpture.bones.iter().find(is_head)?.position.y) / 2.0;
            let mut joints = self.animator.frames.clone();
            retarget(sculpture, body, &mut joints);
            Some((middle(&joints, half), radius.max(half * self.stature)))
        });
        sculpted.unwrap_or_else(|| (middle(&self.animator.frames, 0.14), radius))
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
        let Some(anchor) = world.stance(self.id, town.now).map(lifted) else { return };
        let Some(place) = world.holder(carrier) else { return };
        let trip = world.underway(carrier).and_then(|underway| {
            if let Underway::Walking(trip) = underway { Some(trip) } else { None }
        });
        let moved = anchor - std::mem::replace(&mut self.anchor, anchor);
        let ahead = trip.filter(|_| self.course == Vec3::ZERO).map(|trip| {
            lifted(trip.spot(town.now + 200).point(&world.ground))
                - lifted(trip.spot(town.now).point(&world.ground))
        });
        self.course = ahead.unwrap_or(moved).try_normalize().unwrap_or(self.course);
        self.pace = trip.map_or(STROLL_SPEED * self.stature, |trip| trip.speed.to_f64() as f32);
        // Whoever is seized from a few metres off has to come alongside.
        let is_apart = carrier != self.id && self.position.distance(anchor) > 1.5;
        self.pace *= if is_apart { 1.6 } else { 1.0 };
        (self.is_travelling, self.walls) = (trip.is_some(), walls(town, place));

        // On the street, each keeps to its own lane on the right. One who is held walks alongside.
        let lane = 0.4
            + 0.9 * (carrier.row() as f32 * 0.618 + carrier.kind().index() as f32 * 0.37).fract();
        let openness = doorways.nearest_doorway(anchor).map_or(1.0, |doorway| {
            ((doorway.position.distance(anchor) - 2.0) / 6.0).clamp(0.0, 1.0)
        });
        let lane = if place == town.scenario.outdoors { lane * openness } else { 0.0 };
        let right = self.course.cross(Vec3::Y);
        self.mark = anchor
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
            .filter(|middle| trip.is_none() && !is_in_a_doorstep && middle.distance(anchor) > 0.5);

        self.follow_crossing(town, doorways, carrier);
        let shapes = cues
            .iter()
            .flat_map(|cue| &town.model[cue.motion].shapes)
            .filter(|shape| shape.joint.is_none());
        self.furniture = shapes
            .map(|shape| shape.size[0].hypot(shape.size[2]) / 2.0 * self.stature)
            .fold(0.0, f32::max);
        self.is_placed = false;
        self.take_place(town, cues);
    }

    /// Notes its spot, and the floors that bear on it.
    pub(super) fn find_floors(&mut self, town: &Town, floors: &mut Floors) {
        let place = town.world.holder(town.world.carrier(self.id));
        self.place_floor = place.and_then(|place| floors.of(town, place));
        self.spot =
            self.place_floor.as_ref().and_then(|floor| Some(spot_of(town, floor, self.id)?.1));
        let is_under_it = |floor: &Arc<Floor>| floor.contains(self.position);
        self.floor = self.place_floor.clone().filter(is_under_it).or_else(|| {
            let point = flattened(self.position);
            let sites = town.world.ground.cover().places_in(Rect::spanning(point, point));
            sites.iter().filter_map(|site| floors.of(town, site.place)).find(is_under_it)
        });
    }

    pub(super) fn has_posture(&self, model: &Model) -> bool {
        self.spot.is_some_and(|spot| spot.source.look(model).spots[spot.index].posture.is_some())
    }

    pub(super) fn is_at_its_spot(&self) -> bool {
        self.spot.is_some_and(|spot| spot.position.distance(self.position) < ARRIVED)
    }

    /// A spot comes first, then a ring, then what its motions say, and then a queue.
    fn take_place(&mut self, town: &Town, cues: &Cues) {
        let Bearing { mark, is_firm, faces, gaze, .. } = self.bearing;
        self.animator.gaze = gaze;
        let is_still = !self.is_travelling && self.crossing.is_none();
        if let Some(floor) = &self.place_floor {
            self.mark = match is_still && town.world.underway(self.id).is_none() {
                true => floor.standing_room(self.mark, BODY_RADIUS.max(self.furniture)),
                false => floor.clear_of_furniture(self.mark),
            };
        }
        if is_still {
            self.looks_at = faces.or(self.looks_at);
            (self.mark, self.is_placed) = (mark.unwrap_or(self.mark), mark.is_some());
        }
        cues.iter().rev().for_each(|cue| self.follow_cue(town, cue));
        if let Some(spot) = self.spot {
            (self.mark, self.is_placed, self.furniture) = (spot.position, true, 0.0);
            self.looks_at = Some(spot.position + spot.forward * 10.0);
        } else if let Some(mark) = mark.filter(|_| is_still && is_firm) {
            (self.mark, self.looks_at) = (mark, faces);
        }
    }

    /// Faces the way that it, or whoever carries it, is crossing.
    fn follow_crossing(&mut self, town: &Town, doorways: &Doorways, carrier: EntityId) {
        let crossed = town
            .performances(carrier)
            .iter()
            .find(|performance| town.model[performance.action].crosses)
            .and_then(|performance| doorways.way(performance.args[1].entity()?));
        let through = crossed.map(|way| {
            (way.position, way.across * (way.position - self.anchor).dot(way.across).signum())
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
        let Some(floor) = self.place_floor.as_ref().filter(|_| !town.model.is_way(other)) else {
            return;
        };
        // It goes round to the nearest side that has room.
        let turns = (0..12).map(|step| {
            ((step + 1) / 2) as f32 * TAU / 12.0 * if step % 2 == 0 { 1.0 } else { -1.0 }
        });
        let mut sides =
            turns.map(|turn| there + glam::Quat::from_rotation_y(turn) * (self.mark - there));
        self.mark = sides
            .find(|&side| floor.is_clear_at(side))
            .unwrap_or_else(|| floor.standing_room(self.mark, 0.8 * BODY_RADIUS));
    }

    fn is_on_its_floor(&self, point: Vec3) -> bool {
        self.floor.as_ref().is_some_and(|floor| {
            floor.area.grown(-0.15).contains(glam::Vec2::new(point.x, point.z))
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
        // Within one place, only the furniture is in the way.
        if self.is_on_its_floor(self.position) && self.is_on_its_floor(goal) {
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
        let next = *self.trail.front().unwrap_or(&goal);
        let detour = self
            .floor
            .as_ref()
            .filter(|_| left > 0.05)
            .map(|floor| floor.path(self.position, next));
        let corner = detour.iter().flatten().find(|corner| corner.distance(self.position) > 0.1);
        let direction = (*corner.unwrap_or(&next) - self.position).normalize_or_zero();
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
        let is_there = self.is_travelling || self.position.distance(self.goal()) < ARRIVED;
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
