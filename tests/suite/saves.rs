//! Saving, resuming and rewinding.

use std::path::Path;
use std::time::Duration;

use folkways::{Happening, HappeningKind, Project, Simulation};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::support::*;

/// The unbroken run, and one that is saved and resumed about `stops` times, after random happenings.
fn broken_and_whole(project: &Project, seed: u64, stops: usize) -> [Vec<Happening>; 2] {
    let (mut town, folder, mut dice) = (project.start(seed), TempDir::new().unwrap(), dice(seed));
    let (end, file) = (town.now() + project.duration(), folder.path().join("save"));
    let (mut unbroken, mut pieces) = (project.start(seed), Vec::new());
    let whole: Vec<Happening> = unbroken.run_until(end).collect();
    while town.now() < end {
        pieces.extend(town.run_until(end).take(1 + dice(1 + 2 * (whole.len() / stops))));
        town.save(&file).unwrap();
        let (resumed, changes) = project.resume(&file).unwrap();
        assert_eq!(changes, Default::default());
        town = resumed;
    }
    assert_eq!(town.counts(), unbroken.counts());
    [pieces, whole]
}

#[test]
fn saving_after_any_happening_and_resuming_gives_the_unbroken_chronicle() {
    assert_eq!(files_in(&repository("scenes")).len(), SHIPPED.len());
    let rounds: u64 = std::env::var("FOLKWAYS_SAVES").map_or(1, |rounds| rounds.parse().unwrap());
    let runs = SHIPPED.into_iter().flat_map(|scene| (1..=rounds).map(move |seed| (scene, seed)));
    runs.par_bridge().for_each(|(scene, seed)| {
        let project = shipped(scene);
        // The small scenes are saved after every one.
        let stops =
            if project.duration() < Duration::from_secs(12 * 3600) { usize::MAX } else { 25 };
        let [pieces, whole] = broken_and_whole(&project, seed, stops);
        assert!(whole.len() > 40);
        assert_same(&pieces, &whole, &format!("{scene}, seed {seed}"));
    });
}

#[test]
fn a_script_that_has_failed_stays_out_after_a_save() {
    let kb = "goal hum(me: Agent) {\n when yes\n wants done sing(me)\n}\naction sing(me: Agent) { takes 1 minute }";
    let script = "fn goal_value(me, goal, venue) { if hour() < 6.1 { throw `early` } 0.0 }";
    let project = load(&[
        ("rules.kb", kb),
        ("a.rhai", script),
        ("scene.yaml", "use: rules\nscripts: a\nfor: 1h\nthings: {ann: Agent}"),
    ]);
    let [pieces, whole] = broken_and_whole(&project, 1, 20);
    assert_eq!(deeds(&whole).len(), 59);
    assert_same(&pieces, &whole, "");
}

#[test]
fn the_command_line_resumes_where_it_stopped_even_when_the_files_are_gone() {
    let (project, elsewhere) = (workshop(), TempDir::new().unwrap());
    let told = |folder: &Path, line| {
        Some(folkways(folder, line))
            .filter(|(code, ..)| *code == 0)
            .unwrap_or_else(|| panic!("{line}"))
    };
    let whole = told(project.path(), "run burglary --seed 7 --json").1;
    let first = told(project.path(), "run burglary --seed 7 --json --for 20m --save night").1;
    std::fs::copy(project.path().join("night"), elsewhere.path().join("night")).unwrap();
    let second = told(project.path(), "run --resume night --json --for 30m --save night").1;
    assert_eq!(
        [&*first, &second, &told(project.path(), "run --resume night --json").1].concat(),
        whole
    );
    let (_, rest, notes) = told(elsewhere.path(), "run --resume night --json");
    assert!([first, rest].concat() == whole && notes.contains("the save's own copies"), "{notes}");
}

fn saved() -> (TempDir, Vec<u8>) {
    let folder = TempDir::new().unwrap();
    assert_eq!(folkways(folder.path(), "run bakery --for 3h --quiet --save day").0, 0);
    let bytes = std::fs::read(folder.path().join("day")).unwrap();
    (folder, bytes)
}

#[test]
fn a_truncated_altered_or_newer_save_is_refused() {
    let (folder, bytes) = saved();
    let refusal = |bytes: &[u8]| {
        std::fs::write(folder.path().join("bad"), bytes).unwrap();
        Simulation::resume(folder.path().join("bad")).unwrap_err()[0].message().to_owned()
    };
    for at in (0..60).chain((60..bytes.len()).step_by(97)) {
        let wanted =
            if at < "folkways-save".len() { "is not a save" } else { "has been cut short" };
        assert!(refusal(&bytes[..at]).contains(wanted), "{at}");
        let mut altered = bytes.clone();
        altered[at] ^= 1;
        assert!(refusal(&altered).contains(if at < 60 { "`" } else { "has been altered" }), "{at}");
    }
    assert!(refusal(&[&bytes[..], b"\n"].concat()).contains("has been altered"));
    assert!(
        refusal(&[b"folkways-save 3", &bytes[15..]].concat())
            .contains("format 3, and this Folkways reads up to 2")
    );
    let (code, _, errors) = folkways(folder.path(), "run --resume bad");
    assert!(code == 1 && errors.contains("a later one"), "{errors}");
}

