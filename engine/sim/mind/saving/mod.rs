//! Captures and restores the plain data that a mind's parts hold.

mod backlog;
mod entries;
mod intrigue;
mod percepts;
mod plans;

pub(super) use intrigue::restore_disclosures;
