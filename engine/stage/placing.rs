//! Where things that nobody holds are seen to be. The run knows only which place each is in.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::Interest;
use super::floor::{Floor, Floors, on_floor, things_in};
use crate::base::{Point, Rect};
use crate::model::EntityId;
use crate::sim::{Site, Town, Underway};

/// All in metres.
pub const SILL: f32 = 0.95;
const FLIGHT_HEIGHT: f32 = 1.45;
const FURTHEST_FLOOR: f32 = 240.0;
const FURTHEST_THING: f32 = 80.0;
/// Only so many places have their furniture drawn, the nearest first.
const MOST_FLOORS: usize = 32;

pub fn lifted(point: Point) -> Vec3 {
    Vec3::new(point.x as f32 / 1000.0, 0.0, -point.y as f32 / 1000.0)
}

pub fn flattened(position: Vec3) -> Point {
    Point::new((position.x * 1000.0) as i32, (-position.z * 1000.0) as i32)
}

/// The least and the greatest x and z of a place that has walls.
pub fn walls(town: &Town, place: EntityId) -> Option<[Vec3; 2]> {
    let area = town.world.ground.site(place).filter(|site| site.is_roofed)?.area?;
    let [a, b] = [area.min, area.max].map(lifted);
    Some([a.min(b), a.max(b)])
}

/// Each thing on a floor, with where its foot is. A small one keeps the cell that it began in, and
/// one that came later has the first that is free.
fn things_on(town: &Town, floors: &Floors, floor: &Floor) -> Vec<(EntityId, Affine3A)> {
    let mut things = things_in(&town.world, floor.place, &floors.drawn_kinds);
    things.retain(|&thing| town.world.underway(thing).is_none());
    things.sort_by_key(|thing| (!floor.first_cells.contains_key(thing), *thing));
    let mut is_taken = vec![false; floor.cells.len()];
    let place = |thing: EntityId| {
        if let Some(piece) = floor.piece(thing) {
            return Some((thing, piece.frame));
        }
        let first = floor.first_cells.get(&thing).copied().unwrap_or(0);
        let cell = (first..is_taken.len())
            .chain(0..first.min(is_taken.len()))
            .find(|&cell| !is_taken[cell])?;
        is_taken[cell] = true;
        Some((thing, floor.cells[cell]))
    };
    things.into_iter().filter_map(place).collect()
}

/// Where the foot of a thing is that lies about, or flies.
pub fn place(town: &Town, floors: &mut Floors, id: EntityId) -> Option<Affine3A> {
    let (world, thing) = (&town.world, town.world.carrier(id));
    if let Some(Underway::Flying(flight)) = world.underway(thing) {
        let progress = ((town.now - flight.departs) as f32
            / (flight.lands - flight.departs) as f32)
            .clamp(0.0, 1.0);
        let height = FLIGHT_HEIGHT * (4.0 * progress * (1.0 - progress)).powf(0.35);
        return Some(Affine3A::from_translation(lifted(flight.point(town.now)).with_y(height)));
    }
    let floor = world.holder(thing).and_then(|place| floors.of(town, place));
    let laid = floor.as_ref().and_then(|floor| {
        let found = things_on(town, floors, floor).into_iter().find(|&(other, _)| other == thing);
        // One with no shape is where the next would be put.
        found.map(|(_, frame)| frame).or(floor
            .cells
            .first()
            .copied()
            .filter(|_| world.underway(thing).is_none()))
    });
    let aside = Quat::from_rotation_y(thing.row() as f32 * 2.4)
        * Vec3::X
        * 0.2
        * ((thing.row() % 16) as f32).sqrt();
    laid.or_else(|| {
        Some(Affine3A::from_translation(lifted(world.stance(thing, town.now)?) + aside))
    })
}

/// The floors that can be seen, the nearest first.
pub fn floors_in_view(town: &Town, floors: &mut Floors, interest: &Interest) -> Vec<Arc<Floor>> {
    let focus = flattened(interest.focus);
    let around = Rect::spanning(focus, focus).grown((FURTHEST_FLOOR * 1000.0) as i64);
    let mut sites = town.world.ground.cover().places_in(around);
    let nearest = |site: &Site| site.area.map_or(focus, |area| area.nearest(focus));
    sites.retain(|site| {
        let middle = site.area.map_or(interest.focus, |area| lifted(area.centre()));
        !site.is_doorstep && (!site.is_roofed || (interest.shows)(middle, true))
    });
    sites.sort_by_cached_key(|site| (nearest(site).distance(focus), site.place));
    sites.iter().take(MOST_FLOORS).filter_map(|site| floors.of(town, site.place)).collect()
}

/// The things that are near enough to see, and whose kinds have a look.
pub fn things_in_view(
    town: &Town,
    floors: &mut Floors,
    in_view: &[Arc<Floor>],
    interest: &Interest,
) -> Vec<(EntityId, Affine3A)> {
    let (world, mut things) = (&town.world, Vec::new());
    let is_near = |floor: &&Arc<Floor>| {
        on_floor(floor.area.middle()).distance(interest.focus)
            < FURTHEST_THING + floor.area.size().length()
    };
    for floor in in_view.iter().filter(is_near) {
        things.extend(things_on(town, floors, floor));
    }
    let mut loose = things_in(world, town.scenario.outdoors, &floors.drawn_kinds);
    let elsewhere =
        in_view.iter().flat_map(|floor| things_in(world, floor.place, &floors.drawn_kinds));
    loose.extend(elsewhere.filter(|&thing| world.underway(thing).is_some()));
    loose.extend(town.in_the_air().map(|(thing, _)| thing));
    let focus = flattened(interest.focus);
    let doorsteps = world
        .ground
        .cover()
        .places_in(Rect::spanning(focus, focus).grown((FURTHEST_THING * 1000.0) as i64));
    for site in doorsteps.iter().filter(|site| site.is_doorstep) {
        loose.extend(things_in(world, site.place, &floors.drawn_kinds));
    }
    loose.sort_unstable();
    loose.dedup();
    things.extend(loose.into_iter().filter_map(|thing| Some((thing, place(town, floors, thing)?))));
    things.retain(|&(thing, _)| !interest.hides(town, thing));
    things
}
