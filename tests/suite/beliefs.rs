//! Seeing, hearing, telling and remembering.

use folkways::HappeningKind::*;
use folkways::{Simulation, Source};

use crate::support::*;

const HOUSE: &str = "map: {grid: [3, 1]}
places:
  house: {position: [30, 15], size: [20, 10], rooms: [hall, study, den]}
  yard: {position: [50, 15], size: [8, 8], roofed: no}
  field: {position: [10, 15], size: [8, 8], roofed: no}
  lawn: {position: [70, 15], size: [8, 8], roofed: no}
  moor: {position: [200, 15], size: [8, 8], roofed: no}
ways:
  window: {between: [outdoors, study], see_through: yes}";

fn cast(places: &[&str]) -> String {
    let entry = |place: &&str| format!("  in_{place}: {{is: Agent, at: {place}}}\n");
    format!("{HOUSE}\nthings:\n{}", places.iter().map(entry).collect::<String>())
}

#[test]
fn sight_has_a_range_and_stops_at_walls_but_not_at_windows() {
    let town =
        town("", &cast(&["hall", "study", "yard", "field", "lawn", "moor", "outside_window"]));
    let sees = |a: &str, b: &str| holds(&town, &format!("in_{a} sees in_{b}"));
    assert!(
        sees("yard", "lawn") && sees("study", "outside_window") && sees("outside_window", "study")
    );
    assert!(!sees("yard", "moor"), "too far");
    assert!(!sees("yard", "field"), "the house is in between");
    assert!(!sees("hall", "study") && !sees("yard", "hall") && !sees("hall", "outside_window"));
}

#[test]
fn each_wall_halves_how_far_a_sound_carries() {
    let kb = "relation noise(place: Place) secret\nmishap crash(place: Place) {\n heard within 30 metres\n tells anyone that noise(place)\n}";
    let hearers = |source: &str| {
        let scene = format!(
            "{}timeline: {{start: crash({source})}}",
            cast(&["hall", "study", "yard", "field", "lawn", "moor"])
        );
        let mut all: Vec<_> = all(&play(kb, &scene, 1).0, Told, "noise")
            .iter()
            .map(|telling| telling.to.clone().unwrap())
            .collect();
        all.sort();
        all
    };
    // The hall is 20 m from the yard with one wall between, and 7 m from the study.
    assert_eq!(hearers("yard"), ["in_lawn", "in_yard"]);
    assert_eq!(hearers("study"), ["in_hall", "in_study"]);
}

const GOSSIP: &str = "
kind Cat { news place }
relation engaged(a: Agent, b: Agent) secret, news
relation owes(a: Agent, b: Agent) secret
action gossip(me: Agent, other: Agent) {\n with other\n asked from afar\n tells other news\n}
action fib(me: Agent, other: Agent, a: Agent) {\n with other\n asked from afar\n tells other that engaged(a, me)\n}
action borrow(me: Agent, other: Agent) { causes owes(me, other) }
goal chat(me: Agent, other: Agent) { wants done gossip(me, other) }
goal boast(me: Agent, other: Agent, a: Agent) { wants done fib(me, other, a) }
goal scrounge(me: Agent, other: Agent) { wants done borrow(me, other) }
goal visit(me: Agent, place: Place) { wants me at place }
";

fn gossip(timeline: &str) -> Simulation {
    let people = "ann: {is: Agent, at: a}, bob: {is: Agent, at: b}, cy: {is: Agent, at: c}, dee: {is: Agent, at: a}";
    let scene = format!(
        "places: {{a: , b: , c: , d: }}\nthings: {{{people}, cat: {{is: Cat, at: d}}}}\ntimeline: {{{timeline}}}"
    );
    play(GOSSIP, &scene, 120).1
}

fn belief(town: &Simulation, agent: &str, about: &str) -> (String, String, Source, bool) {
    let found = town
        .beliefs(agent)
        .unwrap()
        .into_iter()
        .find(|belief| belief.fact.contains(about))
        .unwrap();
    (found.fact, found.observed.to_string(), found.source, found.is_true)
}

#[test]
fn a_rumour_keeps_its_first_time_and_names_its_last_teller_and_may_be_false() {
    let town = gossip("'06:10': 'boast(ann, bob, dee)', '06:30': 'chat(bob, cy)'");
    assert_eq!(
        belief(&town, "cy", "engaged"),
        ("engaged(dee, ann)".into(), "06:10".into(), Source::Told("bob".into()), false)
    );
    assert!(holds(
        &town,
        "(cy believes engaged(dee, ann)) and not engaged(dee, ann) and not dee believes engaged(dee, ann)"
    ));
}

#[test]
fn old_gossip_never_beats_a_newer_sighting_even_of_what_was_expected() {
    // Ann sees the cat in her room. Later Bob sees it back where everyone expects it.
    let sightings = "start: 'visit(bob, b)', '06:05': [cat.holder becomes a, 'visit(ann, a)'], '06:10': 'visit(ann, c)', \
                     '06:20': cat.holder becomes d, '06:30': 'visit(bob, d)', '06:40': 'visit(bob, b)'";
    let town = gossip(&format!("{sightings}, '07:00': 'chat(ann, bob)'"));
    assert!(holds(&town, "(ann believes cat.holder is a) and bob believes cat.holder is d"));
    let town = gossip(&format!("{sightings}, '07:00': 'chat(bob, ann)'"));
    assert!(holds(&town, "ann believes cat.holder is d"));
}

