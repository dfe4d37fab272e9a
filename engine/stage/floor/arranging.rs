//! Finds room in a place for each piece in turn: clear of the doors, with aisles between.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2};

use super::outline::Outline;
use super::{Area, TALL, on_floor};
use crate::model::Siting;

/// All in metres.
const AISLE: f32 = 0.85;
const GAP_ALONG_A_WALL: f32 = 0.75;
const BEFORE_A_DOOR: f32 = 1.0;
/// From the middle to what stands around it.
const CLEARING: f32 = 3.6;
/// How many places are tried along one wall, and to each side of the middle.
const TRIES_ALONG_A_WALL: f32 = 200.0;
const TRIES_FROM_THE_MIDDLE: i32 = 24;

/// A point, and quarter turns to the right from north.
#[derive(Clone, Copy)]
pub struct Stand(pub Vec2, pub u8);

fn direction(turns: u8) -> Vec2 {
    [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X][usize::from(turns % 4)]
}

impl Stand {
    pub fn frame(self) -> Affine3A {
        let turn = Quat::from_rotation_y(-f32::from(self.1) * FRAC_PI_2);
        Affine3A::from_rotation_translation(turn, on_floor(self.0))
    }
}

/// 0, 1, -1, 2, -2 and so on.
fn outwards(most: i32) -> impl Iterator<Item = f32> + Clone {
    (0..=2 * most).map(|step| ((step + 1) / 2 * if step % 2 == 1 { 1 } else { -1 }) as f32)
}

pub struct Arranger {
    inside: Area,
    is_roofed: bool,
    /// The way that the place faces, which is towards its first door.
    pub front: u8,
    taken: Vec<Area>,
    /// Where only flat things may lie.
    kept_clear: Vec<Area>,
    /// How many metres of each wall are in use, by the way that its pieces face.
    wall_use: [f32; 4],
}

impl Arranger {
    pub fn new(inside: Area, is_roofed: bool, doors: &[Vec2]) -> Self {
        let towards = |door: &Vec2| {
            let share = (*door - inside.middle()) / inside.size().max(Vec2::ONE);
            (0..4).max_by(|&a, &b| direction(a).dot(share).total_cmp(&direction(b).dot(share)))
        };
        let front = doors.first().and_then(towards).unwrap_or(2);
        let mut wall_use = [0.0; 4];
        // The back wall is seen best, and the front one worst.
        (wall_use[usize::from(front)], wall_use[usize::from(front + 2) % 4]) = (-0.1, 6.0);
        let kept_clear = doors.iter().map(|&door| Area::around(door, BEFORE_A_DOOR)).collect();
        Self { inside, is_roofed, front, taken: Vec::new(), kept_clear, wall_use }
    }

    pub fn middle(&self) -> Vec2 {
        self.inside.middle()
    }

    /// Puts a piece just there, or as near as the walls allow.
    pub fn put(&mut self, outline: &Outline, Stand(point, turns): Stand) -> Stand {
        let reach = outline.reach.placed(Stand(point, turns).frame());
        let shift = (self.inside.min - reach.min).max(Vec2::ZERO)
            + (self.inside.max - reach.max).min(Vec2::ZERO);
        let stand = Stand(point + shift, turns);
        self.taken
            .extend((!outline.blocks.is_empty()).then(|| outline.reach.placed(stand.frame())));
        stand
    }

    /// With `ahead` of free ground in front of it, and `around` on every side.
    fn fits(&self, outline: &Outline, stand: Stand, [ahead, around]: [f32; 2]) -> Option<Area> {
        let reach = outline.reach.placed(stand.frame());
        let wanted = Area { min: outline.reach.min - Vec2::Y * ahead, ..outline.reach };
        let wanted = wanted.grown(around).placed(stand.frame());
        let is_free = outline.blocks.is_empty()
            || !(self.kept_clear.iter().any(|clear| clear.overlaps(reach))
                || self.taken.iter().any(|other| other.overlaps(wanted)));
        (is_free && self.inside.grown(0.01).covers(reach.grown(0.7 * around))).then_some(wanted)
    }

    /// The stand at which the middle of a piece's reach lies on a point.
    fn centred(outline: &Outline, point: Vec2, turns: u8) -> Stand {
        Stand(point - outline.reach.placed(Stand(Vec2::ZERO, turns).frame()).middle(), turns)
    }

    fn by_the_walls(&self, outline: &Outline, count: u32, facing: Option<u8>) -> Vec<Stand> {
        let mut walls: Vec<u8> =
            (0..4).filter(|&turns| facing.is_none_or(|given| given == turns)).collect();
        // What is tall would hide the room from anyone who looks in from the front.
        walls.retain(|&turns| {
            facing.is_some()
                || !self.is_roofed
                || outline.height < TALL
                || (turns + 2) % 4 != self.front
        });
        let length = |turns: u8| direction(turns + 1).dot(self.inside.size()).abs();
        let share = |&turns: &u8| self.wall_use[usize::from(turns)] / length(turns);
        walls.sort_by(|a, b| share(a).total_cmp(&share(b)));
        let size = outline.reach.size();
        let along_one = |turns: u8, shift: f32| {
            let depth = direction(turns).dot(self.inside.size()).abs();
            let middle = self.middle() - direction(turns) * (depth - size.y) / 2.0;
            let step = (size.x + GAP_ALONG_A_WALL).max(length(turns) / TRIES_ALONG_A_WALL);
            let spare = ((length(turns) - size.x) / 2.0).max(0.0);
            outwards((spare / step) as i32 + 1).map(move |place| {
                let aside = ((place + shift) * step).clamp(-spare, spare);
                Self::centred(outline, middle + direction(turns + 1) * aside, turns)
            })
        };
        let shifts = if count.is_multiple_of(2) { [-0.5, 0.0, 0.25] } else { [0.0, -0.5, 0.25] };
        let all = shifts
            .iter()
            .flat_map(|&shift| walls.iter().flat_map(move |&turns| along_one(turns, shift)));
        let mut stands: Vec<(usize, Stand)> = all.enumerate().collect();
        if !self.is_roofed {
            // In the open they are strewn round the whole edge.
            stands.sort_by_key(|&(position, _)| (position as u32).wrapping_mul(0x9e37_79b9));
        }
        stands.into_iter().map(|(_, stand)| stand).collect()
    }

