//! Finds and reads a project's files, and the library that is built in. No layer below does I/O.

mod bounds;
mod bundle;
mod checked_scenes;
mod checking;
mod copies;
#[cfg(feature = "cli")]
mod creating;
#[cfg(any(feature = "view", test))]
mod drafting;
mod files;
#[cfg(feature = "tools")]
mod formatting;
#[cfg(feature = "tools")]
mod handed_in;
#[cfg(feature = "cli")]
mod importing;
mod loaded;
mod loader;
#[cfg(feature = "cli")]
mod map_file;
mod media;
#[cfg(feature = "models")]
mod models;
mod parsing;
mod provenance;
mod saves;
mod scenes;
#[cfg(feature = "page")]
pub mod starters;
pub mod suites;
#[cfg(feature = "tools")]
mod templates;
mod text;
#[cfg(feature = "watch")]
mod watching;
mod writing;
mod yielding;

pub use checked_scenes::CheckedScenes;
pub use checking::{Checker, gather};
#[cfg(feature = "cli")]
pub use creating::{new_lesson, new_project, origin, read_only_copy, studio_file};
#[cfg(feature = "view")]
pub use drafting::Draft;
pub use files::{Memory, Origin, Sort, refuse_file, scene_in, shipped_scenes};
#[cfg(feature = "tools")]
pub use formatting::{format_file, formatted};
#[cfg(feature = "tools")]
pub use handed_in::{files_among, read_handed_in};
#[cfg(feature = "cli")]
pub use importing::{import_map, import_problem};
pub use loaded::{FileContents, Loaded};
#[cfg(feature = "view")]
pub use media::read_picture;
pub use parsing::ParsedFiles;
pub use saves::{SaveId, SaveLock, pack_save, read_save, refuse_save, unpack_save, write_save};
#[cfg(feature = "bevy")]
pub use scenes::load_and_seek;
pub use scenes::{load, load_and_review, load_from_memory, model_of};
pub use text::{decode, encode_like};
#[cfg(feature = "watch")]
pub use watching::{Quiet, Watcher};
#[cfg(feature = "view")]
pub use writing::new_folder;
pub use writing::{Destination, is_same_file, real_path};
