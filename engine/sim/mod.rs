//! The running town: the world, its ground, its residents' minds, the clock and the chronicle.
//!
//! `town` is the loop. An agent's turn goes through `sensing`, `thinking` and `acting`, which are
//! all methods of [`Town`] over the plain data in `mind`, `world` and `space`.
//!
//! Almost any call can end an entry or remove an agent, so methods look them up afresh and leave
//! by `?` if they are gone. That is all that most `Option<()>` results here mean, and callers
//! ignore them.

mod acting;
mod audit;
mod chronicle;
mod cues;
mod culture;
mod digest;
mod inspecting;
mod mind;
mod per_thing;
mod performing;
mod playing;
mod policy;
mod roster;
mod schedule;
mod sensing;
mod snapshots;
mod space;
mod thinking;
mod town;
pub mod tracing;
mod wakes;
mod warming;
mod world;

pub use crate::save::Snapshot;
pub use chronicle::{Reason, Record, RecordKind, Why};
pub use cues::Cue;
pub use inspecting::{EntryState, EntryView};
pub use mind::{Knowledge, Origin, Percept};
pub use performing::Performance;
pub use playing::{Choice, Habit, Notice, Part, Pilot};
pub use policy::{
    FailedScript, HookFailure, Intent, OpenScratch, Policy, PolicyReport, PolicyScratch,
    PolicyState, Proposal, Prospect, Remark, Viewpoint,
};
pub use roster::{Label, Roster, SceneEntry};
pub use snapshots::{Differences, vet};
pub use space::{GroundBuilder, NodeId, Opening, Role, Site, Underway};
pub use thinking::Deliberation;
pub use town::{Counts, Scenario, Town};
pub use tracing::Trace;
pub use world::World;
