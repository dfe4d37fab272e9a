//! Who in a crowd notices a happening, and how far sight and sound carry.

use std::collections::BTreeSet;
use std::time::Duration;

use folkways::HappeningKind::*;
use folkways::{Happening, Project};

use crate::support::*;

const TWO_MINUTES: Duration = Duration::from_secs(120);

const FAIR: &str = "
kind Idler is Agent { on_duty: yes or no = no }
kind Warden is Agent
kind Watch
relation crooked(who: Agent) secret
action swipe(me: Agent, watch: Watch) {
  causes watch.holder becomes me
  causes crooked(me)
}
action whistle(me: Agent) { takes 1 second }
";

/// A thief among 200, with a warden 25 m off.
fn fair(rules: &str, script: &str, timeline: &str) -> Project {
    let scene = format!(
        r#"use: rules
scripts: [hooks.rhai]
map: {{grid: [2, 1]}}
places:
  green: {{roofed: no, position: [20, 40], size: [8, 8]}}
  post: {{roofed: no, position: [45, 40], size: [8, 8]}}
things:
  idler: {{is: Idler, at: green, count: 200}}
  sentry: {{is: Idler, at: post, on_duty: yes}}
  warden: {{is: Warden, at: post}}
  thief: {{is: Idler, at: green}}
  watch: {{is: Watch, at: green}}
timeline: {{"06:01": "swipe(thief, watch)", {timeline}}}"#
    );
    let policy = r#"fn on_swipe(me, seen) { me.pursue("alarm"); }"#;
    let kb = format!("{FAIR}{rules}");
    load(&[
        ("rules.kb", &kb),
        ("hooks.rhai", script),
        ("wardens.rhai", policy),
        ("scene.yaml", &scene),
    ])
}

fn agents(happenings: Vec<&Happening>) -> Vec<&str> {
    happenings.into_iter().filter_map(|happening| happening.agent.as_deref()).collect()
}

#[test]
fn whoever_is_on_watch_notices_however_many_stand_nearer() {
    let whistles = "wants done whistle(me)\nagain after 1 hour\n}";
    for (rules, wanted) in [
        (format!("goal alarm(me: Warden) {{\nupon swipe(_, _)\n{whistles}"), "warden"),
        (
            format!("goal alarm(me: Idler) {{\nupon swipe(_, _)\nwhen me.on_duty\n{whistles}"),
            "sentry",
        ),
        (
            format!("goal alarm(me: Warden, other: Idler) {{\nwhen crooked(other)\n{whistles}"),
            "warden",
        ),
        (
            format!(
                "group wardens of Warden {{ policy \"wardens.rhai\" }}\ngoal alarm(me: Agent) {{\n{whistles}"
            ),
            "warden",
        ),
    ] {
        let chronicle = run(&mut fair(&rules, "", "").start(1), 2);
        assert_eq!(agents(all(&chronicle, Done, "whistle")), [wanted], "{rules}");
    }
    let rules = "norm honesty(me: Agent) {\namong Warden\njudges anyone\nforbids swipe(me, _)\n}";
    let chronicle = run(&mut fair(rules, "", "").start(1), 2);
    assert_eq!(agents(all(&chronicle, Offended, "honesty")), ["warden"]);
}

#[test]
fn if_all_have_a_reaction_all_react() {
    for (rules, script) in [
        ("goal alarm(me: Agent) {\nupon swipe(_, _)\nwants done whistle(me)\n}", ""),
        (
            "goal alarm(me: Agent) { wants done whistle(me) }",
            r#"fn during_swipe(me, seen) { me.pursue("alarm"); }"#,
        ),
    ] {
        let mut town = fair(rules, script, "").start(1);
        let chronicle: Vec<Happening> = town.run_until(town.now() + TWO_MINUTES).collect();
        assert_eq!(all(&chronicle, Done, "whistle").len(), 202, "{rules}");
    }
}

