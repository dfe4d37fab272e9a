//! Bodies in motion: reaching, limits, interruptions, feet and parts.

use std::collections::{BTreeMap, BTreeSet};

use folkways::{Pose, Project, Stage};

use crate::support::*;

const AXES: [&str; 3] = ["pitch", "yaw", "roll"];

fn motion_of<'p>(pose: &'p Pose, name: &str) -> &'p str {
    joint(pose, name).motion.as_deref().unwrap_or_default()
}

/// Read from the KB's text, and not from the engine.
fn limits(file: &str) -> BTreeMap<String, [[f32; 2]; 3]> {
    let text = read(file).replace(",\n", ",");
    let joints = text.lines().filter_map(|line| line.trim().strip_prefix("joint "));
    let read = |line: &str| {
        let words: Vec<&str> = line.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let range = |axis| {
            words
                .iter()
                .position(|&word| word == axis)
                .map_or([0.0; 2], |at| [1, 3].map(|step| words[at + step].parse().unwrap()))
        };
        [words[0].to_owned(), words[0].replace("right_", "left_")]
            .map(|name| (name, AXES.map(range)))
    };
    joints.flat_map(read).collect()
}

/// Every joint keeps to its limits, and to 20 radians a second.
fn assert_lawful(poses: &[&Pose], limits: &BTreeMap<String, [[f32; 2]; 3]>) {
    for pair in poses.windows(2) {
        for (before, after) in pair[0].joints.iter().zip(&pair[1].joints) {
            for (axis, [least, most]) in limits[&after.name].into_iter().enumerate() {
                assert!((least - 0.01..=most + 0.01).contains(&after.angles[axis]), "{after:?}");
                assert!(
                    (after.angles[axis] - before.angles[axis]).abs().to_radians()
                        <= 20.01 * FRAME.as_secs_f32(),
                    "{before:?} to {after:?}"
                );
            }
        }
    }
}

const POSER: &str = "kind Poser is Agent {
  pitch: number = -60 to 180
  yaw: number = -80 to 90
  roll: number = -20 to 150
  bend: number = 6 to 155
  right: number = 0
  up: number = 0
  forward: number = 0
}
goal pose(me: Poser) {
  when yes
  wants done hold_still(me)
}
action hold_still(me: Poser) {
  uses right_hand
  takes 1 minute
  shows SHOWN
}
motion by_angles(who: Poser) {
  phase only {
    right_shoulder pitch who.pitch, yaw who.yaw, roll who.roll
    right_elbow pitch who.bend
  }
}
motion by_point(who: Poser) {
  phase reach {
    right_palm to (who.right, who.up, who.forward)
    until reached
  }
  phase there { takes 1 minute }
}
";

/// Where a palm is from its body's feet, to the right, up and forward.
fn palm(pose: &Pose) -> [f32; 3] {
    let [_, y, _, w] = joint(pose, "hips").rotation;
    let (sine, cosine) = (2.0 * y.atan2(w)).sin_cos();
    let [east, up, south] =
        [0, 1, 2].map(|axis| joint(pose, "right_palm").position[axis] - pose.position[axis]);
    [east * cosine - south * sine, up, -(east * sine + south * cosine)]
}

