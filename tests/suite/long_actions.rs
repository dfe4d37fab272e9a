//! A long action ends when its reason has gone, and earns its share.

use folkways::HappeningKind::{Achieved, Action, Done, Failed, Interrupted};
use folkways::{Happening, Simulation};

use crate::support::*;

const RULES: &str = r#"
affordance lessons
kind Barn is Place {
  is_burning: yes or no = yes
  is_lit: yes or no = yes
  purse: 0.. = 100
  affords lessons
}
kind Hand is Agent {
  barn: Barn
  coins: 0.. = 0
  fame: 0.. = 0
}
define until(moment: time) = if moment > time then moment - time else moment - time + 24 hours
action douse(me: Hand) {
  needs me at me.barn
  causes me.barn.is_burning becomes no
  takes 5 hours
}
action gawp(me: Hand) {
  needs me at me.barn
  takes 5 hours
}
action study(me: Hand) {
  needs me.barn.is_lit and me.barn affords lessons and me at me.barn
  takes 5 hours
}
action toil(me: Hand) {
  needs me.barn.purse >= 10 and me at me.barn
  causes me.barn.purse falls by 2 * (elapsed / 1 hour)
  causes me.coins rises by 2 * (elapsed / 1 hour)
  causes me.fame rises by 1
  takes 5 hours
  says afterwards en "{me} is done after {elapsed}."
  says if interrupted en "{me} stops after {elapsed}."
}
action wait_for_the_bell(me: Hand) {
  needs me at me.barn
  takes until(09:05)
}
action sneeze(me: Hand) { takes 1 hour }
goal fit(me: Hand) {
  wants done sneeze(me)
  priority urgent
}
"#;

/// Ann has one goal, with these lines. The gate is a quarter of an hour from the barn.
fn day(goal: &str, starts_at: &str, timeline: &str) -> (Vec<Happening>, Simulation) {
    let rules = format!(
        "{RULES}goal job(me: Hand) {{\n{}\nagain after 1 day\n}}",
        goal.replace("; ", "\n")
    );
    let scene = format!(
        "start: '09:00'\nmap: {{grid: [20, 1], block: 80m}}
places: {{barn: {{is: Barn, position: [40, 20]}}, gate: {{position: [1240, 20]}}}}
things: {{ann: {{is: Hand, at: {starts_at}, barn: barn}}}}\ntimeline: {{{timeline}}}"
    );
    play(&rules, &scene, 8 * 60)
}

const FIRE_GOES_OUT: &str = "'10:00': barn.is_burning becomes no";

#[test]
fn an_action_ends_once_its_goal_is_met_by_other_means() {
    let (chronicle, _) = day("when yes; wants not me.barn.is_burning", "barn", FIRE_GOES_OUT);
    assert_eq!(times(&chronicle, Interrupted, "douse"), ["10:00"]);
    assert_eq!(times(&chronicle, Achieved, "job"), ["10:00"]);
}

#[test]
fn an_action_ends_once_the_state_of_affairs_that_called_for_it_is_over() {
    let (chronicle, _) = day("when me.barn.is_burning; wants done gawp(me)", "barn", FIRE_GOES_OUT);
    assert_eq!(times(&chronicle, Interrupted, "gawp"), ["10:00"]);
}

#[test]
fn an_action_outlasts_what_only_set_it_off() {
    for (goal, place, timeline) in [
        ("when time < 09:01; wants done gawp(me)", "barn", ""),
        ("when time < 09:01; wants done gawp(me)", "gate", ""),
        ("when not me at me.barn; wants done gawp(me)", "gate", ""),
        (
            "when me.barn.is_burning; wants done gawp(me)",
            "gate",
            "'09:05': barn.is_burning becomes no",
        ),
        ("when me.barn.is_burning; while yes; wants done gawp(me)", "barn", FIRE_GOES_OUT),
    ] {
        assert_eq!(all(&day(goal, place, timeline).0, Done, "gawp").len(), 1, "{goal}, {timeline}");
    }
}

#[test]
fn a_while_ends_the_goal_at_once_whether_by_the_clock_or_by_news() {
    let (by_clock, _) = day("while time < 13:50; wants done gawp(me)", "barn", "");
    assert_eq!(times(&by_clock, Interrupted, "gawp"), ["13:50"]);
    let timeline = "'13:45': barn.is_burning becomes no";
    let (by_news, _) = day("while me.barn.is_burning; wants done gawp(me)", "barn", timeline);
    assert_eq!(times(&by_news, Interrupted, "gawp"), ["13:45"]);
    let (on_the_way, _) = day("while time < 09:05; wants done gawp(me)", "gate", "");
    assert_eq!(times(&on_the_way, Interrupted, "go"), ["09:05"]);
}

