//! Takes in where a host has put things.
//!
//! To set a body against all those near it costs far more than to store a point. So of a crowd that
//! is placed each frame, rules are told of the few whose location is the most out of date.

use std::cmp::Reverse;

use crate::base::Point;
use crate::logic::{REACH, Store};
use crate::model::EntityId;
use crate::sim::acting::{led_by, walk_in};
use crate::sim::space::Role;
use crate::sim::town::Town;
use crate::sim::world::World;

/// In millimetres. No location is ever further out than the first, and in a crowd that moves
/// steadily, each is brought up to date at about the second.
const GREATEST_LAG: i64 = 1_000;
const USUAL_LAG: i64 = 750;
/// If no more than these have moved, all are exact.
const ALWAYS_TAKEN: usize = 16;
/// A body leaves a place only once it is this far outside, so one that brushes a wall stays in.
const THRESHOLD: i64 = 200;

/// The place of a thing that has come to a point.
fn place_at(world: &World, thing: EntityId, point: Point) -> Option<EntityId> {
    let ground = &world.ground;
    let present = world.holder(thing).and_then(|place| ground.site(place));
    let stays = present.filter(|site| match site.area {
        // Either is only a spot on the street.
        Some(_) if site.is_doorstep || site.role == Role::District => {
            ground.node(site.node).point.distance(point) <= REACH
                && ground.cover().place_at(point).is_none_or(|place| place == site.place)
        }
        Some(area) => ground.is_innermost(site) && area.grown(THRESHOLD).contains(point),
        None => false,
    });
    let street = ground.street.map(|street| street.place);
    stays.map(|site| site.place).or_else(|| ground.cover().place_at(point)).or(street)
}

/// Notes where hosted bodies are, for whoever shows them. Gives the moves that rules are to be
/// told of. One that is carried stays with its carrier, and one that a rule has put elsewhere
/// stays there until the host has heard.
pub fn sift_moves(town: &mut Town, moves: &[(EntityId, Point)]) -> Vec<(EntityId, Point)> {
    let (world, now) = (&mut town.world, town.now);
    let (mut lagging, mut travelled, mut urgent) = (Vec::new(), 0, 0);
    for &(thing, point) in moves {
        let Some(&body) = world.hosted_body(thing) else {
            lagging.push((i64::MAX, thing, point));
            urgent += 1;
            continue;
        };
        let holder = world.holder(thing);
        let is_elsewhere = place_at(world, thing, point) != holder;
        let is_carried = holder.is_some_and(|holder| !world.model.is_place(holder));
        if is_carried || (body.is_displaced && is_elsewhere) {
            continue;
        }
        world.show_at(thing, point, true);
        travelled += body.latest.map_or(0, |latest| latest.distance(point).min(USUAL_LAG));
        let location = world.point_off_route(thing, now).filter(|_| !is_elsewhere);
        let lag = location.map_or(i64::MAX, |location| location.distance(point));
        urgent += usize::from(lag >= GREATEST_LAG);
        lagging.extend((lag > 0).then_some((lag, thing, point)));
    }
    let taken = ALWAYS_TAKEN.max(urgent).max((travelled / USUAL_LAG) as usize);
    if taken < lagging.len() {
        let priority = |&(lag, thing, _): &_| (Reverse(lag), world.lots.of(thing));
        // Lots are drawn only for those who tie with the last.
        let least = lagging.select_nth_unstable_by_key(taken - 1, |it| Reverse(it.0)).1.0;
        lagging.retain(|it| it.0 >= least);
        lagging.sort_by_cached_key(priority);
        lagging.truncate(taken);
    }
    let mut moves: Vec<_> = lagging.into_iter().map(|(_, thing, point)| (thing, point)).collect();
    moves.sort_by_cached_key(|&(thing, _)| world.lots.of(thing));
    moves
}

/// The move that would bring a hosted body's location up to date, if it is not.
pub fn pending_move(town: &Town, agent: EntityId) -> Option<(EntityId, Point)> {
    let latest = town.world.hosted_body(agent).filter(|body| body.is_placed)?.latest?;
    (town.world.point_off_route(agent, town.now)? != latest).then_some((agent, latest))
}

/// All stand where they are before anyone's entering a place is judged.
pub fn place(town: &mut Town, moves: &[(EntityId, Point)]) {
    let mut entering = Vec::new();
    for &(thing, point) in moves {
        let Some(place) = place_at(&town.world, thing, point) else { continue };
        if !town.model.is_agent(thing) {
            put_down(town, thing, place, point);
            continue;
        }
        town.world.show_at(thing, point, true);
        for body in [thing].into_iter().chain(led_by(town, thing)) {
            town.world.stand(body, point);
            entering
                .extend((town.world.holder(body) != Some(place)).then_some((body, place, point)));
        }
    }
    for (body, place, point) in entering {
        // What one's breach has brought about may have taken another away.
        if town.world.point_off_route(body, town.now) == Some(point) {
            walk_in(town, body, place);
        }
    }
}

/// Within a place, a thing is wherever that is laid out to have it.
fn put_down(town: &mut Town, thing: EntityId, place: EntityId, point: Point) {
    if town.world.holder(thing) != Some(place) {
        town.senses().hide_loss(thing);
        town.world.set(thing, town.model.core.holder, place.into(), town.now);
    }
    if town.world.ground.is_street(place)
        && town.world.point_off_route(thing, town.now) != Some(point)
    {
        town.world.stand(thing, point);
    }
}
