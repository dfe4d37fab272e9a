//! The folders that a project's files may lead into. The project may be a stranger's, and an error
//! shows lines of whatever was read.

use std::path::{Path, PathBuf};

use super::files::{self, ALLOW_READ, Origin, ProjectFolder, Sort};
use crate::base::{Problem, Span};
use crate::syntax::tree::Name;

pub struct Bounds {
    pub project: ProjectFolder,
    /// Each as it is spelt, and with its links followed.
    folders: Vec<PathBuf>,
}

impl Bounds {
    /// A project's folder, those that the user has named, and those that all projects share.
    pub fn new(project: ProjectFolder, named: &[PathBuf]) -> Self {
        let (files, shared) = (project.files(), project.files().shared_folders());
        let allowed = shared.iter().chain(named).chain(&project.readable);
        let spelt = allowed.filter_map(|folder| files.full_path(folder));
        let mut folders: Vec<PathBuf> = spelt.collect();
        // A folder of the project may itself be a link that leads out, so only links above it count.
        let chosen = shared.iter().chain(named).filter_map(|folder| files.full_path(folder));
        folders.extend(chosen.filter_map(|folder| files.real_path(&folder)));
        if let Some(root) = files.real_path(files::or_here(&project.path)) {
            let inner = project.readable.iter().filter_map(|part| {
                pathdiff::diff_paths(files.full_path(part)?, files.full_path(&project.path)?)
            });
            folders.extend(inner.map(|inner| root.join(inner)));
        }
        Self { folders, project }
    }

    fn contain(&self, path: &Path) -> bool {
        let is_inside = |path: PathBuf| self.folders.iter().any(|folder| path.starts_with(folder));
        let files = self.project.files();
        // The spelling comes first, since even to look for a file may reach another machine.
        files.full_path(path).is_some_and(is_inside) && files.real_path(path).is_none_or(is_inside)
    }

    fn refusal(&self, span: Option<Span>, name: &str) -> Problem {
        let hint = if self.project.is_in_memory() {
            "give each file a relative path, such as `kb/village.kb`, and name it by that"
                .to_owned()
        } else {
            format!("move the file into it, or set {ALLOW_READ} to the folder that has it")
        };
        Problem { span, ..Problem::unplaced(format!("`{name}` leads outside the project"), hint) }
    }

    pub fn admit(&self, file: &Origin) -> Result<(), Problem> {
        match file.project_path() {
            Some(path) if !self.contain(path) => Err(self.refusal(None, &file.label())),
            _ => Ok(()),
        }
    }

    /// As [`ProjectFolder::find`], for a name that a file gives.
    pub fn find(
        &self,
        sort: Sort,
        name: &Name,
        beside: Option<&Origin>,
    ) -> Result<Option<Origin>, Problem> {
        let refuse = || self.refusal(Some(name.span), &name.text);
        let (files, spelt) =
            (self.project.files(), self.project.folder_of(beside).join(&name.text));
        let is_under_root = (files.full_path(&spelt).zip(files.full_path(&self.project.path)))
            .is_some_and(|(path, root)| path.starts_with(root));
        if !is_under_root && !self.contain(&files::normalize(&spelt)) {
            return Err(refuse());
        }
        let found = self.project.find(sort, &name.text, beside);
        found.iter().try_for_each(|file| self.admit(file)).map_err(|_| refuse())?;
        Ok(found)
    }
}
