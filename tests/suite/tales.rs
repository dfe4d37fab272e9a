//! `story` patterns, and the command that tells them.

use crate::support::*;

const KB: &str = r#"
kind Soul is Agent { temper: 0.. = 0 }
relation regard(a: Soul, b: Soul): -100..100 = 0
tag wrong(a: Soul, b: Soul)
action trip(me: Soul, other: Soul) {
  takes 1 minute
  memorable 50
  recalled en "{me} tripped {other}"
  counts as wrong(me, other)
  causes regard(other, me) falls by 30
}
action apologise(me: Soul, other: Soul) { takes 1 second }
action doze(me: Soul) { says en "{me} dozes." }
goal get_even(me: Soul, other: Soul) {
  when me.temper > 0 and regard(me, other) < 0 and time >= 07:00
  wants done trip(me, other)
  again after 1 day
}
story revenge(a: Soul, b: Soul) {
  wrong(a, b) then wrong(b, a) within 2 hours because of it
  unless apologise(a, b) between
  stakes 80
  says en "{b} pays {a} back."
}
story lazybones(a: Soul) {
  doze(a) 3 times
  stakes 5
  says en "{a} does nothing but doze."
}
story enemies(a: Soul, b: Soul) {
  when regard(a, b) < 0 and regard(b, a) < 0 and a.temper > 0
  says en "{a} and {b} are enemies."
}
"#;
const SCENE: &str = "
for: 3h
places: {hall: }
things:
  ann: {is: Soul, at: hall}
  bob: {is: Soul, at: hall, temper: 1}
timeline:
  '06:10': trip(ann, bob)
";

fn found(scene: &str) -> Vec<String> {
    play(KB, scene, 180).1.stories().into_iter().map(|tale| tale.name).collect()
}

#[test]
fn a_story_is_told_with_its_steps_and_the_highest_stakes_come_first() {
    let scene =
        format!("{SCENE}  '06:20': doze(ann)\n  '06:21': doze(ann)\n  '06:22': doze(ann)\n");
    let tales = play(KB, &scene, 180).1.stories();
    assert_eq!(tales.len(), 3);
    assert_eq!([&tales[0].text, &tales[2].name], ["Bob pays Ann back.", "lazybones"]);
    let steps = tales[0].lines.iter().filter(|line| line.is_step).map(|line| &*line.text);
    assert_eq!(steps.collect::<Vec<_>>(), ["Ann tripped Bob.", "Bob tripped Ann."]);
    assert_eq!(tales[2].lines.len(), 3);
    assert_saves_change_nothing(KB, &scene, 130);
}

#[test]
fn chance_an_exception_or_delay_makes_no_story() {
    assert_eq!(found(SCENE), ["revenge", "enemies"]);
    let by_chance = format!("{SCENE}  '06:20': trip(bob, ann)").replace("temper: 1", "temper: 0");
    assert_eq!(found(&by_chance), [""; 0]);
    assert_eq!(found(&format!("{SCENE}  '06:20': apologise(ann, bob)")), ["enemies"]);
    let late = format!("start: '04:00'{}", SCENE.replace("06:10", "04:10"));
    assert!(play(KB, &late, 300).1.stories().iter().all(|tale| tale.name != "revenge"));
}

#[test]
fn a_state_of_things_is_found_on_the_hour_though_nothing_happens_then() {
    let tales = play(KB, SCENE, 180).1.stories();
    let enemies = tales.iter().find(|tale| tale.name == "enemies").unwrap();
    assert_eq!(enemies.time.to_string(), "08:00");
}

#[test]
fn one_that_has_begun_is_unfinished() {
    let tales = play(KB, SCENE, 30).1.unfinished_stories();
    assert_eq!(tales[0].name, "revenge");
}

#[test]
fn the_command_the_report_and_tests_have_them() {
    let claims = "test \"t\" {\n scene scene\n expect story revenge(ann, bob)\n expect no story lazybones\n}";
    let scene = format!("use: rules{}", SCENE.replace("ann: {", "ann: {name: <b>Ann, "));
    let project = folder(&[("rules.kb", KB), ("claims.kb", claims), ("scene.yaml", &scene)]);
    let output = |line: &str| {
        let (code, told, errors) = folkways(project.path(), line);
        assert_eq!(code, 0, "{told}{errors}");
        told
    };
    assert!(output("stories scene.yaml").contains("Bob pays <b>Ann back."));
    assert!(output("stories scene.yaml --about bob").contains("tripped Bob."));
    let json: serde_json::Value =
        serde_json::from_str(&output("stories scene.yaml --json")).unwrap();
    assert_eq!(json["stories"][0]["name"], "revenge");
    let json: serde_json::Value =
        serde_json::from_str(&output("stories scene.yaml --about bob --json")).unwrap();
    assert_eq!([&json["ties"][0]["value"], &json["ties"][0]["usual"]], [-30.0, 0.0]);
    assert!(output("test claims.kb").contains("1 passed"));
    output("run scene.yaml --quiet --report report.html");
    let page = std::fs::read_to_string(project.path().join("report.html")).unwrap();
    assert!(page.contains("Bob pays &lt;b&gt;Ann back.") && !page.contains("<b>Ann"));
}

