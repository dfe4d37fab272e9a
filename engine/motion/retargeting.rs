//! Gives a body's pose to a figure that has bones and proportions of its own.

use glam::{Affine3A, Quat, Vec3};

use super::{eased, vector};
use crate::model::{Body, Sculpture};

/// As shares of the height of the hips: between these two depths a crouch becomes a sitting.
const SITTING: [f32; 2] = [0.15, 0.4];

/// For each bone, what takes it from where it rests to where it is. Each bone turns as its joint
/// does and keeps its own length, and `joints` are moved to where their bones then are.
pub fn retarget(sculpture: &Sculpture, body: &Body, joints: &mut [Affine3A]) -> Vec<Affine3A> {
    let bones = &sculpture.bones;
    let mut moves = vec![Affine3A::IDENTITY; bones.len()];
    // For each joint, the bone that follows it, or else the nearest one above.
    let mut followers: Vec<Option<usize>> = Vec::with_capacity(body.joints.len());
    for (index, joint) in body.joints.iter().enumerate() {
        let above = joint.parent.and_then(|parent| followers[parent]);
        let follower = bones.iter().enumerate().find_map(|(bone, given)| {
            given.joint.filter(|&(followed, _)| followed == index).map(|(_, turn)| (bone, turn))
        });
        followers.push(follower.map(|(bone, _)| bone).or(above));
        let Some((bone, to_rest)) = follower else { continue };
        let rest = bones[bone].position;
        let position = match above {
            Some(above) => moves[above].transform_point3(rest),
            None => root_position(rest, vector(joint.offset).y, joints[index].translation.y),
        };
        let turn = Quat::from_mat3a(&joints[index].matrix3) * to_rest;
        moves[bone] =
            Affine3A::from_rotation_translation(turn, position) * Affine3A::from_translation(-rest);
        joints[index].translation = position.into();
    }
    for (index, bone) in bones.iter().enumerate().filter(|(_, bone)| bone.joint.is_none()) {
        moves[index] = bone.parent.map_or(Affine3A::IDENTITY, |parent| moves[parent]);
    }
    moves
}

/// Short legs bob and crouch less than long ones, but everyone sits at the height of the seat.
fn root_position(rest: Vec3, standing: f32, posed: f32) -> Vec3 {
    let share = posed / standing.max(0.01);
    let sitting = eased((1.0 - share - SITTING[0]) / (SITTING[1] - SITTING[0]));
    rest.with_y(rest.y * share + (posed - rest.y * share) * sitting)
}
