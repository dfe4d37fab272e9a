//! Small towns made from text, and ways to question them.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use folkways::{
    Answer, Decision, Explanation, Happening, HappeningKind, Joint, Pose, Project, Simulation,
    Stage,
};
use tempfile::TempDir;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A folder of outside material, in `shared` beside the repository. Where there is no `shared`,
/// this says that the test is skipped.
pub fn shared(folder: &str) -> Option<PathBuf> {
    let shared = repository("../shared");
    if shared.is_dir() {
        return Some(shared.join(folder));
    }
    let thread = std::thread::current();
    let test = thread.name().unwrap_or("a test");
    let notice = format!("\nSKIPPED {test}: it needs ../shared/{folder}\n");
    // Not `eprintln!`, whose output is hidden when a test passes.
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] })
        .collect()
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

/// Loads `scene.yaml` from among some files.
pub fn load(files: &[(&str, &str)]) -> Project {
    Project::load(folder(files).path().join("scene.yaml"))
        .unwrap_or_else(|errors| panic!("{errors}"))
}

pub fn town(kb: &str, scene: &str) -> Simulation {
    load(&[("rules.kb", kb), ("scene.yaml", &format!("use: rules\n{scene}"))]).start(1)
}

/// The shipped bakery, with one piece of its scene replaced.
pub fn bakery_with(old: &str, new: &str) -> Project {
    let scene = read("scenes/bakery.yaml");
    assert!(scene.contains(old), "the scene has no `{old}`");
    load(&[("scene.yaml", &scene.replace(old, new))])
}

pub fn decide(kb: &str, scene: &str) -> Decision {
    town(kb, scene).next_decision(None).unwrap()
}

/// Each step as `name arg arg`, without its performer.
pub fn steps(decision: &Decision) -> Vec<String> {
    decision
        .steps
        .iter()
        .map(|step| [std::slice::from_ref(&step.name), &step.args[1..]].concat().join(" "))
        .collect()
}

pub fn run(town: &mut Simulation, minutes: u64) -> Vec<Happening> {
    run_for(town, Duration::from_secs(60 * minutes))
}

/// Checks the engine's invariants after every happening.
pub fn run_for(town: &mut Simulation, duration: Duration) -> Vec<Happening> {
    let (end, mut chronicle) = (town.now() + duration, Vec::new());
    while let Some(happening) = { town.run_until(end).next() } {
        let broken = town.broken_invariants();
        assert!(broken.is_empty() || town.is_halted(), "{broken:?} at {happening:?}");
        chronicle.push(happening);
    }
    chronicle
}

/// Runs a small town that must have nothing to report.
pub fn play(kb: &str, scene: &str, minutes: u64) -> (Vec<Happening>, Simulation) {
    let mut town = town(kb, scene);
    let chronicle = run(&mut town, minutes);
    assert_eq!(town.take_diagnostics(), []);
    (chronicle, town)
}

/// All the work of running a town for some minutes, in which it must have nothing to report.
pub fn work(mut town: Simulation, minutes: u64) -> u64 {
    town.skip_to(town.now() + Duration::from_secs(60 * minutes));
    assert_eq!(town.take_diagnostics(), []);
    let counts = town.counts();
    counts.looks + counts.wake_ups + counts.plan_nodes + counts.actions + counts.script_calls
}

/// A town of ten times the size must take at most 15 times the work.
#[track_caller]
pub fn assert_work_follows_size(size: usize, minutes: u64, make: impl Fn(usize) -> Simulation) {
    assert_work_grows_at_most(15, size, minutes, make);
}

/// The same with another factor, for a job that itself grows faster than the town.
#[track_caller]
pub fn assert_work_grows_at_most(
    factor: u64,
    size: usize,
    minutes: u64,
    make: impl Fn(usize) -> Simulation,
) {
    let [small, large] = [size, 10 * size].map(|size| work(make(size), minutes));
    assert!(
        small > 0 && large <= factor * small,
        "{small} for {size}, and {large} for ten times that"
    );
}

/// The happenings of some kinds, each as `06:05:00 done name args`.
pub fn log(chronicle: &[Happening], kinds: &[HappeningKind]) -> Vec<String> {
    let line = |happening: &Happening| {
        let second = happening.time.millis() / 1000 % 60;
        format!(
            "{}:{second:02} {} {} {}",
            happening.time,
            happening.kind.as_str(),
            happening.name,
            happening.args.join(" ")
        )
    };
    chronicle.iter().filter(|happening| kinds.contains(&happening.kind)).map(line).collect()
}

