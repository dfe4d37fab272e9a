//! What a save holds, as plain data. Uses no other layer.
//!
//! Each format has a folder of frozen types, whose JSON never changes once it is released. The
//! engine converts to and from the latest, so its own types are free to change. To save something
//! new after a release, add a format and a migration from the one before.

mod format_1;
mod format_2;

pub use format_1::Save as SaveOfFormat1;
pub use format_2::*;
