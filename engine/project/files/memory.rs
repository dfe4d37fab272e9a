//! Files that a host has handed over.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Files, Sort, copy_at_most, normalize};

/// Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory(Arc<BTreeMap<PathBuf, Vec<u8>>>);

impl Memory {
    /// Of two files with one path, the later is kept.
    pub fn new(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self(Arc::new(files.into_iter().map(|(path, bytes)| (normalize(&path), bytes)).collect()))
    }

    #[cfg(feature = "page")]
    pub fn get(&self, path: &Path) -> Option<Vec<u8>> {
        self.0.get(&normalize(path)).cloned()
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }
}

impl Files for Memory {
    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(&normalize(path))
    }

    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        copy_at_most(self.0.get(&normalize(path)).map(Vec::as_slice), max_bytes)
    }

    fn list(&self, folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
        let folder = normalize(folder);
        let is_wanted = |path: &&PathBuf| {
            Sort::of(path).is_some()
                && path.strip_prefix(&folder).is_ok_and(|rest| rest.iter().skip(1).count() <= depth)
        };
        Ok(self.paths().filter(is_wanted).cloned().collect())
    }

    /// The host chose every file, so a project may read them all.
    fn shared_folders(&self) -> Vec<PathBuf> {
        vec![PathBuf::new()]
    }
}
