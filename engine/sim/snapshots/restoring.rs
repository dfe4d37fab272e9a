//! Builds a town from a snapshot and a scene, which need not be the one that it was taken of.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::fingerprints::fingerprints;
use super::matching::match_things;
use super::merging::{Merger, Stage};
use super::settling::settle;
use super::society::{restore_memories, restore_ties};
use crate::base::{Point, Time};
use crate::logic::{Facts, REACH};
use crate::model::*;
use crate::planner::Terrain;
use crate::save::{self, Snapshot};
use crate::sim::outcomes::settle_spot;
use crate::sim::parts::*;
use crate::sim::policy::{Policy, PolicyState};
use crate::sim::roster::{Roster, unnamed_id};
use crate::sim::saving::{Differences, Translation};
use crate::sim::scenario::Scenario;
use crate::sim::sensing::interest_of;
use crate::sim::space::Underway;
use crate::sim::town::{Counts, Town};
use crate::sim::world::World;

/// What differs in the declarations, the scripts, and the parts of the scene that are not merged.
fn changes(by: &Translation, scripts: &PolicyState) -> Vec<String> {
    let (old, new) = (&by.old.declarations, &by.new.declarations);
    let removed = old.keys().filter(|title| !new.contains_key(*title));
    let removed = removed.map(|title| format!("{title} removed"));
    let edited = new.iter().filter_map(|(title, hash)| match old.get(title) {
        None => Some(format!("{title} added")),
        Some(old) => (old != hash).then(|| format!("{title} changed")),
    });
    let (before, after) = (&by.snapshot.baseline.fingerprints, &by.fingerprints);
    let unmerged = [
        ("scripts", by.snapshot.scripts.fingerprint != scripts.fingerprint),
        ("map", before.map != after.map),
        ("regions", before.regions != after.regions),
        ("timeline", before.timeline != after.timeline),
        ("known_to", before.secrets != after.secrets),
    ];
    let unmerged = unmerged.into_iter().filter(|&(_, differs)| differs);
    edited.chain(removed).chain(unmerged.map(|(part, _)| format!("{part} changed"))).collect()
}

fn renamed(by: &Translation, roster: &Roster, world: &World) -> Vec<[String; 2]> {
    let unnamed = by.snapshot.world.things().filter(|old| !by.labels.contains_key(old));
    let ids = |old: save::ThingId| {
        let new = by.thing(old).filter(|&new| new.row() != old.row() && world.exists(new))?;
        let kind = &by.old.kinds.get(usize::from(old.kind()))?.name;
        Some([unnamed_id(kind, old.row(), old.generation()), roster.id(by.model, new)])
    };
    unnamed.filter_map(ids).collect()
}

impl Merger<'_> {
    /// Puts each thing back on its way. Gives those whose place or road has changed under them.
    fn put_underway(&mut self, by: &Translation) -> FxHashSet<EntityId> {
        let (world, model, now) = (&mut self.world, by.model, by.now());
        let (ground, mut displaced) =
            (world.ground.clone(), FxHashSet::from_iter(self.moved.iter().copied()));
        let snap = |point: save::Point| ground.snap(Point::new(point.x, point.y));
        for (thing, underway, point) in &by.snapshot.underway {
            let Some(thing) =
                by.thing(*thing).filter(|thing| world.exists(*thing) && !displaced.contains(thing))
            else {
                continue;
            };
            match Underway::restore(underway, by) {
                Some(underway) => world.enter_underway(thing, underway),
                None => {
                    world.come_to_rest(thing, snap(*point));
                    displaced.insert(thing);
                }
            }
        }
        for (thing, line) in by.snapshot.hosted.iter().flat_map(|hosted| &hosted.off_route) {
            let is_in_place = |thing: &EntityId| {
                !displaced.contains(thing)
                    && world.holder(*thing).is_some_and(|it| model.is_place(it))
            };
            if let Some(thing) = by.thing(*thing).filter(is_in_place) {
                let underway = Underway::restore_off_route(line);
                let site = world.holder(thing).and_then(|place| ground.site(place));
                let area = site.and_then(|site| site.area).map(|area| area.grown(REACH));
                // Whoever is in a building that an edit has moved goes along with it.
                if by.is_new_map()
                    && area.is_some_and(|area| !area.contains(underway.point(&ground, now)))
                {
                    displaced.insert(thing);
                } else {
                    world.enter_underway(thing, underway);
                }
            }
        }
        let things: Vec<EntityId> = world.entities(model.core.thing).collect();
        for thing in things {
            if world.underway(thing).is_some() {
                continue;
            }
            // If a building has gained rooms, whoever is in it must now be in one of them.
            let place = world.holder(thing).filter(|_| model.is_agent(thing));
            if let Some(place) = place.filter(|_| by.is_new_map()) {
                world.enter(thing, model.core.holder, ground.arrival(place).into(), now);
            }
            // What was in a place that is gone is left on the street where that place stood.
            let old = self.origins.get(&thing).filter(|_| displaced.contains(&thing));
            let holder = old.and_then(|&old| by.things.holder(&by.snapshot.world, old));
            let gone = holder.filter(|&holder| by.thing(holder).is_none());
            let nodes = &by.snapshot.baseline.nodes;
            let node = gone.and_then(|gone| nodes.iter().find(|&&(_, place)| place == gone));
            world.come_to_rest(thing, node.and_then(|&(point, _)| snap(point)));
        }
        displaced
    }
}

