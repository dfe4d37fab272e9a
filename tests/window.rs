//! The real window, on a screen of its own. It needs `Xvfb`, `xdotool` and a Vulkan driver.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

const KB: &str = "layer folk { hill, river }
group hillfolk {
  members folk is hill
  wary of folk river
}
goal relax(me: Agent) {
  when hostile_layers(me, me.place) is 0
  wants done yawn(me)
}
action yawn(me: Agent) { takes 1 minute }
";

const SCENE: &str = "title: Ferry
use: rules
start: '12:00'
map: {grid: [2, 2], block: 40m}
regions: {all: {rect: [0, 0, 80, 80], folk: river}}
things: {ann: {is: Agent, folk: hill}}
";

/// Where things are in a window of the usual size.
const ANN: [usize; 2] = [485, 350];
const GRASS: [usize; 2] = [900, 130];
const INSPECTOR: [usize; 2] = [285, 18];
const SHOW_ONLY: [usize; 2] = [1238, 120];
const SWITCH: [usize; 2] = [986, 120];
const STEP: [usize; 2] = [1046, 70];

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

struct Screen {
    _server: Running,
    display: String,
    folder: TempDir,
}

impl Screen {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb");
        server
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                "1280x720x24",
                "-fbdir",
            ])
            .arg(folder.path());
        let (mut server, mut number) =
            (Running(server.stdout(Stdio::piped()).spawn().expect("install xvfb")), String::new());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { _server: server, display: format!(":{}", number.trim()), folder }
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(line.split(' '))
            .current_dir(&self.folder)
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.folder.path());
        command
    }

    fn output(&self, program: &str, line: &str) -> String {
        let output = self.command(program, line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn click(&self, [x, y]: [usize; 2]) {
        self.output("xdotool", &format!("mousemove {x} {y} sleep 2 click 1"));
    }

    /// The server keeps its picture in a file, in the XWD format.
    fn pixel(&self, [x, y]: [usize; 2]) -> [u8; 3] {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field =
            |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap()) as usize;
        let at = field(0) + 12 * field(19) + y * field(12) + 4 * x;
        [dump[at + 2], dump[at + 1], dump[at]]
    }

    fn wait_for(&self, what: &str, holds: impl Fn() -> bool) {
        let is_seen = (0..1200).any(|_| {
            holds() || {
                std::thread::sleep(Duration::from_millis(200));
                false
            }
        });
        assert!(is_seen, "never saw {what}; at the grass is {:?}", self.pixel(GRASS));
    }
}

const FOLKWAYS: &str = env!("CARGO_BIN_EXE_folkways");

#[test]
fn a_click_inspects_a_person_and_a_switched_layer_changes_the_run_and_the_picture() {
    let screen = Screen::new();
    let file = |name| screen.folder.path().join(name);
    [("rules.kb", KB), ("scene.yaml", SCENE)]
        .into_iter()
        .for_each(|(name, text)| std::fs::write(file(name), text).unwrap());
    let mut viewer = screen.command(FOLKWAYS, "view scene.yaml --paused --json --follow ann");
    let _viewer =
        Running(viewer.stdout(std::fs::File::create(file("out")).unwrap()).spawn().unwrap());
    let printed = || std::fs::read_to_string(file("out")).unwrap();
    let is_grass = || matches!(screen.pixel(GRASS).map(i32::from), [red, green, blue] if green > red + 15 && green > blue + 30);
    let is_panel = |point| matches!(screen.pixel(point), [15..45, 15..45, 15..45]);

    screen.wait_for("the town", || is_grass() && is_panel([1270, 700]));
    screen.wait_for(
        "Ann in her group's sky blue",
        || matches!(screen.pixel(ANN).map(i32::from), [red, _, blue] if blue > red + 60),
    );
    assert!(!is_panel(INSPECTOR));
    screen.click(ANN);
    screen.wait_for("the inspector", || is_panel(INSPECTOR));
    assert_eq!(
        screen.output("xdotool", "search --name Folkways getwindowname"),
        "Folkways: Ferry - Ann\n"
    );

    screen.click(SHOW_ONLY);
    screen.wait_for("the river's orange", || matches!(screen.pixel(GRASS).map(i32::from), [red, green, blue] if red > green + 25 && green > blue + 50));
    screen.click(STEP);
    screen.click(SWITCH);
    screen.wait_for("the layer go", is_grass);
    screen.click(STEP);
    screen.wait_for("Ann relax", || printed().contains("yawn"));
    let happenings: Vec<serde_json::Value> =
        printed().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let outline: Vec<String> = happenings
        .iter()
        .map(|own| format!("{} {} {}", own["time"], own["type"], own["name"]))
        .collect();
    // Showing the layer changed nothing. Switching it did, one step of the clock later.
    assert_eq!(
        outline,
        [r#"43200101 "layer" "folk""#, r#"43200101 "goal" "relax""#, r#"43200101 "action" "yawn""#]
    );
}

#[test]
fn the_chronicle_is_the_same_with_the_viewer_at_any_speed() {
    let screen = Screen::new();
    for (scene, speed) in [
        ("clinic --for 4s", 1),
        ("burglary --seed 7 --for 40m", 400),
        ("harbour --for 3h", 100_000),
    ] {
        let told = screen.output(FOLKWAYS, &format!("run {scene} --json"));
        assert!(told.lines().count() > 10);
        assert!(
            screen.output(FOLKWAYS, &format!("view {scene} --json --speed {speed} --camera 60"))
                == told,
            "{scene}"
        );
    }
}

#[test]
fn a_recording_has_twenty_different_pictures_a_second() {
    let screen = Screen::new();
    screen.output(FOLKWAYS, "view motions --follow ada --for 0.2s --frames film");
    let mut pictures: Vec<_> = (0..5)
        .map(|index| {
            std::fs::read(screen.folder.path().join(format!("film/{index:05}.png"))).unwrap()
        })
        .collect();
    pictures.dedup();
    assert_eq!(
        (pictures.len(), std::fs::read_dir(screen.folder.path().join("film")).unwrap().count()),
        (5, 5)
    );
}
