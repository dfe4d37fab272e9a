//! Builds a town from a snapshot and a scene, which need not be the one that it was taken of.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::merging::{Merger, Stage};
use super::{Capture, Differences, Translation};
use crate::base::{Point, Time};
use crate::logic::Facts;
use crate::model::*;
use crate::planner::Terrain;
use crate::save::{self, Snapshot};
use crate::sim::acting::{Claims, Missile, Request};
use crate::sim::culture::Gathering;
use crate::sim::mind::{EntryId, Mind};
use crate::sim::playing::Player;
use crate::sim::schedule::{Schedule, Topic};
use crate::sim::space::{Spot, Underway};
use crate::sim::{Counts, Policy, PolicyState, Scenario, Town};

impl Translation<'_> {
    /// What differs in the declarations, the scripts, and the parts of the scene that are not merged.
    fn changes(&self, scripts: &PolicyState) -> Vec<String> {
        let (old, new) = (&self.old.declarations, &self.new.declarations);
        let removed = old.keys().filter(|title| !new.contains_key(*title));
        let removed = removed.map(|title| format!("{title} removed"));
        let edited = new.iter().filter_map(|(title, hash)| match old.get(title) {
            None => Some(format!("{title} added")),
            Some(old) => (old != hash).then(|| format!("{title} changed")),
        });
        let (before, after) = (&self.snapshot.baseline.fingerprints, &self.fingerprints);
        let unmerged = [
            ("scripts", self.snapshot.scripts.fingerprint != scripts.fingerprint),
            ("map", before.map != after.map),
            ("regions", before.regions != after.regions),
            ("timeline", before.timeline != after.timeline),
            ("known_to", before.secrets != after.secrets),
        ];
        let unmerged = unmerged.into_iter().filter(|&(_, differs)| differs);
        edited.chain(removed).chain(unmerged.map(|(part, _)| format!("{part} changed"))).collect()
    }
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
                Some(underway) => world.set_underway(thing, Some(underway)),
                None => {
                    world.come_to_rest(thing, snap(*point));
                    displaced.insert(thing);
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
            let holder = old.and_then(|&old| by.matching.holder(&by.snapshot.world, old));
            let gone = holder.filter(|&holder| by.thing(holder).is_none());
            let nodes = &by.snapshot.baseline.nodes;
            let node = gone.and_then(|gone| nodes.iter().find(|&&(_, place)| place == gone));
            world.come_to_rest(thing, node.and_then(|&(point, _)| snap(point)));
        }
        displaced
    }

    /// Remembers the old id of each thing that has a new one, since a host may still hold it.
    fn note_former_ids(&mut self, by: &Translation) {
        let renumbered = self.origins.iter().filter(|&(new, old)| new.capture() != *old);
        let renumbered = renumbered.map(|(&new, &old)| (new, old));
        let earlier = by.snapshot.former_ids.iter();
        let earlier = earlier.filter_map(|&(thing, former)| Some((by.thing(thing)?, former)));
        let as_it_was = |old: save::ThingId| {
            EntityId::new(KindId(old.kind()), old.row() as u32, old.generation())
        };
        self.world.former_ids =
            renumbered.chain(earlier).map(|(new, old)| (new, as_it_was(old))).collect();
    }
}

