//! What could be typed next.

use super::workspace::Workspace;
use crate::project::Sort;
use crate::syntax::keywords::{Place, namespaces_after};
use crate::syntax::{Mention, code_of_line, space};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CompletionKind {
    Rule,
    Attribute,
    Variable,
    Kind,
    Keyword,
    Word,
}

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
}

/// A label, its icon and its detail.
fn item(mention: &Mention) -> (&str, CompletionKind, &str) {
    let kind = match mention.spaces {
        space::KIND => CompletionKind::Kind,
        space::ATTRIBUTE => CompletionKind::Attribute,
        space::LOCAL | space::THING => CompletionKind::Variable,
        space::WORD | space::AFFORDANCE | space::PART => CompletionKind::Word,
        _ => CompletionKind::Rule,
    };
    (&mention.text, kind, mention.declares.unwrap_or_default())
}

/// The blocks of a conversation start with names, so each stands for its sort.
fn opener(line: &str, is_in_conversation: bool) -> &str {
    match (is_in_conversation, line.split_whitespace().nth(1)) {
        (true, Some("chooses")) => "chooses",
        (true, _) => "else",
        (false, _) => line.split_whitespace().next().unwrap_or_default(),
    }
}

/// The first word of the innermost block that is open at the end of some text.
fn block(text: &str) -> Option<&str> {
    let mut open = Vec::new();
    for line in text.lines() {
        for letter in code_of_line(line).chars() {
            match letter {
                '{' => open.push(opener(line, open.first() == Some(&"conversation"))),
                '}' => _ = open.pop(),
                _ => {}
            }
        }
    }
    open.pop()
}

/// The keywords that can start a line after some text.
fn line_starters(before: &str) -> Vec<&'static str> {
    let place = match block(before) {
        None => Some(Place::File),
        Some("else") => Some(Place::Branch),
        Some(word) => Place::opened_by(word),
    };
    place.map(Place::suggested_words).unwrap_or_default()
}

impl Workspace {
    /// The attributes of a kind and its ancestors, or all if the kind is not known.
    fn attributes<'w>(&'w self, kind: Option<&'w str>) -> impl Iterator<Item = &'w Mention> {
        let parent = |name: &&'w str| {
            self.mentions()
                .find(|mention| mention.declares == Some("kind") && mention.text == *name)?
                .kind
                .as_deref()
        };
        let family: Vec<&str> =
            std::iter::successors(kind, parent).take(64).chain(["Thing"]).collect();
        self.documents.iter().flat_map(move |document| {
            let family = family.clone();
            document.index.mentions.chunk_by(|a, b| a.within == b.within).flat_map(move |all| {
                let is_inherited = kind.is_none() || family.contains(&&*all[0].text);
                all.iter().filter(move |mention| {
                    mention.spaces == space::ATTRIBUTE
                        && mention.declares.is_some_and(|sort| is_inherited || sort != "attribute")
                })
            })
        })
    }

    pub fn complete(&self, offset: usize) -> Vec<Completion> {
        let document = &self.documents[0];
        let is_wordy = |letter: char| letter.is_alphanumeric() || letter == '_';
        let before = document.text[..offset].trim_end_matches(is_wordy);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let within =
            document.index.declarations.iter().rposition(|span| span.start as usize <= offset);
        let variables = || {
            document.index.mentions.iter().filter(|mention| {
                mention.declares == Some("variable") && Some(mention.within) == within
            })
        };
        let (is_kb, last) = (
            document.origin.sort() == Some(Sort::Kb),
            line.split_whitespace().last().unwrap_or_default().trim_start_matches(['{', '[']),
        );
        let (is_quoted, code) =
            (line.matches('"').count() % 2 == 1, line.split('"').step_by(2).collect::<String>());
        if code.contains('#')
            || line.starts_with("use ")
            || (is_kb && is_quoted && line.rfind('{') <= line.rfind(['}', '"']))
        {
            return Vec::new();
        }
        let mut items: Vec<_> = if let Some(subject) = line.strip_suffix('.') {
            let subject = subject.rsplit(|letter| !is_wordy(letter) && letter != '.').next();
            let kind = variables()
                .find(|variable| Some(&*variable.text) == subject)
                .and_then(|variable| variable.kind.as_deref());
            let place = ("place", CompletionKind::Attribute, "attribute");
            self.attributes(kind).map(item).chain([place]).collect()
        } else if is_kb && line.trim().is_empty() {
            let keywords = line_starters(before).into_iter();
            keywords.map(|keyword| (keyword, CompletionKind::Keyword, "")).collect()
        } else {
            let spaces = match last {
                _ if let Some(namespaces) = namespaces_after(last) => namespaces,
                "breach" | "kept" | "mended" if block(before) == Some("test") => space::NORM,
                "is:" => space::KIND,
                "is" if line.starts_with("kind ") => space::KIND,
                _ if is_kb && last.ends_with(':') => space::KIND,
                "affords:" => space::AFFORDANCE,
                _ if is_kb => space::LOCAL | (space::OUTSIDE & !space::ATTRIBUTE),
                _ => space::OUTSIDE,
            };
            let is_global = |mention: &&Mention| {
                mention.declares.is_some()
                    && mention.spaces != space::LOCAL
                    && (mention.spaces != space::THING || !is_kb || block(before) == Some("test"))
            };
            variables()
                .chain(self.mentions().filter(is_global))
                .filter(|mention| mention.spaces & spaces != 0)
                .map(item)
                .collect()
        };
        items.sort_unstable();
        items.dedup();
        items
            .into_iter()
            .map(|(label, kind, detail)| Completion {
                label: label.to_owned(),
                kind,
                detail: detail.to_owned(),
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::keywords::testing::{Example, examples};

    #[test]
    fn each_keyword_is_offered_where_a_line_may_start_with_it() {
        for Example { place, suggested_word, before, .. } in examples() {
            // Completion goes by a block's first word, and so takes any `extend` for a kind's.
            if let Some(word) = suggested_word.filter(|_| place != Place::Rewording) {
                assert!(line_starters(&before).contains(&word), "`{word}` after\n{before}");
            }
        }
    }

    #[test]
    fn braces_in_texts_and_comments_open_no_block() {
        assert_eq!(block("goal rest(me: Agent) {\n  says en \"{\" # {\n"), Some("goal"));
        assert_eq!(block("goal rest(me: Agent) {\n}\n"), None);
    }
}
