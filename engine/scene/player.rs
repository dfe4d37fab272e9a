//! Reads a scene's `player`: who is played, what for, until when, and some ways of playing.

use super::patterns::Patterns;
use super::words;
use super::yaml::{Node, unknown_key};
use crate::base::{Reported, Translated};
use crate::model::{Expr, compile_question};
use crate::sim::Part;
use crate::syntax::tree::Name;

const KEYS: [&str; 6] = ["is", "briefing", "objectives", "status", "ends", "styles"];

fn check_keys(
    node: &Node,
    what: &str,
    keys: &[&str],
    patterns: &mut Patterns,
) -> Result<(), Reported> {
    let entries = node.entries(what, patterns.problems);
    let Some((key, _)) = entries.iter().find(|(key, _)| !keys.contains(&&*key.text)) else {
        return Ok(());
    };
    patterns.problems.push(unknown_key(key, what, keys.iter().copied(), ""));
    Err(Reported)
}

/// A list of expressions, each under `key` and with its words under `says`.
fn labelled(
    list: Option<&Node>,
    key: &str,
    read: impl Fn(&Node, &mut Patterns) -> Option<Expr>,
    patterns: &mut Patterns,
) -> Vec<(Expr, Translated)> {
    let item = |node: &Node| {
        check_keys(node, "this item", &[key, "says"], patterns).ok()?;
        let Some((expression, says)) = node.get(key).zip(node.get("says")) else {
            return patterns.problems.fail(
                node.span,
                "this item is incomplete",
                format!("give it `{key}`, and its words under `says`"),
            );
        };
        read(expression, patterns).zip(words::text(says, patterns.problems))
    };
    list.map_or(&[][..], Node::items).iter().filter_map(item).collect()
}

pub fn read(node: &Node, patterns: &mut Patterns) -> Option<Part> {
    let is_short = matches!(node.shape, super::yaml::Shape::Text(_));
    if !is_short {
        check_keys(node, "the player", &KEYS, patterns).ok()?;
    }
    let Some(agent) = node.get("is").or(is_short.then_some(node)) else {
        return patterns.problems.fail(
            node.span,
            "this does not say who is played",
            "add `is: ...`",
        );
    };
    let agent = agent.text(patterns.problems).and_then(|name| patterns.agent(&name));
    let condition = |node: &Node, patterns: &mut Patterns| {
        node.text(patterns.problems).and_then(|text| patterns.condition(&text))
    };
    let value = |node: &Node, patterns: &mut Patterns| {
        let Name { text, span } = node.text(patterns.problems)?;
        compile_question(patterns.model, patterns.names, &text, span, patterns.problems)
    };
    let objectives = labelled(node.get("objectives"), "wants", condition, patterns);
    let status = labelled(node.get("status"), "shows", value, patterns);
    let mut styles = Vec::new();
    for (name, lines) in
        node.get("styles").map_or(&[][..], |styles| styles.entries("`styles`", patterns.problems))
    {
        let lines = lines.texts(patterns.problems);
        styles.push((
            name.text.clone(),
            lines.iter().filter_map(|line| patterns.habit_line(line)).collect(),
        ));
    }
    Some(Part {
        briefing: node
            .get("briefing")
            .and_then(|briefing| words::text(briefing, patterns.problems))
            .unwrap_or_default(),
        ends: node.get("ends").and_then(|ends| condition(ends, patterns)),
        agent: agent?,
        objectives,
        status,
        styles,
    })
}
