//! The library's workers, sleepers and eaters.

use folkways::HappeningKind::{Achieved, Action, Done, Failed};
use folkways::{Happening, Simulation};

use crate::support::*;

const DRILL: &str = "goal drill(me: Person, spot: Place) {\n wants me at spot\n priority urgent\n}";

/// The mill is 20 minutes or so from the cottage.
fn week(
    kb: &str,
    start: &str,
    worker: &str,
    timeline: &str,
    hours: u64,
) -> (Vec<Happening>, Simulation) {
    let scene = format!(
        "start: '{start}'\nmap: {{grid: [20, 1], block: 80m}}\nplaces:
  cottage: {{is: House, position: [40, 20]}}
  mill: {{is: Business, position: [1480, 20]}}
  yard: {{position: [1400, 20]}}
things:
  ann: {{is: Employee, home: cottage, workplace: mill, savings: 0, {worker}}}
timeline: {{{timeline}}}"
    );
    play(&format!("use std/work\n{kb}"), &scene, hours * 60)
}

#[test]
fn any_shift_is_begun_on_time_and_worked_in_full_with_sleep_in_between() {
    for (starts, ends, first) in [
        ("09:00", "17:00", "00:00"),
        ("07:00", "15:00", "00:00"),
        ("04:00", "12:00", "18:00"),
        ("16:00", "00:00", "08:00"),
        ("22:00", "06:00", "12:00"),
        ("00:30", "08:30", "12:00"),
    ] {
        let shift = format!("shift_starts: '{starts}', shift_ends: '{ends}', rises_at: '07:30'");
        let (chronicle, town) = week("", first, &shift, "", 72);
        let begun = times(&chronicle, Action, "work");
        assert_eq!(begun.iter().filter(|time| *time == starts).count(), 3, "{shift}: {begun:?}");
        assert_eq!(number(&town, "ann.savings"), 36.0, "{shift}");
        assert!(all(&chronicle, Done, "sleep").len() >= 2, "{shift}");
    }
}

#[test]
fn a_worker_who_is_put_on_nights_sleeps_by_day_from_then_on() {
    let timeline = "'17:30': ann.shift_starts becomes 22:00, '17:31': ann.shift_ends becomes 06:00";
    let (chronicle, _) = week("", "17:10", "bedtime: '21:00'", timeline, 26);
    assert_eq!(times(&chronicle, Action, "work"), ["22:00", "02:00"]);
    assert!(
        matches!(&times(&chronicle, Action, "sleep")[..], [time] if ("06:00".."08:00").contains(&&**time))
    );
}

#[test]
fn being_called_away_costs_the_time_missed_and_no_more() {
    let pay = |timeline: &str| {
        let (_, town) = week(DRILL, "08:00", "shift_ends: '13:00'", timeline, 6);
        assert_eq!(number(&town, "ann.savings + mill.till"), 400.0);
        number(&town, "ann.savings")
    };
    assert_eq!([pay(""), pay("'12:58': 'drill(ann, yard)'")], [6.0, 5.95]);
    // There and back is nearly three minutes, at 0.025 a minute.
    for time in ["11:00", "12:50"] {
        assert!((5.92..5.94).contains(&pay(&format!("'{time}': 'drill(ann, yard)'"))), "{time}");
    }
}

#[test]
fn whoever_gets_home_after_rising_time_stays_up() {
    let (chronicle, town) = week(
        "",
        "06:50",
        "at: mill, rises_at: '07:00', shift_starts: '14:00', shift_ends: '18:00'",
        "",
        2,
    );
    assert!(all(&chronicle, Action, "sleep").is_empty() && holds(&town, "ann at cottage"));
}

#[test]
fn a_till_that_can_pay_one_of_two_tells_the_other_so_at_once_and_once_only() {
    let scene = "start: '09:00'\nplaces: {mill: {is: Business, till: 10}}
crowds: {hand: {count: 2, is: Employee, at: mill, workplace: mill, hunger: 0}}";
    let (chronicle, _) = play("use std/work", scene, 180);
    let [setback] = all(&chronicle, Failed, "work")[..] else { panic!("{:?}", story(&chronicle)) };
    assert!(setback.text.as_ref().unwrap().ends_with("the mill cannot pay."));
    assert_eq!(
        (setback.time.to_string(), all(&chronicle, Action, "work").len()),
        ("09:00".into(), 1)
    );
}

