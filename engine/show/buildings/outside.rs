//! A whole building: its walls, windows, doors and roof.

use glam::{Affine3A, Quat, Vec3};

use super::wall::{HALF_GAP, HALF_WALL, LINTEL, SILL, Wall};
use super::{Building, STOREY};
use crate::api::{Form, Solid, blend};
use crate::show::mesh::{Colour, Shapes};
use crate::show::pseudo_random;
use crate::show::scenery::palette::{LEAVES, PLASTER, STONE, TIMBER};

/// All in metres.
const OVERHANG: f32 = 0.45;
const PLINTH: f32 = 0.5;
const HIGHEST_ROOF: f32 = 4.2;
const ROW_OF_TILES: f32 = 1.1;
const WHITE: Colour = [255; 3];
const UNLIT_PANE: Colour = [96, 116, 132];

impl Building {
    /// The panes that are lit at night go into `glass`.
    pub fn draw_whole(&self, shapes: &mut Shapes, glass: &mut Shapes) {
        for wall in self.outer_walls() {
            let (style, half) = (&self.style, wall.length / 2.0);
            if self.id.is_some() && !wall.is_clear(half, wall.length) {
                wall.draw_band(shapes, [-0.05, SILL], |is_window| !is_window, style.walls);
                wall.draw_band(shapes, [SILL, LINTEL], |_| true, style.walls);
                wall.draw_band(shapes, [LINTEL, self.eaves()], |_| false, style.walls);
                wall.draw_frames(shapes, |_| true);
            } else {
                wall.draw_panel(
                    shapes,
                    half,
                    half + HALF_WALL,
                    [-0.05, self.eaves()],
                    0.0,
                    style.walls,
                );
                wall.draw_panel(
                    shapes,
                    half,
                    half + HALF_WALL,
                    [-0.05, PLINTH],
                    0.02,
                    blend(style.walls, STONE, 0.7),
                );
            }
            self.draw_windows(&wall, shapes, glass);
            self.draw_timbers(&wall, shapes);
            self.draw_porches(&wall, shapes);
        }
        self.draw_roof(shapes);
    }

    fn draw_windows(&self, wall: &Wall, shapes: &mut Shapes, glass: &mut Shapes) {
        let is_front = wall.doors().next().is_some();
        for (storey, middle) in (0..self.style.storeys)
            .flat_map(|storey| wall.windows().map(move |middle| (storey, middle)))
        {
            if storey == 0 && !wall.is_clear(middle, 1.5) {
                continue;
            }
            let (sill, at) = (STOREY * f32::from(storey) + 1.05, wall.at(middle, 0.0, 0.0));
            let (frame, half) = if is_front { (self.style.paint, 0.85) } else { (PLASTER, 0.5) };
            wall.draw_panel(shapes, middle, half, [sill - 0.04, sill + 1.19], 0.03, frame);
            let is_lit = pseudo_random([at.x as i32, at.z as i32, storey.into()]) < 0.55;
            let panes: &[(f32, f32)] = if is_front || self.id.is_some() {
                &[(-0.22, 0.19), (0.22, 0.19)]
            } else {
                &[(0.0, 0.4)]
            };
            for &(side, half) in panes {
                let (mesh, colour) =
                    if is_lit { (&mut *glass, WHITE) } else { (&mut *shapes, UNLIT_PANE) };
                wall.draw_panel(mesh, middle + side, half, [sill + 0.05, sill + 1.1], 0.06, colour);
            }
        }
    }

    fn draw_timbers(&self, wall: &Wall, shapes: &mut Shapes) {
        let (half, bays) = (wall.length / 2.0, wall.windows().count().max(1));
        let colour =
            if self.style.is_timbered { TIMBER } else { blend(self.style.walls, PLASTER, 0.7) };
        for storey in 1..=self.style.storeys {
            let level = STOREY * f32::from(storey);
            wall.draw_panel(
                shapes,
                half,
                half + HALF_WALL,
                [level - 0.08, level + 0.08],
                0.04,
                colour,
            );
        }
        for bay in (0..=bays).filter(|_| self.style.is_timbered) {
            let along = wall.length * bay as f32 / bays as f32;
            let foot = if wall.is_clear(along, HALF_GAP + 0.1) { PLINTH } else { STOREY };
            wall.draw_panel(shapes, along, 0.08, [foot, self.eaves()], 0.04, TIMBER);
        }
    }

