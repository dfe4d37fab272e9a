//! Files that a command writes. Each appears whole or not at all.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::files::{or_here, refuse_file};
use crate::base::Diagnostic;

pub struct Destination {
    path: PathBuf,
    may_replace: bool,
}

fn refusal(path: &Path, why: impl std::fmt::Display, hint: &str) -> Diagnostic {
    refuse_file(path, format!("cannot be written: {why}"), hint)
}

fn temporary_file_for(path: &Path) -> Result<NamedTempFile, Diagnostic> {
    let folder = or_here(path.parent().unwrap_or(path));
    tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name)).map_err(
        |error| refusal(path, error.kind(), "check that its folder exists, and its permissions"),
    )
}

/// The full path of a file with its links followed, whether or not it exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let folder = or_here(path.parent().unwrap_or(path));
        let folder = folder.canonicalize().unwrap_or(folder.to_owned());
        folder.join(path.file_name().unwrap_or_default())
    })
}

/// Whether two paths lead to one file, or would once it is written.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(real_path);
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    one == other || (cfg!(any(windows, target_os = "macos")) && folded(&one) == folded(&other))
}

/// A file is replaced by renaming another over it, which its own permissions would not stop.
fn is_write_protected(file: &Path) -> bool {
    let opened = || std::fs::OpenOptions::new().write(true).open(file);
    file.metadata().is_ok_and(|data| data.permissions().readonly())
        || opened().is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
}

/// Why no file of this name can be written, and what to do about it.
fn obstacle(path: &Path, may_replace: bool) -> Option<(String, &'static str)> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let ends_as_a_folder = name.is_empty() || !path.as_os_str().as_encoded_bytes().ends_with(name);
    let (why, hint) = match path.metadata() {
        Ok(data) if data.is_dir() => ("it is a folder", "name a file"),
        _ if ends_as_a_folder => ("it is the name of a folder", "name a file"),
        Ok(data) if !data.is_file() => ("it is not a plain file", "name another"),
        Ok(_) if is_write_protected(path) => {
            ("it is write-protected", "choose another name, or make the file writable")
        }
        Ok(_) if !may_replace => ("it exists already", "choose another name, or add `--overwrite`"),
        Ok(_) => return None,
        Err(_) if path.is_symlink() => {
            ("it is a link that leads nowhere", "remove the link, or choose another name")
        }
        Err(error) if error.kind() == ErrorKind::NotFound => return None,
        Err(error) => {
            return Some((error.kind().to_string(), "check the path and its permissions"));
        }
    };
    Some((why.to_owned(), hint))
}

impl Destination {
    /// Fails before any work is done if the file could not be written after it.
    pub fn new(path: &Path, may_replace: bool) -> Result<Self, Diagnostic> {
        if let Some((why, hint)) = obstacle(path, may_replace) {
            return Err(refusal(path, why, hint));
        }
        // A link stays a link.
        let path = if path.is_symlink() { real_path(path) } else { path.to_owned() };
        // Only a trial, so that a command that is killed meanwhile leaves nothing behind.
        drop(temporary_file_for(&path)?);
        Ok(Self { path, may_replace })
    }

    pub fn write(self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let Self { path, may_replace } = self;
        if let Some((why, hint)) = obstacle(&path, may_replace) {
            return Err(refusal(&path, why, hint));
        }
        let mut temporary = temporary_file_for(&path)?;
        let written = (|| -> std::io::Result<()> {
            // First, so that what was private is at no time open to others.
            if let Ok(old) = path.metadata() {
                temporary.as_file().set_permissions(old.permissions())?;
            }
            temporary.as_file_mut().write_all(bytes)?;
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
