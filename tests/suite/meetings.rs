//! `meets`, and goals that arise from who is in sight: each is found, and cheaply.

use std::collections::BTreeSet;
use std::time::Duration;

use folkways::HappeningKind::*;
use folkways::{Happening, Project, Simulation};
use tempfile::TempDir;

use crate::support::*;

const ROAMING: &str = "
kind Stop is Place
kind Rover is Agent {
  last: optional Stop
  row: 0.. = 0
  column: 0.. = 0
  is_wanted: yes or no = no
  speed = 1 to 4
}
relation greeted(a: Rover, b: Rover)
action linger(me: Rover, stop: Stop) {
  needs me at stop
  causes me.last becomes stop
  takes 5 to 40 seconds
}
action nod(me: Rover, other: Rover) { uses nothing }
action greet(me: Rover, other: Rover) {
  causes greeted(me, other)
  uses mouth
}
";

const ROAM: &str = "
goal roam(me: Rover, stop: Stop) {
  when stop is not me.last
  wants done linger(me, stop)
}
";

const NODS: &str = r#"fn meets(me, other) { me.reflex("nod", [other]); }"#;
const BLINK: Duration = Duration::from_millis(200);
const ROVERS: usize = 6;

/// Six rovers with different sight, among roofed and open places.
fn streets(rules: &str, script: &str) -> Project {
    let rover = |n: usize| {
        let (row, column, sight) = (1u64 << (ROVERS * n), 1 << n, [40, 40, 40, 15, 70, 200][n]);
        let place = if n < 3 { "any Stop" } else { "outdoors" };
        format!(
            "  r{n}: {{is: Rover, at: {place}, row: {row}, column: {column}, sight: {sight} metres}}\n"
        )
    };
    let scene = format!(
        "use: rules
scripts: [hooks.rhai]
map: {{grid: [2, 2], block: 60m}}
places:
  shop: {{is: Stop, count: 3}}
  park: {{is: Stop, roofed: no, count: 3}}
  shed: {{count: 6}}
things:
{}",
        (0..ROVERS).map(rover).collect::<String>()
    );
    let wander = "
affordance lingering
extend Stop { affords lingering }
goal roam(me: Rover) {
  when yes
  seeks lingering at stop: Stop
  considers 6
  wants done linger(me, stop)
}";
    let hooks = format!("fn goal_value(me, goal, venue) {{ goal.priority + random() }}\n{script}");
    load(&[
        ("rules.kb", &format!("{ROAMING}{wander}{rules}")),
        ("hooks.rhai", &hooks),
        ("scene.yaml", &scene),
    ])
}

type Sighting = (i64, [String; 2]);

/// Runs blink by blink, and asks who has come into whose sight.
fn watch(town: &mut Simulation, blinks: usize) -> (Vec<Sighting>, Vec<Happening>) {
    let sights =
        "total a: Rover of (total b: Rover where a is not b and a sees b of a.row * b.column)";
    let (mut sightings, mut chronicle, mut before) = (Vec::new(), Vec::new(), 0);
    for _ in 0..blinks {
        chronicle.extend(town.run_until(town.now() + BLINK));
        let seen = number(town, sights) as u64;
        let new = (0..ROVERS * ROVERS).filter(|bit| (seen & !before) >> bit & 1 == 1);
        let pair = |bit| [bit / ROVERS, bit % ROVERS].map(|n| format!("r{n}"));
        sightings.extend(new.map(|bit| (town.now().millis(), pair(bit))));
        before = seen;
    }
    chronicle.extend(town.run_until(town.now() + Duration::from_millis(1_001)));
    (sightings, chronicle)
}

fn done(chronicle: &[Happening], action: &str, delay: i64) -> Vec<Sighting> {
    let pair = |done: &Happening| [0, 1].map(|position| done.args[position].to_string());
    all(chronicle, Done, action)
        .into_iter()
        .map(|done| (done.time.millis() - delay, pair(done)))
        .collect()
}