#[test]
fn any_point_that_the_arm_can_be_posed_to_is_reached_within_two_centimetres() {
    const COUNT: usize = 200;
    let last_poses = |shown: &str, scene: &str| -> Vec<Pose> {
        let mut town = town(&POSER.replace("SHOWN", shown), scene);
        let mut stage = Stage::new(&town);
        for _ in 0..60 {
            town.skip_to(town.now() + FRAME);
            stage.advance(&town);
        }
        (1..=COUNT)
            .map(|number| stage.pose(&town, &format!("p_{number}")).unwrap().unwrap())
            .collect()
    };
    let points: Vec<[f32; 3]> = last_poses(
        "by_angles(me)",
        &format!("crowds: {{p: {{count: {COUNT}, is: Poser, home: new Place}}}}"),
    )
    .iter()
    .map(palm)
    .collect();
    assert!(
        points.iter().any(|point| point[1] > 1.9) && points.iter().any(|point| point[2] < -0.3)
    );
    let thing = |(index, [right, up, forward]): (usize, &[f32; 3])| {
        format!(
            "  p_{}: {{is: Poser, home: new Place, right: {right:.4}, up: {up:.4}, forward: {forward:.4}}}\n",
            index + 1
        )
    };
    let things: String = points.iter().enumerate().map(thing).collect();
    for (pose, point) in
        last_poses("by_point(me)", &format!("things:\n{things}")).iter().zip(points)
    {
        assert!(distance(palm(pose), point) < 0.02, "{:?} for {point:?}", palm(pose));
        assert_eq!(joint(pose, "right_palm").phase.as_ref().unwrap(), "there");
    }
}

#[test]
fn a_phase_that_waits_for_contact_does_not_end_while_its_goal_is_out_of_reach() {
    let mut town = town(
        &POSER.replace("SHOWN", "by_point(me)"),
        "things: {p: {is: Poser, up: 1.4, forward: 3}}",
    );
    let poses = film(&mut town, ["p"], 4.0);
    let [last] = &poses[poses.len() - 1];
    assert_eq!(joint(last, "right_palm").phase.as_ref().unwrap(), "reach");
    assert!(
        palm(last)[2] > 0.55 && distance(palm(last), palm(&poses[poses.len() - 10][0])) < 0.01,
        "it points there, and holds still"
    );
}

#[test]
fn a_moving_target_is_kept_within_two_centimetres() {
    // He steps and stoops while she keeps a hand in front of his chest.
    let kb = "kind Person is Agent { touches: yes or no = no }
    motion touch(me: Person, other: Person) {
      when me.touches and other is not me
      phase reach {
        faces other
        right_palm to other at (0, 0, -0.2)
        until reached
      }
      phase there { takes 1 hour }
    }
    motion fidget(other: Person) {
      when other.touches and other is not me
      repeats
      phase near {
        takes 1.5 seconds
        stands 0.52 from other
        hips lift -0.25
      }
      phase far {
        takes 1.5 seconds
        stands 0.72 from other
        hips lift 0
      }
    }";
    let mut town = town(
        kb,
        "places: {hall: }\nthings: {ann: {is: Person, at: hall, touches: yes}, bo: {is: Person, at: hall}}",
    );
    let poses = film(&mut town, ["ann", "bo"], 20.0);
    let mut travelled = 0.0;
    for pair in poses[300..].windows(2) {
        let [[earlier, _], [ann, bo]] = pair else { unreachable!() };
        let height = 0.8 * bo.joints.iter().map(|joint| joint.position[1]).fold(0.0, f32::max);
        let wanted = [0.0, height, distance(ann.position, bo.position) - 0.2];
        assert!(distance(palm(ann), wanted) < 0.02, "{:?} for {wanted:?}", palm(ann));
        travelled += distance(palm(earlier), palm(ann));
    }
    assert!(travelled > 1.5, "{travelled}");
}

#[test]
fn the_gallery_shows_every_standard_motion_within_limits() {
    let poses = film(&mut Project::load("motions").unwrap().start(1), ["ada", "bo", "cy"], 190.0);
    (0..3).for_each(|index| {
        assert_lawful(
            &poses.iter().map(|poses| &poses[index]).collect::<Vec<_>>(),
            &limits("kb/std/human.kb"),
        )
    });
    let shown: BTreeSet<&str> = poses
        .iter()
        .flatten()
        .flat_map(|pose| &pose.joints)
        .filter_map(|joint| joint.motion.as_deref())
        .collect();
    for name in "walk run talk phone grasp hand_over receive push climb carry eat sit lie bow wave dodge catch kick".split(' ') {
        assert!(shown.contains(name), "no {name}");
    }
    for (motion, last) in [("grasp", "take"), ("catch", "gather"), ("climb", "drop")] {
        let is_last = |joint: &folkways::Joint| {
            [&joint.motion, &joint.phase].map(Option::as_deref) == [motion, last].map(Some)
        };
        assert!(
            poses.iter().flatten().flat_map(|pose| &pose.joints).any(is_last),
            "{motion} never gets to its end"
        );
    }
}

