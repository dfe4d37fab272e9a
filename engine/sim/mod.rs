//! The running town: the world, its ground, its residents' minds, the clock and the chronicle.
//!
//! Each module below uses only those above it, which `tests/suite/layers.rs` enforces.

// State, and how it is saved.
mod per_thing;

mod space;

mod saving;

mod roster;

mod world;

mod scenario;

mod mind;

mod present;

mod parts;

// What works on a few parts, and knows nothing of `Town`.
mod policy;

mod sensing;

mod deliberation;

pub mod tracing;

// The town, and what works on all of it.
mod town;

mod outcomes;

mod acting;

mod turn;

mod sifting;

mod playing;

pub mod hosting;

mod running;

mod inspecting;

mod snapshots;

#[cfg(test)]
mod tests;

pub use crate::save::Snapshot;
pub use acting::DeedFault;
pub use deliberation::ShownDecision;
pub use inspecting::{Ascribed, Company, EntryState, EntryView, Performance};
pub use mind::{Knowledge, Note, Origin, Percept, Rebuff, Stirring};
pub use parts::{
    Descent, Footing, Foreseen, Notice, Plot, Reason, Record, RecordKind, Retelling, SetbackCause,
    TakenSpot, Trouble, longest_span,
};
pub use playing::{Choice, Pilot};
pub use policy::{
    FailedScript, HookCall, HookFailure, Intent, Intention, OpenScratch, Policy, PolicyReport,
    PolicyScratch, PolicyState, Proposal, Prospect, Raiser, Remark, Viewpoint,
};
pub use roster::{Label, Lots, Roster, SceneEntry};
pub use running::take_deed;
pub use saving::Differences;
pub use scenario::{ByAgent, Cue, Decor, Furniture, Habit, Part, Placing, Scenario};
pub use snapshots::vet;
pub use space::{GroundBuilder, NodeId, Opening, Role, Site, Underway};
pub use town::{Counts, Town};
pub use world::World;
