//! Draws everything that moves into one mesh for each frame. Far figures have less detail.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::Viewer;
use super::buildings::covers;
use super::mesh::{Colour, Shapes};
use crate::api::Form;

/// A figure with no skeleton is drawn as two boxes within this many metres, and as a marker beyond.
const BOX_FIGURE_DISTANCE: f32 = 170.0;
const MAX_BOX_FIGURES: usize = 500;
const DOOR_DISTANCE: f32 = 90.0;
const HIGHLIGHT: Colour = [255, 232, 60];

impl Viewer {
    pub(super) fn draw_crowd(&mut self) -> Shapes {
        let mut shapes = Shapes::with_capacity(self.last_crowd_size);
        self.stage.solids(&self.playback.simulation, &mut |solid| shapes.solid(&solid));
        self.draw_extras(&mut shapes);
        self.roofs.draw_moving(&self.scenery.buildings, &mut shapes);
        self.draw_doors(&mut shapes);
        self.draw_selection(&mut shapes);
        self.last_crowd_size = (shapes.positions.len(), shapes.indices.len());
        shapes
    }

    fn draw_extras(&self, shapes: &mut Shapes) {
        let (eye, mut box_figures) = (self.camera.eye(), 0);
        for extra in self.stage.extras() {
            let distance = extra.position.distance(eye);
            if distance < BOX_FIGURE_DISTANCE && box_figures < MAX_BOX_FIGURES {
                shapes.form(
                    Form::Box,
                    extra.position + Vec3::Y * 0.75,
                    Vec3::new(0.46, 1.5, 0.34),
                    extra.colour,
                );
                shapes.form(
                    Form::Box,
                    extra.position + Vec3::Y * 1.66,
                    Vec3::splat(0.26),
                    [190, 140, 104],
                );
                box_figures += 1;
            } else {
                // A marker grows with distance, or it would be too small to see.
                shapes.marker(
                    extra.position,
                    (distance / BOX_FIGURE_DISTANCE).max(1.0),
                    extra.colour,
                );
            }
        }
    }

    fn draw_doors(&self, shapes: &mut Shapes) {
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
        self.scenery
            .buildings
            .iter()
            .filter(|building| is_near(building.area))
            .for_each(|building| building.draw_doors(shapes, nearest));
    }

    /// The rectangle that is being dragged, and a ring round whatever is marked or selected.
    fn draw_selection(&self, shapes: &mut Shapes) {
        let simulation = &self.playback.simulation;
        if let Some([from, to]) = self.editor.dragged {
            let corners = [from, from.with_x(to.x), to, to.with_x(from.x), from]
                .map(|corner| corner.with_y(0.3));
            let width = (self.camera.distance / 300.0).max(0.07);
            corners.windows(2).for_each(|ends| shapes.strip(ends[0], ends[1], width, HIGHLIGHT));
        }
        let ringed =
            if self.editor.is_open { &self.editor.marked } else { self.selected.as_slice() };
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
