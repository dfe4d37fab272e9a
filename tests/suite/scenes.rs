//! Maps, crowds and the forms that a scene may take.

use folkways::HappeningKind::Done;
use folkways::Project;

use crate::support::*;

const WALKER: &str = "goal visit(me: Agent, there: Place) { wants me at there }
goal hurry(me: Agent, there: Place) {\n wants me at there\n priority 99\n}";
const TWO_HOUSES: &str = "
map: {grid: [2, 2], block: 100m}
places:
  west: {position: [30, 20]}
  east: {position: [170, 120]}
things:
  ann: {is: Agent, at: west, speed: 2}
";

fn arrivals(more: &str) -> Vec<i64> {
    let chronicle = run(&mut town(WALKER, &format!("{TWO_HOUSES}{more}")), 30);
    all(&chronicle, Done, "go").iter().map(|arrival| arrival.time.millis() - clock(6, 0)).collect()
}

#[test]
fn a_walk_follows_the_streets_and_takes_its_length_over_the_speed() {
    // 20 m to the street, 140 m east, 100 m north and 20 m in; each doorway adds a millimetre.
    assert_eq!(arrivals("timeline:\n  start: visit(ann, east)"), [280_002 / 2]);
}

#[test]
fn a_way_is_a_short_cut() {
    let tunnel = "ways: {tunnel: {between: [west, east], length: 10m}}\ntimeline:\n  start: visit(ann, east)";
    assert!((10_000..15_000).contains(&arrivals(tunnel)[0]));
}

#[test]
fn a_walker_who_turns_back_starts_from_where_it_stands() {
    let timeline = "timeline:\n  start: visit(ann, east)\n  '06:01': hurry(ann, west)";
    assert_eq!(arrivals(timeline)[0], 120_000);
    let mut town = town(WALKER, &format!("{TWO_HOUSES}{timeline}"));
    run(&mut town, 1);
    assert_eq!(town.frame().figures[0].position.map(f32::round), [100.0, 30.0]);
}

#[test]
fn places_nest_and_rooms_may_share_a_name() {
    let scene = "
places:
  quarter:
  inn: {in: quarter, rooms: [hall, kitchen]}
  farm: {rooms: [kitchen, pantry]}
things: {ann: {is: Agent, at: inn_kitchen}, bob: {is: Agent, at: farm}}";
    let town = town("", scene);
    assert!(holds(
        &town,
        "ann at inn and ann at quarter and not ann at hall and not bob at quarter"
    ));
    assert!(holds(&town, "bob.place is farm_kitchen"));
}

#[test]
fn a_crowd_gets_homes_by_household_and_values_from_its_ranges() {
    let kb = "kind Hut is Place\nkind Well is Place\nkind Villager is Agent {\n age: number\n well: Well\n}";
    let scene = "places: {wells: {is: Well, count: 3}}
crowds: [{is: Villager, count: 200, home: new Hut, household: 2..6, age: 5..85, well: nearest Well}]";
    let town = town(kb, scene);
    assert_eq!(number(&town, "count v: Villager where v.age from 5 to 85 and v at v.home"), 200.0);
    assert!(holds(&town, "every h: Hut has (count v: Villager where v.home is h) from 1 to 6"));
    assert!((34.0..=100.0).contains(&number(&town, "count h: Hut")));
    assert!(holds(
        &town,
        "every v: Villager has no w: Well where distance(v, w) < distance(v, v.well)"
    ));
}

#[test]
fn one_more_resident_does_not_change_what_the_others_start_with() {
    let hunger = |project: Project| {
        ["otto", "lodgers_3"]
            .map(|who| number(&project.start(5), &format!("{who}.hunger + {who}.savings")))
    };
    assert_eq!(
        hunger(bakery_with("\nthings:\n", "\nthings:\n  extra: Person\n")),
        hunger(Project::load("bakery").unwrap())
    );
}

#[test]
fn anchors_a_place_called_no_and_unquoted_times_read_as_meant() {
    let scene = "start: Saturday 7:00\nplaces: {no: &small {size: [4, 4]}, hut: {<<: *small}}\nthings: {ann: {is: Agent, at: no}}";
    let town = town("", scene);
    assert_eq!(town.now().millis(), clock(5 * 24 + 7, 0));
    assert!(town.map().plots.iter().all(|plot| plot.max[0] - plot.min[0] == 4.0));
    assert_eq!(town.ask("ann.place"), Ok(folkways::Answer::Name("no".to_owned())));
}

#[test]
fn files_saved_on_windows_tell_the_same_story() {
    let windows = |path| format!("\u{feff}{}", read(path).replace('\n', "\r\n"));
    let folder = folder(&[
        ("scene.yaml", &windows("scenes/bakery.yaml")),
        ("town.rhai", &windows("scripts/town.rhai")),
    ]);
    let wide: Vec<u8> = windows("kb/bakery.kb").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path().join("bakery.kb"), wide).unwrap();
    let story = |project: Project| run(&mut project.start(1), 120);
    assert_eq!(
        story(Project::load(folder.path()).unwrap()),
        story(Project::load("bakery").unwrap())
    );
}
