//! Memory stays level however long a host goes on.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use folkways::{HappeningKind, Project, Simulation};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const KB: &str = "affordance crumbs
kind Ant is Agent { load: 0.. = 0 }
kind Crumb { affords crumbs }
relation found(ant: Ant, crumb: Crumb) news
action drop_one(me: Ant) {
  creates Crumb with holder = me.place
  takes 1 second
}
action eat(me: Ant, crumb: Crumb) {
  needs me sees crumb
  causes found(me, crumb)
  removes crumb
  takes 1 second
}
goal dine(me: Ant, crumb: Crumb) {
  when me sees crumb
  wants done eat(me, crumb)
}
goal litter(me: Ant) {
  when me.load > 0 and no crumb: Crumb
  wants done drop_one(me)
}";

struct Host {
    folder: TempDir,
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Host {
    fn new(things: &str) -> Self {
        let folder =
            folder(&[("rules.kb", KB), ("scene.yaml", &format!("use: rules\nthings: {things}"))]);
        let mut command = command(folder.path(), "serve");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut host =
            Self { replies: BufReader::new(server.stdout.take().unwrap()), server, folder };
        host.call("load", json!({"scene": "."}));
        host
    }

    fn call(&mut self, method: &str, params: Value) -> String {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.server.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        assert!(reply.contains("\"result\""), "{reply}");
        reply
    }

    /// The most memory that it has had, in KiB.
    fn peak(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).unwrap();
        status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    }

    /// Once it has warmed up with one round of work, four more must take little more memory.
    #[track_caller]
    fn assert_level(mut self, mut round: impl FnMut(&mut Self, u64)) {
        round(&mut self, 1);
        let warm = self.peak();
        round(&mut self, 4);
        assert!(self.peak() < warm + (10 << 10), "{warm} KiB, and then {}", self.peak());
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = (self.server.kill(), self.server.wait());
    }
}

/// A save has all that a town keeps.
fn saved(town: &Simulation) -> Value {
    let folder = TempDir::new().unwrap();
    town.save(folder.path().join("save")).unwrap();
    unpacked(&std::fs::read(folder.path().join("save")).unwrap())
}

#[test]
fn memory_is_level_over_edits() {
    Host::new("{ann: Ant}").assert_level(|host, size| {
        for edit in 0..40 * size {
            std::fs::write(
                host.folder.path().join("rules.kb"),
                KB.replace("= 0", &format!("= {edit}")),
            )
            .unwrap();
            host.call("reload", json!({}));
        }
    });
}

#[test]
fn edits_leave_no_wake_ups_behind() {
    let project = |edit: u32| {
        let kb = format!(
            "kind Ant is Agent {{
  load: 0.. = {edit}
  age: 0.. = 0, drifts 1 per hour
}}
action nap(me: Ant) {{ takes 1 hour }}
goal retire(me: Ant) {{
  when me.age > 5
  wants done nap(me)
}}"
        );
        let files = [("rules.kb", &*kb), ("scene.yaml", "use: rules\nthings: {ann: Ant}")];
        Project::load_from_memory("scene.yaml", files).unwrap()
    };
    let mut town = project(0).start(1);
    for edit in 1..30 {
        town.reload(&project(edit));
        run(&mut town, 1);
    }
    let wakes = &saved(&town)["town"]["diary"]["wakes"];
    assert!((1..4).contains(&wakes.as_array().unwrap().len()), "{wakes}");
}

#[test]
fn memory_is_level_over_a_long_step_in_which_things_come_and_go() {
    Host::new("{ann: {is: Ant, load: 1}, bo: Ant}").assert_level(|host, size| {
        let reply = host.call("step", json!({"for": size * 4 * 3_600_000}));
        assert!(reply.matches("\"done\"").count() as u64 > size * 10_000);
    });
}

#[test]
fn a_long_step_gives_what_short_ones_do() {
    let happenings = |steps: u64| -> Vec<Value> {
        let mut host = Host::new("{ann: {is: Ant, load: 1}}");
        let step = |_| {
            let mut reply: Value =
                serde_json::from_str(&host.call("step", json!({"for": 1_200_000 / steps})))
                    .unwrap();
            assert!(reply["result"]["time"].is_i64() && reply["result"]["halted"] == false);
            std::mem::take(reply["result"]["happenings"].as_array_mut().unwrap())
        };
        (0..steps).flat_map(step).collect()
    };
    let whole = happenings(1);
    assert!(whole.len() > 3000 && whole == happenings(20));
}

