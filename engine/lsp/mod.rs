//! The language server. It keeps the text of the open files, the trees of all that it has parsed
//! and the scenes that it has checked, and works out each answer afresh from those.

mod positions;
mod renaming;
mod requests;
mod session;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use gen_lsp_types as lsp;
use gen_lsp_types::{LspNotificationMethod, Uri};
use lsp_server::Notification;
use serde::Deserialize;

use crate::api::{Diagnostic, Severity};
use crate::project::{CheckedScenes, Checker, FileContents, Origin, ParsedFiles, Sort};
use positions::path_of;
pub use session::serve;

/// How the name of a folder with copies of built-in files starts.
const LIBRARY_PREFIX: &str = "folkways-built-in-";

struct OpenFile {
    uri: Uri,
    text: String,
    version: Option<i32>,
}

#[derive(Default)]
struct Server {
    open: BTreeMap<PathBuf, OpenFile>,
    /// Where copies of built-in files are put for the editor to show.
    library: Option<tempfile::TempDir>,
    parsed: ParsedFiles,
    scenes: CheckedScenes,
    /// Some file has changed since the diagnostics were sent.
    is_stale: bool,
    last_edited: PathBuf,
}

/// As much of a `didOpen`, `didChange` or `didClose` as the server reads. The protocol's own types
/// insist on a version and a language, and an editor cannot be told that a notification was refused.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileNotice {
    text_document: NoticedFile,
    #[serde(default)]
    content_changes: Vec<lsp::TextDocumentContentChangeWholeDocument>,
}

#[derive(Deserialize)]
struct NoticedFile {
    uri: Uri,
    text: Option<String>,
    version: Option<i32>,
}

fn capabilities() -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions {
        trigger_characters: Some(vec![".".to_owned()]),
        ..Default::default()
    };
    let rename = lsp::RenameOptions { prepare_provider: Some(true), ..Default::default() };
    lsp::ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(rename.into()),
        document_symbol_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        ..Default::default()
    }
}

fn publication(uri: Uri, version: Option<i32>, diagnostics: Vec<lsp::Diagnostic>) -> Notification {
    Notification::new(
        LspNotificationMethod::TextDocumentPublishDiagnostics.into(),
        lsp::PublishDiagnosticsParams { uri, version, diagnostics },
    )
}

/// `None` for one that has no place in a file.
fn for_editor(diagnostic: &Diagnostic) -> Option<lsp::Diagnostic> {
    let (line, columns) = crate::assist::marked_columns(diagnostic)?;
    let [start, end] = columns.map(|character| lsp::Position { line, character });
    let severity = match diagnostic.severity() {
        Severity::Error => lsp::DiagnosticSeverity::Error,
        Severity::Warning => lsp::DiagnosticSeverity::Warning,
    };
    Some(lsp::Diagnostic {
        range: lsp::Range { start, end },
        severity: Some(severity),
        code: diagnostic.code().map(|code| code.to_owned().into()),
        source: Some("folkways".to_owned()),
        message: format!("{}\n{}", diagnostic.message(), diagnostic.hint()).into(),
        ..Default::default()
    })
}

/// Also one that the editor has kept open since an earlier server made it.
fn is_copy_of_built_in(path: &Path) -> bool {
    path.iter().any(|folder| folder.to_string_lossy().starts_with(LIBRARY_PREFIX))
}

impl Server {
    fn new() -> Self {
        Self {
            library: tempfile::Builder::new().prefix(LIBRARY_PREFIX).tempdir().ok(),
            ..Self::default()
        }
    }

    /// Gives what clears the diagnostics of a file that has been closed.
    fn take_in(&mut self, Notification { method, params }: Notification) -> Option<Notification> {
        use LspNotificationMethod::*;
        let method = LspNotificationMethod::from(method.as_str());
        self.is_stale |= matches!(method, WorkspaceDidChangeWatchedFiles);
        let mut notice: FileNotice = serde_json::from_value(params).ok()?;
        let NoticedFile { uri, text, version } = notice.text_document;
        let path = path_of(&uri).filter(|path| Sort::of(path).is_some())?;
        let text = match method {
            TextDocumentDidOpen => Some(text?),
            TextDocumentDidChange => Some(notice.content_changes.pop()?.text),
            TextDocumentDidClose => None,
            // A file that is not open may have been written with it.
            TextDocumentDidSave => Some(self.open.get(&path)?.text.clone()),
            _ => return None,
        };
        self.is_stale = true;
        let Some(text) = text else {
            return self.open.remove(&path).map(|_| publication(uri, None, Vec::new()));
        };
        let version = version.or_else(|| self.open.get(&path)?.version);
        self.open.insert(path.clone(), OpenFile { uri, text, version });
        self.last_edited = path;
        None
    }

    /// It reads `changed` in place of those files, and the open ones as the editor has them.
    fn checker(&self, mut changed: Vec<FileContents>) -> Checker {
        let open = self.open.iter();
        changed.extend(
            open.map(|(path, file)| (Origin::Disk(path.clone()), file.text.as_bytes().into())),
        );
        Checker::new(changed, &self.parsed, &self.scenes)
    }

    /// Sends each open file's diagnostics, if anything has changed. An edit to one file can make or
    /// mend an error in any other.
    fn diagnose(&mut self, send: impl Fn(Notification) -> io::Result<()>) -> io::Result<()> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        let (mut checker, mut files) = (self.checker(Vec::new()), Vec::from_iter(&self.open));
        files.sort_by_key(|(path, _)| **path != self.last_edited);
        for (path, file) in files {
            let origin = Origin::Disk(path.clone());
            // An editor sends other tools' YAML too.
            let is_ours = !is_copy_of_built_in(path)
                && (origin.sort() != Some(Sort::Scene) || checker.scene(&origin, true).is_some());
            let all = if is_ours { checker.check(&[path]).0 } else { Vec::new() };
            let is_here = |diagnostic: &&Diagnostic| {
                diagnostic
                    .location()
                    .is_some_and(|at| Origin::Disk(at.0.into()).identity() == origin)
            };
            let diagnostics = all.iter().filter(is_here).filter_map(for_editor).collect();
            send(publication(file.uri.clone(), file.version, diagnostics))?;
        }
        Ok(())
    }
}
