//! The `folkways` command. Results go to stdout; diagnostics and progress go to stderr.

mod asking;
mod check;
mod compare;
mod explore;
#[cfg(feature = "view")]
mod filming;
mod import;
mod interrupt;
mod junit;
mod keeping;
mod lesson_report;
mod lines;
mod mark;
mod menu;
mod mind;
mod new;
mod ontology;
mod opening;
mod output;
mod plan;
mod play;
mod publish;
mod run;
mod stories;
mod story;
mod test;
mod tidy;
mod view;
#[cfg_attr(not(feature = "watch"), path = "without_watch.rs")]
mod watch;
mod why;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::api::{Project, Simulation};
use output::Stop;

#[derive(Parser)]
#[command(name = "folkways", version, about = "Runs living towns from plain text")]
#[command(after_help = "Try: folkways run bakery, or folkways new my_town")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    /// Start a small project that runs at once
    New(new::Options),
    /// Turn an OpenStreetMap extract, or a problem in PDDL or HDDL, into a project
    Import(import::Options),
    /// Report every error and doubtful thing in knowledge bases, scenes and scripts
    Check(check::Options),
    /// Give knowledge bases the usual layout
    Fmt(tidy::Options),
    /// Run the `test` blocks of knowledge bases
    Test(test::Options),
    /// Run a scene and tell its story
    Run(run::Options),
    /// Show a resident's plan as a tree, or the need that cannot be met
    Plan(plan::Options),
    /// Say why a resident is doing what it is, or has not done something
    Why(why::Options),
    /// Run a scene, and tell the best stories that come of it
    Stories(stories::Options),
    /// Run many seeds, and list the storylines that they tell and the faults of a lesson
    Explore(explore::Options),
    /// Play one resident, and see afterwards which customs you kept
    Play(play::Options),
    /// Mark a class's saves or result files, by playing their choices again
    Mark(mark::Options),
    /// Write a scene's lines as a spreadsheet, or take back its edits
    Lines(lines::Options),
    /// Write a scene as one page that plays in a browser, or as a SCORM package
    Publish(publish::Options),
    /// Open the studio, where lessons are written, tried and published in a browser
    Studio(publish::StudioOptions),
    /// Watch a scene in a window
    View(view::Options),
    /// Run a town for another program, by JSON-RPC over stdin and stdout
    Serve,
    /// Serve an editor over stdin and stdout, by the Language Server Protocol
    Lsp {
        /// It makes no difference; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
struct SceneOptions {
    #[arg(help = scene_help())]
    scene: PathBuf,
    /// Another seed gives another day [default: the scene's own]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Resize the scene's crowds to this many people in all
    #[arg(long, value_name = "N", requires = "scene", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    population: Option<u32>,
}

fn scene_help() -> String {
    format!(
        "A scene's path, or the name of a shipped one: {}",
        crate::project::shipped_scenes().join(", ")
    )
}

impl SceneOptions {
    /// Gives the project and the seed to run it with.
    fn load(&self) -> Result<(Project, u64), Stop> {
        let project = Project::load_for(&self.scene, self.seed, self.population)
            .map_err(|errors| output::fail(&errors))?;
        output::report(project.warnings());
        let seed = self.seed.unwrap_or(project.seed());
        Ok((project, seed))
    }
}

/// Checks the name of an agent, if one was given.
fn agent(simulation: &Simulation, name: Option<&str>) -> Result<Option<String>, Stop> {
    name.map(|name| simulation.agent_id(name)).transpose().map_err(output::wrong_usage)
}

fn name(text: &str) -> Result<String, std::convert::Infallible> {
    Ok(crate::base::composed(text))
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let millis = crate::base::parse_duration(text).ok_or("write it like 90m, 2h or 1d")?;
    Ok(Duration::from_millis(millis as u64))
}

fn speed(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|speed| (0.05..=100_000.0).contains(speed))
        .ok_or("give a number from 0.05 to 100000")
}

/// Exits with 0 for success, 1 for errors in the user's files or no plan, 2 for wrong usage, and
/// 128 and its number after a signal.
pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(options) => check::run(&options),
        Command::New(options) => new::run(&options),
        Command::Import(options) => import::run(&options),
        Command::Fmt(options) => tidy::format(&options),
        Command::Test(options) => test::run(&options),
        Command::Lsp { .. } => match crate::lsp::serve() {
            Ok(true) => Ok(()),
            Ok(false) => Err(Stop::Failed),
            Err(error) => Err(Stop::Io(error)),
        },
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "folkways", &mut script);
            std::io::Write::write_all(&mut std::io::stdout(), &script).map_err(Stop::Io)
        }
        Command::Run(options) => run::run(&options),
        Command::Plan(options) => plan::run(&options),
        Command::Why(options) => why::run(&options),
        Command::Stories(options) => stories::run(&options),
        Command::Explore(options) => explore::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Mark(options) => mark::run(&options),
        Command::Lines(options) => lines::run(&options),
        Command::Publish(options) => publish::run(&options),
        Command::Studio(options) => publish::studio(&options),
        Command::Serve => {
            crate::serve::serve(std::io::stdin().lock(), output::Stdout).map_err(Stop::Io)
        }
        Command::View(options) => view::run(&options),
    };
    outcome.map_or_else(Stop::exit_code, |()| interrupt::exit_code().into())
}
