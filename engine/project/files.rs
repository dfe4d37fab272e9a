//! Where a name leads: beside the file that gives it, into the project's folders, or into the
//! library that is built in. A file on disk wins.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use include_dir::{Dir, include_dir};
use unicode_normalization::UnicodeNormalization;

use crate::base::Problem;

/// What stands before the path of a file of the library.
pub const BUILT_IN: &str = "(built in)";

static KB: Dir = include_dir!("$CARGO_MANIFEST_DIR/kb");
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Kb,
    Script,
    Scene,
}

impl Sort {
    const ALL: [Sort; 3] = [Sort::Kb, Sort::Script, Sort::Scene];

    pub fn of(path: &Path) -> Option<Sort> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        Self::ALL.into_iter().find(|sort| sort.extensions().contains(&&*extension))
    }

    pub fn folder(self) -> &'static str {
        match self {
            Sort::Kb => "kb",
            Sort::Script => "scripts",
            Sort::Scene => "scenes",
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Sort::Kb => &["kb"],
            Sort::Script => &["rhai"],
            Sort::Scene => &["yaml", "yml"],
        }
    }

    /// Any other file is one to import.
    fn most_mebibytes(sort: Option<Sort>) -> u64 {
        match sort {
            Some(Sort::Script) => 1,
            Some(Sort::Kb) => 16,
            Some(Sort::Scene) => 64,
            None => 256,
        }
    }

    fn library(self) -> &'static Dir<'static> {
        match self {
            Sort::Kb => &KB,
            Sort::Script => &SCRIPTS,
            Sort::Scene => &SCENES,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Disk(PathBuf),
    /// The path is from that sort's folder.
    Library(Sort, PathBuf),
}

/// Takes out `.` and what `..` undoes, without asking the disk.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            other => tidy.push(other),
        }
    }
    tidy
}

pub fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

fn read_at_most(path: &Path, mebibytes: u64) -> io::Result<Vec<u8>> {
    let (file, most, mut bytes) = (std::fs::File::open(path)?, mebibytes << 20, Vec::new());
    // A pipe or a device has no length to ask for.
    if file.metadata()?.len() > most || file.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        let why = format!("it is larger than {mebibytes} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    Ok(bytes)
}

/// A file that cannot be read, or is too large to be.
pub fn unreadable(file: &Origin, error: &io::Error) -> Problem {
    let (why, hint) = match error.kind() {
        io::ErrorKind::FileTooLarge => (error.to_string(), "split it, or use a part of it"),
        other => (other.to_string(), "check the path and its permissions"),
    };
    Problem::unplaced(format!("`{}` cannot be read: {why}", file.label()), hint)
}

/// The scene that a folder stands for.
pub fn scene_in(folder: &Path) -> Option<Origin> {
    let paths = Sort::Scene.extensions().iter().map(|own| folder.join("scene").with_extension(own));
    { paths }.find(|own| own.is_file()).map(Origin::Disk)
}

impl Origin {
    pub fn sort(&self) -> Option<Sort> {
        match self {
            Origin::Disk(path) => Sort::of(path),
            Origin::Library(sort, _) => Some(*sort),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Origin::Disk(path) => path.display().to_string(),
            Origin::Library(sort, path) => {
                format!("{BUILT_IN}/{}/{}", sort.folder(), path.display())
            }
        }
    }

    /// The same for two ways of naming one file.
    pub fn identity(&self) -> Origin {
        match self {
            Origin::Disk(path) => {
                Origin::Disk(path.canonicalize().unwrap_or_else(|_| path.clone()))
            }
            library => library.clone(),
        }
    }

    pub fn read(&self) -> io::Result<Cow<'static, [u8]>> {
        match self {
            Origin::Disk(path) => {
                read_at_most(path, Sort::most_mebibytes(self.sort())).map(Cow::Owned)
            }
            Origin::Library(sort, path) => sort
                .library()
                .get_file(path)
                .map(|file| file.contents().into())
                .ok_or(io::ErrorKind::NotFound.into()),
        }
    }

    /// The project's folder: the one that holds the `kb`, `scripts` or `scenes` folder that this
    /// file is in, or else the file's own. For a shipped scene it is the current folder.
    pub fn root(&self) -> PathBuf {
        let Origin::Disk(path) = self else { return PathBuf::new() };
        let own = path.parent().unwrap_or(Path::new(""));
        let is_its_folder = |folder: &Path| {
            folder.file_name().zip(Sort::of(path)).is_some_and(|(name, sort)| name == sort.folder())
        };
        let real = or_here(own).canonicalize().unwrap_or_default();
        let levels = real.ancestors().position(is_its_folder).map_or(0, |level| level + 1);
        tidy(&(0..levels).fold(own.to_owned(), |folder, _| folder.join("..")))
    }
}

