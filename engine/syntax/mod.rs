//! Turns `.kb` text into a tree. Always gives both a tree and the errors, never one or the other.

mod braces;
mod clauses;
mod conversations;
mod culture;
mod declarations;
mod errors;
mod expressions;
mod format;
mod hints;
mod index;
pub mod keywords;
mod languages;
mod looks;
mod motions;
mod normal_form;
mod reader;
pub mod testing;
#[cfg(test)]
mod tests;
pub mod tree;
mod written;

use pest::Parser;

use crate::base::{FileId, Problems, Span};
pub use braces::code_of_line;
pub use index::{Index, Mention, Spaces, space};
use reader::Reader;
pub use testing::Test;
pub use written::{Addition, WrittenLine, blanks_in, written_lines};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/kb.pest"]
struct Grammar;

fn parse<T: Default>(
    file: FileId,
    text: &str,
    problems: &mut Problems,
    also: impl FnOnce(&reader::Pair) -> T,
) -> (tree::File, T) {
    let mut reader = Reader::new(text, Span::new(file, 0, text.len()), problems);
    let root = reader.fragment(Rule::file);
    root.map(|root| (reader.file(root.clone()), also(&root))).unwrap_or_default()
}

pub fn parse_file(file: FileId, text: &str, problems: &mut Problems) -> tree::File {
    parse(file, text, problems, |_| ()).0
}

pub fn parse_and_index(file: FileId, text: &str, problems: &mut Problems) -> (tree::File, Index) {
    parse(file, text, problems, |root| Index::of(root, file))
}

/// `None` if the text has errors.
pub fn format(file: FileId, text: &str, problems: &mut Problems) -> Option<String> {
    Some(parse(file, text, problems, format::format).1).filter(|_| !problems.has_errors())
}

/// Where the comments are in a file that has no errors.
pub fn comments(text: &str) -> Vec<std::ops::Range<usize>> {
    let root = Grammar::parse(Rule::file, text).ok().and_then(|mut pairs| pairs.next());
    root.map(|root| format::comments(&root)).unwrap_or_default()
}

/// Parses a change that a scene gives as text. `span` is where that text stands.
pub fn parse_change(text: &str, span: Span, problems: &mut Problems) -> Option<tree::Effect> {
    let mut reader = Reader::new(text, span, problems);
    let root = reader.fragment(Rule::scene_change)?;
    reader.effect(root)
}

/// Parses `food` or `food from 06:00 to 18:00`, as a scene gives it.
pub fn parse_offer(text: &str, span: Span, problems: &mut Problems) -> Option<tree::Offer> {
    let mut reader = Reader::new(text, span, problems);
    let root = reader.fragment(Rule::scene_offer)?;
    reader.offer(root)
}

pub fn parse_habit(text: &str, span: Span, problems: &mut Problems) -> Option<testing::Habit> {
    let mut reader = Reader::new(text, span, problems);
    let root = reader.fragment(Rule::scene_habit)?;
    reader.habit(&root)
}

pub fn parse_question(text: &str, span: Span, problems: &mut Problems) -> Option<tree::Expr> {
    let mut reader = Reader::new(text, span, problems);
    let root = reader.fragment(Rule::question)?;
    reader.first_expression(&root)
}

/// Whether a line begins as `ann believes` or `ann remembers`.
pub fn is_about_a_belief(text: &str) -> bool {
    Grammar::parse(Rule::scene_belief, text).is_ok()
}

/// Parses `p: Person where p.money > 5` to its variable, its kind and its condition.
pub fn parse_selection(
    text: &str,
    span: Span,
    problems: &mut Problems,
) -> Option<([tree::Name; 2], Option<tree::Expr>)> {
    let mut reader = Reader::new(text, span, problems);
    let root = reader.fragment(Rule::selection)?;
    let parameter = reader::child(&root, Rule::parameter)?;
    let names = reader.names(&parameter).try_into().ok().or_else(|| {
        let span = reader.span(&parameter);
        reader.problems.fail(span, "only things can be selected", "name a kind")
    })?;
    match reader::child(&root, Rule::filter) {
        Some(filter) => Some((names, Some(reader.first_expression(&filter)?))),
        None => Some((names, None)),
    }
}

/// Whether a KB or a timeline could refer to something by this name.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|pairs| pairs.as_str() == text)
}
