//! `folkways explore`

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::output::{self, Stop, counted};
use super::{SceneOptions, lesson_report};
use crate::api::{KeyStep, LessonReport, Storyline};
use crate::protocol::json;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    scene: SceneOptions,
    /// How many seeds to run, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// How long each run is, such as 90m, 2h or 1d [default: the scene's own]
    #[arg(long = "for", value_name = "DURATION", value_parser = super::duration)]
    duration: Option<Duration>,
    /// List only the storylines in which this goal, action or mishap is a step; may be repeated
    #[arg(long = "with", value_name = "NAME", value_parser = super::name)]
    wanted: Vec<String>,
    /// Play each run in one of the scene's styles
    #[arg(long, value_name = "NAME", value_parser = super::name)]
    style: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Only draw the branches of this conversation
    #[arg(long, value_name = "CONVERSATION", value_parser = super::name, conflicts_with_all = ["json", "style", "wanted", "seeds", "duration"])]
    map: Option<String>,
    /// Give the map's lines in this language [default: the scene's first]
    #[arg(long, value_name = "CODE", requires = "map")]
    language: Option<String>,
    /// Write the map as a picture
    #[arg(long, value_name = "FILE.svg", requires = "map")]
    out: Option<PathBuf>,
    /// Let --out replace a file
    #[arg(long, requires = "out")]
    overwrite: bool,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report {
    runs: u64,
    storylines: Vec<json::Storyline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lesson: Option<LessonReport>,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let (project, first) = options.scene.load()?;
    if let Some(conversation) = &options.map {
        let picture = options.out.as_deref().map(|path| (path, options.overwrite));
        return lesson_report::draw_map(
            &project,
            conversation,
            options.language.as_deref(),
            picture,
        );
    }
    options
        .wanted
        .iter()
        .try_for_each(|name| project.check_key_name(name))
        .map_err(output::wrong_usage)?;
    let style = options
        .style
        .as_ref()
        .map(|name| project.style(name))
        .transpose()
        .map_err(output::wrong_usage)?;
    let too_high = || output::misuse(&format!("seeds are explored only below {}", u64::MAX));
    let (seeds, runs) =
        (first..first.checked_add(options.seeds).ok_or_else(too_high)?, options.seeds);
    let is_a_lesson = project.player().is_some() && style.is_none() && options.wanted.is_empty();
    let progress = output::progress_bar(runs.saturating_mul(1 + u64::from(is_a_lesson)), true);
    let lesson =
        is_a_lesson.then(|| project.examine_lesson(seeds.clone(), || progress.inc(1))).flatten();
    let found =
        project.explore_as(style, seeds, options.duration.unwrap_or(project.duration()), || {
            progress.inc(1)
        });
    progress.finish_and_clear();

    let has_all = |storyline: &&Storyline| {
        options.wanted.iter().all(|name| storyline.steps.iter().any(|step| step.name == *name))
    };
    let listed: Vec<&Storyline> = found.storylines.iter().filter(has_all).collect();
    let mut out = BufWriter::new(output::Stdout);
    if options.json {
        let storylines = json::list(listed.iter().copied().cloned());
        writeln!(out, "{}", json::line(&Report { runs, storylines, lesson }))?;
    } else {
        listed
            .iter()
            .enumerate()
            .try_for_each(|(index, storyline)| tell(index + 1, storyline, runs, &mut out))?;
        lesson.iter().try_for_each(|lesson| lesson_report::tell(lesson, &mut out))?;
    }
    out.flush()?;
    for (seed, diagnostic) in &found.diagnostics {
        output::note(&format!("With --seed {seed}:"));
        output::report(std::slice::from_ref(diagnostic));
    }
    let shown = if options.wanted.is_empty() {
        String::new()
    } else {
        format!(", {} of them listed", listed.len())
    };
    let population = options.scene.population.iter().map(|size| format!(" --population {size}"));
    let duration =
        options.duration.iter().map(|duration| format!(" --for {}s", duration.as_secs_f64()));
    output::note(&format!(
        "{} in {}{shown}. To replay one: folkways {} {}{} --seed N",
        counted(found.storylines.len() as u64, "storyline"),
        counted(runs, "run"),
        options.style.as_ref().map_or("run".to_owned(), |style| format!("play --style {style}")),
        options.scene.scene.display(),
        population.chain(duration).collect::<String>()
    ));
    if found.diagnostics.is_empty() { Ok(()) } else { Err(Stop::Failed) }
}

fn tell(number: usize, storyline: &Storyline, runs: u64, out: &mut impl Write) -> io::Result<()> {
    let Storyline { count, seed, steps } = storyline;
    writeln!(
        out,
        "{number}. {} ({:.1}%), such as seed {seed}",
        counted(*count, "run"),
        *count as f64 * 100.0 / runs as f64
    )?;
    let label = |KeyStep { kind, name, roles, .. }: &KeyStep| {
        format!("{:<8}{name}({})", kind.as_str(), roles.join(", "))
    };
    let width = steps.iter().map(|step| label(step).chars().count()).max().unwrap_or(0);
    for step in steps {
        writeln!(
            out,
            "{}",
            format!("   {:<width$}  {}", label(step), step.text.as_deref().unwrap_or_default())
                .trim_end()
        )?;
    }
    writeln!(out, "{}", if steps.is_empty() { "   Nothing notable happens.\n" } else { "" })
}
