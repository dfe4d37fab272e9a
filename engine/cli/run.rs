//! `folkways run`

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::interrupt;
use super::keeping::{SaveFile, Saved, require_distinct};
use super::opening::{self, Opening};
use super::output::{self, Stop, counted};
use super::story::Story;
use super::watch::Watch;
use crate::api::{Counts, Happening, HappeningKind};
use crate::project::Destination;
use crate::protocol::json;
use crate::report::{self, Survey};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    languages: opening::Languages,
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
    #[arg(long, value_name = "LAYER", value_parser = super::name)]
    layer_off: Vec<String>,
    /// Write a page of maps and figures for each group
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write those figures as a table
    #[arg(long, value_name = "FILE.csv")]
    stats: Option<PathBuf>,
    /// Save the run at its end; it replaces only a save that it continues
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Run at a pace that can be followed, and take in edits to the files as they are saved
    #[arg(long, conflicts_with_all = ["report", "stats"])]
    watch: bool,
    /// Simulated seconds for each real one, with --watch [default: 60]
    #[arg(long, value_name = "N", requires = "watch", value_parser = super::speed)]
    speed: Option<f32>,
    /// Run twice, once with a change, and show where the two part: a line as in a timeline, such as
    /// "phone.works becomes no" or "switch class off"; another scene; or OLD.kb=NEW.kb
    #[arg(long, value_name = "CHANGE", conflicts_with_all = ["watch", "save", "report", "stats", "quiet"])]
    compare: Vec<String>,
    /// When the change of --compare is made [default: at the start]
    #[arg(long, value_name = "TIME", requires = "compare")]
    at: Option<String>,
    /// Let --report, --stats and --save replace any file, also another run's save
    #[arg(long)]
    overwrite: bool,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let mut simulation = options.opening.open()?;
    options.languages.apply(&mut simulation)?;
    let follow = super::agent(&simulation, options.follow.as_deref())?;
    let (start, mut end, seed) =
        (simulation.now(), opening::end(&simulation, options.duration), simulation.seed());
    options
        .layer_off
        .iter()
        .try_for_each(|layer| simulation.switch_layer(layer, false))
        .map_err(output::wrong_usage)?;
    if !options.compare.is_empty() {
        let at = opening::moment(&simulation, options.at.as_deref())?.unwrap_or(start);
        return super::compare::run(
            simulation,
            &options.compare,
            [at, end],
            follow.as_deref(),
            options.json,
        );
    }
    let outputs =
        [("--report", &options.report), ("--stats", &options.stats), ("--save", &options.save)];
    require_distinct(&outputs, &options.opening, &simulation)?;
    let has_files = outputs.iter().any(|(_, path)| path.is_some());
    let save =
        options.save.as_ref().map(|path| SaveFile::new(path, options.overwrite, &simulation, end));
    let save = save.transpose()?;
    let destination = |path: &Option<PathBuf>| {
        path.as_ref()
            .map(|path| Destination::new(path, options.overwrite))
            .transpose()
            .map_err(output::wrong_usage)
    };
    let (page, table) = (destination(&options.report)?, destination(&options.stats)?);
    interrupt::start_running(&mut simulation, has_files);
    let mut watch = options.watch.then(|| Watch::new(&simulation, options.speed)).transpose()?;
    let title = options.opening.title(&simulation);
    let mut survey =
        (page.is_some() || table.is_some()).then(|| Survey::new(&mut simulation, title, seed));

    let mut out = BufWriter::new(output::LenientStdout { ignores_closed_pipe: has_files });
    // A story on the terminal shows progress enough.
    let progress = output::progress_bar(
        (end.millis() - start.millis()) as u64,
        !options.watch && (options.quiet || !io::stdout().is_terminal()),
    );
    let (mut story, mut failed) = (Story::default(), false);
    // A town that has stopped on a loop can be set going again by an edit.
    while simulation.now() < end
        && (!simulation.is_halted() || options.watch)
        && !interrupt::has_come()
    {
        let stride = watch.as_mut().map_or(Survey::STRIDE, |watch| watch.tick(&mut simulation));
        if options.watch && options.duration.is_none() {
            end = end.max(simulation.scene_end());
        }
        let stop = end.min(simulation.now() + stride);
        if options.quiet && survey.is_none() {
            simulation.skip_to(stop);
        }
        while let Some(happening) = { simulation.run_until(stop).next() } {
            survey.iter_mut().for_each(|survey| survey.note(&happening));
            match options.json {
                _ if options.quiet
                    || follow.as_ref().is_some_and(|agent| !concerns(&happening, agent)) => {}
                true => writeln!(out, "{}", json::line(&json::Happening::from(happening)))?,
                false => story.tell(&simulation, &happening, &mut out)?,
            }
        }
        survey.iter_mut().for_each(|survey| survey.count(&mut simulation));
        story.pause(&simulation, &mut out)?;
        out.flush()?;
        let diagnostics = simulation.take_diagnostics();
        failed |= !diagnostics.is_empty();
        if !diagnostics.is_empty() {
            progress.suspend(|| output::report(&diagnostics));
        }
        progress.set_position((stop.millis() - start.millis()) as u64);
    }
    interrupt::stop_running();
    progress.finish_and_clear();
    failed |= save.is_some_and(|save| !matches!(save.write(&simulation), Saved::AsAsked));
    if let Some(survey) = &survey {
        let page = page.map(|file| {
            file.write(
                report::html(survey, &simulation.layers(), &report::society(&simulation))
                    .as_bytes(),
            )
        });
        let table = table.map(|file| file.write(&report::csv(survey)));
        let errors: Vec<_> =
            [page, table].into_iter().filter_map(|written| written?.err()).collect();
        output::report(&errors);
        failed |= !errors.is_empty();
    }
    if interrupt::has_come() {
        let now = simulation.now();
        output::note(&format!("Stopped on {} at {now}.", now.weekday()));
    }
    output::note(&summary(simulation.counts(), seed));
    if failed { Err(Stop::Failed) } else { Ok(()) }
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

/// Whether `--follow` keeps a happening.
fn concerns(happening: &Happening, agent: &String) -> bool {
    let is_agent = |other: &Option<String>| other.as_ref() == Some(agent);
    let is_addressed = matches!(happening.kind, HappeningKind::Offended | HappeningKind::Refused)
        || !happening.speech.is_empty();
    let is_told_mishap = happening.kind == HappeningKind::Mishap && happening.text.is_some();
    is_agent(&happening.agent)
        || (is_addressed && is_agent(&happening.to))
        || happening.partners.contains(agent)
        || (is_told_mishap && happening.args.contains(agent))
        || happening.speech.iter().any(|line| is_agent(&line.speaker))
        || happening.kind == HappeningKind::Reload
}
