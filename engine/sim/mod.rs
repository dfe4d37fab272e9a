//! The running town: the world, its ground, its residents' minds, the clock and the chronicle.

mod acting;
mod chronicle;
mod claims;
mod deciding;
mod ground;
mod mind;
mod per_thing;
mod policy;
mod pursuing;
mod reacting;
mod roster;
mod schedule;
mod stand_ins;
mod town;
mod trip;
mod walking;
mod world;

pub use chronicle::{Reason, Record, What};
pub use ground::{GroundBuilder, NodeId, Role, Site};
pub use policy::{Intent, Policy, Prospect, Viewpoint};
pub use pursuing::Deliberation;
pub use roster::{Label, Roster, Stem};
pub use town::{Counts, Cue, Scenario, Town};
pub use world::World;
