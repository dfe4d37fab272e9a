//! Gives each agent the spot that its actions need or prefer, or that is kept for it.

use smallvec::SmallVec;

use crate::base::Time;
use crate::logic::{Bindings, Facts, GO_ON, Store};
use crate::model::*;
use crate::sim::parts::TakenSpot;
use crate::sim::town::Town;
use crate::sim::world::Topic;

type Wishes<'t> = SmallVec<[(&'t SpotWish, &'t [Value]); 4]>;

fn own_spot(town: &Town, agent: EntityId) -> Option<TakenSpot> {
    town.spots.of(agent)?.spot
}

fn own_count(model: &Model, host: EntityId, name: SpotId) -> u32 {
    (model[host.kind()].look.spots_called(name).count() as u32).min(MOST_SPOTS)
}

/// A place has its own spots, and after them any that its furniture may have.
fn capacity(town: &Town, host: EntityId, name: SpotId, is_needed: bool) -> u32 {
    let has_it = |&prop: &PropId| town.model[prop].look.spots_called(name).next().is_some();
    let is_furnished = || match town.scenario.decor.furniture.get(&host) {
        Some(listed) => listed.iter().any(|(prop, ..)| has_it(prop)),
        None => {
            town.model[host.kind()].look.furnishings.iter().flat_map(|line| &line.props).any(has_it)
        }
    };
    if !is_needed && is_furnished() { MOST_SPOTS } else { own_count(&town.model, host, name) }
}

/// The agent's own such spot, or the first that is free. If it is needed, one that somebody only
/// prefers will do too. `fits` is given a number.
fn find(
    town: &Town,
    agent: EntityId,
    (host, name): (EntityId, SpotId),
    is_needed: bool,
    fits: impl Fn(u32) -> bool,
) -> Option<TakenSpot> {
    let capacity = capacity(town, host, name, is_needed);
    let is_such = |held: &TakenSpot| {
        (held.host, held.name) == (host, name) && held.number < capacity && fits(held.number)
    };
    own_spot(town, agent).filter(is_such).or_else(|| {
        let occupants = town.spots.occupants(host, name);
        let occupant = |number: u32| occupants.get(number as usize).copied().flatten();
        let mut numbers = (0..capacity).filter(|&number| fits(number));
        let yields = |&number: &u32| {
            is_needed && occupant(number).is_some_and(|other| !town.spots.is_claimed_by(other))
        };
        let free = numbers.clone().find(|&number| occupant(number).is_none());
        Some(TakenSpot { host, name, number: free.or_else(|| numbers.find(yields))? })
    })
}

fn host_of(town: &Town, wish: &SpotWish, args: &[Value], place: EntityId) -> Option<EntityId> {
    let Some(host) = &wish.host else { return Some(place) };
    let host = town.present().truth().entity(host, &mut Bindings::from_slice(args))?;
    // A thing in a building with rooms stands in the first of them.
    let is_here = town.world.holder(host).is_some_and(|holder| town.model.is_place(holder));
    (host == place || is_here && town.present().truth().is_at(place, host)).then_some(host)
}

/// A spot in the place that is `for` the agent.
fn kept_for(town: &Town, agent: EntityId, place: EntityId) -> Option<TakenSpot> {
    let (model, mut hosts) = (&*town.model, SmallVec::<[EntityId; 2]>::new());
    for &kind in &model.kinds_with_keepers {
        hosts.extend((place.kind() == kind).then_some(place));
        let _ = town.world.each_referrer(
            model.core.holder,
            place,
            KindRange::exactly(kind),
            &mut |host| {
                hosts.push(host);
                GO_ON
            },
        );
    }
    town.count_looks(hosts.len());
    let current_host = own_spot(town, agent).map(|spot| spot.host);
    hosts.sort_by_key(|&host| (Some(host) != current_host, town.world.lots.of(host)));
    hosts.into_iter().find_map(|host| {
        let look = &model[host.kind()].look;
        let is_kept = |spot: &Spot| {
            spot.keeper.as_ref().is_some_and(|(kind, condition)| {
                let bindings = &mut Bindings::from_slice(&[host.into(), agent.into()]);
                model.is_a(agent.kind(), *kind) && town.present().truth().holds(condition, bindings)
            })
        };
        look.spot_names().find_map(|name| {
            let fits =
                |number: u32| look.spots_called(name).nth(number as usize).is_some_and(is_kept);
            find(town, agent, (host, name), false, fits)
        })
    })
}

/// With whether a running action needs it.
fn choose(town: &Town, agent: EntityId) -> Option<(TakenSpot, bool)> {
    let (model, mut wishes) = (&*town.model, Wishes::new());
    for activity in town.minds.get(agent)?.agenda.activities().filter(|doing| doing.is_running()) {
        if activity.moves {
            return None;
        }
        let is_its_own = |wish: &&SpotWish| activity.args[wish.slot] == agent.into();
        let its_wishes = model[activity.action].spots.iter().filter(is_its_own);
        wishes.extend(its_wishes.map(|wish| (wish, &activity.args[..])));
    }
    if wishes.is_empty() && model.kinds_with_keepers.is_empty() {
        return None;
    }
    let place = town.world.holder(agent).filter(|&place| model.is_place(place))?;
    let grant = |&(wish, args): &(&SpotWish, &[Value])| {
        let wanted = (host_of(town, wish, args, place)?, wish.spot?);
        find(town, agent, wanted, wish.is_needed, |_| true)
    };
    if let Some(spot) = wishes.iter().filter(|(wish, _)| wish.is_needed).find_map(grant) {
        return Some((spot, true));
    }
    if wishes.first().is_some_and(|(wish, _)| wish.spot.is_none()) {
        return None;
    }
    let mut preferred = wishes.iter().take_while(|(wish, _)| wish.spot.is_some());
    Some((kept_for(town, agent, place).or_else(|| preferred.find_map(grant))?, false))
}

