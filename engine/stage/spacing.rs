//! Keeps figures out of one another, and out of the walls.

use glam::{Quat, Vec3, Vec3Swizzles};

use super::Actor;
use super::doorways::Doorways;
use super::floor::on_floor;
use super::whereabouts::BODY_RADIUS;

/// How far apart people stand, in metres, for a stature of 1.
const STANDING_GAP: f32 = 0.8;
/// Of the grid that finds neighbours. Nobody further off than this is in the way.
const CELL_SIZE: f32 = 2.4;
/// How close people may pass, in metres, for a stature of 1.
const PASSING_GAP: f32 = 0.45;
const HALF_DOOR: f32 = 0.45;
const CLEAR_OF_WALLS: f32 = 0.45;
const CLEAR_OF_DOORS: f32 = 1.1;
/// In metres a second.
const SHOVE_SPEED: f32 = 2.5;

/// The shift that puts `point` `apart` from `other`. If they coincide, `tie` picks a direction.
fn overlap(point: Vec3, other: Vec3, apart: f32, tie: usize) -> Vec3 {
    let away = (point - other)
        .try_normalize()
        .unwrap_or_else(|| Quat::from_rotation_y(tie as f32 * 2.4) * Vec3::X);
    away * (apart - point.distance(other)).max(0.0)
}

/// A grid for finding an actor's neighbours, by the point that each had when it was built.
pub struct Crowd {
    point: fn(&Actor) -> Vec3,
    /// Each cell of a grid with someone in it, in order.
    cells: Vec<([i32; 2], usize)>,
}

impl Crowd {
    pub fn new(actors: &[Actor], point: fn(&Actor) -> Vec3) -> Self {
        let mut cells: Vec<_> =
            actors.iter().map(|actor| Self::cell(point(actor))).zip(0..).collect();
        cells.sort_unstable();
        Self { point, cells }
    }

    fn cell(point: Vec3) -> [i32; 2] {
        [point.x, point.z].map(|metres| (metres / CELL_SIZE).floor() as i32)
    }

    fn near<'a>(
        &self,
        actors: &'a [Actor],
        index: usize,
        within: f32,
    ) -> impl Iterator<Item = &'a Actor> {
        let here = (self.point)(&actors[index]);
        let [x, z] = Self::cell(here);
        let column = move |x| {
            self.cells[self.cells.partition_point(|&(cell, _)| cell < [x, z - 1])..]
                .iter()
                .take_while(move |&&(cell, _)| cell <= [x, z + 1])
        };
        let others = (x - 1..=x + 1)
            .flat_map(column)
            .filter(move |&&(_, other)| other != index)
            .map(|&(_, other)| &actors[other]);
        others.filter(move |other| (self.point)(other).distance(here) < within)
    }
}

/// Shifts each actor's goal, so that nobody heads for a spot that is taken.
pub fn make_room(actors: &mut [Actor], playing: &[usize], doorways: &Doorways, seconds: f32) {
    let crowd = Crowd::new(actors, Actor::goal);
    for &index in playing {
        let (actor, mut room) = (&actors[index], actors[index].elbow_room);
        if actor.is_placed {
            actors[index].elbow_room = room_at_a_mark(actors, &crowd, index);
            continue;
        }
        let near: Vec<&Actor> = crowd
            .near(actors, index, (1.3 * STANDING_GAP * actor.stature).max(2.0 * actor.furniture))
            .collect();
        room *= if actor.is_travelling || near.is_empty() && room.length() > 2.0 {
            (-seconds).exp()
        } else {
            1.0
        };
        for other in near
            .into_iter()
            .filter(|other| actor.is_travelling || !(other.is_travelling || other.is_placed))
        {
            let both_travel = actor.is_travelling && other.is_travelling;
            let apart =
                if both_travel { 0.6 } else { STANDING_GAP } * actor.stature.max(other.stature);
            let apart = apart.max(actor.furniture + other.furniture);
            room += overlap(actor.mark + room, other.goal(), apart, index) * 0.6;
        }
        let mut goal = actor.mark + room;
        // Whoever stood in a doorway would shut in those who come after.
        let is_settled = !actor.is_travelling && actor.crossing.is_none() && actor.walls.is_some();
        if let Some(door) = doorways.nearest_doorway(goal).filter(|_| is_settled) {
            goal += overlap(goal, door.position, CLEAR_OF_DOORS, index);
        }
        if let Some([least, most]) = actor.walls {
            let margin =
                ((most - least) / 2.0).min(Vec3::splat(CLEAR_OF_WALLS.max(actor.furniture)));
            goal = goal.clamp((least + margin).min(actor.mark), (most - margin).max(actor.mark));
        }
        if let Some(floor) = actor.place_floor.as_ref().filter(|_| goal != actor.mark) {
            goal = match actor.is_travelling {
                true => floor.clear_of_furniture(goal),
                false => floor.standing_room(goal, 0.9 * BODY_RADIUS.max(actor.furniture)),
            };
        }
        actors[index].elbow_room = through_doors(goal, actor, doorways) - actor.mark;
    }
}

