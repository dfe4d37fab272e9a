//! The findings of `check`, each on the example that the manual gives for it.

use folkways::{Project, Severity};
use tempfile::TempDir;

use crate::support::*;

/// Each code, with the manual's KB, scene and script for it.
fn examples() -> Vec<(String, [String; 3])> {
    let page = read("docs/checking.md");
    let sections: Vec<&str> = page.split("\n## ").skip(1).collect();
    let example = |section: &&str| {
        let [kb, mut scene, script] = ["kb", "yaml", "rhai"]
            .map(|language| [fenced(sections[0], language), fenced(section, language)].concat());
        scene += "scripts: [rules.rhai]\n";
        (section.lines().next().unwrap().to_owned(), [kb, scene, script])
    };
    sections[1..].iter().map(example).collect()
}

fn project([kb, scene, script]: &[String; 3]) -> TempDir {
    folder(&[("rules.kb", kb), ("scene.yaml", scene), ("rules.rhai", script)])
}

#[test]
fn each_example_gets_its_finding_which_a_comment_allows() {
    let mut faults = Vec::new();
    for (code, mut files) in examples() {
        let found = Project::check(&[project(&files).path()]);
        let Some(diagnostic) = found.iter().rfind(|diagnostic| diagnostic.code() == Some(&code))
        else {
            faults.push(format!("no `{code}` in:\n{found}"));
            continue;
        };
        let (path, line, _) = diagnostic.location().unwrap();
        let index = [".kb", ".yaml", ".rhai"]
            .iter()
            .position(|extension| path.ends_with(extension))
            .unwrap();
        let (text, comment) = (
            files[index].clone(),
            format!("{} allow: {code} (on purpose)", ["#", "#", "//"][index]),
        );
        let mut lines: Vec<&str> = text.lines().collect();
        lines.insert(line - 1, &comment);
        files[index] = lines.join("\n");
        let left = Project::check(&[project(&files).path()]);
        assert!(
            left.iter().all(|other| other.message() != diagnostic.message()
                && other.severity() != Severity::Error),
            "`{code}` stays:\n{left}"
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_manual_has_every_code() {
    let codes: Vec<String> = examples().into_iter().map(|(code, _)| code).collect();
    let (_, help, _) = folkways(&repository(""), "check --help");
    assert!(help.contains(&format!("[possible values: {}]", codes.join(", "))), "{help}");
}

fn with_one_warning() -> TempDir {
    folder(&[
        ("rules.kb", "use std/people\nkind Bell\n"),
        ("scene.yaml", "use: rules\nthings: {ren: Person}\n"),
    ])
}

#[test]
fn a_warning_fails_only_when_denied_and_not_allowed() {
    let folder = with_one_warning();
    let exit = |line| folkways(folder.path(), line).0;
    assert_eq!(
        ["check", "check --deny-warnings", "check --deny-warnings --allow unused"].map(exit),
        [0, 1, 0]
    );
}

#[test]
fn findings_come_as_json_and_as_annotations() {
    let folder = with_one_warning();
    let json: serde_json::Value =
        serde_json::from_str(&folkways(folder.path(), "check --format json").1).unwrap();
    assert_eq!(
        (json["code"].as_str(), json["line"].as_u64(), json["column"].as_u64()),
        (Some("unused"), Some(2), Some(6))
    );
    assert_eq!(
        folkways(folder.path(), "check --format github").1,
        "::warning file=rules.kb,line=2,col=6,title=unused::`Bell` is never used%0Aremove it, or use it\n"
    );
}

#[test]
fn what_another_scene_uses_is_not_unused() {
    let folder = with_one_warning();
    std::fs::write(
        folder.path().join("belfry.yaml"),
        "use: rules\nthings: {ren: Person, bell: Bell}\n",
    )
    .unwrap();
    assert_eq!(folkways(folder.path(), "check --deny-warnings").0, 0);
}
