//! A scene's numbers and words are read as their author meant them, or the cause is named.

use folkways::{Project, Severity};

use crate::support::*;

const KB: &str = "kind Ant is Agent {
  load: number = 0
  reach: distance = 1 metre
  rest: duration = 1 minute
  mate: optional Ant
}
relation busy(ant: Ant)
goal roam(me: Ant) { wants yes }";

/// Each message with its hint, and whether any is an error.
fn findings(scene: &str) -> (String, bool) {
    let files = [("rules.kb", KB), ("scene.yaml", &format!("use: rules\n{scene}"))];
    let all = match Project::load_from_memory("scene.yaml", files) {
        Ok(project) => project.warnings().to_vec(),
        Err(errors) => errors.to_vec(),
    };
    let said = all.iter().map(|found| format!("{}: {}\n", found.message(), found.hint())).collect();
    (said, all.iter().any(|found| found.severity() == Severity::Error))
}

#[test]
fn numbers_that_a_program_writes_are_read_wherever_one_may_stand() {
    let scene = "seed: 7.0
things:
  a: {is: Ant, load: 0.30000000000000004, reach: 1.5e3, rest: 2e1 s, mate: null}
  b: {is: Ant, load: .5..5e-1, reach: 1e-1..1e-1 km, rest: 1..1h, mate: ~}
  c: {is: Ant, load: [0x10, +16.0], count: 2.0}";
    let town = town(KB, scene);
    let values = ["a.load", "a.reach", "a.rest", "b.load", "b.reach", "b.rest", "c_2.load"];
    assert_eq!(
        values.map(|value| number(&town, value)),
        [0.3, 1500.0, 20.0, 0.5, 100.0, 3600.0, 16.0]
    );
    assert!(holds(&town, "a.mate is nothing and b.mate is nothing"));
    assert_eq!(town.project().seed(), 7);
}

#[test]
fn a_number_that_could_be_misread_is_refused_by_its_cause() {
    for (value, said) in [
        ("[1,000, 2,000]", "thousands with no comma"),
        ("[1,000]", "thousands with no comma"),
        ("[1,500, 2,500]", "thousands with no comma"),
        ("[1,5, 2,5]", "decimals with a point"),
        ("1 000", "nothing between the digits"),
        ("1e-9", "6 decimals"),
        (".inf", "finite"),
        ("0...5", "not a number"),
        ("null", "no value"),
    ] {
        let (found, is_error) = findings(&format!("things:\n  a:\n    is: Ant\n    load: {value}"));
        assert!(is_error && found.contains(said), "{value}: {found}");
    }
    assert_eq!(findings("things: {a: {is: Ant, load: [10,200,0]}}"), (String::new(), false));
}

#[test]
fn text_that_yaml_cuts_is_reported_and_a_comment_is_not() {
    for (line, said) in [
        ("title: Table #4 is free", "for a comment"),
        ("title: Room # 12", "for a comment"),
        ("things:\n  a:\n    is: Ant\n    name:\n      en: Team #red", "for a comment"),
        ("title: &Sons of Ada", "for an anchor"),
        ("title: #1 fan", "starts with `#`"),
        ("title: *sigh*", "needs quotes"),
    ] {
        assert!(findings(line).0.contains(said), "{line}: {:?}", findings(line));
    }
    for line in ["title: Supper # the short one", "title: 'No.' #4", "for: 2h #3 would do"] {
        assert_eq!(findings(line).0, "", "{line}");
    }
}

#[test]
fn a_special_space_is_layout_outside_a_text_and_the_authors_own_inside() {
    for (written, wanted) in [
        ("Gate\u{a0}#3", "Gate\u{a0}#3"),
        ("山田\u{3000}太郎\u{3000}# 注", "山田\u{3000}太郎"),
        ("'a\u{a0}b\u{3000}c'", "a\u{a0}b\u{3000}c"),
        ("\"5\\\" nail\n  and\u{a0}more\"", "5\" nail and\u{a0}more"),
        ("|\n\u{a0}\u{a0}a\u{202f}!", "a\u{202f}!"),
        ("a\u{a0}b", "a b"),
    ] {
        let scene = format!(
            "title:\u{3000}{written}\nthings:\n\u{a0}\u{a0}a: {{is: Ant, mate: any\u{3000}Ant}}\n  b: Ant"
        );
        assert_eq!(town(KB, &scene).project().title(), Some(wanted));
    }
}

#[test]
fn a_second_merge_key_is_an_error_where_readers_of_yaml_would_disagree() {
    let scene = |second| {
        format!("things:\n  a: &a {{is: Ant, load: 1}}\n  b:\n    <<: *a\n    <<: {second}")
    };
    for (second, is_error) in [("{load: 2}", true), ("{reach: 2}", false)] {
        let found = findings(&scene(second));
        assert!(found.0.contains("`<<` is given twice") && found.1 == is_error, "{found:?}");
    }
}

#[test]
fn an_invisible_character_is_named_in_each_sort_of_file() {
    for (file, text) in [
        ("a.kb", "kind Ant is Agent\u{200b}"),
        ("a.kb", "kind Ant\n\u{feff}kind Bee"),
        ("a.yaml", "things: {ann: Agent\u{200e}}"),
        ("a.rhai", "fn meets(me, other) { 1 +\u{2060} 2 }"),
    ] {
        let errors = folkways(folder(&[(file, text)]).path(), "check").2;
        let hidden = text.chars().find(|letter| !letter.is_ascii()).unwrap();
        assert!(errors.contains(&format!("U+{:04X}", hidden as u32)), "{errors}");
    }
}

#[test]
fn a_fact_a_timeline_and_a_host_may_change_many_things_in_one_line() {
    let scene = "things: {a: Ant, b: {is: Ant, load: 5}}
facts: ['busy(ant) for every ant: Ant where ant.load > 0']
timeline: {'06:01': 'ant.load rises by 1 for every ant: Ant where not busy(ant)'}";
    let (_, mut town) = play(KB, scene, 2);
    town.command("ant.load rises by 10 for every ant: Ant").unwrap();
    town.command("a.load becomes 0 if busy(a)").unwrap();
    assert_eq!([number(&town, "a.load"), number(&town, "b.load")], [11.0, 15.0]);
    assert!(
        town.command("roam(a) if busy(a)").unwrap_err().message().contains("go with an effect")
    );
}

#[test]
fn of_thousands_of_unknown_names_only_the_first_are_matched_against_all() {
    let lines = (0..2000).map(|n| format!("  ant{n}: {{is: Ant, mate: amt{n}}}\n"));
    let found = findings(&format!("things:\n{}", lines.collect::<String>())).0;
    assert!((10..500).contains(&found.matches("did you mean").count()), "{found}");
}

#[test]
fn a_clash_with_the_library_is_placed_in_the_users_file() {
    let project =
        folder(&[("a.kb", "use std/people\nkind House\nextend Person { age: number = 1 }")]);
    let told = folkways(project.path(), "check --format github").1;
    assert!(
        told.starts_with("::error file=a.kb,line=2,") && !told.contains("file=(built"),
        "{told}"
    );
}
