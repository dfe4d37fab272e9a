//! No command costs the user a save, and a save finds its scene and gives away nothing else.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use folkways::{Project, Simulation};
use tempfile::TempDir;

use crate::support::*;

const KB: &str = "kind Miller is Agent { sacks: 0..100 = 0 }";
const SCENE: &str = "use: rules\nthings: {ada: Miller}\ntimeline: {'06:01': ada.sacks rises by 60}";

fn mill() -> TempDir {
    folder(&[("mill/rules.kb", KB), ("mill/scene.yaml", SCENE)])
}

fn bytes(folder: &TempDir, name: &str) -> Vec<u8> {
    std::fs::read(folder.path().join(name)).unwrap()
}

#[track_caller]
fn succeeds(folder: &TempDir, line: &str) -> String {
    let (code, _, errors) = folkways(folder.path(), line);
    assert_eq!(code, 0, "{line}: {errors}");
    errors
}

/// It is refused before the run, and the file `day` is as it was.
#[track_caller]
fn assert_left_alone(folder: &TempDir, line: &str, said: &str) {
    let before = (bytes(folder, "day"), files_in(folder.path()).len());
    let (code, told, errors) = folkways(folder.path(), line);
    assert!(code == 2 && told.is_empty() && errors.contains(said), "{line}: {errors}");
    assert!(before == (bytes(folder, "day"), files_in(folder.path()).len()), "{line}");
}

#[test]
fn a_save_is_replaced_only_by_a_run_that_continues_it() {
    let all = mill();
    succeeds(&all, "run mill --for 2h --save day");
    std::fs::copy(all.path().join("day"), all.path().join("earlier")).unwrap();
    for line in ["run mill --for 1h", "run mill --for 3h --seed 2", "run bakery", "play mill"] {
        assert_left_alone(&all, &format!("{line} --save day"), "does not continue");
    }
    for line in ["run mill --for 2h", "run mill --for 3h", "run --resume day --for 1h"] {
        succeeds(&all, &format!("{line} --save day"));
    }
    assert_left_alone(&all, "run --resume earlier --for 1m --save day", "does not continue");
    edit(&all, "mill/rules.kb", "= 0", "= 1");
    assert_left_alone(&all, "run mill --for 9h --save day", "does not continue");
    succeeds(&all, "run bakery --for 1m --save day --overwrite");
}

#[test]
fn a_save_is_not_replaced_by_one_that_holds_less() {
    for (file, old, new, said) in [
        ("mill/rules.kb", "0..100", "0..50", "`ada.sacks` had a value outside 0..50"),
        ("mill/scene.yaml", "{ada: Miller}", "{ada: Miller, bo: Miller}", ""),
        (
            "mill/scene.yaml",
            "ada: Miller}\ntimeline: {'06:01': ada.sacks",
            "ada: Agent}\n#",
            "is gone",
        ),
    ] {
        let all = mill();
        succeeds(&all, "run mill --for 1h --save day");
        edit(&all, file, old, new);
        if !said.is_empty() {
            assert_left_alone(&all, "run --resume day --save day", said);
            succeeds(&all, "run --resume day --save other");
        }
        let consent = if said.is_empty() { "" } else { " --overwrite" };
        succeeds(&all, &format!("run --resume day --save day{consent}"));
    }
    let all = mill();
    succeeds(&all, "run mill --for 1h --save day");
    assert_left_alone(&all, "run bakery --resume day --save day", "holds more");
}

#[test]
fn a_host_may_reuse_its_own_slots_until_it_goes_back_or_loses_something() {
    let all = mill();
    let slot = |name: &str| all.path().join(name);
    let mut town = Project::load(slot("mill")).unwrap().start(1);
    let start = town.now();
    for name in ["a", "b", "a", "b"] {
        town.command("ada.sacks rises by 1").unwrap();
        run(&mut town, 5);
        town.save(slot(name)).unwrap();
    }
    assert!(town.rewound(start).save(slot("a")).is_err());
    assert!(Simulation::resume(slot("a")).unwrap().0.save(slot("b")).is_err());
    edit(&all, "mill/rules.kb", "0..100", "0..10");
    assert_eq!(town.reload(&town.project().reread().unwrap()).lost.len(), 1);
    assert!(town.save(slot("b")).unwrap_err().message().contains("ada.sacks"));
    town.save_over(slot("b")).and_then(|()| town.save(slot("b"))).unwrap();
}

fn last_prompt(folder: &TempDir, line: &str, keys: &str) -> String {
    let (code, told, errors) = folkways_with_input(folder.path(), line, keys.as_bytes());
    assert_eq!(code, 0, "{line}: {errors}");
    told.lines().rfind(|line| line.starts_with("--- ")).unwrap().to_owned()
}

