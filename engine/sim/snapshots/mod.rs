//! Captures a running town and restores it: for a save, for a checkpoint, or under files that have
//! been edited. All three are one path. A [`Snapshot`](crate::save::Snapshot) has a glossary of what
//! its ids mean, and restoring one matches everything by name. Where nothing differs, the run goes
//! on exactly as it would have.

mod columns;
mod fingerprints;
mod matching;
mod merging;
mod restoring;
mod settling;
mod society;
mod taking;
mod vetting;

pub use vetting::vet;
