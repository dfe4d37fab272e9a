//! Checks files and folders. A KB file or a script is checked as part of the scenes that use it,
//! since only a scene says which names are in play, and on its own if none does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::bounds::Bounds;
use super::files::{self, Disk, Files, Memory, Origin, ProjectFolder, Sort};
use super::loader::{CheckResult, Loader};
use super::{CheckedScenes, FileContents, ParsedFiles, suites};
use crate::base::{Diagnostic, Problem, Sources};

const MAX_FOLDER_DEPTH: usize = 32;

fn refusal(message: String, hint: &str) -> Diagnostic {
    Problem::unplaced(message, hint).resolve(&Sources::default())
}

/// The files that some paths stand for, scenes first, each with whether the user named it.
pub fn gather(paths: &[&Path], errors: &mut Vec<Diagnostic>) -> Vec<(Origin, bool)> {
    let mut wanted = Vec::new();
    for &path in paths {
        let (shown, hint) = (path.display(), "a town's files end in `.kb`, `.yaml` and `.rhai`");
        match path.is_dir().then(|| Disk.list(path, MAX_FOLDER_DEPTH)) {
            Some(Ok(found)) if found.is_empty() => {
                errors.push(refusal(format!("there is nothing to check in `{shown}`"), hint))
            }
            Some(Ok(found)) => {
                let bounds = Bounds::new(ProjectFolder::on_disk(path), &[]);
                for file in found.into_iter().map(Origin::Disk) {
                    match bounds.admit(&file) {
                        Ok(()) => wanted.push((file, false)),
                        Err(problem) => errors.push(problem.resolve(&Sources::default())),
                    }
                }
            }
            Some(Err(error)) => errors.push(refusal(
                format!("`{shown}` cannot be read: {error}"),
                "check its permissions",
            )),
            None if path.exists() && Sort::of(path).is_some() => {
                wanted.push((Origin::Disk(path.to_owned()), true))
            }
            None if path.exists() => {
                errors.push(refusal(format!("`{shown}` is not a file of a town"), hint))
            }
            None => match ProjectFolder::current().find(Sort::Scene, &path.to_string_lossy(), None)
            {
                Some(scene) => wanted.push((scene, true)),
                None => errors.push(refusal(
                    format!("there is no file or folder called `{shown}`"),
                    "check the path",
                )),
            },
        }
    }
    wanted.sort_by_key(|entry| entry.0.sort() != Some(Sort::Scene));
    wanted
}

/// Checks files, and keeps each scene that it loads so as to load it only once.
#[derive(Default)]
pub struct Checker {
    pub stand_ins: Vec<FileContents>,
    pub parsed: ParsedFiles,
    /// Without it, the files are on the disk.
    memory: Option<Memory>,
    /// Those of earlier checkers, if any are kept.
    earlier: Option<CheckedScenes>,
    scenes: Vec<(Origin, Option<Arc<CheckResult>>)>,
    roots: Vec<PathBuf>,
    /// The folders that the user has named.
    pub(super) named: Vec<PathBuf>,
}

fn path_of(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.location().map(|(path, ..)| path)
}

fn is_of_one_file(one: &Diagnostic, other: &Diagnostic) -> bool {
    path_of(one) == path_of(other)
}

fn is_in(diagnostic: &Diagnostic, file: &Origin) -> bool {
    path_of(diagnostic).is_some_and(|path| file.neighbour(path.into()).identity() == *file)
}

impl Checker {
    pub fn new(
        stand_ins: Vec<FileContents>,
        parsed: &ParsedFiles,
        earlier: &CheckedScenes,
    ) -> Self {
        Self {
            stand_ins,
            parsed: parsed.clone(),
            earlier: Some(earlier.clone()),
            ..Self::default()
        }
    }

    #[cfg(feature = "page")]
    pub fn in_memory(memory: Memory, parsed: &ParsedFiles) -> Self {
        Self { memory: Some(memory), parsed: parsed.clone(), ..Self::default() }
    }

    fn top(&self) -> ProjectFolder {
        self.memory.clone().map_or_else(ProjectFolder::current, ProjectFolder::in_memory)
    }

    /// The KBs, scenes and scripts in a folder, scenes first.
    pub fn files_in(&self, folder: &Path) -> Vec<(Origin, bool)> {
        let Some(memory) = &self.memory else { return gather(&[folder], &mut Vec::new()) };
        let paths = memory.list(folder, MAX_FOLDER_DEPTH).unwrap_or_default();
        let mut files: Vec<_> =
            paths.into_iter().map(|path| (self.top().origin(path), false)).collect();
        files.sort_by_key(|entry| entry.0.sort() != Some(Sort::Scene));
        files
    }

    /// As [`gather`]. The files may then lead anywhere in those paths that are folders.
    pub fn gather(&mut self, paths: &[&Path], errors: &mut Vec<Diagnostic>) -> Vec<(Origin, bool)> {
        self.named.extend(paths.iter().filter(|path| path.is_dir()).map(PathBuf::from));
        gather(paths, errors)
    }

    fn loader(&self, first: &Origin) -> Loader {
        let loader = Loader::new(self.top().project_of(first)).within(&self.named);
        loader.with_stand_ins(&self.stand_ins).with_review(&self.parsed)
    }

    pub fn read(&self, file: &Origin) -> std::io::Result<Arc<[u8]>> {
        let (identity, mut stand_ins) = (file.identity(), self.stand_ins.iter());
        stand_ins
            .find(|text| text.0 == identity)
            .map_or_else(|| file.read().map(Arc::from), |text| Ok(text.1.clone()))
    }

