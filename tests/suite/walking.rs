//! Walks that go round forbidden places, change speed, and keep pace with others.

use std::time::Duration;

use folkways::HappeningKind::*;
use folkways::{Happening, HappeningKind};

use crate::support::*;

fn seconds_until(chronicle: &[Happening], kind: HappeningKind, name: &str) -> i64 {
    let found = all(chronicle, kind, name);
    let first = found.first().unwrap_or_else(|| panic!("no {name} in {:#?}", story(chronicle)));
    (first.time.millis() - clock(6, 0)) / 1000
}

const CLOISTER_KB: &str = "kind Monk is Agent {
  speed = 1
}
kind Pilgrim is Agent { speed = 1 }
kind Chapel is Place { in_use: yes or no = yes }
goal visit(me: Agent, spot: Place) { wants me at spot }
norm hush(me: Agent, room: Chapel) {
  among Monk
  judges anyone
  when room.in_use
  forbids go(me, room)
  offence 20
  causes witness.speed becomes 2
}
";

/// It is 20 m from the gate to the well through the chapel, and more by the cloister.
fn cloister(walker: &str, by_the_cloister: u32, timeline: &str) -> String {
    format!(
        "map: {{streets: [[[0, 0], [100, 0]]]}}
places:
  gate: {{position: [10, 10], size: [4, 4]}}
  chapel: {{is: Chapel, position: [20, 10], size: [4, 4], door: no}}
  well: {{position: [30, 10], size: [4, 4], door: no}}
ways:
  west_door: {{between: [gate, chapel], see_through: yes}}
  east_door: {{between: [chapel, well]}}
  cloister: {{between: [gate, well], length: {}}}
things:
  walker: {{is: {walker}, at: gate}}
  abbot: {{is: Monk, at: chapel}}
timeline: {{start: 'visit(walker, well)', {timeline}}}",
        by_the_cloister - 4
    )
}

#[test]
fn a_keeper_goes_round_a_forbidden_place_unless_that_takes_more_minutes_than_the_offence() {
    let (chronicle, _) = play(CLOISTER_KB, &cloister("Monk", 1200, ""), 30);
    assert_eq!(seconds_until(&chronicle, Achieved, "visit"), 1200);
    assert_eq!(log(&chronicle, &[Breach]), [""; 0]);

    let (chronicle, _) = play(CLOISTER_KB, &cloister("Monk", 1240, ""), 30);
    assert_eq!(seconds_until(&chronicle, Achieved, "visit"), 20);
    assert_eq!(log(&chronicle, &[Breach]), ["06:00:08 breach hush walker chapel"]);
}

#[test]
fn one_who_does_not_keep_the_norm_passes_through_and_gives_offence() {
    let (chronicle, town) = play(CLOISTER_KB, &cloister("Pilgrim", 30, ""), 5);
    assert_eq!(seconds_until(&chronicle, Achieved, "visit"), 20);
    assert_eq!(all(&chronicle, Breach, "hush")[0].place.as_deref(), Some("chapel"));
    assert_eq!(number(&town, "abbot.speed"), 2.0);

    let (chronicle, _) =
        play(&CLOISTER_KB.replace("judges anyone", ""), &cloister("Pilgrim", 30, ""), 5);
    assert_eq!(log(&chronicle, &[Breach]), [""; 0]);
}

#[test]
fn a_place_is_passed_through_while_it_is_not_forbidden_and_turned_back_from_once_it_is() {
    let kb = CLOISTER_KB.replace("in_use: yes or no = yes", "in_use: yes or no = no");
    let (chronicle, _) = play(&kb, &cloister("Monk", 30, ""), 5);
    assert_eq!(seconds_until(&chronicle, Achieved, "visit"), 20);

    let scene = cloister("Monk", 30, "'06:00:04': chapel.in_use becomes yes");
    let (chronicle, _) = play(&kb, &scene, 5);
    assert_eq!(seconds_until(&chronicle, Achieved, "visit"), 8 + 8 + 30 - 1);
    assert_eq!(log(&chronicle, &[Breach]), [""; 0]);
    assert_saves_change_nothing(&kb, &scene, 1);
}

