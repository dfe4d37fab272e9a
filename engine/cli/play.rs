//! `folkways play`

use std::io::{self, Write};
use std::time::Duration;

use super::asking::{ask, ask_to_try_again};
use super::interrupt;
use super::keeping::{PlayFiles, PlayOptions};
use super::menu::objectives;
use super::opening::{Languages, Opening};
use super::output::{self, Stop};
use super::story::{self, Story};
use crate::api::{Command, Moment, Prompt, Replay, Simulation};
use crate::run::Autopilot;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    opening: Opening,
    #[command(flatten)]
    languages: Languages,
    #[command(flatten)]
    files: PlayOptions,
    /// The resident to play [default: the scene's player, or else its first]
    #[arg(long = "as", value_name = "AGENT")]
    agent: Option<String>,
    /// How long to play, such as 90m or 2h [default: the scene's own]
    #[arg(long = "for", value_name = "DURATION", value_parser = super::duration)]
    duration: Option<Duration>,
    /// Watch one of the scene's own ways of playing
    #[arg(long, value_name = "NAME", value_parser = super::name, conflicts_with = "agent")]
    style: Option<String>,
    /// With --resume: tell that play again from its start, and stop
    #[arg(long, requires = "resume", conflicts_with_all = ["agent", "style", "duration", "save"])]
    replay: bool,
}

/// The agent that is asked for, or else the usual one.
pub fn player(run: &Simulation, agent: Option<&str>) -> Result<String, Stop> {
    let asked = super::agent(run, agent)?;
    if let Some(player) = run.player() {
        let refusal =
            || output::misuse(&format!("in this save, `{player}` is played; leave the agent out"));
        return asked
            .is_none_or(|asked| asked == player)
            .then(|| player.clone())
            .ok_or_else(refusal);
    }
    let first = || run.agent(None).map(|agent| run.id(agent));
    asked.or(run.project().player()).map_or_else(first, Ok).map_err(output::wrong_usage)
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let mut run = options.opening.open()?;
    options.languages.apply(&mut run)?;
    let is_by_hand = !options.replay && options.style.is_none();
    let files = options.files.open(&options.opening, &run, is_by_hand)?;
    let out = &mut output::LenientStdout { ignores_closed_pipe: files.are_wanted() };
    if options.replay {
        return replay(&run, &files, out);
    }
    let project = run.project().clone();
    let style = options
        .style
        .as_ref()
        .map(|name| project.style(name))
        .transpose()
        .map_err(output::wrong_usage)?;
    let agent = player(&run, options.agent.as_deref())?;
    if run.player().is_none() {
        run.command(Command::Play(agent)).map_err(output::wrong_usage)?;
    }
    options.files.learner.iter().for_each(|name| run.set_learner(name));
    let mut pilot = style.map(|style| run.autopilot(style));
    introduce(&run, &options.opening.title(&run), out)?;
    if pilot.is_none() {
        writeln!(out, "{}\n", run.interface().line("help_hint"))?;
    }
    let end = options
        .duration
        .map_or(run.scene_start() + project.duration(), |duration| run.now() + duration);
    loop {
        let has_failed = play_to(end, &mut run, &mut pilot, &files, out)?;
        files.conclude(&run, out).and(if has_failed { Err(Stop::Failed) } else { Ok(()) })?;
        let again = if is_by_hand { ask_to_try_again(&run, out)? } else { None };
        let Some(again) = again else { return Ok(()) };
        files.begin_another_try();
        run = again;
    }
}

/// Gives whether anything went wrong in the run.
fn play_to(
    end: Moment,
    run: &mut Simulation,
    pilot: &mut Option<Autopilot>,
    files: &PlayFiles,
    out: &mut impl Write,
) -> io::Result<bool> {
    let (mut story, mut has_failed) = (Story::default(), false);
    interrupt::start_running(run, files.are_wanted());
    loop {
        tell(run, end, &mut story, out)?;
        let diagnostics = run.take_diagnostics();
        output::report(&diagnostics);
        has_failed |= !diagnostics.is_empty();
        let is_open = |prompt: &Prompt| run.now() < end || prompt.question.is_some();
        let Some(prompt) = run.prompt().filter(is_open).filter(|_| !interrupt::has_come()) else {
            break;
        };
        if let Some(pilot) = pilot {
            run.choose_by(pilot);
            continue;
        }
        files.save_play(run);
        if !ask(run, &prompt, files, out)? {
            break;
        }
    }
    interrupt::stop_running();
    Ok(has_failed)
}

fn tell(
    run: &mut Simulation,
    end: Moment,
    story: &mut Story,
    out: &mut impl Write,
) -> io::Result<()> {
    while !interrupt::has_come()
        && let Some(happening) = { run.play_until(end).next() }
    {
        story.tell(run, &happening, out)?;
    }
    story.pause(run, out)
}

fn replay(saved: &Simulation, play_files: &PlayFiles, out: &mut impl Write) -> Result<(), Stop> {
    let (mut replay, mut story) =
        (Replay::of(saved).map_err(output::wrong_usage)?, Story::default());
    while let Some(happening) = replay.advance().map_err(|error| output::fail(&[error]))? {
        story.tell(&replay.simulation, &happening, out)?;
    }
    story.pause(&replay.simulation, out)?;
    play_files.conclude(&replay.simulation, out)
}

fn introduce(run: &Simulation, title: &str, out: &mut impl Write) -> io::Result<()> {
    let you_are = run.interface().with("you_are", run.players_name());
    writeln!(out, "=== {} ===\n\n{you_are}", title.replace(char::is_control, " "))?;
    let briefing = run.briefing().into_iter();
    for line in
        briefing.flat_map(|briefing| story::glossed(briefing.text, briefing.gloss.as_deref()))
    {
        writeln!(out, "{line}")?;
    }
    objectives(run, out)?;
    writeln!(out)
}
