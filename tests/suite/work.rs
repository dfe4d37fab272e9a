//! How much work a run takes, in counts and never in time, and that tuning changes no story.

use std::time::Duration;

use folkways::Project;

use crate::support::*;

#[test]
fn each_shipped_scene_tells_the_same_chronicle_with_the_same_work() {
    let line = |scene: &str| {
        let flags = if scene == "city" { " --population 100" } else { "" };
        let (code, told, counts) = folkways(&repository(""), &format!("run {scene}{flags} --json"));
        assert_eq!(code, 0);
        let hash =
            told.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        format!("{scene} {hash:08x} {counts}")
    };
    insta::assert_snapshot!(SHIPPED.map(line).concat());
}

/// Wake-ups, plans, their nodes and script calls, for each resident in some hours.
fn work_each(scene: &str, population: u32, hours: u64) -> [f64; 4] {
    let mut town = Project::load_with_population(repository(scene), population).unwrap().start(1);
    town.skip_to(town.now() + Duration::from_secs(hours * 3600));
    let counts = town.counts();
    [counts.wake_ups, counts.plans, counts.plan_nodes, counts.script_calls]
        .map(|count| count as f64 / f64::from(population))
}

#[test]
fn a_resident_has_no_more_to_do_in_a_larger_city_or_a_denser_crowd() {
    for (scene, few, hours) in [("scenes/city.yaml", 400, 3), ("benches/speed/square.yaml", 150, 2)]
    {
        let [small, large] = [few, 3 * few].map(|population| work_each(scene, population, hours));
        let is_flat =
            small.iter().zip(large).all(|(&small, large)| small > 1.0 && large < 1.25 * small);
        assert!(is_flat, "{scene}: {small:?}, {large:?}");
    }
}

#[test]
fn residents_keep_no_more_in_mind_a_week_later() {
    let mut town = Project::load_with_population("city", 200).unwrap().start(1);
    let folder = folder(&[]);
    let save = folder.path().join("save");
    let [early, late] = [3, 7].map(|days| {
        town.skip_to(town.now() + Duration::from_secs(days * 24 * 3600));
        town.save(&save).unwrap();
        let saved = &unpacked(&std::fs::read(&save).unwrap())["town"];
        let all = |list| {
            let minds = saved["minds"].as_array().unwrap().iter();
            minds.flat_map(move |mind| mind.pointer(list).unwrap().as_array().unwrap())
        };
        let now = saved["now"].as_i64().unwrap();
        let ends = || all("/memory/beliefs").map(|belief| belief["expires"].as_i64().unwrap());
        // A lapsed belief goes when the next is stored, so their number depends on the evening.
        assert!(ends().all(|end| end > now - 24 * 3_600_000), "a lapsed belief is still stored");
        [ends().filter(|&end| end > now).count(), all("/preparations").count()]
    });
    assert!(early[0] > 200, "{early:?}");
    assert!(late[0] < early[0] * 51 / 50 && late[1] <= early[1] + 10, "{early:?}, {late:?}");
}
