//! Flat-shaded, coloured triangles. All that is drawn is gathered into a few such meshes.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Affine3A, Vec3};

use crate::api::{Form, Solid};

pub type Colour = [u8; 3];

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| (level as f32 / 255.0).powf(2.2)));
/// By [`Form`]: each face's corners, anticlockwise from outside.
static FACES: LazyLock<[Vec<Vec<Vec3>>; 4]> = LazyLock::new(|| {
    let corner = std::f32::consts::FRAC_1_SQRT_2;
    [
        turned(4, &[(-0.5, corner), (0.5, corner)]),
        turned(7, &[(-0.5, 0.22), (-0.2, 0.5), (0.2, 0.5), (0.5, 0.22)]),
        turned(8, &[(-0.5, 0.52), (0.5, 0.52)]),
        turned(8, &[(-0.5, 0.52), (0.5, 0.01)]),
    ]
});

/// As on a lathe: rings of a height and a radius, with a lid at each end.
fn turned(sides: usize, rings: &[(f32, f32)]) -> Vec<Vec<Vec3>> {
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
    let lids = [
        (0..sides).rev().map(|side| point(rings[0], side)).collect(),
        (0..sides).map(|side| point(rings[rings.len() - 1], side)).collect(),
    ];
    rings.windows(2).flat_map(band).chain(lids).collect()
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

    /// Convex, flat, and anticlockwise from the side that is seen.
    pub fn face(&mut self, corners: &[Vec3], colour: Colour) {
        let (first, count) = (self.positions.len() as u32, corners.len());
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]).normalize_or(Vec3::Y);
        let [red, green, blue] = colour.map(|level| LINEAR[usize::from(level)]);
        self.positions.extend(corners.iter().map(|own| own.to_array()));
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
                .for_each(|(own, &corner)| *own = solid.placement.transform_point3(corner));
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

    /// Between any two opposite corners.
    pub fn block(&mut self, a: Vec3, b: Vec3, colour: Colour) {
        self.form(Form::Box, (a + b) / 2.0, (a - b).abs(), colour);
    }

    /// Level, at the height of `a`.
    pub fn tile(&mut self, a: Vec3, b: Vec3, colour: Colour) {
        let (least, most) = (a.min(b).with_y(a.y), a.max(b).with_y(a.y));
        self.face(&[least, least.with_z(most.z), most, most.with_z(least.z)], colour);
    }

    /// Level, between two points, and as far again beyond each as to either side.
    pub fn strip(&mut self, from: Vec3, to: Vec3, width: f32, colour: Colour) {
        let along = (to - from).normalize_or(Vec3::X) * width / 2.0;
        let (aside, from, to) = (along.cross(Vec3::Y), from - along, to + along);
        self.face(&[from + aside, to + aside, to - aside, from - aside], colour);
    }

    /// The cheapest thing that shows from every side: four corners that share their faces.
    pub fn marker(&mut self, foot: Vec3, size: f32, colour: Colour) {
        let (first, [red, green, blue]) =
            (self.positions.len() as u32, colour.map(|level| LINEAR[usize::from(level)]));
        let corners = [
            Vec3::new(0.0, 1.8, 0.0),
            Vec3::new(0.0, 0.0, 0.7),
            Vec3::new(0.6, 0.0, -0.35),
            Vec3::new(-0.6, 0.0, -0.35),
        ];
        self.positions.extend(corners.map(|own| (foot + own * size).to_array()));
        self.normals.extend([[0.0, 1.0, 0.0]; 4]);
        self.colours.extend([[red, green, blue, 1.0]; 4]);
        self.indices.extend([0, 1, 2, 0, 2, 3, 0, 3, 1].map(|own| first + own));
    }

    /// Moves all that has been added since there were so many corners.
    pub fn shift(&mut self, since: usize, by: Affine3A) {
        self.positions[since..]
            .iter_mut()
            .for_each(|own| *own = by.transform_point3((*own).into()).into());
    }
}
