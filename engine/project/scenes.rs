//! Finds the scene that a user names and loads it, from the disk or from memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bounds::Bounds;
use super::files::{Memory, Origin, ProjectFolder, Sort};
use super::loaded::{FileContents, Loaded};
use super::loader::Loader;
use crate::base::{Diagnostic, Problem, Sources, Span};
use crate::model::Model;

/// Loads the scene at a path, or of a name. Without a seed, it is built for the scene's `seed`.
pub fn load(
    scene: &Path,
    seed: Option<u64>,
    population: Option<u32>,
) -> Result<Loaded, Vec<Diagnostic>> {
    load_in(&ProjectFolder::current(), scene, seed, population)
}

/// As [`load`], with `files` in place of the current folder. It never asks the disk.
pub fn load_from_memory(
    scene: &Path,
    files: Memory,
    seed: Option<u64>,
    population: Option<u32>,
) -> Result<Loaded, Vec<Diagnostic>> {
    let top = ProjectFolder::in_memory(files.clone());
    let bounds = Bounds::new(top.clone(), &[]);
    // Nothing could name such a file, so it would be left out in silence.
    let outside = files.paths().filter_map(|path| bounds.admit(&top.origin(path.clone())).err());
    let errors: Vec<_> = outside.map(|problem| problem.resolve(&Sources::default())).collect();
    if errors.is_empty() { load_in(&top, scene, seed, population) } else { Err(errors) }
}

/// Loads the scene at a path in memory. Also gives each path at which it has looked for a file.
#[cfg(feature = "bevy")]
pub fn load_and_seek(
    scene: &Path,
    files: Memory,
) -> (Result<Loaded, Vec<Diagnostic>>, Vec<PathBuf>) {
    let scene = Origin::Memory(files, scene.to_owned());
    Loader::new(ProjectFolder::of(&scene)).load(&scene, None)
}

/// Loads `scene.yaml` from memory, and does the work of `check` on it too.
pub fn load_and_review(
    files: Memory,
    parsed: &super::ParsedFiles,
) -> Result<Loaded, Vec<Diagnostic>> {
    let scene = Origin::Memory(files, "scene.yaml".into());
    Loader::new(ProjectFolder::of(&scene)).with_review(parsed).load(&scene, None).0
}

/// The model of a scene, or of a KB file with all that it uses.
pub fn model_of(path: &Path) -> Result<Arc<Model>, Vec<Diagnostic>> {
    if Sort::of(path) != Some(Sort::Kb) {
        return load(path, None, None).map(|loaded| loaded.scenario.world.model.clone());
    }
    let file = Origin::Disk(path.to_owned());
    Loader::new(ProjectFolder::of(&file)).load_model(file)
}

impl Loaded {
    /// Loads the scene as its files are now, with `stand_ins` in place of some. Also gives the
    /// paths on the disk that were sought.
    pub fn again(
        &self,
        stand_ins: &[FileContents],
    ) -> (Result<Loaded, Vec<Diagnostic>>, Vec<PathBuf>) {
        // A built-in scene gives way to one of its name that has been put in the project since.
        let newer = match self.scene() {
            Origin::Library(_, name) => {
                self.folder.find(Sort::Scene, &name.to_string_lossy(), None)
            }
            Origin::Disk(_) | Origin::Memory(..) => None,
        };
        let scene = newer.as_ref().unwrap_or(self.scene());
        let (loaded, sought) = Loader::new(self.folder.project_of(scene))
            .with_population(self.blueprint.population)
            .with_stand_ins(stand_ins)
            .load(scene, Some(self.scenario.seed));
        let sought = if self.folder.is_in_memory() { Vec::new() } else { sought };
        (loaded.map(|loaded| Loaded { absent_scene: self.absent_scene.clone(), ..loaded }), sought)
    }
}

fn load_in(
    folder: &ProjectFolder,
    scene: &Path,
    seed: Option<u64>,
    population: Option<u32>,
) -> Result<Loaded, Vec<Diagnostic>> {
    let scene = find(folder, scene).map_err(|problem| [problem.resolve(&Sources::default())])?;
    Loader::new(folder.project_of(&scene)).with_population(population).load(&scene, seed).0
}

/// A file wins over a folder with a scene in it, and that over a built-in scene.
fn find(folder: &ProjectFolder, scene: &Path) -> Result<Origin, Problem> {
    let name = scene.to_string_lossy();
    let by_path = folder.files().is_file(scene).then(|| folder.origin(scene.to_owned()));
    let found = match by_path.or_else(|| folder.find(Sort::Scene, &name, None)) {
        file @ Some(Origin::Disk(_) | Origin::Memory(..)) => file,
        built_in @ (Some(Origin::Library(..)) | None) => folder.scene_in(scene).or(built_in),
    };
    match found {
        Some(_) if matches!(Sort::of(scene), Some(Sort::Kb | Sort::Script)) => {
            let hint = "name the `.yaml` file that uses it";
            Err(Problem::unplaced(format!("`{name}` is not a scene"), hint))
        }
        Some(origin) => Ok(origin),
        None => {
            let unknown = Problem::unknown(
                Span::default(),
                format!("there is no scene called `{name}`"),
                &scene.file_stem().unwrap_or_default().to_string_lossy(),
                folder.names(Sort::Scene, None).iter().map(String::as_str),
                "give the path of a `.yaml` file",
            );
            Err(Problem { span: None, ..unknown })
        }
    }
}
