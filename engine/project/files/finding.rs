//! Where a name leads: beside the file that gives it, into the project's folders, or into the
//! library that is built in. The project's own file wins.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::extent::{Extent, scene_files};
use super::{Disk, Files, Library, Memory, Origin, Sort, normalize};

/// How far below a project's `kb`, `scripts` or `scenes` folder a hint looks.
const HINT_DEPTH: usize = 4;

/// The top folder of a project.
#[derive(Clone)]
pub struct ProjectFolder {
    /// Without it, the folder is on the disk.
    memory: Option<Memory>,
    pub path: PathBuf,
    /// The parts of it that may be read.
    pub readable: Vec<PathBuf>,
}

/// The file names that a name may stand for.
fn spellings(sort: Sort, name: &str) -> Vec<String> {
    let mut spellings: Vec<String> =
        sort.extensions().iter().map(|extension| format!("{name}.{extension}")).collect();
    spellings.extend((Sort::of(Path::new(name)) == Some(sort)).then(|| name.to_owned()));
    // A Mac may have taken the accents of a file's name apart.
    let accented = spellings.iter().filter(|spelling| !spelling.is_ascii());
    let decomposed: Vec<String> = accented.map(|spelling| spelling.nfd().collect()).collect();
    spellings.extend(decomposed);
    spellings
}

fn without_extension(path: &Path) -> String {
    path.with_extension("").to_string_lossy().replace('\\', "/")
}

/// The names of the library's files of one sort.
fn built_in_names(sort: Sort) -> Vec<String> {
    let paths = Library::of(sort).list(Path::new(""), usize::MAX).unwrap_or_default();
    paths.iter().map(|path| without_extension(path)).collect()
}

pub fn shipped_scenes() -> Vec<String> {
    built_in_names(Sort::Scene)
}

/// The scene that a folder on the disk stands for.
pub fn scene_in(folder: &Path) -> Option<Origin> {
    ProjectFolder::current().scene_in(folder)
}

impl ProjectFolder {
    pub fn on_disk(path: &Path) -> Self {
        Self { memory: None, path: path.to_owned(), readable: vec![path.to_owned()] }
    }

    pub fn current() -> Self {
        Self::on_disk(Path::new(""))
    }

    pub fn in_memory(memory: Memory) -> Self {
        Self { memory: Some(memory), ..Self::current() }
    }

    /// The project that a file is in. For a built-in file it is the current folder.
    pub fn of(file: &Origin) -> Self {
        Self::current().project_of(file)
    }

    /// The project of a file that was found from here. For a built-in file it is this one.
    pub fn project_of(&self, file: &Origin) -> Self {
        let memory = match file {
            Origin::Disk(_) => None,
            Origin::Memory(memory, _) => Some(memory.clone()),
            Origin::Library(..) => return self.clone(),
        };
        let Extent { root, readable } = Extent::around(file);
        Self { memory, path: root, readable }
    }

    pub fn files(&self) -> &dyn Files {
        self.memory.as_ref().map_or(&Disk, |memory| memory)
    }

    pub fn is_in_memory(&self) -> bool {
        self.memory.is_some()
    }

    pub fn origin(&self, path: PathBuf) -> Origin {
        match &self.memory {
            Some(memory) => Origin::Memory(memory.clone(), path),
            None => Origin::Disk(path),
        }
    }

    /// The folder of the file that gives a name, or the top one if that is not one of the project's.
    pub fn folder_of<'a>(&'a self, file: Option<&'a Origin>) -> &'a Path {
        file.and_then(Origin::project_path).and_then(Path::parent).unwrap_or(&self.path)
    }

    /// The scene that a folder stands for: its `scene.yaml`.
    pub fn scene_in(&self, folder: &Path) -> Option<Origin> {
        scene_files(folder).find(|path| self.files().is_file(path)).map(|path| self.origin(path))
    }

    /// Where the project would have the file of some name, the first place first.
    pub fn paths_for(&self, sort: Sort, name: &str, beside: Option<&Origin>) -> Vec<PathBuf> {
        let spellings = spellings(sort, name);
        let is_from_library = matches!(beside, Some(Origin::Library(..)));
        let near = (!is_from_library).then(|| self.folder_of(beside).to_owned());
        let folders = near.into_iter().chain([self.path.join(sort.folder())]);
        let paths = folders.flat_map(|folder| {
            spellings.iter().map(move |spelling| normalize(&folder.join(spelling)))
        });
        paths.collect()
    }

    /// Finds a file by the name that a user gave, with or without its extension.
    pub fn find(&self, sort: Sort, name: &str, beside: Option<&Origin>) -> Option<Origin> {
        let mut paths = self.paths_for(sort, name, beside).into_iter();
        let built_in = || {
            let mut paths = spellings(sort, name).into_iter().map(PathBuf::from);
            paths.find(|path| Library::of(sort).is_file(path))
        };
        match paths.find(|path| self.files().is_file(path)) {
            Some(path) => Some(self.origin(path)),
            None => built_in().map(|path| Origin::Library(sort, path)),
        }
    }

    /// The names that [`Self::find`] would find, for a hint.
    pub fn names(&self, sort: Sort, beside: Option<&Origin>) -> Vec<String> {
        let mut names = built_in_names(sort);
        let of_sort = self.path.join(sort.folder());
        for (folder, depth) in [(self.folder_of(beside), 0), (&of_sort, HINT_DEPTH)] {
            let paths = self.files().list(folder, depth).unwrap_or_default();
            let paths = paths.iter().filter(|path| Sort::of(path) == Some(sort));
            let inner = paths.filter_map(|path| path.strip_prefix(normalize(folder)).ok());
            names.extend(inner.map(without_extension));
        }
        names
    }
}
