//! Gives a name and all its uses a new spelling.

use std::path::Path;

use gen_lsp_types::{TextEdit, WorkspaceEdit};

use super::Server;
use super::positions::range;
use crate::api::Severity;
use crate::assist::Workspace;
use crate::project::Origin;
use crate::syntax::{self, Mention};

impl Server {
    /// The result is checked before it is offered, so a rename never leaves a new error behind.
    pub(super) fn renaming(
        &self,
        workspace: &Workspace,
        all: &[&Mention],
        name: &str,
        path: &Path,
    ) -> Result<WorkspaceEdit, String> {
        let first = all.first().ok_or("there is nothing here to rename")?;
        if !syntax::is_name(name) {
            return Err(format!("`{name}` cannot be a name: use letters, digits and `_`"));
        }
        if super::is_copy_of_built_in(path)
            || all.iter().any(|mention| {
                matches!(workspace.document(mention.span).origin, Origin::Library(..))
            })
        {
            return Err(format!(
                "`{}` is in the built-in library, which cannot be changed",
                first.text
            ));
        }
        if workspace.symbol(&Mention { text: name.to_owned(), ..(*first).clone() }).is_some()
            && name != first.text
        {
            return Err(format!("`{name}` means something else already"));
        }
        let (mut changes, mut texts) = (Vec::new(), Vec::new());
        for in_file in all.chunk_by(|a, b| a.span.file == b.span.file) {
            let document = workspace.document(in_file[0].span);
            let mut text = document.text.clone();
            in_file.iter().rev().for_each(|mention| {
                text.replace_range(mention.span.start as usize..mention.span.end as usize, name)
            });
            texts.push((document.origin.clone(), text.as_bytes().into()));
            let edit = |mention: &&Mention| TextEdit {
                range: range(&document.text, mention.span),
                new_text: name.to_owned(),
            };
            let edits = in_file.iter().map(edit).collect();
            changes.extend(self.uri(&document.origin).map(|uri| (uri, edits)));
        }
        let root = Origin::Disk(path.to_owned()).root();
        let errors = |texts| {
            self.checker(texts)
                .check(&[&root])
                .0
                .into_iter()
                .filter(|diagnostic| diagnostic.severity() == Severity::Error)
                .collect::<Vec<_>>()
        };
        // A name in text that does not parse would be missed.
        let (before, after) = (errors(Vec::new()), errors(texts));
        let Some(error) = before.first().or(after.first()) else {
            let changes = Some(changes.into_iter().collect());
            return Ok(WorkspaceEdit { changes, ..WorkspaceEdit::default() });
        };
        let (path, line, _) = error.location().unwrap_or_default();
        let lead =
            if before.is_empty() { "that would leave an error" } else { "first mend the error" };
        Err(format!("{lead} at {path}:{line}: {}", error.message()))
    }
}
