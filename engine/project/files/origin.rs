//! Names one file, wherever it is.

use std::io;
use std::path::{Path, PathBuf};

use super::{Disk, Files, Library, Memory};
use crate::base::{BUILT_IN, Diagnostic, Problem, Sources};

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

    /// A file of no sort is one to import, such as a map.
    fn max_mebibytes(sort: Option<Sort>) -> u64 {
        match sort {
            Some(Sort::Script) => 1,
            Some(Sort::Kb) => 16,
            Some(Sort::Scene) => 64,
            None => 256,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Disk(PathBuf),
    /// The path is from that sort's folder.
    Library(Sort, PathBuf),
    Memory(Memory, PathBuf),
}

/// A file that cannot be read, or is too large to be.
pub fn unreadable(file: &Origin, error: &io::Error) -> Problem {
    let (why, hint) = match error.kind() {
        io::ErrorKind::FileTooLarge => (error.to_string(), "split it, or use a part of it"),
        other => (other.to_string(), "check the path and its permissions"),
    };
    Problem::unplaced(format!("`{}` cannot be read: {why}", file.label()), hint)
}

/// An error about a whole file. `why` follows its name.
pub fn refuse_file(path: &Path, why: impl std::fmt::Display, hint: &str) -> Diagnostic {
    Problem::unplaced(format!("`{}` {why}", path.display()), hint).resolve(&Sources::default())
}

impl Origin {
    pub(in crate::project) fn files(&self) -> &dyn Files {
        match self {
            Origin::Disk(_) => &Disk,
            Origin::Library(sort, _) => Library::of(*sort),
            Origin::Memory(memory, _) => memory,
        }
    }

    pub fn path(&self) -> &Path {
        let (Origin::Disk(path) | Origin::Library(_, path) | Origin::Memory(_, path)) = self;
        path
    }

    /// Another path in the same memory, or else on the disk.
    pub fn neighbour(&self, path: PathBuf) -> Origin {
        match self {
            Origin::Memory(memory, _) => Origin::Memory(memory.clone(), path),
            Origin::Disk(_) | Origin::Library(..) => Origin::Disk(path),
        }
    }

    /// Its path, unless it is built in.
    pub fn project_path(&self) -> Option<&Path> {
        match self {
            Origin::Disk(path) | Origin::Memory(_, path) => Some(path),
            Origin::Library(..) => None,
        }
    }

    pub fn sort(&self) -> Option<Sort> {
        match self {
            Origin::Disk(path) | Origin::Memory(_, path) => Sort::of(path),
            Origin::Library(sort, _) => Some(*sort),
        }
    }

    /// How messages name it.
    pub fn label(&self) -> String {
        match self {
            Origin::Disk(path) | Origin::Memory(_, path) => path.display().to_string(),
            Origin::Library(sort, path) => {
                format!("{BUILT_IN}/{}/{}", sort.folder(), path.display())
            }
        }
    }

    /// The same for two ways of naming one file.
    pub fn identity(&self) -> Origin {
        let real = |path: &PathBuf| self.files().real_path(path).unwrap_or_else(|| path.clone());
        match self {
            Origin::Disk(path) => Origin::Disk(real(path)),
            Origin::Memory(memory, path) => Origin::Memory(memory.clone(), real(path)),
            Origin::Library(..) => self.clone(),
        }
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mebibytes = Sort::max_mebibytes(self.sort());
        self.files().read(self.path(), mebibytes << 20).map_err(|error| match error.kind() {
            kind @ io::ErrorKind::FileTooLarge => {
                io::Error::new(kind, format!("it is larger than {mebibytes} MiB"))
            }
            _ => error,
        })
    }

    /// The project's folder. For a shipped scene it is the current one.
    pub fn root(&self) -> PathBuf {
        super::extent::Extent::around(self).root
    }
}
