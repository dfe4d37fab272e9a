//! All that a town is at one instant, as plain data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::glossary::Glossary;
use crate::base::{Point, Time, stable_hash, stable_mix};
use crate::model::*;
use crate::sim::acting::{Claim, Missile, Request};
use crate::sim::mind::{EntryId, Mind};
use crate::sim::playing::Player;
use crate::sim::schedule::{Diary, Topic};
use crate::sim::space::{Spot, Underway};
use crate::sim::world::Sheet;
use crate::sim::{Label, PolicyState, Scenario, SceneEntry, Town};

/// The scene as it was built, against which an edited one is compared.
#[derive(Serialize, Deserialize)]
pub struct Baseline {
    pub(super) glossary: Glossary,
    pub(super) start: Time,
    pub(super) world: Sheet,
    pub(super) entries: Vec<SceneEntry>,
    pub(super) labels: Vec<(EntityId, Label)>,
    pub(super) stated: Vec<(EntityId, AttributeId, u64)>,
    pub(super) nodes: Vec<(Point, EntityId)>,
    pub(super) fingerprints: Fingerprints,
}

/// Of the parts of a scene that are taken whole from its latest form.
#[derive(Serialize, Deserialize)]
pub struct Fingerprints {
    pub map: u64,
    pub regions: u64,
    pub timeline: u64,
    pub secrets: u64,
}

impl Fingerprints {
    pub fn new(scenario: &Scenario) -> Self {
        let (world, key) = (&scenario.world, |own| scenario.roster.key(&scenario.world.model, own));
        let outline = |(region, points): &(EntityId, Vec<Point>)| {
            stable_mix(points.iter().map(|&own| Value::from(own).0 as u64).chain([key(*region)]))
        };
        let cues = scenario.cues.iter().flat_map(|own| [own.time.0 as u64, stable_hash(&own.text)]);
        let places = world
            .ground
            .nodes()
            .iter()
            .map(|own| stable_mix([Value::from(own.point).0 as u64, key(own.place)]));
        let secrets = scenario.known_to.iter().map(|own| stable_mix([key(own.0), key(own.1)]));
        Self {
            map: places.fold(world.ground.fingerprint(), u64::wrapping_add),
            regions: stable_mix(world.regions().iter().map(outline)),
            timeline: stable_mix(cues),
            secrets: secrets.fold(0, u64::wrapping_add),
        }
    }
}

impl Baseline {
    fn new(scenario: &Scenario) -> Self {
        let world = &scenario.world;
        Self {
            glossary: Glossary::new(&world.model),
            start: scenario.start,
            world: world.sheet(scenario.start),
            entries: scenario.roster.entries().to_vec(),
            labels: scenario.roster.labels().collect(),
            stated: scenario.stated.clone(),
            nodes: world.ground.nodes().iter().map(|own| (own.point, own.place)).collect(),
            fingerprints: Fingerprints::new(scenario),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub seed: u64,
    pub now: Time,
    pub steps: u64,
    pub(super) baseline: Arc<Baseline>,
    pub(super) world: Sheet,
    /// Each with where it is, in case its road is gone.
    pub(super) underway: Vec<(EntityId, Underway, Point)>,
    pub(super) former_ids: Vec<(EntityId, EntityId)>,
    pub(super) has_traffic: bool,
    pub(super) dropping_at: Option<Spot>,
    pub(super) layers_off: Vec<AttributeId>,
    pub(super) journal: Vec<Topic>,
    pub(super) minds: Vec<Mind>,
    pub(super) unaware: Vec<EntityId>,
    pub(super) diary: Diary,
    pub(super) claims: Vec<(EntityId, EntryId, Claim)>,
    pub(super) requests: Vec<(u64, Request)>,
    pub(super) last_request: u64,
    pub(super) occasions: Vec<(u64, ActionId, Values, Vec<EntryId>)>,
    pub(super) takers: Vec<(GoalId, Value, Vec<EntryId>)>,
    pub(super) missiles: Vec<Missile>,
    /// How many lines of the timeline have been taken in this very millisecond.
    pub(super) cues_taken: usize,
    pub(super) scripts: PolicyState,
    /// Wake-ups, plans, their nodes, and actions.
    pub(super) counts: [u64; 4],
    pub(super) last_id: u64,
    pub(super) halted: bool,
    #[serde(default)]
    pub(super) player: Option<Player>,
}

fn sorted<T, K: Ord>(items: impl Iterator<Item = T>, key: impl FnMut(&T) -> K) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort_by_key(key);
    items
}

impl Snapshot {
    pub fn start(&self) -> Time {
        self.baseline.start
    }
}

impl Town {
    /// Between two steps. The same run always gives the same one.
    pub fn snapshot(&self) -> Snapshot {
        let (world, now) = (&self.world, self.now);
        let underway =
            world.movers().map(|own| (own.0, own.1.clone(), own.1.point(&world.ground, now)));
        let claims = self
            .claims
            .things()
            .flat_map(|thing| self.claims.owners(thing).map(move |own| (thing, own.0, own.1)));
        let occasions = self
            .occasions
            .iter()
            .map(|(&start, own)| (start, own.action, own.args.clone(), own.jobs.clone()));
        let takers = self.takers.iter().map(|(key, jobs)| (key.0, key.1, jobs.clone()));
        let taken = &self.scenario.cues[..self.next_cue];
        Snapshot {
            seed: self.scenario.seed,
            now,
            steps: self.steps,
            baseline: self.baseline.get_or_init(|| Arc::new(Baseline::new(&self.scenario))).clone(),
            world: world.sheet(now),
            underway: underway.collect(),
            former_ids: sorted(world.former_ids.iter().map(|own| (*own.0, *own.1)), |own| own.0),
            has_traffic: world.has_traffic(),
            dropping_at: world.dropping_at,
            layers_off: world.layers_off.clone(),
            journal: world.journal.clone().unwrap_or_default(),
            minds: self.minds.values().map(|own| (**own).clone()).collect(),
            unaware: self.unaware.clone(),
            diary: self.schedule.diary(),
            claims: sorted(claims, |own| own.0),
            requests: sorted(self.requests.iter().map(|(&id, own)| (id, own.clone())), |own| own.0),
            last_request: self.last_request,
            occasions: sorted(occasions, |own| own.0),
            takers: sorted(takers, |own| (own.0, own.1)),
            missiles: self.missiles.clone(),
            cues_taken: taken.iter().filter(|own| own.time == now).count(),
            scripts: self.policy.state(),
            counts: [
                self.counts.wake_ups,
                self.counts.plans,
                self.counts.plan_nodes,
                self.counts.actions,
            ],
            last_id: self.last_id,
            halted: self.halted,
            player: self.player.clone(),
        }
    }
}
