//! One motion as it plays: which phase it is in, and what that asks of the joints.

use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use super::eased;
use super::skeleton::{Angles, find_joint, vector};
use crate::model::*;

/// In seconds, for a phase that does not say.
const USUAL_LENGTH: f32 = 0.5;

/// A motion that a body should be making, with what the world says of its parameters now.
#[derive(Clone)]
pub struct Cue {
    /// The same for as long as it is the same performance.
    pub key: u64,
    pub motion: MotionId,
    pub parts: Parts,
    /// How long its action has still to run, if that is known.
    pub remaining: Option<f32>,
    pub values: Values,
    pub amounts: SmallVec<[f32; 24]>,
    /// By variable: where its thing is in the world.
    pub targets: SmallVec<[Option<Vec3>; 4]>,
}

/// What the motions together ask of a body.
#[derive(Default)]
pub struct PoseRequest {
    pub angles: Vec<[Option<f32>; 4]>,
    pub reaches: Vec<Reaching>,
}

#[derive(Clone, Copy)]
pub struct Reaching {
    pub joint: usize,
    /// In the body's space.
    pub goal: Vec3,
    /// The joint that the goal goes along with.
    pub anchor: Option<usize>,
    /// The parts that may help.
    pub parts: Parts,
    /// The goal is the end of the way, and not a point along it.
    pub is_final: bool,
}

pub struct Track {
    pub cue: Cue,
    pub phase: usize,
    /// It was written for one hand and has been given the other.
    pub is_mirrored: bool,
    /// The parts that it moved last time.
    pub parts: Parts,
    previous: Option<usize>,
    elapsed: f32,
    duration: f32,
    /// The pose in which the phase began. The phase blends from it, so it can follow any other.
    start: Vec<(Angles, Vec3)>,
    /// What its joints are reaching for, in the body's space.
    goals: SmallVec<[(usize, Vec3); 2]>,
    has_contact: bool,
}

impl Track {
    pub fn new(model: &Model, body: &Body, cue: Cue) -> Self {
        let named = model[cue.motion].phases.iter().flat_map(|phase| {
            phase
                .turns
                .iter()
                .map(|&(joint, ..)| joint)
                .chain(phase.reaches.iter().map(|reach| reach.joint))
        });
        let is_granted = |name| {
            find_joint(body, name).is_some_and(|joint| body.joints[joint].part.overlaps(cue.parts))
        };
        let gain: i32 = named
            .map(|name| i32::from(is_granted(model[name].twin)) - i32::from(is_granted(name)))
            .sum();
        let duration = cue.remaining.unwrap_or(4.0 * USUAL_LENGTH);
        Self {
            cue,
            phase: 0,
            is_mirrored: gain > 0,
            parts: Parts::NONE,
            previous: None,
            elapsed: 0.0,
            duration,
            start: Vec::new(),
            goals: SmallVec::new(),
            has_contact: false,
        }
    }

    pub fn plays(&self, cue: &Cue) -> bool {
        (self.cue.key, self.cue.motion) == (cue.key, cue.motion)
    }

