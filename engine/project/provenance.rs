//! How a save finds its scene again. The save may be a stranger's, so a file is opened only if it is
//! a version of the scene that the save was made from, and no other is quoted.

use std::path::{Component, Path, PathBuf};

use super::copies::{self, Copies, portable};
use super::files::{self, Origin, ProjectFolder, Sort};
use super::loaded::Loaded;
use super::loader::Loader;
use super::writing::real_path;
use super::{refuse_file, refuse_save, text};
use crate::base::{Diagnostic, FileId, Problem, Problems, Sources, composed, stable_hash};
use crate::save::Provenance;
use crate::scene::Document;

/// In place of a path, for files that were never on a disk.
const IN_MEMORY: &str = "(in memory)";
/// More folders than this fit one path only if it was made up to keep the search going.
const MAX_MATCHES: usize = 64;
const NAME_THE_SCENE: &str = "to resume with the files as they are now, name the scene as well";

fn is_mask(name: &str) -> bool {
    name.len() == 5 && name.starts_with('*')
}

/// Stands for a folder's name. It is enough to find the folder among its neighbours, and far too
/// little to tell the name.
fn mask(name: &str) -> String {
    format!("*{:04x}", stable_hash(&composed(name)) as u16)
}

/// The way from a save to its scene, with the folders masked.
fn masked_path(save: &Path, scene: &Path) -> String {
    let mut path = pathdiff::diff_paths(scene, folder_of(save)).unwrap_or(scene.to_owned());
    let file = path.file_name().unwrap_or_default().to_owned();
    path.pop();
    let folders = path.components().map(|part| match (part, part.as_os_str().to_string_lossy()) {
        (Component::Normal(_), name) if !is_mask(&name) => mask(&name).into(),
        _ => part.as_os_str().to_owned(),
    });
    portable(&folders.chain([file]).collect::<PathBuf>())
}

/// The folder that a file is really in, if it is a link too.
fn folder_of(file: &Path) -> PathBuf {
    real_path(file).parent().map(Path::to_owned).unwrap_or_default()
}

/// The files that a path from a folder may stand for.
fn files_at(folder: PathBuf, path: &str) -> Vec<PathBuf> {
    // Even to look for a file on another machine tells that machine who has the save.
    if path.starts_with(['/', '\\']) {
        return Vec::new();
    }
    let mut found = vec![folder];
    for name in path.split('/') {
        let inside = |folder: &PathBuf| -> Vec<PathBuf> {
            if !is_mask(name) {
                return vec![files::normalize(&folder.join(name))];
            }
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let fitting =
                entries.filter(|entry| mask(&entry.file_name().to_string_lossy()) == name);
            fitting.map(|entry| entry.path()).collect()
        };
        found = found.iter().flat_map(inside).filter(|path| path.exists()).collect();
        found.sort();
        found.truncate(MAX_MATCHES);
    }
    found.retain(|path| path.is_file());
    found
}

/// As messages should name it: from the current folder, if it is below that.
fn from_here(path: PathBuf) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(here).map(Path::to_owned).unwrap_or(path)
}

fn document(text: &str) -> Option<Document> {
    Document::parse(FileId::new(0), text, &mut Problems::default())
}

/// Whether a file is the scene that had some text, edited or not.
fn is_version_of(file: &Origin, saved: &str) -> Result<bool, Vec<Diagnostic>> {
    let Some(saved) = document(saved) else { return Ok(false) };
    let now = file.read().ok().and_then(|bytes| document(&text::decode(&bytes).0));
    now.map(|now| now.is_version_of(&saved)).ok_or_else(|| {
        let why = "is where this save's scene should be, and cannot be read as YAML";
        vec![refuse_file(file.path(), why, "give it to `folkways check` to see why")]
    })
}

impl Provenance {
    /// A save that has no path cannot say where its scene is, and goes by its own copies.
    pub fn of(loaded: &Loaded, save: Option<&Path>) -> Self {
        let uses_memory = loaded.files.iter().any(|file| matches!(file.0, Origin::Memory(..)));
        let scene = match loaded.scene() {
            Origin::Library(_, name) if !uses_memory => return Self::BuiltIn(portable(name)),
            Origin::Disk(path) => {
                let folder = real_path(files::or_here(path.parent().unwrap_or(path)));
                Some(folder.join(path.file_name().unwrap_or_default()))
            }
            Origin::Library(..) | Origin::Memory(..) => loaded.absent_scene.clone(),
        };
        let path =
            save.zip(scene).map_or(IN_MEMORY.to_owned(), |(save, scene)| masked_path(save, &scene));
        Self::Disk { path, copies: loaded.copies().clone() }
    }

    /// The scene as it is now, or if it is gone, as it was.
    pub fn load(
        &self,
        save: Option<&Path>,
        seed: u64,
        population: Option<u32>,
    ) -> Result<Loaded, Vec<Diagnostic>> {
        let load = |scene: &Origin| {
            Loader::new(ProjectFolder::of(scene))
                .with_population(population)
                .load(scene, Some(seed))
                .0
        };
        let (path, copies) = match self {
            Self::BuiltIn(name) => return load(&shipped_scene(name, save)?),
            Self::Disk { path, copies } => (path, copies),
        };
        let copy = copies::scene_of(copies).ok_or_else(|| names_no_scene(save))?;
        let Some(save) = save else { return load(&copy) };
        if let Some(scene) = scene_on_disk(save, path, copies)? {
            return load(&scene);
        }
        let message = format!(
            "the scene `{}` is gone, or another has its place, so the save's own copies of the files are used",
            copy.label()
        );
        let warning = Problem::unplaced(message, NAME_THE_SCENE).into_warning();
        let mut loaded = load(&copy)?;
        loaded.warnings.push(warning.resolve(&Sources::default()));
        loaded.absent_scene =
            (path != IN_MEMORY).then(|| files::normalize(&folder_of(save).join(path)));
        Ok(loaded)
    }
}

fn names_no_scene(save: Option<&Path>) -> Vec<Diagnostic> {
    vec![refuse_save(save, "names no scene", NAME_THE_SCENE)]
}

/// An edited copy in the current project wins over the one that is built in.
fn shipped_scene(name: &str, save: Option<&Path>) -> Result<Origin, Vec<Diagnostic>> {
    let built_in = Origin::Library(Sort::Scene, name.into());
    let text = text::decode(&built_in.read().map_err(|_| names_no_scene(save))?).0;
    match save.and_then(|_| ProjectFolder::current().find(Sort::Scene, name, None)) {
        Some(copy @ Origin::Disk(_)) if is_version_of(&copy, &text)? => Ok(copy),
        _ => Ok(built_in),
    }
}

/// It may also be that the save has been put into the project's folder since.
fn scene_on_disk(
    save: &Path,
    path: &str,
    copies: &Copies,
) -> Result<Option<Origin>, Vec<Diagnostic>> {
    let Some((inner_path, text)) = copies.first().filter(|_| path != IN_MEMORY) else {
        return Ok(None);
    };
    for file in [path, inner_path].into_iter().flat_map(|path| files_at(folder_of(save), path)) {
        let file = Origin::Disk(from_here(file));
        if file.sort() == Some(Sort::Scene) && is_version_of(&file, text)? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}
