//! Keeps the layers' arrows one-way. docs/architecture.md has the same table.

use crate::support::{files_in, repository};

/// Each layer, and those that it may use. It may also use whatever they may.
const ARROWS: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("save", &[]),
    ("syntax", &["base"]),
    ("model", &["syntax"]),
    ("logic", &["model"]),
    ("planner", &["logic"]),
    ("motion", &["model"]),
    ("sim", &["planner", "save"]),
    ("stage", &["sim", "motion"]),
    ("script", &["sim"]),
    ("scene", &["sim"]),
    ("narrate", &["sim"]),
    ("review", &["scene"]),
    ("import", &["syntax"]),
    ("project", &["review", "script", "import"]),
    ("story", &["narrate"]),
    ("play", &["story"]),
    ("marking", &["play"]),
    ("run", &["marking", "project"]),
    ("replay", &["run"]),
    ("explore", &["run"]),
    ("inspect", &["run", "stage"]),
    ("testing", &["replay"]),
    ("api", &["replay", "explore", "inspect"]),
    ("view", &["api"]),
    ("report", &["api"]),
    ("lsp", &["api"]),
    ("protocol", &["api"]),
    ("serve", &["protocol"]),
    ("cli", &["view", "report", "lsp", "serve", "testing"]),
];

/// What only some layers may name.
const CONFINED: [(&str, &[&str]); 14] = [
    ("eprintln!(", &[]),
    ("pest", &["syntax"]),
    ("rhai::", &["script"]),
    ("granit_parser", &["scene"]),
    ("quick_xml", &["import"]),
    ("walkdir", &["project"]),
    ("encoding_rs", &["project"]),
    ("bevy", &["view"]),
    ("rayon", &["base"]),
    ("notify::", &["project"]),
    ("std::fs", &["project"]),
    ("HashMap<", &["view"]),
    ("Instant::", &[]),
    ("SystemTime", &[]),
];

fn may_use(layer: &str, other: &str) -> bool {
    layer == other
        || ARROWS
            .iter()
            .any(|(user, below)| *user == layer && below.iter().any(|next| may_use(next, other)))
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let engine = repository("engine");
    for path in files_in(&engine).into_iter().filter(|path| path.parent() != Some(&engine)) {
        let layer = path.strip_prefix(&engine).unwrap().iter().next().unwrap().to_str().unwrap();
        assert!(ARROWS.iter().any(|arrow| arrow.0 == layer), "`{layer}` is not in the table");
        let text = std::fs::read_to_string(&path).unwrap();
        for rest in text.split("crate::").skip(1) {
            let used: String = rest.chars().take_while(char::is_ascii_lowercase).collect();
            assert!(
                may_use(layer, &used) && (layer != "view" || used == "api" || used == layer),
                "{} uses `{used}`",
                path.display()
            );
        }
        for (name, layers) in CONFINED {
            let is_named =
                text.match_indices(name).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic));
            assert!(!is_named || layers.contains(&layer), "{} names `{name}`", path.display());
        }
    }
}
