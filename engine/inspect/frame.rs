//! What there is to draw. Lengths are in metres, with x to the east and y to the north.

use super::furniture::{on_map, spot_id};
use crate::base::Point;
use crate::logic::Facts;
use crate::model::{AffordanceId, EntityId, Value};
use crate::run::Run;
use crate::sim::{self, Role, Site};
use crate::stage::{Floors, whereabouts};
use crate::story::Moment;

/// The parts of a town that never move.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Map {
    /// The two ends of each street's middle line.
    pub streets: Vec<[[f32; 2]; 2]>,
    /// The same for footpaths, which are narrower.
    pub paths: Vec<[[f32; 2]; 2]>,
    /// The districts, buildings and rooms.
    pub plots: Vec<Plot>,
    /// The doors, windows and other ways.
    pub openings: Vec<Opening>,
}

/// A way between two places.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Opening {
    /// A point on either side. In a wall, the two are the same.
    pub ends: [[f32; 2]; 2],
    /// Whether it can be seen through.
    pub is_window: bool,
}

/// How a [`Plot`] is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PlotKind {
    /// The ground around the places that are `in` it.
    District,
    /// A place with a roof.
    Building,
    /// A part of a building.
    Room,
    /// A place with no roof.
    Open,
}

/// The ground that one place covers.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Plot {
    /// The scene's name for the place.
    pub id: String,
    /// What the story calls it.
    pub name: String,
    /// How it is built.
    pub kind: PlotKind,
    /// What it offers, at any hour.
    pub affords: Vec<String>,
    /// Its south-west corner.
    pub min: [f32; 2],
    /// Its north-east corner.
    pub max: [f32; 2],
}

/// Where everyone is at one instant.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Frame {
    /// The instant.
    pub time: Moment,
    /// Every agent that is somewhere.
    pub figures: Vec<Figure>,
    /// Everything that is in the air.
    pub missiles: Vec<Missile>,
}

/// A thrown thing in a [`Frame`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Missile {
    /// The scene's name for the thing.
    pub id: String,
    /// The point on the ground below it.
    pub position: [f32; 2],
}

/// One agent in a [`Frame`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Figure {
    /// The scene's name for the agent.
    pub id: String,
    /// What the story calls it.
    pub name: String,
    /// On its route if it walks, at its `spot` if it has one, and otherwise clear of the furniture.
    pub position: [f32; 2],
    /// The [`Spot`](super::Spot) that it is at, such as `table.seat_2`, once it has got there.
    pub spot: Option<String>,
    /// Whether it is on its way somewhere, if only to a spot.
    pub is_walking: bool,
    /// The KB's name for the action that it is taking or waiting to take; of several, the first in its queue.
    pub action: Option<String>,
}

pub(super) fn metres(point: Point) -> [f32; 2] {
    [point.x, point.y].map(|millimetres| millimetres as f32 / 1000.0)
}

pub fn map(run: &Run) -> Map {
    let (world, narrator) = (&run.town.world, run.narrator());
    let (model, ground) = (&world.model, &world.ground);
    let plot = |site: &Site| {
        let (place, area) = (site.place, site.area?);
        let affordances = model
            .affordances
            .iter()
            .enumerate()
            .filter(|&(index, _)| world.offers(place, AffordanceId::new(index)));
        let kind = match site.role {
            Role::District => PlotKind::District,
            _ if world.value(place, model.core.roofed, run.town.now) != Value::YES => {
                PlotKind::Open
            }
            Role::Room => PlotKind::Room,
            Role::Building => PlotKind::Building,
        };
        let affords = affordances.map(|(_, name)| name.clone()).collect();
        Some(Plot {
            id: narrator.id(place),
            name: narrator.noun(place),
            kind,
            affords,
            min: metres(area.min),
            max: metres(area.max),
        })
    };
    let opening = |opening: &sim::Opening| Opening {
        ends: opening.ends.map(metres),
        is_window: opening.way.is_some_and(|way| {
            world.value(way, model.core.see_through, run.town.now) == Value::YES
        }),
    };
    Map {
        streets: ground.streets.iter().map(|ends| ends.map(metres)).collect(),
        paths: ground.paths.iter().map(|ends| ends.map(metres)).collect(),
        plots: ground.sites().filter_map(plot).collect(),
        openings: ground.openings.iter().map(opening).collect(),
    }
}

pub fn frame(run: &Run, floors: &mut Floors) -> Frame {
    let (town, narrator) = (&run.town, run.narrator());
    let figure = |agent: EntityId| {
        let (action, there) = (town.doing(agent), whereabouts(town, floors, agent)?);
        Some(Figure {
            id: narrator.id(agent),
            name: narrator.noun(agent),
            position: on_map(there.position),
            spot: there.spot.map(|spot| spot_id(run, spot)),
            is_walking: there.is_stepping
                || town.is_walking(town.world.carrier(agent))
                || town
                    .world
                    .underway(town.world.carrier(agent))
                    .is_some_and(|journey| journey.motion().is_some()),
            action: action.map(|action| town.model[action].signature.name.clone()),
        })
    };
    let missile = |(thing, point)| Missile { id: narrator.id(thing), position: metres(point) };
    Frame {
        time: Moment(town.now),
        figures: town.world.entities(town.model.core.agent).filter_map(figure).collect(),
        missiles: town.in_the_air().map(missile).collect(),
    }
}
