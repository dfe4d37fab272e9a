//! The default policy, and the scripts with which groups replace parts of it.

use folkways::{Diagnostic, Happening, HappeningKind, Project};

use crate::support::*;

const KB: &str = "use daily_life
layer folk { hill, river }
group hillfolk {
  members folk is hill
  policy \"hill.rhai\"
}
goal shout(me: Person) {
  wants done yell(me)
  priority urgent
}
action yell(me: Person) { takes 1 second }
";

const SCENE: &str = "use: rules
scripts: [culture.rhai]
start: '09:00'
places: {green: Green, square: Square}
crowds:
  hill: {count: 4, is: Person, folk: hill, hunger: 0}
  river: {count: 4, is: Person, folk: river, hunger: 0}
";

fn morning(script: &str) -> (Vec<Happening>, Vec<Diagnostic>) {
    let mut town = load(&[("rules.kb", KB), ("scene.yaml", SCENE), ("hill.rhai", script)]).start(1);
    (run(&mut town, 240), town.take_diagnostics())
}

/// How often a crowd stands by, wanders and gathers.
fn pastimes(chronicle: &[Happening], crowd: &str) -> [usize; 3] {
    ["stand_by", "wander", "gather"].map(|goal| {
        all(chronicle, HappeningKind::Goal, goal)
            .iter()
            .filter(|happening| happening.args[0].starts_with(crowd))
            .count()
    })
}

#[test]
fn a_groups_script_replaces_one_function_for_its_members_alone() {
    let (chronicle, problems) = morning("fn odds(state) { #{ wander: 1.0 } }");
    assert_eq!(problems, []);
    assert!(
        matches!(pastimes(&chronicle, "hill"), [0, (20..), 0]),
        "{:?}",
        pastimes(&chronicle, "hill")
    );
    assert!(!pastimes(&chronicle, "river").contains(&0));
}

#[test]
fn rewards_can_take_the_place_of_odds() {
    for (index, liked) in ["idle", "wander", "gather"].into_iter().enumerate() {
        let script = format!(
            "fn reward(state, action) {{ if action == \"{liked}\" {{ 80 }} else {{ 0 }} }}"
        );
        let (chronicle, problems) = morning(&script);
        let counts = pastimes(&chronicle, "hill");
        assert!(
            problems.is_empty() && 10 * counts[index] > 9 * counts.iter().sum::<usize>(),
            "{liked}: {counts:?} {problems:?}"
        );
    }
}

