//! `fmt` and `new`.

use folkways::Project;

use crate::support::*;

/// The same words and comments, with other spaces around them.
fn made_untidy(text: &str, roll: &mut impl FnMut(usize) -> usize) -> String {
    let line = |line: &str| {
        let (code, rest) = line.split_at(line.find(['"', '#']).unwrap_or(line.len()));
        let code = code
            .trim_start()
            .replace(", ", [", ", ",", " ,  "][roll(3)])
            .replace(" {", [" {", "{", "   {"][roll(3)]);
        format!("{}{code}{rest}{}\n", ["", "\t", "     "][roll(3)], ["", "  "][roll(2)])
    };
    text.lines().map(line).collect()
}

#[test]
fn tidying_keeps_words_comments_and_meaning_and_is_idempotent() {
    let words = |text: String| text.replace(char::is_whitespace, "");
    let story = |scene: std::path::PathBuf| run(&mut Project::load(scene).unwrap().start(1), 60);
    for seed in 0..4 {
        let (folder, mut roll) = (workshop(), dice(seed));
        let files = files_in(&folder.path().join("kb"));
        let texts = || files.iter().map(|path| std::fs::read_to_string(path).unwrap());
        let before: Vec<String> = texts().collect();
        files
            .iter()
            .zip(&before)
            .for_each(|(path, text)| std::fs::write(path, made_untidy(text, &mut roll)).unwrap());
        let exits =
            ["fmt --check", "fmt", "fmt --check"].map(|line| folkways(folder.path(), line).0);
        assert_eq!(exits, [1, 0, 0]);
        assert!(texts().map(words).eq(before.into_iter().map(words)));
        assert_same(
            &story(folder.path().join("scenes/burglary.yaml")),
            &story("burglary".into()),
            "tidied",
        );
    }
}

#[test]
fn tidying_lays_a_block_out() {
    let folder = folder(&[("a.kb", "kind  Bell{\nweight : 0..9=3   # in stone\n\n\n\n      }")]);
    assert_eq!(folkways(folder.path(), "fmt").0, 0);
    let text = std::fs::read_to_string(folder.path().join("a.kb")).unwrap();
    assert!(
        text.starts_with("kind Bell {\n  weight: 0..9 = 3 ") && text.ends_with("# in stone\n}\n"),
        "{text}"
    );
}

#[test]
fn a_file_that_cannot_be_read_as_a_kb_is_left_alone() {
    let folder = folder(&[("a.kb", "kind   Bell {\n")]);
    assert_eq!(folkways(folder.path(), "fmt").0, 1);
    assert_eq!(std::fs::read_to_string(folder.path().join("a.kb")).unwrap(), "kind   Bell {\n");
}

#[test]
fn a_new_project_passes_at_once_and_is_never_overwritten() {
    let folder = folder(&[]);
    let village = folder.path().join("village");
    assert_eq!(folkways(folder.path(), "new village").0, 0);
    for command in ["check --deny-warnings", "fmt --check", "test", "run ."] {
        assert_eq!(folkways(&village, command).0, 0, "{command}");
    }
    std::fs::write(village.join("scene.yaml"), "mine").unwrap();
    assert_ne!(folkways(folder.path(), "new village").0, 0);
    assert_eq!(std::fs::read_to_string(village.join("scene.yaml")).unwrap(), "mine");
}
