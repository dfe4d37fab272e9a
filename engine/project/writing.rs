//! Files that a command writes. Each appears whole or not at all.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::{Diagnostic, Problem, Sources};

pub struct Destination {
    path: PathBuf,
    may_replace: bool,
}

fn refusal(path: &Path, why: impl std::fmt::Display, hint: &str) -> Diagnostic {
    Problem::unplaced(format!("`{}` cannot be written: {why}", path.display()), hint)
        .resolve(&Sources::default())
}

fn temporary_file_for(path: &Path) -> Result<NamedTempFile, Diagnostic> {
    let folder = super::files::or_here(path.parent().unwrap_or(path));
    tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name)).map_err(
        |error| refusal(path, error.kind(), "check that its folder exists, and its permissions"),
    )
}

impl Destination {
    /// Fails before any work is done if the file could not be written after it.
    pub fn new(path: &Path, may_replace: bool) -> Result<Self, Diagnostic> {
        if path.is_dir() {
            return Err(refusal(path, "it is a folder", "name a file"));
        }
        if path.exists() && !path.is_file() {
            return Err(refusal(path, "it is not a plain file", "name another"));
        }
        if path.exists() && !may_replace {
            return Err(refusal(
                path,
                "it exists already",
                "choose another name, or add `--overwrite`",
            ));
        }
        // A link stays a link.
        let path = &if path.is_symlink() {
            path.canonicalize().unwrap_or(path.to_owned())
        } else {
            path.to_owned()
        };
        // Only a trial, so that a command that is killed meanwhile leaves nothing behind.
        drop(temporary_file_for(path)?);
        Ok(Self { path: path.to_owned(), may_replace })
    }

    pub fn write(self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let Self { path, may_replace } = self;
        let mut temporary = temporary_file_for(&path)?;
        let written = (|| -> std::io::Result<()> {
            temporary.as_file_mut().write_all(bytes)?;
            if let Ok(old) = path.metadata() {
                temporary.as_file().set_permissions(old.permissions())?;
            }
            // Or a power cut could leave the new name on a file with nothing in it yet.
            temporary.as_file().sync_all()?;
            if may_replace {
                temporary.persist(&path)
            } else {
                temporary.persist_noclobber(&path)
            }?;
            Ok(())
        })();
        written.map_err(|error| match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => refusal(
                &path,
                "there is no room for it on the disk",
                "free some space or name another disk; any earlier file of that name is as it was",
            ),
            _ => refusal(&path, error, "check the disk and its permissions"),
        })
    }
}

/// One that exists will do if it is empty.
#[cfg(feature = "view")]
pub fn new_folder(path: &Path) -> Result<(), Diagnostic> {
    if path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(refusal(path, "it is not empty", "name a new folder"));
    }
    std::fs::create_dir_all(path)
        .map_err(|error| refusal(path, error.kind(), "check the path and its permissions"))
}
