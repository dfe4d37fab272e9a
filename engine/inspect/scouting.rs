//! What the viewer asks in order to choose a view, and to colour and overlay it.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::culture::truth_of_all_layers;
use super::frame::metres;
use crate::base::{draw_lot, stable_hash};
use crate::model::{Colour, EntityId, RelationId};
use crate::run::Run;
use crate::stage::{Dress, Floors, lifted, whereabouts};

/// Where those in a place stand. With none given, it is the place in which most is going on.
pub fn gathering(run: &Run, floors: &mut Floors, place: Option<EntityId>) -> Vec<Vec3> {
    let (town, world) = (&run.town, &run.town.world);
    let mut places: FxHashMap<EntityId, (u32, Vec<EntityId>)> = FxHashMap::default();
    for agent in world.entities(town.model.core.agent) {
        let Some(place) = world.holder(world.carrier(agent)) else { continue };
        let (liveliness, agents) = places.entry(place).or_default();
        let is_asleep = world.dullings(agent).next().is_some();
        *liveliness += if is_asleep {
            1
        } else {
            3 + 3 * u32::from(town.company(agent).is_some())
                + 3 * u32::from(world.ground.is_open(place))
        };
        agents.push(agent);
    }
    let street = places.remove(&town.scenario.outdoors).map(|(_, agents)| agents[..1].to_vec());
    let is_wanted =
        |inner: EntityId| place.is_none_or(|place| world.evaluator(town.now).is_at(inner, place));
    let best = places
        .into_iter()
        .filter(|&(inner, _)| is_wanted(inner))
        .max_by_key(|(place, (liveliness, _))| (*liveliness, *place));
    let agents = best
        .map(|(_, (_, agents))| agents)
        .or(street.filter(|_| place.is_none()))
        .unwrap_or_default();
    let mut points: Vec<Vec3> = agents
        .into_iter()
        .filter_map(|agent| Some(whereabouts(town, floors, agent)?.position))
        .collect();
    let area = place.and_then(|place| world.ground.site(place)?.area).filter(|_| points.is_empty());
    points.extend(area.into_iter().flat_map(|area| [area.min, area.max].map(lifted)));
    points
}

/// What a place's kind says of the colours `walls`, `roof` and `floor`, for one `variant` of it.
pub fn colours(run: &Run, place: EntityId, variant: u64) -> [Option<Colour>; 3] {
    let dyes = Dress::dyes_of(&run.town, place, variant);
    ["walls", "roof", "floor"].map(|name| dyes.named(run.town.model.dye_named(name)?))
}

/// The same number for places in one district and on alike ground.
pub fn quarter(run: &Run, place: EntityId) -> u64 {
    let (town, truth) = (&run.town, truth_of_all_layers(run));
    let painted = town.model.layers.iter().filter_map(|layer| {
        let word = truth.facts.painted(layer.attribute, truth.position(place)?).word()?;
        Some(stable_hash(&town.model[word]))
    });
    draw_lot(painted.chain(
        town.world.holder(place).map(|district| town.scenario.roster.key(&town.model, district)),
    ))
}

/// Every straight stretch that is walked out of doors, the streets included.
pub fn walks(run: &Run) -> Vec<[[f32; 2]; 2]> {
    run.town.world.ground.outdoor_edges().map(|ends| ends.map(metres)).collect()
}

/// The names of the ties that are between agents, and say something of a relationship.
pub fn tie_names(run: &Run) -> Vec<&str> {
    let model = &run.town.model;
    let is_shown = |relation: &&crate::model::Relation| {
        let is_between_agents = relation
            .signature
            .parameters
            .iter()
            .all(|end| model.overlap(end.kind, model.core.agent));
        is_between_agents && relation.tie.is_some_and(|tie| !tie.only_marks_time())
    };
    model.relations.iter().filter(is_shown).map(|relation| &*relation.signature.name).collect()
}

/// Each tie of one name, with how far it is above its usual value.
pub fn tie_lines(run: &Run, name: &str) -> Vec<([EntityId; 2], f32)> {
    let (town, relations) = (&run.town, &run.town.model.relations);
    let found = relations.iter().position(|relation| relation.signature.name == name);
    let Some((index, tie)) = found.and_then(|index| Some((index, relations[index].tie?))) else {
        return Vec::new();
    };
    let all = town.world.ties(RelationId::new(index)).all().map(|(holder, held)| {
        let value = tie.faded(held.bond.value, town.now - held.bond.since);
        ([holder, held.other], (value.to_f64() - tie.usual.to_f64()) as f32)
    });
    all.filter(|&(_, value)| value != 0.0).collect()
}
