//! Spots: who takes which, what rules can say of them, and where a frame puts the bodies.

use std::collections::BTreeSet;
use std::time::Duration;

use folkways::{Figure, Project, Simulation};

use crate::support::*;

const BENCH: &str = "kind Bench {
  shape box (1.6, 0.45, 0.4) at (0, 0.22, 0), colour \"#804020\"
  spots 2 seat from (-0.5, 0.5) to (0.5, 0.5)
  spot throne at (0, -0.7)
}
kind Sitter is Agent {
  bench: Bench
  has_sat: yes or no = no
  is_old: yes or no = no
  regard: number = 0
}
goal rest(me: Sitter) {
  when not me.has_sat
  wants me.has_sat
}
action perch(me: Sitter) {
  at a seat of me.bench
  causes me.has_sat becomes yes
  takes 10 minutes
}
";
const THREE: &str = "places: {hall: }
things: {bench: {is: Bench, at: hall}}
crowds: {p: {count: 3, is: Sitter, at: hall, bench: bench}}";

fn after(town: &mut Simulation, seconds: u64) -> Vec<Figure> {
    town.skip_to(town.now() + Duration::from_secs(seconds));
    town.frame().figures
}

fn spots(figures: &[Figure]) -> Vec<&str> {
    let mut spots: Vec<&str> = figures.iter().filter_map(|figure| figure.spot.as_deref()).collect();
    spots.sort_unstable();
    spots
}

fn starts_in_minutes(town: &mut Simulation, action: &str, minutes: u64) -> Vec<i64> {
    let (start, happenings) = (town.now().millis(), run(town, minutes));
    let begun = happenings
        .iter()
        .filter(|happening| happening.kind.as_str() == "action" && happening.name == action);
    begun.map(|happening| (happening.time.millis() - start) / 60_000).collect()
}

#[test]
fn whoever_finds_every_spot_claimed_waits_for_one() {
    assert_eq!(starts_in_minutes(&mut town(BENCH, THREE), "perch", 30), [0, 0, 10]);
    let preferring = BENCH.replace("at a seat of", "prefers a seat of");
    assert_eq!(starts_in_minutes(&mut town(&preferring, THREE), "perch", 30), [0, 0, 0]);
    assert_eq!(spots(&after(&mut town(&preferring, THREE), 60)), ["bench.seat_1", "bench.seat_2"]);
}

#[test]
fn a_figure_walks_to_its_spot_and_is_then_exactly_there() {
    let mut town = town(BENCH, THREE);
    let mut last = after(&mut town, 599);
    let waiting = last.iter().position(|figure| figure.spot.is_none()).unwrap();
    let mut was_walking = false;
    for _ in 0..200 {
        town.skip_to(town.now() + Duration::from_millis(100));
        let next = town.frame().figures;
        assert!(last.iter().zip(&next).all(|(a, b)| distance(a.position, b.position) < 0.14));
        was_walking |= next[waiting].is_walking && next[waiting].spot.is_none();
        last = next;
    }
    let furniture = town.furniture("hall").unwrap();
    let mut all = furniture.iter().flat_map(|piece| &piece.spots);
    let spot = all.find(|spot| Some(&spot.id) == last[waiting].spot.as_ref()).unwrap();
    assert!(was_walking && !last[waiting].is_walking && spot.position == last[waiting].position);
    assert_eq!(spots(&last).len(), 1);
}

#[test]
fn a_claim_takes_the_spot_from_someone_who_only_keeps_it() {
    let kb = BENCH
        .replace("(0, -0.7)", "(0, -0.7), for who: Sitter where who.is_old")
        .replace("at a seat", "at the throne");
    let scene = "places: {hall: }
things:
  bench: {is: Bench, at: hall}
  old: {is: Sitter, at: hall, bench: bench, is_old: yes, has_sat: yes}
  young: {is: Sitter, at: hall, bench: bench, has_sat: yes}
timeline: {'06:05': young.has_sat becomes no}";
    let mut town = town(&kb, scene);
    for (seconds, holder) in [(60, "old"), (300, "young"), (600, "old")] {
        let figures = after(&mut town, seconds);
        let seated: Vec<&str> = figures
            .iter()
            .filter(|figure| figure.spot.is_some())
            .map(|figure| &*figure.id)
            .collect();
        assert_eq!(seated, [holder]);
        assert!(holds(&town, &format!("at_throne({holder}, bench)")));
    }
}

