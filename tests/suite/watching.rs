//! `run --watch`, through the real file watcher.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use crate::support::*;

const KB: &str = "kind Person is Agent { songs: 0.. = 0 }
goal hum(me: Person) {
  when yes
  wants done sing(me)
}
action sing(me: Person) {
  causes me.songs rises by 1
  takes 1 minute
  says en \"{me} sings after {me.songs}.\"
}
";
const SCENE: &str = "use: rules\nscripts: mood\nfor: 7d\nthings:\n  ann: Person\n  bo: Person\n";

struct Watched(Child, Receiver<String>);

impl Drop for Watched {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

fn forward(stream: impl Read + Send + 'static, lines: Sender<String>) {
    std::thread::spawn(move || {
        BufReader::new(stream).lines().map_while(Result::ok).try_for_each(|line| lines.send(line))
    });
}

impl Watched {
    /// All that it prints up to a line with some text.
    fn until(&self, text: &str) -> String {
        let mut seen = String::new();
        while !seen.contains(text) {
            assert!(seen.len() < 20_000, "never saw `{text}`");
            seen += &(self
                .1
                .recv_timeout(Duration::from_secs(60))
                .unwrap_or_else(|_| panic!("never saw `{text}` in {seen}"))
                + "\n");
        }
        seen
    }
}

#[test]
fn edits_take_effect_however_they_are_saved_and_a_broken_one_does_not() {
    let folder =
        folder(&[("rules.kb", KB), ("scene.yaml", SCENE), ("mood.rhai", "// Nothing yet.")]);
    let (file, (sender, lines)) = (|name| folder.path().join(name), channel());
    let mut command = Command::new(env!("CARGO_BIN_EXE_folkways"));
    command.args(["run", "scene.yaml", "--watch", "--speed", "300"]).current_dir(&folder);
    let mut run =
        Watched(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(), lines);
    forward(run.0.stdout.take().unwrap(), sender.clone());
    forward(run.0.stderr.take().unwrap(), sender);
    run.until("Bo sings after 1.");

    edit(&folder, "rules.kb", "sings", "hums");
    run.until("Bo hums after");

    std::fs::write(file("draft"), KB.replace("1 minute", "2 minutes")).unwrap();
    std::fs::rename(file("draft"), file("rules.kb")).unwrap();
    run.until("(The files have changed: action sing changed.)");

    edit(&folder, "rules.kb", "me.songs rises", "me.sogns rises");
    assert!(run.until("The town goes on").contains("rules.kb:7:13"));
    run.until("Ann sings after");
    edit(&folder, "rules.kb", "sogns", "songs");
    run.until("Reloaded.");

    // The first half is a sound scene with no Bo in it, who must not lose his count.
    let (first, second) = SCENE.split_at(SCENE.find("  bo").unwrap());
    let mut scene = std::fs::File::create(file("scene.yaml")).unwrap();
    scene.write_all(first.as_bytes()).unwrap();
    std::thread::sleep(Duration::from_millis(40));
    scene.write_all(format!("{second}  cy: Person\n").as_bytes()).unwrap();
    let seen = run.until("Cy sings after 1.");
    assert!(
        seen.contains("(The files have changed: cy added.)")
            && !seen.contains("removed")
            && !seen.contains("Bo sings after 0"),
        "{seen}"
    );

    std::fs::write(file("mood.rhai"), "fn goal_value(me, goal, venue) { 1.0 }").unwrap();
    run.until("(The files have changed: scripts changed.)");
}

#[test]
fn it_keeps_hearing_after_folders_are_added_removed_and_swapped() {
    let lasting = |minutes: u32| KB.replace("1 minute", &format!("{minutes} minutes"));
    let folder = folder(&[
        ("town/kb/rules.kb", KB),
        ("town/scene.yaml", "use: rules\nfor: 70d\nthings: {ann: Person}"),
        ("other/rules.kb", &lasting(2)),
    ]);
    let (path, (sender, lines)) = (|name| folder.path().join(name), channel());
    let mut command = command(folder.path(), "run town --watch");
    let mut run =
        Watched(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap(), lines);
    forward(run.0.stdout.take().unwrap(), sender.clone());
    forward(run.0.stderr.take().unwrap(), sender);
    run.until("Ann sings");

    std::fs::remove_dir_all(path("town/kb")).unwrap();
    run.until("The town goes on");
    std::fs::rename(path("other"), path("town/kb")).unwrap();
    run.until("action sing changed");
    std::fs::write(path("town/kb/rules.kb"), format!("use tales/new/more\n{}", lasting(3)))
        .unwrap();
    run.until("there is no file called");
    std::fs::create_dir_all(path("town/kb/tales/new")).unwrap();
    std::fs::write(path("town/kb/tales/new/more.kb"), "kind Bird").unwrap();
    run.until("kind Bird added");
    std::fs::write(path("town/kb/tales/new/more.kb"), "kind Fish").unwrap();
    run.until("kind Fish added");
}
