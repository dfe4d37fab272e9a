//! Finds who sees or hears a happening.

use crate::base::{Number, Point, Rect};
use crate::logic::{Bindings, Facts, Flow, GO_ON, STOP};
use crate::model::*;
use crate::sim::present::Present;
use crate::sim::world::LONGEST_SIGHT;

/// Without a cap, a crowd in one square would cost the square of its size. A sound carries to more.
const MOST_WITNESSES: usize = 16;
const MOST_HEARERS: usize = 64;
/// In millimetres. Nobody is looked for further off, whatever the KB says.
const FURTHEST_SOUND: i64 = 1 << 22;

#[derive(Clone, Copy)]
pub struct Witness {
    pub agent: EntityId,
    /// If not, it only hears.
    pub sees: bool,
}

/// Those who take part come first, then those in the same place, then the nearest.
pub fn witnesses(present: Present, id: ActionId, args: &[Value]) -> Vec<Witness> {
    let Present { model, world, .. } = present;
    let (action, truth) = (&model[id], present.truth());
    let Some(source) = args.first().and_then(|first| first.entity()) else { return Vec::new() };
    let range = |given: &Option<Expr>| {
        Some(truth.number(given.as_ref()?, &mut Bindings::from_slice(args))?.thousandths())
    };
    let (earshot, eyeshot) = (range(&action.heard_within), range(&action.seen_within));
    let limit = if earshot.is_some() { MOST_HEARERS } else { MOST_WITNESSES };
    let performer = (!action.is_mishap()).then_some(source);

    let partners = action.roles.iter().skip(1).filter_map(|role| args[role.slot].entity());
    let mut found: Vec<Witness> = partners.map(|agent| Witness { agent, sees: true }).collect();
    let place = truth
        .outwards(source)
        .find(|&outer| model.is_place(outer))
        .or_else(|| truth.places_at(source).first().copied());
    let point = truth.position(source).or_else(|| truth.position(place?));
    let consider = |agent: EntityId| {
        if Some(agent) != performer && found.iter().all(|witness| witness.agent != agent) {
            let is_here = world.holder(agent) == place
                && place.is_some_and(|place| !world.ground.is_street(place));
            let line = || point.zip(truth.position(agent));
            let is_close = eyeshot.is_none_or(|range| {
                line().is_some_and(|(a, b)| a.distance(b) <= range) && range > 0
            });
            let sees = agent == source || (is_close && (is_here || present.sees(agent, source)));
            // Each wall halves the distance that a sound carries.
            let carries = |range: i64| {
                line().is_some_and(|(a, b)| {
                    a.distance(b) <= range >> world.ground.cover().walls(a, b).len().min(63)
                })
            };
            if sees || earshot.is_some_and(|range| is_here || carries(range)) {
                found.push(Witness { agent, sees });
            }
        }
        if found.len() < limit { GO_ON } else { STOP }
    };
    let _ = each_bystander(present, args, place, point, [earshot, eyeshot], consider);
    found
}

/// Whoever might perceive a happening, in the order in which they count. Some come twice.
fn each_bystander(
    present: Present,
    args: &[Value],
    place: Option<EntityId>,
    point: Option<Point>,
    [earshot, eyeshot]: [Option<i64>; 2],
    mut visit: impl FnMut(EntityId) -> Flow,
) -> Flow {
    let Present { model, world, now, .. } = present;
    let (truth, agents) = (present.truth(), model.family(model.core.agent));
    let named = args.iter().filter_map(|arg| arg.entity());
    named.filter(|&thing| model.is_agent(thing)).try_for_each(&mut visit)?;

    let Some((source, place)) = args[0].entity().zip(place) else { return GO_ON };
    let eye = world.eye(source, now);
    let here = std::iter::once(&place).filter(|&&place| !world.ground.is_street(place));
    for &room in here.chain(eye.through_windows()) {
        world.each_referrer(model.core.holder, room, agents, &mut visit)?;
    }

    let in_the_open =
        world.ground.is_open(place).then(|| eyeshot.unwrap_or(LONGEST_SIGHT).min(LONGEST_SIGHT));
    let Some((point, range)) = point.zip(in_the_open.max(earshot)) else { return GO_ON };
    let area = Rect::spanning(point, point).grown(range.min(FURTHEST_SOUND));
    let mut near = world.near(area, agents, earshot.is_some());
    near.sort_by_cached_key(|&agent| truth.distance(agent, source).unwrap_or(Number::MAX));
    near.into_iter().try_for_each(visit)
}
