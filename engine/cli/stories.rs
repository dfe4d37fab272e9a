//! `folkways stories`

use std::io::{BufWriter, Write};
use std::time::Duration;

use serde::Serialize;

use super::opening::{self, Opening};
use super::output::{self, Stop};
use crate::api::{Diary, Moment, Simulation, Tale, Tie};
use crate::base::DAY;
use crate::protocol::json;

const STRIDE: Duration = Duration::from_secs(3600);
/// How many names one line of an account lists.
const NAMED_IN_A_LINE: usize = 8;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    opening: Opening,
    /// Tell them in this language [default: the scene's first]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// How long to run, such as 2h or 7d [default: the scene's own]
    #[arg(long = "for", value_name = "DURATION", value_parser = super::duration)]
    duration: Option<Duration>,
    /// Give an account of this resident's days, and the stories that they are in
    #[arg(long, value_name = "AGENT")]
    about: Option<String>,
    /// Tell up to 20 stories of this pattern, and no others
    #[arg(long, value_name = "NAME", value_parser = super::name)]
    only: Option<String>,
    /// Tell those that have begun and could still be finished
    #[arg(long)]
    unfinished: bool,
    /// Print them as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Found {
    stories: Vec<json::Tale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<json::Diary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ties: Option<Vec<json::Tie>>,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let mut simulation = options.opening.open()?;
    if let Some(language) = &options.language {
        simulation.set_language(language, None).map_err(output::wrong_usage)?;
    }
    let about = super::agent(&simulation, options.about.as_deref())?;
    if let Some(only) =
        options.only.as_deref().filter(|only| !simulation.story_names().contains(only))
    {
        let known = simulation.story_names();
        return Err(output::wrong_usage(crate::run::unknown(
            "story",
            only,
            known,
            "declare it with `story`",
        )));
    }
    let (start, end) = (simulation.now(), opening::end(&simulation, options.duration));
    let diary = about
        .as_deref()
        .map(|agent| simulation.diary(agent, end))
        .transpose()
        .map_err(output::wrong_usage)?;
    let progress = output::progress_bar((end.millis() - start.millis()) as u64, true);
    while simulation.now() < end && !simulation.is_halted() {
        simulation.skip_to(end.min(simulation.now() + STRIDE));
        progress.set_position((simulation.now().millis() - start.millis()) as u64);
    }
    progress.finish_and_clear();

    let mut tales =
        if options.unfinished { simulation.unfinished_stories() } else { simulation.stories() };
    tales.retain(|tale| {
        options.only.as_ref().is_none_or(|only| *only == tale.name)
            && (about.is_none() || tale.args.contains(&about))
    });
    let ties = about.as_deref().and_then(|agent| simulation.ties(Some(agent)).ok());
    let mut out = BufWriter::new(output::LenientStdout { ignores_closed_pipe: false });
    if options.json {
        let found = Found {
            stories: json::list(tales),
            about: diary.map(Into::into),
            ties: ties.map(json::list),
        };
        writeln!(out, "{}", json::line(&found))?;
    } else {
        diary.iter().try_for_each(|diary| {
            write_diary(&mut out, diary, &ties.clone().unwrap_or_default())
        })?;
        write_tales(&mut out, &simulation, tales, options)?;
    }
    out.flush()?;
    match simulation.take_diagnostics()[..] {
        [] => Ok(()),
        ref errors => Err(output::fail(errors)),
    }
}

fn when(moment: Moment) -> String {
    format!("{} {moment}", &moment.weekday()[..3])
}

fn write_tales(
    out: &mut impl Write,
    simulation: &Simulation,
    mut tales: Vec<Tale>,
    options: &Options,
) -> std::io::Result<()> {
    if options.only.is_none() {
        let mut told = Vec::new();
        tales.retain(|tale| {
            let is_new = !told.contains(&tale.name);
            told.push(tale.name.clone());
            is_new
        });
    }
    for tale in &tales {
        let often = match tale.count {
            0 => "unfinished".to_owned(),
            1 => "the only one".to_owned(),
            count => format!("one of {count}"),
        };
        writeln!(out, "{}  [{}, {often}]", tale.text, tale.name)?;
        tale.lines
            .iter()
            .try_for_each(|line| writeln!(out, "  {}  {}", when(line.time), line.text))?;
        writeln!(out)?;
    }
    match simulation.story_names().len() {
        _ if options.about.is_some() || options.only.is_some() && !tales.is_empty() => Ok(()),
        0 => writeln!(out, "This scene's files have no `story` patterns to look for."),
        _ if tales.is_empty() => writeln!(
            out,
            "No such story has been found. A longer run, with `--for`, may have some."
        ),
        all => writeln!(
            out,
            "{} of {} found. `--only NAME` tells more of one.",
            tales.len(),
            output::counted(all as u64, "pattern")
        ),
    }
}

fn write_diary(out: &mut impl Write, diary: &Diary, ties: &[Tie]) -> std::io::Result<()> {
    let mut list = |label: &str, all: &[(String, u64)], most: usize| {
        let named: Vec<String> =
            all.iter().take(most).map(|(name, count)| format!("{name} ({count})")).collect();
        let more = if all.len() > most {
            format!(", and {} more", all.len() - most)
        } else {
            String::new()
        };
        if all.is_empty() { Ok(()) } else { writeln!(out, "{label}: {}{more}.", named.join(", ")) }
    };
    list(
        &format!("{}, as a rule", crate::narrate::capitalised(&diary.name)),
        &diary.routine,
        usize::MAX,
    )?;
    list("With", &diary.company, NAMED_IN_A_LINE)?;
    if diary.routine.is_empty() && diary.entries.is_empty() {
        writeln!(out, "{} has done nothing of note.", crate::narrate::capitalised(&diary.name))?;
    }
    for day in diary.entries.chunk_by(|a, b| a.0.millis() / DAY == b.0.millis() / DAY) {
        writeln!(out, "\n{}", day[0].0.weekday())?;
        day.iter().try_for_each(|(time, text)| writeln!(out, "  {time}  {text}"))?;
    }
    writeln!(out)?;
    for of_one_sort in ties.chunk_by(|a, b| a.name == b.name).filter(|ties| !ties[0].is_fleeting) {
        let mut strongest: Vec<&Tie> = of_one_sort.iter().collect();
        strongest.sort_by(|a, b| (b.value - b.usual).abs().total_cmp(&(a.value - a.usual).abs()));
        let named: Vec<String> = strongest
            .iter()
            .take(NAMED_IN_A_LINE)
            // Adding zero takes the sign off -0.
            .map(|tie| format!("{} {}", tie.nouns[1], tie.value.round() + 0.0))
            .collect();
        writeln!(
            out,
            "At the end, {}: {}.",
            crate::narrate::spaced(&of_one_sort[0].name),
            named.join(", ")
        )?;
    }
    if ties.is_empty() { Ok(()) } else { writeln!(out) }
}
