//! Keeps the layers' arrows one-way. docs/architecture.md has the same table.

use std::path::PathBuf;

use crate::support::{files_in, repository};

/// Each layer, and those that it may use. It may also use whatever they may.
const ARROWS: &[(&str, &[&str])] = &[
    ("base", &[]),
    ("save", &[]),
    ("sheets", &[]),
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
    ("figures", &["model"]),
    ("project", &["review", "script", "import", "figures"]),
    ("story", &["narrate"]),
    ("play", &["story"]),
    ("marking", &["play"]),
    ("run", &["marking", "project"]),
    ("replay", &["run"]),
    ("explore", &["run"]),
    ("inspect", &["run", "stage"]),
    ("lines", &["run", "sheets"]),
    ("grading", &["replay", "sheets"]),
    ("testing", &["replay"]),
    ("api", &["replay", "explore", "inspect"]),
    ("show", &["api"]),
    ("view", &["show"]),
    ("plugin", &["api"]),
    ("report", &["api", "grading"]),
    ("assist", &["project"]),
    ("lsp", &["api", "assist"]),
    ("publish", &["report"]),
    ("protocol", &["api"]),
    ("serve", &["protocol"]),
    ("page", &["protocol", "show", "assist", "publish", "testing"]),
    ("cli", &["view", "publish", "lsp", "serve", "testing", "lines"]),
];

/// What only some layers or files may name.
const CONFINED: [(&str, &[&str]); 19] = [
    ("calamine", &["sheets"]),
    ("rust_xlsxwriter", &["sheets"]),
    ("gltf::", &["figures"]),
    ("eprintln!(", &[]),
    ("pest", &["syntax"]),
    ("rhai::", &["script"]),
    ("granit_parser", &["scene"]),
    ("quick_xml", &["import"]),
    ("walkdir", &["project"]),
    ("encoding_rs", &["project"]),
    ("bevy::", &["view", "plugin"]),
    ("bevy_egui", &["view"]),
    ("rayon", &["base"]),
    ("osmpbf", &["import"]),
    ("std::fs", &["project"]),
    ("thread_local!", &["script"]),
    ("HashMap<", &["view"]),
    ("Instant::", &["project/watching.rs", "cli/test.rs"]),
    ("SystemTime", &["project/watching.rs"]),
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
    // A town can only be built from a scene's files, so `sim`'s unit tests reach up for one.
    let is_exempt =
        |path: &PathBuf| path.parent() == Some(&engine) || path.ends_with("sim/tests.rs");
    for path in files_in(&engine).into_iter().filter(|path| !is_exempt(path)) {
        let layer = path.strip_prefix(&engine).unwrap().iter().next().unwrap().to_str().unwrap();
        assert!(ARROWS.iter().any(|arrow| arrow.0 == layer), "`{layer}` is not in the table");
        let text = std::fs::read_to_string(&path).unwrap();
        let sees_only_the_api = ["show", "view", "plugin"].contains(&layer);
        for rest in text.split("crate::").skip(1) {
            let used: String = rest.chars().take_while(char::is_ascii_lowercase).collect();
            assert!(
                may_use(layer, &used)
                    && (!sees_only_the_api || ["api", "show", layer].contains(&&*used)),
                "{} uses `{used}`",
                path.display()
            );
        }
        for (name, layers) in CONFINED {
            let is_named =
                text.match_indices(name).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic));
            let may_name = layers.iter().any(|allowed| path.starts_with(engine.join(allowed)));
            assert!(!is_named || may_name, "{} names `{name}`", path.display());
        }
    }
}

/// The modules of `sim`. Each may use only those before it.
const SIM: [&str; 23] = [
    "per_thing",
    "space",
    "saving",
    "roster",
    "world",
    "scenario",
    "mind",
    "present",
    "parts",
    "policy",
    "sensing",
    "deliberation",
    "tracing",
    "town",
    "outcomes",
    "acting",
    "turn",
    "sifting",
    "playing",
    "hosting",
    "running",
    "inspecting",
    "snapshots",
];

struct SimFile {
    /// From `sim` down, such as `["acting", "steps"]`.
    module: Vec<String>,
    /// With no comments and no tests.
    code: String,
}

impl SimFile {
    fn level(&self) -> usize {
        level_of(&self.module[0]).unwrap_or_else(|| panic!("{:?} is not in the list", self.module))
    }

