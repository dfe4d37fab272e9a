//! The tests of a KB file, each with the scene that it is about.

use std::sync::Arc;

use super::bounds::Bounds;
use super::files::{self, Origin, ProjectFolder, Sort};
use super::{Checker, Loaded, text};
use crate::base::{Diagnostic, Problem, Problems, Sources};
use crate::scene::test_cases::TestCase;
use crate::syntax::tree::Name;

#[derive(Default)]
pub struct Suite {
    /// Of the one file.
    pub sources: Sources,
    pub cases: Vec<(TestCase, Arc<Loaded>)>,
    /// Those of tests with errors too.
    pub scenes: Vec<Origin>,
}

/// Also gives the errors in the file and in the scenes that it names.
pub fn read(checker: &mut Checker, file: &Origin) -> (Suite, Vec<Diagnostic>) {
    let (mut suite, mut problems, mut others) = (Suite::default(), Problems::default(), Vec::new());
    let bounds = Bounds::new(ProjectFolder::of(file), &checker.named);
    let added = bounds.admit(file).and_then(|()| {
        let bytes = checker.read(file).map_err(|error| files::unreadable(file, &error))?;
        text::add(&mut suite.sources, file.label(), &bytes)
    });
    let id = match added {
        Ok(id) => id,
        Err(problem) => return (Suite::default(), vec![problem.resolve(&suite.sources)]),
    };
    let text = suite.sources.text(id);
    // Most files have none, and need not be parsed again. A slip in the keyword leaves the title.
    if !text.lines().any(|line| {
        line.trim_start().starts_with("test")
            || line.contains("\" {") && !line.starts_with([' ', '\t', '#'])
    }) {
        return (suite, others);
    }
    let parsed = checker.parsed.parse(id, &file.label(), text, &mut problems);
    let tests = &parsed.tree.tests;
    for (index, test) in tests.iter().enumerate() {
        if tests[..index].iter().any(|earlier| earlier.title.text == test.title.text) {
            problems.error(test.title.span, "two tests have this title", "give each its own");
        }
        let usual = Name { text: "scene".to_owned(), span: test.title.span };
        let wanted = test.scene.as_ref().unwrap_or(&usual);
        let (name, find) = (&wanted.text, |beside| bounds.find(Sort::Scene, wanted, beside));
        let scene = match find(Some(file)) {
            Ok(scene) => scene.or_else(|| find(None).ok()?),
            Err(problem) => {
                problems.push(problem);
                continue;
            }
        };
        suite.scenes.extend(scene.clone());
        if test.is_damaged {
            continue;
        }
        let Some(scene) = scene else {
            let known = bounds.project.names(Sort::Scene, None);
            problems.push(match &test.scene {
                Some(named) => Problem::unknown(
                    named.span,
                    format!("there is no scene called `{name}`"),
                    name,
                    known.iter().map(String::as_str),
                    "give its path from this file",
                ),
                None => Problem::new(
                    test.title.span,
                    "this test has no scene",
                    "add a line such as `scene village`, or call the project's scene `scene.yaml`",
                ),
            });
            continue;
        };
        match checker
            .scene(&scene, false)
            .map(|result| result.loaded.clone().ok_or_else(|| result.diagnostics.clone()))
        {
            Some(Ok(loaded)) => suite.cases.extend(
                TestCase::new(test, &loaded.blueprint, &loaded.scenario, &mut problems)
                    .map(|case| (case, loaded)),
            ),
            Some(Err(errors)) if !errors.iter().any(|error| others.contains(error)) => {
                others.extend(errors)
            }
            _ => {}
        }
    }
    let mut errors = problems.resolve(&suite.sources);
    others.retain(|error| !errors.contains(error));
    errors.extend(others);
    (suite, errors)
}
