//! What the tree builders share: spans, names, literals and ways into pest's pairs.

use pest::Parser;

use super::tree::Name;
use super::{Grammar, Rule};
use crate::base::{Millis, Number, Problems, Span, composed, parse_clock};

pub type Pair<'t> = pest::iterators::Pair<'t, Rule>;

pub struct Reader<'t, 'p> {
    pub text: &'t str,
    /// Where `text` stands in its file.
    origin: Span,
    pub problems: &'p mut Problems,
    pub damaged: Vec<String>,
    pub depth: usize,
    /// Lines before this belong to a declaration that has had its one error.
    pub skips_until: usize,
}

pub fn child<'t>(pair: &Pair<'t>, rule: Rule) -> Option<Pair<'t>> {
    children(pair, rule).next()
}

pub fn children<'t>(pair: &Pair<'t>, rule: Rule) -> impl Iterator<Item = Pair<'t>> + use<'t> {
    pair.clone().into_inner().filter(move |inner| inner.as_rule() == rule)
}

pub fn has(pair: &Pair, rule: Rule) -> bool {
    child(pair, rule).is_some()
}

/// What stands between two quotes, if it has them, with each `\"` as `"`.
pub fn without_quotes(text: &str) -> String {
    let inner = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.unwrap_or(text).replace("\\\"", "\"")
}

impl<'t, 'p> Reader<'t, 'p> {
    pub fn new(text: &'t str, origin: Span, problems: &'p mut Problems) -> Self {
        Self { text, origin, problems, damaged: Vec::new(), depth: 0, skips_until: 0 }
    }

    pub fn fragment(&mut self, rule: Rule) -> Option<Pair<'t>> {
        Grammar::parse(rule, self.text).map_err(|error| self.report(&error, 0)).ok()?.next()
    }

    pub fn span_between(&self, start: usize, end: usize) -> Span {
        let place = |at: usize| (self.origin.start + at as u32).min(self.origin.end);
        Span { file: self.origin.file, start: place(start), end: place(end) }
    }

    pub fn span(&self, pair: &Pair) -> Span {
        // pest takes in the spaces and comment that it skipped while looking for more.
        let mut last = pair.clone();
        while let Some(inner) = last.clone().into_inner().next_back() {
            last = inner;
        }
        self.span_between(pair.as_span().start(), last.as_span().end())
    }

    pub fn name(&self, pair: &Pair) -> Name {
        Name { text: composed(pair.as_str()), span: self.span(pair) }
    }

    pub fn unquoted(&self, pair: &Pair) -> Name {
        Name { text: composed(&without_quotes(pair.as_str())), span: self.span(pair) }
    }

    pub fn names(&self, pair: &Pair) -> Vec<Name> {
        children(pair, Rule::name).map(|name| self.name(&name)).collect()
    }

    pub fn first_name(&self, pair: &Pair) -> Option<Name> {
        child(pair, Rule::name).map(|name| self.name(&name))
    }

    /// For a rule that the grammar has and the reader does not. The tests of `keywords` find any such.
    pub fn unread<T>(&mut self, pair: &Pair) -> Option<T> {
        let hint = format!("the parser has no case for the grammar's `{:?}`", pair.as_rule());
        self.problems.fail(self.span(pair), "this cannot be read yet", hint)
    }

    pub fn number(&mut self, pair: &Pair) -> Option<Number> {
        Number::parse(pair.as_str()).or_else(|| {
            let hint = "a number has at most 12 digits before the point and 6 after it";
            self.problems.fail(self.span(pair), "this number is too large or too fine", hint)
        })
    }

    pub fn clock(&mut self, pair: &Pair) -> Option<Millis> {
        parse_clock(pair.as_str()).or_else(|| {
            let message = format!("`{}` is not a time of day", pair.as_str());
            self.problems.fail(self.span(pair), message, "times run from 00:00 to 24:00")
        })
    }
}
