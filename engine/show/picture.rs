//! Turns the stage's solids and sculptures into triangles, with as much detail as will show.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};

use super::camera::{Camera, Projector, Sight};
use super::mesh::Shapes;
use crate::api::{Canvas, Sculpture, Solid};

/// In points of the screen. A smaller solid is left out.
const SMALLEST_SOLID: f32 = 1.5;

/// The triangles that have one texture.
pub struct Textured {
    pub sculpture: Arc<Sculpture>,
    pub picture: Option<usize>,
    pub shapes: Shapes,
}

/// All that is drawn anew in each frame.
pub struct Picture {
    pub shapes: Shapes,
    pub textured: Vec<Textured>,
    projector: Projector,
    sight: Sight,
    eye: Vec3A,
    points_per_metre: f32,
}

impl Picture {
    pub fn new(camera: &Camera, shapes: Shapes) -> Self {
        let (projector, points_per_metre) = (camera.projector(), camera.metres_per_point().recip());
        Self {
            shapes,
            textured: Vec::new(),
            projector,
            sight: camera.sight(),
            eye: camera.eye().into(),
            points_per_metre,
        }
    }
}

impl Canvas for Picture {
    fn solid(&mut self, solid: &Solid) {
        let (axes, middle) = (&solid.placement.matrix3, solid.placement.translation);
        let scale = self.points_per_metre / middle.distance(self.eye).max(0.1);
        let width = axes.x_axis.length_squared().max(axes.z_axis.length_squared()).sqrt();
        let is_large = width > 4.0;
        if width.max(axes.y_axis.length()) * scale >= SMALLEST_SOLID
            && (is_large || self.projector.shows(middle.into()))
        {
            self.shapes.solid(solid, width * scale);
        }
    }

    fn is_in_the_way(&self, [least, most]: [Vec3; 2]) -> bool {
        self.sight.is_blocked_by([least - 0.3, most + 0.3])
    }

    fn sculpture(&mut self, sculpture: &Arc<Sculpture>, frame: Affine3A, bones: &[Affine3A]) {
        let bones: Vec<Affine3A> = bones.iter().map(|&bone| frame * bone).collect();
        for patch in &sculpture.patches {
            let is_its = |known: &Textured| {
                Arc::ptr_eq(&known.sculpture, sculpture) && known.picture == patch.picture
            };
            let index = self.textured.iter().position(is_its).unwrap_or_else(|| {
                self.textured.push(Textured {
                    sculpture: sculpture.clone(),
                    picture: patch.picture,
                    shapes: Shapes::default(),
                });
                self.textured.len() - 1
            });
            let shapes = &mut self.textured[index].shapes;
            let first = shapes.positions.len() as u32;
            for corner in &patch.corners {
                let (mut position, mut normal) = (Vec3::ZERO, Vec3::ZERO);
                for &(bone, share) in corner.weights.iter().filter(|(_, share)| *share > 0.0) {
                    let bone = bones.get(bone as usize).unwrap_or(&frame);
                    position += bone.transform_point3(corner.position) * share;
                    normal += bone.transform_vector3(corner.normal) * share;
                }
                shapes.positions.push(position.into());
                shapes.normals.push(normal.into());
                shapes.colours.push(corner.colour);
                shapes.texels.push(corner.texel);
            }
            shapes.indices.extend(patch.indices.iter().map(|index| first + index));
        }
    }
}
