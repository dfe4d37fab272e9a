//! Someone else's project is safe to run, and a command that is cut short loses nothing.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::support::*;

const PRIVATE: &str = "a private line";

/// A project in `theirs`, beside files that are no part of it.
fn beside_private_files(files: &[(&str, &str)]) -> TempDir {
    let all = folder(&["mine/a.kb", "mine/a.rhai", "mine/a.yaml"].map(|path| (path, PRIVATE)));
    for (name, text) in [("scene.yaml", "things: {ann: Agent}")].iter().chain(files) {
        let path = all.path().join("theirs").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text.replace("ROOT", all.path().to_str().unwrap())).unwrap();
    }
    all
}

fn assert_kept_out(all: &TempDir, line: &str) {
    let (code, told, errors) = folkways(all.path(), line);
    assert!(code == 1 && errors.contains("leads outside the project"), "{line}: {errors}");
    assert!(!(told + errors.as_str()).contains(PRIVATE), "{line}: {errors}");
}

#[test]
fn no_name_in_a_file_leads_outside_the_project() {
    for path in ["../mine/a", "ROOT/mine/a", "link/a", "kb/../../mine/a"] {
        let (uses, policy) =
            (format!("use \"{path}\""), format!("group all {{\n policy \"{path}\"\n}}"));
        let test = format!("test \"t\" {{\n scene \"{path}\"\n expect no go(_)\n}}");
        for (files, command) in [
            (&[("scene.yaml", &*format!("use: {path}"))][..], "run"),
            (&[("scene.yaml", &*format!("use: std/town\nscripts: {path}"))], "run"),
            (&[("scene.yaml", "use: b"), ("b.kb", &uses)], "run"),
            (&[("scene.yaml", "use: b"), ("b.kb", &policy)], "run"),
            (&[("b.kb", &test)], "test"),
        ] {
            let all = beside_private_files(files);
            symlink("../mine", all.path().join("theirs/link")).unwrap();
            [command, "check"]
                .iter()
                .for_each(|command| assert_kept_out(&all, &format!("{command} theirs")));
        }
    }
}

#[test]
fn no_link_in_a_project_leads_outside_it() {
    for (link, lines) in [
        ("b.kb", &["check", "fmt", "test"][..]),
        ("b.rhai", &["check"]),
        ("scene.yaml", &["run", "check"]),
        ("kb/std/core.kb", &["run"]),
    ] {
        let all = beside_private_files(&[("kb/std/unused.kb", "")]);
        let link = all.path().join("theirs").join(link);
        _ = std::fs::remove_file(&link);
        symlink(all.path().join("mine/a.kb"), link).unwrap();
        lines.iter().for_each(|line| assert_kept_out(&all, &format!("{line} theirs")));
    }
}

#[test]
fn a_folder_above_opens_up_nothing_by_its_name() {
    for (above, file, text, command) in [
        ("scenes/new", "scene.yaml", "use: ../../../kb/a", "run ."),
        ("scenes/new", "town.yaml", "use: ../../../mine/a", "run town"),
        ("scenes", "scene.yaml", "use: ../../mine/a", "run ."),
        ("scenes", "town.yaml", "use: ../a", "check"),
        ("kb/new", "b.kb", "use ../../../mine/a", "check"),
        ("kb", "b.kb", "test \"t\" {\n scene \"../../mine/a\"\n expect go\n}", "test"),
    ] {
        let private =
            ["mine/a.kb", "mine/a.yaml", "kb/a.kb", "scenes/a.kb"].map(|path| (path, PRIVATE));
        let all = folder(&[&private[..], &[(&*format!("{above}/theirs/{file}"), text)]].concat());
        let (_, _, errors) = folkways(&all.path().join(above).join("theirs"), command);
        assert!(errors.contains("leads outside") && !errors.contains(PRIVATE), "{text}: {errors}");
    }
}

#[test]
fn a_scene_in_a_folder_of_scenes_has_its_projects_rules() {
    for scene in ["scenes/act/one/a.yaml", "scenes/market/scene.yaml", "scenes/scene.yaml"] {
        let all =
            folder(&[("kb/ants.kb", "kind Ant is Agent"), (scene, "use: ants\nthings: {a: Ant}")]);
        folkways::Project::load(all.path().join(scene)).unwrap();
    }
}

