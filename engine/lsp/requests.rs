//! The answers to an editor's questions.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::Server;
use super::positions::{offset, path_of, position, range, uri_of};
use super::workspace::{Document, Workspace};
use crate::api::Severity;
use crate::base::Span;
use crate::project::{self, Origin, Sort, Survey};
use crate::syntax::{self, Mention, space};

const METHODS: [&str; 8] = [
    "completion",
    "hover",
    "definition",
    "references",
    "prepareRename",
    "rename",
    "documentSymbol",
    "formatting",
];
/// A longer declaration is shown by its first line.
const MAX_LINES_SHOWN: usize = 14;

/// A declaration as it is written, and the comment above it.
fn hover(document: &Document, declaration: &Mention) -> String {
    let (text, at) = (&document.text, declaration.span.start as usize);
    let start = text[..at].rfind('\n').map_or(0, |line_end| line_end + 1);
    let whole = document
        .index
        .declarations
        .get(declaration.within)
        .filter(|span| span.start as usize >= start && declaration.spaces != space::LOCAL);
    let whole = whole
        .map(|span| text[start..span.end as usize].trim_end())
        .filter(|code| code.lines().count() <= MAX_LINES_SHOWN);
    let mut comment: Vec<&str> = text[..start]
        .lines()
        .rev()
        .map_while(|line| line.trim().strip_prefix('#'))
        .map(str::trim)
        .collect();
    comment.reverse();
    let code = whole.or_else(|| text[start..].lines().next()).unwrap_or_default().trim();
    format!("```folkways\n{code}\n```\n{}", comment.join(" "))
}

