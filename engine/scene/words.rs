//! Reads what a scene gives in several languages: `{en: the bank, es: el banco}`.

use super::yaml::{Node, Shape};
use crate::base::{Problems, Translated, canonical_tag, is_language};
use crate::model::{Model, Noun};
use crate::syntax::tree::Name;

pub fn language(tag: &Name, problems: &mut Problems) -> Option<String> {
    let hint = "write a code such as `en` or `es-MX`; if this is text with `: ` or `, ` in it, put it in quotes";
    is_language(&tag.text)
        .then(|| canonical_tag(&tag.text))
        .or_else(|| problems.fail(tag.span, format!("`{}` is not a language", tag.text), hint))
}

pub fn languages(node: &Node, problems: &mut Problems) -> Vec<Name> {
    let tags = node.texts(problems).into_iter();
    tags.filter_map(|tag| Some(Name { text: language(&tag, problems)?, ..tag })).collect()
}

/// Plain text is for every language.
fn by_language(node: &Node, problems: &mut Problems) -> Option<Vec<(String, Name)>> {
    match &node.shape {
        Shape::Map(pairs) if !pairs.is_empty() => pairs
            .iter()
            .map(|(tag, text)| Some((language(tag, problems)?, text.text(problems)?)))
            .collect(),
        Shape::Empty | Shape::Text(_) | Shape::List(_) | Shape::Map(_) => {
            Some(vec![(String::new(), node.text(problems)?)])
        }
    }
}

pub fn text(node: &Node, problems: &mut Problems) -> Option<Translated> {
    Some(Translated(
        by_language(node, problems)?
            .into_iter()
            .map(|(language, name)| (language, name.text))
            .collect(),
    ))
}

pub fn name(model: &Model, node: &Node, problems: &mut Problems) -> Option<Translated<Noun>> {
    let nouns = by_language(node, problems)?.into_iter().map(|(language, name)| {
        let noun =
            model.noun(&language, &name.text, name.span).map_err(|problem| problems.push(problem));
        Some((language, noun.ok()?))
    });
    nouns.collect::<Option<_>>().map(Translated)
}
