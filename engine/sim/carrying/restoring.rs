//! Builds a town from a snapshot and a scene, which need not be the one that it was taken of.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::merging::Merger;
use super::translation::Translation;
use super::{Differences, Snapshot};
use crate::logic::{Fact, Facts};
use crate::model::*;
use crate::planner::Terrain;
use crate::sim::acting::{Missile, Request};
use crate::sim::culture::Gathering;
use crate::sim::mind::EntryId;
use crate::sim::schedule::Due;
use crate::sim::{Policy, PolicyState, Scenario, Town};

impl Translation<'_> {
    /// What differs in the declarations, the scripts, and the parts of the scene that are taken whole.
    fn changes(&self, scripts: &PolicyState) -> Vec<String> {
        let (old, new) = (&self.old.gists, &self.new.gists);
        let removed =
            old.keys().filter(|own| !new.contains_key(*own)).map(|own| format!("{own} removed"));
        let edited = new.iter().filter_map(|(title, gist)| match old.get(title) {
            None => Some(format!("{title} added")),
            Some(old) => (old != gist).then(|| format!("{title} changed")),
        });
        let (before, after) = (&self.snapshot.baseline.fingerprints, &self.fingerprints);
        let wholes = [
            ("scripts", self.snapshot.scripts.fingerprint != scripts.fingerprint),
            ("map", before.map != after.map),
            ("regions", before.regions != after.regions),
            ("timeline", before.timeline != after.timeline),
            ("known_to", before.secrets != after.secrets),
        ];
        let wholes = wholes.into_iter().filter(|own| own.1).map(|own| format!("{} changed", own.0));
        edited.chain(removed).chain(wholes).collect()
    }

    fn due(&self, due: Due) -> Option<Due> {
        // What has been edited is put on the agenda afresh.
        let unedited =
            |action| self.action(action).filter(|&own| !self.is_edited(&self.model[own].signature));
        Some(match due {
            Due::Calendar(action, line) => {
                let action = unedited(action)?;
                self.model[action]
                    .occasion
                    .as_ref()?
                    .calendar
                    .get(line)
                    .map(|_| Due::Calendar(action, line))?
            }
            Due::Mishap(action, thing) => {
                Due::Mishap(unedited(action)?, self.reference(thing.into())?.entity())
            }
            Due::Obligation(agent) => Due::Obligation(self.thing(agent)?),
            Due::Deadline(_) | Due::Close(_) => due,
        })
    }

    fn request(&self, old: &Request) -> Option<Request> {
        let mut request = old.clone();
        (request.action, request.args) = self.call(old.action, &old.args)?;
        request.asker = self.job(old.asker)?;
        for (party, job) in &mut request.parties {
            *party = self.thing(*party)?;
            *job = job.map(|own| EntryId { agent: *party, ..own });
        }
        Some(request)
    }

    fn missile(&self, old: &Missile) -> Option<Missile> {
        let all = |things: &[EntityId]| things.iter().filter_map(|&own| self.thing(own)).collect();
        let next = (old.next.0, old.next.1.and_then(|own| self.thing(own)));
        Some(Missile {
            thing: self.thing(old.thing)?,
            spared: all(&old.spared),
            warned: all(&old.warned),
            next,
            ..*old
        })
    }
}

