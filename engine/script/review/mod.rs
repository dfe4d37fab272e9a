//! Finds the calls and comparisons in a script that can never work. Rhai would fail on reaching such
//! a call, and would take such a comparison to be false without a word.

mod calls;
mod comparisons;
mod types;

use std::sync::Arc;

use rhai::{AST, ASTNode, Expr, Position, Stmt};

use super::compile::only;
use super::{Library, Script};
use crate::base::{Code, Problem, Problems, Sources, Span};
use crate::model::{Model, SceneNames};
use calls::Signatures;
use types::{Scope, Type};

/// Goes over one function.
struct Reviewer<'a> {
    script: &'a Script,
    function: &'a str,
    scope: &'a Scope<'a>,
    model: &'a Model,
    scene: &'a dyn SceneNames,
    signatures: &'a Signatures,
    sources: &'a Sources,
    findings: &'a mut Problems,
}

/// The scripts must have no errors. Those that are built in are passed over.
pub fn review(
    library: &Library,
    model: &Arc<Model>,
    scene: &dyn SceneNames,
    sources: &Sources,
    findings: &mut Problems,
) {
    let all = || library.common.iter().chain(&library.policies);
    let mut users = all().filter(|script| !sources.is_built_in(script.file)).peekable();
    let Some(signatures) = &users.peek().map(|_| Signatures::new(model, all())) else { return };
    let defined = &|name: &str| signatures.is_scripted(name);
    for script in users {
        each_function(&script.ast, &mut |name, params, body| {
            let scope = &Scope::new(model, defined, (name, params), body);
            let mut reviewer = Reviewer {
                script,
                function: name,
                scope,
                model,
                scene,
                signatures,
                sources,
                findings,
            };
            body.walk(&mut |path: &[ASTNode]| {
                reviewer.node(path);
                true
            });
        });
    }
}

/// Visits each by itself, with its name and parameters. Only a whole script can be walked, so this halves it.
fn each_function(ast: &AST, visit: &mut dyn FnMut(&str, &[&str], &AST)) {
    let all: Vec<_> = ast.iter_functions().collect();
    let mut keys: Vec<_> =
        all.iter().map(|function| (function.name, function.params.len())).collect();
    keys.sort_unstable();
    match &all[..] {
        [] => {}
        [function] => visit(function.name, &function.params, ast),
        _ => {
            for half in keys.chunks(keys.len().div_ceil(2)) {
                each_function(
                    &only(ast, |name, count| half.binary_search(&(name, count)).is_ok()),
                    visit,
                );
            }
        }
    }
}

impl Reviewer<'_> {
    fn span(&self, at: Position) -> Span {
        self.script.span(at, self.sources).unwrap_or(Span::new(self.script.file, 0, 0))
    }

    fn report(&mut self, at: Position, message: impl Into<String>, hint: impl Into<String>) {
        self.findings
            .push(Problem::new(self.span(at), message, hint).into_finding(Code::ScriptType));
    }

    fn node(&mut self, path: &[ASTNode]) {
        match path {
            [.., ASTNode::Expr(Expr::FnCall(call, at)) | ASTNode::Stmt(Stmt::FnCall(call, at))] => {
                self.operator(call, *at);
                self.call(None, call, *at);
            }
            // The rest of a chain is taken with its start.
            [
                ..,
                ASTNode::Expr(Expr::Dot(outer, ..) | Expr::Index(outer, ..)),
                ASTNode::Expr(inner),
            ] if std::ptr::eq(&outer.rhs, *inner) => {}
            [.., ASTNode::Expr(Expr::Dot(read, ..))] => {
                let scope = self.scope;
                scope.follow(
                    scope.type_of(&read.lhs),
                    &read.rhs,
                    &mut |receiver, link| match link {
                        Expr::MethodCall(call, at) => self.call(Some(receiver), call, *at),
                        Expr::Property(property, at) => self.property(receiver, &property.2, *at),
                        _ => {}
                    },
                );
            }
            [.., ASTNode::Stmt(Stmt::If(flow, _) | Stmt::While(flow, _))] => {
                self.condition(&flow.expr)
            }
            [.., ASTNode::Expr(Expr::And(parts, _) | Expr::Or(parts, _))] => {
                parts.iter().for_each(|part| self.condition(part))
            }
            [.., ASTNode::Stmt(Stmt::Switch(switch, at))] => self.switch(&switch.0, &switch.1, *at),
            _ => {}
        }
    }

    fn condition(&mut self, condition: &Expr) {
        let ty = self.scope.type_of(condition);
        if let Some(what) = ty.described().filter(|_| ty != Type::Truth) {
            let hint = "compare it with something; to ask whether there is one, write `!= ()`";
            self.report(
                condition.start_position(),
                format!("this is {what}, not a condition"),
                hint,
            );
        }
    }

    fn property(&mut self, receiver: &Type, name: &str, at: Position) {
        if self.scope.property(receiver, name).is_some() {
            return;
        }
        let (owner, hint) = match *receiver {
            Type::Happening { action: Some(action), .. } => {
                let signature = &self.model[action].signature;
                let names: Vec<&str> =
                    signature.parameters.iter().map(|parameter| &*parameter.name).collect();
                (
                    format!("`{}`", signature.name),
                    format!("it is `{}({})`", signature.name, names.join(", ")),
                )
            }
            Type::Thing { .. } => (
                "a thing".to_owned(),
                "use an attribute, or `.id()` for its name in the scene".to_owned(),
            ),
            Type::Readings => {
                ("a map of readings".to_owned(), "use the name of a layer".to_owned())
            }
            _ => {
                let owner = receiver.described().unwrap_or_default();
                (owner.to_owned(), "this is a property of something else".to_owned())
            }
        };
        self.report(at, format!("{owner} has no `{name}`"), hint);
    }
}