/// The names of the actions that were seen through, walks aside.
pub fn deeds(chronicle: &[Happening]) -> Vec<&str> {
    let done = chronicle.iter().filter(|happening| happening.kind == HappeningKind::Done);
    done.map(|happening| &*happening.name)
        .filter(|&name| name != "go" && name != "approach")
        .collect()
}

pub fn story(chronicle: &[Happening]) -> Vec<&str> {
    chronicle.iter().filter_map(|happening| happening.text.as_deref()).collect()
}

/// Three together and one apart, for a KB with the kind `Soul`. More things may follow it.
pub const FOUR_SOULS: &str = "
places: {hall: , yard: }
things:
  ann: {is: Soul, at: hall}
  bob: {is: Soul, at: hall}
  cy: {is: Soul, at: hall}
  di: {is: Soul, at: yard}
";

/// What an answer says of the bounds that bit.
pub fn bounds(answer: &Explanation) -> Vec<&str> {
    let bounds = answer.reasons.iter().filter(|reason| reason.topic == "bound");
    bounds.map(|reason| &*reason.text).collect()
}

/// The message of each error and warning that `check` has for a KB with a scene.
pub fn findings(kb: &str, scene: &str) -> Vec<String> {
    let files = folder(&[("rules.kb", kb), ("scene.yaml", &format!("use: rules\n{scene}"))]);
    Project::check(&[files.path()]).iter().map(|found| found.message().to_owned()).collect()
}

pub fn speech(chronicle: &[Happening]) -> Vec<&str> {
    chronicle.iter().flat_map(|happening| &happening.speech).map(|line| &*line.text).collect()
}

pub fn all<'h>(chronicle: &'h [Happening], kind: HappeningKind, name: &str) -> Vec<&'h Happening> {
    chronicle.iter().filter(|happening| happening.kind == kind && happening.name == name).collect()
}

pub fn number(town: &Simulation, expression: &str) -> f64 {
    match town.ask(expression) {
        Ok(Answer::Number(number)) => number,
        other => panic!("`{expression}` is {other:?}"),
    }
}

pub fn holds(town: &Simulation, condition: &str) -> bool {
    town.ask(condition).unwrap_or_else(|error| panic!("{error}")) == Answer::Truth(true)
}

/// Milliseconds since Monday 00:00.
pub fn clock(hours: i64, minutes: i64) -> i64 {
    (hours * 60 + minutes) * 60_000
}

/// The exit code, stdout and stderr.
pub fn folkways(folder: &Path, line: &str) -> (i32, String, String) {
    folkways_with_input(folder, line, b"")
}

pub fn folkways_with_input(folder: &Path, line: &str, input: &[u8]) -> (i32, String, String) {
    let (code, told, errors) = output_for_input(command(folder, line), input);
    (code.unwrap(), told, errors)
}

pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_folkways"));
    command.args(line.split(' ')).current_dir(folder).env_remove("DISPLAY");
    command
}

/// With 1 GiB of memory and 20 s of a processor. Past either it is killed, and has no exit code.
#[cfg(unix)]
pub fn folkways_with_limits(
    folder: &Path,
    line: &str,
    input: &[u8],
) -> (Option<i32>, String, String) {
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -c 0; ulimit -d 1048576; ulimit -t 20; exec \"$0\" \"$@\""]);
    shell.arg(env!("CARGO_BIN_EXE_folkways")).args(line.split(' ')).current_dir(folder);
    output_for_input(shell, input)
}

fn output_for_input(mut command: Command, input: &[u8]) -> (Option<i32>, String, String) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input).and_then(|()| file.rewind()).unwrap();
    let output = command.stdin(file).output().unwrap();
    let [told, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code(), told, errors)
}

pub fn has_controls(text: &str) -> bool {
    text.contains(|letter: char| letter.is_control() && letter != '\n' && letter != '\t')
}

/// A save's content.
pub fn unpacked(save: &[u8]) -> serde_json::Value {
    let body = &save[save.iter().position(|&byte| byte == b'\n').unwrap() + 1..];
    serde_json::from_reader(std::io::BufReader::new(flate2::read::GzDecoder::new(body))).unwrap()
}

pub fn packed(content: &serde_json::Value) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(content.to_string().as_bytes()).unwrap();
    sealed(&packer.finish().unwrap())
}

