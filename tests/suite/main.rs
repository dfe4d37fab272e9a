//! The integration tests, as one binary so that they are linked once.

mod bakery;
mod behaviours;
mod beliefs;
mod chance;
mod checking;
mod command_line;
mod diagnostics;
mod docs;
mod fast_path;
#[cfg(unix)]
mod fuzzing;
mod ground;
mod in_memory;
mod language;
mod language_server;
mod languages;
mod layers;
#[cfg(unix)]
mod limits;
mod maps;
mod motions;
mod norms;
mod occasions;
mod ordinary_files;
mod planning;
mod playing;
mod policies;
mod populations;
mod problems;
mod queue;
mod random_domains;
mod random_problems;
mod random_scenes;
mod release_1;
mod reloading;
mod repair;
mod reports;
mod requests;
mod saves;
mod scenes;
mod scripts;
mod serving;
mod simulation;
mod slips;
mod staging;
mod stories;
#[cfg(unix)]
mod strangers;
mod streets;
mod support;
mod testing;
mod tidying;
mod towns;
mod watching;
mod why;
mod work;