fn is_within_a_blink((earlier, pair): &Sighting, (later, other_pair): &Sighting) -> bool {
    pair == other_pair && (0..=200).contains(&(later - earlier))
}

#[test]
fn meets_is_called_whenever_and_only_when_someone_comes_into_sight() {
    for seed in 1..=3 {
        let (sightings, chronicle) = watch(&mut streets("", NODS).start(seed), 1_200);
        let meetings = done(&chronicle, "nod", 1_000);
        assert!(sightings.len() > 30, "{sightings:?}");
        for sighting in &sightings {
            assert!(
                meetings.iter().any(|met| is_within_a_blink(met, sighting)),
                "{seed}: {sighting:?}"
            );
        }
        // A door can show someone for less than a blink.
        let is_real = |met: &&Sighting| sightings.iter().any(|seen| is_within_a_blink(met, seen));
        let unreal: Vec<_> = meetings.iter().filter(|met| !is_real(met)).collect();
        assert!(unreal.iter().all(|met| met.0 % 200 != 0), "{seed}: {unreal:?}");
        assert!(meetings.len() <= sightings.len() + 4, "{seed}: {meetings:?}");
    }
}

const GREET_ALL: &str = "
goal say_hello(me: Rover, other: Rover) {
  when me sees other and other is not me and not greeted(me, other)
  wants greeted(me, other)
  priority urgent
}";

#[test]
fn a_goal_arises_within_a_blink_of_first_sight() {
    for seed in 1..=3 {
        let (sightings, chronicle) = watch(&mut streets(GREET_ALL, "").start(seed), 600);
        let (greetings, mut pairs) = (done(&chronicle, "greet", 0), BTreeSet::new());
        for first in sightings.iter().filter(|(_, pair)| pairs.insert(pair.clone())) {
            assert!(
                greetings.iter().any(|done| is_within_a_blink(done, first)),
                "{seed}: {first:?}"
            );
        }
        assert!(pairs.len() > 10, "{pairs:?}");
    }
}

#[test]
fn saving_at_any_moment_changes_no_meeting() {
    let crowded = "
goal fret(me: Rover) {
  when (count other: Rover where me sees other and me at other) > 2
  wants done nod(me, me)
  again after 20 seconds
}";
    let project = streets(&format!("{GREET_ALL}{crowded}"), NODS);
    let (mut whole, mut town, mut dice) = (project.start(1), project.start(1), dice(1));
    let (folder, mut pieces) = (TempDir::new().unwrap(), Vec::new());
    for _ in 0..40 {
        pieces.extend(town.run_until(town.now() + Duration::from_millis(100 * dice(80) as u64)));
        town.save(folder.path().join("save")).unwrap();
        town = project.resume(folder.path().join("save")).unwrap().0;
    }
    assert_same(&pieces, &whole.run_until(town.now()).collect::<Vec<_>>(), "resumed");
    assert_eq!(town.counts().wake_ups, whole.counts().wake_ups);
}

#[test]
fn a_change_to_one_of_a_crowd_in_sight_raises_a_goal_at_once() {
    let kb = "
kind Guest is Agent {
  is_faint: yes or no = no
  thirst: 0..100 = 0, drifts rate per hour
  rate: 0.. = 0
}
kind Nurse is Agent
kind Glass
relation lost(who: Guest)
action tend(me: Nurse, guest: Guest) { takes 1 hour }
goal help(me: Nurse, guest: Guest) {
  when me sees guest and (guest.is_faint or lost(guest) or guest.thirst > 50 or some glass: Glass where glass.holder is guest)
  wants done tend(me, guest)
}";
    for (line, time) in [
        ("guest_150.is_faint becomes yes", "06:01:00"),
        ("lost(guest_150)", "06:01:00"),
        ("glass.holder becomes guest_150", "06:01:00"),
        ("guest_150.rate becomes 3000", "06:02:00"),
    ] {
        let things = "guest: {is: Guest, at: hall, count: 150}, nurse: {is: Nurse, at: hall}, glass: {is: Glass, at: hall}";
        let scene = format!(
            "places: {{hall: Place}}\nthings: {{{things}}}\ntimeline: {{\"06:01\": \"{line}\"}}"
        );
        let (chronicle, _) = play(kb, &scene, 3);
        assert_eq!(log(&chronicle, &[Action]), [format!("{time} action tend nurse guest_150")]);
    }
}