/// Works out whose senses are dulled, and who will come into whose sight.
fn rebuild_senses(town: &mut Town) {
    let mut interests = Vec::new();
    for mind in town.minds.all() {
        town.world.enter_dulling(mind.agent, mind.dulling_actions(&town.model).collect());
        interests.push((mind.agent, interest_of(town.present(), mind)));
    }
    interests.into_iter().for_each(|(agent, interest)| town.meetings.set_interest(agent, interest));
    if !town.meetings.is_idle() {
        // Whoever is in sight now was sighted before the save.
        town.senses().find_sightings();
    }
}

impl Town {
    /// If anything that bears on the run is different, the chronicle says so, and everyone looks
    /// over their plans. Otherwise the run goes on exactly as it would have.
    pub fn restore(
        saved: &Snapshot,
        fresh: &Scenario,
        mut policy: Box<dyn Policy>,
    ) -> (Town, Differences) {
        let (model, ground) = (&fresh.world.model, &fresh.world.ground);
        let by = &Translation::new(match_things(saved, fresh), model, ground, fingerprints(fresh));
        let [mut expected, mut truth] =
            [Stage::Start, Stage::Present].map(|stage| Merger::merge(by, fresh, stage));
        for (thing, underway) in fresh.world.movers() {
            expected.world.enter_underway(thing, underway.clone());
        }
        let displaced = truth.put_underway(by);
        expected.world.index_venues();
        truth.world.index_venues();
        let mut differences = truth.differences;
        differences.changes = changes(by, &policy.state());
        differences.changes.extend(expected.differences.changes);
        restore_ties(&mut truth.world, &mut expected.world, &fresh.world, by, &mut differences);
        restore_memories(&mut truth.world, by, &mut differences);
        differences.renamed = renamed(by, &fresh.roster, &truth.world);
        policy.resume(&PolicyState::restore(&saved.scripts));

        let scenario =
            Scenario { world: expected.world, start: Time(saved.baseline.start), ..fresh.clone() };
        let mut town = Town::deserted(truth.world, Arc::new(scenario), policy);
        let [wake_ups, plans, plan_nodes, actions] = saved.counts;
        (town.now, town.steps) = (by.now(), saved.steps);
        town.counts = Counts { wake_ups, plans, plan_nodes, actions, script_calls: 0, looks: 0 };
        town.world.restore_rest(by, &displaced);
        town.chronicle = Chronicle::restore(saved.last_happening);
        town.minds = Minds::restore(&saved.minds, by, &town.world, &mut differences);
        town.schedule = Schedule::restore(saved, fresh, &town.minds, by);
        town.claims = Claims::restore(&saved.claims, by);
        town.requests = Requests::restore(saved, by);
        town.reservations = Reservations::restore(&saved.takers, by);
        town.occasions = Occasions::restore(&saved.occasions, by);
        town.missiles = Missiles::restore(&saved.missiles, by);
        town.player = saved
            .player
            .as_ref()
            .and_then(|player| Player::restore(player, &saved.player_notes, by));
        town.lines = Lines::restore(&saved.lines, &town.world.lots, by);
        town.crowds_judged = CrowdsJudged::restore(&saved.crowds_judged, by);
        town.talks = Talks::restore(&saved.society, by);
        town.spots = Spots::restore(saved.spots.as_deref().unwrap_or_default(), by);
        town.plots = Plots::restore(&saved.society.plots, by);
        town.mused_at = Time(saved.society.mused_at);
        rebuild_senses(&mut town);
        town.world
            .entities(model.core.agent)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|agent| town.await_morning(agent));
        town.problems.restore(saved);

        if !differences.is_empty() || !displaced.is_empty() {
            let things = town.world.entities(model.core.thing);
            let added: Vec<EntityId> =
                things.filter(|thing| !truth.origins.contains_key(thing)).collect();
            town.schedule.drop_stale_wakes(&town.minds);
            settle(&mut town, by, &differences, &added, &displaced);
        }
        if !differences.is_empty() || saved.spots.is_none() {
            let mut agents: Vec<EntityId> = town.world.entities(model.core.agent).collect();
            agents.sort_by_cached_key(|&agent| town.world.lots.of(agent));
            agents.into_iter().for_each(|agent| settle_spot(&mut town, agent));
        }
        (town, differences)
    }
}
