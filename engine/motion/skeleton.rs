//! Forward kinematics.

use glam::{Affine3A, Quat, Vec3};
use smallvec::SmallVec;

use crate::model::{Axis, Body, Joint, JointId, Parts};

/// By [`Axis`].
pub type Angles = [f32; 4];
/// The joints that move some other joint, ordered from the trunk outwards.
pub type Chain = SmallVec<[usize; 8]>;

/// From the KB's right, up and forward.
pub fn vector([right, up, forward]: [f32; 3]) -> Vec3 {
    Vec3::new(right, up, -forward)
}

pub fn clamped(joint: &Joint, angles: Angles) -> Angles {
    std::array::from_fn(|axis| angles[axis].clamp(joint.limits[axis][0], joint.limits[axis][1]))
}

/// The three turns in the order in which they nest, each with its axis.
pub fn hinges(joint: &Joint) -> [(usize, Vec3); 3] {
    [
        (Axis::Yaw as usize, Vec3::NEG_Y * joint.side),
        (Axis::Pitch as usize, Vec3::X),
        (Axis::Roll as usize, Vec3::Z * joint.side),
    ]
}

/// A joint in its parent's space.
pub fn local(joint: &Joint, angles: Angles) -> Affine3A {
    let turns = hinges(joint).into_iter().filter(|&(axis, _)| angles[axis] != 0.0);
    let rotation = turns.fold(Quat::IDENTITY, |outer, (index, axis)| {
        outer * Quat::from_axis_angle(axis, angles[index])
    });
    Affine3A::from_rotation_translation(
        rotation,
        vector(joint.offset) + Vec3::Y * angles[Axis::Lift as usize],
    )
}

/// Each joint in the body's space.
pub fn place(body: &Body, angles: &[Angles], frames: &mut Vec<Affine3A>) {
    frames.clear();
    for (joint, &angles) in body.joints.iter().zip(angles) {
        let frame = local(joint, angles);
        frames.push(joint.parent.map_or(frame, |parent| frames[parent] * frame));
    }
}

pub fn find_joint(body: &Body, name: JointId) -> Option<usize> {
    body.joints.iter().position(|joint| joint.name == name)
}

/// The ancestors of `end`, up to the first that is outside `parts`. The root is never included.
pub fn chain(body: &Body, end: usize, parts: Parts) -> Chain {
    let above = std::iter::successors(body.joints[end].parent, |&joint| body.joints[joint].parent);
    let mut chain: Chain =
        above.take_while(|&joint| joint > 0 && body.joints[joint].part.overlaps(parts)).collect();
    chain.reverse();
    chain
}