#[test]
fn a_resumed_play_goes_on_saving_and_yesterdays_command_does_not_wipe_it() {
    let (all, first_day) = (folder(&[]), "play dinner --save day --phrases cards.tsv");
    let first = last_prompt(&all, first_day, "1\n");
    let second = last_prompt(&all, "play --resume day", "1\n\n\n");
    assert_ne!(first, second);
    assert_left_alone(&all, first_day, "`--resume`");
    let before = bytes(&all, "day");
    succeeds(&all, "play --resume day --style polite");
    succeeds(&all, "play --resume day --replay");
    assert_eq!(last_prompt(&all, "play --resume day", ""), second);
    assert!(bytes(&all, "day") == before);

    std::fs::set_permissions(all.path().join("day"), PermissionsExt::from_mode(0o444)).unwrap();
    let third = last_prompt(&all, "play --resume day", "\n\n");
    assert!(bytes(&all, "day") == before && third != second);
    assert_eq!(last_prompt(&all, "play --resume day.2", ""), third);
}

#[test]
fn a_play_from_a_prepared_start_is_saved_beside_it() {
    let all = folder(&[]);
    succeeds(&all, "run dinner --for 1m --save day");
    let before = bytes(&all, "day");
    let reached = last_prompt(&all, "play --resume day --phrases cards", "save cards\n1\n\n\n");
    assert!(bytes(&all, "day") == before && bytes(&all, "cards").starts_with(b"#separator"));
    assert_eq!(last_prompt(&all, "play --resume day.2", ""), reached);
}

#[test]
fn a_save_that_another_run_is_writing_is_left_to_it() {
    let all = mill();
    succeeds(&all, "run mill --for 1h --save day");
    let (before, held) = (bytes(&all, "day"), std::fs::File::open(all.path().join("day")).unwrap());
    held.lock().unwrap();
    let errors = folkways(all.path(), "run --resume day --for 1h --save day").2;
    assert!(errors.contains("by another run") && errors.contains("`day.2`"), "{errors}");
    assert!(bytes(&all, "day") == before);
}

#[test]
fn no_save_replaces_a_file_of_its_project_or_has_its_full_path() {
    let all = mill();
    let rules = all.path().canonicalize().unwrap().join("mill/rules.kb");
    edit(&all, "mill/scene.yaml", "rules", rules.to_str().unwrap());
    let town = Project::load(rules.with_file_name("scene.yaml")).unwrap().start(1);
    assert!(town.save_over(&rules).is_err() && bytes(&all, "mill/rules.kb") == KB.as_bytes());
    town.save(all.path().join("day")).unwrap();
    assert!(!unpacked(&bytes(&all, "day")).to_string().contains("mill/rules"));
    std::fs::remove_dir_all(all.path().join("mill")).unwrap();
    assert_eq!(Simulation::resume(all.path().join("day")).unwrap().1, Default::default());
}

#[test]
fn an_output_that_clashes_or_cannot_be_written_is_refused_before_the_run() {
    let all = mill();
    succeeds(&all, "run mill --for 1h --save day");
    symlink("nowhere/x", all.path().join("dangling")).unwrap();
    symlink("mill", all.path().join("link")).unwrap();
    for (options, said) in [
        ("--report x --stats ./x --overwrite", "a file each"),
        ("--save mill/x --stats link/x", "a file each"),
        ("--report link/rules.kb --overwrite", "is read from"),
        ("--resume day --stats ./day --overwrite", "is read from"),
        ("--save new/", "a folder"),
        ("--save new/.", "a folder"),
        ("--stats dangling", "leads nowhere"),
        ("--save day/x", "cannot be written"),
        (&format!("--save {}", "x".repeat(300)), "cannot be written"),
    ] {
        assert_left_alone(&all, &format!("run mill {options}"), said);
    }
    for file in ["day", "mill/rules.kb"] {
        std::fs::set_permissions(all.path().join(file), PermissionsExt::from_mode(0o444)).unwrap();
    }
    assert_left_alone(&all, "run --resume day --save day --overwrite", "write-protected");
    std::fs::write(all.path().join("mill/more.kb"), "kind   A").unwrap();
    std::fs::set_permissions(all.path().join("mill/more.kb"), PermissionsExt::from_mode(0o444))
        .unwrap();
    assert!(folkways(all.path(), "fmt mill").2.contains("write-protected"));
    assert_eq!(bytes(&all, "mill/more.kb"), b"kind   A");
}

#[test]
fn output_that_cannot_be_printed_ends_the_run_with_its_save() {
    let (all, Ok(full)) = (mill(), std::fs::File::create("/dev/full")) else { return };
    let status = command(all.path(), "run mill --save day").stdout(full).output().unwrap().status;
    assert_eq!(status.code(), Some(1));
    assert_eq!(number(&Simulation::resume(all.path().join("day")).unwrap().0, "ada.sacks"), 60.0);
}

