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
map: {grid: [2, 2], block: 40m, backdrop: no}
regions: {all: {rect: [0, 0, 80, 80], folk: river}}
things: {ann: {is: Agent, folk: hill}}
";

/// Where things are in a window of the usual size.
const ANN: [usize; 2] = [485, 350];
const GRASS: [usize; 2] = [320, 60];
const INSPECTOR: [usize; 2] = [285, 18];
const SHOW_ONLY: [usize; 2] = [1238, 141];
const SWITCH: [usize; 2] = [986, 141];
const STEP: [usize; 2] = [1046, 70];
const EDIT: [usize; 2] = [1037, 18];
const HILL_BRUSH: [usize; 2] = [57, 91];
const SAVE: [usize; 2] = [25, 43];
const FIRST_CHOICE: [usize; 2] = [180, 252];
const END_THE_PLAY: [usize; 2] = [195, 18];
const EARLIEST: [usize; 2] = [980, 111];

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

    /// When frames are slow, a click lands wherever the pointer is by the next one. So each click
    /// must be seen to take effect before the pointer moves on.
    fn click(&self, [x, y]: [usize; 2]) {
        self.output("xdotool", &format!("mousemove {x} {y} sleep 2 click 1"));
    }

    /// Opens the ferry, and gives what reads all that it has printed.
    fn view(&self, flags: &str) -> (Running, impl Fn() -> String) {
        let file = |name| self.folder.path().join(name);
        std::fs::write(file("rules.kb"), KB).unwrap();
        std::fs::write(file("scene.yaml"), SCENE).unwrap();
        let mut viewer =
            self.command(FOLKWAYS, &format!("view scene.yaml --paused --panel --json {flags}"));
        let viewer =
            Running(viewer.stdout(std::fs::File::create(file("out")).unwrap()).spawn().unwrap());
        self.wait_for("the town", || self.is_panel([1270, 700]) && self.pixel(GRASS) != [0; 3]);
        (viewer, move || std::fs::read_to_string(file("out")).unwrap())
    }

    fn is_panel(&self, point: [usize; 2]) -> bool {
        matches!(self.pixel(point), [15..45, 15..45, 15..45])
    }

    fn title(&self) -> String {
        self.output("xdotool", "search --name Folkways getwindowname").trim().to_owned()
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
    let (_viewer, printed) = screen.view("--follow ann");
    let is_grass = || matches!(screen.pixel(GRASS).map(i32::from), [red, green, blue] if green > red + 15 && green > blue + 30);

    screen.wait_for("the grass", is_grass);
    screen.wait_for(
        "Ann in her group's sky blue",
        || matches!(screen.pixel(ANN).map(i32::from), [red, _, blue] if blue > red + 40),
    );
    assert!(!screen.is_panel(INSPECTOR));
    screen.click(ANN);
    screen.wait_for("the inspector", || screen.is_panel(INSPECTOR));
    assert_eq!(screen.title(), "Folkways: Ferry - Ann");

    screen.click(SHOW_ONLY);
    screen.wait_for("the river's orange", || matches!(screen.pixel(GRASS).map(i32::from), [red, green, blue] if red > green + 25 && green > blue + 50));
    assert_eq!(printed(), "");
    screen.click(SWITCH);
    screen.wait_for("the layer go", is_grass);
    screen.click(STEP);
    screen.wait_for("Ann relax", || printed().contains("yawn"));
    let happenings: Vec<serde_json::Value> =
        printed().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let outline: Vec<String> = happenings
        .iter()
        .map(|happening| {
            format!("{} {} {}", happening["time"], happening["type"], happening["name"])
        })
        .collect();
    assert_eq!(
        outline,
        [r#"43200001 "layer" "folk""#, r#"43200001 "goal" "relax""#, r#"43200001 "action" "yawn""#]
    );
}

#[test]
fn the_painter_an_edit_on_the_disk_and_the_time_slider_all_reach_the_run() {
    let screen = Screen::new();
    let (_viewer, printed) = screen.view("--at 12:30 --camera 125,0,54");
    let (scene, count) =
        (screen.folder.path().join("scene.yaml"), |text| printed().matches(text).count());
    screen.click(EDIT);
    screen.wait_for("the tagger", || screen.is_panel(INSPECTOR));
    screen.click(HILL_BRUSH);
    screen.wait_for(
        "the river's orange",
        || matches!(screen.pixel([480, 260]).map(i32::from), [red, _, blue] if red > blue + 100),
    );
    screen.output("xdotool", "mousemove 330 200 sleep 2 mousedown 1 sleep 2 mousemove 600 400 sleep 2 mousemove 900 600 sleep 2 mouseup 1");
    screen.wait_for("an unsaved edit", || screen.title() == "Folkways: Ferry*");

    std::fs::write(&scene, SCENE.replace("Ferry", "Barge  # renamed")).unwrap();
    screen.wait_for("the new title", || screen.title() == "Folkways: Barge*");
    screen.click(SAVE);
    screen.wait_for("the save", || screen.title() == "Folkways: Barge");
    let saved = std::fs::read_to_string(&scene).unwrap();
    assert!(
        saved.contains("Barge  # renamed") && saved.contains("folk: river}, hill_patch1: {rect: ["),
        "{saved}"
    );

    // Ann's ground is friendly now, and still is after going back to the start.
    assert_eq!((count("hill_patch1 added\""), count("yawn")), (1, 0));
    screen.output(
        "xdotool",
        &format!("mousemove {} {} sleep 2 mousedown 1 sleep 3 mouseup 1", EARLIEST[0], EARLIEST[1]),
    );
    screen.wait_for("the edit again", || count("hill_patch1 added\"") == 2);
    screen.click(STEP);
    screen.wait_for("Ann relax", || {
        printed().contains(r#""time":43200000,"type":"action","name":"yawn""#)
    });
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

#[test]
fn a_film_of_a_story_has_a_shot_for_each_step_and_skips_the_time_between() {
    let screen = Screen::new();
    let file = |name| screen.folder.path().join(name);
    let kb = "action yawn(me: Agent) { says en \"{me} yawns.\" }
story catching(a: Agent, b: Agent) { yawn(a) then yawn(b) }";
    let scene = "use: rules
things: {ann: Agent, bo: Agent}
timeline: {'07:00': yawn(ann), '09:00': yawn(bo)}";
    std::fs::write(file("rules.kb"), kb).unwrap();
    std::fs::write(file("scene.yaml"), scene).unwrap();
    screen.output(
        FOLKWAYS,
        "view scene.yaml --story catching --for 4h --speed 20 --size 320x240 --film tale.gif",
    );
    let mut film = gif::Decoder::new(std::fs::File::open(file("tale.gif")).unwrap()).unwrap();
    assert_eq!([film.width(), film.height()], [320, 240]);
    let frames = std::iter::from_fn(|| film.read_next_frame().unwrap().map(drop)).count();
    // Each shot is held for 2.5 seconds, at 12.5 frames a second.
    assert!((62..75).contains(&frames), "{frames}");
}

#[test]
fn a_click_makes_a_choice_in_korean_and_the_play_is_kept() {
    let screen = Screen::new();
    let file = |name| screen.folder.path().join(name);
    let mut viewer = screen.command(
        FOLKWAYS,
        "view dinner --play --language ko --json --save visit --phrases cards.tsv",
    );
    viewer
        .stdout(std::fs::File::create(file("out")).unwrap())
        .stderr(std::fs::File::create(file("errors")).unwrap());
    let (_viewer, printed) = (Running(viewer.spawn().unwrap()), |name| {
        std::fs::read_to_string(file(name)).unwrap_or_default()
    });
    screen.wait_for("the choices", || {
        screen.is_panel([180, 700]) && screen.pixel([660, 360]) != [0; 3]
    });
    screen.click(FIRST_CHOICE);
    screen.wait_for("the shoes come off", || {
        printed("out").contains(r#""type":"done","name":"take_off_shoes""#)
    });
    screen.click(END_THE_PLAY);
    screen.wait_for("the phrases", || {
        printed("cards.tsv").contains("알렉스가 신발을 벗는다.\tAlex takes off their shoes.")
    });
    assert!(!printed("out").contains("cook_stew") && !printed("errors").contains("No font"));
    screen.wait_for("the save", || {
        screen.output(FOLKWAYS, "play --resume visit --replay").contains("신발을 벗는다")
    });
}

#[test]
fn a_language_that_no_font_covers_is_named_with_what_to_install() {
    let screen = Screen::new();
    // Letters for private use are in no font.
    let scene =
        "things: {ann: {is: Agent, name: {en: Ann, qaa: \"\\U0010FFF0\"}}}\nlanguages: [qaa]";
    std::fs::write(screen.folder.path().join("scene.yaml"), scene).unwrap();
    let errors = screen.command(FOLKWAYS, "view scene.yaml --for 0.1s").output().unwrap().stderr;
    let errors = String::from_utf8_lossy(&errors);
    assert!(
        errors.contains("letters of `qaa`, such as U+10FFF0") && errors.contains("fonts-noto"),
        "{errors}"
    );
}
