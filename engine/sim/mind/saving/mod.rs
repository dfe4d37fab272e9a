//! Captures and restores the plain data that a mind's parts hold.

mod backlog;
mod entries;
mod percepts;
mod plans;
