//! Inverse kinematics by damped least squares, within the joints' limits.

use glam::{Affine3A, Mat3, Vec3};
use smallvec::SmallVec;

use super::skeleton::{Angles, hinges, local, vector};
use crate::model::Body;

const ROUNDS: usize = 16;
/// A tip this many metres from its goal has reached it.
const PRECISION: f32 = 0.001;
/// In metres, for one round.
const LONGEST_STEP: f32 = 0.15;
const DAMPING: f32 = 0.02;

pub struct Limb<'a> {
    body: &'a Body,
    /// Where the first of `chain` hangs.
    base: Affine3A,
    chain: &'a [usize],
    end: usize,
}

/// One axis of one joint.
struct Hinge {
    joint: usize,
    axis: usize,
    position: Vec3,
    direction: Vec3,
}

impl<'a> Limb<'a> {
    /// As it hangs in the pose of `frames`. `None` if the chain is empty.
    pub fn new(
        body: &'a Body,
        frames: &[Affine3A],
        chain: &'a [usize],
        end: usize,
    ) -> Option<Self> {
        let base = frames[body.joints[*chain.first()?].parent?];
        Some(Self { body, base, chain, end })
    }

    /// Where the tip is, and the hinges that can turn.
    fn tip_and_hinges(&self, angles: &[Angles]) -> (Vec3, SmallVec<[Hinge; 12]>) {
        let (mut frame, mut found) = (self.base, SmallVec::new());
        for &index in self.chain {
            let (joint, mut turned) = (&self.body.joints[index], frame.matrix3);
            frame *= local(joint, angles[index]);
            for (axis, direction) in hinges(joint) {
                if joint.limits[axis][0] < joint.limits[axis][1] {
                    found.push(Hinge {
                        joint: index,
                        axis,
                        position: frame.translation.into(),
                        direction: turned.mul_vec3(direction),
                    });
                }
                if angles[index][axis] != 0.0 {
                    turned *= glam::Mat3A::from_axis_angle(direction, angles[index][axis]);
                }
            }
        }
        (frame.transform_point3(vector(self.body.joints[self.end].offset)), found)
    }

    /// Moves the chain from where it is towards a goal, and gives how far short it falls.
    pub fn approach(&self, angles: &mut [Angles], goal: Vec3) -> f32 {
        for _ in 0..ROUNDS {
            let (tip, mut free) = self.tip_and_hinges(angles);
            if tip.distance(goal) < PRECISION {
                return tip.distance(goal);
            }
            let error = (goal - tip).clamp_length_max(LONGEST_STEP);
            let pull = |hinge: &Hinge| hinge.direction.cross(tip - hinge.position);
            // The damping grows with the error, which keeps a limb still when its goal is out of reach.
            let damping = DAMPING * DAMPING + 0.2 * error.length_squared();
            let force = |free: &[Hinge]| {
                let outer = |column: Vec3| {
                    Mat3::from_cols(column * column.x, column * column.y, column * column.z)
                };
                free.iter()
                    .map(pull)
                    .map(outer)
                    .fold(Mat3::IDENTITY * damping, |sum, product| sum + product)
                    .inverse()
                    * error
            };
            // A hinge that is pressed against its limit is left out, so that the others do its work.
            let first = force(&free);
            free.retain(|hinge| {
                let [least, most] = self.body.joints[hinge.joint].limits[hinge.axis];
                let angle = angles[hinge.joint][hinge.axis];
                if pull(hinge).dot(first) < 0.0 { angle > least } else { angle < most }
            });
            let force = force(&free);
            for hinge in &free {
                let [least, most] = self.body.joints[hinge.joint].limits[hinge.axis];
                let angle = &mut angles[hinge.joint][hinge.axis];
                *angle = (*angle + pull(hinge).dot(force).clamp(-0.5, 0.5)).clamp(least, most);
            }
        }
        self.tip_and_hinges(angles).0.distance(goal)
    }

    /// Like `approach`, but if that falls short it tries again from a pose that `attempt` picks.
    pub fn reach(&self, angles: &mut [Angles], goal: Vec3, attempt: Option<u32>) -> f32 {
        let short = self.approach(angles, goal);
        let Some(attempt) = attempt.filter(|_| short >= 10.0 * PRECISION) else { return short };
        let kept: SmallVec<[Angles; 8]> = self.chain.iter().map(|&joint| angles[joint]).collect();
        for (count, &index) in self.chain.iter().enumerate() {
            for (axis, &[least, most]) in self.body.joints[index].limits[..3].iter().enumerate() {
                // Multiples of irrational numbers fill the range evenly.
                let fraction =
                    ((attempt % 4096) as f32 * ((3 * count + axis) as f32 + 1.3).sqrt()).fract();
                angles[index][axis] = least + (most - least) * fraction;
            }
        }
        let other = self.approach(angles, goal);
        if other < 10.0 * PRECISION {
            return other;
        }
        self.chain.iter().zip(kept).for_each(|(&index, before)| angles[index] = before);
        short
    }
}
