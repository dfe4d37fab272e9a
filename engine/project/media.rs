//! Finds the pictures and recordings that go with a KB's lines.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::bounds::Bounds;
use super::files::{self, Origin};
use crate::base::{FileId, Problem, Problems, Span};
use crate::model::Model;

/// Each one's path, by the place that names it. A save carries none of them, so in a project that
/// is in memory a missing one is only a warning.
pub fn find(
    model: &Model,
    bounds: &Bounds,
    kb_origins: &[(FileId, Origin)],
    sought: &mut Vec<PathBuf>,
    problems: &mut Problems,
) -> BTreeMap<Span, String> {
    let mut found = BTreeMap::new();
    let names = model.wordings().flat_map(|says| &says.lines).flat_map(|line| &line.media);
    for name in names {
        let beside =
            kb_origins.iter().find(|(kb, _)| *kb == name.span.file).map(|(_, origin)| origin);
        let path = bounds.project.folder_of(beside).join(name.text.replace('\\', "/"));
        let origin = bounds.project.origin(files::normalize(&path));
        let refusal =
            |why, hint: &str| Problem::new(name.span, format!("`{}` {why}", name.text), hint);
        match bounds.admit(&origin) {
            Err(problem) => problems.push(refusal("leads outside the project", &problem.hint)),
            Ok(_) if origin.files().is_file(origin.path()) => {
                found.insert(name.span, origin.path().display().to_string());
            }
            Ok(_) => {
                sought.push(origin.path().to_owned());
                let problem = refusal(
                    "is missing",
                    "put it there; its path starts at the file that names it",
                );
                problems.push(if bounds.project.is_in_memory() {
                    problem.into_warning()
                } else {
                    problem
                });
            }
        }
    }
    found
}

/// Of one of the paths that `find` has given.
#[cfg(feature = "view")]
pub fn read_picture(loaded: &super::Loaded, path: &str) -> Option<Vec<u8>> {
    use crate::model::Medium;
    let is_on_disk = matches!(loaded.scene(), Origin::Disk(..));
    (is_on_disk && Medium::of(path) == Some(Medium::Picture))
        .then(|| super::read_handed_in(path.as_ref()).ok())?
}
