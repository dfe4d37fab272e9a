//! The folders that a project's files may lead into. It may be a stranger's, and an error shows
//! lines of whatever was read.

use std::path::{Path, PathBuf};

use super::files::{self, Origin, Sort};
use crate::base::{Problem, Span};
use crate::syntax::tree::Name;

const VARIABLE: &str = "FOLKWAYS_ALLOW_READ";

/// Each folder as it is spelt, and with its links followed.
pub struct Bounds(Vec<PathBuf>);

/// Without asking the disk.
fn whole(path: &Path) -> PathBuf {
    files::tidy(&std::path::absolute(files::or_here(path)).unwrap_or_default())
}

fn refusal(span: Option<Span>, name: &str) -> Problem {
    let hint = format!("move the file into it, or set {VARIABLE} to the folder that has it");
    Problem { span, ..Problem::unplaced(format!("`{name}` leads outside the project"), hint) }
}

impl Bounds {
    /// A project's folder, those that the user has named, and those that the environment allows.
    pub fn new(root: &Path, named: &[PathBuf]) -> Self {
        let allowed = std::env::var_os(VARIABLE).unwrap_or_default();
        let allowed = std::env::split_paths(&allowed).filter(|own| own != Path::new(""));
        let folders = allowed.chain(named.iter().cloned()).chain([root.to_owned()]);
        let forms = folders.flat_map(|own| [Some(whole(&own)), whole(&own).canonicalize().ok()]);
        Self(forms.flatten().filter(|own| own.is_absolute()).collect())
    }

    fn hold(&self, path: &Path) -> bool {
        let is_inside = |path: &Path| self.0.iter().any(|own| path.starts_with(own));
        // The spelling comes first, since even to look for a file may reach another machine.
        is_inside(&whole(path)) && path.canonicalize().ok().is_none_or(|own| is_inside(&own))
    }

    pub fn admit(&self, file: &Origin) -> Result<(), Problem> {
        match file {
            Origin::Disk(path) if !self.hold(path) => Err(refusal(None, &file.label())),
            _ => Ok(()),
        }
    }

    /// As [`files::find`], for a name that a file gives.
    pub fn find(
        &self,
        sort: Sort,
        name: &Name,
        beside: Option<&Origin>,
        root: &Path,
    ) -> Result<Option<Origin>, Problem> {
        let near = match beside {
            Some(Origin::Disk(path)) => path.parent().unwrap_or(root),
            _ => root,
        };
        let refuse = || refusal(Some(name.span), &name.text);
        if !self.hold(&files::tidy(&near.join(&name.text))) {
            return Err(refuse());
        }
        let found = files::find(sort, &name.text, beside, root);
        found.iter().try_for_each(|own| self.admit(own)).map_err(|_| refuse())?;
        Ok(found)
    }
}
