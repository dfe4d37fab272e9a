//! Where a scene's places come to lie, and the walks between them.

use std::time::Duration;

use folkways::{Command, HappeningKind, Project, Simulation};
use tempfile::TempDir;

use crate::support::*;

const KB: &str = "kind Plot is Place { roofed = no }
kind Gate is Way { crossed by unlatch }
action unlatch(me: Agent, gate: Gate) { takes 1 minute }
goal visit(me: Agent, spot: Place) { wants me at spot }
";

/// A scene with one street along the south, in which Ann sets out from `a` for `b`.
fn crossing(places: &str) -> String {
    format!(
        "map: {{streets: [[[0, 0], [400, 0]]]}}\nplaces:\n{places}
things: {{ann: {{is: Agent, at: a, speed: 1}}}}\ntimeline: {{start: 'visit(ann, b)'}}"
    )
}

/// At a metre a second, this is also the length of her walk.
fn seconds_to_cross(places: &str) -> i64 {
    let (chronicle, _) = play(KB, &crossing(places), 20);
    (all(&chronicle, HappeningKind::Achieved, "visit")[0].time.millis() - clock(6, 0)) / 1000
}

fn plot(name: &str, [east, north]: [u32; 2], [width, depth]: [u32; 2], more: &str) -> String {
    format!("  {name}: {{is: Plot, position: [{east}, {north}], size: [{width}, {depth}]{more}}}\n")
}

#[test]
fn open_places_are_crossed_at_an_edge_or_a_corner_that_they_share() {
    let a = plot("a", [50, 50], [4, 4], "");
    assert_eq!(seconds_to_cross(&(a.clone() + &*plot("b", [54, 50], [4, 4], ""))), 4);
    assert_eq!(seconds_to_cross(&(a.clone() + &*plot("b", [54, 54], [4, 4], ""))), 5);
    assert_eq!(seconds_to_cross(&(a.clone() + &*plot("b", [72, 50], [40, 30], ", door: no"))), 22);
    assert!(seconds_to_cross(&(a.clone() + &*plot("b", [55, 50], [4, 4], ""))) > 100);
    assert!(seconds_to_cross(&(a + &*plot("b", [54, 50], [4, 4], ", roofed: yes"))) > 100);
}

#[test]
fn a_large_place_is_crossed_in_a_straight_line_and_the_frames_follow() {
    let places = plot("a", [48, 98], [4, 4], "")
        + &*plot("common", [70, 60], [40, 80], "")
        + &*plot("b", [92, 98], [4, 4], "");
    // It is 44 m as the crow flies, and 115 m by the middle of the common.
    assert_eq!(seconds_to_cross(&places), 45);
    let mut town = town(KB, &crossing(&places));
    run_for(&mut town, Duration::from_secs(22));
    let [east, north] = position(&town, "ann");
    assert!(holds(&town, "ann at common"));
    assert!((east - 70.0).abs() < 1.0 && north > 95.9, "{east}, {north}");
}

#[test]
fn nobody_squeezes_between_two_walls_or_walks_round_a_gate() {
    let a = plot("a", [50, 50], [4, 4], "");
    let pinched = a.clone()
        + &*plot("b", [54, 54], [4, 4], "")
        + &*plot("shed", [50, 54], [4, 4], ", roofed: yes")
        + &*plot("barn", [54, 50], [4, 4], ", roofed: yes");
    assert!(seconds_to_cross(&pinched) > 100);
    let (chronicle, _) =
        play(KB, &crossing(&(a + &*plot("b", [54, 50], [4, 4], ", door: Gate"))), 20);
    assert_eq!(deeds(&chronicle), ["unlatch"]);
}

#[test]
fn a_place_at_the_back_is_reached_through_the_one_in_front() {
    let places = "  a: {position: [10, 10]}\n".to_owned()
        + &*plot("front", [50, 20], [20, 20], "")
        + &*plot("b", [50, 40], [20, 20], "");
    let mut town = town(KB, &crossing(&places));
    run_for(&mut town, Duration::from_secs(70));
    assert!(holds(&town, "ann at front"));
}

