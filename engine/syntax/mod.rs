//! Turns `.kb` text into a tree. Always gives both a tree and the errors, never one or the other.

mod clauses;
mod culture;
mod declarations;
mod errors;
mod expressions;
mod gists;
mod motions;
mod reader;
pub mod tree;

use pest::Parser;

use crate::base::{FileId, Problems, Span};
use reader::Reader;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/kb.pest"]
struct Grammar;

pub fn parse_file(file: FileId, text: &str, problems: &mut Problems) -> tree::File {
    let mut reader = Reader::new(text, Span::new(file, 0, text.len()), problems);
    match Grammar::parse(Rule::file, text) {
        Ok(mut pairs) => pairs.next().map(|root| reader.file(root)).unwrap_or_default(),
        Err(error) => {
            reader.report(&error, 0);
            tree::File::default()
        }
    }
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

pub fn parse_question(text: &str, span: Span, problems: &mut Problems) -> Option<tree::Expr> {
    let mut reader = Reader::new(text, span, problems);
    let root = reader.fragment(Rule::question)?;
    reader.first_expression(&root)
}

/// Whether a KB or a timeline could refer to something by this name.
pub fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|pairs| pairs.as_str() == text)
}
