//! What stands in a place, for a host that draws it. Lengths are in metres east and north.

use glam::{Vec2, Vec3};

use crate::model::EntityId;
use crate::run::Run;
use crate::sim::TakenSpot;
use crate::stage::{Floors, Source};

/// A prop, or a large thing, where it stands.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Furniture {
    /// The KB's name for the prop, or for the thing's kind.
    pub name: String,
    /// The scene's name for it, if it is a thing of the run, or the place itself.
    pub id: Option<String>,
    /// Where its foot is.
    pub position: [f32; 2],
    /// In degrees to the right of north.
    pub facing: f32,
    /// The rectangles that bodies walk round, each by its south-west and its north-east corner.
    pub blocks: Vec<[[f32; 2]; 2]>,
    /// Where bodies go to use it.
    pub spots: Vec<Spot>,
}

/// Where one body goes to use some [`Furniture`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Spot {
    /// Its thing or place, its name and its number, such as `table.seat_2`.
    pub id: String,
    /// Where the body is.
    pub position: [f32; 2],
    /// In degrees to the right of north.
    pub facing: f32,
}

pub(super) fn on_map(point: Vec3) -> [f32; 2] {
    [point.x, -point.z + 0.0]
}

fn compass(direction: Vec3) -> f32 {
    direction.x.atan2(-direction.z).to_degrees().round().rem_euclid(360.0) + 0.0
}

pub(super) fn spot_id(run: &Run, TakenSpot { host, name, number }: TakenSpot) -> String {
    format!("{}.{}_{}", run.narrator().id(host), run.town.model[name].text, number + 1)
}

pub fn furniture(run: &Run, floors: &mut Floors, place: EntityId) -> Vec<Furniture> {
    let (town, model) = (&run.town, &*run.town.model);
    let Some(floor) = floors.of(town, place).filter(|floor| floor.place == place) else {
        return Vec::new();
    };
    let (mut all, mut numbers) = (Vec::new(), rustc_hash::FxHashMap::default());
    for piece in &floor.pieces {
        let (name, thing) = match piece.source {
            Source::Prop(prop) => (&model[prop].name, None),
            Source::Thing(thing) => (&model[thing.kind()].name, Some(thing)),
        };
        let host = thing.unwrap_or(place);
        let spot = |spot: &crate::model::Spot| {
            let next = numbers.entry((host, spot.name)).or_insert(0);
            let taken =
                TakenSpot { host, name: spot.name, number: std::mem::replace(next, *next + 1) };
            let placed = floor.spot(taken)?;
            Some(Spot {
                id: spot_id(run, taken),
                position: on_map(placed.position),
                facing: compass(placed.forward),
            })
        };
        let spots: Vec<Spot> = piece.source.look(model).spots.iter().filter_map(spot).collect();
        let is_there = match thing {
            Some(thing) if thing == place => !spots.is_empty() || !piece.blocks.is_empty(),
            Some(thing) => town
                .world
                .holder(thing)
                .is_some_and(|holder| holder == place || Some(holder) == town.world.holder(place)),
            None => true,
        };
        let corners = |least: Vec2, most: Vec2| [[least.x, -most.y], [most.x, -least.y]];
        all.extend(is_there.then(|| Furniture {
            name: name.clone(),
            id: thing.map(|thing| run.narrator().id(thing)),
            position: on_map(piece.frame.translation.into()),
            facing: compass(piece.frame.transform_vector3(Vec3::NEG_Z)),
            blocks: piece.blocks.iter().map(|block| corners(block.min, block.max)).collect(),
            spots,
        }));
    }
    all
}
