//! Coloured triangles. All that is drawn is gathered into a few such meshes.

use std::sync::LazyLock;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::forms::Template;
use crate::api::{Form, Solid};

pub type Colour = [u8; 3];

static LINEAR_LEVELS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| (level as f32 / 255.0).powf(2.2)));
/// Scenery is drawn once, as if it were so many points of the screen across.
const USUAL_WIDTH: f32 = 12.0;

#[derive(Default)]
pub struct Shapes {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub colours: Vec<[f32; 4]>,
    /// Only where there is a texture.
    pub texels: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

impl Shapes {
    pub fn with_capacity((corners, indices): (usize, usize)) -> Self {
        Self {
            positions: Vec::with_capacity(corners),
            normals: Vec::with_capacity(corners),
            colours: Vec::with_capacity(corners),
            texels: Vec::new(),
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

    /// `width` is how many points of the screen it is across.
    pub fn solid(&mut self, solid: &Solid, width: f32) {
        let (template, first) = (Template::of(solid.form, width), self.positions.len() as u32);
        let Mat3A { x_axis, y_axis, z_axis } = solid.placement.matrix3;
        // The renderer brings each normal to a length of 1.
        let for_normals = Mat3A::from_cols(
            x_axis / x_axis.length_squared(),
            y_axis / y_axis.length_squared(),
            z_axis / z_axis.length_squared(),
        );
        // How much of a pill's length is in its round ends.
        let ends = match solid.form {
            Form::Pill => (x_axis.length_squared().min(z_axis.length_squared())
                / y_axis.length_squared())
            .sqrt()
            .min(1.0),
            _ => 1.0,
        };
        let narrowing = 1.0 - solid.taper;
        self.positions.extend(template.corners.iter().map(|corner| {
            let height = corner.position.y * ends + corner.end * (1.0 - ends) / 2.0;
            let position = (corner.position * (1.0 - narrowing * (height + 0.5))).with_y(height);
            solid.placement.transform_point3a(position).to_array()
        }));
        self.normals.extend(template.corners.iter().map(|corner| {
            let rise = corner.normal.y / ends
                + narrowing * corner.normal.dot(corner.position * Vec3A::new(1.0, 0.0, 1.0));
            (for_normals * corner.normal.with_y(rise)).to_array()
        }));
        let [red, green, blue] = solid.colour.map(|level| LINEAR_LEVELS[usize::from(level)]);
        self.colours.extend(std::iter::repeat_n([red, green, blue, 1.0], template.corners.len()));
        self.indices.extend(template.indices.iter().map(|index| first + index));
    }

    pub fn form(&mut self, form: Form, middle: Vec3, size: Vec3, colour: Colour) {
        let placement =
            Affine3A::from_translation(middle) * Affine3A::from_scale(size.max(Vec3::splat(0.001)));
        self.solid(&Solid { form, taper: 1.0, placement, colour }, USUAL_WIDTH);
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
}
