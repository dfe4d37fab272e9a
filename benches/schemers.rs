//! What schemers cost: each scene with some, over the same people with none, run turn about.

use std::time::{Duration, Instant};

use folkways::Project;

const SEEDS: u64 = 5;
const TOWN: &str = include_str!("../scenes/town.yaml");
const CITY: &str = include_str!("../scenes/city.yaml");

fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "the scene has no `{old}`");
    text.replacen(old, new, 1)
}

fn seconds(project: &Project, seed: u64, days: u64) -> f64 {
    let (mut town, start) = (project.start(seed), Instant::now());
    town.skip_to(town.now() + Duration::from_secs(days * 24 * 3600));
    start.elapsed().as_secs_f64()
}

fn compare(title: &str, scenes: [String; 2], days: u64) {
    let everyone = "extend Person { imagines minds 2 deep }\nuse std/people";
    let [none, some] = scenes.map(|scene| {
        let files = [("scene.yaml", &*scene), ("everyone.kb", everyone)];
        Project::load_from_memory("scene.yaml", files).unwrap_or_else(|errors| panic!("{errors}"))
    });
    let ratio = |seed| seconds(&some, seed, days) / seconds(&none, seed, days);
    let mut ratios: Vec<f64> = (1..=SEEDS).map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    let (least, median, most) = (ratios[0], ratios[ratios.len() / 2], ratios[ratios.len() - 1]);
    println!("{title}: {median:.2} by the median ({least:.2} to {most:.2})");
}

fn main() {
    let plain = replaced(TOWN, ", society/spongers", "").replace("is: Sponger", "is: Person");
    let more = |kind| {
        format!("crowds:\n  more: {{count: 17, is: {kind}, home: any House, gender: [woman, man]}}")
    };
    let [none, some] = [(&*plain, "Person"), (TOWN, "Sponger")].map(|(scene, kind)| {
        replaced(&replaced(scene, "count: 100", "count: 83"), "crowds:", &more(kind))
    });
    compare("a week of `town`, with 20 spongers among its 203", [none, some], 7);
    let all = replaced(TOWN, "society/spongers", "society/spongers, everyone");
    compare("the same with its 3, and everyone imagining 2 deep", [plain, all], 7);

    let more = |kind| {
        format!(
            "crowds:\n  more: {{count: 100, is: {kind}, home: any House, gender: [woman, man]}}"
        )
    };
    let [none, some] = [("", "Person"), ("society/spongers, ", "Sponger")].map(|(file, kind)| {
        let scene = replaced(CITY, "use: [", &format!("use: [society/floods, {file}"));
        replaced(&replaced(&scene, "count: 522", "count: 422"), "crowds:", &more(kind))
    });
    compare("two days of `city`, with 100 spongers among its 1,000", [none, some], 2);
}
