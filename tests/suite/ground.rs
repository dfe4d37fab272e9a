//! Layers, regions, groups and the routes that they bend.

use folkways::{Answer, HappeningKind, Simulation};

use crate::support::*;

const KB: &str = "layer folk { hill, river { upstream, delta } }
layer rank { high, low }
dimension daring: 0..100 = 50
kind Person is Agent
kind Lamp
group riverfolk {
  members folk is river
  daring = 20
  weighs visit 0.5
  wary of folk hill
}
group delta_lords {
  members folk is delta and rank is high
  daring = 90
  weighs visit 2
  friendly to folk hill
}
group hillfolk { members folk is hill }
goal visit(me: Person, spot: Place) { wants me at spot }
";

const SCENE: &str = "map: {grid: [4, 2], block: 100m}
regions:
  everywhere: {rect: [0, 0, 400, 200], folk: upstream, rank: low}
  wedge: {polygon: [[100, 0], [300, 0], [200, 90]], folk: hill}
places:
  mill: {position: [50, 15], rooms: [loft]}
  fort: {position: [180, 15]}
  tower: {position: [120, 85]}
  embassy: {position: [220, 15], folk: delta, rank: high, rooms: [hall]}
  ferry: {position: [350, 15]}
things:
  lamp: {is: Lamp, at: hall}
  ann: {is: Person, home: mill}
  bo: {is: Person, home: embassy}
  cy: {is: Person, home: fort, at: mill}
  di: {is: Person, home: fort, folk: nothing}
";

fn word(town: &Simulation, expression: &str) -> String {
    match town.ask(expression).unwrap() {
        Answer::Name(name) => name,
        other => format!("{other:?}"),
    }
}

#[test]
fn a_thing_has_its_own_tag_or_else_its_holders_or_else_the_grounds() {
    let town = town(KB, SCENE);
    let values = ["mill", "loft", "fort", "tower", "embassy", "hall", "lamp"]
        .map(|place| word(&town, &format!("{place}.folk")));
    assert_eq!(values, ["upstream", "upstream", "hill", "upstream", "delta", "delta", "delta"]);
    assert_eq!(word(&town, "fort.rank"), "low");
    assert!(holds(
        &town,
        "mill.folk is river and fort.folk is not river and mill.folk is not delta"
    ));
}

#[test]
fn people_take_their_descriptors_from_home_and_never_from_where_they_stand() {
    let (_, town) = play(
        KB,
        &format!("{SCENE}timeline: {{start: ['visit(ann, fort)', wedge.folk becomes delta]}}"),
        10,
    );
    assert!(holds(&town, "ann at fort and fort.folk is delta"));
    assert_eq!(
        ["ann", "bo", "cy", "di"].map(|agent| word(&town, &format!("{agent}.folk"))),
        ["upstream", "delta", "hill", "Nothing"]
    );
}

#[test]
fn of_two_groups_the_one_that_asks_more_wins() {
    let town = town(KB, SCENE);
    assert!(holds(&town, "riverfolk(bo) and delta_lords(bo) and not delta_lords(ann)"));
    assert_eq!(
        ["ann", "bo", "cy"].map(|agent| number(&town, &format!("{agent}.daring"))),
        [20.0, 90.0, 50.0]
    );
    assert_eq!(
        ["ann", "bo"].map(|agent| number(&town, &format!("hostile_layers({agent}, fort)"))),
        [1.0, 0.0]
    );
    assert_eq!(number(&town, "friendly_layers(ann, mill)"), 2.0);

    let (_, town) = play(
        KB,
        &format!("{SCENE}timeline: {{start: ['visit(ann, ferry)', 'visit(bo, ferry)']}}"),
        1,
    );
    assert_eq!(
        ["ann", "bo"].map(|agent| town.queue(agent).unwrap()[0].priority),
        [Some(25.0), Some(100.0)]
    );
}

#[test]
fn a_goal_can_be_reserved_to_a_group() {
    let kb = format!(
        "{KB}goal muster(me: Person, spot: Fort) {{\n only for hillfolk\n when yes\n wants me at spot\n}}\nkind Fort is Place"
    );
    let (chronicle, _) = play(&kb, &SCENE.replace("fort: {", "fort: {is: Fort, "), 10);
    assert_eq!(log(&chronicle, &[HappeningKind::Goal]), ["06:00:00 goal muster cy fort"]);
}

/// How long Ann takes to cross the town.
fn crossing(kb: &str, first: &str) -> i64 {
    let (chronicle, _) =
        play(kb, &format!("{SCENE}timeline: {{start: [{first}'visit(ann, ferry)']}}"), 30);
    all(&chronicle, HappeningKind::Achieved, "visit")[0].time.millis() - clock(6, 0)
}

#[test]
fn a_wary_group_walks_round_hostile_ground_unless_its_layer_is_off() {
    let wary = KB.replace("  wary of", "  avoids hostile ground\n  wary of");
    let (straight, round) = (crossing(KB, ""), crossing(&wary, ""));
    // The way round by the next street is 200 m longer, at 1.3 m/s.
    assert!((round - straight - 153_846).abs() < 1000, "{straight} and {round}");
    assert_eq!(crossing(&wary, "switch folk off, "), straight);
}

#[test]
fn a_layer_that_is_off_is_out_of_decisions_and_the_switch_is_logged() {
    let kb = format!(
        "{KB}goal flee(me: Person) {{\n when hostile_layers(me, me.place) > 0\n wants me at me.home\n}}"
    );
    let mut town = town(&kb, &SCENE.replace("home: mill}", "home: mill, at: fort}"));
    town.command(folkways::Command::Switch { layer: "folk".into(), is_on: false }).unwrap();
    assert_eq!(
        log(&run(&mut town, 10), &[HappeningKind::Layer, HappeningKind::Goal]),
        ["06:00:00 layer folk off"]
    );
    town.command(folkways::Command::Switch { layer: "folk".into(), is_on: true }).unwrap();
    assert_eq!(
        log(&run(&mut town, 10), &[HappeningKind::Layer, HappeningKind::Goal]),
        ["06:10:00 layer folk on", "06:10:00 goal flee ann"]
    );
    assert!(
        town.command(folkways::Command::Switch { layer: "fokl".into(), is_on: true })
            .unwrap_err()
            .to_string()
            .contains("did you mean `folk`?")
    );
}

#[test]
fn a_household_is_related_and_shares_its_homes_descriptors() {
    let scene = format!(
        "{SCENE}crowds: {{kin: {{count: 6, is: Person, home: any Place, household: 3, related_by: family}}}}"
    );
    let town = town(&format!("{KB}relation family(a: Person, b: Person) mutual"), &scene);
    assert!(holds(
        &town,
        "family(kin_1, kin_3) and family(kin_6, kin_4) and not family(kin_3, kin_4)"
    ));
    assert!(holds(&town, "kin_1.folk is kin_1.home.folk and kin_2.home is kin_1.home"));
}

#[test]
fn another_file_can_extend_a_kind() {
    let kb = "use std/people\nextend Person {\n  luck: 0..9 = 4\n  speed = luck / 2\n}\nkind Child is Person";
    let town = town(kb, "things: {ann: Child, bo: {is: Person, luck: 8}}");
    assert_eq!(["ann.speed", "bo.speed"].map(|expression| number(&town, expression)), [2.0, 4.0]);
}
