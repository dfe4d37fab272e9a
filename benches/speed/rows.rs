//! The figures of docs/performance.md. Name some rows after `--` to run only those.

mod city;
mod memory;
mod peers;
mod routine;

use std::process::Command;
use std::time::Instant;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Row = fn() -> Outcome;

const ROWS: [(&str, Row); 8] = [
    ("plan", routine::plan),
    ("act", routine::act),
    ("day", city::day),
    ("rush", city::rush),
    ("million", city::million),
    ("month", city::month),
    ("square", city::square),
    ("explore", city::explore),
];

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

/// This program again, for one row.
fn command_for_row(row: &str) -> Outcome<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(row);
    Ok(command)
}

fn main() -> Outcome {
    let mut wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let names = ROWS.map(|row| row.0.to_owned());
    if let [only] = &wanted[..] {
        let row = ROWS.iter().find(|row| row.0 == only);
        return row.ok_or_else(|| format!("the rows are {}", names.join(", ")))?.1();
    }
    if wanted.is_empty() {
        wanted = names.into();
    }
    // Each has a process to itself, so that none inherits another's heap.
    for row in wanted {
        println!("\n{row}");
        command_for_row(&row)?.status()?.success().then_some(()).ok_or("that row failed")?;
    }
    Ok(())
}
