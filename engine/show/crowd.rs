//! Draws everything that moves into one mesh for each frame. Far figures have less detail.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec3};

use super::Show;
use super::buildings::covers;
use super::mesh::{Colour, Shapes};
use super::picture::Picture;
use crate::api::{Form, Id, Solid};

/// A figure with no skeleton is drawn as a peg within this many metres, and as a marker beyond.
const PEG_DISTANCE: f32 = 170.0;
const MAX_PEGS: usize = 500;
const DOOR_DISTANCE: f32 = 90.0;
const FAR_FACE: Colour = [190, 140, 104];
const HIGHLIGHT: Colour = [255, 232, 60];

impl Show {
    pub(super) fn draw_crowd(&mut self) -> Picture {
        let mut picture = Picture::new(&self.camera, Shapes::with_capacity(self.last_crowd_size));
        self.stage.draw(&self.playback.simulation, self.camera.focus, &mut picture);
        let shapes = &mut picture.shapes;
        self.draw_extras(shapes);
        self.draw_walls_and_doors(shapes);
        self.last_crowd_size = (shapes.positions.len(), shapes.indices.len());
        picture
    }

    fn draw_extras(&self, shapes: &mut Shapes) {
        let (eye, mut pegs) = (self.camera.eye(), 0);
        for extra in self.stage.extras() {
            let distance = extra.position.distance(eye);
            if distance < PEG_DISTANCE && pegs < MAX_PEGS {
                for (height, size, colour) in [
                    (0.72, Vec3::new(0.5, 1.44, 0.42), extra.colour),
                    (1.58, Vec3::splat(0.32), FAR_FACE),
                ] {
                    let placement = Affine3A::from_translation(extra.position + Vec3::Y * height)
                        * Affine3A::from_scale(size);
                    shapes.solid(&Solid { form: Form::Pill, taper: 1.0, placement, colour }, 0.0);
                }
                pegs += 1;
            } else {
                // A marker grows with distance, or it would be too small to see.
                shapes.marker(extra.position, (distance / PEG_DISTANCE).max(1.0), extra.colour);
            }
        }
    }

    fn draw_walls_and_doors(&self, shapes: &mut Shapes) {
        let nearest = |door: Vec3| {
            self.stage
                .actors()
                .iter()
                .map(|actor| actor.position.distance(door))
                .fold(f32::MAX, f32::min)
        };
        let is_near = |area| {
            self.camera.distance < 2.0 * DOOR_DISTANCE
                && covers(area, self.camera.focus, DOOR_DISTANCE)
        };
        for index in self.roofs.buildings_around(self.camera.focus) {
            let building = &self.scenery.buildings[index];
            if building.id.is_some()
                && is_near(building.area)
                && !self.roofs.is_lifted(index, building)
            {
                building.draw_doors(shapes, &nearest);
            }
        }
        for index in self.roofs.opened() {
            self.scenery.buildings[index].draw_far_walls(shapes, &self.camera, &nearest);
        }
    }

    /// Outlines a rectangle of the ground.
    #[cfg(feature = "view")]
    pub fn draw_rectangle(&self, shapes: &mut Shapes, [from, to]: [Vec3; 2]) {
        let corners =
            [from, from.with_x(to.x), to, to.with_x(from.x), from].map(|corner| corner.with_y(0.3));
        let width = (self.camera.distance / 300.0).max(0.07);
        corners.windows(2).for_each(|ends| shapes.strip(ends[0], ends[1], width, HIGHLIGHT));
    }

    /// A ring on the ground round each.
    pub fn draw_rings(&self, shapes: &mut Shapes, ringed: &[Id]) {
        let simulation = &self.playback.simulation;
        for (foot, _) in ringed.iter().filter_map(|&id| self.stage.find(simulation, id)) {
            let at = |step: usize| {
                foot.with_y(0.04)
                    + Quat::from_rotation_y(step as f32 * TAU / 20.0)
                        * Vec3::X
                        * (self.camera.distance / 70.0).max(0.6)
            };
            (0..20).for_each(|step| {
                shapes.strip(
                    at(step),
                    at(step + 1),
                    (self.camera.distance / 400.0).max(0.07),
                    HIGHLIGHT,
                )
            });
        }
    }
}
