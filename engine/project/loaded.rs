//! A scene that has been read and built.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::copies::Copies;
use super::files::{Origin, ProjectFolder};
use crate::base::{Diagnostic, Sources};
use crate::scene::Blueprint;
use crate::script::Library;
use crate::sim::Scenario;

/// A scene with no errors.
pub struct Loaded {
    pub sources: Arc<Sources>,
    pub blueprint: Blueprint,
    pub scripts: Library,
    /// Checking a scene means building it, so the result is kept.
    pub scenario: Arc<Scenario>,
    pub warnings: Vec<Diagnostic>,
    /// Each file that it was read from, the scene first.
    pub files: Vec<FileContents>,
    /// Where its names were looked up.
    pub(super) folder: ProjectFolder,
    /// Each path on the disk at which a file was looked for, whether or not there was one.
    #[cfg_attr(not(feature = "watch"), allow(dead_code, reason = "only the watcher reads it"))]
    pub sought: Vec<PathBuf>,
    /// The pictures, recordings and models that its KBs name.
    pub(super) attachments: Vec<PathBuf>,
    /// If these files are a save's copies, where that save expected to find the scene.
    pub(super) absent_scene: Option<PathBuf>,
    pub(super) copies: OnceLock<Copies>,
    pub(super) checksum: OnceLock<String>,
}

/// A file, and what is in it.
pub type FileContents = (Origin, Arc<[u8]>);

impl Loaded {
    pub fn scene(&self) -> &Origin {
        &self.files[0].0
    }

    /// Those of its files that are on the disk.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let on_disk = self.files.iter().filter(|file| matches!(file.0, Origin::Disk(_)));
        on_disk.map(|(origin, _)| origin.path())
    }
}
