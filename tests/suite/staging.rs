//! Where figures are seen to stand and walk, and that showing a run does not change it.

use std::time::Duration;

use folkways::{PlotKind, Project, Stage};

use crate::support::*;

#[test]
fn a_run_on_a_stage_has_the_same_chronicle_at_any_frame_length() {
    for (scene, minutes) in [("burglary", 30), ("clinic", 30)] {
        let project = Project::load(scene).unwrap();
        let plain = run(&mut project.start(7), minutes);
        for millis in [190, 7_001, 240_000] {
            let (mut town, mut chronicle) = (project.start(7), Vec::new());
            let (mut stage, end) =
                (Stage::new(&town), town.now() + Duration::from_secs(60 * minutes));
            while town.now() < end {
                chronicle
                    .extend(town.run_until(end.min(town.now() + Duration::from_millis(millis))));
                stage.advance(&town);
            }
            assert!(chronicle == plain, "{scene} at {millis} ms");
        }
    }
}

const NAMES: [&str; 12] =
    ["p_1", "p_2", "p_3", "p_4", "p_5", "p_6", "p_7", "p_8", "p_9", "p_10", "p_11", "p_12"];

#[test]
fn a_crowd_goes_through_the_doors_and_stands_side_by_side() {
    for (seed, door) in [(1, ""), (1, "door: Gate,"), (3, "door: Gate,"), (7, "door: Gate,")] {
        let kb = "kind Person is Agent {\n speed = 1.2 to 1.5\n aim: Place\n}\ngoal visit(me: Person) {\n when yes\n wants me at me.aim\n}
        kind Gate is Way { crossed by open }\naction open(me: Agent, gate: Gate) { takes 2 seconds }";
        let scene = format!(
            "map: {{grid: [2, 1], block: 40m}}
places:
  a: {{position: [20, 12], {door} rooms: [hall, den, loft]}}
  b: {{position: [60, 12], {door} size: [5, 5]}}
crowds: {{p: {{count: 12, is: Person, at: den, aim: b}}}}"
        );
        let scene = format!("use: rules\n{scene}");
        let mut town = load(&[("rules.kb", kb), ("scene.yaml", &scene)]).start(seed);
        let (map, poses) = (town.map(), film(&mut town, NAMES, 110.0));
        let room = |[east, _, south]: [f32; 3]| {
            let is_in = |plot: &folkways::Plot| {
                plot.kind != PlotKind::Open
                    && (plot.min[0]..plot.max[0]).contains(&east)
                    && (plot.min[1]..plot.max[1]).contains(&-south)
            };
            map.plots.iter().filter(|plot| is_in(plot)).map(|plot| &plot.id).collect::<Vec<_>>()
        };
        let mut crossings = 0;
        for (before, after) in poses.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1])) {
            assert!(
                distance(before.position, after.position) < 0.3,
                "a leap to {:?}",
                after.position
            );
            if room(before.position) != room(after.position) {
                let miss = map
                    .openings
                    .iter()
                    .map(|opening| {
                        distance([opening.ends[0][0], 0.0, -opening.ends[0][1]], after.position)
                    })
                    .fold(f32::MAX, f32::min);
                assert!(miss < 0.65, "{door} through a wall at {:?}", after.position);
                crossings += 1;
            }
        }
        let closest = |frame: &[folkways::Pose; 12]| {
            (0..12)
                .flat_map(|a| (0..a).map(move |b| distance(frame[a].position, frame[b].position)))
                .fold(f32::MAX, f32::min)
        };
        let [ever, at_last] = [&poses[..], &poses[poses.len() - 1..]]
            .map(|frames| frames.iter().map(closest).fold(f32::MAX, f32::min));
        assert!(
            crossings >= 36 && ever > 0.25 && at_last > 0.6,
            "{door} {crossings} crossings; {ever} m apart, and {at_last} m at last"
        );
        assert!(poses[poses.len() - 1].iter().all(|pose| room(pose.position) == ["b"]));
        let [earlier, last] = [30, 1].map(|back| &poses[poses.len() - back]);
        assert!(
            earlier.iter().zip(last).all(|(a, b)| distance(a.position, b.position) < 0.02),
            "someone cannot keep still"
        );
    }
}

#[test]
fn a_stage_starts_afresh_after_a_reload_that_changes_a_body() {
    let files = workshop();
    let mut town =
        folkways::Project::load(files.path().join("scenes/bakery.yaml")).unwrap().start(1);
    let mut stage = folkways::Stage::new(&town);
    stage.advance(&town);
    let joints = stage.pose(&town, "mina").unwrap().unwrap().joints.len();
    edit(
        &files,
        "kb/std/human.kb",
        "  joint jaw",
        "  joint tail on hips at (0, 0, 0.1)\n  joint jaw",
    );
    town.reload(&town.project().reread().unwrap());
    assert_eq!(stage.pose(&town, "mina").unwrap(), None);
    stage.advance(&town);
    assert_eq!(stage.pose(&town, "mina").unwrap().unwrap().joints.len(), joints + 1);
}

