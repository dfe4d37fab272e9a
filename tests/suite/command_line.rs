//! The binary: its exit codes, streams and formats.

use std::path::Path;
use std::process::Command;

use crate::support::*;

/// The exit code, stdout and stderr.
fn folkways(folder: &Path, line: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_folkways"));
    let output =
        command.args(line.split(' ')).current_dir(folder).env_remove("DISPLAY").output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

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
