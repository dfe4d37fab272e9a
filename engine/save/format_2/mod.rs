//! Format 2, the one that is written. It has its own types only where it differs from format 1.

mod backlog;
mod baseline;
mod entries;
mod hosted;
mod intrigue;
mod lesson;
mod migration;
mod minds;
mod snapshot;
mod society;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use backlog::*;
pub use baseline::Baseline;
pub use entries::{Activity, Deadline, DeadlineStage, Entry, Search};
pub use hosted::{Hosted, HostedBody};
pub use intrigue::*;
pub use lesson::*;
pub use minds::{Belief, DebtTerms, Letdown, Memory, Mind, Observation, Standing};
pub use snapshot::{Lines, Occupancy, Schedule, Snapshot, TakenSpot, Tallies, Ticket, Topic};
pub use society::*;

// A type that is named above hides format 1's of that name.
pub use super::format_1::*;

/// The number on a save's first line.
pub const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Save {
    pub scene: Provenance,
    /// What had happened and had not been handed to the host.
    pub untold: Vec<Happening>,
    /// The partners in each of those.
    #[serde(default)]
    pub untold_partners: Vec<Vec<String>>,
    /// What goes with each of those, and then with each line that is spoken in it.
    #[serde(default)]
    pub untold_media: Vec<Vec<Trimmings>>,
    pub town: Arc<Snapshot>,
    pub play: Option<Journal>,
    #[serde(default)]
    pub lesson: Lesson,
    /// The size that the scene was scaled to, if it was.
    pub population: Option<u32>,
    /// No command or edit has borne on the run, so its files and seed would give it again.
    #[serde(default)]
    pub is_repeatable: bool,
}