#[test]
fn food_at_home_is_eaten_wherever_it_is_kept_but_not_out_of_anothers_hands() {
    let kb = "use std/food\nkind Bun is Food\nkind Larder { holds 2 Bun }";
    for (house, lodger, eats) in [
        ("holds: [Stove, 2 Bun]", "", true),
        ("holds: [2 Bun]", "", true),
        ("holds: [Meal]", "", true),
        ("holds: [], rooms: {hall: {}, kitchen: {holds: [Stove, Larder]}}", "", true),
        ("holds: [Stove]", "holds: [Bun]", false),
    ] {
        let scene = format!(
            "start: '12:00'\nplaces: {{flat: {{is: House, {house}}}}}\nthings:
  ann: {{is: Person, home: flat, hunger: 65, money: 0, savings: 0}}
  bo: {{is: Person, home: flat, hunger: 0, {lodger}}}"
        );
        assert_eq!(
            all(&play(kb, &scene, 60).0, Achieved, "eat").len(),
            usize::from(eats),
            "{house}"
        );
    }
}

#[test]
fn food_that_is_delivered_to_the_house_is_planned_for() {
    let kb = "use std/food\nkind Bun is Food
action send_for(me: Person, bun: Bun) {\n causes bun.holder becomes me.home\n takes 10 minutes\n}";
    let scene = "start: '12:00'\nplaces: {flat: House, mill: {holds: [Bun]}}
things: {ann: {is: Person, home: flat, hunger: 65}}";
    assert_eq!(deeds(&play(kb, scene, 90).0), ["send_for", "take_food", "cook", "dine"]);
}

#[test]
fn a_project_keeps_any_name_that_the_library_has_since_gained() {
    let kb = "use std/food
goal go_to_work(me: Employee) { wants me at me.workplace by 08:45 }
goal fit_sleep_to_shift(me: Person) { wants yes }
define pay_for = 1
relation take_food(who: Person)
action commute_time(me: Person) { takes 1 minute }";
    let (chronicle, town) = week(kb, "08:00", "hunger: 0", "", 6);
    assert_eq!(times(&chronicle, Achieved, "go_to_work"), ["08:44"]);
    assert_eq!(number(&town, "ann.savings + pay_for"), 7.0);
}

#[test]
fn a_worker_who_grows_hungry_on_the_way_does_not_turn_back_at_the_door() {
    let kb = "use std/food\nkind Bun is Food";
    let timeline = "'08:50': ann.hunger becomes 61";
    let worker = "shift_starts: '09:00', shift_ends: '17:00', hunger: 0, holds: [Bun]";
    let (chronicle, _) = week(kb, "08:00", worker, timeline, 2);
    assert_eq!(times(&chronicle, Action, "work"), ["09:00"]);
}

#[test]
fn the_hungry_look_round_their_home_and_find_what_was_left_there_unseen() {
    let scene =
        "start: '12:00'\nplaces:\n  flat: {is: House, rooms: [hall, scullery]}\n  lane: Place
things: {ann: {is: Person, home: flat, hunger: 50, money: 0, savings: 0}, bun: {is: Bun, at: lane}}
timeline: {'12:01': bun.holder becomes scullery, '12:02': ann.hunger becomes 70}";
    let (chronicle, _) = play("use std/food\nkind Bun is Food", scene, 10);
    assert_eq!(times(&chronicle, Action, "take_food"), ["12:02"]);
}

#[test]
fn a_shut_shop_is_a_better_reason_for_hunger_than_a_bare_cupboard() {
    let kb = "use std/food\nkind Grocer is Shop { affords groceries from 08:00 to 20:00\n holds 20 Food }";
    let scene = "start: '07:00'\nplaces: {flat: House, shop: Grocer}
things: {ann: {is: Person, home: flat, hunger: 70, money: 20, rises_at: '06:00'}}";
    assert_eq!(story(&play(kb, scene, 10).0), ["Ann must stay hungry for now: no shop is open."]);
}
