//! The integration tests, as one binary so that they are linked once.

mod bakery;
mod command_line;
mod diagnostics;
mod docs;
mod language;
mod layers;
mod planning;
mod random_domains;
mod scenes;
mod scripts;
mod simulation;
mod support;
