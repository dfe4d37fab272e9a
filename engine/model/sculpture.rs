//! A user's own figure or prop, as triangles. It has x to the right, y up and z backward, with its
//! foot at the origin.

use glam::{Affine3A, Quat, Vec3};

#[derive(Debug, Default)]
pub struct Sculpture {
    pub patches: Vec<Patch>,
    /// PNG or JPEG files.
    pub pictures: Vec<Vec<u8>>,
    /// Each after its parent. A prop has none.
    pub bones: Vec<Bone>,
    /// The least and the greatest corner.
    pub bounds: [Vec3; 2],
}

/// The triangles of one material.
#[derive(Debug, Default)]
pub struct Patch {
    pub picture: Option<usize>,
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "show"), allow(dead_code))]
pub struct Corner {
    /// At rest.
    pub position: Vec3,
    pub normal: Vec3,
    pub texel: [f32; 2],
    /// In linear light.
    pub colour: [f32; 4],
    /// The bones that move it, each with its share.
    pub weights: [(u32, f32); 4],
}

#[derive(Debug)]
pub struct Bone {
    pub parent: Option<usize>,
    /// Where it is at rest.
    pub position: Vec3,
    /// The joint that it follows, by position in the body, and the turn that first brings it from
    /// the file's pose to the body's.
    pub joint: Option<(usize, Quat)>,
}

impl Sculpture {
    /// Takes every corner and bone through a turn, an even scale and a shift.
    #[cfg_attr(not(feature = "models"), allow(dead_code))]
    pub fn transform(&mut self, by: Affine3A) {
        self.bounds = [Vec3::MAX, Vec3::MIN];
        for corner in self.patches.iter_mut().flat_map(|patch| &mut patch.corners) {
            corner.position = by.transform_point3(corner.position);
            corner.normal = by.transform_vector3(corner.normal).normalize_or(Vec3::Y);
            self.bounds =
                [self.bounds[0].min(corner.position), self.bounds[1].max(corner.position)];
        }
        self.bones.iter_mut().for_each(|bone| bone.position = by.transform_point3(bone.position));
    }
}