impl Merger<'_> {
    /// Puts each thing back on its way. Gives those whose place or road has changed under them.
    fn put_underway(&mut self, by: &Translation) -> FxHashSet<EntityId> {
        let (world, model, now) = (&mut self.world, by.model, by.now());
        let (ground, mut upset) =
            (world.ground.clone(), FxHashSet::from_iter(self.moved.iter().copied()));
        for (thing, underway, point) in &by.snapshot.underway {
            let Some(thing) =
                by.thing(*thing).filter(|own| world.exists(*own) && !upset.contains(own))
            else {
                continue;
            };
            match by.underway(underway) {
                Some(underway) => world.set_underway(thing, Some(underway)),
                None => {
                    world.come_to_rest(thing, ground.snap(*point));
                    upset.insert(thing);
                }
            }
        }
        let things: Vec<EntityId> = world.entities(model.core.thing).collect();
        for thing in things {
            if world.underway(thing).is_some() {
                continue;
            }
            // A building that has gained rooms has nobody in it but in one of them.
            let place = world.holder(thing).filter(|_| model.is_agent(thing));
            let is_new_map = by.is_new_map();
            if let Some(place) = place.filter(|_| is_new_map) {
                world.enter(thing, model.core.holder, ground.arrival(place).into(), now);
            }
            let left =
                self.origins.get(&thing).and_then(|&old| by.things.holder(&by.snapshot.world, old));
            let left = left.filter(|&own| upset.contains(&thing) && by.thing(own).is_none());
            let point =
                left.and_then(|left| by.snapshot.baseline.nodes.iter().find(|own| own.1 == left));
            world.come_to_rest(thing, point.and_then(|own| ground.snap(own.0)));
        }
        upset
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
        let (mut expected, mut truth) = (Merger::merge(by, true), Merger::merge(by, false));
        for (thing, underway) in fresh.world.movers() {
            expected.world.set_underway(*thing, Some(underway.clone()));
        }
        let upset = truth.put_underway(by);
        [&mut expected, &mut truth].into_iter().for_each(|own| own.world.index_venues());

        let renumbered =
            truth.origins.iter().filter(|own| own.0 != own.1).map(|own| (*own.0, *own.1));
        let earlier = snapshot.former_ids.iter().filter_map(|own| Some((by.thing(own.0)?, own.1)));
        truth.world.former_ids = renumbered.chain(earlier).collect();

        let mut differences = truth.differences;
        differences.changes = by.changes(&policy.state());
        differences.changes.extend(expected.differences.changes);
        policy.resume(&snapshot.scripts);
        let scenario =
            Scenario { world: expected.world, start: snapshot.baseline.start, ..fresh.clone() };
        let mut town = Town::deserted(truth.world, Arc::new(scenario), policy);
        town.restore_world(by, &upset);
        for mind in snapshot.minds.iter().filter_map(|own| by.mind(own, &mut differences)) {
            if town.world.exists(mind.agent) {
                town.minds.put(mind.agent, Box::new(mind));
            }
        }
        town.restore_dealings(by);
        town.restore_schedule(by);
        if !differences.is_empty() || !upset.is_empty() {
            let added: Vec<EntityId> = town
                .world
                .entities(town.model.core.thing)
                .filter(|own| !truth.origins.contains_key(own))
                .collect();
            town.settle(by, &differences, &added, &upset);
        }
        (town, differences)
    }

    fn restore_world(&mut self, by: &Translation, upset: &FxHashSet<EntityId>) {
        let (snapshot, world) = (by.snapshot, &mut self.world);
        for &(venue, affordance, point) in &snapshot.world.venues {
            if let Some(Fact::Offers(venue, affordance)) = by.fact(&Fact::Offers(venue, affordance))
                && !upset.contains(&venue)
                && !by.is_new_map()
            {
                world.enter_venue(venue, affordance, point);
            }
        }
        let layers =
            snapshot.layers_off.iter().filter_map(|&own| by.attribute(by.model.core.thing, own));
        world.layers_off = layers.filter(|&own| by.model[own].is_layer).collect();
        world.dropping_at = snapshot.dropping_at.and_then(|own| by.spot(own));
        // Routes are announced only once there is an index of them.
        if snapshot.has_traffic {
            world.traffic();
        }
        world.journal = Some(snapshot.journal.iter().filter_map(|&own| by.topic(own)).collect());
    }

    /// What goes on between agents.
    fn restore_dealings(&mut self, by: &Translation) {
        let snapshot = by.snapshot;
        let jobs = |jobs: &[EntryId]| jobs.iter().filter_map(|&own| by.job(own)).collect();
        self.requests
            .extend(snapshot.requests.iter().filter_map(|own| Some((own.0, by.request(&own.1)?))));
        for &(thing, job, claim) in &snapshot.claims {
            if let Some((job, claim)) = by.job(job).zip(by.claim(thing, claim)) {
                self.claims.take(job, &[claim]);
            }
        }
        let occasions = snapshot.occasions.iter().filter_map(|(start, action, args, cast)| {
            let (action, args) = by.call(*action, args)?;
            Some((*start, Gathering { action, args, jobs: jobs(cast) }))
        });
        self.occasions.extend(occasions);
        let takers = snapshot
            .takers
            .iter()
            .filter_map(|own| Some(((by.goal(own.0)?.0, by.reference(own.1)?), jobs(&own.2))));
        self.takers.extend(takers);
        self.missiles.extend(snapshot.missiles.iter().filter_map(|own| by.missile(own)));
        self.unaware.extend(snapshot.unaware.iter().filter_map(|&own| by.thing(own)));
        self.last_request = snapshot.last_request;
        self.player = snapshot.player.clone().and_then(|mut own| {
            own.agent = by.thing(own.agent)?;
            Some(own)
        });
    }

    fn restore_schedule(&mut self, by: &Translation) {
        let Snapshot { now, steps, last_id, counts, halted, cues_taken, ref diary, .. } =
            *by.snapshot;
        (self.now, self.steps, self.last_id, self.halted) = (now, steps, last_id, halted);
        [self.counts.wake_ups, self.counts.plans, self.counts.plan_nodes, self.counts.actions] =
            counts;
        let [past, due] =
            [now, now + 1].map(|end| self.scenario.cues.partition_point(|own| own.time < end));
        self.next_cue = due.min(past.saturating_add(cues_taken));
        for (time, agent) in diary.wakes.iter().filter_map(|own| Some((own.0, by.thing(own.1)?))) {
            self.schedule.wakes.add(time.max(now), agent);
        }
        for (time, due) in diary.agenda.iter().filter_map(|own| Some((own.0, by.due(own.1)?))) {
            self.schedule.put_on_agenda(time.max(now), due);
        }
        for (topic, watchers) in
            diary.watchers.iter().filter_map(|own| Some((by.topic(own.0)?, &own.1)))
        {
            for (agent, is_stuck) in
                watchers.iter().filter_map(|own| Some((by.thing(own.0)?, own.1)))
            {
                self.schedule.watch(topic, agent, is_stuck);
            }
        }
    }
}