#[test]
fn no_text_of_a_project_reaches_a_ci_runner_as_a_command() {
    let kb = "mishap ding() { says en \"##[error]a\" }\ntest \"##vso[b]\" {\n expect no ding\n}";
    let project = folder(&[
        ("::c.kb", &format!("{kb}\nkind   Untidy")),
        ("a.rhai", "fn meets(me, other) { print(\"d\\n  ::error::e\"); throw \"##[f]\"; }"),
        (
            "scene.yaml",
            "use: '::c'\nscripts: a\nthings: {a: Agent, b: Agent}\ntimeline: {start: ding()}",
        ),
        ("bad/scene.yaml", "use: \"g\\n::h ##[i]\""),
    ]);
    for line in ["test ::c.kb --seed 1", "run .", "fmt --check", "check", "check --format github"] {
        let (_, told, errors) = folkways(project.path(), line);
        let all = told + errors.as_str();
        let is_ours =
            |line: &str| line.starts_with("::error file=") || line.starts_with("::warning file=");
        let is_a_command = |line: &str| line.trim_start().starts_with("::") && !is_ours(line);
        assert!(all.contains("\\u00") && !all.lines().any(is_a_command), "{line}: {all}");
        assert!(!all.contains("##[") && !all.contains("##vso["), "{line}: {all}");
    }
}

#[test]
fn a_folder_that_the_user_names_may_be_read() {
    let all = folder(&[
        ("common/a.kb", "kind Ant is Agent"),
        ("town/scene.yaml", "use: ../common/a\nthings: {ann: Ant}"),
    ]);
    assert_kept_out(&all, "run town");
    assert_eq!(folkways(all.path(), "check").0, 0);
    assert_eq!(folkways(all.path(), "check town common").0, 0);
    let mut allowed = command(all.path(), "run town --save day");
    assert!(allowed.env("FOLKWAYS_ALLOW_READ", "common").output().unwrap().status.success());
    std::fs::remove_dir_all(all.path().join("town")).unwrap();
    let (code, _, errors) = folkways(all.path(), "run --resume day");
    assert!(code == 0 && errors.contains("own copies"), "{errors}");
}

#[test]
fn a_save_gets_no_other_file_shown_or_written() {
    let all = beside_private_files(&[]);
    folkways(all.path(), "run theirs --for 1m --save day");
    let mut save = unpacked(&std::fs::read(all.path().join("day")).unwrap());
    for scene in [
        serde_json::json!({"built_in": "mine/a.yaml"}),
        serde_json::json!({"disk": {"path": "mine/a.rhai", "copies": []}}),
        serde_json::json!({"disk": {"path": "gone.yaml", "copies": [[all.path().join("mine/a.kb"), "x"]]}}),
    ] {
        save["scene"] = scene;
        std::fs::write(all.path().join("day"), packed(&save)).unwrap();
        let (code, _, errors) = folkways(all.path(), "run --resume day");
        assert!(code == 1 && !errors.contains(PRIVATE), "{errors}");
    }
    assert_eq!(std::fs::read_to_string(all.path().join("mine/a.kb")).unwrap(), PRIVATE);
}

