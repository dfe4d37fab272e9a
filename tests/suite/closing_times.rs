//! Nobody sets off for a place that will be shut on arrival.

use folkways::Happening;
use folkways::HappeningKind::{Action, Done, Failed, Stuck};

use crate::support::*;

const RULES: &str = r#"
affordance soup, cash, stamps
kind Diner is Agent {
  speed = 1
  is_fed: yes or no = no
  has_stamp: yes or no = no
  coins: 0.. = 1
}
action sup(me: Diner, inn: Place) {
  needs inn affords soup
  otherwise en "no inn is open"
  needs me.coins > 0 and me at inn
  causes me.is_fed becomes yes
  takes 20 minutes
}
action draw(me: Diner, bank: Place) {
  needs bank affords cash and me at bank and me.coins is 0
  causes me.coins rises by 1
  takes 10 minutes
}
action buy_stamp(me: Diner, counter: Place) {
  needs counter affords stamps and me at counter
  causes me.has_stamp becomes yes
}
"#;
const SEEKING: &str =
    "goal dine(me: Diner) {\n when not me.is_fed\n seeks soup at inn\n wants done sup(me, inn)\n}";
const PLANNING: &str = "goal dine(me: Diner) {\n when not me.is_fed\n wants me.is_fed\n}";

/// The near inn is 7 minutes from the flat, and the far one 14.
fn evening(goal: &str, [near, far]: [&str; 2], coins: u32, more: &str) -> Vec<Happening> {
    let scene = format!(
        "start: '17:50'\nmap: {{grid: [20, 1], block: 80m}}\nplaces:
  flat: {{position: [440, 20]}}
  bank: {{position: [420, 60], affords: [cash]}}
  near: {{position: [40, 20], affords: [soup from 12:00 to {near}]}}
  far: {{position: [1240, 20], affords: [soup from 12:00 to {far}]}}
{more}
things: {{ann: {{is: Diner, at: flat, coins: {coins}}}}}"
    );
    play(&format!("{RULES}{goal}"), &scene, 120).0
}

fn walks(chronicle: &[Happening]) -> Vec<&str> {
    all(chronicle, Action, "go").into_iter().map(|walk| &*walk.args[1]).collect()
}

fn has_trouble(chronicle: &[Happening]) -> bool {
    chronicle.iter().any(|happening| [Stuck, Failed].contains(&happening.kind))
}

#[test]
fn the_nearer_place_is_passed_over_only_if_it_shuts_before_the_walk_ends() {
    for goal in [SEEKING, PLANNING] {
        for (shuts, chosen) in [("17:55", "far"), ("17:59", "near")] {
            let chronicle = evening(goal, [shuts, "23:00"], 1, "");
            assert_eq!(walks(&chronicle), [chosen], "{goal}");
            assert!(!has_trouble(&chronicle), "{:?}", story(&chronicle));
        }
    }
}

#[test]
fn errands_on_the_way_count() {
    let unsigned = "goal dine(me: Diner) {\n when not me.is_fed\n seeks soup at inn\n wants done nibble(me, inn)\n}
action nibble(me: Diner, inn: Place) {\n needs me.coins > 0 and me at inn\n causes me.is_fed becomes yes\n only within dine\n}";
    for goal in [PLANNING, SEEKING, unsigned] {
        let chronicle = evening(goal, ["18:05", "23:00"], 0, "");
        assert_eq!(walks(&chronicle), ["bank", "far"], "{goal}");
        assert!(!has_trouble(&chronicle), "{:?}", story(&chronicle));
    }
}

#[test]
fn many_places_that_are_about_to_shut_do_not_hide_one_that_stays_open() {
    let inn = |number| {
        format!(
            "  inn_{number}: {{position: [{}, 60], affords: [soup from 12:00 to 17:51]}}\n",
            540 + 40 * number
        )
    };
    for goal in [SEEKING, PLANNING] {
        let chronicle = evening(goal, ["17:51", "23:00"], 1, &(0..12).map(inn).collect::<String>());
        assert_eq!(walks(&chronicle), ["far"], "{goal}");
    }
}

#[test]
fn with_nowhere_to_reach_in_time_the_agent_stays_and_the_reason_is_true() {
    let chronicle = evening(PLANNING, ["17:55", "17:00"], 1, "");
    assert_eq!(story(&chronicle), ["Ann sees no way to dine: the near will be shut by then."]);
    assert_eq!(story(&evening(SEEKING, ["17:55", "17:00"], 1, "")), [""; 0]);
}

#[test]
fn the_errand_whose_place_shuts_first_is_run_first() {
    let goal =
        "goal errands(me: Diner) {\n when not me.is_fed\n wants me.is_fed and me.has_stamp\n}";
    let counter = "  counter: {position: [600, 20], affords: [stamps from 09:00 to 18:00]}";
    assert_eq!(walks(&evening(goal, ["23:00", "23:00"], 1, counter)), ["counter", "near"]);
}

#[test]
fn a_need_on_the_time_is_judged_at_the_pace_that_the_goal_goes_by() {
    let rules = |gait| {
        format!(
            "use std/moving\nthing quay: Place
action board(me: Agent) {{\n needs time < 18:00 and me at quay\n}}
goal sail(me: Agent) {{\n when yes\n wants done board(me)\n again after 1 day\n {gait}\n}}"
        )
    };
    let scene = "start: '17:50'\nmap: {grid: [20, 1], block: 80m}
places: {flat: {position: [40, 20]}, quay: {position: [1240, 20]}}\nthings: {ann: {is: Agent, at: flat}}";
    let walker = play(&rules(""), scene, 30).0;
    assert_eq!(story(&walker), ["Ann sees no way to sail: it will be too late by then."]);
    assert_eq!(all(&play(&rules("goes by run"), scene, 30).0, Done, "board").len(), 1);
}

#[test]
fn a_scenes_sign_replaces_the_hours_of_its_kind() {
    let kb = "affordance soup\nkind Inn is Place { affords soup from 09:00 to 17:00 }";
    let scene = "start: '20:00'\nplaces:
  usual: Inn
  plain: {is: Inn, affords: [soup]}
  all_day: {is: Inn, affords: [soup from 00:00 to 24:00]}";
    let question = "plain affords soup and all_day affords soup and not usual affords soup";
    assert!(holds(&town(kb, scene), question));
}