    fn in_the_middle(
        &self,
        outline: &Outline,
        count: u32,
        turns: u8,
    ) -> impl Iterator<Item = Stand> {
        let cell = outline.reach.placed(Stand(Vec2::ZERO, turns).frame()).size() + 1.5 * AISLE;
        let (middle, room) = (self.middle(), self.inside.size() / cell);
        let columns = (count as f32 * room.x / room.y.max(0.1)).sqrt().round().min(room.x.floor());
        let columns = (columns as u32).clamp(1, count.max(1));
        let last = Vec2::new((columns - 1) as f32, (count.div_ceil(columns).max(1) - 1) as f32);
        let grid = (0..count).map(move |place| {
            (Vec2::new((place % columns) as f32, (place / columns) as f32) - last / 2.0) * cell
        });
        let step = (cell / 3.0).min(self.inside.size() / 16.0);
        let rings = (1..=TRIES_FROM_THE_MIDDLE).flat_map(move |ring| {
            let (along, ring) = (outwards(ring), ring as f32);
            along.flat_map(move |aside| {
                (0..4)
                    .map(move |side| (direction(side) * ring + direction(side + 1) * aside) * step)
            })
        });
        grid.chain(rings).map(move |offset| Self::centred(outline, middle + offset, turns))
    }

    /// On the sides of ever larger squares, facing in, with a gap towards the door.
    fn around_the_middle(&self, outline: &Outline, count: u32) -> impl Iterator<Item = Stand> {
        let (middle, front, size) = (self.middle(), self.front, outline.reach.size());
        let step = size.x + 1.5 * AISLE;
        let first = (CLEARING.max(count as f32 * step / 7.0) + size.y / 2.0)
            .min(self.inside.size().min_element() / 2.0 - size.y / 2.0 - 0.7 * AISLE);
        (0..TRIES_FROM_THE_MIDDLE / 4).flat_map(move |ring| {
            let radius = first + ring as f32 * (size.y + 3.0 * AISLE);
            let most = ((radius - size.y / 2.0 - size.x / 2.0).max(0.0) / step) as i32;
            let places = outwards(most.min(TRIES_FROM_THE_MIDDLE))
                .flat_map(move |aside| [0, 1, 3, 2].map(|side| (aside, (front + side) % 4)));
            places.filter(move |&(aside, turns)| aside != 0.0 || (turns + 2) % 4 != front).map(
                move |(aside, turns)| {
                    let point =
                        middle - direction(turns) * radius + direction(turns + 1) * aside * step;
                    Self::centred(outline, point, turns)
                },
            )
        })
    }

    /// Finds room for up to `count` pieces of one outline.
    pub fn arrange(
        &mut self,
        outline: &Outline,
        siting: Siting<f32>,
        facing: Option<u8>,
        count: u32,
    ) -> Vec<Stand> {
        let (stands, room): (Vec<Stand>, _) = match siting {
            _ if count == 0 => return Vec::new(),
            Siting::At([right, forward], turns) => {
                let point = self.middle()
                    + direction(self.front + 1) * right
                    + direction(self.front) * forward;
                return vec![self.put(outline, Stand(point, (self.front + turns) % 4))];
            }
            Siting::ByTheWall => (self.by_the_walls(outline, count, facing), [AISLE, 0.0]),
            Siting::InTheMiddle => (
                self.in_the_middle(outline, count, facing.unwrap_or(self.front)).collect(),
                [0.0, AISLE],
            ),
            Siting::AroundTheMiddle => {
                (self.around_the_middle(outline, count).collect(), [AISLE, 0.4])
            }
        };
        let mut found = Vec::new();
        for stand in stands {
            let Some(wanted) = self.fits(outline, stand, room) else { continue };
            found.push(self.put(outline, stand));
            self.kept_clear.extend((!outline.blocks.is_empty()).then_some(wanted));
            if matches!(siting, Siting::ByTheWall) {
                self.wall_use[usize::from(stand.1)] += outline.reach.size().x + GAP_ALONG_A_WALL;
            }
            if found.len() == count as usize {
                break;
            }
        }
        found
    }

    /// A thing of the run has to stand somewhere, even if that leaves no aisle.
    pub fn squeeze_in(&mut self, outline: &Outline, facing: Option<u8>) -> Stand {
        let usual = if self.is_roofed { outline.siting } else { Siting::InTheMiddle };
        let sitings = [usual, Siting::ByTheWall, Siting::InTheMiddle];
        if let Some(stand) =
            sitings.into_iter().find_map(|siting| self.arrange(outline, siting, facing, 1).pop())
        {
            return stand;
        }
        let turns = facing.unwrap_or(self.front);
        let tight = self
            .in_the_middle(outline, 1, turns)
            .find(|&stand| self.fits(outline, stand, [0.0; 2]).is_some());
        self.put(outline, tight.unwrap_or(Stand(self.middle(), turns)))
    }
}