    /// Each path from `sim` down that it names, up to the first name that is no module's.
    fn paths(&self) -> Vec<Vec<String>> {
        let mut paths = Vec::new();
        for (start, base) in [("crate::sim::", &[][..]), ("super::", &self.module[..])] {
            for (at, _) in self.code.match_indices(start) {
                let (mut base, mut rest) = (base, &self.code[at..]);
                if self.code[..at].ends_with("::") {
                    continue;
                }
                while let Some(after) = rest.strip_prefix("super::") {
                    (base, rest) = (&base[..base.len() - 1], after);
                }
                let rest = rest.strip_prefix("crate::sim::").unwrap_or(rest);
                let names = match rest.strip_prefix('{') {
                    Some(list) => {
                        list[..list.find('}').unwrap()].split(',').map(first_name).collect()
                    }
                    None => vec![first_name(rest)],
                };
                let named = names.into_iter().filter(|name| !name.is_empty());
                paths.extend(named.map(|name| [base, &[name.to_owned()]].concat()));
            }
        }
        paths
    }
}

fn level_of(module: &str) -> Option<usize> {
    SIM.iter().position(|&listed| listed == module)
}

fn first_name(text: &str) -> &str {
    let is_separator = |letter: char| !letter.is_alphanumeric() && !"_*".contains(letter);
    text.trim_start().split(is_separator).next().unwrap()
}

fn sim_files() -> Vec<SimFile> {
    let sim = repository("engine/sim");
    let read = |path: PathBuf| {
        let names = path.strip_prefix(&sim).unwrap().with_extension("");
        let names = names.iter().map(|name| name.to_str().unwrap().to_owned());
        let text = std::fs::read_to_string(&path).unwrap();
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        SimFile {
            module: names.filter(|name| name != "mod").collect(),
            code: lines.collect::<Vec<_>>().join("\n"),
        }
    };
    let is_source = |file: &SimFile| file.module.last().is_some_and(|name| name != "tests");
    files_in(&sim).into_iter().map(read).filter(is_source).collect()
}

#[test]
fn each_module_of_sim_uses_only_those_before_it() {
    for file in sim_files() {
        for path in file.paths() {
            // What `sim` re-exports is in no module of the list, so it cannot hide an arrow.
            let is_allowed = level_of(&path[0]).is_some_and(|used| used <= file.level());
            assert!(is_allowed, "{:?} uses `{}`", file.module, path.join("::"));
        }
    }
}

/// A method needs no import, so the test above would not see it being called.
#[test]
fn the_towns_methods_are_in_few_files_and_are_not_called_from_below() {
    let files = sim_files();
    let homes: Vec<_> = files.iter().filter(|file| file.code.contains("impl Town {")).collect();
    assert!(homes.len() <= 12, "`impl Town` is in {} files", homes.len());
    for home in homes {
        let blocks = home.code.split("impl Town {").skip(1);
        let blocks = blocks.map(|block| block.split("\n}").next().unwrap());
        for method in blocks.flat_map(|block| block.split("fn ").skip(1).map(first_name)) {
            let calls = [format!("town.{method}("), format!("Town::{method}(")];
            for file in files.iter().filter(|file| file.level() < home.level()) {
                let is_called = calls.iter().any(|call| file.code.contains(call));
                assert!(!is_called, "{:?} calls `{method}` of {:?}", file.module, home.module);
            }
        }
    }
}

#[test]
fn the_files_of_a_turn_call_each_other_in_no_circle() {
    let files = sim_files();
    for folder in ["outcomes", "acting", "turn"] {
        let mut left: Vec<&SimFile> = files
            .iter()
            .filter(|file| file.module[0] == folder && file.module.len() == 2)
            .collect();
        let siblings = |file: &SimFile| -> Vec<Vec<String>> {
            let paths = file.paths().into_iter();
            paths.filter(|path| path[0] == folder).collect()
        };
        for file in &left {
            for path in siblings(file) {
                let is_a_file = left.iter().any(|other| other.module == path);
                assert!(
                    is_a_file,
                    "{:?} uses `{}`, which is no file",
                    file.module,
                    path.join("::")
                );
            }
        }
        while !left.is_empty() {
            let is_left = |path: &Vec<String>| left.iter().any(|file| file.module == *path);
            let leaf = left.iter().position(|file| !siblings(file).iter().any(is_left));
            let names: Vec<_> = left.iter().map(|file| &file.module[1]).collect();
            let leaf =
                leaf.unwrap_or_else(|| panic!("there is a circle in {folder}, among {names:?}"));
            left.remove(leaf);
        }
    }
}
