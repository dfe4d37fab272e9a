//! Feet stay where they were put, and a gait says when each may move.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3};

use super::skeleton::{Chain, chain, find_joint};
use super::{Cue, eased};
use crate::model::{Body, Model};

/// Strides a second, when shuffling on the spot.
const SLOWEST_CADENCE: f32 = 0.9;
/// In seconds, for a step that the gait did not call for.
const UNPLANNED_STEP_SECONDS: f32 = 0.22;
/// As parts of a leg's length: how far the hips may sink, and a resting foot be out of place.
const DEEPEST_DIP: f32 = 0.2;
const SLACK: f32 = 0.13;
/// In metres.
const MAX_SLIP: f32 = 0.01;

pub struct Foot {
    pub joint: usize,
    pub leg: Chain,
    /// In the world.
    pub goal: Vec3,
    /// While it is off the ground: where it left it, and how far it has got.
    pub swing: Option<(Vec3, f32)>,
    /// Some motion is moving this leg.
    pub is_posed: bool,
    /// In the body at rest: where it is, and the top of its leg.
    home: Vec3,
    hip: Vec3,
}

#[derive(Default)]
pub struct Feet {
    pub all: Vec<Foot>,
    /// How far through a stride the body is, if it is stepping.
    pub cycle: Option<f32>,
}

impl Foot {
    /// How far the hips must sink for it to get to its goal.
    fn dip(&self, inverse: Affine3A) -> f32 {
        let (apart, length) =
            (self.hip - inverse.transform_point3(self.goal), self.hip.distance(self.home));
        apart.y - (length * length - apart.with_y(0.0).length_squared()).max(0.0).sqrt()
    }

    fn deepest_dip(&self) -> f32 {
        DEEPEST_DIP * self.hip.distance(self.home)
    }
}

impl Feet {
    pub fn new(model: &Model, body: &Body, rest: &[Affine3A], root: Affine3A) -> Self {
        let mut joints: Vec<usize> = body
            .gaits
            .iter()
            .flat_map(|&(_, gait)| &model[gait].footfalls)
            .filter_map(|footfall| find_joint(body, footfall.foot))
            .collect();
        joints.sort_unstable();
        joints.dedup();
        let foot = |joint: usize| {
            let (leg, home) =
                (chain(body, joint, body.joints[joint].part), Vec3::from(rest[joint].translation));
            Some(Foot {
                joint,
                hip: rest[*leg.first()?].translation.into(),
                leg,
                goal: root.transform_point3(home),
                swing: None,
                is_posed: false,
                home,
            })
        };
        Self { all: joints.into_iter().filter_map(foot).collect(), cycle: None }
    }

    /// Moves on through the stride, and gives the strides a second.
    pub fn advance_stride(
        &mut self,
        model: &Model,
        gait: &Cue,
        root: Affine3A,
        velocity: Vec3,
        seconds: f32,
    ) -> f32 {
        let (motion, stature) = (&model[gait.motion], root.matrix3.y_axis.length());
        let must_step = |foot: &Foot| {
            let astray = foot.goal.distance(root.transform_point3(foot.home))
                > SLACK * stature * foot.hip.distance(foot.home);
            !foot.is_posed
                && (astray
                    || (foot.swing.is_some() && self.cycle.is_some() && velocity.length() > 0.02))
        };
        let stride = motion.stride.map_or(1.0, |stride| gait.amounts[stride]).max(0.1) * stature;
        let cadence = (velocity.length() / stride).max(SLOWEST_CADENCE);
        // From standing, the first step is about half the usual length.
        let first = motion.footfalls.first().map_or(0.0, |footfall| {
            footfall.swing[1] - (footfall.swing[1] - footfall.swing[0]).rem_euclid(1.0) * 0.6
        });
        let is_stepping = velocity.length() > 0.1 || self.all.iter().any(must_step);
        self.cycle = is_stepping
            .then(|| self.cycle.map_or(first, |cycle| cycle + cadence * seconds).rem_euclid(1.0));
        cadence
    }

    pub fn step(
        &mut self,
        (model, body): (&Model, &Body),
        gait: &Cue,
        root: Affine3A,
        velocity: Vec3,
        cadence: f32,
        seconds: f32,
    ) {
        let (inverse, stature) = (root.inverse(), root.matrix3.y_axis.length());
        for foot in self.all.iter_mut().filter(|foot| !foot.is_posed) {
            let footfall = model[gait.motion]
                .footfalls
                .iter()
                .find(|footfall| footfall.foot == body.joints[foot.joint].name);
            let ([leaves, lands], lift) = footfall
                .map_or(([0.0; 2], 0.05), |footfall| (footfall.swing, gait.amounts[footfall.lift]));
            let airborne = (lands - leaves).rem_euclid(1.0);
            let due = self
                .cycle
                .map(|cycle| (lands - cycle).rem_euclid(1.0))
                .filter(|&left| left < airborne)
                .map(|left| left / cadence);
            // A foot lifts when the gait calls for it, or when it is too far behind to stay down.
            // A call that is about to end is ignored, or a foot that has just landed would lift.
            let is_called = due.is_some_and(|left| left > 2.0 * seconds);
            if foot.swing.is_none() && (is_called || foot.dip(inverse) > foot.deepest_dip()) {
                foot.swing = Some((foot.goal, 0.0));
            }
            let Some((from, progress)) = foot.swing else { continue };
            let left = due.unwrap_or((1.0 - progress) * UNPLANNED_STEP_SECONDS).max(0.0);
            let progress = (progress
                + (1.0 - progress) * seconds
                    / (left + if due.is_some() { seconds } else { 0.0 }).max(seconds))
            .min(1.0);
            let landing = root.transform_point3(foot.home)
                + velocity * (left + (1.0 - airborne) / 2.0 / cadence);
            foot.goal = from.lerp(landing, eased(progress))
                + Vec3::Y * lift * stature * (PI * progress).sin().max(0.0);
            foot.swing = (progress < 0.999).then_some((from, progress));
        }
    }

    /// A foot that its leg can no longer hold in place takes a step, and is not dragged.
    pub fn lift_slipping_feet(&mut self, root: Affine3A, frames: &[Affine3A]) {
        for foot in self.all.iter_mut().filter(|foot| foot.swing.is_none()) {
            let actual = root.transform_point3(frames[foot.joint].translation.into());
            foot.swing = (actual.distance(foot.goal) > MAX_SLIP).then_some((foot.goal, 0.0));
        }
    }

    /// How far the hips must sink for every leg to get to its foot.
    pub fn dip(&self, inverse: Affine3A) -> f32 {
        let dips = self
            .all
            .iter()
            .filter(|foot| !foot.is_posed)
            .map(|foot| foot.dip(inverse).min(foot.deepest_dip()));
        dips.fold(0.0, f32::max)
    }
}