#[test]
fn a_secret_is_known_to_those_who_saw_it_come_about_and_is_not_gossip() {
    let town = gossip("start: 'scrounge(ann, bob)', '06:10': ['visit(cy, a)', 'chat(dee, bob)']");
    let knows = |who: &str| holds(&town, &format!("{who} believes owes(ann, bob)"));
    assert_eq!(["ann", "dee", "bob", "cy"].map(knows), [true, true, false, false]);
}

#[test]
fn to_tell_someone_face_to_face_the_teller_must_go_and_see_them() {
    let kb = "relation late(who: Agent) secret\naction mutter(me: Agent, other: Agent) { tells other that late(me) }\ngoal moan(me: Agent, other: Agent) { wants done mutter(me, other) }";
    let scene = "places: {a: , b: }\nthings: {ann: {is: Agent, at: a}, bob: {is: Agent, at: a}, cy: {is: Agent, at: b}}\ntimeline: {start: ['moan(ann, bob)', 'moan(ann, cy)']}";
    let (chronicle, _) = play(kb, scene, 10);
    let told: Vec<_> = all(&chronicle, Told, "late")
        .iter()
        .map(|telling| (telling.to.as_deref(), telling.place.as_deref()))
        .collect();
    assert_eq!(told, [(Some("bob"), Some("a")), (Some("cy"), Some("b"))]);
}

#[test]
fn memory_is_bounded_and_keeps_what_a_plan_rests_on() {
    let kb = "
        kind Pebble\nrelation shiny(pebble: Pebble) secret
        mishap glint(pebble: Pebble, who: Agent) { tells who that shiny(pebble) }
        action wait(me: Agent) { takes 30 minutes }
        action admire(me: Agent, pebble: Pebble) { needs me believes shiny(pebble) }
        goal collect(me: Agent, pebble: Pebble) {\n wants done wait(me)\n wants done admire(me, pebble)\n}";
    let glints: Vec<String> = (2..=9).map(|n| format!("glint(p_{n}, ann)")).collect();
    let scene = format!(
        "things: {{ann: {{is: Agent, memory: 3}}, p: {{is: Pebble, count: 9}}}}\ntimeline: {{start: ['glint(p_1, ann)', 'collect(ann, p_1)'], '06:05': {glints:?}}}"
    );
    let (chronicle, town) = play(kb, &scene, 60);
    let facts: Vec<String> =
        town.beliefs("ann").unwrap().into_iter().map(|belief| belief.fact).collect();
    assert_eq!(facts, ["shiny(p_1)", "shiny(p_8)", "shiny(p_9)"]);
    assert_eq!(deeds(&chronicle), ["wait", "admire"]);
}

#[test]
fn a_belief_that_is_to_be_forgotten_is() {
    let kb = "relation odd(place: Place) secret, forget after 5 minutes\nmishap creak(place: Place) {\n heard within 5 metres\n tells anyone that odd(place)\n}";
    let (_, mut town) = play(
        kb,
        "places: {hall: }\nthings: {ann: {is: Agent, at: hall}}\ntimeline: {start: creak(hall)}",
        4,
    );
    assert_eq!(town.beliefs("ann").unwrap()[0].source, Source::Heard);
    run(&mut town, 2);
    assert!(!holds(&town, "ann believes odd(hall)"));
}

#[test]
fn a_belief_only_need_is_judged_by_the_mind_and_a_plain_one_by_the_truth() {
    let outcome = |need: &str| {
        let kb = format!(
            "kind Camera {{\n on: yes or no = yes\n secret on\n}}\naction pinch(me: Agent, camera: Camera) {{ needs {need} }}\ngoal steal(me: Agent) {{ wants done pinch(me, _) }}"
        );
        let scene = "places: {shop: }\nthings: {ann: {is: Agent, at: shop}, camera: {is: Camera, at: shop}}\ntimeline: {start: steal(ann)}";
        log(&play(&kb, scene, 1).0, &[Done, Failed])
    };
    assert_eq!(outcome("me believes not camera.on"), ["06:00:00 done pinch ann camera"]);
    assert_eq!(outcome("not camera.on"), ["06:00:00 failed pinch ann camera"]);
}

#[test]
fn a_goal_that_arises_from_news_has_the_telling_as_its_cause() {
    let kb = format!(
        "{GOSSIP}action cheer(me: Agent) {{}}\ngoal rejoice(me: Agent, a: Agent, b: Agent) {{\n when engaged(a, b)\n wants done cheer(me)\n again after 1 day\n}}"
    );
    let scene = "crowds: {p: {is: Agent, count: 3}}\ntimeline: {start: 'boast(p_1, p_2, p_3)'}";
    let (chronicle, _) = play(&kb, scene, 1);
    assert_eq!(
        all(&chronicle, Goal, "rejoice")[0].causes,
        [all(&chronicle, Told, "engaged")[0].id]
    );
}
