//! Captures and restores the plain data that a mind's parts hold.

mod entries;
mod percepts;
mod plans;