/// Which way a joint faces, east and south.
fn forward(pose: &folkways::Pose, name: &str) -> [f32; 2] {
    let [x, y, z, w] = joint(pose, name).rotation;
    [-2.0 * (x * z + w * y), 2.0 * (x * x + y * y) - 1.0]
}

/// The cosine of the angle between where a joint faces and a point.
fn facing(pose: &folkways::Pose, name: &str, point: [f32; 3]) -> f32 {
    let ([east, south], to) =
        (forward(pose, name), [point[0] - pose.position[0], point[2] - pose.position[2]]);
    (east * to[0] + south * to[1]) / east.hypot(south) / to[0].hypot(to[1])
}

#[test]
fn those_who_talk_stand_in_a_ring_and_turn_their_heads_to_the_speaker() {
    let kb =
        "goal meet(me: Agent, second: Agent, third: Agent) { wants done confer(me, second, third) }
conversation confer(me: Agent, second: Agent, third: Agent) {
  with second
  with third
  takes 20 seconds per turn
  me en \"First.\"
  second en \"Second.\"
}";
    let scene = "places: {hall: }\ncrowds: {p: {count: 3, is: Agent, at: hall}}\ntimeline: {start: 'meet(p_1, p_2, p_3)'}";
    let poses = film(&mut town(kb, scene), ["p_1", "p_2", "p_3"], 38.0);
    for (ring, speaker) in [(&poses[poses.len() / 2 - 5], 0), (&poses[poses.len() - 1], 1)] {
        let middle =
            [0, 1, 2].map(|axis| ring.iter().map(|pose| pose.position[axis]).sum::<f32>() / 3.0);
        assert!(ring.iter().all(|pose| (0.7..0.85).contains(&distance(pose.position, middle))));
        assert!(ring.iter().all(|pose| facing(pose, "hips", middle) > 0.98));
        assert!(facing(&ring[2], "head", ring[speaker].position) > 0.98);
    }
}

#[test]
fn those_who_wait_for_a_thing_stand_in_line_in_the_order_of_their_turns() {
    let kb = "kind Pump { shape rod (0.5, 1.2, 0.5) at (0, 0.6, 0), colour \"#406080\" }
goal draw(me: Agent, pump: Pump) {
  when yes
  wants done work_it(me, pump)
  again after 1 day
}
action work_it(me: Agent, pump: Pump) {
  needs me at pump
  occupies pump
  takes 1 minute
}";
    let scene = "places: {yard: }\nthings: {pump: {is: Pump, at: yard}}\ncrowds: {p: {count: 4, is: Agent, at: yard}}";
    let turns = run(&mut town(kb, scene), 5)
        .into_iter()
        .filter(|happening| happening.kind.as_str() == "action");
    let turns: Vec<String> = turns.filter_map(|happening| happening.agent).collect();
    let mut town = town(kb, scene);
    let line = film(&mut town, [&*turns[1], &turns[2], &turns[3]], 30.0).pop().unwrap();
    let [east, north] = town.furniture("yard").unwrap()[0].position;
    let gaps = line.each_ref().map(|pose| distance(pose.position, [east, 0.0, -north]));
    assert!(gaps.windows(2).all(|pair| (0.7..1.0).contains(&(pair[1] - pair[0]))), "{gaps:?}");
    assert!(line.iter().all(|pose| facing(pose, "hips", [east, 0.0, -north]) > 0.95));
}

#[test]
fn whoever_is_handed_a_thing_reaches_for_it() {
    let kb = "use std/motions\nkind Cup
goal treat(me: Agent, cup: Cup, other: Agent) { wants done pass(me, cup, other) }
action pass(me: Agent, cup: Cup, other: Agent) {
  takes 1 minute
  shows hand_over(cup, other)
}";
    let scene = "places: {hall: }
things: {ann: {is: Agent, at: hall}, bo: {is: Agent, at: hall}, cup: {is: Cup, at: ann}}
timeline: {start: 'treat(ann, cup, bo)'}";
    let [ann, bo] = film(&mut town(kb, scene), ["ann", "bo"], 15.0).pop().unwrap();
    assert!(distance(joint(&ann, "right_palm").position, joint(&bo, "right_palm").position) < 0.3);
}

#[test]
fn the_old_stoop() {
    let scene =
        "start: '12:00'\nthings: {young: {is: Person, age: 30}, old: {is: Person, age: 85}}";
    let [young, old] =
        film(&mut town("use std/people", scene), ["young", "old"], 3.0).pop().unwrap();
    assert!(joint(&young, "spine").angles[0] > -1.0 && joint(&old, "spine").angles[0] < -10.0);
}
