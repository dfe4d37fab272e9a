//! Claims about any rule, about what is told, and about the time between steps.

use crate::support::*;

const KB: &str = "kind Monk is Agent {
  hunger: 0..100 = 0, drifts 60 per hour
  secret vow
  vow: one of { silence, poverty } = poverty
}
relation pious(who: Monk) secret
action whisper(me: Monk, other: Monk) {
  tells other that not pious(me)
  tells other that me.vow is silence
}
relation pals(one: Monk, other: Monk) mutual, secret
action confide(me: Monk, other: Monk) { tells other that pals(me, other) }
action eat(me: Monk) { causes me.hunger becomes 0 }
action shout(me: Monk) { takes 1 second }
norm hush(me: Monk) { forbids shout(me) }";
const SCENE: &str = "use: rules\nfor: 1h\nthings: {ren: Monk, sam: Monk}
timeline: {'06:01': 'whisper(ren, sam)', '06:32': eat(ren)}";

/// What `test` prints, and its exit code.
fn verdict(lines: &str) -> (i32, String) {
    let test = format!("test \"the \\\"one\\\"\" {{\n{lines}\n}}");
    let project = folder(&[("rules.kb", KB), ("scene.yaml", SCENE), ("tests.kb", &test)]);
    let (code, told, errors) = folkways(project.path(), "test");
    (code, told + errors.as_str())
}

#[track_caller]
fn assert_claims(given: &str, holding: &[&str], failing: &[&str]) {
    let lines: Vec<String> =
        holding.iter().chain(failing).map(|claim| format!("expect {claim}")).collect();
    let (_, told) = verdict(&format!("{given}\n{}", lines.join("\n")));
    let failed =
        told.lines().filter_map(|line| line.split_once("FAILED expect ")).map(|(_, claim)| claim);
    assert_eq!(failed.collect::<Vec<_>>(), failing, "{told}");
    assert!(told.contains("the \"one\"\n"), "{told}");
}

#[test]
fn a_stage_alone_is_about_any_rule() {
    assert_claims(
        "",
        &["no breach", "no breach _", "no stuck", "2 done"],
        &["breach", "no done by ren"],
    );
    assert_claims(
        "at 06:10 shout(sam)",
        &["breach(sam)", "no breach _(ren)", "offended by ren to sam"],
        &["no breach"],
    );
}

#[test]
fn a_claim_may_say_what_was_told_by_whom_and_to_whom() {
    assert_claims(
        "",
        &[
            "2 told",
            "told pious(ren, no) by ren to sam",
            "told vow(Monk, silence) before 06:02",
            "no told to ren",
        ],
        &["told pious(ren)", "told vow(ren, poverty)", "told vow by sam"],
    );
    assert_claims(
        "at 06:10 confide(ren, sam)",
        &["told pals(ren, sam)", "told pals(sam, ren)"],
        &["no told pals(sam)", "told pals(sam, sam)"],
    );
    for (claim, said) in [
        ("told pios", "did you mean `pious`?"),
        ("told vow(ren, silense)", "did you mean `silence`?"),
        ("no braech", "did you mean `breach`?"),
        ("eat to sam", "aimed at nobody"),
    ] {
        let (code, told) = verdict(&format!("expect {claim}"));
        assert!(code == 1 && told.contains(said), "{claim}: {told}");
    }
}

#[test]
fn always_holds_between_steps_too() {
    assert_claims(
        "given m.hunger becomes 0 for every m: Monk",
        &["always ren.hunger < 33"],
        &["always ren.hunger < 31", "always not sam.hunger from 41 to 42"],
    );
}

#[test]
fn junit_has_times_and_a_message_and_only_characters_that_xml_allows() {
    let tests = "test \"a \u{ffff} <b>\" {\n expect shout\n}";
    let project = folder(&[("rules.kb", KB), ("scene.yaml", SCENE), ("tests.kb", tests)]);
    folkways(project.path(), "test --junit out.xml");
    let xml = std::fs::read_to_string(project.path().join("out.xml")).unwrap();
    assert_eq!(xml.matches(" time=\"").count(), 3, "{xml}");
    assert!(
        xml.contains("name=\"a \u{fffd} &lt;b&gt;\"")
            && xml.contains("message=\"tests.kb:2:2: FAILED"),
        "{xml}"
    );
    edit(&project, "rules.kb", "is Agent", "is Agnet");
    assert_eq!(folkways(project.path(), "test --junit out.xml --overwrite").0, 1);
    let xml = std::fs::read_to_string(project.path().join("out.xml")).unwrap();
    assert!(xml.contains("failures=\"0\" errors=\"1\"") && xml.contains("`Agnet`"), "{xml}");
}

#[test]
fn the_last_seed_is_refused_and_not_passed_over() {
    let project =
        folder(&[("rules.kb", KB), ("scene.yaml", SCENE), ("t.kb", "test \"t\" { expect shout }")]);
    for command in ["test", "explore ."] {
        assert_eq!(folkways(project.path(), &format!("{command} --seed {}", u64::MAX)).0, 2);
    }
}