#[test]
fn a_state_of_things_can_be_claimed_in_any_order_that_fits() {
    let passes = |kb: &str, cast: &str| {
        let claim = format!("{kb}test \"t\" {{\n scene scene\n expect story enemies({cast})\n}}");
        let project =
            folder(&[("rules.kb", &claim), ("scene.yaml", &format!("use: rules{SCENE}"))]);
        folkways(project.path(), "test").0 == 0
    };
    let symmetric = KB.replace(" and a.temper > 0", "");
    assert_eq!(["ann, bob", "bob, ann"].map(|cast| passes(&symmetric, cast)), [true, true]);
    assert_eq!(["ann, bob", "bob, ann"].map(|cast| passes(KB, cast)), [false, true]);
}

#[test]
fn in_an_account_a_conversation_comes_before_what_was_said_in_it() {
    let kb = r#"
kind Soul is Agent
conversation question(me: Soul, other: Soul) {
  takes 2 minutes per turn
  memorable 50
  recalled en "{me} questioned {other}"
  me en "Was it you?"
  other chooses {
    confess en "It was." {
      memorable 50
      recalled en "{other} confessed"
    }
  }
}
kind Asker is Soul
goal ask(me: Asker, other: Soul) {
  when other is not me and not me remembers question(_, _)
  wants done question(me, other)
}
"#;
    let scene = "
use: rules
start: monday 08:00
for: 1h
places: {yard: {}}
things: {ann: {is: Asker, at: yard}, bob: {is: Soul, at: yard}}";
    let project = folder(&[("rules.kb", kb), ("scene.yaml", scene)]);
    let (_, told, errors) = folkways(project.path(), "stories scene.yaml --about bob");
    assert!(told.contains("08:00  Ann questioned Bob.\n  08:02  Bob confessed."), "{told}{errors}");
}

#[test]
fn an_account_tells_who_refused_and_leaves_out_timers_and_reminders() {
    let kb = r#"
kind Soul is Agent
kind Suitor is Soul
relation has_tried(a: Soul, b: Soul): 0..1 = 0, fades 0.25 per day
relation hope(a: Soul, b: Soul): 0..10 = 0, fades 2.5 per day
action dance(me: Soul, other: Soul) {
  with other
  refused if me is a Suitor
}
action stare(me: Soul, other: Soul) {
  causes has_tried(me, other) becomes 1
  causes hope(me, other) becomes 10
  memorable 60
  recalled en "{me} stared"
}
action remind(me: Soul, other: Soul) { tells other about stare(other, me) }
goal woo(me: Soul, other: Soul) { wants done dance(me, other) }
goal gaze(me: Soul, other: Soul) { wants done stare(me, other) }
goal scold(me: Soul, other: Soul) { wants done remind(me, other) }
"#;
    let scene = "
use: rules
start: monday 23:00
for: 3h
places: {yard: {}}
things: {ann: {is: Suitor, at: yard}, bob: {is: Soul, at: yard}}
timeline: {start: ['woo(ann, bob)', 'gaze(ann, bob)'], '23:30': 'scold(bob, ann)'}";
    let project = folder(&[("rules.kb", kb), ("scene.yaml", scene)]);
    let about = |who| folkways(project.path(), &format!("stories scene.yaml --about {who}")).1;
    let (ann, bob) = (about("ann"), about("bob"));
    assert!(ann.contains("try in vain to dance") && bob.contains("refuse one who would dance"));
    assert!(ann.contains("hope: Bob") && !ann.contains("has tried"), "{ann}");
    assert!(ann.contains("Ann stared.") && !ann.contains("told Ann"), "{ann}");
}

#[test]
fn a_tale_words_an_action_as_the_story_did() {
    let kb = r#"
kind Soul is Agent { coins: 0.. = 0 }
action count(me: Soul) {
  takes 1 minute
  causes me.coins rises by 1
  says en "{me} counts {me.coins}."
  says en "{me} makes it {me.coins}."
  says en "{me} gets {me.coins}."
}
goal tally(me: Soul) {
  when me.coins < 6
  wants done count(me)
}
story miser(a: Soul) {
  count(a) 6 times
  says en "{a} does nothing but count."
}
"#;
    let scene = "places: {yard: {}}\nthings: {ann: {is: Soul, at: yard}}";
    let (chronicle, town) = play(kb, scene, 30);
    let tale = town.stories().remove(0);
    let lines: Vec<_> = tale.lines.iter().map(|line| &*line.text).collect();
    assert_eq!((lines.len(), lines), (6, story(&chronicle)));
}
