//! The integration tests, as one binary so that they are linked once.

mod bakery;
mod beliefs;
mod chance;
mod command_line;
mod diagnostics;
mod docs;
mod language;
mod layers;
mod planning;
mod queue;
mod random_domains;
mod random_scenes;
mod repair;
mod requests;
mod scenes;
mod scripts;
mod simulation;
mod stories;
mod streets;
mod support;
