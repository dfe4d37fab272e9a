//! From saving a file to seeing its effect in `run town --watch`, beside starting the run again.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const FOLKWAYS: &str = env!("CARGO_BIN_EXE_folkways");
const ROUNDS: usize = 20;

/// Each file, some of its text, and what that is changed to and back.
const EDITS: [(&str, &str, &str); 3] = [
    ("kb/daily_life.kb", "me.hunger >= 60", "me.hunger >= 61"),
    ("scripts/culture.rhai", "{ 80.0 }", "{ 90.0 }"),
    ("scenes/town.yaml", "1440], class: upper}", "1440], class: middle}"),
];

fn median(mut times: Vec<Duration>) -> [f64; 2] {
    times.sort();
    [times[times.len() / 2], times[times.len() - 1]].map(|time| time.as_secs_f64() * 1000.0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, shipped) = (tempfile::tempdir()?, Path::new(env!("CARGO_MANIFEST_DIR")));
    for (file, ..) in EDITS {
        std::fs::create_dir(folder.path().join(file).with_file_name(""))?;
        std::fs::copy(shipped.join(file), folder.path().join(file))?;
    }
    let folkways = |line: &str| {
        let mut command = Command::new(FOLKWAYS);
        command.args(line.split(' ')).current_dir(&folder).stderr(Stdio::null());
        command
    };
    let mut restarts = Vec::new();
    for _ in 0..5 {
        let started = Instant::now();
        folkways("run town --for 5h --quiet --save noon --overwrite").status()?;
        restarts.push(started.elapsed());
    }
    let [restart, _] = median(restarts);
    println!("running the town again to 12:30: {restart:.0} ms");

    let mut run = folkways("run --resume noon --watch --json").stdout(Stdio::piped()).spawn()?;
    let mut lines =
        BufReader::new(run.stdout.take().ok_or("no output")?).lines().map_while(Result::ok);
    lines.next();
    for (file, old, new) in EDITS {
        let (path, mut times) = (folder.path().join(file), Vec::new());
        let text = std::fs::read_to_string(&path)?;
        assert!(text.contains(old), "{file} has changed");
        for round in 0..ROUNDS {
            std::thread::sleep(Duration::from_millis(150 + 7 * round as u64));
            let started = Instant::now();
            std::fs::write(&path, text.replace(old, if round % 2 == 0 { new } else { old }))?;
            lines.find(|line| line.contains(r#""type":"reload""#)).ok_or("the run has ended")?;
            times.push(started.elapsed());
        }
        let [usual, worst] = median(times);
        println!("{file}: median {usual:.0} ms, worst {worst:.0} ms; ratio {:.3}", usual / restart);
    }
    run.kill()?;
    Ok(run.wait().map(drop)?)
}
