//! Reads a scene's `player`: who is played, what for, until when, and some ways of playing.

use super::Blueprint;
use super::patterns::Patterns;
use super::words;
use super::yaml::{Node, unknown_key};
use crate::base::{Reported, Translated};
use crate::model::{Expr, Noun, Op, Parameter, compile_question};
use crate::sim::{ByAgent, Part};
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

/// A list of expressions, each under the first of `keys` and with its words under `says`.
fn labelled(
    list: Option<&Node>,
    keys: &[&str],
    read: impl Fn(&Node, &mut Patterns) -> Option<Expr>,
    patterns: &mut Patterns,
) -> Vec<(Expr, Translated, u32)> {
    let key = keys[0];
    let item = |node: &Node| {
        check_keys(node, "this item", keys, patterns).ok()?;
        let Some((expression, says)) = node.get(key).zip(node.get("says")) else {
            return patterns.problems.fail(
                node.span,
                "this item is incomplete",
                format!("give it `{key}`, and its words under `says`"),
            );
        };
        let worth = node.get("worth").map_or(Some(1), |worth| {
            let hint = "give a whole number from 0 to 1000";
            let parse = |text: &str| text.parse().ok().filter(|&worth: &u32| worth <= 1000);
            let text = worth.text(patterns.problems)?;
            parse(&text.text)
                .or_else(|| patterns.problems.fail(text.span, "this is no share of a score", hint))
        });
        let (expression, says) = (read(expression, patterns), words::text(says, patterns.problems));
        Some((expression?, says?, worth?))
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
    let objectives =
        labelled(node.get("objectives"), &["wants", "says", "worth"], condition, patterns);
    let status = labelled(node.get("status"), &["shows", "says"], value, patterns);
    let status = status.into_iter().map(|(shown, label, _)| (shown, label)).collect();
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

/// A map from agents and kinds.
fn by_agent<T: Default>(
    (node, key): (&Option<Node>, &str),
    patterns: &mut Patterns,
    read: impl Fn(&Node, &mut Patterns) -> Option<T>,
) -> ByAgent<T> {
    let wanted = Parameter { name: key.to_owned(), kind: patterns.model.core.agent };
    let mut all = ByAgent::default();
    let Some(node) = node else { return all };
    for (name, value) in node.entries(&format!("`{key}`"), patterns.problems) {
        match (patterns.argument(name, &wanted), read(value, patterns)) {
            (Some((_, Some(agent))), Some(value)) => all.agents.push((agent, value)),
            (Some((Expr { op: Op::IsKind(kind), .. }, _)), Some(value)) => {
                all.kinds.push((kind, value))
            }
            (Some(_), Some(_)) => {
                patterns.problems.error(name.span, "this is no agent or kind", "name one of those")
            }
            _ => {}
        }
    }
    all
}

pub fn speakers(blueprint: &Blueprint, patterns: &mut Patterns) -> ByAgent<String> {
    by_agent((&blueprint.speakers, "speakers"), patterns, |node, patterns| {
        let tag = words::language(&node.text(patterns.problems)?, patterns.problems)?;
        if blueprint.languages.iter().all(|listed| listed.text != tag) {
            let message = format!("`{tag}` is not one of the scene's `languages`");
            return patterns.problems.fail(node.span, message, "add it there");
        }
        Some(tag)
    })
}

pub fn strangers(blueprint: &Blueprint, patterns: &mut Patterns) -> ByAgent<Translated<Noun>> {
    by_agent((&blueprint.strangers, "strangers"), patterns, |node, patterns| {
        words::name(patterns.model, node, patterns.problems)
    })
}
