//! Ten times the size takes at most 15 times the work, counted in the command's instructions. That
//! count sees loading, layout and saves too, which a run's own counts do not.

use std::process::Command;

use rayon::prelude::*;
use tempfile::TempDir;

use crate::support::*;

/// A KB, a scene without its `use`, and what to run.
type Job = (String, String, &'static str);

/// A name, the job at some size, and the smaller size to try.
type Family = (&'static str, fn(usize) -> Job, usize);

const RUN: &str = "run . --quiet";
const RESUME: &str = "run --resume save --quiet --for 1m";

const FOLK: &str = "kind Folk is Agent {
  marks: 0.. = 0
  weariness: 0..100 = 0 to 50, drifts 30 per hour
}
goal rest(me: Folk) {
  when me.weariness >= 60
  wants me.weariness < 60
}
action nap(me: Folk) {
  causes me.weariness becomes 0
  takes 5 minutes
}
";

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

fn crowd(count: usize) -> String {
    format!("for: 2h\ncrowds:\n  folk: {{count: {count}, is: Folk}}\n")
}

fn live_goals(count: usize) -> Job {
    let goals = each(count, |number| {
        format!(
            "goal wish_{number}(me: Folk) {{\n when me.weariness > 1\n wants done chore_{number}(me)\n again after 1 day\n}}
            action chore_{number}(me: Folk) {{ takes 1 second }}\n"
        )
    });
    (format!("{FOLK}{goals}"), crowd(2), RUN)
}

fn goals_from_the_timeline(count: usize) -> Job {
    let kb = "goal hail(me: Folk, other: Folk) { wants done wave(me, other) }
        action wave(me: Folk, other: Folk) { takes 1 second }";
    let lines = each(count, |number| format!("    - hail(folk_1, folk_{number})\n"));
    (format!("{FOLK}{kb}"), format!("{}timeline:\n  '06:10':\n{lines}", crowd(count)), RUN)
}

fn steps(count: usize) -> Job {
    let list = |step: &str, count| vec![step; count].join(", ");
    let kb = format!(
        "action tap(me: Folk) {{ takes 1 second }}
        event bar(me: Folk) {{ steps {} }}
        event tune(me: Folk) {{ steps {} }}
        goal drum(me: Folk) {{\n when yes\n wants done tune(me)\n again after 1 day\n}}",
        list("tap(me)", 10),
        list("bar(me)", count / 10)
    );
    (format!("{FOLK}{kb}"), crowd(1), RUN)
}

fn rooms(count: usize) -> Job {
    let (side, rooms) = (4 * count.isqrt() + 4, each(count, |number| format!("room_{number}, ")));
    let places = format!("places:\n  hall: {{size: [{side}, {side}], rooms: [{rooms}]}}\n");
    (FOLK.into(), format!("{}map: {{block: 600m}}\n{places}", crowd(5)), RUN)
}

fn free_lots(count: usize) -> Job {
    let places = each(count, |number| format!("  house_{number}: Place\n"));
    (FOLK.into(), format!("{}places:\n{places}", crowd(5)), RUN)
}

fn wide_things(attributes: usize) -> Job {
    let kind = each(attributes, |number| format!("  gauge_{number}: 0..100 = 50\n"));
    let scene = format!("{}things:\n  meter: {{is: Meter, count: 300}}\n", crowd(1));
    (format!("{FOLK}kind Meter {{\n{kind}}}"), scene, RESUME)
}

fn rumour(people: usize) -> Job {
    let kb = "relation pals(one: Folk, other: Folk) mutual
        relation knows(who: Folk) secret, news
        relation has_rung(caller: Folk, other: Folk)
        kind Tale
        action ring(me: Folk, other: Folk, tale: Tale) {
          with other
          asked from afar
          tells other that knows(other)
          causes has_rung(me, other)
          takes 1 minute
        }
        goal spread(me: Folk, other: Folk, tale: Tale) {
          when knows(me) and pals(me, other) and not has_rung(me, other)
          wants done ring(me, other, tale)
        }
        action find_out(me: Folk) { tells me that knows(me) }";
    let pals = each(people - 1, |number| {
        format!("  - pals(folk_{}, folk_{})\n", number + 1, number.div_ceil(3))
    });
    let scene = format!(
        "{}things: {{tale: Tale}}\ntimeline:\n  start: find_out(folk_1)\nfacts:\n{pals}",
        crowd(people)
    );
    (format!("{FOLK}{kb}"), scene, RUN)
}

fn neighbours(people: usize) -> Job {
    let kb = "mishap census(who: Folk) {
          about every 10 minutes
          causes who.marks becomes count other: Folk where distance(other.home, who.home) < 45 metres
        }";
    let scene =
        format!("for: 2h\ncrowds:\n  folk: {{count: {people}, is: Folk, home: new Place}}\n");
    (format!("{FOLK}{kb}"), scene, RUN)
}

