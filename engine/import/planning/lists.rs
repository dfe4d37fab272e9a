//! Text to nested lists of words, in lower case.

use super::ReadResult;
use crate::base::{FileId, Problem, Span};

/// Half of what a KB's expressions may have, since a quantifier can become several.
const MAX_DEPTH: usize = 40;
/// In bytes. A name may become a key of the scene, and YAML bounds those.
const MAX_WORD: usize = 250;

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub span: Span,
    /// Empty for a list.
    pub word: String,
    pub items: Vec<Node>,
}

impl Node {
    pub fn error(&self, message: impl Into<String>, hint: impl Into<String>) -> Problem {
        Problem::new(self.span, message, hint)
    }

    pub fn is_list(&self) -> bool {
        self.word.is_empty()
    }

    /// A list's first word.
    pub fn head(&self) -> &str {
        self.items.first().map_or("", |first| &first.word)
    }

    /// What follows that.
    pub fn rest(&self) -> &[Node] {
        self.items.get(1..).unwrap_or_default()
    }

    pub fn list(&self, example: &str) -> ReadResult<&[Node]> {
        let error =
            || self.error(format!("`{}` is not a list", self.word), format!("write `{example}`"));
        self.is_list().then_some(&self.items[..]).ok_or_else(error)
    }

    pub fn name(&self, what: &str) -> ReadResult<&str> {
        let is_name = !self.is_list() && !self.word.starts_with(['?', ':']) && self.word != "-";
        let hint = "a name is one word, with no `?` or `:` before it";
        is_name.then_some(&*self.word).ok_or_else(|| self.error(format!("expected {what}"), hint))
    }

    /// What follows the first word, if there is just so much of it.
    pub fn parts<const N: usize>(&self, example: &str) -> ReadResult<&[Node; N]> {
        self.rest().try_into().map_err(|_| {
            let amount = if self.rest().len() < N { "too little" } else { "too much" };
            self.error(
                format!("`{}` is followed by {amount}", self.head()),
                format!("write `{example}`"),
            )
        })
    }

    /// The parts of `(and ...)` at any depth. `()` has none.
    pub fn conjuncts(&self) -> Vec<&Node> {
        match self.head() {
            "and" => self.rest().iter().flat_map(Node::conjuncts).collect(),
            _ if self.is_list() && self.items.is_empty() => Vec::new(),
            _ => vec![self],
        }
    }

    /// A feature that has no counterpart here.
    pub fn refusal(&self, feature: &str, hint: &str) -> Problem {
        let span = self.items.first().map_or(self.span, |first| first.span);
        Problem::new(span, format!("{feature} cannot be imported"), hint)
    }
}

/// The one list that a file is.
pub fn read(file: FileId, text: &str) -> ReadResult<Node> {
    let (mut open, mut current, mut at) = (Vec::<Node>::new(), Node::default(), 0);
    while let Some(first) = text[at..].chars().next() {
        let (start, rest) = (at, &text[at + first.len_utf8()..]);
        let ends_word = |character: char| character.is_whitespace() || "();?".contains(character);
        let length = match first {
            ';' => rest.find('\n').unwrap_or(rest.len()),
            // Some files have no space between a dash and its type.
            '-' if rest.starts_with(char::is_alphabetic) => 0,
            _ if first == '?' || !ends_word(first) => rest.find(ends_word).unwrap_or(rest.len()),
            _ => 0,
        };
        at += first.len_utf8() + length;
        let span = Span::new(file, start, at);
        match first {
            '(' if open.len() == MAX_DEPTH => {
                let hint = format!("the limit is {MAX_DEPTH} brackets; is a `)` missing above?");
                return Err(Problem::new(span, "this is nested too deeply", hint));
            }
            _ if first != ';' && at - start > MAX_WORD => {
                let hint = format!("the limit is {MAX_WORD} bytes");
                return Err(Problem::new(span, "this word is too long", hint));
            }
            // As a word of its own it would be taken for an object, and so would its type.
            '\u{2010}'..='\u{2015}' | '\u{2212}' => {
                return Err(Problem::new(span, "this is a typographic dash", "write a plain `-`"));
            }
            // A section never lies inside another.
            '(' if open.len() > 1 && rest.starts_with(':') => {
                let section = open.get(2).unwrap_or(&current);
                return Err(
                    section.error("this `(` is never closed", "add a `)` before the next section")
                );
            }
            '(' => open.push(std::mem::replace(&mut current, Node { span, ..Node::default() })),
            ')' => {
                let extra =
                    || Problem::new(span, "this `)` closes nothing", "remove it, or one above");
                let mut list = std::mem::replace(&mut current, open.pop().ok_or_else(extra)?);
                list.span = list.span.to(span);
                current.items.push(list);
            }
            ':' if open.len() == 1
                && let Some(last) = current.items.last().filter(|node| node.is_list()) =>
            {
                let (span, word) =
                    (Span { start: last.span.end - 1, ..last.span }, &text[start..at]);
                let hint =
                    "there is one `)` too many here or just above, or a `(` is missing below";
                return Err(Problem::new(
                    span,
                    format!("this ends the section before its `{word}`"),
                    hint,
                ));
            }
            _ if first == ';' || first.is_whitespace() => {}
            _ => current.items.push(Node {
                span,
                word: text[start..at].to_lowercase(),
                items: vec![],
            }),
        }
    }
    if !open.is_empty() {
        return Err(current.error("this `(` is never closed", "add a `)`"));
    }
    current.items.retain(|node| node.head() != "in-package");
    let (mut all, whole) = (current.items.into_iter(), Span::new(file, 0, 0));
    match (all.next(), all.next()) {
        (Some(definition), None) if definition.head() == "define" => Ok(definition),
        (Some(definition), Some(extra)) if definition.head() == "define" => {
            Err(extra
                .error("this lies after the end of `define`", "is there one `)` too many above?"))
        }
        (first, _) => Err(Problem::new(
            first.map_or(whole, |node| node.span),
            "this is not PDDL or HDDL",
            "such a file starts with `(define (domain ...)` or `(define (problem ...)`",
        )),
    }
}
