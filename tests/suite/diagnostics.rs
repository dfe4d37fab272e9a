//! `check`. In the files of `tests/errors`, a comment `~ text` says that its line has one
//! diagnostic, whose message or hint contains that text. No other line may have any.

use folkways::Project;

use crate::support::*;

#[test]
fn every_error_is_found_in_one_pass_at_its_line_and_with_no_cascade() {
    // They are stored as `.txt`, so that `folkways check` passes in the repository itself.
    let project = folder(&[]);
    for path in files_in(&repository("tests/errors")) {
        std::fs::copy(&path, project.path().join(path.file_stem().unwrap())).unwrap();
    }
    let diagnostics = Project::check(&[project.path()]);
    let mut complaints = Vec::new();
    for path in files_in(project.path()) {
        for (index, line) in std::fs::read_to_string(&path).unwrap().lines().enumerate() {
            let is_here = |d: &&folkways::Diagnostic| {
                d.location().is_some_and(|at| path.ends_with(at.0) && at.1 == index + 1)
            };
            let found: Vec<String> = diagnostics
                .iter()
                .filter(is_here)
                .map(|d| format!("{} / {}", d.message(), d.hint()))
                .collect();
            match (line.split_once("~ ").map(|parts| parts.1), &found[..]) {
                (None, []) => {}
                (Some(expected), [only]) if only.contains(expected) => {}
                _ => complaints.push(format!("{line}\n    gave {found:?}")),
            }
        }
    }
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    assert!(
        diagnostics
            .iter()
            .all(|diagnostic| diagnostic.location().is_some() && !diagnostic.hint().is_empty())
    );
}

#[test]
fn a_diagnostic_shows_the_line_a_caret_and_a_hint() {
    let folder = folder(&[(
        "a.kb",
        "kind Café { money: number = 0 }\ndefine rich(café: Café) = café.mony > 9\n",
    )]);
    let shown = Project::check(&[folder.path()])[0]
        .to_string()
        .replace(&*folder.path().to_string_lossy(), "");
    let expected = "\
error: `Café` has no attribute `mony`
 --> /a.kb:2:32
  |
2 | define rich(café: Café) = café.mony > 9
  |                                ^^^^ did you mean `money`?";
    assert_eq!(shown.replace('\\', "/"), expected);
}

#[test]
fn a_scene_that_was_saved_badly_is_refused_with_the_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("```yaml\nuse: std/town\n```", "backticks"),
        ("places:\n  a:\n\tb:", "in place of tabs"),
        ("seed: 1\0", "NUL"),
    ] {
        let errors = Project::load(folder(&[("scene.yaml", text)]).path()).unwrap_err().to_string();
        assert!(errors.contains(cause), "{errors}");
    }
}

#[test]
fn deep_nesting_is_an_error_and_not_a_crash() {
    let nested = |depth| format!("define a = {}1{}", "(1 + ".repeat(depth), ")".repeat(depth));
    let doubling = (1..40).fold("define d0(x: number) = x + x\n".to_owned(), |kb, n| {
        format!("{kb}define d{n}(x: number) = d{0}(d{0}(x))\n", n - 1)
    });
    for kb in
        [nested(150), nested(20_000), format!("define a = 1{}", " + 1".repeat(50_000)), doubling]
    {
        assert!(Project::check(&[folder(&[("a.kb", &kb)]).path()]).has_errors());
    }
}

#[test]
fn no_damage_to_a_shipped_file_makes_check_panic_or_lose_its_place() {
    let names = [
        "scenes/bakery.yaml",
        "kb/bakery.kb",
        "kb/std/food.kb",
        "kb/std/core.kb",
        "scripts/town.rhai",
    ];
    let texts = names.map(read);
    let mut caught = 0;
    for (index, text) in texts.iter().enumerate() {
        for (turn, cut) in
            (0..text.len()).step_by(23).filter(|&at| text.is_char_boundary(at)).enumerate()
        {
            let insert = ["", "}", "{", "\n", "é", "\"", ": ", "("][turn % 8];
            let damaged = format!(
                "{}{insert}{}",
                &text[..cut],
                &text[text.ceil_char_boundary(cut + turn % 5)..]
            );
            let files: Vec<_> = (0..names.len())
                .map(|n| (names[n], if n == index { &*damaged } else { &*texts[n] }))
                .collect();
            if let Err(errors) = Project::load(folder(&files).path().join(names[0])) {
                caught += 1;
                assert!(
                    errors
                        .iter()
                        .any(|error| error.location().is_some()
                            || error.message().contains("std/core")),
                    "{errors}"
                );
            }
        }
    }
    assert!(caught > 100);
}
