//! How far the project of a file reaches. A folder far above it may be called `scenes` by chance, so
//! that name alone opens up little.

use std::path::{Path, PathBuf};

use super::{Origin, Sort, normalize, or_here};

pub struct Extent {
    /// Where the project's `kb`, `scripts` and `scenes` folders are.
    pub root: PathBuf,
    /// The folders and files that the file may lead to.
    pub readable: Vec<PathBuf>,
}

/// What the scene that a folder stands for may be called.
pub fn scene_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let extensions = Sort::Scene.extensions().iter();
    extensions.map(move |extension| folder.join("scene").with_extension(extension))
}

impl Extent {
    fn all_of(root: PathBuf) -> Self {
        Self { readable: vec![root.clone()], root }
    }

    pub fn around(file: &Origin) -> Self {
        let Some(path) = file.project_path() else { return Self::all_of(PathBuf::new()) };
        let (files, parent) = (file.files(), path.parent().unwrap_or(Path::new("")));
        let up =
            |levels| normalize(&(0..levels).fold(parent.to_owned(), |path, _| path.join("..")));
        let real = files.real_path(or_here(parent)).unwrap_or_default();
        // How many levels below the folder for its sort the file lies.
        let depth = file
            .sort()
            .and_then(|sort| real.ancestors().position(|folder| folder.ends_with(sort.folder())));
        let Some(depth) = depth else { return Self::all_of(up(0)) };
        let is_scene = file.sort() == Some(Sort::Scene);
        let has_a_scene = |level| scene_files(&up(level)).any(|scene| files.is_file(&scene));
        // `scenes/market/scene.yaml` is one scene of a project. Any further down, it is its own.
        let is_a_project = |&level: &usize| has_a_scene(level) && (!is_scene || depth - level > 1);
        if let Some(level) = (0..=depth).find(is_a_project) {
            return Self::all_of(up(level));
        }
        let root = up(depth + 1);
        if depth == 0 && !has_a_scene(0) {
            return Self::all_of(root);
        }
        let mut readable = [Sort::Kb, Sort::Script].map(|sort| root.join(sort.folder())).to_vec();
        match is_scene {
            true => readable.push(up(0)),
            false => readable.extend(scene_files(&root).chain([root.join(Sort::Scene.folder())])),
        }
        Self { root, readable }
    }
}
