//! `folkways run`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::SceneOptions;
use super::output::{self, Stop, counted};
use super::story::Story;
use crate::api::{Counts, Happening, HappeningKind};
use crate::project::Destination;
use crate::report::{self, Survey};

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
    /// Take a layer out of everyone's decisions; may be given more than once
    #[arg(long, value_name = "LAYER")]
    layer_off: Vec<String>,
    /// Write a page of maps and figures for each group
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write those figures as a table
    #[arg(long, value_name = "FILE.csv")]
    stats: Option<PathBuf>,
    /// Let --report and --stats replace a file that exists
    #[arg(long)]
    overwrite: bool,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let (project, seed) = options.scene.load()?;
    let mut simulation = project.start(seed);
    let follow = super::agent(&simulation, options.follow.as_deref())?;
    let (start, duration) = (simulation.now(), options.duration.unwrap_or(project.duration()));
    let end = start + duration;
    options
        .layer_off
        .iter()
        .try_for_each(|layer| simulation.switch_layer(layer, false))
        .map_err(output::wrong_usage)?;
    if options.report.is_some() && options.report == options.stats {
        return Err(output::misuse("`--report` and `--stats` need a file each"));
    }
    let destination = |path: &Option<PathBuf>| {
        path.as_ref()
            .map(|path| Destination::new(path, options.overwrite))
            .transpose()
            .map_err(output::wrong_usage)
    };
    let (page, table) = (destination(&options.report)?, destination(&options.stats)?);
    let mut survey = (page.is_some() || table.is_some())
        .then(|| Survey::new(&simulation, options.scene.title(&project), seed));

    let mut out = BufWriter::new(io::stdout().lock());
    // A story on the terminal is its own sign of progress.
    let progress = output::progress_bar(
        duration.as_millis() as u64,
        options.quiet || !io::stdout().is_terminal(),
    );
    let (mut story, mut failed) = (Story::default(), false);
    while simulation.now() < end && !simulation.is_halted() {
        let stop = end.min(simulation.now() + Survey::STRIDE);
        match &mut survey {
            Some(survey) => survey.count(&simulation, stop),
            None if options.quiet => simulation.skip_to(stop),
            None => {}
        }
        for happening in simulation.run_until(stop) {
            survey.iter_mut().for_each(|survey| survey.note(&happening));
            let is_offender = happening.kind == HappeningKind::Offended && happening.to == follow;
            match options.json {
                _ if options.quiet
                    || (follow.is_some() && happening.agent != follow && !is_offender) => {}
                true => writeln!(out, "{}", as_json(&happening))?,
                false => story.tell(&happening, &mut out)?,
            }
        }
        story.pause(&mut out)?;
        out.flush()?;
        let diagnostics = simulation.take_diagnostics();
        failed |= !diagnostics.is_empty();
        if !diagnostics.is_empty() {
            progress.suspend(|| output::report(&diagnostics));
        }
        progress.set_position((stop.millis() - start.millis()) as u64);
    }
    progress.finish_and_clear();
    if let Some(survey) = &survey {
        let page =
            page.map(|file| file.write(report::html(survey, &simulation.layers()).as_bytes()));
        let table = table.map(|file| file.write(report::csv(survey).as_bytes()));
        let errors: Vec<_> =
            [page, table].into_iter().filter_map(|written| written?.err()).collect();
        output::report(&errors);
        failed |= !errors.is_empty();
    }
    output::note(&summary(simulation.counts(), seed));
    if failed { Err(Stop::Failed) } else { Ok(()) }
}

pub fn as_json(happening: &Happening) -> serde_json::Value {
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
