//! What one agent thinks that another believes.

use folkways::{Project, Simulation};

use crate::support::*;

const MARBLES: &str = r#"
kind Soul is Agent { imagines minds 2 deep }
kind Box
relation hidden_in(box: Box) secret
action hide(me: Soul, old: Box, new: Box) {
  causes not hidden_in(old)
  causes hidden_in(new)
  takes 10 seconds
}
action mention(me: Soul, other: Soul, box: Box) {
  needs me at other
  tells other about hidden_in(box)
}
goal move_it(me: Soul, old: Box, new: Box) { wants done hide(me, old, new) }
goal visit(me: Soul, place: Place) { wants me at place }
goal tell(me: Soul, other: Soul, box: Box) { wants done mention(me, other, box) }
"#;

/// All three see the marble go into the basket. Then Bob goes out, and Ann moves it to the tin.
const MOVED: &str = r#"
places: {hall: , yard: }
things:
  ann: {is: Soul, at: hall}
  bob: {is: Soul, at: hall}
  cy: {is: Soul, at: hall}
  basket: {is: Box, at: hall}
  tin: {is: Box, at: hall}
timeline:
  "06:01": move_it(bob, tin, basket)
  "06:05": visit(bob, yard)
  "06:15": move_it(ann, basket, tin)
"#;

fn after(more: &str) -> Simulation {
    play(MARBLES, &format!("{MOVED}{more}"), 60).1
}

#[track_caller]
fn assert_all(town: &Simulation, conditions: &[&str]) {
    conditions.iter().for_each(|condition| assert!(holds(town, condition), "{condition}"));
}

#[test]
fn one_who_was_away_is_thought_to_believe_what_is_no_longer_so() {
    assert_all(
        &after(""),
        &[
            "ann believes hidden_in(tin) and not hidden_in(basket)",
            "bob believes hidden_in(basket)",
            "ann believes bob believes hidden_in(basket) and not hidden_in(tin)",
            "ann believes cy believes hidden_in(tin)",
            "ann believes cy believes bob believes hidden_in(basket)",
            "bob believes ann believes hidden_in(basket)",
        ],
    );
}

#[test]
fn one_who_missed_a_telling_is_thought_to_be_wrong_about_another_mind() {
    let town = after("  \"06:20\": visit(cy, yard)\n  \"06:30\": tell(cy, bob, tin)\n");
    assert_all(
        &town,
        &[
            "bob believes hidden_in(tin)",
            "cy believes bob believes hidden_in(tin)",
            "ann believes bob believes not hidden_in(tin)",
            // The second order: Cy knows that Ann is wrong about Bob.
            "cy believes ann believes bob believes not hidden_in(tin)",
            "bob believes cy believes bob believes hidden_in(tin)",
        ],
    );
    let of_cy = town.ascriptions("cy").unwrap();
    let about_bob =
        of_cy.iter().find(|it| it.to_string() == "ann believes bob believes not hidden_in(tin)");
    assert!(about_bob.is_some_and(|it| it.differs && it.is_right), "{of_cy:#?}");
    let of_ann = town.ascriptions("ann").unwrap();
    assert!(!of_ann.iter().any(|it| it.to_string().contains("hall believes")), "{of_ann:#?}");
    let mistake = of_ann.iter().find(|it| it.to_string() == "bob believes not hidden_in(tin)");
    assert!(mistake.is_some_and(|it| !it.is_right), "{of_ann:#?}");
}

#[test]
fn one_mind_deep_takes_others_to_think_that_everyone_believes_as_they_do() {
    let (_, town) = play(&MARBLES.replace("2 deep", "1 deep"), MOVED, 60);
    assert_all(
        &town,
        &[
            "ann believes bob believes hidden_in(basket)",
            "ann believes cy believes bob believes hidden_in(tin)",
        ],
    );
}

