//! Where each text that people read stands in a scene, so that it can be edited in place.

use std::ops::Range;

use super::yaml::{self, Node, Shape};
use crate::base::{FileId, Problems, canonical_tag};

/// The keys whose values are such texts, or lists of them.
const KEYS: [&str; 4] = ["name", "names", "briefing", "says"];

/// One text in all its languages.
pub struct WrittenText {
    /// The keys that lead to it.
    pub path: String,
    /// Plain text, which is for every language, has an empty tag.
    pub texts: Vec<Scalar>,
    /// What goes before another language's tag, after the last text.
    pub before_another: String,
}

pub struct Scalar {
    pub language: String,
    pub value: String,
    /// With its quotes, or the `>` or `|` that opens it.
    pub range: Range<usize>,
}

fn scalar(source: &str, language: &str, node: &Node) -> Option<Scalar> {
    let Shape::Text(value) = &node.shape else { return None };
    let (mut start, end) = (node.span.start as usize, node.span.end as usize);
    let mut end = start + source.get(start..end)?.trim_end().len();
    let lead = source[..start].trim_end().trim_end_matches(['-', '+']);
    if let Some(quote) = ['"', '\''].into_iter().find(|&quote| source[..start].ends_with(quote)) {
        (start, end) = (start - 1, node.span.end as usize + quote.len_utf8());
    } else if lead.ends_with(['>', '|']) {
        start = lead.len() - 1;
    }
    Some(Scalar { language: canonical_tag(language), value: value.clone(), range: start..end })
}

fn text(source: &str, path: &str, node: &Node) -> Option<WrittenText> {
    let (texts, before_another) = match &node.shape {
        Shape::Map(pairs) => {
            let texts = pairs.iter().map(|(tag, value)| scalar(source, &tag.text, value));
            let lead = source[..pairs.last()?.0.span.start as usize].rsplit('\n').next()?;
            let is_in_braces = source[node.span.start as usize..].starts_with('{');
            let before =
                if is_in_braces { ", ".to_owned() } else { format!("\n{:1$}", "", lead.len()) };
            (texts.collect::<Option<_>>()?, before)
        }
        _ => (vec![scalar(source, "", node)?], String::new()),
    };
    Some(WrittenText { path: path.to_owned(), texts, before_another })
}

fn gather(source: &str, path: &str, node: &Node, is_text: bool, all: &mut Vec<WrittenText>) {
    match &node.shape {
        Shape::List(items) => {
            for (item, number) in items.iter().zip(1..) {
                gather(source, &format!("{path} {number}"), item, is_text, all);
            }
        }
        _ if is_text => all.extend(text(source, path, node)),
        Shape::Map(pairs) => {
            for (key, value) in pairs {
                let is_text = KEYS.contains(&&*key.text) || path == "strangers";
                gather(source, format!("{path} {}", key.text).trim_start(), value, is_text, all);
            }
        }
        Shape::Empty | Shape::Text(_) => {}
    }
}

/// In the order of a scene that has no errors. One that an alias repeats is given once.
pub fn written_texts(source: &str) -> Vec<WrittenText> {
    let (root, mut all) =
        (yaml::parse(FileId::new(0), source, &mut Problems::default()), Vec::new());
    root.iter().for_each(|root| gather(source, "", root, false, &mut all));
    all.sort_by_key(|text| text.texts[0].range.start);
    all.dedup_by_key(|text| text.texts[0].range.start);
    all
}