#[test]
fn a_save_finds_its_scene_through_links_and_after_it_has_been_away() {
    let all = mill();
    let path = |name: &str| all.path().join(name);
    let uses_copies = |line: &str| succeeds(&all, line).contains("own copies");
    std::fs::create_dir_all(path("saves/old")).unwrap();
    succeeds(&all, "run mill --for 1h --save saves/old/day");
    symlink("saves/old/day", path("latest")).unwrap();
    assert!(!uses_copies("run --resume latest --for 1h --save latest"));
    assert!(!uses_copies("run --resume saves/old/day --for 1h") && path("latest").is_symlink());

    std::fs::rename(path("mill"), path("away")).unwrap();
    assert!(uses_copies("run --resume latest --for 1h --save saves/next"));
    std::fs::copy(path("saves/next"), path("away/day")).unwrap();
    assert!(!uses_copies("run --resume away/day --for 1h"));
    std::fs::rename(path("away"), path("mill")).unwrap();
    assert!(!uses_copies("run --resume saves/next --for 1h"));
}

#[test]
fn a_save_opens_no_file_that_is_not_its_scene() {
    for (text, code) in
        [("secret: hunter2", 0), ("things: {zed: hunter2}", 0), ("ada: [hunter2", 1)]
    {
        let all = mill();
        succeeds(&all, "run mill --for 1h --save day");
        succeeds(&all, "run bakery --for 1m --save shipped");
        for (file, save) in [("mill/scene.yaml", "day"), ("bakery.yaml", "shipped")] {
            std::fs::write(all.path().join(file), text).unwrap();
            let (exit, _, errors) = folkways(all.path(), &format!("run --resume {save} --for 1m"));
            assert!(
                exit == code && !errors.contains("hunter2") && !errors.contains("not carried"),
                "{errors}"
            );
        }
    }
}

#[test]
fn a_save_has_no_comment_and_no_name_of_a_folder_above_its_files() {
    let all = folder(&[
        (
            "private_a/common/rules.kb",
            "# private 1\nkind Miller is Agent { # private 2\n called en \"no. #1\"\n}",
        ),
        (
            "private_a/private_b/scripts/mood.rhai",
            "// private 3\n// allow: script-hook (private 4)\nfn on_go(me) { /* private\n5 */ \"//\" }",
        ),
        (
            "private_a/private_b/scene.yaml",
            "# private 6\nuse: ../common/rules # private 7\nscripts: mood\ntitle: 'Mill #2'\nthings: # private 8\n  ada: {is: Miller} # private 9\n",
        ),
    ]);
    let mut saving = command(all.path(), "run private_a/private_b --for 1m --save day");
    assert!(
        saving.env("FOLKWAYS_ALLOW_READ", "private_a/common").output().unwrap().status.success()
    );
    let content = unpacked(&bytes(&all, "day")).to_string();
    let temporary = Path::new(all.path().file_name().unwrap()).display().to_string();
    assert!(!content.contains("private") && !content.contains(&temporary), "{content}");
    std::fs::remove_dir_all(all.path().join("private_a")).unwrap();
    let (town, changes) = Simulation::resume(all.path().join("day")).unwrap();
    assert_eq!((town.project().title(), changes), (Some("Mill #2"), Default::default()));
}

#[test]
fn what_is_done_of_an_event_outlasts_edits_to_its_other_methods() {
    let kb = "kind Cook is Agent { rich: yes or no = no }
        action soak(me: Cook) { takes 10 minutes }
        action boil(me: Cook) { takes 30 minutes }
        action buy(me: Cook) { needs me.rich }
        event sup(me: Cook) {
          method bought { steps buy(me) }
          method cooked { steps soak(me), boil(me) }
        }
        goal eat(me: Cook) { wants done sup(me) }";
    let scene = "use: rules\nthings: {ann: Cook}\ntimeline: {start: eat(ann)}";
    let added = "method dear { steps buy(me), buy(me) }\n method bought";
    for (old, new, is_of_format_1) in [
        ("method bought", added, false),
        ("method bought", added, true),
        ("method bought { steps buy(me) }", "", false),
        ("steps buy(me) }", "steps buy(me), boil(me) }", false),
        ("method cooked", "method slow", false),
    ] {
        let all = folder(&[("rules.kb", kb), ("scene.yaml", scene)]);
        succeeds(&all, "run . --for 20m --save day");
        if is_of_format_1 {
            let mut content = unpacked(&bytes(&all, "day"));
            content["town"]["baseline"]["methods"] = serde_json::json!([]);
            std::fs::write(all.path().join("day"), packed(&content)).unwrap();
        }
        edit(&all, "rules.kb", old, new);
        let (mut town, changes) = Simulation::resume(all.path().join("day")).unwrap();
        assert_eq!((deeds(&run(&mut town, 60)), changes.lost), (vec!["boil"], vec![]), "{new}");
    }
}
