//! The language server. It keeps only the text of the open files, and works out each answer afresh.

mod completing;
mod positions;
mod renaming;
mod requests;
mod workspace;

use std::collections::BTreeMap;
use std::path::PathBuf;

use gen_lsp_types as lsp;
use gen_lsp_types::{LspNotificationMethod, Uri};
use lsp_server::{Connection, Message, Notification};
use serde::Deserialize;

use crate::api::{Diagnostic, Severity};
use crate::project::{Checker, FileContents, Origin, Sort};
use positions::{path_of, width};

struct OpenFile {
    uri: Uri,
    text: String,
}

#[derive(Default)]
struct Server {
    open: BTreeMap<PathBuf, OpenFile>,
    /// Where copies of built-in files are put for the editor to show.
    library: Option<tempfile::TempDir>,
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

/// Returns when the editor says so, or goes.
pub fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(serde_json::to_value(capabilities())?)?;
    let (mut server, mut is_stale) =
        (Server { library: tempfile::tempdir().ok(), ..Server::default() }, false);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                is_stale = true;
                if let Some(reply) = server.take_in(notification) {
                    connection.sender.send(reply.into())?;
                }
            }
            Message::Response(_) => {}
        }
        // A fast typist is not kept waiting for a check of each keystroke.
        if connection.receiver.is_empty() && std::mem::take(&mut is_stale) {
            for publication in server.diagnose() {
                connection.sender.send(publication.into())?;
            }
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

fn publication(uri: Uri, diagnostics: Vec<lsp::Diagnostic>) -> Notification {
    Notification::new(
        LspNotificationMethod::TextDocumentPublishDiagnostics.into(),
        lsp::PublishDiagnosticsParams { uri, version: None, diagnostics },
    )
}

/// `None` for one that has no place in a file.
fn for_editor(diagnostic: &Diagnostic) -> Option<lsp::Diagnostic> {
    let ((_, line, _), (text, marked)) = (diagnostic.location()?, diagnostic.marked()?);
    let [start, end] = [marked.start, marked.end]
        .map(|at| lsp::Position { line: line as u32 - 1, character: width(&text[..at]) });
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

impl Server {
    /// Gives what clears the diagnostics of a file that has been closed.
    fn take_in(&mut self, Notification { method, params }: Notification) -> Option<Notification> {
        let mut notice: FileNotice = serde_json::from_value(params).ok()?;
        let uri = notice.text_document.uri;
        let path = path_of(&uri).filter(|path| Sort::of(path).is_some())?;
        let text = match LspNotificationMethod::from(method.as_str()) {
            LspNotificationMethod::TextDocumentDidOpen => notice.text_document.text?,
            LspNotificationMethod::TextDocumentDidChange => notice.content_changes.pop()?.text,
            LspNotificationMethod::TextDocumentDidClose => {
                return self.open.remove(&path).map(|_| publication(uri, Vec::new()));
            }
            _ => return None,
        };
        self.open.insert(path, OpenFile { uri, text });
        None
    }

    fn is_copy_of_built_in(&self, path: &std::path::Path) -> bool {
        self.library.as_ref().is_some_and(|folder| path.starts_with(folder))
    }

    fn open_texts(&self) -> Vec<FileContents> {
        self.open
            .iter()
            .map(|(path, file)| (Origin::Disk(path.clone()), file.text.as_bytes().into()))
            .collect()
    }

    /// An edit to one file can make or mend an error in any other.
    fn diagnose(&self) -> Vec<Notification> {
        let mut checker = Checker::new(self.open_texts());
        let of_file = |(path, file): (&PathBuf, &OpenFile)| {
            let origin = Origin::Disk(path.clone());
            // An editor sends other tools' YAML too.
            let is_ours = !self.is_copy_of_built_in(path)
                && (origin.sort() != Some(Sort::Scene) || checker.scene(&origin, true).is_some());
            let all = if is_ours { checker.check(&[path]).0 } else { Vec::new() };
            let is_here = |diagnostic: &&Diagnostic| {
                diagnostic
                    .location()
                    .is_some_and(|at| Origin::Disk(at.0.into()).identity() == origin)
            };
            publication(
                file.uri.clone(),
                all.iter().filter(is_here).filter_map(for_editor).collect(),
            )
        };
        self.open.iter().map(of_file).collect()
    }
}
