//! The compiler's tests, and those of what it builds.

mod expressions;
mod fingerprints;
mod kinds;
mod rules;

use std::collections::BTreeMap;

use super::testing::model_and_diagnostics;
use super::{Action, Model, Task};
use crate::syntax::keywords::Place;
use crate::syntax::keywords::testing::{Example, examples};

fn messages(source: &str) -> Vec<String> {
    model_and_diagnostics(source).1.iter().map(|found| found.message().to_owned()).collect()
}

fn action<'m>(model: &'m Model, name: &str) -> &'m Action {
    let Some(Task::Action(id)) = model.names.tasks.get(name) else { panic!("no action {name}") };
    &model[id]
}

/// A line that parses and is then passed over would mislead its author.
#[test]
fn every_line_of_the_language_changes_the_model_or_gets_an_error() {
    // A fingerprint changes with the text, whether or not any pass has read it.
    let outcome = |source: &str| {
        let (model, diagnostics) = model_and_diagnostics(source);
        let model = model.map(|model| Model { fingerprints: BTreeMap::new(), ..model });
        format!("{model:?}{diagnostics:?}")
    };
    let mut without_it = BTreeMap::new();
    for Example { place, with_line, without_line, .. } in examples() {
        // `project` follows imports and runs tests.
        if place == Place::Test || with_line.starts_with("use ") || with_line.starts_with("test ") {
            continue;
        }
        let before = without_it.entry(without_line).or_insert_with_key(|text| outcome(text));
        assert!(*before != outcome(&with_line), "no pass reads the last line of\n{with_line}");
    }
}