/// Someone who has been given a mark leaves it only for another who would be in the very same place.
fn room_at_a_mark(actors: &[Actor], crowd: &Crowd, index: usize) -> Vec3 {
    let actor = &actors[index];
    if actor.spot.is_some() || actor.crossing.is_some() {
        return Vec3::ZERO;
    }
    let comes_first =
        |other: &&Actor| other.is_placed && (other.spot.is_some() || other.id < actor.id);
    let others = || crowd.near(actors, index, CELL_SIZE).filter(comes_first);
    let is_free = |point: &Vec3| {
        let is_clear = actor
            .place_floor
            .as_ref()
            .is_none_or(|floor| *point == actor.mark || floor.is_clear_at(*point));
        is_clear && others().all(|other| other.goal().distance(*point) > 1.1 * PASSING_GAP)
    };
    let aside = |step: u32| {
        Quat::from_rotation_y(step as f32 * 2.4) * Vec3::X * 0.25 * (step as f32).sqrt()
    };
    let tried = [Vec3::ZERO, actor.elbow_room].into_iter().chain((1..24).map(aside));
    tried.map(|room| actor.mark + room).find(is_free).map_or(Vec3::ZERO, |point| point - actor.mark)
}

/// Pushes a body out of the furniture, and out of a wall that has no door there.
fn keep_clear(position: Vec3, actor: &Actor, doorways: &Doorways) -> Vec3 {
    let Some(floor) = actor.floor.as_ref().filter(|floor| floor.contains(position)) else {
        return position;
    };
    let position = floor.pushed_out(position, actor.spot.map(|spot| spot.position));
    // One who has yet to go through needs room to find the opening.
    let is_through =
        actor.place_floor.as_ref().is_some_and(|its_floor| its_floor.place == floor.place);
    let is_settling = is_through && !actor.is_travelling && actor.crossing.is_none();
    let reach = if is_settling { HALF_DOOR } else { CLEAR_OF_DOORS };
    let is_at_a_door = || {
        let door = doorways.nearest_doorway(position);
        door.is_some_and(|door| door.position.distance(position) < reach)
    };
    let inside = on_floor(floor.area.grown(-BODY_RADIUS).nearest(position.xz()));
    if floor.is_roofed && inside != position && actor.spot.is_none() && !is_at_a_door() {
        inside
    } else {
        position
    }
}

/// Draws whoever is passing a wall towards the opening in it.
fn through_doors(point: Vec3, actor: &Actor, doorways: &Doorways) -> Vec3 {
    let Some(door) = doorways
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

/// For each figure in an actor's way: the direction to it, and how fast the actor may approach.
pub fn obstacles(actors: &[Actor], crowd: &Crowd, index: usize) -> Vec<(Vec3, f32)> {
    let actor = &actors[index];
    let obstacle = |other: &Actor| {
        let towards = (other.position - actor.position).try_normalize()?;
        // Of two who meet, the one who has the other more squarely ahead gives way.
        let gives_way = towards.dot(actor.velocity.normalize_or_zero())
            >= -towards.dot(other.velocity.normalize_or_zero());
        let gap = actor.position.distance(other.position)
            - 1.1 * PASSING_GAP * actor.stature.min(other.stature);
        // Someone who only stands about makes way, if pressed.
        let least =
            if other.is_travelling || other.is_placed || other.is_behind() { 0.0 } else { 0.25 };
        gives_way.then_some((towards, (other.velocity.dot(towards) + 4.0 * gap).max(least)))
    };
    // Spots may lie closer together than people would pass.
    let is_in_the_way = |other: &&Actor| {
        !(other.is_at_its_spot()
            && actor.spot.is_some_and(|spot| spot.position.distance(actor.position) < 0.6))
    };
    crowd
        .near(actors, index, 2.0 * STANDING_GAP)
        .filter(is_in_the_way)
        .filter_map(obstacle)
        .collect()
}

/// Separates actors that touch in spite of steering. The faster one gives way.
pub fn keep_apart(actors: &mut [Actor], playing: &[usize], doorways: &Doorways, seconds: f32) {
    let crowd = Crowd::new(actors, |actor| actor.position);
    for &index in playing {
        let actor = &actors[index];
        if actor.is_at_its_spot() {
            continue;
        }
        let touching = crowd.near(actors, index, PASSING_GAP * actor.stature);
        let slower =
            touching.filter(|other| actor.velocity.length() + 0.3 >= other.velocity.length());
        let shift: Vec3 = slower
            .map(|other| {
                overlap(
                    actor.position,
                    other.position,
                    PASSING_GAP * actor.stature.min(other.stature),
                    index,
                )
            })
            .sum();
        let parted = actor.position + shift.clamp_length_max(SHOVE_SPEED * seconds);
        // Sideways, a door could squeeze two into each other, so it holds one back instead.
        let squeeze = through_doors(parted, actor, doorways) - parted;
        let door = doorways
            .nearest_doorway(parted)
            .map(|door| door.across * (parted - door.position).dot(door.across));
        let back = door.filter(|offset| offset.length() > 0.2).map(|offset| {
            (offset.normalize() * 3.0 + squeeze.normalize_or_zero()) * squeeze.length() / 3.2
        });
        let position = parted + back.unwrap_or(squeeze).clamp_length_max(SHOVE_SPEED * seconds);
        let is_pressed = |other: &Actor| {
            let apart = other.position.distance(position);
            apart < 0.7 * PASSING_GAP * actor.stature && apart < other.position.distance(parted)
        };
        let is_blocked = crowd.near(actors, index, 2.0 * PASSING_GAP).any(is_pressed);
        let position = if is_blocked { parted } else { position };
        actors[index].position = position
            .move_towards(keep_clear(position, actor, doorways), 2.0 * SHOVE_SPEED * seconds);
    }
}
