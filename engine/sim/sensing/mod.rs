//! How beliefs come about: by looking, witnessing and being told, and what agents do about them.

mod believing;
mod lookout;
mod reacting;
mod telling;
mod witnessing;

pub use witnessing::Witness;
