//! Keeps figures out of one another, and out of the walls.

use glam::{Quat, Vec3};

use super::{Actor, Set};

/// In metres, for a stature of 1: how far apart people stand, and how close they may pass.
const COMFORT: f32 = 0.8;
/// Nobody further off than this is in the way.
const WIDEST: f32 = 2.4;
const GIRTH: f32 = 0.45;
const HALF_DOOR: f32 = 0.45;
const CLEAR_OF_WALLS: f32 = 0.45;
const CLEAR_OF_DOORS: f32 = 1.1;
/// In metres a second.
const SHOVE: f32 = 2.5;

/// How far one point must move to be some way from another. `tie` parts two that coincide.
fn overlap(own: Vec3, other: Vec3, apart: f32, tie: usize) -> Vec3 {
    let away = (own - other)
        .try_normalize()
        .unwrap_or_else(|| Quat::from_rotation_y(tie as f32 * 2.4) * Vec3::X);
    away * (apart - own.distance(other)).max(0.0)
}

/// Finds who is near whom, by where they were or meant to be when it was made.
pub struct Crowd {
    point: fn(&Actor) -> Vec3,
    /// Each cell of a grid with someone in it, in order.
    cells: Vec<([i32; 2], usize)>,
}

impl Crowd {
    pub fn new(actors: &[Actor], point: fn(&Actor) -> Vec3) -> Self {
        let mut cells: Vec<_> = actors.iter().map(|own| Self::cell(point(own))).zip(0..).collect();
        cells.sort_unstable();
        Self { point, cells }
    }

    fn cell(point: Vec3) -> [i32; 2] {
        [point.x, point.z].map(|own| (own / WIDEST).floor() as i32)
    }

    fn near<'a>(
        &self,
        actors: &'a [Actor],
        own: usize,
        within: f32,
    ) -> impl Iterator<Item = &'a Actor> {
        let here = (self.point)(&actors[own]);
        let [x, z] = Self::cell(here);
        let column = move |x| {
            self.cells[self.cells.partition_point(|own| own.0 < [x, z - 1])..]
                .iter()
                .take_while(move |own| own.0 <= [x, z + 1])
        };
        let others = (x - 1..=x + 1)
            .flat_map(column)
            .filter(move |other| other.1 != own)
            .map(|other| &actors[other.1]);
        others.filter(move |other| (self.point)(other).distance(here) < within)
    }
}

/// Shifts where each means to be, so that nobody makes for a spot that is taken.
pub fn make_room(actors: &mut [Actor], playing: &[usize], set: &Set, seconds: f32) {
    let crowd = Crowd::new(actors, Actor::goal);
    for &index in playing {
        let (own, mut room) = (&actors[index], actors[index].elbow_room);
        let near: Vec<&Actor> = crowd
            .near(actors, index, (1.3 * COMFORT * own.stature).max(2.0 * own.furniture))
            .collect();
        room *= if own.is_travelling || near.is_empty() && room.length() > 2.0 {
            (-seconds).exp()
        } else {
            1.0
        };
        for other in near
            .into_iter()
            .filter(|other| own.is_travelling || !(other.is_travelling || other.is_placed))
        {
            let is_escort = own.is_travelling && other.is_travelling;
            let apart = if is_escort { 0.6 } else { COMFORT } * own.stature.max(other.stature);
            let apart = apart.max(own.furniture + other.furniture);
            room += overlap(own.mark + room, other.goal(), apart, index) * 0.6;
        }
        let mut goal = own.mark + room;
        // Whoever stood in a doorway would shut in those who come after.
        let is_settled = !own.is_travelling && own.crossing.is_none() && own.walls.is_some();
        if let Some(door) = set.nearest_doorway(goal).filter(|_| is_settled) {
            goal += overlap(goal, door.position, CLEAR_OF_DOORS, index);
        }
        if let Some([least, most]) = own.walls {
            let margin = ((most - least) / 2.0).min(Vec3::splat(CLEAR_OF_WALLS.max(own.furniture)));
            goal = goal.clamp((least + margin).min(own.mark), (most - margin).max(own.mark));
        }
        actors[index].elbow_room =
            if own.is_placed { Vec3::ZERO } else { through_doors(goal, own, set) - own.mark };
    }
}

/// Draws whoever is passing a wall towards the opening in it.
fn through_doors(point: Vec3, actor: &Actor, set: &Set) -> Vec3 {
    let Some(door) = set
        .nearest_doorway(point)
        .filter(|_| actor.is_travelling || (!actor.is_placed && actor.is_behind()))
    else {
        return point;
    };
    let along = (point - door.position).dot(door.across);
    let aside = point - door.position - door.across * along;
    let width = HALF_DOOR + (along.abs() - 0.5).max(0.0) * 3.0;
    if aside.length() > 2.0 { point } else { point - aside + aside.clamp_length_max(width) }
}

/// For each who is in an actor's way: the direction to them, and how fast it may close in.
pub fn obstacles(actors: &[Actor], crowd: &Crowd, index: usize) -> Vec<(Vec3, f32)> {
    let own = &actors[index];
    let obstacle = |other: &Actor| {
        let towards = (other.position - own.position).try_normalize()?;
        // Of two who meet, the one who has the other more squarely ahead gives way.
        let gives_way = towards.dot(own.velocity.normalize_or_zero())
            >= -towards.dot(other.velocity.normalize_or_zero());
        let gap =
            own.position.distance(other.position) - 1.1 * GIRTH * own.stature.min(other.stature);
        // Someone who only stands about makes way, if pressed.
        let least =
            if other.is_travelling || other.is_placed || other.is_behind() { 0.0 } else { 0.25 };
        gives_way.then_some((towards, (other.velocity.dot(towards) + 4.0 * gap).max(least)))
    };
    crowd.near(actors, index, 2.0 * COMFORT).filter_map(obstacle).collect()
}

/// Parts any two who have come to touch all the same. Whoever is moving gives way.
pub fn keep_apart(actors: &mut [Actor], playing: &[usize], set: &Set, seconds: f32) {
    let crowd = Crowd::new(actors, |own| own.position);
    for &index in playing {
        let own = &actors[index];
        let touching = crowd.near(actors, index, GIRTH * own.stature);
        let slower =
            touching.filter(|other| own.velocity.length() + 0.3 >= other.velocity.length());
        let shift: Vec3 = slower
            .map(|other| {
                overlap(own.position, other.position, GIRTH * own.stature.min(other.stature), index)
            })
            .sum();
        let parted = own.position + shift.clamp_length_max(SHOVE * seconds);
        // Sideways, a door could squeeze two into each other, so it holds one back instead.
        let squeeze = through_doors(parted, own, set) - parted;
        let door = set
            .nearest_doorway(parted)
            .map(|door| door.across * (parted - door.position).dot(door.across));
        let back = door.filter(|own| own.length() > 0.2).map(|own| {
            (own.normalize() * 3.0 + squeeze.normalize_or_zero()) * squeeze.length() / 3.2
        });
        let position = parted + back.unwrap_or(squeeze).clamp_length_max(SHOVE * seconds);
        let is_pressed = |other: &Actor| {
            let apart = other.position.distance(position);
            apart < 0.7 * GIRTH * own.stature && apart < other.position.distance(parted)
        };
        let is_blocked = crowd.near(actors, index, 2.0 * GIRTH).any(is_pressed);
        actors[index].position = if is_blocked { parted } else { position };
    }
}
