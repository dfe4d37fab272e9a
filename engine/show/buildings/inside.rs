//! A building that has been cut open: its floors, the stumps of its walls, and the walls that stay
//! up because they hide nothing.

use glam::Vec3;

use super::wall::{HALF_WALL, LINTEL, SILL, Wall};
use super::{Building, STOREY, covers};
use crate::api::blend;
use crate::show::camera::Camera;
use crate::show::mesh::{Colour, Shapes};
use crate::show::pseudo_random;
use crate::show::scenery::palette::{PLASTER, TIMBER};

/// In metres.
const STUMP: f32 = 0.35;
const BOARD: f32 = 0.42;
const MOST_BOARDS: f32 = 80.0;
const SKY: Colour = [176, 204, 220];

impl Building {
    /// Two rooms share each inner wall, which is given for one of them.
    fn inner_walls(&self) -> impl Iterator<Item = Wall> {
        let walls = self.rooms.iter().flat_map(|&(room, _)| Wall::around(room, &self.openings));
        walls.filter(|wall| {
            covers(self.area, wall.at(wall.length / 2.0, 0.0, 0.0), -0.1)
                && wall.along.element_sum() > 0.0
        })
    }

    fn indoor_colour(&self) -> Colour {
        blend(self.style.walls, PLASTER, 0.55)
    }

    /// What is left of it from every side. Of one in the backdrop, that is nothing.
    pub fn draw_stumps(&self, shapes: &mut Shapes) {
        if self.id.is_none() {
            return;
        }
        for &([least, most], colour) in
            self.rooms.iter().chain(self.rooms.is_empty().then_some(&(self.area, None)))
        {
            let boards = ((most.z - least.z) / BOARD).clamp(1.0, MOST_BOARDS).round();
            for board in 0..boards as i32 {
                let edge = |board: i32| least.z + (most.z - least.z) * board as f32 / boards;
                let shade =
                    0.1 * pseudo_random([board, least.x as i32, 3]) + 0.03 * (board % 2) as f32;
                shapes.tile(
                    least.with_z(edge(board)),
                    most.with_z(edge(board + 1)),
                    blend(colour.unwrap_or(self.style.floor), TIMBER, shade),
                );
            }
        }
        for wall in self.outer_walls().into_iter().chain(self.inner_walls()) {
            wall.draw_band(shapes, [-0.05, STUMP], |is_window| !is_window, self.indoor_colour());
            wall.draw_band(shapes, [STUMP, STUMP + 0.03], |is_window| !is_window, TIMBER);
        }
    }

    /// A wall stays up if the camera and what it looks at are on the same side of it, and there is
    /// nothing of the building on the other that could be wanted.
    pub fn draw_far_walls(
        &self,
        shapes: &mut Shapes,
        camera: &Camera,
        nearest: &dyn Fn(Vec3) -> f32,
    ) {
        let outer = self.outer_walls().into_iter().map(|wall| (wall, true));
        for (wall, is_outer) in outer.chain(self.inner_walls().map(|wall| (wall, false))) {
            let [eye, focus] = [camera.eye(), camera.focus]
                .map(|point| (point - wall.at(0.0, 0.0, 0.0)).dot(wall.outward()));
            let is_close = covers(self.area, camera.focus, 0.0) && camera.distance < 14.0;
            let is_up = match is_outer {
                true => eye < 0.0 && focus < 0.0,
                false => is_close && eye * focus > 0.0 && focus.abs() > 0.8,
            };
            if !is_up {
                // Someone may climb through a window, so it stays.
                wall.draw_frames(shapes, |is_window| is_window);
                wall.draw_aprons(shapes, STUMP, self.indoor_colour());
                continue;
            }
            wall.draw_band(
                shapes,
                [STUMP + 0.03, SILL],
                |is_window| !is_window,
                self.indoor_colour(),
            );
            wall.draw_band(shapes, [SILL, LINTEL], |_| true, self.indoor_colour());
            wall.draw_band(shapes, [LINTEL, STOREY], |_| false, self.indoor_colour());
            wall.draw_band(shapes, [STOREY, STOREY + 0.05], |_| false, TIMBER);
            wall.draw_frames(shapes, |_| true);
            if is_outer {
                self.draw_doors_of(&wall, shapes, nearest);
                self.draw_windows_from_inside(&wall, shapes);
            }
        }
    }

    fn draw_windows_from_inside(&self, wall: &Wall, shapes: &mut Shapes) {
        let is_in_one_room = |middle: f32| {
            let is_in = |room, aside: f32| {
                covers(room, wall.at(middle + aside, 0.0, -2.0 * HALF_WALL), 0.0)
            };
            self.rooms.is_empty()
                || self.rooms.iter().any(|&(room, _)| is_in(room, -0.7) && is_in(room, 0.7))
        };
        for middle in
            wall.windows().filter(|&middle| wall.is_clear(middle, 1.5) && is_in_one_room(middle))
        {
            wall.draw_panel(shapes, middle, 0.52, [1.16, 2.3], -0.01, TIMBER);
            for (side, bottom) in [(-0.24, 1.23), (0.24, 1.23), (-0.24, 1.76), (0.24, 1.76)] {
                wall.draw_panel(shapes, middle + side, 0.21, [bottom, bottom + 0.47], -0.02, SKY);
            }
        }
    }
}
