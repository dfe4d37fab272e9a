//! What compiling a script reports, and how a hook's answer is read.

mod answers;
mod compiling;
mod lint;

use std::sync::Arc;

use super::Script;
use crate::base::{Diagnostic, Problems, Sources};
use crate::model::testing::model;

const RULES: &str = "
kind Guest is Agent {
  mood: one of { calm, merry } = calm
  is_tired: yes or no = no
}
relation likes(a: Guest, b: Guest)
action sing(me: Guest) { takes 1 minute }
mishap slip(me: Guest) { says en \"\" }
goal rest(me: Guest) { wants yes }
goal visit(me: Guest, host: Guest) { wants me at host }
";

/// What is wrong with the last script. Any before it are the scene's, and the last is a group's.
fn diagnostics_of_last(scripts: &[&str]) -> Vec<Diagnostic> {
    let (model, mut sources) = (Arc::new(model(RULES)), Sources::default());
    let (mut compiled, mut problems) = (Vec::new(), Problems::default());
    for &text in scripts {
        problems = Problems::default();
        let file = sources.add("test.rhai".to_owned(), text.to_owned());
        compiled.push(Script::compile(
            file,
            false,
            Some(&model),
            &compiled,
            &[],
            &sources,
            &mut problems,
        ));
    }
    problems.resolve(&sources)
}

fn diagnostics(script: &str) -> Vec<Diagnostic> {
    diagnostics_of_last(&[script])
}

#[track_caller]
fn only_diagnostic(script: &str) -> Diagnostic {
    let mut found = diagnostics(script);
    assert_eq!(found.len(), 1, "{script}: {found:#?}");
    found.remove(0)
}

/// A script with one line of a hook's body, which is its second line.
fn in_hook(line: &str) -> String {
    format!("fn decide(me, goal, venue) {{\n{line}\n}}")
}
