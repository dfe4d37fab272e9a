//! Where files come from: the disk, the built-in library or memory. The loader learns of files and
//! of the environment only through [`Files`].

mod disk;
mod extent;
mod finding;
mod library;
mod memory;
mod origin;

use std::io;
use std::path::{Component, Path, PathBuf};

pub use disk::{ALLOW_READ, Disk};
pub use finding::{ProjectFolder, scene_in, shipped_scenes};
pub use library::Library;
pub use memory::Memory;
pub use origin::{Origin, Sort, refuse_file, unreadable};

/// A tree of files that can be read. The defaults suit one with relative paths and no links.
pub trait Files {
    fn is_file(&self, path: &Path) -> bool;

    /// Fails with [`io::ErrorKind::FileTooLarge`] if there are more than `max_bytes`.
    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>>;

    /// The KBs, scenes and scripts in a folder and in `depth` levels below it, in a fixed order.
    fn list(&self, folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>>;

    /// The path from the top, judged by its spelling alone. `None` if it leads out of these files.
    fn full_path(&self, path: &Path) -> Option<PathBuf> {
        let path = normalize(path);
        path.components().all(|part| matches!(part, Component::Normal(_))).then_some(path)
    }

    /// The full path with its links followed.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.full_path(path)
    }

    /// The folders that any project may read, besides its own.
    fn shared_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// Takes out `.` and what `..` undoes, without asking the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The system wants `.` for the empty path.
pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

fn copy_at_most(bytes: Option<&[u8]>, max_bytes: u64) -> io::Result<Vec<u8>> {
    match bytes {
        None => Err(io::ErrorKind::NotFound.into()),
        Some(bytes) if bytes.len() as u64 > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
        Some(bytes) => Ok(bytes.to_vec()),
    }
}
