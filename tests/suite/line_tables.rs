//! `folkways lines`

use tempfile::TempDir;

use crate::support::*;

const KB: &str = r#"# A comment that must stay.
kind Guest is Agent

action greet(me: Guest, other: Guest) {
  says   en "{me} greets {other}."   # and this one
  says es "{me} saluda a {other}."
  speaks en "=Hello" or "Hi, \"friend\"" es "=Hola" or "Buenas"
}

conversation chat(me: Guest, other: Guest) {
  me en "Tea?" es "¿Té?"
  other chooses {
    agree en "Yes." es "Sí."
  }
}
"#;

const SCENE: &str = "use: rules
things:
  sam: {is: Guest, name: Sam} # a guest
player:
  is: sam
  briefing:
    en: >-
      You are
      late.
    es: Llegas tarde.
";

fn exported(kb: &str) -> TempDir {
    let folder = folder(&[("rules.kb", kb), ("scene.yaml", SCENE)]);
    assert_eq!(folkways(folder.path(), "lines . --out t.csv").0, 0);
    folder
}

fn text(folder: &TempDir, file: &str) -> String {
    std::fs::read_to_string(folder.path().join(file)).unwrap()
}

fn apply(folder: &TempDir) -> (i32, String) {
    let (exit, _, errors) = folkways(folder.path(), "lines . --apply t.csv");
    (exit, errors)
}

#[test]
fn each_line_has_a_row_with_its_speaker_and_none_is_a_formula() {
    let table = text(&exported(KB), "t.csv");
    let rows = [
        "context,speaker,en,es,file,line,original",
        "player briefing,,You are late.,Llegas tarde.,",
        "action greet: speaks,me: Guest,'=Hello,'=Hola,",
        "conversation chat: choice agree,other: Guest,Yes.,Sí.,",
    ];
    assert!(rows.iter().all(|row| table.contains(row)) && table.lines().count() == 8, "{table}");
}

#[test]
fn every_shipped_lesson_comes_back_unchanged_in_both_formats() {
    let project = workshop();
    for (lesson, table) in
        [("dinner", "a.csv"), ("market", "b.xlsx"), ("majlis", "c.xlsx"), ("first_day", "d.csv")]
    {
        assert_eq!(
            folkways(project.path(), &format!("lines scenes/{lesson}.yaml --out {table}")).0,
            0
        );
        let outcome =
            folkways(project.path(), &format!("lines scenes/{lesson}.yaml --apply {table}"));
        assert_eq!(outcome, (0, "No line was changed.\n".to_owned(), String::new()));
    }
}

#[test]
fn only_the_edited_words_change_whatever_the_line_ends() {
    for kb in [KB.to_owned(), format!("\u{feff}{}", KB.replace('\n', "\r\n"))] {
        let folder = exported(&kb);
        let edits =
            [("{me} greets {other}.", "{me} hails {other}!"), ("=Hola", "-Hola"), ("Buenas", "Ey")];
        edits.iter().for_each(|(old, new)| edit(&folder, "t.csv", old, new));
        edit(&folder, "t.csv", "You are late.", "Hurry: now # please");
        for _ in 0..2 {
            assert_eq!(apply(&folder), (0, String::new()));
            assert_eq!(
                text(&folder, "rules.kb"),
                edits.iter().fold(kb.clone(), |kb, (old, new)| kb.replace(old, new))
            );
            assert_eq!(
                text(&folder, "scene.yaml"),
                SCENE.replace(">-\n      You are\n      late.", "\"Hurry: now # please\"")
            );
        }
    }
}

#[test]
fn a_stale_row_and_one_whose_blanks_do_not_fit_are_named_and_the_rest_applied() {
    let folder = exported(KB);
    edit(&folder, "rules.kb", "\"Tea?\"", "\"Coffee?\"");
    edit(&folder, "rules.kb", "# A comment", "\n\n# A comment");
    let edits = [
        ("¿Té?", "¿Un té?"),
        ("saluda a {other}", "saluda"),
        ("Buenas", "Hola {nadie}"),
        ("Sí.", "Claro."),
    ];
    edits.iter().for_each(|(old, new)| edit(&folder, "t.csv", old, new));
    let before = text(&folder, "rules.kb");
    let (exit, errors) = apply(&folder);
    let wanted =
        [("row 4 ", "lacks the blank `{other}`"), ("row 6 ", "`nadie`"), ("row 7 ", "stale")];
    assert_eq!((exit, errors.lines().count()), (1, 3), "{errors}");
    assert!(
        errors
            .lines()
            .zip(wanted)
            .all(|(line, (row, why))| line.contains(row) && line.contains(why)),
        "{errors}"
    );
    assert_eq!(text(&folder, "rules.kb"), before.replace("Sí.", "Claro."));
}

#[test]
fn a_new_column_adds_a_language_and_one_that_is_no_language_is_named() {
    let folder = exported(KB);
    let added = |row: &str| match row {
        _ if row.contains("context,") => format!("{row},FR,French\n"),
        _ => format!(
            "{row},{},x\n",
            if row.contains("greets") { "{me} salue {other}." } else { "Oui" }
        ),
    };
    std::fs::write(
        folder.path().join("t.csv"),
        text(&folder, "t.csv").lines().map(added).collect::<String>(),
    )
    .unwrap();
    let (exit, errors) = apply(&folder);
    assert!(exit == 0 && errors.contains("the column `French` is not read"), "{errors}");
    let (exit, _, errors) = folkways(folder.path(), "check --deny-warnings --allow unused");
    assert_eq!(exit, 0, "{errors}");
    folkways(folder.path(), "lines . --out t.csv --overwrite");
    assert_eq!(text(&folder, "t.csv").matches(",Oui,").count(), 6);
}

#[test]
fn a_table_that_is_not_utf_8_changes_nothing() {
    let folder = exported(KB);
    let latin: Vec<u8> = text(&folder, "t.csv")
        .replace("Sí.", "Así.")
        .chars()
        .skip(1)
        .map(|letter| letter as u8)
        .collect();
    std::fs::write(folder.path().join("t.csv"), latin).unwrap();
    let (exit, errors) = apply(&folder);
    assert!(
        exit == 1 && errors.contains("not UTF-8") && text(&folder, "rules.kb") == KB,
        "{errors}"
    );
}
