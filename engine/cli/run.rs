//! `folkways run`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use serde_json::json;

use super::SceneOptions;
use super::output::{self, Stop, counted};
use crate::api::{Counts, Happening};
use crate::narrate::capitalised;

/// How much simulated time passes between looks at the progress bar and the diagnostics.
const STRIDE: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    scene: SceneOptions,
    /// How long to run, such as 90m, 2h or 1d [default: the scene's own]
    #[arg(long = "for", value_name = "DURATION", value_parser = super::duration)]
    duration: Option<Duration>,
    /// Print every happening as one line of JSON
    #[arg(long)]
    json: bool,
    /// Print no happenings
    #[arg(long)]
    quiet: bool,
    /// Print only this resident's happenings
    #[arg(long, value_name = "AGENT")]
    follow: Option<String>,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let (project, seed) = options.scene.load()?;
    let mut simulation = project.start(seed);
    let follow = super::agent(&simulation, options.follow.as_deref())?;
    let (start, duration) = (simulation.now(), options.duration.unwrap_or(project.duration()));
    let end = start + duration;

    let mut out = BufWriter::new(io::stdout().lock());
    // A story on the terminal is its own sign of progress.
    let progress = output::progress_bar(
        duration.as_millis() as u64,
        options.quiet || !io::stdout().is_terminal(),
    );
    let (mut day, mut failed) = (None, false);
    while simulation.now() < end && !simulation.is_halted() {
        let stop = end.min(simulation.now() + STRIDE);
        if options.quiet {
            simulation.skip_to(stop);
        }
        for happening in simulation
            .run_until(stop)
            .filter(|happening| follow.is_none() || happening.agent == follow)
        {
            if options.json {
                writeln!(out, "{}", as_json(&happening))?;
            } else {
                tell(&happening, &mut day, &mut out)?;
            }
        }
        out.flush()?;
        let diagnostics = simulation.take_diagnostics();
        failed |= !diagnostics.is_empty();
        if !diagnostics.is_empty() {
            progress.suspend(|| output::report(&diagnostics));
        }
        progress.set_position((stop.millis() - start.millis()) as u64);
    }
    progress.finish_and_clear();
    output::note(&summary(simulation.counts(), seed));
    if failed { Err(Stop::Failed) } else { Ok(()) }
}

fn tell(happening: &Happening, last_day: &mut Option<i64>, out: &mut impl Write) -> io::Result<()> {
    let Some(text) = &happening.text else { return Ok(()) };
    let day = Some(happening.time.millis() / crate::base::DAY);
    if day != *last_day {
        writeln!(
            out,
            "{}{}",
            if last_day.is_some() { "\n" } else { "" },
            capitalised(happening.time.weekday())
        )?;
        *last_day = day;
    }
    writeln!(out, "{}  {text}", happening.time)
}

fn as_json(happening: &Happening) -> serde_json::Value {
    json!({
        "id": happening.id,
        "time": happening.time.millis(),
        "type": happening.kind.as_str(),
        "name": happening.name,
        "agent": happening.agent,
        "to": happening.to,
        "args": happening.args,
        "parts": happening.parts,
        "place": happening.place,
        "causes": happening.causes,
        "text": happening.text,
    })
}

fn summary(counts: Counts, seed: u64) -> String {
    let Counts { plans, actions, wake_ups, script_calls, .. } = counts;
    let parts = [
        (plans, "plan"),
        (actions, "action"),
        (wake_ups, "wake-up"),
        (script_calls, "script call"),
    ];
    format!("Seed {seed}: {}.", parts.map(|(count, noun)| counted(count, noun)).join(", "))
}
