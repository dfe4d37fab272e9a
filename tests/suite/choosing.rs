//! Which goal, target and venue an agent chooses, and when a goal rests.

use std::collections::BTreeSet;

use folkways::HappeningKind::*;
use folkways::{Explanation, Happening, Project};

use crate::support::*;

const WARD: &str = "
kind Medic is Agent
kind Casualty { harm: 0..100 = 10 }
action mend(me: Medic, casualty: Casualty) {
  needs me at casualty
  causes casualty.harm becomes 0
  takes 10 minutes
}
goal tend(me: Medic, casualty: Casualty) {
  when casualty.harm > 0
  wants casualty.harm is 0
  priority casualty.harm
}
";

const STREET: &str = "map: {grid: [14, 2], block: 80m}\n";

fn project(kb: &str, script: &str, scene: &str) -> Project {
    let scene = format!("use: rules\nscripts: hooks\n{scene}");
    load(&[("rules.kb", kb), ("hooks.rhai", script), ("scene.yaml", &scene)])
}

/// The first thing after the performer, each time that an action was seen through.
fn objects<'h>(chronicle: &'h [Happening], action: &str) -> Vec<&'h str> {
    all(chronicle, Done, action).iter().map(|deed| &*deed.args[1]).collect()
}

fn tells_of_bound(answer: &Explanation, words: &str) {
    let mut bounds = answer.reasons.iter().filter(|reason| reason.topic == "bound");
    assert!(bounds.any(|reason| reason.text.contains(words)), "no `{words}` in\n{answer}");
}

/// Places along the street, 80 m apart, named `NAME1` onwards.
fn row(name: &str, count: usize, what: impl Fn(usize) -> String) -> String {
    let line = |n| format!("  {name}{n}: {{position: [{}, 20], {}}}\n", 40 + 80 * n, what(n));
    (1..=count).map(line).collect()
}

#[test]
fn the_target_that_is_worth_most_comes_first_however_many_there_are() {
    for others in [3, 12, 150] {
        let scene = format!(
            "places: {{tent: Place}}\nthings:\n  medic: {{is: Medic, at: tent}}
  grazed: {{is: Casualty, count: {others}, at: tent}}
  hurt: {{is: Casualty, at: tent, harm: 11}}\n  grave: {{is: Casualty, at: tent, harm: 90}}"
        );
        assert_eq!(objects(&play(WARD, &scene, 25).0, "mend"), ["grave", "hurt"]);
    }
}

#[test]
fn what_a_script_makes_of_each_target_counts() {
    let script = "fn goal_value(me, goal, venue) {
        if goal.casualty.id() == \"grazed_77\" { 80.0 } else { goal.priority } }";
    let scene = "places: {tent: Place}
things: {medic: {is: Medic, at: tent}, grazed: {is: Casualty, count: 90, at: tent}}";
    let chronicle = run(&mut project(WARD, script, scene).start(1), 11);
    assert_eq!(objects(&chronicle, "mend"), ["grazed_77"]);
}

#[test]
fn a_target_that_becomes_clearly_better_takes_over_and_the_first_is_then_finished() {
    let by_script = "fn goal_value(me, goal, venue) { goal.casualty.fever + 10.0 }";
    let feverish = WARD.replace("= 10 }", "= 10\n fever: 0..100 = 0 }");
    let by_fever = feverish.replace("priority casualty.harm", "priority casualty.fever + 10");
    let unranked = feverish.replace("priority casualty.harm", "");
    for (kb, script, change) in [
        (WARD, "", "quiet.harm becomes 95"),
        (&by_fever, "", "quiet.fever becomes 80"),
        (&unranked, by_script, "quiet.fever becomes 80"),
    ] {
        for others in [2, 150] {
            let fever = if kb == WARD { "" } else { ", fever: 1" };
            let scene = format!(
                "places: {{tent: Place}}\nthings:\n  medic: {{is: Medic, at: tent}}
  grazed: {{is: Casualty, count: {others}, at: tent{fever}}}
  quiet: {{is: Casualty, at: tent, harm: 5}}\ntimeline: {{'06:13': {change}}}"
            );
            let chronicle = run(&mut project(kb, script, &scene).start(1), 35);
            let begun = all(&chronicle, Action, "mend");
            assert_eq!((&*begun[2].args[1], begun[2].time.millis()), ("quiet", clock(6, 13)));
            assert_eq!(objects(&chronicle, "mend")[2], begun[1].args[1], "{change}, {others}");
        }
    }
}

