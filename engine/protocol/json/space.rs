//! Where things are.

use serde::Serialize;

use super::list;
use crate::api;

/// To the nearest ten-thousandth, or a float's binary noise would double the length.
fn rounded<const N: usize>(numbers: [f32; N]) -> [f64; N] {
    numbers.map(|number| (f64::from(number) * 1e4).round() / 1e4)
}

fn rounded_ends(ends: [[f32; 2]; 2]) -> [[f64; 2]; 2] {
    ends.map(rounded)
}

#[derive(Serialize)]
pub struct Map {
    pub streets: Vec<[[f64; 2]; 2]>,
    pub paths: Vec<[[f64; 2]; 2]>,
    pub plots: Vec<Plot>,
    pub openings: Vec<Opening>,
}

impl From<api::Map> for Map {
    fn from(map: api::Map) -> Self {
        Self {
            streets: map.streets.into_iter().map(rounded_ends).collect(),
            paths: map.paths.into_iter().map(rounded_ends).collect(),
            plots: list(map.plots),
            openings: list(map.openings),
        }
    }
}

#[derive(Serialize)]
pub struct Plot {
    pub id: String,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub affords: Vec<String>,
    pub min: [f64; 2],
    pub max: [f64; 2],
}

impl From<api::Plot> for Plot {
    fn from(plot: api::Plot) -> Self {
        Self {
            id: plot.id,
            name: plot.name,
            kind: match plot.kind {
                api::PlotKind::District => "district",
                api::PlotKind::Building => "building",
                api::PlotKind::Room => "room",
                api::PlotKind::Open => "open",
            },
            affords: plot.affords,
            min: rounded(plot.min),
            max: rounded(plot.max),
        }
    }
}

#[derive(Serialize)]
pub struct Opening {
    pub ends: [[f64; 2]; 2],
    #[serde(rename = "window")]
    pub is_window: bool,
}

impl From<api::Opening> for Opening {
    fn from(opening: api::Opening) -> Self {
        Self { ends: rounded_ends(opening.ends), is_window: opening.is_window }
    }
}

#[derive(Serialize)]
pub struct Figure {
    pub id: String,
    pub name: String,
    pub position: [f64; 2],
    pub spot: Option<String>,
    #[serde(rename = "walking")]
    pub is_walking: bool,
    pub action: Option<String>,
}

impl From<api::Figure> for Figure {
    fn from(figure: api::Figure) -> Self {
        Self {
            id: figure.id,
            name: figure.name,
            position: rounded(figure.position),
            spot: figure.spot,
            is_walking: figure.is_walking,
            action: figure.action,
        }
    }
}

#[derive(Serialize)]
pub struct Furniture {
    pub name: String,
    pub id: Option<String>,
    pub position: [f64; 2],
    pub facing: f32,
    pub blocks: Vec<[[f64; 2]; 2]>,
    pub spots: Vec<Spot>,
}

impl From<api::Furniture> for Furniture {
    fn from(piece: api::Furniture) -> Self {
        Self {
            name: piece.name,
            id: piece.id,
            position: rounded(piece.position),
            facing: piece.facing,
            blocks: piece.blocks.into_iter().map(rounded_ends).collect(),
            spots: list(piece.spots),
        }
    }
}

#[derive(Serialize)]
pub struct Spot {
    pub id: String,
    pub position: [f64; 2],
    pub facing: f32,
}

impl From<api::Spot> for Spot {
    fn from(spot: api::Spot) -> Self {
        Self { id: spot.id, position: rounded(spot.position), facing: spot.facing }
    }
}

#[derive(Serialize)]
pub struct Missile {
    pub id: String,
    pub position: [f64; 2],
}

impl From<api::Missile> for Missile {
    fn from(missile: api::Missile) -> Self {
        Self { id: missile.id, position: rounded(missile.position) }
    }
}

#[derive(Serialize)]
pub struct Pose {
    pub position: [f64; 3],
    pub joints: Vec<Joint>,
}

impl From<api::Pose> for Pose {
    fn from(pose: api::Pose) -> Self {
        Self { position: rounded(pose.position), joints: list(pose.joints) }
    }
}

#[derive(Serialize)]
pub struct Joint {
    pub name: String,
    pub position: [f64; 3],
    pub rotation: [f64; 4],
}

impl From<api::Joint> for Joint {
    fn from(joint: api::Joint) -> Self {
        Self {
            name: joint.name,
            position: rounded(joint.position),
            rotation: rounded(joint.rotation),
        }
    }
}