impl Town {
    /// If anything that bears on the run is different, the chronicle says so, and everyone looks
    /// over their plans. Otherwise the run goes on exactly as it would have.
    pub fn restore(
        snapshot: &Snapshot,
        fresh: &Scenario,
        mut policy: Box<dyn Policy>,
    ) -> (Town, Differences) {
        let by = &Translation::new(snapshot, fresh);
        let (mut expected, mut truth) =
            (Merger::merge(by, Stage::Start), Merger::merge(by, Stage::Present));
        for (thing, underway) in fresh.world.movers() {
            expected.world.set_underway(*thing, Some(underway.clone()));
        }
        let displaced = truth.put_underway(by);
        expected.world.index_venues();
        truth.world.index_venues();
        truth.note_former_ids(by);

        let mut differences = truth.differences;
        differences.changes = by.changes(&policy.state());
        differences.changes.extend(expected.differences.changes);
        policy.resume(&PolicyState::restore(&snapshot.scripts));
        let start = Time(snapshot.baseline.start);
        let scenario = Scenario { world: expected.world, start, ..fresh.clone() };
        let mut town = Town::deserted(truth.world, Arc::new(scenario), policy);
        town.restore_world(by, &displaced);
        for saved in &snapshot.minds {
            if let Some(mind) = Mind::restore(saved, by, &mut differences)
                && town.world.exists(mind.agent)
            {
                town.minds.put(mind.agent, Box::new(mind));
            }
        }
        town.restore_dealings(by);
        town.restore_clock(by);
        if !differences.is_empty() || !displaced.is_empty() {
            let added: Vec<EntityId> = town
                .world
                .entities(town.model.core.thing)
                .filter(|thing| !truth.origins.contains_key(thing))
                .collect();
            town.settle(by, &differences, &added, &displaced);
        }
        (town, differences)
    }

    fn restore_world(&mut self, by: &Translation, displaced: &FxHashSet<EntityId>) {
        let (snapshot, world) = (by.snapshot, &mut self.world);
        for &(venue, affordance, point) in &snapshot.world.venues {
            if let Some((venue, affordance)) = by.thing(venue).zip(by.affordance(affordance))
                && !displaced.contains(&venue)
                && !by.is_new_map()
            {
                world.enter_venue(venue, affordance, Point::new(point.x, point.y));
            }
        }
        let layers = snapshot
            .layers_off
            .iter()
            .filter_map(|&layer| by.attribute(by.model.core.thing, layer));
        world.layers_off = layers.filter(|&layer| by.model[layer].is_layer).collect();
        world.dropping_at = snapshot.dropping_at.and_then(|spot| Spot::restore(spot, by));
        // Routes are announced only once there is an index of them.
        if snapshot.has_traffic {
            world.traffic();
        }
        let topics = snapshot.unannounced.iter().filter_map(|&topic| Topic::restore(topic, by));
        world.journal = Some(topics.collect());
    }

    /// Restores what goes on between agents.
    fn restore_dealings(&mut self, by: &Translation) {
        let snapshot = by.snapshot;
        for (id, request) in &snapshot.requests {
            self.requests.extend(Request::restore(request, by).map(|request| (*id, request)));
        }
        self.last_request = snapshot.last_request;
        self.claims = Claims::restore(&snapshot.claims, by);
        let occasions = snapshot.occasions.iter();
        self.occasions.extend(occasions.filter_map(|occasion| Gathering::restore(occasion, by)));
        self.takers.extend(snapshot.takers.iter().filter_map(|(goal, venue, entries)| {
            Some(((by.goal(*goal)?, by.reference(*venue)?), EntryId::restore_all(entries, by)))
        }));
        let missiles = snapshot.missiles.iter();
        self.missiles = missiles.filter_map(|missile| Missile::restore(missile, by)).collect();
        self.unaware = by.things(&snapshot.unaware);
        self.player = snapshot.player.as_ref().and_then(|player| Player::restore(player, by));
    }

    /// Restores the time, the counts, and all that is due.
    fn restore_clock(&mut self, by: &Translation) {
        let (snapshot, now) = (by.snapshot, by.now());
        (self.now, self.steps) = (now, snapshot.steps);
        (self.last_id, self.halted) = (snapshot.last_happening, snapshot.halted);
        let [wake_ups, plans, plan_nodes, actions] = snapshot.counts;
        self.counts = Counts { wake_ups, plans, plan_nodes, actions, script_calls: 0 };
        let [past, due] =
            [now, now + 1].map(|end| self.scenario.cues.partition_point(|cue| cue.time < end));
        self.next_cue = due.min(past.saturating_add(snapshot.cues_taken));
        self.schedule = Schedule::restore(&snapshot.schedule, by);
    }
}
