//! Meeting, chasing and escaping out of doors.

use folkways::HappeningKind::*;

use crate::support::*;

const MAP: &str = "map: {grid: [12, 2]}
places: {west: {position: [20, 90]}, inn: {position: [200, 90]}, east: {position: [940, 90]}}";

const WALKS: &str = "
relation knows(a: Agent, b: Agent)
goal visit(me: Agent, place: Place) { wants me at place }
action shake(me: Agent, other: Agent) {\n needs me at other\n with other\n priority 60\n takes 1 minute\n}
goal greet(me: Agent, other: Agent) {\n when knows(me, other) and me sees other\n wants done shake(me, other)\n priority 60\n again after 1 day\n}
";

#[test]
fn two_walkers_meet_on_the_street_and_then_go_their_ways() {
    let scene = format!(
        "{MAP}\nthings: {{ann: {{is: Agent, at: west, speed: 1}}, bob: {{is: Agent, at: east, speed: 1}}}}
facts: ['knows(ann, bob)']\ntimeline: {{start: ['visit(ann, east)', 'visit(bob, west)']}}"
    );
    let (chronicle, town) = play(WALKS, &scene, 30);
    // They are just over 940 m apart by the street, and she sees 40 m, five times a second.
    assert_eq!(all(&chronicle, Goal, "greet")[0].time.millis(), clock(6, 0) + 450_200);
    assert_eq!(all(&chronicle, Done, "shake")[0].place.as_deref(), Some("outdoors"));
    assert!(holds(&town, "ann at east and bob at west"));
    assert!(town.counts().wake_ups < 60, "{:?}", town.counts());
}

#[test]
fn someone_who_stands_and_watches_sees_each_passer_by() {
    let kb = "kind Watcher is Agent\nrelation noted(a: Agent, b: Agent)\naction note(me: Agent, other: Agent) { causes noted(me, other) }
goal watch(me: Watcher, other: Agent) {\n when me sees other and other is not me\n wants noted(me, other)\n}\ngoal visit(me: Agent, place: Place) { wants me at place }";
    let scene = "map: {grid: [12, 2]}
places: {west: {position: [20, 90]}, bench: {position: [500, 90], size: [4, 4], roofed: no}, east: {position: [940, 90]}}
things: {eye: {is: Watcher, at: bench}, ann: {is: Agent, at: west}, bob: {is: Agent, at: east}, cy: {is: Agent, at: west}}
timeline: {'06:30': 'visit(ann, east)', '07:00': 'visit(bob, west)'}";
    let (chronicle, _) = play(kb, scene, 120);
    let noted: Vec<_> = all(&chronicle, Done, "note")
        .iter()
        .map(|note| format!("{} {}", note.time, note.args[1]))
        .collect();
    assert_eq!(noted, ["06:35 ann", "07:05 bob"]);
}

#[test]
fn a_thing_dropped_on_the_street_lies_there_and_can_be_fetched() {
    let kb = "kind Coin\nmishap slip(coin: Coin, who: Agent) { causes coin.holder becomes who.place }
action pick_up(me: Agent, coin: Coin) {\n needs me at coin\n causes coin.holder becomes me\n}
goal pocket(me: Agent, coin: Coin) {\n when me sees coin and coin.holder is a Place and me.speed < 1\n wants coin.holder is me\n priority 60\n}
goal visit(me: Agent, place: Place) { wants me at place }";
    let scene = format!(
        "{MAP}\nthings: {{ann: {{is: Agent, at: west, speed: 2}}, bob: {{is: Agent, at: west, speed: 0.5}}, coin: {{is: Coin, at: ann}}}}
timeline: {{start: ['visit(ann, east)', 'visit(bob, east)'], '06:02': 'slip(coin, ann)'}}"
    );
    let (chronicle, _) = play(kb, &scene, 40);
    // It fell 240 m along her way, and he picks it up from 3 m off.
    assert_eq!(
        log(&chronicle, &[Done]).iter().find(|line| line.contains("pick_up")).unwrap(),
        "06:07:54 done pick_up bob coin"
    );
}

const CHASE: &str = "
kind Cop is Agent
relation caught(who: Agent)
action grab(me: Cop, thief: Agent) {\n follows thief for up to 3 minutes\n causes thief.holder becomes me\n causes caught(thief)\n}
goal pursue(me: Cop, thief: Agent) {\n when me sees thief and thief is not me\n wants caught(thief)\n}
goal flee(me: Agent, place: Place) { wants me at place }
";

fn chase(cop: f64, thief: f64, refuge: &str) -> (Vec<folkways::Happening>, folkways::Simulation) {
    let map = "map: {grid: [12, 2]}\nplaces: {post: {position: [10, 90], size: [2, 2], roofed: no}, stall: {position: [40, 90], size: [2, 2], roofed: no},
  inn: {position: [100, 90], rooms: [bar, cellar]}, east: {position: [940, 90]}}";
    let things = format!(
        "things: {{cop: {{is: Cop, at: post, speed: {cop}}}, thief: {{is: Agent, at: stall, speed: {thief}}}}}"
    );
    play(CHASE, &format!("{map}\n{things}\ntimeline: {{start: 'flee(thief, {refuge})'}}"), 20)
}

#[test]
fn a_faster_chaser_catches_up_when_the_gap_has_closed() {
    let (chronicle, town) = chase(4.0, 3.0, "east");
    // He starts 30 m behind by the street, and gains a metre a second until he is within 3 m.
    let seconds = (all(&chronicle, Done, "grab")[0].time.millis() - clock(6, 0)) / 1000;
    assert!((26..=29).contains(&seconds), "{seconds}");
    assert!(holds(&town, "thief.holder is cop and not thief at east"));
}

#[test]
fn a_chase_at_equal_speeds_ends_when_the_chaser_tires() {
    let (chronicle, town) = chase(3.0, 3.0, "east");
    assert_eq!(log(&chronicle, &[Failed]), ["06:03:00 failed grab cop thief"]);
    assert!(story(&chronicle).contains(&"Cop cannot catch up with Thief."));
    assert!(holds(&town, "thief at east") && all(&chronicle, Action, "grab").len() == 1);
}

#[test]
fn a_quarry_escapes_by_getting_out_of_sight() {
    for (thief, refuge) in [(6.0, "east"), (3.0, "cellar")] {
        let (chronicle, town) = chase(3.0, thief, refuge);
        assert!(
            story(&chronicle).contains(&"Cop loses sight of Thief."),
            "{:?}",
            story(&chronicle)
        );
        assert!(holds(
            &town,
            &format!("thief at {refuge} and cop believes thief.holder is nothing")
        ));
    }
}

#[test]
fn a_kb_can_name_the_street() {
    let kb =
        "goal get_out(me: Agent) {\n when me.place is not outdoors\n wants me.place is outdoors\n}";
    assert!(holds(
        &play(kb, &format!("{MAP}\nthings: {{ann: {{is: Agent, at: inn}}}}"), 30).1,
        "ann.holder is outdoors"
    ));
}