#[test]
fn what_is_put_outdoors_is_left_outside_the_door_of_where_it_was() {
    let kb = "action evict(me: Agent, other: Agent) { causes other.holder becomes outdoors }
        action summon(me: Agent, other: Agent) { causes other.holder becomes me.place }";
    let scene = "map: {streets: [[[0, 0], [400, 0]]]}
places:
  inn: {position: [10, 10], rooms: [bar, cellar]}
  manor: {position: [350, 105]}
things:
  ann: {is: Agent, at: cellar}
  bo: {is: Agent, at: manor}
  cy: {is: Agent, at: cellar}
  di: {is: Agent, at: outdoors}";
    for (change, agent, wanted) in [
        ("ann.holder becomes outdoors", "ann", [10.0, 0.0]),
        ("bo.holder becomes outdoors", "bo", [350.0, 93.0]),
        ("evict(cy, ann)", "ann", [10.0, 0.0]),
        ("evict(bo, ann)", "ann", [10.0, 0.0]),
        ("evict(di, ann)", "ann", [10.0, 0.0]),
        ("summon(di, ann)", "ann", [200.0, 0.0]),
    ] {
        let mut town = town(kb, scene);
        town.command(Command::Change(change.into())).unwrap();
        run(&mut town, 1);
        assert_eq!(position(&town, agent), wanted, "{change}");
    }
}

const VILLAGE_KB: &str = "kind Inn is Place
kind Loaf
kind Villager is Agent {
  local: optional Inn
  haunt: optional Inn
  lunch: optional Loaf
  elder: optional Villager
  age: 0.. = if elder is nothing then 70 else elder.age - 25
}
goal visit(me: Agent, spot: Place) { wants me at spot }";

const VILLAGE: [(&str, &[&str]); 4] = [
    (
        "places",
        &[
            "centre: {}",
            "uphill: {}",
            "forge: {in: centre}",
            "mill: {in: uphill}",
            "farm: {}",
            "green: {position: [40, 20], roofed: no}",
            "swan: {is: Inn, position: [20, 20]}",
            "crown: {is: Inn, position: [60, 20]}",
            "hall: {size: [20, 12], rooms: [porch, ROOMS]}",
        ],
    ),
    (
        "ways",
        &[
            "north_lane: {between: [green, swan], length: 5}",
            "south_lane: {between: [green, crown], length: 5}",
            "swan_path: {between: [swan, farm], length: 5}",
            "crown_path: {between: [crown, farm], length: 5}",
        ],
    ),
    (
        "things",
        &[
            "ann: {is: Villager, at: green, local: nearest Inn, lunch: nearest Loaf}",
            "bo: {is: Villager, at: green, elder: ann, haunt: any Inn}",
            "rye: {is: Loaf, at: mill}",
            "bun: {is: Loaf, at: swan}",
        ],
    ),
    (
        "crowds",
        &[
            "hands: {count: 5, is: Villager, home: new Place, household: 1..3, haunt: any Inn}",
            "guests: {count: 5, is: Villager, home: any Inn}",
        ],
    ),
];

/// With no seed, the lines are as they are written.
fn village_scene(shuffle: Option<u64>) -> String {
    let mut dice = dice(shuffle.unwrap_or(0));
    let mut shuffled = |lines: &[&'static str]| {
        let mut lines = lines.to_vec();
        for last in (1..lines.len()).filter(|_| shuffle.is_some()) {
            lines.swap(last, dice(last + 1));
        }
        lines
    };
    let rooms = shuffled(&["vault", "attic", "study"]).join(", ");
    let sections =
        VILLAGE.map(|(key, lines)| format!("{key}:\n  {}\n", shuffled(lines).join("\n  ")));
    let sections = sections.concat().replace("ROOMS", &rooms);
    format!("use: rules\n{sections}timeline: {{start: 'visit(ann, farm)'}}")
}

