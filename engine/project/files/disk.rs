//! Files on the disk.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{Files, Sort, normalize, or_here};

/// The variable that lists folders which any project may read.
pub const ALLOW_READ: &str = "FOLKWAYS_ALLOW_READ";

pub struct Disk;

fn is_hidden_or_build_output(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name.to_string_lossy().starts_with('.') || name == "target" || name == "node_modules"
}

impl Files for Disk {
    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        // A pipe or a device has no length to ask for, so the reading is bounded too.
        if file.metadata()?.len() > max_bytes
            || file.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes
        {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(bytes)
    }

    /// Leaves out what is hidden, links to folders, and build output.
    fn list(&self, folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
        let walk = WalkDir::new(or_here(folder)).min_depth(1).max_depth(depth + 1);
        let entries = walk.sort_by_file_name().into_iter();
        let mut found = Vec::new();
        for entry in entries.filter_entry(|entry| !is_hidden_or_build_output(entry)) {
            // Only a loop of links has no system error, and links are not followed.
            let entry = entry
                .map_err(|error| error.into_io_error().unwrap_or(io::ErrorKind::Other.into()))?;
            let path = normalize(entry.path());
            if Sort::of(&path).is_some() && path.is_file() {
                found.push(path);
            }
        }
        Ok(found)
    }

    fn full_path(&self, path: &Path) -> Option<PathBuf> {
        std::path::absolute(or_here(path)).ok().map(|full| normalize(&full))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn shared_folders(&self) -> Vec<PathBuf> {
        // wasm32 has no variables, and `split_paths` panics there.
        let Some(list) = std::env::var_os(ALLOW_READ) else { return Vec::new() };
        std::env::split_paths(&list).filter(|folder| folder != Path::new("")).collect()
    }
}
