//! Reads YAML into a tree of text with spans. Scalars stay as they were written, because only
//! the KB knows whether `no` is a place and `7:00` a time.

use granit_parser::{Event, Parser, ScalarStyle};
use rustc_hash::{FxHashMap, FxHashSet};

use super::plain_spaces::PlainText;
use crate::base::{FileId, Problem, Problems, Span, composed};
use crate::syntax::tree::Name;

/// Aliases of aliases can make a few lines stand for billions of values.
const MAX_ALIASED: usize = 1_000_000;
/// Towards that limit, a text counts as one more value for every so many bytes.
const BYTES_OF_A_VALUE: usize = 64;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub struct Node {
    pub shape: Shape,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Empty,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Name, Node)>),
}

struct OpenCollection {
    is_map: bool,
    anchor: usize,
    span: Span,
    items: Vec<Node>,
}

pub fn parse(file: FileId, text: &str, problems: &mut Problems) -> Option<Node> {
    let mut open: Vec<OpenCollection> = Vec::new();
    let mut anchors: FxHashMap<usize, Node> = FxHashMap::default();
    let (mut root, mut aliased) = (None, 0);
    let plain = PlainText::new(text);
    for event in Parser::new_from_str(&plain.text) {
        let (event, place) =
            event.map_err(|error| problems.push(syntax_error(file, &plain, &error))).ok()?;
        let bytes = place.byte_range().unwrap_or(0..0);
        let span = Span::new(file, plain.original(bytes.start), plain.original(bytes.end));
        let (node, anchor) = match event {
            Event::Scalar { tag: Some(_), .. }
            | Event::SequenceStart { tag: Some(_), .. }
            | Event::MappingStart { tag: Some(_), .. } => {
                return problems.fail(
                    span,
                    "a scene has no use for YAML tags",
                    "remove the `!`, or put the text in quotes",
                );
            }
            Event::Scalar { value, style, anchor_id, .. } => {
                if matches!(style, ScalarStyle::Plain { .. }) && is_in_curly_quotes(&value) {
                    let hint =
                        "use straight quotes, in place of these or around them: \"like this\"";
                    return problems.fail(span, "YAML does not read curly quotes as quotes", hint);
                }
                (scalar(&value, style, span), anchor_id)
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() == MAX_DEPTH => {
                return problems.fail(
                    span,
                    "this is nested too deeply",
                    "a scene needs only a few levels",
                );
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let is_map = matches!(event, Event::MappingStart { .. });
                open.push(OpenCollection { is_map, anchor: anchor_id, span, items: Vec::new() });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let OpenCollection { is_map, anchor, span: start, items } = open.pop()?;
                let shape = if is_map {
                    Shape::Map(pairs(items, problems))
                } else {
                    Shape::List(rejoin(items))
                };
                (Node { shape, span: start.to(span) }, anchor)
            }
            Event::Alias { anchor_id, .. } => {
                let node = anchors.get(&anchor_id);
                aliased += node.map_or(MAX_ALIASED, Node::size);
                let fits =
                    |node: &&Node| aliased < MAX_ALIASED && node.depth() + open.len() <= MAX_DEPTH;
                (node.filter(fits).or_else(|| too_much(span, problems))?.clone(), 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            // Anchors inside anchors are copies too.
            aliased += node.size();
            if aliased >= MAX_ALIASED {
                return too_much(node.span, problems);
            }
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(node),
            None if root.is_none() => root = Some(node),
            None if matches!(node.shape, Shape::Empty) => {}
            None => {
                problems.error(node.span, "a scene is one YAML document", "remove the `---` above")
            }
        }
    }
    root.or(Some(Node { shape: Shape::Empty, span: Span::new(file, 0, 0) }))
}

/// Where each comment is.
pub fn comments(text: &str) -> Vec<std::ops::Range<usize>> {
    let plain = PlainText::new(text);
    let events = Parser::new_from_str(&plain.text).map_while(Result::ok);
    let comments = events.filter(|(event, _)| matches!(event, Event::Comment { .. }));
    let ranges = comments.filter_map(|(_, place)| place.byte_range());
    let mut ranges: Vec<_> =
        ranges.map(|bytes| plain.original(bytes.start)..plain.original(bytes.end)).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup();
    ranges
}

fn too_much<T>(span: Span, problems: &mut Problems) -> Option<T> {
    let hint =
        format!("they may stand for {MAX_ALIASED} values in all; use `count` to repeat things");
    problems.fail(span, "anchors and aliases stand for too much here", hint)
}

/// Whether the whole text is in curly quotes. A sentence that only begins with a quotation is not.
fn is_in_curly_quotes(text: &str) -> bool {
    const CURLY: [char; 5] = ['“', '”', '„', '‘', '’'];
    text.strip_prefix(['“', '„', '‘']).is_some_and(|rest| {
        !rest.trim_end_matches(CURLY).contains(['“', '”'])
            && (rest.ends_with(CURLY) || !rest.contains(CURLY))
    })
}

fn scalar(text: &str, style: ScalarStyle, mut span: Span) -> Node {
    if matches!(style, ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. })
        && span.end >= span.start + 2
    {
        (span.start, span.end) = (span.start + 1, span.end - 1);
    }
    let is_empty = matches!(style, ScalarStyle::Plain { .. }) && matches!(text, "" | "~" | "null");
    Node { shape: if is_empty { Shape::Empty } else { Shape::Text(composed(text.trim())) }, span }
}

/// Whether two items of a list stand as in `1,500`, with a digit on each side of their comma.
pub fn may_be_one_number(first: &Node, next: &Node) -> bool {
    let (Shape::Text(before), Shape::Text(after)) = (&first.shape, &next.shape) else {
        return false;
    };
    let is_digit = |letter: char| letter.is_ascii_digit();
    first.span.end + 1 == next.span.start
        && before.trim_start_matches('-').chars().all(|letter| is_digit(letter) || letter == ',')
        && before.ends_with(is_digit)
        && after.starts_with(is_digit)
        && !after.contains(':')
}

/// In `[a(x, y), b]` and `[1,000]`, YAML cuts one value at its comma. The open bracket shows what
/// was meant, and so does a leading zero.
fn rejoin(items: Vec<Node>) -> Vec<Node> {
    let (mut joined, mut depth): (Vec<Node>, _) = (Vec::new(), 0);
    for item in items {
        let opened = match &item.shape {
            Shape::Text(text) => {
                text.matches('(').count() as isize - text.matches(')').count() as isize
            }
            Shape::Empty | Shape::List(_) | Shape::Map(_) => 0,
        };
        let is_in_a_number = joined.last().is_some_and(|last| may_be_one_number(last, &item));
        match (joined.last_mut(), &item.shape) {
            (Some(Node { shape: Shape::Text(first), span }), Shape::Text(rest))
                if is_in_a_number
                    && rest.starts_with('0')
                    && rest.bytes().take_while(u8::is_ascii_digit).count() == 3 =>
            {
                first.extend([",", rest]);
                *span = span.to(item.span);
            }
            (Some(Node { shape: Shape::Text(open), span }), Shape::Text(rest))
                if depth > 0 && span.end < item.span.start && item.span.start - span.end <= 2 =>
            {
                open.extend([", ", rest]);
                (*span, depth) = (span.to(item.span), depth + opened);
            }
            _ => {
                joined.push(item);
                depth = opened;
            }
        }
    }
    joined
}

/// A map's keys and values. What `<<` merges in gives way to the map's own keys.
fn pairs(items: Vec<Node>, problems: &mut Problems) -> Vec<(Name, Node)> {
    let (mut pairs, mut merged, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    let mut items = items.into_iter();
    while let (Some(key), Some(mut value)) = (items.next(), items.next()) {
        let Shape::Text(text) = key.shape else {
            problems.error(key.span, "a key must be plain text", "write `key: value`");
            continue;
        };
        if matches!(value.shape, Shape::Empty) {
            value.span = key.span;
        }
        if text == "<<" {
            let sources = value.items().iter();
            let added: Vec<_> = sources
                .flat_map(|source| source.entries("what is merged", problems))
                .cloned()
                .collect();
            if !seen.insert(text) {
                problems.push(merged_twice(key.span, &merged, &added));
            }
            merged.extend(added);
        } else if seen.insert(text.clone()) {
            pairs.push((Name { text, span: key.span }, value));
        } else {
            problems.error(
                key.span,
                format!("`{text}` is given twice"),
                "remove one, or put both values in one list",
            );
        }
    }
    pairs
        .extend(merged.into_iter().filter(|(key, _): &(Name, Node)| seen.insert(key.text.clone())));
    pairs
}

/// Readers of YAML disagree on which `<<` wins, so it is an error if that makes a difference.
fn merged_twice(span: Span, earlier: &[(Name, Node)], later: &[(Name, Node)]) -> Problem {
    let hint = "write one, with a list in which the first wins: `<<: [*a, *b]`";
    let problem = Problem::new(span, "`<<` is given twice", hint);
    let keys: FxHashSet<&str> = earlier.iter().map(|(key, _)| &*key.text).collect();
    if later.iter().any(|(key, _)| keys.contains(&*key.text)) {
        problem
    } else {
        problem.into_warning()
    }
}

fn syntax_error(file: FileId, plain: &PlainText, error: &granit_parser::ScanError) -> Problem {
    let text = &plain.text;
    let at = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(0));
    let line =
        text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let hint = if line.trim_start_matches(' ').starts_with('\t') {
        "other lines are indented with spaces; use them here too, in place of tabs"
    } else if line.starts_with("```") {
        "remove the lines of backticks, which only mark code in a document"
    } else if error.info().contains("anchor") {
        "text that starts with `*` or `&` needs quotes; an alias needs its anchor above it"
    } else if line.contains(['“', '”']) {
        "use straight quotes: \"like this\""
    } else {
        "check the indentation and brackets here and on the line above; text with `: ` needs quotes"
    };
    Problem::new(
        Span::new(file, plain.original(at), plain.original(at) + 1),
        format!("this is not valid YAML: {}", error.info()),
        hint,
    )
}

impl Node {
    fn children(&self) -> impl Iterator<Item = &Node> {
        let (items, pairs) = match &self.shape {
            Shape::List(items) => (&items[..], &[][..]),
            Shape::Map(pairs) => (&[][..], &pairs[..]),
            Shape::Empty | Shape::Text(_) => (&[][..], &[][..]),
        };
        items.iter().chain(pairs.iter().map(|(_, value)| value))
    }

    fn size(&self) -> usize {
        let bytes = match &self.shape {
            Shape::Text(text) => text.len(),
            Shape::Map(pairs) => pairs.iter().map(|(key, _)| key.text.len()).sum(),
            Shape::Empty | Shape::List(_) => 0,
        };
        1 + bytes / BYTES_OF_A_VALUE + self.children().map(Node::size).sum::<usize>()
    }

    fn depth(&self) -> usize {
        1 + self.children().map(Node::depth).max().unwrap_or(0)
    }

    /// A list's items. One value on its own counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.shape {
            Shape::Empty => &[],
            Shape::List(items) => items,
            Shape::Text(_) | Shape::Map(_) => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self, what: &str, problems: &mut Problems) -> &[(Name, Node)] {
        match &self.shape {
            Shape::Map(pairs) => return pairs,
            Shape::Empty => {}
            Shape::List(_) => problems.error(
                self.span,
                format!("{what} cannot be a list"),
                "write `key: value` lines, with no `-`",
            ),
            Shape::Text(_) => problems.error(
                self.span,
                format!("{what} must have keys and values"),
                "write `key: value`, with a space after the colon",
            ),
        }
        &[]
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Shape::Map(pairs) = &self.shape else { return None };
        pairs.iter().find(|(name, _)| name.text == key).map(|(_, value)| value)
    }

    pub fn text(&self, problems: &mut Problems) -> Option<Name> {
        match &self.shape {
            Shape::Text(text) => Some(Name { text: text.clone(), span: self.span }),
            Shape::Empty => {
                problems.fail(self.span, "this has no value", "give one, or remove the key; text that starts with `#`, or is `null`, needs quotes")
            }
            Shape::List(_) => problems.fail(
                self.span,
                "this must be one value, not a list",
                "remove the brackets",
            ),
            Shape::Map(_) => problems.fail(
                self.span,
                "this must be one value",
                "if it is text with `: ` in it, put it in quotes",
            ),
        }
    }

    pub fn texts(&self, problems: &mut Problems) -> Vec<Name> {
        self.items().iter().filter_map(|item| item.text(problems)).collect()
    }
}

pub fn unknown_key<'k>(
    key: &Name,
    owner: &str,
    known: impl IntoIterator<Item = &'k str>,
    advice: &str,
) -> Problem {
    let message = format!("{owner} has no `{}`", key.text);
    if key.text.starts_with(|c: char| c.is_ascii_digit()) {
        return Problem::new(
            key.span,
            message,
            "a comma ends a value: write decimals with a point, as in `2.5`",
        );
    }
    if key.text.contains(':') {
        return Problem::new(key.span, message, "put a space after the colon");
    }
    Problem::unknown(key.span, message, &key.text, known, advice)
}