/// Finds a file by the name that a user gave, with or without its extension.
pub fn find(sort: Sort, name: &str, beside: Option<&Origin>, root: &Path) -> Option<Origin> {
    let mut spellings: Vec<String> =
        sort.extensions().iter().map(|extension| format!("{name}.{extension}")).collect();
    spellings.extend((Sort::of(Path::new(name)) == Some(sort)).then(|| name.to_owned()));
    // A Mac may have taken the accents of a file's name apart.
    let apart = spellings.iter().filter(|own| !own.is_ascii()).map(|own| own.nfd().collect());
    spellings.extend(apart.collect::<Vec<String>>());
    let near = match beside {
        Some(Origin::Disk(path)) => path.parent().map(Path::to_owned),
        Some(Origin::Library(..)) => None,
        None => Some(root.to_owned()),
    };
    let folders = near.into_iter().chain([root.join(sort.folder())]);
    let mut on_disk = folders
        .flat_map(|folder| spellings.iter().map(move |spelling| tidy(&folder.join(spelling))));
    let built_in = || spellings.iter().find(|spelling| sort.library().get_file(spelling).is_some());
    on_disk
        .find(|path| path.is_file())
        .map(Origin::Disk)
        .or_else(|| built_in().map(|spelling| Origin::Library(sort, spelling.into())))
}

fn stem(path: &Path) -> String {
    path.with_extension("").to_string_lossy().replace('\\', "/")
}

fn built_in_names(dir: &Dir) -> Vec<String> {
    dir.files().map(|file| stem(file.path())).chain(dir.dirs().flat_map(built_in_names)).collect()
}

pub fn shipped_scenes() -> Vec<String> {
    built_in_names(&SCENES)
}

/// The names that [`find`] would find, for a hint.
pub fn names(sort: Sort, beside: Option<&Origin>, root: &Path) -> Vec<String> {
    let mut names = built_in_names(sort.library());
    let near = if let Some(Origin::Disk(path)) = beside { path.parent() } else { Some(root) };
    for (folder, depth) in
        near.map(|near| (near.to_owned(), 0)).into_iter().chain([(root.join(sort.folder()), 4)])
    {
        let found = walk(&folder, depth)
            .unwrap_or_default()
            .into_iter()
            .filter(|path| Sort::of(path) == Some(sort));
        names.extend(found.filter_map(|path| Some(stem(path.strip_prefix(tidy(&folder)).ok()?))));
    }
    names
}

/// The files of ours in a folder, in order. Hidden folders, links to folders and build output are left out.
pub fn walk(folder: &Path, depth: usize) -> io::Result<Vec<PathBuf>> {
    let mut entries = std::fs::read_dir(or_here(folder))?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    let mut found = Vec::new();
    for entry in entries {
        let (path, name) = (tidy(&folder.join(entry.file_name())), entry.file_name());
        if name.to_string_lossy().starts_with('.') || name == "target" || name == "node_modules" {
            continue;
        }
        if entry.file_type()?.is_dir() && depth > 0 {
            found.extend(walk(&path, depth - 1)?);
        } else if Sort::of(&path).is_some() && path.is_file() {
            found.push(path);
        }
    }
    Ok(found)
}
