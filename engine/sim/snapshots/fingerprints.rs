//! Hashes of the parts of a scene that are never merged, to tell whether they have been edited.
//!
//! Saves hold these hashes, so the way in which each is worked out must not change.

use crate::base::{Point, stable_hash, stable_mix};
use crate::model::{EntityId, Value};
use crate::save;
use crate::sim::scenario::Scenario;

pub fn fingerprints(scenario: &Scenario) -> save::Fingerprints {
    let world = &scenario.world;
    let key = |thing| scenario.roster.key(&world.model, thing);
    let packed = |point: Point| Value::from(point).0 as u64;
    let outline = |(region, points): &(EntityId, Vec<Point>)| {
        stable_mix(points.iter().copied().map(packed).chain([key(*region)]))
    };
    let cues = scenario.cues.iter().flat_map(|cue| [cue.time.0 as u64, stable_hash(&cue.text)]);
    let nodes = world.ground.laid_nodes().iter();
    let places = nodes.map(|node| stable_mix([packed(node.point), key(node.place)]));
    let secrets =
        scenario.known_to.iter().map(|&(agent, thing)| stable_mix([key(agent), key(thing)]));
    save::Fingerprints {
        map: places.fold(world.ground.fingerprint(), u64::wrapping_add),
        regions: stable_mix(world.regions().iter().map(outline)),
        timeline: stable_mix(cues),
        secrets: secrets.fold(0, u64::wrapping_add),
    }
}
