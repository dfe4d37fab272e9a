//! The copies of a project's files that a save carries. A save is passed around, so they have no
//! comments, and say nothing of where the project lay.

use std::path::{Component, Path, PathBuf};

use super::files::{self, Disk, Files, Memory, Origin, Sort};
use super::{Loaded, text};
use crate::base::{composed, without_comments};
use crate::scene;
use crate::script;
use crate::syntax;

/// The path and text of each file, the scene first.
pub type Copies = Vec<(String, String)>;

/// With `/` between its parts, on any system.
pub fn portable(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn bare_text(file: &Origin, bytes: &[u8]) -> String {
    let text = text::decode(bytes).0;
    let comments = match file.sort() {
        Some(Sort::Kb) => syntax::comments(&text),
        Some(Sort::Script) => script::comments(&text),
        Some(Sort::Scene) | None => scene::comments(&text),
    };
    without_comments(&text, &comments)
}

/// Where one file names another by its full path, it gets the way there from its own folder.
fn name_by_the_way(copies: &mut [(PathBuf, String)]) {
    let names: Vec<PathBuf> = copies.iter().map(|(path, _)| path.with_extension("")).collect();
    for (path, text) in copies {
        for name in &names {
            let full = name.to_string_lossy();
            if text.contains(&*full)
                && let Some(way) = path.parent().and_then(|from| pathdiff::diff_paths(name, from))
            {
                *text = text.replace(&*full, &portable(&way));
            }
        }
    }
}

/// Makes full paths start at the folder that has them all. If some files are shared with other
/// projects, that is above the project, and the folders between keep only names that a file uses.
fn shorten(copies: &mut [(PathBuf, String)], root: &Path) {
    let has_all = |base: &&Path| copies.iter().all(|(path, _)| path.starts_with(base));
    let base = root.ancestors().find(has_all).unwrap_or(root);
    let above = root.strip_prefix(base).unwrap_or(root);
    let is_used = |name: &str| copies.iter().any(|(_, text)| text.contains(&format!("{name}/")));
    let private: Vec<&Path> = above
        .ancestors()
        .filter(|folder| folder.file_name().is_some_and(|name| !is_used(&name.to_string_lossy())))
        .collect();
    for (path, _) in copies {
        let mut inner = path.strip_prefix(base).unwrap_or(path).to_owned();
        for folder in &private {
            if let Ok(rest) = inner.strip_prefix(folder) {
                inner = folder.with_file_name("_").join(rest);
            }
        }
        *path = inner;
    }
}

impl Loaded {
    /// Tells these files from any that differ in more than comments, layout or where they lie.
    pub fn checksum(&self) -> &str {
        self.checksum.get_or_init(|| {
            let mut checksum = flate2::Crc::new();
            for (origin, bytes) in &self.files {
                let text = composed(&bare_text(origin, bytes));
                text.split_whitespace().for_each(|word| checksum.update(word.as_bytes()));
            }
            format!("{:08x}", checksum.sum())
        })
    }

    pub(super) fn copies(&self) -> &Copies {
        self.copies.get_or_init(|| self.copies_with(&[]))
    }

    /// After them come the paths that some other files would have beside them, each with no text.
    pub(super) fn copies_with(&self, others: &[Origin]) -> Copies {
        let texts = self.files.iter().map(|(origin, bytes)| (origin, bare_text(origin, bytes)));
        let all = texts.chain(others.iter().map(|origin| (origin, String::new())));
        let copies = all.filter_map(|(origin, text)| {
            let path = match origin {
                Origin::Disk(path) => Disk.full_path(path)?,
                Origin::Memory(_, path) => files::normalize(path),
                Origin::Library(Sort::Scene, name) => Path::new(Sort::Scene.folder()).join(name),
                Origin::Library(..) => return None,
            };
            Some((path, text))
        });
        let mut copies: Vec<_> = copies.collect();
        if !self.folder.is_in_memory()
            && let Some(root) = Disk.full_path(&self.scene().root())
        {
            // A built-in scene lies where the project's own would.
            copies.iter_mut().for_each(|(path, _)| *path = root.join(&*path));
            name_by_the_way(&mut copies);
            shorten(&mut copies, &root);
        }
        copies.into_iter().map(|(path, text)| (portable(&path), text)).collect()
    }
}

/// The scene among a save's copies, with the others around it.
pub fn scene_of(copies: &Copies) -> Option<Origin> {
    let inner = |name: &str| -> PathBuf {
        Path::new(name).components().filter(|part| matches!(part, Component::Normal(_))).collect()
    };
    let files = copies.iter().map(|(name, text)| (inner(name), text.clone().into_bytes()));
    Some(Origin::Memory(Memory::new(files), inner(&copies.first()?.0)))
}