#[test]
fn a_goal_that_is_worth_less_than_the_only_way_through_is_stuck() {
    let kb =
        CLOISTER_KB.replace("offence 20", "offence 80\n explain en \"the monks are at prayer\"");
    let no_other_way = |timeline| cloister("Monk", 30, timeline).replace("  cloister:", "  # ");
    let (chronicle, town) = play(&kb, &no_other_way(""), 5);
    assert_eq!(story(&chronicle), ["Walker sees no way to visit: the monks are at prayer."]);
    assert!(holds(&town, "walker at gate"));

    let kb = kb.replace("in_use: yes or no = yes", "in_use: yes or no = no");
    let (chronicle, town) = play(&kb, &no_other_way("'06:00:04': chapel.in_use becomes yes"), 5);
    assert_eq!((all(&chronicle, Stuck, "visit").len(), log(&chronicle, &[Breach]).len()), (1, 0));
    assert!(holds(&town, "walker at gate"));
}

#[test]
fn a_curfew_on_every_other_place_does_not_forbid_the_street_home() {
    let kb = "goal retire(me: Agent) {\n when yes\n wants me at me.home\n}
        norm curfew(me: Agent, spot: Place) {\n when spot is not me.home\n forbids go(me, spot)\n offence 90\n}";
    let scene = "places: {inn: Place, cottage: {door: Way}}\nthings: {ann: {is: Agent, at: inn, home: cottage}}";
    let (chronicle, town) = play(kb, scene, 10);
    assert!(holds(&town, "ann at cottage") && log(&chronicle, &[Breach]).is_empty());
}

const ROAD_KB: &str = "kind Walker is Agent {
  speed = 1
  vigour: -9..9 = 1, drifts 0 per hour
  rested: yes or no = yes
}
kind Cart { load: 0..1 = 0 }
goal visit(me: Agent, spot: Place) { wants me at spot }
action haul(me: Walker, cart: Cart, spot: Place) {\n together go(me, spot)\n speed 1 - cart.load\n}
action trudge(me: Walker, spot: Place) {\n together go(me, spot)\n speed me.vigour\n}
action lead(me: Walker, other: Walker, spot: Place) {\n together go(me, spot)\n with other uses legs\n}
goal escort(me: Walker, other: Walker, spot: Place) { wants done lead(me, other, spot) }
action tag(me: Walker, other: Walker) { follows other for up to 1 hour }
action nap(me: Walker) {\n causes me.rested becomes yes\n takes 1 minute\n}
goal rest(me: Walker) {\n when not me.rested\n wants me.rested\n priority 10\n}
action scold(me: Walker, other: Walker) {\n needs me at other\n uses mouth\n takes 30 seconds\n}
goal tell_off(me: Walker, other: Walker) { wants done scold(me, other) }
";

/// It is 400 m from the middle of the green to that of the mill.
fn road(timeline: &str) -> String {
    format!(
        "map: {{streets: [[[0, 0], [400, 0]]]}}
places:
  green: {{position: [10, 10], roofed: no}}
  mill: {{position: [390, 10]}}
things:
  ann: {{is: Walker, at: green}}
  bo: {{is: Walker, at: green}}
  cart: {{is: Cart, at: mill}}
timeline: {{{timeline}}}"
    )
}

#[test]
fn a_change_of_speed_takes_effect_at_once() {
    for start in ["go(ann, mill)", "visit(ann, mill)"] {
        let scene = road(&format!("start: '{start}', '06:01:40': ann.speed becomes 3"));
        assert_eq!(seconds_until(&play(ROAD_KB, &scene, 10).0, Done, "go"), 200);
    }
}

#[test]
fn a_walker_with_no_speed_stands_until_it_comes_back() {
    for start in ["go(ann, mill)", "visit(ann, mill)"] {
        let scene = road(&format!(
            "start: '{start}', '06:01': ann.speed becomes 0, '06:03': ann.speed becomes 1"
        ));
        let mut town = town(ROAD_KB, &scene);
        run(&mut town, 2);
        assert_eq!(position(&town, "ann").map(f32::round), [60.0, 0.0]);
        assert_eq!(seconds_until(&run(&mut town, 10), Done, "go"), 520);
        assert_saves_change_nothing(ROAD_KB, &scene, 9);
    }
}

#[test]
fn a_walk_at_no_speed_keeps_nothing_else_waiting() {
    let scene = road(
        "start: 'visit(ann, mill)', '06:01': [ann.speed becomes 0, ann.rested becomes no], '06:03': ann.speed becomes 1",
    );
    let (chronicle, _) = play(ROAD_KB, &scene, 10);
    assert_eq!(seconds_until(&chronicle, Done, "nap"), 120);
    assert_eq!(seconds_until(&chronicle, Achieved, "visit"), 520);
}