fn move_to(town: &mut Town, agent: EntityId, spot: Option<TakenSpot>, is_claimed: bool) {
    let (left, was_claimed) = (own_spot(town, agent), town.spots.is_claimed_by(agent));
    town.spots.put(agent, spot, is_claimed, town.now);
    if let Some(left) = left.filter(|&left| was_claimed && (!is_claimed || Some(left) != spot)) {
        town.world.announce(Topic::Claim(left.host));
        town.lines.note_vacated(left.host);
    }
    // Rules know nothing of furniture, whose spots come after a place's own.
    let is_known = |spot: &TakenSpot| spot.number < own_count(&town.model, spot.host, spot.name);
    let [left, taken] =
        [left, spot].map(|spot| spot.filter(is_known).map(|spot| (spot.host, spot.name)));
    for (spot, holds) in [(left, false), (taken, true)].into_iter().filter(|_| left != taken) {
        if let Some((host, name)) = spot
            && let Some(relation) = town.model[name].relation
            && town.world.exists(host)
            && town.world.exists(agent)
        {
            town.world.relate(relation, &[agent.into(), host.into()], holds);
        }
    }
}

/// Call it whenever an agent may have begun or ended something.
#[inline]
pub fn settle_spot(town: &mut Town, agent: EntityId) {
    let (spot, is_claimed) =
        choose(town, agent).map_or((None, false), |(spot, is_claimed)| (Some(spot), is_claimed));
    if (spot, is_claimed) == (own_spot(town, agent), town.spots.is_claimed_by(agent)) {
        return;
    }
    let occupant =
        |spot: TakenSpot| *town.spots.occupants(spot.host, spot.name).get(spot.number as usize)?;
    let ousted = spot.and_then(occupant).filter(|&occupant| occupant != agent);
    ousted.into_iter().for_each(|ousted| move_to(town, ousted, None, false));
    let freed = own_spot(town, agent).filter(|_| town.spots.is_claimed_by(agent) && !is_claimed);
    move_to(town, agent, spot, is_claimed);
    freed.into_iter().for_each(|freed| offer_to_keepers(town, freed));
    // Whoever gives way had no claim, and so ousts nobody in turn.
    ousted.into_iter().for_each(|ousted| settle_spot(town, ousted));
}

/// Whoever a spot is `for` may have had to give it up to a claim, which is now over.
fn offer_to_keepers(town: &mut Town, TakenSpot { host, name, number }: TakenSpot) {
    let spot = town.model[host.kind()].look.spots_called(name).nth(number as usize);
    let Some(&(kind, _)) = spot.and_then(|spot| spot.keeper.as_ref()) else { return };
    let place = if town.model.is_place(host) { Some(host) } else { town.world.holder(host) };
    let mut keepers = Vec::new();
    if let Some(place) = place {
        let _ = town.world.each_referrer(
            town.model.core.holder,
            place,
            town.model.family(kind),
            &mut |keeper| {
                keepers.extend((!town.spots.is_claimed_by(keeper)).then_some(keeper));
                GO_ON
            },
        );
    }
    town.count_looks(keepers.len());
    keepers.sort_by_cached_key(|&keeper| town.world.lots.of(keeper));
    keepers.into_iter().for_each(|keeper| settle_spot(town, keeper));
}

/// For an agent that has been removed.
pub fn give_up_spot(town: &mut Town, agent: EntityId) {
    if town.spots.of(agent).is_some() {
        move_to(town, agent, None, false);
        town.spots.forget(agent);
    }
}

/// A thing that has too few unclaimed spots for an action to start.
pub fn crowded_host(town: &Town, action: ActionId, args: &[Value]) -> Option<EntityId> {
    let needs = town.model[action].spots.iter().take_while(|wish| wish.is_needed);
    let need = |wish: &SpotWish| {
        let host = town.present().truth().entity(wish.host.as_ref()?, &mut args.into())?;
        Some((args[wish.slot].entity()?, host, wish.spot?))
    };
    let needs: SmallVec<[_; 2]> = needs.filter_map(need).collect();
    let is_crowded = |&&(_, host, name): &&(EntityId, EntityId, SpotId)| {
        let takers = || needs.iter().filter(move |need| (need.1, need.2) == (host, name));
        let is_rival = |&&other: &&EntityId| {
            town.spots.is_claimed_by(other) && takers().all(|taker| taker.0 != other)
        };
        let rivals = town.spots.occupants(host, name).iter().flatten().filter(is_rival).count();
        rivals + takers().count() > own_count(&town.model, host, name) as usize
    };
    needs.iter().find(is_crowded).map(|&(_, host, _)| host)
}

/// When one of a thing's spots was last claimed, of those that still are.
pub fn last_claimed(town: &Town, host: EntityId) -> Option<Time> {
    let names = town.model[host.kind()].look.spot_names();
    let occupants = names.flat_map(|name| town.spots.occupants(host, name)).flatten();
    let claims = occupants.filter_map(|&agent| town.spots.of(agent)).filter(|at| at.is_claimed);
    claims.map(|at| at.since).max()
}