#[test]
fn one_who_arrives_in_a_bad_way_does_not_wait_behind_those_who_have_waited_long() {
    let kb = WARD.replace("= 10 }", "= 1 }").replace("when ", "when casualty at me and ");
    for others in [30, 150] {
        let scene = format!(
            "places: {{tent: Place, field: Place}}\nthings:\n  medic: {{is: Medic, at: tent}}
  grazed: {{is: Casualty, count: {others}, at: tent}}\n  late: {{is: Casualty, at: field, harm: 4}}
timeline: {{'09:35': late.holder becomes tent}}"
        );
        let chronicle = play(&kb, &scene, 230).0;
        let mended = all(&chronicle, Done, "mend");
        let late = mended.iter().find(|deed| deed.args[1] == "late").unwrap();
        assert_eq!(late.time.millis(), clock(9, 45));
    }
}

#[test]
fn targets_that_are_nearly_level_do_not_oust_each_other() {
    let scene = "places: {tent: Place}
things: {medic: {is: Medic, at: tent}, a: {is: Casualty, at: tent, harm: 50}, b: {is: Casualty, at: tent, harm: 49}}
timeline: {'06:02': b.harm becomes 53, '06:04': a.harm becomes 56, '06:06': b.harm becomes 59}";
    let chronicle = play(WARD, scene, 21).0;
    assert_eq!(objects(&chronicle, "mend"), ["a", "b"]);
    assert!(all(&chronicle, Interrupted, "mend").is_empty());
}

#[test]
fn blocked_targets_do_not_keep_an_agent_from_a_possible_one() {
    let kb = WARD
        .replace("= 10 }", "= 10\n is_trapped: yes or no = no }")
        .replace("needs me at", "needs not casualty.is_trapped and me at");
    for (blocked, harm) in [(5, 10), (200, 10), (200, 90)] {
        let scene = format!(
            "places: {{tent: Place}}\nthings:\n  medic: {{is: Medic, at: tent}}
  buried: {{is: Casualty, count: {blocked}, at: tent, is_trapped: yes, harm: {harm}}}
  free: {{is: Casualty, at: tent}}\ntimeline: {{'06:20': buried_3.is_trapped becomes no}}"
        );
        let chronicle = play(&kb, &scene, 31).0;
        assert_eq!(objects(&chronicle, "mend"), ["free", "buried_3"]);
    }
}

#[test]
fn of_equal_targets_the_nearest_comes_first() {
    let huts = row("hut", 6, |_| "is: Place".into());
    let casualties: String =
        [4, 6, 1, 5, 3, 2].map(|n| format!("  c{n}: {{is: Casualty, at: hut{n}}}\n")).concat();
    let scene = format!(
        "{STREET}places:\n  base: {{position: [40, 20]}}\n{huts}things:\n  medic: {{is: Medic, at: base}}\n{casualties}"
    );
    assert_eq!(objects(&play(WARD, &scene, 90).0, "mend"), ["c1", "c2", "c3", "c4", "c5", "c6"]);
}

#[test]
fn equal_goals_targets_and_venues_are_chosen_by_lot_whatever_the_order_of_the_lines() {
    let goal = |name: &str| {
        format!(
            "goal {name}(me: Agent) {{\n when yes\n wants done do_{name}(me)\n}}
action do_{name}(me: Agent) {{ takes 1 hour }}\n"
        )
    };
    let tills = "affordance checkout\nkind Till { affords checkout }
action pay(me: Agent, till: Till) { takes 1 hour }
goal settle(me: Agent) {\n when yes\n seeks checkout at till: Till\n wants done pay(me, till)\n}";
    let scene = |kind: &str, names: &[&str]| {
        let things: String =
            names.iter().map(|name| format!(", {name}: {{is: {kind}, at: hall}}")).collect();
        let doer = if kind == "Casualty" { "Medic" } else { "Agent" };
        format!("places: {{hall: Place}}\nthings: {{doer: {{is: {doer}, at: hall}}{things}}}")
    };
    let (forwards, backwards) = (["p", "q", "r", "s", "t", "u"], ["u", "t", "s", "r", "q", "p"]);
    let variants = |names: [&str; 6]| {
        [
            project(&names.map(goal).concat(), "", &scene("", &[])),
            project(WARD, "", &scene("Casualty", &names)),
            project(tills, "", &scene("Till", &names)),
        ]
    };
    let first_choices = |project: &Project| -> Vec<_> {
        let first = |seed| log(&run(&mut project.start(seed), 1), &[Action]).remove(0);
        (1..=60).map(first).collect()
    };
    for (one, other) in variants(forwards).iter().zip(&variants(backwards)) {
        let chosen = first_choices(one);
        assert_eq!(chosen, first_choices(other));
        assert_eq!(BTreeSet::from_iter(&chosen).len(), 6, "{chosen:?}");
    }
}

#[test]
fn workers_share_out_equal_targets_even_before_they_reach_them() {
    let scene = "places: {base: Place, tent: Place}
things: {medic: {is: Medic, count: 5, at: base}, grazed: {is: Casualty, count: 5, at: tent}}";
    for seed in 1..=5 {
        let chronicle = run(&mut project(WARD, "", scene).start(seed), 15);
        assert_eq!(objects(&chronicle, "mend").len(), 5);
    }
}

