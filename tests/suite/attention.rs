//! Actions that dull the senses, and what wakes their performers.

use std::time::Duration;

use folkways::HappeningKind::*;
use folkways::{Command, Happening, Project, Simulation};
use tempfile::TempDir;

use crate::support::*;

const INN: &str = r#"
use std/people
kind Candle { lit: yes or no = yes }
kind Ring
kind Gong
relation flooded(spot: Place) secret
action filch(me: Person, ring: Ring) {
  causes ring.holder becomes me
  takes 5 seconds
}
action snuff(me: Person, candle: Candle) { causes candle.lit becomes no }
action whisper(me: Person, other: Person) { tells other that flooded(me.place) }
action hammer(me: Person) {
  heard within 20 metres
  takes 10 seconds
}
action waltz(me: Person, other: Person) {
  with other
  waits up to 10 minutes
  takes 1 minute
}
mishap clang(gong: Gong) { heard within 30 metres }
action protest(me: Person, other: Person) { takes 2 seconds }
action stir(me: Person) { takes 2 seconds }
goal dance(me: Person, other: Person) { wants done waltz(me, other) }
goal object(me: Person, other: Person) {
  upon filch(other, _)
  upon hammer(other)
  wants done protest(me, other)
  priority urgent
}
goal start_up(me: Person) {
  upon clang(_)
  wants done stir(me)
}
"#;

fn inn_scene(timeline: &str) -> String {
    format!(
        r#"start: "23:00"
places: {{inn: House}}
things:
  host: {{is: Person, home: inn, bedtime: "22:00", rises_at: "01:00"}}
  guest: {{is: Person, at: inn}}
  ring: {{is: Ring, at: inn}}
  candle: {{is: Candle, at: inn}}
  gong: {{is: Gong, at: inn}}
timeline: {{{timeline}}}
"#
    )
}

fn inn(rules: &str, timeline: &str) -> Simulation {
    town(&format!("{INN}{rules}"), &inn_scene(timeline))
}

/// What one agent has begun, broken off and seen through.
fn doings(chronicle: &[Happening], agent: &str) -> Vec<String> {
    let is_theirs = |happening: &&Happening| happening.agent.as_deref() == Some(agent);
    let theirs: Vec<Happening> = chronicle.iter().filter(is_theirs).cloned().collect();
    log(&theirs, &[Action, Interrupted])
}

const ASLEEP: &str = "23:00:00 action sleep host";

