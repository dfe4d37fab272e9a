//! The binary: its exit codes, streams and formats.

use std::process::Command;

use crate::support::*;

#[test]
fn the_same_seed_gives_the_same_bytes_and_another_seed_another_day() {
    let empty = folder(&[]);
    let [first, again, other] =
        [7, 7, 8].map(|seed| folkways(empty.path(), &format!("run bakery --json --seed {seed}")));
    assert_eq!((first.0, &first), (0, &again));
    assert_ne!(first.1, other.1);
    for line in first.1.lines() {
        let happening: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(
            happening["time"].is_i64()
                && happening["args"].is_array()
                && happening["causes"].is_array()
        );
        assert!(["id", "type", "name", "agent"].iter().all(|key| happening.get(key).is_some()));
    }
}

#[test]
fn a_script_on_disk_wins_over_the_built_in_one() {
    let shipped = folkways(folder(&[]).path(), "run bakery --for 1h").1;
    let script = r#"fn goal_value(me, goal, venue) { if goal.name == "get_some_air" { 0 } else { goal.priority } }"#;
    let edited = folkways(folder(&[("scripts/town.rhai", script)]).path(), "run bakery --for 1h").1;
    assert!(
        shipped.contains("the green") && !edited.contains("the green") && edited.contains("Mina")
    );
}

#[test]
fn exit_codes_tell_success_from_bad_files_from_wrong_usage() {
    let folder = folder(&[
        ("bad.kb", "kind A is B\n"),
        ("scripts/town.rhai", "fn on_buy(me, seen) { throw 1; }"),
    ]);
    for (line, code, said) in [
        ("check", 1, "bad.kb:1:11"),
        ("check bakery", 0, ""),
        ("run bakry", 1, "did you mean `bakery`?"),
        ("run bakery --quiet", 1, "`on_buy` failed"),
        ("run bakery --for soon", 2, "90m"),
        ("plan bakery", 0, ""),
        ("plan bakery Pavel", 0, ""),
        ("plan bakery mnia", 2, "did you mean `mina`?"),
        ("plan bakery edith --goal get_some_air --at 23:00", 1, ""),
    ] {
        let (actual, _, stderr) = folkways(folder.path(), line);
        assert!(actual == code && stderr.contains(said), "`{line}` gave {actual}: {stderr}");
    }
}

#[test]
#[cfg(any(not(feature = "view"), target_os = "linux"))]
fn view_says_what_to_do_without_the_feature_or_a_display() {
    let (code, _, stderr) = folkways(folder(&[]).path(), "view bakery");
    let advice = if cfg!(feature = "view") {
        "xvfb-run"
    } else {
        "cargo run --release --features view -- view bakery"
    };
    assert!(code != 0 && stderr.contains(advice), "{stderr}");
}

#[test]
fn explore_prints_the_same_storylines_on_any_number_of_threads() {
    let explore = |threads: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_folkways"));
        command
            .args(["explore", "burglary", "--seeds", "30", "--seed", "5", "--json"])
            .env("RAYON_NUM_THREADS", threads);
        command.output().unwrap().stdout
    };
    let printed = explore("1");
    assert_eq!(printed, explore("3"));
    let found: serde_json::Value = serde_json::from_slice(&printed).unwrap();
    let storylines = found["storylines"].as_array().unwrap();
    assert_eq!(
        storylines.iter().map(|storyline| storyline["count"].as_u64().unwrap()).sum::<u64>(),
        30
    );
    assert!(
        storylines.iter().all(|storyline| (5..35).contains(&storyline["seed"].as_u64().unwrap())
            && storyline["steps"][0]["roles"].is_array())
    );
}

#[test]
fn explore_filters_by_a_step_and_names_the_seed_of_a_run_that_goes_wrong() {
    let empty = folder(&[]);
    let (code, listed, _) = folkways(empty.path(), "explore burglary --seeds 20 --with arrest");
    assert!(
        code == 0
            && listed
                .trim()
                .split("\n\n")
                .all(|storyline| storyline.contains("arrest(Constable, Burglar"))
    );
    let (code, _, error) = folkways(empty.path(), "explore burglary --with arest");
    assert!(code == 2 && error.contains("did you mean `arrest`?"));
    let kb = "kind Die { n: number = 0 to 3 }\nmishap roll(die: Die) {\n about every 1 hour\n causes die.n becomes die.n / die.n\n}";
    let broken = folder(&[("rules.kb", kb), ("scene.yaml", "use: rules\nthings: {die: Die}")]);
    let (code, _, error) = folkways(broken.path(), "explore . --seeds 40");
    assert!(code == 1 && error.matches("With --seed").count() == 1 && error.contains("rules.kb:4"));
}

#[test]
fn plan_shows_a_queue_in_its_layers_and_a_memory_with_its_sources() {
    let empty = folder(&[]);
    let queue = folkways(empty.path(), "plan clinic noor --at 15:01 --queue").1;
    assert!(
        queue.contains("events   see_doctor") && queue.contains("motions  munch: mouth left_hand"),
        "{queue}"
    );
    let beliefs = folkways(empty.path(), "plan burglary okafor --at 20:00 --beliefs --json").1;
    assert!(
        beliefs.contains(r#""fact":"crime(study)""#) && beliefs.contains(r#""teller":"lind""#),
        "{beliefs}"
    );
}

#[test]
fn a_folder_wins_over_a_shipped_scene_of_its_name() {
    let here = folder(&[]);
    folkways(here.path(), "new town");
    assert!(folkways(here.path(), "run town").1.contains("Grandmother drinks a pot of tea."));
}

#[test]
fn explore_says_how_to_replay_with_the_flags_that_it_had() {
    let hint = folkways(folder(&[]).path(), "explore city --seeds 1 --for 1m --population 20").2;
    assert!(hint.contains("folkways run city --population 20 --for 60s --seed N"), "{hint}");
}