#[test]
fn one_who_finds_its_target_taken_turns_to_a_free_one() {
    let huts = row("hut", 3, |_| "is: Place".into());
    let kb = format!("{WARD}kind Orderly is Agent
action stitch(me: Orderly, casualty: Casualty) {{\n causes casualty.harm becomes 0\n takes 1 hour\n}}");
    let scene = format!(
        "{STREET}places:\n{huts}things:\n  medic: {{is: Medic, at: hut1}}\n  orderly: {{is: Orderly, at: hut2}}
  near: {{is: Casualty, at: hut2}}\n  far: {{is: Casualty, at: hut3}}\ntimeline: {{start: 'stitch(orderly, near)'}}"
    );
    assert_eq!(objects(&play(&kb, &scene, 20).0, "mend"), ["far"]);
}

#[test]
fn customers_spread_over_equal_venues_at_which_they_would_have_to_wait() {
    let kb = "affordance checkout\nkind Till { affords checkout }
action pay(me: Agent, till: Till) {\n needs me at till\n occupies till\n takes 5 minutes\n}
goal settle(me: Agent) {
 when yes\n seeks checkout at till: Till\n wants done pay(me, till)\n again after 1 day\n}";
    let scene = "places: {shop: Place}
things: {till: {is: Till, count: 7, at: shop}, buyer: {is: Agent, count: 14, at: shop}}";
    assert_eq!(objects(&play(kb, scene, 11).0, "pay").len(), 14);
}

#[test]
fn movers_who_cannot_see_each_other_do_not_all_make_for_the_same_plots() {
    let kb = "kind Plot is Place\nkind Settler is Agent
action settle(me: Settler, plot: Plot) {
  needs (no other: Settler where other.home is plot) and me at plot
  causes me.home becomes plot\n  takes 1 hour
}
goal move(me: Settler, plot: Plot) {
  when not me.home is a Plot and no other: Settler where other.home is plot
  wants done settle(me, plot)
}";
    let scene = "places: {plot: {is: Plot, count: 30}}
crowds: {settler: {is: Settler, count: 24, home: new Place}}";
    let chronicle = play(kb, scene, 1).0;
    let aims = BTreeSet::from_iter(all(&chronicle, Goal, "move").iter().map(|goal| &goal.args[1]));
    assert!(aims.len() >= 10, "{aims:?}");
}

const ROUNDS: &str = "
kind Keeper is Agent
kind Goat
action milk(me: Keeper, goat: Goat) { takes 1 minute }
goal do_the_milking(me: Keeper, goat: Goat) {
  when yes
  wants done milk(me, goat)
  again after 1 hour
}
";

#[test]
fn a_goal_rests_for_each_of_its_things_apart() {
    let scene = "things: {keeper: Keeper, goat: {is: Goat, count: 7}}";
    let chronicle = play(ROUNDS, scene, 135).0;
    for goat in 1..=7 {
        let is_hers = |deed: &&&Happening| deed.args[1] == format!("goat_{goat}");
        let milked = all(&chronicle, Done, "milk");
        let times: Vec<i64> =
            milked.iter().filter(is_hers).map(|deed| deed.time.millis()).collect();
        assert_eq!([times[1] - times[0], times[2] - times[1]], [clock(1, 1); 2]);
    }
}

#[test]
fn no_target_is_starved_by_those_whose_rests_keep_ending() {
    let scene = "things: {keeper: Keeper, goat: {is: Goat, count: 200}}";
    let chronicle = play(ROUNDS, scene, 430).0;
    assert_eq!(BTreeSet::from_iter(objects(&chronicle, "milk")).len(), 200);
}

#[test]
fn a_goal_may_rest_for_any_value_of_a_parameter() {
    let kb = ROUNDS.replace("1 hour", "1 hour for any goat");
    for goats in [3, 100] {
        let scene = format!("things: {{keeper: Keeper, goat: {{is: Goat, count: {goats}}}}}");
        assert_eq!(objects(&play(&kb, &scene, 135).0, "milk").len(), 3);
    }
    let kb = kb.replace("do_the_milking(me: Keeper,", "do_the_milking(me: Keeper, pail: Pail,");
    let scene = "things: {keeper: Keeper, goat: {is: Goat, count: 5}, pail: {is: Pail, count: 2}}";
    assert_eq!(objects(&play(&format!("kind Pail\n{kb}"), scene, 50).0, "milk").len(), 2);
}

#[test]
fn a_goal_that_a_script_raises_rests_too_but_not_for_having_been_dropped() {
    let kb = ROUNDS.replace("when yes", "").replace("kind Goat", "kind Goat is Agent")
        + "action bleat(me: Goat) { takes 10 minutes }
goal call_out(me: Goat) {\n when yes\n wants done bleat(me)\n}";
    let scene = "places: {pen: Place}
things: {keeper: {is: Keeper, at: pen}, goat: {is: Goat, count: 2, at: pen}}";
    let script = "fn on_bleat(me, seen) {
        if me.is_a(\"Keeper\") { me.pursue(\"do_the_milking\", [seen.agent]); } }";
    let chronicle = run(&mut project(&kb, script, scene).start(1), 60);
    assert_eq!(BTreeSet::from_iter(objects(&chronicle, "milk")), ["goat_1", "goat_2"].into());
    assert_eq!(objects(&chronicle, "milk").len(), 2);

    let script = script.replace("{ me.pursue", "{ me.drop(\"do_the_milking\"); me.pursue");
    let chronicle = run(&mut project(&kb, &script, scene).start(1), 15);
    assert_eq!(objects(&chronicle, "milk").len(), 1);
}

const WELLS: &str = "
affordance water
kind Well is Place {
  affords water
  depth: 0..100 = 10
}
kind Gate is Way { crossed by unlock }
kind Carrier is Agent {
  has_key: yes or no = no
  has_pail: yes or no = yes
}
action unlock(me: Carrier, gate: Gate) { needs me.has_key }
action draw(me: Carrier, well: Place) {
  needs me.has_pail and me at well
  takes 1 minute
}
goal fetch(me: Carrier) {
  when yes
  seeks water at well: Well
  wants done draw(me, well)
  again after 1 day
}
";

fn wells(what: impl Fn(usize) -> &'static str) -> String {
    let wells = row("well", 12, |n| format!("is: Well{}", what(n)));
    format!(
        "{STREET}places:\n  hut: {{position: [40, 20]}}\n{wells}things: {{ada: {{is: Carrier, at: hut}}}}"
    )
}

#[test]
fn venues_that_cannot_be_entered_hide_no_other_and_draw_no_complaint() {
    let scene = wells(|n| if n < 12 { ", door: {is: Gate}" } else { "" });
    let chronicle = play(WELLS, &scene, 30).0;
    assert_eq!(objects(&chronicle, "draw"), ["well12"]);
    assert!(all(&chronicle, Stuck, "fetch").is_empty());
    assert_eq!(all(&chronicle, Goal, "fetch")[0].time.millis(), clock(6, 0));

    let chronicle = play(WELLS, &wells(|_| ", door: {is: Gate}"), 300).0;
    assert_eq!(all(&chronicle, Stuck, "fetch").len(), 1);
}

#[test]
fn a_lack_that_is_the_agents_own_is_blamed_on_no_venue() {
    let scene = wells(|_| "").replace("at: hut}", "at: hut, has_pail: no}")
        + "\ntimeline: {'06:05': ada.has_pail becomes yes}";
    let (chronicle, town) = play(WELLS, &scene, 12);
    assert_eq!((objects(&chronicle, "draw").len(), town.counts().plans), (1, 2));
}

#[test]
fn a_far_venue_is_found_if_it_is_worth_more_or_the_near_ones_are_worthless() {
    let scene = wells(|n| if n == 11 { ", depth: 60" } else { "" });
    let by_priority = WELLS.replace("again after", "priority well.depth\n again after");
    for (kb, script) in [
        (&*by_priority, ""),
        (WELLS, "fn goal_value(me, goal, venue) { venue.depth }"),
        (
            WELLS,
            "fn goal_value(me, goal, venue) { if venue.id() == \"well11\" { 9.0 } else { 0.0 } }",
        ),
    ] {
        let chronicle = run(&mut project(kb, script, &scene).start(1), 30);
        assert_eq!(objects(&chronicle, "draw"), ["well11"], "{script}");
    }
}

#[test]
fn an_open_venue_is_found_behind_any_number_of_shut_ones() {
    let kb = format!("{WELLS}kind NightWell is Well {{ affords water from 22:00 to 23:00 }}");
    let scene = "places: {hut: Place, shut: {is: NightWell, count: 400}, last: Well}
things: {ada: {is: Carrier, at: hut}}";
    assert_eq!(objects(&play(&kb, scene, 90).0, "draw"), ["last"]);
}

#[test]
fn why_says_that_only_the_nearest_venues_were_weighed_and_that_ageing_has_stopped() {
    let kb = format!(
        "{WELLS}action toil(me: Carrier) {{ takes 1 hour }}
goal slave(me: Carrier) {{\n when yes\n wants done toil(me)\n priority 90\n}}"
    );
    let (_, town) = play(&kb, &wells(|_| ""), 300);
    let answer = town.why_not("ada", "fetch", town.now()).unwrap();
    tells_of_bound(&answer, "nearest open venues only, 4 in all");
    tells_of_bound(&answer, "has gained 20 points by waiting");
}