#[test]
fn a_goal_can_rest_on_what_another_is_thought_to_believe() {
    let kb = format!(
        "{MARBLES}goal put_right(me: Soul, other: Soul, box: Box) {{
          when hidden_in(box) and other is not me and other believes not hidden_in(box)
          wants other believes hidden_in(box)
        }}"
    );
    let (chronicle, town) = play(&kb, MOVED, 60);
    let told = log(&chronicle, &[folkways::HappeningKind::Done]);
    assert!(
        told.iter().any(|line| line.contains("mention") && line.ends_with("bob tin")),
        "{told:#?}"
    );
    assert!(holds(&town, "bob believes hidden_in(tin)"));
}

#[test]
fn what_is_thought_of_others_outlasts_a_save() {
    let town = after("");
    let (resumed, _) = Simulation::from_bytes(&town.to_bytes().unwrap()).unwrap();
    assert!(town.ascriptions("ann").unwrap().len() > 3);
    assert_eq!(resumed.ascriptions("ann"), town.ascriptions("ann"));
}

#[test]
fn the_command_line_lists_it() {
    let files = folder(&[("rules.kb", MARBLES), ("scene.yaml", &format!("use: rules\n{MOVED}"))]);
    let (code, told, _) = folkways(files.path(), "plan scene.yaml ann --at 06:30 --beliefs");
    assert_eq!(code, 0);
    assert!(
        told.contains("\nThinks that:\n")
            && told.contains("  bob believes hidden_in(basket), unlike ann\n"),
        "{told}"
    );
    let (_, json, _) = folkways(files.path(), "plan scene.yaml ann --at 06:30 --beliefs --json");
    assert!(json.contains(r#"{"minds":["bob"],"fact":"hidden_in(basket)","name":"hidden_in","args":["basket"],"value":true,"differs":true,"right":true}"#), "{json}");
}

#[test]
fn a_script_can_ask_as_deep_as_its_agent_imagines() {
    let outcome = |question: &str| {
        let script = format!(
            r#"fn decide(me, goal, venue) {{
                let bob = thing("bob"); let cy = thing("cy"); let basket = thing("basket");
                if me == thing("ann") && goal.name == "visit" && {question} {{ me.pursue("tell", [cy, basket]); }}
                0
            }}"#
        );
        let scene =
            format!("use: rules\nscripts: [minds.rhai]\n{MOVED}  \"06:20\": visit(ann, yard)\n");
        let files = [("rules.kb", MARBLES), ("minds.rhai", &script), ("scene.yaml", &scene)];
        let mut town = load(&files).start(1);
        let has_told = deeds(&run(&mut town, 60)).contains(&"mention");
        (has_told, town.take_diagnostics().iter().map(|it| it.to_string()).collect::<String>())
    };
    assert_eq!(outcome(r#"me.thinks(bob, "hidden_in", [basket])"#), (true, String::new()));
    assert_eq!(outcome(r#"me.thinks(cy, "hidden_in", [basket])"#), (false, String::new()));
    assert_eq!(outcome(r#"me.thinks([cy, bob], "hidden_in", [basket])"#), (true, String::new()));
    assert_eq!(outcome(r#"me.thinks(cy, basket, "place") == me.place"#), (true, String::new()));
    let (_, errors) = outcome(r#"me.thinks([cy, bob, cy], "hidden_in", [basket])"#);
    assert!(errors.contains("write `imagines minds 3 deep` in the kind Soul"), "{errors}");
}

#[test]
fn a_rule_that_reads_deeper_than_anyone_imagines_is_refused() {
    let kb = format!(
        "{MARBLES}goal wonder(me: Soul, a: Soul, b: Soul, box: Box) {{
          when a believes b believes a believes hidden_in(box)
          wants yes
        }}"
    );
    let files = folder(&[("rules.kb", &kb), ("scene.yaml", &format!("use: rules\n{MOVED}"))]);
    let errors = Project::check(&[files.path()]).to_string();
    assert!(errors.contains("add `imagines minds 3 deep` to `Soul`"), "{errors}");
    for (clause, message) in [
        ("kind Box { imagines minds 1 deep }", "only an agent imagines minds"),
        ("kind Soul is Agent { imagines minds 99 deep }", "this is not a depth"),
        ("kind Soul is Agent { imagines minds 1.5 deep }", "this is not a depth"),
    ] {
        assert!(findings(clause, "").iter().any(|found| found == message), "{clause}");
    }
}