fn village(shuffle: Option<u64>) -> Project {
    let folder = folder(&[("rules.kb", VILLAGE_KB), ("scene.yaml", &village_scene(shuffle))]);
    Project::load_with_population(folder.path().join("scene.yaml"), 11).unwrap()
}

fn plots(town: &Simulation) -> Vec<String> {
    let plots = town.map().plots.into_iter();
    let mut plots: Vec<_> =
        plots.map(|plot| format!("{} {:?} {:?}", plot.id, plot.min, plot.max)).collect();
    plots.sort();
    plots
}

#[test]
fn the_order_of_a_scenes_lines_decides_nothing_of_its_town() {
    let survey = |shuffle| {
        let mut town = village(shuffle).start(1);
        run_for(&mut town, Duration::from_secs(12));
        let mut people: Vec<String> =
            town.frame().figures.into_iter().map(|figure| figure.id).collect();
        people.sort();
        let about = |who: &String| {
            let ask = |what| town.ask(&format!("{who}.{what}")).unwrap();
            format!("{who} {:?}", ["place", "home", "local", "haunt", "lunch", "age"].map(ask))
        };
        assert_eq!(number(&town, "bo.age"), 45.0);
        assert!(holds(&town, "ann.lunch is bun and (ann at swan or ann at crown)"));
        (plots(&town), people.iter().map(about).collect::<Vec<_>>())
    };
    let as_written = survey(None);
    (1..=8).for_each(|shuffle| assert_eq!(survey(Some(shuffle)), as_written, "{shuffle}"));
}

#[test]
fn a_place_that_is_added_to_a_run_moves_no_other_then_or_after_a_save() {
    let project = |more: &str| {
        let scene = format!(
            "use: rules\nmap: {{grid: [3, 3]}}\nplaces: {{{more}farm: Place, mill: Place}}"
        );
        load(&[("rules.kb", KB), ("scene.yaml", &scene)])
    };
    let (mut town, edited) = (project("").start(1), project("abbey: Place, "));
    let before = plots(&town);
    town.reload(&edited);
    assert_eq!(plots(&town)[1..], before);
    assert_ne!(plots(&edited.start(1))[1..], before);

    let folder = TempDir::new().unwrap();
    town.save(folder.path().join("save")).unwrap();
    let (resumed, changes) = edited.resume(folder.path().join("save")).unwrap();
    assert_eq!((plots(&resumed), changes), (plots(&town), Default::default()));
}

#[test]
fn walks_to_each_room_of_a_building_take_work_in_step_with_the_rooms() {
    assert_work_follows_size(30, 10, |size| {
        let rooms: Vec<String> = (0..size).map(|number| format!("room{number}: Room")).collect();
        let kb = "kind Room is Place\nkind Lodger is Agent { room: Room }
            goal retire(me: Lodger) {\n when yes\n wants me at me.room\n}";
        let scene = format!(
            "map: {{block: 600m}}\nplaces: {{hostel: {{size: [100, 100], rooms: {{{}}}}}}}
crowds: {{lodgers: {{count: {size}, is: Lodger, room: any Room}}}}",
            rooms.join(", ")
        );
        town(kb, &scene)
    });
}

#[test]
fn a_walk_across_a_grid_takes_work_in_step_with_its_length() {
    assert_work_follows_size(4, 1, |blocks| {
        let far = 80 * blocks - 40;
        let scene = format!(
            "map: {{grid: [{blocks}, {blocks}]}}
places: {{a: {{position: [40, 20]}}, b: {{position: [{far}, {far}]}}}}
things: {{ann: {{is: Agent, at: a}}}}\ntimeline: {{start: 'go(ann, b)'}}"
        );
        town(KB, &scene)
    });
}
