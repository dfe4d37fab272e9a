//! Imports and plans each problem of a table, and has each plan checked. Fast Downward runs beside
//! it on the PDDL ones. docs/performance.md says what the two variables name.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const LIMIT: f64 = 10.0;

/// Its output if it succeeds, and its seconds.
fn time(command: &mut Command) -> Outcome<(Option<String>, f64)> {
    let (started, output) = (Instant::now(), command.output()?);
    let seconds = started.elapsed().as_secs_f64();
    Ok((output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into()), seconds))
}

/// The plan, if it comes within the limit, and the seconds of both commands together.
fn plan_with_folkways(files: &[PathBuf], folder: &Path) -> Outcome<(Option<String>, f64)> {
    let folkways = || Command::new(env!("CARGO_BIN_EXE_folkways"));
    let (_, importing) = time(folkways().arg("import").args(files).arg("--out").arg(folder))?;
    let limit = format!("--time-limit={LIMIT}s");
    let (plan, planning) = time(folkways().arg("plan").arg(folder).args(["--format=ipc", &limit]))?;
    Ok((plan.filter(|_| importing + planning <= LIMIT), importing + planning))
}

fn median(mut all: Vec<f64>) -> f64 {
    all.sort_by(f64::total_cmp);
    all.get(all.len() / 2).map_or(f64::NAN, |upper| upper.midpoint(all[(all.len() - 1) / 2]))
}

fn main() -> Outcome {
    let [Some(source), Some(peer)] = ["PROBLEMS", "FAST_DOWNWARD"].map(std::env::var_os) else {
        println!("skipped: set PROBLEMS and FAST_DOWNWARD");
        return Ok(());
    };
    let (source, peer) = (Path::new(&source).canonicalize()?, Path::new(&peer).canonicalize()?);
    let (mut times, mut lengths, mut counts) = (Vec::new(), Vec::new(), [[0; 2]; 2]);
    for row in std::fs::read_to_string(source.join("problems.tsv"))?.lines().skip(1) {
        let files: Vec<PathBuf> = row.split('\t').take(2).map(|file| source.join(file)).collect();
        let (folder, name) = (tempfile::tempdir()?, files[1].strip_prefix(&source)?.display());
        let (plan, seconds) = plan_with_folkways(&files, folder.path())?;
        let is_pddl = files[1].extension().is_some_and(|extension| extension == "pddl");
        counts[usize::from(is_pddl)][1] += 1;
        let Some(plan) = plan else {
            println!("{name}: unsolved");
            continue;
        };
        let (path, mut checker) = (folder.path().join("plan"), Command::new("python3"));
        std::fs::write(&path, &plan)?;
        let verdict = time(checker.arg(source.join("validate.py")).args(&files).arg(path))?.0;
        verdict.ok_or(format!("{name}: the plan is invalid"))?;
        counts[usize::from(is_pddl)][0] += 1;
        print!("{name}: {:.0} ms", seconds * 1e3);
        if is_pddl {
            let mut rival = Command::new("python3");
            rival.current_dir(&folder).arg(&peer).args(["--alias", "lama-first"]).args(&files);
            let theirs = time(&mut rival)?.1;
            let rival = std::fs::read_to_string(folder.path().join("sas_plan"))?;
            let steps = [&plan, &rival]
                .map(|plan| plan.lines().filter(|line| line.starts_with('(')).count());
            print!(" and {} steps, against {:.0} ms and {}", steps[0], theirs * 1e3, steps[1]);
            times.push(seconds / theirs);
            lengths.push(steps[0] as f64 / steps[1] as f64);
        }
        println!();
    }
    let [hddl, pddl] = counts.map(|[solved, tried]| format!("{} of {}", solved, tried));
    println!("solved: {hddl} in HDDL, and {pddl} in PDDL");
    println!("median ratios: time {:.3}, length {:.2}", median(times), median(lengths));
    Ok(())
}
