//! What a script cannot get away with, when it is checked and when it runs.

use folkways::{Project, Severity};

use crate::support::*;

const KB: &str = "kind Ant is Agent {
  load: 0.. = 0
  mood: one of { calm, cross } = calm
  mate: optional Ant
}
relation rivals(a: Ant, b: Ant) news
mishap trip(who: Ant) { about every 1 day }
action dig(me: Ant) { takes 1 minute }
action nudge(me: Ant, other: Ant) { causes rivals(me, other) }
goal work(me: Ant) {
  when yes
  wants done dig(me)
}
goal bother(me: Ant, other: Ant) { wants done nudge(me, other) }";
const SCENE: &str = "use: rules\nscripts: a\nthings: {ann: Ant}";

fn files(script: &str) -> [(&str, &str); 3] {
    [("rules.kb", KB), ("scene.yaml", SCENE), ("a.rhai", script)]
}

/// The hint of the first failure of a `goal_value` with this body.
fn failure(body: &str) -> Option<String> {
    let script = format!(
        "fn moves(n) {{ for i in 0..9000 {{}} #{{on: #{{reward: 1, next: [[1, (n + 1) % 2000]]}}}} }}\nfn goal_value(me, goal, venue) {{ {body} }}"
    );
    let mut town = Project::load_from_memory("scene.yaml", files(&script)).unwrap().start(1);
    run(&mut town, 1);
    let mut errors =
        town.take_diagnostics().into_iter().filter(|found| found.severity() == Severity::Error);
    errors.next().map(|error| error.hint().to_owned())
}

#[test]
fn the_limit_counts_the_work_of_closures_and_of_value_iteration() {
    let list = "let a = []; a.pad(500, 1);";
    for work in [
        "let b = a; a.map(|x| b.filter(|y| y > x).len()).len()",
        "a.reduce(|sum, x| { for i in 0..500 {} 1 })",
        "a.sort(|x, y| { loop {} }); 1",
        "for x in a { try { [1].map(|y| { for i in 0..900 {} }); } catch {} } 1",
        "value_iteration(\"moves\", 0, 0.5).on",
    ] {
        let hint = failure(&format!("{list} {work}"));
        assert!(hint.as_ref().is_some_and(|hint| hint.contains("took over")), "{work}: {hint:?}");
    }
    assert_eq!(failure(&format!("{list} a.map(|x| x + 1).len()")), None);
}

#[test]
fn a_division_by_zero_is_reported_and_infinity_compares_as_it_should() {
    for body in [
        "1.0 / me.load",
        "1 / me.load",
        "me.load % 0",
        "me.load ** -1",
        "let x = 1.5; x /= me.load; x",
        "[1, 2].order(|x, y| x / me.load)[0]",
        "let a = [1, 2]; a.dedup(|x, y| x / me.load > 1); 1",
    ] {
        let body = format!("let share = {{ {body} }}; if share > 5.0 {{ 1 }} else {{ 2 }}");
        assert_eq!(failure(&body).as_deref(), Some("it divides by zero"), "{body}");
    }
    assert!(failure("if sqrt(-1.0) < 1 { 1 } else { 2 }").unwrap().contains("not a number"));
    assert_eq!(
        failure("let far = exp(1000.0); if 3 < far && far == far && 2.0 ** 3 == 8 { 1 }"),
        None
    );
}

#[test]
fn a_float_sorts_and_lies_in_a_range_as_an_integer_does() {
    for claim in [
        "let a = [1.5, 3.0, 1.25]; a.sort(|x, y| x - y); a == [1.25, 1.5, 3.0]",
        "[11, 20, 12, 3].order(|x, y| x / 10 > y / 10) == [20, 11, 12, 3]",
        "let a = [1, 2, 4, 5]; a.dedup(|x, y| y - x == 1); a == [1, 4]",
        "hour() in 6..7 && 6.5 !in 0..=6 && 6.0 in 0..=6",
    ] {
        assert_eq!(failure(&format!("if !{{ {claim} }} {{ throw; }} 1")), None, "{claim}");
    }
    assert!(failure("[1, 2].order(|x, y| \"x\")[0]").unwrap().contains("must give a number"));
}

