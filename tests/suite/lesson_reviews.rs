//! What `check` and `explore` find in a lesson.

use serde_json::{Value, json};

use crate::sitting::*;
use crate::support::*;

const FLAWED: &str = r#"
kind Guest is Agent {
  has_left: yes or no = no
  is_locked_in: yes or no = no
}
action leave(me: Guest) {
  needs not me.is_locked_in
  causes me.has_left becomes yes
}
action lock_up(me: Guest) { causes me.is_locked_in becomes yes }
action fly(me: Guest) { needs me.has_left and me.is_locked_in }
action tidy(me: Guest) { needs not me.has_left }
norm never_fly(me: Guest) { forbids fly(me) }
norm fly_first(me: Guest) {
  before leave(me)
  requires fly(me)
}
norm never_tidy(me: Guest) { forbids tidy(me) }
question how_high(me: Guest) {
  after fly(me)
  asks en "How high?"
  right en "Very"
  wrong en "Not very"
}
"#;

#[test]
fn explore_finds_dead_ends_and_what_never_comes_up() {
    let scene = "use: rules\nfor: 20m\nthings: {sam: Guest}\nplayer: {is: sam, ends: sam.has_left}";
    let folder = folder(&[("rules.kb", FLAWED), ("scene.yaml", scene)]);
    let found: Value =
        serde_json::from_str(&folkways(folder.path(), "explore . --seeds 30 --json").1).unwrap();
    let of = |key: &str, part: &dyn Fn(&Value) -> Value| -> Value {
        found["lesson"][key].as_array().unwrap().iter().map(part).collect()
    };
    let names = |key| of(key, &|rule| rule["name"].clone());
    assert_eq!(
        of("dead_ends", &|end| end["choices"].as_array().unwrap().last().unwrap().clone()),
        json!(["lock_up(sam)"])
    );
    assert_eq!(
        ["never_offered", "never_kept", "never_broken", "never_asked"].map(names),
        [
            json!(["fly"]),
            json!(["never_fly", "fly_first"]),
            json!(["never_fly"]),
            json!(["how_high"])
        ]
    );
}

#[test]
fn a_map_has_each_branch_and_the_customs_that_it_bears_on() {
    let rules = r#"conversation press(host: Host, guest: Guest) {
          host en "More <tea>?"
          guest chooses cup {
            beg_off en "No.", once { back to cup }
            grab en "Give it here."
          }
        }
        norm no_grabbing(me: Guest) { forbids grab(me, _) }"#;
    let folder = folder(&[
        ("rules.kb", &[PARLOUR, rules].concat()),
        ("scene.yaml", &format!("use: rules\n{PARLOUR_SCENE}")),
    ]);
    let wanted = "press
├─ host: “More <tea>?”
└─ guest chooses (menu 1)
   ├─ beg_off: “No.”  [once]
   │  └─ back to menu 1
   └─ grab: “Give it here.”  [breaks no_grabbing]
";
    assert_eq!(folkways(folder.path(), "explore . --map press").1, wanted);
    assert_eq!(folkways(folder.path(), "explore . --map press --out map.svg").0, 0);
    assert!(
        std::fs::read_to_string(folder.path().join("map.svg"))
            .unwrap()
            .contains("More &lt;tea&gt;?")
    );
    assert_eq!(folkways(folder.path(), "explore . --map bow").0, 2);
}

fn codes(lines: &str) -> Vec<String> {
    let kb = format!(
        "kind Clerk is Agent {{ agrees: yes or no = yes }}\naction reply(me: Clerk, other: Clerk) {{\ncauses me.agrees becomes no\n{lines}\n}}"
    );
    let codes = findings(&kb, "things: {a: Clerk, b: Clerk}").into_iter();
    codes.filter(|finding| finding.contains("twin") || finding.contains("variant of")).collect()
}

#[test]
fn a_line_with_no_twin_is_reported_and_gets_no_gloss_from_another() {
    let lines = "speaks en \"Yes.\" if me.agrees\nspeaks en \"No.\"\nspeaks es \"No.\"";
    assert_eq!(codes(lines).len(), 1);
    assert_eq!(codes(&format!("{lines}\nspeaks es \"Sí.\" if me.agrees")), [""; 0]);

    let kb = "kind Clerk is Agent { agrees: yes or no = yes }
        mishap reply(me: Clerk) {
          causes me.agrees becomes no
          speaks en \"Yes.\" if me.agrees
          speaks en \"We will not.\"
          speaks es \"No.\"
        }";
    let mut town = town(kb, "things: {a: Clerk}\ntimeline: {start: reply(a)}");
    town.set_language("es", Some("en")).unwrap();
    let line = run(&mut town, 1).into_iter().flat_map(|happening| happening.speech).next().unwrap();
    assert_eq!((&*line.text, line.gloss.as_deref()), ("No.", Some("We will not.")));
}

#[test]
fn turns_that_would_be_taken_for_variants_are_reported_and_real_variants_are_not() {
    let [one, two, three, four] =
        ["speaks en \"1\"", "other speaks en \"2\"", "speaks en \"3\"", "other speaks en \"4\""];
    assert_eq!(codes(&[one, two, three, four].join("\n")).len(), 1);
    assert_eq!(codes(&[one, three, two, four].join("\n")), [""; 0]);
}

#[test]
fn a_choice_with_no_words_needs_no_translation() {
    let kb = "conversation chat(a: Agent, b: Agent) {\na en \"Hi\" es \"Hola\"\nb chooses {\nnod en \"\"\n}\n}";
    assert!(
        findings(kb, "things: {x: Agent}").iter().all(|finding| !finding.contains("not given"))
    );
}