#[test]
fn a_norm_can_ask_who_is_at_a_spot() {
    let kb = format!(
        "{}
norm sit_after_the_old(me: Sitter) {{
  among Sitter
  when not me.is_old and no old: Sitter where at_throne(old, me.bench)
  forbids perch(me)
  offence 90
}}",
        BENCH.replace("(0, -0.7)", "(0, -0.7), for who: Sitter where who.is_old")
    );
    let scene = "places: {hall: , yard: }
things:
  bench: {is: Bench, at: hall}
  old: {is: Sitter, at: yard, bench: bench, is_old: yes, has_sat: yes}
  young: {is: Sitter, at: hall, bench: bench}
timeline: {'06:20': 'go(old, hall)'}";
    let starts = starts_in_minutes(&mut town(&kb, scene), "perch", 40);
    assert!(matches!(starts[..], [20..=24]), "{starts:?}");
}

#[test]
fn a_guest_who_takes_the_seat_of_honour_gives_offence() {
    let scene = read("scenes/dinner.yaml") + "timeline: {'18:07': take_the_head(alex)}";
    let scene = scene.replace("age: 24", "age: 24\n    is_ready: no");
    let mut town = load(&[("scene.yaml", &scene)]).start(512);
    let happenings = run(&mut town, 9);
    assert!(
        happenings
            .iter()
            .any(|happening| happening.kind.as_str() == "breach"
                && happening.name == "leave_the_head")
    );
}

#[test]
fn spots_outlast_a_save_and_are_given_up_when_their_thing_or_their_holder_goes() {
    let files = folder(&[("rules.kb", BENCH), ("scene.yaml", &format!("use: rules\n{THREE}"))]);
    let mut town = Project::load(files.path().join("scene.yaml")).unwrap().start(1);
    let before = after(&mut town, 601);
    town.save(files.path().join("save")).unwrap();
    let (mut resumed, _) = Simulation::resume(files.path().join("save")).unwrap();
    assert_eq!(resumed.frame().figures, before);
    assert_eq!(after(&mut resumed, 30), after(&mut town, 30));

    let gone = format!(
        "{THREE}\ntimeline: {{'06:02': 'removes s for every s: Sitter where at_seat(s, bench)'}}"
    );
    assert_eq!(starts_in_minutes(&mut super::support::town(BENCH, &gone), "perch", 30), [0, 0, 2]);
    let gone = format!("{THREE}\ntimeline: {{'06:02': removes bench}}");
    assert_eq!(spots(&after(&mut super::support::town(BENCH, &gone), 180)), [""; 0]);
}

#[test]
fn a_project_that_says_nothing_of_furniture_gets_beds_and_seats() {
    let scene = "start: '23:45'\nplaces: {hut: }\ncrowds: {p: {count: 3, is: Person, home: hut}}";
    let mut town = town("use std/people", scene);
    assert_eq!(spots(&after(&mut town, 60)), ["hut.bed_1", "hut.bed_2", "hut.bed_3"]);
    assert!(town.furniture("hut").unwrap().iter().any(|piece| piece.name == "bench"));
}

#[test]
fn a_scene_can_lay_a_place_out() {
    let scene = "places: {hall: {position: [30, 20], furniture: [2 barrel, {is: bed, position: [-3, 2], facing: east}]}}
things: {bench: {is: Bench, at: hall, position: [1.5, -1], facing: west}}";
    let furniture = town(BENCH, scene).furniture("hall").unwrap();
    let pieces: Vec<_> =
        furniture.iter().map(|piece| (&*piece.name, piece.position, piece.facing)).collect();
    assert_eq!(pieces[..2], [("Bench", [31.5, 19.0], 270.0), ("bed", [27.0, 22.0], 90.0)]);
    assert_eq!(pieces[2..].iter().map(|piece| piece.0).collect::<Vec<_>>(), ["barrel"; 2]);
    // Its seats are in front of it, and so to the west.
    assert!(furniture[0].spots[..2].iter().all(|spot| (spot.position[0] - 31.0).abs() < 0.01));
}

#[test]
fn at_dinner_the_family_sits_round_the_table_with_the_eldest_at_its_head() {
    let figures = after(&mut Project::load("dinner").unwrap().start(512), 25 * 60);
    assert_eq!(
        spots(&figures),
        ["table.head_1", "table.seat_1", "table.seat_2", "table.seat_3", "table.seat_4"]
    );
    assert!(
        figures
            .iter()
            .any(|figure| figure.id == "gran" && figure.spot.as_deref() == Some("table.head_1"))
    );
}

