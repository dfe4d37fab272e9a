//! Changes YAML where it stands, so that its comments, order and layout stay. Each function gives
//! the new text, or `None` where the YAML is not of a form that it knows. An anchor or an alias can
//! make a splice mean something else, so its caller must read the result again.

use super::yaml::{Node, Shape};
use crate::syntax::tree::Name;

fn spliced(text: &str, from: usize, to: usize, new: &str) -> Option<String> {
    if from > to {
        return None;
    }
    Some([text.get(..from)?, new, text.get(to..)?].concat())
}

fn line_start(text: &str, at: usize) -> Option<usize> {
    Some(text.get(..at)?.rfind('\n').map_or(0, |end| end + 1))
}

fn line_end(text: &str, at: usize) -> Option<usize> {
    Some(text.get(at..)?.find('\n').map_or(text.len(), |end| at + end))
}

/// A span leaves out a scalar's quotes.
fn with_quotes(text: &str, span: crate::base::Span) -> Option<(usize, usize)> {
    let (start, end) = (span.start as usize, span.end as usize);
    let is_quoted =
        text.get(..start)?.ends_with(['"', '\'']) && text.get(end..)?.starts_with(['"', '\'']);
    Some((start - usize::from(is_quoted), end + usize::from(is_quoted)))
}

fn is_flow(text: &str, node: &Node) -> bool {
    text.get(node.span.start as usize..node.span.end as usize)
        .is_some_and(|written| written.starts_with(['{', '[']))
}

fn after_colon(text: &str, key: &Name) -> Option<usize> {
    let end = with_quotes(text, key.span)?.1;
    Some(end + text.get(end..)?.find(':')? + 1)
}

/// Where each item of a list, or each pair of a map, starts and ends.
fn children(text: &str, node: &Node) -> Option<Vec<(usize, usize)>> {
    let pair = |(key, value): &(Name, Node)| {
        let end = if let Shape::Empty = value.shape {
            after_colon(text, key)?
        } else {
            extent(text, value)?.1
        };
        Some((with_quotes(text, key.span)?.0, end))
    };
    match &node.shape {
        Shape::List(items) => items.iter().map(|item| extent(text, item)).collect(),
        // What `<<` has merged in is written somewhere else.
        Shape::Map(pairs) => {
            pairs.iter().filter(|(key, _)| key.span.start >= node.span.start).map(pair).collect()
        }
        Shape::Empty | Shape::Text(_) => None,
    }
}

fn extent(text: &str, node: &Node) -> Option<(usize, usize)> {
    match node.shape {
        Shape::Text(_) | Shape::Empty => with_quotes(text, node.span),
        Shape::List(_) | Shape::Map(_) if is_flow(text, node) => {
            Some((node.span.start as usize, node.span.end as usize))
        }
        Shape::List(_) | Shape::Map(_) => {
            children(text, node).and_then(|extents| Some((extents.first()?.0, extents.last()?.1)))
        }
    }
}

/// A value that is written on one line, as it is written.
pub fn source<'t>(text: &'t str, node: &Node) -> Option<&'t str> {
    extent(text, node)
        .and_then(|(from, to)| text.get(from..to))
        .filter(|written| !written.contains('\n'))
}

/// Adds an item to a list, or a `key: value` to a map.
pub fn append(text: &str, node: &Node, new: &str) -> Option<String> {
    let all = children(text, node)?;
    if is_flow(text, node) {
        let (at, glue) =
            all.last().map_or((node.span.start as usize + 1, ""), |&(_, end)| (end, ", "));
        return spliced(text, at, at, &format!("{glue}{new}"));
    }
    let (first, at) = (all.first()?.0, line_end(text, all.last()?.1)?);
    let lead = text.get(line_start(text, first)?..first)?;
    let lead = if let Shape::List(_) = node.shape {
        lead.to_owned()
    } else {
        " ".repeat(lead.chars().count())
    };
    spliced(text, at, at, &format!("\n{lead}{new}"))
}

/// Replaces a key's value, which must be empty or on one line.
pub fn replace(text: &str, key: &Name, value: &Node, new: &str) -> Option<String> {
    if let Shape::Empty = value.shape {
        let at = after_colon(text, key)?;
        return spliced(text, at, at, &format!(" {new}"));
    }
    let (from, to) = extent(text, value).filter(|_| source(text, value).is_some())?;
    spliced(text, from, to, new)
}

/// Takes an item from a list, or a pair from a map. A comment on its line stays.
pub fn remove(text: &str, node: &Node, index: usize) -> Option<String> {
    let all = children(text, node)?;
    let (from, to) = *all.get(index)?;
    if is_flow(text, node) {
        let (before, after) =
            (text.get(..from)?.trim_end_matches(' '), text.get(to..)?.trim_start_matches(' '));
        return match (before.strip_suffix(','), after.strip_prefix(',')) {
            (Some(before), _) => spliced(text, before.len(), to, ""),
            (_, Some(after)) => {
                spliced(text, from, text.len() - after.trim_start_matches(' ').len(), "")
            }
            _ => spliced(text, from, to, ""),
        };
    }
    let (start, end) = (line_start(text, from)?, line_end(text, to)?);
    let (lead, comment) = (text.get(start..from)?, text.get(to..end)?.trim());
    match comment {
        "" => spliced(text, start, text.len().min(end + 1), ""),
        _ => spliced(text, start + lead.len() - lead.trim_start().len(), end, comment),
    }
}

/// Starts a section at the end of the file, with one line in it.
pub fn add_section(text: &str, key: &str, line: &str) -> String {
    format!("{}\n\n{key}:\n  {line}\n", text.trim_end_matches('\n'))
}

/// Adds an indented line under a key that has no value yet.
pub fn start_block(text: &str, key: &Name, line: &str) -> Option<String> {
    let at = line_end(text, key.span.end as usize)?;
    spliced(text, at, at, &format!("\n  {line}"))
}