    /// A real door has a leaf that swings, which is drawn in each frame while it is near.
    fn draw_porches(&self, wall: &Wall, shapes: &mut Shapes) {
        for middle in wall.doors() {
            if self.id.is_none() {
                wall.draw_panel(shapes, middle, 0.62, [0.0, LINTEL + 0.1], 0.04, PLASTER);
                wall.draw_panel(shapes, middle, 0.5, [0.0, LINTEL], 0.07, self.style.paint);
                continue;
            }
            shapes.block(
                wall.at(middle - HALF_GAP, 0.0, -1.9),
                wall.at(middle + HALF_GAP, LINTEL, -1.8),
                blend(TIMBER, [0; 3], 0.5),
            );
            for side in [-1.5, 1.5] {
                shapes.form(
                    Form::Ball,
                    wall.at(middle + side, 0.35, 0.5),
                    Vec3::new(0.9, 0.9, 0.8),
                    LEAVES[1],
                );
            }
            for (stripe, colour) in
                (0..7).zip(self.awning.into_iter().flat_map(|colour| [colour, PLASTER]).cycle())
            {
                let from = middle - 1.75 + 0.5 * stripe as f32;
                let corners =
                    [(0.0, 2.3, 1.4), (0.5, 2.3, 1.4), (0.5, 2.85, 0.1), (0.0, 2.85, 0.1)];
                let corners = corners.map(|(along, up, out)| wall.at(from + along, up, out));
                shapes.face(&corners, colour);
                shapes.face(&[corners[3], corners[2], corners[1], corners[0]], colour);
            }
        }
    }

    fn draw_roof(&self, shapes: &mut Shapes) {
        let (size, style) = (self.area[1] - self.area[0], &self.style);
        let (along, across) =
            if size.x >= size.z { (Vec3::X, Vec3::Z) } else { (Vec3::Z, Vec3::NEG_X) };
        let [length, width] = [along, across].map(|axis| size.dot(axis).abs() / 2.0 + HALF_WALL);
        let rise = (0.68 * width).min(HIGHEST_ROOF);
        let (end, edge, drop) =
            (length + 0.5 * OVERHANG, width + OVERHANG, -rise * OVERHANG / width);
        let ridge = if style.is_hipped { (length - 0.8 * width).max(0.2) } else { end };
        for side in [1.0, -1.0] {
            let at = |lengthwise: f32, up: f32, sideways: f32| {
                self.middle()
                    + (along * lengthwise + across * sideways) * side
                    + Vec3::Y * (self.eaves() + up + 0.05)
            };
            let [low, high] = [
                [at(-end, drop, edge), at(end, drop, edge)],
                [at(-ridge, rise, 0.0), at(ridge, rise, 0.0)],
            ];
            let rows = (edge / ROW_OF_TILES).clamp(1.0, 8.0) as usize;
            for row in 0..rows {
                let corner =
                    |end: usize, row: usize| low[end].lerp(high[end], row as f32 / rows as f32);
                let colour =
                    blend(style.roof, PLASTER, 0.035 * (row % 2) as f32 + 0.012 * row as f32);
                shapes.face(
                    &[corner(0, row), corner(1, row), corner(1, row + 1), corner(0, row + 1)],
                    colour,
                );
            }
            shapes.face(
                &[high[0], high[1], low[1], low[0]].map(|corner| corner - Vec3::Y * 0.05),
                TIMBER,
            );
            match style.is_hipped {
                true => shapes.face(&[low[1], at(end, drop, -edge), high[1]], style.roof),
                false => shapes.face(
                    &[
                        at(length, -0.05, width),
                        at(length, -0.05, -width),
                        at(length, rise - 0.05, 0.0),
                    ],
                    style.walls,
                ),
            }
        }
        let chimney = self.middle()
            + along * ridge * 0.6
            + across * width * 0.25
            + Vec3::Y * (self.eaves() + rise * 0.9);
        shapes.form(Form::Box, chimney, Vec3::new(0.65, 1.6, 0.65), blend(style.roof, STONE, 0.7));
    }

    /// A door swings open as someone comes near. `nearest` gives how far off the nearest figure is.
    pub(super) fn draw_doors_of(
        &self,
        wall: &Wall,
        shapes: &mut Shapes,
        nearest: &dyn Fn(Vec3) -> f32,
    ) {
        for middle in wall.doors() {
            let swing = Quat::from_rotation_y(
                1.65 * ((2.6 - nearest(wall.at(middle, 0.0, 0.0))) / 1.2).clamp(0.0, 1.0),
            );
            let turn = swing * Quat::from_rotation_y((-wall.along.z).atan2(wall.along.x));
            let middle =
                wall.at(middle - HALF_GAP, LINTEL / 2.0, 0.0) + swing * wall.along * HALF_GAP;
            let size = Vec3::new(2.0 * HALF_GAP, LINTEL - 0.06, 0.06);
            let placement = Affine3A::from_scale_rotation_translation(size, turn, middle);
            shapes.solid(
                &Solid { form: Form::Box, taper: 1.0, placement, colour: self.style.paint },
                0.0,
            );
        }
    }

    pub fn draw_doors(&self, shapes: &mut Shapes, nearest: &dyn Fn(Vec3) -> f32) {
        self.outer_walls().iter().for_each(|wall| self.draw_doors_of(wall, shapes, nearest));
    }
}
