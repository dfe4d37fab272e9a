//! Folkways runs living towns from plain text. A knowledge base says what exists and what can be
//! done, scripts shape what residents choose, and a scene says who is where. Nobody writes the
//! plot: residents plan from what they believe, and their plans meet in one world.
//!
//! ```
//! use std::time::Duration;
//!
//! let project = folkways::Project::load("bakery")?;
//! let mut town = project.start(1);
//! let end = town.now() + Duration::from_secs(3600);
//! for happening in town.run_until(end) {
//!     if let Some(text) = &happening.text {
//!         println!("{}  {text}", happening.time);
//!     }
//! }
//! assert_eq!(town.now(), end);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Start at [`Project`] and [`Simulation`]. A host changes a run with a [`Command`], draws it from a
//! [`Frame`], and lets someone play in it with [`Simulation::play_until`]. A game that moves
//! the bodies itself begins with [`Simulation::host`].

#![warn(missing_docs)]
// Some of each layer serves only the command. What is truly unused shows in a default build.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[cfg(feature = "tools")]
mod assist;
mod base;
#[cfg(feature = "cli")]
mod cli;
mod explore;
#[cfg(feature = "models")]
mod figures;
#[cfg(feature = "tools")]
mod grading;
#[cfg(feature = "cli")]
mod import;
mod inspect;
#[cfg(feature = "cli")]
mod lines;
mod logic;
#[cfg(feature = "cli")]
mod lsp;
mod marking;
mod model;
mod motion;
mod narrate;
#[cfg(feature = "page")]
mod page;
mod planner;
mod play;
#[cfg(feature = "bevy")]
pub mod plugin;
mod project;
#[cfg(feature = "server")]
mod protocol;
#[cfg(feature = "tools")]
mod publish;
mod replay;
#[cfg(feature = "tools")]
mod report;
mod review;
mod run;
mod save;
mod scene;
mod script;
#[cfg(feature = "server")]
mod serve;
#[cfg(feature = "tools")]
mod sheets;
#[cfg(feature = "show")]
mod show;
mod sim;
mod stage;
mod story;
mod syntax;
mod testing;
#[cfg(feature = "view")]
mod view;

pub use api::*;
#[cfg(feature = "server")]
pub use serve::Server;

/// The `folkways` binary's entry point. It is no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;

/// For the viewer's benchmark. It is no part of the API.
#[cfg(feature = "view")]
#[doc(hidden)]
pub use view::Headless as HeadlessViewer;