#[test]
fn a_long_action_is_not_begun_once_its_hour_or_its_purpose_has_gone() {
    let (late, _) = day("when time < 09:05; wants done wait_for_the_bell(me)", "gate", "");
    assert!(all(&late, Action, "wait_for_the_bell").is_empty());
    let timeline = "'09:05': barn.is_burning becomes no";
    let (needless, _) = day("when me.barn.is_burning; wants done douse(me)", "gate", timeline);
    assert!(all(&needless, Action, "douse").is_empty());
}

#[test]
fn an_action_fails_when_its_need_does_and_not_hours_later() {
    for change in ["barn.is_lit becomes no", "not barn affords lessons"] {
        let (chronicle, _) =
            day("when yes; wants done study(me)", "barn", &format!("'10:00': {change}"));
        assert_eq!(times(&chronicle, Failed, "study"), ["10:00"], "{change}");
    }
}

#[test]
fn work_that_is_cut_short_earns_its_share_and_nothing_else() {
    let goal = "when time < 09:01; wants done toil(me)";
    for (timeline, coins, fame, purse, words) in [
        ("", 10.0, 1.0, 90.0, "Ann is done after 5 hours."),
        ("'11:30': fit(ann)", 5.0, 0.0, 95.0, "Ann stops after 2.5 hours."),
        ("'11:30': barn.purse becomes 6", 5.0, 0.0, 1.0, "Ann stops after 2.5 hours."),
        ("'11:30': barn.purse becomes 4", 0.0, 0.0, 4.0, "Ann stops after 0 seconds."),
    ] {
        let (chronicle, town) = day(goal, "barn", timeline);
        let amounts = ["ann.coins", "ann.fame", "barn.purse"].map(|amount| number(&town, amount));
        assert_eq!(amounts, [coins, fame, purse], "{timeline}");
        assert!(story(&chronicle).contains(&words), "{:?}", story(&chronicle));
    }
}

#[test]
fn work_whose_tool_is_taken_from_the_world_earns_its_share() {
    let kb = "kind Saw\nkind Hand is Agent { coins: 0.. = 0 }
action cut(me: Hand, saw: Saw) {\n needs saw.holder is me\n causes me.coins rises by elapsed / 1 hour\n takes 4 hours\n}
goal job(me: Hand) {\n when yes\n wants done cut(me, _)\n}";
    let scene = "start: '09:00'\nthings: {ann: Hand, saw: {is: Saw, at: ann}}\ntimeline: {'10:30': removes saw}";
    assert_eq!(number(&play(kb, scene, 240).1, "ann.coins"), 1.5);
}

#[test]
fn a_users_own_elapsed_is_theirs() {
    let kb = "define elapsed = 3\nkind Hand is Agent { coins: 0.. = 0 }
action earn(me: Hand) { causes me.coins rises by elapsed }
goal job(me: Hand) {\n when yes\n wants me.coins > 0\n}";
    assert_eq!(number(&play(kb, "things: {ann: Hand}", 1).1, "ann.coins"), 3.0);
}

#[test]
fn a_long_action_is_broken_off_however_little_of_it_is_left() {
    let kb = "kind Rick { is_alight: yes or no = yes\n is_soaked: yes or no = no }
        action soak(me: Agent, rick: Rick) { causes rick.is_soaked becomes yes\n takes 20 minutes }
        goal save(me: Agent, rick: Rick) { when rick.is_alight\n wants rick.is_soaked }";
    let scene = "places: {yard: }\nthings: {ola: {is: Agent, at: yard}, rick: {is: Rick, at: yard}}
timeline: {'06:18': rick.is_alight becomes no}";
    assert_eq!(times(&play(kb, scene, 30).0, Interrupted, "soak"), ["06:18"]);
}

#[test]
fn a_duration_below_nothing_is_reported() {
    let kb = "kind Joiner is Agent { skill: 0..100 = 80 }
        action plane(me: Joiner) { takes (50 - me.skill) * 1 minute }";
    let mut town = town(kb, "things: {ola: Joiner}\ntimeline: {start: plane(ola)}");
    run(&mut town, 1);
    let problems = town.take_diagnostics();
    assert!(
        problems.len() == 1 && problems[0].hint().contains("less than nothing"),
        "{problems:?}"
    );
}

#[test]
fn steps_that_work_against_a_drift_go_on_while_they_gain_on_it() {
    let achieved = |gain| {
        let kb = format!(
            "kind Bailer is Agent {{ dryness: 0..100 = 10, drifts -5 per hour }}
            action bail(me: Bailer) {{ causes me.dryness rises by {gain}\n takes 1 hour }}
            goal float(me: Bailer) {{ when me.dryness < 20\n wants me.dryness > 80 }}"
        );
        let (chronicle, _) = play(&kb, "things: {ola: Bailer}", 30 * 60);
        (
            all(&chronicle, Achieved, "float").len(),
            all(&chronicle, folkways::HappeningKind::Stuck, "float").len(),
        )
    };
    assert_eq!([achieved(8), achieved(5)], [(1, 0), (0, 1)]);
}
