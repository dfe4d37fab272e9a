//! Rhai hooks.

use folkways::HappeningKind::{Action, Goal};
use folkways::{Happening, Simulation};

use crate::support::*;

const KB: &str = "
kind Guest is Agent { shy: yes or no = no }
action sing(me: Guest) { takes 5 minutes }
action dance(me: Guest) { takes 5 minutes }
action clap(me: Guest, star: Guest) { takes 1 second }
goal song(me: Guest) { wants done sing(me) }
goal jig(me: Guest) {\n wants done dance(me)\n priority 40\n}
goal applaud(me: Guest, star: Guest) { wants done clap(me, star) }
";
const SCENE: &str = "
use: rules
scripts: party
places: {hall: , yard: }
things:
  ann: {is: Guest, at: hall}
  bob: {is: Guest, at: hall}
  cy: {is: Guest, at: hall, shy: yes}
  di: {is: Guest, at: yard}
timeline: {start: [song(ann), jig(ann)]}
";

fn party(script: &str) -> (Vec<Happening>, Simulation) {
    let mut town =
        load(&[("rules.kb", KB), ("scene.yaml", SCENE), ("party.rhai", script)]).start(1);
    (run(&mut town, 30), town)
}

fn actions(chronicle: &[Happening]) -> Vec<String> {
    chronicle
        .iter()
        .filter(|h| h.kind == Action)
        .map(|h| format!("{} {}", h.args[0], h.name))
        .collect()
}

#[test]
fn a_policy_changes_which_goal_comes_first() {
    assert_eq!(actions(&party("").0), ["ann sing", "ann dance"]);
    let script = r#"fn goal_value(me, goal, venue) { if goal.name == "jig" { goal.priority + 20 } else { goal.priority } }"#;
    assert_eq!(actions(&party(script).0), ["ann dance", "ann sing"]);
}

#[test]
fn only_those_who_saw_it_react_and_a_second_later() {
    let (chronicle, _) =
        party(r#"fn on_sing(me, seen) { if !me.shy { me.pursue("applaud", [seen.agent]); } }"#);
    let [applause] = all(&chronicle, Goal, "applaud")[..] else { panic!("{chronicle:#?}") };
    assert_eq!(
        (&applause.args[..], applause.time.millis()),
        (&["bob".to_owned(), "ann".to_owned()][..], clock(6, 5) + 1000)
    );
    assert_eq!(chronicle[applause.causes[0] as usize - 1].name, "sing");
}

#[test]
fn a_hook_that_fails_is_reported_once_at_its_line_and_its_intents_are_dropped() {
    // Rhai gives no line for a limit, so the hook's own stands in.
    for (body, line, hint) in [
        ("loop { }", 1, "does a loop never end?"),
        ("throw \"oops\";", 3, "oops"),
        ("seen.agent.home.roofed;", 3, "is nothing"),
        ("seen.agent.pursue(\"jig\");", 3, "only for `me`"),
        ("let s = \"x\"; loop { s += s; }", 1, "too large"),
    ] {
        let (chronicle, mut town) =
            party(&format!("fn on_sing(me, seen) {{\n me.pursue(\"jig\");\n {body}\n}}"));
        assert_eq!(actions(&chronicle), ["ann sing", "ann dance"], "{body}");
        let [diagnostic] = &town.take_diagnostics()[..] else { panic!("{body}") };
        assert!(
            diagnostic.hint().contains(hint) && diagnostic.location().unwrap().1 == line,
            "{diagnostic}"
        );
    }
}

#[test]
fn a_policy_that_returns_no_number_gives_way_to_the_kbs_priorities() {
    let (chronicle, mut town) = party("fn goal_value(me, goal, venue) { goal.name }");
    assert_eq!(actions(&chronicle), ["ann sing", "ann dance"]);
    assert!(town.take_diagnostics()[0].hint().contains("must return a number"));
}