/// There and back again, so that no one relaxed plan is a real one.
fn chain(links: usize) -> Job {
    let kb = "kind Lock
        relation afloat(lock: Lock)
        relation channel(from: Lock, to: Lock) mutual
        relation visited(lock: Lock)
        action row(me: Folk, from: Lock, to: Lock) {
          needs afloat(from) and channel(from, to)
          causes not afloat(from)
          causes afloat(to)
          causes visited(to)
        }
        goal tour(me: Folk, far: Lock, near: Lock) { wants visited(far) and afloat(near) }";
    let channels =
        each(links, |number| format!("  - channel(lock_{number}, lock_{})\n", number + 1));
    let scene = format!(
        "things: {{ada: {{is: Folk, weariness: 0}}, lock: {{is: Lock, count: {}}}}}
timeline:\n  start: tour(ada, lock_{links}, lock_1)\nfacts:\n  - afloat(lock_1)\n{channels}",
        links + 1
    );
    (format!("{FOLK}{kb}"), scene, "plan . ada")
}

fn instructions(folder: &TempDir, line: &str) -> u64 {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=counts"]);
    valgrind.arg(env!("CARGO_BIN_EXE_folkways")).args(line.split(' ')).current_dir(folder.path());
    let output = valgrind.output().expect("this test needs Valgrind");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let counts = std::fs::read_to_string(folder.path().join("counts")).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("summary: ")).unwrap().trim().parse().unwrap()
}

fn cost((kb, scene, line): Job) -> u64 {
    let folder = folder(&[("rules.kb", &kb), ("scene.yaml", &format!("use: rules\n{scene}"))]);
    if line == RESUME {
        assert_eq!(folkways(folder.path(), "run . --quiet --save save").0, 0);
    }
    instructions(&folder, line)
}

#[test]
#[ignore = "it needs Valgrind; .ci/run installs that and runs it"]
fn ten_times_the_size_takes_at_most_15_times_the_instructions() {
    let jobs: [Family; 9] = [
        ("live goals", live_goals, 100),
        ("goals from the timeline", goals_from_the_timeline, 100),
        ("steps", steps, 200),
        ("rooms", rooms, 100),
        ("free lots", free_lots, 500),
        ("resuming wide things", wide_things, 30),
        ("a rumour", rumour, 100),
        ("neighbours", neighbours, 200),
        ("a long chain", chain, 400),
    ];
    // What any run costs would hide the growth.
    let fixed = cost((FOLK.into(), crowd(1), RUN));
    let ratios = jobs.par_iter().map(|&(name, job, size)| {
        let [small, large] = [size, 10 * size].map(|size| cost(job(size)) - fixed);
        (name, large as f64 / small as f64)
    });
    let ratios: Vec<_> = ratios.collect();
    println!("{ratios:.1?}");
    assert!(ratios.iter().all(|&(_, ratio)| (2.0..=15.0).contains(&ratio)));
}