#[test]
fn a_crier_is_heard_by_everyone() {
    let rules = "action cry(me: Agent) {\nheard within 50 metres\ntells anyone that crooked(me)\n}";
    let mut town = fair(rules, "", r#"start: "cry(sentry)""#).start(1);
    town.skip_to(town.now() + TWO_MINUTES / 4);
    assert_eq!(number(&town, "count who: Agent where who believes crooked(sentry)"), 202.0);
}

#[test]
fn the_bystanders_who_notice_are_the_nearest_by_lot_and_why_says_who_was_left_out() {
    let project = fair("", "", "");
    let mut ever = BTreeSet::new();
    for seed in 1..=8 {
        let mut town = project.start(seed);
        town.skip_to(town.now() + TWO_MINUTES);
        let knows = |agent: &String| holds(&town, &format!("{agent} believes crooked(thief)"));
        let knowing: Vec<String> = (1..=200).map(|n| format!("idler_{n}")).filter(knows).collect();
        assert_eq!(knowing.len(), 16);
        assert!(!holds(&town, "warden believes crooked(thief)"));
        ever.extend(knowing);
    }
    assert!(ever.len() > 80, "{ever:?}");

    let rules =
        "goal alarm(me: Idler) {\nupon swipe(_, _)\nwhen me.on_duty\nwants done whistle(me)\n}";
    let mut town = fair(rules, "", r#"start: "sentry.on_duty becomes no""#).start(1);
    town.skip_to(town.now() + TWO_MINUTES);
    let answer = town.why_not("sentry", "alarm", town.now()).unwrap();
    let bound = answer.reasons.iter().find(|reason| reason.topic == "bound");
    assert!(bound.is_some_and(|bound| bound.text.contains("16 best-placed")), "{answer}");
}

#[test]
fn a_whole_crowd_judges_a_breach_and_the_nearest_judge_those_that_follow_it() {
    let rules = "norm honesty(me: Idler) { forbids swipe(me, _) }";
    let later = r#""06:05": "swipe(thief, watch)", "06:40": "swipe(idler_1, watch)""#;
    let mut town = fair(rules, "", later).start(1);
    let chronicle: Vec<Happening> = town.run_until(town.now() + 25 * TWO_MINUTES).collect();
    let offended = all(&chronicle, Offended, "honesty");
    let at = |minute| offended.iter().filter(|one| one.time.millis() == clock(6, minute)).count();
    assert_eq!([1, 5, 40].map(at), [201, 16, 201]);
    let answer = town.why_not("thief", "honesty", town.now()).unwrap();
    assert!(answer.reasons.iter().any(|reason| reason.topic == "bound"), "{answer}");
}

#[test]
fn a_happening_costs_the_same_in_any_crowd() {
    // Memories are small, so that they are full in both crowds.
    let kb = "
kind Idler is Agent { memory = 4 }
kind Warden is Agent
relation fidgety(who: Agent) secret
action fidget(me: Idler) {
  causes fidgety(me)
  heard within 10 metres
  takes 1 to 3 minutes
}
action frown(me: Warden) {}
goal pass_time(me: Idler) {
  when yes
  wants done fidget(me)
}
goal disapprove(me: Warden) {
  upon fidget(_)
  wants done frown(me)
}";
    assert_work_follows_size(40, 5, |size| {
        let things = format!(
            "idler: {{is: Idler, at: yard, count: {size}}}, warden: {{is: Warden, at: yard}}"
        );
        town(kb, &format!("places: {{yard: {{roofed: no}}}}\nthings: {{{things}}}"))
    });
}

#[test]
fn sight_and_sound_carry_as_far_as_they_are_said_to() {
    let kb = "
kind Keeper is Agent { sight = 6 km }
kind Shepherd is Agent
kind Beacon
mishap flare(beacon: Beacon) {}
mishap boom(beacon: Beacon) { heard within 900 km }
action point(me: Agent) {}
action wince(me: Agent) {}
goal signal(me: Agent) {
  upon flare(_)
  wants done point(me)
}
goal flinch(me: Shepherd) {
  upon boom(_)
  wants done wince(me)
}";
    let scene = r#"map: {grid: [70, 1]}
places:
  crag: {roofed: no, position: [40, 40]}
  moor: {roofed: no, position: [5000, 40]}
things:
  beacon: {is: Beacon, at: crag}
  keeper: {is: Keeper, at: moor}
  shepherd: {is: Shepherd, at: moor}
timeline: {"06:01": ["flare(beacon)", "boom(beacon)"]}"#;
    let (chronicle, _) = play(kb, scene, 2);
    assert_eq!(agents(all(&chronicle, Done, "point")), ["keeper"]);
    assert_eq!(agents(all(&chronicle, Done, "wince")), ["shepherd"]);
}

#[test]
fn a_thing_is_seen_however_deep_it_lies_and_a_passenger_witnesses() {
    let kb = "
kind Box
mishap creak(box: Box) {}
action start(me: Agent) {}
goal jump(me: Agent) {
  upon creak(_)
  wants done start(me)
}";
    let nesting = (1..24).map(|n| format!("  - box_{}.holder becomes box_{n}\n", n + 1));
    let scene = format!(
        "places: {{attic: Place}}
things: {{box: {{is: Box, count: 25, at: attic}}, ann: {{is: Agent, at: attic}}, cat: {{is: Agent, at: attic}}}}
timeline:
  \"06:01\": creak(box_24)
  start:
  - cat.holder becomes box_25
{}",
        nesting.collect::<String>()
    );
    let (chronicle, town) = play(kb, &scene, 2);
    assert_eq!(number(&town, "count box: Box where ann sees box"), 25.0);
    assert_eq!(all(&chronicle, Done, "start").len(), 2);
}

#[test]
fn a_chain_of_reactions_ends_however_many_run_beside_it() {
    let kb = "
kind Fan is Agent
action cheer(me: Fan) { takes 1 second }
action chant(me: Fan) {
  upon cheer(_)
  upon chant(_)
  uses nothing
}";
    let cheers = (1..=36).map(|n| format!("\"cheer(fan_{n})\"")).collect::<Vec<_>>().join(", ");
    let scene = format!(
        "places: {{stand: Place}}\nthings: {{fan: {{is: Fan, at: stand, count: 36}}}}\ntimeline: {{start: [{cheers}]}}"
    );
    let mut town = town(kb, &scene);
    let chronicle: Vec<Happening> = town.run_until(town.now() + TWO_MINUTES / 20).collect();
    assert_eq!(all(&chronicle, Done, "chant").len(), 36 * 36);
}

#[test]
fn one_whose_action_needs_a_secret_is_on_watch_for_it() {
    let kb = "kind Referee is Agent
        relation fouled(who: Agent) secret
        relation booked(who: Agent)
        action trip(me: Agent) { causes fouled(me) }
        action book(me: Referee, who: Agent) { needs me believes fouled(who)\n causes booked(who) }
        goal keep_order(me: Referee, who: Agent) { wants booked(who) }";
    let scene = "use: rules\nplaces: {pitch: }
things: {referee: {is: Referee, at: pitch}, fan: {is: Agent, count: 200, at: pitch}}
timeline: {start: 'keep_order(referee, fan_1)', '06:01': trip(fan_1)}";
    let project = load(&[("rules.kb", kb), ("scene.yaml", scene)]);
    for seed in 0..5 {
        assert_eq!(times(&run(&mut project.start(seed), 3), Action, "book"), ["06:01"]);
    }
}