#[test]
fn a_run_forgets_its_distant_past_and_still_replays_the_rest() {
    let files = [("rules.kb", KB), ("scene.yaml", "use: rules\nthings: {ann: Ant}")];
    let mut town = Project::load_from_memory("scene.yaml", files).unwrap().start(1);
    let (start, second) = (town.now(), Duration::from_secs(1));
    for _ in 0..50_000 {
        town.skip_to(town.now() + second);
        town.command("ann.speed rises by 0.0001").unwrap();
    }
    assert_eq!(town.began(), start + 20_000 * second);
    assert!((number(&town.rewound(start + 30_000 * second), "ann.speed") - 4.3).abs() < 1e-9);
    assert!(town.why("ann", start).unwrap_err().message().contains("goes back to"));
}

/// Ants and leaves live for minutes, and all that time are sought, claimed and greeted.
const NEST: &str = "affordance food
kind Queen is Agent
kind Ant is Agent { friend: optional Ant }
kind Leaf { affords food }
relation met(one: Ant, other: Ant) news
mishap hatch(queen: Queen) {
  about every 1 minute
  creates Ant with holder = queen.place
  creates Leaf with holder = queen.place
}
mishap die(ant: Ant) {
  about every 3 minutes
  removes ant
}
mishap rot(leaf: Leaf) {
  about every 2 minutes
  removes leaf
}
action chew(me: Ant, leaf: Leaf) {
  occupies leaf
  takes 50 seconds
}
goal dine(me: Ant) {
  when yes
  seeks food at leaf: Leaf
  claimed by 2
  wants done chew(me, leaf)
}
action touch(me: Ant, other: Ant) {
  with other
  causes met(me, other)
  causes me.friend becomes other
  takes 5 seconds
}
goal greet(me: Ant, other: Ant) {
  when other is not me and me sees other
  wants done touch(me, other)
  priority 60
  again after 1 week
}
action nod(me: Agent, other: Ant) { takes 20 seconds }
goal approve(me: Queen, other: Ant) {
  upon chew(other, _)
  wants done nod(me, other)
  again after 52 weeks
}
norm thanks(me: Ant, other: Ant) {
  after touch(me, other)
  requires nod(me, other) within 1 minute
}";

#[test]
fn nothing_piles_up_about_things_that_are_gone() {
    let mut town = town(NEST, "places: {nest: Place}\nthings: {queen: {is: Queen, at: nest}}");
    let chronicle = run(&mut town, 12 * 60);
    assert!(all(&chronicle, HappeningKind::Achieved, "approve").len() > 64);
    let saved = saved(&town);
    let count = |list: &Value| list.as_array().map_or(0, Vec::len);
    let (queen, takers) = (&saved["town"]["minds"][0], &saved["town"]["takers"]);
    assert!(count(takers) < 20, "{takers}");
    assert!(count(&queen["queue"]) < 3, "{}", queen["queue"]);
    assert!((1..64).contains(&count(&queen["resting_for_things"])));
}

#[test]
fn a_goal_is_dropped_only_if_it_needs_what_is_gone() {
    let kb = "kind Ant is Agent { is_free: yes or no = no }
kind Leaf
action chew(me: Ant, leaf: Leaf) { needs me.is_free }
action burn(me: Ant, leaf: Leaf) { removes leaf }
action sigh(me: Ant) { needs me.is_free }
goal dine(me: Ant, leaf: Leaf) { wants done chew(me, leaf) }
goal miss(me: Ant, leaf: Leaf) { wants done sigh(me) }";
    let scene = "places: {nest: Place}
things: {ann: {is: Ant, at: nest}, oak: {is: Leaf, at: nest}}
timeline: {'06:01': ['dine(ann, oak)', 'miss(ann, oak)'], '06:02': 'burn(ann, oak)'}";
    let (_, town) = play(kb, scene, 60);
    let queue = town.queue("ann").unwrap();
    assert_eq!(queue.iter().map(|entry| &*entry.name).collect::<Vec<_>>(), ["miss"]);
}
