//! The answers to an editor's questions.

use std::path::PathBuf;

use gen_lsp_types as lsp;
use gen_lsp_types::{DocumentSymbol, Location, LspRequestMethod, SymbolKind, Uri};
use lsp_server::{ErrorCode, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::positions::{offset, path_of, position, range, respelt, uri_of};
use super::{Server, is_copy_of_built_in};
use crate::assist::{Completion, CompletionKind, Document, Workspace};
use crate::base::Span;
use crate::project::{self, Checker, Origin, Sort};
use crate::syntax::{Mention, space};

fn completion_item(Completion { label, kind, detail }: Completion) -> lsp::CompletionItem {
    let kind = match kind {
        CompletionKind::Rule => lsp::CompletionItemKind::Function,
        CompletionKind::Attribute => lsp::CompletionItemKind::Field,
        CompletionKind::Variable => lsp::CompletionItemKind::Variable,
        CompletionKind::Kind => lsp::CompletionItemKind::Class,
        CompletionKind::Keyword => lsp::CompletionItemKind::Keyword,
        CompletionKind::Word => lsp::CompletionItemKind::EnumMember,
    };
    lsp::CompletionItem { label, kind: Some(kind), detail: Some(detail), ..Default::default() }
}

fn outline(document: &Document) -> Vec<DocumentSymbol> {
    let symbol = |mention: &Mention, whole: Span, children: Vec<DocumentSymbol>| {
        let kind = match mention.spaces {
            space::KIND | space::BODY => SymbolKind::Class,
            space::ATTRIBUTE => SymbolKind::Field,
            space::WORD | space::AFFORDANCE => SymbolKind::EnumMember,
            space::THING => SymbolKind::Object,
            _ => SymbolKind::Function,
        };
        #[expect(deprecated, reason = "the struct has no default, so each field must be given")]
        DocumentSymbol {
            name: mention.text.clone(),
            detail: mention.declares.map(str::to_owned),
            kind,
            tags: None,
            deprecated: None,
            range: range(&document.text, whole),
            selection_range: range(&document.text, mention.span),
            children: Some(children),
        }
    };
    let is_listed = |mention: &&Mention| mention.declares.is_some_and(|sort| sort != "variable");
    let of_declaration = |all: &[Mention]| -> Vec<DocumentSymbol> {
        let leaves = |all: &[Mention]| {
            all.iter()
                .filter(is_listed)
                .map(|mention| symbol(mention, mention.span, Vec::new()))
                .collect()
        };
        match document
            .index
            .declarations
            .get(all[0].within)
            .filter(|_| all[0].declares.is_some_and(|sort| sort != "affordance"))
        {
            Some(&whole) => vec![symbol(&all[0], whole, leaves(&all[1..]))],
            None => leaves(all),
        }
    };
    document.index.mentions.chunk_by(|a, b| a.within == b.within).flat_map(of_declaration).collect()
}

/// Reads a request's parameters as the handler's type, and gives its answer or its refusal.
fn respond<Params: DeserializeOwned, Answer: Serialize>(
    Request { id, params, .. }: Request,
    handler: impl FnOnce(Params) -> Result<Answer, String>,
) -> Response {
    match serde_json::from_value(params).map(handler) {
        Ok(Ok(result)) => Response::new_ok(id, result),
        Ok(Err(refusal)) => Response::new_err(id, ErrorCode::RequestFailed as i32, refusal),
        Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

/// The file that a request is about, with the files around it.
struct Subject {
    path: PathBuf,
    checker: Checker,
    workspace: Workspace,
}

impl Subject {
    fn document(&self) -> &Document {
        &self.workspace.documents[0]
    }

    /// Every mention of the name at a position, and the workspace that they are in. That is the one
    /// around its declaration, since other scenes may use that file without using this one.
    fn with_all_uses<T>(
        mut self,
        position: lsp::Position,
        then: impl FnOnce(&Workspace, &[&Mention]) -> T,
    ) -> T {
        let (workspace, at) = (&self.workspace, offset(&self.document().text, position));
        if let Some(declaration) = workspace.declarations_at(at).next()
            && let Origin::Disk(path) = &workspace.document(declaration.span).origin
        {
            let wider = Workspace::around(&mut self.checker, Origin::Disk(path.clone()));
            let uses: Vec<_> = wider.uses_at(declaration.span.start as usize).collect();
            if !uses.is_empty() {
                return then(&wider, &uses);
            }
        }
        then(workspace, &workspace.uses_at(at).collect::<Vec<_>>())
    }
}

impl Server {
    pub(super) fn answer(&self, request: Request) -> Response {
        use LspRequestMethod::*;
        match LspRequestMethod::from(request.method.as_str()) {
            TextDocumentCompletion => respond(request, |cursor| Ok(self.completion(&cursor))),
            TextDocumentHover => respond(request, |cursor| Ok(self.hover(&cursor))),
            TextDocumentDefinition => respond(request, |cursor| Ok(self.definition(&cursor))),
            TextDocumentReferences => respond(request, |params| Ok(self.references(&params))),
            TextDocumentPrepareRename => {
                respond(request, |cursor| Ok(self.name_to_rename(&cursor)))
            }
            TextDocumentRename => respond(request, |params| self.rename(&params)),
            TextDocumentDocumentSymbol => respond(request, |params| Ok(self.symbols(&params))),
            TextDocumentFormatting => respond(request, |params| Ok(self.formatting(&params))),
            _ => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, request.method),
        }
    }

    /// `None` for a sort of file that the server knows nothing of.
    fn subject(&self, uri: &Uri) -> Option<Subject> {
        let path = path_of(uri).filter(|path| Sort::of(path).is_some())?;
        let mut checker = self.checker(Vec::new());
        let workspace = Workspace::around(&mut checker, Origin::Disk(path.clone()));
        Some(Subject { path, checker, workspace })
    }

    /// The workspace around a file, and the cursor's offset in that file.
    fn cursor(&self, cursor: &lsp::TextDocumentPositionParams) -> Option<(Workspace, usize)> {
        let subject = self.subject(&cursor.text_document.uri)?;
        let at = offset(&subject.document().text, cursor.position);
        Some((subject.workspace, at))
    }

    fn completion(
        &self,
        cursor: &lsp::TextDocumentPositionParams,
    ) -> Option<lsp::CompletionResponse> {
        let (workspace, at) = self.cursor(cursor)?;
        Some(Vec::from_iter(workspace.complete(at).into_iter().map(completion_item)).into())
    }

    fn hover(&self, cursor: &lsp::TextDocumentPositionParams) -> Option<lsp::Hover> {
        let (workspace, at) = self.cursor(cursor)?;
        let (code, comment) = workspace.describe(at)?;
        let value = format!("```folkways\n{code}\n```\n{comment}");
        let contents = lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value };
        Some(lsp::Hover { contents: contents.into(), range: None })
    }

    fn definition(
        &self,
        cursor: &lsp::TextDocumentPositionParams,
    ) -> Option<lsp::DefinitionResponse> {
        let (workspace, at) = self.cursor(cursor)?;
        let locations = self.locations(&workspace, workspace.declarations_at(at));
        Some(lsp::Definition::LocationList(locations).into())
    }

    fn references(&self, params: &lsp::ReferenceParams) -> Option<Vec<Location>> {
        let cursor = &params.text_document_position_params;
        let is_wanted =
            |mention: &&Mention| mention.declares.is_none() || params.context.include_declaration;
        let subject = self.subject(&cursor.text_document.uri)?;
        Some(subject.with_all_uses(cursor.position, |workspace, uses| {
            self.locations(workspace, uses.iter().copied().filter(is_wanted))
        }))
    }

    fn name_to_rename(
        &self,
        cursor: &lsp::TextDocumentPositionParams,
    ) -> Option<lsp::PrepareRenameResult> {
        let (workspace, at) = self.cursor(cursor)?;
        let mention = workspace.declarations_at(at).next().and(workspace.at(at))?;
        Some(range(&workspace.documents[0].text, mention.span).into())
    }

    fn rename(&self, params: &lsp::RenameParams) -> Result<Option<lsp::WorkspaceEdit>, String> {
        let cursor = &params.text_document_position_params;
        let Some(subject) = self.subject(&cursor.text_document.uri) else { return Ok(None) };
        let path = subject.path.clone();
        subject.with_all_uses(cursor.position, |workspace, uses| {
            self.renaming(workspace, uses, &params.new_name, &path).map(Some)
        })
    }

    fn symbols(&self, params: &lsp::DocumentSymbolParams) -> Option<lsp::DocumentSymbolResponse> {
        Some(outline(self.subject(&params.text_document.uri)?.document()).into())
    }

    /// No edits for a file that is tidy already, or has errors.
    fn formatting(&self, params: &lsp::DocumentFormattingParams) -> Option<Vec<lsp::TextEdit>> {
        let uri = &params.text_document.uri;
        let path = path_of(uri)
            .filter(|path| Sort::of(path) == Some(Sort::Kb) && !is_copy_of_built_in(path))?;
        let text = &project::decode(&self.checker(Vec::new()).read(&Origin::Disk(path)).ok()?).0;
        let tidy = project::formatted(String::new(), text.as_bytes()).ok();
        let edit = tidy.filter(|tidy| tidy != text.as_bytes()).map(|tidy| lsp::TextEdit {
            range: lsp::Range { start: position(text, 0), end: position(text, text.len()) },
            new_text: String::from_utf8_lossy(&tidy).into_owned(),
        });
        Some(edit.into_iter().collect())
    }

    /// An open file keeps the editor's own spelling of its URI, and so does the link that it came by.
    pub(super) fn uri(&self, origin: &Origin) -> Option<Uri> {
        match origin {
            Origin::Disk(path) => {
                let as_spelt =
                    || self.open.iter().find_map(|(real, file)| respelt(path, real, &file.uri));
                self.open
                    .get(path)
                    .map(|file| file.uri.clone())
                    .or_else(|| uri_of(&as_spelt().unwrap_or(path.clone())))
            }
            Origin::Memory(..) => None,
            Origin::Library(..) => {
                uri_of(&project::read_only_copy(origin, self.library.as_ref()?.path())?)
            }
        }
    }

    fn locations<'w>(
        &self,
        workspace: &Workspace,
        mentions: impl Iterator<Item = &'w Mention>,
    ) -> Vec<Location> {
        let location = |mention: &Mention| {
            let document = workspace.document(mention.span);
            let range = range(&document.text, mention.span);
            Some(Location { uri: self.uri(&document.origin)?, range })
        };
        mentions.filter_map(location).collect()
    }
}
