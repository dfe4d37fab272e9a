//! Flat-shaded, coloured triangles. All that is drawn is gathered into a few such meshes.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Affine3A, Vec3};

use crate::api::{Form, Solid};

pub type Colour = [u8; 3];

static LINEAR_LEVELS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| (level as f32 / 255.0).powf(2.2)));
/// For each [`Form`], the corners of each of its faces, anticlockwise from outside.
static FACES: LazyLock<[Vec<Vec<Vec3>>; 4]> = LazyLock::new(|| {
    let corner = std::f32::consts::FRAC_1_SQRT_2;
    [
        revolved_faces(4, &[(-0.5, corner), (0.5, corner)]),
        revolved_faces(7, &[(-0.5, 0.22), (-0.2, 0.5), (0.2, 0.5), (0.5, 0.22)]),
        revolved_faces(8, &[(-0.5, 0.52), (0.5, 0.52)]),
        revolved_faces(8, &[(-0.5, 0.52), (0.5, 0.01)]),
    ]
});

/// The faces of a solid of revolution, capped at both ends. Each ring is a height and a radius.
fn revolved_faces(sides: usize, rings: &[(f32, f32)]) -> Vec<Vec<Vec3>> {
    let point = |(height, radius): (f32, f32), side: usize| {
        let (sine, cosine) = ((side as f32 + 0.5) / sides as f32 * TAU).sin_cos();
        Vec3::new(sine * radius, height, cosine * radius)
    };
    let band = |pair: &[(f32, f32)]| {
        (0..sides)
            .map(|side| {
                vec![
                    point(pair[0], side),
                    point(pair[0], side + 1),
                    point(pair[1], side + 1),
                    point(pair[1], side),
                ]
            })
            .collect::<Vec<_>>()
    };
    let caps = [
        (0..sides).rev().map(|side| point(rings[0], side)).collect(),
        (0..sides).map(|side| point(rings[rings.len() - 1], side)).collect(),
    ];
    rings.windows(2).flat_map(band).chain(caps).collect()
}

#[derive(Default)]
pub struct Shapes {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
}

impl Shapes {
    pub fn with_capacity((corners, indices): (usize, usize)) -> Self {
        Self {
            positions: Vec::with_capacity(corners),
            normals: Vec::with_capacity(corners),
            colours: Vec::with_capacity(corners),
            indices: Vec::with_capacity(indices),
        }
    }

    /// Adds a flat, convex face. Its corners go anticlockwise, from the side that is seen.
    pub fn face(&mut self, corners: &[Vec3], colour: Colour) {
        let (first, count) = (self.positions.len() as u32, corners.len());
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]).normalize_or(Vec3::Y);
        let [red, green, blue] = colour.map(|level| LINEAR_LEVELS[usize::from(level)]);
        self.positions.extend(corners.iter().map(|corner| corner.to_array()));
        self.normals.extend(std::iter::repeat_n(normal.to_array(), count));
        self.colours.extend(std::iter::repeat_n([red, green, blue, 1.0], count));
        (2..count as u32)
            .for_each(|next| self.indices.extend([first, first + next - 1, first + next]));
    }

    pub fn solid(&mut self, solid: &Solid) {
        let mut corners = [Vec3::ZERO; 8];
        for face in &FACES[solid.form as usize] {
            corners
                .iter_mut()
                .zip(face)
                .for_each(|(placed, &corner)| *placed = solid.placement.transform_point3(corner));
            self.face(&corners[..face.len()], solid.colour);
        }
    }

    pub fn form(&mut self, form: Form, middle: Vec3, size: Vec3, colour: Colour) {
        self.solid(&Solid {
            form,
            placement: Affine3A::from_translation(middle) * Affine3A::from_scale(size),
            colour,
        });
    }

    /// Adds a box between two opposite corners.
    pub fn block(&mut self, from: Vec3, to: Vec3, colour: Colour) {
        self.form(Form::Box, (from + to) / 2.0, (from - to).abs(), colour);
    }

    /// Adds a level rectangle between two opposite corners, at the height of `from`.
    pub fn tile(&mut self, from: Vec3, to: Vec3, colour: Colour) {
        let (least, most) = (from.min(to).with_y(from.y), from.max(to).with_y(from.y));
        self.face(&[least, least.with_z(most.z), most, most.with_z(least.z)], colour);
    }

    /// Adds a level strip between two points. It goes half its width past each, to fill corners.
    pub fn strip(&mut self, from: Vec3, to: Vec3, width: f32, colour: Colour) {
        let along = (to - from).normalize_or(Vec3::X) * width / 2.0;
        let (aside, from, to) = (along.cross(Vec3::Y), from - along, to + along);
        self.face(&[from + aside, to + aside, to - aside, from - aside], colour);
    }

    /// Adds a three-sided pyramid, which is the cheapest shape that shows from every side.
    pub fn marker(&mut self, foot: Vec3, size: f32, colour: Colour) {
        let (first, [red, green, blue]) =
            (self.positions.len() as u32, colour.map(|level| LINEAR_LEVELS[usize::from(level)]));
        let corners = [
            Vec3::new(0.0, 1.8, 0.0),
            Vec3::new(0.0, 0.0, 0.7),
            Vec3::new(0.6, 0.0, -0.35),
            Vec3::new(-0.6, 0.0, -0.35),
        ];
        self.positions.extend(corners.map(|corner| (foot + corner * size).to_array()));
        self.normals.extend([[0.0, 1.0, 0.0]; 4]);
        self.colours.extend([[red, green, blue, 1.0]; 4]);
        self.indices.extend([0, 1, 2, 0, 2, 3, 0, 3, 1].map(|index| first + index));
    }

    /// Transforms the corners from index `since` on.
    pub fn transform_since(&mut self, since: usize, by: Affine3A) {
        self.positions[since..]
            .iter_mut()
            .for_each(|position| *position = by.transform_point3((*position).into()).into());
    }
}
