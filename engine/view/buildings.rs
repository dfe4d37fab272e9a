//! A building as it is drawn. Its roof and upper walls lift off together, to show the rooms.

use glam::{Affine3A, Quat, Vec3};

use super::mesh::{Colour, Shapes};
use super::pseudo_random;
use crate::api::{Form, Id, Solid};

/// All in metres.
const SILL: f32 = 0.95;
const LINTEL: f32 = 2.35;
pub const EAVES: f32 = 3.0;
const HALF_WALL: f32 = 0.1;
const HALF_GAP: f32 = 0.65;
const OVERHANG: f32 = 0.5;

const PLASTER_COLOURS: [Colour; 5] =
    [[240, 230, 210], [236, 214, 178], [226, 200, 186], [214, 222, 214], [244, 238, 228]];
const TILE_COLOURS: [Colour; 4] = [[176, 88, 62], [150, 72, 56], [96, 104, 120], [190, 116, 72]];
const TIMBER: Colour = [104, 72, 48];
const WHITE: Colour = [255; 3];

/// A rectangle of ground, by its least and its greatest corner.
pub type Area = [Vec3; 2];

pub fn covers([least, most]: Area, point: Vec3, margin: f32) -> bool {
    (least.x - margin..=most.x + margin).contains(&point.x)
        && (least.z - margin..=most.z + margin).contains(&point.z)
}

pub struct Building {
    pub id: Id,
    pub area: Area,
    pub rooms: Vec<Area>,
    /// Where each door or window is, and whether it is a window.
    pub openings: Vec<(Vec3, bool)>,
    /// Places that offer the same thing share the colour of their awning.
    pub awning: Option<Colour>,
}

struct Wall {
    from: Vec3,
    along: Vec3,
    length: f32,
    /// How far along each opening is, in order, and whether it is a window.
    gaps: Vec<(f32, bool)>,
}

impl Wall {
    fn outward(&self) -> Vec3 {
        self.along.cross(Vec3::Y)
    }

    fn at(&self, along: f32, up: f32, out: f32) -> Vec3 {
        self.from + self.along * along + Vec3::Y * up + self.outward() * out
    }

    /// How far along each door is.
    fn doors(&self) -> impl Iterator<Item = f32> {
        self.gaps.iter().filter(|(_, is_window)| !is_window).map(|&(middle, _)| middle)
    }

    /// Whether the middle of every opening is further from a point than `margin`.
    fn is_clear(&self, along: f32, margin: f32) -> bool {
        self.gaps.iter().all(|(middle, _)| (middle - along).abs() > margin)
    }

    fn draw_slab(
        &self,
        shapes: &mut Shapes,
        [from, to]: [f32; 2],
        [bottom, top]: [f32; 2],
        half: f32,
        colour: Colour,
    ) {
        shapes.block(self.at(from, bottom, -half), self.at(to, top, half), colour);
    }

    /// Draws the wall between two heights. `is_open` says which gaps to leave, given whether each
    /// is a window.
    fn draw_band(
        &self,
        shapes: &mut Shapes,
        heights: [f32; 2],
        is_open: impl Fn(bool) -> bool,
        colour: Colour,
    ) {
        let mut from = -HALF_WALL;
        for edge in self
            .gaps
            .iter()
            .filter(|&&(_, is_window)| is_open(is_window))
            .map(|&(middle, _)| middle - HALF_GAP)
            .chain([self.length + HALF_WALL - 0.002])
        {
            if from < edge {
                self.draw_slab(shapes, [from + 0.002, edge], heights, HALF_WALL, colour);
            }
            from = edge + 2.0 * HALF_GAP;
        }
    }

    /// The posts and lintel of each opening, and the sill of each window.
    fn draw_frames(&self, shapes: &mut Shapes) {
        for &(middle, is_window) in &self.gaps {
            let (bottom, half) = (if is_window { SILL } else { 0.0 }, HALF_WALL + 0.03);
            for side in [-HALF_GAP - 0.06, HALF_GAP - 0.04] {
                let post = [middle + side, middle + side + 0.1];
                self.draw_slab(shapes, post, [bottom, LINTEL], half, TIMBER);
            }
            let beam = [middle - HALF_GAP - 0.1, middle + HALF_GAP + 0.1];
            for height in [LINTEL].into_iter().chain(is_window.then_some(SILL)) {
                self.draw_slab(shapes, beam, [height - 0.06, height + 0.04], half + 0.02, TIMBER);
            }
        }
    }