    pub fn current<'m>(&self, model: &'m Model) -> &'m Phase {
        &model[self.cue.motion].phases[self.phase]
    }

    /// The joint of this body that the motion means by a name.
    pub fn joint(&self, model: &Model, body: &Body, name: JointId) -> Option<usize> {
        find_joint(body, if self.is_mirrored { model[name].twin } else { name })
    }

    pub fn offset(&self, [right, up, forward]: [f32; 3]) -> Vec3 {
        vector([if self.is_mirrored { -right } else { right }, up, forward])
    }

    fn length(&self, model: &Model) -> f32 {
        let length = match self.current(model).length {
            Length::Usual => USUAL_LENGTH,
            Length::Seconds(amount) => self.cue.amounts[amount],
            Length::Share(share) => share * self.duration,
        };
        length.max(0.001)
    }

    fn enter(&mut self, phase: usize) {
        self.previous = Some(self.phase);
        (self.phase, self.elapsed, self.has_contact) = (phase, 0.0, false);
        self.start.clear();
    }

    /// Moves on by the clock, and gives how far through its phase it is.
    pub fn pass_time(&mut self, model: &Model, seconds: f32) -> f32 {
        let motion = &model[self.cue.motion];
        let is_over = self.elapsed >= self.length(model)
            && (self.has_contact || self.current(model).contact.is_none());
        let next =
            Some(self.phase + 1).filter(|&next| next < motion.phases.len()).or(motion.repeats_from);
        next.filter(|_| is_over).into_iter().for_each(|next| self.enter(next));
        self.elapsed += seconds;
        self.elapsed / self.length(model)
    }

    /// Like `pass_time`, for a gait. Its phases divide a stride equally.
    pub fn keep_step(&mut self, model: &Model, cycle: f32) -> f32 {
        let count = model[self.cue.motion].phases.len();
        let phase = ((cycle * count as f32) as usize).min(count - 1);
        if phase != self.phase {
            self.enter(phase);
        }
        cycle * count as f32 - phase as f32
    }

    /// Asks for a pose of those of its parts that are `free`. `inverse` takes the world to the body.
    pub fn request_pose(
        &mut self,
        (model, body): (&Model, &Body),
        (angles, frames): (&[Angles], &[Affine3A]),
        inverse: Affine3A,
        progress: f32,
        free: Parts,
        request: &mut PoseRequest,
    ) {
        if self.start.is_empty() {
            self.start.extend(
                angles
                    .iter()
                    .zip(frames)
                    .map(|(&angles, frame)| (angles, frame.translation.into())),
            );
        }
        let (phase, blend, granted) = (self.current(model), eased(progress), self.cue.parts & free);
        let (mut parts, mut goals) = (Parts::NONE, SmallVec::new());
        let mut claim_joint = |name| {
            self.joint(model, body, name)
                .filter(|&joint| body.joints[joint].part.overlaps(granted))
                .inspect(|&joint| parts |= body.joints[joint].part)
        };
        for &(name, axis, amount) in &phase.turns {
            let Some(joint) = claim_joint(name) else { continue };
            let wanted = match (axis, self.cue.amounts[amount]) {
                (Axis::Lift, metres) => metres,
                (Axis::Yaw | Axis::Roll, degrees)
                    if self.is_mirrored && model[name].twin == name =>
                {
                    -degrees.to_radians()
                }
                (Axis::Pitch | Axis::Yaw | Axis::Roll, degrees) => degrees.to_radians(),
            };
            let from = self.start[joint].0[axis as usize];
            request.angles[joint][axis as usize] = Some(from + (wanted - from) * blend);
        }
        for reach in &phase.reaches {
            let offset = reach.offset.map_or(Vec3::ZERO, |amounts| {
                self.offset(amounts.map(|amount| self.cue.amounts[amount]))
            });
            let goal = match reach.anchor {
                Anchor::Ground => Some(offset),
                Anchor::Joint(name) => self
                    .joint(model, body, name)
                    .map(|joint| frames[joint].transform_point3(offset)),
                Anchor::Thing(slot) => {
                    self.cue.targets[slot].map(|target| inverse.transform_point3(target) + offset)
                }
            };
            let Some((goal, joint)) = goal.and_then(|goal| Some((goal, claim_joint(reach.joint)?)))
            else {
                continue;
            };
            goals.push((joint, goal));
            let anchor = if let Anchor::Joint(name) = reach.anchor {
                self.joint(model, body, name)
            } else {
                None
            };
            // What the phase before has reached for is followed, and not approached all over again.
            let is_kept = self.previous.is_some_and(|previous| {
                model[self.cue.motion].phases[previous].reaches.contains(reach)
            });
            let blend = if is_kept { 1.0 } else { blend };
            request.reaches.push(Reaching {
                joint,
                goal: self.start[joint].1.lerp(goal, blend),
                anchor,
                parts: granted,
                is_final: blend >= 1.0,
            });
        }
        (self.parts, self.goals) = (parts, goals);
    }

    /// Notes whether the resulting pose has made the contact that its phase waits for.
    pub fn check_contact(&mut self, model: &Model, frames: &[Affine3A]) {
        let is_near = |within| {
            self.goals
                .iter()
                .all(|&(joint, goal)| goal.distance(frames[joint].translation.into()) < within)
        };
        self.has_contact = self.current(model).contact.is_some_and(is_near);
    }
}
