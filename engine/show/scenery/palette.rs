//! The town's one palette, and the style that each quarter takes from it.

use crate::api::{Id, Simulation, blend};
use crate::show::mesh::Colour;
use crate::show::pseudo_random;

pub const GRASS: Colour = [138, 166, 104];
pub const MEADOWS: [Colour; 3] = [[130, 160, 98], [146, 171, 108], [154, 174, 110]];
pub const LAWN: Colour = [124, 164, 96];
pub const LEAVES: [Colour; 4] = [[92, 138, 78], [112, 152, 80], [78, 124, 84], [140, 160, 78]];
pub const ROAD: Colour = [176, 166, 152];
pub const KERB: Colour = [156, 148, 138];
pub const PAVEMENT: Colour = [212, 201, 180];
pub const TIMBER: Colour = [104, 76, 56];
pub const STONE: Colour = [166, 158, 146];
pub const IRON: Colour = [58, 62, 68];
pub const PLASTER: Colour = [244, 236, 220];
const BOARDS: Colour = [204, 172, 130];

const WALLS: [[Colour; 3]; 4] = [
    [[242, 230, 206], [236, 212, 172], [230, 200, 180]],
    [[240, 236, 224], [214, 224, 216], [222, 214, 196]],
    [[226, 196, 156], [214, 176, 140], [238, 220, 188]],
    [[212, 206, 196], [232, 224, 208], [198, 204, 208]],
];
const ROOFS: [[Colour; 2]; 4] = [
    [[186, 104, 74], [164, 88, 68]],
    [[104, 116, 132], [124, 132, 140]],
    [[196, 132, 84], [172, 112, 76]],
    [[128, 96, 84], [146, 112, 92]],
];
const PAINTS: [Colour; 4] = [[84, 120, 112], [92, 112, 144], [150, 84, 70], [122, 96, 64]];

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub walls: Colour,
    pub roof: Colour,
    pub floor: Colour,
    /// Of doors and shutters.
    pub paint: Colour,
    pub storeys: u8,
    pub is_timbered: bool,
    pub is_hipped: bool,
}

impl Style {
    /// Of a building, or with a `variant` above 0, of a neighbour in the backdrop. The KB's colours
    /// come first, and the rest goes by its quarter.
    pub fn of(simulation: &Simulation, place: Id, variant: u64, at: glam::Vec3) -> Self {
        let ([walls, roof, floor], quarter) =
            (simulation.colours(place, variant), simulation.quarter(place));
        let of_house = |purpose, count: usize| {
            (pseudo_random([at.x as i32, at.z as i32, purpose]) * count as f32) as usize
        };
        let shared = |shift: u32, count: u64| ((quarter >> shift) % count) as usize;
        Self {
            walls: walls.unwrap_or(WALLS[shared(8, 4)][of_house(1, 3)]),
            roof: blend(
                roof.unwrap_or(ROOFS[shared(0, 4)][of_house(2, 2)]),
                [96, 84, 76],
                0.06 * of_house(3, 4) as f32,
            ),
            floor: floor.unwrap_or(BOARDS),
            paint: PAINTS[of_house(4, 4)],
            storeys: (1 + (shared(16, 2) + of_house(5, 3)).div_ceil(2)) as u8,
            is_timbered: of_house(6, 4) < [0, 1, 3][shared(24, 3)],
            is_hipped: of_house(7, 4) < [0, 1, 3][shared(32, 3)],
        }
    }
}