#[test]
fn a_sleeper_sees_nothing_and_why_not_says_so() {
    let mut town = inn("", r#""23:10": "filch(guest, ring)""#);
    assert_eq!(doings(&run(&mut town, 20), "host"), [ASLEEP]);
    assert!(holds(&town, "guest sees host and not host sees guest and not host sees inn"));
    let answer = town.why_not("host", "object", town.now()).unwrap();
    assert!(answer.summary.ends_with(r#"being busy with "sleep"."#), "{answer}");
    assert!(answer.to_string().contains(r#"Host misses it because of "sleep""#), "{answer}");
}

#[test]
fn a_sleeper_learns_nothing_until_it_wakes_and_looks_about() {
    let rules = "
goal relight(me: Person, candle: Candle) {
  when me.home is not nothing and not candle.lit
  wants done stir(me)
  priority urgent
  again after 1 day
}";
    let mut town = inn(rules, r#""23:10": ["snuff(guest, candle)", "whisper(guest, host)"]"#);
    assert_eq!(doings(&run(&mut town, 121), "host"), [ASLEEP, "01:00:00 action stir host"]);
    assert!(!holds(&town, "host believes flooded(inn)"));
}

#[test]
fn a_sleeper_misses_what_was_taken_from_it_only_on_waking() {
    let rules = "
goal miss(me: Person, ring: Ring) {
  when me.home is not nothing and time from 23:05 to 02:00 and ring.holder is not me
  wants done stir(me)
  priority urgent
  again after 1 day
}";
    let mut town =
        inn(rules, r#""23:01": "ring.holder becomes host", "23:10": "filch(guest, ring)""#);
    assert_eq!(doings(&run(&mut town, 121), "host"), [ASLEEP, "01:00:00 action stir host"]);
}

#[test]
fn shut_eyes_alone_raise_no_goal_and_spoil_no_need() {
    let rules = "
goal miss_company(me: Person) {
  when no other: Person where other is not me and me sees other
  wants done stir(me)
  priority urgent
}
action nap(me: Person, candle: Candle) {
  needs me sees candle
  sees nothing
  takes 5 minutes
}
goal lie_down(me: Person, candle: Candle) { wants done nap(me, candle) }";
    let timeline = r#""23:01": "lie_down(guest, candle)", "23:03": ["host.money becomes 1", "guest.money becomes 1"]"#;
    let chronicle = run(&mut inn(rules, timeline), 10);
    assert_eq!(deeds(&chronicle), ["nap"]);
    assert_eq!(doings(&chronicle, "host"), [ASLEEP]);
}

#[test]
fn a_sound_wakes_a_sleeper_who_reacts_to_it_and_goes_back_to_bed() {
    let chronicle = run(&mut inn("", r#""23:10": "clang(gong)""#), 20);
    let wanted = [
        "23:10:00 interrupted sleep host",
        "23:10:01 action stir host",
        "23:11:00 action sleep host",
    ];
    assert_eq!(doings(&chronicle, "host")[1..], wanted);
    let chronicle = run(&mut inn("", r#""23:10": "hammer(guest)""#), 20);
    let wanted = ["23:10:00 interrupted sleep host", "23:10:11 action protest host guest"];
    assert_eq!(doings(&chronicle, "host")[1..3], wanted);
}

#[test]
fn a_request_waits_for_a_sleeper_to_wake() {
    let chronicle = run(&mut inn("", r#""23:10": "dance(guest, host)""#), 15);
    assert_eq!(log(&chronicle, &[Asked, Agreed, Refused]), [""; 0]);
    let chronicle = run(&mut inn("", r#""00:55": "dance(guest, host)""#), 125);
    assert_eq!(log(&chronicle, &[Agreed]), ["01:00:01 agreed waltz guest host"]);
}

#[test]
fn a_sleeper_judges_nothing_and_meets_nobody() {
    let rules = "norm honesty(me: Person) { forbids filch(me, _) }";
    let script = r#"fn meets(me, other) { me.pursue("object", [other]); }"#;
    let scene = inn_scene(r#""23:10": "filch(guest, ring)", "01:05": "filch(guest, ring)""#);
    let scene = format!("use: rules\nscripts: [meets.rhai]\n{scene}");
    let files =
        [("rules.kb", &*format!("{INN}{rules}")), ("meets.rhai", script), ("scene.yaml", &scene)];
    let chronicle = run(&mut load(&files).start(1), 126);
    assert_eq!(all(&chronicle, Breach, "honesty").len(), 2);
    assert_eq!(log(&chronicle, &[Offended]), ["01:05:00 offended honesty guest host"]);
    assert_eq!(doings(&chronicle, "host")[..2], [ASLEEP, "01:00:01 action protest host guest"]);
}

const CAMP: &str = "
kind Scout is Agent
kind Horn
mishap toot(horn: Horn) { heard within 200 metres }
mishap gleam(horn: Horn) {}
action prod(me: Scout, other: Scout) {}
action confer(me: Scout, other: Scout) { with other }
action look_up(me: Scout) { uses nothing }
action glance(me: Scout) { uses nothing }
goal consult(me: Scout, other: Scout) { wants done confer(me, other) }
goal hark(me: Scout) {
  upon toot(_)
  wants done look_up(me)
}
goal peer(me: Scout) {
  upon gleam(_)
  wants done glance(me)
}
goal keep_busy(me: Scout) {
  wants done idle_away(me)
  priority idle
}
";

/// What a scout makes of one line of the timeline, in an action with some clauses. One horn is
/// beside the scout, and the other is 30 m off.
fn scout_does(clauses: &str, line: &str) -> Vec<String> {
    let kb = format!("{CAMP}action idle_away(me: Scout) {{\n{clauses}\ntakes 1 hour\n}}");
    let scene = format!(
        r#"map: {{grid: [2, 1]}}
places:
  camp: {{roofed: no, position: [20, 40], size: [8, 8]}}
  knoll: {{roofed: no, position: [50, 40], size: [8, 8]}}
things:
  kit: {{is: Scout, at: camp}}
  lou: {{is: Scout, at: camp}}
  near: {{is: Horn, at: camp}}
  far: {{is: Horn, at: knoll}}
timeline: {{start: "keep_busy(kit)", "06:01": "{line}"}}"#
    );
    let (chronicle, _) = play(&kb, &scene, 2);
    let is_kits = |happening: &&Happening| {
        happening.agent.as_deref() == Some("kit")
            && matches!(happening.kind, Done | Agreed | Interrupted)
    };
    let woke = chronicle
        .iter()
        .find(is_kits)
        .filter(|first| first.kind == Interrupted && first.time.millis() == clock(6, 1));
    let reactions =
        chronicle.iter().filter(is_kits).filter(|happening| happening.kind != Interrupted);
    woke.map(|_| "wakes".to_owned())
        .into_iter()
        .chain(reactions.map(|done| done.name.to_string()))
        .collect()
}

#[test]
fn each_clause_lets_through_only_what_it_says() {
    let cases: [(&str, &str, &[&str]); 16] = [
        ("", "gleam(far)", &["glance"]),
        ("sees within 10 metres", "gleam(far)", &[]),
        ("sees within 10 metres", "gleam(near)", &["glance"]),
        ("sees nothing", "gleam(near)", &[]),
        ("sees nothing", "toot(far)", &["look_up"]),
        ("sees nothing", "consult(lou, kit)", &["confer"]),
        ("sees nothing\nhears nothing", "toot(near)", &[]),
        ("sees nothing\nhears nothing", "consult(lou, kit)", &[]),
        ("sees nothing\nhears within 10 metres", "toot(far)", &[]),
        ("sees nothing\nhears within 10 metres\nwoken by sounds", "toot(far)", &[]),
        (
            "sees nothing\nhears within 10 metres\nwoken by sounds",
            "toot(near)",
            &["wakes", "look_up"],
        ),
        ("sees nothing\nwoken by gleam(_)", "toot(near)", &[]),
        ("sees nothing\nwoken by gleam(_)", "gleam(far)", &["wakes", "glance"]),
        ("sees nothing\nwoken by prod(_, me)", "prod(lou, kit)", &["wakes"]),
        ("sees nothing\nwoken by prod(_, me)", "prod(lou, lou)", &[]),
        ("sees nothing\nwoken by confer(_, me)", "consult(lou, kit)", &["wakes", "confer"]),
    ];
    for (clauses, line, wanted) in cases {
        assert_eq!(scout_does(clauses, line), wanted, "`{line}` with\n{clauses}");
    }
}

#[test]
fn the_player_sleeps_through_sights_and_is_woken_by_a_sound() {
    let mut town = inn("", r#""23:10": "filch(guest, ring)", "23:20": "clang(gong)""#);
    let day = Duration::from_secs(86_400);
    town.command(Command::Play("host".to_owned())).unwrap();
    town.play_until(town.now() + day).count();
    town.command(Command::Choose("sleep(host)".to_owned())).unwrap();
    let perceived: Vec<Happening> = town.play_until(town.now() + day).collect();
    assert_eq!(all(&perceived, Action, "filch").len(), 0);
    assert_eq!(all(&perceived, Mishap, "clang").len(), 1);
    assert_eq!(town.now().to_string(), "23:20");
}

#[test]
fn a_sleeper_is_still_asleep_after_a_save() {
    let scene = inn_scene(r#""23:10": "filch(guest, ring)", "23:20": "clang(gong)""#);
    let project = load(&[("rules.kb", INN), ("scene.yaml", &format!("use: rules\n{scene}"))]);
    let (mut town, folder) = (project.start(1), TempDir::new().unwrap());
    run(&mut town, 5);
    town.save(folder.path().join("save")).unwrap();
    let (mut resumed, _) = project.resume(folder.path().join("save")).unwrap();
    assert_same(&run(&mut resumed, 30), &run(&mut town, 30), "after the save");
}

#[test]
fn a_clause_that_cannot_work_is_an_error() {
    for (clauses, message) in [
        ("sees within me.sight", "this must be a fixed distance"),
        ("sees within 3", "sees within"),
        ("sees nothing\nsees within 1 metre", "`sees` is given twice"),
        ("hears nothing\nwoken by sounds", "no sound wakes someone who hears nothing"),
        ("woken by hit(other, _)", "`woken by` can name only the performer"),
        ("woken by hti(_, me)", "did you mean `hit`?"),
        ("throws other at me give or take 30 km", "a throw may stray by 20 km at most"),
    ] {
        let kb = format!("action rest(me: Agent, other: Agent) {{\n{clauses}\n}}");
        let files = folder(&[("rules.kb", &kb), ("scene.yaml", "use: rules")]);
        let errors = Project::load(files.path().join("scene.yaml")).err().unwrap().to_string();
        assert!(errors.contains(message), "{errors}");
    }
}

const BEDROOM: &str = "start: '23:00'\nplaces: {flat: House}
things: {una: {is: Person, home: flat, bedtime: '22:00'}, vic: {is: Person, at: flat}}\n";

#[test]
fn a_sleeper_who_is_stopped_is_awake_for_long_enough_to_be_asked() {
    let kb = "use std/people
        action prod(me: Person, other: Person) { stops other }
        action consult(me: Person, other: Person) { with other\n priority 95\n takes 1 minute }
        goal ask(me: Person, other: Person) { wants done prod(me, other)\n wants done consult(me, other) }";
    let (chronicle, _) = play(kb, &format!("{BEDROOM}timeline: {{'23:10': 'ask(vic, una)'}}"), 15);
    assert_eq!(times(&chronicle, Action, "consult"), ["23:10"]);
}

#[test]
fn a_sleeper_speaks_no_line_in_anothers_action() {
    let kb = "use std/people
        action hail(me: Person, other: Person) { speaks en \"Hello.\"\n other speaks en \"Hello yourself.\" }";
    let timeline = "timeline: {'23:10': 'hail(vic, una)', '23:11': 'hail(vic, wen)'}";
    let scene = BEDROOM.replace("vic:", "wen: {is: Person, at: flat}, vic:");
    let (chronicle, _) = play(kb, &format!("{scene}{timeline}"), 15);
    let lines: Vec<usize> =
        all(&chronicle, Action, "hail").iter().map(|hail| hail.speech.len()).collect();
    assert_eq!(lines, [1, 2]);
}

#[test]
fn one_who_hears_nothing_is_not_told_what_is_cried_to_anyone() {
    let kb = "relation flooding(place: Place) secret
        action drill(me: Agent) { hears nothing\n takes 1 hour }
        action cry(me: Agent) { heard within 30 metres\n tells anyone that flooding(me.place) }";
    let scene = "places: {pit: }\nthings: {miner: {is: Agent, count: 3, at: pit}}
timeline: {start: drill(miner_1), '06:01': cry(miner_2)}";
    let (_, town) = play(kb, scene, 5);
    assert!(holds(
        &town,
        "(miner_3 believes flooding(pit)) and not (miner_1 believes flooding(pit))"
    ));
}

#[test]
fn with_a_backlog_every_stuck_goal_still_looks_out_for_its_own_thing() {
    let kb = "kind Swan is Agent { is_ringed: yes or no = no }
        kind Warden is Agent
        action ring(me: Warden, swan: Swan) { needs me sees swan and swan.place is outdoors\n causes swan.is_ringed becomes yes }
        goal survey(me: Warden, swan: Swan) { when not swan.is_ringed\n wants swan.is_ringed }
        goal migrate(me: Swan, place: Place) { wants me at place }";
    for swan in [1, 20, 40] {
        let scene = format!(
            "map: {{grid: [7, 1], block: 80m}}\nplaces:
  nest: {{position: [40, 20]}}
  hide: {{position: [280, 10], size: [10, 10], roofed: no}}
  lake: {{position: [520, 20]}}
things: {{ola: {{is: Warden, at: hide, speed: 0}}, swan: {{is: Swan, count: 40, at: nest}}}}
timeline: {{'06:20': 'migrate(swan_{swan}, lake)'}}"
        );
        assert_eq!(all(&play(kb, &scene, 30).0, Done, "ring").len(), 1, "{swan}");
    }
}
