//! Format 1, which release 1 introduced. Its JSON is frozen: keep every key, variant and order.

mod baseline;
mod entries;
mod minds;
mod play;
mod snapshot;
#[cfg(test)]
mod tests;
mod values;
mod world;

use serde::{Deserialize, Serialize};

pub use baseline::*;
pub use entries::*;
pub use minds::*;
pub use play::*;
pub use snapshot::*;
pub use values::*;
pub use world::*;

#[derive(Serialize, Deserialize)]
pub struct Save {
    pub scene: Provenance,
    /// What had happened and had not been handed to the host.
    pub untold: Vec<Happening>,
    pub town: Snapshot,
    pub play: Option<Journal>,
    /// The size that the scene was scaled to, if it was.
    pub population: Option<u32>,
}

/// How a save finds its scene again.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Provenance {
    BuiltIn(String),
    Disk {
        /// Relative to the save's folder.
        path: String,
        /// The path and text of each of the project's files, the scene first, in case they are gone.
        copies: Vec<(String, String)>,
    },
}

/// A happening, already in words.
#[derive(Serialize, Deserialize)]
pub struct Happening(
    pub HappeningId,
    pub Time,
    /// Its kind.
    pub String,
    /// The name of its rule.
    pub String,
    /// Its agent, whom it is aimed at, its place and its text.
    pub [Option<String>; 4],
    /// Its arguments, and the body parts that it uses.
    pub [Vec<String>; 2],
    /// Its causes.
    pub Vec<HappeningId>,
    /// Its gloss.
    pub Option<String>,
    pub Vec<Speech>,
);

/// A spoken line, and then the speaker's id, the speaker's name and the gloss.
pub type Speech = (String, [Option<String>; 3]);