#[test]
fn at_the_market_each_seller_stands_behind_a_stall() {
    let mut town = Project::load("market").unwrap().start(1);
    for _ in 0..20 {
        let figures = after(&mut town, 30);
        let counters: Vec<&str> =
            spots(&figures).into_iter().filter(|spot| spot.contains("counter")).collect();
        assert_eq!(
            counters,
            ["cheese_stall.counter_1", "fish_stall.counter_1", "fruit_stall.counter_1"]
        );
    }
}

#[test]
fn at_night_in_town_each_sleeper_has_a_bed() {
    let figures = after(&mut Project::load("town").unwrap().start(1), 19 * 3600);
    let sleepers = figures.iter().filter(|figure| figure.action.as_deref() == Some("sleep"));
    let beds: Vec<&str> =
        sleepers.map(|figure| figure.spot.as_deref().unwrap_or("the floor")).collect();
    assert!(beds.len() > 190 && beds.iter().all(|bed| bed.contains(".bed_")), "{beds:?}");
    assert_eq!(beds.iter().collect::<BTreeSet<_>>().len(), beds.len());
}

#[test]
fn each_slip_in_a_spot_or_a_look_is_one_error_that_names_it() {
    for (line, wanted) in [
        ("kind A { spots 0 seat around 1 }", "not a count"),
        ("kind A { spots 501 seat around 1 metres }", "not a count"),
        ("kind A { spots 3 seat around 0 }", "all in one place"),
        ("kind A { spot seat at (0, 1), for Place }", "only an agent takes a spot"),
        ("kind A { spot seat at (0, 1), shows sqaut }", "sqaut"),
        ("kind A is Agent { spot lap at (0, 1) }", "does not stand still"),
        ("prop a { spot seat at (0, 1), for Agent }", "is for anyone"),
        ("action a(me: Sitter) { at a saet of me.bench }", "saet"),
        ("action a(me: Sitter) { at a bed of me.bench }", "no spot called `bed`"),
        (
            "action a(me: Sitter) {\n at a seat of me.bench\n at the throne of me.bench\n}",
            "two spots",
        ),
        ("action a(me: Sitter, it: Bench) { it looks pleased }", "only an agent has moods"),
        ("kind A { furnished with bed by the wall }", "only a place is furnished"),
        ("kind A is Place { furnished with bde by the wall }", "bde"),
        ("kind A is Place { furnished with 201 bed by the wall }", "not a count"),
        ("kind A is Place { furnished with 2 bed by the wall, one for every resident }", "twice"),
        ("kind A is Place { furnished with bed at (0, 0), facing 45 }", "square to the walls"),
        ("kind A { shape box (1, 1, 1), colour wod }", "no colour called `wod`"),
        ("kind A { shows chair when pleased }", "only an agent has moods"),
        ("prop a { shows dining_table }", "shows props itself"),
        ("prop a { shows chair if yes }", "nothing here for `if`"),
    ] {
        let found = findings(&format!("{BENCH}{line}"), THREE);
        let is_it = |message: &&String| message.contains(wanted);
        assert_eq!(found.iter().filter(is_it).count(), 1, "{line}: {found:?}");
    }
    for (entry, wanted) in [
        ("furniture: [bde]", "bde"),
        ("furniture: [201 bed]", "not a piece of furniture"),
        ("furniture: [{position: [1, 1]}]", "does not say what it is"),
        ("furniture: [{is: bed, facing: up}]", "a direction"),
        ("furniture: [{is: bed, position: [90, 0]}]", "outside"),
    ] {
        let found = findings("", &format!("places: {{hall: {{{entry}}}}}"));
        assert!(matches!(&found[..], [only] if only.contains(wanted)), "{entry}: {found:?}");
    }
}

#[test]
fn a_spot_on_one_kind_does_not_make_the_planner_tell_other_things_apart() {
    let kb = "kind Bun
kind Eater is Agent { eaten: 0..9 = 0 }
action take(me: Eater, bun: Bun) {
  needs me at bun
  causes bun.holder becomes me
}
action eat(me: Eater, bun: Bun) {
  needs bun.holder is me
  removes bun
  causes me.eaten rises by 1
}
goal fill_up(me: Eater) {
  when me.eaten < 3
  wants me.eaten >= 3
}
";
    let scene = "places: {hall: {holds: [12 Bun]}}\nthings: {ann: {is: Eater, at: hall}}";
    let with_a_spot = format!("{kb}kind Stool {{ spot seat at (0, 0) }}");
    assert_eq!(work(town(&with_a_spot, scene), 5), work(town(kb, scene), 5));
}
