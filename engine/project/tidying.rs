//! Formats KB files, and starts a new project.

use std::path::Path;

use super::files::{Origin, unreadable};
use super::{Destination, text};
use crate::base::{Diagnostic, Problem, Problems, Sources};
use crate::syntax;

/// A file's bytes as they would be when formatted, in the encoding that it has.
pub fn formatted(label: String, bytes: &[u8]) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (mut sources, mut problems) = (Sources::default(), Problems::default());
    let file = text::add(&mut sources, label, bytes).map_err(|own| vec![own.resolve(&sources)])?;
    let tidy = syntax::format(file, sources.text(file), &mut problems);
    tidy.map(|own| text::encode_like(&own, bytes)).ok_or_else(|| problems.resolve(&sources))
}

pub fn refusal(path: &Path, why: impl std::fmt::Display, hint: &str) -> Diagnostic {
    Problem::unplaced(format!("`{}` {why}", path.display()), hint).resolve(&Sources::default())
}

/// Gives whether the file was not yet formatted.
pub fn format_file(path: &Path, writes: bool) -> Result<bool, Vec<Diagnostic>> {
    let origin = Origin::Disk(path.to_owned());
    let bytes = origin
        .read()
        .map_err(|error| vec![unreadable(&origin, &error).resolve(&Sources::default())])?;
    let tidy = formatted(origin.label(), &bytes)?;
    if writes && tidy != *bytes {
        Destination::new(path, true).and_then(|own| own.write(&tidy)).map_err(|own| vec![own])?;
    }
    Ok(tidy != *bytes)
}

/// The files of a new project. They are stored under other names, so that no tool takes them for this project's own.
const TEMPLATE: [(&str, &str); 5] = [
    ("scene.yaml", include_str!("../../template/scene.yaml.txt")),
    ("kb/village.kb", include_str!("../../template/village.kb.txt")),
    ("kb/tests.kb", include_str!("../../template/tests.kb.txt")),
    ("README.md", include_str!("../../template/README.md.txt")),
    (".github/workflows/town.yml", include_str!("../../template/workflow.yml.txt")),
];

/// The folder may be there already, as long as none of these files is.
pub fn new_project(folder: &Path) -> Result<Vec<&'static str>, Diagnostic> {
    write_project(
        folder,
        &TEMPLATE.map(|own| (own.0, own.1.replace("VERSION", env!("CARGO_PKG_VERSION")))),
    )?;
    Ok(TEMPLATE.map(|own| own.0).into())
}

/// It replaces no file.
pub fn write_project(folder: &Path, files: &[(&str, String)]) -> Result<(), Diagnostic> {
    if let Some(taken) = files.iter().map(|own| folder.join(own.0)).find(|own| own.exists()) {
        return Err(refusal(
            &taken,
            "exists already, so nothing has been written",
            "name a new folder",
        ));
    }
    for (name, text) in files {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(|error| {
            refusal(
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
pub fn exhibit(file: &Origin, folder: &Path) -> Option<std::path::PathBuf> {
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
