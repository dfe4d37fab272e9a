//! `folkways plan --queue` and `--beliefs`

use std::fmt::Write;

use serde_json::{Value, json};

use crate::api::{Belief, Entry, PlannedStep};

fn call(name: &str, args: &[String]) -> String {
    format!("{name}({})", args.join(", "))
}

pub fn queue_as_text(queue: &[Entry]) -> String {
    let mut text = String::from(if queue.is_empty() { "The queue is empty.\n" } else { "" });
    for entry in queue {
        let priority = entry
            .priority
            .filter(|_| !entry.is_reflex)
            .map(|own| format!("{own:.0}"))
            .unwrap_or_default();
        let origin = match &entry.asker {
            Some(asker) => format!(", asked by {asker}"),
            None if entry.is_reflex => ", by reflex".to_owned(),
            None => entry.retries.map(|time| format!(", until {time}")).unwrap_or_default(),
        };
        let _ = writeln!(
            text,
            "{:<9} {priority:>3}  {}{origin}",
            entry.state.as_str(),
            call(&entry.name, &entry.args)
        );
        let actions: Vec<String> =
            entry.actions.iter().map(|own| call(&own.name, &own.args)).collect();
        let motions: Vec<String> = entry
            .motions
            .iter()
            .map(|own| format!("{}: {}", own.name, own.parts.join(" ")))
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

pub fn queue_as_json(queue: &[Entry]) -> Value {
    let step = |own: &PlannedStep| json!({ "name": own.name, "args": own.args });
    let entry = |own: &Entry| {
        json!({
            "name": own.name,
            "args": own.args,
            "asker": own.asker,
            "reflex": own.is_reflex,
            "state": own.state.as_str(),
            "retries": own.retries.map(|time| time.millis()),
            "priority": own.priority,
            "events": own.events,
            "actions": own.actions.iter().map(step).collect::<Value>(),
            "motions": own.motions.iter().map(|own| json!({ "name": own.name, "parts": own.parts })).collect::<Value>(),
        })
    };
    queue.iter().map(entry).collect()
}

pub fn beliefs_as_text(beliefs: &[Belief]) -> String {
    let line = |own: &Belief| {
        format!(
            "{}  {}, {}{}\n",
            own.observed,
            own.fact,
            own.source,
            if own.is_true { "" } else { " (not so)" }
        )
    };
    if beliefs.is_empty() {
        "Nothing is remembered.\n".to_owned()
    } else {
        beliefs.iter().map(line).collect()
    }
}

pub fn beliefs_as_json(beliefs: &[Belief]) -> Value {
    let belief = |own: &Belief| {
        let (source, teller) = match &own.source {
            crate::api::Source::Told(teller) => ("told".to_owned(), Some(teller)),
            other => (other.to_string(), None),
        };
        json!({ "fact": own.fact, "observed": own.observed.millis(), "source": source, "teller": teller, "true": own.is_true })
    };
    beliefs.iter().map(belief).collect()
}
