//! What a save holds, as plain data. Uses no other layer.
//!
//! Each format has a folder of frozen types, whose JSON never changes once it is released. The
//! engine converts to and from the latest, so its own types are free to change. To save something
//! new, add a format and a migration from the one before.

#[cfg(test)]
#[allow(dead_code)]
mod format_1;
mod format_2;

pub use format_2::*;