/// A save with this body, and a first line that vouches for it.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    let mut checksum = flate2::Crc::new();
    checksum.update(body);
    [format!("folkways-save 2 {} {:08x}\n", body.len(), checksum.sum()).as_bytes(), body].concat()
}

/// One frame at 30 a second, near enough.
pub const FRAME: Duration = Duration::from_millis(33);

/// Plays some seconds on a stage, and gives each frame's poses of some agents.
pub fn film<const N: usize>(
    town: &mut Simulation,
    agents: [&str; N],
    seconds: f32,
) -> Vec<[Pose; N]> {
    let mut stage = Stage::new(town);
    let frame = |_| {
        town.skip_to(town.now() + FRAME);
        stage.advance(town);
        agents.map(|agent| stage.pose(town, agent).unwrap().unwrap())
    };
    (0..(seconds / FRAME.as_secs_f32()) as usize).map(frame).collect()
}

pub fn joint<'p>(pose: &'p Pose, name: &str) -> &'p Joint {
    pose.joints.iter().find(|joint| joint.name == name).unwrap()
}

pub fn distance<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

pub const SHIPPED: [&str; 14] = [
    "bakery",
    "burglary",
    "caravanserai",
    "city",
    "clinic",
    "dinner",
    "gathering",
    "first_day",
    "harbour",
    "majlis",
    "manor",
    "market",
    "motions",
    "town",
];

/// The city is cut down to a few dozen people.
pub fn shipped(scene: impl AsRef<Path>) -> Project {
    match scene.as_ref().file_stem().is_some_and(|stem| stem == "city") {
        true => Project::load_with_population(scene, 40).unwrap(),
        false => Project::load(scene).unwrap(),
    }
}

/// A copy of the shipped files, to edit.
pub fn workshop() -> TempDir {
    let copy = TempDir::new().unwrap();
    for path in
        ["kb", "scenes", "scripts"].into_iter().flat_map(|folder| files_in(&repository(folder)))
    {
        let target = copy.path().join(path.strip_prefix(repository("")).unwrap());
        std::fs::create_dir_all(target.parent().unwrap()).unwrap();
        std::fs::copy(path, target).unwrap();
    }
    copy
}

pub fn edit(folder: &TempDir, file: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(folder.path().join(file)).unwrap();
    assert!(text.contains(old), "{file} has no `{old}`");
    std::fs::write(folder.path().join(file), text.replacen(old, new, 1)).unwrap();
}

/// Numbers below a bound, always the same ones for a seed.
pub fn dice(seed: u64) -> impl FnMut(usize) -> usize {
    let mut state = seed;
    move |bound| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    }
}

/// Names the first happening that differs, where `assert_eq` would print them all.
pub fn assert_same(actual: &[Happening], wanted: &[Happening], context: &str) {
    let differs =
        (0..actual.len().max(wanted.len())).find(|&index| actual.get(index) != wanted.get(index));
    if let Some(index) = differs {
        panic!("{context}: {:?}\nis not {:?}", actual.get(index), wanted.get(index));
    }
}

/// The fenced blocks of one language in some Markdown, joined.
pub fn fenced(text: &str, language: &str) -> String {
    text.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect()
}

/// Where an agent is in the present frame.
pub fn position(town: &Simulation, agent: &str) -> [f32; 2] {
    town.frame().figures.into_iter().find(|figure| figure.id == agent).unwrap().position
}

/// A save and a resume after each happening must change nothing in the first minutes of a small town.
pub fn assert_saves_change_nothing(kb: &str, scene: &str, minutes: u64) {
    let project = load(&[("rules.kb", kb), ("scene.yaml", &format!("use: rules\n{scene}"))]);
    let (mut town, folder, mut pieces) = (project.start(1), TempDir::new().unwrap(), Vec::new());
    let (end, file) = (town.now() + Duration::from_secs(60 * minutes), folder.path().join("save"));
    while town.now() < end {
        let soon = end.min(town.now() + Duration::from_millis(1_700 * minutes));
        pieces.extend(town.run_until(soon).take(1));
        town.save(&file).unwrap();
        town = project.resume(&file).unwrap().0;
    }
    assert_same(&pieces, &run(&mut project.start(1), minutes), "after saves");
}

/// The minutes at which happenings of one kind and name took place, each as `06:05`.
pub fn times(chronicle: &[Happening], kind: HappeningKind, name: &str) -> Vec<String> {
    all(chronicle, kind, name).into_iter().map(|happening| happening.time.to_string()).collect()
}
