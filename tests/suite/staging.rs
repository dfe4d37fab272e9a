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