#[test]
fn ordinary_data_fits_and_what_does_not_is_told_its_limit() {
    assert_eq!(
        failure("let a = []; for i in 0..400 { a.push(#{x: 1, y: 2, z: 3}); } a.len()"),
        None
    );
    assert_eq!(failure("let s = \"\"; s.pad(9000, '한'); s.len()"), None);
    let blow_up = "let s = \"\"; s.pad(90000, 'a'); s.replace(\"a\", s); 1";
    assert!(failure(blow_up).unwrap().contains("100000 bytes"));
    assert!(!failure("if me.load > 1 { 1 }").unwrap().contains("`;`"));
}

fn doubts(script: &str) -> Vec<String> {
    let all = Project::check(&[folder(&files(script)).path()]);
    assert!(!all.has_errors(), "{all}");
    let of_scripts =
        all.iter().filter(|found| found.code().is_some_and(|code| code.starts_with("script")));
    of_scripts.map(|found| found.message().to_owned()).collect()
}

#[test]
fn check_finds_each_call_and_comparison_that_can_never_work() {
    let cases = [
        ("learns(me, told)", "told.name == \"rival\"", "called `rival`"),
        ("learns(me, told)", "told.source in [\"seen\", \"rumour\"]", "called `rumour`"),
        ("learns(me, told)", "told.load", "a belief has no `load`"),
        ("on_dig(me, it)", "it.other", "`dig` has no `other`"),
        ("on_dig(me, it)", "it.agent.intends(\"work\")", "only for `me`"),
        ("perceives(me, it)", "it.asker", "has no `asker`"),
        ("perceives(me, it)", "switch it.name { \"dog\" => 1, _ => 2 }", "called `dog`"),
        ("meets(me, you)", "me.pursue(\"bother\", [you], 9)", "cannot be called with"),
        ("meets(me, you)", "me.pursue(\"bother\", you)", "not given the things"),
        ("meets(me, you)", "me.pursue(\"bother\", [you.id()])", "not given the things"),
        ("meets(me, you)", "me.believes(\"rivals\", [you])", "not given the things"),
        ("meets(me, you)", "me.is_at(\"outdoors\")", "cannot be called with"),
        ("meets(me, you)", "me.is_doing(\"trip\")", "befalls"),
        ("meets(me, you)", "random(6)", "cannot be called with"),
        ("meets(me, you)", "you.name", "a thing has no `name`"),
        ("meets(me, you)", "let mate = you.mate; mate == \"ann\"", "a thing with text"),
        ("meets(me, you)", "\"Ann\" != you.id()", "called `Ann`"),
        ("meets(me, you)", "you.load == \"3\"", "a number with text"),
        ("meets(me, you)", "let mood = you.mood; mood == \"angry\"", "called `angry`"),
        ("meets(me, you)", "me.believes(\"rivals\", [me, you]) == \"yes\"", "with text"),
        ("meets(me, you)", "hour() >= 930", "never true"),
        ("meets(me, you)", "if you.mate { 1 }", "not a condition"),
        ("goal_value(me, aim, at)", "me.drop(\"work\"); 1", "may only weigh"),
    ];
    for (hook, body, said) in cases {
        let found = doubts(&format!("fn {hook} {{ {body} }}"));
        assert!(found.len() == 1 && found[0].contains(said), "{body}: {found:?}");
    }
}

#[test]
fn check_says_nothing_of_what_may_work() {
    let script = "fn twice() { this * 2 }
fn on_trip(me, it) { if it.who == me || it.agent.intends(\"work\") { me.reflex(\"dig\"); } }
fn goal_value(me, goal, venue) { goal.priority }
fn learns(me, news) { me.drop(\"work\"); news.value == \"calm\" || news.value == 3 || news.things[0].load > 1 }
fn meets(me, other) {
    let x = 1; x = \"a\";
    let tools = #{ len: |a, b| a };
    let words = [\"a\"].map(|other| other + \"b\");
    x == \"a\" && other.mate == () && other.id() == \"ann\" && hour() < 24 && me.load.twice() > 1
        && tools.len(1, 2) > 0 && me.load.to_int().abs() > words.len() && other.taste(me) < 0.5
}";
    assert_eq!(doubts(script), [""; 0]);
    let script = "fn is_mine(goal) { goal.name == \"x\" && goal.mood == \"odd\" }
fn meets(me, other) {
    let today = day(); today.truncate(3);
    let mine = #{ name: \"x\", mood: \"odd\", bump: || 1 };
    today == \"mon\" && is_mine(mine) && mine.bump() == 1
}";
    assert_eq!(doubts(script), [""; 0]);
}
