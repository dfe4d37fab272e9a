//! Writes new folders of files: a project from the template or an import, and copies of built-in files.

use std::path::{Path, PathBuf};

use super::Destination;
use super::files::{Origin, refuse_file};
use super::templates::{LESSON, TOWN};
use crate::base::Diagnostic;

/// The public repository that this program was built from, if it was. `build.rs` finds it.
pub fn origin() -> Option<&'static str> {
    Some(env!("FOLKWAYS_ORIGIN")).filter(|address| !address.is_empty())
}

/// The folder may be there already, as long as none of these files is. Its workflow builds Folkways
/// from `repository`, or else from where this program came.
pub fn new_project(
    folder: &Path,
    repository: Option<&str>,
) -> Result<Vec<&'static str>, Diagnostic> {
    let (repository, revision) = match (repository, origin()) {
        (Some(chosen), _) => (chosen, "HEAD"),
        (None, Some(origin)) => (origin, env!("FOLKWAYS_COMMIT")),
        (None, None) => ("${{ vars.FOLKWAYS_GIT }}", "HEAD"),
    };
    let filled = |text: &str| {
        text.replace("{revision}", revision)
            .replace("{rust}", env!("CARGO_PKG_RUST_VERSION"))
            .replace("{repository}", repository)
    };
    write_template(folder, TOWN, filled)
}

pub fn new_lesson(folder: &Path) -> Result<Vec<&'static str>, Diagnostic> {
    write_template(folder, LESSON, str::to_owned)
}

fn write_template(
    folder: &Path,
    template: &[(&'static str, &str)],
    filled: impl Fn(&str) -> String,
) -> Result<Vec<&'static str>, Diagnostic> {
    let files: Vec<_> = template.iter().map(|&(name, text)| (name, filled(text))).collect();
    write_project(folder, &files)?;
    Ok(template.iter().map(|file| file.0).collect())
}

/// It replaces no file.
pub fn write_project(folder: &Path, files: &[(&str, String)]) -> Result<(), Diagnostic> {
    if let Some(taken) =
        files.iter().map(|file| folder.join(file.0)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(refuse_file(
            &taken,
            "exists already, so nothing has been written",
            "name a new folder",
        ));
    }
    for (name, text) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(|error| {
            refuse_file(
                folder,
                format!("cannot be made: {}", error.kind()),
                "check the path and its permissions",
            )
        })?;
        Destination::new(&path, false)?.write(text.as_bytes())?;
    }
    Ok(())
}

/// A copy of a built-in file for an editor to open. It cannot be written to, since changing it would do nothing.
pub fn read_only_copy(file: &Origin, folder: &Path) -> Option<PathBuf> {
    let Origin::Library(sort, name) = file else { return None };
    let path = folder.join(sort.folder()).join(name);
    if !path.exists() {
        std::fs::create_dir_all(path.parent()?)
            .and_then(|()| std::fs::write(&path, file.read()?))
            .ok()?;
        let mut permissions = path.metadata().ok()?.permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).ok()?;
    }
    Some(path)
}

/// Always the same place, since a browser may keep a page's work by its path.
pub fn studio_file() -> Result<PathBuf, Diagnostic> {
    let folder = dirs::data_local_dir().unwrap_or_default().join("folkways");
    let path = folder.join("studio.html");
    std::fs::create_dir_all(&folder).map_err(|error| {
        refuse_file(
            &path,
            format!("cannot be written: {}", error.kind()),
            "name another with `--out`",
        )
    })?;
    Ok(path)
}
