//! A keeper takes the steps that lift a norm, before the step that it forbids.

use folkways::HappeningKind::*;
use folkways::Project;

use crate::support::*;

const FORGE: &str = "kind Smith is Agent { is_gloved: yes or no = no }
kind Anvil
kind Peg
kind Smithy is Place
action glove(me: Smith, peg: Peg) { needs me at peg\n causes me.is_gloved becomes yes\n takes 1 minute }
action hammer(me: Smith, anvil: Anvil) { needs me at anvil\n takes 5 minutes }
goal work(me: Smith) { wants done hammer(me, _) }
goal visit(me: Smith, place: Place) { wants me at place }
";

fn forge(norm: &str, pegs: &str, goal: &str) -> Project {
    let scene = format!(
        "use: rules\nplaces:\n  lane: Place\n  works: {{rooms: {{shop: Smithy, store: Place}}}}
things: {{ulf: {{is: Smith, at: lane}}, anvil: {{is: Anvil, at: shop}}, {pegs}}}
timeline: {{start: '{goal}'}}"
    );
    load(&[("rules.kb", &format!("{FORGE}{norm}")), ("scene.yaml", &scene)])
}

const NO_BARE_HANDS: &str =
    "norm gloves(me: Smith) { when not me.is_gloved\n forbids hammer(me, _) }";
const NO_ENTRY: &str =
    "norm gloves(me: Smith, shop: Smithy) { when not me.is_gloved\n forbids go(me, shop) }";

#[test]
fn a_step_that_only_keeps_a_norm_is_taken_even_if_it_is_in_another_room() {
    let project = forge(NO_BARE_HANDS, "peg: {is: Peg, at: store}", "work(ulf)");
    let chronicle = run(&mut project.start(1), 20);
    assert_eq!(deeds(&chronicle), ["glove", "hammer"]);
    assert_eq!(log(&chronicle, &[Failed, Breach]), [""; 0]);
    let answer =
        project.start(1).why_not("ulf", "glove", project.moment("06:00").unwrap()).unwrap();
    assert!(answer.to_string().contains("Ulf is pursuing \"work\""), "{answer}");
}

#[test]
fn a_norm_about_a_room_on_the_way_is_kept_too() {
    let project = forge(NO_ENTRY, "peg: {is: Peg, at: lane}", "visit(ulf, store)");
    let chronicle = run(&mut project.start(1), 20);
    assert_eq!(deeds(&chronicle), ["glove"]);
    assert_eq!(log(&chronicle, &[Breach]), [""; 0]);
    assert_eq!(all(&chronicle, Achieved, "visit").len(), 1);
}

#[test]
fn why_not_says_that_a_goal_was_left_undone_for_a_norm() {
    let norm = NO_BARE_HANDS.replace(" }", "\n offence 90 }");
    let project = forge(&norm, "", "work(ulf)");
    let answer =
        project.start(1).why_not("ulf", "gloves", project.moment("06:10").unwrap()).unwrap();
    assert!(
        answer.to_string().contains("has left \"work\" undone sooner than break it"),
        "{answer}"
    );
}

#[test]
fn with_a_goal_for_each_thing_an_order_is_kept_without_a_false_start() {
    let kb = "kind Rung { height: 1..9\n is_fixed: yes or no = no }
        action fix(me: Agent, rung: Rung) { needs not rung.is_fixed\n causes rung.is_fixed becomes yes\n takes 1 minute }
        goal mend(me: Agent, rung: Rung) { when not rung.is_fixed\n wants rung.is_fixed }
        norm from_below(me: Agent, rung: Rung) {
          when some lower: Rung where lower.height < rung.height and not lower.is_fixed
          forbids fix(me, rung)
        }";
    let rungs = [3, 1, 4, 2]
        .map(|height| format!("rung_{height}: {{is: Rung, height: {height}, at: barn}}"));
    let scene = format!(
        "places: {{barn: }}\nthings: {{ulf: {{is: Agent, at: barn}}, {}}}",
        rungs.join(", ")
    );
    let project = load(&[("rules.kb", kb), ("scene.yaml", &format!("use: rules\n{scene}"))]);
    for seed in 0..8 {
        let told = log(&run(&mut project.start(seed), 10), &[Action, Failed, Breach]);
        let expected = [1, 2, 3, 4]
            .map(|height| format!("06:0{}:00 action fix ulf rung_{height}", height - 1));
        assert_eq!(told, expected);
    }
}
