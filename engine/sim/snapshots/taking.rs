//! Takes a snapshot of a town.

use std::sync::Arc;

use super::Capture;
use super::glossary::{fingerprints, glossary};
use crate::save::{self, Snapshot};
use crate::sim::{Counts, Scenario, Town};

fn baseline(scenario: &Scenario) -> save::Baseline {
    let world = &scenario.world;
    save::Baseline {
        glossary: glossary(&world.model),
        start: scenario.start.capture(),
        world: world.capture(scenario.start),
        entries: scenario.roster.entries().capture(),
        labels: scenario.roster.labels().map(|labelled| labelled.capture()).collect(),
        stated: scenario.stated.capture(),
        nodes: world.ground.nodes().iter().map(|node| (node.point, node.place).capture()).collect(),
        fingerprints: fingerprints(scenario),
    }
}

/// A hash map's entries in order of key, so that a snapshot never depends on hash order.
fn by_key<'a, K: Ord, V>(map: impl IntoIterator<Item = (&'a K, V)>) -> impl Iterator<Item = (K, V)>
where
    K: Copy + 'a,
{
    let mut entries: Vec<(K, V)> = map.into_iter().map(|(&key, value)| (key, value)).collect();
    entries.sort_unstable_by_key(|&(key, _)| key);
    entries.into_iter()
}

impl Town {
    /// Call it between two steps. The same run always gives the same snapshot.
    pub fn snapshot(&self) -> Snapshot {
        let (world, now) = (&self.world, self.now);
        let underway = world.movers().map(|(thing, underway)| {
            (thing.capture(), underway.capture(), underway.point(&world.ground, now).capture())
        });
        let takers = by_key(&self.takers)
            .map(|((goal, venue), entries)| (goal.capture(), venue.capture(), entries.capture()));
        let taken = &self.scenario.cues[..self.next_cue];
        // The policy counts the script calls.
        let Counts { wake_ups, plans, plan_nodes, actions, script_calls: _ } = self.counts;
        Snapshot {
            seed: self.scenario.seed,
            now: now.capture(),
            steps: self.steps,
            baseline: self.baseline.get_or_init(|| Arc::new(baseline(&self.scenario))).clone(),
            world: world.capture(now),
            underway: underway.collect(),
            former_ids: by_key(&world.former_ids)
                .map(|(thing, &former)| (thing, former).capture())
                .collect(),
            has_traffic: world.has_traffic(),
            dropping_at: world.dropping_at.capture(),
            layers_off: world.layers_off.capture(),
            unannounced: world.journal.capture().unwrap_or_default(),
            minds: self.minds.values().map(|mind| mind.as_ref().capture()).collect(),
            unaware: self.unaware.capture(),
            schedule: self.schedule.capture(),
            claims: self.claims.capture(),
            requests: by_key(&self.requests).map(|(id, request)| (id, request.capture())).collect(),
            last_request: self.last_request,
            occasions: by_key(&self.occasions)
                .map(|(start, occasion)| occasion.capture(start))
                .collect(),
            takers: takers.collect(),
            missiles: self.missiles.capture(),
            cues_taken: taken.iter().filter(|cue| cue.time == now).count(),
            scripts: self.policy.state().capture(),
            counts: [wake_ups, plans, plan_nodes, actions],
            last_happening: self.last_id,
            halted: self.halted,
            player: self.player.capture(),
        }
    }
}
