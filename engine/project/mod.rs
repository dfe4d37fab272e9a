//! Finds and reads a project's files, and the library that is built in. No layer below does I/O.

mod checking;
mod files;
mod loader;
mod text;
mod writing;

pub use checking::check;
pub use files::shipped_scenes;
pub use loader::{Loaded, load, model_of};
pub use writing::Destination;
#[cfg(feature = "view")]
pub use writing::new_folder;