fn outline(document: &Document) -> Value {
    let symbol = |mention: &Mention, whole: Span, children: Vec<Value>| {
        let kind = match mention.spaces {
            space::KIND | space::BODY => 5,
            space::ATTRIBUTE => 8,
            space::WORD | space::AFFORDANCE => 22,
            space::THING => 19,
            _ => 12,
        };
        let [whole, name] = [whole, mention.span].map(|span| range(&document.text, span));
        json!({ "name": mention.text, "detail": mention.declares, "kind": kind, "range": whole, "selectionRange": name, "children": children })
    };
    let is_listed = |mention: &&Mention| mention.declares.is_some_and(|sort| sort != "variable");
    let of_declaration = |all: &[Mention]| -> Vec<Value> {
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

impl Server {
    /// `None` for a method that it does not have.
    pub(super) fn answer(&self, method: &str, params: &Value) -> Option<Result<Value, String>> {
        let method =
            method.strip_prefix("textDocument/").filter(|method| METHODS.contains(method))?;
        let Some(path) = params["textDocument"]["uri"]
            .as_str()
            .and_then(path_of)
            .filter(|path| Sort::of(path).is_some())
        else {
            return Some(Ok(Value::Null));
        };
        let mut survey = Survey::new(self.stand_ins());
        let workspace = &Workspace::around(&mut survey, &path);
        let (document, mention) =
            (&workspace.documents[0], offset(&workspace.documents[0].text, &params["position"]));
        let (at, mention) = (mention, mention.and_then(|at| workspace.at(at)));
        let uses = || {
            mention
                .and_then(|mention| workspace.symbol(mention))
                .into_iter()
                .flat_map(|symbol| workspace.uses(symbol))
        };
        let declarations = || uses().filter(|mention| mention.declares.is_some());
        Some(Ok(match method {
            "completion" => at.map(|at| workspace.complete(at)).into(),
            "documentSymbol" => outline(document),
            "formatting" if document.origin.sort() != Some(Sort::Kb) => Value::Null,
            "formatting" => {
                let tidy = project::formatted(String::new(), document.text.as_bytes())
                    .ok()
                    .filter(|tidy| tidy != document.text.as_bytes());
                let whole = json!({ "start": position("", 0), "end": position(&document.text, usize::MAX) });
                tidy.iter()
                    .map(|tidy| json!({ "range": whole, "newText": String::from_utf8_lossy(tidy) }))
                    .collect()
            }
            "hover" => {
                let text = declarations()
                    .next()
                    .map(|declaration| hover(workspace.document(declaration.span), declaration));
                text.map(|text| json!({ "contents": { "kind": "markdown", "value": text } })).into()
            }
            "definition" => declarations()
                .filter_map(|declaration| self.location(workspace, declaration))
                .collect(),
            "prepareRename" => declarations()
                .next()
                .and(mention)
                .map(|mention| range(&document.text, mention.span))
                .into(),
            _ => {
                // Other scenes may use the declaration's file without using this one.
                let wider = declarations().next().and_then(|declaration| {
                    match &workspace.document(declaration.span).origin {
                        Origin::Disk(path) => Some((
                            Workspace::around(&mut survey, path),
                            declaration.span.start as usize,
                        )),
                        Origin::Library(..) => None,
                    }
                });
                let wider_uses = wider.as_ref().and_then(|(wider, at)| {
                    Some((wider, wider.uses(wider.symbol(wider.at(*at)?)?).collect()))
                });
                let (workspace, all): (_, Vec<&Mention>) =
                    wider_uses.unwrap_or_else(|| (workspace, uses().collect()));
                if method == "rename" {
                    return Some(self.rename(
                        workspace,
                        &all,
                        params["newName"].as_str().unwrap_or_default(),
                        &path,
                    ));
                }
                let is_wanted = |mention: &&Mention| {
                    mention.declares.is_none() || params["context"]["includeDeclaration"] != false
                };
                all.into_iter()
                    .filter(is_wanted)
                    .filter_map(|mention| self.location(workspace, mention))
                    .collect()
            }
        }))
    }

    fn uri(&self, origin: &Origin) -> Option<String> {
        match origin {
            Origin::Disk(path) => {
                Some(self.open.get(path).map_or_else(|| uri_of(path), |file| file.0.clone()))
            }
            Origin::Library(..) => {
                project::exhibit(origin, self.library.as_ref()?.path()).map(|copy| uri_of(&copy))
            }
        }
    }

    fn location(&self, workspace: &Workspace, mention: &Mention) -> Option<Value> {
        let document = workspace.document(mention.span);
        Some(
            json!({ "uri": self.uri(&document.origin)?, "range": range(&document.text, mention.span) }),
        )
    }

    /// The result is checked before it is offered, so a rename never leaves a new error behind.
    fn rename(
        &self,
        workspace: &Workspace,
        all: &[&Mention],
        name: &str,
        path: &Path,
    ) -> Result<Value, String> {
        let first = all.first().ok_or("there is nothing here to rename")?;
        if !syntax::is_name(name) {
            return Err(format!("`{name}` cannot be a name: use letters, digits and `_`"));
        }
        if self.is_exhibit(path)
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
        let (mut changes, mut stand_ins) = (Map::new(), Vec::new());
        for in_file in all.chunk_by(|a, b| a.span.file == b.span.file) {
            let document = workspace.document(in_file[0].span);
            let mut text = document.text.clone();
            in_file.iter().rev().for_each(|mention| {
                text.replace_range(mention.span.start as usize..mention.span.end as usize, name)
            });
            stand_ins.push((document.origin.clone(), text.as_bytes().into()));
            let edits = in_file.iter().map(
                |mention| json!({ "range": range(&document.text, mention.span), "newText": name }),
            );
            changes.insert(self.uri(&document.origin).unwrap_or_default(), edits.collect());
        }
        let root = Origin::Disk(path.to_owned()).root();
        let errors = |stand_ins| {
            Survey::new(stand_ins)
                .check(&[&root])
                .0
                .into_iter()
                .filter(|diagnostic| diagnostic.severity() == Severity::Error)
                .collect::<Vec<_>>()
        };
        stand_ins.extend(self.stand_ins());
        // A name in text that does not parse would be missed.
        let (before, after) = (errors(self.stand_ins()), errors(stand_ins));
        let Some(error) = before.first().or(after.first()) else {
            return Ok(json!({ "changes": changes }));
        };
        let (path, line, _) = error.location().unwrap_or_default();
        let lead =
            if before.is_empty() { "that would leave an error" } else { "first mend the error" };
        Err(format!("{lead} at {path}:{line}: {}", error.message()))
    }
}
