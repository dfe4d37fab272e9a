//! People who ask each other for something at once.

use folkways::Happening;
use folkways::HappeningKind::*;

use crate::support::*;

const FRIENDS: &str = "
kind Friend is Agent {\n cheer: number = 0\n combed: yes or no = no\n}
action joke(me: Friend, other: Friend) {
  with other\n waits up to 1 minute\n takes 5 minutes
  causes me.cheer rises by 1\n causes other.cheer rises by 1
}
action hum(me: Friend, other: Friend) {\n uses nothing\n with other uses nothing\n takes 5 minutes\n}
action comb(me: Friend, other: Friend) {
  with other\n waits up to 1 minute\n takes 5 minutes\n causes other.combed becomes yes
}
action view(me: Friend, other: Friend) {
  needs me at me.home and other at me.home\n with other\n waits up to 1 minute\n takes 5 minutes
}
goal laugh(me: Friend, other: Friend) { wants done joke(me, other) }
goal duet(me: Friend, other: Friend) { wants done hum(me, other) }
goal groom(me: Friend, other: Friend) { wants done comb(me, other) }
goal show_room(me: Friend, other: Friend) { wants done view(me, other) }
";

/// Each has a room in one house, and a goal about the next.
fn ring_scene(goals: &[&str]) -> String {
    let each = |line: &dyn Fn(usize) -> String| (0..goals.len()).map(line).collect::<Vec<_>>();
    let rooms = each(&|index| format!("room{index}")).join(", ");
    let friends = each(&|index| format!("p{index}: {{is: Friend, home: room{index}}}")).join(", ");
    let asks = each(&|index| format!("{}(p{index}, p{})", goals[index], (index + 1) % goals.len()));
    format!(
        "places: {{house: {{rooms: [{rooms}]}}}}\nthings: {{{friends}}}\ntimeline: {{start: {asks:?}}}"
    )
}

/// All its goals must be met, with nothing going wrong.
fn ring(goals: &[&str]) -> Vec<Happening> {
    let (chronicle, _) = play(FRIENDS, &ring_scene(goals), 60);
    assert_eq!(log(&chronicle, &[Failed, Stuck]), [""; 0], "{goals:?}");
    assert_eq!(log(&chronicle, &[Achieved]).len(), goals.len(), "{goals:?}");
    chronicle
}

#[test]
fn one_shared_action_serves_both_who_asked_for_it() {
    assert_eq!(deeds(&ring(&["laugh"; 2])), ["joke"]);
    assert_eq!(deeds(&ring(&["duet"; 2])), ["hum"]);
}

#[test]
fn an_action_that_does_something_to_one_of_them_is_taken_once_for_each() {
    assert_eq!(deeds(&ring(&["groom"; 2])), ["comb"; 2]);
}

#[test]
fn two_who_ask_for_different_things_do_one_and_then_the_other() {
    assert_eq!(deeds(&ring(&["groom", "laugh"])).len(), 2);
}

#[test]
fn nobody_in_a_ring_gives_up_while_it_is_being_served() {
    for count in [3, 4, 7] {
        assert_eq!(deeds(&ring(&vec!["laugh"; count])).len(), count);
    }
}

#[test]
fn where_each_wants_the_next_to_come_over_one_goes_first() {
    for count in [2, 3, 5] {
        assert_eq!(deeds(&ring(&vec!["show_room"; count])).len(), count);
    }
}

#[test]
fn someone_outside_a_ring_waits_no_longer_than_the_action_says() {
    let scene = "places: {hall: }\ncrowds: {p: {is: Friend, count: 3, at: hall}}
timeline: {start: ['groom(p_1, p_2)', 'groom(p_2, p_1)'], '06:01': 'laugh(p_3, p_1)'}";
    let (chronicle, _) = play(FRIENDS, scene, 10);
    assert_eq!(log(&chronicle, &[Failed]), ["06:02:00 failed joke p_3 p_1"]);
}

#[test]
fn a_ring_outlasts_a_save() {
    let scene = format!("use: rules\n{}", ring_scene(&["laugh"; 3]));
    let project = load(&[("rules.kb", FRIENDS), ("scene.yaml", &scene)]);
    let (mut town, saves) = (project.start(1), folder(&[]));
    run(&mut town, 3);
    town.save(saves.path().join("save")).unwrap();
    let (mut resumed, _) = project.resume(saves.path().join("save")).unwrap();
    assert_same(&run(&mut resumed, 30), &run(&mut town, 30), "after a save");
}

#[test]
fn a_shared_action_also_serves_a_goal_that_was_waiting_its_turn() {
    let scene = "places: {hall: }\ncrowds: {p: {is: Friend, count: 2, at: hall}}
timeline: {start: 'laugh(p_1, p_2)', '06:02': 'laugh(p_2, p_1)'}";
    let (chronicle, _) = play(FRIENDS, scene, 30);
    assert_eq!((deeds(&chronicle), all(&chronicle, Achieved, "laugh").len()), (vec!["joke"], 2));
}

const TUTORS: &str = "kind Tutor is Agent { learns_from: optional Tutor }
action teach(me: Tutor, pupil: Tutor) { needs me at pupil\n takes 10 minutes }
goal learn(me: Tutor, other: Tutor) {
  when me.learns_from is other
  wants done teach(other, me)
  again after 1 day
}";

#[test]
fn a_ring_is_served_from_several_rooms_or_several_houses() {
    for places in ["school: {rooms: [one, two, three]}", "one: , two: , three: "] {
        let scene = format!(
            "use: rules\nplaces: {{{places}}}\nthings:
  ada: {{is: Tutor, at: one, learns_from: ben}}
  ben: {{is: Tutor, at: two, learns_from: cy}}
  cy: {{is: Tutor, at: three, learns_from: ada}}"
        );
        let project = load(&[("rules.kb", TUTORS), ("scene.yaml", &scene)]);
        for seed in 0..6 {
            let chronicle = run(&mut project.start(seed), 90);
            assert_eq!(all(&chronicle, Achieved, "learn").len(), 3, "{places}, {seed}");
            assert_eq!(log(&chronicle, &[Refused]), [""; 0], "{places}, {seed}");
        }
    }
}

#[test]
fn one_who_wants_something_of_someone_elsewhere_goes_to_ask() {
    let scene = "places: {one: , two: }
things: {ada: {is: Tutor, at: one, learns_from: ben}, ben: {is: Tutor, at: two}}";
    let (chronicle, town) = play(TUTORS, scene, 15);
    assert_eq!(deeds(&chronicle), ["teach"]);
    assert!(holds(&town, "ada at two"));
}
