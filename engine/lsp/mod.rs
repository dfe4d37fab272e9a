//! The language server. It keeps only the text of the open files, and works out each answer afresh.

mod completing;
mod positions;
mod requests;
mod workspace;

use std::collections::BTreeMap;
use std::path::PathBuf;

use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use serde_json::{Value, json};

use crate::api::{Diagnostic, Severity};
use crate::project::{Origin, Sort, Survey, Text};
use positions::{path_of, width};

#[derive(Default)]
struct Server {
    /// By path: the editor's name for the file, and its text.
    open: BTreeMap<PathBuf, (String, String)>,
    /// Where copies of built-in files are put for the editor to show.
    library: Option<tempfile::TempDir>,
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
    })
}

/// Returns when the editor says so, or goes.
pub fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(capabilities())?;
    let (mut server, mut is_stale) =
        (Server { library: tempfile::tempdir().ok(), ..Server::default() }, false);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => {
                let response = match server.answer(&request.method, &request.params) {
                    Some(Ok(result)) => Response::new_ok(request.id, result),
                    Some(Err(why)) => {
                        Response::new_err(request.id, ErrorCode::RequestFailed as i32, why)
                    }
                    None => Response::new_err(
                        request.id,
                        ErrorCode::MethodNotFound as i32,
                        request.method,
                    ),
                };
                connection.sender.send(response.into())?;
            }
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) => {
                is_stale = true;
                if let Some(reply) = server.take_in(&notification) {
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

fn publication(uri: &str, diagnostics: Vec<Value>) -> Notification {
    Notification::new(
        "textDocument/publishDiagnostics".to_owned(),
        json!({ "uri": uri, "diagnostics": diagnostics }),
    )
}

fn as_json(diagnostic: &Diagnostic) -> Option<Value> {
    let ((_, line, _), (text, marked)) = (diagnostic.location()?, diagnostic.marked()?);
    let [start, end] = [marked.start, marked.end]
        .map(|at| json!({ "line": line - 1, "character": width(&text[..at]) }));
    let mut json = json!({
        "range": { "start": start, "end": end },
        "severity": if diagnostic.severity() == Severity::Error { 1 } else { 2 },
        "source": "folkways",
        "message": format!("{}\n{}", diagnostic.message(), diagnostic.hint()),
    });
    diagnostic.code().into_iter().for_each(|code| json["code"] = code.into());
    Some(json)
}

impl Server {
    /// Gives what clears the diagnostics of a file that has been closed.
    fn take_in(&mut self, Notification { method, params }: &Notification) -> Option<Notification> {
        let uri = params["textDocument"]["uri"].as_str()?;
        let path = path_of(uri).filter(|path| Sort::of(path).is_some())?;
        let text = match &**method {
            "textDocument/didOpen" => &params["textDocument"]["text"],
            "textDocument/didChange" => &params["contentChanges"].as_array()?.last()?["text"],
            "textDocument/didClose" => {
                return self.open.remove(&path).map(|_| publication(uri, Vec::new()));
            }
            _ => return None,
        };
        self.open.insert(path, (uri.to_owned(), text.as_str()?.to_owned()));
        None
    }

    /// Whether a file is a copy of a built-in one.
    fn is_exhibit(&self, path: &std::path::Path) -> bool {
        self.library.as_ref().is_some_and(|folder| path.starts_with(folder))
    }

    fn stand_ins(&self) -> Vec<Text> {
        self.open
            .iter()
            .map(|(path, file)| (Origin::Disk(path.clone()), file.1.as_bytes().into()))
            .collect()
    }

    /// An edit to one file can make or mend an error in any other.
    fn diagnose(&self) -> Vec<Notification> {
        let mut survey = Survey::new(self.stand_ins());
        let of_file = |(path, (uri, _)): (&PathBuf, &(String, String))| {
            let origin = Origin::Disk(path.clone());
            // An editor sends other tools' YAML too.
            let is_ours = !self.is_exhibit(path)
                && (origin.sort() != Some(Sort::Scene) || survey.scene(&origin, true).is_some());
            let all = if is_ours { survey.check(&[path]).0 } else { Vec::new() };
            let is_here = |diagnostic: &&Diagnostic| {
                diagnostic
                    .location()
                    .is_some_and(|at| Origin::Disk(at.0.into()).identity() == origin)
            };
            publication(uri, all.iter().filter(is_here).filter_map(as_json).collect())
        };
        self.open.iter().map(of_file).collect()
    }
}
