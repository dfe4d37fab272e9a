//! `why` about what scripts do, and why-not about what nobody chooses.

use folkways::{Explanation, Project};

use crate::support::*;

fn why_not(project: &Project, agent: &str, rule: &str, at: &str) -> Explanation {
    project.start(1).why_not(agent, rule, project.moment(at).unwrap()).unwrap()
}

/// The file and line of the first reason that has some text.
fn place_of(answer: &Explanation, text: &str) -> String {
    let reason = answer.reasons.iter().find(|reason| reason.text.contains(text));
    let (path, line, _) =
        reason.unwrap_or_else(|| panic!("no `{text}` in\n{answer}")).location().unwrap();
    format!("{}:{line}", path.rsplit('/').next().unwrap())
}

fn scripted() -> Project {
    let kb = "kind Hen is Agent { pluck: 0..100 = 90 }
        goal chase(me: Hen, rival: Hen) { wants done peck(me, rival) }
        goal brood(me: Hen) { wants done peck(me, me) }
        action peck(me: Hen, rival: Hen) {
          uses mouth
          takes 5 minutes
        }
        action flap(me: Hen) {
          uses hands
          takes 5 minutes
        }
        mishap thunder() { }";
    let script = r#"fn is_bold(me) { explain("pluck", me.pluck) > 50 }
        fn meets(me, other) {
            if is_bold(me) {
                me.pursue("chase", [other]);
                me.reflex("flap");
            }
        }
        fn on_thunder(me, seen) { me.pursue("brood"); }"#;
    let scene = "use: rules\nscripts: [coop.rhai]\nplaces: {coop: Place}
things:
  red: {is: Hen, at: coop}
  dot: {is: Hen, at: coop, pluck: 5}";
    load(&[("rules.kb", kb), ("coop.rhai", script), ("scene.yaml", scene)])
}

#[test]
fn why_names_the_script_hook_and_line_behind_a_goal_and_a_reflex() {
    let project = scripted();
    let answer = project.start(1).why("red", project.moment("06:01").unwrap()).unwrap();
    assert!(answer.summary.contains("because the hook `meets` in "), "{answer}");
    assert_eq!(place_of(&answer, "about Dot, and has Red take on \"chase\""), "coop.rhai:4");
    assert_eq!(place_of(&answer, "has Red take on \"flap\""), "coop.rhai:5");
    assert_eq!(place_of(&answer, "Pluck: 90."), "coop.rhai:1");
}

#[test]
fn why_not_names_the_hook_that_could_have_raised_a_goal() {
    let project = scripted();
    let declined = why_not(&project, "dot", "chase", "06:30");
    assert!(
        declined.summary.ends_with("has been called once, and did not ask for it."),
        "{declined}"
    );
    assert_eq!(place_of(&declined, "could raise it"), "coop.rhai:4");
    assert_eq!(place_of(&declined, "Pluck: 5."), "coop.rhai:1");
    let uncalled = why_not(&project, "dot", "brood", "06:30");
    assert!(uncalled.summary.contains("`on_thunder`"), "{uncalled}");
    assert_eq!(place_of(&uncalled, "never been called for Dot"), "coop.rhai:8");
}

fn farm() -> Project {
    let kb = "kind Hand is Agent {
          wet: yes or no = no
          is_local: yes or no = no
        }
        kind Rake { is_lying: yes or no = no }
        kind Well is Place
        goal chore(me: Hand) { wants done sweep(me) }
        goal rest(me: Hand) { wants done sit(me) }
        goal dance(me: Hand) { wants done sit(me) }
        action sit(me: Hand) { takes 1 minute }
        action wash(me: Hand) { takes 1 second }
        action sweep(me: Hand) {
          takes 1 minute
          sometimes 0% sneeze { }
        }
        mishap chill(hand: Hand) {
          about every 1 minute
          needs hand.wet
        }
        mishap tread(hand: Hand, rake: Rake) {
          upon sweep(hand)
          needs rake.is_lying
        }
        mishap windfall(hand: Hand) { about every 9000 weeks }
        mishap doze(hand: Hand) { upon wash(hand) }
        occasion fair() {
          every day at 06:10
          lasts 5 minutes
          role guest: Hand where guest.is_local pursues dance(guest)
        }
        occasion harvest() {
          every friday at 09:00
          lasts 1 hour
        }
        occasion blessing(well: Well) {
          every day at 06:10
          lasts 1 hour
        }
        group locals of Hand { members is_local }
        norm no_dust(me: Hand) {
          among locals
          judges anyone
          forbids sweep(me)
        }
        norm dry_seats(me: Hand) {
          when me.wet
          forbids sit(me)
        }
        norm clean_hands(me: Hand) {
          before sit(me)
          requires wash(me)
          among locals
        }";
    let scene = "use: rules\nplaces: {barn: Place, field: Place}
things:
  ivo: {is: Hand, at: barn}
  pia: {is: Hand, at: barn}
  una: {is: Hand, at: field, is_local: yes}
  rake: {is: Rake, at: barn}
timeline:
  '06:01': chore(ivo)
  '06:04': rest(ivo)";
    load(&[("rules.kb", kb), ("scene.yaml", scene)])
}

fn assert_reasons(cases: &[(&str, &str, &str)]) {
    let project = farm();
    for (agent, rule, reason) in cases {
        let answer = why_not(&project, agent, rule, "06:30");
        assert!(answer.summary.contains(reason), "no `{reason}` in\n{answer}");
        assert!(answer.reasons.iter().any(|reason| reason.location().is_some()), "{answer}");
    }
}

#[test]
fn why_not_says_what_stood_in_a_mishaps_way() {
    assert_reasons(&[
        ("ivo", "chill", "Ivo is not wet"),
        ("ivo", "tread", "came into question once"),
        ("ivo", "sneeze", "its chance of 0% never came up"),
        ("ivo", "windfall", "it comes at random"),
        ("ivo", "doze", "it follows \"wash\""),
    ]);
    assert_eq!(place_of(&why_not(&farm(), "ivo", "tread", "06:30"), "rake"), "rules.kb:22");
}

#[test]
fn why_not_says_when_an_occasion_is_due_and_why_it_gave_no_role() {
    assert_reasons(&[
        ("ivo", "harvest", "it is not due until friday 09:00"),
        ("ivo", "blessing", "there is no well"),
        ("ivo", "fair", "did happen, at 06:10, but Ivo had no role"),
        ("ivo", "dance", "Ivo is not local"),
    ]);
}

#[test]
fn why_not_says_why_a_norm_was_not_broken_or_gave_no_offence() {
    assert_reasons(&[
        ("pia", "no_dust", "which Pia has not done"),
        ("ivo", "no_dust", "nobody took offence, since it is no custom of Pia"),
        ("ivo", "dry_seats", "it did not apply: Ivo is not wet"),
        ("ivo", "clean_hands", "Ivo does not keep it"),
        ("una", "clean_hands", "Una kept it with \"wash\""),
    ]);
}