#[test]
fn any_motion_can_cut_into_any_other_without_a_jump() {
    let shown = [
        "phone",
        "wave(me)",
        "bow(60)",
        "dodge",
        "sit(0.43)",
        "lie",
        "tinker",
        "push(me)",
        "eat(me)",
        "carry(me, 20)",
        "talk(me)",
    ];
    let pairs: Vec<usize> =
        (0..shown.len()).flat_map(|a| (0..shown.len()).flat_map(move |b| [a, b])).collect();
    let actions: String = shown
        .iter()
        .enumerate()
        .map(|(index, motion)| {
            format!(
                "action a{index}(me: Person) {{\n takes 0.2 to 1.6 seconds\n shows {motion}\n}}\n"
            )
        })
        .collect();
    let steps: String = pairs.iter().map(|index| format!(" wants done a{index}(me)\n")).collect();
    let mut town = town(
        &format!("use std/people\n{actions}goal all(me: Person) {{\n{steps}}}"),
        "start: '12:00'\nthings: {ann: Person}\ntimeline: {start: all(ann)}",
    );
    let poses = film(&mut town, ["ann"], 0.85 * pairs.len() as f32);
    assert_lawful(&poses.iter().flatten().collect::<Vec<_>>(), &limits("kb/std/human.kb"));
    let mut changes = 0;
    for pair in poses.windows(2) {
        for (before, after) in pair[0][0].joints.iter().zip(&pair[1][0].joints) {
            assert!(distance(before.position, after.position) < 0.33, "{before:?} to {after:?}");
            let has_changed = before.motion != after.motion;
            if has_changed && (after.name.contains("shoulder") || after.name == "spine") {
                assert!(distance(before.angles, after.angles) < 17.0, "{before:?} to {after:?}");
                changes += 1;
            }
        }
    }
    assert!(changes > 400, "{changes}");
}

#[test]
fn a_planted_foot_does_not_slide() {
    let kb = "use stories/stray_dog\ngoal visit(me: Agent, spot: Place) { wants me at spot }";
    for (kind, file) in [
        ("Person, speed: 0.6", "std/human"),
        ("Person, speed: 1.5", "std/human"),
        ("Person, speed: 4", "std/human"),
        ("Person, age: 6", "std/human"),
        ("Dog, haunt: gate", "stories/stray_dog"),
    ] {
        let scene = format!(
            "start: '12:00'\nmap: {{grid: [2, 2], block: 40m}}\nplaces: {{a: {{position: [20, 12], rooms: [hall, den]}}, b: {{position: [60, 52]}}}}
ways: {{gate: {{between: [outdoors, b], length: 900}}}}\nthings: {{it: {{is: {kind}, at: den}}}}\ntimeline: {{start: 'visit(it, b)'}}"
        );
        let poses = film(&mut town(kb, &scene), ["it"], 75.0);
        assert_lawful(
            &poses.iter().flatten().collect::<Vec<_>>(),
            &limits(&format!("kb/{file}.kb")),
        );
        let (mut steps, mut worst) = (0, 0.0_f32);
        for index in 0..poses[0][0].joints.len() {
            let track: Vec<_> = poses.iter().map(|frame| &frame[0].joints[index]).collect();
            for stance in track.split(|joint| !joint.is_planted).filter(|stance| stance.len() > 1) {
                worst = stance
                    .iter()
                    .map(|joint| distance(joint.position, stance[0].position))
                    .fold(worst, f32::max);
                steps += 1;
            }
        }
        let grounded = poses
            .iter()
            .filter(|frame| frame[0].joints.iter().any(|joint| joint.is_planted))
            .count()
            * 100
            / poses.len();
        let least = if kind.contains("speed: 4") || kind.contains("Dog") { 60 } else { 98 };
        assert!(
            steps > 50 && worst < 0.02 && grounded >= least,
            "{kind}: {worst} m in {steps} steps, on the ground for {grounded}%"
        );
    }
}