#[test]
fn value_iteration_refuses_a_state_that_it_could_not_tell_from_another() {
    let script = "fn edges(state) { #{} }
    fn decide(me, goal, venue) { value_iteration(\"edges\", #{ who: [me] }, 0.9); 0 }";
    assert!(morning(script).1[0].to_string().contains("use its `.id()`"));
}

#[test]
fn value_iteration_finds_the_values_that_algebra_does() {
    // V(far) = 10, so V(near) = -1 + 0.9 (V(far) + V(near)) / 2, which is 3.5 / 0.55.
    let script = "fn edges(state) {
      if state == \"far\" { #{ cash: #{ reward: 10 } } }
      else { #{ cash: #{ reward: 2 }, climb: #{ reward: -1, next: [[0.5, \"far\"], [0.5, \"near\"]] } } }
    }
    fn decide(me, goal, venue) {
      let worth = value_iteration(\"edges\", \"near\", 0.9);
      throw `${(worth.climb * 1e6).round()} ${worth.cash}`;
    }";
    assert!(morning(script).1[0].to_string().contains("6363636.0 2.0"), "{:?}", morning(script).1);
}

#[test]
fn a_script_that_fails_gives_one_diagnostic_and_the_default_takes_over() {
    let (default, _) = morning("");
    for (body, line, hint) in [
        (
            "let n = 0;\n for i in 0..3 { n += i; }\n loop {\n for i in 0..3 { n += cost(\"idle\"); }\n }",
            5,
            "does a loop never end?",
        ),
        ("loop {}", 3, "does a loop never end?"),
        ("let n = 1;\n throw \"no\";", 4, "no"),
        ("\"soon\"", 1, "it must return a number"),
        ("-5", 1, "it must return 0"),
        ("decide(me, goal, venue)", 3, "too deeply"),
        ("value_iteration(\"cost\", \"idle\", 0.5)", 3, "must give a map"),
    ] {
        let (chronicle, problems) =
            morning(&format!("fn decide(me, goal, venue) {{\n me.pursue(\"shout\");\n {body}\n}}"));
        let [problem] = &problems[..] else { panic!("{body}: {problems:?}") };
        let (file, found, _) = problem.location().unwrap();
        assert!(file.ends_with("hill.rhai") && problem.to_string().contains(hint), "{problem}");
        assert!(found == line || (hint == "too deeply" && found < line), "{problem}");
        assert!(chronicle == default, "{body}");
    }
}

#[test]
fn a_fault_in_a_replaced_helper_is_placed_in_the_groups_file() {
    let (_, problems) = morning("\nfn cost(action) {\n  action.len() / 0\n}");
    let places: Vec<_> = problems
        .iter()
        .map(|problem| {
            problem.location().map(|(path, line, _)| (path.ends_with("hill.rhai"), line))
        })
        .collect();
    assert_eq!(places, [Some((true, 3))]);
}

#[test]
fn rewards_cannot_depend_on_the_moment() {
    let (_, problems) = morning("fn reward(state, action) { hour() }");
    assert!(problems[0].to_string().contains("may depend only on the state"), "{problems:?}");
}

#[test]
fn a_replacement_that_replaces_nothing_is_caught_before_the_run() {
    for (script, hint) in [
        ("fn odsd(state) { 1 }", "did you mean `odds`?"),
        ("fn odds() { 1 }", "write `fn odds(state)`"),
    ] {
        let folder = folder(&[("rules.kb", KB), ("scene.yaml", SCENE), ("hill.rhai", script)]);
        let errors = Project::load(folder.path().join("scene.yaml")).unwrap_err().to_string();
        assert!(errors.contains(hint), "{errors}");
    }
}

#[test]
fn a_run_with_a_failed_policy_goes_on_and_exits_with_1() {
    let folder = folder(&[
        ("rules.kb", KB),
        ("scene.yaml", SCENE),
        ("hill.rhai", "fn odds(state) { loop {} }"),
    ]);
    let (code, story, errors) = folkways(folder.path(), "run scene.yaml --for 2h");
    assert_eq!((code, errors.matches("error").count()), (1, 1), "{errors}");
    assert!(errors.contains("hill.rhai:1:18") && story.contains("\n10:"), "{errors}");
}

#[test]
fn a_slip_in_odds_or_rewards_is_named_with_the_groups_file() {
    for (script, hint) in [
        ("fn odds(state) { #{ exceute: 1 } }", "'odds' names 'exceute'"),
        ("fn odds(state) { #{ idle: -1, wander: 2 } }", "below 0"),
        ("fn reward(state, action) { if action == \"idle\" { 1 } }", "gives nothing for 'wander'"),
    ] {
        let (_, problems) = morning(script);
        assert!(
            problems[0].hint().contains(hint) && problems[0].hint().contains("hill.rhai"),
            "{problems:?}"
        );
    }
}

#[test]
fn value_iteration_refuses_more_outcomes_than_it_could_soon_weigh() {
    let script = "fn edges(state) {
      let next = [[0.0, state + 1]];
      next.pad(500, [0.0, 0]);
      #{ on: #{ reward: 1, next: next } }
    }
    fn decide(me, goal, venue) { value_iteration(\"edges\", 0, 0.9); 0 }";
    let mut town = load(&[("rules.kb", KB), ("scene.yaml", SCENE), ("hill.rhai", script)]).start(1);
    town.next_decision(None).unwrap();
    assert!(town.take_diagnostics()[0].to_string().contains("over 100000 moves"));
}
