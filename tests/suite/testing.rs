//! `test` blocks: each sort of expectation can pass and can fail.

use tempfile::TempDir;

use crate::support::*;

const RULES: &str = "
kind Monk is Agent {
  awake: yes or no = yes
  bows: 0.. = 0
}
action bow_low(me: Monk) {
  needs me.awake
  causes me.bows rises by 1
  takes 1 minute
}
action chant(me: Monk) {
  takes 1 minute
  sometimes 50% cough { says en \"{me} coughs.\" }
}
action doze(me: Monk) { takes 1 minute }
goal pray(me: Monk) {
  when me.bows < 1
  wants done rite(me)
}
event rite(me: Monk) { steps chant(me), bow_low(me) }
";

fn project(test: &str) -> TempDir {
    let scene = "use: rules\nstart: \"08:00\"\nfor: 1h\nthings: {ren: Monk}\n";
    folder(&[
        ("rules.kb", RULES),
        ("scene.yaml", scene),
        ("tests.kb", &format!("test \"rite\" {{\n{test}\n}}\n")),
    ])
}

#[test]
fn each_expectation_tells_true_from_false() {
    for (holds, fails) in [
        ("expect chant(ren)", "expect doze(ren)"),
        ("expect chant then bow_low", "expect bow_low then chant"),
        ("expect no doze", "expect no chant"),
        ("expect 1 bow_low", "expect at least 2 bow_low"),
        ("expect bow_low before 08:30", "expect bow_low after 08:30"),
        ("expect finally ren.bows is 1", "expect always ren.bows is 1"),
        (
            "given ren.awake becomes no\nexpect no bow_low",
            "given ren.awake becomes no\nexpect bow_low",
        ),
        (
            "at 08:30 doze(ren)\nexpect doze after 08:29",
            "at 08:30 doze(ren)\nexpect doze before 08:29",
        ),
        ("expect cough in 30% to 70% of runs", "expect cough in at least 90% of runs"),
        ("expect cough in some run", "run with 20 seeds\nexpect cough"),
    ] {
        for (test, wanted, word) in [(holds, 0, "ok"), (fails, 1, "FAILED")] {
            let (exit, out, errors) = folkways(project(test).path(), "test");
            assert!(exit == wanted && out.starts_with(word), "{test}:\n{out}{errors}");
        }
    }
}

#[test]
fn a_failure_gives_its_seed_the_need_that_failed_and_junit() {
    let folder = project("given ren.awake becomes no\nexpect bow_low(ren)");
    let (_, out, _) = folkways(folder.path(), "test --coverage --junit out.xml");
    assert!(["--seed 1", "awake", "doze"].iter().all(|expected| out.contains(expected)), "{out}");
    let xml = std::fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(xml.contains("<testcase") && xml.contains("<failure"), "{xml}");
}

#[test]
fn a_misspelt_name_cannot_make_an_absence_pass() {
    for test in ["expect no chnat", "expect no chant(rem)"] {
        let (exit, _, errors) = folkways(project(test).path(), "test");
        assert!(exit == 1 && errors.contains("tests.kb:2"), "{errors}");
    }
}

#[test]
fn a_misspelt_place_is_pointed_at() {
    let (_, _, errors) = folkways(project("given ren at outdors\nexpect chant").path(), "test");
    assert!(errors.contains("tests.kb:2:14"), "{errors}");
}

#[test]
fn a_claim_that_could_never_fail_or_never_hold_is_refused() {
    for test in [
        "expect no chant after 09:00",
        "expect 1.5 chant",
        "run 0 minutes\nexpect no chant",
        "expect at least 0 chant",
    ] {
        let (exit, _, errors) = folkways(project(test).path(), "test");
        assert!(exit == 1 && errors.contains("tests.kb:2"), "{test}: {errors}");
    }
}