#[test]
fn no_text_of_a_project_reaches_the_terminal_as_a_command() {
    let steer = |text: &str| text.replace('¡', "\u{1b}]0;x\u{7}\u{9b}2J\u{7f}\u{8}");
    let kb = "kind Ant is Agent {\n fed: yes or no = no\n called en \"¡\"\n}
        goal dine(me: Ant) {\n when not me.fed\n wants me.fed # ¡\n says en \"¡\"\n}
        action eat(me: Ant) {\n causes me.fed becomes yes\n says en \"¡ {me}\"\n speaks en \"¡\"\n}
        test \"¡\" {\n expect no eat(_) # ¡\n}";
    let project = folder(&[
        ("good/¡.kb", kb),
        ("good/a.rhai", "fn decide(me, goal, venue) { print(\"¡\"); throw \"¡\"; }"),
        ("good/scene.yaml", r#"{title: "\e[2J\x9b", use: "\e]0;x\a\x9b2J\x7f\b", scripts: a, things: {ann: {is: Ant, name: "\e[2J\x9b"}}}"#),
        ("bad/¡.kb", "kind A is ¡"),
        ("bad/¡.yaml", r#"{use: "\e[2J\x9b", things: {"\e[2J\x9b": "\e[2J\x9b"}}"#),
        ("¡.pddl", "(define (domain ¡) (:¡))"),
    ].map(|(name,text)| (steer(name), steer(text))).iter().map(|(name,text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    let requests = br#"{"jsonrpc": "2.0", "id": 1, "method": "load", "params": {"scene": "good"}}"#;
    for (line, input) in [
        ("run good", &b""[..]),
        ("run good --json", b""),
        ("plan good", b""),
        ("why good ann", b""),
        ("explore good --seeds 2", b""),
        ("play good", b"1\n"),
        ("test good --seed 1", b""),
        ("check good --ontology", b""),
        ("check", b""),
        ("check --format json", b""),
        ("check --format github", b""),
        ("fmt", b""),
        ("import ¡.pddl ¡.pddl --out out", b""),
        ("serve", requests),
    ] {
        let (_, told, errors) = folkways_with_input(project.path(), &steer(line), input);
        let all = told + errors.as_str();
        assert!(
            !has_controls(&all) && (all.contains("2J") || all.contains("]0;x")),
            "{line}: {all:?}"
        );
    }
    let told = folkways_with_input(project.path(), "serve", requests).1;
    let reply: serde_json::Value = serde_json::from_str(&told).unwrap();
    assert_eq!(reply["result"]["title"], "\u{1b}[2J\u{9b}");
}

#[test]
fn no_command_replaces_a_file_unasked() {
    let page = read("docs/planning.md");
    let files = [
        ("mine", PRIVATE),
        ("out/scene.yaml", PRIVATE),
        ("d", &fenced(&page, "domain")),
        ("p", &fenced(&page, "problem")),
        ("m", &crate::maps::extract(0.0, "")),
    ];
    let project = folder(&files);
    folkways(project.path(), "new town");
    let before = files_in(project.path());
    for line in [
        "run bakery --save mine",
        "run bakery --report mine",
        "run bakery --stats mine",
        "play dinner --save mine",
        "play dinner --phrases mine",
        "test town --junit mine",
        "new out",
        "import d p --out out",
        "import m --out out",
    ] {
        let (code, _, errors) = folkways(project.path(), line);
        assert!(code != 0 && errors.contains("exists already"), "{line}: {errors}");
    }
    assert_eq!(files_in(project.path()), before);
    assert!(
        files
            .iter()
            .all(|(name, text)| std::fs::read_to_string(project.path().join(*name)).unwrap()
                == *text)
    );
}

fn start(folder: &Path, line: &str) -> Child {
    let mut command = command(folder, line);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Presses Ctrl-C once some text has been printed. Gives the exit code, and all that was printed.
fn interrupted(folder: &Path, line: &str, cue: &str) -> (Option<i32>, String) {
    interrupted_after(Duration::ZERO, folder, line, cue)
}

fn interrupted_after(
    delay: Duration,
    folder: &Path,
    line: &str,
    cue: &str,
) -> (Option<i32>, String) {
    signalled(start(folder, line), &["INT"], delay, cue)
}

fn signalled(
    mut child: Child,
    signals: &[&str],
    delay: Duration,
    cue: &str,
) -> (Option<i32>, String) {
    let (mut out, mut told) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while !told.contains(cue) {
        assert!(out.read_line(&mut told).unwrap() > 0, "{told}");
    }
    std::thread::sleep(delay);
    let kills: String =
        signals.iter().map(|signal| format!("kill -{signal} {};", child.id())).collect();
    Command::new("sh").args(["-c", &kills]).status().unwrap();
    out.read_to_string(&mut told).unwrap();
    (child.wait().unwrap().code(), told)
}

#[test]
fn ctrl_c_ends_a_run_with_its_files_written_and_it_goes_on_from_there() {
    let project = folder(&[]);
    let line = "run bakery --for 3650d --json --save day --report day.html";
    let (code, told) = interrupted(project.path(), line, "hungry");
    assert_eq!((code, files_in(project.path()).len()), (Some(130), 2));
    let told = told + &*folkways(project.path(), "run --resume day --for 1h --json").1;
    let last: serde_json::Value = serde_json::from_str(told.lines().last().unwrap()).unwrap();
    let span = last["time"].as_i64().unwrap() - clock(8, 0) + 1;
    assert!(folkways(project.path(), &format!("run bakery --for {span}ms --json")).1 == told);
}

#[test]
fn a_closed_terminal_and_a_request_to_terminate_save_as_ctrl_c_does() {
    let line = "run bakery --for 3650d --save day";
    for (shell, signals, code) in [
        ("", &["TERM", "TERM"][..], 143),
        ("", &["HUP", "HUP"], 129),
        ("trap '' HUP;", &["HUP", "TERM"], 143),
    ] {
        let (project, mut command) = (folder(&[]), Command::new("sh"));
        command.args([
            "-c",
            &format!("{shell} exec \"$0\" {line}"),
            env!("CARGO_BIN_EXE_folkways"),
        ]);
        let child =
            command.current_dir(&project).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        // Under `nohup`, the tests' own children ignore it too.
        let last_resort = [signals, &["TERM"]].concat();
        let (exit, _) = signalled(child.unwrap(), &last_resort, Duration::ZERO, "hungry");
        assert!([Some(code), Some(143)].contains(&exit), "{exit:?}");
        assert_eq!(folkways(project.path(), "run --resume day --for 1m").0, 0);
    }
}

#[test]
fn ctrl_c_ends_a_long_instant_with_a_save_and_cuts_a_long_step_short_if_nothing_is_lost() {
    // At 06:30 a slow script weighs 20,000 goals, which takes minutes on any machine. Either each
    // clerk has one, which makes many short steps, or the chief has them all, which makes one.
    let script = "fn goal_value(me, goal, venue) {
        let sum = 0;
        for term in 0..10000 { sum += term; }
        if random() < 2.0 { goal.priority } else { 0.0 }
    }";
    let scene = "use: rules\nscripts: [slow.rhai]\nthings: {chief: Chief}
crowds: {clerk: {count: 20000, is: Clerk}}\ntimeline: {start: bell()}";
    for (parameters, is_saved) in [("me: Clerk", true), ("me: Chief, clerk: Clerk", false)] {
        let kb = format!(
            "kind Clerk is Agent\nkind Chief is Agent\nmishap bell() {{ says en \"Ding.\" }}
            action sigh(me: Agent) {{ takes 1 hour }}
            goal fret({parameters}) {{ when time >= 06:30\n wants done sigh(me) }}"
        );
        let project = folder(&[("rules.kb", &kb), ("scene.yaml", scene), ("slow.rhai", script)]);
        // Nothing more is printed before 06:30, so the delay is for the run to get there.
        let delay = Duration::from_millis(500);
        let line = if is_saved { "run . --save day" } else { "run ." };
        let (code, _) = interrupted_after(delay, project.path(), line, "Ding");
        assert_eq!((code, project.path().join("day").exists()), (Some(130), is_saved));
    }
}

#[test]
fn ctrl_c_ends_a_play_with_its_debrief_and_files() {
    let project = folder(&[]);
    let (code, told) =
        interrupted(project.path(), "play dinner --save day --phrases a.tsv", "  1. ");
    assert!(code == Some(130) && told.contains("Debrief"), "{told}");
    assert_eq!(files_in(project.path()).len(), 2);
}

#[test]
fn a_closed_pipe_is_no_panic_and_costs_no_file_and_no_verdict() {
    let project = folder(&[("scripts/town.rhai", "fn on_buy(me, seen) { print(1); }")]);
    folkways(project.path(), "new town");
    edit(&project, "town/kb/tests.kb", "expect drink_tea(ana)", "expect no drink_tea(ana)");
    for (line, code) in [
        ("run bakery", 0),
        ("run bakery --for 2h --save day", 0),
        ("run --resume day --for 1h --json", 0),
        ("plan bakery", 0),
        ("why bakery mina --at 08:10", 0),
        ("explore burglary --seeds 2", 0),
        ("play dinner", 0),
        ("check town", 0),
        ("test town", 1),
        ("completions bash", 0),
        ("--help", 0),
        ("run bakry", 1),
    ] {
        let closed = || std::io::pipe().unwrap().1;
        let status = command(project.path(), line)
            .stdin(Stdio::null())
            .stdout(closed())
            .stderr(closed())
            .status();
        assert_eq!(status.unwrap().code(), Some(code), "{line}");
    }
}
