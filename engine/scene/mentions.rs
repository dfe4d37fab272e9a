//! The names in a scene, for an editor.

use super::yaml::{self, Node, Shape};
use crate::base::{FileId, Problems, Span, composed};
use crate::syntax::{Index, Mention, space};

/// Keys whose values are words for people, files or numbers.
const PROSE: [&str; 11] = [
    "title",
    "name",
    "names",
    "says",
    "use",
    "scripts",
    "start",
    "for",
    "map",
    "languages",
    "briefing",
];
const SECTIONS: [&str; 5] = ["regions", "places", "ways", "things", "crowds"];

struct Indexer<'t> {
    text: &'t str,
    index: Index,
}

impl Indexer<'_> {
    fn add(&mut self, span: Span, spaces: u16, declares: Option<&'static str>) {
        let text = self.text.get(span.start as usize..span.end as usize).unwrap_or_default();
        for word in text.split(|letter: char| {
            letter.is_whitespace() || (letter.is_ascii_punctuation() && letter != '_')
        }) {
            let start = word.as_ptr() as usize - self.text.as_ptr() as usize;
            if word.starts_with(char::is_alphabetic) {
                let spaces =
                    if self.text[..start].ends_with('.') { space::ATTRIBUTE } else { spaces };
                let span = Span::new(span.file, start, start + word.len());
                self.index.mentions.push(Mention {
                    text: composed(word),
                    span,
                    spaces,
                    declares,
                    within: 0,
                    kind: None,
                });
            }
        }
    }

    /// `names_things` says that its keys or items are new things.
    fn walk(&mut self, node: &Node, spaces: u16, names_things: bool, depth: usize) {
        match &node.shape {
            Shape::Empty => {}
            Shape::Text(_) if names_things => self.add(node.span, space::THING, Some("thing")),
            Shape::Text(_) => self.add(node.span, spaces, None),
            Shape::List(items) => items.iter().for_each(|item| {
                self.walk(item, spaces, names_things && matches!(item.shape, Shape::Text(_)), depth)
            }),
            Shape::Map(pairs) => {
                for (key, value) in
                    pairs.iter().filter(|(key, _)| names_things || !PROSE.contains(&&*key.text))
                {
                    match (names_things, depth) {
                        (true, _) => self.add(key.span, space::THING, Some("thing")),
                        (false, 0) => {}
                        (false, _) => self.add(key.span, space::ATTRIBUTE, None),
                    }
                    let spaces =
                        if key.text == "affords" { space::AFFORDANCE } else { space::OUTSIDE };
                    let is_section = !names_things
                        && (key.text == "rooms" || (depth == 0 && SECTIONS.contains(&&*key.text)));
                    self.walk(value, spaces, is_section, depth + 1);
                }
            }
        }
    }
}

pub fn index(file: FileId, text: &str) -> Index {
    let mut indexer = Indexer { text, index: Index::default() };
    yaml::parse(file, text, &mut Problems::default())
        .iter()
        .for_each(|root| indexer.walk(root, space::OUTSIDE, false, 0));
    // An alias brings the same text a second time.
    indexer.index.mentions.sort_by_key(|mention| mention.span);
    indexer.index.mentions.dedup_by_key(|mention| mention.span);
    indexer.index
}
