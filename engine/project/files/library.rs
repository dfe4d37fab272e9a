//! The KBs, scripts and scenes that are built in.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{Files, Sort, copy_at_most};

/// The library's folder for one sort of file.
pub struct Library(Dir<'static>);

static KB: Library = Library(include_dir!("$CARGO_MANIFEST_DIR/kb"));
static SCRIPTS: Library = Library(include_dir!("$CARGO_MANIFEST_DIR/scripts"));
static SCENES: Library = Library(include_dir!("$CARGO_MANIFEST_DIR/scenes"));

impl Library {
    pub fn of(sort: Sort) -> &'static Self {
        match sort {
            Sort::Kb => &KB,
            Sort::Script => &SCRIPTS,
            Sort::Scene => &SCENES,
        }
    }
}

fn files_in(folder: &Dir, depth: usize) -> Vec<PathBuf> {
    let files = folder.files().map(|file| file.path().to_owned());
    let deeper = folder.dirs().filter(|_| depth > 0).flat_map(|inner| files_in(inner, depth - 1));
    files.chain(deeper).collect()
}

impl Files for Library {
    fn is_file(&self, path: &Path) -> bool {
        self.0.get_file(path).is_some()
    }

    fn read(&self, path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        copy_at_most(self.0.get_file(path).map(|file| file.contents()), max_bytes)
    }

    fn list(&self, folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
        let folder = if folder == Path::new("") { Some(&self.0) } else { self.0.get_dir(folder) };
        Ok(files_in(folder.ok_or(io::ErrorKind::NotFound)?, depth))
    }
}
