//! Reads the glTF files that a KB's `model` lines name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bounds::Bounds;
use super::files::{self, Origin};
use crate::base::{FileId, Problem, Problems};
use crate::figures::{self, Flaw};
use crate::model::Model;

/// What one `model` line may read in all.
const MOST_BYTES: usize = 256 << 20;

fn read(bounds: &Bounds, path: &Path, sought: &mut Vec<PathBuf>) -> Result<Vec<u8>, Flaw> {
    let origin = bounds.project.origin(files::normalize(path));
    bounds
        .admit(&origin)
        .map_err(|problem| Flaw::new("leads outside the project", problem.hint))?;
    sought.push(origin.path().to_owned());
    if !origin.files().is_file(origin.path()) {
        return Err(Flaw::new(
            "is missing",
            "put it there; its path starts at the file that names it",
        ));
    }
    origin.read().map_err(|error| {
        Flaw::new(format!("cannot be read: {error}"), "check its size and its permissions")
    })
}

/// A save carries no models, so in a project that is in memory a missing one is only a warning.
pub fn with_sculptures(
    mut model: Model,
    bounds: &Bounds,
    kb_origins: &[(FileId, Origin)],
    sought: &mut Vec<PathBuf>,
    problems: &mut Problems,
) -> Model {
    for index in 0..model.model_files.len() {
        let (file, name) = (&model.model_files[index], &model.model_files[index].path);
        let beside =
            kb_origins.iter().find(|(kb, _)| *kb == name.span.file).map(|(_, origin)| origin);
        let path = bounds.project.folder_of(beside).join(name.text.replace('\\', "/"));
        let bytes = read(bounds, &path, sought);
        let (is_absent, mut total) = (bytes.is_err() && bounds.project.is_in_memory(), 0);
        let mut neighbours = |inner: &str| {
            let bytes = read(bounds, &path.with_file_name(inner), sought);
            total += bytes.as_ref().map_or(0, Vec::len);
            let bytes = bytes.and_then(|bytes| match total <= MOST_BYTES {
                true => Ok(bytes),
                false => {
                    Err(Flaw::new("takes it past 256 MiB", "simplify it, or shrink its textures"))
                }
            });
            bytes.map_err(|flaw| Flaw {
                why: format!("needs `{}`, which {}", inner.escape_debug(), flaw.why),
                ..flaw
            })
        };
        match bytes.and_then(|bytes| figures::read(&model, file, &bytes, &mut neighbours)) {
            Ok(sculpture) => model.model_files[index].sculpture = Some(Arc::new(sculpture)),
            Err(Flaw { why, hint }) => {
                let problem = Problem::new(name.span, format!("`{}` {why}", name.text), hint);
                problems.push(if is_absent { problem.into_warning() } else { problem });
            }
        }
    }
    model
}
