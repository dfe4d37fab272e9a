//! Carries a running town over: into a save and out of it, back to a checkpoint, or onto files that
//! have been edited. All three are one path. A [`Snapshot`] is plain data with a glossary of what
//! its numbers mean, and restoring one matches everything by name. Where nothing differs, that
//! changes nothing, and the run goes on exactly as it would have.

mod differences;
mod glossary;
mod matching;
mod merging;
mod minds;
mod restoring;
mod settling;
mod snapshot;
mod translation;
mod vetting;

pub use differences::Differences;
pub use snapshot::{Baseline, Snapshot};
