//! Takes a snapshot of a town.

use std::sync::Arc;

use super::fingerprints::fingerprints;
use crate::save::{self, Snapshot};
use crate::sim::saving::{Capture, glossary, methods};
use crate::sim::scenario::Scenario;
use crate::sim::town::{Counts, Town};

fn baseline(scenario: &Scenario) -> save::Baseline {
    let world = &scenario.world;
    save::Baseline {
        glossary: glossary(&world.model),
        methods: world.model.events.iter().map(|event| methods(&world.model, event)).collect(),
        start: scenario.start.capture(),
        world: world.capture(scenario.start),
        entries: scenario.roster.entries().capture(),
        layout_order: if scenario.layout_order.is_sorted() {
            Vec::new()
        } else {
            scenario.layout_order.clone()
        },
        labels: scenario.roster.labels().map(|labelled| labelled.capture()).collect(),
        stated: scenario.stated.capture(),
        nodes: world.ground.nodes().iter().map(|node| (node.point, node.place).capture()).collect(),
        fingerprints: fingerprints(scenario),
        ties: super::society::capture_ties(world),
        tags: world.model.tags.iter().map(|tag| tag.name.clone()).collect(),
        stories: world.model.stories.iter().map(|story| story.signature.name.clone()).collect(),
    }
}

impl Town {
    /// Call it between two steps. The same run always gives the same snapshot.
    pub fn snapshot(&self) -> Snapshot {
        let (world, now) = (&self.world, self.now);
        let (locations, due) =
            (world.capture_locations(now), self.schedule.capture(&self.scenario.cues, world, now));
        let (requests, last_request) = self.requests.capture();
        // The policy counts the script calls.
        let Counts { wake_ups, plans, plan_nodes, actions, script_calls: _, looks: _ } =
            self.counts;
        Snapshot {
            seed: self.scenario.seed,
            now: now.capture(),
            steps: self.steps,
            baseline: self.baseline.get_or_init(|| Arc::new(baseline(&self.scenario))).clone(),
            world: world.capture(now),
            underway: locations.underway,
            has_traffic: locations.has_traffic,
            dropping_at: locations.dropping_at,
            layers_off: world.capture_layers_off(),
            unannounced: world.capture_news(),
            minds: self.minds.capture(),
            schedule: due.schedule,
            unaware: due.unaware,
            cues_taken: due.cues_taken,
            claims: self.claims.capture(),
            requests,
            last_request,
            occasions: self.occasions.capture(),
            takers: self.reservations.capture(&self.minds),
            missiles: self.missiles.capture(),
            lines: self.lines.capture(),
            crowds_judged: self.crowds_judged.capture(),
            scripts: self.policy.state().capture(),
            counts: [wake_ups, plans, plan_nodes, actions],
            last_happening: self.chronicle.last_id(),
            halted: self.is_halted(),
            tallies: self.problems.capture(),
            player: self.player.capture(),
            player_notes: self.player.as_ref().map(|player| player.notes()).unwrap_or_default(),
            spots: Some(self.spots.capture(&self.model)),
            hosted: world.capture_hosted(),
            society: super::society::capture(self),
        }
    }
}