#[test]
fn walking_while_phoning_has_the_legs_of_one_and_the_arm_of_the_other() {
    for (hand, other) in [("right", "left"), ("left", "right")] {
        let kb = format!(
            "use std/people\ngoal visit(me: Person, spot: Place) {{ wants me at spot }}\ngoal call(me: Person) {{ wants done ring(me) }}
            action ring(me: Person) {{\n uses mouth, {hand}_hand\n takes 1 minute\n shows phone\n}}"
        );
        let scene = |name: &str| {
            format!(
                "start: '12:00'\nplaces: {{a: {{position: [20, 12]}}, b: {{position: [140, 12]}}}}\nthings: {{ann: {{is: Person, age: 30, at: a}}}}\ntimeline: {{start: [{name}]}}"
            )
        };
        let [both, walk, call] = ["'visit(ann, b)', call(ann)", "'visit(ann, b)'", "call(ann)"]
            .map(|goals| film(&mut town(&kb, &scene(goals)), ["ann"], 30.0));
        for frame in 600..both.len() {
            let [both, walk, call] = [&both, &walk, &call].map(|poses| &poses[frame][0]);
            for (name, alone, slack) in [
                ("left_knee", walk, 0.1),
                ("right_hip", walk, 0.1),
                (&*format!("{other}_shoulder"), walk, 0.1),
                (&*format!("{hand}_elbow"), call, 3.0),
            ] {
                assert!(
                    distance(joint(both, name).angles, joint(alone, name).angles) < slack,
                    "{:?} against {:?}",
                    joint(both, name),
                    joint(alone, name)
                );
            }
            assert!(
                distance(
                    joint(both, &format!("{hand}_palm")).position,
                    joint(both, "head").position
                ) < 0.25
            );
            assert_eq!(
                [hand, other].map(|side| motion_of(both, &format!("{side}_palm"))),
                ["phone", "walk"]
            );
        }
    }
}

#[test]
fn a_heavier_load_is_leant_against_and_a_faster_walk_has_longer_strides() {
    let lean = |weight| {
        let kb = "use std/moving\nkind Sack\ngoal lug(me: Person, sack: Sack, spot: Place) { wants done carry(me, sack, spot) }";
        let scene = format!(
            "start: '12:00'\nplaces: {{b: }}\nthings: {{ann: Person, sack: {{is: Sack, at: ann, weight: {weight}}}}}\ntimeline: {{start: 'lug(ann, sack, b)'}}"
        );
        joint(&film(&mut town(kb, &scene), ["ann"], 3.0).pop().unwrap()[0], "spine").angles[0]
            .round()
    };
    assert_eq!([lean(1), lean(15)], [1.0, 15.0]);

    let stride = |speed| {
        let scene = format!(
            "places: {{a: {{position: [20, 12]}}, b: {{position: [140, 12]}}}}\nthings: {{ann: {{is: Agent, at: a, speed: {speed}}}}}\ntimeline: {{start: 'visit(ann, b)'}}"
        );
        let poses = film(
            &mut town("goal visit(me: Agent, spot: Place) { wants me at spot }", &scene),
            ["ann"],
            40.0,
        );
        poses[900..]
            .iter()
            .map(|[pose]| {
                distance(joint(pose, "left_ankle").position, joint(pose, "right_ankle").position)
            })
            .fold(0.0, f32::max)
    };
    assert!(stride(1.8) > stride(0.8) + 0.15);
}