    fn draw_panel(
        &self,
        shapes: &mut Shapes,
        middle: f32,
        half: f32,
        [bottom, top]: [f32; 2],
        out: f32,
        colour: Colour,
    ) {
        let corners = [(-half, bottom), (half, bottom), (half, top), (-half, top)];
        shapes
            .face(&corners.map(|(along, up)| self.at(middle + along, up, HALF_WALL + out)), colour);
    }
}

impl Building {
    pub fn middle(&self) -> Vec3 {
        self.area[0].midpoint(self.area[1])
    }

    fn pick_colour<const N: usize>(&self, colours: [Colour; N]) -> Colour {
        colours[(pseudo_random([self.area[0].x as i32, self.area[0].z as i32, N as i32]) * N as f32)
            as usize]
    }

    fn walls(&self, [least, most]: Area) -> [Wall; 4] {
        let corners = [least.with_z(most.z), most, most.with_z(least.z), least];
        std::array::from_fn(|side| {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            let (along, length) = ((to - from).normalize_or(Vec3::X), from.distance(to));
            let gap = |&(at, is_window): &(Vec3, bool)| {
                let offset = (at - from).dot(along);
                let is_in_wall =
                    (0.0..length).contains(&offset) && at.distance(from + along * offset) < 0.05;
                is_in_wall.then_some((offset, is_window))
            };
            let mut gaps: Vec<_> = self.openings.iter().filter_map(gap).collect();
            gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
            Wall { from, along, length, gaps }
        })
    }

    /// The floor, the walls up to the sills, and the frames of the openings.
    pub fn draw_base(&self, shapes: &mut Shapes) {
        let floors = [[206, 172, 128], [192, 156, 116], [216, 188, 148]];
        shapes.tile(self.area[0].with_y(-0.004), self.area[1], floors[0]);
        for (&[least, most], &colour) in self.rooms.iter().zip(floors.iter().cycle()) {
            shapes.tile(least, most, colour);
        }
        for &room in self.rooms.iter().chain(self.rooms.is_empty().then_some(&self.area)) {
            self.furnish(shapes, room);
        }
        self.draw_bushes(shapes);
        let is_inner = |wall: &Wall| covers(self.area, wall.at(wall.length / 2.0, 0.0, 0.0), -0.1);
        // Two rooms share each inner wall, which is drawn for one of them.
        let inner = self
            .rooms
            .iter()
            .flat_map(|&room| self.walls(room))
            .filter(|wall| is_inner(wall) && wall.along.element_sum() > 0.0);
        for wall in self.walls(self.area).into_iter().chain(inner) {
            wall.draw_band(
                shapes,
                [-0.05, SILL],
                |is_window| !is_window,
                self.pick_colour(PLASTER_COLOURS).map(|channel| channel - 24),
            );
            wall.draw_frames(shapes);
        }
    }

    /// Bushes stand along each outer wall that has a door.
    fn draw_bushes(&self, shapes: &mut Shapes) {
        let colour = self.pick_colour([[84, 134, 70], [104, 146, 66], [190, 110, 130]]);
        for wall in self.walls(self.area).iter().filter(|wall| wall.doors().next().is_some()) {
            for along in [0.9, 2.1, wall.length - 2.1, wall.length - 0.9] {
                if wall.is_clear(along, 1.8) {
                    let size = Vec3::new(1.15, 0.9, 1.0);
                    shapes.form(Form::Ball, wall.at(along, 0.3, 0.7), size, colour);
                }
            }
        }
    }

    /// Draws a rug and shelves by the walls. Figures would walk through any other furniture.
    fn furnish(&self, shapes: &mut Shapes, room: Area) {
        let (middle, half) =
            (room[0].midpoint(room[1]), ((room[1] - room[0]) * 0.25).min(Vec3::splat(2.6)));
        let rug = [[150, 84, 76], [88, 112, 136], [118, 132, 92]]
            [(3.0 * pseudo_random([middle.x as i32, middle.z as i32, 9])) as usize];
        shapes.tile((middle - half).with_y(0.003), middle + half, rug.map(|channel| channel + 50));
        shapes.tile((middle - half * 0.88).with_y(0.006), middle + half * 0.88, rug);
        for wall in self.walls(room).iter().step_by(2).filter(|wall| wall.length > 7.0) {
            let from = wall.length * 0.3;
            if wall.is_clear(from, 1.8) {
                shapes.block(
                    wall.at(from - 0.8, 0.0, -HALF_WALL),
                    wall.at(from + 0.8, 0.9, -0.42),
                    TIMBER.map(|channel| channel + 24),
                );
            }
        }
    }

