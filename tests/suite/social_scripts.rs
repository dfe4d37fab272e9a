//! What scripts can do about other people, memories and notes.

use folkways::Project;

use crate::support::*;

const KB: &str = r#"
kind Soul is Agent
relation regard(a: Soul, b: Soul): -100..100 = 0
action rob(me: Soul, victim: Soul) {
  takes 1 minute
  memorable 80
  recalled en "{me} robbed {victim}"
}
action dance(me: Soul, other: Soul) {
  with other
  refused if regard(other, me) < 0
}
goal ask(me: Soul, other: Soul) { wants done dance(me, other) }
action nap(me: Soul) { takes 1 hour }
action read(me: Soul) { takes 1 hour }
goal doze(me: Soul) {
  wants done nap(me)
  priority 60
}
goal study(me: Soul) { wants done read(me) }
"#;

fn project(script: &str, timeline: &str) -> Project {
    let scene = format!(
        "use: rules\nscripts: main\nstart: '05:00'\nplaces: {{hall: , yard: }}
things: {{ann: {{is: Soul, at: hall}}, bob: {{is: Soul, at: hall}}, cy: {{is: Soul, at: yard}}}}
facts: ['regard(bob, ann) becomes -5']\ntimeline: {{{timeline}}}"
    );
    let shared =
        r#"fn count_up(me) { let n = (me.note("days") ?? 0) + 1; me.set_note("days", n); n }"#;
    load(&[
        ("rules.kb", KB),
        ("main.rhai", script),
        ("shared.rhai", shared),
        ("scene.yaml", &scene),
    ])
}

#[test]
fn notes_are_kept_from_morning_to_morning_and_through_a_save() {
    let script = r#"import "shared.rhai";
fn each_morning(me) { if me == thing("ann") { me.say(["Day ", count_up(me), ", ", me.near()[0], "."]); } }"#;
    let (project, folder) = (project(script, ""), folder(&[]));
    let mut town = project.start(1);
    assert_eq!(speech(&run(&mut town, 2 * 24 * 60)), ["Day 1, Bob.", "Day 2, Bob."]);
    town.save(folder.path().join("save")).unwrap();
    let mut town = project.resume(folder.path().join("save")).unwrap().0;
    assert_eq!(speech(&run(&mut town, 24 * 60)), ["Day 3, Bob."]);
    assert_eq!(town.take_diagnostics(), []);
    assert_eq!(project.warnings(), []);
}

#[test]
fn a_script_lies_and_another_hears_of_it_and_forgets() {
    let script = r#"
fn each_morning(me) { if me.id() == "ann" { me.claim(thing("bob"), "rob", [thing("cy"), me]); } }
fn hears_of(me, deed) {
    me.say([deed.teller, " says ", deed.agent, " did it, and I hold ", me.memories().len(), "."]);
    me.forget(deed);
}"#;
    let mut town = project(script, "").start(1);
    let chronicle = run(&mut town, 90);
    assert_eq!(speech(&chronicle), ["Cy robbed me.", "Ann says Cy did it, and I hold 1."]);
    assert!(!holds(&town, "bob remembers rob(cy, ann)"));
}

#[test]
fn scripts_react_to_their_own_deeds_and_to_refusals() {
    let script = r#"
fn has_done(me, deed) { me.say("I did " + deed.name); }
fn is_refused(me, deed) { me.say("No " + deed.name); }"#;
    let timeline = "'05:01': 'rob(ann, bob)', '05:10': 'ask(ann, bob)'";
    let chronicle = run(&mut project(script, timeline).start(1), 20);
    assert_eq!(speech(&chronicle), ["I did rob", "No dance"]);
}

#[test]
fn a_priority_that_is_set_holds() {
    let timeline = "'06:10': ['doze(ann)', 'study(ann)']";
    let order = |script| deeds(&run(&mut project(script, timeline).start(1), 200)).join(" ");
    assert_eq!(order(r#"fn each_morning(me) { me.set_priority("doze", 55); }"#), "nap read");
    assert_eq!(order(r#"fn each_morning(me) { me.set_priority("study", 70); }"#), "read nap");
}

#[test]
fn a_module_outside_the_project_is_refused() {
    let scene = "use: rules\nscripts: main\nthings: {ann: Soul}";
    let files = [
        ("outside.rhai", "fn secret() { 1 }"),
        ("project/rules.kb", KB),
        ("project/main.rhai", "import \"../outside.rhai\";\nfn each_morning(me) { secret(); }"),
        ("project/scene.yaml", scene),
    ];
    let errors = Project::load(folder(&files).path().join("project/scene.yaml")).err().unwrap();
    assert!(errors.to_string().contains("outside.rhai"), "{errors}");
}
