//! Checks files and folders. A KB file or a script is checked as part of the scenes that use it,
//! since only a scene says which names are in play, and on its own if none does.

use std::path::{Path, PathBuf};

use super::files::{self, Origin, Sort};
use super::loader::Loader;
use crate::base::{Diagnostic, Problem, Sources};

const MAX_FOLDER_DEPTH: usize = 32;

#[derive(Default)]
struct Findings {
    diagnostics: Vec<Diagnostic>,
    covered: Vec<Origin>,
}

impl Findings {
    fn add(&mut self, diagnostics: Vec<Diagnostic>, read: Vec<Origin>) {
        for diagnostic in diagnostics {
            if !self.diagnostics.contains(&diagnostic) {
                self.diagnostics.push(diagnostic);
            }
        }
        self.covered.extend(read);
    }

    fn refuse(&mut self, message: String, hint: &str) {
        self.diagnostics.push(Problem::unplaced(message, hint).resolve(&Sources::default()));
    }
}

fn check_scene(origin: &Origin, if_it_is_one: bool) -> (Vec<Diagnostic>, Vec<Origin>) {
    let (outcome, read) = Loader::new(origin).scene(origin, None, if_it_is_one);
    (
        outcome
            .map(|outcome| outcome.map_or_else(|errors| errors, |loaded| loaded.warnings))
            .unwrap_or_default(),
        read,
    )
}

/// Gives every diagnostic, and the number of the user's files that were read.
pub fn check(paths: &[&Path]) -> (Vec<Diagnostic>, usize) {
    let mut findings = Findings::default();
    // Each with whether the user named it.
    let mut wanted: Vec<(PathBuf, bool)> = Vec::new();
    for &path in paths {
        let shown = path.display();
        let hint = "`check` reads `.kb`, `.yaml` and `.rhai` files";
        match path.is_dir().then(|| files::walk(path, MAX_FOLDER_DEPTH)) {
            Some(Ok(found)) if found.is_empty() => {
                findings.refuse(format!("there is nothing to check in `{shown}`"), hint)
            }
            Some(Ok(found)) => wanted.extend(found.into_iter().map(|path| (path, false))),
            Some(Err(error)) => findings
                .refuse(format!("`{shown}` cannot be read: {error}"), "check its permissions"),
            None if path.exists() && Sort::of(path).is_some() => {
                wanted.push((path.to_owned(), true))
            }
            None if path.exists() => {
                findings.refuse(format!("`{shown}` is not a file of a town"), hint)
            }
            None => match files::find(Sort::Scene, &path.to_string_lossy(), None, Path::new("")) {
                Some(scene) => {
                    let (diagnostics, read) = check_scene(&scene, false);
                    findings.add(diagnostics, read);
                }
                None => findings.refuse(
                    format!("there is no file or folder called `{shown}`"),
                    "check the path",
                ),
            },
        }
    }
    wanted.sort_by_key(|(path, _)| Sort::of(path) != Some(Sort::Scene));
    for (path, is_named) in wanted {
        let origin = Origin::Disk(path.clone());
        let (diagnostics, read) = match Sort::of(&path) {
            _ if findings.covered.contains(&origin.identity()) => continue,
            Some(Sort::Scene) => check_scene(&origin, !is_named),
            Some(sort) => check_in_context(&origin)
                .unwrap_or_else(|| Loader::new(&origin).alone(&origin, sort)),
            None => continue,
        };
        findings.add(diagnostics, read);
    }
    let mut own: Vec<&PathBuf> = findings
        .covered
        .iter()
        .filter_map(|origin| if let Origin::Disk(path) = origin { Some(path) } else { None })
        .collect();
    own.sort();
    own.dedup();
    let count = own.len();
    (findings.diagnostics, count)
}

/// What the first of its project's scenes to use a file has to say about that file.
fn check_in_context(origin: &Origin) -> Option<(Vec<Diagnostic>, Vec<Origin>)> {
    let (root, identity) = (origin.root(), origin.identity());
    let nearby =
        [files::walk(&root, 0), files::walk(&root.join(Sort::Scene.folder()), MAX_FOLDER_DEPTH)];
    let scenes =
        nearby.into_iter().flatten().flatten().filter(|path| Sort::of(path) == Some(Sort::Scene));
    let (mut diagnostics, _) = scenes
        .map(|scene| check_scene(&Origin::Disk(scene), true))
        .find(|(_, read)| read.contains(&identity))?;
    diagnostics.retain(|diagnostic| {
        diagnostic
            .location()
            .is_some_and(|(path, ..)| Origin::Disk(path.into()).identity() == identity)
    });
    Some((diagnostics, vec![identity]))
}