    /// The window panes go into `glass`, which is lit at night.
    pub fn draw_roof_and_upper_walls(&self, shapes: &mut Shapes, glass: &mut Shapes) {
        let plaster = self.pick_colour(PLASTER_COLOURS);
        for wall in self.walls(self.area) {
            wall.draw_band(shapes, [SILL, LINTEL], |_| true, plaster);
            wall.draw_band(shapes, [LINTEL, EAVES], |_| false, plaster);
            let count = (wall.length / 3.2) as usize;
            for middle in (0..count).map(|index| (index as f32 + 0.5) * wall.length / count as f32)
            {
                if wall.is_clear(middle, 1.5) {
                    wall.draw_panel(shapes, middle, 0.58, [1.12, 2.28], 0.01, TIMBER);
                    [-0.26, 0.26].into_iter().for_each(|side| {
                        wall.draw_panel(glass, middle + side, 0.22, [1.2, 2.2], 0.03, WHITE)
                    });
                }
            }
            for (middle, colour) in wall.doors().zip(self.awning) {
                let corners =
                    [(-1.8, 2.45, 1.3), (1.8, 2.45, 1.3), (1.8, 2.95, 0.1), (-1.8, 2.95, 0.1)]
                        .map(|(along, up, out)| wall.at(middle + along, up, out));
                shapes.face(&corners, colour);
                shapes.face(&[corners[3], corners[2], corners[1], corners[0]], colour);
            }
        }
        self.draw_roof(shapes, plaster);
    }

    fn draw_roof(&self, shapes: &mut Shapes, plaster: Colour) {
        let size = self.area[1] - self.area[0];
        let (along, across) =
            if size.x >= size.z { (Vec3::X, Vec3::Z) } else { (Vec3::Z, Vec3::NEG_X) };
        let [length, width] = [along, across].map(|axis| size.dot(axis).abs() / 2.0 + HALF_WALL);
        let (rise, tiles) = ((0.55 * width).min(4.5), self.pick_colour(TILE_COLOURS));
        for side in [1.0, -1.0] {
            let at = |lengthwise: f32, up: f32, sideways: f32| {
                self.middle()
                    + (along * lengthwise + across * sideways) * side
                    + Vec3::Y * (EAVES + up)
            };
            let (end, edge, drop) = (length + OVERHANG, width + OVERHANG, -rise * OVERHANG / width);
            let slope = [
                at(-end, drop, edge),
                at(end, drop, edge),
                at(end, rise, 0.0),
                at(-end, rise, 0.0),
            ];
            shapes.face(&slope.map(|corner| corner + Vec3::Y * 0.05), tiles);
            shapes.face(&[slope[3], slope[2], slope[1], slope[0]], TIMBER);
            shapes.face(
                &[at(length, 0.0, width), at(length, 0.0, -width), at(length, rise, 0.0)],
                plaster,
            );
        }
        shapes.form(
            Form::Box,
            self.middle()
                + along * length * 0.55
                + across * width * 0.3
                + Vec3::Y * (EAVES + rise * 0.9),
            Vec3::new(0.8, 1.8, 0.8),
            [150, 130, 120],
        );
    }

    /// A door swings open as someone comes near. `nearest` gives how far off the nearest figure is.
    pub fn draw_doors(&self, shapes: &mut Shapes, nearest: impl Fn(Vec3) -> f32) {
        for wall in self.walls(self.area) {
            for middle in wall.doors() {
                let swing = Quat::from_rotation_y(
                    1.65 * ((2.6 - nearest(wall.at(middle, 0.0, 0.0))) / 1.2).clamp(0.0, 1.0),
                );
                let turn = swing * Quat::from_rotation_y((-wall.along.z).atan2(wall.along.x));
                let middle =
                    wall.at(middle - HALF_GAP, LINTEL / 2.0, 0.0) + swing * wall.along * HALF_GAP;
                let placement = Affine3A::from_scale_rotation_translation(
                    Vec3::new(2.0 * HALF_GAP, LINTEL - 0.06, 0.06),
                    turn,
                    middle,
                );
                shapes.solid(&Solid {
                    form: Form::Box,
                    placement,
                    colour: self
                        .awning
                        .map_or([132, 88, 52], |awning| awning.map(|channel| channel / 4 * 3)),
                });
            }
        }
    }
}
