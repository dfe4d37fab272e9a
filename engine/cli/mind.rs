//! `folkways plan --queue` and `--beliefs`

use std::fmt::Write;

use crate::api::{Ascription, Belief, Entry};

fn call(name: &str, args: &[String]) -> String {
    format!("{name}({})", args.join(", "))
}

pub fn queue_as_text(queue: &[Entry]) -> String {
    let mut text = String::from(if queue.is_empty() { "The queue is empty.\n" } else { "" });
    for entry in queue {
        let priority = entry
            .priority
            .filter(|_| !entry.is_reflex)
            .map(|priority| format!("{priority:.0}"))
            .unwrap_or_default();
        let origin = match &entry.asker {
            Some(asker) => format!(", asked by {asker}"),
            None if entry.is_reflex => ", by reflex".to_owned(),
            None => entry.retry_at.map(|time| format!(", until {time}")).unwrap_or_default(),
        };
        let _ = writeln!(
            text,
            "{:<9} {priority:>3}  {}{origin}",
            entry.state.as_str(),
            call(&entry.name, &entry.args)
        );
        let actions: Vec<String> =
            entry.actions.iter().map(|step| call(&step.name, &step.args)).collect();
        let motions: Vec<String> = entry
            .motions
            .iter()
            .map(|motion| format!("{}: {}", motion.name, motion.parts.join(" ")))
            .collect();
        for (layer, items) in
            [("events", &entry.events), ("actions", &actions), ("motions", &motions)]
        {
            if !items.is_empty() {
                let _ = writeln!(text, "{:15}{layer:<8} {}", "", items.join(", "));
            }
        }
    }
    text
}

pub fn beliefs_as_text(beliefs: &[Belief]) -> String {
    let line = |belief: &Belief| {
        format!(
            "{}  {}, {}{}\n",
            belief.observed,
            belief.fact,
            belief.source,
            if belief.is_true { "" } else { " (not so)" }
        )
    };
    if beliefs.is_empty() {
        "Nothing is remembered.\n".to_owned()
    } else {
        beliefs.iter().map(line).collect()
    }
}

pub fn ascriptions_as_text(agent: &str, ascriptions: &[Ascription]) -> String {
    let mut text = String::from(if ascriptions.is_empty() { "" } else { "\nThinks that:\n" });
    for ascription in ascriptions {
        let differs = if ascription.differs { format!(", unlike {agent}") } else { String::new() };
        let mistake = if ascription.is_right { "" } else { " (not so)" };
        let _ = writeln!(text, "  {ascription}{differs}{mistake}");
    }
    text
}