#[test]
fn a_speed_follows_another_thing_that_its_formula_reads() {
    let scene = road("start: 'haul(ann, cart, mill)', '06:05': cart.load becomes 0.5");
    assert_eq!(seconds_until(&play(ROAD_KB, &scene, 10).0, Done, "haul"), 500);
}

#[test]
fn a_speed_follows_a_drift() {
    // From 1 m/s, and 0.01 m/s more each second, 400 m take 200 s.
    let kb = ROAD_KB.replace("drifts 0 per hour", "drifts 36 per hour");
    let (chronicle, _) = play(&kb, &road("start: 'trudge(ann, mill)'"), 10);
    assert!((200..=201).contains(&seconds_until(&chronicle, Done, "trudge")));

    let kb = ROAD_KB.replace("drifts 0 per hour", "drifts -36 per hour");
    let (_, town) = play(&kb, &road("start: 'trudge(ann, mill)'"), 5);
    assert!((position(&town, "ann")[0] - 50.0).abs() < 0.5);
}

#[test]
fn whoever_is_led_or_carried_stops_and_goes_on_with_the_walker() {
    let pause = "'06:01': ann.speed becomes 0, '06:03': ann.speed becomes 2";
    for start in ["'escort(ann, bo, mill)'", "[bo.holder becomes ann, 'go(ann, mill)']"] {
        let mut town = town(ROAD_KB, &road(&format!("start: {start}, {pause}")));
        for (minutes, east) in [(2, 60.0), (2, 180.0)] {
            run(&mut town, minutes);
            assert!((position(&town, "bo")[0] - east).abs() < 1.5, "{start}");
            assert_eq!(position(&town, "bo"), position(&town, "ann"));
        }
    }
}

#[test]
fn a_chaser_who_is_slowed_or_sped_up_chases_at_the_new_speed() {
    let scene = road(
        "start: 'go(bo, mill)', '06:00:20': 'tag(ann, bo)', '06:00:40': ann.speed becomes 0, '06:00:50': ann.speed becomes 4",
    );
    // She is then 30 m behind, and gains 3 m a second.
    assert_eq!(seconds_until(&play(ROAD_KB, &scene, 5).0, Done, "tag"), 59);
}

fn assert_scolds_once(kb: &str, scene: &str) -> Vec<Happening> {
    let (chronicle, _) = play(kb, scene, 15);
    let counts = [Action, Done].map(|kind| all(&chronicle, kind, "scold").len());
    assert_eq!((counts, log(&chronicle, &[Failed, Stuck])), ([1, 1], vec![]), "{scene}");
    chronicle
}

#[test]
fn the_faster_keeps_pace_with_a_walker_for_an_action_that_needs_them() {
    let scene =
        road("start: [ann.speed becomes 1.5, 'go(bo, mill)'], '06:00:15': 'tell_off(ann, bo)'");
    for kb in [ROAD_KB.to_owned(), ROAD_KB.replace(" uses mouth\n", "")] {
        assert_eq!(seconds_until(&assert_scolds_once(&kb, &scene), Done, "go"), 400);
    }
    let mut town = town(ROAD_KB, &scene);
    run_for(&mut town, Duration::from_secs(60));
    assert!((position(&town, "ann")[0] - position(&town, "bo")[0]).abs() < 0.1);
    run(&mut town, 2);
    assert!(position(&town, "ann")[0] < 75.0);
    assert_saves_change_nothing(ROAD_KB, &scene, 2);
}

#[test]
fn pace_is_kept_out_of_a_place_and_in_at_a_door_and_with_one_who_sets_off_meanwhile() {
    let kb = ROAD_KB.replace("takes 30 seconds", "takes 8 minutes");
    for timeline in [
        "start: [ann.speed becomes 1.5, 'go(bo, mill)'], '06:00:04': 'tell_off(ann, bo)'",
        "start: [ann.speed becomes 1.5, 'tell_off(ann, bo)'], '06:00:05': 'go(bo, mill)'",
    ] {
        assert_scolds_once(&kb, &road(timeline));
    }
}

