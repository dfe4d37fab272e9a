//! Words for people that YAML has taken for a comment or an anchor.

use super::yaml::{Node, Shape};
use crate::base::{Code, Problem, Problems, Span};

/// Keys whose values are words for people.
const PROSE: [&str; 5] = ["title", "name", "names", "says", "briefing"];

/// `# a note` is a comment as people write one. `#4`, `# 4` and `#folkways` are likely to be text.
fn cut_comment(text: &str, value: Span) -> Option<Problem> {
    let line = text.get(value.end as usize..)?.split('\n').next()?;
    let rest =
        line.trim_start().strip_prefix('#').filter(|_| line.starts_with(char::is_whitespace))?;
    let is_text = rest.starts_with(|first: char| !first.is_whitespace())
        || rest.trim_start().starts_with(|first: char| first.is_ascii_digit());
    let start = value.end as usize + line.len() - rest.len() - 1;
    is_text.then(|| {
        Problem::new(
            Span::new(value.file, start, start + 1 + rest.len()),
            "YAML takes the rest of this text for a comment",
            "put the whole text in quotes; if it is a comment, put a space and a word after the `#`",
        )
    })
}

fn cut_anchor(text: &str, value: Span) -> Option<Problem> {
    let before = text.get(..value.start as usize)?.strip_suffix(' ')?.trim_end_matches(' ');
    let word = before.rsplit([' ', '\n', '[']).next()?;
    let is_unused = !text.contains(&format!("*{}", word.strip_prefix('&')?));
    is_unused.then(|| {
        Problem::new(
            Span::new(value.file, before.len() - word.len(), before.len()),
            "YAML takes this word for an anchor, and leaves it out of the text",
            "put the whole text in quotes",
        )
    })
}

pub fn warn(node: &Node, is_prose: bool, text: &str, problems: &mut Problems) {
    match &node.shape {
        Shape::Text(_) if is_prose => {
            let cuts = [cut_comment(text, node.span), cut_anchor(text, node.span)];
            cuts.into_iter()
                .flatten()
                .for_each(|cut| problems.push(cut.into_finding(Code::CutText)));
        }
        Shape::Empty | Shape::Text(_) => {}
        Shape::List(items) => items.iter().for_each(|item| warn(item, is_prose, text, problems)),
        Shape::Map(pairs) => pairs.iter().for_each(|(key, value)| {
            warn(value, is_prose || PROSE.contains(&&*key.text), text, problems)
        }),
    }
}