#[test]
fn a_save_that_no_run_could_have_made_is_refused_though_its_checksum_is_right() {
    use serde_json::{Value, json};
    let (folder, bytes) = saved();
    let sound = unpacked(&bytes);
    let glossary = &sound["town"]["baseline"]["glossary"];
    let agent = sound["town"]["minds"][0]["agent"].as_u64().unwrap();
    let (kind, row) = ((agent >> 48) as usize, agent >> 16 & 0xffff_ffff);
    let is_holder = |attribute: &Value| {
        glossary["attributes"][attribute.as_u64().unwrap() as usize][0] == "holder"
    };
    let columns = glossary["kinds"][kind]["attributes"].as_array().unwrap();
    let holder = columns.iter().position(is_holder).unwrap();
    let minds = sound["town"]["minds"].as_array().unwrap();
    let busy = minds.iter().position(|mind| mind["queue"][0].is_object()).unwrap();
    for (field, value, said) in [
        (format!("world/rows/{kind}/{row}/values/{holder}"), json!(agent), "inside itself"),
        (format!("world/rows/{kind}/{row}/values"), json!([]), "cut short"),
        (format!("world/free/{kind}"), json!([0, 0]), "free twice"),
        ("baseline/glossary/kinds".to_owned(), json!([]), "its kinds differ"),
        ("now".to_owned(), json!(i64::MAX), "its clock"),
        (format!("minds/{busy}/queue/0/since"), json!(i64::MAX), "in the future"),
        ("last_id".to_owned(), json!(u64::MAX), "a count"),
        ("diary/wakes/0/1".to_owned(), json!(agent | 0xffff_ffff_ffff), "imagined"),
    ] {
        let mut save = sound.clone();
        *save["town"].pointer_mut(&format!("/{field}")).unwrap() = value;
        std::fs::write(folder.path().join("bad"), packed(&save)).unwrap();
        let errors = Simulation::resume(folder.path().join("bad")).unwrap_err();
        assert!(errors[0].message().contains(said), "{field}: {errors}");
    }
}

#[test]
fn plan_goes_on_from_a_save() {
    let folder = saved().0;
    let whole = folkways(folder.path(), "plan bakery mina --at 13:00");
    assert!(whole.0 == 0 && whole.1.contains("(mina"), "{whole:?}");
    assert_eq!(folkways(folder.path(), "plan --resume day mina --at 13:00"), whole);
}

#[test]
fn a_save_replaces_no_other_file_unasked() {
    let folder = folder(&[("notes", "mine")]);
    let (code, _, errors) = folkways(folder.path(), "run bakery --for 1m --save notes");
    assert!(code == 2 && errors.contains("--overwrite"));
    assert!(Project::load("bakery").unwrap().start(1).save(folder.path().join("notes")).is_err());
    assert_eq!(std::fs::read(folder.path().join("notes")).unwrap(), b"mine");
}

/// A limit on file size kills the process in the middle of its write, or with that signal ignored,
/// fails the write as a full disk does.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_in_the_middle_of_a_save_leaves_the_earlier_one_whole() {
    let (folder, bytes) = saved();
    let save = |trap: &str| {
        let line = format!(
            "{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" run --resume day --for 1h --quiet --save day"
        );
        let mut shell = std::process::Command::new("sh");
        let output = shell
            .args(["-c", &line, env!("CARGO_BIN_EXE_folkways")])
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(std::fs::read(folder.path().join("day")).unwrap() == bytes);
        (
            output.status.code(),
            String::from_utf8(output.stderr).unwrap(),
            files_in(folder.path()).len(),
        )
    };
    let (code, errors, files) = save("trap '' XFSZ;");
    assert!(
        (code, files) == (Some(1), 1) && errors.contains("there is no room for it on the disk"),
        "{errors}"
    );
    assert!(matches!(save(""), (None, _, 2)));
}

/// Never make this save again, or edit the files beside it: every release must open it as it is.
#[test]
fn the_save_of_format_1_opens_whole() {
    let (mut town, changes) =
        Simulation::resume(repository("tests/saves/format_1/ferry.save")).unwrap();
    assert_eq!(changes.lost, [""; 0]);
    assert_eq!((town.now().to_string(), number(&town, "ann.coins")), ("06:12".to_owned(), 7.0));
    assert!(holds(&town, "ann believes tired(bo)") && holds(&town, "(count f: Fish) is 2"));
    let rest = run(&mut town, 60);
    // The two fish are alike, and release 1 took the first.
    assert_eq!(
        log(&rest, &[HappeningKind::Done]).join("\n").replace("Fish#2", "Fish#1") + "\n",
        read("tests/saves/format_1/rest.txt")
    );
}

#[test]
fn a_run_goes_on_from_any_earlier_moment_as_it_did_the_first_time() {
    let project = Project::load("harbour").unwrap();
    let (mut town, mut whole) = (project.start(2), Vec::new());
    for round in 0..60 {
        whole.extend(run_for(&mut town, Duration::from_secs(300)));
        match round {
            10 | 20 => town
                .command(folkways::Command::Switch { layer: "origin".into(), is_on: round == 20 })
                .unwrap(),
            _ => town.checkpoint(),
        }
    }
    for minutes in [0, 1, 55, 57, 104, 200, 299] {
        let moment = town.began() + Duration::from_secs(60 * minutes);
        // What was done to the run later is not done again.
        let end = [55, 105, 300]
            .into_iter()
            .find(|&end| end > minutes)
            .map(|end| town.began() + Duration::from_secs(60 * end))
            .unwrap();
        let again: Vec<_> = town.rewound(moment).run_until(end).collect();
        let first: Vec<_> = whole
            .iter()
            .filter(|happening| (moment..end).contains(&happening.time))
            .cloned()
            .collect();
        assert_same(&again, &first, &format!("from {moment}"));
    }
}
