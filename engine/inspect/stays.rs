//! Where everyone has spent their time.

use super::culture::{Ground, groups_of, truth_of_all_layers};
use super::frame::metres;
use crate::base::{MINUTE, Millis, Point, SECOND, Time};
use crate::logic::Evaluator;
use crate::model::{EntityId, Reading, Value};
use crate::narrate::Narrator;
use crate::run::Run;
use crate::sim::{Role, Whereabouts};

/// A walk is cut into pieces no longer than this, each on the ground under its middle.
const PIECE_OF_A_WALK: Millis = 5 * SECOND;

/// One agent, in a census.
pub struct Resident {
    pub id: String,
    /// Positions in [`super::groups`].
    pub groups: Vec<usize>,
}

/// A stretch of time that an agent has spent at one point.
pub struct Stay<'a> {
    pub agent: &'a str,
    pub minutes: f64,
    pub position: [f32; 2],
    /// The building or the open place that it is in, unless that is the street.
    pub place: Option<&'a str>,
    pub is_home: bool,
    pub ground: Ground,
}

pub fn census(run: &Run) -> impl Iterator<Item = Resident> {
    let (town, narrator) = (&run.town, Narrator::new(&run.town.scenario));
    let agents = town.world.entities(town.model.core.agent);
    agents.map(move |agent| Resident { id: narrator.id(agent), groups: groups_of(run, agent) })
}

/// Visits all the stays since this was last called. The first call only starts the count.
pub fn take_stays(run: &mut Run, mut visit: impl FnMut(Stay)) {
    let now = run.town.now;
    let mut log = run.town.world.take_whereabouts(now);
    log.sort_by_key(|entry| entry.agent);
    for entries in log.chunk_by(|one, next| one.agent == next.agent) {
        let id = Narrator::new(&run.town.scenario).id(entries[0].agent);
        let ends = entries[1..].iter().map(|next| next.since).chain([now]);
        for (entry, end) in entries.iter().zip(ends).filter(|(entry, end)| entry.since < *end) {
            visit_stays(run, &id, entry, end, &mut visit);
        }
    }
}

fn visit_stays(run: &Run, id: &str, entry: &Whereabouts, end: Time, visit: &mut impl FnMut(Stay)) {
    let (town, truth, agent) = (&run.town, truth_of_all_layers(run), entry.agent);
    let (Some(place), map) = (entry.place, &town.world.ground) else { return };
    let is_building = |&place: &EntityId| {
        map.site(place).is_some_and(|site| site.role == Role::Building && site.area.is_some())
    };
    let building = truth.outwards(place).find(is_building);
    let building = building.map(|building| Narrator::new(&town.scenario).id(building));
    let home = truth.attribute(agent, town.model.core.home).entity();
    let is_home = truth.outwards(place).any(|around| Some(around) == home);
    let moving = entry.underway.as_ref().and_then(|underway| underway.motion());
    let mut from = entry.since;
    while from < end {
        let is_moving = moving.is_some_and(|(until, _)| from < until);
        let to = if is_moving { end.min(from + PIECE_OF_A_WALK) } else { end };
        let midway = entry.underway.as_ref().map(|way| way.point(map, from + (to - from) / 2));
        let point = midway.or_else(|| truth.position(place)).unwrap_or_default();
        visit(Stay {
            agent: id,
            minutes: (to - from) as f64 / MINUTE as f64,
            position: metres(point),
            place: building.as_deref(),
            is_home,
            ground: ground_for(truth, agent, place, point),
        });
        from = to;
    }
}

/// The street is read at the point where the agent stood on it.
fn ground_for(truth: Evaluator, agent: EntityId, place: EntityId, point: Point) -> Ground {
    let is_street = place == truth.model.core.outdoors();
    let readings = truth.model.layers.iter().filter_map(|layer| {
        let value = match is_street {
            true => truth.facts.painted(layer.attribute, point),
            false => truth.annotation(place, layer.attribute),
        };
        (value != Value::NOTHING).then(|| truth.reading(agent, layer, value))
    });
    Ground::of(&readings.collect::<Vec<Reading>>())
}
