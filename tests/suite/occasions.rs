//! The calendar, roles, and signs that stand for the past.

use folkways::HappeningKind::{Action, Done, Dropped, Goal, Occasion, Over};

use crate::support::*;

const KB: &str = "kind Person is Agent { sings: yes or no = no }
kind Hall is Place
occasion choir(hall: Hall) {
  every tuesday at 19:00
  every 2 days at 07:00
  lasts 1 hour
  role singer: Person where singer.sings pursues rehearse(singer, hall)
}
goal rehearse(me: Person, hall: Hall) { wants done sing(me, hall) }
action sing(me: Person, hall: Hall) {
  needs me at hall
  takes 3 hours
}
";

const SCENE: &str = "places: {hall: Hall}\nthings: {ann: {is: Person, sings: yes, at: hall}, bo: {is: Person, at: hall}}\n";

#[test]
fn an_occasion_keeps_its_calendar_and_lets_its_roles_go_when_it_ends() {
    let (chronicle, _) = play(KB, SCENE, 3 * 24 * 60);
    let starts: Vec<_> = all(&chronicle, Occasion, "choir")
        .iter()
        .map(|start| format!("{} {}", start.time.weekday(), start.time))
        .collect();
    assert_eq!(starts, ["monday 07:00", "tuesday 19:00", "wednesday 07:00"]);
    let first = [
        "07:00:00 occasion choir hall",
        "07:00:00 goal rehearse ann hall",
        "08:00:00 over choir hall",
        "08:00:00 dropped rehearse ann hall",
    ];
    assert_eq!(log(&chronicle, &[Occasion, Goal, Over, Dropped])[..4], first);
}

#[test]
fn a_timeline_can_hold_one_and_a_norm_can_last_for_it() {
    let kb = format!(
        "{KB}action cough(me: Person) {{ takes 1 second }}\ngoal tickle(me: Person) {{ wants done cough(me) }}\nnorm hush(me: Person) {{\n during choir(_)\n forbids cough(me)\n offence 80\n}}"
    );
    let (chronicle, _) = play(
        &kb,
        &format!("{SCENE}timeline:\n  '09:00': choir(hall)\n  '09:10': tickle(bo)"),
        5 * 60,
    );
    assert_eq!(log(&chronicle, &[Done]), ["10:00:01 done cough bo"]);
}

#[test]
fn a_crime_marks_the_building_and_one_officer_clears_the_mark() {
    let scene = "start: '09:00'
places: {shop: Shop, station: }
things: {thief: {is: Pilferer, at: shop}}
crowds: {officers: {count: 4, is: Officer, at: station}}";
    let mut town = town("use stories/petty_crime", scene);
    let mut chronicle = run(&mut town, 1);
    assert!(holds(&town, "shop affords crime_scene"));
    chronicle.extend(run(&mut town, 60));
    assert_eq!(
        (
            all(&chronicle, Goal, "answer_the_call").len(),
            all(&chronicle, Action, "take_statements").len()
        ),
        (1, 1)
    );
    assert!(!holds(&town, "shop affords crime_scene"));
}

#[test]
fn another_officer_takes_it_up_if_the_first_is_gone() {
    let scene = "start: '09:00'
places: {shop: Shop, station: }
things: {thief: {is: Pilferer, at: shop}}
crowds: {officers: {count: 2, is: Officer, at: station}}
timeline: {'09:05': removes officers_1}";
    let (chronicle, _) = play("use stories/petty_crime", scene, 60);
    assert_eq!(all(&chronicle, Done, "take_statements")[0].args, ["officers_2", "shop"]);
}

#[test]
fn one_that_is_under_way_when_the_scene_starts_holds_for_the_rest_of_its_time() {
    let (chronicle, _) = play(KB, &format!("start: '07:40'\n{SCENE}"), 60);
    assert_eq!(
        log(&chronicle, &[Occasion, Over]),
        ["07:40:00 occasion choir hall", "08:00:00 over choir hall"]
    );
}