    /// With `skips_other_yaml`, `None` for YAML that is not a scene.
    pub fn scene(&mut self, origin: &Origin, skips_other_yaml: bool) -> Option<Arc<CheckResult>> {
        let identity = origin.identity();
        if let Some(known) = self
            .scenes
            .iter()
            .find(|scene| scene.0 == identity && (scene.1.is_some() || skips_other_yaml))
        {
            return known.1.clone();
        }
        let is_unchanged =
            |(file, bytes): &FileContents| self.read(file).is_ok_and(|now| now == *bytes);
        let kept = self.earlier.as_ref().and_then(|earlier| earlier.get(origin, is_unchanged));
        let result = kept.or_else(|| {
            let result = Arc::new(self.loader(origin).check_scene(origin, skips_other_yaml)?);
            self.earlier.iter().for_each(|earlier| earlier.keep(origin, &result));
            Some(result)
        });
        self.scenes.push((identity, result.clone()));
        result
    }

    /// The scenes of a file's project that use it.
    pub fn users(&mut self, file: &Origin) -> Vec<Arc<CheckResult>> {
        let (root, identity) = (file.root(), file.identity());
        if !self.roots.contains(&root) {
            let top = self.top();
            let nearby = [
                top.files().list(&root, 0),
                top.files().list(&root.join(Sort::Scene.folder()), MAX_FOLDER_DEPTH),
            ];
            let scenes = nearby
                .into_iter()
                .flatten()
                .flatten()
                .filter(|path| Sort::of(path) == Some(Sort::Scene));
            scenes.for_each(|path| _ = self.scene(&top.origin(path), true));
            self.roots.push(root);
        }
        self.scenes
            .iter()
            .filter_map(|scene| scene.1.clone())
            .filter(|result| result.read.contains(&identity))
            .collect()
    }

    pub fn alone(&self, file: &Origin) -> Option<Arc<CheckResult>> {
        Some(Arc::new(self.loader(file).check_alone(file, file.sort()?)))
    }

    /// A file may have more in it than one scene has a use for, so a finding stands only if it
    /// holds in every scene that uses its file.
    fn findings_in_every_scene(&mut self, result: &CheckResult) -> Vec<Diagnostic> {
        let mut findings = Vec::new();
        for of_file in result.findings.chunk_by(is_of_one_file) {
            let Some(path) = path_of(&of_file[0]) else { continue };
            let file = self.top().origin(path.into());
            let (identity, mut shared) = (file.identity(), of_file.to_vec());
            for other in
                self.users(&file).into_iter().filter(|other| !std::ptr::eq(&**other, result))
            {
                let key = |finding: &Diagnostic| {
                    finding.location().map(|(_, line, column)| (line, column, finding.code()))
                };
                let theirs: FxHashSet<_> = other
                    .findings
                    .chunk_by(is_of_one_file)
                    .filter(|findings| is_in(&findings[0], &identity))
                    .flatten()
                    .map(key)
                    .collect();
                shared.retain(|finding| theirs.contains(&key(finding)));
            }
            findings.extend(shared);
        }
        findings
    }

    /// Gives every diagnostic, and the number of the user's files that were read.
    pub fn check(&mut self, paths: &[&Path]) -> (Vec<Diagnostic>, usize) {
        let mut errors = Vec::new();
        // An editor's file may never have been saved.
        let origin = |path: &Path| Origin::Disk(path.to_owned());
        let (unsaved, saved): (Vec<&Path>, Vec<&Path>) = paths.iter().partition(|path| {
            !path.exists() && self.stand_ins.iter().any(|text| text.0 == origin(path))
        });
        let mut wanted = self.gather(&saved, &mut errors);
        wanted.extend(unsaved.into_iter().map(|path| (origin(path), true)));
        self.check_files(&wanted, errors)
    }

    /// The same for files that have been gathered. `all` is what has been found already.
    pub fn check_files(
        &mut self,
        wanted: &[(Origin, bool)],
        mut all: Vec<Diagnostic>,
    ) -> (Vec<Diagnostic>, usize) {
        let mut covered = Vec::new();
        for (origin, is_named) in wanted {
            let identity = origin.identity();
            let (results, is_whole) = match origin.sort() {
                _ if covered.contains(&identity) => continue,
                Some(Sort::Scene) => (self.scene(origin, !is_named).into_iter().collect(), true),
                _ => Some(self.users(origin)).filter(|users| !users.is_empty()).map_or_else(
                    || (self.alone(origin).into_iter().collect(), true),
                    |users| (users, false),
                ),
            };
            for result in results {
                let diagnostics =
                    result.diagnostics.iter().cloned().chain(self.findings_in_every_scene(&result));
                all.extend(
                    diagnostics.filter(|diagnostic| is_whole || is_in(diagnostic, &identity)),
                );
                covered.extend(
                    result.read.iter().filter(|&file| is_whole || *file == identity).cloned(),
                );
            }
        }
        // A scene with errors has said so already.
        let has_errors =
            all.iter().any(|diagnostic| diagnostic.severity() == crate::base::Severity::Error);
        for (origin, _) in wanted.iter().filter(|entry| entry.0.sort() == Some(Sort::Kb)) {
            let (_, errors) = suites::read(self, origin);
            let identity = origin.identity();
            all.extend(errors.into_iter().filter(|error| !has_errors || is_in(error, &identity)));
        }
        let mut seen = FxHashSet::default();
        all.retain(|diagnostic| {
            seen.insert((
                diagnostic
                    .location()
                    .map(|(path, line, column)| (files::normalize(Path::new(path)), line, column)),
                diagnostic.message().to_owned(),
            ))
        });
        let on_disk: FxHashSet<&PathBuf> = covered
            .iter()
            .filter_map(|file| if let Origin::Disk(path) = file { Some(path) } else { None })
            .collect();
        (all, on_disk.len())
    }
}