#[test]
fn pace_is_kept_however_the_need_is_worded() {
    let scene = road(
        "start: [ann.speed becomes 1.5, ann.pupil becomes bo, 'go(bo, mill)'], '06:00:15': 'tell_off(ann, bo)'",
    );
    for need in ["other at me", "me at me.pupil", "me at other and me sees other"] {
        let kb = ROAD_KB.replace("me at other", need) + "extend Walker { pupil: optional Walker }";
        assert_scolds_once(&kb, &scene);
    }
}

#[test]
fn one_who_asks_something_of_a_walker_stays_with_them_until_they_agree() {
    let kb = ROAD_KB.replace(" uses mouth\n", " uses mouth\n with other\n priority 60\n");
    let scene =
        road("start: [ann.speed becomes 1.5, 'visit(bo, mill)'], '06:00:15': 'tell_off(ann, bo)'");
    assert!(seconds_until(&assert_scolds_once(&kb, &scene), Done, "scold") < 80);
}

#[test]
fn an_approach_goes_on_past_two_minutes_only_while_it_is_gaining() {
    let scene = |speed| {
        road(&format!(
            "start: [ann.speed becomes {speed}, 'go(bo, mill)'], '06:00:30': 'tell_off(ann, bo)'"
        ))
    };
    assert!(seconds_until(&assert_scolds_once(ROAD_KB, &scene(1.1)), Done, "approach") > 250);
    let (chronicle, _) = play(ROAD_KB, &scene(1.0), 5);
    assert_eq!(seconds_until(&chronicle, Failed, "approach"), 150);
}

#[test]
fn two_who_set_off_to_each_other_meet_in_the_street() {
    let kb =
        "action greet(me: Agent, other: Agent) { needs me at other\n with other\n takes 5 minutes }
        goal call_on(me: Agent, other: Agent) { wants done greet(me, other) }";
    let scene = "places: {east: , west: }
things: {ida: {is: Agent, home: east}, jon: {is: Agent, home: west}}
timeline: {start: ['call_on(ida, jon)', 'call_on(jon, ida)']}";
    let (chronicle, town) = play(kb, scene, 20);
    assert_eq!(all(&chronicle, Achieved, "call_on").len(), 2);
    assert!(holds(&town, "ida.place is outdoors"));
}

#[test]
fn a_goal_that_goes_by_running_runs_after_someone() {
    let kb = "use std/moving
        action tag(me: Person, other: Person) { needs me at other }
        goal leave(me: Person, place: Place) { wants me at place }
        goal catch(me: Person, other: Person) { wants done tag(me, other)\n goes by run }";
    let scene = "start: '12:00'\nmap: {grid: [12, 1], block: 80m}
places: {green: {position: [40, 20], roofed: no}, mill: {position: [840, 20]}}
things: {ida: {is: Person, at: green, speed: 1.2}, jon: {is: Person, at: green, speed: 1.4}}
timeline: {start: 'leave(jon, mill)', '12:00:15': 'catch(ida, jon)'}";
    assert_eq!(times(&play(kb, scene, 5).0, Done, "tag"), ["12:00"]);
}

#[test]
fn two_who_keep_pace_with_one_walker_may_watch_each_other() {
    let kb = "kind Pedlar is Agent { rival: Pedlar }
        action pester(me: Pedlar, other: Agent) { needs me at other\n uses mouth\n takes 1 minute }
        action scowl(me: Pedlar) { takes 1 second }
        goal leave(me: Agent, place: Place) { wants me at place }
        goal hawk(me: Pedlar, other: Agent) { wants done pester(me, other) }
        goal resent(me: Pedlar) { when me.rival.place is me.home\n wants done scowl(me)\n again after 1 hour }";
    let scene = "map: {grid: [12, 1], block: 80m}
places: {green: {position: [40, 20], roofed: no}, mill: {position: [840, 20]}}
things:
  ida: {is: Agent, at: green, speed: 0.5}
  pedlar_1: {is: Pedlar, at: green, home: mill, rival: pedlar_2}
  pedlar_2: {is: Pedlar, at: green, home: mill, rival: pedlar_1}
timeline: {start: 'leave(ida, mill)', '06:00:30': ['hawk(pedlar_1, ida)', 'hawk(pedlar_2, ida)']}";
    assert_eq!(all(&play(kb, scene, 5).0, Done, "pester").len(), 2);
}
