//! Captures a running town and restores it: for a save, for a checkpoint, or under files that have
//! been edited. All three are one path. A [`Snapshot`](crate::save::Snapshot) has a glossary of what
//! its ids mean, and restoring one matches everything by name. Where nothing differs, the run goes
//! on exactly as it would have.
//!
//! Each type with state has a [`Capture`] and a `restore` beside it. `restore` names every field,
//! so a new one does not compile until it is saved or left out on purpose. It gives `None` for
//! what an edit has made meaningless.

mod capture;
mod differences;
mod glossary;
mod matching;
mod merging;
mod restoring;
mod settling;
mod taking;
mod translation;
mod vetting;

pub use capture::Capture;
pub use differences::Differences;
pub use translation::Translation;
pub use vetting::vet;
