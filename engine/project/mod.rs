//! Finds and reads a project's files, and the library that is built in. No layer below does I/O.

mod bounds;
mod checking;
#[cfg(any(feature = "view", test))]
mod drafting;
mod files;
mod importing;
mod loader;
mod saves;
pub mod suites;
mod text;
mod tidying;
#[cfg(feature = "watch")]
mod watching;
mod writing;

pub use checking::{Survey, gather};
#[cfg(feature = "view")]
pub use drafting::Draft;
pub use files::{BUILT_IN, Origin, Sort, scene_in, shipped_scenes};
pub use importing::{import_map, import_problem};
pub use loader::{Loaded, Text, load, model_of};
pub use saves::{read_save, refuse_save, save_destination, write_save};
pub use text::decode;
pub use tidying::{exhibit, format_file, formatted, new_project};
#[cfg(feature = "watch")]
pub use watching::{Quiet, Watcher};
pub use writing::Destination;
#[cfg(feature = "view")]
pub use writing::new_folder;