#[test]
fn a_goal_that_lasts_while_nobody_is_in_sight_ends_when_someone_comes() {
    let kb = "
kind Thief is Agent
kind Owner is Agent
action rummage(me: Thief) { takes 2 hours }
goal search(me: Thief) {
  when yes
  while no owner: Owner where me sees owner
  wants done rummage(me)
  again after 1 day
}";
    let scene = r#"places: {shop: Place, flat: Place}
things: {thief: {is: Thief, at: shop}, owner: {is: Owner, at: flat}}
timeline: {"06:10": "owner.holder becomes shop"}"#;
    let (chronicle, _) = play(kb, scene, 15);
    assert_eq!(log(&chronicle, &[Interrupted]), ["06:10:00 interrupted rummage thief"]);
}

fn crowd(size: usize, roofed: &str, rules: &str, script: &str) -> Simulation {
    let scene = format!(
        "use: rules
scripts: [hooks.rhai]
map: {{grid: [2, 1], block: 40m}}
places:
  stop: {{is: Stop, roofed: {roofed}, count: 3}}
crowds:
  rover: {{count: {size}, is: Rover, at: any Stop}}"
    );
    load(&[
        ("rules.kb", &format!("{ROAMING}{ROAM}{rules}")),
        ("hooks.rhai", script),
        ("scene.yaml", &scene),
    ])
    .start(1)
}

#[test]
fn everyone_in_a_room_meets_everyone_else() {
    let scene = "use: rules\nscripts: [hooks.rhai]\nplaces: {hall: Place}\nthings: {rover: {is: Rover, at: hall, count: 80}}";
    let script = r#"fn meets(me, other) { if other.is_wanted { me.drop("keep_custom"); } }"#;
    let mut town =
        load(&[("rules.kb", ROAMING), ("hooks.rhai", script), ("scene.yaml", scene)]).start(1);
    run(&mut town, 1);
    assert_eq!(town.counts().script_calls, 80 * 79);
}

#[test]
fn a_meets_hook_with_nothing_in_it_costs_nothing() {
    let [with, without] =
        ["fn meets(me, other) { }", ""].map(|script| work(crowd(30, "no", "", script), 2));
    assert_eq!(with, without);
}

#[test]
fn noticing_others_costs_in_proportion_to_the_meetings() {
    let hook = r#"fn meets(me, other) { if other.is_wanted { me.drop("roam"); } }"#;
    let goal = "
goal report(me: Rover, other: Rover) {
  when me sees other and other.is_wanted and other.last is not nothing
  wants done nod(me, other)
}";
    for roofed in ["yes", "no"] {
        let each = [10, 40].map(|size| {
            let mut counted = crowd(size, roofed, "", hook);
            counted.skip_to(counted.now() + Duration::from_secs(120));
            let meetings = counted.counts().script_calls;
            [("", hook), (goal, "")]
                .map(|(rules, script)| work(crowd(size, roofed, rules, script), 2) / meetings)
        });
        let [small, large] = each;
        assert!(
            small.iter().zip(large).all(|(&small, large)| large <= small),
            "{roofed}: {each:?}"
        );
    }
}

#[test]
fn one_lookout_among_many_costs_in_proportion_to_the_many() {
    let goal = "
kind Warden is Rover
goal report(me: Warden, other: Rover) {
  when me sees other and other.is_wanted
  wants done nod(me, other)
}";
    let [small, large] = [12, 120].map(|size| {
        let mut watched = crowd(size, "no", goal, "");
        watched.command("creates Warden with holder = stop_1").unwrap();
        work(watched, 2) - work(crowd(size, "no", goal, ""), 2)
    });
    assert!(small > 0 && large <= 15 * small, "{small}, and {large} among ten times as many");
}
